"""Compiles and runs batches of kernels, and says what went wrong with each."""

from __future__ import annotations

import ctypes
import itertools
import multiprocessing
import resource
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .kernel import Kernel

HOST = "host"
ALIGNMENT = 64


class Fault(NamedTuple):
    kind: str  # wrong value, crash, hang, refusal or stop
    text: str


class Failed(Exception):
    """One of the kernels kept the whole batch from running."""


@dataclass(frozen=True)
class Target:
    build: Path
    chip: str  # or HOST
    flags: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([f"--chip={self.chip}", *self.flags])


def run_tool(command: list[str], given: bytes, kernels: int) -> bytes:
    # CPU time, so that a busy machine does not look like a hang.
    seconds = 3 + kernels // 8

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    done = subprocess.run(command, input=given, capture_output=True, preexec_fn=limit)
    if done.returncode == -signal.SIGKILL:
        raise Failed(Fault("hang", f"no answer in {seconds} s of CPU time"))
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()
        text = next((line for line in lines if "error" in line), f"exit {done.returncode}")
        crashed = done.returncode != 1 or "crash" in text
        raise Failed(Fault("crash" if crashed else "refusal", text))
    return done.stdout


def launch_all(
    target: Target, image: bytes, kernels: Sequence[Kernel], memory: bytes, offsets: list[list[int]]
) -> bytes:
    library = ctypes.CDLL(str(target.build / "lib/libhsaco_runtime.so"))
    library.hsaco_error_message.restype = c_char_p

    def call(name: str, *arguments: object) -> None:
        function = getattr(library, "hsaco_" + name)
        function.restype = c_void_p
        if error := c_void_p(function(*arguments)):
            raise Failed(Fault("stop", library.hsaco_error_message(error).decode()))

    device, module, base, function = c_void_p(), c_void_p(), c_void_p(), c_void_p()
    call("device_open", b"emulator", target.chip.encode(), byref(device))
    call("module_load", device, image, c_size_t(len(image)), byref(module))
    call("memory_allocate_shared", device, c_size_t(len(memory)), byref(base))
    ctypes.memmove(base, memory, len(memory))
    for number, (kernel, places) in enumerate(zip(kernels, offsets)):
        call("module_find_kernel", module, b"k%d" % number, byref(function))
        count, shape = len(places), c_uint32 * 3
        pointers = [c_void_p((base.value or 0) + place) for place in places]
        values = (c_void_p * count)(*map(ctypes.addressof, pointers))
        sizes = (c_size_t * count)(*map(ctypes.sizeof, pointers))
        grid, block = shape(kernel.blocks, 1, 1), shape(kernel.block_size, 1, 1)
        call("kernel_launch", device, function, grid, block, 0, c_size_t(count), values, sizes)
    call("device_synchronize", device)
    return ctypes.string_at(base, len(memory))


def run_on_emulator(
    target: Target, kernels: Sequence[Kernel], memory: bytes, offsets: list[list[int]]
) -> bytes:
    functions = "\n".join(kernel.gpu_func(f"k{n}") for n, kernel in enumerate(kernels))
    command = [str(target.build / "bin/hsaco-compile"), "-", "-o", "-", f"--chip={target.chip}"]
    command += ["--bare-pointers", "--threads=1", *target.flags]
    image = run_tool(command, f"gpu.module @kernels {{\n{functions}\n}}".encode(), len(kernels))

    def work(pipe: Connection) -> None:
        try:
            pipe.send(launch_all(target, image, kernels, memory, offsets))
        except Failed as failure:
            pipe.send(failure.args[0])

    # In a process of its own, so that a kernel that never ends can be stopped.
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(target=work, args=[theirs])
    child.start()
    theirs.close()
    try:
        answer = ours.recv() if ours.poll(20) else Fault("stop", "it never ends")
    except EOFError:
        answer = Fault("crash", "the emulator crashed")
    child.kill()
    child.join()
    if isinstance(answer, Fault):
        raise Failed(answer)
    return bytes(answer)


