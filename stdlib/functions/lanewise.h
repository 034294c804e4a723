// Macros that extend a function of scalars to halves and to vectors.
//
// Apple's library has a plain overload for each type. Templates are quicker to resolve, and these
// take the same calls: a packed vector will do for a vector, and so will a scalar in any position.
#pragma once

namespace metal {

template <class T> constexpr bool __is_real = __is_same(T, float) || __is_same(T, half);
template <class T> constexpr bool __is_integer = __is_integral(T) && !__is_same(T, bool);
template <class T> constexpr bool __is_number = __is_real<T> || __is_integer<T>;
template <class T> constexpr bool __is_any_float = __is_floating_point(T);

// Half wins over float only if nothing else is a float, so a bfloat argument picks float.
template <class... T>
constexpr bool __are_halves =
    (__is_same(T, half) || ...) && ((__is_same(T, half) || __is_integral(T)) && ...);

// The vector of T with the lanes I, in a parameter that accepts whatever converts to it.
template <class T, int... I> using __like = __same<vec<T, sizeof...(I)>>;

// A parameter that comes before the one which gives the vector's type. It takes a scalar, braces
// or an object that converts, but no vector, since that has an overload of its own.
template <class T, int... I> struct __not_yet_vector : vec<T, sizeof...(I)> {
    using __value = vec<T, sizeof...(I)>;

    template <class A, __IF(!__is_base_of(__swizzles, A) && __is_convertible(A, __value))>
    __not_yet_vector(A a) : __value(__convert_implicitly(a))
    {
    }
    template <class... Parts, __IF(sizeof...(Parts) > 1)>
    __not_yet_vector(Parts... parts) : __value(parts...)
    {
    }
    __not_yet_vector(std::initializer_list<T> lanes) : __value(lanes) {}

    static __value __convert_implicitly(__value value) { return value; }
};
template <class T, int... I> using __leading = __same<__not_yet_vector<T, I...>>;

} // namespace metal

// `compute` takes floats. Its result is rounded to half.
#define __FOR_HALF_1(name, compute)                                                                \
    template <class A, __IF(__is_same(A, half))> half name(A a) { return half(compute(float(a))); }

#define __FOR_HALF_2(name, compute)                                                                \
    template <class A, class B, __IF(__are_halves<A, B>)> half name(A a, B b)                      \
    {                                                                                              \
        return half(compute(float(half(a)), float(half(b))));                                      \
    }

#define __FOR_HALF_3(name, compute)                                                                \
    template <class A, class B, class C, __IF(__are_halves<A, B, C>)> half name(A a, B b, C c)     \
    {                                                                                              \
        return half(compute(float(half(a)), float(half(b)), float(half(c))));                      \
    }

// One overload that applies `name` to each lane. `arguments` are those of lane I.
#define __LANEWISE(name, accepts, Result, parameters, arguments)                                   \
    template <class T, int... I, __IF(accepts<T>)> vec<Result, sizeof...(I)> name parameters       \
    {                                                                                              \
        return vec<Result, sizeof...(I)>(name arguments...);                                       \
    }

#define __FOR_VECTORS_1(name, accepts)                                                             \
    __LANEWISE(name, accepts, decltype(name(T())), (__vector<T, I...> a), (a[I]))

#define __FOR_VECTORS_2(name, accepts)                                                             \
    __LANEWISE(name, accepts, decltype(name(T(), T())), (__vector<T, I...> a, __like<T, I...> b),  \
               (a[I], b[I]));                                                                      \
    __LANEWISE(name, accepts, decltype(name(T(), T())),                                            \
               (__leading<T, I...> a, __vector<T, I...> b), (a[I], b[I]))

#define __FOR_VECTORS_3(name, accepts)                                                             \
    __LANEWISE(name, accepts, T, (__vector<T, I...> a, __like<T, I...> b, __like<T, I...> c),      \
               (a[I], b[I], c[I]));                                                                \
    __LANEWISE(name, accepts, T, (__leading<T, I...> a, __vector<T, I...> b, __like<T, I...> c),   \
               (a[I], b[I], c[I]));                                                                \
    __LANEWISE(name, accepts, T,                                                                   \
               (__leading<T, I...> a, __leading<T, I...> b, __vector<T, I...> c),                  \
               (a[I], b[I], c[I]))

// Defines `name` for float, half and their vectors, from an expression of the floats a, b and c.
#define __REAL_1(name, ...)                                                                        \
    inline float name(float a) { return __VA_ARGS__; }                                             \
    __FOR_HALF_1(name, name);                                                                      \
    __FOR_VECTORS_1(name, __is_real)

#define __REAL_2(name, ...)                                                                        \
    inline float name(float a, float b) { return __VA_ARGS__; }                                    \
    __FOR_HALF_2(name, name);                                                                      \
    __FOR_VECTORS_2(name, __is_real)

#define __REAL_3(name, ...)                                                                        \
    inline float name(float a, float b, float c) { return __VA_ARGS__; }                           \
    __FOR_HALF_3(name, name);                                                                      \
    __FOR_VECTORS_3(name, __is_real)

// Makes a function that has no variants callable as fast::name and precise::name too.
#define __IN_BOTH_MODES(name)                                                                      \
    namespace fast {                                                                               \
    using metal::name;                                                                             \
    }                                                                                              \
    namespace precise {                                                                            \
    using metal::name;                                                                             \
    }

// Defines fast::name and precise::name with `DEFINE`, and a plain one that follows the option.
#define __BY_MODE(DEFINE, name, fast_result, precise_result)                                       \
    namespace fast {                                                                               \
    DEFINE(name, fast_result);                                                                     \
    }                                                                                              \
    namespace precise {                                                                            \
    DEFINE(name, precise_result);                                                                  \
    }                                                                                              \
    DEFINE(name, __fast_math ? fast_result : precise_result)
