#include <metal_stdlib>
using namespace metal;

struct Inner {
    device const int *numbers [[id(2)]];
};

struct Pair {
    int weight;
    device const int *numbers;
};

struct Arguments {
    device int *result [[id(0)]];
    short bias [[id(4)]];
    Pair pairs[2] [[id(10)]];
    constant Inner *inner [[id(20)]];
};

kernel void gather(constant Arguments &arguments [[buffer(2)]], uint i [[thread_position_in_grid]])
{
    int sum = arguments.bias + arguments.inner->numbers[i];
    for (int k = 0; k < 2; k++)
        sum += arguments.pairs[k].weight * arguments.pairs[k].numbers[i];
    arguments.result[i] = sum;
}

struct Plan {
    command_buffer commands;
    compute_pipeline_state pipeline;
};

// Command i adds amounts[i] to the first i + 1 values, unless that amount is 0.
kernel void plan(constant Plan &plan, device int *values, constant int *amounts,
                 uint i [[thread_position_in_grid]])
{
    compute_command command(plan.commands, i);
    command.reset();
    if (amounts[i] == 0)
        return;
    command.set_compute_pipeline_state(plan.pipeline);
    command.set_kernel_buffer(values, 0);
    command.set_kernel_buffer(amounts + i, 1);
    command.set_barrier();
    if (i % 2)
        command.concurrent_dispatch_threads(uint3(i + 1, 1, 1), uint3(2, 1, 1));
    else
        command.concurrent_dispatch_threadgroups(uint3(i + 1, 1, 1), uint3(1, 1, 1));
}

kernel void repeat_first(constant Plan &plan)
{
    if (is_null_command_buffer(plan.commands) || is_null_compute_pipeline_state(plan.pipeline))
        return;
    compute_command(plan.commands, plan.commands.size() - 1)
        .copy_command(compute_command(plan.commands, 0));
}
