"""Chains of widening and narrowing, with signed zeros, NaN and values out of range."""

from __future__ import annotations

from ..bits import Type
from ..builder import Builder
from ..expression import Node
from .idiom import straight

KINDS = "f16 f16 bf16 f32 f32 f32 f64"


def converted(b: Builder, kind: Type) -> Node:
    """An operand that may come through a conversion or a change of sign, which patterns absorb."""
    way = b.word("plain plain float float float integer constant")
    if way == "constant":
        return b.one_of(b.any_constant(kind), b.constant(b.one_of(0.0, -0.0, 1, -1, 2, 0.5), kind))
    others = {"plain": kind.element, "float": KINDS, "integer": "i1 i8 i16 i32 i64"}[way]
    return with_sign(b, b.cast(with_sign(b, b.value(kind.of(b.word(others)))), kind.element))


def with_sign(b: Builder, value: Node) -> Node:
    if not value.type.is_float or b.chance(0.75):
        return value
    way = b.word("negf negf absf from_zero bits")
    if way == "from_zero":
        return b.op("subf", b.one_of(0.0, 0.0, -0.0), value)
    if way == "bits":
        name, sign = b.word("xori ori andi"), 1 << value.type.width - 1
        bits = b.op(name, b.bitcast(value, f"i{value.type.width}"), sign - (name == "andi"))
        return b.bitcast(bits, value.type.element)
    return b.op(way, value)


def step(b: Builder, value: Node) -> Node:
    kind = value.type
    way = b.word("binary binary binary binary fma unary clamp scale")
    if way == "fma":
        operands = [value, converted(b, kind), converted(b, kind)]
        b.rng.shuffle(operands)
        return b.op("fma", *operands)
    if way == "unary":
        return b.op(b.word("floor ceil trunc round roundeven sqrt"), value)
    if way == "clamp":
        low, high = b.one_of(
            (0.0, 1.0), (0.0, 1.0), (-0.0, 1.0), (-1.0, 1.0), (2.0, 4.0), (0.0, 6.0)
        )
        sort = b.word("numf imumf")
        limits = [(f"max{sort}", low), (f"min{sort}", high)]
        (first, x), (second, y) = b.one_of(limits, limits[::-1])
        return b.op(second, b.op(first, value, x), y)
    if way == "scale":
        sign, powers = b.one_of(1, 1, -1), (0.25, 0.5, 1, 2, 4, 64)
        factor = b.constant(sign * b.one_of(*powers), kind)
        if b.chance(0.4):
            factor = b.select(b.condition(kind.lanes), factor, sign * b.one_of(*powers))
        return b.op(b.word("mulf mulf divf"), value, factor)
    name = b.word("addf subf mulf mulf mulf divf copysign minnumf maxnumf minimumf maximumf")
    return b.either_way(name, value, value if b.chance(0.08) else converted(b, kind))


def mixed_precision(b: Builder) -> Node:
    value = converted(b, b.type(KINDS))
    for _ in range(b.one_of(1, 1, 2, 3)):
        value = with_sign(b, b.keep(step(b, value)))
        if b.chance(0.5):
            value = b.cast(value, b.word(KINDS))
    return value


def widen_and_narrow(b: Builder) -> Node:
    """One operation in a wide type on operands of a narrow one."""
    source, wide = b.type(KINDS + " i8 i16 i32"), b.word("f32 f32 f64")
    x, y, z = (with_sign(b, b.cast(b.operand(source, 0.1), wide)) for _ in range(3))
    name = b.word("addf subf mulf mulf divf copysign fma sqrt floor maxnumf minimumf")
    count = {"fma": 3, "sqrt": 1, "floor": 1}.get(name, 2)
    return b.cast(b.op(name, *(x, y, z)[:count]), b.word(KINDS))


def conversions(b: Builder) -> Node:
    value = b.value(b.type(KINDS + " i8 i16 i32 i64"))
    for _ in range(b.one_of(1, 2, 2, 3)):
        element = b.word(KINDS + " i8 i16 i32 i64")
        if value.type.is_float and element[0] == "i" and b.chance(0.5):
            high = 2.0 ** min(int(element[1:]) - 1, 15) - b.one_of(1, 128)
            value = b.op("minnumf", b.op("maxnumf", value, b.one_of(0.0, 1.0, -high)), high)
        value = with_sign(b, b.cast(value, element))
    return value


def fraction(b: Builder) -> Node:
    value = converted(b, b.type(KINDS))
    part = b.op("subf", value, b.op(b.word("floor floor trunc"), value))
    below_one = b.op("subi", b.bitcast(b.constant(1, value.type), f"i{value.type.width}"), 1)
    part = b.op(b.word("minnumf minimumf"), part, b.bitcast(below_one, value.type.element))
    return b.select(b.compare("uno", value, 0.0), value, part) if b.chance(0.5) else part


def reinterpreted(b: Builder) -> Node:
    """Bits that pass through lanes of other widths, whose signs and places become modifiers."""
    value = b.value(Type("i64"))
    for _ in range(b.one_of(2, 2, 3, 4)):
        size = value.type.width * value.type.columns
        elements = "i8 i16 i32 i64 f16 f16 bf16 f32 f32 f64".split()
        value = b.bitcast(value, b.one_of(*(e for e in elements if size % Type(e).width == 0)))
        width, way = value.type.width, b.word("change change lanes")
        if way == "lanes":
            value = b.reshape(value, b.one_of(*(n for n in (0, 2, 2, 4) if 16 <= (n or 1) * width)))
        elif value.type.is_float:
            value = b.op(b.word("negf negf absf"), value)
        elif width > 16:
            shifted = b.op(b.word("shrui shrsi"), value, b.one_of(8, 16, 16, width // 2))
            value = b.cast(shifted, f"i{width // 2}")
    value = b.reshape(value, b.one_of(value.type.lanes, 2))
    if b.chance(0.7) and value.type.width > 8:
        value = b.bitcast(value, f"f{value.type.width}")
    names = "addf mulf maxnumf" if value.type.is_float else "addi muli minsi maxui"
    return b.either_way(b.word(names), value, b.value(value.type))


IDIOMS = straight(
    *[mixed_precision] * 4, *[widen_and_narrow] * 2, conversions, fraction, reinterpreted
)
