"""Turns Python's values into the arguments of hsaco_kernel_call, which checks them."""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import math
import numbers
import re
from collections.abc import Iterator, Sequence
from ctypes import c_int64
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _runtime_api as api
from ._errors import KernelError
from ._tensors import Tensor, as_tensor, element_type_of, row_major


def _pack_integer(value: object, bits: int) -> bytes:
    if not isinstance(value, (numbers.Integral, np.bool_)):
        raise TypeError(f"this is {type(value).__name__}")
    if not -(1 << bits - 1) <= int(value) < 1 << bits:
        raise TypeError(f"{value} does not fit")
    size = 1 << max(bits - 1, 7).bit_length() - 3
    return (int(value) & (1 << bits) - 1).to_bytes(size, "little")


def _pack_bfloat16(value: float) -> bytes:
    if math.isfinite(value):
        # Rounding once, to eight bits, leaves a number that f32 holds exactly.
        step = math.ldexp(1, max(math.frexp(value)[1], -125) - 8)
        value = math.copysign(round(value / step) * step, value)
    return np.array(value, np.float32).tobytes()[2:]


def _pack_scalar(value: object, element_type: str) -> bytes:
    if integer := re.fullmatch(r"[su]?i(\d+)|index", element_type):
        return _pack_integer(value, int(integer[1] or 64))
    if isinstance(value, np.generic) and element_type_of(value.dtype) == element_type:
        return value.tobytes()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"this is {type(value).__name__}")
    if element_type == "bf16":
        return _pack_bfloat16(float(value))
    if element_type in ("f16", "f32", "f64"):
        return np.array(value, f"float{element_type[1:]}").tobytes()
    if isinstance(value, np.uint8):
        return value.tobytes()
    raise TypeError("give its bits as a numpy.uint8")


def _pack_value(value: object, parameter: api.Parameter) -> bytes:
    element_type = parameter.element_type.decode()
    if parameter.kind == api.POINTER_ALONE:
        return _pack_integer(0 if value is None else value, 64)
    if not element_type:
        if not isinstance(value, (np.generic, bytes)):
            raise TypeError("its type is not known, so give a NumPy scalar, or bytes")
        return value if isinstance(value, bytes) else value.tobytes()
    if parameter.type.startswith(b"complex") and isinstance(value, numbers.Complex):
        value = [value.real, value.imag]
    if parameter.type.startswith((b"vector", b"complex")):
        scalars = np.array(value, dtype=object).ravel()
        if len(scalars) != parameter.vector_length:
            raise TypeError(f"this has {len(scalars)} elements")
        return b"".join(_pack_scalar(scalar, element_type) for scalar in scalars)
    is_boxed = isinstance(value, np.ndarray) and value.ndim == 0
    return _pack_scalar(np.asarray(value)[()] if is_boxed else value, element_type)


def _fits(tensor: Tensor, parameter: api.Parameter) -> bool:
    """Whether the kernel can use it where it lies."""
    size = tensor.element_bytes
    wanted = row_major(tensor.shape, size)
    if re.search(rb"strided<|affine_map<", parameter.type or b""):
        wanted = tuple(stride * size for stride in parameter.strides[: parameter.rank])
    return tensor.address % math.gcd(size, 16) == 0 and all(
        extent < 2 or stride == want or (want == api.DYNAMIC * size and stride % size == 0)
        for extent, stride, want in zip(tensor.shape, tensor.strides, wanted)
    )


def _join_vectors(tensor: Tensor, parameter: api.Parameter) -> Tensor:
    """In a memref of vectors, the array's last axis is the vector."""
    length = parameter.vector_length
    if len(tensor.shape) != parameter.rank + 1 or tensor.shape[-1] != length or length == 1:
        return tensor
    if tensor.strides[-1] != tensor.element_bytes:
        raise TypeError("the elements of each vector must be neighbours")
    layout: dict[str, Any] = {"shape": tensor.shape[:-1], "strides": tensor.strides[:-1]}
    return dataclasses.replace(tensor, element_bytes=length * tensor.element_bytes, **layout)


@dataclasses.dataclass
class _Copy:
    """Stands in for a host array that has another layout than its parameter, or is read-only."""

    index: int
    original: npt.NDArray[Any]
    copy: npt.NDArray[Any]

    def write_back(self) -> None:
        if self.copy.tobytes() == self.original.tobytes():
            return
        if not self.original.flags.writeable:
            raise KernelError(f"the kernel wrote to argument {self.index}, which is read-only")
        self.original[...] = self.copy


