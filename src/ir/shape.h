/* How a value differs across the 32 lanes of a SIMD-group.
 *
 * The lanes fall into a few parts. Within a part they differ by constants, so one scalar for each
 * part gives them all. A uniform value is one part with no offsets, and a thread's index is one
 * part with offsets 0 to 31; `y * pitch + x` in a group 16 wide is two parts, whatever the pitch. A
 * value that would need too many parts is varying.
 *
 * Shapes hold in inactive lanes too, as if those had run the same code. */
#ifndef SPRUE_IR_SHAPE_H
#define SPRUE_IR_SHAPE_H

#include "core/basics.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name`
#define FOR_EACH_LANE(name) for (unsigned name = 0; (name) < SIMD_WIDTH; (name)++)

enum { MAX_PARTS = 8 };

typedef struct shape {
    uint8_t bits;       /* of an integer or a pointer; 0 for a float, which is uniform or varying */
    uint8_t part_count; /* 0: varying */
    uint8_t known_bits; /* how many low bits are known in every lane */
    /* The offsets were kept across an extension from 32 bits, so a lane may be a multiple of 2^32
     * from where they say. They are still exact between two valid addresses in one small
     * allocation, which is all that they may be used for. */
    bool may_wrap;
    int64_t least, most;       /* signed; for a varying value, of its active lanes */
    uint8_t leader[MAX_PARTS]; /* each part's first lane */
    uint8_t part[SIMD_WIDTH];
    int64_t offset[SIMD_WIDTH]; /* from the leader's value */
    uint64_t low[SIMD_WIDTH];   /* the known bits */
} shape;

static inline bool shape_is_varying(const shape *s)
{
    return s->part_count == 0;
}

/* Whether every lane's value is known; it is then `low`. */
static inline bool shape_is_known(const shape *s)
{
    return s->bits && s->known_bits == s->bits;
}

bool shape_is_uniform(const shape *s);
bool shape_equals(const shape *a, const shape *b);

/* Whether the lanes are one part, `stride` apart. */
bool shape_has_stride(const shape *s, int64_t stride);

shape shape_varying(unsigned bits);
shape shape_uniform(unsigned bits);
shape shape_constant(unsigned bits, int64_t value);

/* A 32-bit value up to `most`: a shared multiple of `multiple` (a power of two, or 0) plus
 * `offsets` (NULL for none). */
shape shape_position(uint32_t multiple, const uint32_t *offsets, uint32_t most);

/* One of two values, chosen by `condition`, or by the way that all lanes came if that is NULL. */
shape shape_choose(const shape *condition, const shape *a, const shape *b);

/* One of two values, chosen by each lane. */
shape shape_mix(const shape *a, const shape *b);

/* Forgets the range, so that a loop's values settle. */
void shape_forget_range(shape *s);

shape shape_binary(LLVMOpcode opcode, const shape *a, const shape *b);
shape shape_compare(LLVMIntPredicate predicate, const shape *a, const shape *b);
shape shape_truncate(const shape *a, unsigned bits);

/* `is_near`: every allocation is under 2 GiB, so the result may be one that `may_wrap`. */
shape shape_extend(const shape *a, unsigned bits, bool is_signed, bool is_near);

/* Any function of the operands alone. */
shape shape_function(unsigned bits, const shape *const *operands, unsigned count);

/* llvm.smin and its kin. */
shape shape_extreme(const shape *a, const shape *b, bool is_signed, bool is_max);

#endif
