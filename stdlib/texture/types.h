// The texture types. Each is one pointer, to a texture_descriptor.
#pragma once

#include "sample_methods.h"
#include "texel_methods.h"

namespace metal {

template <class T, access A, memory_coherence C, int Kind, class... Index>
using __flat_texture =
    __sampled<__texels<T, A, Kind, C == memory_coherence_device, Index...>, T, A, Kind, Index...>;

// Reads and writes name a face, while a sample's direction chooses one.
template <class T, access A, memory_coherence C, int Kind, class... Index>
using __cube_texture =
    __sampled<__texels<T, A, Kind | __texture::CUBE, C == memory_coherence_device, uint, Index...>,
              T, A, Kind | __texture::CUBE, Index...>;

#define __TEXTURE(name, usual_access, ...)                                                         \
    template <class T, access A = access::usual_access,                                            \
              memory_coherence C = memory_coherence_threadgroup>                                   \
    struct name : __VA_ARGS__ {};

#define __COLOR_AND_DEPTH(suffix, Base, kind, ...)                                                 \
    __TEXTURE(texture##suffix, sample, Base<T, A, C, kind, ##__VA_ARGS__>)                         \
    __TEXTURE(depth##suffix, sample, Base<T, A, C, kind | __texture::DEPTH, ##__VA_ARGS__>)

// clang-format off
__TEXTURE(texture1d,       sample, __flat_texture<T, A, C, 1>)
__TEXTURE(texture1d_array, sample, __flat_texture<T, A, C, 1 | __texture::ARRAY, uint>)
__TEXTURE(texture3d,       sample, __flat_texture<T, A, C, 3>)
__TEXTURE(texture_buffer,  read,   __texels<T, A, 1, C == memory_coherence_device>)

__COLOR_AND_DEPTH(2d,         __flat_texture, 2)
__COLOR_AND_DEPTH(2d_array,   __flat_texture, 2 | __texture::ARRAY, uint)
__COLOR_AND_DEPTH(cube,       __cube_texture, 2)
__COLOR_AND_DEPTH(cube_array, __cube_texture, 2 | __texture::ARRAY, uint)

__TEXTURE(texture2d_ms,       read, __multisampled<T, A, 2>)
__TEXTURE(texture2d_ms_array, read, __multisampled<T, A, 2 | __texture::ARRAY, uint>)
__TEXTURE(depth2d_ms,         read, __multisampled<T, A, 2 | __texture::DEPTH>)
__TEXTURE(depth2d_ms_array,   read, __multisampled<T, A, 2 | __texture::DEPTH | __texture::ARRAY, uint>)
// clang-format on

#undef __COLOR_AND_DEPTH
#undef __TEXTURE
#undef __NEEDS

} // namespace metal
