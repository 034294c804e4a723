// Constants at program scope, function constants, and what a compiler would fold to poison.

#include <metal_stdlib>
using namespace metal;

constant float3 halves = float3(2, 4, 6) / 2;
constant float4 mixed = float4(halves.zyx, halves.g);
constant float2x2 turn = {{0, 1}, {-1, 0}};
constant float root = sqrt(mixed.x * 3);

template <class T> constexpr constant T powers[3] = {1, 10, 100};

struct Limits {
    static constant const int most = 8; // never defined outside the class
};
int read(constant int &value) { return value; }

// RUN: sprue run %s -k tables --threads 1 out=zeros:2 --expect out=3,2,1,2,-2,3,10,8
kernel void tables(device float4 *out, uint i [[thread_position_in_grid]])
{
    out[0] = mixed;
    out[1] = float4((turn * mixed.xy).x, root, powers<half>[i + 1], read(Limits::most));
}

constant int4 settings [[function_constant(3)]];
constant int where [[function_constant(9)]];
constant int2 doubled = settings.wz * 2;
constant bool is_shifted = doubled.x > 0;

// RUN: sprue run %s -k derived --constant settings=1,2,3,4 --constant where=5 --threads 1 \
// RUN:   out=zeros:1 shift=100 --expect out=108,106
// RUN: sprue run %s -k derived --constant settings=1,2,3,-4 --constant where=5 --threads 1 \
// RUN:   out=zeros:1 --expect out=-8,6
kernel void derived(device int2 *out [[buffer(where + 1)]],
                    constant int &shift [[buffer(0), function_constant(is_shifted)]])
{
    *out = is_shifted ? doubled + shift : doubled;
}

constant uint too_far = 33;
constant uint folded = 1u << too_far;

// The last two may be any value, but the other operand of `|` must survive them.
// RUN: sprue run %s -k undefined --threads 1 out=zeros:8 \
// RUN:   --expect out=2,2,-4,2147483647,0,0,-1,-1
kernel void undefined(device int *out)
{
    const int local = 1 << 33;
    out[0] = local;
    out[1] = folded;
    out[2] = -16 >> 66;
    out[3] = int(1e20);
    out[4] = uint(-5.0);
    out[5] = int(NAN);
    out[6] = 5 / 0 | -1;
    out[7] = INT_MIN / -1 | -1;
}
