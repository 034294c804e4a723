// RUN: sprue inspect %s | FileCheck %s --match-full-lines
// CHECK: function_constant(2) bool fades
// CHECK-NEXT: kernel draw ({{.*}}inspect.metal:{{[0-9]+}})
// CHECK-NEXT: buffer(0) constant Light &light, size 32, alignment 16
// CHECK-NEXT: +0 float power, size 4
// CHECK-NEXT: +16 float3 place, size 16
// CHECK-NEXT: buffer(3) device float *out, size 4, alignment 4
// CHECK-NEXT: function_constant(2) bool fades
// CHECK-NEXT: threadgroup memory: 256 bytes
// CHECK-NEXT: threads in a threadgroup: at most 64
// CHECK-NEXT: fragment shade ({{.*}})

// RUN: sprue inspect %s --json | %python -c "import json, sys; \
// RUN:   file = json.load(sys.stdin); [kernel] = file['kernels']; light, out = kernel['arguments']; \
// RUN:   print(file['version'], kernel['name'], kernel['group_memory'], out['name'], out['slot'], \
// RUN:         light['type']['members'][1]['offset'], file['other_functions'][0]['name'], \
// RUN:         file['constants'][0]['index'])" | FileCheck %s --check-prefix=JSON
// JSON: 1 draw 256 out 3 16 shade 2

// RUN: sprue devices --family apple3 | FileCheck %s --check-prefix=DEVICES
// DEVICES: cpu:
// DEVICES: threads in a threadgroup 512
// DEVICES: threadgroup memory 16384 bytes

// RUN: sprue run --help | FileCheck %s --check-prefix=HELP
// HELP: usage: sprue run FILE

#include <metal_stdlib>
using namespace metal;

constant bool fades [[function_constant(2)]];

struct Light {
    float power;
    float3 place;
};

[[max_total_threads_per_threadgroup(64)]]
kernel void draw(constant Light &light, device float *out [[buffer(3)]],
                 uint i [[thread_index_in_threadgroup]])
{
    threadgroup float staged[64];
    staged[i] = out[i] * light.power;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    out[i] = fades ? staged[63 - i] : 0;
}

fragment float4 shade()
{
    return float4(1);
}
