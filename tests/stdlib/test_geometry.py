"""Geometric, matrix and curve functions against NumPy."""

import itertools

import numpy as np
import pytest
from evaluation import DTYPES, evaluate, require, vector
from numpy.linalg import norm, vecdot
from numpy.polynomial import Polynomial


def refract(a, b, c):
    """By Snell's law: eta scales the part of the ray that lies along the surface."""
    ray, normal = unit(a), unit(b)
    along = 1.25 * (ray - vecdot(ray, normal)[:, None] * normal)
    across_squared = 1 - vecdot(along, along)[:, None]
    return np.where(across_squared < 0, 0, along - np.sqrt(across_squared) * normal)


def unit(v):
    return v / norm(v, axis=1, keepdims=True)


GEOMETRIC = {
    "dot(a, b)": lambda a, b, c: vecdot(a, b),
    "length_squared(a)": lambda a, b, c: vecdot(a, a),
    "distance_squared(a, b)": lambda a, b, c: norm(a - b, axis=1) ** 2,
    "faceforward(a, b, c)": lambda a, b, c: np.where(vecdot(b, c)[:, None] < 0, a, -a),
    "reflect(a, b)": lambda a, b, c: a - 2 * vecdot(a, b)[:, None] * b,
    "refract(normalize(a), normalize(b), 1.25f)": refract,
    "cross(a, b)": lambda a, b, c: np.cross(a, b),
}
for prefix in ("", "fast::", "precise::"):
    GEOMETRIC[f"{prefix}length(a)"] = lambda a, b, c: norm(a, axis=1)
    GEOMETRIC[f"{prefix}distance(a, b)"] = lambda a, b, c: norm(a - b, axis=1)
    GEOMETRIC[f"{prefix}normalize(a)"] = lambda a, b, c: unit(a)

t = Polynomial([0, 1])
s = 1 - t
HERMITE = [s**2 * (1 + 2 * t), t**2 * (1 + 2 * s), t * s**2, -(t**2) * s]
# The weight of each control point.
CURVES = [
    ("bezier", [s**2, 2 * s * t, t**2]),
    ("bezier", [s**3, 3 * s**2 * t, 3 * s * t**2, t**3]),
    ("bspline", [s**2 / 2, 1 / 2 + s * t, t**2 / 2]),
    ("bspline", [s**3 / 6, 2 / 3 - t**2 + t**3 / 2, 2 / 3 - s**2 + s**3 / 2, t**3 / 6]),
    ("hermite", HERMITE),
    (
        "catmull_rom",
        [-HERMITE[2] / 2, HERMITE[0] - HERMITE[3] / 2, HERMITE[1] + HERMITE[2] / 2, HERMITE[3] / 2],
    ),
]
CURVE_CALLS = {
    f"{name}{suffix}(t, {', '.join('abcd'[: len(weights)])})": [w.deriv(order) for w in weights]
    for name, weights in CURVES
    for order, suffix in enumerate(["", "_derivative", "_second_derivative"])
}
TESTED = [*GEOMETRIC, *CURVE_CALLS, "determinant(m)", "transpose(m)"]


def random_vectors(names, scalar, width, rng):
    shape = (200,) if width == 1 else (200, width)
    return {name: rng.uniform(-1, 1, shape).astype(DTYPES[scalar]) for name in names}


def require_close(call, got, exact, inputs, epsilons=4):
    allowed = epsilons * np.finfo(got.dtype).eps * np.maximum(abs(exact), 1)
    require(abs(got - exact) <= allowed, call, got, exact, inputs)


@pytest.mark.parametrize("scalar, width", [("float", 2), ("float", 3), ("half", 3), ("half", 4)])
def test_geometric_functions(scalar, width, rng):
    inputs = random_vectors("abc", scalar, width, rng)
    wide = [array.astype(np.float64) for array in inputs.values()]
    exact = {call: f(*wide) for call, f in GEOMETRIC.items() if width == 3 or "cross" not in call}
    types = {call: vector(scalar, result[0].size) for call, result in exact.items()}
    for call, got in evaluate(types, inputs).items():
        # Near total reflection, refract magnifies the rounding of its arguments.
        require_close(call, got, exact[call], inputs, 50 if "refract" in call else 4)


def test_lengths_do_not_overflow_or_vanish():
    sizes = np.float32([2.0**-140, 2.0**-100, 1, 2.0**100, 2.0**125])
    inputs = {"a": sizes[:, None] * np.float32([3, 4]), "h": np.float16([[3000, 4000]] * 5)}
    types = {"precise::length(a)": "float", "precise::normalize(a)": "float2", "length(h)": "half"}
    lengths, directions, half_lengths = evaluate(types, inputs).values()
    assert lengths.tolist() == (5 * sizes).tolist()
    assert (directions == np.float32([0.6, 0.8])).all()
    assert (half_lengths == 5000).all()


@pytest.mark.parametrize("scalar", ["float", "half"])
def test_matrix_functions(scalar, rng):
    inputs = random_vectors("abcd", scalar, 4, rng)
    by_column = np.stack(list(inputs.values()), axis=1).astype(np.float64)
    exact = {}
    for columns, rows in itertools.product([2, 3, 4], repeat=2):
        parts = ", ".join(f"{name}.{'xyzw'[:rows]}" for name in "abcd"[:columns])
        matrix = f"{scalar}{columns}x{rows}({parts})"
        for row in range(rows):
            exact[f"transpose({matrix})[{row}]"] = by_column[:, :columns, row]
        if columns == rows:
            exact[f"determinant({matrix})"] = np.linalg.det(by_column[:, :rows, :rows])
    types = {call: vector(scalar, result[0].size) for call, result in exact.items()}
    for call, got in evaluate(types, inputs).items():
        require_close(call, got, exact[call], inputs, 0 if "transpose" in call else 4)


@pytest.mark.parametrize("scalar, width", [("float", 1), ("float", 4), ("half", 2)])
def test_curves(scalar, width, rng):
    points = random_vectors("abcd", scalar, width, rng)
    inputs = points | {"t": rng.random(200).astype(DTYPES[scalar])}
    at = inputs["t"].astype(np.float64)
    for call, got in evaluate(dict.fromkeys(CURVE_CALLS, vector(scalar, width)), inputs).items():
        pairs = zip(CURVE_CALLS[call], points.values(), strict=False)
        exact = sum(weight(at) * point.T for weight, point in pairs).T
        require_close(call, got, exact, inputs, 32)
