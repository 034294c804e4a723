"""Integer functions against Python's unbounded integers."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from evaluation import DTYPES, INTEGERS, evaluate, in_rows, require_equal, vector


def digits(value, t):
    return format(value % 2**t.bits, f"0{t.bits}b")


def saturated(value, t):
    return min(max(value, t.min), t.max)


def rotate(v, t):
    text, count = digits(v.x, t), v.y % t.bits
    return int(text[count:] + text[:count], 2)


def extract_bits(v, t):
    field = (v.x >> v.offset) % 2**v.bits
    is_negative = t.min < 0 and v.bits > 0 and field >> (v.bits - 1)
    return field - 2**v.bits if is_negative else field


def insert_bits(v, t):
    below, above = v.x % 2**v.offset, v.x >> (v.offset + v.bits)
    return below + ((v.y % 2**v.bits + (above << v.bits)) << v.offset)


# Each reference takes the operands and the type's np.iinfo. Its result wraps to the type.
FUNCTIONS = {
    "abs(x)": lambda v, t: abs(v.x),
    "absdiff(x, y)": lambda v, t: abs(v.x - v.y),
    "addsat(x, y)": lambda v, t: saturated(v.x + v.y, t),
    "subsat(x, y)": lambda v, t: saturated(v.x - v.y, t),
    "madsat(x, y, z)": lambda v, t: saturated(v.x * v.y + v.z, t),
    "hadd(x, y)": lambda v, t: (v.x + v.y) // 2,
    "rhadd(x, y)": lambda v, t: (v.x + v.y + 1) // 2,
    "mulhi(x, y)": lambda v, t: v.x * v.y >> t.bits,
    "madhi(x, y, z)": lambda v, t: (v.x * v.y >> t.bits) + v.z,
    "clz(x)": lambda v, t: t.bits - len(digits(v.x, t).lstrip("0")),
    "ctz(x)": lambda v, t: t.bits - len(digits(v.x, t).rstrip("0")),
    "popcount(x)": lambda v, t: digits(v.x, t).count("1"),
    "reverse_bits(x)": lambda v, t: int(digits(v.x, t)[::-1], 2),
    "rotate(x, y)": rotate,
    "extract_bits(x, offset, bits)": extract_bits,
    "insert_bits(x, y, offset, bits)": insert_bits,
    "max(x, y)": lambda v, t: max(v.x, v.y),
    "min(x, y)": lambda v, t: min(v.x, v.y),
    "max3(x, y, z)": lambda v, t: max(v.x, v.y, v.z),
    "min3(x, y, z)": lambda v, t: min(v.x, v.y, v.z),
    "median3(x, y, z)": lambda v, t: sorted([v.x, v.y, v.z])[1],
    "clamp(x, min(y, z), max(y, z))": lambda v, t: sorted([v.x, v.y, v.z])[1],
    "select(x, y, z < y)": lambda v, t: v.y if v.z < v.y else v.x,
}
FOR_32_BITS = {
    "mul24(x >> 8, y >> 8)": lambda v, t: (v.x >> 8) * (v.y >> 8),
    "mad24(x >> 8, y >> 8, z)": lambda v, t: (v.x >> 8) * (v.y >> 8) + v.z,
}
TESTED = [*FUNCTIONS, *FOR_32_BITS]


def operands(dtype, width, rng):
    """Every triple of edge values, then random values of every size."""
    t = np.iinfo(dtype)
    edges = sorted({0, 1, 2, t.max, t.max - 1, t.min, t.min + 1, -(t.min < 0), 2 ** (t.bits // 2)})
    random = rng.integers(t.min, t.max, (900, 3), dtype, endpoint=True)
    random[300:] >>= rng.integers(0, t.bits, (600, 3), dtype)
    triples = np.concatenate([np.array(list(itertools.product(edges, repeat=3)), dtype), random])
    inputs = in_rows(dict(zip("xyz", triples.T, strict=True)), width)
    bits = rng.integers(0, t.bits, len(inputs["x"]), np.uint32, endpoint=True)
    return inputs | {"bits": bits, "offset": rng.integers(0, t.bits - bits + 1).astype(np.uint32)}


@pytest.mark.parametrize(
    "scalar, width",
    [(name, 1) for name in INTEGERS] + [("char", 4), ("ushort", 2), ("int", 3), ("ulong", 2)],
)
def test_integer_functions(scalar, width, rng):
    t = np.iinfo(DTYPES[scalar])
    table = FUNCTIONS | (FOR_32_BITS if t.bits == 32 else {})
    inputs = operands(DTYPES[scalar], width, rng)
    types = dict.fromkeys(table, vector(scalar, width))
    types["absdiff(x, y)"] = vector("u" + scalar.removeprefix("u"), width)

    lanes = np.broadcast_arrays(*(array.reshape(len(array), -1) for array in inputs.values()))
    rows = zip(*(array.ravel().tolist() for array in lanes), strict=True)
    cases = [SimpleNamespace(**dict(zip(inputs, row, strict=True))) for row in rows]
    t = SimpleNamespace(bits=t.bits, min=t.min, max=t.max)
    for call, got in evaluate(types, inputs).items():
        wrapped = np.array([table[call](case, t) % 2**64 for case in cases], np.uint64)
        require_equal(call, got, wrapped.astype(got.dtype).reshape(got.shape), inputs)
