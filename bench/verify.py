#!/usr/bin/env python3
"""Measures what --verify costs, over the emulator alone.

usage: verify.py BUILD_DIR
"""

from __future__ import annotations

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import emulator
import measure

PAIRS = 3


def cost(program: emulator.Program, count: int) -> list[str]:
    """The emulator is timed over `count` launches, since one is too short."""

    def emulated() -> measure.Sample:
        total = program.launches(count)
        return measure.Sample(total.wall / count, total.cpu / count, total.peak)

    verified = replace(program, flags=("--verify",))
    result = measure.compare(lambda: verified.launches(1), emulated, PAIRS)
    return [
        program.kernel,
        f"{1000 * result.ours.cpu:.0f}",
        f"{1000 * result.peer.cpu:.1f}",
        f"{result.ratio.cpu:.0f}",
        f"{result.ours.cpu / result.ours.wall:.1f}",
        f"{result.ours.peak:.0f} / {result.peer.peak:.0f}",
    ]


def main(build: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure.print_table(
            ["Kernel", "CPU ms", "Emulator alone", "Over that", "Cores used"]
            + ["Peak MiB, with / without"],
            [
                cost(emulator.Program(build, Path(folder), kernel, "gfx942"), count)
                for kernel, count in {**emulator.KERNELS, "arithmetic": 6}.items()
            ],
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
