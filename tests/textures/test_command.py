"""Textures and samplers as values of `sprue run`."""

import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image

# The kernel leaves its textures as they are.
SOURCE = """
#include <metal_stdlib>
using namespace metal;
kernel void idle(texture2d<float> t, texture2d<uint> u, texture2d<int> i, texture1d<half> line,
                 texture1d_array<float> lines, texture3d<float> volume, texturecube<float> cube,
                 texture2d_array<float> layers, depth2d<float> depth, sampler s) {}
kernel void probe(texture2d<float> t, sampler s, constant float3 &at, device float *out)
{
    *out = t.sample(s, at.xy, level(at.z)).r;
}
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "kernels.metal"
    path.write_text(SOURCE)
    return path


@pytest.fixture
def run(source, tmp_path, monkeypatch):
    """Gives what is printed, without its label, or the messages if `status` is not 0."""
    monkeypatch.chdir(tmp_path)

    def run(words, status=0, kernel="idle"):
        command = ["sprue", "run", source, "-k", kernel, "--threads", "1", *words.split()]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout.partition(": ")[2].strip()

    return run


@pytest.mark.parametrize(
    "value, printed",
    [
        ("t=iota:2x1", "0 1 2 3 4 5 6 7"),
        ("t=fill:1x2:0.2,7,-1,0:bgra8unorm", "0.2 1 0 0 0.2 1 0 0"),
        ("t=iota:2x1:rg11b10float", "0 1 2 3 4 5"),
        ("t=fill:1x1:0.2:a8unorm", "0.2"),
        ("t=zeros:1x1:bgr10_xr", "0 0 0"),
        ("t=1,2,3,4:2x2:r16float", "1 2 3 4"),
        ("t=iota:4x2:r32float:mips:show=1", "2.5 4.5"),
        ("u=fill:1x1:4294967295:r32uint", "4294967295"),
        ("i=-128,127:r8sint", "-128 127"),
        ("line=iota:3:r16float", "0 1 2"),
        ("lines=iota:2x2:r32float", "0 1 2 3"),
        ("cube=iota:1x1:r32float", "0 1 2 3 4 5"),
        ("layers=iota:2x2x2:r32float:mips=2:show=1", "1.5 5.5"),
        ("volume=iota:2x2x2:r32float:mips:show=1", "3.5"),
        ("depth=iota:2x1", "0 1"),
    ],
)
def test_made_up_values(run, value, printed):
    assert run(f"{value} --print {value.split('=')[0]}") == printed


def test_random_integers_cover_the_format(run):
    values = [int(word) for word in run("i=random:64x64:7:r8sint --print i").split()]
    assert set(values) == set(range(-128, 128))


def write_png(path, samples, depth, color_type, is_interlaced, extra=()):
    """`samples` has the axes height, width and channels. Pillow writes only some kinds of PNG."""
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
    passes = [*adam7, (0, 1, 1, 2)] if is_interlaced else [(0, 0, 1, 1)]
    rows = [row for x, y, dx, dy in passes for row in samples[y::dy, x::dx] if row.size]
    bits = [row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1 for row in rows]
    data = b"".join(b"\0" + np.packbits(row).tobytes() for row in bits)
    header = struct.pack(">II5B", *samples.shape[1::-1], depth, color_type, 0, 0, is_interlaced)
    with open(path, "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for name, body in [
            (b"IHDR", header),
            *extra,
            (b"IDAT", zlib.compress(data)),
            (b"IEND", b""),
        ]:
            file.write(struct.pack(">I", len(body)) + name + body)
            file.write(struct.pack(">I", zlib.crc32(name + body)))


GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


@pytest.mark.parametrize("is_interlaced", [False, True])
@pytest.mark.parametrize(
    "color_type, depth",
    [(kind, depth) for kind in (GREY, PALETTE) for depth in (1, 2, 4, 8)]
    + [(kind, depth) for kind in (RGB, GREY_ALPHA, RGBA) for depth in (8, 16)]
    + [(GREY, 16)],
)
def test_every_kind_of_png_gives_its_stored_samples(run, color_type, depth, is_interlaced):
    random = np.random.default_rng(7)
    channels = {GREY: 1, PALETTE: 1, GREY_ALPHA: 2, RGB: 3, RGBA: 4}[color_type]
    samples = random.integers(2**depth, size=(9, 11, channels))
    chunks = [(b"gAMA", struct.pack(">I", 100000))]
    if color_type == PALETTE:
        palette = random.integers(256, size=(2**depth, 4), dtype=np.uint8)
        chunks += [(b"PLTE", palette[:, :3].tobytes()), (b"tRNS", palette[:, 3].tobytes())]
        expected = palette[samples[..., 0]] / 255
    else:
        padded = np.dstack([samples / (2**depth - 1), np.ones((9, 11))])
        expected = padded[..., [0, 0, 0, 1] if channels < 3 else [0, 1, 2, 3]]
    write_png("é:1.PNG", samples, depth, color_type, is_interlaced, chunks)
    run("t=é:1.PNG --save t=out.npy")
    np.testing.assert_array_equal(np.load("out.npy"), expected.astype(np.float32))


@pytest.mark.parametrize(
    "value",
    ["t=in.png", "t=in.png:bgra8unorm_srgb", "t=in.png:rgba16float", "u=in.png", "cube=in.png"],
)
def test_a_png_survives_a_round_trip(run, value):
    pixels = np.random.default_rng(8).integers(256, size=(30, 5, 4), dtype=np.uint8)
    Image.fromarray(pixels).save("in.png")
    name = value.split("=")[0]
    run(f"{value} --save {name}=out.png --expect {name}=in.png")
    np.testing.assert_array_equal(Image.open("out.png"), pixels)


@pytest.mark.parametrize(
    "value, pixels",
    [
        ("-1,0.5,7,nan:r32float", [0, 128, 255, 0]),
        ("0.2,1:r16unorm", [13107, 65535]),
        ("0.2,1:rg8unorm", [[51, 255, 0]]),
        ("0.2:a8unorm", [[0, 0, 0, 51]]),
        ("0.5:r8unorm_srgb", [188]),
    ],
)
def test_saving_a_png(run, value, pixels):
    run(f"t={value} --save t=out.png")
    assert np.asarray(Image.open("out.png")).tolist() == [pixels]


@pytest.mark.parametrize(
    "name, shape, dtype",
    [
        ("t", (3, 5), "f4"),
        ("t", (3, 5, 1), ">f4"),
        ("t", (3, 5, 4), "f2"),
        ("u", (3, 5, 2), "u2"),
        ("i", (3, 5, 4), "i4"),
        ("line", (5, 4), "f2"),
        ("lines", (3, 5), "f4"),
        ("volume", (2, 3, 5, 4), "f4"),
        ("cube", (6, 2, 2), "f4"),
    ],
)
def test_an_array_survives_a_round_trip(run, name, shape, dtype):
    array = np.arange(np.prod(shape)).reshape(shape).astype(dtype, order="F")
    np.save("in.npy", array)
    run(f"{name}=in.npy --save {name}=out.npy --save {name}=out.bin --expect {name}=in.npy")
    assert np.load("out.npy").tolist() == array.tolist()
    run(f"{name}=in.npy --expect {name}=out.bin")


def test_bytes_of_an_array_are_fractions_and_rgb_is_opaque(run):
    np.save("rgb.npy", np.uint8([[[0, 51, 255]]]))
    np.save("rgba.npy", np.uint8([[[0, 51, 255, 255]]]))
    assert run("t=rgb.npy --print t --expect t=rgba.npy") == "0 0.2 1 1"
    assert run("t=rgb.npy:bgra8unorm --save t=out.bin --print t") == "0 0.2 1 1"
    assert np.fromfile("out.bin", np.uint8).tolist() == [255, 51, 0, 255]
    assert run("u=out.bin:2x1:rg8uint --print u") == "255 51 0 255"


def test_expectations(run):
    run("t=fill:2x2:0.5:r8unorm --expect t=fill:2x2:0.5")
    assert "t[2], scalar 1: got 5, expected 9" in run(
        "t=iota:3x1:rg32float --expect t=0,1,2,3,4,9", 1
    )
    assert "2 texels wide" in run("t=zeros:2x3 --expect t=zeros:3x2", 2)


@pytest.mark.parametrize(
    "sampler, at, printed",
    [
        ("default", "1.125,0,1", "3"),
        ("repeat", "1.125,0,1", "0"),
        ("linear", "0.25,0.5,0", "2.5"),
        ("filter::linear,coord::pixel,t_address::clamp_to_zero", "4,2,0", "3.5"),
        ("clamp_to_border,opaque_white", "-1,0,0", "1"),
        ("mip_filter::linear,lod_max=0.5", "0,0,1", "1.25"),
    ],
)
def test_samplers(run, sampler, at, printed):
    words = f"t=iota:4x2:r32float:mips s={sampler} at={at} out=zeros:1 --print out"
    assert run(words, kernel="probe") == printed


@pytest.mark.parametrize(
    "words, message",
    [
        ("t=zeros:2x2:rgba8", "rgba8unorm"),
        ("t=zeros:2x2x2", "'t': the depth of this texture2d must be 1, not 2"),
        ("t=zeros:16385x1", "must be from 1 to 16384"),
        ("t=zeros:2x2:mips=3", "level count"),
        ("t=zeros:2x2:show=1", "no level 1"),
        ("cube=zeros:2x3", "square"),
        ("cube=zeros:2x2x5", "5 faces"),
        ("t=1,2,3", "takes 4 numbers"),
        ("t=photo.jpg", "or a .png, .npy or .bin file"),
        ("t=none.png", "No such file"),
        ("t=cut.png", "cannot read 'cut.png' as a PNG picture"),
        ("t=doubles.npy", "float64"),
        ("volume=doubles.npy", "(depth, height, width)"),
        ("t=doubles.npy:3x3:r32float", "has 9 texels"),
        ("t=raw.bin", "need a size"),
        ("t=raw.bin:2x2:r8unorm", "takes 4 bytes"),
        ("t=zeros:2x2 --save t=out.jpg", "saved as .png, .npy or .bin"),
        ("s=smooth", "'smooth' is no option of a sampler"),
        ("s=pixel,repeat", "cannot repeat"),
    ],
)
def test_mistakes(run, tmp_path, words, message):
    np.save("doubles.npy", np.zeros((2, 2)))
    Image.new("RGB", (9, 9)).save("whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:45])
    (tmp_path / "raw.bin").write_bytes(b"abc")
    assert message in run(words, 2)


def test_a_format_that_the_kernel_cannot_read(run):
    said = run("t=zeros:2x2:r32uint s=default at=0,0,0 out=zeros:1", 2, kernel="probe")
    assert "r32uint" in said and "[texture-usage]" in said
