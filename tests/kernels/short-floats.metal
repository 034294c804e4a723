// Every half widens exactly, and floats around each half and bfloat round as NumPy rounds them,
// with the processor's instructions and without.

// RUN: %arrays
// NUMPY: import ml_dtypes
// NUMPY: halves = np.arange(65536, dtype=np.uint16).view(np.float16)
// NUMPY: widened = halves.astype(np.float32)
// NUMPY: near = np.add.outer(widened.view(np.uint32), np.uint32([0xFFF, 0x1000, 0x1001, 0x8000]))
// NUMPY: floats = near.view(np.float32)
// NUMPY: to_half = floats.astype(np.float16).astype(np.float32)
// NUMPY: to_bfloat = floats.astype(ml_dtypes.bfloat16).astype(np.float32)

// DEFINE: %{run} = sprue run %s --threads 65536 halves=halves.npy floats=floats.npy \
// DEFINE:   widened=zeros:65536 to_half=zeros:65536 to_bfloat=zeros:65536 --rtol 0 --atol 0 \
// DEFINE:   --expect widened=widened.npy --expect to_half=to_half.npy \
// DEFINE:   --expect to_bfloat=to_bfloat.npy
// RUN: %{run}
// RUN: env SPRUE_CPU=x86-64-v2 %{run}

#include <metal_stdlib>
using namespace metal;

kernel void convert(device const half *halves, device const float4 *floats, device float *widened,
                    device float4 *to_half, device float4 *to_bfloat,
                    uint i [[thread_position_in_grid]])
{
    widened[i] = halves[i];
    to_half[i] = float4(half4(floats[i]));
    to_bfloat[i] = float4(bfloat4(floats[i]));
}