def run_on_host(
    target: Target, kernels: Sequence[Kernel], memory: bytes, offsets: list[list[int]]
) -> bytes:
    """The program reads its memory from stdin, and writes it to stdout."""
    whole = f"memref<{len(memory)}xi8>"
    calls = []
    for number, (kernel, places) in enumerate(zip(kernels, offsets)):
        types = [buffer.memref for buffer in kernel.buffers]
        for place, memref in zip(places, types):
            calls.append(f"%at{place} = arith.constant {place} : index")
            calls.append(f"%view{place} = memref.view %memory[%at{place}][] : {whole} to {memref}")
        views = ", ".join(f"%view{place}" for place in places)
        calls.append(f"call @k{number}({views}) : ({', '.join(types)}) -> ()")
    transfer = "(i32, index, index) -> index"
    lines = [
        *(kernel.host_func(f"k{number}") for number, kernel in enumerate(kernels)),
        f"func.func private @read{transfer}\nfunc.func private @write{transfer}",
        "func.func @main() {",
        f"%memory = memref.alloc() {{alignment = {ALIGNMENT}}} : {whole}",
        f"%start = memref.extract_aligned_pointer_as_index %memory : {whole} -> index",
        f"%size = arith.constant {len(memory)} : index",
        "%stdin = arith.constant 0 : i32\n%stdout = arith.constant 1 : i32",
        f"call @read(%stdin, %start, %size) : {transfer}",
        *calls,
        f"call @write(%stdout, %start, %size) : {transfer}",
        "return\n}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        program, given = Path(folder, "program.mlir"), Path(folder, "memory")
        program.write_text("\n".join(lines))
        # From a file, since one read of a pipe would not get all of it.
        given.write_bytes(memory)
        runner = [str(target.build / "bin/mlir-rocm-runner"), str(program), *target.flags]
        return run_tool(["sh", "-c", '"$@" <"$0"', str(given), *runner], b"", len(kernels))


def run_batch(target: Target, kernels: Sequence[Kernel]) -> list[Fault | None]:
    memory, offsets = bytearray(), []
    for kernel in kernels:
        places = []
        for buffer in kernel.buffers:
            places.append(len(memory))
            memory += buffer.initial.astype(buffer.storage).tobytes()
            memory += bytes(-len(memory) % ALIGNMENT)
        offsets.append(places)
    run = run_on_host if target.chip == HOST else run_on_emulator
    after = run(target, kernels, bytes(memory), offsets)

    def judge(kernel: Kernel, places: list[int]) -> Fault | None:
        for buffer, place in zip(kernel.buffers, places):
            found = np.frombuffer(after, buffer.storage, buffer.initial.size, place)
            if difference := buffer.difference(found.reshape(buffer.initial.shape)):
                return Fault("wrong value", difference)
        return None

    return list(map(judge, kernels, offsets))


def check(target: Target, kernels: Sequence[Kernel]) -> list[Fault | None]:
    """The fault of each kernel. A batch that fails as a whole is tried again in pieces."""
    try:
        return run_batch(target, kernels)
    except Failed as failure:
        if len(kernels) == 1:
            return [failure.args[0]]
        size = -(-len(kernels) // 4)
        faults = [check(target, kernels[at:][:size]) for at in range(0, len(kernels), size)]
        if not any(itertools.chain(*faults)):
            faults[0][0] = failure.args[0]._replace(text=f"only in a batch: {failure.args[0].text}")
        return list(itertools.chain(*faults))


def reduce(target: Target, kernel: Kernel, fault: Fault) -> tuple[Kernel, Fault]:
    """The smallest kernel that still has this kind of fault."""
    at_once = 24 if fault.kind == "wrong value" else 1
    while True:
        candidates = (other for other in kernel.simpler() if size(other) < size(kernel))
        while batch := list(itertools.islice(candidates, at_once)):
            faulty = [
                (other, found)
                for other, found in zip(batch, check(target, batch))
                if found and found.kind == fault.kind
            ]
            if faulty:
                kernel, fault = min(faulty, key=lambda pair: size(pair[0]))
                break
        else:
            return kernel, fault


def size(kernel: Kernel) -> tuple[int, int]:
    """Loads are free, so that an input may replace the operation that computed it."""
    plumbing = (".load ", "affine.apply ")
    operations = [line for line in kernel.body if not any(word in line for word in plumbing)]
    return len(operations), len(kernel.body)
