"""Masked, permuted, broadcast and strided n-D vector operations, with every reduction kind."""

from __future__ import annotations

import random

from ...kernel import Kernel
from . import memory, reductions, shapes
from .graph import Graph, Unordered, assemble


def family(rng: random.Random) -> Kernel | None:
    g = Graph(rng)
    try:
        value = rng.choice(memory.LOADS)(g) if g.chance(0.4) else g.input(g.shape(0))
        for _ in range(rng.choice((0, 1, 1, 2, 2, 3, 4))):
            if value.shape is None:
                value = shapes.broadcast(g, value)
            g.pool.append(value)
            value = rng.choice(rng.choice((shapes.STEPS, reductions.STEPS)))(g, value)
        if value.shape is not None and g.chance(0.3):
            value = rng.choice(memory.STORES)(g, value)
    except Unordered:
        return None
    return assemble(value)
