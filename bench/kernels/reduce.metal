// Sums each group's values by a tree in threadgroup memory.
#include <metal_stdlib>
using namespace metal;

#define GROUP 256

kernel void reduce(device float *sums, device const float *values,
                   uint i [[thread_position_in_grid]],
                   uint t [[thread_position_in_threadgroup]],
                   uint group [[threadgroup_position_in_grid]])
{
    threadgroup float partial[GROUP];
    partial[t] = values[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
#pragma unroll
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        if (t < step)
            partial[t] += partial[t + step];
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    if (t == 0)
        sums[group] = partial[0];
}
