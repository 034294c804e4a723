// A 64-bit hash, a 128-bit product, and conversions between 64-bit integers and floats.

// NUMPY: seeds = rng.integers(0, 1 << 64, 77, np.uint64)
// NUMPY: z = (seeds ^ seeds >> 30) * 0xBF58476D1CE4E5B9
// NUMPY: z = z << 17 | z >> 47
// NUMPY: high = np.array([int(a) * int(b) >> 64 for a, b in zip(seeds, z)], np.uint64)
// NUMPY: back = (z >> 1).astype(np.float32).astype(np.uint64)
// NUMPY: want = np.stack([z, high, z % (seeds >> 20), back], 1)
// NUMPY: want_floats = np.stack([z.astype(np.float32), z.view(np.int64).astype(np.float32)], 1)
// RUN: %arrays
// RUN: sprue run %s --threads 77 seeds=seeds.npy out=zeros:77 floats=zeros:77 \
// RUN:   --expect out=want.npy \
// RUN:   --expect floats=want_floats.npy

#include <metal_stdlib>
using namespace metal;

kernel void mix_bits(device const uint64_t *seeds, device ulong4 *out, device float2 *floats,
                     uint i [[thread_position_in_grid]])
{
    uint2 halves = as_type<uint2>(seeds[i]);
    ulong seed = ulong(halves.y) << 32 | halves.x;
    ulong z = rotate((seed ^ seed >> 30) * 0xbf58476d1ce4e5b9ul, 17ul);
    out[i] = ulong4(z, mulhi(seed, z), z % (seed >> 20), ulong(float(z >> 1)));
    floats[i] = float2(z, long(z));
}
