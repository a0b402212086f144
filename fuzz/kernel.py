"""What a family makes: the text of a kernel, its memory, and what it must leave there."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from .bits import FRACTION_BITS, Bits, decode, width_of


@dataclass
class Buffer:
    """An argument of the kernel: a memref with a static shape and the identity layout.

    The arrays have the memref's shape and hold bit patterns; an i1 takes a byte. A buffer
    without `expected` is not compared. Any NaN may stand for an expected one.
    """

    name: str
    element: str
    initial: Bits
    expected: Bits | None = None

    @property
    def memref(self) -> str:
        return f"memref<{''.join(f'{size}x' for size in self.initial.shape)}{self.element}>"

    @property
    def storage(self) -> str:
        return f"u{(width_of(self.element) + 7) // 8}"

    def difference(self, found: Bits) -> str:
        """Describes the first wrong element, if there is one."""
        if self.expected is None:
            return ""
        wrong = found != self.expected
        if self.element in FRACTION_BITS and wrong.any():
            is_nan = [np.isnan(decode(bits, self.element)) for bits in (found, self.expected)]
            wrong &= ~(is_nan[0] & is_nan[1])
        if not wrong.any():
            return ""
        at = tuple(np.argwhere(wrong)[0].tolist())
        return (
            f"%{self.name}{list(at)} is {int(found[at]):#x}, not {int(self.expected[at]):#x}"
            f" ({wrong.sum()} of {wrong.size} wrong)"
        )


@dataclass
class Kernel:
    """`body` may use the buffers, and the indices %block and %thread, which counts over the grid.

    Threads do not communicate, so that the host can run them one after another.
    """

    buffers: list[Buffer]
    body: list[str]
    blocks: int
    block_size: int
    # Smaller kernels that may have the same fault, the most promising first.
    simpler: Callable[[], Iterable[Kernel]] = tuple

    @property
    def arguments(self) -> str:
        return ", ".join(f"%{buffer.name}: {buffer.memref}" for buffer in self.buffers)

    def gpu_func(self, name: str) -> str:
        return "\n".join(
            [
                f"gpu.func @{name}({self.arguments}) kernel",
                f"    attributes {{known_block_size = array<i32: {self.block_size}, 1, 1>}} {{",
                "  %block = gpu.block_id x",
                "  %thread = gpu.global_id x",
                *(f"  {line}" for line in self.body),
                "  gpu.return\n}",
            ]
        )

    def host_func(self, name: str) -> str:
        return "\n".join(
            [
                f"func.func @{name}({self.arguments}) attributes {{no_inline}} {{",
                f"  affine.for %thread = 0 to {self.blocks * self.block_size} {{",
                f"    %block = affine.apply affine_map<(t) -> (t floordiv {self.block_size})>"
                "(%thread)",
                *(f"    {line}" for line in self.body),
                "  }\n  return\n}",
            ]
        )
