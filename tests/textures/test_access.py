"""Reads, writes, sizes and atomics of every texture type, in and out of range, and mipmaps."""

import numpy as np
import pytest
from format_reference import Format
from shapes import HEADER, SHAPES, Shape, swizzle

import sprue

FAR = 2**32 - 1


def all_places(shape):
    """Rows of x, y, z, face, array index and level that cover the texture and go past it."""
    limits = [*shape.size, 0, 0][:3] + [6 * shape.is_cube, shape.array_length * shape.is_array]
    ranges = [[*range(limit + 1), FAR, FAR // 6 + 1] if limit else [0] for limit in limits]
    levels = [*range(shape.level_count + 1), 16, FAR] if shape.level_count > 1 else [0]
    return np.stack(np.meshgrid(*ranges, levels), axis=-1).reshape(-1, 6).astype(np.uint32)


def place_arguments(shape):
    axes = len(shape.size)
    return ", ".join(
        [swizzle("uint3(p[0], p[1], p[2])", axes)]
        + ["p[3]"] * shape.is_cube
        + ["p[4]"] * shape.is_array
    )


def locate(shape, places, level, texels):
    """Which places are texels of that level, and their indices in it."""
    x, y, z, face, index, lod = places.astype(int).T
    image = z + face + index * (6 if shape.is_cube else 1)
    inside = (lod == level) & (face < 6) & (np.stack([image, y, x], 1) < texels.shape[:3]).all(1)
    return inside, (image[inside], y[inside], x[inside])


@pytest.mark.parametrize("type", SHAPES)
def test_read_write(type):
    shape = SHAPES[type]
    at = place_arguments(shape) + ", p[5]" * (shape.level_count > 1)
    run = sprue.compile(f"""{HEADER}
        kernel void run({shape.spelt()}<float, access::read_write> t, device const uint *places,
                        device float4 *out, uint i [[thread_position_in_grid]])
        {{
            device const uint *p = places + 6 * i;
            t.write(t.read({at}) + i, {at});
            t.fence();
            out[i] = t.read({at});
        }}""").run
    texture, levels = shape.make(np.random.default_rng(4))
    places = all_places(shape)
    out = np.ones((len(places), 4), np.float32)
    run(texture, places, out, threads=len(places))

    expected = np.zeros_like(out)
    for level, texels in enumerate(levels):
        inside, indices = locate(shape, places, level, texels)
        texels[indices] += np.flatnonzero(inside).astype(np.float32)[:, None]
        expected[inside] = texels[indices]
        np.testing.assert_array_equal(shape.read(texture, level), texels)
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("type", ["1d_array", "2d", "3d", "cube_array", "buffer"])
def test_atomic_addition_from_many_threads(type):
    shape, repeats = SHAPES[type], 50
    run = sprue.compile(f"""{HEADER}
        kernel void run({shape.spelt()}<uint, access::read_write> t, device const uint *places,
                        device uint *before, uint2 i [[thread_position_in_grid]])
        {{
            device const uint *p = places + 6 * i.y;
            before[i.y * {repeats} + i.x] = t.atomic_fetch_add({place_arguments(shape)}, 3).x;
        }}""").run
    texture, (texels, *_) = shape.make(np.random.default_rng(5), "r32uint")
    places = all_places(shape)
    places = places[places[:, 5] == 0]
    before = np.ones((len(places), repeats), np.uint32)
    run(texture, places, before, threads=(repeats, len(places)))

    inside, indices = locate(shape, places, 0, texels)
    np.testing.assert_array_equal(shape.read(texture, 0), texels + 3 * repeats)
    assert (np.sort(before[inside] - texels[indices]) == 3 * np.arange(repeats)).all()
    assert not before[~inside].any()


@pytest.mark.parametrize(
    "type, size, format", [("2d", (16384,) * 2, "rgba32float"), ("3d", (2048,) * 3, "r8unorm")]
)
def test_the_far_texels_of_the_largest_textures(type, size, format):
    """They take 4 and 8 GiB, but only where they are touched."""
    axes = len(size)
    run = sprue.compile(f"""{HEADER}
        kernel void run(texture{type}<float> in, texture{type}<float, access::write> out,
                        device float *got, uint i [[thread_position_in_grid]])
        {{
            constexpr sampler smooth(filter::linear, coord::pixel);
            uint{axes} p = in.get_width() - 1;
            p[{axes - 1}] -= in.get_width() / 4 * i;
            out.write(0.2f * (i + 1), p);
            got[i] = in.sample(smooth, float{axes}(p) + 0.5f).r;
        }}""").run
    texture, got = sprue.Texture(format, size, type=type), np.zeros(4, np.float32)
    run(texture, texture, got, threads=4)
    np.testing.assert_allclose(got, [0.2, 0.4, 0.6, 0.8], rtol=1e-6)


def area_weights(old, new):
    edges = np.arange(new + 1) * old / new
    starts = np.arange(old)
    overlap = np.minimum(edges[1:, None], starts + 1) - np.maximum(edges[:-1, None], starts)
    return overlap.clip(0) * new / old


@pytest.mark.parametrize(
    "shape, name",
    [(SHAPES[type], "rgba32float") for type in ("2d", "2d_array", "3d", "cube_array")]
    + [(Shape("2d", (601, 12), level_count=10), name) for name in ("bgra8unorm_srgb", "r16float")]
    + [
        (Shape("2d_array", (520, 8), 2, level_count=10), name) for name in ("rgba8unorm", "r8unorm")
    ],
)
def test_mipmaps_are_means_in_linear_light(shape, name):
    format = Format.named(name)
    texture, _ = shape.make(np.random.default_rng(6), name)
    commands = sprue.Queue().command_buffer()
    with commands.blit() as blit:
        blit.generate_mipmaps(texture)
    commands.commit()
    commands.wait()

    for level in range(1, shape.level_count):
        old, new = (shape.read(texture, each) for each in (level - 1, level))
        weights = [area_weights(*sizes) for sizes in zip(old.shape[:3], new.shape, strict=False)]
        colors = format.decode(old.view(np.uint8)).reshape(*old.shape[:3], 4)
        mean = np.einsum("Zz,Yy,Xx,zyxc->ZYXc", *weights, colors, optimize=True).reshape(-1, 4)
        # A mean that falls on a tie may round either way.
        low, high = (
            format.decode(format.encode(np.float32(mean * k))) for k in (0.999999, 1.000001)
        )
        got = format.decode(new.view(np.uint8))
        assert ((low <= got) & (got <= high)).all()
