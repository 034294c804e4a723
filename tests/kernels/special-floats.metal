// NaNs and infinities steer branches and loops lane by lane, and a compensated sum is not optimised
// away.

// RUN: sprue run %s -k classify -fno-fast-math --threads 6 x=nan,inf,-inf,-0,0.75,-5 out=zeros:6 \
// RUN:   --print out | FileCheck %s --match-full-lines
// CHECK: out: 0 1 0 0 2 0 0 9 3 0 0 9 1 2 0 9 2 0 0 1 3 0 -5 9

// NUMPY: x = np.append(1e8, np.ones(4000)).astype(np.float32)
// RUN: %arrays
// RUN: sprue run %s -k compensated -fno-fast-math --threads 3 x=x.npy out=zeros:3 \
// RUN:   --expect out=100004000,100004000,100004000

#include <metal_stdlib>
using namespace metal;

kernel void classify(device const float *x, device int4 *out, uint i [[thread_position_in_grid]])
{
    const float v = x[i];
    int4 result = 0;
    if (v < 0)
        result.x = 3;
    else if (v > 0)
        result.x = 2;
    else if (v <= 0)
        result.x = 1;
    result.y = v != v ? 1 : v == 0 && 1 / v < 0 ? 2 : 0;
    result.z = isinf(v) ? 0 : int(v);
    for (float f = v; (f < 1 || f > 2) && result.w < 9; f *= 2)
        result.w++;
    out[i] = result;
}

kernel void compensated(device const float *x, device float *out,
                        uint i [[thread_position_in_grid]])
{
    float sum = 0, lost = 0;
    for (uint k = 0; k < 4001; k++) {
        float term = x[(k + i) % 4001] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    out[i] = sum;
}
