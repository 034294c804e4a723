"""The math functions' references and error bounds. Run as a program, it prints the worst errors."""

import numpy as np
from evaluation import DTYPES, evaluate, in_rows, vector

EXACT = 0.5  # in ULP: correctly rounded


def sinpi(x):
    turn = x - 2 * np.rint(x / 2)
    folded = np.where(abs(turn) > 0.5, np.sign(turn) - turn, turn)
    return np.where(folded == 0, np.copysign(0, x), np.sin(np.pi * folded))


def cospi(x):
    return np.sin(np.pi * (0.5 - abs(x - 2 * np.rint(x / 2))))


def powr(x, y):
    undefined = ((y == 0) & ((x == 0) | np.isinf(x))) | ((x == 1) & np.isinf(y))
    return np.where((x < 0) | undefined | np.isnan(x) | np.isnan(y), np.nan, abs(x) ** y)


# The call, its reference in double precision, and the specification's bound for precise floats.
FUNCTIONS = {
    "acos(x)": (np.arccos, 4),
    "acosh(x)": (np.arccosh, 4),
    "asin(x)": (np.arcsin, 4),
    "asinh(x)": (np.arcsinh, 4),
    "atan(x)": (np.arctan, 5),
    "atanh(x)": (np.arctanh, 5),
    "cos(x)": (np.cos, 4),
    "cosh(x)": (np.cosh, 4),
    "cospi(x)": (cospi, 4),
    "exp(x)": (np.exp, 4),
    "exp2(x)": (np.exp2, 4),
    "exp10(x)": (lambda x: 10**x, 4),
    "log(x)": (np.log, 4),
    "log2(x)": (np.log2, 4),
    "log10(x)": (np.log10, 4),
    "sin(x)": (np.sin, 4),
    "sinh(x)": (np.sinh, 4),
    "sinpi(x)": (sinpi, 4),
    "sincos(x, second)": (np.sin, 4),
    "sincos(x, second), second": (np.cos, 4),
    "tan(x)": (np.tan, 6),
    "tanh(x)": (np.tanh, 5),
    "tanpi(x)": (lambda x: sinpi(x) / cospi(x), 6),
    "atan2(x, y)": (np.arctan2, 6),
    "pow(x, y)": (np.power, 16),
    "powr(x, y)": (powr, 16),
    "rsqrt(x)": (lambda x: 1 / np.sqrt(x), EXACT),
    "sqrt(x)": (np.sqrt, EXACT),
    "divide(x, y)": (np.divide, EXACT),
    "fdim(x, y)": (lambda x, y: np.where(x <= y, 0, x - y), EXACT),
    "abs(x)": (np.abs, 0),
    "fabs(x)": (np.abs, 0),
    "ceil(x)": (np.ceil, 0),
    "floor(x)": (np.floor, 0),
    "rint(x)": (np.rint, 0),
    "round(x)": (lambda x: np.copysign(np.floor(abs(x) + 0.5), x), 0),
    "trunc(x)": (np.trunc, 0),
    "copysign(x, y)": (np.copysign, 0),
    "fmod(x, y)": (np.fmod, 0),
    "modf(x, second)": (lambda x: np.modf(x)[0], 0),
    "modf(x, second), second": (np.trunc, 0),
}


def ulp(exact, scalar="float"):
    """The gap between the numbers of that type around each exact value."""
    info = np.finfo(DTYPES[scalar])
    exponent = np.frexp(np.clip(abs(exact), float(info.tiny), float(info.max)))[1]
    return np.ldexp(1.0, exponent - 1 - info.nmant)


def _fast_exp(exact, x):
    return 3 + np.floor(2 * abs(x))


def _fast_log(absolute, elsewhere):
    return lambda exact, x: np.where((x >= 0.5) & (x <= 2), absolute / ulp(exact), elsewhere)


def _fast_sine(exact, x):
    """Far tighter than the specification's 2^-13, which holds only up to pi."""
    return np.where(abs(x) <= 1e5, 2.0**-22, 2) / ulp(exact)


def _fast_pow(exact, x, y):
    return 3 + 4 * abs(y * np.log2(abs(x)))


# The bounds of the functions that have a fast variant, for floats.
FAST_BOUNDS = {
    "exp(x)": _fast_exp,
    "exp2(x)": _fast_exp,
    "log(x)": _fast_log(2.0**-21, 3),
    "log2(x)": _fast_log(2.0**-22, 2),
    "sin(x)": _fast_sine,
    "cos(x)": _fast_sine,
    "sincos(x, second)": _fast_sine,
    "sincos(x, second), second": _fast_sine,
    "tan(x)": lambda exact, x: np.where(abs(x) <= 100, 8, np.inf),
    "pow(x, y)": _fast_pow,
    "powr(x, y)": _fast_pow,
    "rsqrt(x)": lambda exact, x: 2,
}


