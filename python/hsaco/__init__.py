"""Compile MLIR for AMD GPUs, and run it on one or on the emulator."""

from ._arrays import DeviceArray
from ._binary import Binary, KernelInfo
from ._compile import compile, compile_many
from ._device import Device, Event, Stream
from ._errors import CompileError, CompileWarning, Diagnostic, Error, KernelError, VerifyWarning
from ._kernel import Kernel, LaunchResult, Module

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
