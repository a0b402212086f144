"""Carries and borrows: sums in several limbs, counted overflows, saturation."""

from __future__ import annotations

from ..bits import Type
from ..builder import Builder
from ..expression import Node
from .idiom import straight

KINDS = "i8 i16 i32 i32 i32 i32 i64 i64"


def add_or_subtract(b: Builder, x: Node, y: Node) -> tuple[Node, Node]:
    """A sum or difference and its carry, in one of the ways that people write them."""
    way = b.word("extended extended compare borrow borrow wide")
    if way == "compare":
        total = b.op("addi", x, y)
        return total, b.compare("ult", total, b.one_of(x, y))
    if way == "borrow":
        difference = b.op("subi", x, y)
        return difference, b.one_of(b.compare("ult", x, y), b.compare("ugt", difference, x))
    if way == "wide" and x.type.width < 64:
        total = b.op("addi", *(b.cast(side, f"i{2 * x.type.width}", False) for side in (x, y)))
        return b.cast(total, x.type.element), b.cast(b.op("shrui", total, x.type.width), "i1")
    return b.extended("addui", x, y)


def summand(b: Builder, kind: Type) -> Node:
    value = b.value(kind)
    return b.op(b.word("addi addi subi muli"), value, b.operand(kind)) if b.chance(0.5) else value


def limbs(b: Builder) -> Node:
    kind = b.type(KINDS)
    result, carry = add_or_subtract(b, b.value(kind), b.operand(kind))
    for _ in range(b.one_of(1, 1, 2)):
        bit = b.cast(carry, kind.element, b.chance(0.2))
        limb, carry = add_or_subtract(b, summand(b, kind), bit)
        if b.chance(0.4):
            limb, second = add_or_subtract(b, limb, b.operand(kind))
            carry = b.op(b.word("ori xori"), carry, second)
        result = b.op(b.word("xori muli"), result, b.keep(limb))
    return b.op(b.word("xori addi subi"), result, b.cast(carry, kind.element))


def count(b: Builder) -> Node:
    kind = b.type(KINDS)
    total = summand(b, kind)
    for _ in range(b.one_of(1, 2, 3)):
        term = b.cast(b.condition(b.lanes), kind.element) if b.chance(0.7) else b.operand(kind)
        total = b.either_way(b.word("addi subi"), total, term)
    return total


def saturate(b: Builder) -> Node:
    kind = b.type(KINDS)
    x, y = b.value(kind), b.operand(kind)
    if kind.width == 64 or b.chance(0.5):
        result, carry = add_or_subtract(b, x, y)
        return b.select(carry, b.one_of(0, -1), result)
    wide, top = f"i{2 * kind.width}", 1 << kind.width - 1
    exact = b.op(b.word("addi subi muli"), b.cast(x, wide, True), b.cast(y, wide, True))
    if b.chance(0.3):
        return b.compare("ugt", b.op("addi", exact, top), 2 * top - 1)
    return b.cast(b.op("maxsi", b.op("minsi", exact, top - 1), -top), kind.element)


def long_product(b: Builder) -> Node:
    kind = b.type(KINDS)
    low, high = b.extended(b.word("mului mulsi"), b.value(kind), b.operand(kind))
    if b.chance(0.3):
        return b.select(b.compare("ne", high, 0), b.operand(kind), low)
    total, carry = add_or_subtract(b, low, b.operand(kind))
    return b.op("xori", b.op("addi", high, b.cast(carry, kind.element, False)), total)


def join_halves(b: Builder) -> Node:
    half = b.type("i16 i32 i32")

    def whole() -> Node:
        low, high = (b.cast(b.operand(half, 0.4), f"i{2 * half.width}", False) for _ in range(2))
        return b.one_of(low, b.op("ori", low, b.op("shli", high, half.width)))

    result = b.op(b.word("addi addi subi muli"), whole(), whole())
    if b.chance(0.4):
        return b.select(b.compare(None, result, b.one_of(whole(), result.operands[0])), result, 0)
    return result


IDIOMS = straight(limbs, limbs, count, saturate, long_product, join_halves)