def special_values(scalar):
    info = np.finfo(DTYPES[scalar])
    sizes = [
        0,
        0.5,
        1,
        1.5,
        2,
        2.5,
        3,
        10,
        100,
        np.pi / 2,
        np.pi,
        0.5 - float(info.eps) / 4,
        np.inf,
    ]
    sizes += [info.smallest_subnormal, info.tiny, info.max, 1 / info.eps + 1, 1 - info.epsneg]
    if scalar == "float":
        # The edges of overflow and underflow, and floats very near a multiple of pi / 2.
        sizes += [87.33, 88.72, 88.73, 89.41, 89.42, 103.9, 126, 127.9, 128, 149, 38.53, 2**17]
        sizes += [252.898209, float.fromhex("0x1.47d0fep34"), float.fromhex("0x1.f37c8ap95")]
    return np.array([*sizes, *(-size for size in sizes), np.nan], DTYPES[scalar])


def random_values(scalar, count, rng):
    """A quarter each: any bits, sizes from 2^-14 to 2^15, -1 to 1, and -130 to 130."""
    dtype, share = np.dtype(DTYPES[scalar]), count // 4
    any_bits = np.frombuffer(rng.bytes(share * dtype.itemsize), dtype)
    parts = [
        np.where(np.isnan(any_bits), np.nan, any_bits),  # Metal has no signalling NaNs
        rng.choice([-1, 1], share) * 2 ** rng.uniform(-14, 15, share),
        rng.uniform(-1, 1, share),
        rng.uniform(-130, 130, share),
    ]
    return rng.permutation(np.concatenate(parts, dtype=dtype, casting="unsafe"))


def sweep(scalar, count, seed=0):
    """Every pair of special values, then random pairs, then every half or some hard powers."""
    rng = np.random.default_rng(seed)
    special_x, special_y = np.meshgrid(special_values(scalar), special_values(scalar))
    x = [special_x.ravel(), random_values(scalar, count, rng)]
    y = [special_y.ravel(), random_values(scalar, count, rng)]
    if scalar == "half":
        sizes = np.arange(0x7C00, dtype=np.uint16).view(np.float16)
        x.append(np.concatenate([sizes, -sizes]))
        y.append(random_values(scalar, 2 * len(sizes), rng))
    else:
        x.append(rng.uniform(0.5, 2, count // 4).astype(np.float32))
        y.append((rng.uniform(-125, 127, count // 4) / np.log2(x[-1])).astype(np.float32))
    return {"x": np.concatenate(x), "y": np.concatenate(y)}


def error_in_ulp(got, exact, scalar):
    """Infinite for a wrong NaN. Infinity counts as the number after the largest."""
    limit = 2.0 ** np.finfo(DTYPES[scalar]).maxexp
    got = got.astype(np.float64)
    error = abs(np.clip(got, -limit, limit) - np.clip(exact, -limit, limit)) / ulp(exact, scalar)
    error[np.isinf(exact) & (got != exact)] = np.inf
    return np.where(np.isnan(got) & np.isnan(exact), 0, np.where(np.isnan(error), np.inf, error))


def arguments_of(call, inputs):
    return [inputs[name].astype(np.float64) for name in ("xy" if ", y" in call else "x")]


def run(calls, scalar, inputs, *, namespace="", width=1, fast_math=True):
    """Returns each call's results, in the shape of `in_rows(inputs, width)`."""
    type_name = vector(scalar, width)
    results = evaluate(
        {f"{namespace}{call}": type_name for call in calls},
        in_rows(inputs, width),
        declarations=f"{type_name} second;",
        fast_math=fast_math,
    )
    return dict(zip(calls, results.values(), strict=True))


def worst_errors(calls, scalar, namespace, inputs):
    """For each call, the worst error in ULP and the worst absolute error."""
    for call, got in run(calls, scalar, inputs, namespace=namespace).items():
        exact = FUNCTIONS[call][0](*arguments_of(call, inputs))
        yield call, error_in_ulp(got, exact, scalar).max(), np.nanmax(abs(got - exact))


def print_worst_errors(count=1 << 22):
    inexact = [call for call, (_, bound) in FUNCTIONS.items() if bound > 0]
    for scalar, namespace in [("float", "precise::"), ("half", "precise::"), ("half", "fast::")]:
        for call, in_ulp, _ in worst_errors(inexact, scalar, namespace, sweep(scalar, count)):
            print(f"{scalar} {namespace}{call}: {in_ulp:.2f} ULP")

    rng = np.random.default_rng(0)
    for calls, low, high in [
        (["exp(x)", "exp2(x)", "sin(x)", "cos(x)", "tan(x)"], -np.pi, np.pi),
        (["exp(x)", "exp2(x)"], -87, 88),
        (["sin(x)", "cos(x)"], -1e5, 1e5),
        (["log(x)", "log2(x)", "rsqrt(x)"], 0.5, 2),
        (["log(x)", "log2(x)", "pow(x, y)"], 2, 100),
    ]:
        x, y = rng.uniform([low, -4], [high, 4], (count, 2)).astype(np.float32).T
        for call, in_ulp, absolute in worst_errors(calls, "float", "fast::", {"x": x, "y": y}):
            print(f"float fast::{call}, {low:g} to {high:g}: {in_ulp:.2f} ULP, {absolute:.2g}")


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        print_worst_errors()
