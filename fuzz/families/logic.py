"""Bit logic that uses its inner values more than once; rotations, fields and bit counts."""

from __future__ import annotations

from ..builder import Builder
from ..expression import Node
from .idiom import straight

KINDS = "i8 i16 i32 i32 i32 i32 i64 i64"


def shared_operands(b: Builder) -> Node:
    kind = b.type(KINDS + " i1")
    values = [b.condition(b.lanes) if kind.width == 1 else b.value(kind) for _ in range(2)]
    values.append(b.operand(kind))
    for _ in range(b.rng.randrange(2, 9)):
        name = b.word("andi ori xori " * 5 + "not not maxui minsi addi subi")
        x, y = b.one_of(*values[-2:]), b.one_of(*values)
        values.append(b.op("xori", y, -1) if name == "not" else b.either_way(name, x, y))
    return b.op(b.word("andi ori xori"), values[-1], b.one_of(*values[:-1]))


def words_of_ones(b: Builder) -> Node:
    """Wide logic in which whole registers are constant once it is split."""
    kind = b.type("i16 i32 i64 i64")._replace(lanes=b.one_of(0, 2, 2, 3, 4))

    def choose() -> int:
        return b.one_of(0, -1, -1, 256, 0xFFFFFFFF, -1 << 32, -256, 0xFFFF)

    if b.chance(0.5):
        mask = Node(
            "constant", kind, (), [choose() % (1 << kind.width) for _ in range(kind.columns)]
        )
    else:
        mask = b.cast(b.value(kind.of(b.word("i8 i16 i32"))), kind.element, False)
        mask = b.op(b.word("xori ori"), mask, b.constants(kind, choose))
    return b.either_way(b.word("ori ori andi xori"), b.value(kind), b.keep(mask))


def funnel(b: Builder) -> Node:
    kind = b.type(KINDS)
    high, width = b.value(kind), kind.width
    low = b.one_of(high, b.operand(kind))
    if b.chance(0.5):
        amount = b.one_of(1, 4, width // 2, width - 1, b.rng.randrange(1, width))
        return b.op("ori", b.op("shli", high, amount), b.op("shrui", low, width - amount))
    count = b.op("andi", b.value(kind), width - 1)
    rest = b.op("andi", b.op("subi", 0, count), width - 1)
    left, right = b.one_of(("shli", "shrui"), ("shrui", "shli"))
    joined = b.op("ori", b.op(left, high, count), b.op(right, low, rest))
    return b.select(b.compare("eq", count, 0), high, joined) if b.chance(0.5) else joined


def bit_field(b: Builder) -> Node:
    kind = b.type(KINDS)

    def amount() -> Node:
        return b.op("andi", b.operand(kind, 0.5), kind.width - 1)

    mask, value = b.op("subi", b.op("shli", 1, amount()), 1), b.value(kind)
    way = b.word("extract insert extend")
    if way == "extract":
        return b.op("andi", b.op(b.word("shrui shrsi"), value, amount()), mask)
    if way == "extend":
        spare = amount()
        return b.op(b.word("shrui shrsi"), b.op("shli", value, spare), b.one_of(spare, amount()))
    mask = b.op("shli", mask, amount())
    return b.op(
        "ori", b.op("andi", value, mask), b.op("andi", b.operand(kind), b.op("xori", mask, -1))
    )


def bit_count(b: Builder) -> Node:
    kind = b.type(KINDS)
    value = b.value(kind)
    if b.chance(0.3):
        value = b.op(
            b.word("xori ori andi"),
            value,
            b.one_of(b.op("shrsi", value, kind.width - 1), b.constant(1, kind)),
        )
    count = b.cast(b.op(b.word("ctlz cttz ctpop"), value), b.one_of(kind.element, "i32"))
    if b.chance(0.5):
        test = b.compare(b.word("eq ne"), value, 0)
        other = b.constant(b.one_of(-1, 0, 32), count.type)
        return b.select(test, *b.one_of((other, count), (count, other)))
    return b.either_way(b.word("addi subi minui xori"), count, b.operand(count.type, 0.6))


def shift_and_add(b: Builder) -> Node:
    kind = b.type(KINDS)
    value = b.value(kind)
    for _ in range(b.one_of(1, 2, 4)):
        moved = b.op(b.word("shli shli shrui shrsi"), value, b.one_of(1, 2, 3, 4, 7))
        value = b.op(b.word("addi addi ori xori"), moved, b.one_of(value, b.operand(kind)))
    return value


IDIOMS = straight(
    *[shared_operands] * 3, words_of_ones, funnel, bit_field, bit_count, shift_and_add
)
