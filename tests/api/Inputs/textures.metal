#include <metal_stdlib>
using namespace metal;

kernel void read_bytes(texture2d<float, access::read> image, device int4 *out,
                       uint i [[thread_position_in_grid]])
{
    out[i] = int4(round(255 * image.read(uint2(i, 0))));
}

kernel void paint(texture2d<float, access::write> image, uint i [[thread_position_in_grid]])
{
    image.write(float4(1, 0, 0.2f, 0.4f), uint2(i, 1));
}

kernel void invert(texture2d<float, access::read_write> image)
{
    image.write(1 - image.read(uint2(0)), uint2(0));
}
