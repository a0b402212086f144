"""Where the elements of any kind of array lie."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import DeviceArray

# The small floats as ml_dtypes and PyTorch name them, and as DLPack numbers them from 7 on.
_SMALL_FLOATS = {
    "float8_e3m4": "f8E3M4",
    "float8_e4m3": "f8E4M3",
    "float8_e4m3b11fnuz": "f8E4M3B11FNUZ",
    "float8_e4m3fn": "f8E4M3FN",
    "float8_e4m3fnuz": "f8E4M3FNUZ",
    "float8_e5m2": "f8E5M2",
    "float8_e5m2fnuz": "f8E5M2FNUZ",
    "float8_e8m0fnu": "f8E8M0FNU",
}
_NAMED_TYPES = {"bool": "i1", "bfloat16": "bf16", **_SMALL_FLOATS}
_DLPACK_TYPES = {4: "bf16", 6: "i1", **dict(enumerate(_SMALL_FLOATS.values(), start=7))}
_DLPACK_CPU, _DLPACK_ROCM, _DLPACK_ROCM_HOST = 1, 10, 11


@dataclass
class Tensor:
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In bytes."""
    element_type: str
    """The scalar at the bottom, as MLIR names it."""
    element_bytes: int
    is_on_host: bool
    owner: object
    """Keeps the memory."""
    is_writable: bool = True
    hip_stream: int | None = None
    """Where its library does its work, for another library's memory on a device."""

    def extent(self) -> tuple[int, int]:
        """The lowest address, and the bytes from there to the end."""
        if 0 in self.shape:
            return self.address, 0
        spans = [(size - 1) * stride for size, stride in zip(self.shape, self.strides)]
        lowest = sum(min(span, 0) for span in spans)
        return self.address + lowest, sum(abs(span) for span in spans) + self.element_bytes

    @property
    def __array_interface__(self) -> dict[str, object]:
        """For one on the host: its elements as plain bytes."""
        layout = {"shape": self.shape, "strides": self.strides, "typestr": f"V{self.element_bytes}"}
        return {**layout, "data": (self.address, not self.is_writable), "version": 3}


def row_major(shape: tuple[int, ...], element_bytes: int) -> tuple[int, ...]:
    strides = []
    for size in reversed(shape):
        strides.append(element_bytes)
        element_bytes *= size
    return tuple(reversed(strides))


def element_type_of(dtype: np.dtype[Any]) -> str:
    if not dtype.isnative:
        raise TypeError(f"its bytes are swapped ({dtype.str}); convert it with astype")
    if dtype.name in _NAMED_TYPES:
        return _NAMED_TYPES[dtype.name]
    if dtype.kind not in "iufc":
        raise TypeError(f"a kernel cannot take elements of {dtype}")
    bits = dtype.itemsize * (4 if dtype.kind == "c" else 8)
    return f"i{bits}" if dtype.kind in "iu" else f"f{bits}"


class _DLTensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("rank", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


def _from_dlpack(producer: Any) -> Tensor:
    # A capsule that keeps its name frees the tensor itself, when it is collected.
    capsule = producer.__dlpack__()
    prototype = ctypes.PYFUNCTYPE(POINTER(_DLTensor), ctypes.py_object, ctypes.c_char_p)
    raw = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor").contents
    if raw.device_type not in (_DLPACK_CPU, _DLPACK_ROCM, _DLPACK_ROCM_HOST):
        raise TypeError(f"it is on DLPack's device type {raw.device_type}, not on an AMD GPU")
    sized = {0: f"i{raw.bits}", 1: f"i{raw.bits}", 2: f"f{raw.bits}", 5: f"f{raw.bits // 2}"}
    element_type = {**sized, **_DLPACK_TYPES}.get(raw.code)
    if element_type is None or raw.bits % 8:
        raise TypeError(f"a kernel cannot take DLPack's type {raw.code} of {raw.bits} bits")
    size, shape = raw.bits // 8 * raw.lanes, tuple(raw.shape[: raw.rank])
    strides = row_major(shape, size)
    if raw.strides:
        strides = tuple(stride * size for stride in raw.strides[: raw.rank])
    address, is_on_host = (raw.data or 0) + raw.byte_offset, raw.device_type == _DLPACK_CPU
    hip_stream = None if is_on_host else 0
    return Tensor(
        address, shape, strides, element_type, size, is_on_host, capsule, True, hip_stream
    )


def _from_interface(interface: dict[str, Any], owner: object) -> Tensor:
    if interface.get("mask") is not None:
        raise TypeError("a kernel cannot take a masked array")
    dtype, shape = np.dtype(interface["typestr"]), tuple(interface["shape"])
    strides = tuple(interface.get("strides") or row_major(shape, dtype.itemsize))
    layout = interface["data"][0], shape, strides, element_type_of(dtype), dtype.itemsize
    # The interface numbers the default stream 1.
    stream = interface.get("stream") or 0
    return Tensor(*layout, False, owner, hip_stream=0 if stream == 1 else stream)


def as_tensor(value: object) -> Tensor | None:
    """None for what is no array."""
    if isinstance(value, np.ndarray):
        layout = value.shape, value.strides, element_type_of(value.dtype), value.itemsize
        return Tensor(value.ctypes.data, *layout, True, value, value.flags.writeable)
    if isinstance(value, DeviceArray):
        size = value.dtype.itemsize
        layout = value.shape, row_major(value.shape, size), element_type_of(value.dtype), size
        return Tensor(value.address, *layout, False, value)
    if hasattr(value, "__dlpack__"):
        return _from_dlpack(value)
    if interface := getattr(value, "__cuda_array_interface__", None):
        return _from_interface(interface, value)
    return None
