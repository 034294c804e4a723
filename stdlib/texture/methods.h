// The methods of the texture types, in layers that each type stacks up from. A pack of `Indices`
// stands for the arguments between the coordinates and the level: a face, an array index, or both.
//
// These classes are not in __texture, or its functions would be found by argument-dependent lookup.
#pragma once

namespace metal {

enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };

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

template <int Axes> struct coordinates;
template <> struct coordinates<1> {
    using usual = uint;
    static place of(uint x) { return {x}; }
};
template <> struct coordinates<2> {
    using usual = uint2;
    static place of(uint2 p) { return {p.x, p.y}; }
    static place of(ushort2 p) { return {p.x, p.y}; }
};
template <> struct coordinates<3> {
    using usual = uint3;
    static place of(uint3 p) { return {p.x, p.y, p.z}; }
    static place of(ushort3 p) { return {p.x, p.y, p.z}; }
};

inline uint image_of(uint slice) { return slice; }
inline uint image_of(uint face, uint cube)
{
    return face < CUBE_FACES ? smaller(cube, 0xffff) * CUBE_FACES + face : ~0u;
}

inline point point_of(float x) { return {x}; }
template <class T> point point_of(vec<T, 2> v) { return {float(v.x), float(v.y)}; }
template <class T> point point_of(vec<T, 3> v) { return {float(v.x), float(v.y), float(v.z)}; }

} // namespace __texture

// Makes a call an error, at the user's line, unless the condition holds.
#define __NEEDS(condition, message) __attribute__((diagnose_if(!(condition), message, "error")))
#define __READS __NEEDS(A != access::write, "a texture with access::write cannot be read")
#define __WRITES                                                                                   \
    __NEEDS(A == access::write || A == access::read_write,                                         \
            "writing a texture needs access::write or access::read_write")
#define __SAMPLES __NEEDS(A == access::sample, "sampling a texture needs access::sample")
#define __ATOMIC                                                                                   \
    __NEEDS(A == access::read_write && __is_integral(T) && sizeof(T) == 4,                         \
            "this atomic needs a texture of int or uint with access::read_write")
#define __WIDE_ATOMIC                                                                              \
    __NEEDS(A == access::read_write && sizeof(T) == 8,                                             \
            "this atomic needs a texture of ulong with access::read_write")

// A method whose coordinates, of type C, are uints or ushorts.
#define __AT_TEXEL                                                                                 \
    template <class C = typename __texture::coordinates<Kind & __texture::AXES>::usual,            \
              class = decltype(__texture::coordinates<Kind & __texture::AXES>::of(declval<C>()))>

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
    uint get_array_size() const __NEEDS(Kind &__texture::ARRAY, "this texture is not an array")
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

// Only a render pass could fill one, so there are none to read.
template <class T, access A, int Kind, class... Indices>
struct __multisampled : __texture_sizes<T, A, Kind> {
    __AT_TEXEL typename __texture_sizes<T, A, Kind>::__color read(C coord, Indices...,
                                                                  uint sample) const __READS
    {
        __builtin_trap();
    }
    uint get_num_samples() const { __builtin_trap(); }
};

template <class T, access A, int Kind, bool IsCoherent, class... Indices>
struct __texels : __texture_sizes<T, A, Kind> {
    using typename __texture_sizes<T, A, Kind>::__color,
        typename __texture_sizes<T, A, Kind>::__wide;
    using __four = vec<T, 4>;

    __AT_TEXEL __color read(C coord, Indices... indices, uint lod = 0) const __READS
    {
        return this->__color_of(__texture::load_texel<__wide, IsCoherent>(
            this->__descriptor(), __site(coord, indices..., lod)));
    }

    __AT_TEXEL void write(__color color, C coord, Indices... indices, uint lod = 0) const __WRITES
    {
        __four c(color);
        ulong format = this->__descriptor()->format;
        __texture::store_bits<IsCoherent>(
            format, __site(coord, indices..., lod),
            __texture::encode_texel(format, __texture::rgba<__wide>{c.x, c.y, c.z, c.w}));
    }

    template <class... Arguments> sparse_color<__color> sparse_read(Arguments... arguments) const
    {
        return read(arguments...);
    }

    __AT_TEXEL __four atomic_load(C coord, Indices... indices) const __READS
    {
        return __atomically(coord, indices..., [](device T *texel) {
            return __atomic_load_n(texel, __ATOMIC_RELAXED);
        });
    }

    __AT_TEXEL void atomic_store(C coord, Indices... indices, __four color) const __ATOMIC
    {
        atomic_exchange(coord, indices..., color);
    }

    __AT_TEXEL bool atomic_compare_exchange_weak(C coord, Indices... indices, __four *expected,
                                                 __four desired) const __ATOMIC
    {
        T wanted = expected->x;
        *expected = __atomically(coord, indices..., [&](device T *texel) {
            T found = wanted;
            __atomic_compare_exchange_n(texel, &found, desired.x, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED);
            return found;
        });
        return expected->x == wanted;
    }

#define __UPDATE(Result, name, builtin, needs)                                                     \
    __AT_TEXEL Result name(C coord, Indices... indices, __four color) const needs                  \
    {                                                                                              \
        auto update = [&](device T *texel) { return builtin(texel, color.x, __ATOMIC_RELAXED); };  \
        return Result(__atomically(coord, indices..., update));                                    \
    }
    __UPDATE(__four, atomic_exchange, __atomic_exchange_n, __ATOMIC)
    __UPDATE(__four, atomic_fetch_add, __atomic_fetch_add, __ATOMIC)
    __UPDATE(__four, atomic_fetch_sub, __atomic_fetch_sub, __ATOMIC)
    __UPDATE(__four, atomic_fetch_and, __atomic_fetch_and, __ATOMIC)
    __UPDATE(__four, atomic_fetch_or, __atomic_fetch_or, __ATOMIC)
    __UPDATE(__four, atomic_fetch_xor, __atomic_fetch_xor, __ATOMIC)
    __UPDATE(__four, atomic_fetch_min, __atomic_fetch_min, __ATOMIC)
    __UPDATE(__four, atomic_fetch_max, __atomic_fetch_max, __ATOMIC)
    __UPDATE(void, atomic_min, __atomic_fetch_min, __WIDE_ATOMIC)
    __UPDATE(void, atomic_max, __atomic_fetch_max, __WIDE_ATOMIC)
#undef __UPDATE

    template <class C> __texture::texel_site __site(C coord, Indices... indices, uint lod) const
    {
        __texture::place at = __texture::coordinates<Kind & __texture::AXES>::of(coord);
        if constexpr (sizeof...(indices) > 0)
            at.image = __texture::image_of(indices...);
        at.level = lod;
        return __texture::locate(this->__descriptor(), at);
    }

    // Out of range, an atomic changes nothing and finds 0. The host cannot tell that a kernel uses
    // atomics, so a format that has none is a fault.
    template <class C, class Operation>
    __four __atomically(C coord, Indices... indices, Operation operation) const
    {
        ulong format = this->__descriptor()->format;
        if (1u << __texture::size_log2(format) != sizeof(T) |
            __texture::channel_of(format, 0).width != 32)
            __builtin_trap();
        __texture::texel_site site = __site(coord, indices..., 0);
        return __four(site.exists ? operation((device T *)site.bytes) : T(0), 0, 0, 1);
    }
};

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

#undef __NEEDS
#undef __READS
#undef __WRITES
#undef __SAMPLES
#undef __ATOMIC
#undef __WIDE_ATOMIC
#undef __AT_TEXEL

} // namespace metal
