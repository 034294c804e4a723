// What Apple's built-in vectors do, and C++ classes do only with help.

#include <metal_stdlib>
using namespace metal;

struct Pixel {
    float3 rgb; // named like a swizzle
};

// RUN: sprue run %s -k swizzles --threads 1 out=zeros:5 \
// RUN:   --expect out=1,2,31,40,9,7,8,41,1,5,6,0,1,1,22,12,8,7,9,41
kernel void swizzles(device float4 *out)
{
    float4 v(1, 2, 3, 4);
    v.wzy.xy = float2(40, 30);
    v.bgr.r += 1;
    out[0] = v;

    int i = 0;
    v.wx[++i] = 9;
    v.yz = v.yz.xx + float2(5, 6);
    v.zw.y++;
    out[1] = v;

    Pixel pixel = {float3(0)};
    pixel.rgb.g = 5;
    pixel.rgb.bg.r = 6;
    pixel.rgb[0] = i;
    out[2] = float4(pixel.rgb, 0);

    float2 pairs[2] = {float2(1), float2(2)};
    pairs[i++].yx += float2(10, 20);
    out[3] = float4(pairs[0], pairs[1]);

    out[4] = v;
    out[4].rgb = out[4].bgr;
}

// RUN: sprue run %s -k constructors --threads 1 out=zeros:6 \
// RUN:   --expect out=3,3,3,3,3,0,0,0,0,0,0,0,1,2,3,1,1,2,5,5,1,2,3,4
kernel void constructors(device float4 *out)
{
    out[0] = float4(3);
    out[1] = float4{3};
    out[2] = {};
    out[3] = float4(1, half2(2, 3), true);
    out[4] = float4(float2(1, 2), 5.0f);
    out[5] = float4{packed_float2(1, 2), 3, 4};
}

// A lane is not promoted, so it wraps, and so does a count, at its own width.
// RUN: sprue run %s -k narrow_lanes --threads 1 in=200,3,9,1 out=zeros:3 \
// RUN:   --expect out=144,6,18,2,144,6,18,2,100,1,4,0
kernel void narrow_lanes(constant uchar4 &in, device uchar4 *out)
{
    out[0] = in + in;
    out[1] = in << in.z;
    out[2] = in;
    out[2] >>= int4(1);
}

// RUN: sprue run %s -k choices --threads 2 fixed=1,2,3 stored=4,5,6 out=zeros:6 \
// RUN:   --expect out=4,5,6,0,0,0,9,9,9,1,2,3,1,2,3,4,5,6
kernel void choices(constant float3 &fixed, device const packed_float3 &stored, device float3 *out,
                    uint i [[thread_position_in_grid]])
{
    out[3 * i] = i ? fixed : stored;
    out[3 * i + 1] = i ? fixed : float3(0);
    float3 nine = 9;
    out[3 * i + 2] = i ? stored : nine;
}

template <class T, class U> T convert(U value) { return static_cast<T>(value); }

// 257 is a half, and rounds to 256 as a bfloat.
// RUN: sprue run %s -k short_floats --threads 1 in=257 out=zeros:4 --expect out=256,256,256,257
kernel void short_floats(constant half &in, device float *out)
{
    out[0] = half(bfloat(in));
    out[1] = (half)convert<bfloat>(in);
    out[2] = half2(bfloat2(in)).y;
    out[3] = convert<float>(in);
}

struct Colour {
    float3 value;
    Colour(float3 value) : value(value) {}
    operator float3() const { return value; }
};

float red_of(int times, Colour colour) { return times * colour.value.r; }

// RUN: sprue run %s -k conversions --threads 1 out=zeros:4 --expect out=1,14,5,0.25
kernel void conversions(device float *out)
{
    out[0] = red_of(2, 0.5);
    out[1] = red_of(2, packed_float3(7, 8, 9));
    out[2] = length(Colour(float3(3, 0, 4)));
    Colour grey = 0.25;
    out[3] = grey.value.b;
}

// RUN: sprue run %s -k volatiles --threads 1 data=iota:2 --expect data=4,5,9,8,7,6,12,11
kernel void volatiles(volatile device int4 *data)
{
    data[0] = data[1];
    data[0].zw = int2(9, 8);
    int4 copy = *data;
    data[1].xy = data[1].wz;
    data[1] += int4(0, 0, copy.y + 1, copy.r);
}

// RUN: sprue run %s -k matrices --threads 1 m=1,2,3,4 out=zeros:5 \
// RUN:   --expect out=3,4,21,43,14,20,-1,-2,1,0
kernel void matrices(constant float2x2 &m, device float2 *out)
{
    constant float2 &column = m[1];
    out[0] = column;
    out[1] = float2(1, 10);
    out[1] *= m;
    float2x2 square = m;
    square *= m;
    out[2] = (2 * square)[0];
    out[3] = float2((-half2x2(m)).columns[0]);
    out[4] = float2(m == float2x2({1, 2}, {3, 4}), m != m);
}
