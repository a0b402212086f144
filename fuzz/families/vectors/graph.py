"""Values of n-D vectors with the MLIR that makes them, and kernels of those."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...bits import FLOATS, Bits, encode, width_of
from ...kernel import Buffer, Kernel

THREADS = 2
ELEMENTS = ["i1", "i4", "i8", "i16", "i32", "i32", "i64", "f16", "bf16", "f32", "f32", "f32", "f64"]

# An array of Python's own numbers: floats, or integers without a sign.
Array = Any
Shape = tuple[int, ...]


class Unordered(Exception):
    """The result would depend on the order of the operations, which MLIR leaves open."""


def filled(shape: Sequence[int], element_at: Callable[[Shape], Any]) -> Array:
    array = np.empty(shape, object)
    for at in np.ndindex(*shape):
        array[at] = element_at(at)
    return array


def dimensions(shape: Sequence[object]) -> str:
    return "".join(f"{size}x" for size in shape)


def listed(items: Sequence[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def type_of(shape: Shape | None, element: str) -> str:
    return element if shape is None else f"vector<{dimensions(shape)}{element}>"


@dataclass(eq=False)
class Value:
    """In `text`, `%$` is the value's own name. Without a text it is loaded from a buffer."""

    name: str
    element: str
    shape: Shape | None  # None for a scalar
    data: list[Array]  # for each thread
    text: str = ""
    operands: Sequence[Value] = ()
    # The memory that `text` calls `%$_memory`. A store has only this, and no data.
    memory: Buffer | None = None

    def __str__(self) -> str:
        return f"%{self.name}"

    @property
    def type(self) -> str:
        return type_of(self.shape, self.element)

    @property
    def dims(self) -> Shape:
        return self.shape or ()


class Graph:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.count = rng, 0
        self.element = rng.choice(ELEMENTS)
        self.has_specials = self.chance(0.3)
        self.pool: list[Value] = []

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def shape(self, least_rank: int = 1, most_rank: int = 3) -> Shape:
        rank = self.rng.choice(
            [r for r in (0, 1, 1, 2, 2, 2, 3, 3) if least_rank <= r <= most_rank]
        )
        return tuple(self.rng.choice((1, 2, 2, 3, 4)[: 7 - rank]) for _ in range(rank))

    def order(self, count: int) -> list[int]:
        return self.rng.sample(range(count), count)

    def number(self, element: str) -> int | float:
        if element not in FLOATS:
            return self.rng.getrandbits(width_of(element))
        if self.has_specials and self.chance(0.15):
            return self.rng.choice((math.inf, -math.inf, math.nan, -0.0, -0.0))
        return float(self.rng.choice((-3, -2, -1, -1, 0, 1, 1, 2, 3)))

    def numbers(self, shape: Sequence[int], element: str) -> Array:
        return filled(shape, lambda _: self.number(element))

    def add(self, element: str, shape: Shape | None, data: list[Array], text: str = "") -> Value:
        self.count += 1
        return Value(f"v{self.count}", element, shape, data, text)

    def op(
        self,
        text: str,
        operands: Sequence[Value],
        meaning: Callable[..., Any],
        is_scalar: bool = False,
        element: str = "",
    ) -> Value:
        """`meaning` gets the data of `operands`. In `text`, `!result` is the result's type."""
        data = [
            np.array(meaning(*(operand.data[thread] for operand in operands)), object)
            for thread in range(THREADS)
        ]
        value = self.add(element or self.element, None if is_scalar else data[0].shape, data)
        text = text if "%$" in text else f"%$ = {text}"
        value.text, value.operands = text.replace("!result", value.type), operands
        return value

    def constant(self, array: Array, shape: Shape | None, element: str) -> Value:
        def literal(item: Any) -> str:
            if isinstance(item, list):
                return listed([literal(part) for part in item])
            return f"0x{item:X}" if element in FLOATS else str(item)

        text = literal(to_bits(array, element).tolist())
        text = text if shape is None else f"dense<{text}>"
        text = f"%$ = arith.constant {text} : {type_of(shape, element)}"
        return self.add(element, shape, [array] * THREADS, text)

    def input(self, shape: Shape | None, element: str = "") -> Value:
        element = element or self.element
        earlier = [v for v in self.pool if (v.shape, v.element) == (shape, element)]
        if earlier and self.chance(0.3):
            return self.rng.choice(earlier)
        if self.chance(0.15):
            return self.constant(self.numbers(shape or (), element), shape, element)
        if shape is not None and self.chance(0.1):
            scalar = self.input(None, element)
            text = f"vector.broadcast {scalar} : {element} to !result"
            return self.op(
                text, [scalar], lambda x: np.broadcast_to(x, shape or ()), element=element
            )
        data = [self.numbers(shape or (), element) for _ in range(THREADS)]
        return self.add(element, shape, data)

    def index(self, low: int, high: int) -> Value:
        """Between these, inclusive: a constant, or one that differs between the threads."""
        first, second = self.rng.randint(low, high), self.rng.randint(low, high)
        if self.chance(0.4):
            return self.op(f"arith.constant {first} : index", [], lambda: first, True, "index")
        text = f"%$ = affine.apply affine_map<(t) -> ({first} + t * {second - first})>(%thread)"
        return self.add("index", None, [np.array(n, object) for n in (first, second)], text)

    def mask(self, shape: Shape) -> Value:
        def leading(*counts: Any) -> Array:
            return filled(shape, lambda at: int(all(i < n for i, n in zip(at, counts))))

        if self.chance(0.35):
            bounds = [self.index(-self.chance(0.2), size + 1) for size in shape]
            text = f"vector.create_mask {', '.join(map(str, bounds))} : !result"
            return self.op(text, bounds, leading, element="i1")
        if self.chance(0.2):
            counts = [self.rng.randint(1, size) for size in shape]
            counts = [0] * len(shape) if self.chance(0.15) else counts
            text = f"vector.constant_mask {listed(counts)} : !result"
            return self.op(text, [], lambda: leading(*counts), element="i1")
        return self.input(shape, "i1")

    def optional_mask(self, shape: Shape) -> Value:
        """One without a name stands for no mask."""
        if shape and self.chance(0.5):
            return self.mask(shape)
        return Value("", "i1", shape, [np.ones(shape, object)] * THREADS)


