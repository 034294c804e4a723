"""The command's .npy files and printed floats, with NumPy as the reference."""

import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

TYPES = Path(__file__).parent / "Inputs" / "types.metal"
PARTICLE = [("kind", "u1"), ("place", "f4", 3), ("spin", "f2", 2), ("id", "i8")]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, kernel="keep", threads=1, status=0):
    command = ["sprue", "run", TYPES, "-k", kernel, "--threads", str(threads), *words]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def through(name, array, version=None, **options):
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    run(f"{name}=in.npy", "--save", f"{name}=out.npy", **options)
    return np.load("out.npy")


def test_floats_print_with_the_fewest_digits():
    powers = np.arange(255, dtype=np.uint32) << 23
    random = np.random.default_rng(1).integers(0, 0x7F800000, 20000, np.uint32)
    values = np.concatenate([powers, powers + 1, powers[1:] - 1, random]).view(np.float32)
    np.save("f.npy", values)
    printed = run("f=f.npy", "--print", "f").split()[1:]
    assert list(map(float, printed)) == [float(np.format_float_scientific(v)) for v in values]


@pytest.mark.parametrize(
    "name, dtype",
    dict(
        b="?", c="i1", uc="u1", s=">i2", us="u2", i="i4", u=">u4", l=">i8", ul="u8", h=">f2"
    ).items(),
)
def test_every_scalar_type_in_either_byte_order(name, dtype):
    array = np.arange(6).astype(dtype)
    saved = through(name, array)
    assert saved.dtype == array.dtype.newbyteorder("=")
    assert saved.tolist() == array.tolist()


def test_bfloat():
    array = np.array([1.5, -3e30], ml_dtypes.bfloat16)
    assert through("bf", array).view(array.dtype).tolist() == array.tolist()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
def test_versions_and_memory_orders_keep_the_shape(version, order):
    array = np.asarray(np.arange(24, dtype="f4").reshape(2, 3, 4), order=order)
    assert (
        through("data", array, version, kernel="twice", threads=24).tolist() == (array * 2).tolist()
    )


def test_vectors_with_and_without_padding():
    padded = np.arange(12, dtype="f4").reshape(3, 4)
    assert through("f3", padded).tolist() == padded[:, :3].tolist()
    assert through("f3", padded.reshape(4, 3)).tolist() == padded.reshape(4, 3).tolist()
    run("m=iota:2", "--save", "m=m.npy")
    assert np.load("m.npy").tolist() == np.arange(12).reshape(2, 2, 3).tolist()


@pytest.mark.parametrize(
    "dtype",
    [
        np.dtype(PARTICLE),
        np.dtype(PARTICLE, align=True).newbyteorder(">"),
        np.dtype(
            {
                "names": ["kind", "place", "unused", "spin", "id"],
                "formats": ["u1", "3f4", "f4", "2f2", "i8"],
                "offsets": [0, 16, 28, 32, 40],
            }
        ),
    ],
)
def test_structured_arrays(dtype):
    particles = np.zeros(2, dtype)
    particles["kind"], particles["place"], particles["id"] = [1, 2], [10, 20, 30], -1
    particles["spin"] = [[0.5, 1], [2, 4]]
    saved = through("particles", particles, kernel="advance", threads=2)
    assert saved["place"].tolist() == [[10.5, 21, 31], [12, 24, 32]]
    assert saved["id"].tolist() == [2**40 - 1] * 2


def test_untyped_pointers_take_the_files_type():
    np.save("f.npy", np.array([0.5, 2], "f4"))
    assert run("raw=f.npy", "c=f.npy", "--print", "raw", "--print", "c") == "raw: 0.5 2\nc: 0.5 2\n"


def test_a_reference_may_be_wider():
    np.save("reference.npy", np.array([0.1, 1 / 3]))
    run("h=0.1,0.3333", "--expect", "h=reference.npy", "--rtol", "0")
    assert "h[1]" in run("h=0.1,0.334", "--expect", "h=reference.npy", status=1)


@pytest.mark.parametrize(
    "name, array, message",
    [
        ("f", np.zeros(2), "holds float64, but the kernel has float, which takes float32"),
        ("u", np.zeros(2, "i4"), "holds int32, but the kernel has uint"),
        ("f", np.zeros(2, "c8"), "NumPy's type '<c8'"),
        ("f", np.zeros(0, "f4"), "is empty"),
        ("f4", np.zeros((4, 3), "f4"), "rows of 3"),
        ("particles", np.zeros(12, "f4"), "takes a structured array"),
        ("pairs", np.zeros(1, "f4,f8"), "the float64 field 'f1' where the kernel has float second"),
        ("pairs", np.zeros(1, [("second", "f4"), ("first", "f4")]), "field 'second' where"),
    ],
)
def test_a_wrong_array_is_refused(name, array, message):
    np.save("wrong.npy", array)
    assert message in run(f"{name}=wrong.npy", status=2)


def test_a_damaged_header_is_refused():
    np.save("whole.npy", np.zeros(2, PARTICLE))
    content = Path("whole.npy").read_bytes()
    for old, new in [(b"(2,), }", b"(1,), }"), (b"'shape'", b"'shap\\'"), (b"(3,)", b"(-3)")]:
        Path("damaged.npy").write_bytes(content.replace(old, new))
        assert "damaged.npy" in run("particles=damaged.npy", status=2)


def test_a_file_that_is_cut_short_is_refused():
    np.save("whole.npy", np.zeros(2, PARTICLE))
    content = Path("whole.npy").read_bytes()
    for length in (0, 9, 60, len(content) - 1):
        Path("part.npy").write_bytes(content[:length])
        assert "part.npy" in run("particles=part.npy", status=2)
