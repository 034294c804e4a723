#define MAX_STEPS 256

kernel void mandelbrot(global uint *restrict steps, uint n)
{
    uint px = get_global_id(0), py = get_global_id(1);
    float cx = px * (3.0f / n) - 2.0f, cy = py * (3.0f / n) - 1.5f;
    float x = 0, y = 0;
    uint step = 0;
    while (step < MAX_STEPS && x * x + y * y <= 4.0f) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        step++;
    }
    steps[py * n + px] = step;
}
