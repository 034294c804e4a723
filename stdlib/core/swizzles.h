// A vector's lanes and their names. x, y, z and w are fields. Every other name is a property whose
// accessors are templates in one base class, so that a new vector type declares none of them.
#pragma once

namespace metal {

template <class T, int N> struct __lanes {
    T __all[N];
};
template <class T> struct __lanes<T, 1> {
    T x;
};
template <class T> struct __lanes<T, 2> {
    T x, y;
};
template <class T> struct __lanes<T, 3> {
    T x, y, z;
};
template <class T> struct __lanes<T, 4> {
    T x, y, z, w;
};

// Whether a swizzle such as "zyx" can be read from a vector of `width` lanes.
constexpr bool __swizzle_fits(const char *name, int width)
{
    return !*name || ((*name == 'w' ? 3 : *name - 'x') < width && __swizzle_fits(name + 1, width));
}

constexpr bool __swizzle_repeats(const char *name)
{
    return *name && (__builtin_strchr(name + 1, *name) || __swizzle_repeats(name + 1));
}

template <class V, class... T> constexpr void __scatter(V from, T &...to)
{
    int i = 0;
    ((to = from[i++]), ...);
}

#define __CHECK_FIT(name)                                                                          \
    static_assert(__swizzle_fits(#name, __width<V>), "the vector has no such component")

#define __COLOUR(colour, field)                                                                    \
    __declspec(property(get = __get_##field, put = __put_##field)) int colour;                     \
    template <class V> constexpr __lane<V> __get_##field(this const V &v)                          \
    {                                                                                              \
        __CHECK_FIT(field);                                                                        \
        return v.field;                                                                            \
    }                                                                                              \
    template <class V, __IF(!__is_const(V))>                                                       \
    constexpr __lane<V> __put_##field(this V &v, __lane<V> value)                                  \
    {                                                                                              \
        __CHECK_FIT(field);                                                                        \
        v.field = value;                                                                           \
        return value;                                                                              \
    }

// Clang takes a property's type from its accessors, and ignores the `int`.
#define __SWIZZLE(N, name, colours, ...)                                                           \
    __declspec(property(get = __get_##name, put = __put_##name)) int name, colours;                \
    template <class V> constexpr vec<__lane<V>, N> __get_##name(this const V &v)                   \
    {                                                                                              \
        __CHECK_FIT(name);                                                                         \
        return vec<__lane<V>, N>(__VA_ARGS__);                                                     \
    }                                                                                              \
    template <class V, __IF(!__is_const(V))>                                                       \
    constexpr vec<__lane<V>, N> __put_##name(this V &v, vec<__lane<V>, N> value)                   \
    {                                                                                              \
        __CHECK_FIT(name);                                                                         \
        static_assert(!__swizzle_repeats(#name) || !sizeof(V), "a component is assigned twice");   \
        __scatter(value, __VA_ARGS__);                                                             \
        return value;                                                                              \
    }

// A macro cannot expand within itself, so each length has its own loop over the lanes.
#define __EACH_2(F, ...)                                                                           \
    F(__VA_ARGS__, x, r) F(__VA_ARGS__, y, g) F(__VA_ARGS__, z, b) F(__VA_ARGS__, w, a)
#define __EACH_3(F, ...)                                                                           \
    F(__VA_ARGS__, x, r) F(__VA_ARGS__, y, g) F(__VA_ARGS__, z, b) F(__VA_ARGS__, w, a)
#define __EACH_4(F, ...)                                                                           \
    F(__VA_ARGS__, x, r) F(__VA_ARGS__, y, g) F(__VA_ARGS__, z, b) F(__VA_ARGS__, w, a)
#define __FROM_1(A, P) __COLOUR(P, A) __EACH_2(__FROM_2, A, P)
#define __FROM_2(A, P, B, Q) __SWIZZLE(2, A##B, P##Q, v.A, v.B) __EACH_3(__FROM_3, A, P, B, Q)
#define __FROM_3(A, P, B, Q, C, R)                                                                 \
    __SWIZZLE(3, A##B##C, P##Q##R, v.A, v.B, v.C) __EACH_4(__FROM_4, A, P, B, Q, C, R)
#define __FROM_4(A, P, B, Q, C, R, D, S) __SWIZZLE(4, A##B##C##D, P##Q##R##S, v.A, v.B, v.C, v.D)

struct __swizzles {
    __FROM_1(x, r)
    __FROM_1(y, g)
    __FROM_1(z, b)
    __FROM_1(w, a)
};

} // namespace metal
