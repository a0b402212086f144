"""Makes a kernel of a graph of expressions, and smaller ones to reduce a finding with."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .bits import Bits, Type
from .expression import BLOCK_SIZE, BLOCKS, THREADS, Input, Node, Printer, walk
from .kernel import Buffer, Kernel
from .oracle import Oracle

LEAVES = ("input", "constant", "thread", "argument")
SEVERAL_RESULTS = ("if", "for", "while", "arith.addui_extended")


def storage_type(kind: Type) -> Type:
    if kind.is_float:
        return kind
    return kind.of(f"i{next(width for width in (8, 16, 32, 64) if width >= kind.width)}")


def storable(node: Node) -> Node:
    kind = storage_type(node.type)
    return node if kind == node.type else Node("arith.extui", kind, (node,))


def substitute(roots: Sequence[Node], changes: dict[Node, Node]) -> list[Node]:
    new: dict[Node, Node] = {}
    for node in walk(roots):
        operands = tuple(new[operand] for operand in node.operands)
        kept = node if operands == node.operands else replace(node, operands=operands)
        new[node] = new.get(changes[node], changes[node]) if node in changes else kept
    return [new[root] for root in roots]


def donors(undefined: Any) -> Any:
    """For each thread, a well-defined one: itself, one of its block, or of another block."""
    good, own = ~undefined.reshape(BLOCKS, BLOCK_SIZE), np.arange(THREADS).reshape(BLOCKS, -1)
    chosen = np.where(good, own, own[:, :1] + good.argmax(axis=1)[:, None])
    usable = good.any(axis=1)
    return np.where(usable[:, None], chosen, chosen[usable.argmax()]).ravel()


def assemble(results: Sequence[Node], may_change_inputs: bool = True) -> Kernel | None:
    """None if no choice of inputs makes every thread well defined."""
    results = [storable(result) for result in results]
    inputs = [node for node in walk(results) if node.op == "input"]
    oracle = Oracle()
    expected = [oracle.value(result) for result in results]
    if oracle.undefined.any():
        if oracle.undefined.all() or not may_change_inputs:
            return None
        rows = donors(oracle.undefined)
        moved = {n: replace(n, detail=Input(n.detail.bits[rows], n.detail.uniform)) for n in inputs}
        return assemble(substitute(results, moved), may_change_inputs=False)

    printer, buffers = Printer(), []
    for number, node in enumerate(inputs):
        bits = node.detail.bits[:: BLOCK_SIZE if node.detail.uniform else 1]
        buffers.append(Buffer(f"in{number}", node.type.element, bits.ravel()))
        printer.load(node, buffers[-1].name)
    for result in results:
        printer.value(result)
    for number, (result, bits) in enumerate(zip(results, expected)):
        buffers.append(Buffer(f"out{number}", result.type.element, ~bits.ravel(), bits.ravel()))
        printer.store(result, buffers[-1].name)

    def simpler() -> Iterator[Kernel]:
        graphs = smaller_graphs(results, oracle)
        return (kernel for kernel in map(assemble, graphs) if kernel)

    return Kernel(buffers, printer.lines, BLOCKS, BLOCK_SIZE, simpler)


def as_inputs(node: Node, bits: Bits) -> Iterator[Node]:
    """Loads that give the values that `node` had."""
    is_uniform = (bits == np.repeat(bits[::BLOCK_SIZE], BLOCK_SIZE, axis=0)).all()
    for uniform in (False, True) if is_uniform else (False,):
        loaded = Node("input", storage_type(node.type), (), Input(bits, uniform))
        yield loaded if loaded.type == node.type else Node("arith.trunci", node.type, (loaded,))


def smaller_graphs(results: Sequence[Node], oracle: Oracle) -> Iterator[Sequence[Node]]:
    """One result, an inner value as the result, then each value as an input or its operand."""
    if len(results) > 1:
        yield from ([result] for result in results)
        yield from itertools.combinations(results, len(results) - 1)
    inner = [
        node
        for node in walk(results)
        if node.op not in LEAVES + SEVERAL_RESULTS and not node.op.endswith("_extended")
    ]
    yield from ([node] for node in inner if node in oracle.values and node not in results)
    for node in reversed(inner):
        stand_ins = [operand for operand in node.operands if operand.type == node.type]
        if node.op == "result":
            control = node.operands[0]
            stand_ins = [*control.halves()[0]] if control.op in ("if", "for", "while") else []
            stand_ins = [value for value in stand_ins if value.type == node.type]
        if node in oracle.values:
            stand_ins += as_inputs(node, oracle.values[node])
        else:
            stand_ins.append(Node("constant", node.type, (), [1] * node.type.columns))
        for stand_in in stand_ins:
            yield substitute(results, {node: stand_in})
