// The trigonometric functions and their inverses.
#pragma once

#include "basics.h"

namespace metal::__math {

constexpr float pi = 3.1415927f, pi_low = -8.742278e-08f, pi_lowest = -3.430249e-15f;
constexpr float one_over_pi = 0.31830987f;

// sin(x - turns * pi), where that angle is within pi / 2 of zero. A huge x leaves any angle.
inline float fast_sin_less(float x, float turns)
{
    float r = fma(turns, -pi_low, fma(turns, -pi, x));
    float square = r * r;
    float series = polynomial(square, 2.6060957e-06f, -0.00019809777f, 0.008333069f, -0.1666666f);
    return within(fma(r * square, series, r), -1.0f, 1.0f);
}

inline float fast_sin(float x)
{
    whole_number n = nearest_whole(x, one_over_pi);
    return negate_if_odd(fast_sin_less(x, n.value), n.integer);
}

inline float fast_cos(float x)
{
    whole_number n = nearest_whole(fma(x, one_over_pi, 0.5f), 1.0f);
    return negate_if_odd(fast_sin_less(x, n.value - 0.5f), n.integer);
}

// quadrant * pi / 2 + rest, with the rest within pi / 4 of zero.
struct angle {
    uint quadrant;
    float rest;
};

inline angle reduce_ordinary(float x)
{
    whole_number n = nearest_whole(x, 2.0f * one_over_pi);
    float rest = fma(n.value, -0.5f * pi_low, fma(n.value, -0.5f * pi, x));
    rest = fma(n.value, -0.5f * pi_lowest, rest);
    return {uint(n.integer), n.value == 0.0f ? x : rest};
}

// Bits 32 * index onward of 2 / pi, written with 32 zeros before its binary point.
inline uint two_over_pi_word(uint index)
{
    uint word = index == 1 ? 0xa2f9836eu : 0;
    word = index == 2 ? 0x4e441529u : word;
    word = index == 3 ? 0xfc2757d1u : word;
    word = index == 4 ? 0xf534ddc0u : word;
    word = index == 5 ? 0xdb629599u : word;
    word = index == 6 ? 0x3c439041u : word;
    return index == 7 ? 0xfe5163abu : word;
}

// Payne and Hanek's method, for a finite x of at least 1/128. Only 96 bits of 2 / pi matter to
// x * 2 / pi: earlier ones add whole turns, and later ones too little.
inline angle reduce_huge(float x)
{
    uint mantissa = (bits_of(x) & 0x7fffff) | 0x800000;
    uint first_bit = ((bits_of(x) >> 23) & 0xff) - 120;

    // Multiplies a word at a time, from the low end, and keeps the top two words of the product.
    uint high = 0, low = 0, carry = 0, next_word = 0;
    for (int i = 3; i >= 0; i--) {
        uint word = two_over_pi_word(first_bit / 32 + i);
        uint window = __builtin_elementwise_fshl(word, next_word, first_bit);
        ulong product = ulong(mantissa) * window + carry;
        low = high;
        high = uint(product);
        carry = uint(product >> 32);
        next_word = word;
    }

    // The top two bits count quadrants. The next 54 become two signed parts of a quadrant.
    uint rounded = high + 32;
    float coarse = float(int(rounded << 2) >> 8) * 0x1p-25f;
    float fine = float(int((high << 26) | (low >> 6))) * 0x1p-57f;
    uint quadrant = (rounded + 0x20000000) >> 30;
    float rest = fma(coarse, pi, fma(coarse, pi_low, fine * pi));
    return {x < 0.0f ? -quadrant : quadrant, x < 0.0f ? -rest : rest};
}

inline angle reduce(float x)
{
    angle reduced = reduce_ordinary(x);
    if ((fabs(x) > 0x1p17f) & (fabs(x) < infinity))
        reduced = reduce_huge(x);
    return reduced;
}

// The angle pi * x.
inline angle reduce_half_turns(float x)
{
    float in_turn = fma(rint(0.5f * x), -2.0f, x);
    whole_number n = nearest_whole(in_turn, 2.0f);
    float rest = fma(n.value, -0.5f, in_turn);
    return {uint(n.integer), fma(rest, pi, rest * pi_low)};
}

// For |x| up to pi / 4.
inline float small_sin(float x)
{
    float square = x * x;
    float series = polynomial(square, -0.00019507846f, 0.008332106f, -0.16666654f);
    return copysign(fma(x * square, series, x), x);
}

inline float small_cos(float x)
{
    return polynomial(x * x, 2.4431412e-05f, -0.0013887305f, 0.041666646f, -0.5f, 1.0f);
}

inline float sin_of(angle a)
{
    float sine = small_sin(a.rest), cosine = small_cos(a.rest);
    return negate_if_odd(a.quadrant & 1 ? cosine : sine, a.quadrant >> 1);
}

inline float cos_of(angle a) { return sin_of({a.quadrant + 1, a.rest}); }
inline float tan_of(angle a) { return sin_of(a) / cos_of(a); }

inline float sin(float x) { return sin_of(reduce(x)); }
inline float cos(float x) { return cos_of(reduce(x)); }
inline float tan(float x) { return tan_of(reduce(x)); }
inline float fast_tan(float x) { return fast_sin(x) / fast_cos(x); }

inline float sincos(float x, float *cosine)
{
    angle a = reduce(x);
    *cosine = cos_of(a);
    return sin_of(a);
}

inline float fast_sincos(float x, float *cosine)
{
    *cosine = fast_cos(x);
    return fast_sin(x);
}

// As in IEEE 754, a zero of sinpi has the sign of x, and a zero of cospi is positive.
inline float sinpi(float x)
{
    float result = sin_of(reduce_half_turns(x));
    return result == 0.0f ? copysign(0.0f, x) : result;
}

inline float cospi(float x) { return cos_of(reduce_half_turns(x)) + 0.0f; }
inline float tanpi(float x) { return sinpi(x) / cospi(x); }

// asin(a) for a up to 1/2, and above that acos(a) / 2 = asin(sqrt((1 - a) / 2)).
inline float folded_asin(float a)
{
    float folded_square = fma(a, -0.5f, 0.5f), folded = sqrt(folded_square);
    float square = a > 0.5f ? folded_square : a * a;
    float t = a > 0.5f ? folded : a;
    float series =
        polynomial(square, 0.04213975f, 0.024193896f, 0.04546774f, 0.07495316f, 0.16666752f);
    return fma(t * square, series, t);
}

inline float asin(float x)
{
    float inner = folded_asin(fabs(x));
    float outer = fma(inner, -2.0f, 0.5f * pi_low) + 0.5f * pi;
    return copysign(fabs(x) > 0.5f ? outer : inner, x);
}

inline float acos(float x)
{
    float t = copysign(folded_asin(fabs(x)), x);
    float inner = (0.5f * pi_low - t) + 0.5f * pi;
    float outer = fma(t, 2.0f, x < 0.0f ? pi : 0.0f);
    return fabs(x) > 0.5f ? outer : inner;
}

// The angle of the point (x, y) in the first quadrant.
inline float first_quadrant_atan2(float y, float x)
{
    bool is_steep = y > x;
    float t = (is_steep ? x : y) / (is_steep ? y : x);
    float square = t * t;
    float series = polynomial(square, 0.0029201885f, -0.01636595f, 0.043208692f, -0.07551948f,
                              0.106658794f, -0.14211023f, 0.19993769f, -0.33333153f);
    float shallow = fma(t * square, series, t);
    return is_steep ? 0.5f * pi - shallow : shallow;
}

inline float atan(float x) { return copysign(first_quadrant_atan2(fabs(x), 1.0f), x); }

inline float atan2(float y, float x)
{
    float size = first_quadrant_atan2(fabs(y), fabs(x));
    float diagonal = y == 0.0f ? 0.0f : 0.25f * pi; // also two zeros, and two infinities
    size = fabs(y) == fabs(x) ? diagonal : size;
    return copysign(bits_of(x) < 0 ? pi - size : size, y);
}

} // namespace metal::__math
