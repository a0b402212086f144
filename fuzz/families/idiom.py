"""An idiom is a few operations in a shape that a compiler's combines look for."""

from __future__ import annotations

from collections.abc import Callable

from ..builder import Builder
from ..expression import Node

Idiom = Callable[[Builder], Node]

# The idioms without control flow, of every family.
STRAIGHT: list[Idiom] = []


def straight(*idioms: Idiom) -> list[Idiom]:
    STRAIGHT.extend(idioms)
    return list(idioms)
