#define GROUP 256

kernel void reduce(global float *restrict sums, global const float *restrict values)
{
    local float partial[GROUP];
    size_t t = get_local_id(0);
    partial[t] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        if (t < step)
            partial[t] += partial[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        sums[get_group_id(0)] = partial[0];
}
