// A use that a texture's type or access does not allow is an error at the user's line.

// RUN: not sprue compile %s 2>&1 | FileCheck %s

#include <metal_stdlib>
using namespace metal;

kernel void misuse(texture2d<float> sampled, texture2d<float, access::read> read_only,
                   texture2d<float, access::write> write_only,
                   texture2d<float, access::read_write> both, texture3d<float> volume,
                   uint2 p [[thread_position_in_grid]])
{
    constexpr sampler s;
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: writing a texture needs access::write
    sampled.write(float4(0), p);
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: sampling a texture needs access::sample
    read_only.sample(s, float2(0));
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: a texture with access::write cannot be read
    write_only.read(p);
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: this atomic needs a texture of int or uint
    both.atomic_fetch_add(p, 1);
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: no matching member function for call to 'read'
    sampled.read(int2(p));
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: no matching member function for call to 'write'
    write_only.write(half4(0), p);
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: this texture has no depth
    sampled.get_depth();
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: only a depth texture can compare
    sampled.sample_compare(s, float2(0), 0.5f);
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: a 1D or 3D texture cannot gather
    volume.gather(s, float3(0));
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}} error: no matching constructor
    constexpr sampler wrong(access::read);
    // CHECK: errors.metal:[[@LINE+1]]:{{.*}}a texture holds half, float
    texture2d<uchar> bytes;
}
