"""Bytes and halves of words: extended, shuffled, packed and summed."""

from __future__ import annotations

import functools

from ..bits import Type
from ..builder import Builder
from ..expression import Node
from .idiom import straight


def source(b: Builder, kind: Type) -> Node:
    """A word whose parts may be copies of a sign, zeros, or parts of another word."""
    way = b.word("plain plain plain plain shift extend mask")
    if way == "extend":
        return b.cast(b.value(kind.of(b.word("i8 i16"))), kind.element)
    value = b.value(kind)
    if way == "shift":
        return b.op(b.word("shrsi shrsi shrui shli"), value, b.rng.randrange(0, kind.width, 8))
    return b.op(b.word("andi ori"), value, byte_mask(b, kind)) if way == "mask" else value


def byte_mask(b: Builder, kind: Type) -> Node:
    def choose() -> int:
        return sum(b.one_of(0, 0, 0, 255, 255, 255, 0x80, 0x0F) << at for at in range(0, 64, 8))

    return b.constants(kind, choose)


def field(b: Builder, word: Node, bits: int, at: int, element: str, signed: bool) -> Node:
    width = word.type.width
    way = b.word("truncate truncate mask lane")
    if way == "lane" and not word.type.lanes and width > bits and bits > 4:
        return b.cast(b.extract(b.bitcast(word, f"i{bits}"), at // bits), element, signed)
    if way == "mask" and signed:
        top = b.op("shli", word, max(width - at - bits, 0))
        return b.cast(b.op("shrsi", top, max(width - bits, 0)), element, signed)
    low = b.op(b.word("shrui shrui shrsi"), word, at) if at else word
    if way == "mask":
        return b.cast(b.op("andi", low, (1 << bits) - 1), element, signed)
    return b.cast(b.cast(low, f"i{bits}"), element, signed)


def any_field(b: Builder, word: Node, bits: int, element: str, signed: bool) -> Node:
    return field(b, word, bits, b.rng.randrange(0, word.type.width, bits), element, signed)


def pack(b: Builder) -> Node:
    kind = b.type("i16 i32 i32 i32 i32 i64")
    words = [source(b, b.type("i16 i32 i32 i32 i64")) for _ in range(b.one_of(1, 2, 2, 3))]
    parts: list[Node] = []
    at = 0
    while at < kind.width:
        bits = b.one_of(8, 8, 8, 16) * (2 if kind.width == 64 and b.chance(0.6) else 1)
        part = any_field(b, b.one_of(*words), bits, kind.element, b.chance(0.1))
        if not parts or b.chance(0.9):
            parts.append(b.op("shli", part, at) if at else part)
        at += bits
    if b.chance(0.3):
        b.rng.shuffle(parts)
    result = functools.reduce(functools.partial(b.op, b.word("ori ori ori addi xori")), parts)
    return b.cast(result, b.word("i16 i32 i64")) if b.chance(0.2) else result


def merge(b: Builder) -> Node:
    kind = b.type("i16 i32 i32 i32 i64")
    sides = [b.op("andi", source(b, kind), byte_mask(b, kind)) for _ in range(2)]
    result = b.op("ori", sides[0], b.one_of(sides[1], sides[1], source(b, kind)))
    return b.op(b.word("andi ori"), result, byte_mask(b, kind)) if b.chance(0.4) else result


def dot(b: Builder) -> Node:
    lanes = b.one_of(0, 0, 0, b.lanes)
    kind, bits = Type(b.word("i8 i16 i32 i32 i32 i32 i64"), lanes), b.one_of(8, 8, 8, 8, 16, 4)
    sides = [source(b, Type(b.word("i32 i32 i32 i64"), lanes)) for _ in range(2)]
    signed, regular = b.chance(0.5), b.chance(0.6)
    signs = [signed, signed != b.chance(0.15)]
    terms = [b.operand(kind)] if b.chance(0.6) else []
    for number in range(b.one_of(2, 2, 3, 4, 4, 5)):
        x, y = (
            field(b, side, bits, number * bits % side.type.width, kind.element, sign)
            if regular
            else any_field(b, b.one_of(*sides), bits, kind.element, sign != b.chance(0.1))
            for side, sign in zip(sides, signs)
        )
        term = b.keep(b.op("muli", x, y))
        if b.chance(0.12):
            term = b.op(b.word("andi ori xori subi muli"), term, b.operand(kind, 0.6))
        terms.append(term)
    if b.chance(0.3):
        b.rng.shuffle(terms)
    return functools.reduce(functools.partial(b.either_way, "addi"), terms)


def vector_dot(b: Builder) -> Node:
    kind = Type(b.word("i8 i8 i8 i16"), b.one_of(2, 3, 4, 4, 4, 8))
    element, signed = b.word("i8 i16 i32 i32 i64"), b.chance(0.5)
    x, y = (b.cast(b.operand(kind, 0.1), element, signed != b.chance(0.1)) for _ in range(2))
    terms = b.cast(b.op("muli", x, y), b.one_of(element, element, "i32"))
    total = b.reduce("add", terms)
    return b.op("addi", total, b.operand(total.type)) if b.chance(0.5) else total


def extend_twice(b: Builder) -> Node:
    """What the hardware can select as a part of an operand."""
    kind = b.type("i16 i16 i32 i32 i64")

    def part() -> Node:
        middle = b.word("i16 i16 i32")
        return b.cast(any_field(b, source(b, kind), b.one_of(8, 8, 16), middle, b.chance(0.5)), to)

    to = b.word("i16 i32 i32 i32 i64 f16 f32")
    name = b.word("addf mulf" if to[0] == "f" else "addi subi muli andi ori xori minsi maxui")
    result = b.either_way(name, part(), part() if b.chance(0.4) else b.operand(kind.of(to)))
    if to[0] == "i" and b.chance(0.3):
        return b.op("ori", b.op("shli", result, b.one_of(8, result.type.width // 2)), part())
    return result


def swizzle(b: Builder) -> Node:
    kind = Type(b.word("i8 i8 i16"), b.one_of(2, 4, 4, 8, 8, 16))
    picked = b.shuffle(b.value(kind), b.operand(kind), b.one_of(4, 4, 8))
    if b.chance(0.3):
        picked = b.op(b.word("addi andi ori"), picked, b.operand(picked.type, 0.5))
    fitting = [bits for bits in (16, 32, 32, 64) if bits <= picked.type.lanes * kind.width]
    words = b.bitcast(picked, f"i{b.one_of(*fitting)}")
    return b.cast(b.extract(words) if b.chance(0.4) else words, b.word("i16 i32 i64 i64 f32"))


def saturate(b: Builder) -> Node:
    kind, bits = Type(b.word("i16 i32 i32"), b.one_of(2, 2, 4)), b.one_of(8, 8, 16)
    low, high = b.one_of((0, (1 << bits) - 1), (-1 << bits - 1, (1 << bits - 1) - 1))
    value = b.value(kind)
    if b.chance(0.5):
        value = b.op("shrsi", value, b.op("andi", b.operand(kind), 15))
    packed = b.cast(b.op("minsi", b.op("maxsi", value, low), high), f"i{bits}")
    return b.cast(b.bitcast(packed, f"i{bits * kind.lanes}"), b.word("i16 i32 i64"))


IDIOMS = straight(pack, pack, merge, dot, dot, vector_dot, extend_twice, swizzle, saturate)
