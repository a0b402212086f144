"""Vectors of one dimension, of any length: built, indexed, shuffled, reinterpreted and reduced."""

from __future__ import annotations

from ..bits import Type
from ..builder import Builder
from ..expression import Node
from .idiom import straight

KINDS = "i8 i8 i16 i16 i32 i64 f16 f16 bf16 f32 f64"


def any_vector(b: Builder) -> Node:
    element = b.word(KINDS)
    lanes = min(b.one_of(1, 2, 2, 2, 3, 4, 4, 5, 6, 7, 8, 10, 12, 16), 256 // Type(element).width)
    if lanes <= 4 and b.chance(0.4):
        return b.gather([b.operand(Type(element)) for _ in range(lanes)])
    return b.value(Type(element, lanes))


def index(b: Builder, lanes: int) -> Node:
    value = b.value(Type("i32"))
    return (
        b.op("andi", value, lanes - 1)
        if lanes & lanes - 1 == 0
        else b.op("minui", value, lanes - 1)
    )


def arithmetic(b: Builder, value: Node) -> Node:
    if value.type.is_float:
        name = b.word("addf subf mulf fma negf absf copysign minnumf maximumf")
    else:
        name = b.word(
            "addi subi muli andi ori xori minsi maxui absi ctpop ctlz cttz shli shrui shrsi"
        )
    if name.startswith("sh"):
        return b.op(name, value, b.op("andi", b.operand(value.type, 0.6), value.type.width - 1))
    count = 0 if name in ("negf", "absf", "absi", "ctpop", "ctlz", "cttz") else 1 + (name == "fma")
    return b.op(name, value, *(b.operand(value.type) for _ in range(count)))


def rearrange(b: Builder, vector: Node) -> Node:
    kind, way = vector.type, b.word("shuffle shuffle insert splat bitcast convert compute compute")
    if way == "shuffle":
        return b.shuffle(vector, b.operand(kind), b.one_of(kind.lanes, kind.lanes, 2, 3, 4))
    if way == "insert":
        scalar = b.operand(Type(kind.element))
        if b.chance(0.5):
            return Node("vector.insert", kind, (scalar, vector, index(b, kind.lanes)))
        return Node("vector.insert", kind, (scalar, vector), b.rng.randrange(kind.lanes))
    if way == "splat":
        return b.reshape(arithmetic(b, b.extract(vector)), kind.lanes)
    if way == "bitcast":
        total = kind.lanes * kind.width
        return b.bitcast(
            vector, b.one_of(*(e for e in KINDS.split() if total % Type(e).width == 0))
        )
    if way == "convert" and kind.lanes <= 8:
        return b.cast(vector, b.word("f16 bf16 f32 f64" if kind.is_float else KINDS))
    return arithmetic(b, vector)


def vectors(b: Builder) -> Node:
    vector = any_vector(b)
    for _ in range(b.one_of(1, 2, 3)):
        vector = b.keep(rearrange(b, vector))
    kind, way = vector.type, b.word("whole whole lane index reduce private")
    scalar = Type(kind.element)
    if way == "reduce":
        kinds = "minimumf maxnumf" if kind.is_float else "add mul and or xor minsi maxui"
        return b.reduce(b.word(kinds), vector)
    if way == "index":
        return Node("vector.extract", scalar, (vector, index(b, kind.lanes)))
    if way == "private":
        places = index(b, kind.lanes), index(b, kind.lanes)
        return Node("private", scalar, (vector, b.operand(scalar), *places))
    return arithmetic(b, b.extract(vector)) if way == "lane" else vector


def ballot(b: Builder) -> Node:
    """Vectors of booleans, as bits or as a verdict."""
    kind = Type(b.word("i8 i16 i32 f16"), b.one_of(2, 4, 8, 8))
    tests = b.compare(None, b.value(kind), b.operand(kind))
    if b.chance(0.3):
        tests = b.shuffle(tests, b.any_constant(tests.type), kind.lanes)
    if b.chance(0.4):
        return b.reduce(b.word("and or xor add"), b.cast(tests, b.word("i1 i1 i8 i32")))
    if b.chance(0.3):
        return Node("vector.extract", Type("i1"), (tests, index(b, kind.lanes)))
    return b.cast(b.extract(b.bitcast(tests, f"i{kind.lanes}")), "i32")


IDIOMS = straight(*[vectors] * 5, ballot)
