/* As much of MSL as the generated kernels use, in GNU C. */
#ifndef RANDOM_REFERENCE_H
#define RANDOM_REFERENCE_H

#include "lanes.h"
#include "memory.h"

typedef uint8_t uchar;
typedef uint16_t ushort;
typedef uint32_t uint;
typedef uint64_t ulong;
typedef int atomic_int;
typedef uint atomic_uint;

#define device
#define threadgroup
#define thread
#define constant

/* Evaluates `lvalue` once, and expands it once, since these nest deeply. */
#define CHECKED(lvalue, kind)                                                                      \
    (*({                                                                                           \
        __auto_type at_ = &(lvalue);                                                               \
        touch(at_, sizeof *at_, kind);                                                             \
        at_;                                                                                       \
    }))
#define READ(lvalue) CHECKED(lvalue, READING)
#define WRITE(lvalue) CHECKED(lvalue, WRITING)

/* `here` is the innermost loop or call. */
#define CALL_SITE (&(place){here, __COUNTER__, 0})
#define ENTER_LOOP place loop = *CALL_SITE, *here = &loop
#define NEXT_TURN here->turn++

/* `result`, of the type of `x`, with `x` at hand as x_. */
#define WITH(x, result)                                                                            \
    ({                                                                                             \
        __auto_type x_ = (x);                                                                      \
        (typeof(x_))(result);                                                                      \
    })
#define WITH_BOTH(x, y, result)                                                                    \
    ({                                                                                             \
        __auto_type x_ = (x);                                                                      \
        __auto_type y_ = (y);                                                                      \
        (typeof(x_))(result);                                                                      \
    })
#define BITS (8 * sizeof x_)
#define ZERO_EXTENDED ((ulong)x_ << (64 - BITS) >> (64 - BITS))

#define min(x, y) WITH_BOTH(x, y, x_ < y_ ? x_ : y_)
#define max(x, y) WITH_BOTH(x, y, x_ > y_ ? x_ : y_)
#define clamp(x, low, high) min(max(x, low), high)
#define mulhi(x, y) WITH_BOTH(x, y, (unsigned __int128)x_ *(unsigned __int128)y_ >> BITS)
#define popcount(x) WITH(x, __builtin_popcountl(ZERO_EXTENDED))
#define clz(x) WITH(x, x_ ? __builtin_clzl(ZERO_EXTENDED) - (64 - BITS) : BITS)

#define threadgroup_barrier() wait_for_group(CALL_SITE)
#define simdgroup_barrier() (meet(CALL_SITE, 0), self->simd_barriers++)

#define REDUCE(x, how, lanes) WITH(x, reduce(CALL_SITE, how, lanes, x_))
#define simd_sum(x) REDUCE(x, ADD, ALL_LANES)
#define simd_product(x) REDUCE(x, MULTIPLY, ALL_LANES)
#define simd_and(x) REDUCE(x, AND, ALL_LANES)
#define simd_or(x) REDUCE(x, OR, ALL_LANES)
#define simd_xor(x) REDUCE(x, XOR, ALL_LANES)
#define simd_min(x) REDUCE(x, LEAST, ALL_LANES)
#define simd_max(x) REDUCE(x, GREATEST, ALL_LANES)
#define simd_broadcast_first(x) REDUCE(x, REPLACE, FIRST_LANE)
#define simd_prefix_inclusive_sum(x) REDUCE(x, ADD, LANES_UP_TO_OWN)
#define simd_prefix_exclusive_sum(x) REDUCE(x, ADD, LANES_BELOW)
#define simd_prefix_inclusive_product(x) REDUCE(x, MULTIPLY, LANES_UP_TO_OWN)
#define simd_prefix_exclusive_product(x) REDUCE(x, MULTIPLY, LANES_BELOW)
#define quad_sum(x) REDUCE(x, ADD, OWN_QUAD)
#define quad_max(x) REDUCE(x, GREATEST, OWN_QUAD)

#define simd_ballot(vote) ballot(CALL_SITE, vote)
#define simd_active_threads_mask() simd_ballot(true)
#define simd_any(vote) (simd_ballot(vote) != 0)
#define simd_all(vote) (simd_ballot(!(vote)) == 0)
#define simd_is_first() (__builtin_ctz(simd_active_threads_mask()) == OWN_LANE)

#define OWN_LANE ((int)(self->index % LANES))
#define simd_shuffle(x, source) WITH(x, shuffle(CALL_SITE, x_, source))
#define simd_broadcast(x, source) simd_shuffle(x, source)
#define simd_shuffle_xor(x, n) simd_shuffle(x, OWN_LANE ^ (n))
#define simd_shuffle_down(x, n) simd_shuffle(x, OWN_LANE + (n))
#define simd_shuffle_up(x, n) simd_shuffle(x, OWN_LANE - (n))
#define simd_shuffle_rotate_down(x, n) simd_shuffle(x, (OWN_LANE + (n)) % LANES)
#define simd_shuffle_rotate_up(x, n) simd_shuffle(x, (OWN_LANE + LANES - (n)) % LANES)

/* Fibers switch only where they wait, so plain accesses are atomic. */
#define UPDATE(pointer, how, operand)                                                              \
    ({                                                                                             \
        __auto_type cell_ = &CHECKED(*(pointer), ATOMIC);                                          \
        __auto_type old_ = *cell_;                                                                 \
        *cell_ = combine(how, old_, operand);                                                      \
        old_;                                                                                      \
    })
#define atomic_load_explicit(pointer, order) UPDATE(pointer, OR, 0)
#define atomic_exchange_explicit(pointer, x, order) UPDATE(pointer, REPLACE, x)
#define atomic_fetch_add_explicit(pointer, x, order) UPDATE(pointer, ADD, x)
#define atomic_fetch_sub_explicit(pointer, x, order) UPDATE(pointer, SUBTRACT, x)
#define atomic_fetch_and_explicit(pointer, x, order) UPDATE(pointer, AND, x)
#define atomic_fetch_or_explicit(pointer, x, order) UPDATE(pointer, OR, x)
#define atomic_fetch_xor_explicit(pointer, x, order) UPDATE(pointer, XOR, x)
#define atomic_fetch_min_explicit(pointer, x, order) UPDATE(pointer, LEAST, x)
#define atomic_fetch_max_explicit(pointer, x, order) UPDATE(pointer, GREATEST, x)
/* The kernels call it straight after loading the expected value, so here it cannot fail. */
#define atomic_compare_exchange_weak_explicit(pointer, expected, x, success, failure)              \
    (UPDATE(pointer, REPLACE, x), true)

#endif
