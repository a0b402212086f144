"""Triton's AMD backend on HIP, without PyTorch: add, softmax, matmul and attention against NumPy.

Triton asks PyTorch only for the current device and stream, so a few lines stand in for it.
TRITON_LIBHIP_PATH must name libamdhip64.so.
"""
import ctypes
import os
import sys
import types

import numpy as np

hip = ctypes.CDLL(os.environ["TRITON_LIBHIP_PATH"])


def call(name, *arguments):
    status = getattr(hip, name)(*arguments)
    assert status == 0, f"{name} gave {status}"


call("hipInit", 0)
torch = sys.modules["torch"] = types.ModuleType("torch")
torch.version = types.SimpleNamespace(hip="6")
torch.Tensor = type("Tensor", (), {})
torch.cuda = types.SimpleNamespace(
    is_available=lambda: True, current_device=lambda: 0, set_device=lambda device: None,
    get_device_capability=lambda device=0: (9, 0),
    current_stream=lambda device=0: types.SimpleNamespace(cuda_stream=0))

import triton  # noqa: E402
import triton.language as tl  # noqa: E402


class Buffer:
    def __init__(self, array):
        self.host, self.address = np.ascontiguousarray(array), ctypes.c_void_p()
        self.dtype = {"float32": tl.float32, "float16": tl.float16}[array.dtype.name]
        self.size = ctypes.c_size_t(array.nbytes)
        call("hipMalloc", ctypes.byref(self.address), self.size)
        call("hipMemcpy", self.address, ctypes.c_void_p(self.host.ctypes.data), self.size, 1)

    def data_ptr(self):
        return self.address.value

    def read(self):
        result = np.empty_like(self.host)
        call("hipMemcpy", ctypes.c_void_p(result.ctypes.data), self.address, self.size, 2)
        return result


@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i, mask=i < n) + tl.load(y + i, mask=i < n), mask=i < n)


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    j = tl.arange(0, BLOCK)
    place = tl.program_id(0) * width + j
    row = tl.load(x + place, mask=j < width, other=-float("inf"))
    e = tl.exp(row - tl.max(row, 0))
    tl.store(out + place, e / tl.sum(e, 0), mask=j < width)


@triton.jit
def matmul(a, b, c, n, TILE: tl.constexpr):
    i = tl.program_id(0) * TILE + tl.arange(0, TILE)
    j = tl.program_id(1) * TILE + tl.arange(0, TILE)
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, n, 32):
        k = start + tl.arange(0, 32)
        total += tl.dot(tl.load(a + i[:, None] * n + k), tl.load(b + k[:, None] * n + j))
    tl.store(c + i[:, None] * n + j, total)


@triton.jit
def attention(q, k, v, out, n, D: tl.constexpr, TILE: tl.constexpr):
    d = tl.arange(0, D)
    mine = (tl.program_id(0) * TILE + tl.arange(0, TILE))[:, None] * D + d
    queries = tl.load(q + mine)
    top = tl.full((TILE,), -float("inf"), tl.float32)
    weight, total = tl.zeros((TILE,), tl.float32), tl.zeros((TILE, D), tl.float32)
    for start in range(0, n, TILE):
        theirs = (start + tl.arange(0, TILE))[:, None] * D + d
        scores = tl.dot(queries, tl.trans(tl.load(k + theirs))) * 0.125
        new_top = tl.maximum(top, tl.max(scores, 1))
        p, fade = tl.exp(scores - new_top[:, None]), tl.exp(top - new_top)
        weight = weight * fade + tl.sum(p, 1)
        total = total * fade[:, None] + tl.dot(p.to(tl.float16), tl.load(v + theirs))
        top = new_top
    tl.store(out + mine, total / weight[:, None])


def host_softmax(x):
    e = np.exp(x - x.max(1, keepdims=True))
    return e / e.sum(1, keepdims=True)


def compare(name, got, want, tolerance):
    np.testing.assert_allclose(got.read(), want, rtol=tolerance, atol=tolerance)
    print("ok", name, flush=True)


random = np.random.default_rng(1)


def normal(kind, *shape):
    return random.standard_normal(shape).astype(kind)


def zeros(*shape):
    return Buffer(np.zeros(shape, np.float32))


x, y, out = normal("f4", 100003), normal("f4", 100003), zeros(100003)
add[(triton.cdiv(x.size, 1024),)](Buffer(x), Buffer(y), out, x.size, BLOCK=1024)
compare("add", out, x + y, 0)

x, out = normal("f4", 64, 781), zeros(64, 781)
softmax[(64,)](Buffer(x), out, 781, BLOCK=1024)
compare("softmax", out, host_softmax(x), 1e-5)

a, b, out = normal("f2", 256, 256), normal("f2", 256, 256), zeros(256, 256)
matmul[(4, 4)](Buffer(a), Buffer(b), out, 256, TILE=64)
compare("matmul", out, a.astype("f4") @ b.astype("f4"), 1e-3)

(q, k, v), out = normal("f2", 3, 256, 64), zeros(256, 64)
attention[(4,)](Buffer(q), Buffer(k), Buffer(v), out, 256, D=64, TILE=64)
weights = host_softmax(q.astype("f4") @ k.astype("f4").T / 8)
compare("attention", out, weights @ v.astype("f4"), 2e-3)
