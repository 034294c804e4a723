// Moving and combining values of any type across lanes, from built-ins that know only 32 bits.
// `Width` is the size of a group of lanes: 32 for the SIMD-group and 4 for a quad-group.
#pragma once

#include "common.h"

namespace metal::__group {

constexpr uint simd_width = 32;

uint lane() __BUILTIN("sprue.lane");
uint ballot(bool) __BUILTIN("sprue.ballot");
uint shuffle_word(uint value, uint source) __BUILTIN("sprue.shuffle.i32");
float shuffle_word(float value, uint source) __BUILTIN("sprue.shuffle.f32");

template <class T, __IF(__is_arithmetic(T))> T shuffle(T value, uint source)
{
    if constexpr (__is_same(T, float))
        return shuffle_word(value, source);
    else if constexpr (__is_floating_point(T))
        return as_type<T>(ushort(shuffle_word(uint(as_type<ushort>(value)), source)));
    else if constexpr (sizeof(T) == 8)
        return ulong(shuffle_word(uint(value >> 32), source)) << 32 |
               shuffle_word(uint(value), source);
    else
        return T(shuffle_word(uint(value), source));
}

template <class T, int... I> __like<T, I...> shuffle(__vector<T, I...> value, uint source)
{
    return __like<T, I...>(shuffle(value[I], source)...);
}

// This lane's place in its group of `width` lanes, and the lane that has another place in it.
inline uint place(uint width) { return lane() & (width - 1); }
inline uint lane_at(uint place, uint width) { return (lane() & -width) | (place & (width - 1)); }

// A bit for each place in this lane's group.
template <uint Width> uint votes(bool vote)
{
    if constexpr (Width == simd_width)
        return ballot(vote);
    else
        return (ballot(vote) >> lane_at(0, Width)) & ((1u << Width) - 1);
}

template <uint Width> uint first_active_place() { return __builtin_ctz(votes<Width>(true)); }

// The value `offset` places further on, or this lane's own where that is outside the group.
template <uint Width, class T> T shift(T value, int offset)
{
    uint source = place(Width) + offset;
    return shuffle(value, source < Width ? lane() + offset : lane());
}

// The same, but where that is outside the group it wraps around into `filling`.
template <class T> T shift_and_fill(T value, T filling, int offset, uint width)
{
    uint source = place(width) + offset;
    T inside = shuffle(value, lane_at(source, width));
    T outside = shuffle(filling, lane_at(source, width));
    return source < width ? inside : outside;
}

// An operation has an identity, a way to combine two values, and built-ins for the 32-bit types.
#define __OPERATION(name, start, result, ...)                                                      \
    struct name {                                                                                  \
        template <class T> static T identity() { return start; }                                   \
        template <class T> static T combine(T a, T b) { return result; }                           \
        __VA_ARGS__                                                                                \
    };
#define __BUILTINS(T, suffix)                                                                      \
    static T reduce(T) __BUILTIN("sprue.reduce." suffix);                                          \
    static T scan(T) __BUILTIN("sprue.scan." suffix);
#define __FOR_INTEGERS(name)                                                                       \
    __BUILTINS(int, name ".i32");                                                                  \
    __BUILTINS(uint, name ".i32")
#define __FOR_NUMBERS(name, unsigned_name)                                                         \
    __BUILTINS(float, name ".f32");                                                                \
    __BUILTINS(int, name ".i32");                                                                  \
    __BUILTINS(uint, unsigned_name ".i32")

__OPERATION(sum, T(0), a + b, __FOR_NUMBERS("add", "add"));
__OPERATION(product, T(1), (a * b), __FOR_NUMBERS("mul", "mul"));
__OPERATION(minimum, __is_integral(T) ? numeric_limits<T>::max() : numeric_limits<T>::quiet_NaN(),
            min(a, b), __FOR_NUMBERS("min", "umin"));
__OPERATION(maximum,
            __is_integral(T) ? numeric_limits<T>::lowest() : numeric_limits<T>::quiet_NaN(),
            max(a, b), __FOR_NUMBERS("max", "umax"));
__OPERATION(bit_and, T(-1), (a & b), __FOR_INTEGERS("and"));
__OPERATION(bit_or, T(0), a | b, __FOR_INTEGERS("or"));
__OPERATION(bit_xor, T(0), a ^ b, __FOR_INTEGERS("xor"));

#undef __OPERATION
#undef __BUILTINS
#undef __FOR_INTEGERS
#undef __FOR_NUMBERS

// Which of the group's active lanes take part.
enum extent { whole_group, below_this, up_to_this };

// For what the built-ins lack: fetches the value at each place in turn.
template <uint Width, class Operation, class T> T combine_by_shuffles(T value, uint end)
{
    uint active = votes<Width>(true);
    T total = Operation::template identity<T>();
    for (uint i = 0; i < Width; i++) {
        T with_next = Operation::combine(total, shuffle(value, lane_at(i, Width)));
        total = ((active >> i) & 1) && i < end ? with_next : total;
    }
    return total;
}

template <uint Width, class Operation, extent Extent, class T, __IF(__is_arithmetic(T))>
T combine(T value)
{
    using Wide = conditional_t<__is_floating_point(T), float, decltype(+value)>;
    Wide wide = value;
    if constexpr (Width != simd_width || sizeof(T) == 8)
        return T(combine_by_shuffles<Width, Operation>(
            wide, Extent == whole_group ? Width : place(Width) + (Extent == up_to_this)));
    else if constexpr (Extent == whole_group)
        return T(Operation::reduce(wide));
    else if constexpr (Extent == below_this)
        return T(Operation::scan(wide));
    else
        return T(Operation::combine(Operation::scan(wide), wide));
}

template <uint Width, class Operation, extent Extent, class T, int... I>
__like<T, I...> combine(__vector<T, I...> value)
{
    return __like<T, I...>(combine<Width, Operation, Extent>(value[I])...);
}

} // namespace metal::__group
