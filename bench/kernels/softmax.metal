// The softmax of each row, one group to a row, with trees in threadgroup memory.
#include <metal_stdlib>
using namespace metal;

#define GROUP 256

kernel void softmax(device float *out, device const float *in, constant uint &columns,
                    uint t [[thread_position_in_threadgroup]],
                    uint row [[threadgroup_position_in_grid]])
{
    threadgroup float tops[GROUP], sums[GROUP];
    in += row * columns;
    out += row * columns;

    float top = -FLT_MAX;
    for (uint i = t; i < columns; i += GROUP)
        top = max(top, in[i]);
    tops[t] = top;
    threadgroup_barrier(mem_flags::mem_threadgroup);
#pragma unroll
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        if (t < step)
            tops[t] = max(tops[t], tops[t + step]);
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    top = tops[0];

    float sum = 0;
    for (uint i = t; i < columns; i += GROUP) {
        out[i] = exp(in[i] - top);
        sum += out[i];
    }
    sums[t] = sum;
    threadgroup_barrier(mem_flags::mem_threadgroup);
#pragma unroll
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        if (t < step)
            sums[t] += sums[t + step];
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    float scale = 1 / sums[0];
    for (uint i = t; i < columns; i += GROUP)
        out[i] *= scale;
}
