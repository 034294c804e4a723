// Adds two arrays.
#include <metal_stdlib>
using namespace metal;

kernel void add(device float *sum, device const float *a, device const float *b,
                uint i [[thread_position_in_grid]])
{
    sum[i] = a[i] + b[i];
}
