#include <metal_stdlib>
using namespace metal;

#include "shared.h"

kernel void add(device int *total, device const int *step, uint i [[thread_position_in_grid]])
{
    total[i] += step[i];
}

kernel void overrun(device int *out, device const int *in)
{
    out[0] = in[8000];
}

kernel void reverse(device int *values, threadgroup int *scratch,
                    uint i [[thread_position_in_grid]], uint count [[threads_per_grid]])
{
    scratch[i] = values[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    values[i] = scratch[count - 1 - i];
}

constant int offset [[function_constant(0)]];
constant float3 weights [[function_constant(1)]];
constant float3 biases [[function_constant(2)]];

kernel void specialised(device float *out, uint i [[thread_position_in_grid]])
{
    out[i] = offset + weights[i] + biases[i];
}

kernel void place(device float *out [[buffer(2)]], constant Transform &transform [[buffer(5)]],
                  texture2d<half, access::write> unused [[texture(1)]],
                  uint i [[thread_position_in_grid]])
{
    out[i] = (transform.rotation * transform.shift)[i] * transform.scale;
}

kernel void probe(device float *out, texture2d<float> image, sampler how, constant float3 &at)
{
    out[0] = image.sample(how, at.xy, level(at.z)).r;
}

struct Inner {
    int bonus;
};

struct Arguments {
    device float *out [[id(0)]];
    texture2d<float> image [[id(1)]];
    sampler how [[id(2)]];
    float scale [[id(5)]];
    constant Inner *inner [[id(6)]];
};

kernel void indirectly(constant Arguments &arguments)
{
    float texel = arguments.image.sample(arguments.how, float2(0.75, 0.25)).r;
    arguments.out[0] = texel * arguments.scale + arguments.inner->bonus;
}

struct Plan {
    command_buffer commands;
    compute_pipeline_state pipeline;
};

kernel void encode(constant Plan &plan, device int *total, device int *step)
{
    compute_command command(plan.commands, 0);
    command.set_compute_pipeline_state(plan.pipeline);
    command.set_kernel_buffer(total, 0);
    command.set_kernel_buffer(step, 1);
    command.concurrent_dispatch_threads(uint3(4, 1, 1), uint3(4, 1, 1));
}
