// A file of every stage loads whole, and only its kernels can run.

// RUN: sprue inspect %s 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: sprue run %s -k filters::clear --threads 1 out=5 --expect out=0
// RUN: sprue run %s -k paint --threads 1 2> %t; test $? -eq 2
// RUN: FileCheck %s --check-prefix=REFUSED < %t

#include <metal_stdlib>
using namespace metal;

struct Corner {
    float3 position [[attribute(0)]];
};

struct Varying {
    float4 position [[position, invariant]];
    float2 uv [[user(locn0), center_perspective]];
    float distances [[clip_distance]] [2];
};

struct Painted {
    half4 colour [[color(0), index(0)]];
    float depth [[depth(less)]];
};

// CHECK-DAG: vertex{{.*}}place
vertex Varying place(Corner corner [[stage_in]], constant float4x4 &view [[buffer(1)]],
                     uint id [[vertex_id]])
{
    return {view * float4(corner.position, 1), float2(id)};
}

// CHECK-DAG: fragment{{.*}}paint
// REFUSED: 'paint' is a fragment function
[[early_fragment_tests]] fragment Painted paint(Varying in [[stage_in]], texture2d<half> image)
{
    if (fwidth(in.uv).x > 1)
        discard_fragment();
    return {image.sample(sampler(filter::linear), in.uv), 0};
}

// CHECK-DAG: object{{.*}}spawn
[[object]] void spawn(object_data float &size [[payload]], mesh_grid_properties grid)
{
    size = 1;
    grid.set_threadgroups_per_grid(1);
}

// CHECK-DAG: mesh{{.*}}triangle
[[mesh]] void triangle(mesh<Varying, void, 3, 1, topology::triangle> out)
{
    out.set_primitive_count(1);
}

// CHECK-DAG: visible{{.*}}tint
[[stitchable]] half4 tint(float2 position, half4 colour) { return colour * half(position.x); }

namespace filters {
[[kernel]] void clear(device int *out) { *out = 0; }
} // namespace filters
