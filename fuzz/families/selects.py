"""Selects on comparisons, which compilers turn into minima, medians, clamps and class tests."""

from __future__ import annotations

from ..bits import Type
from ..builder import Builder
from ..expression import Node
from .idiom import straight

KINDS = "i8 i16 i32 i32 i64 f16 bf16 f32 f32 f32 f64"


def bound(b: Builder, kind: Type) -> Node:
    if b.chance(0.3):
        return b.constant(b.one_of(0.0, -0.0, 0.0, 1, -1), kind)
    return b.operand(kind, 0.6)


def near(b: Builder, value: Node) -> Node:
    """The value itself, mostly, or a relative."""
    if b.chance(0.7):
        return value
    if value.type.is_float:
        return b.op(b.word("negf negf absf"), value)
    return b.one_of(
        b.op("subi", 0, value), b.op("addi", value, b.one_of(1, -1)), b.op("xori", value, -1)
    )


def choose(b: Builder, x: Node, y: Node) -> Node:
    arms = [near(b, x), near(b, y)]
    if b.chance(0.25):
        arms[b.one_of(0, 1)] = bound(b, x.type)
    b.rng.shuffle(arms)
    if b.chance(0.15):
        element, signed = b.word("f16 f32 f64" if x.type.is_float else "i8 i16 i32 i64"), b.chance(
            0.5
        )
        arms = [b.cast(arm, element, signed) for arm in arms]
    return b.select(b.compare(None, *b.one_of((x, y), (y, x))), *arms)


def compare_and_choose(b: Builder) -> Node:
    value = b.value(b.type(KINDS))
    limit = bound(b, value.type)
    for _ in range(b.one_of(1, 1, 2, 2, 3)):
        value = b.keep(choose(b, value, limit))
        if limit.type != value.type or b.chance(0.6):
            limit = bound(b, value.type)
    return near(b, value)


def median(b: Builder) -> Node:
    kind = b.type(KINDS)
    sorts = "numf imumf" if kind.is_float else "si ui"
    sort, (x, y, z) = b.word(sorts), (b.value(kind), bound(b, kind), bound(b, kind))

    def extreme(which: str, left: Node, right: Node) -> Node:
        return b.either_way(which + (b.word(sorts) if b.chance(0.1) else sort), left, right)

    if b.chance(0.3):
        return extreme("max", extreme("min", x, y), extreme("min", extreme("max", x, y), z))
    return near(b, extreme(b.word("min max"), near(b, extreme(b.word("min max"), x, y)), z))


def two_tests(b: Builder) -> Node:
    kind = b.type(KINDS)
    x, limit = b.value(kind), bound(b, kind)
    if kind.is_float and b.chance(0.4):
        limit = b.constant(b.one_of(float("inf"), -float("inf"), 0.0), kind)
    others = b.one_of((near(b, x), bound(b, kind)), (b.value(kind), limit), (x, x))
    tests = b.compare(None, near(b, x), limit), b.compare(None, *others)
    both = b.op(b.word("andi ori xori"), *tests)
    result = b.type(KINDS)
    return b.one_of(both, b.select(both, b.operand(result), b.operand(result)))


def levels(b: Builder) -> Node:
    """An operation on a choice of constants, which is folded into both."""
    kind = Type(b.word(KINDS), b.one_of(0, 0, 2, 4, 8, 16))
    kind = kind._replace(lanes=min(kind.lanes, 128 // kind.width))
    test = b.condition(b.one_of(0, kind.lanes, kind.lanes))
    value = b.select(test, b.any_constant(kind), b.operand(kind, 0.8))
    if b.chance(0.5):
        total = kind.columns * kind.width
        value = b.bitcast(value, f"i{b.one_of(*(w for w in (8, 16, 32, 64) if w <= total))}")
    elif b.chance(0.5):
        value = b.cast(value, b.word("f16 f32" if kind.is_float else "i8 i16 i32 i64 f32"))
    names = "addf subf mulf divf" if value.type.is_float else "andi ori xori addi subi muli divui"
    return b.either_way(b.word(names), value, b.operand(value.type, 0.8))


IDIOMS = straight(*[compare_and_choose] * 3, median, two_tests, levels)
