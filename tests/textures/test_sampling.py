"""sample(), gather() and their comparing forms agree with the reference, for every texture type."""

import functools
import itertools
import operator
from dataclasses import asdict

import numpy as np
import pytest
from format_reference import Format
from sampling_reference import ADDRESSES, BORDERS, Sampling, State, to_face
from shapes import HEADER, SHAPES, swizzle

import sprue

COUNT = 500
SAMPLED = [name for name in SHAPES if name != "buffer"]
WITH_LEVELS = [name for name in SAMPLED if SHAPES[name].level_count > 1]
GATHERED = [name for name in WITH_LEVELS if name != "3d"]
FILTERS = ["nearest", "linear"]
OFFSET = (-8, 3, 7)


@functools.cache
def kernel(texture_type, call, scalar, sampler):
    """In `call`, `p` is the thread's point and array index, and `a` and `b` are further values."""
    return sprue.compile(f"""{HEADER}
        struct Bound {{ {texture_type}<{scalar}> t; sampler s; }};
        kernel void run(constant Bound &bound, device const float4 *points,
                        device const float4 *as, device const float4 *bs,
                        device vec<{scalar}, 4> *out, uint i [[thread_position_in_grid]])
        {{
            {f"constexpr sampler s({sampler});" if sampler else "sampler s = bound.s;"}
            float4 p = points[i], a = as[i], b = bs[i];
            out[i] = bound.t.{call};
        }}""").run


class Case:
    """A random texture, and random points inside and far outside it."""

    def __init__(self, type, format="rgba32float"):
        self.shape, self.format = SHAPES[type], Format.named(format)
        random = np.random.default_rng(2)
        self.texture, stored = self.shape.make(random, format)
        self.levels = [
            self.format.decode(level.view(np.uint8)).reshape(*level.shape[:3], 4).astype(float)
            for level in stored
        ]
        self.points = random.normal(0.1 if self.shape.is_cube else 0.5, 1, (COUNT, 4)).astype("f4")
        self.points[:, 3] = random.integers(self.shape.array_length + 1, size=COUNT)
        self.a, self.b = random.uniform(-1, 4.5, (2, COUNT, 4)).astype("f4")

    @property
    def offset(self):
        axes = len(self.shape.size)
        return [] if self.shape.is_cube or axes == 1 else [f"int{axes}{OFFSET[:axes]}"]

    def run(self, method, state, *options, sampler=None, **more_state):
        place = [swizzle("p", self.shape.point_axes)] + ["uint(p.w)"] * self.shape.is_array
        call = f"{method}({', '.join(['s', *place, *options])})"
        prefix = "depth" if self.format.name.startswith("depth") else "texture"
        run = kernel(self.shape.spelt(prefix), call, self.format.scalar, sampler)
        out = np.zeros((COUNT, 4), self.format.dtype)
        bound = {"t": self.texture, "s": sprue.Sampler(**asdict(state), **more_state)}
        run(bound, self.points, self.a, self.b, out, threads=COUNT)
        return out

    def reference(self, state, has_offset=False):
        slices = np.minimum(self.points[:, 3].astype(int), self.shape.array_length - 1)
        offset = OFFSET if has_offset and self.offset else (0, 0, 0)
        points = self.points[:, : self.shape.point_axes]
        return Sampling(self.levels, state, points, slices, offset, self.shape.is_cube)


