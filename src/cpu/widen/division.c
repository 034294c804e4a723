/* Integer division of vectors, which x86 has no instruction for. None of it can trap, whatever
 * inactive lanes hold. */
#include "cpu/widen/widener.h"

/* The half keeps the product with a rounded reciprocal on the right side of every integer, given a
 * few more bits than the operands have. */
static LLVMValueRef divide_as_floats(widener *w, LLVMValueRef dividend, LLVMValueRef divisor,
                                     LLVMTypeRef real, bool is_signed)
{
    LLVMBuilderRef b = w->builder;
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMTypeRef divisor_type = ir_type_like(LLVMTypeOf(divisor), real);
    LLVMValueRef inverse = LLVMBuildFDiv(b, ir_real(divisor_type, 1),
                                         LLVMBuildCast(b, to_real, divisor, divisor_type, ""), "");
    if (divisor_type == real)
        inverse = vector_splat(w, inverse);

    LLVMValueRef x = LLVMBuildCast(b, to_real, dividend, vector_type(real), "");
    LLVMValueRef half = ir_real(vector_type(real), 0.5);
    if (is_signed)
        half = ir_call_binary(w->ir, "llvm.copysign", half, x);
    x = LLVMBuildFMul(b, LLVMBuildFAdd(b, x, half, ""), inverse, "");
    return LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, x, LLVMTypeOf(dividend), "");
}

static LLVMValueRef divide_in_helper(widener *w, LLVMValueRef dividend, LLVMValueRef divisor,
                                     bool is_signed, bool is_remainder)
{
    LLVMBuilderRef b = w->builder;
    LLVMTypeRef longs = vector_type(w->ir->i64);
    LLVMValueRef arguments[] = {
        ir_integer(w->ir->i32, (is_remainder ? REMAINDER_UNSIGNED : DIVIDE_UNSIGNED) + is_signed),
        spill(w, 1, LLVMBuildFreeze(b, LLVMBuildIntCast2(b, dividend, longs, is_signed, ""), "")),
        spill(w, 2, LLVMBuildFreeze(b, LLVMBuildIntCast2(b, divisor, longs, is_signed, ""), "")),
    };
    CALL_HELPER(w, divide, arguments);
    return LLVMBuildTrunc(b, load_at(w, longs, arguments[1], 0), LLVMTypeOf(dividend), "");
}

LLVMValueRef division_emit(widener *w, LLVMOpcode opcode, LLVMValueRef dividend,
                           LLVMValueRef divisor)
{
    LLVMBuilderRef b = w->builder;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool is_remainder = opcode == LLVMURem || opcode == LLVMSRem;
    unsigned bits = LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(dividend)));
    LLVMValueRef divisors =
        ir_kind(divisor) == LLVMVectorTypeKind ? divisor : vector_splat(w, divisor);

    int64_t known;
    if (ir_is_integer(divisor, &known) && known > 0 && (bits <= 32 || (known & (known - 1)) == 0))
        return LLVMBuildBinOp(b, opcode, dividend, divisors, "");
    if (bits > 64)
        ir_fail(w->ir, SPRUE_ERROR_UNSUPPORTED, NULL,
                "division of 128-bit integers is not supported");
    if (bits > 32)
        return divide_in_helper(w, dividend, divisors, is_signed, is_remainder);

    LLVMTypeRef real = bits <= 16 ? w->ir->f32 : LLVMDoubleTypeInContext(w->ir->llvm);
    LLVMValueRef quotient = divide_as_floats(w, dividend, divisor, real, is_signed);
    if (!is_remainder)
        return quotient;
    return LLVMBuildSub(b, dividend, LLVMBuildMul(b, quotient, divisors, ""), "");
}
