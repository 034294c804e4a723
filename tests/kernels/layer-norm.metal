// Normalises rows of bfloat and of half through one template, with a reduction whose barriers are
// in a function that is called twice, and a function constant that removes an argument.

// NUMPY: x = (rng.integers(-64, 64, (9, 1000)) / 16).astype(np.float32)
// NUMPY: gain = rng.standard_normal(1000, np.float32)
// NUMPY: plain = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
// NUMPY: scaled = plain * gain
// NUMPY: halves, bfloats = x.astype(np.float16), (x.view(np.uint32) >> 16).astype(np.uint16)
// RUN: %arrays
// RUN: sprue run %s -k norm_half --groups 9 --group-size 100 --constant has_gain=1 x=halves.npy \
// RUN:   gain=gain.npy out=zeros:2250 --expect out=scaled.npy --atol 1e-5
// RUN: sprue run %s -k norm_bfloat --groups 9 --group-size 1024 --constant has_gain=0 \
// RUN:   x:ushort=bfloats.npy out=zeros:2250 --expect out=plain.npy --atol 1e-5

#include <metal_stdlib>
using namespace metal;

constant bool has_gain [[function_constant(3)]];

struct Position {
    uint t, threads;
};

float group_mean(float4 sums, threadgroup float *scratch, Position at)
{
    float sum = simd_sum(dot(sums, float4(1)));
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (simd_is_first())
        scratch[at.t / 32] = sum;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    sum = 0;
    for (uint s = 0; s * 32 < at.threads; s++)
        sum += scratch[s];
    return sum / 1000;
}

template <typename T>
kernel void norm(device const vec<T, 4> *x, device float4 *out,
                 constant float4 *gain [[function_constant(has_gain)]],
                 uint row [[threadgroup_position_in_grid]],
                 uint t [[thread_position_in_threadgroup]],
                 uint threads [[threads_per_threadgroup]])
{
    threadgroup float scratch[32];
    const Position at = {t, threads};
    x += row * 250;
    float4 sum = 0, squares = 0;
    for (uint i = t; i < 250; i += threads)
        sum += float4(x[i]);
    const float mean = group_mean(sum, scratch, at);
    for (uint i = t; i < 250; i += threads)
        squares += (float4(x[i]) - mean) * (float4(x[i]) - mean);
    const float scale = rsqrt(group_mean(squares, scratch, at) + 1e-5f);
    for (uint i = t; i < 250; i += threads)
        out[row * 250 + i] = (float4(x[i]) - mean) * scale * (has_gain ? gain[i] : 1.0f);
}

template [[host_name("norm_half")]] kernel decltype(norm<half>) norm<half>;
template [[host_name("norm_bfloat")]] kernel decltype(norm<bfloat>) norm<bfloat>;
