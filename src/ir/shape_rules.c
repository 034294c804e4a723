/* What each integer operation does to shapes. */
#include "ir/integers.h"
#include "ir/shape_draft.h"

static bool is_constant(const shape *s)
{
    return shape_is_known(s) && s->least == s->most;
}

static int64_t known_value(const shape *s, unsigned lane)
{
    return sign_extend(s->low[lane], s->bits);
}

/* Parts the lanes unless `other` is equal in them apart from its low `bits` bits, all known. */
static void split_by_high_bits(shape *draft, const shape *other, unsigned bits)
{
    if (other->may_wrap)
        draft->part_count = 0;
    draft_split_like(draft, other);
    if (bits >= other->bits)
        return;
    int64_t carries[SIMD_WIDTH];
    FOR_EACH_LANE (lane) {
        uint64_t first = low_bits(other->low[other->leader[other->part[lane]]], bits);
        carries[lane] = (int64_t)(first + (uint64_t)other->offset[lane]) >> bits;
    }
    draft_split(draft, carries);
}

static shape add(const shape *a, const shape *b, bool subtracts)
{
    shape s = shape_uniform(a->bits);
    uint64_t sign = subtracts ? UINT64_MAX : 1;
    s.known_bits = MIN(a->known_bits, b->known_bits);
    s.may_wrap = a->may_wrap || b->may_wrap;
    if (subtracts)
        draft_set_range(&s, (__int128)a->least - b->most, (__int128)a->most - b->least);
    else
        draft_set_range(&s, (__int128)a->least + b->least, (__int128)a->most + b->most);
    FOR_EACH_LANE (lane) {
        s.low[lane] = a->low[lane] + sign * b->low[lane];
        s.offset[lane] = (int64_t)((uint64_t)a->offset[lane] + sign * (uint64_t)b->offset[lane]);
    }
    draft_split_like(&s, a);
    draft_split_like(&s, b);
    return draft_finish(&s);
}

static unsigned trailing_zeros(const shape *s)
{
    uint64_t any = 0;
    FOR_EACH_LANE (lane)
        any |= s->low[lane];
    return any ? (unsigned)__builtin_ctzll(any) : s->known_bits;
}

