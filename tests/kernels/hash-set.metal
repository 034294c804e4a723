// Threads insert keys into an open-addressed table. Exactly one wins each distinct key, also among
// the lanes of one SIMD-group.

// NUMPY: keys = rng.integers(1, 700, 20000, np.uint32).repeat(2)
// NUMPY: want = (np.bincount(keys, minlength=700) > 0).astype(np.uint32)
// RUN: %arrays
// RUN: sprue run %s --threads 40000 --timeout 60 keys=keys.npy table=zeros:1024 wins=zeros:700 \
// RUN:   --expect wins=want.npy

#include <metal_stdlib>
using namespace metal;

kernel void insert(device const uint *keys, device atomic_uint *table, device atomic_uint *wins,
                   uint i [[thread_position_in_grid]])
{
    const uint key = keys[i];
    for (uint slot = key * key % 1024;;) {
        uint found = 0;
        if (atomic_compare_exchange_weak_explicit(&table[slot], &found, key, memory_order_relaxed,
                                                  memory_order_relaxed)) {
            atomic_fetch_add_explicit(&wins[key], 1, memory_order_relaxed);
            return;
        }
        if (found == key)
            return;
        if (found != 0)
            slot = (slot + 1) % 1024;
    }
}
