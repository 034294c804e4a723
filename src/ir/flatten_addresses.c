/* Spells out address arithmetic, so that analyses need know only sums and products.
 *
 * Leaves: every getelementptr as a pointer plus one i64 of bytes. */
#include "ir/edit.h"
#include "ir/passes.h"

static void flatten(ir_context *ir, LLVMValueRef gep)
{
    LLVMBuilderRef b = ir->builder;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    LLVMValueRef pointer = LLVMGetOperand(gep, 0);
    uint64_t fixed = 0;
    ir_insert_before(ir, gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        int64_t number = 0;
        bool is_fixed = ir_is_integer(index, &number);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            fixed += LLVMOffsetOfElement(ir->layout, type, (unsigned)number);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        uint64_t stride = LLVMABISizeOfType(ir->layout, type);
        if (is_fixed) {
            fixed += (uint64_t)number * stride;
            continue;
        }
        index = LLVMBuildIntCast2(b, index, ir->i64, true, "");
        if (stride != 1)
            index = LLVMBuildMul(b, index, ir_integer(ir->i64, (int64_t)stride), "");
        pointer = ir_offset_pointer(ir, pointer, index);
    }
    ir_replace(gep, ir_offset_pointer(ir, pointer, ir_integer(ir->i64, (int64_t)fixed)));
}

void ir_flatten_addresses(ir_context *ir)
{
    FOR_EACH_IN_FUNCTION (instruction, ir->kernel)
        if (LLVMIsAGetElementPtrInst(instruction))
            flatten(ir, instruction);
}
