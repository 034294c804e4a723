"""The pack and unpack functions, over every code."""

import numpy as np
import pytest
from evaluation import DTYPES, evaluate, require, require_equal

# The name in a pack function, the name in an unpack function, and the bits of each lane.
FORMATS = [
    ("unorm4x8", "unorm4x8", [8, 8, 8, 8]),
    ("snorm4x8", "snorm4x8", [8, 8, 8, 8]),
    ("srgb_unorm4x8", "unorm4x8_srgb", [8, 8, 8, 8]),
    ("unorm2x16", "unorm2x16", [16, 16]),
    ("snorm2x16", "snorm2x16", [16, 16]),
    ("unorm10a2", "unorm10a2", [10, 10, 10, 2]),
    ("snorm10a2", "snorm10a2", [10, 10, 10, 2]),
    ("unorm565", "unorm565", [5, 6, 5]),
]
TESTED = [
    call
    for scalar in ("float", "half")
    for packed, unpacked, _ in FORMATS
    for call in (f"pack_{scalar}_to_{packed}(v)", f"unpack_{unpacked}_to_{scalar}(word)")
]


def steps(name, bits):
    return 2 ** (np.array(bits) - ("snorm" in name)) - 1


def codes_of(words, name, bits):
    sizes = 2 ** np.array(bits)
    codes = words[:, None].astype(np.int64) // (np.cumprod(sizes) // sizes) % sizes
    return np.where(("snorm" in name) & (codes >= sizes // 2), codes - sizes, codes)


@pytest.mark.parametrize("scalar", ["float", "half"])
def test_unpack(scalar):
    low = np.arange(1 << 16, dtype=np.uint32)
    inputs = {"word": low | (low * 40503) << 16}
    calls = {f"unpack_{name}_to_{scalar}(word)": (name, bits) for _, name, bits in FORMATS}
    results = evaluate({call: f"{scalar}{len(bits)}" for call, (_, bits) in calls.items()}, inputs)
    for call, (name, bits) in calls.items():
        got = results[call]
        exact = np.maximum(codes_of(inputs["word"], name, bits) / steps(name, bits), -1)
        if "srgb" in name:
            rgb = exact[:, :3]
            exact[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
            allowed = np.where(exact == 1, 0, exact * max(2e-6, np.finfo(got.dtype).eps))
            require(abs(got - exact) <= allowed, call, got, exact, inputs)
        else:
            require_equal(call, got, exact.astype(np.float32).astype(got.dtype), inputs)


@pytest.mark.parametrize("scalar", ["float", "half"])
def test_pack(scalar, rng):
    special = [0, 0.5, -0.5, 1, -1, 2, -2, np.inf, -np.inf, np.nan, 0.001, 0.004]
    values = np.concatenate([np.repeat(special, 4), rng.uniform(-1.1, 1.1, 40000)])
    inputs = {"v": values.astype(DTYPES[scalar]).reshape(-1, 4)}
    calls = {f"pack_{scalar}_to_{n}(v.{'xyzw'[: len(bits)]})": (n, bits) for n, _, bits in FORMATS}
    types = {call: "uint" if sum(bits) == 32 else "ushort" for call, (_, bits) in calls.items()}
    for call, words in evaluate(types, inputs).items():
        name, bits = calls[call]
        x = np.nan_to_num(inputs["v"][:, : len(bits)].astype(np.float64))
        x = np.clip(x, -1 if "snorm" in name else 0, 1)
        got = codes_of(words, name, bits)
        if "srgb" in name:
            rgb = x[:, :3]
            x[:, :3] = np.where(rgb < 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
            require(abs(got - x * 255) <= 0.501, call, got, x * 255, inputs)
        else:
            require_equal(call, got, np.rint((x * steps(name, bits)).astype(np.float32)), inputs)
