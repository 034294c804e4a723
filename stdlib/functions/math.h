// The math functions' overloads. The algorithms are in ../math.
#pragma once

#include "../math/logarithm.h"
#include "../math/trigonometric.h"
#include "lanewise.h"

#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN

// clang-format off
// The math functions with one algorithm for both modes and for half, by their number of arguments.
#define __FOR_EACH_PLAIN_MATH(F1, F2, F3)                                                          \
    F1(acos) F1(acosh) F1(asin) F1(asinh) F1(atan) F1(atanh) F1(ceil) F1(cosh) F1(cospi) F1(exp10) \
    F1(fabs) F1(floor) F1(log10) F1(rint) F1(round) F1(sinh) F1(sinpi) F1(sqrt) F1(tanh) F1(tanpi) \
    F1(trunc) F2(atan2) F2(copysign) F2(divide) F2(fdim) F2(fmax) F2(fmin) F2(fmod) F3(fmax3)      \
    F3(fmedian3) F3(fmin3)

// Those with a fast algorithm as well.
#define __FOR_EACH_MATH_WITH_MODES(F1, F2)                                                         \
    F1(cos) F1(exp) F1(exp2) F1(log) F1(log2) F1(rsqrt) F1(sin) F1(tan) F2(pow) F2(powr)
// clang-format on

namespace metal {

#define __UNARY(name)                                                                              \
    __REAL_1(name, __math::name(a));                                                               \
    __IN_BOTH_MODES(name);
#define __BINARY(name)                                                                             \
    __REAL_2(name, __math::name(a, b));                                                            \
    __IN_BOTH_MODES(name);
#define __TERNARY(name)                                                                            \
    __REAL_3(name, __math::name(a, b, c));                                                         \
    __IN_BOTH_MODES(name);
__FOR_EACH_PLAIN_MATH(__UNARY, __BINARY, __TERNARY);
#undef __UNARY
#undef __BINARY
#undef __TERNARY

#define __UNARY(name) __BY_MODE(__REAL_1, name, __math::fast_##name(a), __math::name(a));
#define __BINARY(name) __BY_MODE(__REAL_2, name, __math::fast_##name(a, b), __math::name(a, b));
__FOR_EACH_MATH_WITH_MODES(__UNARY, __BINARY);
#undef __UNARY
#undef __BINARY

// Rounding the float result would not give these for half.
inline float fract(float x) { return __math::fract(x); }
__FOR_HALF_1(fract, __math::half_fract);
__FOR_VECTORS_1(fract, __is_real);
__IN_BOTH_MODES(fract);

inline float nextafter(float x, float y) { return __math::nextafter(x, y); }
__FOR_HALF_2(nextafter, __math::half_nextafter);
__FOR_VECTORS_2(nextafter, __is_real);
__IN_BOTH_MODES(nextafter);

inline float fma(float a, float b, float c) { return __math::fma(a, b, c); }
__FOR_HALF_3(fma, __math::half_fma);
__FOR_VECTORS_3(fma, __is_real);
__IN_BOTH_MODES(fma);

inline int ilogb(float x) { return __math::ilogb(x); }
__FOR_VECTORS_1(ilogb, __is_real);
__IN_BOTH_MODES(ilogb);

inline float ldexp(float x, int n) { return __math::ldexp(x, n); }
template <class T, __IF(__is_same(T, half))> half ldexp(T x, int n)
{
    return half(__math::ldexp(x, n));
}
__LANEWISE(ldexp, __is_real, T, (__vector<T, I...> x, __like<int, I...> n), (x[I], n[I]));
__LANEWISE(ldexp, __is_integer, float, (float x, __vector<T, I...> n), (x, n[I]));
__IN_BOTH_MODES(ldexp);

inline float frexp(float x, int &exponent) { return __math::frexp(x, &exponent); }
template <class T, __IF(__is_same(T, half))> half frexp(T x, int &exponent)
{
    return half(__math::frexp(x, &exponent));
}
__LANEWISE(frexp, __is_real, T, (__vector<T, I...> x, __like<int, I...> &exponent),
           (x[I], exponent[I]));
__IN_BOTH_MODES(frexp);

// Defines a function with a second result of its own type, from an expression of a and `second`.
#define __TWO_RESULTS(name, ...)                                                                   \
    inline float name(float a, float &second) { return __VA_ARGS__; }                              \
    inline half name(half a, half &second)                                                         \
    {                                                                                              \
        float wide_second;                                                                         \
        float first = name(float(a), wide_second);                                                 \
        second = half(wide_second);                                                                \
        return half(first);                                                                        \
    }                                                                                              \
    __LANEWISE(name, __is_real, T, (__vector<T, I...> a, __like<T, I...> & second),                \
               (a[I], second[I]))
__TWO_RESULTS(modf, __math::modf(a, &second));
__IN_BOTH_MODES(modf);
__BY_MODE(__TWO_RESULTS, sincos, __math::fast_sincos(a, &second), __math::sincos(a, &second));
#undef __TWO_RESULTS

} // namespace metal
