// A prefix sum in one pass: each group spins until the one before it has published its total.

// NUMPY: values = rng.integers(0, 100, 256 * 300, np.uint32)
// NUMPY: want = np.cumsum(values, dtype=np.uint32)
// RUN: %arrays
// RUN: sprue run %s --groups 300 --group-size 256 --timeout 60 values=values.npy sums=zeros:76800 \
// RUN:   totals=zeros:300 --expect sums=want.npy

#include <metal_stdlib>
using namespace metal;

constant uint READY = 1u << 31;

kernel void scan(device const uint *values, device uint *sums, device atomic_uint *totals,
                 uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]],
                 uint group [[threadgroup_position_in_grid]],
                 uint lane [[thread_index_in_simdgroup]],
                 uint simd [[simdgroup_index_in_threadgroup]])
{
    threadgroup uint before[8];
    uint sum = simd_prefix_inclusive_sum(values[i]);
    if (lane == 31)
        before[simd] = sum;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (t < 8) {
        uint own = before[t], earlier = 0;
        if (t == 0 && group > 0) {
            do {
                earlier = atomic_load_explicit(&totals[group - 1], memory_order_relaxed);
            } while (!(earlier & READY));
        }
        earlier = (simd_broadcast_first(earlier) & ~READY) + simd_prefix_exclusive_sum(own);
        before[t] = earlier;
        if (t == 7)
            atomic_store_explicit(&totals[group], (earlier + own) | READY, memory_order_relaxed);
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    sums[i] = before[simd] + sum;
}
