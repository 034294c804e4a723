// The softmax of each row, one group to a row, with SIMD-group functions.
#include <metal_stdlib>
using namespace metal;

#define GROUP 256
#define SIMDGROUPS (GROUP / 32)

kernel void softmax_simd(device float *out, device const float *in, constant uint &columns,
                         uint t [[thread_position_in_threadgroup]],
                         uint row [[threadgroup_position_in_grid]],
                         uint lane [[thread_index_in_simdgroup]],
                         uint simdgroup [[simdgroup_index_in_threadgroup]])
{
    threadgroup float tops[SIMDGROUPS], sums[SIMDGROUPS];
    in += row * columns;
    out += row * columns;

    float top = -FLT_MAX;
    for (uint i = t; i < columns; i += GROUP)
        top = max(top, in[i]);
    top = simd_max(top);
    if (lane == 0)
        tops[simdgroup] = top;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    top = simd_max(lane < SIMDGROUPS ? tops[lane] : -FLT_MAX);

    float sum = 0;
    for (uint i = t; i < columns; i += GROUP) {
        out[i] = exp(in[i] - top);
        sum += out[i];
    }
    sum = simd_sum(sum);
    if (lane == 0)
        sums[simdgroup] = sum;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    float scale = 1 / simd_sum(lane < SIMDGROUPS ? sums[lane] : 0.0f);
    for (uint i = t; i < columns; i += GROUP)
        out[i] *= scale;
}
