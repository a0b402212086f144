"""The functions of hsaco_compiler.h that run in this process."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p

RawDiagnostic = tuple[str, str, str, int, int, str]
Result = tuple[bool, bytes, list[RawDiagnostic]]


class Diagnostic(ctypes.Structure):
    _fields_ = [
        ("severity", c_char_p),
        ("message", c_char_p),
        ("file", c_char_p),
        ("line", c_uint),
        ("column", c_uint),
        ("text", c_char_p),
    ]


class Source(ctypes.Structure):
    _fields_ = [
        ("bytes", c_char_p),
        ("size", c_size_t),
        ("name", c_char_p),
        ("options", POINTER(c_char_p)),
    ]


def make_source(contents: bytes, name: str, options: Sequence[str]) -> Source:
    words = (c_char_p * (len(options) + 1))(*map(os.fsencode, options))
    return Source(contents, len(contents), os.fsencode(name), words)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def make_diagnostic(
    level: bytes, message: bytes, file: bytes, line: int | bytes, column: int | bytes, text: bytes
) -> RawDiagnostic:
    place = os.fsdecode(file), int(line), int(column)
    return decode(level), decode(message), *place, decode(text)


class Compiler:
    def __init__(self, path: str, threads: int) -> None:
        self.library = ctypes.CDLL(path)
        for name, result, arguments in (
            ("compiler_create", c_void_p, [c_uint]),
            ("inspect", c_void_p, [c_char_p, c_size_t]),
            ("verify", c_void_p, [c_void_p, c_void_p, c_void_p]),
            ("result_succeeded", c_int, [c_void_p]),
            ("result_bytes", c_void_p, [c_void_p, c_void_p]),
            ("result_diagnostic", POINTER(Diagnostic), [c_void_p, c_size_t]),
            ("result_free", None, [c_void_p]),
        ):
            function = getattr(self.library, "hsaco_" + name)
            function.restype, function.argtypes = result, arguments
        self.handle = self.library.hsaco_compiler_create(threads)

    def _take(self, result: int) -> Result:
        size = c_size_t()
        start = self.library.hsaco_result_bytes(result, byref(size))
        diagnostics: list[RawDiagnostic] = []
        while found := self.library.hsaco_result_diagnostic(result, len(diagnostics)):
            it = found.contents
            fields = it.severity, it.message, it.file, it.line, it.column, it.text
            diagnostics.append(make_diagnostic(*fields))
        succeeded = bool(self.library.hsaco_result_succeeded(result))
        contents = ctypes.string_at(start, size.value)
        self.library.hsaco_result_free(result)
        return succeeded, contents, diagnostics

    def inspect(self, image: bytes) -> Result:
        return self._take(self.library.hsaco_inspect(image, len(image)))

    def verify(self, source: Source, launch: ctypes.Structure) -> Result:
        return self._take(self.library.hsaco_verify(self.handle, byref(source), byref(launch)))
