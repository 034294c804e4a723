#include "ir/integers.h"
#include "ir/shape_draft.h"

#include <string.h>

bool shape_is_uniform(const shape *s)
{
    return shape_has_stride(s, 0) && !s->may_wrap;
}

bool shape_has_stride(const shape *s, int64_t stride)
{
    if (s->part_count != 1)
        return false;
    FOR_EACH_LANE (lane)
        if ((uint64_t)s->offset[lane] != (uint64_t)stride * lane)
            return false;
    return true;
}

bool shape_equals(const shape *a, const shape *b)
{
    return a->part_count == b->part_count && a->known_bits == b->known_bits &&
           a->may_wrap == b->may_wrap && a->least == b->least && a->most == b->most &&
           memcmp(a->part, b->part, sizeof a->part) == 0 &&
           memcmp(a->offset, b->offset, sizeof a->offset) == 0 &&
           memcmp(a->low, b->low, sizeof a->low) == 0;
}

void shape_forget_range(shape *s)
{
    s->most = s->bits ? (int64_t)low_bits(UINT64_MAX, s->bits - 1) : 0;
    s->least = ~s->most;
}

shape shape_varying(unsigned bits)
{
    shape s = {.bits = (uint8_t)(bits <= 64 ? bits : 0)};
    shape_forget_range(&s);
    return s;
}

shape shape_uniform(unsigned bits)
{
    shape s = shape_varying(bits);
    s.part_count = 1;
    return s;
}

shape shape_constant(unsigned bits, int64_t value)
{
    shape s = shape_uniform(bits);
    s.known_bits = s.bits;
    s.least = s.most = value;
    FOR_EACH_LANE (lane)
        s.low[lane] = low_bits((uint64_t)value, bits);
    return s;
}

shape shape_position(uint32_t multiple, const uint32_t *offsets, uint32_t most)
{
    shape s = shape_uniform(32);
    s.known_bits = (uint8_t)(multiple ? __builtin_ctz(multiple) : 32);
    draft_set_range(&s, 0, most);
    FOR_EACH_LANE (lane) {
        s.low[lane] = offsets ? offsets[lane] : 0;
        s.offset[lane] = (int64_t)s.low[lane];
    }
    return draft_finish(&s);
}

void draft_split(shape *draft, const int64_t *keys)
{
    if (shape_is_varying(draft))
        return;
    uint8_t old[SIMD_WIDTH];
    memcpy(old, draft->part, sizeof old);
    unsigned count = 0;
    FOR_EACH_LANE (lane) {
        unsigned part = 0;
        while (part < count &&
               (old[draft->leader[part]] != old[lane] || keys[draft->leader[part]] != keys[lane]))
            part++;
        if (part == MAX_PARTS) {
            draft->part_count = 0;
            return;
        }
        if (part == count)
            draft->leader[count++] = (uint8_t)lane;
        draft->part[lane] = (uint8_t)part;
    }
    draft->part_count = (uint8_t)count;
}

void draft_split_like(shape *draft, const shape *other)
{
    if (shape_is_varying(other))
        draft->part_count = 0;
    if (other->part_count <= 1)
        return;
    int64_t keys[SIMD_WIDTH];
    FOR_EACH_LANE (lane)
        keys[lane] = other->part[lane];
    draft_split(draft, keys);
}

void draft_split_by_value(shape *draft, const shape *other)
{
    if (other->may_wrap)
        draft->part_count = 0;
    draft_split_like(draft, other);
    draft_split(draft, other->offset);
}

void draft_set_range(shape *draft, __int128 least, __int128 most)
{
    shape_forget_range(draft);
    if (least >= draft->least && most <= draft->most) {
        draft->least = (int64_t)least;
        draft->most = (int64_t)most;
    }
}

static void become_known(shape *draft)
{
    shape known = shape_uniform(draft->bits);
    known.known_bits = known.bits;
    known.least = known.most = sign_extend(draft->low[0], known.bits);
    FOR_EACH_LANE (lane) {
        int64_t value = sign_extend(draft->low[lane], known.bits);
        known.low[lane] = (uint64_t)(known.offset[lane] = value);
        known.least = MIN(known.least, value);
        known.most = MAX(known.most, value);
    }
    *draft = known;
}

shape draft_finish(shape *draft)
{
    if (draft->bits == 0)
        return draft->part_count == 1 ? shape_uniform(0) : shape_varying(0);
    draft->known_bits = MIN(draft->known_bits, draft->bits);
    if (shape_is_known(draft))
        become_known(draft);

    shape done = shape_varying(draft->bits);
    done.least = draft->least;
    done.most = draft->most;
    if (shape_is_varying(draft))
        return done;

    done = *draft;
    FOR_EACH_LANE (lane) {
        uint64_t first = (uint64_t)draft->offset[draft->leader[draft->part[lane]]];
        done.offset[lane] = sign_extend((uint64_t)draft->offset[lane] - first, done.bits);
        done.low[lane] = low_bits(draft->low[lane], done.known_bits);
    }
    return done;
}

shape shape_mix(const shape *a, const shape *b)
{
    shape s = shape_varying(a->bits);
    draft_set_range(&s, MIN(a->least, b->least), MAX(a->most, b->most));
    return s;
}

shape shape_choose(const shape *condition, const shape *a, const shape *b)
{
    bool is_decided = condition && shape_is_known(condition);
    if (is_decided && shape_is_uniform(condition))
        return condition->low[0] ? *a : *b;

    shape s = shape_mix(a, b);
    s.part_count = 1;
    s.may_wrap = a->may_wrap || b->may_wrap;
    s.known_bits = MIN(a->known_bits, b->known_bits);
    int64_t differences[SIMD_WIDTH];
    FOR_EACH_LANE (lane) {
        const shape *chosen = is_decided && !condition->low[lane] ? b : a;
        uint64_t disagreement = is_decided ? 0 : a->low[lane] ^ b->low[lane];
        if (disagreement)
            s.known_bits = (uint8_t)MIN(s.known_bits, __builtin_ctzll(disagreement));
        s.low[lane] = chosen->low[lane];
        s.offset[lane] = chosen->offset[lane];
        differences[lane] = (int64_t)((uint64_t)a->offset[lane] - (uint64_t)b->offset[lane]);
    }
    if (condition)
        draft_split_by_value(&s, condition);
    draft_split_like(&s, a);
    draft_split_like(&s, b);
    if (!is_decided)
        draft_split(&s, differences);
    return draft_finish(&s);
}

shape shape_function(unsigned bits, const shape *const *operands, unsigned count)
{
    shape s = shape_uniform(bits);
    for (unsigned i = 0; i < count; i++)
        draft_split_by_value(&s, operands[i]);
    return draft_finish(&s);
}
