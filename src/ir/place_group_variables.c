/* Lays the threadgroup variables out at the start of the group's memory.
 *
 * Needs:  every call inlined, and unused globals removed.
 * Leaves: calls of sprue.group_variable in their place. */
#include "core/basics.h"
#include "ir/builtins.h"
#include "ir/edit.h"
#include "ir/memory.h"
#include "ir/passes.h"

void ir_place_group_variables(ir_context *ir, ir_traits *traits)
{
    enum { CACHE_LINE = 64 };
    ir_map places = {0};
    uint64_t size = 0;
    ir_insert_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(ir->kernel)));

    /* Variables that fill whole cache lines go first, where they start on one at no cost in
     * padding; the rest follow in falling order of alignment. */
    for (uint64_t alignment = CACHE_LINE; alignment > 0; alignment /= 2) {
        for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global;
             global = LLVMGetNextGlobal(global)) {
            LLVMTypeRef type = LLVMTypeOf(global);
            uint64_t bytes = LLVMABISizeOfType(ir->layout, LLVMGlobalGetValueType(global));
            uint64_t needed = MAX(LLVMGetAlignment(global), 1);
            if (LLVMGetPointerAddressSpace(type) != ADDRESS_SPACE_THREADGROUP ||
                ir_map_get(&places, global) || (bytes % alignment && needed < alignment))
                continue;
            size = round_up(size, needed);
            if (bytes > INT32_MAX - size)
                ir_fail(ir, SPRUE_ERROR_COMPILE, NULL, "threadgroup variables take over 2 GiB");
            LLVMValueRef offset = ir_integer(ir->i32, (int64_t)size);
            ir_map_put(ir, &places, global, builtin_call(ir, BUILTIN_GROUP_VARIABLE, type, offset));
            size += bytes;
        }
    }
    ir_replace_globals(ir, &places);
    traits->group_memory = (uint32_t)round_up(size, 16);
}
