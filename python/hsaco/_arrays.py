"""Arrays that stay on a device."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from . import _runtime_api as api

if TYPE_CHECKING:
    from ._device import Device


class DeviceArray:
    """A row-major array in a device's memory. Its copies wait for all earlier work."""

    def __init__(self, device: Device, shape: int | Sequence[int], dtype: npt.DTypeLike) -> None:
        self.device = device
        self.shape = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
        self.dtype = np.dtype(dtype)
        self.nbytes = math.prod(self.shape) * self.dtype.itemsize
        if min(self.shape, default=0) < 0 or self.nbytes >= 2**63:
            raise ValueError(f"an array cannot have the shape {self.shape}")
        if self.dtype.hasobject or not self.dtype.isnative:
            raise TypeError(f"a device cannot hold elements of {self.dtype}")
        handle = device._handle
        self._address = address = api.get("memory_allocate", handle, self.nbytes)
        device._own(self, lambda: api.call("memory_free", handle, address))

    def __repr__(self) -> str:
        return f"<hsaco.DeviceArray of shape {self.shape} and dtype {self.dtype}>"

    @property
    def address(self) -> int:
        self.device._check_open()
        return self._address

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        self.device.synchronize()
        data = self.address, False
        return {"shape": self.shape, "typestr": self.dtype.str, "data": data, "version": 3}

    def _copy(self, to: int, source: int) -> None:
        self.device.synchronize()
        if self.nbytes:
            api.call("memory_copy", self.device._handle, to, source, self.nbytes)

    def copy_from(self, values: npt.ArrayLike) -> None:
        host = np.empty(self.shape, self.dtype)
        np.copyto(host, values)
        self._copy(self.address, host.ctypes.data)

    def fill(self, value: complex) -> None:
        element = np.array(value, self.dtype).tobytes()
        stream = api.invoke("device_default_stream", self.device._handle)
        if count := math.prod(self.shape):
            api.call("stream_fill", stream, self.address, element, len(element), count)

    def numpy(self) -> npt.NDArray[Any]:
        """A copy on the host."""
        host = np.empty(self.shape, self.dtype)
        self._copy(host.ctypes.data, self.address)
        return host

    def __array__(self, dtype: npt.DTypeLike = None, copy: bool | None = None) -> npt.NDArray[Any]:
        if copy is False:
            raise ValueError("the host can have a device's array only as a copy")
        return np.asarray(self.numpy(), dtype)
