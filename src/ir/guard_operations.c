/* Gives Metal's meaning to operations that LLVM leaves undefined.
 *
 * Shifts use the low bits of their count, division never traps, a float converts to the nearest
 * integer that there is (NaN to 0), and signed arithmetic wraps. Unguarded, LLVM would delete the
 * code around `x << 33`.
 *
 * Needs:  to run before anything folds constants.
 * Leaves: control flow unchanged. */
#include "ir/edit.h"
#include "ir/passes.h"

static void guard_shift(ir_context *ir, LLVMValueRef shift)
{
    LLVMTypeRef type = LLVMTypeOf(shift);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    unsigned bits = LLVMGetIntTypeWidth(is_vector ? LLVMGetElementType(type) : type);
    /* Odd widths come only from bit-fields, whose counts are in range. */
    if (bits & (bits - 1))
        return;
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    LLVMSetOperand(shift, 1, LLVMBuildAnd(ir->builder, count, ir_integer(type, bits - 1), ""));
}

/* The new divisor depends on the old one alone, so that one that all lanes share stays shared. */
static void guard_division(ir_context *ir, LLVMValueRef division, LLVMOpcode opcode)
{
    LLVMBuilderRef b = ir->builder;
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    LLVMValueRef one = ir_integer(type, 1);
    int64_t known;
    if (ir_is_integer(divisor, &known) && known > 0)
        return;

    LLVMValueRef traps = LLVMBuildIsNull(b, divisor, "");
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        LLVMValueRef negates = LLVMBuildICmp(b, LLVMIntEQ, divisor, ir_integer(type, -1), "");
        traps = LLVMBuildOr(b, traps, negates, "");
        dividend = LLVMBuildSelect(b, negates, LLVMBuildNeg(b, dividend, ""), dividend, "");
    }
    if (opcode == LLVMSDiv)
        LLVMSetOperand(division, 0, dividend);
    LLVMSetOperand(division, 1, LLVMBuildSelect(b, traps, one, divisor, ""));
}

static void guard_conversion(ir_context *ir, LLVMValueRef conversion, const char *intrinsic)
{
    LLVMValueRef operand = LLVMGetOperand(conversion, 0);
    LLVMTypeRef types[] = {LLVMTypeOf(conversion), LLVMTypeOf(operand)};
    ir_replace(conversion, ir_call_intrinsic(ir, intrinsic, types, 2, &operand, 1));
}

static void guard(ir_context *ir, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    ir_insert_before(ir, instruction);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul: LLVMSetNSW(instruction, false); break;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: guard_shift(ir, instruction); break;
    case LLVMUDiv:
    case LLVMURem:
    case LLVMSDiv:
    case LLVMSRem: guard_division(ir, instruction, opcode); break;
    case LLVMFPToSI: guard_conversion(ir, instruction, "llvm.fptosi.sat"); break;
    case LLVMFPToUI: guard_conversion(ir, instruction, "llvm.fptoui.sat"); break;
    case LLVMGetElementPtr: LLVMGEPSetNoWrapFlags(instruction, 0); break;
    default: break;
    }
}

void ir_guard_operations(ir_context *ir)
{
    FOR_EACH_FUNCTION (function, ir->module)
        FOR_EACH_IN_FUNCTION (instruction, function)
            guard(ir, instruction);
}
