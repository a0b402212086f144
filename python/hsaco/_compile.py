"""Compiling one source, or many."""

from __future__ import annotations

import concurrent.futures
import contextlib
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from . import _workers
from ._binary import Binary
from ._errors import CompileError, CompileWarning

_EXTENSIONS = (".mlir", ".mlirbc", ".ll", ".bc", ".s")
_DEFAULT_TIMEOUT = "300"


def _read(source: object) -> tuple[bytes, str]:
    if isinstance(source, str) and "\n" not in source and source.endswith(_EXTENSIONS):
        source = Path(source)
    if isinstance(source, os.PathLike):
        return Path(source).read_bytes(), os.fsdecode(source)
    if isinstance(source, (bytes, bytearray, memoryview)):
        return bytes(source), "<source>"
    return str(source).encode(), "<source>"


def _words(keyword: str, value: object) -> Iterator[str]:
    if keyword in ("chip", "llvm_options") and isinstance(value, str):
        value = value.split(",")
    items = list(value) if isinstance(value, (list, tuple)) else [] if value is None else [value]
    if keyword == "features" and items:
        items = [",".join(map(str, items))]
    for item in items:
        word = f"{keyword.replace('_', '-')}={int(item) if isinstance(item, bool) else item}"
        if "\0" in word:
            raise ValueError(f"{keyword} has a NUL character")
        yield word


def _make_request(source: object, options: Mapping[str, object]) -> _workers.Request:
    contents, name = _read(source)
    options = dict(options)
    name = str(options.pop("name", name))
    default = os.environ.get("HSACO_COMPILE_TIMEOUT") or _DEFAULT_TIMEOUT
    timeout = float(str(options.pop("compile_timeout", default)))
    if not 0 <= timeout < 1e9:
        raise ValueError(f"compile_timeout is {timeout}; give seconds, or 0 for no limit")
    words = tuple(word for option in options.items() for word in _words(*option))
    return _workers.Request(contents, name, words, timeout)


def _run(request: _workers.Request) -> Binary:
    image, diagnostics = _workers.run(request)
    return Binary(image, tuple(diagnostics), request)


def _warn(binary: Binary) -> None:
    for diagnostic in binary.diagnostics:
        if diagnostic.severity == "warning":
            warnings.warn(diagnostic.text.rstrip(), CompileWarning, stacklevel=3)


def compile(source: object, **options: object) -> Binary:
    """Compile MLIR, LLVM IR or assembly: text, bytes, a path, or whatever prints as one.

    Each option of the gpu-to-hsaco pass is a keyword, such as `chip` and `opt_level`. So are
    `module`, `name` for diagnostics, and `compile_timeout` in seconds.
    """
    binary = _run(_make_request(source, options))
    _warn(binary)
    return binary


def _try(request: _workers.Request) -> Binary | CompileError:
    try:
        return _run(request)
    except CompileError as error:
        return error


def _show_progress(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print("\r\033[K" + text, end="", file=sys.stderr, flush=True)


def compile_many(
    sources: Iterable[object],
    executor: concurrent.futures.Executor | None = None,
    **options: object,
) -> list[Binary | CompileError]:
    """Compile each source, or each pair of a source and a dict of its own options.

    The results are in the same order, with an error in place of each that failed.
    """
    with contextlib.ExitStack() as cleanup:
        if executor is None:
            # The threads only wait, each for a process.
            cores = len(os.sched_getaffinity(0))
            executor = cleanup.enter_context(concurrent.futures.ThreadPoolExecutor(cores))
        futures: list[concurrent.futures.Future[Binary | CompileError]] = []
        cleanup.callback(lambda: [future.cancel() for future in futures if not future.done()])
        cleanup.callback(_show_progress, "")
        for entry in sources:
            source, own = entry if isinstance(entry, tuple) else (entry, {})
            try:
                request = _make_request(source, {**options, **own})
            except (OSError, ValueError) as error:
                futures.append(concurrent.futures.Future())
                futures[-1].set_exception(error)
            else:
                futures.append(executor.submit(_try, request))
        for count, _ in enumerate(concurrent.futures.as_completed(futures), start=1):
            _show_progress(f"compiled {count} of {len(futures)}")

    results: list[Binary | CompileError] = []
    for future in futures:
        failure = future.exception()
        results.append(CompileError(str(failure) or repr(failure)) if failure else future.result())
        if isinstance(binary := results[-1], Binary):
            _warn(binary)
    return results
