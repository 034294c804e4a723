// A lock that lanes in step can share, as its holder releases it in the same turn of the loop; and
// a reduction that the last group to finish completes.

// RUN: sprue run %s -k locked --threads 1000 --group-size 96 --timeout 60 lock=0 total=0 \
// RUN:   --expect total=499500
// RUN: sprue run %s -k last_group --groups 200 --group-size 32 --timeout 60 finished=0 \
// RUN:   partial=zeros:200 total=0 --expect total=20476800

#include <metal_stdlib>
using namespace metal;

void fence()
{
    atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device);
}

kernel void locked(device atomic_uint *lock, coherent(device) device uint *total,
                   uint i [[thread_position_in_grid]])
{
    for (bool done = false; !done;) {
        if (atomic_exchange_explicit(lock, 1, memory_order_relaxed) == 0) {
            fence();
            *total += i;
            fence();
            atomic_store_explicit(lock, 0, memory_order_relaxed);
            done = true;
        }
    }
}

kernel void last_group(device atomic_uint *finished, volatile device uint *partial,
                       device uint &total, uint i [[thread_position_in_grid]],
                       uint t [[thread_position_in_threadgroup]],
                       uint group [[threadgroup_position_in_grid]],
                       uint groups [[threadgroups_per_grid]])
{
    threadgroup bool last;
    uint sum = simd_sum(i);
    if (t == 0) {
        partial[group] = sum;
        fence();
        last = atomic_fetch_add_explicit(finished, 1, memory_order_relaxed) == groups - 1;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (!last)
        return;
    fence();
    sum = 0;
    for (uint g = t; g < groups; g += 32)
        sum += partial[g];
    sum = simd_sum(sum);
    if (t == 31)
        total = sum;
}
