"""The float functions whose results are fixed to the bit, and the common and relational ones."""

from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from accuracy import random_values, special_values
from evaluation import DTYPES, evaluate, in_rows, require, require_equal, vector


def fused(x, y, z):
    """Rounds to an odd double where inexact, so that rounding again is safe."""
    rough = x * y + z
    if not np.isfinite(rough):
        return rough
    error = Fraction(x) * Fraction(y) + Fraction(z) - Fraction(rough)
    if error == 0 or np.float64(rough).view(np.int64) & 1:
        return rough
    return np.nextafter(rough, np.inf if error > 0 else -np.inf)


def fma(v):
    wide = (v[name].astype(np.float64) for name in "xyz")
    return np.vectorize(fused)(*wide).astype(v["x"].dtype)


def fract(v):
    x = v["x"]
    return np.minimum(x - np.floor(x), np.nextafter(x.dtype.type(1), x.dtype.type(0)))


def ilogb(v):
    special = np.where(np.isinf(v["x"]), 2**31 - 1, -(2**31))
    return np.where(np.isfinite(v["x"]) & (v["x"] != 0), np.frexp(v["x"])[1] - 1, special)


def median(v):
    """With one NaN either of the others would do; sprue's choice depends on where the NaN is."""
    low, middle, _ = np.sort([v["x"], v["y"], v["z"]], axis=0)
    with_one_nan = np.where(np.isnan(v["z"]), middle, np.where(np.isnan(v["x"]), v["y"], v["x"]))
    nans = sum(np.isnan(v[name]).astype(int) for name in "xyz")
    return np.choose(nans, [middle, with_one_nan, low, low])


def largest(v):
    return np.fmax(v["x"], np.fmax(v["y"], v["z"]))


def smallest(v):
    return np.fmin(v["x"], np.fmin(v["y"], v["z"]))


def is_normal(v):
    return np.isfinite(v["x"]) & (abs(v["x"]) >= ml_dtypes.finfo(v["x"].dtype).tiny)


# The call, the scalar type of its result (None for that of x), and its reference.
MATH = {
    "fma(x, y, z)": (None, fma),
    "fract(x)": (None, fract),
    "frexp(x, exponent)": (None, lambda v: np.frexp(v["x"])[0]),
    "frexp(x, exponent), exponent": ("int", lambda v: np.frexp(v["x"])[1] * np.isfinite(v["x"])),
    "ilogb(x)": ("int", ilogb),
    "ldexp(x, n)": (None, lambda v: np.ldexp(v["x"], v["n"])),
    "nextafter(x, y)": (None, lambda v: np.nextafter(v["x"], v["y"])),
    "fmax(x, y)": (None, lambda v: np.fmax(v["x"], v["y"])),
    "fmin(x, y)": (None, lambda v: np.fmin(v["x"], v["y"])),
    "max(x, y)": (None, lambda v: np.fmax(v["x"], v["y"])),
    "min(x, y)": (None, lambda v: np.fmin(v["x"], v["y"])),
    "fmax3(x, y, z)": (None, largest),
    "fmin3(x, y, z)": (None, smallest),
    "max3(x, y, z)": (None, largest),
    "min3(x, y, z)": (None, smallest),
    "fmedian3(x, y, z)": (None, median),
    "median3(x, y, z)": (None, median),
    "clamp(x, y, z)": (None, lambda v: np.fmin(np.fmax(v["x"], v["y"]), v["z"])),
    "saturate(x)": (None, lambda v: np.fmin(np.fmax(v["x"], 0), 1)),
    "sign(x)": (None, lambda v: np.nan_to_num(np.sign(v["x"]))),
    "signbit(sign(x))": ("bool", lambda v: np.signbit(v["x"]) & ~np.isnan(v["x"])),
    "step(x, y)": (None, lambda v: np.where(v["y"] < v["x"], 0, 1)),
}
RELATIONAL = {
    "isfinite(x)": ("bool", lambda v: np.isfinite(v["x"])),
    "isinf(x)": ("bool", lambda v: np.isinf(v["x"])),
    "isnan(x)": ("bool", lambda v: np.isnan(v["x"])),
    "isnormal(x)": ("bool", is_normal),
    "isordered(x, y)": ("bool", lambda v: ~np.isnan(v["x"]) & ~np.isnan(v["y"])),
    "isunordered(x, y)": ("bool", lambda v: np.isnan(v["x"]) | np.isnan(v["y"])),
    "signbit(x)": ("bool", lambda v: np.signbit(v["x"])),
    "not(n > 0)": ("bool", lambda v: v["n"] <= 0),
    "select(x, y, n > 0)": (None, lambda v: np.where(v["n"] > 0, v["y"], v["x"])),
}
VOTES = {"all(b)": np.all, "any(b)": np.any}
BLENDS = {
    "mix(x, y, t)": lambda x, y, t: (1 - t) * x + t * y,
    "smoothstep(x, y, t)": lambda x, y, t: np.polyval(
        [-2, 3, 0, 0], np.clip((t - x) / (y - x), 0, 1)
    ),
}
TESTED = [*MATH, *RELATIONAL, *VOTES, *BLENDS]