static shape multiply(const shape *a, const shape *b)
{
    if (shape_is_known(a) && !shape_is_known(b))
        return multiply(b, a);
    shape s = shape_uniform(a->bits);
    s.known_bits =
        (uint8_t)MIN(a->known_bits + trailing_zeros(b), b->known_bits + trailing_zeros(a));
    __int128 corners[] = {(__int128)a->least * b->least, (__int128)a->least * b->most,
                          (__int128)a->most * b->least, (__int128)a->most * b->most};
    draft_set_range(&s, MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                    MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
    FOR_EACH_LANE (lane) {
        s.low[lane] = a->low[lane] * b->low[lane];
        s.offset[lane] =
            shape_is_known(b) ? (int64_t)((uint64_t)a->offset[lane] * b->low[lane]) : 0;
    }
    draft_split_by_value(&s, b);
    if (shape_is_known(b)) {
        s.may_wrap = a->may_wrap;
        draft_split_like(&s, a);
    } else {
        draft_split_by_value(&s, a);
    }
    return draft_finish(&s);
}

static shape bitwise(LLVMOpcode opcode, const shape *a, const shape *b)
{
    shape s = shape_uniform(a->bits);
    unsigned known = MIN(a->known_bits, b->known_bits);
    s.known_bits = (uint8_t)known;
    FOR_EACH_LANE (lane) {
        integers_combine(opcode, (int64_t)a->low[lane], (int64_t)b->low[lane], 64, &s.offset[lane]);
        s.offset[lane] = (int64_t)(s.low[lane] = low_bits((uint64_t)s.offset[lane], known));
    }
    split_by_high_bits(&s, a, known);
    split_by_high_bits(&s, b, known);

    if (opcode == LLVMAnd && (a->least >= 0 || b->least >= 0)) {
        int64_t most =
            MIN(a->least >= 0 ? a->most : INT64_MAX, b->least >= 0 ? b->most : INT64_MAX);
        draft_set_range(&s, 0, most);
        if (is_constant(b) && b->low[0] && low_bits(b->low[0], known) == 0)
            s.known_bits = (uint8_t)__builtin_ctzll(b->low[0]);
        if (low_bits((uint64_t)most, known) == (uint64_t)most)
            s.known_bits = s.bits;
    } else if (a->least >= 0 && b->least >= 0) {
        unsigned width = 64 - (unsigned)__builtin_clzll((uint64_t)(a->most | b->most) | 1);
        draft_set_range(&s, 0, low_bits(UINT64_MAX, width));
    }
    return draft_finish(&s);
}

static shape shift_right(const shape *a, unsigned count, bool is_signed)
{
    shape s = shape_uniform(a->bits);
    if (is_signed || a->least >= 0)
        draft_set_range(&s, a->least >> count, a->most >> count);
    else
        draft_set_range(&s, 0, low_bits(UINT64_MAX, a->bits) >> count);
    s.known_bits = (uint8_t)(a->known_bits > count ? a->known_bits - count : 0);
    FOR_EACH_LANE (lane)
        s.offset[lane] = (int64_t)(s.low[lane] = a->low[lane] >> count);
    split_by_high_bits(&s, a, a->known_bits);
    return draft_finish(&s);
}

static shape divide_by_constant(LLVMOpcode opcode, const shape *a, const shape *b)
{
    int64_t divisor = b->least;
    bool is_quotient = opcode == LLVMUDiv || opcode == LLVMSDiv;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if (a->least >= 0 && (divisor & (divisor - 1)) == 0) {
        shape mask = shape_constant(a->bits, divisor - 1);
        return is_quotient ? shift_right(a, (unsigned)__builtin_ctzll((uint64_t)divisor), false)
                           : bitwise(LLVMAnd, a, &mask);
    }
    shape s = shape_function(a->bits, &a, 1);
    if (is_quotient && (is_signed || a->least >= 0))
        draft_set_range(&s, a->least / divisor, a->most / divisor);
    else if (!is_quotient)
        draft_set_range(&s, is_signed && a->least < 0 ? 1 - divisor : 0, divisor - 1);
    return s;
}

static shape evaluate(LLVMOpcode opcode, const shape *a, const shape *b)
{
    shape s = shape_uniform(a->bits);
    s.known_bits = s.bits;
    FOR_EACH_LANE (lane) {
        int64_t value = 0;
        integers_combine(opcode, known_value(a, lane), known_value(b, lane), s.bits, &value);
        s.low[lane] = (uint64_t)value;
    }
    return draft_finish(&s);
}

shape shape_binary(LLVMOpcode opcode, const shape *a, const shape *b)
{
    const shape *operands[] = {a, b};
    if (shape_is_known(a) && shape_is_known(b))
        return evaluate(opcode, a, b);
    bool is_count = is_constant(b) && b->low[0] < a->bits;

    switch (opcode) {
    case LLVMAdd:
    case LLVMSub: return add(a, b, opcode == LLVMSub);
    case LLVMMul: return multiply(a, b);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        if (opcode == LLVMXor && is_constant(b) && b->least == -1)
            return add(b, a, true);
        return bitwise(opcode, a, b);
    case LLVMShl:
        if (is_count) {
            shape factor = shape_constant(a->bits, sign_extend(UINT64_C(1) << b->low[0], a->bits));
            return multiply(a, &factor);
        }
        break;
    case LLVMLShr:
    case LLVMAShr:
        if (is_count)
            return shift_right(a, (unsigned)b->low[0], opcode == LLVMAShr);
        break;
    default:
        if (is_constant(b) && b->least > 0)
            return divide_by_constant(opcode, a, b);
        /* An inactive lane's divisor may be 0, so its part cannot be divided as a scalar. */
        if (!shape_is_uniform(b))
            return shape_varying(a->bits);
    }
    return shape_function(a->bits, operands, 2);
}

shape shape_compare(LLVMIntPredicate predicate, const shape *a, const shape *b)
{
    shape s = shape_uniform(1);
    if (shape_is_known(a) && shape_is_known(b)) {
        s.known_bits = 1;
        FOR_EACH_LANE (lane)
            s.low[lane] = integers_compare(predicate, known_value(a, lane), known_value(b, lane));
        return draft_finish(&s);
    }

    /* Against a round bound the low bits do not matter: `index < 64` is the same in all lanes. */
    unsigned ignored = 0;
    if (predicate != LLVMIntEQ && predicate != LLVMIntNE && shape_is_uniform(b) && a->bits) {
        bool is_exclusive = predicate == LLVMIntULT || predicate == LLVMIntSLT ||
                            predicate == LLVMIntUGE || predicate == LLVMIntSGE;
        uint64_t bound = is_exclusive ? b->low[0] : ~b->low[0];
        ignored = MIN(MIN(a->known_bits, b->known_bits), a->bits - 1);
        if (bound)
            ignored = MIN(ignored, (unsigned)__builtin_ctzll(bound));
    }
    split_by_high_bits(&s, a, ignored);
    draft_split_by_value(&s, b);
    return draft_finish(&s);
}

shape shape_truncate(const shape *a, unsigned bits)
{
    if (a->bits == 0)
        return shape_function(bits, &a, 1);
    shape s = *a;
    s.bits = (uint8_t)bits;
    s.may_wrap = a->may_wrap && bits > 32;
    draft_set_range(&s, a->least, a->most);
    return draft_finish(&s);
}

shape shape_extend(const shape *a, unsigned bits, bool is_signed, bool is_near)
{
    if (bits > 64 || a->may_wrap)
        return shape_function(bits, &a, 1);
    shape s = *a;
    s.bits = (uint8_t)bits;
    bool keeps_value = is_signed || a->least >= 0;
    if (!keeps_value)
        draft_set_range(&s, 0, low_bits(UINT64_MAX, a->bits));

    if (shape_is_known(a)) {
        s.known_bits = s.bits;
        FOR_EACH_LANE (lane)
            s.low[lane] = is_signed ? (uint64_t)known_value(a, lane) : a->low[lane];
        return draft_finish(&s);
    }
    bool is_narrow = (__int128)a->most - a->least < (__int128)1 << (a->bits - 1);
    if (keeps_value && is_narrow)
        return draft_finish(&s);

    shape exact = s;
    split_by_high_bits(&exact, a, a->known_bits);
    s.may_wrap = true;
    bool is_index = is_near && a->bits == 32 && bits == 64;
    return draft_finish(is_index && exact.part_count != a->part_count ? &s : &exact);
}

shape shape_extreme(const shape *a, const shape *b, bool is_signed, bool is_max)
{
    if (shape_is_known(a) && shape_is_known(b)) {
        shape is_less = shape_compare(is_signed ? LLVMIntSLT : LLVMIntULT, a, b);
        return shape_choose(&is_less, is_max ? b : a, is_max ? a : b);
    }
    shape s = shape_function(a->bits, (const shape *[]){a, b}, 2);
    if (is_signed || (a->least >= 0 && b->least >= 0)) {
        if (is_max)
            draft_set_range(&s, MAX(a->least, b->least), MAX(a->most, b->most));
        else
            draft_set_range(&s, MIN(a->least, b->least), MIN(a->most, b->most));
    } else if (!is_max && (a->least >= 0 || b->least >= 0)) {
        draft_set_range(&s, 0, a->least >= 0 ? a->most : b->most);
    }
    return s;
}
