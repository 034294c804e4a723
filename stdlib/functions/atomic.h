// Atomic types and functions. Metal has only the relaxed order for them.
#pragma once

#include "barriers.h"

namespace metal {

template <class T> struct atomic {
    using __type = T;
    using __word = conditional_t<__is_same(T, float), uint, T>; // Clang moves only integers
    union {
        T __value;
        __word __bits;
    };
};

using atomic_bool = atomic<bool>;
using atomic_float = atomic<float>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_ulong = atomic<ulong>;

// The functions deduce the whole type A of the object, which keeps its address space.
template <class A> using __held = typename A::__type;
template <class A> using __word_of = typename A::__word;
template <class T, class... Allowed> constexpr bool __is_one_of = (__is_same(T, Allowed) || ...);

#define __ONLY_FOR(...)                                                                            \
    static_assert(__is_one_of<__held<A>, __VA_ARGS__>,                                             \
                  "Metal has this atomic operation only for " #__VA_ARGS__)

#define __RELAXED(order)                                                                           \
    __attribute__((diagnose_if(                                                                    \
        order != memory_order_relaxed,                                                             \
        "atomic operations take only memory_order_relaxed; use atomic_thread_fence to order them", \
        "error")))

template <class A> __held<A> atomic_load_explicit(A *object, memory_order order) __RELAXED(order)
{
    __ONLY_FOR(int, uint, bool, float);
    return as_type<__held<A>>(__atomic_load_n(&object->__bits, __ATOMIC_RELAXED));
}

template <class A>
void atomic_store_explicit(A *object, __held<A> desired, memory_order order) __RELAXED(order)
{
    __ONLY_FOR(int, uint, bool, float);
    __atomic_store_n(&object->__bits, as_type<__word_of<A>>(desired), __ATOMIC_RELAXED);
}

template <class A>
__held<A> atomic_exchange_explicit(A *object, __held<A> desired, memory_order order)
    __RELAXED(order)
{
    __ONLY_FOR(int, uint, bool, float);
    return as_type<__held<A>>(
        __atomic_exchange_n(&object->__bits, as_type<__word_of<A>>(desired), __ATOMIC_RELAXED));
}

// Compares bits, and never fails without cause.
template <class A>
bool atomic_compare_exchange_weak_explicit(A *object, __held<A> *expected, __held<A> desired,
                                           memory_order success, memory_order failure)
    __RELAXED(success) __RELAXED(failure)
{
    __ONLY_FOR(int, uint, bool, float);
    return __atomic_compare_exchange_n(&object->__bits, (__word_of<A> *)expected,
                                       as_type<__word_of<A>>(desired), false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

#define __FETCH(operation, ...)                                                                    \
    template <class A>                                                                             \
    __held<A> atomic_fetch_##operation##_explicit(A *object, __held<A> operand,                    \
                                                  memory_order order) __RELAXED(order)             \
    {                                                                                              \
        __ONLY_FOR(__VA_ARGS__);                                                                   \
        return __atomic_fetch_##operation(&object->__value, operand, __ATOMIC_RELAXED);            \
    }
__FETCH(add, int, uint, float);
__FETCH(sub, int, uint, float);
__FETCH(and, int, uint);
__FETCH(or, int, uint);
__FETCH(xor, int, uint);
__FETCH(max, int, uint);
__FETCH(min, int, uint);
#undef __FETCH

template <class A>
void atomic_max_explicit(A *object, __held<A> operand, memory_order order) __RELAXED(order)
{
    __ONLY_FOR(ulong);
    __atomic_fetch_max(&object->__value, operand, __ATOMIC_RELAXED);
}

template <class A>
void atomic_min_explicit(A *object, __held<A> operand, memory_order order) __RELAXED(order)
{
    __ONLY_FOR(ulong);
    __atomic_fetch_min(&object->__value, operand, __ATOMIC_RELAXED);
}

#undef __ONLY_FOR
#undef __RELAXED

// The forms without an order, which Metal has on iOS.
template <class A> __held<A> atomic_load(A *object)
{
    return atomic_load_explicit(object, memory_order_relaxed);
}

template <class A>
bool atomic_compare_exchange_weak(A *object, __held<A> *expected, __held<A> desired)
{
    return atomic_compare_exchange_weak_explicit(object, expected, desired, memory_order_relaxed,
                                                 memory_order_relaxed);
}

#define __WITHOUT_ORDER(name)                                                                      \
    template <class A> auto name(A *object, __held<A> operand)                                     \
    {                                                                                              \
        return name##_explicit(object, operand, memory_order_relaxed);                             \
    }
__WITHOUT_ORDER(atomic_store);
__WITHOUT_ORDER(atomic_exchange);
__WITHOUT_ORDER(atomic_fetch_add);
__WITHOUT_ORDER(atomic_fetch_sub);
__WITHOUT_ORDER(atomic_fetch_and);
__WITHOUT_ORDER(atomic_fetch_or);
__WITHOUT_ORDER(atomic_fetch_xor);
__WITHOUT_ORDER(atomic_fetch_max);
__WITHOUT_ORDER(atomic_fetch_min);
#undef __WITHOUT_ORDER

} // namespace metal
