#define TILE 16

kernel void matmul(global float *restrict c, global const float *restrict a,
                   global const float *restrict b, uint n)
{
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    size_t x = get_global_id(0), y = get_global_id(1);
    size_t tx = get_local_id(0), ty = get_local_id(1);
    float sum = 0;
    for (uint start = 0; start < n; start += TILE) {
        a_tile[ty][tx] = a[y * n + start + tx];
        b_tile[ty][tx] = b[(start + ty) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++)
            sum += a_tile[ty][k] * b_tile[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}
