// The pull of all bodies on each. A body is its position, then its mass.
#include <metal_stdlib>
using namespace metal;

#define SOFTENING 0.01f

kernel void nbody(device float4 *accelerations, device const float4 *bodies, constant uint &n,
                  uint i [[thread_position_in_grid]])
{
    float3 position = bodies[i].xyz, sum = 0;
    for (uint j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - position;
        float inverse = rsqrt(dot(d, d) + SOFTENING);
        sum += d * (other.w * inverse * inverse * inverse);
    }
    accelerations[i] = float4(sum, 0);
}
