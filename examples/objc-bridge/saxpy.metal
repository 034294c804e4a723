#include <metal_stdlib>
using namespace metal;

kernel void saxpy(device const float *x, device float *y, constant float &scale,
                  uint i [[thread_position_in_grid]])
{
    y[i] += scale * x[i];
}
