"""The values of one call of a kernel, as resources bound to an encoder."""

import ctypes
from array import array as TypedArray
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _native as native
from . import _packing as packing
from ._arrays import Elements
from .commands import ComputeEncoder
from .device import Buffer, Device, Resource, Sampler
from .errors import ArgumentError
from .reflection import Argument, Type
from .texture import Texture, format_for

_GROUP_LENGTH_MULTIPLE = 16


def _is_written(access: str) -> bool:
    return access in ("write", "read_write")


def _check_writable(name: str, is_writable: bool, access: str) -> None:
    if _is_written(access) and not is_writable:
        raise ArgumentError(f"'{name}' is read-only, but the kernel may write to it: pass a copy")


def _as_array(value: Any) -> Any:
    """NumPy's view of another kind of array, so that the kernel's writes reach it."""
    if isinstance(value, np.ndarray | np.generic):
        return value
    if hasattr(value, "__dlpack__"):
        return np.from_dlpack(value)
    if isinstance(value, bytearray | memoryview | TypedArray | ctypes.Array):
        return np.asarray(memoryview(value))
    return value


class Binding:
    def __init__(self, device: Device, encoder: ComputeEncoder) -> None:
        self._device = device
        self._encoder = encoder
        self._updates: list[Callable[[], None]] = []

    def bind(self, argument: Argument, value: Any) -> None:
        name, slot, of = argument.name, argument.slot, argument.type
        if argument.kind == "buffer":
            buffer = self._buffer(name, of, argument.access, value, argument.is_reference)
            self._encoder.set_buffer(slot, buffer)
        elif argument.kind == "threadgroup":
            self._encoder.set_group_memory(slot, _group_length(name, of, value))
        elif argument.kind == "texture":
            for index, label, item in _slot_values(argument, value):
                self._encoder.set_texture(slot + index, self._texture(label, of, item))
        else:
            for index, label, item in _slot_values(argument, value):
                self._encoder.set_sampler(slot + index, _sampler(label, item))

    def update_arrays(self) -> None:
        """After the kernel has run, brings up to date the arrays that went through a copy."""
        for update in self._updates:
            update()

    def _buffer(self, name: str, of: Type, access: str, value: Any, is_single: bool) -> Buffer:
        if isinstance(value, Buffer):
            _check_writable(name, not value._is_read_only, access)
            return value
        value = _as_array(value)
        if isinstance(value, np.ndarray):
            _check_writable(name, value.flags.writeable, access)
            elements = Elements(name, value, of, is_single)
            if _is_written(access):
                self._updates.append(elements.copy_back)
            return Buffer(elements.memory, copy=False, label=name, device=self._device)
        if isinstance(value, bytes):
            memory = np.frombuffer(value, np.uint8)
        else:
            pack = packing.pack_one if is_single else packing.pack_many
            memory = pack(name, of, value, self._handle)
        if memory.size == 0:
            raise ArgumentError(f"'{name}' is empty")
        return Buffer(memory, label=name, device=self._device)

    def _texture(self, name: str, of: Type, value: Any) -> Texture:
        if isinstance(value, Texture):
            return value
        array = _as_array(value)
        if not isinstance(array, np.ndarray):
            raise ArgumentError(f"'{name}' takes an array or a Texture, not {type(value).__name__}")
        _check_writable(name, array.flags.writeable, of.access)
        if array.size == 0:
            raise ArgumentError(f"'{name}' is empty")
        reads = np.dtype(of.scalar).kind
        format = format_for(name, array, of.texture_type, reads, of.is_depth)
        try:
            texture = Texture.from_array(
                array, format, type=of.texture_type, label=name, device=self._device
            )
        except ArgumentError as error:
            raise ArgumentError(f"'{name}' of shape {array.shape}: {error}") from None
        if _is_written(of.access):
            self._updates.append(lambda: np.copyto(array, texture.read().reshape(array.shape)))
        return texture

    def _handle(self, name: str, of: Type, value: Any) -> int:
        """For a field of an argument buffer."""
        resource: Resource
        if of.kind == "sampler":
            return _sampler(name, value).resource_id
        if of.kind == "texture":
            resource = self._texture(name, of, value)
        elif of.kind == "pointer" and of.element:
            resource = self._buffer(name, of.element, of.access, value, is_single=False)
        else:
            raise ArgumentError(f"'{name}': a {of.name} cannot be given from Python")
        self._encoder.use_resource(resource, writes=_is_written(of.access))
        return resource.resource_id


def _group_length(name: str, of: Type, count: Any) -> int:
    if not isinstance(count, int | np.integer):
        raise ArgumentError(f"'{name}' is threadgroup memory, so it takes a count of {of.name}")
    length = native.whole(name, count, 32) * of.dtype.itemsize
    return length + -length % _GROUP_LENGTH_MULTIPLE


def _sampler(name: str, value: Any) -> Sampler:
    if not isinstance(value, Sampler):
        raise ArgumentError(f"'{name}' takes a Sampler, not {type(value).__name__}")
    return value


def _slot_values(argument: Argument, value: Any) -> list[tuple[int, str, Any]]:
    """The index, name and value for each slot of a texture or a sampler, or of an array of them."""
    name, count = argument.name, argument.slot_count
    if isinstance(value, Sequence) and len(value) == count:
        return [(index, f"{name}[{index}]", item) for index, item in enumerate(value)]
    if count > 1:
        raise ArgumentError(f"'{name}' takes a sequence of {count}")
    return [(0, name, value)]
