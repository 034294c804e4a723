// A table that is computed from a function constant, and indexed at run time.

// RUN: sprue run %s --constant scale=3 --threads 4 out=zeros:4 --print out \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: out: 10 13 16 19

#include <metal_stdlib>
using namespace metal;

constant int scale [[function_constant(0)]];
constant int steps[4] = {0, scale, 2 * scale, 3 * scale};
constant int zeros[4] = {};

kernel void look_up(device int *out, uint i [[thread_position_in_grid]])
{
    out[i] = 10 + steps[i] + zeros[3 - i];
}
