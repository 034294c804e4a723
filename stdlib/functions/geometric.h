// The geometric and matrix functions. Halves are worked out in float and rounded once.
#pragma once

#include "common.h"

namespace metal {

namespace __geometry {

template <class T, int... I> vec<float, sizeof...(I)> widen(__vector<T, I...> v)
{
    return vec<float, sizeof...(I)>(float(v[I])...);
}

template <class T, int... I> float dot(__vector<T, I...> a, __vector<T, I...> b)
{
    return (... + (float(a[I]) * float(b[I])));
}

// A power of two by which to scale v so that its squares neither overflow nor vanish.
template <int... I> float safe_scale(__vector<float, I...> v)
{
    float size = (... + __math::fabs(v[I]));
    return size > 0x1p60f ? 0x1p-70f : size < 0x1p-50f ? 0x1p100f : 1.0f;
}

template <class V> float fast_length(V v) { return __math::sqrt(__geometry::dot(v, v)); }
template <class V> V fast_normalize(V v) { return v * __math::fast_rsqrt(__geometry::dot(v, v)); }

template <class V> float length(V v)
{
    float scale = safe_scale(v);
    return fast_length(v * scale) / scale;
}

template <class V> V normalize(V v)
{
    v = v * safe_scale(v);
    return v / fast_length(v);
}

} // namespace __geometry

// These define `name` for vectors of float and half, from an expression of float vectors a and b.
// A result is a vector like the arguments, or one lane of it.
template <class T, int... I> using __one_lane = T;

#define __GEOMETRIC(Result, name, parameters, operands, ...)                                       \
    template <class T, int... I, __IF(__is_real<T>)> Result<T, I...> name parameters               \
    {                                                                                              \
        operands;                                                                                  \
        return Result<T, I...>(__VA_ARGS__);                                                       \
    }
#define __WIDEN_ONE auto a = __geometry::widen(x)
#define __WIDEN_TWO __WIDEN_ONE, b = __geometry::widen(y)
#define __OF_ONE(Result, name, ...)                                                                \
    __GEOMETRIC(Result, name, (__vector<T, I...> x), __WIDEN_ONE, __VA_ARGS__)
#define __OF_TWO(Result, name, ...)                                                                \
    __GEOMETRIC(Result, name, (__vector<T, I...> x, __like<T, I...> y), __WIDEN_TWO, __VA_ARGS__); \
    __GEOMETRIC(Result, name, (__leading<T, I...> x, __vector<T, I...> y), __WIDEN_TWO, __VA_ARGS__)
#define __SCALAR_OF_ONE(...) __OF_ONE(__one_lane, __VA_ARGS__)
#define __SCALAR_OF_TWO(...) __OF_TWO(__one_lane, __VA_ARGS__)
#define __VECTOR_OF_ONE(...) __OF_ONE(__like, __VA_ARGS__)

__SCALAR_OF_TWO(dot, __geometry::dot(a, b));
__SCALAR_OF_ONE(length_squared, __geometry::dot(a, a));
__SCALAR_OF_TWO(distance_squared, length_squared(a - b));
__BY_MODE(__SCALAR_OF_ONE, length, __geometry::fast_length(a), __geometry::length(a));
__BY_MODE(__SCALAR_OF_TWO, distance, __geometry::fast_length(a - b), __geometry::length(a - b));
__BY_MODE(__VECTOR_OF_ONE, normalize, __geometry::fast_normalize(a), __geometry::normalize(a));

// As in GLSL and HLSL, the normal b is taken as it is.
__OF_TWO(__like, reflect, a - 2.0f * __geometry::dot(b, a) * b);

#undef __GEOMETRIC
#undef __WIDEN_ONE
#undef __WIDEN_TWO
#undef __OF_ONE
#undef __OF_TWO
#undef __SCALAR_OF_ONE
#undef __SCALAR_OF_TWO
#undef __VECTOR_OF_ONE

// Without contraction, so that the product of a vector and itself is exactly zero.
inline float3 cross(float3 a, float3 b)
{
#pragma clang fp contract(off)
    return float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

inline half3 cross(half3 a, half3 b) { return half3(cross(float3(a), float3(b))); }

template <class T, int... I, __IF(__is_real<T>)>
__like<T, I...> faceforward(__vector<T, I...> normal, __like<T, I...> incident,
                            __like<T, I...> reference)
{
    T side = __geometry::dot(reference, incident) < 0.0f ? T(1) : T(-1);
    return normal * side;
}

template <class T, int... I, __IF(__is_real<T>)>
__like<T, I...> refract(__vector<T, I...> incident, __like<T, I...> normal, __same<T> ratio)
{
    float eta = ratio, cosine = __geometry::dot(normal, incident);
    float k = 1.0f - eta * eta * (1.0f - cosine * cosine);
    float bend = eta * cosine + __math::sqrt(k);
    return __like<T, I...>(T(k < 0.0f ? 0.0f : eta * incident[I] - bend * normal[I])...);
}

template <class T, int Columns, int Rows>
constexpr matrix<T, Rows, Columns> transpose(matrix<T, Columns, Rows> m)
{
    matrix<T, Rows, Columns> turned{};
    for (int column = 0; column < Columns; column++)
        for (int row = 0; row < Rows; row++)
            turned[row][column] = m[column][row];
    return turned;
}

inline float determinant(float2x2 m) { return m[0].x * m[1].y - m[0].y * m[1].x; }
inline float determinant(float3x3 m) { return dot(m[0], cross(m[1], m[2])); }

// Expands along the last row.
inline float determinant(float4x4 m)
{
    float3 a = m[0].xyz, b = m[1].xyz, c = m[2].xyz, d = m[3].xyz;
    return dot(cross(a, b), c * m[3].w - d * m[2].w) + dot(cross(c, d), a * m[1].w - b * m[0].w);
}

template <int N> half determinant(matrix<half, N, N> m)
{
    return half(determinant(matrix<float, N, N>(m)));
}

} // namespace metal
