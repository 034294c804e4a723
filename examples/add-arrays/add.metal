#include <metal_stdlib>
using namespace metal;

kernel void add_arrays(device const float *left, device const float *right, device float *sum,
                       uint i [[thread_position_in_grid]])
{
    sum[i] = left[i] + right[i];
}
