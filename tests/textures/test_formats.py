"""Every format is read and written as the reference says: on the host, by a kernel that learns the
format at run time, and by one that is compiled for it."""

import ctypes
import functools
import itertools

import numpy as np
import pytest
from format_reference import NAMES, Format

import sprue

SIDE = 256

SOURCE = """
#include <metal_stdlib>
using namespace metal;

using source_texture = texture2d<SCALAR, access::read>;
using target_texture = texture2d<SCALAR, access::write>;
using color = vec<SCALAR, 4>;

kernel void bound(source_texture source, target_texture target, device color *got,
                  device const color *given, uint2 p [[thread_position_in_grid]],
                  uint2 size [[threads_per_grid]])
{
    got[p.y * size.x + p.x] = source.read(p);
    target.write(given[p.y * size.x + p.x], p);
}

struct Textures {
    source_texture source;
    target_texture target;
};

kernel void indirect(constant Textures &textures, device color *got, device const color *given,
                     uint2 p [[thread_position_in_grid]], uint2 size [[threads_per_grid]])
{
    got[p.y * size.x + p.x] = textures.source.read(p);
    textures.target.write(given[p.y * size.x + p.x], p);
}
"""


@functools.cache
def library(scalar):
    return sprue.compile(SOURCE.replace("SCALAR", scalar))


@functools.cache
def host():
    api = ctypes.CDLL("libsprue.so")
    api.sprue_format_named.restype = api.sprue_format_at.restype = ctypes.c_void_p
    for function in (api.sprue_format_decode, api.sprue_format_encode):
        function.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_uint64]
    return api


def some_texels(format, random):
    """Every code of each field of up to 16 bits."""
    return format.join(
        {
            letter: random.permutation(SIDE**2)
            if width <= 16
            else random.integers(2**32, size=SIDE**2)
            for letter, (_, width) in format.fields.items()
        }
    )


def some_colors(format, texels, random):
    """Exact values, ties between neighbours, extremes, and numbers of every size."""
    exact = format.decode(texels)
    count = SIDE**2 // 4
    if format.dtype.kind != "f":
        anything = random.integers(2**32, size=(2 * count, 4)).astype(format.dtype)
        shifted = anything >> random.integers(32, size=anything.shape, dtype=format.dtype)
        return np.concatenate([exact[: 2 * count], shifted])
    with np.errstate(all="ignore"):
        ordered = np.sort(exact, axis=0).astype(np.float64)
        ties = random.permutation((ordered[1:] + ordered[:-1]) / 2)[:count]
    any_size = random.normal(size=(count, 4)) * 2.0 ** random.integers(-28, 18, size=(count, 1))
    extremes = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1, 0.5, 3e38, 65519, 65520, 65408, 2**-25]
    any_size[:256] = random.choice(extremes, size=(256, 4))
    near_unit = random.uniform(-1.2, 1.8, size=(count, 4))
    return np.concatenate([exact[:count], ties, any_size, near_unit], dtype=np.float32)


@functools.lru_cache(1)
def case(name):
    format, random = Format.named(name), np.random.default_rng(1)
    texels = some_texels(format, random)
    colors = some_colors(format, texels, random)
    return format, texels, colors, format.decode(texels), format.encode(colors)


def on_host(format, texels, colors):
    info = host().sprue_format_named(format.name.encode())
    with np.errstate(invalid="ignore"):
        given = colors.astype(np.float64)
    got, written = np.empty_like(given), np.empty_like(texels)
    host().sprue_format_decode(info, texels.ctypes.data, got.ctypes.data, len(got))
    host().sprue_format_encode(info, given.ctypes.data, written.ctypes.data, len(got))
    return got, written


def in_kernel(format, texels, colors, is_bound, scalar=None):
    """The grid overhangs the textures, where reads give black and writes are dropped."""
    source, target = (sprue.Texture(format.name, (SIDE, SIDE)) for _ in range(2))
    blank = source.read()
    source.write(texels.view(blank.dtype).reshape(blank.shape))
    given = np.pad(colors.reshape(SIDE, SIDE, 4), ((0, 1), (0, 3), (0, 0)), constant_values=1)
    got = np.ones_like(given)
    kernels, grid = library(scalar or format.scalar), (SIDE + 3, SIDE + 1)
    if is_bound:
        kernels.bound(source, target, got, given, threads=grid)
    else:
        kernels.indirect({"source": source, "target": target}, got, given, threads=grid)

    black = [0, 0, 0, "a" not in format.fields]
    assert (got[SIDE:] == black).all() and (got[:, SIDE:] == black).all()
    return got[:SIDE, :SIDE].reshape(-1, 4), target.read().view(np.uint8).reshape(texels.shape)


@pytest.mark.parametrize("where", ["host", "indirect", "bound"])
@pytest.mark.parametrize("name", NAMES)
def test_conversions(name, where):
    format, texels, colors, decoded, encoded = case(name)
    if where == "host":
        got, written = on_host(format, texels, colors)
    else:
        got, written = in_kernel(format, texels, colors, where == "bound")

    np.testing.assert_array_equal(got, decoded)
    differs = (written != encoded).any(axis=1)
    if not differs.any():
        return
    if not format.is_srgb:
        # Only a NaN may have other bits.
        np.testing.assert_array_equal(*(format.decode(x[differs]) for x in (written, encoded)))
        return
    # The specification allows the curve an error, so a value next to a tie may go either way.
    codes = format.split(written)
    low, high = (format.split(format.encode(colors * np.float32(k))) for k in (0.99999, 1.00001))
    for letter, code in codes.items():
        assert ((code == low[letter]) | (code == high[letter])).all()


def test_no_format_is_left_out():
    formats = itertools.takewhile(bool, map(host().sprue_format_at, itertools.count()))
    assert set(formats) == {host().sprue_format_named(name.encode()) for name in NAMES}


@pytest.mark.parametrize(
    "scalar, dtype, name",
    [("half", "f2", "rgba8unorm"), ("half", "f2", "rgba16float"), ("half", "f2", "rg32float")]
    + [("short", "i2", "rgba8sint"), ("ushort", "u2", "rgba16uint")],
)
@pytest.mark.filterwarnings("ignore:.*encountered in cast")
def test_narrow_types(scalar, dtype, name):
    format, texels, colors, decoded, _ = case(name)
    got, written = in_kernel(format, texels, colors.astype(dtype), False, scalar)
    np.testing.assert_array_equal(got, decoded.astype(dtype))
    expected = format.encode(colors.astype(dtype).astype(format.dtype))
    np.testing.assert_array_equal(format.decode(written), format.decode(expected))
