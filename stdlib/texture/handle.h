// What all texture types share: the pointer, and the sizes. The classes that the types are built
// from are not in __texture, or its functions would be found by argument-dependent lookup.
#pragma once

#include "decode.h"

namespace metal {

enum class access { sample, read, write, read_write };

enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };

// Every texel is resident.
template <class T> struct sparse_color {
    T __value;
    constexpr sparse_color(T value, bool = true) : __value(value) {}
    constexpr bool resident() const { return true; }
    constexpr T value() const { return __value; }
};

namespace __texture {

// The bits of a texture type's kind.
enum { AXES = 3, ARRAY = 4, CUBE = 8, DEPTH = 16 };

} // namespace __texture

// Makes a call an error, at the user's line, unless the condition holds.
#define __NEEDS(condition, message) __attribute__((diagnose_if(!(condition), message, "error")))

template <class T, access A, int Kind> struct __texture_sizes {
    static_assert(__is_same(T, float) || __is_same(T, half) ||
                      (!(Kind & __texture::DEPTH) &&
                       (__is_same(T, short) || __is_same(T, ushort) || __is_same(T, int) ||
                        __is_same(T, uint) || __is_same(T, ulong))),
                  "a texture holds half, float, short, ushort, int, uint or ulong, and a depth "
                  "texture float");

    // A kernel is given a `device` pointer, which a cast, unlike a reload, keeps in view.
    device void *__id = nullptr;
    __texture::descriptor __descriptor() const { return (__texture::descriptor)__id; }

    using __wide = __texture::wide<T>;
    using __color = conditional_t<Kind & __texture::DEPTH, T, vec<T, 4>>;

    uint get_width(uint lod = 0) const { return __extent(lod, 0); }
    uint get_height(uint lod = 0) const
        __NEEDS((Kind & __texture::AXES) > 1, "this texture has no height")
    {
        return __extent(lod, 1);
    }
    uint get_depth(uint lod = 0) const
        __NEEDS((Kind & __texture::AXES) > 2, "this texture has no depth")
    {
        return __extent(lod, 2);
    }
    uint get_array_size() const
        __NEEDS((Kind & __texture::ARRAY) != 0, "this texture is not an array")
    {
        return __descriptor()->array_length;
    }
    uint get_num_mip_levels() const { return __descriptor()->level_count; }

    // Texels are ordinary memory, so a thread always sees its own writes.
    void fence() const {}

    uint __extent(uint lod, int axis) const
    {
        return __texture::level_of(__descriptor(), lod).extent[axis];
    }

    static vec<T, 4> __vector_of(__texture::rgba<__wide> c)
    {
        return vec<T, 4>(T(c.r), T(c.g), T(c.b), T(c.a));
    }

    static __color __color_of(__texture::rgba<__wide> c)
    {
        if constexpr (Kind & __texture::DEPTH)
            return T(c.r);
        else
            return __vector_of(c);
    }
};

template <class T, access A, int Kind> bool is_null_texture(__texture_sizes<T, A, Kind> texture)
{
    return !texture.__id;
}

} // namespace metal
