"""SIMD-group and quad-group functions: in full and partial groups, and under divergence."""

import numpy as np
import pytest
from evaluation import DTYPES, INTEGERS, evaluate, in_rows, require, require_equal, vector

GROUP_SIZE = 71  # two full SIMD-groups, then seven lanes: a quad-group and three quarters of one
THREADS = 6 * GROUP_SIZE
WIDTHS = {"simd": 32, "quad": 4}


def within(place, width, otherwise):
    return place if 0 <= place < width else otherwise


def filled(place, offset, modulo):
    start, source = place - place % modulo, place % modulo + offset
    return ("x" if 0 <= source < modulo else "y"), start + source % modulo


# From a lane's place p, its group's width w, its `delta` d, its `source` s and the active places:
# the input and the place that it reads.
SHUFFLES = {
    "broadcast(x, delta)": lambda p, w, d, s, active: ("x", d),
    "broadcast_first(x)": lambda p, w, d, s, active: ("x", active[0]),
    "shuffle(x, source)": lambda p, w, d, s, active: ("x", s),
    "shuffle_xor(x, delta)": lambda p, w, d, s, active: ("x", p ^ d),
    "shuffle_xor(x, 1)": lambda p, w, d, s, active: ("x", p ^ 1),
    "shuffle_up(x, delta)": lambda p, w, d, s, active: ("x", within(p - d, w, p)),
    "shuffle_down(x, delta)": lambda p, w, d, s, active: ("x", within(p + d, w, p)),
    "shuffle_down(x, 2)": lambda p, w, d, s, active: ("x", within(p + 2, w, p)),
    "shuffle_rotate_up(x, delta)": lambda p, w, d, s, active: ("x", (p - d) % w),
    "shuffle_rotate_down(x, delta)": lambda p, w, d, s, active: ("x", (p + d) % w),
    "shuffle_and_fill_up(x, y, delta)": lambda p, w, d, s, active: filled(p, -d, w),
    "shuffle_and_fill_down(x, y, delta)": lambda p, w, d, s, active: filled(p, d, w),
    "shuffle_and_fill_up(x, y, 1, 2)": lambda p, w, d, s, active: filled(p, -1, 2),
    "shuffle_and_fill_down(x, y, 3, 4)": lambda p, w, d, s, active: filled(p, 3, 4),
}

# The operation, its input, and the lanes that take part: all, or those that pass a test against
# this one.
REDUCTIONS = {
    "sum(x)": (np.add, "x", None),
    "product(y)": (np.multiply, "y", None),
    "min(x)": (np.minimum, "x", None),
    "max(x)": (np.maximum, "x", None),
    "prefix_exclusive_sum(x)": (np.add, "x", np.less),
    "prefix_inclusive_sum(x)": (np.add, "x", np.less_equal),
    "prefix_exclusive_product(y)": (np.multiply, "y", np.less),
    "prefix_inclusive_product(y)": (np.multiply, "y", np.less_equal),
}
BITWISE = {
    "and(y)": (np.bitwise_and, "y", None),
    "or(x)": (np.bitwise_or, "x", None),
    "xor(x)": (np.bitwise_xor, "x", None),
}

# The type, and the result from this lane's place, the width, the active places and those voting.
VOTES = {
    "G_all(vote)": ("bool", lambda p, w, active, yes: yes == active),
    "G_any(vote)": ("bool", lambda p, w, active, yes: bool(yes)),
    "G_is_first()": ("bool", lambda p, w, active, yes: p == active[0]),
    "G_is_helper_thread()": ("bool", lambda p, w, active, yes: False),
    "G_ballot(vote).all()": ("bool", lambda p, w, active, yes: len(yes) == w),
    "G_ballot(vote).any()": ("bool", lambda p, w, active, yes: bool(yes)),
    "uint(G_vote::vote_t(G_ballot(vote)))": (
        "uint",
        lambda p, w, active, yes: sum(1 << place for place in yes),
    ),
    "uint(G_vote::vote_t(G_active_threads_mask()))": (
        "uint",
        lambda p, w, active, yes: sum(1 << place for place in active),
    ),
}
TESTED = [f"{group}_{call}" for group in WIDTHS for call in [*SHUFFLES, *REDUCTIONS, *BITWISE]]
TESTED += [call.replace("G_", f"{group}_") for group in WIDTHS for call in VOTES]


def choose_active(rng):
    """The first two threadgroups stay together, and the later ones diverge more and more."""
    return rng.random(THREADS) < np.repeat([1, 1, 0.9, 0.7, 0.5, 0.1], GROUP_SIZE)