def operands(scalar, rng, count=4096):
    if scalar == "bfloat":
        inputs = operands("float", rng, count)
        return inputs | {name: inputs[name].astype(DTYPES[scalar]) for name in "xyz"}
    special = special_values(scalar)
    pairs = [grid.ravel() for grid in np.meshgrid(special, special)]
    starts = [*pairs, rng.choice(special, len(pairs[0]))]
    x, y, z = (np.concatenate([start, random_values(scalar, count, rng)]) for start in starts)
    # A product on a tie between two halves, with an addend that a float would lose.
    x[-2:], y[-2:], z[-2:] = 3, 683, [2.0**-24, -(2.0**-24)]
    n = rng.integers(-300, 300, len(x), np.int32) >> rng.integers(0, 5, len(x), np.int32)
    n[::50], n[1::50] = 2**31 - 1, -(2**31)
    return {"x": x, "y": y, "z": z, "n": n}


@pytest.mark.parametrize(
    "scalar, width, fast_math",
    [("float", 1, True), ("float", 4, False), ("half", 1, False), ("half", 2, True)]
    + [("bfloat", 1, True), ("bfloat", 3, False)],
)
def test_exact_results(scalar, width, fast_math, rng):
    table = RELATIONAL if scalar == "bfloat" else MATH | RELATIONAL
    inputs = in_rows(operands(scalar, rng), width)
    results = evaluate(
        {call: vector(result or scalar, width) for call, (result, _) in table.items()},
        inputs,
        declarations=f"{vector('int', width)} exponent;",
        fast_math=fast_math,
    )
    for call, (_, reference) in table.items():
        require_equal(call, results[call], reference(inputs), inputs)


def test_rounding_is_not_fused_with_a_product():
    steps = np.arange(1, 2000, dtype=np.float32)
    inputs = {"x": steps / 7, "y": np.full_like(steps, 3.5)}
    product = (inputs["x"] * inputs["y"]).astype(np.float64)
    types = dict.fromkeys(["round(x * y)", "fract(x * y)", "modf(x * y, whole)"], "float")
    rounded, fraction, rest = evaluate(types, inputs, declarations="float whole;").values()
    assert (rounded == np.floor(product + 0.5)).all()
    assert (fraction == product % 1).all() and (rest == fraction).all()


@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_all_and_any(width, rng):
    inputs = in_rows({"b": rng.random(480) < 0.5}, width)
    for call, got in evaluate(dict.fromkeys(VOTES, "bool"), inputs).items():
        require_equal(call, got, VOTES[call](inputs["b"].reshape(-1, width), axis=1), inputs)


@pytest.mark.parametrize("scalar, width", [("float", 1), ("float", 3), ("half", 1), ("half", 4)])
def test_blends(scalar, width, rng):
    ranges = {"x": (-0.5, 0.3), "y": (0.6, 1.5), "t": (0, 1)}
    inputs = {
        name: rng.uniform(*ends, 1200).astype(DTYPES[scalar]) for name, ends in ranges.items()
    }
    inputs = in_rows(inputs, width)
    for call, got in evaluate(dict.fromkeys(BLENDS, vector(scalar, width)), inputs).items():
        exact = BLENDS[call](*(array.astype(np.float64) for array in inputs.values()))
        require(abs(got - exact) <= 3 * np.finfo(DTYPES[scalar]).eps, call, got, exact, inputs)
