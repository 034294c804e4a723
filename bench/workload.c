#include "workload.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

static job add(uint32_t n)
{
    return (job){{n, 1}, {256, 1}, {{FLOAT_OUTPUT, n}, {RANDOM_FLOATS, n}, {RANDOM_FLOATS, n}}};
}

static job reduce(uint32_t n)
{
    return (job){{n, 1}, {256, 1}, {{FLOAT_OUTPUT, n / 256}, {RANDOM_FLOATS, n}}};
}

static job histogram(uint32_t n)
{
    return (job){{n / 16, 1}, {256, 1}, {{UINT_OUTPUT, 256}, {RANDOM_BYTES, n}}};
}

static job matmul(uint32_t n)
{
    argument matrix = {RANDOM_FLOATS, n * n};
    return (job){{n, n}, {16, 16}, {{FLOAT_OUTPUT, n * n}, matrix, matrix, {UINT_CONSTANT, n}}};
}

static job mandelbrot(uint32_t n)
{
    return (job){{n, n}, {16, 16}, {{UINT_OUTPUT, n * n}, {UINT_CONSTANT, n}}};
}

static job blur(uint32_t n)
{
    argument image = {RANDOM_FLOATS, n * n};
    return (job){{n, n}, {16, 16}, {{FLOAT_OUTPUT, n * n}, image, {UINT_CONSTANT, n}}};
}

static job nbody(uint32_t n)
{
    argument bodies = {RANDOM_FLOATS, 4 * n};
    return (job){{n, 1}, {64, 1}, {{FLOAT_OUTPUT, 4 * n}, bodies, {UINT_CONSTANT, n}}};
}

static job softmax(uint32_t rows)
{
    uint32_t columns = 1024, count = rows * columns;
    return (job){{(size_t)rows * 256, 1},
                 {256, 1},
                 {{FLOAT_OUTPUT, count}, {RANDOM_FLOATS, count}, {UINT_CONSTANT, columns}}};
}

const workload workloads[] = {
    {"add", add, 1 << 24, 256},
    {"reduce", reduce, 1 << 24, 4096, .tolerance = 1e-6},
    {"histogram", histogram, 1 << 24, 16384},
    {"matmul", matmul, 512, 48, .tolerance = 1e-5},
    /* Near the set's edge, one fused multiply-add changes when a point escapes. */
    {"mandelbrot", mandelbrot, 1024, 64, .outliers = 0.005},
    {"blur", blur, 2048, 64, .tolerance = 1e-6},
    {"nbody", nbody, 4096, 128, .tolerance = 1e-4},
    {"softmax", softmax, 4096, 4, .tolerance = 1e-5},
    {"softmax_simd", softmax, 4096, 4, .tolerance = 1e-5, .plain_twin = "softmax"},
    {0},
};

const workload *find_workload(const char *name)
{
    for (const workload *each = workloads; each->name; each++)
        if (strcmp(each->name, name) == 0)
            return each;
    return NULL;
}

size_t argument_size(argument of)
{
    size_t count = of.kind == UINT_CONSTANT ? 1 : of.number;
    return of.kind == RANDOM_BYTES ? count : count * sizeof(uint32_t);
}

void *argument_bytes(const job *work, int index)
{
    argument wanted = work->arguments[index];
    void *bytes = allocate(argument_size(wanted));
    unsigned short seed[3] = {1, 2, index};
    if (wanted.kind == UINT_CONSTANT)
        *(uint32_t *)bytes = wanted.number;
    for (size_t i = 0; wanted.kind == RANDOM_FLOATS && i < wanted.number; i++)
        ((float *)bytes)[i] = (float)erand48(seed);
    for (size_t i = 0; wanted.kind == RANDOM_BYTES && i < wanted.number; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)(erand48(seed) * 256);
    return bytes;
}
