// Persistent SIMD-groups take the rows of a sparse matrix from a queue, and add their products into
// a few floats atomically. The numbers are small integers, so that the order cannot matter.

// NUMPY: lengths = rng.integers(0, 90, 500)
// NUMPY: starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
// NUMPY: columns = rng.integers(0, 300, starts[-1], np.uint16)
// NUMPY: entries = rng.integers(-8, 8, starts[-1]).astype(np.float16)
// NUMPY: x = rng.integers(-8, 8, 300).astype(np.float32)
// NUMPY: rows = np.arange(500).repeat(lengths)
// NUMPY: want = np.bincount(rows, entries * x[columns]).astype(np.float32)
// NUMPY: want_bins = np.bincount(np.arange(500) % 3, want).astype(np.float32)
// RUN: %arrays
// RUN: sprue run %s --groups 6 --group-size 64 --timeout 60 starts=starts.npy columns=columns.npy \
// RUN:   entries=entries.npy x=x.npy y=zeros:500 next=0 bins=zeros:3 --expect y=want.npy \
// RUN:   --expect bins=want_bins.npy

#include <metal_stdlib>
using namespace metal;

kernel void multiply(device const int *starts, device const ushort *columns,
                     device const half *entries, constant float *x, device float *y,
                     device atomic_int &next, device atomic_float *bins,
                     ushort lane [[thread_index_in_simdgroup]])
{
    while (true) {
        int row;
        if (lane == 0)
            row = atomic_fetch_add_explicit(&next, 1, memory_order_relaxed);
        row = simd_broadcast(row, 0);
        if (row >= 500)
            break;
        float sum = 0;
        for (int k = starts[row] + lane; k < starts[row + 1]; k += 32)
            sum += entries[k] * x[columns[k]];
        atomic_fetch_add_explicit(bins + row % 3, sum, memory_order_relaxed);
        for (ushort distance = 16; distance; distance /= 2)
            sum += simd_shuffle_down(sum, distance);
        if (lane == 0)
            y[row] = sum;
    }
}
