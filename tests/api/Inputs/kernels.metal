#include <metal_stdlib>
using namespace metal;

kernel void twice(device int *values, uint i [[thread_position_in_grid]])
{
    values[i] *= 2;
}

kernel void add(device int *values, constant int &amount, device int *unused,
                uint i [[thread_position_in_grid]])
{
    values[i] += amount;
}

kernel void reverse(device int *values, threadgroup int *staged, uint i [[thread_index_in_threadgroup]],
                    uint count [[threads_per_threadgroup]])
{
    staged[i] = values[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    values[i] = staged[count - 1 - i];
}

[[max_total_threads_per_threadgroup(64)]]
kernel void count_groups(device int *values, uint3 groups [[threadgroups_per_grid]],
                         uint3 at [[thread_position_in_grid]])
{
    values[at.x] = 100 * groups.x + 10 * groups.y + groups.z;
}

kernel void hoard(device int *values, uint i [[thread_position_in_grid]])
{
    threadgroup int staged[5000];
    staged[values[i]] = i;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    values[i] = staged[i];
}

kernel void poke(device int *values, constant long &index)
{
    values[index] = 9;
}

kernel void spin(volatile device int *flag)
{
    while (*flag == 0) {
    }
}

constant int scale [[function_constant(3)]];
constant bool has_bias [[function_constant(7)]];
constant short2 pair [[function_constant(9)]];

kernel void affine(device int *values, constant int &bias [[buffer(1), function_constant(has_bias)]],
                   uint i [[thread_position_in_grid]])
{
    values[i] *= scale;
    if (has_bias)
        values[i] += bias;
    if (is_function_constant_defined(pair))
        values[i] += pair.x * pair.y;
}

fragment float4 paint()
{
    return 1;
}
