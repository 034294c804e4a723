// Indices that pass the end of an 8-, 16- or 32-bit range partway through a SIMD-group, or that are
// wild in the lanes that skip the access.

// NUMPY: a = rng.integers(0, 1 << 20, 65536, np.uint32)
// NUMPY: i = np.arange(96)
// NUMPY: columns = [a[(i + 251) % 256], a[(i + 65531) % 65536], a[(i + 251) % 256],
// NUMPY:            a[i - 5] * (i >= 5), a[i - 5] * (i >= 5), a[i] * (i < 5), a[i + (i >= 5)], a[i],
// NUMPY:            (a[i - 5] + a[i - 4]) * (i >= 5), sum(a[i + k] * (i + k >= 5) for k in (0, 3, 6))]
// NUMPY: want = np.stack(columns, 1).astype(np.uint32)
// RUN: %arrays
// RUN: sprue run %s --threads 96 --group-size 32 a=a.npy five=5 out=zeros:96 --expect out=want.npy
// RUN: sprue run %s --threads 96 --group-size 40 a=a.npy five=5 out=zeros:96 --expect out=want.npy

#include <metal_stdlib>
using namespace metal;

kernel void wrap(device const uint *a, constant uint &five, device uint (*out)[10],
                 uint i [[thread_position_in_grid]])
{
    const uint below_zero = i - five;
    const int past_int = int(i + 0x80000000u - five);
    out[i][0] = a[uchar(below_zero)];
    out[i][1] = a[ushort(below_zero)];
    out[i][2] = a[char(i + 128 - five) + 128];
    out[i][3] = below_zero < 1000 ? a[below_zero] : 0;
    out[i][4] = past_int < 0 ? a[long(past_int) + 0x80000000l] : 0;
    out[i][5] = past_int > 0 ? a[long(past_int) - 0x7ffffffbl] : 0;
    out[i][6] = a[i + 1 - ((ulong(below_zero) + 5) >> 32)];
    out[i][7] = (a + 5)[int(below_zero)];
    out[i][8] = i >= five ? a[below_zero] + a[below_zero + 1] : 0;

    uint sum = 0;
    for (uint cursor = below_zero, turn = 0; turn < five - 2; turn++, cursor += 3)
        if (cursor < 1000)
            sum += a[cursor + five];
    out[i][9] = sum;
}
