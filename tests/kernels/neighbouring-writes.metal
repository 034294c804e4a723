// Threads write different parts of one vector, matrix or word. No store may disturb the bytes
// beside it, which another lane is writing.

// RUN: sprue run %s -k components --threads 8 v=zeros:2 --expect v=1,2,3,4,5,6,7,8
// RUN: sprue run %s -k swizzles --threads 4 v=zeros:2 --expect v=10,1,0,11,12,3,2,13
// RUN: sprue run %s -k elements --threads 9 m=zeros:1 --expect m=0,3,6,1,4,7,2,5,8
// RUN: sprue run %s -k packed --threads 3 v=fill:5:9 --expect v=0,1,2,9,9,9,1,2,3,9,9,9,2,3,4
// RUN: sprue run %s -k flags --threads 7 f=fill:8:1 --expect f=1,0,0,1,0,0,1,1
// RUN: sprue run %s -k staged --threads 8 --group-size 8 out=zeros:2 --expect out=7,6,5,4,3,2,1,0

#include <metal_stdlib>
using namespace metal;

kernel void components(device float4 *v, uint i [[thread_position_in_grid]])
{
    v[i / 4][i % 4] = i + 1;
}

kernel void swizzles(device short4 *v, uint i [[thread_position_in_grid]])
{
    device short4 &own = v[i / 2];
    if (i % 2)
        own.wy = short2(10 + i, i);
    else
        own.xz = short2(10 + i, i);
}

kernel void elements(device half3x3 &m, uint i [[thread_position_in_grid]])
{
    m[i % 3][i / 3] = i;
}

kernel void packed(device packed_float3 *v, uint i [[thread_position_in_grid]])
{
    v[2 * i] = float3(0, 1, 2) + i;
}

kernel void flags(device bool *f, uint i [[thread_position_in_grid]])
{
    f[i] = f[i] && i % 3 == 0;
}

kernel void staged(device uchar4 *out, uint t [[thread_index_in_threadgroup]])
{
    threadgroup uchar4 bytes[2];
    bytes[t / 4][t % 4] = t;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (t < 2)
        out[t] = bytes[1 - t].wzyx;
}
