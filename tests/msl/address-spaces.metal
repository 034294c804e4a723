// Address spaces on member functions, local variables and parameters.

#include <metal_stdlib>
using namespace metal;

template <class T> struct Cell {
    T value;

    int where() const { return 1; }
    int where() const device { return 2; }
    auto where() const constant -> int { return 3; }
    int where() threadgroup;

    thread T &get() thread { return value; }
    device T &get() device { return value; }
    operator T() const device { return -value; }
    operator T() const thread { return value; }
};

template <class T> int Cell<T>::where() threadgroup { return 4; }

// RUN: sprue run %s -k methods --threads 1 stored=5 fixed=6 out=zeros:6 \
// RUN:   --expect out=1,2,3,4,-15,25
kernel void methods(device Cell<int> &stored, constant Cell<int> &fixed, device int *out)
{
    threadgroup Cell<int> common;
    Cell<int> own = stored;
    out[0] = own.where();
    out[1] = stored.where();
    out[2] = fixed.where();
    out[3] = common.where();

    device int &there = stored.get();
    there += 10;
    own.get() += 20;
    out[4] = stored;
    out[5] = own;
}

struct Total {
    int sum = 0;
};
typedef threadgroup Total Totals[64];

int last_of(threadgroup Total totals[64]) { return totals[63].sum; }

// Were the constructors to run, the second SIMD-group would wipe what the first has stored.
// RUN: sprue run %s -k constructed --threads 64 --group-size 64 out=zeros:1 --expect out=6401
kernel void constructed(device int *out, uint i [[thread_index_in_threadgroup]])
{
    Totals totals;
    totals[i].sum = i + 1;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (i == 0)
        *out = 100 * last_of(totals) + totals[0].sum;
}

// RUN: sprue run %s -k initialized --threads 8 --group-size 2 out=zeros:4 --expect out=70,71,72,73
kernel void initialized(device int *out, uint group [[threadgroup_position_in_grid]],
                        uint i [[thread_index_in_threadgroup]])
{
    threadgroup int tens = 70;
    threadgroup int units = group;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (i == 0) {
        out[group] = tens + units;
        tens = 0;
    }
}

struct Table {
    array<float2, 2> rows;
};

int letter(constant char *text, int i) { return text[i]; }

// RUN: sprue run %s -k references --threads 1 table=1,2,3,4 --expect table=98,2,13,14
kernel void references(device Table &table)
{
    device float2 &row = table.rows[1];
    row += 10;
    table.rows.front().x = letter("abc", 1);
}
