// Counts bytes: each group in threadgroup memory first, then into the result.
#include <metal_stdlib>
using namespace metal;

#define BINS 256 // and threads in a group
#define PER_THREAD 16

kernel void histogram(device atomic_uint *counts, device const uchar *values,
                      uint t [[thread_position_in_threadgroup]],
                      uint group [[threadgroup_position_in_grid]])
{
    threadgroup atomic_uint bins[BINS];
    atomic_store_explicit(&bins[t], 0, memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint k = 0; k < PER_THREAD; k++) {
        uchar value = values[(group * PER_THREAD + k) * BINS + t];
        atomic_fetch_add_explicit(&bins[value], 1, memory_order_relaxed);
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint count = atomic_load_explicit(&bins[t], memory_order_relaxed);
    atomic_fetch_add_explicit(&counts[t], count, memory_order_relaxed);
}
