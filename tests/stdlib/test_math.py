"""Math functions in ULP, over sweeps and special values."""

import re

import mpmath
import numpy as np
import pytest
from accuracy import EXACT, FAST_BOUNDS, FUNCTIONS, arguments_of, error_in_ulp, run, sweep
from evaluation import DTYPES, evaluate, in_rows, require, require_equal

SMALLEST_NORMAL = 2.0**-126
TESTED = list(FUNCTIONS)


def flushed(x):
    return np.where(abs(x) < SMALLEST_NORMAL, np.copysign(0, x), x)


def check(call, got, inputs, scalar, is_fast):
    reference, bound = FUNCTIONS[call]
    arguments = arguments_of(call, inputs)
    exact = reference(*arguments)
    error = error_in_ulp(got, exact, scalar)
    is_fast = is_fast and call in FAST_BOUNDS
    if scalar == "half":
        bound = 1 if bound > EXACT else bound
    elif is_fast:
        bound = np.nan_to_num(FAST_BOUNDS[call](exact, *arguments), nan=0, posinf=np.inf)
        # An unbounded error must not hide a wrong result for a zero or an infinity.
        bound = np.where(np.isfinite(exact) & (exact != 0), bound, 0)
        bound = np.where(np.isfinite(exact) & ("tan" in call), np.maximum(bound, 8), bound)
        # The fast variants may flush subnormal arguments and results.
        of_flushed = reference(flushed(arguments[0]), *arguments[1:])
        error = np.minimum(error, error_in_ulp(got, of_flushed, scalar))
        error[(got == 0) & (abs(exact) < SMALLEST_NORMAL * 1.001)] = 0
        error[np.isinf(got) & (abs(exact) > 2.0**128)] = 0
    is_right = error <= bound
    if not is_fast:
        is_right &= (exact != 0) | (np.signbit(got) == np.signbit(exact))
    require(is_right, call, got, exact, inputs)


@pytest.mark.parametrize(
    "scalar, width, namespace, fast_math",
    [
        ("float", 1, "precise::", True),
        ("float", 1, "fast::", False),
        ("float", 1, "", True),
        ("float", 2, "", False),
        ("half", 1, "precise::", True),
        ("half", 1, "fast::", False),
        ("half", 3, "", True),
    ],
)
def test_error_bounds(scalar, width, namespace, fast_math):
    inputs = sweep(scalar, 1 << 16 if scalar == "float" else 1 << 12)
    results = run(FUNCTIONS, scalar, inputs, namespace=namespace, width=width, fast_math=fast_math)
    is_fast = namespace == "fast::" or (fast_math and not namespace)
    for call, got in results.items():
        check(call, got, in_rows(inputs, width), scalar, is_fast)


@pytest.mark.parametrize("fast_math, namespace", [(True, "fast::"), (False, "precise::")])
def test_the_plain_name_follows_the_option(fast_math, namespace):
    calls = ["exp(x)", "log(x)", "sin(x)", "pow(x, y)"]
    inputs = sweep("float", 256)
    types = {f"{prefix}{call}": "float" for call in calls for prefix in ("", namespace)}
    results = evaluate(types, inputs, fast_math=fast_math)
    for call in calls:
        require_equal(call, results[call], results[namespace + call], inputs)


def test_rsqrt_is_correctly_rounded_in_its_hardest_cases():
    hard = ["0x1.7431c6p1", "0x1.13e07p1", "0x1.fffffcp-1", "0x1.fffffep1"]
    x = np.float32([float.fromhex(text) for text in hard])
    with mpmath.workprec(200):
        exact = [1 / mpmath.sqrt(float(value)) for value in x]
    with mpmath.workprec(24):
        rounded = [float(+value) for value in exact]
    assert run(["rsqrt(x)"], "float", {"x": x}, fast_math=False)["rsqrt(x)"].tolist() == rounded


def test_fast_sines_stay_in_range():
    inputs = sweep("float", 1 << 16)
    for call, got in run(["sin(x)", "cos(x)"], "float", inputs).items():
        assert (abs(got[np.isfinite(inputs["x"])]) <= 1).all(), call


EASY_CASES = {
    "exp(x)": {0: 1, -np.inf: 0, 100: np.inf, -200: 0},
    "exp2(x)": {n: 2.0**n for n in range(-126, 128)},
    "exp10(x)": {n: 10.0**n for n in range(11)},
    "log(x)": {1: 0, 0: -np.inf},
    "log2(x)": {2.0**n: n for n in range(-126, 128)},
    "log10(x)": {10.0**n: n for n in range(11)},
    "pow(2.0f, x)": {n: 2.0**n for n in range(-20, 20)},
    "pow(x, 2.0f)": {n: n * n for n in range(-50, 50)},
    "precise::pow(x, 3.0f)": {n: n**3 for n in range(-50, 50)},
    "sqrt(x)": {n * n: n for n in range(100)},
    "rsqrt(x)": {1: 1, 4: 0.5, 0.25: 2},
    "sin(x)": {0: 0, np.pi / 2: 1},
    "cos(x)": {0: 1, np.pi: -1},
    "tanh(x)": {0: 0, 20: 1, 60: 1, -1e30: -1},
}


def test_easy_inputs_give_exact_results():
    x = np.float32(sorted({x for cases in EASY_CASES.values() for x in cases}))
    results = evaluate(dict.fromkeys(EASY_CASES, "float"), {"x": x})
    for call, cases in EASY_CASES.items():
        got = results[call][np.searchsorted(x, np.float32(list(cases)))]
        assert dict(zip(cases, got.tolist(), strict=True)) == cases, call


def test_constants():
    pi, ln, root = mpmath.pi, mpmath.ln, mpmath.sqrt
    values = {"E": mpmath.e, "LOG2E": 1 / ln(2), "LOG10E": 1 / ln(10), "LN2": ln(2), "LN10": ln(10)}
    values |= {"PI": pi, "PI_2": pi / 2, "PI_4": pi / 4, "1_PI": 1 / pi, "2_PI": 2 / pi}
    values |= {"2_SQRTPI": 2 / root(pi), "SQRT2": root(2), "SQRT1_2": root(0.5)}
    suffixes = {"F": "float", "H": "half", "BF": "bfloat"}
    types = {f"M_{name}_{suffix}": suffixes[suffix] for name in values for suffix in suffixes}
    for macro, got in evaluate(types, {"unused": np.int32([0])}).items():
        value = values[re.fullmatch("M_(.*)_[A-Z]+", macro)[1]]
        assert got[0] == DTYPES[types[macro]](float(value)), macro
