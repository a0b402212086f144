"""The definitions of the elementwise operations.

Each takes bit patterns and the operands' type. Those that are not defined everywhere have an
entry in UNDEFINED, which says where.
"""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .bits import Bits, Type, decode, encode, ones, signed

U = np.uint64
Function = Callable[..., Any]


def on_bits(function: Function) -> Function:
    return lambda kind, *bits: function(*bits).astype(U) & ones(kind.width)


def on_signed(function: Function) -> Function:
    return lambda kind, *bits: on_bits(function)(kind, *(signed(b, kind.width) for b in bits))


def on_numbers(function: Function) -> Function:
    """float64 has over twice the digits of the other types, so rounding twice does no harm."""
    return lambda kind, *bits: encode(
        function(*(decode(b, kind.element) for b in bits)), kind.element
    )


def nonzero(divisor: Bits) -> Bits:
    return np.where(divisor == 0, np.ones_like(divisor), divisor)


def truncating(a: Bits, b: Bits) -> Any:
    return (a - np.fmod(a, nonzero(b))) // nonzero(b)


def ceiling(a: Bits, b: Bits) -> Any:
    return a // nonzero(b) + (a % nonzero(b) != 0)


def count_ones(bits: Bits) -> Any:
    each_byte = np.ascontiguousarray(bits)[..., None].view(np.uint8)
    return np.unpackbits(each_byte, axis=-1).sum(axis=-1).astype(U)


def leading_zeros(kind: Type, bits: Bits) -> Any:
    for distance in (1, 2, 4, 8, 16, 32):
        bits = bits | bits >> U(distance)
    return U(kind.width) - count_ones(bits)


def sign_bit(kind: Type) -> np.uint64:
    return U(1 << kind.width - 1)


LIBM = ctypes.CDLL("libm.so.6")
LIBM.fma.restype, LIBM.fma.argtypes = ctypes.c_double, [ctypes.c_double] * 3


def fused(kind: Type, *bits: Bits) -> Bits:
    a, b, c = (decode(operand, kind.element) for operand in bits)
    if kind.element == "f64":
        return encode(np.frompyfunc(LIBM.fma, 3, 1)(a, b, c).astype(np.float64), "f64")
    # The product is exact. The sum is rounded to odd, which a second rounding cannot spoil.
    product = a * b
    total = product + c
    part = total - product
    error = (product - (total - part)) + (c - part)
    moves = np.isfinite(total) & (error != 0) & (total.view(U) & U(1) == 0)
    return encode(np.where(moves, np.nextafter(total, error * np.inf), total), kind.element)


def ordering_zeros(choose: Function, merge: Function) -> Function:
    """Equal operands differ at most in the sign of a zero."""

    def function(a: Any, b: Any) -> Any:
        return np.where(a == b, merge(a.view(U), b.view(U)).view(np.float64), choose(a, b))

    return on_numbers(function)


def round_away(x: Any) -> Any:
    return np.copysign(np.trunc(np.abs(x)) + (np.abs(x - np.trunc(x)) >= 0.5), x)


