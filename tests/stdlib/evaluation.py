"""Evaluates many MSL expressions over arrays, in one kernel."""

import ml_dtypes
import numpy as np

import sprue

DTYPES = {
    "bool": np.bool_,
    "char": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "ulong": np.uint64,
    "half": np.float16,
    "bfloat": ml_dtypes.bfloat16,
    "float": np.float32,
}
NAMES = {np.dtype(dtype): name for name, dtype in DTYPES.items()}
INTEGERS = [name for name, dtype in DTYPES.items() if np.dtype(dtype).kind in "iu"]
HEADER = "#include <metal_stdlib>\n#include <metal_logging>\nusing namespace metal;\n"


def vector(scalar, width):
    return scalar if width == 1 else f"{scalar}{width}"


def _in_memory(scalar, width):
    return scalar if width == 1 else f"packed_{scalar}{width}"


def _split(type_name):
    scalar = type_name.rstrip("234")
    return scalar, int(type_name[len(scalar) :] or 1)


def _shape(count, width):
    return (count,) if width == 1 else (count, width)


def evaluate(expressions, inputs, *, declarations="", when="true", fast_math=True, group_size=64):
    """Returns an array for each key of `expressions`, whose values are the types they must have.

    Each input becomes a variable, with one row to a thread: a vector if the array has two axes.
    Threads for which `when` is false leave zeros."""
    count = len(next(iter(inputs.values())))
    parameters, loads, stores, places = [], [], [], {}
    for name, array in inputs.items():
        scalar, width = NAMES[array.dtype], array[0].size
        parameters.append(f"device const {scalar} *all_{name}")
        source = f"((device const {_in_memory(scalar, width)} *)all_{name})[i]"
        loads.append(f"{vector(scalar, width)} {name} = {source};")

    size = 0
    for expression, type_name in expressions.items():
        scalar, width = _split(type_name)
        target = f"((device {_in_memory(scalar, width)} *)(out + {size}))[i]"
        stores.append(f"static_assert(is_same_v<decay_t<decltype({expression})>, {type_name}>);")
        stores.append(f"{target} = ({expression});")
        places[expression] = (_shape(count, width), DTYPES[scalar], size)
        size += -(-count * width * np.dtype(DTYPES[scalar]).itemsize // 16) * 16

    signature = ", ".join([*parameters, "device uchar *out, uint i [[thread_position_in_grid]]"])
    body = "\n".join([*loads, declarations, f"if ({when}) {{", *stores, "}"])
    library = sprue.compile(
        f"{HEADER}kernel void k({signature}) {{\n{body}\n}}", fast_math=fast_math
    )
    out = np.zeros(size, np.uint8)
    arrays = [np.ascontiguousarray(array).ravel() for array in inputs.values()]
    library.k(*arrays, out, threads=count, group_size=group_size)
    return {e: np.ndarray(shape, dtype, out, at) for e, (shape, dtype, at) in places.items()}


def in_rows(inputs, width):
    """Flat inputs as vectors of `width` lanes, less what is left over at the end."""
    if width == 1:
        return inputs
    return {name: a[: len(a) // width * width].reshape(-1, width) for name, a in inputs.items()}


def require(is_right, label, got, expected, inputs):
    """Fails with the first wrong result and what led to it."""
    assert got.shape == np.shape(expected), label
    if not is_right.all():
        at = tuple(np.argwhere(~is_right)[0])
        given = ", ".join(f"{name}={array[at[0]]!r}" for name, array in inputs.items())
        raise AssertionError(
            f"{label} gave {got[at[0]]!r}, not {expected[at[0]]!r}, for {given} "
            f"(row {at[0]}; {np.count_nonzero(~is_right)} wrong)"
        )


def require_equal(label, got, expected, inputs):
    """NaNs are equal to each other."""
    is_right = (got == expected) | ((got != got) & (expected != expected))
    require(is_right, label, got, expected, inputs)
