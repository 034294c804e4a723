// The common functions, and those that integers and floats share.
#pragma once

#include "integer.h"
#include "math.h"

namespace metal {

#define __INTEGER_ORDER(T, ...)                                                                    \
    constexpr T abs(T x) { return x < 0 ? T(-__integer::unsigned_of<T>(x)) : x; }                  \
    constexpr T max(T x, T y) { return __builtin_elementwise_max(x, y); }                          \
    constexpr T min(T x, T y) { return __builtin_elementwise_min(x, y); }
__FOR_EACH_INTEGER(__INTEGER_ORDER);
#undef __INTEGER_ORDER

#define __REAL_ORDER(T)                                                                            \
    constexpr T abs(T x) { return T(__builtin_fabsf(x)); }                                         \
    constexpr T max(T x, T y) { return T(__builtin_fmaxf(x, y)); }                                 \
    constexpr T min(T x, T y) { return T(__builtin_fminf(x, y)); }
__REAL_ORDER(float);
__REAL_ORDER(half);
#undef __REAL_ORDER

#define __ORDER_OF_THREE(T, ...)                                                                   \
    constexpr T clamp(T x, T low, T high) { return min(max(x, low), high); }                       \
    constexpr T max3(T x, T y, T z) { return max(x, max(y, z)); }                                  \
    constexpr T median3(T x, T y, T z) { return max(min(x, y), min(max(x, y), z)); }               \
    constexpr T min3(T x, T y, T z) { return min(x, min(y, z)); }
__FOR_EACH_INTEGER(__ORDER_OF_THREE);
__ORDER_OF_THREE(float);
__ORDER_OF_THREE(half);
#undef __ORDER_OF_THREE

// A bfloat converts implicitly only to float. Clang would find every overload above as good.
template <class... T>
constexpr bool __are_bfloats =
    (__is_same(T, bfloat) || ...) && ((__is_same(T, bfloat) || __is_same(T, float)) && ...);

#define __ORDER(count, name)                                                                       \
    template <class... T, __IF(sizeof...(T) == count && __are_bfloats<T...>)> float name(T... x)   \
    {                                                                                              \
        return name(float(x)...);                                                                  \
    }                                                                                              \
    __FOR_VECTORS_##count(name, __is_number);                                                      \
    __IN_BOTH_MODES(name)
__ORDER(1, abs);
__ORDER(2, max);
__ORDER(2, min);
__ORDER(3, clamp);
__ORDER(3, max3);
__ORDER(3, median3);
__ORDER(3, min3);
#undef __ORDER

namespace __math {

// A NaN gives 0.
inline float saturate(float x) { return at_most(x > 0.0f ? x : 0.0f, 1.0f); }

inline float sign(float x)
{
    float zero = x == 0.0f ? x : 0.0f;
    return fabs(x) > 0.0f ? copysign(1.0f, x) : zero;
}

inline float smoothstep(float low, float high, float x)
{
    float t = saturate((x - low) / (high - low));
    return t * t * (3.0f - 2.0f * t);
}

} // namespace __math

__REAL_1(saturate, __math::saturate(a));
__IN_BOTH_MODES(saturate);
__REAL_1(sign, __math::sign(a));
__REAL_2(step, b < a ? 0.0f : 1.0f);
__REAL_3(mix, a + (b - a) * c);
__REAL_3(smoothstep, __math::smoothstep(a, b, c));

} // namespace metal
