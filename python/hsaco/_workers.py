"""Runs the compiler in other processes, so that its crashes and hangs end only those."""

from __future__ import annotations

import atexit
import contextlib
import functools
import math
import os
import signal
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

from . import _compiler_api
from ._errors import CompileError, Diagnostic, render
from ._paths import COMPILER, NATIVE


@dataclass(frozen=True)
class Request:
    contents: bytes
    name: str
    options: tuple[str, ...]
    """Each is NAME=VALUE."""
    timeout: float


def _pack(strings: Iterable[str | bytes]) -> bytes:
    """A list, as tools/hsaco-compile/Serve.cpp reads and writes it."""
    items = [len(item).to_bytes(8, "little") + item for item in map(os.fsencode, strings)]
    return b"".join([len(items).to_bytes(8, "little"), *items])


def _unpack(stream: IO[bytes]) -> list[bytes]:
    def read(size: int) -> bytes:
        if len(found := stream.read(size)) < size:
            raise EOFError
        return found

    def read_size() -> int:
        return int.from_bytes(read(8), "little")

    return [read(read_size()) for _ in range(read_size())]


class Worker:
    def __init__(self) -> None:
        # In a session of its own, Ctrl-C reaches only this process, which then decides.
        self.process = subprocess.Popen(
            [NATIVE / "bin" / "hsaco-compile", "--serve-python"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

    def ask(self, request: Request) -> _compiler_api.Result:
        assert self.process.stdin and self.process.stdout
        variables = (f"{key}={os.environ[key]}" for key in os.environ if key.startswith("HSACO_"))
        head = request.contents, request.name, os.getcwd(), str(math.ceil(request.timeout * 1e6))
        try:
            self.process.stdin.write(_pack(head) + _pack(request.options) + _pack(variables))
            self.process.stdin.flush()
            succeeded, output, *fields = _unpack(self.process.stdout)
        except (EOFError, BrokenPipeError):
            raise CompileError(self._explain_end(request)) from None
        sixes = zip(*[iter(fields)] * 6)
        return succeeded == b"1", output, [_compiler_api.make_diagnostic(*six) for six in sixes]

    def _explain_end(self, request: Request) -> str:
        status = self.process.wait()
        if status == -signal.SIGALRM:
            return (
                f"compiling {request.name} took longer than the limit of {request.timeout:g} s; "
                "compile_timeout= sets the limit, and 0 lifts it"
            )
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return f"the compiler crashed on {request.name} ({cause})"

    def stop(self) -> None:
        self.process.kill()
        with contextlib.suppress(BrokenPipeError):
            self.process.__exit__(None, None, None)


_idle: list[Worker] = []


@atexit.register
def _stop_all() -> None:
    while _idle:
        _idle.pop().stop()


def _forget_parents_workers() -> None:
    for worker in _idle:
        # This process cannot wait for them, and need not be told that they still run.
        worker.process.returncode = 0
    _idle.clear()


os.register_at_fork(after_in_child=_forget_parents_workers)


def _take_worker() -> Worker:
    with contextlib.suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return Worker()


def run(request: Request) -> tuple[bytes, list[Diagnostic]]:
    worker = _take_worker()
    try:
        succeeded, output, raw = worker.ask(request)
    except BaseException:
        worker.stop()
        raise
    diagnostics = [Diagnostic(*fields) for fields in raw]
    # A crash that was caught may still have damaged its memory.
    if any("crashed" in diagnostic.message for diagnostic in diagnostics):
        worker.stop()
    else:
        _idle.append(worker)
    if not succeeded:
        raise CompileError(render(diagnostics), diagnostics)
    return output, diagnostics


@functools.cache
def in_process() -> _compiler_api.Compiler:
    """For the calls that do not run LLVM's passes."""
    return _compiler_api.Compiler(str(COMPILER), threads=1)
