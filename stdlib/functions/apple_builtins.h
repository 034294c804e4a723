// Built-ins of Apple's compiler that libraries call directly, to add overloads for their own types.
#pragma once

#include "math.h"
#include "simdgroup.h"

// The last argument of a math built-in.
#define __METAL_PRECISE_MATH__ 0
#define __METAL_FAST_MATH__ 1
#define __METAL_MAYBE_FAST_MATH__ __fast_math

#define __MATH_BUILTIN(name, arguments, ...)                                                       \
    template <class T> T __metal_##name(__VA_ARGS__, bool is_fast = false)                         \
    {                                                                                              \
        return is_fast ? metal::fast::name arguments : metal::precise::name arguments;             \
    }
#define __UNARY(name) __MATH_BUILTIN(name, (a), T a)
#define __BINARY(name) __MATH_BUILTIN(name, (a, b), T a, T b)
#define __TERNARY(name) __MATH_BUILTIN(name, (a, b, c), T a, T b, T c)
__FOR_EACH_PLAIN_MATH(__UNARY, __BINARY, __TERNARY);
__FOR_EACH_MATH_WITH_MODES(__UNARY, __BINARY);
__UNARY(fract);
__BINARY(nextafter);
__TERNARY(fma);
__MATH_BUILTIN(frexp, (a, *exponent), T a, metal::__with_lanes<T, int> *exponent);
__MATH_BUILTIN(ldexp, (a, exponent), T a, metal::__with_lanes<T, int> exponent);
#undef __UNARY
#undef __BINARY
#undef __TERNARY
#undef __MATH_BUILTIN

// Each calls the template, since a library's own overload may be what called it.
#define __SIMD_BUILTIN(name)                                                                       \
    template <class T, class... Others> T __metal_simd_##name(T data, Others... others)            \
    {                                                                                              \
        return metal::simd_##name<T>(data, others...);                                             \
    }
__SIMD_BUILTIN(and);
__SIMD_BUILTIN(broadcast);
__SIMD_BUILTIN(broadcast_first);
__SIMD_BUILTIN(max);
__SIMD_BUILTIN(min);
__SIMD_BUILTIN(or);
__SIMD_BUILTIN(prefix_exclusive_product);
__SIMD_BUILTIN(prefix_exclusive_sum);
__SIMD_BUILTIN(prefix_inclusive_product);
__SIMD_BUILTIN(prefix_inclusive_sum);
__SIMD_BUILTIN(product);
__SIMD_BUILTIN(shuffle);
__SIMD_BUILTIN(shuffle_and_fill_down);
__SIMD_BUILTIN(shuffle_and_fill_up);
__SIMD_BUILTIN(shuffle_down);
__SIMD_BUILTIN(shuffle_rotate_down);
__SIMD_BUILTIN(shuffle_rotate_up);
__SIMD_BUILTIN(shuffle_up);
__SIMD_BUILTIN(shuffle_xor);
__SIMD_BUILTIN(sum);
__SIMD_BUILTIN(xor);
#undef __SIMD_BUILTIN

// Unlike simd_xor, the built-in takes a float.
inline float __metal_simd_xor(float data)
{
    return as_type<float>(metal::simd_xor(as_type<uint>(data)));
}

// The argument only gives the type.
template <class T> T __metal_get_simdgroup_size(T) { return metal::__group::simd_width; }
template <class T> T __metal_get_thread_index_in_simdgroup(T) { return metal::__group::lane(); }
