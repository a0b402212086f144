# REQUIRES: debian-hip
# RUN: env -u HSACO_EMULATOR_STRICT hsaco-emulate --chip=gfx90a -- %{pytest} %s
import ctypes
import time
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path

import hsaco
import numpy as np
import pytest

SAXPY = Path(__file__).parent / "Inputs" / "saxpy.mlir"
COUNT, TO_HOST, NON_BLOCKING = 64, 2, 1


def hip(name, *arguments):
    assert ctypes.CDLL("libamdhip64.so.5")["hip" + name](*arguments) == 0, name


class Tensor:
    def __init__(self, stream):
        self.address = c_void_p()
        hip("Malloc", byref(self.address), c_size_t(4 * COUNT))
        hip("Memset", self.address, 0, c_size_t(4 * COUNT))
        hip("DeviceSynchronize")
        self.__cuda_array_interface__ = {
            "shape": (COUNT,),
            "typestr": "<f4",
            "data": (self.address.value, False),
            "stream": stream,
            "version": 3,
        }


@pytest.mark.parametrize("is_given", [True, False])
def test_a_launch_is_ordered_with_a_hip_stream(is_given):
    hip("StreamCreateWithFlags", byref(stream := c_void_p()), NON_BLOCKING)
    y = Tensor(None if is_given else stream.value)
    with hsaco.Device("emulator") as device:
        kernel = device.load(device.compile(SAXPY))["saxpy"]
        # HIP's stream is held up, so a launch that did not wait for it would see zeros.
        delay = ctypes.CFUNCTYPE(None, c_void_p, ctypes.c_int, c_void_p)(lambda *_: time.sleep(0.3))
        hip("StreamAddCallback", stream, delay, None, 0)
        hip("MemsetD32Async", y.address, 0x3F800000, c_size_t(COUNT), stream)
        kernel.launch(2, y, y, block=COUNT, stream=stream.value if is_given else None)
        result = np.zeros(COUNT, np.float32)
        sides = c_void_p(result.ctypes.data), y.address
        hip("MemcpyAsync", *sides, c_size_t(result.nbytes), TO_HOST, stream)
        hip("StreamSynchronize", stream)
    assert (result == 3).all()