def active_threads(is_active, width):
    """For each: its index, the index of its group's first lane, and the group's active places."""
    for thread in np.flatnonzero(is_active).tolist():
        start = thread - thread % GROUP_SIZE % width
        end = min(start + width, thread - thread % GROUP_SIZE + GROUP_SIZE)
        yield thread, start, np.flatnonzero(is_active[start:end]).tolist()


def operands(scalar, lanes, width, rng):
    """Floats are chosen so that sums and products are exact in any order."""
    dtype, count = DTYPES[scalar], THREADS * lanes
    if scalar in INTEGERS:
        x, y = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, (2, count), dtype)
        y |= 5
    else:
        x = (rng.integers(-8, 8, count) / 4).astype(dtype)
        y = rng.choice([1, -1, 0.5, 2], count, p=[0.4, 0.4, 0.1, 0.1]).astype(dtype)
    return in_rows({"x": x, "y": y}, lanes) | {
        "delta": np.repeat(np.uint16([1, width - 1, 2, 0, width // 2, 3]), GROUP_SIZE),
        "source": rng.integers(0, width, THREADS, np.uint16),
        "is_active": choose_active(rng),
    }


def check_shuffle(call, got, inputs, width):
    expected, is_defined = np.zeros_like(got), ~inputs["is_active"]
    for thread, start, active in active_threads(inputs["is_active"], width):
        delta, source = int(inputs["delta"][thread]), int(inputs["source"][thread])
        name, place = SHUFFLES[call](thread - start, width, delta, source, active)
        if place in active:
            expected[thread], is_defined[thread] = inputs[name][start + place], True
    require(((got == expected).T | ~is_defined).T, call, got, expected, inputs)


def check_reduction(call, got, inputs, width):
    operation, name, takes_part = (REDUCTIONS | BITWISE)[call]
    values = inputs[name] if got.dtype.kind in "iu" else inputs[name].astype(np.float64)
    expected = np.zeros_like(got)
    for thread, start, active in active_threads(inputs["is_active"], width):
        others = start + np.array(active)
        others = others[takes_part(others, thread)] if takes_part else others
        expected[thread] = operation.reduce(values[others], dtype=values.dtype)
    require_equal(call, got, expected, inputs)


@pytest.mark.parametrize("group", WIDTHS)
@pytest.mark.parametrize(
    "scalar, lanes",
    [(name, 1) for name in DTYPES if name != "bool"] + [("float", 3), ("half", 2), ("ushort", 4)],
)
def test_shuffles_and_reductions(group, scalar, lanes, rng):
    calls = [*SHUFFLES, *REDUCTIONS, *(BITWISE if scalar in INTEGERS else [])]
    inputs = operands(scalar, lanes, WIDTHS[group], rng)
    types = {f"{group}_{call}": vector(scalar, lanes) for call in calls}
    results = evaluate(types, inputs, when="is_active", group_size=GROUP_SIZE)
    for call, got in zip(calls, results.values(), strict=True):
        (check_shuffle if call in SHUFFLES else check_reduction)(call, got, inputs, WIDTHS[group])


@pytest.mark.parametrize("group", WIDTHS)
def test_votes(group, rng):
    chance = np.repeat([1, 0.5, 1, 0, 0.8, 0.5], GROUP_SIZE)
    inputs = {"vote": rng.random(THREADS) < chance, "is_active": choose_active(rng)}
    types = {call.replace("G_", f"{group}_"): type_name for call, (type_name, _) in VOTES.items()}
    results = evaluate(types, inputs, when="is_active", group_size=GROUP_SIZE)
    for (call, got), (_, reference) in zip(results.items(), VOTES.values(), strict=True):
        expected = np.zeros_like(got)
        for thread, start, active in active_threads(inputs["is_active"], WIDTHS[group]):
            yes = [place for place in active if inputs["vote"][start + place]]
            expected[thread] = reference(thread - start, WIDTHS[group], active, yes)
        require_equal(call, got, expected, inputs)


@pytest.mark.parametrize("group", WIDTHS)
def test_min_and_max_ignore_nans(group):
    x = np.tile(np.float32([np.nan, 3, -np.inf, np.nan]), 8)
    low, high = evaluate(
        {f"{group}_min(x)": "float", f"{group}_max(x)": "float"}, {"x": x}
    ).values()
    assert (low == -np.inf).all() and (high == 3).all()
