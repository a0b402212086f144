"""Has the reference interpreter judge a launch."""

from __future__ import annotations

import ctypes
import warnings
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from typing import TYPE_CHECKING, NamedTuple

from . import _runtime_api as api
from . import _workers
from ._arguments import Arguments
from ._compiler_api import make_source
from ._errors import Diagnostic, Error, KernelError, VerifyWarning, render

if TYPE_CHECKING:
    from ._kernel import Kernel

_Copy = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_size_t)
_Run = CFUNCTYPE(c_int, c_void_p)


class Shape(NamedTuple):
    grid: ctypes.Array[c_uint32]
    block: ctypes.Array[c_uint32]
    shared_memory: int


class _Launch(ctypes.Structure):
    _fields_ = [
        ("kernel", c_char_p),
        ("grid", c_uint32 * 3),
        ("block", c_uint32 * 3),
        ("shared_memory", c_uint32),
        ("argument_count", c_size_t),
        ("arguments", POINTER(api.Argument)),
        ("has_run_before", c_int),
        ("copy", _Copy),
        ("run", _Run),
        ("data", c_void_p),
    ]


def verify_launch(
    kernel: Kernel, shape: Shape, arguments: Arguments, run: Callable[[], None]
) -> str:
    origin, device = kernel.module.binary.origin, kernel.device
    if origin is None:
        raise Error("verify needs the kernel's MLIR, which only hsaco.compile keeps in a binary")
    failures: list[BaseException] = []

    def status_of(action: Callable[[], None]) -> int:
        """An exception cannot pass through C."""
        try:
            action()
        except BaseException as error:
            failures.append(error)
        return len(failures)

    def copy(_: None, to: int, source: int, size: int) -> int:
        return status_of(lambda: api.call("memory_copy", device._handle, to, source, size))

    # The code that was loaded says what a wave is, whichever option or attribute chose it.
    wave_size = api.get("kernel_query", kernel._handle, b"wave_size")
    options = [f"chip={device.target}", *origin.options, f"wave-size={wave_size}"]
    given = len(arguments.array), arguments.array, kernel.module._has_run
    callbacks = _Copy(copy), _Run(lambda _: status_of(run))
    succeeded, summary, raw = _workers.in_process().verify(
        make_source(origin.contents, origin.name, options),
        _Launch(kernel.name.encode(), *shape, *given, *callbacks),
    )
    if failures:
        raise failures[0]
    diagnostics = [Diagnostic(*fields) for fields in raw]
    if not succeeded:
        raise KernelError(render(diagnostics))
    for diagnostic in diagnostics:
        warnings.warn(diagnostic.text.rstrip(), VerifyWarning, stacklevel=3)
    return summary.decode()
