// The relational functions. `not` needs no definition, as it is C++'s other spelling of `!`.
#pragma once

#include "lanewise.h"

namespace metal {

// Half and bfloat convert to float exactly.
constexpr bool isfinite(float x) { return __builtin_fabsf(x) < INFINITY; }
constexpr bool isinf(float x) { return __builtin_fabsf(x) == INFINITY; }
constexpr bool isnan(float x) { return x != x; }
constexpr bool isnormal(float x) { return __builtin_fabsf(x) >= FLT_MIN && isfinite(x); }
template <class T, __IF(__is_same(T, half))> constexpr bool isnormal(T x)
{
    return __builtin_fabsf(x) >= HALF_MIN && isfinite(x);
}
constexpr bool isordered(float x, float y) { return !__builtin_isunordered(x, y); }
constexpr bool isunordered(float x, float y) { return __builtin_isunordered(x, y); }
constexpr bool signbit(float x) { return __builtin_bit_cast(int, x) < 0; }

__FOR_VECTORS_1(isfinite, __is_any_float);
__FOR_VECTORS_1(isinf, __is_any_float);
__FOR_VECTORS_1(isnan, __is_any_float);
__FOR_VECTORS_1(isnormal, __is_any_float);
__FOR_VECTORS_2(isordered, __is_any_float);
__FOR_VECTORS_2(isunordered, __is_any_float);
__FOR_VECTORS_1(signbit, __is_any_float);

constexpr bool all(bool x) { return x; }
constexpr bool any(bool x) { return x; }
template <int... I> constexpr bool all(__vector<bool, I...> x) { return (x[I] & ...); }
template <int... I> constexpr bool any(__vector<bool, I...> x) { return (x[I] | ...); }

template <class T> constexpr bool __is_selectable = __is_arithmetic(T) || __is_enum(T);

template <class A, class B, __IF(__is_selectable<A> &&__is_selectable<B>)>
constexpr common_type_t<A, B> select(A a, B b, bool c)
{
    return c ? b : a;
}

__LANEWISE(select, __is_selectable, T,
           (__vector<T, I...> a, __like<T, I...> b, __like<bool, I...> c), (a[I], b[I], c[I]));
__LANEWISE(select, __is_selectable, T,
           (__leading<T, I...> a, __vector<T, I...> b, __like<bool, I...> c), (a[I], b[I], c[I]));
__LANEWISE(select, __is_selectable, T, (T a, T b, __vector<bool, I...> c), (a, b, c[I]));

} // namespace metal
