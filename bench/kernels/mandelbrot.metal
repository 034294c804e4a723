// Counts the steps until each point escapes.
#include <metal_stdlib>
using namespace metal;

#define MAX_STEPS 256

kernel void mandelbrot(device uint *steps, constant uint &n, uint2 p [[thread_position_in_grid]])
{
    float2 c = float2(p) * (3.0f / n) - float2(2.0f, 1.5f);
    float x = 0, y = 0;
    uint step = 0;
    while (step < MAX_STEPS && x * x + y * y <= 4.0f) {
        float next_x = x * x - y * y + c.x;
        y = 2.0f * x * y + c.y;
        x = next_x;
        step++;
    }
    steps[p.y * n + p.x] = step;
}
