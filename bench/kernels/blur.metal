// A 5 by 5 binomial blur of a square image, clamped at the edges.
#include <metal_stdlib>
using namespace metal;

constant float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

kernel void blur(device float *blurred, device const float *image, constant int &n,
                 uint2 p [[thread_position_in_grid]])
{
    float sum = 0;
#pragma unroll
    for (int dy = -2; dy <= 2; dy++) {
#pragma unroll
        for (int dx = -2; dx <= 2; dx++) {
            int x = clamp(int(p.x) + dx, 0, n - 1), y = clamp(int(p.y) + dy, 0, n - 1);
            sum += weights[dy + 2] * weights[dx + 2] * image[y * n + x];
        }
    }
    blurred[p.y * n + p.x] = sum;
}
