"""Counted loops whose results the optimiser vectorises, or works out without the loop."""

from __future__ import annotations

from collections.abc import Callable

from ..bits import Type
from ..builder import Builder
from ..expression import Node

KINDS = "i8 i16 i16 i32 i32 i32 i64"
# Takes the counter and two carried values of one type, and gives their next values.
Step = Callable[[Builder, Node, Node, Node], tuple[Node, Node]]


def linear(b: Builder, counter: Node, kind: Type) -> Node:
    """A multiple of the counter plus an offset. It may wrap around."""
    value = b.cast(counter, kind.element)
    if b.chance(0.6):
        small = b.constant(b.one_of(-1, -2, 2, 4), kind)
        value = b.op("muli", value, b.one_of(small, b.any_constant(kind)))
    return b.op("addi", value, b.operand(kind, 0.7)) if b.chance(0.5) else value


def element(b: Builder, counter: Node, kind: Type) -> Node:
    """Stands for the element of an array."""
    return b.op(b.word("xori xori muli andi"), linear(b, counter, kind), b.value(kind))


def test(b: Builder, counter: Node) -> Node:
    kind = Type(b.word(KINDS))
    return b.compare(None, element(b, counter, kind), b.operand(kind, 0.5))


def fold(b: Builder, counter: Node, total: Node, other: Node) -> tuple[Node, Node]:
    name = b.word("addi addi subi muli andi ori xori minsi minui maxsi maxui")
    term = b.cast(element(b, counter, Type(b.word(KINDS))), total.type.element)
    result = b.op(name, total, term)
    if b.chance(0.2):
        result = b.cast(b.cast(result, b.word("i8 i16")), total.type.element)
    return b.select(test(b, counter), result, total) if b.chance(0.4) else result, other


def last_match(b: Builder, counter: Node, kept: Node, other: Node) -> tuple[Node, Node]:
    found = linear(b, counter, kept.type) if b.chance(0.75) else b.operand(kept.type, 0.5)
    return b.select(test(b, counter), *b.one_of((found, kept), (kept, found))), other


def place_of_extreme(b: Builder, counter: Node, best: Node, place: Node) -> tuple[Node, Node]:
    value = element(b, counter, best.type)
    is_better = b.compare(b.word("slt sle sgt sge ult ule ugt uge"), value, best)
    index = linear(b, counter, place.type)
    return b.select(is_better, value, best), b.select(is_better, index, place)


def with_previous(b: Builder, counter: Node, total: Node, previous: Node) -> tuple[Node, Node]:
    value = b.one_of(element, linear)(b, counter, total.type)
    return b.op(b.word("addi xori maxsi"), total, b.op("subi", value, previous)), value


def polynomial(b: Builder, counter: Node, total: Node, term: Node) -> tuple[Node, Node]:
    step = linear(b, counter, term.type)
    if b.chance(0.4):
        step = b.op("muli", step, linear(b, counter, term.type))
    return b.op("addi", total, term), b.op("addi", term, step)


STEPS: list[Step] = [fold, last_match, place_of_extreme, with_previous, polynomial]


def reduced_in_loop(b: Builder) -> Node:
    kind, counter = Type(b.word(KINDS)), Node("argument", Type(b.word("i32 i32 i64")))
    initial = [b.operand(kind, 0.6) for _ in range(2)]
    arguments = [Node("argument", kind) for _ in range(2)]
    trips = b.op("andi", b.value(counter.type), b.one_of(3, 15, 31))
    trips = b.op("addi", trips, b.one_of(0, 1, 9))
    following = b.one_of(*STEPS)(b, counter, *arguments)
    node = Node("for", kind, (trips, *initial, *following), [counter, *arguments])
    first, second = (Node("result", kind, (node,), n) for n in range(2))
    return b.one_of(first, b.op("addi", first, second), b.op("addi", first, second))
