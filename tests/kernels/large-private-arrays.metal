// Eight kilobytes of private arrays in each of 1,024 threads, cleared and copied under divergence
// and kept across a barrier.

// NUMPY: data = rng.integers(0, 1000, (1024, 40), np.uint32)
// NUMPY: counts = np.array([np.bincount(row, minlength=1000) for row in data])
// NUMPY: t = np.arange(1024)
// NUMPY: asked = data[::-1, 0]
// NUMPY: want = counts @ np.arange(1000) * (t % 3 != 0) + 7 * counts[t, asked] + (t % 3 == 0)
// NUMPY: want = want.astype(np.uint32)
// RUN: %arrays
// RUN: sprue run %s --groups 1 --group-size 1024 data=data.npy out=zeros:1024 --expect out=want.npy

#include <metal_stdlib>
using namespace metal;

struct Counts {
    uint of[1000];
};

kernel void tally(device const uint *data, device uint *out, uint t [[thread_index_in_threadgroup]])
{
    threadgroup uint asked[1024];
    Counts counts = {}, copy = {{0, 1}};
    for (uint k = 0; k < 40; k++)
        counts.of[data[t * 40 + k]]++;
    if (t % 3)
        copy = counts;
    asked[1023 - t] = data[t * 40];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint sum = 7 * counts.of[asked[t]], value = 0;
    for (uint count : copy.of)
        sum += count * value++;
    out[t] = sum;
}
