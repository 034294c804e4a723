// Three ways in which folding constants or turning a branch round could change a result.

// DEFINE: %{run} = sprue run %s --threads 4 --group-size 4 out=zeros:4 --print out
// RUN: %{run} -k nested_shift | FileCheck %s --check-prefix=SHIFT --match-full-lines
// RUN: %{run} -k certain_return | FileCheck %s --check-prefix=RETURN --match-full-lines
// RUN: %{run} -k store_then_end | FileCheck %s --check-prefix=END --match-full-lines

#include <metal_stdlib>
using namespace metal;

// SHIFT: out: 5 5 5 5
kernel void nested_shift(device int *out, uint i [[thread_position_in_grid]])
{
    out[i] = 5 >> (1u << 39u);
}

// RETURN: out: 2 2 2 2
kernel void certain_return(device int *out, uint i [[thread_position_in_grid]])
{
    bool is_done = false;
    for (uint turn = 0; !is_done; turn++) {
        if (turn >= i % 2) {
            bool always = true;
            out[i] = simd_max(1);
            if (always)
                out[i] = simd_sum(1);
            if (always)
                return;
            is_done = true;
        }
    }
}

// END: out: 0 0 70 71
kernel void store_then_end(device int *out, uint t [[thread_position_in_threadgroup]])
{
    threadgroup int left[2];
    if (t >= 2) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        out[t] = left[t - 2];
    } else {
        left[t] = 70 + t;
    }
}
