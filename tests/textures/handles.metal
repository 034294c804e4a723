// Textures and samplers are values: they go through functions, arrays and argument buffers, may
// differ from lane to lane, and may be null.

// RUN: sprue run %s -k sizes --threads 1 a=zeros:9x5x20:mips b=zeros:4x4x12 c=zeros:7x3 d=zeros:99 \
// RUN:   out=zeros:9 --expect out=9,2,5,5,4,2,7,3,99

// RUN: sprue run %s -k choose --threads 4 'images[0]=iota:2x1:r8uint' \
// RUN:   'images[1]=fill:3x1:70000:rgba32uint' 'samplers[0]=default' 'samplers[1]=repeat' \
// RUN:   out=zeros:4 --expect out=1,70000,0,70000

// RUN: sprue run %s -k optional --threads 3 'layers.images[0]=fill:1x1:0.5:r16float' \
// RUN:   'layers.images[2]=fill:2x2:1:bgra8unorm' layers.smooth=linear,clamp_to_zero \
// RUN:   out=zeros:3 --expect out=0.375,-1,1

// RUN: sprue run %s -k masked --threads 40 out=fill:40:3 --expect out=fill:40:3
// RUN: sprue run %s -k masked --threads 40 out=fill:40:3 mask=fill:40x1:2 --expect out=fill:40:6

// RUN: sprue run %s -k in_place --threads 40,2 source=iota:40x2:r32float target=@source \
// RUN:   --print 'source[78:80]' | FileCheck %s --match-full-lines
// CHECK: source[78:80]: 312 316

#include <metal_stdlib>
using namespace metal;

kernel void sizes(texture3d<half> a, texturecube_array<float> b, texture1d_array<int> c,
                  texture_buffer<uint> d, device uint *out)
{
    uint all[] = {a.get_width(),      a.get_height(1), a.get_depth(2),
                  a.get_num_mip_levels(), b.get_width(), b.get_array_size(),
                  c.get_width(),      c.get_array_size(), d.get_width()};
    for (uint size : all)
        *out++ = size;
}

template <class T> T probe(thread const texture2d<T> &image, sampler s)
{
    return image.sample(s, float2(1.25f, 0.0f)).r;
}

kernel void choose(array<texture2d<uint>, 2> images, array<sampler, 2> samplers, device uint *out,
                   uint i [[thread_position_in_grid]])
{
    out[i] = probe(images[i % 2], samplers[i / 2]);
}

struct Layers {
    array<texture2d<float>, 3> images;
    sampler smooth;
};

kernel void optional(constant Layers &layers, device float *out, uint i [[thread_position_in_grid]])
{
    texture2d<float> image = layers.images[i];
    out[i] = is_null_texture(image) ? -1.0f : image.sample(layers.smooth, float2(0.25f, 0.5f)).r;
}

// The loop runs once. Reading the size of a null texture must not be hoisted out of it.
kernel void masked(texture2d<float> mask, device float *out, uint i [[thread_position_in_grid]])
{
    for (uint y = 0; y < out[i] / 100; y++)
        if (out[i] > 0 && !is_null_texture(mask))
            out[i] *= mask.read(uint2(i, y)).r;
}

kernel void in_place(texture2d<float, access::read> source,
                     texture2d<float, access::write, memory_coherence_device> target,
                     uint2 p [[thread_position_in_grid]])
{
    target.write(2 * source.read(p), p);
    target.write(2 * source.read(p), p);
}
