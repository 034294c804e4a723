// Each vertex blends matrices that it picks from a table, and then indexes the results at run time.

// NUMPY: bones = rng.standard_normal((6, 4, 4), np.float32)
// NUMPY: points = rng.standard_normal((90, 3), np.float32)
// NUMPY: joints = rng.integers(0, 6, (90, 4), np.uint8)
// NUMPY: weights = rng.integers(0, 3, (90, 4), np.uint8) * 100
// NUMPY: columns = np.einsum("nj,njcr->ncr", weights / 255, bones[joints])
// NUMPY: moved = np.einsum("ncr,nc->nr", columns, np.append(points, np.ones((90, 1)), 1))
// NUMPY: i = np.arange(90)
// NUMPY: moved[i, i % 4] = columns[i, i % 3, i // 3 % 3]
// NUMPY: want = moved.astype(np.float32)
// RUN: %arrays
// RUN: sprue run %s --threads 90 skeleton=bones.npy points=points.npy joints=joints.npy \
// RUN:   weights:uchar=weights.npy out=zeros:90 --expect out=want.npy --atol 1e-5

#include <metal_stdlib>
using namespace metal;

struct Skeleton {
    array<float4x4, 6> bones;
};

kernel void skin(constant Skeleton &skeleton, device const packed_float3 *points,
                 device const uchar4 *joints, device const uint *weights, device float4 *out,
                 uint i [[thread_position_in_grid]])
{
    const float4 weight = unpack_unorm4x8_to_float(weights[i]);
    float4x4 blend(0);
    for (int j = 0; j < 4; j++)
        if (weight[j] > 0)
            blend += skeleton.bones[joints[i][j]] * weight[j];
    float4 moved = blend * float4(points[i], 1);
    float3x3 turn = transpose(float3x3(blend[0].xyz, blend[1].xyz, blend[2].xyz));
    moved[i % 4] = turn[i / 3 % 3][i % 3];
    out[i] = moved;
}
