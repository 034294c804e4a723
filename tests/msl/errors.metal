// Invalid MSL is an error at its line, in MSL's words, and nothing points into the library.

// DEFINE: %{refused} = 2> %t; test $? -eq 2 && FileCheck %s < %t \
// DEFINE:   --implicit-check-not=error: --implicit-check-not='<stdlib>' \
// DEFINE:   --implicit-check-not=address_space --check-prefix
// RUN: sprue compile %s -DPARSE %{refused}=PARSE
// RUN: sprue compile %s -DRULES %{refused}=RULES
// RUN: sprue compile %s -DSIGNATURES %{refused}=SIGNATURES
// RUN: sprue compile %s -DMISSING %{refused}=MISSING
// RUN: sprue compile %s -DLATE -k late_int --pipelines %{refused}=LATE
// RUN: sprue compile %s -DLATE -k slope --pipelines %{refused}=STAGE
// RUN: sprue compile %s -DRECURSION --pipelines %{refused}=RECURSION
// RUN: sprue compile %s -DLATE -k fed --pipelines %{refused}=FED

#include <metal_stdlib>
using namespace metal;

#ifdef PARSE
// PARSE: errors.metal:[[@LINE+1]]:44: error: unknown attribute 'thread_position_in_gird'; did you mean 'thread_position_in_grid'?
kernel void k(device float4 *out, uint i [[thread_position_in_gird]], constant int4 &fixed)
{
    // PARSE: errors.metal:[[@LINE+1]]:5: error: 'double' is not supported in Metal
    double wide = 1;
    // PARSE: errors.metal:[[@LINE+1]]:5: error: 'long long' is not supported in Metal
    long long wider = 1;
    // PARSE: errors.metal:[[@LINE+1]]:12: error: no viable conversion from 'constant int4' to 'float4'
    float4 v = fixed;
    // PARSE: errors.metal:[[@LINE+1]]:25: error: cannot initialize a variable of type 'threadgroup float4 *' with an lvalue of type 'device float4 *'
    threadgroup float4 *shared = out;
    // PARSE: errors.metal:[[@LINE+1]]:11: error: cannot assign to these components
    fixed.xy = 1;
    // PARSE: errors.metal:[[@LINE+1]]:10: error: a component is assigned twice
    out->xx = 1;
    // PARSE: errors.metal:[[@LINE+1]]:25: error: the vector has no such component
    out->xy = float2(1).yz;
    // PARSE: errors.metal:[[@LINE+1]]:9: error: as_type needs two types of the same size
    i = as_type<uint>(*out);
    // PARSE: errors.metal:[[@LINE+1]]:17: error: invalid operands to binary expression ('device float4' and 'half4')
    *out = *out + half4(1);
}
#endif

#ifdef RULES
// RULES: errors.metal:[[@LINE+1]]:5: error: a variable at program scope must be in the 'constant' address space
int counter;
void take(thread float4 &);

kernel void k(device float4 *out)
{
    // RULES: errors.metal:[[@LINE+1]]:26: error: a pointer to 'device' memory cannot become one to 'thread' memory
    thread float4 *own = out;
    // RULES: errors.metal:[[@LINE+1]]:20: error: a pointer to 'device' memory cannot become one to 'threadgroup' memory
    auto *shared = (threadgroup float *)out;
    // RULES: errors.metal:[[@LINE+1]]:10: error: a reference to 'device' memory cannot become one to 'thread' memory
    take(*out);
    // RULES: errors.metal:[[@LINE+1]]:19: error: too many values for a vector of 2
    float2 pair = {1, 2, 3};
    // RULES: errors.metal:[[@LINE+1]]:20: error: a 'static' or 'constant' variable in a function must be a compile-time constant
    constant float first = out->x;
}
#endif

#ifdef SIGNATURES
constant int a [[function_constant(1)]];
// SIGNATURES: errors.metal:[[@LINE+1]]:14: error: two function constants have index 1
constant int b [[function_constant(1)]];
// SIGNATURES: errors.metal:[[@LINE+1]]:19: error: a function constant must be a scalar or a vector
constant float2x2 c [[function_constant(2)]];

template <class T> kernel void fill(device T *) {}
template [[host_name("one")]] kernel void fill(device int *);
// SIGNATURES: errors.metal:[[@LINE+1]]:{{[0-9]+}}: error: two functions are named 'one'
template [[host_name("one")]] kernel void fill(device uint *);
// SIGNATURES: errors.metal:[[@LINE+1]]:1: error: this function is explicitly instantiated or specialized twice
template [[host_name("two")]] kernel void fill(device half *);
template [[host_name("three")]] kernel void fill(device half *);

// SIGNATURES: errors.metal:[[@LINE+1]]:12: error: a kernel must return void
kernel int k(device float *in [[buffer(0)]],
             // SIGNATURES: errors.metal:[[@LINE+1]]:20: error: kernel argument 'scale' must be a pointer
             float scale,
             // SIGNATURES: errors.metal:[[@LINE+1]]:28: error: kernel argument 'own' must point to 'device', 'constant' or 'threadgroup' memory
             thread float *own,
             // SIGNATURES: errors.metal:[[@LINE+1]]:28: error: kernel argument 'far' is outside buffer slots 0 to 30
             device float *far [[buffer(31)]],
             // SIGNATURES: errors.metal:[[@LINE+1]]:28: error: kernel argument 'odd' needs {{..}}buffer(n){{..}}, not {{..}}texture(n)
             device float *odd [[texture(0)]],
             // SIGNATURES: errors.metal:[[@LINE+1]]:20: error: {{..}}thread_index_in_simdgroup{{..}} needs uint or ushort
             uint2 lane [[thread_index_in_simdgroup]],
             // SIGNATURES: errors.metal:[[@LINE+1]]:19: error: kernel argument 'id' cannot be {{..}}vertex_id
             uint id [[vertex_id]],
             // SIGNATURES: errors.metal:[[@LINE+1]]:28: error: kernel argument 'out' has the same buffer slot as 'in'
             device float *out [[buffer(0)]])
{
    return 0;
}
#endif

#ifdef MISSING
// MISSING: errors.metal:[[@LINE+1]]:17: error: sprue does not support ray tracing
using namespace raytracing;
// MISSING: errors.metal:[[@LINE+1]]:16: error: sprue does not support Metal 4 tensors
using Matrix = tensor<float>;
#endif

#ifdef LATE
template <class T> kernel void late(device T *data)
{
    // LATE: errors.metal:[[@LINE+1]]:{{[0-9]+}}: error: member reference base type 'device int' is not
    data[0].x = 1;
}
template [[host_name("late_int")]] kernel void late(device int *);

// STAGE: errors.metal:[[@LINE+1]]:49: error: 'dfdx' is not available in a kernel
kernel void slope(device float *data) { *data = dfdx(*data); }

struct Fed {
    float value [[attribute(0)]];
};
// FED: errors.metal:[[@LINE+1]]:21: error: sprue does not support {{..}}stage_in{{..}} in a kernel
kernel void fed(Fed in [[stage_in]]) {}
#endif

#ifdef RECURSION
// RECURSION: errors.metal:[[@LINE+2]]:{{[0-9]+}}: error: the recursion of 'ways(int)' cannot be removed
int ways(int n) { return n < 2 ? 1 : ways(n - 1) * ways(n - 2) + n; }
kernel void k(device int *data) { *data = ways(*data); }
#endif
