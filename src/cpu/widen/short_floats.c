/* half and bfloat, held as 16 bits, to and from float. Where the processor has no instruction, LLVM
 * would call a function for each lane. All rounding is to nearest, with ties to even. */
#include "cpu/widen/widener.h"

enum {
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_QUIET = 0x400000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_SIGN = 0x8000,
    HALF_SHIFT = 13,       /* the mantissa bits that a half lacks */
    HALF_REBIAS = 127 - 15 /* between the two exponents */
};

static LLVMValueRef with(widener *w, LLVMOpcode opcode, LLVMValueRef value, int64_t number)
{
    return LLVMBuildBinOp(w->builder, opcode, value, ir_integer(LLVMTypeOf(value), number), "");
}

static LLVMValueRef if_at_least(widener *w, LLVMValueRef value, int64_t bound, LLVMValueRef then,
                                LLVMValueRef otherwise)
{
    LLVMValueRef test =
        LLVMBuildICmp(w->builder, LLVMIntSGE, value, ir_integer(LLVMTypeOf(value), bound), "");
    return LLVMBuildSelect(w->builder, test, then, otherwise, "");
}

static LLVMValueRef as(widener *w, LLVMValueRef value, LLVMTypeRef element)
{
    return LLVMBuildBitCast(w->builder, value, ir_type_like(LLVMTypeOf(value), element), "");
}

static LLVMValueRef with_float(widener *w, LLVMOpcode opcode, LLVMValueRef bits, double number)
{
    LLVMValueRef real = as(w, bits, w->ir->f32);
    return as(w, LLVMBuildBinOp(w->builder, opcode, real, ir_real(LLVMTypeOf(real), number), ""),
              w->ir->i32);
}

static LLVMValueRef round_off(widener *w, LLVMValueRef bits, unsigned count)
{
    LLVMValueRef is_odd = with(w, LLVMAnd, with(w, LLVMLShr, bits, count), 1);
    bits = LLVMBuildAdd(w->builder, with(w, LLVMAdd, bits, (1 << (count - 1)) - 1), is_odd, "");
    return with(w, LLVMLShr, bits, count);
}

static LLVMValueRef half_bits_to_float(widener *w, LLVMValueRef bits)
{
    LLVMValueRef size = with(w, LLVMAnd, bits, HALF_SIGN - 1),
                 moved = with(w, LLVMShl, size, HALF_SHIFT);
    size = if_at_least(w, size, HALF_INFINITY, with(w, LLVMOr, moved, FLOAT_INFINITY),
                       with_float(w, LLVMFMul, moved, 0x1p112));
    return LLVMBuildOr(w->builder, size, with(w, LLVMShl, with(w, LLVMAnd, bits, HALF_SIGN), 16),
                       "");
}

static LLVMValueRef float_bits_to_half(widener *w, LLVMValueRef bits)
{
    enum { ONE_HALF = 126 << 23, LEAST_NORMAL = (127 - 14) << 23, TOO_LARGE = (127 + 16) << 23 };
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef size = with(w, LLVMAnd, bits, INT32_MAX);
    /* Next to 0.5, a float's last bit is worth a subnormal half's. */
    LLVMValueRef half = with(w, LLVMSub, with_float(w, LLVMFAdd, size, 0.5), ONE_HALF);
    half = if_at_least(w, size, LEAST_NORMAL,
                       round_off(w, with(w, LLVMSub, size, HALF_REBIAS << 23), HALF_SHIFT), half);
    half = if_at_least(w, size, TOO_LARGE, ir_integer(type, HALF_INFINITY), half);
    half = if_at_least(w, size, FLOAT_INFINITY + 1, ir_integer(type, HALF_NAN), half);
    return LLVMBuildOr(w->builder, half, with(w, LLVMAnd, with(w, LLVMLShr, bits, 16), HALF_SIGN),
                       "");
}

static LLVMValueRef float_bits_to_bfloat(widener *w, LLVMValueRef bits)
{
    LLVMValueRef quiet = with(w, LLVMLShr, with(w, LLVMOr, bits, FLOAT_QUIET), 16);
    return if_at_least(w, with(w, LLVMAnd, bits, INT32_MAX), FLOAT_INFINITY + 1, quiet,
                       round_off(w, bits, 16));
}

bool is_short_float(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMHalfTypeKind || LLVMGetTypeKind(type) == LLVMBFloatTypeKind;
}

LLVMValueRef short_float_unpack(widener *w, LLVMValueRef value, LLVMTypeRef type)
{
    bool is_half = LLVMGetTypeKind(type) == LLVMHalfTypeKind;
    if (is_half && w->target->unit >= VECTORS_AVX2)
        return LLVMBuildFPExt(w->builder, as(w, value, type),
                              ir_type_like(LLVMTypeOf(value), w->ir->f32), "");
    LLVMValueRef bits =
        LLVMBuildZExt(w->builder, value, ir_type_like(LLVMTypeOf(value), w->ir->i32), "");
    return as(w, is_half ? half_bits_to_float(w, bits) : with(w, LLVMShl, bits, 16), w->ir->f32);
}

LLVMValueRef short_float_pack(widener *w, LLVMValueRef value, LLVMTypeRef type)
{
    bool is_half = LLVMGetTypeKind(type) == LLVMHalfTypeKind;
    if (is_half && w->target->unit >= VECTORS_AVX2)
        return as(w, LLVMBuildFPTrunc(w->builder, value, ir_type_like(LLVMTypeOf(value), type), ""),
                  w->ir->i16);
    LLVMValueRef bits =
        (is_half ? float_bits_to_half : float_bits_to_bfloat)(w, as(w, value, w->ir->i32));
    return LLVMBuildTrunc(w->builder, bits, ir_type_like(LLVMTypeOf(value), w->ir->i16), "");
}