ELEMENTWISE: dict[str, Function] = {
    "arith.addi": on_bits(operator.add),
    "arith.subi": on_bits(operator.sub),
    "arith.muli": on_bits(operator.mul),
    "arith.andi": on_bits(operator.and_),
    "arith.ori": on_bits(operator.or_),
    "arith.xori": on_bits(operator.xor),
    "arith.shli": on_bits(operator.lshift),
    "arith.shrui": on_bits(operator.rshift),
    "arith.shrsi": on_signed(operator.rshift),
    "arith.minui": on_bits(np.minimum),
    "arith.maxui": on_bits(np.maximum),
    "arith.minsi": on_signed(np.minimum),
    "arith.maxsi": on_signed(np.maximum),
    "arith.divui": on_bits(truncating),
    "arith.divsi": on_signed(truncating),
    "arith.remui": on_bits(lambda a, b: a % nonzero(b)),
    "arith.remsi": on_signed(lambda a, b: np.fmod(a, nonzero(b))),
    "arith.floordivsi": on_signed(lambda a, b: a // nonzero(b)),
    "arith.ceildivui": on_bits(ceiling),
    "arith.ceildivsi": on_signed(ceiling),
    "math.absi": on_signed(np.abs),
    "math.ctpop": on_bits(count_ones),
    "math.ctlz": leading_zeros,
    "math.cttz": lambda kind, a: count_ones((a - U(1)) & ~a & ones(kind.width)),
    "arith.addf": on_numbers(operator.add),
    "arith.subf": on_numbers(operator.sub),
    "arith.mulf": on_numbers(operator.mul),
    "arith.divf": on_numbers(operator.truediv),
    "arith.minimumf": ordering_zeros(np.minimum, operator.or_),
    "arith.maximumf": ordering_zeros(np.maximum, operator.and_),
    "arith.minnumf": on_numbers(np.fmin),
    "arith.maxnumf": on_numbers(np.fmax),
    "arith.negf": lambda kind, a: a ^ sign_bit(kind),
    "math.absf": lambda kind, a: a & ~sign_bit(kind),
    "math.copysign": lambda kind, a, b: a & ~sign_bit(kind) | b & sign_bit(kind),
    "math.floor": on_numbers(np.floor),
    "math.ceil": on_numbers(np.ceil),
    "math.trunc": on_numbers(np.trunc),
    "math.roundeven": on_numbers(np.rint),
    "math.round": on_numbers(round_away),
    "math.sqrt": on_numbers(np.sqrt),
    "math.fma": fused,
}


def overflows(kind: Type, a: Bits, b: Bits) -> Any:
    return (b == 0) | (a == sign_bit(kind)) & (b == ones(kind.width))


def has_open_choice(kind: Type, a: Bits, b: Bits) -> Any:
    """Of two zeros, either may be the least."""
    return (a ^ b == sign_bit(kind)) & (a | b == sign_bit(kind))


UNDEFINED: dict[str, Function] = {
    **{f"arith.{n}": lambda kind, a, b: b >= kind.width for n in ("shli", "shrui", "shrsi")},
    **{f"arith.{n}": lambda kind, a, b: b == 0 for n in ("divui", "remui", "ceildivui")},
    **{f"arith.{n}": overflows for n in ("divsi", "remsi", "floordivsi", "ceildivsi")},
    **{f"arith.{n}": has_open_choice for n in ("minnumf", "maxnumf")},
    "math.copysign": lambda kind, a, b: np.isnan(decode(b, kind.element)),
}

RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def compare(predicate: str, kind: Type, a: Bits, b: Bits) -> Any:
    if not kind.is_float:
        if predicate[0] == "s":
            a, b = signed(a, kind.width), signed(b, kind.width)
        return RELATIONS[predicate[-2:]](a, b)
    x, y = decode(a, kind.element), decode(b, kind.element)
    unordered = np.isnan(x) | np.isnan(y)
    if predicate in ("ord", "uno"):
        return unordered == (predicate == "uno")
    return np.where(unordered, predicate[0] == "u", RELATIONS[predicate[1:]](x, y))


def convert(op: str, source: Type, result: Type, bits: Bits) -> tuple[Bits, Any]:
    """The result of a cast, and where it is undefined."""
    if op in ("arith.extf", "arith.truncf"):
        return encode(decode(bits, source.element), result.element), False
    if op in ("arith.fptosi", "arith.fptoui"):
        whole = np.trunc(decode(bits, source.element))
        least = -(2.0 ** (result.width - 1)) if op == "arith.fptosi" else 0.0
        fits = (whole >= least) & (whole < least + 2.0**result.width)
        magnitude = np.abs(np.where(fits, whole, 0)).astype(U)
        return np.where(whole < 0, -magnitude, magnitude) & ones(result.width), ~fits
    values = signed(bits, source.width) if op in ("arith.extsi", "arith.sitofp") else bits
    if result.is_float:
        return encode(values.astype(np.longdouble), result.element), False
    return values.astype(U) & ones(result.width), False


def reinterpret(source: Type, result: Type, bits: Bits) -> Bits:
    """Lane 0 has the lowest bits."""
    rows = len(bits)
    if source.width >= result.width:
        places = np.arange(0, source.width, result.width, dtype=U)
        return np.asarray(bits[..., None] >> places).reshape(rows, -1) & ones(result.width)
    places = np.arange(0, result.width, source.width, dtype=U)
    return np.asarray(np.bitwise_or.reduce(bits.reshape(rows, -1, len(places)) << places, axis=2))


def extended(op: str, kind: Type, a: Bits, b: Bits) -> list[Bits]:
    """The low and the high part of a sum or product."""
    if op == "arith.mulsi_extended":
        a, b = signed(a, kind.width), signed(b, kind.width)
    x, y = a.astype(object), b.astype(object)
    exact, mask = x + y if op == "arith.addui_extended" else x * y, (1 << kind.width) - 1
    return [(exact & mask).astype(U), (exact >> kind.width & mask).astype(U)]
