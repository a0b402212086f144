# RUN: %{pytest} %s
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import hsaco
import numpy as np
import pytest

SAXPY = Path(__file__).parent / "Inputs" / "saxpy.mlir"


def ones(count):
    return np.ones(count, np.float32)


def test_a_fault_has_its_report_and_the_device_recovers(device):
    kernel = device.load(device.compile(SAXPY))["saxpy"]
    with pytest.raises(hsaco.KernelError, match=r"(?s)'saxpy'.*saxpy\.mlir:4"):
        kernel.launch(2, ones(4), ones(64), block=64)
    with pytest.raises(hsaco.KernelError):
        device.synchronize()
    device.reset()
    kernel.launch(2, ones(4), y := ones(4), block=4)
    assert (y == 3).all()


@pytest.mark.parametrize("receiver", [threading.main_thread, threading.current_thread])
def test_ctrl_c_ends_a_wait(device, load, receiver):
    kernel = load(
        "%count: memref<1xi64>",
        """%one = arith.constant 1 : i64
           cf.br ^again
         ^again:
           %old = memref.atomic_rmw addi %one, %count[%i] : (i64, memref<1xi64>) -> i64
           %more = arith.cmpi sge, %old, %one : i64
           cf.cond_br %more, ^again, ^done
         ^done:""",
    )
    count = np.ones(1, np.int64)

    def interrupt():
        while count[0] < 100_000:
            time.sleep(0.01)
        signal.pthread_kill(receiver().ident, signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        kernel.launch(count, block=1)
    kernel.launch(count := np.zeros(1, np.int64), block=1)
    assert count == 1


def test_verify_passes_and_counts(device):
    kernel = device.load(device.compile(SAXPY))["saxpy"]
    result = kernel.launch(2, device.to_device(ones(8)), y := ones(8), block=8, verify=True)
    assert result.verified == "verified 1 launch: 8 values compared" and (y == 3).all()
    with pytest.raises(TypeError, match="memref<8xf64"):
        kernel.launch(2, np.ones(8), y, block=8, verify=True)


def test_verify_finds_undefined_behaviour(load):
    kernel = load(
        "%a: memref<2x2xi32>",
        """%zero = arith.constant 0 : index
           %seven = arith.constant 7 : i32
           memref.store %seven, %a[%zero, %i] : memref<2x2xi32>""",
    )
    kernel.launch(np.zeros((2, 2), np.int32), block=3)
    with pytest.raises(hsaco.KernelError, match=r"<source>:6:.*write at \[0, 2\] is outside"):
        kernel.launch(np.zeros((2, 2), np.int32), block=3, verify=True)


def test_verify_finds_a_miscompile(load, tmp_path):
    body = """%x = memref.load %a[%i] : memref<1xf32>
              %zero = arith.constant 0.0 : f32
              %y = arith.subf %zero, %x : f32
              %z = arith.mulf %y, %b : f32
              memref.store %z, %a[%i] : memref<1xf32>"""
    arguments = "%a: memref<1xf32>, %b: f32", body
    load(*arguments).launch(np.zeros(1, np.float32), 2, block=1, verify=True)
    wrong = load(*arguments, avoid_miscompiles=False, dump_dir=tmp_path)
    with pytest.raises(hsaco.KernelError, match="wrong result"):
        wrong.launch(np.zeros(1, np.float32), 2, block=1, verify=True)


def test_verify_never_passes_what_it_cannot_read(load):
    kernel = load("", 'llvm.inline_asm has_side_effects "s_nop 0", "" : () -> ()')
    with pytest.warns(hsaco.VerifyWarning, match="not verified"):
        assert "1 launch not verified" in kernel.launch(block=1, verify=True).verified


def test_profile_is_of_one_launch(device):
    kernel = device.load(device.compile(SAXPY))["saxpy"]
    for count in 64, 256:
        assert kernel.launch(2, ones(count), ones(count), block=count).profile is None
        profile = kernel.launch(2, ones(count), ones(count), block=count, profile=True).profile
        assert (profile["flops"], profile["global_bytes_used"]) == (2 * count, 12 * count)
        assert {line["line"] for line in profile["lines"] if line["global_bytes_used"]} == {4, 5, 8}


def test_the_fixture(tmp_path):
    (tmp_path / "test_user.py").write_text(
        f"""
import numpy as np, pathlib, pytest
def run(device, count):
    kernel = device.load(device.compile(pathlib.Path({str(SAXPY)!r})))["saxpy"]
    kernel.launch(2, np.ones(4, np.float32), np.ones(4, np.float32), block=count)
def test_faults(hsaco_device): run(hsaco_device, 64)
def test_next(hsaco_device, hsaco_chip):
    assert hsaco_device.chip == hsaco_chip
    run(hsaco_device, 4)
@pytest.mark.hsaco(chips="gfx1100", verify=True)
def test_marked(hsaco_device): assert hsaco_device.verify
"""
    )
    command = [sys.executable, "-m", "pytest", "-p", "hsaco.pytest_plugin", "-q"]
    command += ["--hsaco-chips=gfx90a,gfx1100"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "2 failed, 3 passed, 1 skipped" in output, output
