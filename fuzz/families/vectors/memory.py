"""Loads and stores of vectors, through strided and transposed views."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...kernel import Buffer
from .graph import THREADS, Array, Graph, Shape, Value, dimensions, filled, listed, masked, to_bits
from .shapes import Step, shape_cast


class View:
    """`%$_view`: a memref of this shape within a thread's own part of a buffer."""

    def __init__(self, g: Graph, shape: Sequence[int], has_unit_stride: bool = False) -> None:
        self.g, rank = g, len(shape)
        self.order = g.order(rank) if not has_unit_stride and g.chance(0.15) else list(range(rank))
        sizes = [shape[self.order.index(dim)] for dim in range(rank)]
        steps = [g.rng.choice((1, 1, 1, 2)) for _ in sizes]
        if has_unit_stride and steps:
            steps[-1] = 1
        offsets = [g.rng.randint(0, 1) for _ in sizes]
        whole = [o + n * step + g.chance(0.3) for o, n, step in zip(offsets, sizes, steps)]
        self.place = tuple(slice(o, o + n * s, s) for o, n, s in zip(offsets, sizes, steps))
        self.data = g.numbers((THREADS, *whole), g.element)
        self.buffer = Buffer("", g.element, to_bits(self.data, g.element))
        strides = [step * math.prod(whole[dim:][1:]) for dim, step in enumerate(steps)]
        self.type, self.name, self.text = self.buffer.memref, "%$_memory", ""

        place = f"{listed(['%thread', *offsets])} {[1, *sizes]} {[1, *steps]}"
        self.derive("subview", f"subview {self.name}{place}", sizes, strides)
        if self.order != sorted(self.order):
            strides = [strides[dim] for dim in self.order]
            sides = (", ".join(f"d{dim}" for dim in side) for side in (range(rank), self.order))
            turn = "({}) -> ({})".format(*sides)
            self.derive("turned", f"transpose {self.name} {turn}", shape, strides)
        if g.chance(0.4):
            hidden: list[object] = [g.rng.choice((stride, "?")) for stride in strides]
            if has_unit_stride and hidden:
                hidden[-1] = 1
            self.derive(
                "cast", f"cast {self.name}", [g.rng.choice((n, "?")) for n in shape], hidden
            )

    def derive(
        self, name: str, op: str, sizes: Sequence[object], strides: Sequence[object]
    ) -> None:
        kind = f"memref<{dimensions(sizes)}{self.g.element}, strided<{listed(strides)}, offset: ?>>"
        self.text += f"%$_{name} = memref.{op} : {self.type} to {kind}\n"
        self.name, self.type = f"%$_{name}", kind

    def of(self, data: Array, thread: int) -> Array:
        return data[(thread, *self.place, ...)].transpose(self.order)

    def at(self, origin: Sequence[Value]) -> str:
        return self.name + listed(origin)

    def load(self, text: str, operands: Sequence[Value], meaning: Callable[..., Any]) -> Value:
        """`meaning` gets the view first."""
        views = (self.of(self.data, thread) for thread in range(THREADS))
        value = self.g.op(f"{self.text}%$ = {text}", operands, lambda *a: meaning(next(views), *a))
        value.memory = self.buffer
        return value

    def store(self, text: str, operands: Sequence[Value], meaning: Callable[..., None]) -> Value:
        for thread in range(THREADS):
            meaning(self.of(self.data, thread), *(operand.data[thread] for operand in operands))
        self.buffer.expected = to_bits(self.data, self.g.element)
        value = self.g.add(self.g.element, None, [], self.text + text)
        value.operands, value.memory = operands, self.buffer
        return value


class Transfer:
    """Maps each dimension of a vector to one of a memref, or for a read perhaps to none."""

    def __init__(self, g: Graph, shape: Shape, may_broadcast: bool) -> None:
        real = [dim for dim in range(len(shape)) if not (may_broadcast and g.chance(0.2))]
        rank = len(real) + g.rng.choice((0, 0, 1))
        along = g.order(rank)[: len(real)] if g.chance(0.6) else range(rank - len(real), rank)
        self.along = dict(zip(real, along))
        in_bounds = [dim not in real or g.chance(0.5) for dim in range(len(shape))]
        sizes = [g.rng.randint(1, 2) for _ in range(rank)]
        last = [size - 1 for size in sizes]
        for dim, axis in self.along.items():
            sizes[axis] = max(1, shape[dim] + g.rng.randint(0 if in_bounds[dim] else -1, 1))
            last[axis] = sizes[axis] - shape[dim] if in_bounds[dim] else sizes[axis] + 1
        self.view, self.origin = View(g, sizes), [g.index(0, most) for most in last]
        # The mask is in the memref's order.
        self.mask_dims = sorted(real, key=self.along.__getitem__)
        self.mask = g.optional_mask(tuple(shape[dim] for dim in self.mask_dims))
        self.is_in_region = g.chance(0.5)
        results = [f"d{self.along[dim]}" if dim in real else "0" for dim in range(len(shape))]
        self.tail = (
            f"{f', {self.mask}' if self.mask.name and not self.is_in_region else ''}"
            f" {{in_bounds = {str(in_bounds).lower()}, permutation_map = affine_map<"
            f"({', '.join(f'd{axis}' for axis in range(rank))}) -> ({', '.join(results)})>}}"
        )

    def is_on(self, mask: Array, at: Shape) -> bool:
        return bool(mask[tuple(at[dim] for dim in self.mask_dims)])

    def element(self, view: Array, origin: Sequence[Array], at: Shape) -> Shape | None:
        place = list(map(int, origin))
        for dim, axis in self.along.items():
            place[axis] += at[dim]
        return tuple(place) if all(i < n for i, n in zip(place, view.shape)) else None


