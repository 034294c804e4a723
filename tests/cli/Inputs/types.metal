// Kernels that leave their arguments alone, or nearly, so that tests see what the command does.
#include <metal_stdlib>
using namespace metal;

struct Particle {
    uchar kind;
    float3 place;
    half2 spin;
    long id;
};

struct Flags {
    uint low : 3;
    int high : 7;
    bool on;
};

struct Word {
    union {
        uint whole;
        ushort halves[2];
    };
};

struct Pair {
    float first, second;
};

kernel void keep(device bool *b, device char *c, device uchar *uc, device short *s,
                 device ushort *us, device int *i, device uint *u, device long *l, device ulong *ul,
                 device half *h, device bfloat *bf, device float *f, device float3 *f3,
                 device packed_float3 *p3, device float4 *f4, device float2x3 *m,
                 device Particle *particles, device Flags *flags, device Word *words,
                 device Pair *pairs, device atomic_uint *counter, device void *raw)
{
}

kernel void twice(device float *data, uint i [[thread_position_in_grid]])
{
    data[i] *= 2;
}

kernel void advance(device Particle *particles, uint i [[thread_position_in_grid]])
{
    particles[i].place += float3(particles[i].spin.x, particles[i].spin.y, particles[i].kind);
    particles[i].id += 1L << 40;
}

kernel void decode(constant Flags &flags, device int *out)
{
    out[0] = flags.low;
    out[1] = flags.high;
    out[2] = flags.on;
}
