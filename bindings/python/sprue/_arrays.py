"""How a NumPy array becomes elements of a kernel's type.

Scalars are never converted. An array whose bytes already lie as the kernel expects is used in
place; one that only lacks the padding goes through a copy."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .errors import ArgumentError
from .reflection import Array, Type


@dataclass
class _Part:
    """Scalars of the user's array, and their places in the kernel's memory."""

    given: Array
    offset: int
    strides: tuple[int, ...]

    def within(self, memory: Array) -> Array:
        return np.ndarray(self.given.shape, self.given.dtype, memory, self.offset, self.strides)

    def is_in_place(self, whole: Array) -> bool:
        axes = zip(self.given.shape, self.given.strides, self.strides, strict=True)
        return self.given.ctypes.data - whole.ctypes.data == self.offset and all(
            length == 1 or given == wanted for length, given, wanted in axes
        )


class Elements:
    """`memory` is the array itself, or its padded copy."""

    def __init__(self, name: str, array: Array, of: Type, is_single: bool) -> None:
        if not array.flags.c_contiguous:
            raise ArgumentError(f"'{name}' is not contiguous: pass np.ascontiguousarray({name})")
        if array.size == 0:
            raise ArgumentError(f"'{name}' is empty")
        self.memory = array
        self._copied: list[_Part] = []
        is_plain = of.kind == "scalar" and array.dtype == of.dtype and not is_single
        if is_plain or _is_raw(array, of):
            return

        items = _split_into_elements(name, array, of)
        if is_single and len(items) > 1 and of.kind != "struct":
            raise ArgumentError(f"'{name}' is one {of.name}, but has shape {array.shape}")
        parts = list(_parts(name, items, of, 0, (of.size,)))
        if array.nbytes != len(items) * of.size or not all(p.is_in_place(array) for p in parts):
            self.memory = np.zeros(len(items) * of.size, np.uint8)
            self._copied = parts
            for part in parts:
                part.within(self.memory)[...] = part.given

    def copy_back(self) -> None:
        for part in self._copied:
            part.given[...] = part.within(self.memory)


def _scalar_types(of: Type) -> set[np.dtype[Any]]:
    item = of.levels[-1]
    if item.kind != "struct":
        return {item.dtype}
    return {scalar for member in item.members for scalar in _scalar_types(member.type)}


def _is_raw(array: Array, of: Type) -> bool:
    """Whether the array stands for plain bytes, with no more to check."""
    if array.dtype.hasobject:
        return False
    if of.kind == "opaque":
        return True
    if of.name == "char":  # often stands for any memory
        return array.dtype.name in ("float16", "bfloat16", "float32")
    if of.kind != "struct":
        return False
    if array.dtype == of.dtype or array.dtype == np.uint8:
        return array.nbytes % of.size == 0
    row_size = array.shape[-1] * array.itemsize if array.ndim else array.itemsize
    is_dense = sum(math.prod(m.type.shape) * array.itemsize for m in of.members) == of.size
    fits = row_size == of.size or (is_dense and row_size % of.size == 0)
    return fits and _scalar_types(of) == {array.dtype}


def _ends_in(array: Array, shape: tuple[int, ...]) -> bool:
    """Whether some of the last axes together hold as many items as `shape`."""
    sizes = (math.prod(array.shape[axis:]) for axis in range(array.ndim + 1))
    return math.prod(shape) in sizes


def _split_into_elements(name: str, array: Array, of: Type) -> Array:
    """A view whose first axis counts elements."""
    _check_scalars(name, array, of)
    for shape in (of.shape, of.dtype.shape):
        if _ends_in(array, shape):
            return array.reshape(-1, *shape)
    if of.shape == of.dtype.shape and array.ndim and array.shape[-1] % math.prod(of.shape) == 0:
        return array.reshape(-1, *of.shape)
    wanted = ", ".join(map(str, of.shape))
    raise ArgumentError(
        f"'{name}' has shape {array.shape}, but the kernel has {of.name}, which takes (N, {wanted})"
    )


def _check_scalars(name: str, given: Array, of: Type) -> None:
    item = of.levels[-1]
    if item.kind == "struct":
        fits, wanted = given.dtype.names is not None, "a structured array or a dict"
    else:
        fits, wanted = given.dtype == item.dtype, item.dtype.name
    if not fits:
        raise ArgumentError(
            f"'{name}' has dtype {given.dtype}, but the kernel has {of.name}, which takes {wanted}"
        )


def _parts(
    name: str, given: Array, of: Type, offset: int, outer_strides: tuple[int, ...]
) -> Iterator[_Part]:
    """`given` has an axis for each of `outer_strides`, then those of one value of the type."""
    _check_scalars(name, given, of)
    shape = given.shape[len(outer_strides) :]
    if shape not in (of.shape, of.dtype.shape):
        raise ArgumentError(
            f"'{name}' has shape {shape}, but the kernel has {of.name}, which takes {of.shape}"
        )
    strides = (*outer_strides, *of.strides)
    item = of.levels[-1]
    if item.kind != "struct":
        yield _Part(given, offset, strides)
        return
    for member in item.members:
        if member.bit_count:
            raise ArgumentError(
                f"'{name}': {item.name} has bit-fields, so it takes a dict or bytes"
            )
        if member.name not in (given.dtype.names or ()):
            raise ArgumentError(f"'{name}' lacks the field '{member.name}' of {item.name}")
        field = given[member.name]
        yield from _parts(
            f"{name}.{member.name}", field, member.type, offset + member.offset, strides
        )
