// Each atomic returns the texel's old value. A format that has no atomics is a fault.

// RUN: sprue run %s -k each --threads 1 t=fill:2x1:12:r32sint old=zeros:13 --print old --print t \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: old: 12 17 -3 -8 4 4 7 2 0 30 1 9 0
// CHECK-NEXT: t: 9 -1

// RUN: sprue run %s -k widest --threads 100 t=fill:2:1:rg32uint --print t \
// RUN:   | FileCheck %s --check-prefix=WIDE --match-full-lines
// WIDE: t: 1 99 100 0

// RUN: not sprue run %s -k each --threads 1 t=zeros:2x1:rgba8sint old=zeros:13 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FORMAT
// FORMAT: [kernel-fault]

#include <metal_stdlib>
using namespace metal;

kernel void each(texture2d<int, access::read_write> t, device int *old)
{
    ushort2 p(0);
    *old++ = t.atomic_fetch_add(p, 5).x;
    *old++ = t.atomic_fetch_sub(p, 20).x;
    *old++ = t.atomic_fetch_min(p, -8).x;
    *old++ = t.atomic_fetch_max(p, 4).x;
    *old++ = t.atomic_fetch_and(p, 6).x;
    *old++ = t.atomic_fetch_or(p, 3).x;
    *old++ = t.atomic_fetch_xor(p, 5).x;
    *old++ = t.atomic_exchange(p, 30).x;
    int4 expected = 29;
    *old++ = t.atomic_compare_exchange_weak(p, &expected, 8);
    *old++ = expected.x;
    *old++ = t.atomic_compare_exchange_weak(p, &expected, 9);
    *old++ = t.atomic_load(p).x;
    *old++ = t.atomic_load(uint2(2, 0)).x;
    t.atomic_store(uint2(1, 0), -1);
}

kernel void widest(texture1d<ulong, access::read_write> t, uint i [[thread_position_in_grid]])
{
    t.atomic_max(0, ulong(i) << 32 | (100 - i));
    t.atomic_min(1, ulong(i) << 32 | (100 - i));
}
