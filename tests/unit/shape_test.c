/* Random chains of operations, done both on shapes and on 32 real values: whatever a shape claims
 * must be true of the values. */
#include "ir/integers.h"
#include "ir/shape.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { CHAINS = 3000, STEPS = 12 };

typedef struct sample {
    shape shape;
    int64_t lanes[SIMD_WIDTH];
} sample;

static uint64_t draw(unsigned short *seed, uint64_t end)
{
    return ((uint64_t)nrand48(seed) << 33 ^ (uint64_t)nrand48(seed) << 2 ^
            (uint64_t)nrand48(seed)) %
           end;
}

/* Small, or close to where some width wraps. */
static int64_t draw_number(unsigned short *seed, unsigned bits)
{
    static const unsigned edges[] = {0, 0, 2, 5, 7, 8, 15, 16, 31, 32, 63};
    uint64_t edge = UINT64_C(1) << edges[draw(seed, COUNT_OF(edges))];
    return sign_extend(edge + (draw(seed, 2) ? draw(seed, 40) - 20 : 0), bits);
}

static sample draw_shared(unsigned short *seed, unsigned bits)
{
    int64_t number = draw_number(seed, bits);
    sample s = {draw(seed, 3) ? shape_constant(bits, number) : shape_uniform(bits)};
    FOR_EACH_LANE (lane)
        s.lanes[lane] = number;
    return s;
}

static sample draw_position(unsigned short *seed)
{
    uint32_t width = 4u << draw(seed, 4), offsets[SIMD_WIDTH];
    uint32_t multiple = draw(seed, 3) ? width : (uint32_t)draw(seed, 2);
    uint32_t base = multiple ? (uint32_t)draw_number(seed, 32) / multiple * multiple : 0;
    bool is_row = draw(seed, 2) && SIMD_WIDTH / width <= width;
    sample s;
    FOR_EACH_LANE (lane) {
        offsets[lane] = is_row ? lane / width : lane % width;
        s.lanes[lane] = sign_extend(base + offsets[lane], 32);
    }
    s.shape = shape_position(multiple, offsets, base < 900 ? 1023 : UINT32_MAX);
    return s;
}

static sample convert(const sample *a, unsigned bits, bool is_signed)
{
    unsigned from = a->shape.bits;
    sample s = {bits <= from ? shape_truncate(&a->shape, bits)
                             : shape_extend(&a->shape, bits, is_signed, true)};
    FOR_EACH_LANE (lane)
        s.lanes[lane] =
            sign_extend(low_bits((uint64_t)a->lanes[lane], is_signed ? 64 : from), bits);
    return s;
}

static sample combine(LLVMOpcode opcode, const sample *a, const sample *b)
{
    sample s = {shape_binary(opcode, &a->shape, &b->shape)};
    FOR_EACH_LANE (lane)
        assert_true(integers_combine(opcode, a->lanes[lane], b->lanes[lane], a->shape.bits,
                                     &s.lanes[lane]));
    return s;
}

static void check(const sample *s)
{
    const shape *claim = &s->shape;
    FOR_EACH_LANE (lane) {
        assert_true(s->lanes[lane] >= claim->least && s->lanes[lane] <= claim->most);
        if (shape_is_varying(claim))
            continue;
        uint64_t distance =
            (uint64_t)s->lanes[lane] - (uint64_t)s->lanes[claim->leader[claim->part[lane]]];
        unsigned exact_bits = claim->may_wrap ? 32 : claim->bits;
        assert_int_equal(low_bits(distance, exact_bits),
                         low_bits((uint64_t)claim->offset[lane], exact_bits));
        assert_int_equal(low_bits((uint64_t)s->lanes[lane], claim->known_bits), claim->low[lane]);
    }
}

static sample choose(LLVMIntPredicate predicate, const sample *a, const sample *b)
{
    sample test = {shape_compare(predicate, &a->shape, &b->shape)};
    sample s = {shape_choose(&test.shape, &a->shape, &b->shape)};
    FOR_EACH_LANE (lane) {
        test.lanes[lane] = -integers_compare(predicate, a->lanes[lane], b->lanes[lane]);
        s.lanes[lane] = test.lanes[lane] ? a->lanes[lane] : b->lanes[lane];
    }
    check(&test);
    return s;
}

static sample step(unsigned short *seed, const sample *a, const sample *earlier)
{
    static const LLVMOpcode opcodes[] = {LLVMAdd,  LLVMAdd,  LLVMSub,  LLVMMul,  LLVMAnd,
                                         LLVMOr,   LLVMXor,  LLVMShl,  LLVMLShr, LLVMAShr,
                                         LLVMUDiv, LLVMURem, LLVMSDiv, LLVMSRem};
    unsigned bits = a->shape.bits;
    sample b = draw(seed, 3) ? draw_shared(seed, bits) : convert(earlier, bits, draw(seed, 2));
    switch (draw(seed, 8)) {
    case 0:
    case 1: return convert(a, 8u << draw(seed, 4), draw(seed, 2));
    case 2: return choose((LLVMIntPredicate)(LLVMIntEQ + draw(seed, 10)), a, &b);
    case 3: {
        bool is_signed = draw(seed, 2), is_max = draw(seed, 2);
        sample s = choose((is_signed ? LLVMIntSGT : LLVMIntUGT) + (is_max ? 0 : 2), a, &b);
        s.shape = shape_extreme(&a->shape, &b.shape, is_signed, is_max);
        return s;
    }
    default: {
        LLVMOpcode opcode = opcodes[draw(seed, COUNT_OF(opcodes))];
        return draw(seed, 4) ? combine(opcode, a, &b) : combine(opcode, &b, a);
    }
    }
}

static void claims_only_what_is_true(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    unsigned with_shape = 0;
    for (unsigned chain = 0; chain < CHAINS; chain++) {
        sample samples[STEPS] = {draw_position(seed), draw_position(seed)};
        for (unsigned i = 2; i < STEPS; i++) {
            samples[i] = step(seed, &samples[i - 1 - draw(seed, 2)], &samples[draw(seed, i)]);
            check(&samples[i]);
            with_shape += !shape_is_varying(&samples[i].shape);
        }
    }
    assert_true(with_shape > CHAINS * STEPS / 3);
}

static void finds_the_rows_of_a_tile(void **state)
{
    (void)state;
    uint32_t columns[SIMD_WIDTH], rows[SIMD_WIDTH];
    FOR_EACH_LANE (lane) {
        columns[lane] = lane % 16;
        rows[lane] = lane / 16;
    }
    shape x = shape_position(16, columns, 1023), y = shape_position(2, rows, 1023);
    shape pitch = shape_uniform(32), start = shape_binary(LLVMMul, &y, &pitch);
    shape index = shape_binary(LLVMAdd, &start, &x);

    assert_int_equal(index.part_count, 2);
    FOR_EACH_LANE (lane)
        assert_int_equal(index.offset[lane], lane % 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(claims_only_what_is_true),
        cmocka_unit_test(finds_the_rows_of_a_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
