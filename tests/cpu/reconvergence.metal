// Lanes meet again where the source says: a SIMD-group function before a `break` or a `return` sees
// the lanes of that turn, and one after the loop sees them all. Eight lanes have the keys
// 0 1 2 0 1 2 0 1, so the turns take three, three and two lanes.

// DEFINE: %{run} = sprue run %s --threads 8 --group-size 8 out=zeros:8 --print out
// RUN: %{run} -k before_break | FileCheck %s --match-full-lines
// RUN: %{run} -k tested_twice | FileCheck %s --match-full-lines
// RUN: %{run} -k with_flag | FileCheck %s --match-full-lines
// RUN: %{run} -k after_continue | FileCheck %s --match-full-lines
// RUN: %{run} -k in_callee | FileCheck %s --match-full-lines
// RUN: %{run} -k in_macro | FileCheck %s --match-full-lines
// CHECK: out: 803 803 802 803 803 802 803 803

#include <metal_stdlib>
using namespace metal;

#define ARGUMENTS device int *out, uint lane [[thread_index_in_simdgroup]]

bool is_my_turn(uint lane)
{
    return simd_broadcast_first(lane % 3) == lane % 3;
}

kernel void before_break(ARGUMENTS)
{
    int peers;
    while (true) {
        if (is_my_turn(lane)) {
            peers = simd_sum(1);
            break;
        }
    }
    out[lane] = simd_sum(100) + peers;
}

kernel void tested_twice(ARGUMENTS)
{
    int peers = 0;
    for (;;) {
        bool is_mine = is_my_turn(lane);
        if (is_mine)
            peers = simd_sum(1);
        if (is_mine)
            break;
    }
    out[lane] = simd_sum(100) + peers;
}

kernel void with_flag(ARGUMENTS)
{
    int peers = 0;
    bool is_done = false;
    while (!is_done) {
        if (is_my_turn(lane)) {
            peers = simd_sum(1);
            is_done = true;
        }
    }
    out[lane] = simd_sum(100) + peers;
}

kernel void after_continue(ARGUMENTS)
{
    int peers;
    while (true) {
        if (!is_my_turn(lane))
            continue;
        peers = simd_sum(1);
        break;
    }
    out[lane] = simd_sum(100) + peers;
}

int count_peers(uint lane)
{
    for (int turn = 0; turn < 32; turn++)
        if (is_my_turn(lane))
            return simd_sum(1);
    return -1;
}

kernel void in_callee(ARGUMENTS)
{
    int peers = count_peers(lane);
    out[lane] = simd_sum(100) + peers;
}

#define COUNT_THEN_STORE                                                                           \
    int peers;                                                                                     \
    do {                                                                                           \
        if (is_my_turn(lane)) {                                                                    \
            peers = simd_sum(1);                                                                   \
            break;                                                                                 \
        }                                                                                          \
    } while (true);                                                                                \
    out[lane] = simd_sum(100) + peers

kernel void in_macro(ARGUMENTS)
{
    COUNT_THEN_STORE;
}
