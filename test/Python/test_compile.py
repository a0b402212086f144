# RUN: %{pytest} %s
import concurrent.futures
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import hsaco
import pytest

PATH = Path(__file__).parent / "Inputs" / "saxpy.mlir"
SAXPY = PATH.read_text()


def tool(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def test_every_kind_of_source_gives_the_tools_bytes():
    class Printable:
        def __str__(self):
            return SAXPY

    expected = tool("hsaco-compile", PATH, "--chip=gfx1100", "-O3", "--wave-size=64", "-o", "-")
    bytecode = tool("hsaco-opt", PATH, "--emit-bytecode")
    saved_on_windows = "\ufeff" + SAXPY.replace("\n", "\r\n")
    for source in SAXPY, PATH, str(PATH), bytecode, Printable(), saved_on_windows:
        assert bytes(hsaco.compile(source, chip="gfx1100", opt_level=3, wave_size=64)) == expected


def test_llvm_ir_and_assembly_keep_the_signature():
    text = tool("hsaco-compile", PATH, "--chip=gfx942", "--emit=llvm").decode()
    binary = hsaco.compile(text)
    assert "v_mul_f32" in binary.assembly
    for compiled in binary, hsaco.compile(binary.assembly):
        assert compiled.kernels["saxpy"].signature == ("f32", "memref<?xf32>", "memref<?xf32>")


def test_resources_are_those_of_llvms_own_summary():
    binary = pickle.loads(pickle.dumps(hsaco.compile(SAXPY, chip="gfx942")))
    info = binary.kernels["saxpy"]
    assert f"; NumVgprs: {info.vgprs}\n" in binary.assembly
    assert f"; Occupancy: {info.occupancy}\n" in binary.assembly
    assert (info.lds_bytes, info.vgpr_spills, info.wave_size) == (0, 0, 64)


def test_several_chips_and_modules():
    both = SAXPY + SAXPY.replace("kernels", "more").replace("saxpy", "other")
    binary = hsaco.compile(both, chip=["gfx942", "gfx1100"])
    assert {target: list(kernels) for target, kernels in binary.targets.items()} == {
        "gfx942": ["saxpy", "other"],
        "gfx1100": ["saxpy", "other"],
    }
    namesakes = SAXPY + SAXPY.replace("kernels", "more")
    with pytest.raises(hsaco.CompileError, match="both have a kernel 'saxpy'"):
        hsaco.compile(namesakes, chip="gfx942")
    assert list(hsaco.compile(namesakes, chip="gfx942", module="more").kernels) == ["saxpy"]


def test_errors_have_their_places():
    with pytest.raises(hsaco.CompileError, match=r"k\.mlir:6:31: error: .*\n.*%typo") as caught:
        hsaco.compile(SAXPY.replace("%a, %xi", "%a, %typo"), chip="gfx942", name="k.mlir")
    (diagnostic,) = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (diagnostic.severity, diagnostic.file, diagnostic.line) == ("error", "k.mlir", 6)


@pytest.mark.parametrize(
    "options, message",
    [
        ({}, "no chip"),
        ({"chip": "gfx9420"}, "did you mean"),
        ({"chip": "gfx942", "optlevel": 3}, "did you mean 'opt-level'"),
        ({"chip": "gfx942", "opt_level": "high"}, "not a whole number"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(hsaco.CompileError, match=message):
        hsaco.compile(SAXPY, **options)


def test_warnings_point_at_the_caller():
    source = SAXPY.replace("kernel {", "kernel attributes {rocdl.wave_per_eu = 2} {")
    with pytest.warns(hsaco.CompileWarning, match="rocdl.waves_per_eu") as caught:
        hsaco.compile(source, chip="gfx942")
    assert caught[0].filename == __file__


def linker_that(tmp_path, command):
    script = tmp_path / "linker"
    script.write_text(f"#!/bin/sh\n{command}\n")
    script.chmod(0o755)
    return script


@pytest.mark.parametrize(
    "command, message",
    [("exec sleep 3", "longer than the limit of 1 s"), ("kill -KILL $PPID", "crashed")],
)
def test_the_next_compile_works_after_a_hang_or_a_crash(tmp_path, command, message):
    with pytest.raises(hsaco.CompileError, match=message):
        hsaco.compile(
            SAXPY, chip="gfx942", linker=linker_that(tmp_path, command), compile_timeout=1
        )
    assert hsaco.compile(SAXPY, chip="gfx942").kernels


def test_other_threads_run_meanwhile(tmp_path):
    """The linker waits for a line that only this thread can write."""
    os.mkfifo(gate := tmp_path / "gate")
    linker = linker_that(tmp_path, f'read line < "{gate}"; exec ld.lld "$@"')
    with concurrent.futures.ThreadPoolExecutor() as pool:
        pending = pool.submit(hsaco.compile, SAXPY, chip="gfx942", linker=linker)
        gate.write_text("go\n")
        assert pending.result().kernels


def test_ctrl_c(tmp_path):
    linker = linker_that(tmp_path, f"kill -INT {os.getpid()}; exec sleep 3")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    assert threading.current_thread() is threading.main_thread()
    with pytest.raises(KeyboardInterrupt):
        hsaco.compile(SAXPY, chip="gfx942", linker=linker)
    assert hsaco.compile(SAXPY, chip="gfx942").kernels


def test_follows_the_current_folder_and_environment(tmp_path, monkeypatch):
    hsaco.compile(SAXPY, chip="gfx942")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HSACO_CACHE_DIR", "cache, relative")
    hsaco.compile(SAXPY, chip="gfx942")
    assert list((tmp_path / "cache, relative").iterdir())


@pytest.mark.parametrize("order", [("other", "ours"), ("ours", "other")])
def test_another_mlir_in_the_process(order):
    steps = {
        "other": "ctypes.CDLL('libMLIR.so.22.1', ctypes.RTLD_GLOBAL)",
        "ours": "use()",
    }
    script = f"""
import ctypes, hsaco, numpy as np
def use():
    with hsaco.Device("emulator") as device:
        binary = device.compile({SAXPY!r})
        # Assembly as an image, and verify, run the compiler in this process.
        for image, verify in (binary.assembly.encode(), False), (binary, True):
            y = np.ones(4, np.float32)
            device.load(image)["saxpy"].launch(2, y.copy(), y, block=4, verify=verify)
            assert (y == 3).all()
{steps[order[0]]}
{steps[order[1]]}
use()
"""
    environment = {**os.environ, "LD_LIBRARY_PATH": tool("llvm-config", "--libdir").strip()}
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)


def test_the_libraries_export_only_their_own_functions():
    for name in "compiler", "runtime":
        library = Path(hsaco.__file__).parent / "_native" / "lib" / f"libhsaco_{name}.so"
        symbols = tool("llvm-nm", "-D", "--defined-only", "-j", library).split()
        assert symbols and all(symbol.startswith((b"hsaco_", b"mgpu")) for symbol in symbols)


def test_numpy_is_imported_only_for_running():
    script = (
        "import hsaco, sys; hsaco.compile(sys.argv[1], chip='gfx942')\n"
        "print('numpy' in sys.modules, 'Device' in dir(hsaco), hasattr(hsaco, 'Devise'))\n"
        "from hsaco import *; print('numpy' in sys.modules, Device.__name__)"
    )
    assert tool(sys.executable, "-c", script, PATH) == b"False True False\nTrue Device\n"
