// Addresses past 4 GiB, with lanes that are gigabytes apart: by a 64-bit index, and by a 32-bit
// index whose byte offset does not fit in 32 bits.

// RUN: sprue run %s -k bytes --threads 6 data=zeros:5000000008 out=zeros:6 \
// RUN:   --expect out=6,5,4,3,2,1 --print 'data[4999999999:5000000002]' | FileCheck %s
// CHECK: : 0 6 0{{$}}

// RUN: sprue run %s -k words --threads 40 --group-size 40 data=zeros:2200000000 start=2147483630 \
// RUN:   stride=1 out=zeros:1 --expect out=820 --print 'data[2147483647:2147483650]' \
// RUN:   | FileCheck %s --check-prefix=ACROSS
// ACROSS: : 18 19 20{{$}}

// RUN: sprue run %s -k words --threads 40 --group-size 40 data=zeros:2200000000 start=5 \
// RUN:   stride=56000000 out=zeros:1 --expect out=820 --print 'data[2184000004:2184000007]' \
// RUN:   | FileCheck %s --check-prefix=APART
// APART: : 0 40 0{{$}}

#include <metal_stdlib>
using namespace metal;

kernel void bytes(device uchar *data, device uint *out, uint i [[thread_position_in_grid]])
{
    data[i * 1000000000ul] = i + 1;
    threadgroup_barrier(mem_flags::mem_device);
    out[i] = data[(5 - i) * 1000000000ul];
}

kernel void words(device uint *data, constant uint &start, constant uint &stride,
                  device atomic_uint *out, uint i [[thread_position_in_grid]])
{
    data[start + i * stride] = i + 1;
    threadgroup_barrier(mem_flags::mem_device);
    atomic_fetch_add_explicit(out, data[start + (39 - i) * stride], memory_order_relaxed);
}
