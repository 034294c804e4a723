kernel void add(global float *restrict sum, global const float *restrict a,
                global const float *restrict b)
{
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
