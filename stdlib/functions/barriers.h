// Barriers and fences. The built-ins get the enumerators' values as they are.
#pragma once

namespace metal {

enum class mem_flags : uint {
    mem_none = 0,
    mem_device = 1,
    mem_threadgroup = 2,
    mem_texture = 4,
    mem_threadgroup_imageblock = 8,
    mem_object_data = 16,
};

#define __FLAG_OPERATOR(op)                                                                        \
    constexpr mem_flags operator op(mem_flags a, mem_flags b)                                      \
    {                                                                                              \
        return mem_flags(uint(a) op uint(b));                                                      \
    }                                                                                              \
    constexpr mem_flags &operator op## = (mem_flags & a, mem_flags b) { return a = a op b; }
__FLAG_OPERATOR(|);
__FLAG_OPERATOR(&);
__FLAG_OPERATOR(^);
#undef __FLAG_OPERATOR

enum memory_order {
    memory_order_relaxed = __ATOMIC_RELAXED,
    memory_order_seq_cst = __ATOMIC_SEQ_CST
};

// 3 is the whole system, which programs that need it name for themselves.
enum thread_scope {
    thread_scope_thread = 0,
    thread_scope_threadgroup = 1,
    thread_scope_device = 2,
    thread_scope_simdgroup = 4,
};

void threadgroup_barrier(mem_flags flags) __BUILTIN("sprue.barrier");
void simdgroup_barrier(mem_flags flags) __BUILTIN("sprue.simd_barrier");
void __fence(mem_flags flags, thread_scope scope) __BUILTIN("sprue.fence");

inline void atomic_thread_fence(mem_flags flags, memory_order order,
                                thread_scope scope = thread_scope_device)
{
    if (order != memory_order_relaxed)
        __fence(flags, scope);
}

} // namespace metal
