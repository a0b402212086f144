"""The functions of hsaco_runtime.h, with their errors as exceptions."""

from __future__ import annotations

import ctypes
import functools
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_void_p

from ._errors import Error, KernelError
from ._paths import RUNTIME

DYNAMIC = -(2**63)
VALUE_RANK = -1
VALUE, POINTER_ALONE, MEMREF = range(3)
_EXCEPTIONS: dict[int, type[Exception]] = {2: TypeError, 3: KernelError}


class Parameter(ctypes.Structure):
    _fields_ = [
        ("kind", c_int),
        ("type", c_char_p),
        ("element_type", c_char_p),
        ("vector_length", c_size_t),
        ("bytes", c_size_t),
        ("rank", c_size_t),
        ("sizes", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("offset", c_int64),
    ]


class Argument(ctypes.Structure):
    _fields_ = [
        ("element_type", c_char_p),
        ("data", c_void_p),
        ("bytes", c_size_t),
        ("rank", c_int),
        ("sizes", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
    ]


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(RUNTIME))


@functools.cache
def _function(name: str) -> ctypes._NamedFuncPointer:
    function = _library()["hsaco_" + name]
    function.restype = c_void_p
    return function


def invoke(name: str, *arguments: object) -> int:
    """Call a function that cannot fail. Each integer argument is passed as a whole word."""
    words = [c_int64(value) if isinstance(value, int) else value for value in arguments]
    return _function(name)(*words) or 0


def text(name: str, *arguments: object) -> str:
    return ctypes.string_at(invoke(name, *arguments)).decode(errors="replace")


def call(name: str, *arguments: object) -> None:
    if error := invoke(name, *arguments):
        kind = c_int(invoke("error_get_kind", error)).value
        message = text("error_message", error)
        invoke("error_free", error)
        raise _EXCEPTIONS.get(kind, Error)(message)


def get(name: str, *arguments: object) -> int:
    """Call a function whose last argument receives a handle, an address or a count."""
    result = c_void_p()
    call(name, *arguments, byref(result))
    return result.value or 0
