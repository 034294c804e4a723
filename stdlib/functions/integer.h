// The integer functions, but for those that floats have too (see common.h).
#pragma once

#include "lanewise.h"

namespace metal::__integer {

template <class T> using unsigned_of = __make_unsigned(T);
template <class T> constexpr int bit_count = 8 * sizeof(T);

template <class T> unsigned_of<T> absdiff(T x, T y)
{
    return unsigned_of<T>(x < y ? y : x) - unsigned_of<T>(x < y ? x : y);
}

template <class T> T addsat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }
template <class T> T subsat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }
template <class T> T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
template <class T> T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

template <class T> T clz(T x) { return __builtin_clzg(unsigned_of<T>(x), bit_count<T>); }
template <class T> T ctz(T x) { return __builtin_ctzg(unsigned_of<T>(x), bit_count<T>); }
template <class T> T popcount(T x) { return __builtin_popcountg(unsigned_of<T>(x)); }
template <class T> T reverse_bits(T x) { return __builtin_elementwise_bitreverse(x); }
template <class T> T rotate(T x, T count) { return __builtin_elementwise_fshl(x, x, count); }

template <class T> T extract_bits(T x, uint offset, uint bits)
{
    constexpr uint last = bit_count<T> - 1;
    T at_top = unsigned_of<T>(x) << (-(offset + bits) & last);
    return bits == 0 ? 0 : at_top >> (-bits & last);
}

template <class T> T insert_bits(T base, T insert, uint offset, uint bits)
{
    using Bits = unsigned_of<T>;
    constexpr uint last = bit_count<T> - 1;
    Bits field = (bits == 0 ? Bits(0) : Bits(-1) >> (-bits & last)) << (offset & last);
    return (base & ~field) | ((Bits(insert) << (offset & last)) & field);
}

// Holds a * b + c for operands of up to 32 bits.
template <class T>
using wider = conditional_t<sizeof(T) < 4, conditional_t<__is_signed(T), int, uint>,
                            conditional_t<__is_signed(T), long, ulong>>;

template <class T> T mulhi(T x, T y)
{
    if constexpr (sizeof(T) < 8) {
        return (wider<T>(x) * wider<T>(y)) >> bit_count<T>;
    } else {
        // Long multiplication in two digits, of which only the high ones have a sign.
        T x_high = x >> 32, y_high = y >> 32;
        ulong x_low = uint(x), y_low = uint(y);
        T first = x_high * y_low + ((x_low * y_low) >> 32);
        T second = x_low * y_high + uint(first);
        return x_high * y_high + (first >> 32) + (second >> 32);
    }
}

template <class T> T madhi(T a, T b, T c)
{
    return unsigned_of<T>(mulhi(a, b)) + unsigned_of<T>(c);
}

template <class T> T madsat(T a, T b, T c)
{
    constexpr T lowest = numeric_limits<T>::lowest(), highest = numeric_limits<T>::max();
    if constexpr (sizeof(T) < 8) {
        wider<T> exact = wider<T>(a) * wider<T>(b) + wider<T>(c);
        return exact < lowest ? lowest : exact > highest ? highest : T(exact);
    } else {
        ulong low = ulong(a) * ulong(b) + ulong(c);
        T high = mulhi(a, b) - T(c < 0) + T(low < ulong(c));
        bool fits = high == -T(T(low) < 0);
        return fits ? T(low) : high < 0 ? lowest : highest;
    }
}

} // namespace metal::__integer

#define __FOR_EACH_INTEGER(F, ...)                                                                 \
    F(char, __VA_ARGS__);                                                                          \
    F(int8_t, __VA_ARGS__);                                                                        \
    F(uchar, __VA_ARGS__);                                                                         \
    F(short, __VA_ARGS__);                                                                         \
    F(ushort, __VA_ARGS__);                                                                        \
    F(int, __VA_ARGS__);                                                                           \
    F(uint, __VA_ARGS__);                                                                          \
    F(long, __VA_ARGS__);                                                                          \
    F(ulong, __VA_ARGS__)

namespace metal {

// Plain overloads, so that enumerations and mixed arguments convert as they do with Apple's.
#define __SCALAR_1(T, name)                                                                        \
    inline auto name(T a) { return __integer::name(a); }
#define __SCALAR_2(T, name)                                                                        \
    inline auto name(T a, T b) { return __integer::name(a, b); }
#define __SCALAR_3(T, name)                                                                        \
    inline auto name(T a, T b, T c) { return __integer::name(a, b, c); }
#define __INTEGER(count, name)                                                                     \
    __FOR_EACH_INTEGER(__SCALAR_##count, name);                                                    \
    __FOR_VECTORS_##count(name, __is_integer)
__INTEGER(1, clz);
__INTEGER(1, ctz);
__INTEGER(1, popcount);
__INTEGER(1, reverse_bits);
__INTEGER(2, absdiff);
__INTEGER(2, addsat);
__INTEGER(2, hadd);
__INTEGER(2, mulhi);
__INTEGER(2, rhadd);
__INTEGER(2, rotate);
__INTEGER(2, subsat);
__INTEGER(3, madhi);
__INTEGER(3, madsat);
#undef __INTEGER
#undef __SCALAR_1
#undef __SCALAR_2
#undef __SCALAR_3

#define __BIT_FIELDS(T, ...)                                                                       \
    inline T extract_bits(T x, uint offset, uint bits)                                             \
    {                                                                                              \
        return __integer::extract_bits(x, offset, bits);                                           \
    }                                                                                              \
    inline T insert_bits(T base, T insert, uint offset, uint bits)                                 \
    {                                                                                              \
        return __integer::insert_bits(base, insert, offset, bits);                                 \
    }
__FOR_EACH_INTEGER(__BIT_FIELDS);
#undef __BIT_FIELDS
__LANEWISE(extract_bits, __is_integer, T, (__vector<T, I...> x, uint offset, uint bits),
           (x[I], offset, bits));
__LANEWISE(insert_bits, __is_integer, T,
           (__vector<T, I...> base, __like<T, I...> insert, uint offset, uint bits),
           (base[I], insert[I], offset, bits));

// Operands past 24 bits may give any result, so these are whole multiplications.
template <class T> constexpr bool __is_32_bit_integer = __is_integer<T> && sizeof(T) == 4;
inline uint mul24(uint x, uint y) { return x * y; }
inline int mul24(int x, int y) { return uint(x) * uint(y); }
inline uint mad24(uint x, uint y, uint z) { return x * y + z; }
inline int mad24(int x, int y, int z) { return uint(x) * uint(y) + uint(z); }
__FOR_VECTORS_2(mul24, __is_32_bit_integer);
__FOR_VECTORS_3(mad24, __is_32_bit_integer);

} // namespace metal
