/* Tells LLVM that `constant` buffers do not change, so that their loads may pass stores and
 * barriers and leave loops. */
#include "ir/builtins.h"
#include "ir/edit.h"
#include "ir/memory.h"
#include "ir/passes.h"

void ir_mark_invariant_loads(ir_context *ir)
{
    FOR_EACH_IN_FUNCTION (load, ir->kernel) {
        if (!LLVMIsALoadInst(load) || memory_is_shared_access(load))
            continue;
        LLVMValueRef pointer = memory_pointer(load);
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == ADDRESS_SPACE_CONSTANT &&
            builtin_of(memory_object(pointer)) == BUILTIN_BUFFER)
            ir_mark_invariant(ir, load);
    }
}
