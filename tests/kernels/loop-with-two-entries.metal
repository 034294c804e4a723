// A switch that jumps into the middle of a loop, with each lane entering and leaving at its own
// point.

// NUMPY: values = rng.integers(0, 100, 80, np.int32)
// NUMPY: want = np.cumsum(values, dtype=np.int32)[:75]
// RUN: %arrays
// RUN: sprue run %s --threads 75 values=values.npy out=zeros:75 --expect out=want.npy

#include <metal_stdlib>
using namespace metal;

kernel void unrolled_sum(device const int *values, device int *out,
                         uint i [[thread_position_in_grid]])
{
    int count = i + 1, turns = (count + 2) / 3, sum = 0;
    switch (count % 3) {
    case 0:
        do {
            sum += *values++;
        case 2:
            sum += *values++;
        case 1:
            sum += *values++;
        } while (--turns > 0);
    }
    out[i] = sum;
}