def assert_close(got, expected):
    np.testing.assert_allclose(got, expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("type", SAMPLED)
def test_address_modes_and_filters(type):
    case = Case(type)
    mixed = [
        ("repeat", "clamp_to_zero", "mirrored_repeat"),
        ("clamp_to_border", "repeat", "repeat"),
    ]
    for filter, address, border in itertools.product(
        FILTERS, [(mode,) * 3 for mode in ADDRESSES] + mixed, BORDERS
    ):
        if border == "transparent_black" or "clamp_to_border" in address:
            state = State(filter, address=address, border_color=border)
            assert_close(case.run("sample", state), case.reference(state).sample())


@pytest.mark.parametrize("type", ["2d", "3d"])
def test_pixel_coordinates(type):
    case = Case(type)
    case.points *= 5
    for filter, mode in itertools.product(FILTERS, ["clamp_to_edge", "clamp_to_zero"]):
        state = State(filter, address=(mode,) * 3, normalized=False)
        assert_close(case.run("sample", state), case.reference(state).sample())


@pytest.mark.parametrize("type", WITH_LEVELS)
def test_levels_and_offsets(type):
    case = Case(type)
    for mag, least, mips, limits in itertools.product(
        FILTERS, FILTERS, ["none", *FILTERS], [(0, 100), (0.75, 1.625)]
    ):
        state = State(mag, least, mips, ("repeat", "mirrored_repeat", "repeat"), lod_clamp=limits)
        got = case.run("sample", state, "level(a.x)", *case.offset)
        assert_close(got, case.reference(state, has_offset=True).sample(case.a[:, 0]))


def test_bias_and_lower_limit():
    case, state = Case("2d"), State("linear", mip_filter="linear")
    got = case.run("sample", state, "bias(a.x)", "min_lod_clamp(b.x)")
    assert_close(got, case.reference(state).sample(np.maximum(case.a, case.b)[:, 0]))


@pytest.mark.parametrize("type", ["2d", "3d", "cube"])
def test_gradients(type):
    case, state = Case(type), State("linear", mip_filter="linear")
    axes = case.shape.point_axes
    case.a, case.b = case.a / 9, case.b / 9
    gradients = [each[:, :axes].astype(float) for each in (case.a, case.b)]
    if case.shape.is_cube:
        direction, step = case.points[:, :3].astype(float), 1e-7
        start = to_face(direction)[1]
        gradients = [(to_face(direction + step * g)[1] - start) / step for g in gradients]
    lod = np.log2(np.maximum(*(np.linalg.norm(g * case.shape.size, axis=1) for g in gradients)))
    option = f"gradient{type}({swizzle('a', axes)}, {swizzle('b', axes)})"
    assert_close(case.run("sample", state, option), case.reference(state).sample(lod))


@pytest.mark.parametrize("type", GATHERED)
def test_gather(type):
    case = Case(type)
    for mode in ADDRESSES:
        state = State(address=(mode,) * 3, border_color="opaque_white")
        got = case.run("gather", state, *case.offset, "component::z")
        assert_close(got, case.reference(state, has_offset=True).gather(2))


COMPARISONS = {
    "never": lambda a, b: a != a,
    "less": operator.lt,
    "equal": operator.eq,
    "less_equal": operator.le,
    "greater": operator.gt,
    "not_equal": operator.ne,
    "greater_equal": operator.ge,
    "always": lambda a, b: a == a,
}


@pytest.mark.parametrize(
    "type, format", [(type, "depth32float") for type in GATHERED] + [("2d", "depth16unorm")]
)
def test_depth_comparisons(type, format):
    case, state = Case(type, format), State("linear")
    case.a /= 3
    case.a[::2, 0] = case.reference(State()).sample()[::2, 0]
    value = case.a[:, :1].clip(0, 1) if format == "depth16unorm" else case.a[:, :1]
    for name, passes in COMPARISONS.items():
        reference = case.reference(state)
        reference.transform = lambda texel, passes=passes: passes(value, texel) + 0.0 * texel
        got = case.run("sample_compare", state, "a.x", compare=name)
        assert_close(got[:, 0], reference.sample()[:, 0])
        if not case.shape.is_array:
            assert_close(
                case.run("gather_compare", state, "a.x", compare=name), reference.gather(0)
            )


@pytest.mark.parametrize(
    "options, state",
    [
        ("filter::bicubic, address::repeat", State("bicubic", address=("repeat",) * 3)),
        (
            "t_address::mirrored_repeat, mip_filter::nearest, mag_filter::linear, "
            "max_anisotropy(4)",
            State("linear", "nearest", "nearest", ("clamp_to_edge", "mirrored_repeat")),
        ),
        (
            "address::clamp_to_border, border_color::opaque_white, s_address::clamp_to_edge, "
            "min_filter::linear, mip_filter::linear, lod_clamp(0.5f, 2.25f), coord::normalized",
            State(
                "nearest",
                "linear",
                "linear",
                ("clamp_to_edge", "clamp_to_border"),
                "opaque_white",
                lod_clamp=(0.5, 2.25),
            ),
        ),
    ],
)
def test_constexpr_samplers(options, state):
    case = Case("2d")
    got = case.run("sample", State(), "level(a.x)", sampler=options)
    assert_close(got, case.reference(state).sample(case.a[:, 0]))


@pytest.mark.parametrize("format", ["bgra8unorm_srgb", "rg8snorm", "r16float", "b5g6r5unorm"])
def test_texels_are_decoded_before_they_are_filtered(format):
    case, state = Case("2d", format), State("linear")
    assert_close(case.run("sample", state), case.reference(state).sample())


def test_clamp_to_zero_is_opaque_in_a_format_without_alpha():
    case = Case("2d", "rg16float")
    case.points[:] = 7
    assert (
        case.run("sample", State("linear", address=("clamp_to_zero",) * 3)) == [0, 0, 0, 1]
    ).all()


@pytest.mark.parametrize("type, format", [("2d", "rgba32uint"), ("cube", "rg32sint")])
def test_integers_keep_every_bit(type, format):
    case, state = Case(type, format), State(mip_filter="nearest", address=("repeat",) * 3)
    got = case.run("sample", state, "level(a.x)")
    np.testing.assert_array_equal(got, case.reference(state).sample(case.a[:, 0]))


@pytest.mark.parametrize("filter, start", [("nearest", 0), ("linear", 0.5)])
@pytest.mark.parametrize("width", [41, 333, 1920, 16383])
def test_a_texels_own_coordinate_gives_exactly_that_texel(filter, start, width):
    case = Case("1d")
    texels = np.arange(4 * width, dtype="f4").reshape(width, 4)
    texels[1::3] = np.inf
    case.texture = sprue.Texture.from_array(texels, type="1d")
    x = np.linspace(0, width - 1, COUNT).astype(int)
    case.points[:, 0] = (x + start).astype("f4") / np.float32(width)
    np.testing.assert_array_equal(case.run("sample", State(filter)), texels[x])


@pytest.mark.parametrize("type", ["2d", "3d", "cube_array"])
def test_wild_coordinates_stay_inside_the_texture(type):
    case = Case(type)
    wild = [np.nan, np.inf, -np.inf, 3e38, -3e38, 1e10, 0]
    case.points[:, :3] = np.random.default_rng(3).choice(wild, (COUNT, 3))
    case.a[:] = case.points[::-1]
    for mode in ADDRESSES[:4]:
        state = State("linear", mip_filter="linear", address=(mode,) * 3)
        got = case.run("sample", state, "level(a.x)", *case.offset)
        assert ((got > 0) & (got <= 1)).all()
