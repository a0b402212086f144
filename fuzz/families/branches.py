"""Unstructured control flow, with loops of several entries and exits, and values that merge."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..kernel import Buffer, Kernel

BLOCKS, BLOCK_SIZE, MOST_BACK_EDGES = 4, 32, 4
PAIR = "vector<2xi32>"

# What a block makes of the pair %v. The free ones are those that passes move between blocks.
STEPS: dict[str, tuple[list[str], Callable[[int, int], tuple[int, int]]]] = {
    "swap": ([f"%w = vector.shuffle %v, %v [1, 0] : {PAIR}, {PAIR}"], lambda x, y: (y, x)),
    "splat": ([f"%w = vector.shuffle %v, %v [1, 1] : {PAIR}, {PAIR}"], lambda x, y: (y, y)),
    "restart": (
        [f"%w = vector.shuffle %start, %start [1, 0] : {PAIR}, {PAIR}"],
        lambda x, y: (y, x),
    ),
    "scale": (
        [f"%k = arith.constant dense<[3, 5]> : {PAIR}", f"%w = arith.muli %v, %k : {PAIR}"],
        lambda x, y: (3 * x, 5 * y),
    ),
    "store": (
        [
            f"%x = vector.extract %v[0] : i32 from {PAIR}",
            f"memref.store %x, %trace[%thread] : memref<{BLOCKS * BLOCK_SIZE}xi32>",
            f"%w = arith.addi %v, %v : {PAIR}",
        ],
        lambda x, y: (2 * x, 2 * y),
    ),
}


class Block(NamedTuple):
    """Goes to `taken` with the new pair if a bit of its key plus the back edges so far is set."""

    step: str
    key: str  # "own" differs from thread to thread, and "shared" does not
    bit: int
    taken: int
    other: int
    passes_new_pair_to_other: bool


def block_text(number: int, block: Block) -> list[str]:
    is_back = block.taken <= number
    lines = [
        f"^b{number}(%v: {PAIR}, %n: i32):",
        *STEPS[block.step][0],
        f"%m = arith.constant {1 << block.bit} : i32",
        f"%s = arith.addi %{block.key}, %n : i32",
        "%b = arith.andi %s, %m : i32",
        "%t = arith.cmpi ne, %b, %zero : i32",
    ]
    if is_back:
        lines += ["%r = arith.cmpi ult, %n, %most : i32", "%c = arith.andi %t, %r : i1"]
        lines += ["%p = arith.addi %n, %unit : i32"]
    test, count = ("%c", "%p") if is_back else ("%t", "%n")
    lines.append(
        f"cf.cond_br {test}, ^b{block.taken}(%w, {count} : {PAIR}, i32),"
        f" ^b{block.other}(%{'w' if block.passes_new_pair_to_other else 'v'}, %n : {PAIR}, i32)"
    )
    return [re.sub(r"%\w\b", rf"\g<0>{number}", line) for line in lines]


def follow(blocks: list[Block], own: int, shared: int) -> tuple[list[int], int]:
    """The final pair, with the count of back edges added, and the last value stored."""
    start = pair = (own, own + 7)
    number = back_edges = stored = 0
    while number < len(blocks):
        block, is_back = blocks[number], blocks[number].taken <= number
        new = STEPS[block.step][1](*(start if block.step == "restart" else pair))
        stored = pair[0] if block.step == "store" else stored
        is_set = ((own if block.key == "own" else shared) + back_edges) >> block.bit & 1
        if is_set and not (is_back and back_edges == MOST_BACK_EDGES):
            pair, number, back_edges = new, block.taken, back_edges + is_back
        else:
            pair, number = new if block.passes_new_pair_to_other else pair, block.other
    return [(lane + back_edges) % 2**32 for lane in pair], stored % 2**32


def build(blocks: list[Block], own: list[int], shared: list[int]) -> Kernel:
    results = [follow(blocks, key, shared[at // BLOCK_SIZE]) for at, key in enumerate(own)]
    pairs, stored = (np.array(column, np.uint64) for column in zip(*results))
    buffers = [
        Buffer("owns", "i32", np.array(own)),
        Buffer("shareds", "i32", np.array(shared)),
        Buffer("trace", "i32", np.zeros_like(stored), stored),
        Buffer("out", "i32", np.zeros_like(pairs), pairs),
    ]
    numbers = {"zero": 0, "unit": 1, "seven": 7, "most": MOST_BACK_EDGES}
    body = [
        *(f"%{name} = arith.constant {value} : i32" for name, value in numbers.items()),
        f"%own = memref.load %owns[%thread] : {buffers[0].memref}",
        f"%shared = memref.load %shareds[%block] : {buffers[1].memref}",
        "%second = arith.addi %own, %seven : i32",
        f"%start = vector.from_elements %own, %second : {PAIR}",
        f"%result = scf.execute_region -> {PAIR} {{",
        f"cf.br ^b0(%start, %zero : {PAIR}, i32)",
        *(line for number, block in enumerate(blocks) for line in block_text(number, block)),
        f"^b{len(blocks)}(%last: {PAIR}, %count: i32):",
        f"%counts = vector.broadcast %count : i32 to {PAIR}",
        f"%total = arith.addi %last, %counts : {PAIR}",
        f"scf.yield %total : {PAIR}",
        "}",
        "%first = arith.constant 0 : index",
        f"vector.store %result, %out[%thread, %first] : {buffers[3].memref}, {PAIR}",
    ]

    def simpler() -> Iterator[Kernel]:
        for gone in range(len(blocks)):
            rest = [
                block._replace(
                    taken=block.taken - (block.taken > gone),
                    other=block.other - (block.other > gone),
                )
                for block in blocks[:gone] + blocks[gone:][1:]
            ]
            yield build(rest, own, shared)

    return Kernel(buffers, body, BLOCKS, BLOCK_SIZE, simpler)


def kernel(rng: random.Random) -> Kernel:
    count, share_back = rng.randint(3, 6), rng.choice((0, 0.3, 0.5))
    blocks = [
        Block(
            rng.choice(list(STEPS)),
            rng.choice(("own", "own", "own", "shared")),
            rng.randrange(6),
            rng.randint(0, at) if rng.random() < share_back else rng.randint(at + 1, count),
            rng.choice((at + 1, rng.randint(at + 1, count))),
            rng.random() < 0.5,
        )
        for at in range(count)
    ]
    own = [rng.randrange(1 << 16) for _ in range(BLOCKS * BLOCK_SIZE)]
    return build(blocks, own, [rng.randrange(1 << 16) for _ in range(BLOCKS)])
