#include <metal_stdlib>
using namespace metal;

// RUN: sprue run %s -k count --threads 37,5 total=0 --repeat 3 --time --print total \
// RUN:   | FileCheck %s --match-full-lines --check-prefix=REPEAT
// REPEAT: total: 555
// REPEAT-NEXT: time: {{[0-9]+\.[0-9]+}} ms
// RUN: sprue run %s -k count --groups 3,2 --group-size 5,1,2 --family apple3 --device cpu total=0 \
// RUN:   --expect total=60
kernel void count(device atomic_uint &total)
{
    atomic_fetch_add_explicit(&total, 1, memory_order_relaxed);
}

// RUN: sprue run %s -k spin --threads 1 flag=0 --timeout 0.1 2> %t; test $? -eq 1
// RUN: FileCheck %s --check-prefix=TIMEOUT < %t
// TIMEOUT: error: {{.*}}[timeout]
// TIMEOUT-NOT: error
kernel void spin(device atomic_uint *flag)
{
    while (atomic_load_explicit(flag, memory_order_relaxed) == 0) {
    }
}

// RUN: sprue run %s -k exchange --groups 1 --group-size 2 data=4,5 shared=uninit:2 --expect data=5,4
// RUN: sprue run %s -k exchange --threads 2 data=4,5 shared=zeros:2 2> %t; test $? -eq 2
// RUN: FileCheck %s --check-prefix=LENGTH < %t
// LENGTH: write shared=uninit:N
kernel void exchange(device int *data, threadgroup int *shared, uint i [[thread_position_in_grid]])
{
    shared[i] = data[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    data[i] = shared[1 - i];
}

struct Bias {
    device const float *values;
};

struct Arguments {
    float scale;
    device const float *inputs[2];
    device const Bias *bias;
    device float *out;
};

// RUN: sprue run %s -k gather --threads 2 args.bias.values=100,200 args.bias=zeros:1 args.scale=2 \
// RUN:   'args.inputs[0]=1,2' 'args.inputs[1]=@args.inputs[0]' args.out=zeros:2 --print args.out \
// RUN:   --print 'args.out[1:2]' --print args | FileCheck %s --match-full-lines --check-prefix=FIELDS
// FIELDS: args.out: 103 206
// FIELDS-NEXT: args.out[1:2]: 206
// FIELDS-NEXT: args: 2
// RUN: sprue run %s -k gather --threads 2 args.scale=2 2> %t; test $? -eq 1
// RUN: FileCheck %s --check-prefix=FAULT < %t
// FAULT: error: {{.*}}[kernel-fault]
kernel void gather(constant Arguments &args, uint i [[thread_position_in_grid]])
{
    args.out[i] = args.inputs[0][i] * args.scale + args.inputs[1][i] + args.bias->values[i];
}

struct Resources {
    device int *out [[buffer(2)]];
};

// RUN: sprue run %s -k by_value --threads 1 r_out=0,0 out=7 --expect 'r_out[1]=7'
kernel void by_value(Resources r, device const int *out [[buffer(0)]])
{
    r.out[1] = *out;
}

constant half2 offset [[function_constant(3)]];

// RUN: sprue run %s -k shift --threads 1 --constant offset=0.5,-1 data=1,1 --expect data=1.5,0
// RUN: sprue run %s -k shift --threads 1 --constant ofset=1,1 data=1,1 2> %t; test $? -eq 2
// RUN: FileCheck %s --check-prefix=CONSTANT < %t
// CONSTANT: no function constant named 'ofset'
// CONSTANT-NEXT: its function constants are: offset
kernel void shift(device half2 &data)
{
    data += offset;
}
