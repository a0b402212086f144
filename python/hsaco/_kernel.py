"""Loaded modules, and the launches of their kernels."""

from __future__ import annotations

import contextlib
import ctypes
import json
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Union, cast

from . import _runtime_api as api
from ._arguments import Arguments
from ._binary import Binary
from ._errors import Error
from ._verify import Shape, verify_launch

if TYPE_CHECKING:
    from ._device import Device, Stream

Sizes = Union[int, Sequence[int]]


class TorchStream(Protocol):
    @property
    def cuda_stream(self) -> int:
        """The HIP stream's handle."""


@dataclass
class LaunchResult:
    verified: str | None = None
    """With `verify`: the line that says how many values were compared."""
    profile: dict[str, Any] | None = None
    """With `profile`: the kernel's counts, as in the JSON of --profile."""


class Module(Mapping[str, "Kernel"]):
    """A binary that is loaded on a device: its kernels by name."""

    def __init__(self, device: Device, binary: Binary) -> None:
        if not binary.image:
            raise Error("the image is empty")
        self.device, self.binary = device, binary
        self._has_run = False
        image = binary.image
        self._handle = handle = api.get("module_load", device._handle, image, len(image))
        device._own(self, lambda: api.call("module_unload", handle))
        count = api.invoke("module_kernel_count", handle)
        self._names = [api.text("module_kernel_name", handle, index) for index in range(count)]

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._names:
            raise KeyError(f"no kernel named {name!r}; the kernels are: {', '.join(self._names)}")
        return Kernel(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _three_sizes(what: str, sizes: Sizes) -> ctypes.Array[ctypes.c_uint32]:
    given = list(map(operator.index, sizes if isinstance(sizes, Sequence) else [sizes]))
    if not 1 <= len(given) <= 3 or not all(0 < size < 2**32 for size in given):
        raise ValueError(f"{what} is {sizes}; give one to three sizes from 1 to 2**32 - 1")
    return (ctypes.c_uint32 * 3)(*given, *[1] * (3 - len(given)))


class Kernel:
    def __init__(self, module: Module, name: str) -> None:
        self.module, self.name, self.device = module, name, module.device
        self.device._check_open()
        self._handle = api.get("module_find_kernel", module._handle, name.encode())
        count = api.invoke("kernel_parameter_count", self._handle)
        self._parameters = [api.Parameter() for _ in range(count)]
        for index, parameter in enumerate(self._parameters):
            api.call("kernel_parameter", self._handle, index, ctypes.byref(parameter))

    def __repr__(self) -> str:
        return f"<hsaco.Kernel {self.name!r}>"

    def _required_block(self) -> list[int]:
        names = (f"required_block_{axis}".encode() for axis in "xyz")
        block = [api.get("kernel_query", self._handle, name) for name in names]
        if 0 in block:
            raise TypeError(f"kernel '{self.name}' states no block size, so give block=")
        return block

    def _choose_stream(
        self, given: Stream | TorchStream | int | None, arguments: Arguments
    ) -> Stream | None:
        hip_stream = getattr(given, "cuda_stream", given)
        if isinstance(hip_stream, int):
            return self.device.stream(hip_stream)
        if given is None:
            for tensor in arguments.tensors:
                # Without HIP in the process, the tensor's library has no work to wait for.
                with contextlib.suppress(Error):
                    if tensor.hip_stream is not None:
                        return self.device.stream(tensor.hip_stream)
            return None
        if not hasattr(given, "_handle"):
            raise TypeError(f"stream is {type(given).__name__}; give a Stream, or HIP's handle")
        return cast("Stream", given)

    @contextlib.contextmanager
    def _profiled(self, result: LaunchResult) -> Iterator[None]:
        self.device.synchronize()
        api.call("device_begin_profile", self.device._handle)
        try:
            yield
        finally:
            text = ctypes.string_at(api.get("device_end_profile", self.device._handle))
        kernels = json.loads(text)["kernels"]
        result.profile = next((kernel for kernel in kernels if kernel["symbol"] == self.name), None)

    def launch(
        self,
        *values: object,
        grid: Sizes = 1,
        block: Sizes | None = None,
        shared_memory: int = 0,
        stream: Stream | TorchStream | int | None = None,
        verify: bool | None = None,
        profile: bool | None = None,
    ) -> LaunchResult:
        """Run `grid` blocks of `block` threads, with a value for each of the kernel's arguments.

        It waits for the kernel, unless it has a `stream`, only `DeviceArray`s and scalars, and
        neither `verify` nor `profile`.
        """
        device = self.device
        handle = device._handle
        verify = device.verify if verify is None else verify
        profile = device.profile if profile is None else profile
        if not 0 <= shared_memory < 2**32:
            raise ValueError(f"shared_memory is {shared_memory}; give a number of bytes")
        block = self._required_block() if block is None else block
        shape = Shape(_three_sizes("grid", grid), _three_sizes("block", block), int(shared_memory))
        arguments = Arguments(self.name, self._parameters, values)
        queue = self._choose_stream(stream, arguments)
        is_borrowed = any(t.is_on_host or t.hip_stream is not None for t in arguments.tensors)
        waits = stream is None or is_borrowed or verify or profile

        def run() -> None:
            target = queue._handle if queue else api.invoke("device_default_stream", handle)
            api.call("kernel_call", target, self._handle, *shape, len(values), arguments.array)
            if waits and not api.get("stream_is_done", target):
                device._wait("stream_synchronize", target)

        result = LaunchResult()
        with contextlib.ExitStack() as around:
            around.enter_context(arguments.reachable(handle))
            if profile:
                around.enter_context(self._profiled(result))
            try:
                if verify:
                    api.call("kernel_check_arguments", self._handle, len(values), arguments.array)
                    device.synchronize()
                    result.verified = verify_launch(self, shape, arguments, run)
                else:
                    run()
            finally:
                self.module._has_run = True
        return result
