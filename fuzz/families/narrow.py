"""Values that are known to be narrow, feeding products and divisions."""

from __future__ import annotations

from ..bits import Type
from ..builder import Builder
from ..expression import Node
from .idiom import straight

WIDTHS = (1, 4, 7, 8, 8, 9, 12, 15, 16, 16, 17, 22, 23, 23, 24, 24, 24, 25, 31, 32, 32, 33, 48)


def narrow(b: Builder, kind: Type, bits: int | None = None, signed: bool | None = None) -> Node:
    """A value of `kind` that has only `bits` significant bits, in a way that the compiler sees."""
    bits = bits or b.one_of(*WIDTHS)
    signed = b.chance(0.5) if signed is None else signed
    if bits >= kind.width:
        return b.value(kind)
    way = b.word("extend extend mask shift clamp")
    if way == "extend":
        source = kind.of(f"i{bits}")
        value = b.value(source) if bits in (8, 16, 32) else b.cast(b.value(kind), source.element)
        return b.cast(value, kind.element, signed)
    if kind.width > 32 > bits and b.chance(0.5):
        return b.cast(narrow(b, kind.of("i32"), bits, signed), kind.element, signed)
    value, spare = b.value(kind), kind.width - bits
    if way == "clamp" and signed:
        return b.op("maxsi", b.op("minsi", value, (1 << bits - 1) - 1), -1 << bits - 1)
    if way == "clamp":
        return b.op("minui", value, (1 << bits) - 1)
    if way == "shift":
        return b.op("shrsi" if signed else "shrui", value, spare)
    if signed:
        return b.op("shrsi", b.op("shli", value, spare), spare)
    return b.op("andi", value, (1 << bits) - 1)


def pair(b: Builder) -> tuple[Node, Node]:
    kind = b.type("i16 i32 i32 i32 i64 i64")
    bits, signed = b.one_of(*WIDTHS), b.chance(0.5)
    first = narrow(b, kind, bits, signed)
    if b.chance(0.15):
        return first, b.any_constant(kind)
    return first, narrow(b, kind, b.one_of(bits, None), b.one_of(signed, signed, None))


def division(b: Builder) -> Node:
    dividend, divisor = pair(b)
    way = b.word("plain plain plain plain odd own power select")
    if way == "odd" or way == "own":
        divisor = b.op("ori", divisor if way == "odd" else dividend, 1)
    elif way == "power":
        divisor = b.op("shli", b.one_of(1, 1, 4), b.op("andi", divisor, 7))
    elif way == "select":
        divisor = b.select(b.condition(b.lanes), b.any_constant(divisor.type), b.one_of(3, 8, -1))
    name = b.word("divui divsi remui remsi " * 3 + "floordivsi ceildivsi ceildivui")
    result = b.op(name, dividend, divisor)
    if b.chance(0.2):
        other = b.op(b.word("remui remsi divui divsi"), dividend, divisor)
        return b.op(b.word("addi xori"), result, other)
    return result


def product(b: Builder) -> Node:
    x, y = pair(b)
    result, kind = b.op("muli", x, y), x.type
    if b.chance(0.15):
        result = b.extended(b.word("mului mulsi"), x, y)[1]
    for _ in range(b.one_of(0, 1, 1, 2)):
        way = b.word("add add add product shift mask truncate")
        if way == "add":
            other = b.operand(kind) if b.chance(0.6) else narrow(b, kind)
            result = b.either_way(b.word("addi addi addi subi"), b.keep(result), other)
        elif way == "product":
            result = b.op("addi", result, b.op("muli", narrow(b, kind), narrow(b, kind)))
        elif way == "shift":
            amount = b.one_of(1, 8, 16, 24, 31, 32, 33) % kind.width
            result = b.op(b.word("shrui shrsi shli"), result, amount)
        elif way == "mask":
            result = b.op("andi", result, b.any_constant(kind))
        else:
            result = b.cast(b.cast(result, b.word("i8 i16 i24 i32")), kind.element)
    return result


def shift(b: Builder) -> Node:
    kind = b.type("i8 i16 i32 i64 i64 i64")
    amount = b.op("andi", b.value(kind), b.one_of(kind.width - 1, kind.width // 2 - 1))
    if b.chance(0.4):
        amount = b.op("ori", amount, kind.width // 2)
    if b.chance(0.4):
        amount = b.constants(kind, lambda: b.rng.randrange(kind.width))
    value = b.any_constant(kind) if b.chance(0.1) else narrow(b, kind)
    return b.cast(b.op(b.word("shli shrui shrsi"), value, amount), b.word("i16 i32 i64"))


def average(b: Builder) -> Node:
    x, y = pair(b)
    if b.chance(0.5):
        total = b.op("addi", b.op("addi", x, y), b.one_of(0, 1))
        return b.cast(b.op(b.word("shrui shrsi"), total, 1), b.word("i8 i16 i32"))
    sign = b.word("si ui")
    distance = b.op("subi", b.op(f"max{sign}", x, y), b.op(f"min{sign}", x, y))
    distance = b.one_of(distance, b.op("absi", b.op("subi", x, y)))
    return b.op("addi", distance, b.operand(x.type))


IDIOMS = straight(division, division, product, product, shift, average)
