"""Kernels as graphs of expressions, and their MLIR."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .bits import Type

BLOCKS, BLOCK_SIZE = 12, 16
THREADS = BLOCKS * BLOCK_SIZE


@dataclass(eq=False)
class Node:
    """An MLIR operation by its name, or one of these:

    input     `detail` is an Input
    thread    the thread's number in the grid
    constant  `detail` has a bit pattern for each lane
    argument  a value that a loop carries, or its counter
    for       operands: trips, then the initial values, then the values of the next turn;
              `detail` has the counter and the carried arguments
    while     the same, with the condition for another turn in place of the trips
    if        operands: condition, then the values of each branch
    result    result number `detail` of an operation with several
    private   operands: vector, scalar, two indices. Copies the vector to an array, stores the
              scalar at the first index and loads from the second
    """

    op: str
    type: Type
    operands: tuple[Node, ...] = ()
    detail: Any = None

    def halves(self) -> tuple[Sequence[Node], Sequence[Node]]:
        middle = (len(self.operands) + 1) // 2
        return self.operands[1:middle], self.operands[middle:]


@dataclass(eq=False)
class Input:
    bits: Any
    # The same in a whole block, and loaded so that the compiler knows.
    uniform: bool


def walk(roots: Iterable[Node]) -> list[Node]:
    """Each node once, after its operands."""
    seen: dict[Node, None] = {}

    def visit(node: Node) -> None:
        if node not in seen:
            for operand in node.operands:
                visit(operand)
            seen[node] = None

    for root in roots:
        visit(root)
    return list(seen)


def literal(bits: int, kind: Type) -> str:
    if kind.is_float:
        return f"0x{bits:X}"
    if kind.width == 1:
        return "true" if bits else "false"
    return str(bits - (bits >> kind.width - 1 << kind.width))


def memref_of(kind: Type, rows: int) -> str:
    return f"memref<{rows * kind.columns}x{kind.element}>"


class Printer:
    """Writes each node in the first region that needs it."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: ChainMap[Node, str] = ChainMap()
        self.count = 0

    def line(self, text: str) -> None:
        self.lines.append("  " * (len(self.names.maps) - 1) + text)

    def fresh(self) -> str:
        self.count += 1
        return f"%{self.count}"

    def emit(self, text: str, results: int = 1) -> str:
        name = self.fresh()
        self.line(f"{name}{f':{results}' if results > 1 else ''} = {text}")
        return name

    def element(self, buffer: str, kind: Type, uniform: bool) -> str:
        """The operands and types of an access to this thread's or block's value."""
        row, rows = ("%block", BLOCKS) if uniform else ("%thread", THREADS)
        if not kind.lanes:
            return f"%{buffer}[{row}] : {memref_of(kind, rows)}"
        first = self.emit(f"affine.apply affine_map<(row) -> (row * {kind.lanes})>({row})")
        return f"%{buffer}[{first}] : {memref_of(kind, rows)}, {kind}"

    def load(self, node: Node, buffer: str) -> None:
        place = self.element(buffer, node.type, node.detail.uniform)
        self.names[node] = self.emit(f"{'vector' if node.type.lanes else 'memref'}.load {place}")

    def store(self, node: Node, buffer: str) -> None:
        value, place = self.value(node), self.element(buffer, node.type, uniform=False)
        self.line(f"{'vector' if node.type.lanes else 'memref'}.store {value}, {place}")

    def value(self, node: Node) -> str:
        if node not in self.names:
            self.names[node] = self.write(node)
        return self.names[node]

    def values(self, nodes: Sequence[Node]) -> str:
        return ", ".join([self.value(node) for node in nodes])

    def index(self, node: Node) -> str:
        return self.emit(f"arith.index_castui {self.value(node)} : {node.type} to index")

    def write(self, node: Node) -> str:
        op, kind, operands = node.op, node.type, node.operands
        if op in ("for", "while", "if"):
            return {"for": self.for_loop, "while": self.while_loop, "if": self.branch}[op](node)
        if op == "result":
            return f"{self.value(operands[0])}#{node.detail}"
        if op == "private":
            return self.private(node)
        if op == "thread":
            return self.emit(f"arith.index_castui %thread : index to {kind}")
        if op == "constant":
            lanes = [literal(bits, kind) for bits in node.detail]
            text = lanes[0] if len(set(lanes)) == 1 else f"[{', '.join(lanes)}]"
            if kind.lanes:
                return self.emit(f"arith.constant dense<{text}> : {kind}")
            return self.emit(f"arith.constant {text}" + (f" : {kind}" if kind.width > 1 else ""))
        if op in ("vector.extract", "vector.insert"):
            at = self.index(operands[-1]) if node.detail is None else node.detail
            first, source = self.value(operands[0]), operands[0].type
            if op == "vector.extract":
                return self.emit(f"{op} {first}[{at}] : {kind} from {source}")
            return self.emit(
                f"{op} {first}, {self.value(operands[1])}[{at}] : {source} into {kind}"
            )

        values, source = self.values(operands), operands[0].type
        if op in ("arith.cmpi", "arith.cmpf"):
            return self.emit(f"{op} {node.detail}, {values} : {source}")
        if op == "arith.select":
            return self.emit(f"{op} {values} : {source}, {kind}")
        if op == "arith.addui_extended":
            return self.emit(f"{op} {values} : {kind}, {kind.of('i1')}", results=2)
        if op.endswith("_extended"):
            return self.emit(f"{op} {values} : {kind}", results=2)
        if op == "vector.shuffle":
            return self.emit(f"{op} {values} {node.detail} : {source}, {operands[1].type}")
        if op == "vector.reduction":
            return self.emit(f"{op} <{node.detail}>, {values} : {source} into {kind}")
        if op == "vector.from_elements" or kind == source:
            return self.emit(f"{op} {values} : {kind}")
        return self.emit(f"{op} {values} : {source} to {kind}")

    def enter(self, arguments: Iterable[tuple[Node, str]] = ()) -> None:
        self.names = self.names.new_child(dict(arguments))

    def leave(self, terminator: str, closing: str = "}") -> None:
        self.line(terminator)
        self.names = self.names.parents
        self.line(closing)

    def branch(self, node: Node) -> str:
        taken, other = node.halves()
        types = ", ".join(str(value.type) for value in taken)
        name = self.emit(f"scf.if {self.value(node.operands[0])} -> ({types}) {{", len(taken))
        for results, closing in ((taken, "} else {"), (other, "}")):
            self.enter()
            self.leave(f"scf.yield {self.values(results)} : {types}", closing)
        return name

    def for_loop(self, node: Node) -> str:
        (initial, following), trips = node.halves(), node.operands[0]
        zero, one = (self.emit(f"arith.constant {n} : {trips.type}") for n in (0, 1))
        end, starts = self.value(trips), [self.value(value) for value in initial]
        counter, *carried = names = [self.fresh() for _ in node.detail]
        types = ", ".join(str(value.type) for value in initial)
        pairs = ", ".join(map("{} = {}".format, carried, starts))
        name = self.emit(
            f"scf.for {counter} = {zero} to {end} step {one} iter_args({pairs})"
            f" -> ({types}) : {trips.type} {{",
            len(initial),
        )
        self.enter(zip(node.detail, names))
        self.leave(f"scf.yield {self.values(following)} : {types}")
        return name

    def while_loop(self, node: Node) -> str:
        """The counter is the last result."""
        (initial, following), (counter, *carried) = node.halves(), node.detail
        zero, one = (self.emit(f"arith.constant {n} : {counter.type}") for n in (0, 1))
        starts, arguments = [self.value(value) for value in initial] + [zero], [*carried, counter]
        names, kinds = [self.fresh() for _ in arguments], [str(value.type) for value in arguments]
        pairs, types = ", ".join(map("{} = {}".format, names, starts)), ", ".join(kinds)
        name = self.emit(f"scf.while ({pairs}) : ({types}) -> ({types}) {{", len(arguments))
        self.enter(zip(arguments, names))
        values, again = self.values(following), self.value(node.operands[0])
        step = self.emit(f"arith.addi {names[-1]}, {one} : {counter.type}")
        self.leave(f"scf.condition({again}) {values}, {step} : {types}", "} do {")
        self.line(f"^bb0({', '.join(map('{}: {}'.format, names, kinds))}):")
        self.enter()
        self.leave(f"scf.yield {', '.join(names)} : {types}")
        return name

    def private(self, node: Node) -> str:
        vector, scalar, to, source = node.operands
        memref, zero = memref_of(vector.type, 1), self.emit("arith.constant 0 : index")
        array = self.emit(f"memref.alloca() : {memref}")
        self.line(f"vector.store {self.value(vector)}, {array}[{zero}] : {memref}, {vector.type}")
        self.line(f"memref.store {self.value(scalar)}, {array}[{self.index(to)}] : {memref}")
        return self.emit(f"memref.load {array}[{self.index(source)}] : {memref}")
