// Multiplies square matrices, tile by tile through threadgroup memory.
#include <metal_stdlib>
using namespace metal;

#define TILE 16

kernel void matmul(device float *c, device const float *a, device const float *b, constant uint &n,
                   uint2 p [[thread_position_in_grid]],
                   uint2 t [[thread_position_in_threadgroup]])
{
    threadgroup float a_tile[TILE][TILE], b_tile[TILE][TILE];
    float sum = 0;
    for (uint start = 0; start < n; start += TILE) {
        a_tile[t.y][t.x] = a[p.y * n + start + t.x];
        b_tile[t.y][t.x] = b[(start + t.y) * n + p.x];
        threadgroup_barrier(mem_flags::mem_threadgroup);
        for (uint k = 0; k < TILE; k++)
            sum += a_tile[t.y][k] * b_tile[k][t.x];
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    c[p.y * n + p.x] = sum;
}
