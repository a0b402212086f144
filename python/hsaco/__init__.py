"""Compile MLIR for AMD GPUs, and run it on one or on the emulator."""

import importlib
from typing import TYPE_CHECKING

from ._binary import Binary, KernelInfo
from ._compile import compile, compile_many
from ._errors import CompileError, CompileWarning, Diagnostic, Error, KernelError, VerifyWarning

# These need NumPy, which takes as long to import as ten small kernels take to compile.
_IMPORTED_ON_USE = {
    "_arrays": ["DeviceArray"],
    "_device": ["Device", "Event", "Stream"],
    "_kernel": ["Kernel", "LaunchResult", "Module"],
}

if TYPE_CHECKING:
    from ._arrays import DeviceArray
    from ._device import Device, Event, Stream
    from ._kernel import Kernel, LaunchResult, Module
else:

    def __getattr__(name: str) -> object:
        for module, names in _IMPORTED_ON_USE.items():
            if name in names:
                return getattr(importlib.import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Binary",
    "CompileError",
    "CompileWarning",
    "Device",
    "DeviceArray",
    "Diagnostic",
    "Error",
    "Event",
    "Kernel",
    "KernelError",
    "KernelInfo",
    "LaunchResult",
    "Module",
    "Stream",
    "VerifyWarning",
    "compile",
    "compile_many",
]