def _allocate_for(parameter: api.Parameter, like: npt.NDArray[Any]) -> npt.NDArray[Any]:
    """Memory with the strides that the parameter states, and dense ones for the rest."""
    stated = parameter.strides[: parameter.rank] if b"strided<" in (parameter.type or b"") else []
    if len(stated) != like.ndim or min((s for s in stated if s != api.DYNAMIC), default=1) < 1:
        return np.empty(like.shape, like.dtype)
    span = 1 + sum((n - 1) * s for n, s in zip(like.shape, stated) if s != api.DYNAMIC)
    for axis in reversed(range(like.ndim)):
        if stated[axis] == api.DYNAMIC:
            stated[axis], span = span, span * like.shape[axis]
    strides = [stride * like.itemsize for stride in stated]
    return np.ndarray(like.shape, like.dtype, np.empty(span, like.dtype).data, strides=strides)


class Arguments:
    def __init__(
        self, kernel: str, parameters: Sequence[api.Parameter], values: Sequence[object]
    ) -> None:
        if len(values) != len(parameters):
            raise TypeError(
                f"kernel '{kernel}' takes {len(parameters)} arguments, but {len(values)} were given"
            )
        self.array = (api.Argument * len(values))()
        self.tensors: list[Tensor] = []
        self._copies: dict[tuple[object, ...], _Copy] = {}
        self._in_place: dict[int, Tensor] = {}
        self._values: list[object] = []
        for index, (parameter, value) in enumerate(zip(parameters, values)):
            try:
                self.array[index] = self._convert(index, parameter, value)
            except TypeError as error:
                wanted = (parameter.type or b"").decode() or f"{parameter.bytes} bytes"
                raise TypeError(f"argument {index} of '{kernel}' is {wanted}: {error}") from None
        self._check_overlaps(kernel)

    def _convert(self, index: int, parameter: api.Parameter, value: object) -> api.Argument:
        tensor = None if parameter.kind == api.VALUE else as_tensor(value)
        if tensor is None:
            if parameter.kind == api.MEMREF:
                raise TypeError(f"this is {type(value).__name__}, and no array")
            packed = _pack_value(value, parameter)
            self._values.append(buffer := ctypes.create_string_buffer(packed))
            return api.Argument(None, ctypes.addressof(buffer), len(packed), api.VALUE_RANK)

        tensor = _join_vectors(tensor, parameter)
        if tensor.is_on_host and 0 not in tensor.shape:
            if tensor.is_writable and _fits(tensor, parameter):
                self._in_place[index] = tensor
            else:
                tensor = self._stand_in(index, parameter, tensor)
        size, numbers = tensor.element_bytes, c_int64 * len(tensor.shape)
        if any(n > 1 and stride % size for n, stride in zip(tensor.shape, tensor.strides)):
            raise TypeError(f"its strides {tensor.strides} are not whole elements")
        self.tensors.append(tensor)
        layout = numbers(*tensor.shape), numbers(*(stride // size for stride in tensor.strides))
        element_type = tensor.element_type.encode()
        return api.Argument(element_type, tensor.address, size, len(tensor.shape), *layout)

    def _stand_in(self, index: int, parameter: api.Parameter, tensor: Tensor) -> Tensor:
        key = tensor.address, tensor.shape, tensor.strides, tensor.element_bytes
        if key not in self._copies:
            original = np.asarray(tensor)
            self._copies[key] = _Copy(index, original, _allocate_for(parameter, original))
            self._copies[key].copy[...] = original
        copy = self._copies[key].copy
        return dataclasses.replace(tensor, address=copy.ctypes.data, strides=copy.strides)

    def _check_overlaps(self, kernel: str) -> None:
        """A copy would not see what the kernel writes through another argument."""
        views = {index: np.asarray(t) for index, t in self._in_place.items() if self._copies}
        views.update({copy.index: copy.original for copy in self._copies.values()})
        for copy in self._copies.values():
            for index, view in views.items():
                is_written = copy.original.flags.writeable and view.flags.writeable
                if index != copy.index and is_written and np.shares_memory(copy.original, view):
                    raise TypeError(
                        f"argument {copy.index} of '{kernel}' has another layout than the kernel "
                        f"takes, and cannot be copied, since it overlaps argument {index}"
                    )

    @contextlib.contextmanager
    def reachable(self, device: int) -> Iterator[None]:
        """Let kernels use the host's arrays for this long."""
        with contextlib.ExitStack() as registered:
            for start, size in (tensor.extent() for tensor in self.tensors if tensor.is_on_host):
                api.call("memory_register", device, start, size)
                registered.callback(api.call, "memory_unregister", device, start)
            yield
        for copy in self._copies.values():
            copy.write_back()
