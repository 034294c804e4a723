// The lane that takes a lock releases it in the same turn of the loop, or the others of its
// SIMD-group would spin for ever.

// RUN: sprue run %s --threads 200 --group-size 64 --timeout 20 lock=0 total=0 --print total \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: total: 19900

#include <metal_stdlib>
using namespace metal;

kernel void add_locked(device atomic_uint *lock, volatile device uint *total,
                       uint i [[thread_position_in_grid]])
{
    while (true) {
        if (atomic_exchange_explicit(lock, 1, memory_order_relaxed) == 0) {
            *total += i;
            atomic_store_explicit(lock, 0, memory_order_relaxed);
            break;
        }
    }
}
