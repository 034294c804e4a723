// The SIMD-group and quad-group functions, which differ only in the width of the group.
#pragma once

#include "lanes.h"

namespace metal {

// Libraries test this private name of Apple's to know where they need overloads of their own.
template <class T>
struct __is_valid_simdgroup_type : bool_constant<__is_number<__lane<T>> && sizeof(__lane<T>) < 8> {
};

// The result for an argument of type T, if T is allowed. A packed vector gives a plain one.
template <class T>
using __across_lanes =
    enable_if_t<__is_number<__lane<T>> || __is_same(__lane<T>, bfloat), __with_lanes<T, __lane<T>>>;
template <class T>
using __bits_across_lanes = enable_if_t<__is_integer<__lane<T>>, __across_lanes<T>>;

template <class Bits, uint Width> class __vote {
public:
    using vote_t = Bits;

    explicit constexpr __vote(vote_t votes = 0) : __votes(votes) {}
    explicit constexpr operator vote_t() const { return __votes; }
    constexpr bool all() const { return (__votes & __everyone) == __everyone; }
    constexpr bool any() const { return (__votes & __everyone) != 0; }

private:
    static constexpr vote_t __everyone = (1ul << Width) - 1;
    vote_t __votes;
};

using simd_vote = __vote<ulong, __group::simd_width>;
using quad_vote = __vote<ushort, 4>;

#define __VOTES(group, width)                                                                      \
    inline group##_vote group##_ballot(bool vote)                                                  \
    {                                                                                              \
        return group##_vote(__group::votes<width>(vote));                                          \
    }                                                                                              \
    inline group##_vote group##_active_threads_mask() { return group##_ballot(true); }             \
    inline bool group##_all(bool vote) { return __group::votes<width>(!vote) == 0; }               \
    inline bool group##_any(bool vote) { return __group::votes<width>(vote) != 0; }                \
    inline bool group##_is_first()                                                                 \
    {                                                                                              \
        return __group::place(width) == __group::first_active_place<width>();                      \
    }                                                                                              \
    inline bool group##_is_helper_thread() { return false; }

// `source` is the place in the group to read from.
#define __SHUFFLE(name, width, source, ...)                                                        \
    template <class T> __across_lanes<T> name(T data, ##__VA_ARGS__)                               \
    {                                                                                              \
        return __group::shuffle(data, __group::lane_at(source, width));                            \
    }

#define __SHIFTS(group, width, direction, sign)                                                    \
    __SHUFFLE(group##_shuffle_rotate_##direction, width, __group::lane() sign delta,               \
              ushort delta);                                                                       \
    template <class T> __across_lanes<T> group##_shuffle_##direction(T data, ushort delta)         \
    {                                                                                              \
        return __group::shift<width>(data, sign delta);                                            \
    }                                                                                              \
    template <class T>                                                                             \
    __across_lanes<T> group##_shuffle_and_fill_##direction(T data, __across_lanes<T> filling,      \
                                                           ushort delta, ushort modulo = width)    \
    {                                                                                              \
        return __group::shift_and_fill<__across_lanes<T>>(data, filling, sign delta, modulo);      \
    }

#define __COMBINE(Result, name, width, operation, extent)                                          \
    template <class T> Result<T> name(T data)                                                      \
    {                                                                                              \
        return __group::combine<width, __group::operation, __group::extent>(data);                 \
    }

#define __GROUP_FUNCTIONS(group, width)                                                            \
    __VOTES(group, width);                                                                         \
    __SHUFFLE(group##_broadcast, width, source, ushort source);                                    \
    __SHUFFLE(group##_broadcast_first, width, __group::first_active_place<width>());               \
    __SHUFFLE(group##_shuffle, width, source, ushort source);                                      \
    __SHUFFLE(group##_shuffle_xor, width, __group::lane() ^ mask, ushort mask);                    \
    __SHIFTS(group, width, up, -);                                                                 \
    __SHIFTS(group, width, down, +);                                                               \
    __COMBINE(__across_lanes, group##_sum, width, sum, whole_group);                               \
    __COMBINE(__across_lanes, group##_product, width, product, whole_group);                       \
    __COMBINE(__across_lanes, group##_min, width, minimum, whole_group);                           \
    __COMBINE(__across_lanes, group##_max, width, maximum, whole_group);                           \
    __COMBINE(__bits_across_lanes, group##_and, width, bit_and, whole_group);                      \
    __COMBINE(__bits_across_lanes, group##_or, width, bit_or, whole_group);                        \
    __COMBINE(__bits_across_lanes, group##_xor, width, bit_xor, whole_group);                      \
    __COMBINE(__across_lanes, group##_prefix_exclusive_sum, width, sum, below_this);               \
    __COMBINE(__across_lanes, group##_prefix_inclusive_sum, width, sum, up_to_this);               \
    __COMBINE(__across_lanes, group##_prefix_exclusive_product, width, product, below_this);       \
    __COMBINE(__across_lanes, group##_prefix_inclusive_product, width, product, up_to_this)

__GROUP_FUNCTIONS(simd, __group::simd_width);
__GROUP_FUNCTIONS(quad, 4);

#undef __VOTES
#undef __SHUFFLE
#undef __SHIFTS
#undef __COMBINE
#undef __GROUP_FUNCTIONS

} // namespace metal
