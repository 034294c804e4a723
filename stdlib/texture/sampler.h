// Samplers, and the options of a call to sample(). abi.h has the layout of a sampler's word.
#pragma once

#include "format.h"

namespace metal {

enum class coord { normalized, pixel };
enum class filter { nearest, linear, bicubic };
enum class mag_filter { nearest, linear, bicubic };
enum class min_filter { nearest, linear, bicubic };
enum class mip_filter { none, nearest, linear };
enum class border_color { transparent_black, opaque_black, opaque_white };

#define __ADDRESS_MODES(name)                                                                      \
    enum class name {                                                                              \
        clamp_to_edge,                                                                             \
        mirror_clamp_to_edge,                                                                      \
        repeat,                                                                                    \
        mirrored_repeat,                                                                           \
        clamp_to_zero,                                                                             \
        clamp_to_border                                                                            \
    };
__ADDRESS_MODES(address)
__ADDRESS_MODES(s_address)
__ADDRESS_MODES(t_address)
__ADDRESS_MODES(r_address)
#undef __ADDRESS_MODES

// Each of the low three bits accepts one outcome: less, equal, greater.
enum class compare_func {
    never,
    less,
    equal,
    less_equal,
    greater,
    not_equal,
    greater_equal,
    always,
    none
};

struct max_anisotropy {
    constexpr explicit max_anisotropy(int) {}
};

struct lod_clamp {
    float __min, __max;
    constexpr lod_clamp(float min, float max) : __min(min), __max(max) {}
};

namespace __texture {

// Some fields of a sampler's word.
struct sampler_option {
    ulong mask, bits;
};

template <class Value> constexpr sampler_option set_field(uint at, uint count, Value value)
{
    return {((1ul << count) - 1) << at, ulong(value) << at};
}

constexpr sampler_option operator|(sampler_option a, sampler_option b)
{
    return {a.mask | b.mask, a.bits | b.bits};
}

constexpr sampler_option set_address(uint axis, uint mode)
{
    return set_field(SAMPLER_ADDRESS_AT + axis * SAMPLER_ADDRESS_BITS, SAMPLER_ADDRESS_BITS, mode);
}

constexpr uint lod_steps(float lod)
{
    return lod <= 0.0f                   ? 0
           : lod * LOD_STEPS < LOD_LIMIT ? uint(lod * LOD_STEPS + 0.5f)
                                         : uint(LOD_LIMIT);
}

constexpr sampler_option option(coord x) { return set_field(SAMPLER_PIXEL_COORDINATES_AT, 1, x); }
constexpr sampler_option option(mag_filter x)
{
    return set_field(SAMPLER_MAG_FILTER_AT, SAMPLER_FILTER_BITS, x);
}
constexpr sampler_option option(min_filter x)
{
    return set_field(SAMPLER_MIN_FILTER_AT, SAMPLER_FILTER_BITS, x);
}
constexpr sampler_option option(mip_filter x)
{
    return set_field(SAMPLER_MIP_FILTER_AT, SAMPLER_FILTER_BITS, x);
}
constexpr sampler_option option(filter x) { return option(mag_filter(x)) | option(min_filter(x)); }
constexpr sampler_option option(s_address x) { return set_address(0, uint(x)); }
constexpr sampler_option option(t_address x) { return set_address(1, uint(x)); }
constexpr sampler_option option(r_address x) { return set_address(2, uint(x)); }
constexpr sampler_option option(address x)
{
    return option(s_address(x)) | option(t_address(x)) | option(r_address(x));
}
constexpr sampler_option option(border_color x)
{
    return set_field(SAMPLER_BORDER_AT, SAMPLER_BORDER_BITS, x);
}
constexpr sampler_option option(compare_func x)
{
    return set_field(SAMPLER_COMPARE_AT, SAMPLER_COMPARE_BITS, x);
}
constexpr sampler_option option(max_anisotropy) { return {}; }
constexpr sampler_option option(lod_clamp x)
{
    return set_field(SAMPLER_LOD_MIN_AT, SAMPLER_LOD_BITS, lod_steps(x.__min)) |
           set_field(SAMPLER_LOD_HEADROOM_AT, SAMPLER_LOD_BITS, LOD_LIMIT - lod_steps(x.__max));
}

constexpr ulong with_option(ulong word, sampler_option x)
{
    return (word & ~x.mask) | (x.bits & x.mask);
}

} // namespace __texture

struct sampler {
    ulong __word = 0;

    // The options come in any order.
    template <class... Options, class = decltype((__texture::option(declval<Options>()), ...))>
    constexpr sampler(Options... options)
    {
        ((__word = __texture::with_option(__word, __texture::option(options))), ...);
    }
};

struct level {
    float lod;
    constexpr level(float lod) : lod(lod) {}
};

struct bias {
    float value;
    constexpr bias(float value) : value(value) {}
};

struct min_lod_clamp {
    float lod;
    constexpr min_lod_clamp(float lod) : lod(lod) {}
};

#define __GRADIENT(name, Vector)                                                                   \
    struct name {                                                                                  \
        Vector dPdx, dPdy;                                                                         \
        constexpr name(Vector dPdx, Vector dPdy) : dPdx(dPdx), dPdy(dPdy) {}                       \
    };
__GRADIENT(gradient2d, float2)
__GRADIENT(gradient3d, float3)
__GRADIENT(gradientcube, float3)
#undef __GRADIENT

} // namespace metal
