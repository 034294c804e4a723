// Each group sorts its keys a bit at a time, ranking them with ballots.

// NUMPY: keys = rng.integers(0, 1 << 16, (5, 96), np.uint16)
// NUMPY: want = np.sort(keys)
// RUN: %arrays
// RUN: sprue run %s --groups 5 --group-size 96 keys=keys.npy staged=uninit:96 \
// RUN:   --expect keys=want.npy

#include <metal_stdlib>
using namespace metal;

kernel void radix_sort(device ushort *keys, threadgroup ushort *staged,
                       uint i [[thread_position_in_grid]], ushort t [[thread_index_in_threadgroup]],
                       ushort lane [[thread_index_in_simdgroup]],
                       ushort simd [[simdgroup_index_in_threadgroup]],
                       ushort simds [[simdgroups_per_threadgroup]])
{
    threadgroup uchar zeros[32];
    ushort key = keys[i];
    for (short bit = 0; bit < 16; bit++) {
        bool clear = extract_bits(key, bit, 1) == 0;
        uint votes = uint(simd_vote::vote_t(simd_ballot(clear)));
        if (simd_is_first())
            zeros[simd] = popcount(votes);
        threadgroup_barrier(mem_flags::mem_threadgroup);
        ushort rank = popcount(votes & ((1u << lane) - 1)), all_zeros = 0;
        for (ushort s = 0; s < simds; s++) {
            rank += s < simd ? zeros[s] : 0;
            all_zeros += zeros[s];
        }
        staged[clear ? rank : all_zeros + t - rank] = key;
        threadgroup_barrier(mem_flags::mem_threadgroup);
        key = staged[t];
    }
    keys[i] = key;
}
