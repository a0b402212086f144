"""Evaluates a graph of expressions for all threads at once."""

from __future__ import annotations

import functools
from collections import ChainMap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import operations
from .bits import Bits, decode, is_signaling
from .expression import THREADS, Node

REDUCTIONS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"}
MOST_TURNS = 12


class Oracle:
    """`undefined` marks the threads that met an operation whose result MLIR leaves open."""

    def __init__(self) -> None:
        self.values: ChainMap[Node, Any] = ChainMap()
        self.active: Any = np.ones((THREADS, 1), bool)
        self.undefined: Any = np.zeros(THREADS, bool)

    def value(self, node: Node) -> Any:
        if node not in self.values:
            self.values[node] = self.compute(node)
        return self.values[node]

    def mark(self, undefined: Any) -> None:
        self.undefined |= (undefined & self.active).any(axis=1)

    def region(
        self, results: Sequence[Node], active: Any, arguments: Iterable[tuple[Node, Bits]] = ()
    ) -> list[Bits]:
        outer = self.values, self.active
        self.values, self.active = self.values.new_child(dict(arguments)), self.active & active
        values = [self.value(result) for result in results]
        self.values, self.active = outer
        return values

    def branch(self, node: Node) -> list[Bits]:
        condition, (taken, other) = self.value(node.operands[0]) != 0, node.halves()
        both = zip(self.region(taken, condition), self.region(other, ~condition))
        return [np.where(condition, yes, no) for yes, no in both]

    def loop(self, node: Node) -> list[Bits]:
        control, (initial, following) = node.operands[0], node.halves()
        is_for = node.op == "for"
        trips = self.value(control) if is_for else None
        carried = [self.value(value) for value in initial]
        counter = np.zeros((THREADS, 1), np.uint64)
        running = self.active & (trips > 0 if is_for else True)
        for _ in range(MOST_TURNS):
            if not running.any():
                break
            wanted = following if is_for else [*following, control]
            results = self.region(wanted, running, zip(node.detail, [counter, *carried]))
            carried = [np.where(running, new, old) for new, old in zip(results, carried)]
            counter = counter + running
            running = running & (counter < trips if is_for else results[-1] != 0)
        self.mark(running)
        return [*carried, counter]

    def lane(self, index: Bits, lanes: int) -> Any:
        """True in the column that `index` names."""
        self.mark(index >= lanes)
        return np.arange(lanes, dtype=np.uint64) == index

    def elementwise(self, op: str, node: Node, *values: Bits) -> Any:
        if op in operations.UNDEFINED:
            self.mark(operations.UNDEFINED[op](node.type, *values))
        return operations.ELEMENTWISE[op](node.type, *values)

    def compute(self, node: Node) -> Any:
        op, kind = node.op, node.type
        if op == "input":
            return node.detail.bits
        if op == "constant":
            return np.tile(np.array(node.detail, np.uint64), (THREADS, 1))
        if op == "thread":
            return np.arange(THREADS, dtype=np.uint64)[:, None]
        if op in ("if", "for", "while"):
            return self.branch(node) if op == "if" else self.loop(node)

        values, source = [self.value(operand) for operand in node.operands], node.operands[0].type
        if op in operations.ELEMENTWISE:
            return self.elementwise(op, node, *values)
        if op == "result":
            return values[0][node.detail]
        if op in ("arith.cmpi", "arith.cmpf"):
            return operations.compare(node.detail, source, *values).astype(np.uint64)
        if op == "arith.select":
            return np.where(*values)
        if op.endswith("_extended"):
            return operations.extended(op, kind, *values)
        if op.endswith(".bitcast"):
            if source.is_float:
                self.mark(np.isnan(decode(values[0], source.element)))
            result = operations.reinterpret(source, kind, values[0])
            if kind.is_float:
                self.mark(is_signaling(result, kind.element))
            return result
        if op.startswith("arith."):
            result, undefined = operations.convert(op, source, kind, values[0])
            self.mark(undefined)
            return result
        return self.move_lanes(node, values)

    def move_lanes(self, node: Node, values: list[Bits]) -> Any:
        op, lanes = node.op, node.operands[0].type.lanes
        if op == "vector.from_elements":
            return np.hstack(values)
        if op == "vector.broadcast":
            return np.repeat(values[0], node.type.lanes, axis=1)
        if op == "vector.shuffle":
            return np.hstack(values)[:, node.detail]
        if op == "vector.reduction":
            combine = f"arith.{REDUCTIONS.get(node.detail, node.detail)}"
            step = functools.partial(self.elementwise, combine, node)
            return functools.reduce(step, np.hsplit(values[0], lanes))
        if op == "private":
            array = np.where(self.lane(values[2], lanes), values[1], values[0])
            return (array * self.lane(values[3], lanes)).sum(axis=1, keepdims=True)
        index = values[-1] if node.detail is None else np.array([[node.detail]], np.uint64)
        if op == "vector.insert":
            return np.where(self.lane(index, node.type.lanes), values[0], values[1])
        return (values[0] * self.lane(index, lanes)).sum(axis=1, keepdims=True)
