// Each operation on halves rounds to a half, also in a loop that lanes leave at different times.

// NUMPY: x = rng.uniform(-3, 3, 100).astype(np.float16)
// NUMPY: x[:4] = [60000, -0.0, np.inf, 2047]
// NUMPY: want, third = x.copy(), np.float16(3)
// NUMPY: with np.errstate(all="ignore"):
// NUMPY:     for k in range(9):
// NUMPY:         want = np.where(k <= np.arange(100) % 9, (want + x) / third + want, want)
// RUN: %arrays
// RUN: sprue run %s -fno-fast-math --threads 100 x=x.npy --expect x=want.npy

#include <metal_stdlib>
using namespace metal;

kernel void grow(device half *x, uint i [[thread_position_in_grid]])
{
    half value = x[i];
    for (uint k = 0; k <= i % 9; k++)
        value = (value + x[i]) / 3.0h + value;
    x[i] = value;
}
