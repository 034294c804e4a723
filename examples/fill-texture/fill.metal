#include <metal_stdlib>
using namespace metal;

// Marks each texel with the number of threads in the group that wrote it.
kernel void fill(texture2d<uint, access::write> image, uint2 at [[thread_position_in_grid]],
                 uint2 group_size [[threads_per_threadgroup]])
{
    // Only whole groups reach past the edges.
    if (at.x < image.get_width() && at.y < image.get_height())
        image.write(group_size.x * group_size.y, at);
}
