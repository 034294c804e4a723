// An array of structs with fields of every size, read and written whole and under divergence.

// NUMPY: n = 203
// NUMPY: fields = [("position", "3f4"), ("age", "f2"), ("alive", "?"), ("kind", "i1"),
// NUMPY:           ("velocity", "4f4"), ("id", "u8"), ("tint", "4u1"), ("spare", "u4")]
// NUMPY: p = np.zeros(n, fields)
// NUMPY: for name in p.dtype.names:
// NUMPY:     p[name] = rng.integers(0, 2 if name == "alive" else 60, p[name].shape)
// NUMPY: q, live = p[::-1].copy(), p["alive"][::-1]
// NUMPY: q["position"][live] += q["velocity"][live, 2::-1] * 0.5
// NUMPY: q["age"][live] += 0.25
// NUMPY: q["kind"][live] *= -2
// NUMPY: q["id"][live] <<= 37
// NUMPY: q["tint"][live] = q["tint"][live][:, [2, 1, 0, 3]]
// NUMPY: q["alive"] &= q["position"][:, 1] < 50
// NUMPY: p.tofile("before.bin"), q.tofile("want.bin")
// RUN: %arrays
// RUN: sprue run %s --threads 203 before=before.bin after=zeros:203 --save after=got.bin
// RUN: cmp got.bin want.bin

#include <metal_stdlib>
using namespace metal;

struct Particle {
    packed_float3 position;
    half age;
    bool alive;
    char kind;
    float4 velocity;
    ulong id;
    uchar4 tint;
    uint spare;
};
static_assert(sizeof(Particle) == 48 && alignof(Particle) == 16, "as the host lays it out");

Particle advanced(Particle p, float seconds = 0.5f)
{
    p.position += p.velocity.zyx * seconds;
    p.age += 0.25h;
    p.kind *= -2;
    p.id <<= 37;
    p.tint.rb = p.tint.br;
    p.alive = p.position.y < 50;
    return p;
}

kernel void advance(device const Particle *before, device Particle *after,
                 uint i [[thread_position_in_grid]], uint n [[threads_per_grid]])
{
    Particle p = before[i];
    after[n - 1 - i] = p.alive ? advanced(p) : p;
}
