"""What the compiler knows about a kernel's arguments and their types."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import ml_dtypes
import numpy as np

from ._native import text

Array = np.ndarray[Any, np.dtype[Any]]

# Each of these lists has the order of its C enum.
SCALARS: list[np.dtype[Any]] = [
    np.dtype("V0"),  # none
    *map(np.dtype, ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2"]),
    np.dtype(ml_dtypes.bfloat16),
    np.dtype("f4"),
]
_DATA_KINDS = ["opaque", "scalar", "vector", "matrix", "array", "struct"]
_HANDLE_KINDS = ["pointer", "texture", "sampler", "command_buffer", "pipeline"]
_ARGUMENT_KINDS = ["buffer", "threadgroup", "texture", "sampler"]
_ACCESSES = ["read", "read_write", "write", "sample"]
TEXTURE_TYPES = [
    *("1d", "1d_array", "2d", "2d_array", "2d_multisample"),
    *("cube", "cube_array", "3d", "2d_multisample_array", "buffer"),
]


@dataclass(frozen=True)
class Member:
    """A field of a struct. `bit_count` is 0 unless it is a bit-field."""

    name: str
    offset: int
    type: Type
    bit_offset: int
    bit_count: int


@dataclass(frozen=True, repr=False)
class Type:
    """A type of the kernel. The fields are those of sprue_type in <sprue/reflection.h>."""

    kind: str
    name: str
    size: int
    alignment: int
    scalar: np.dtype[Any] | None
    count: int
    element: Type | None
    members: tuple[Member, ...]
    texture_type: str
    access: str
    is_depth: bool

    def __repr__(self) -> str:
        return f"<sprue.Type {self.name}>"

    @property
    def is_handle(self) -> bool:
        """Whether it is a resource's address or id, in an argument buffer."""
        return self.kind in _HANDLE_KINDS

    @cached_property
    def levels(self) -> tuple[Type, ...]:
        """This type and, while it is an array, a matrix or a vector, its element."""
        return (self, *self.element.levels) if self.element and not self.is_handle else (self,)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The axes of one value: (3,) for float3, and (2, 4) for the two columns of float2x4."""
        return tuple(level.count for level in self.levels[:-1])

    @cached_property
    def strides(self) -> tuple[int, ...]:
        return tuple(level.size for level in self.levels[1:])

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """NumPy's type with the same bytes. A float3 is four floats, except as a field."""
        if self.is_handle:
            return np.dtype(np.uint64)
        if self.element:
            item = self.element.dtype
            return np.dtype((item.base, (self.size // item.itemsize, *item.shape)))
        if self.kind != "struct":
            return np.dtype(np.uint8) if self.scalar is None else self.scalar
        fields = [member for member in self.members if not member.bit_count]
        return np.dtype(
            {
                "names": [field.name for field in fields],
                "formats": [field.type._field_dtype for field in fields],
                "offsets": [field.offset for field in fields],
                "itemsize": self.size,
            }
        )

    @property
    def _field_dtype(self) -> np.dtype[Any]:
        return np.dtype((self.dtype.base, self.shape)) if self.kind == "vector" else self.dtype


@dataclass(frozen=True)
class Argument:
    """An argument that the host binds. The fields are those of sprue_argument."""

    name: str
    kind: str
    slot: int
    slot_count: int
    type: Type
    access: str
    is_reference: bool
    is_used: bool


@dataclass(frozen=True)
class Constant:
    """A function constant."""

    name: str
    index: int
    type: Type


def _read_members(struct: Any, start: int = 0) -> Iterator[Member]:
    """The members of an anonymous struct or union count as the owner's."""
    for member in (struct.members[i][0] for i in range(struct.member_count)):
        of, offset = member.type[0], start + member.offset
        if member.name:
            name = text(member.name)
            yield Member(name, offset, _read_type(of), member.bit_offset, member.bit_count)
        else:
            yield from _read_members(of, offset)


def _read_type(native: Any) -> Type:
    return Type(
        kind=[*_DATA_KINDS, *_HANDLE_KINDS][native.kind],
        name=text(native.name),
        size=native.size,
        alignment=native.alignment,
        scalar=SCALARS[native.scalar] if native.scalar else None,
        count=native.count,
        element=_read_type(native.element[0]) if native.element else None,
        members=tuple(_read_members(native)),
        texture_type=TEXTURE_TYPES[native.texture_type],
        access=_ACCESSES[native.access],
        is_depth=native.is_depth,
    )


def read_arguments(kernel: Any) -> dict[str, Argument]:
    natives = (kernel.arguments[i][0] for i in range(kernel.argument_count))
    arguments = (
        Argument(
            name=text(native.name) or f"_{position}",
            kind=_ARGUMENT_KINDS[native.kind],
            slot=native.slot,
            slot_count=native.slot_count,
            type=_read_type(native.type[0]),
            access=_ACCESSES[native.access],
            is_reference=native.is_reference,
            is_used=native.is_used,
        )
        for position, native in enumerate(natives)
    )
    return {argument.name: argument for argument in arguments}


def read_constant(native: Any) -> Constant:
    return Constant(text(native.name), native.index, _read_type(native.type[0]))
