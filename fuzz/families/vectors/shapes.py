"""Operations that move elements within registers."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...bits import FLOATS, width_of
from .graph import Array, Graph, Value, filled, listed

MOST_ELEMENTS = 36

Step = Callable[[Graph, Value], Value]


def transpose(g: Graph, x: Value) -> Value:
    order = g.order(len(x.dims))
    text = f"vector.transpose {x}, {listed(order)} : {x.type} to !result"
    return g.op(text, [x], lambda a: a.transpose(order))


def broadcast(g: Graph, x: Value) -> Value:
    shape = g.shape(0, max(0, 3 - len(x.dims)))
    shape += tuple(g.rng.randint(1, 3) if size == 1 else size for size in x.dims)
    shape = shape if math.prod(shape) <= MOST_ELEMENTS else x.dims
    text = f"vector.broadcast {x} : {x.type} to !result"
    return g.op(text, [x], lambda a: np.broadcast_to(a, shape))


def shape_cast(g: Graph, x: Value) -> Value:
    shape, left = [], math.prod(x.dims)
    for _ in range(g.rng.randint(0, 2)):
        shape.append(g.rng.choice([n for n in range(1, left + 1) if left % n == 0]))
        left //= shape[-1]
    shape += [left] * (left > 1 or g.chance(0.7))
    return g.op(f"vector.shape_cast {x} : {x.type} to !result", [x], lambda a: a.reshape(shape))


def position(g: Graph, dims: tuple[int, ...]) -> tuple[list[Value], str]:
    """Some of the constants are written in place."""
    at = [g.index(0, size - 1) for size in dims]
    return at, listed([i.data[0] if "constant" in i.text and g.chance(0.8) else i for i in at])


def extract(g: Graph, x: Value) -> Value:
    at, text = position(g, x.dims[: g.rng.randint(1, 3)])
    text = f"vector.extract {x}{text} : !result from {x.type}"
    return g.op(text, [x, *at], lambda a, *i: a[tuple(map(int, i))], len(at) == len(x.dims))


def written(whole: Array, place: Any, part: Array) -> Array:
    whole = whole.copy()
    whole[place] = part[()]
    return whole


def insert(g: Graph, x: Value) -> Value:
    if 0 < len(x.dims) < 3 and math.prod(x.dims) < 12 and g.chance(0.5):
        part, whole = x, g.input((g.rng.randint(1, 3), *x.dims))
    else:
        depth = g.rng.randint(1, 3)
        part, whole = g.input(x.dims[depth:] or None), x
    at, text = position(g, whole.dims[: len(whole.dims) - len(part.dims)])
    text = f"vector.insert {part}, {whole}{text} : {part.type} into !result"
    return g.op(text, [whole, part, *at], lambda w, p, *i: written(w, tuple(map(int, i)), p))


def extract_slice(g: Graph, x: Value) -> Value:
    if not x.dims:
        return x
    sizes = [g.rng.randint(1, size) for size in x.dims[: g.rng.randint(1, 3)]]
    offsets = [g.rng.randint(0, whole - size) for whole, size in zip(x.dims, sizes)]
    text = (
        f"vector.extract_strided_slice {x} {{offsets = {offsets}, sizes = {sizes},"
        f" strides = {[1] * len(sizes)}}} : {x.type} to !result"
    )
    return g.op(text, [x], lambda a: a[tuple(slice(o, o + n) for o, n in zip(offsets, sizes))])


def insert_slice(g: Graph, x: Value) -> Value:
    if not x.dims:
        return x
    if math.prod(x.dims) < 9 and g.chance(0.5):
        outer = g.shape(0, 1) if len(x.dims) < 3 else ()
        part, whole = x, g.input(outer + tuple(size + g.chance(0.5) for size in x.dims))
    else:
        skipped = g.rng.randrange(len(x.dims))
        inner = x.dims[skipped:]
        part, whole = g.input(tuple(g.rng.randint(1, size) for size in inner)), x
    sizes = (1,) * (len(whole.dims) - len(part.dims)) + part.dims
    offsets = [g.rng.randint(0, room - size) for room, size in zip(whole.dims, sizes)]
    place = tuple(slice(o, o + n) for o, n in zip(offsets, sizes))
    text = (
        f"vector.insert_strided_slice {part}, {whole} {{offsets = {offsets},"
        f" strides = {[1] * len(part.dims)}}} : {part.type} into !result"
    )
    return g.op(text, [whole, part], lambda w, p: written(w, place, p))


def shuffle(g: Graph, x: Value) -> Value:
    other = g.input((g.rng.randint(1, 3), *x.dims[1:]) if x.dims else ())
    count = sum(value.dims[0] if value.dims else 1 for value in (x, other))
    rows = [g.rng.randrange(count) for _ in range(g.rng.randint(1, 3))]
    text = f"vector.shuffle {x}, {other} {rows} : {x.type}, {other.type}"
    return g.op(text, [x, other], lambda a, b: np.concatenate(np.atleast_1d(a, b))[rows])


def interleave(g: Graph, x: Value) -> Value:
    if x.dims and x.dims[-1] % 2 == 0:
        odd = g.chance(0.5)
        names = "%$_other, %$" if odd else "%$, %$_other"
        text = f"{names} = vector.deinterleave {x} : {x.type} -> !result"
        return g.op(text, [x], lambda a: a[..., 1::2] if odd else a[..., ::2])
    other = g.input(x.shape)
    text = f"vector.interleave {x}, {other} : {x.type} -> !result"
    return g.op(text, [x, other], lambda *both: np.stack(both, -1).reshape(*x.dims[:-1], -1))


def bitcast(g: Graph, x: Value) -> Value:
    if x.element in FLOATS or not x.dims:
        return x
    width = width_of(x.element)
    row = width * x.dims[-1]
    fits = [n for n in (1, 4, 8, 16, 32, 64) if row % n == 0 and row // n <= 8]
    new = g.rng.choice(fits or [width])
    g.element = f"i{new}"

    def meaning(a: Array) -> Array:
        def piece(at: tuple[int, ...]) -> Any:
            bits = sum(item << width * i for i, item in enumerate(a[at[:-1]]))
            return (bits >> new * at[-1]) % (1 << new)

        return filled((*x.dims[:-1], row // new), piece)

    return g.op(f"vector.bitcast {x} : {x.type} to !result", [x], meaning)


def select(g: Graph, x: Value) -> Value:
    condition = g.mask(x.dims) if x.dims and g.chance(0.7) else g.input(None, "i1")
    other = g.input(x.shape)
    types = x.type if condition.shape is None else f"{condition.type}, {x.type}"
    text = f"arith.select {condition}, {x}, {other} : {types}"
    return g.op(text, [condition, x, other], lambda c, a, b: np.where(c == 1, a, b))


def through_elements(g: Graph, x: Value) -> Value:
    count = math.prod(x.dims)
    picks = g.order(count) if g.chance(0.6) else list(range(count))
    shape = x.dims[::-1] if g.chance(0.5) else x.dims
    text = (
        f"%$_parts:{count} = vector.to_elements {x} : {x.type}\n"
        f"%$ = vector.from_elements {', '.join(f'%$_parts#{i}' for i in picks)} : !result"
    )
    return g.op(text, [x], lambda a: a.ravel()[picks].reshape(shape))


STEPS: list[Step] = [
    *(transpose, broadcast, shape_cast) * 2,
    *(extract, insert, extract_slice, insert_slice) * 2,
    *(shuffle, interleave, bitcast, select, through_elements),
]
