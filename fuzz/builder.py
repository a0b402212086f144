"""Random choices of operands, and the small steps that every family builds its idioms from."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from .assemble import assemble, storage_type
from .bits import FLOATS, INTEGERS, Type, encode
from .expression import BLOCK_SIZE, BLOCKS, THREADS, Input, Node
from .inputs import edge_values, random_bits
from .kernel import Kernel

T = TypeVar("T")
Operand = Node | int | float

INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "oeq one olt ole ogt oge ueq une ult ule ugt uge ord uno".split()
MATH = "absi ctpop ctlz cttz absf copysign floor ceil trunc round roundeven sqrt fma".split()


class Builder:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.numbers = rng, np.random.default_rng(rng.getrandbits(64))
        # Uniform values go to the scalar unit, which has instructions and patterns of its own.
        self.share_uniform = self.one_of(0.0, 0.0, 0.0, 0.3, 0.5, 1.0)
        self.lanes = self.one_of(0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 3, 4, 4)
        # The values that later idioms may use, newest last.
        self.pool: list[Node] = []
        # Many combines want one constant in two places.
        self.last_constant: dict[Type, Node] = {}

    def one_of(self, *choices: T) -> T:
        return self.rng.choice(choices)

    def word(self, words: str) -> str:
        return self.rng.choice(words.split())

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def type(self, elements: str) -> Type:
        return Type(self.word(elements), self.lanes)

    def keep(self, node: Node) -> Node:
        self.pool.append(node)
        return node

    def input(self, kind: Type) -> Node:
        stored, uniform = storage_type(kind), self.chance(self.share_uniform)
        bits = random_bits(self.numbers, stored, BLOCKS if uniform else THREADS)
        bits = np.repeat(bits, BLOCK_SIZE if uniform else 1, axis=0)
        return self.keep(self.cast(Node("input", stored, (), Input(bits, uniform)), kind.element))

    def constant(self, number: int | float, kind: Type) -> Node:
        if kind.is_float:
            number = int(encode(np.array([float(number)]), kind.element)[0])
        return Node("constant", kind, (), [int(number) % (1 << kind.width)] * kind.columns)

    def constants(self, kind: Type, choose: Callable[[], int]) -> Node:
        """A splat, or a vector whose lanes differ."""
        lanes = [choose() % (1 << kind.width) for _ in range(kind.columns)]
        return Node("constant", kind, (), lanes[:1] * kind.columns if self.chance(0.6) else lanes)

    def any_constant(self, kind: Type) -> Node:
        def choose() -> int:
            if self.chance(0.6):
                return int(self.rng.choice(edge_values(kind.element)))
            if not kind.is_float and self.chance(0.5):
                return self.rng.randrange(-16, 65)
            return int(random_bits(self.numbers, kind, 1)[0, 0])

        if kind not in self.last_constant or self.chance(0.8):
            self.last_constant[kind] = self.constants(kind, choose)
        return self.last_constant[kind]

    def value(self, kind: Type) -> Node:
        """A value that is not a constant: an earlier one if there is any, more often than not."""
        same = [node for node in self.pool if node.type == kind]
        if same and self.chance(0.4 + 0.1 * min(len(same), 4)):
            return same[-1 - int(len(same) * self.rng.random() ** 2)]
        others = [node for node in self.pool[-3:] if not node.type.is_float]
        if others and self.chance(0.3):
            return self.cast(self.reshape(self.one_of(*others), kind.lanes), kind.element)
        if kind.element == "i32" and self.chance(0.04):
            return self.reshape(Node("thread", Type("i32")), kind.lanes)
        return self.input(kind)

    def operand(self, kind: Type, share_constant: float = 0.25) -> Node:
        return self.any_constant(kind) if self.chance(share_constant) else self.value(kind)

    def nodes(self, operands: Sequence[Operand]) -> tuple[Node, ...]:
        """Numbers become constants of the other operands' type."""
        kind = next(operand.type for operand in operands if isinstance(operand, Node))
        return tuple(x if isinstance(x, Node) else self.constant(x, kind) for x in operands)

    def op(self, name: str, *operands: Operand) -> Node:
        nodes = self.nodes(operands)
        return Node(f"{'math' if name in MATH else 'arith'}.{name}", nodes[0].type, nodes)

    def either_way(self, name: str, a: Operand, b: Operand) -> Node:
        return self.op(name, *self.one_of((a, b), (b, a)))

    def extended(self, name: str, a: Operand, b: Operand) -> tuple[Node, Node]:
        both = self.op(f"{name}_extended", a, b)
        high = both.type.of("i1") if name == "addui" else both.type
        return Node("result", both.type, (both,), 0), Node("result", high, (both,), 1)

    def compare(self, predicate: str | None, a: Operand, b: Operand) -> Node:
        nodes = self.nodes((a, b))
        kind = nodes[0].type
        predicate = predicate or self.one_of(
            *FLOAT_PREDICATES if kind.is_float else INTEGER_PREDICATES
        )
        return Node(
            "arith.cmpf" if kind.is_float else "arith.cmpi", kind.of("i1"), nodes, predicate
        )

    def condition(self, lanes: int) -> Node:
        kind = Type(self.one_of(*INTEGERS, "i32", "i32", *FLOATS), lanes)
        return self.compare(None, self.value(kind), self.operand(kind, 0.6))

    def select(self, condition: Node, yes: Operand, no: Operand) -> Node:
        nodes = self.nodes((yes, no))
        return Node("arith.select", nodes[0].type, (condition, *nodes))

    def cast(self, node: Node, element: str, signed: bool | None = None) -> Node:
        """Converts the value. Without `signed`, either kind of conversion."""
        source, kind = node.type, node.type.of(element)
        sign = "s" if (self.chance(0.5) if signed is None else signed) else "u"
        if source == kind:
            return node
        if source.is_float != kind.is_float:
            name = f"fpto{sign}i" if source.is_float else f"{sign}itofp"
        elif not source.is_float:
            name = "trunci" if kind.width < source.width else f"ext{sign}i"
        elif source.width == kind.width:
            return self.cast(self.cast(node, "f32"), element)
        else:
            name = "truncf" if kind.width < source.width else "extf"
        return Node(f"arith.{name}", kind, (node,))

    def bitcast(self, node: Node, element: str) -> Node:
        source, width = node.type, Type(element).width
        if source.element == element:
            return node
        if source.width == width:
            return Node("arith.bitcast", source.of(element), (node,))
        if not source.lanes:
            node = Node("vector.broadcast", Type(source.element, 1), (node,))
        return Node(
            "vector.bitcast", Type(element, source.columns * source.width // width), (node,)
        )

    def extract(self, vector: Node, lane: int | None = None) -> Node:
        lane = self.rng.randrange(vector.type.lanes) if lane is None else lane
        return Node("vector.extract", Type(vector.type.element), (vector,), lane)

    def gather(self, scalars: Sequence[Node]) -> Node:
        kind = Type(scalars[0].type.element, len(scalars))
        return Node("vector.from_elements", kind, tuple(scalars))

    def shuffle(self, a: Node, b: Node, lanes: int) -> Node:
        mask = [self.rng.randrange(a.type.lanes + b.type.lanes) for _ in range(lanes)]
        return Node("vector.shuffle", Type(a.type.element, lanes), (a, b), mask)

    def reshape(self, node: Node, lanes: int) -> Node:
        """Some of the same values in another number of lanes."""
        if node.type.lanes == lanes:
            return node
        if node.type.lanes:
            return self.shuffle(node, node, lanes) if lanes else self.extract(node)
        return Node("vector.broadcast", Type(node.type.element, lanes), (node,))

    def reduce(self, kind: str, vector: Node) -> Node:
        return Node("vector.reduction", Type(vector.type.element), (vector,), kind)

    def finish(self, *results: Node) -> Kernel | None:
        """At times an inner value is stored too, since a second use changes what combines do."""
        inner = [node for node in self.pool if node.op != "input" and node not in results]
        extra = [self.one_of(*inner)] if inner and self.chance(0.25) else []
        return assemble([*results, *extra])
