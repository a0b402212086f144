"""Divergent loops and branches, with values that are used after them."""

from __future__ import annotations

from collections.abc import Sequence

from ..bits import Type
from ..builder import Builder
from ..expression import Node
from .idiom import STRAIGHT, Idiom
from .lanes import arithmetic

KINDS = "i1 i8 i16 i32 i32 i32 i32 i64 i64 f16 f32"


def carried_types(b: Builder) -> list[Type]:
    return [Type(b.word(KINDS), b.one_of(0, 0, b.lanes)) for _ in range(b.one_of(1, 2, 2, 3))]


def fit(b: Builder, value: Node, kind: Type) -> Node:
    if value.type.is_float and not kind.is_float:
        value = b.compare(None, value, b.any_constant(value.type))
    return b.cast(b.reshape(value, kind.lanes), kind.element)


def compute(b: Builder, kind: Type, depth: int) -> Node:
    """A value of `kind`, mostly from what the region was given."""
    way = b.word("step step step idiom pair pair choose nest")
    if way == "nest" and depth == 0:
        return fit(b, b.one_of(*b.one_of(loop, branch)(b, depth + 1)), kind)
    if way == "idiom":
        return fit(b, b.one_of(*STRAIGHT)(b), kind)
    recent = fit(b, b.one_of(*b.pool[-4:]), kind) if b.pool else b.value(kind)
    if way == "choose" or kind.width == 1:
        return b.select(test(b), recent, b.operand(kind))
    if way == "pair":
        # A vector of which one lane may be uniform, and the other not.
        lanes = [b.reshape(recent, 0), b.value(Type(kind.element))]
        b.rng.shuffle(lanes)
        both = arithmetic(b, b.gather(lanes))
        b.keep(b.extract(both, 0))
        return b.reshape(b.keep(b.extract(both, 1)), kind.lanes)
    return arithmetic(b, recent)


def test(b: Builder) -> Node:
    if not b.pool or b.chance(0.3):
        return b.condition(0)
    value = b.reshape(b.one_of(*b.pool[-4:]), 0)
    return b.keep(b.compare(None, value, b.operand(value.type)))


def results(b: Builder, control: Node, kinds: Sequence[Type]) -> list[Node]:
    return [b.keep(Node("result", kind, (control,), n)) for n, kind in enumerate(kinds)]


def loop(b: Builder, depth: int) -> list[Node]:
    kinds, counter = carried_types(b), Node("argument", Type(b.word("i32 i32 i64")))
    initial, arguments = [b.operand(kind) for kind in kinds], [Node("argument", k) for k in kinds]
    trips = b.op("addi", b.op("andi", b.value(counter.type), b.one_of(1, 3, 3, 7)), b.one_of(0, 1))
    outer = list(b.pool)
    b.pool += [*arguments, counter]
    following = [b.keep(compute(b, kind, depth)) for kind in kinds]
    op, control = "for", trips
    if b.chance(0.4):
        op, control = "while", b.compare(b.word("ne ult slt"), counter, trips)
        if b.chance(0.6):
            control = b.op("andi", control, test(b))
    b.pool = outer
    node = Node(op, kinds[0], (control, *initial, *following), [counter, *arguments])
    return results(b, node, kinds + [counter.type] * (op == "while"))


def branch(b: Builder, depth: int) -> list[Node]:
    kinds, condition = carried_types(b), test(b)
    outer, arms = list(b.pool), []
    for computes in (True, b.chance(0.5)):
        arms += [compute(b, kind, depth) if computes else b.operand(kind, 0.5) for kind in kinds]
        b.pool = list(outer)
    return results(b, Node("if", kinds[0], (condition, *arms)), kinds)


def used_afterwards(b: Builder) -> Node:
    first, *others = b.one_of(loop, loop, branch)(b, 0)
    if first.type.width == 1:
        first = b.cast(first, "i32")
    for other in others:
        first = b.op("addf" if first.type.is_float else "addi", first, fit(b, other, first.type))
    return first


IDIOMS: list[Idiom] = [used_afterwards]
