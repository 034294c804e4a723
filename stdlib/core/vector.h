// Vectors are classes, because Clang's own turn float4(int4) into a bit cast.
//
// vec and packed_vec differ only in alignment. A function that takes their common base deduces the
// lane numbers, and can expand over them:
//
//     template <class T, int... I> vec<T, sizeof...(I)> twice(__vector<T, I...> v)
//     {
//         return vec<T, sizeof...(I)>(2 * v[I]...);
//     }
//
// Prefer those parentheses to braces, which go through an initializer_list.
#pragma once

#include "swizzles.h"

namespace std {
template <class T> struct initializer_list {
    const T *__first;
    size_t __size;

    constexpr const T *begin() const { return __first; }
    constexpr const T *end() const { return __first + __size; }
    constexpr size_t size() const { return __size; }
};
} // namespace std

namespace metal {

template <class T> constexpr bool __is_short_float = __is_same(T, half) || __is_same(T, bfloat);

// A cast that also works between half and bfloat, which Clang refuses.
template <class U> using __cast_step = conditional_t<__is_short_float<U>, float, U>;
template <class T, class U> constexpr T __convert(U value) { return T(__cast_step<U>(value)); }

// Lane K of the arguments laid end to end.
template <class T, int K, class First, class... Others>
constexpr T __pick(const First &first, const Others &...others)
{
    if constexpr (K >= __width<First>)
        return __pick<T, K - __width<First>>(others...);
    else if constexpr (__is_vector<First>)
        return __convert<T>(first[K]);
    else
        return __convert<T>(first);
}

template <class T, int... I> struct __vector : __lanes<T, sizeof...(I)>, __swizzles {
    static constexpr int __size = sizeof...(I);
    using __storage = __lanes<T, __size>;
    using __value = __same<vec<T, __size>>;
    using __truths = __same<vec<bool, __size>>;

    // With one lane, the constructor that takes each lane would be the one that fills them all.
    template <int> using __each = conditional_t<(__size > 1), T, __swizzles *>;

    __vector() = default;
    constexpr __vector(T all) : __storage{((void)I, all)...} {}
    constexpr __vector(__each<I>... lanes) : __storage{lanes...} {}

    // Braces never fill a vector with one value: the lanes that they leave out are zero.
    constexpr __vector(std::initializer_list<T> lanes)
        : __storage{(I < lanes.__size ? lanes.__first[I] : T(0))...}
    {
    }

    template <class U>
    constexpr explicit __vector(__vector<U, I...> other) : __storage{T(__cast_step<U>(other[I]))...}
    {
    }

    template <class... Parts, __IF((__width<Parts> + ... + 0) == __size &&
                                   !(__is_convertible(Parts, T) && ...) && (sizeof...(Parts) > 1))>
    constexpr __vector(Parts... parts) : __storage{__pick<T, I>(parts...)...}
    {
    }

    template <class U, __IF(__is_short_float<U> && !__is_convertible(U, T))>
    constexpr explicit __vector(U all) : __vector(T(float(all)))
    {
    }

    // Fixed signatures let the arguments convert: shipped code has float4(v.xy, 0.0f).
    template <int N = __size, __IF(N == 4)>
    constexpr __vector(__same<vec<T, N / 2>> low, __same<vec<T, N / 2>> high)
        : __storage{low.x, low.y, high.x, high.y}
    {
    }
    template <int N = __size, __IF(N == 3 || N == 4)>
    constexpr __vector(__same<vec<T, N - 1>> most, T last) : __storage{__pick<T, I>(most, last)...}
    {
    }

    // A template is no copy constructor, so the type stays trivial.
    template <class V, __IF(__is_volatile(V) && __is_base_of(__vector, __plain<V>))>
    __vector(V &other) : __storage{other[I]...}
    {
    }

    template <class V> constexpr auto &operator[](this V &v, int i)
    {
        if constexpr (__size > 4) {
            return v.__all[i];
        } else {
            // A constant expression may not step from one field to the next.
            if (__builtin_is_constant_evaluated()) {
                if constexpr (__size > 1)
                    if (i == 1)
                        return v.y;
                if constexpr (__size > 2)
                    if (i == 2)
                        return v.z;
                if constexpr (__size > 3)
                    if (i == 3)
                        return v.w;
            }
            return (&v.x)[i];
        }
    }
    constexpr T operator[](int i) const && { return (*this)[i]; }

    friend constexpr __value operator+(__value a) { return a; }
    friend constexpr __value operator-(__value a) { return __value(T(-a[I])...); }
    friend constexpr __value operator~(__value a)
    {
        return __value(T(__is_same(T, bool) ? !a[I] : ~a[I])...);
    }
    friend constexpr __truths operator!(__value a) { return __truths(!a[I]...); }

#define __COMPARISON(op)                                                                           \
    friend constexpr __truths operator op(__value a, __value b)                                    \
    {                                                                                              \
        return __truths((a[I] op b[I])...);                                                        \
    }
    __COMPARISON(==)
    __COMPARISON(!=)
    __COMPARISON(<)
    __COMPARISON(>)
    __COMPARISON(<=)
    __COMPARISON(>=)
    __COMPARISON(&&)
    __COMPARISON(||)
#undef __COMPARISON

// V keeps the alignment and the address space, so `p[i] += v` is one wide load and one wide store.
#define __ASSIGNMENT(op, Right, ...)                                                               \
    template <class V, ##__VA_ARGS__> constexpr V &operator op## = (this V & a, Right b)           \
    {                                                                                              \
        a = __value(a) op b;                                                                       \
        return a;                                                                                  \
    }

#define __ARITHMETIC(op)                                                                           \
    friend constexpr __value operator op(__value a, __value b)                                     \
    {                                                                                              \
        return __value(T(a[I] op b[I])...);                                                        \
    }                                                                                              \
    __ASSIGNMENT(op, __value)
    __ARITHMETIC(+)
    __ARITHMETIC(-)
    __ARITHMETIC(*)
    __ARITHMETIC(/)
    __ARITHMETIC(%)
    __ARITHMETIC(&)
    __ARITHMETIC(|)
    __ARITHMETIC(^)
#undef __ARITHMETIC

    // Lanes are not promoted, so a count wraps at their own width. Its type may differ from theirs.
    template <class U> using __counts = __vector<U, I...>;
#define __SHIFT(op)                                                                                \
    friend constexpr __value operator op(__value a, __value b)                                     \
    {                                                                                              \
        return __value(T(a[I] op(b[I] & (8 * sizeof(T) - 1)))...);                                 \
    }                                                                                              \
    template <class U, __IF(!__is_same(T, U))>                                                     \
    friend constexpr __value operator op(__value a, __vector<U, I...> b)                           \
    {                                                                                              \
        return a op __value(b);                                                                    \
    }                                                                                              \
    __ASSIGNMENT(op, __value)                                                                      \
    __ASSIGNMENT(op, __counts<U>, class U, __IF(!__is_same(T, U)))
    __SHIFT(<<)
    __SHIFT(>>)
#undef __SHIFT
#undef __ASSIGNMENT

    template <class V> constexpr V &operator++(this V &v) { return v += 1; }
    template <class V> constexpr V &operator--(this V &v) { return v -= 1; }
    template <class V> constexpr __value operator++(this V &v, int) { return __exchange(v, v + 1); }
    template <class V> constexpr __value operator--(this V &v, int) { return __exchange(v, v - 1); }

    template <class V> static constexpr __value __exchange(V &v, __value next)
    {
        __value old = v;
        v = next;
        return old;
    }

    template <class V> static void __store_each(V &v, __value value) { ((v[I] = value[I]), ...); }
};

template <class T> struct __vector_of {
    template <class, int... I> using with_lanes = __vector<T, I...>;
};
template <class T, int N>
using __vector_base = __make_integer_seq<__vector_of<T>::template with_lanes, int, N>;

// The front end marks both classes as plain data, which their constructors would prevent.
#define __VECTOR_CLASS(name)                                                                       \
    name<T[N]> : __vector_base<T, N>                                                               \
    {                                                                                              \
        using __base = __vector_base<T, N>;                                                        \
        using __base::__base;                                                                      \
        name() = default;                                                                          \
        constexpr name(__base lanes) : __base(lanes) {}                                            \
        template <class = void> name(const volatile name &other) : __base(other) {}                \
        template <class = void> name &operator=(const volatile name &other)                        \
        {                                                                                          \
            return *this = name(other);                                                            \
        }                                                                                          \
        template <class V, __IF(__is_volatile(V))> void operator=(this V &v, vec<T, N> value)      \
        {                                                                                          \
            __base::__store_each(v, value);                                                        \
        }                                                                                          \
    }

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) __VECTOR_CLASS(__vec);
template <class T, int N> struct __VECTOR_CLASS(__packed_vec);
#undef __VECTOR_CLASS

} // namespace metal

using metal::packed_vec;
using metal::vec;
