"""Reductions, scans and contractions, masked or not."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...bits import FLOATS, width_of
from .graph import Array, Graph, Shape, Unordered, Value, filled, listed, masked, type_of
from .shapes import Step, shape_cast

INTEGER_KINDS = "add add mul minsi minui maxsi maxui and or xor".split()
FLOAT_KINDS = "add add mul minnumf maxnumf minimumf maximumf".split()
# Every float type holds the integers up to this, so smaller sums are the same in any order.
EXACT = 256


def combine_floats(kind: str, items: Sequence[float]) -> float:
    sizes = [abs(x) for x in items if math.isfinite(x)]
    if kind in ("add", "mul"):
        if (sum(sizes) if kind == "add" else math.prod(max(1, x) for x in sizes)) > EXACT:
            raise Unordered
        return float(functools.reduce(getattr(operator, kind), items))
    numbers = [x for x in items if not math.isnan(x)]
    if not numbers or (len(numbers) < len(items) and kind.endswith("imumf")):
        return math.nan
    best = (min if kind.startswith("min") else max)(numbers, key=lambda x: (x, math.copysign(1, x)))
    if kind.endswith("numf") and len({str(x) for x in numbers if x == best}) > 1:
        raise Unordered
    return best


def combine(kind: str, element: str, items: Sequence[Any]) -> Any:
    if not len(items):
        raise Unordered
    if element in FLOATS:
        return combine_floats(kind, items)
    limit = 1 << width_of(element)
    if kind.startswith(("min", "max")):
        bias = limit // 2 if kind.endswith("si") else 0
        return (min if kind.startswith("min") else max)(items, key=lambda x: int(x ^ bias))
    return functools.reduce(getattr(operator, f"__{kind}__"), items) % limit


def any_kind(g: Graph) -> str:
    return g.rng.choice(FLOAT_KINDS if g.element in FLOATS else INTEGER_KINDS)


def reduce_into(kind: str, element: str, acc: Array, terms: Array, mask: Array, kept: Any) -> Array:
    """Combines each unmasked term into the element of `acc` at its `kept` coordinates."""
    groups = {at: [acc[at]] for at in np.ndindex(*acc.shape)}
    for at in np.ndindex(*terms.shape):
        if mask[at]:
            groups[tuple(at[dim] for dim in kept)].append(terms[at])
    return filled(acc.shape, lambda at: combine(kind, element, groups[at]))


def reduction(g: Graph, x: Value) -> Value:
    while len(x.dims) > 1:
        x = shape_cast(g, x)
    kind, mask = any_kind(g), g.optional_mask(x.dims)
    acc = [g.input(None)] if g.chance(0.5) else []
    text = f"vector.reduction <{kind}>, {', '.join(map(str, [x, *acc]))} : {x.type} into !result"

    def meaning(a: Array, m: Array, *start: Array) -> Any:
        return combine(kind, x.element, [*(s[()] for s in start), *a[m == 1]])

    return g.op(masked(text, mask), [x, mask, *acc], meaning, is_scalar=True)


def multi_reduction(g: Graph, x: Value) -> Value:
    if not x.dims:
        return x
    kind, mask = any_kind(g), g.optional_mask(x.dims)
    reduced = sorted(g.order(len(x.dims))[: g.rng.choice((0, 1, 1, 1, 2, 2, 3))])
    kept = [dim for dim in range(len(x.dims)) if dim not in reduced]
    acc = g.input(tuple(x.dims[dim] for dim in kept) or None)
    text = f"vector.multi_reduction <{kind}>, {x}, {acc} {reduced} : {x.type} to !result"
    return g.op(
        masked(text, mask),
        [acc, x, mask],
        lambda start, a, m: reduce_into(kind, x.element, start, a, m, kept),
        is_scalar=not kept,
    )


def product(element: str, left: Any, right: Any) -> Any:
    return combine("mul", element, [left, right])


def contract(g: Graph, x: Value) -> Value:
    """Each dimension of `x` is contracted, a batch or free; the other factor may have one more."""
    if not x.dims or math.prod(x.dims) > 18:
        return x
    roles = [g.rng.choice(("contracted", "batch", "free")) for _ in x.dims]
    roles[g.rng.randrange(len(roles))] = "contracted"
    sizes = list(x.dims)
    if g.chance(0.6):
        roles, sizes = [*roles, "other"], [*sizes, g.rng.randint(1, 3)]
    # The iteration space has the dimensions in any order.
    place = g.order(len(roles))
    space = tuple(sizes[place.index(dim)] for dim in range(len(roles)))

    def without(role: str) -> list[int]:
        dims = [dim for dim, own in zip(place, roles) if own != role]
        return g.rng.sample(dims, len(dims))

    def operand(dims: list[int]) -> Value:
        return g.input(tuple(space[dim] for dim in dims) or None)

    other, kept = without("free"), without("contracted")
    factors = [(x, place[: len(x.dims)]), (operand(other), other)]
    g.rng.shuffle(factors)
    (left, left_dims), (right, right_dims) = factors
    kind = "add" if g.chance(0.5) else any_kind(g)
    acc, mask = operand(kept), g.optional_mask(space)

    def affine_map(dims: Sequence[int]) -> str:
        sides = (", ".join(f"d{dim}" for dim in side) for side in (range(len(space)), dims))
        return "affine_map<({}) -> ({})>".format(*sides)

    iterators = ['"parallel"' if dim in kept else '"reduction"' for dim in range(len(space))]
    maps = [affine_map(dims) for dims in (left_dims, right_dims, kept)]
    text = (
        f"vector.contract {{indexing_maps = {listed(maps)},"
        f" iterator_types = {listed(iterators)}, kind = #vector.kind<{kind}>}}"
        f" {left}, {right}, {acc} : {left.type}, {right.type} into !result"
    )

    def meaning(a: Array, b: Array, start: Array, m: Array) -> Array:
        def term(at: Shape) -> Any:
            left_at, right_at = (tuple(at[d] for d in dims) for dims in (left_dims, right_dims))
            return product(x.element, a[left_at], b[right_at])

        return reduce_into(kind, x.element, start, filled(space, term), m, kept)

    return g.op(masked(text, mask), [left, right, acc, mask], meaning, is_scalar=not kept)


def outer_product(g: Graph, x: Value) -> Value:
    if len(x.dims) != 1 or x.dims[0] > 8:
        return x
    right = g.input(g.shape(0, 1) or None)
    shape, kind = x.dims + right.dims, any_kind(g)
    acc, mask = g.input(shape), g.optional_mask(shape)
    text = (
        f"vector.outerproduct {x}, {right}, {acc} {{kind = #vector.kind<{kind}>}}"
        f" : {x.type}, {right.type}"
    )

    def meaning(a: Array, b: Array, start: Array, m: Array) -> Array:
        terms = filled(shape, lambda at: product(x.element, a[at[0]], b[at[1:]]))
        return reduce_into(kind, x.element, start, terms, m, range(len(shape)))

    return g.op(masked(text, mask), [x, right, acc, mask], meaning)


def scan(g: Graph, x: Value) -> Value:
    """An inclusive scan has no use for the initial value."""
    if not x.dims:
        return x
    kind, dim, inclusive = any_kind(g), g.rng.randrange(len(x.dims)), g.chance(0.5)
    rest = tuple(np.delete(x.dims, dim).tolist())
    initial, wants_last = g.input(rest), g.chance(0.3)
    text = (
        f"{'%$_all, %$' if wants_last else '%$, %$_last'} = vector.scan <{kind}>, {x}, {initial}"
        f" {{inclusive = {str(inclusive).lower()}, reduction_dim = {dim}}}"
        f" : {x.type}, {type_of(rest, x.element)}"
    )

    def meaning(a: Array, start: Array) -> Array:
        def prefix(at: Shape) -> Any:
            others = at[:dim] + at[dim:][1:]
            line = [*([] if inclusive else [start[others]]), *np.moveaxis(a, dim, -1)[others]]
            return combine(kind, x.element, line[: at[dim] + 1])

        scanned = filled(x.dims, prefix)
        return scanned.take(-1, dim) if wants_last else scanned

    return g.op(text, [x, initial], meaning)


STEPS: list[Step] = [reduction, *(multi_reduction, contract) * 2, outer_product, scan]