def transfer_read(g: Graph) -> Value:
    shape = g.shape(0)
    t, padding = Transfer(g, shape, may_broadcast=True), g.input(None)
    text = f"vector.transfer_read {t.view.at(t.origin)}, {padding}{t.tail} : {t.view.type}, !result"
    pass_thru = g.input(shape) if t.mask.name and t.is_in_region and g.chance(0.4) else None
    text = masked(text, t.mask, pass_thru=pass_thru) if t.is_in_region else text

    def meaning(view: Array, mask: Array, pad: Array, other: Array, *origin: Array) -> Array:
        def element(at: Shape) -> Any:
            if not t.is_on(mask, at):
                return np.broadcast_to(other, shape)[at]
            place = t.element(view, origin, at)
            return pad[()] if place is None else view[place]

        return filled(shape, element)

    return t.view.load(text, [t.mask, padding, pass_thru or padding, *t.origin], meaning)


def transfer_write(g: Graph, x: Value) -> Value:
    t = Transfer(g, x.dims, may_broadcast=False)
    text = f"vector.transfer_write {x}, {t.view.at(t.origin)}{t.tail} : {x.type}, {t.view.type}"

    def meaning(view: Array, a: Array, mask: Array, *origin: Array) -> None:
        for at in np.ndindex(*x.dims):
            if t.is_on(mask, at) and (place := t.element(view, origin, at)) is not None:
                view[place] = a[at]

    text = masked(text, t.mask, "") if t.is_in_region else text
    return t.view.store(text, [x, t.mask, *t.origin], meaning)


def block(g: Graph, shape: Shape, has_unit_stride: bool) -> tuple[View, list[Value]]:
    """A view, and indices at which a vector of this shape fits."""
    padded = (1,) * g.chance(0.4) + shape
    spare = [g.rng.randint(0, 1) for _ in padded]
    view = View(g, [n + more for n, more in zip(padded, spare)], has_unit_stride)
    return view, [g.index(0, more) for more in spare]


def shifted(origin: Sequence[Array], at: Sequence[int]) -> Shape:
    return tuple(int(o) + i for o, i in zip(origin, [0] * (len(origin) - len(at)) + list(at)))


class Lanes:
    """An access of one of four kinds, in which each lane has an element of its own."""

    def __init__(self, g: Graph, shape: Shape) -> None:
        self.kind = g.rng.choice(["masked", "indexed"] + ["packed"] * (len(shape) == 1))
        self.mask, count = g.mask(shape), math.prod(shape)
        self.view, self.origin = block(g, shape if self.kind == "masked" else (count,), False)
        self.place, self.types = self.view.at(self.origin), self.view.type
        self.offsets = Value("", "i1", shape, self.mask.data)
        if self.kind == "indexed":
            element = g.rng.choice(("i8", "i32", "i64"))
            orders = [np.array(g.order(count), object).reshape(shape) for _ in range(THREADS)]
            if g.chance(0.3):
                orders[0] = orders[0] if g.chance(0.5) else np.arange(count).reshape(shape)
                self.offsets = g.constant(orders[0], shape, element)
            else:
                self.offsets = g.add(element, shape, orders)
            self.place += f"[{self.offsets}]"
            self.types += f", {self.offsets.type}"
        self.operands = [self.mask, self.offsets, *self.origin]

    def elements(self, mask: Array, offsets: Array, *origin: Array) -> dict[Shape, Shape]:
        lanes = [at for at in np.ndindex(*mask.shape) if mask[at]]
        if self.kind == "masked":
            return {at: shifted(origin, at) for at in lanes}
        packed = self.kind == "packed"
        return {at: shifted(origin, [n if packed else offsets[at]]) for n, at in enumerate(lanes)}


def load_lanes(g: Graph) -> Value:
    shape = g.shape()
    lanes, pass_thru = Lanes(g, shape), g.input(shape)
    name = {"masked": "maskedload", "indexed": "gather", "packed": "expandload"}[lanes.kind]
    text = (
        f"vector.{name} {lanes.place}, {lanes.mask}, {pass_thru}"
        f" : {lanes.types}, {lanes.mask.type}, !result into !result"
    )
    outer = g.optional_mask(shape) if name == "gather" else lanes.mask
    text = masked(text, outer) if name == "gather" else text

    def meaning(view: Array, other: Array, also: Array, *rest: Array) -> Array:
        places = lanes.elements(*rest)
        return filled(
            shape, lambda at: view[places[at]] if at in places and also[at] else other[at]
        )

    return lanes.view.load(text, [pass_thru, outer, *lanes.operands], meaning)


def store_lanes(g: Graph, x: Value) -> Value:
    while not x.dims:
        x = shape_cast(g, x)
    lanes = Lanes(g, x.dims)
    name = {"masked": "maskedstore", "indexed": "scatter", "packed": "compressstore"}[lanes.kind]
    text = f"vector.{name} {lanes.place}, {lanes.mask}, {x}"
    text += f" : {lanes.types}, {lanes.mask.type}, {x.type}"

    def meaning(view: Array, a: Array, *rest: Array) -> None:
        for at, place in lanes.elements(*rest).items():
            view[place] = a[at]

    return lanes.view.store(text, [x, *lanes.operands], meaning)


def load(g: Graph) -> Value:
    shape = g.shape(0)
    view, origin = block(g, shape, has_unit_stride=True)
    return view.load(
        f"vector.load {view.at(origin)} : {view.type}, !result",
        origin,
        lambda memory, *start: filled(shape, lambda at: memory[shifted(start, at)]),
    )


LOADS: list[Callable[[Graph], Value]] = [*[transfer_read] * 4, *[load_lanes] * 2, load]
STORES: list[Step] = [transfer_write, transfer_write, store_lanes]
