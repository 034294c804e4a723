constant float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

kernel void blur(global float *restrict blurred, global const float *restrict image, int n)
{
    int px = get_global_id(0), py = get_global_id(1);
    float sum = 0;
#pragma unroll
    for (int dy = -2; dy <= 2; dy++) {
#pragma unroll
        for (int dx = -2; dx <= 2; dx++) {
            int x = clamp(px + dx, 0, n - 1), y = clamp(py + dy, 0, n - 1);
            sum += weights[dy + 2] * weights[dx + 2] * image[y * n + x];
        }
    }
    blurred[py * n + px] = sum;
}
