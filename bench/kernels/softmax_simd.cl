#pragma OPENCL EXTENSION cl_khr_subgroups : enable

#define GROUP 256
#define SIMDGROUPS (GROUP / 32)

__attribute__((intel_reqd_sub_group_size(32)))
kernel void softmax_simd(global float *restrict out, global const float *restrict in, uint columns)
{
    local float tops[SIMDGROUPS], sums[SIMDGROUPS];
    size_t t = get_local_id(0), row = get_group_id(0);
    uint lane = get_sub_group_local_id(), simdgroup = get_sub_group_id();
    in += row * columns;
    out += row * columns;

    float top = -FLT_MAX;
    for (uint i = t; i < columns; i += GROUP)
        top = max(top, in[i]);
    top = sub_group_reduce_max(top);
    if (lane == 0)
        tops[simdgroup] = top;
    barrier(CLK_LOCAL_MEM_FENCE);
    top = sub_group_reduce_max(lane < SIMDGROUPS ? tops[lane] : -FLT_MAX);

    float sum = 0;
    for (uint i = t; i < columns; i += GROUP) {
        out[i] = exp(in[i] - top);
        sum += out[i];
    }
    sum = sub_group_reduce_add(sum);
    if (lane == 0)
        sums[simdgroup] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    float scale = 1 / sub_group_reduce_add(lane < SIMDGROUPS ? sums[lane] : 0.0f);
    for (uint i = t; i < columns; i += GROUP)
        out[i] *= scale;
}