def masked(text: str, mask: Value, result: str = "!result", pass_thru: Value | None = None) -> str:
    if not mask.name:
        return text
    operands = f"{mask}, {pass_thru}" if pass_thru else str(mask)
    return f"vector.mask {operands} {{ {text} }} : {mask.type}" + (result and f" -> {result}")


def to_bits(array: Array, element: str) -> Bits:
    if element in FLOATS:
        return encode(np.array(array, np.float64).ravel(), element).reshape(np.shape(array))
    return np.array(array, np.uint64)


def walk(value: Value, cuts: frozenset[Value], seen: dict[Value, None]) -> dict[Value, None]:
    if value not in seen and value.name:
        for operand in () if value in cuts else value.operands:
            walk(operand, cuts, seen)
        seen[value] = None
    return seen


def assemble(result: Value, cuts: frozenset[Value] = frozenset()) -> Kernel:
    """The values in `cuts` are loaded, not computed."""
    buffers: list[Buffer] = []
    body = ["%zero = arith.constant 0 : index"]

    def access(value: Value, buffer: Buffer) -> str:
        buffers.append(buffer)
        place = f"%{buffer.name}[%thread{', %zero' * len(value.dims)}] : {buffer.memref}"
        return place if value.shape is None else f"{place}, {value.type}"

    def dialect(value: Value) -> str:
        return "memref" if value.shape is None else "vector"

    values = list(walk(result, cuts, {}))
    for value in values:
        if value in cuts or not value.text:
            loaded = Buffer(f"{value.name}_in", value.element, to_bits(value.data, value.element))
            body.append(f"{value} = {dialect(value)}.load {access(value, loaded)}")
            continue
        body += value.text.replace("%$", str(value)).splitlines()
        if value.memory:
            buffers.append(replace(value.memory, name=f"{value.name}_memory"))
    if result.data:
        bits = to_bits(result.data, result.element)
        out = Buffer("out", result.element, bits ^ np.uint64(1), bits)
        body.append(f"{dialect(result)}.store {result}, {access(result, out)}")

    def simpler() -> Iterator[Kernel]:
        inner = [v for v in values[:-1] if v.text and v not in cuts and v.element != "index"]
        yield from (assemble(value, cuts) for value in inner)
        yield from (assemble(result, cuts | {value}) for value in reversed(inner))

    return Kernel(buffers, body, 1, THREADS, simpler)
