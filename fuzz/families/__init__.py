"""The families of kernels. Each makes a kernel from a random source, or None to be asked again."""

from __future__ import annotations

import random
from collections.abc import Callable

from ..builder import Builder
from ..expression import walk
from ..kernel import Kernel
from . import (
    branches,
    bytes_and_halves,
    carries,
    control_flow,
    floats,
    lanes,
    logic,
    narrow,
    recurrences,
    selects,
    vectors,
)
from .idiom import STRAIGHT, Idiom

Family = Callable[[random.Random], Kernel | None]

# Larger kernels cost more than they find.
MOST_NODES = 80


def chain(idioms: list[Idiom]) -> Family:
    """One of `idioms`, at times fed by any other idiom, or feeding one."""

    def family(rng: random.Random) -> Kernel | None:
        b = Builder(rng)
        steps = [rng.choice(idioms)]
        for _ in range(b.one_of(0, 0, 0, 1, 1, 2)):
            steps.insert(b.one_of(0, len(steps)), rng.choice(b.one_of(idioms, STRAIGHT)))
        results = [b.keep(step(b)) for step in steps]
        nodes = walk(results)
        if len(nodes) > MOST_NODES:
            return None
        used = {operand for node in nodes for operand in node.operands}
        return b.finish(*(result for result in results if result not in used))

    return family


FAMILIES: dict[str, Family] = {
    "narrow": chain(narrow.IDIOMS),
    "bytes": chain(bytes_and_halves.IDIOMS),
    "carries": chain(carries.IDIOMS),
    "logic": chain(logic.IDIOMS),
    "floats": chain(floats.IDIOMS),
    "selects": chain(selects.IDIOMS),
    "lanes": chain(lanes.IDIOMS),
    "loops": chain(control_flow.IDIOMS),
    "recurrences": chain([recurrences.reduced_in_loop]),
    "vectors": vectors.family,
    "branches": branches.kernel,
}
