// A median filter on bytes through a tile with a border, and clamped and wrapped neighbours read
// straight from the image. The grid is no multiple of the group, and the rows have a pitch.

// NUMPY: image = rng.integers(0, 256, (27, 48), np.uint8)
// NUMPY: visible = image[:, :43]
// NUMPY: windows = np.lib.stride_tricks.sliding_window_view(np.pad(visible, 1, "edge"), (3, 3))
// NUMPY: median = np.median(windows, (2, 3)).astype(np.uint8)
// NUMPY: wrapped = np.roll(visible, (1, -2), (0, 1)).astype(np.int16)
// NUMPY: edges = windows[..., 1, 2] - wrapped - windows[..., 0, 0]
// RUN: %arrays
// RUN: sprue run %s --threads 43,27 --group-size 16,8 image=image.npy pitch=48 median=zeros:1161 \
// RUN:   edges=zeros:1161 --expect median=median.npy --expect edges=edges.npy
// RUN: sprue run %s --threads 43,27 --group-size 7,5 image=image.npy pitch=48 median=zeros:1161 \
// RUN:   edges=zeros:1161 --expect median=median.npy --expect edges=edges.npy

#include <metal_stdlib>
using namespace metal;

kernel void filter(device const uchar *image, constant int &pitch, device uchar *median,
                   device short *edges, ushort2 p [[thread_position_in_grid]],
                   ushort2 t [[thread_position_in_threadgroup]],
                   ushort2 group [[threads_per_threadgroup]], ushort2 size [[threads_per_grid]])
{
    auto at = [=](int2 q) {
        q = clamp(q, int2(0), int2(size) - 1);
        return image[q.y * pitch + q.x];
    };
    threadgroup uchar tile[10][18];
    for (int y = t.y; y < group.y + 2; y += group.y)
        for (int x = t.x; x < group.x + 2; x += group.x)
            tile[y][x] = at(int2(p - t) + int2(x, y) - 1);
    threadgroup_barrier(mem_flags::mem_threadgroup);

    uchar sorted[9];
    for (int n = 0; n < 9; n++) {
        uchar value = tile[t.y + n / 3][t.x + n % 3];
        int k = n;
        for (; k > 0 && sorted[k - 1] > value; k--)
            sorted[k] = sorted[k - 1];
        sorted[k] = value;
    }
    median[p.y * size.x + p.x] = sorted[4];

    int2 here = int2(p), around = (here + int2(2, -1) + int2(size)) % int2(size);
    edges[p.y * size.x + p.x] = at(here + int2(1, 0)) - at(around) - at(here - 1);
}
