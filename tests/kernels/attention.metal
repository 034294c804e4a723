// Causal attention over half inputs with SIMD-group matrices and a running softmax. Each SIMD-group
// has eight queries, and loops a different number of times.

// NUMPY: q, k, v = rng.standard_normal((3, 64, 8)).astype(np.float16)
// NUMPY: weights = np.tril(np.exp(q.astype(float) @ k.T.astype(float) / 4))
// NUMPY: want = (weights / weights.sum(1, keepdims=True) @ v).astype(np.float32)
// RUN: %arrays
// RUN: sprue run %s --groups 2 --group-size 32,4 q=q.npy k=k.npy v=v.npy out=zeros:512 \
// RUN:   --expect out=want.npy --atol 2e-3

#include <metal_stdlib>
using namespace metal;

kernel void attend(device const half *q, device const half *k, device const half *v,
                   device float *out, uint2 p [[thread_position_in_threadgroup]],
                   uint2 group [[threadgroup_position_in_grid]])
{
    threadgroup float all_scores[4][64], all_scales[4][64];
    threadgroup half all_weights[4][64];
    threadgroup float *scores = all_scores[p.y], *scales = all_scales[p.y];
    threadgroup half *weights = all_weights[p.y];
    const uint first = (group.x * 4 + p.y) * 8, row = p.x / 4, column = p.x % 4 * 2;

    simdgroup_half8x8 queries, keys, values, chances;
    simdgroup_float8x8 product, scale, sum(0.0f);
    simdgroup_load(queries, q + first * 8);
    float top = -INFINITY, total = 0;
    for (uint start = 0; start <= first; start += 8) {
        simdgroup_load(keys, k, 8, ulong2(0, start), true);
        simdgroup_multiply_accumulate(product, queries, keys, simdgroup_float8x8(0.0f));
        simdgroup_store(product, scores);
        simdgroup_barrier(mem_flags::mem_threadgroup);

        float2 score = ((threadgroup float2 *)scores)[p.x] / 4;
        score = select(score, float2(-INFINITY), start + column + uint2(0, 1) > first + row);
        float next_top = max(top, quad_max(max(score.x, score.y))), fade = exp(top - next_top);
        float2 weight = exp(score - next_top);
        total = total * fade + quad_sum(weight.x + weight.y);
        top = next_top;
        ((threadgroup half2 *)weights)[p.x] = half2(weight);
        ((threadgroup float2 *)scales)[p.x] = fade * float2(column + uint2(0, 1) == row);
        simdgroup_barrier(mem_flags::mem_threadgroup);

        simdgroup_load(scale, scales);
        simdgroup_load(chances, weights);
        simdgroup_load(values, v + start * 8);
        simdgroup_multiply(sum, scale, sum);
        simdgroup_multiply_accumulate(sum, chances, values, sum);
        simdgroup_barrier(mem_flags::mem_threadgroup);
    }
    simdgroup_store(sum, scores);
    simdgroup_barrier(mem_flags::mem_threadgroup);
    ((device float2 *)out)[first * 4 + p.x] = ((threadgroup float2 *)scores)[p.x] / total;
}
