"""Python's numbers, sequences and dicts as the bytes of a kernel's type."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .errors import ArgumentError
from .reflection import Array, Member, Type

# Gives the address or id that stands for a value, given its name and its handle's type.
HandleMaker = Callable[[str, Type, Any], int]


def _is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _integer_range(dtype: np.dtype[Any], bit_count: int) -> range:
    bits = bit_count or (1 if dtype.kind == "b" else dtype.itemsize * 8)
    return range(-(1 << bits - 1), 1 << bits - 1) if dtype.kind == "i" else range(1 << bits)


def _numbers(name: str, value: Any, of: Type, bit_count: int = 0) -> Array:
    """Converts to the type's scalars. Reals round; anything else must be exact."""
    dtype = of.dtype.base
    is_real = dtype.kind not in "biu"
    # As objects, since NumPy would take floats for a mix of large and small integers.
    given = np.array(value, dtype=object)
    for item in given.flat:
        if isinstance(item, int | np.integer | np.bool_):
            if not is_real and int(item) not in _integer_range(dtype, bit_count):
                raise ArgumentError(f"'{name}': {item} is out of range for {of.levels[-1].name}")
        elif not is_real or not hasattr(item, "__float__"):
            raise ArgumentError(f"'{name}': the kernel has {of.name}, which cannot hold {item!r}")
    if not is_real:
        return given.astype(dtype)
    exact = given.astype(np.float64)
    with np.errstate(over="ignore"):
        rounded = exact.astype(dtype)
    if (np.isinf(rounded) & np.isfinite(exact)).any():
        raise ArgumentError(f"'{name}': {value} is out of range for {of.levels[-1].name}")
    return rounded


def _field_values(name: str, struct: Type, value: Any) -> list[tuple[Member, Any]]:
    members = {member.name: member for member in struct.members}
    if isinstance(value, np.void | np.ndarray) and value.dtype.names:
        value = {field: value[field] for field in value.dtype.names}
    if _is_sequence(value) and len(value) == len(members):
        return list(zip(members.values(), value, strict=True))
    if not isinstance(value, Mapping):
        raise ArgumentError(f"'{name}': a {struct.name} takes a dict of {', '.join(members)}")
    if unknown := [key for key in value if key not in members]:
        raise ArgumentError(
            f"'{name}': {struct.name} has no field {unknown[0]!r}, only {', '.join(members)}"
        )

    def bits(member: Member) -> range:
        start = member.offset * 8 + member.bit_offset
        return range(start, start + (member.bit_count or member.type.size * 8))

    # One member of a union stands for the others.
    given = [bits(members[key]) for key in value]
    for member in members.values():
        own = bits(member)
        if member.name not in value and not any(
            own.start < other.stop and other.start < own.stop for other in given
        ):
            raise ArgumentError(f"'{name}': the field '{member.name}' is missing")
    return [(members[key], field) for key, field in value.items()]


class _Packer:
    def __init__(self, size: int, make_handle: HandleMaker | None) -> None:
        self.memory = np.zeros(size, np.uint8)
        self._make_handle = make_handle

    def put(self, name: str, of: Type, offset: int, value: Any) -> None:
        if of.is_handle and self._make_handle:
            handle = 0 if value is None else self._make_handle(name, of, value)
            np.ndarray((), np.uint64, self.memory, offset)[...] = handle
        elif of.kind == "struct":
            for member, field in _field_values(name, of, value):
                self._put_member(f"{name}.{member.name}", member, offset, field)
        elif of.levels[-1].kind in ("scalar", "opaque"):
            self.put_numbers(name, of, offset, _numbers(name, value, of), 1)
        elif of.element and _is_sequence(value) and len(value) == of.count:
            self.put_each(name, of.element, offset, value)
        else:
            raise ArgumentError(f"'{name}': a {of.name} takes a sequence of {of.count}")

    def put_each(self, name: str, of: Type, offset: int, values: Any) -> None:
        for index, value in enumerate(values):
            self.put(f"{name}[{index}]", of, offset + index * of.size, value)

    def put_numbers(self, name: str, of: Type, offset: int, numbers: Array, count: int) -> None:
        strides = (of.dtype.itemsize, *of.strides)
        target = np.ndarray((count, *of.shape), numbers.dtype, self.memory, offset, strides)
        is_shaped = numbers.ndim < 2 or not of.shape or numbers.shape[-1] == of.shape[-1]
        if numbers.size != target.size or not is_shaped:
            raise ArgumentError(
                f"'{name}': a {of.name} has shape {of.shape}, but {numbers.shape} is given"
            )
        target[...] = numbers.reshape(target.shape)

    def _put_member(self, name: str, member: Member, offset: int, value: Any) -> None:
        offset += member.offset
        if not member.bit_count:
            self.put(name, member.type, offset, value)
            return
        bits = int(_numbers(name, value, member.type, member.bit_count)) % (1 << member.bit_count)
        length = (member.bit_offset + member.bit_count + 7) // 8
        shifted = (bits << member.bit_offset).to_bytes(length, "little")
        self.memory[offset : offset + length] |= np.frombuffer(shifted, np.uint8)


def pack_one(name: str, of: Type, value: Any, make_handle: HandleMaker | None = None) -> Array:
    packer = _Packer(of.size, make_handle)
    packer.put(name, of, 0, value)
    return packer.memory


def pack_many(name: str, of: Type, values: Any, make_handle: HandleMaker) -> Array:
    """For a pointer: one value, or a sequence of them."""
    if of.kind == "opaque":
        raise ArgumentError(f"'{name}' points to {of.name}, so it takes an array or bytes")
    if of.levels[-1].kind == "scalar":
        numbers = _numbers(name, values, of)
        count = max(numbers.size // int(np.prod(of.shape)), 1)
        packer = _Packer(count * of.size, None)
        packer.put_numbers(name, of, 0, numbers, count)
    elif isinstance(values, list):
        packer = _Packer(len(values) * of.size, make_handle)
        packer.put_each(name, of, 0, values)
    else:
        return pack_one(name, of, values, make_handle)
    return packer.memory
