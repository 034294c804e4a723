// Pointers as values: compared, subtracted, null in some lanes, aligned through integers, swapped
// in a loop, kept in arrays and returned as references.

// NUMPY: i = np.arange(70)
// NUMPY: a, b = rng.integers(0, 100, (2, 128), np.int32)
// NUMPY: want = np.stack([np.where(i % 3, a[i], -1), (i + 3) // 4 * 4,
// NUMPY:                  np.where(i % 5 % 2, b[i], a[i]),
// NUMPY:                  np.choose(i % 3, [a[i], b[i + 1], a[i + 2]]),
// NUMPY:                  np.where(a[i] < b[i], 1000 * b[i], a[i]),
// NUMPY:                  [np.argmax(np.append(a[k:], 99) > 89) for k in i]], 1).astype(np.int32)
// RUN: %arrays
// RUN: sprue run %s --threads 70 a=a.npy b=b.npy out=zeros:70 --expect out=want.npy

#include <metal_stdlib>
using namespace metal;

thread int &smaller(thread int &x, thread int &y) { return x < y ? x : y; }

kernel void pointers(device const int *a, device const int *b, device int (*out)[6],
                     uint i [[thread_position_in_grid]])
{
    device const int *maybe = i % 3 ? &a[i] : nullptr;
    out[i][0] = maybe ? *maybe : -1;

    auto aligned = (device const int *)((reinterpret_cast<ulong>(a + i) + 15) & ~15ul);
    out[i][1] = aligned - a;

    device const int *front = a, *back = b;
    for (uint k = 0; k < i % 5; k++) {
        auto was = front;
        front = back;
        back = was;
    }
    out[i][2] = front[i];

    device const int *rows[] = {a, b + 1, a + 2};
    out[i][3] = rows[i % 3][i];

    int x = a[i], y = b[i];
    smaller(x, y) = 0;
    out[i][4] = x + 1000 * y;

    device const int *p = a + i, *end = a + 128;
    while (p != end && *p <= 89)
        ++p;
    out[i][5] = p - &a[i];
}
