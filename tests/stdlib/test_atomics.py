"""Atomics, barriers and fences."""

import numpy as np
import pytest
from evaluation import DTYPES, HEADER

import sprue

GROUPS, GROUP_SIZE = 12, 50


def exchange(old, operand):
    return operand


# What each operation leaves behind, and the types that have it.
OPERATIONS = {
    "atomic_exchange": (exchange, ["int", "uint", "bool", "float"]),
    "atomic_fetch_add": (np.add, ["int", "uint", "float"]),
    "atomic_fetch_sub": (np.subtract, ["int", "uint", "float"]),
    "atomic_fetch_and": (np.bitwise_and, ["int", "uint"]),
    "atomic_fetch_or": (np.bitwise_or, ["int", "uint"]),
    "atomic_fetch_xor": (np.bitwise_xor, ["int", "uint"]),
    "atomic_fetch_max": (np.maximum, ["int", "uint"]),
    "atomic_fetch_min": (np.minimum, ["int", "uint"]),
}

# Each thread works alone on an object, and notes what each step gave and what it left.
ALONE = """
kernel void alone(device const T *start, device const T *operand, device T *out,
                  device atomic<T> *in_device, uint i [[thread_position_in_grid]],
                  uint t [[thread_position_in_threadgroup]])
{
    threadgroup atomic<T> in_threadgroup[64];
    QUALIFIERS atomic<T> *object = OBJECT;
    out += i * STEP_COUNT * 2;
    T expected;
#define STEP(call) STORE; *out++ = call; *out++ = LOAD;
    STEPS
}
"""

TOGETHER = """
kernel void together(device const uint *values, device atomic_uint *totals,
                     device atomic_float *sum, device atomic_ulong *extremes, device uint *tickets,
                     uint i [[thread_position_in_grid]], uint t [[thread_position_in_threadgroup]])
{
    threadgroup atomic_uint in_group;
    if (t == 0)
        atomic_store_explicit(&in_group, 0, memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    atomic_fetch_add_explicit(&in_group, values[i], memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
    if (t == 49)
        atomic_fetch_add(&totals[0], atomic_load(&in_group));

    tickets[i] = atomic_fetch_add_explicit(&totals[1], 1, memory_order_relaxed);
    atomic_fetch_xor_explicit(&totals[2 + values[i] % 3], values[i], memory_order_relaxed);
    atomic_fetch_add_explicit(sum, values[i] % 8, memory_order_relaxed);
    ulong wide = ulong(values[i]) << 32 | i;
    atomic_min_explicit(&extremes[0], wide, memory_order_relaxed);
    atomic_max_explicit(&extremes[1], wide, memory_order_relaxed);
}

// The group that finishes last must see what all the others wrote before their fences.
kernel void last_sums(device const uint *values, coherent(device) device uint *parts,
                      device atomic_uint *finished, device uint *total,
                      uint i [[thread_position_in_grid]], uint count [[threads_per_grid]])
{
    parts[i] = values[i];
    atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);
    if (atomic_fetch_add_explicit(finished, 1, memory_order_relaxed) == count - 1) {
        atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device);
        for (uint j = 0; j < count; j++)
            *total += parts[j];
    }
}
"""
PLAIN_NAMES = [*OPERATIONS, "atomic_load", "atomic_store", "atomic_compare_exchange_weak"]
TESTED = [TOGETHER, *(f"{name}{suffix}()" for name in PLAIN_NAMES for suffix in ("", "_explicit"))]


def random_values(scalar, shape, rng):
    if scalar == "float":
        return rng.normal(size=shape).astype(np.float32)
    return rng.integers(0, 2 if scalar == "bool" else 2**32, shape).astype(DTYPES[scalar])


@pytest.mark.parametrize("scalar", ["int", "uint", "bool", "float"])
@pytest.mark.parametrize(
    "qualifiers, suffix",
    [("device", "_explicit"), ("volatile threadgroup", "_explicit"), ("device", "")],
)
def test_results_and_effects(scalar, qualifiers, suffix, rng):
    def call(name, *arguments, orders=1):
        arguments += ("memory_order_relaxed",) * (orders if suffix else 0)
        return f"{name}{suffix}({', '.join(['object', *arguments])})"

    start, operand = random_values(scalar, (2, 100), rng)
    operand[::3] = start[::3]
    steps = {
        call(name, "operand[i]"): (start, effect(start, operand))
        for name, (effect, scalars) in OPERATIONS.items()
        if scalar in scalars
    }
    swap = "expected = operand[i], " + call(
        "atomic_compare_exchange_weak", "&expected", "1", orders=2
    )
    after_swap = np.where(start == operand, start.dtype.type(1), start)
    steps[f"({swap})"] = (start == operand, after_swap)
    steps[f"({swap}, expected)"] = (start, after_swap)

    macros = {
        "T": scalar,
        "QUALIFIERS": qualifiers,
        "OBJECT": "in_device + i" if qualifiers == "device" else "in_threadgroup + t",
        "STORE": call("atomic_store", "start[i]"),
        "LOAD": call("atomic_load"),
        "STEP_COUNT": len(steps),
        "STEPS": " ".join(f"STEP({step})" for step in steps),
    }
    out = np.zeros((100, len(steps), 2), start.dtype)
    library = sprue.compile(HEADER + ALONE, macros=macros)
    library.alone(start, operand, out, np.zeros_like(start), threads=100, group_size=64)
    for got, (step, expected) in zip(out.transpose(1, 2, 0), steps.items(), strict=True):
        assert (got == expected).all(), step


def test_contention(rng):
    values = random_values("uint", GROUPS * GROUP_SIZE, rng)
    totals, tickets = np.zeros(5, np.uint32), np.zeros_like(values)
    float_sum, extremes = np.zeros(1, np.float32), np.uint64([2**64 - 1, 0])
    library = sprue.compile(HEADER + TOGETHER)
    library.together(
        values, totals, float_sum, extremes, tickets, groups=GROUPS, group_size=GROUP_SIZE
    )

    xors = [np.bitwise_xor.reduce(values[values % 3 == rest]) for rest in range(3)]
    assert totals.tolist() == [values.sum(dtype=np.uint32), len(values), *xors]
    assert sorted(tickets) == list(range(len(values)))
    assert float_sum[0] == (values % 8).sum()
    wide = [value << 32 | i for i, value in enumerate(values.tolist())]
    assert extremes.tolist() == [min(wide), max(wide)]


def test_fences_publish_writes(rng):
    values = random_values("uint", GROUPS * GROUP_SIZE, rng)
    finished, total = np.zeros(1, np.uint32), np.zeros(1, np.uint32)
    library = sprue.compile(HEADER + TOGETHER)
    library.last_sums(
        values, np.zeros_like(values), finished, total, groups=GROUPS, group_size=GROUP_SIZE
    )
    assert total[0] == values.sum(dtype=np.uint32)
