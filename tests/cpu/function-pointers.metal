// Each thread calls through a pointer that it chooses, from a condition and from a table. A null
// pointer is a fault.

// RUN: sprue run %s --threads 4 choices=0,1,2,0 out=zeros:4 --print out \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: out: 11 14 196 10

// RUN: sprue run %s --threads 4 choices=0,3,2,0 out=zeros:4 2> %t.err; test $? -eq 1
// RUN: FileCheck %s --check-prefix=NULL < %t.err
// NULL: error: {{.*}}[kernel-fault]

#include <metal_stdlib>
using namespace metal;

int next(int x) { return x + 1; }
int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }

using operation = int (*)(int);

kernel void apply(device const uint *choices, device int *out, uint i [[thread_position_in_grid]])
{
    operation first = i % 2 ? next : twice;
    operation table[] = {next, twice, square, nullptr};
    out[i] = table[choices[i]](first(i + 5));
}
