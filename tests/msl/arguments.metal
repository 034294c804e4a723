// How a kernel's parameters get their slots and their values.

#include <metal_stdlib>
using namespace metal;

// As headers shared with Objective-C define it.
#define NS_ENUM(type, name) enum name : type name; enum name : type
typedef NS_ENUM(int32_t, TextureIndex) { TextureIndexOne = 1 };

// RUN: sprue inspect %s -k slots --json | FileCheck %s --check-prefix=SLOTS
// SLOTS:      "name": "first_free"
// SLOTS:      "slot": 1,
// SLOTS:      "name": "given"
// SLOTS:      "slot": 0,
// SLOTS:      "name": "next_free"
// SLOTS:      "slot": 2,
// SLOTS:      "name": "three"
// SLOTS:      "slot": 2,
// SLOTS-NEXT: "slot_count": 3,
// SLOTS:      "name": "scratch"
// SLOTS:      "slot": 0,
// SLOTS:      "max_threads": 64
kernel void slots [[max_total_threads_per_threadgroup(8 * 8)]] (
    device float *first_free, [[buffer(0)]] constant float &given, device float *next_free,
    array<texture2d<float>, 3> three, texture2d<float> one [[texture(TextureIndexOne)]],
    threadgroup float *scratch [[maybe_unused]])
{
}

// RUN: sprue run %s -k short_positions --threads 5,6 --group-size 4,4 out=zeros:4 \
// RUN:   --expect out=0,1,5,6,1,2,1,4
kernel void short_positions(device ushort2 *out, ushort2 at [[thread_position_in_grid]],
                            const ushort2 local [[thread_position_in_threadgroup]],
                            ushort2 grid [[threads_per_grid]],
                            uint2 size [[threads_per_threadgroup]],
                            ushort quads [[quadgroups_per_threadgroup]],
                            uint asked_quads [[dispatch_quadgroups_per_threadgroup]])
{
    if (all(at == grid - 1)) {
        out[0] = local;
        out[1] = grid;
        out[2] = ushort2(size);
        out[3] = ushort2(quads, asked_quads);
    }
}

// RUN: sprue run %s -k region --threads 5,6 out=9,9,9,9 --expect out=0,0,5,6
kernel void region(device uint4 &out, uint2 origin [[grid_origin]], uint2 size [[grid_size]])
{
    out = uint4(origin, size);
}

struct Place {
    uint index [[thread_position_in_grid]];
};

struct Resources {
    constant int &step [[buffer(4)]];
    device int *out;
    Place place;
};

// RUN: sprue run %s -k by_value --threads 3 step=7 out=zeros:3 --expect out=0,7,14
kernel void by_value(Resources all)
{
    all.out[all.place.index] = all.step * all.place.index;
}

uint2 here [[thread_position_in_grid]];
ushort lane [[thread_index_in_simdgroup]];
uint number() { return 100 * here.y + 10 * here.x + lane; }

// RUN: sprue run %s -k program_scope --threads 2,2 --group-size 2,2 out=zeros:4 \
// RUN:   --expect out=0,11,102,113
kernel void program_scope(device uint *out) { out[2 * here.y + here.x] = number(); }

struct Node {
    device Node *next;
    array<texture2d<half, access::write>, 2> images [[id(5)]];
    sampler filter;
    uint low : 3, high : 7;
};

// RUN: sprue inspect %s -k linked --json | FileCheck %s --check-prefix=NODE
// NODE:      "name": "Node"
// NODE-NEXT: "size": 40,
// NODE:      "name": "next"
// NODE:      "kind": "opaque"
// NODE:      "name": "images"
// NODE-NEXT: "offset": 8,
// NODE-NEXT: "id": 5,
// NODE:      "access": "write"
// NODE:      "name": "filter"
// NODE-NEXT: "offset": 24,
// NODE-NEXT: "id": 7,
// NODE:      "name": "high"
// NODE:      "bit_offset": 3,
// NODE-NEXT: "bit_count": 7,
kernel void linked(device Node &node) { node.next->high = node.low; }
