# RUN: %{pytest} %s
import gc
from pathlib import Path

import hsaco
import numpy as np
import pytest

SAXPY = Path(__file__).parent / "Inputs" / "saxpy.mlir"


@pytest.fixture
def saxpy(device):
    return device.load(device.compile(SAXPY))["saxpy"]


def floats(count):
    return np.arange(count, dtype=np.float32)


def test_arrays_change_in_place(saxpy):
    x, y = floats(1024), np.ones(1024, np.float32)
    saxpy.launch(2.0, x, y, grid=4, block=256)
    assert (y == 2 * x + 1).all()


def increments(load, type):
    return load(
        f"%a: {type}",
        f"""%j = gpu.global_id y
            %old = memref.load %a[%i, %j] : {type}
            %ten = arith.constant 10 : index
            %row = arith.muli %i, %ten : index
            %place = arith.addi %row, %j : index
            %step = arith.index_cast %place : index to i32
            %new = arith.addi %old, %step : i32
            memref.store %new, %a[%i, %j] : {type}""",
    )


@pytest.mark.parametrize(
    "layout",
    ["", ", strided<[?, ?], offset: ?>", ", strided<[?, 1]>", ", strided<[1, 7], offset: 3>"],
)
def test_any_strides(load, layout):
    kernel = increments(load, f"memref<?x?xi32{layout}>")
    views = [
        lambda a: a[:3, :4],
        lambda a: a.T[1:4, 2:6],
        lambda a: a[::-3, ::-2],
        lambda a: a.ravel()[:12].reshape(3, 4),
        lambda a: a.ravel().view(np.uint8)[1:49].view(np.int32).reshape(3, 4),
    ]
    for view in views:
        whole = np.arange(64, dtype=np.int32).reshape(8, 8)
        expected = whole.copy()
        view(expected)[...] += np.arange(3)[:, None] * 10 + np.arange(4)
        kernel.launch(view(whole), block=(3, 4))
        assert (whole == expected).all()


def test_read_only_and_broadcast_arrays(saxpy):
    x, y = np.broadcast_to(np.float32(3), 8), floats(8)
    saxpy.launch(2, x, y, block=8)
    assert (y == floats(8) + 6).all()
    with pytest.raises(hsaco.KernelError, match="wrote to argument 2, which is read-only"):
        saxpy.launch(2, y, x, block=8)
    assert (x == 3).all()


def test_overlapping_arrays(saxpy):
    both = floats(16)
    saxpy.launch(2, both[::2], both[::2], block=8)
    saxpy.launch(1, both[::2], both[1::2], block=8)
    assert (both[1::2] == floats(16)[1::2] + 3 * floats(16)[::2]).all()
    with pytest.raises(TypeError, match="overlaps argument"):
        saxpy.launch(1, both[::2], both[:8], block=8)


@pytest.mark.parametrize(
    "type, value, dtype, expected",
    [
        ("i1", True, "?", True),
        ("i8", 200, "u1", 200),
        ("i16", np.int64(-2), "i2", -2),
        ("i64", 2**64 - 1, "i8", -1),
        ("index", 2**40, "i8", 2**40),
        ("f16", 0.1, "f2", np.float16(0.1)),
        ("f64", np.array(0.1), "f8", 0.1),
        ("bf16", 1 + 2**-8 + 2**-40, "u2", 0x3F81),
        ("complex<f32>", 1 - 2j, "c8", 1 - 2j),
        ("vector<4xi16>", [1, -2, 3, 4], "4i2", [1, -2, 3, 4]),
    ],
)
def test_scalars(load, type, value, dtype, expected):
    memref = f"memref<1x{type}>"
    kernel = load(f"%x: {type}, %out: {memref}", f"memref.store %x, %out[%i] : {memref}")
    kernel.launch(value, out := np.zeros(1, dtype), block=1)
    assert (out[0] == expected).all()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((1, floats(4)), "memref<3xf32>, but this is memref<4xf32"),
        ((1,), "takes 2 arguments, but 1"),
        ((1.5, floats(3)), "argument 0 .* i8: this is float"),
        ((256, floats(3)), "256 does not fit"),
        ((1, np.zeros(3)), "memref<3xf32>, but this is memref<3xf64"),
        ((1, np.zeros(3, np.int32)), "memref<3xi32"),
        ((1, floats(3).astype(">f4")), "swapped"),
        ((1, [0.0, 1.0, 2.0]), "this is list"),
    ],
)
def test_wrong_arguments(load, arguments, message):
    with pytest.raises(TypeError, match=message):
        load("%n: i8, %a: memref<3xf32>", "").launch(*arguments, block=1)


def test_wrong_names_and_sizes(saxpy):
    with pytest.raises(KeyError, match="the kernels are: saxpy"):
        saxpy.module["daxpy"]
    with pytest.raises(ValueError, match="grid is"):
        saxpy.launch(1, floats(1), floats(1), grid=2**32 + 1, block=1)
    with pytest.raises(TypeError, match="give block="):
        saxpy.launch(1, floats(1), floats(1))


def test_device_arrays_streams_and_events(device, saxpy):
    x, y = device.to_device(floats(256)), device.zeros(256)
    first, second = device.stream(), device.stream()
    start = first.record()
    saxpy.launch(2, x, y, block=256, stream=first)
    second.wait(first.record())
    saxpy.launch(3, y, x, block=256, stream=second)
    assert second.record().milliseconds_since(start) > 0
    assert first.is_done and (x.numpy() == 7 * floats(256)).all()


def test_streams_that_race_are_reported(device, saxpy):
    x, y = device.zeros(4), device.zeros(4)
    with pytest.raises(hsaco.KernelError, match="race"):
        for stream in device.stream(), device.stream():
            saxpy.launch(2, x, y, block=4, stream=stream)
        device.synchronize()


def test_other_libraries_tensors_are_not_copied(device, load):
    kernel = load(
        "%a: memref<?xf32, strided<[?], offset: ?>>, %out: memref<1xi64>",
        """%one = arith.constant 1.0 : f32
           memref.store %one, %a[%i] : memref<?xf32, strided<[?], offset: ?>>
           %base, %offset, %size, %stride = memref.extract_strided_metadata %a
             : memref<?xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
           %word = arith.index_cast %stride : index to i64
           memref.store %word, %out[%i] : memref<1xi64>""",
    )
    host, on_device, stride = np.zeros(9, np.float32), device.zeros(9), np.zeros(1, np.int64)

    class DLPack:
        __dlpack__ = host[2::3].__dlpack__

    class Interface:
        __cuda_array_interface__ = {
            **on_device.__cuda_array_interface__,
            "data": (on_device.address + 8, False),
            "shape": (3,),
            "strides": (12,),
        }

    for tensor, result in (DLPack, lambda: host), (Interface, on_device.numpy):
        kernel.launch(tensor, stride, block=1)
        assert list(np.flatnonzero(result())) == [2] and stride == 3


def test_memory_goes_with_its_array():
    with hsaco.Device("emulator", memory="64M") as device:
        for _ in range(8):
            device.empty(40 << 20, np.uint8)
            gc.collect()
        kept = device.zeros(4)
    with pytest.raises(hsaco.Error, match="the device is closed"):
        kept.numpy()
