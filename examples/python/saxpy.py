#!/usr/bin/python3
"""Compile a kernel for the device at hand, and run it on NumPy arrays through the C API.

usage: saxpy.py [PREFIX]    PREFIX holds bin/ and lib/; the default is `build`
"""

from __future__ import annotations

import ctypes
import subprocess
import sys
from ctypes import byref, c_char_p, c_float, c_size_t, c_uint32, c_void_p
from pathlib import Path

import numpy as np


class Runtime:
    """libhsaco_runtime.so, with its error values turned into exceptions."""

    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))
        self.library.hsaco_error_message.restype = c_char_p
        self.library.hsaco_device_target.restype = c_char_p
        self.device = c_void_p()
        self.call("device_open", None, None, byref(self.device))
        self.target: str = self.library.hsaco_device_target(self.device).decode()

    def call(self, name: str, *arguments: object) -> None:
        function = getattr(self.library, "hsaco_" + name)
        function.restype = c_void_p
        if error := c_void_p(function(*arguments)):
            message = self.library.hsaco_error_message(error).decode()
            self.library.hsaco_error_free(error)
            raise RuntimeError(message)

    def launch(self, kernel: c_void_p, grid: int, block: int, *values: c_float | c_void_p) -> None:
        sizes3, count = c_uint32 * 3, len(values)
        addresses = (c_void_p * count)(*map(ctypes.addressof, values))
        sizes = (c_size_t * count)(*map(ctypes.sizeof, values))
        shape = sizes3(grid, 1, 1), sizes3(block, 1, 1), c_uint32(0)
        self.call("kernel_launch", self.device, kernel, *shape, c_size_t(count), addresses, sizes)


def main(prefix: Path) -> None:
    runtime = Runtime(prefix / "lib/libhsaco_runtime.so")
    device = runtime.device
    source = Path(__file__).with_suffix(".mlir")
    flags = [f"--chip={runtime.target}", "--bare-pointers", "-o", "-"]
    image = subprocess.check_output([str(prefix / "bin/hsaco-compile"), str(source), *flags])

    module, kernel = c_void_p(), c_void_p()
    runtime.call("module_load", device, image, c_size_t(len(image)), byref(module))
    runtime.call("module_find_kernel", module, b"saxpy", byref(kernel))

    x = np.arange(1000, dtype=np.float32)
    y = np.ones(1000, dtype=np.float32)
    expected = 2 * x + y

    # x is copied to device memory; y is used where it lies.
    x_on_device, y_on_host = c_void_p(), c_void_p(y.ctypes.data)
    runtime.call("memory_allocate", device, c_size_t(x.nbytes), byref(x_on_device))
    runtime.call("memory_copy", device, x_on_device, c_void_p(x.ctypes.data), c_size_t(x.nbytes))
    runtime.call("memory_register", device, y_on_host, c_size_t(y.nbytes))
    runtime.launch(kernel, 4, 256, c_float(2), x_on_device, y_on_host)
    runtime.call("device_synchronize", device)
    print(f"y[-3:] = {y[-3:]}; {np.sum(y == expected)} of {y.size} equal NumPy's")

    runtime.call("memory_unregister", device, y_on_host)
    runtime.call("memory_free", device, x_on_device)
    runtime.call("module_unload", module)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "build"))
