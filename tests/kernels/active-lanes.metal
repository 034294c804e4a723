// Which lanes a SIMD-group function sees, where an optimiser would merge or split branches.
// Each kernel stores the mask of the active lanes.

// RUN: sprue run %s -k equal_arms --threads 6 out=zeros:6 --expect out=21,42,21,42,21,42
// RUN: sprue run %s -k shared_else --threads 6 out=zeros:6 --expect out=23,23,23,40,23,40
// RUN: sprue run %s -k after_continue --threads 6 out=zeros:6 --expect out=72,81,99,72,81,99

#include <metal_stdlib>
using namespace metal;

uint active() { return uint(simd_vote::vote_t(simd_active_threads_mask())); }

kernel void equal_arms(device uint *out, uint i [[thread_position_in_grid]])
{
    if (i % 2)
        out[i] = active();
    else
        out[i] = active();
}

kernel void shared_else(device uint *out, uint i [[thread_position_in_grid]])
{
    if (i > 1 && i % 2)
        out[i] = active();
    else
        out[i] = active();
}

kernel void after_continue(device uint *out, uint i [[thread_position_in_grid]])
{
    uint turn = 0;
    while (turn < 3) {
        if (turn++ == i % 3)
            continue;
        out[i] += active();
    }
}
