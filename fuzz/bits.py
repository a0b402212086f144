"""Types, and their values as bit patterns."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Bit patterns, zero-extended to uint64, with a row for each thread and a column for each lane.
Bits = NDArray[Any]

FRACTION_BITS = {"f16": 10, "bf16": 7, "f32": 23, "f64": 52}
FLOATS = list(FRACTION_BITS)
INTEGERS = ["i8", "i16", "i32", "i64"]


def width_of(element: str) -> int:
    return int(element.lstrip("bfi"))


class Type(NamedTuple):
    element: str
    lanes: int = 0  # 0 for a scalar

    def __str__(self) -> str:
        return f"vector<{self.lanes}x{self.element}>" if self.lanes else self.element

    @property
    def width(self) -> int:
        return width_of(self.element)

    @property
    def columns(self) -> int:
        return self.lanes or 1

    @property
    def is_float(self) -> bool:
        return self.element in FRACTION_BITS

    def of(self, element: str) -> Type:
        return Type(element, self.lanes)


def ones(width: int) -> np.uint64:
    return np.uint64((1 << width) - 1)


def signed(bits: Bits, width: int) -> Bits:
    spare = 64 - width
    return (bits << np.uint64(spare)).view(np.int64) >> np.int64(spare)


def decode(bits: Bits, element: str) -> NDArray[Any]:
    """The numbers that `bits` stand for, as float64."""
    if element == "bf16":
        bits, element = bits.astype(np.uint32) << np.uint32(16), "f32"
    size = width_of(element) // 8
    return bits.astype(f"u{size}").view(f"f{size}").astype(np.float64)


def encode(numbers: NDArray[Any], element: str) -> Bits:
    """Rounds once, to nearest even. `numbers` may be long doubles."""
    if element == "f64":
        return numbers.astype(np.float64).view(np.uint64)
    least_exponent = -14 if element == "f16" else -126
    last_place = np.maximum(np.frexp(numbers)[1] - 1, least_exponent) - FRACTION_BITS[element]
    rounded = np.ldexp(np.rint(np.ldexp(numbers, -last_place)), last_place).astype(np.float32)
    if element == "f16":
        return np.asarray(rounded.astype(np.float16).view(np.uint16), np.uint64)
    return np.asarray(rounded.view(np.uint32) >> (16 if element == "bf16" else 0), np.uint64)


def is_signaling(bits: Bits, element: str) -> NDArray[Any]:
    quiet = np.uint64(1 << FRACTION_BITS[element] - 1)
    return np.asarray(np.isnan(decode(bits, element)) & (bits & quiet == 0))
