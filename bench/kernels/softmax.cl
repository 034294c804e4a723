#define GROUP 256

kernel void softmax(global float *restrict out, global const float *restrict in, uint columns)
{
    local float tops[GROUP], sums[GROUP];
    size_t t = get_local_id(0), row = get_group_id(0);
    in += row * columns;
    out += row * columns;

    float top = -FLT_MAX;
    for (uint i = t; i < columns; i += GROUP)
        top = max(top, in[i]);
    tops[t] = top;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        if (t < step)
            tops[t] = max(tops[t], tops[t + step]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    top = tops[0];

    float sum = 0;
    for (uint i = t; i < columns; i += GROUP) {
        out[i] = exp(in[i] - top);
        sum += out[i];
    }
    sums[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        if (t < step)
            sums[t] += sums[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float scale = 1 / sums[0];
    for (uint i = t; i < columns; i += GROUP)
        out[i] *= scale;
}
