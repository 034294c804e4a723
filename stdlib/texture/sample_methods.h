// The methods that take a sampler.
#pragma once

#include "filter.h"
#include "handle.h"

namespace metal {

namespace __texture {

inline point point_of(float x) { return {x}; }
template <class T> point point_of(vec<T, 2> v) { return {float(v.x), float(v.y)}; }
template <class T> point point_of(vec<T, 3> v) { return {float(v.x), float(v.y), float(v.z)}; }

} // namespace __texture

enum class component { x, y, z, w };

// What a cube or a 1D texture takes in place of an offset or a gradient.
struct __no_option {};

// Here `Indices` is an array index or nothing.
template <class Texels, class T, access A, int Kind, class... Indices> struct __sampled : Texels {
    using typename Texels::__color, typename Texels::__wide, typename Texels::__four;
    static constexpr int __axes = Kind & __texture::AXES;
    static constexpr bool __is_cube = Kind & __texture::CUBE, __is_depth = Kind & __texture::DEPTH;

    using __point =
        conditional_t<__axes == 1, float, conditional_t<__axes == 2 && !__is_cube, float2, float3>>;
    using __offset = conditional_t<__axes == 1 || __is_cube, __no_option,
                                   conditional_t<__axes == 2, int2, int3>>;
    using __gradient =
        conditional_t<__is_cube, gradientcube, conditional_t<__axes == 3, gradient3d, gradient2d>>;
    template <bool Compares>
    using __sampling = __texture::sampling<__wide, __axes, __is_cube, Compares>;

    // Any one of the options that choose the level of detail.
    template <class Option>
    static constexpr bool __is_lod =
        __axes > 1 && (__is_same(Option, level) || __is_same(Option, bias) ||
                       __is_same(Option, min_lod_clamp) || __is_same(Option, __gradient));

#define __SAMPLES __NEEDS(A == access::sample, "sampling a texture needs access::sample")
#define __COMPARES __SAMPLES __NEEDS(__is_depth, "only a depth texture can compare")
#define __GATHERS __SAMPLES __NEEDS(__axes == 2, "a 1D or 3D texture cannot gather")

    __color sample(sampler s, __point coord, Indices... index,
                   __offset offset = __offset()) const __SAMPLES
    {
        return __sample<false>(__request(s, coord, index..., offset), 0.0f);
    }
    template <class Lod, __IF(__is_lod<Lod>)>
    __color sample(sampler s, __point coord, Indices... index, Lod lod,
                   __offset offset = __offset()) const __SAMPLES
    {
        return __sample<false>(__request(s, coord, index..., offset), __lod(coord, lod));
    }
    template <class Lod, __IF(__is_same(Lod, bias) || __is_same(Lod, __gradient))>
    __color sample(sampler s, __point coord, Indices... index, Lod lod, min_lod_clamp least,
                   __offset offset = __offset()) const __SAMPLES
    {
        return sample(s, coord, index..., level(__math::fmax(__lod(coord, lod), least.lod)),
                      offset);
    }

    T sample_compare(sampler s, __point coord, Indices... index, float value,
                     __offset offset = __offset()) const __COMPARES
    {
        return sample_compare(s, coord, index..., value, level(0.0f), offset);
    }
    template <class Lod, __IF(__is_lod<Lod>)>
    T sample_compare(sampler s, __point coord, Indices... index, float value, Lod lod,
                     __offset offset = __offset()) const __COMPARES
    {
        return __sample<true>(__request(s, coord, index..., offset, value), __lod(coord, lod));
    }
    template <class Lod, __IF(__is_same(Lod, bias) || __is_same(Lod, __gradient))>
    T sample_compare(sampler s, __point coord, Indices... index, float value, Lod lod,
                     min_lod_clamp least, __offset offset = __offset()) const __COMPARES
    {
        return sample_compare(s, coord, index..., value,
                              level(__math::fmax(__lod(coord, lod), least.lod)), offset);
    }

    __four gather(sampler s, __point coord, Indices... index, __offset offset = __offset(),
                  component c = component::x) const __GATHERS
    {
        return this->__vector_of(
            __sampling<false>::gather(__request(s, coord, index..., offset), uint(c)));
    }
    __four gather(sampler s, __point coord, Indices... index, component c) const __GATHERS
        __NEEDS(__is_cube, "the offset comes before the component")
    {
        return gather(s, coord, index..., __offset(), c);
    }
    __four gather_compare(sampler s, __point coord, Indices... index, float value,
                          __offset offset = __offset()) const __GATHERS __COMPARES
    {
        return this->__vector_of(
            __sampling<true>::gather(__request(s, coord, index..., offset, value), 0));
    }
#undef __SAMPLES
#undef __COMPARES
#undef __GATHERS

#define __SPARSE(Result, name)                                                                     \
    template <class... Arguments> sparse_color<Result> sparse_##name(Arguments... arguments) const \
    {                                                                                              \
        return name(arguments...);                                                                 \
    }
    __SPARSE(__color, sample)
    __SPARSE(__color, sample_compare)
    __SPARSE(__four, gather)
    __SPARSE(__four, gather_compare)
#undef __SPARSE

    // For fragment functions: with no bodies, a kernel that calls one is refused.
    float calculate_clamped_lod(sampler, __point) const;
    float calculate_unclamped_lod(sampler, __point) const;

    __texture::request __request(sampler s, __point coord, Indices... index, __offset offset,
                                 float reference = 0.0f) const
    {
        __texture::request r = {this->__descriptor(), s.__word, __texture::point_of(coord)};
        r.reference = reference;
        ((r.slice = __texture::smaller(index, r.texture->array_length - 1)), ...);
        if constexpr (__is_cube)
            __texture::aim_at_face(r);
        else if constexpr (__axes > 1)
            r.offset = __texture::point_of(offset);
        return r;
    }

    template <bool Compares> static __color __sample(const __texture::request &r, float lod)
    {
        return Texels::__color_of(__sampling<Compares>::sample(r, lod));
    }

    // A kernel has no neighbouring pixels to take derivatives from, so a bias starts at level 0.
    static float __lod(__point, level option) { return option.lod; }
    static float __lod(__point, bias option) { return option.value; }
    static float __lod(__point, min_lod_clamp option) { return option.lod; }
    float __lod(__point coord, __gradient option) const
    {
        __texture::point dx = __texture::point_of(option.dPdx),
                         dy = __texture::point_of(option.dPdy);
        if constexpr (__is_cube) {
            dx = __texture::gradient_on_face(__texture::point_of(coord), dx);
            dy = __texture::gradient_on_face(__texture::point_of(coord), dy);
        }
        return __texture::lod_of_gradients(this->__descriptor(), dx, dy);
    }
};

} // namespace metal
