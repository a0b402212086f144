#!/usr/bin/env python3
"""Measures the emulator against scalar C, with observers, on two cores and on a large grid.

usage: emulator.py BUILD_DIR
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import gen_gemm
import measure
from measure import Command, Sample

SOURCES = Path(__file__).resolve().parent / "emulator"
CHIPS = ["gfx942", "gfx1100"]
# How many launches of each kernel are timed.
KERNELS = {"matmul": 6, "mandelbrot": 4, "saxpy": 80}
# A launch is short, so a neighbour on the machine disturbs more of them.
PAIRS = 11


@dataclass(frozen=True)
class Program:
    """A kernel's program, with values for the constants in its `main`."""

    build: Path
    work: Path
    kernel: str
    chip: str
    flags: tuple[str, ...] = ()
    threads: int = 1

    def command(self, **constants: int) -> Command:
        if self.kernel == "gemm":
            text = gen_gemm.program(is_mfma=self.chip.startswith("gfx9"))
        else:
            text = (SOURCES / f"{self.kernel}.mlir").read_text()
        for name, value in constants.items():
            text, count = re.subn(rf"(%{name} = arith.constant) \d+", rf"\1 {value}", text)
            assert count == 1, name
        path = self.work / f"{self.kernel}.mlir"
        path.write_text(text)
        runner = self.build / "bin" / "mlir-rocm-runner"
        return [runner, path, "--device=emulator", f"--chip={self.chip}", *self.flags]

    def run(self, **constants: int) -> Sample:
        return measure.run(self.command(**constants), {"HSACO_EMULATOR_THREADS": str(self.threads)})

    def launches(self, count: int) -> Sample:
        return without(self.run(repeats=count + 1), self.run(repeats=1))


def without(whole: Sample, start: Sample) -> Sample:
    """Leave out the time to start, compile, fill the inputs and launch once."""
    return Sample(whole.wall - start.wall, whole.cpu - start.cpu, whole.peak)


def compile_peers(work: Path) -> Path:
    scalar = ["-O2", "-fno-vectorize", "-fno-slp-vectorize", "-ffp-contract=off"]
    subprocess.run(["clang-22", *scalar, SOURCES / "peers.c", "-o", work / "peers"], check=True)
    return work / "peers"


def against_c(program: Program, peers: Path) -> list[str]:
    """The GEMM's figures are for whole runs with one launch, start-up included."""
    count = KERNELS.get(program.kernel)

    def time(variant: Program) -> Sample:
        return variant.launches(count) if count else variant.run(repeats=1)

    def time_peer() -> Sample:
        once = measure.run(peer(1))
        return without(measure.run(peer(count + 1)), once) if count else once

    def cost_of(flag: str) -> str:
        observed = replace(program, flags=(flag,))
        return f"{measure.compare(lambda: time(observed), lambda: time(program)).ratio.cpu:.2f}"

    def peer(repeats: int) -> Command:
        return [peers, program.kernel, str(repeats)]

    if subprocess.check_output(program.command(repeats=2)) != subprocess.check_output(peer(2)):
        raise SystemExit(f"error: {program.kernel} on {program.chip} differs from its C twin")
    speed = measure.compare(lambda: time(program), time_peer, PAIRS if count else 3)
    return [
        program.kernel,
        program.chip,
        f"{1000 * speed.ours.cpu / (count or 1):.1f}",
        f"{1000 * speed.peer.cpu / (count or 1):.1f}",
        f"{speed.ratio.cpu:.2f}",
        cost_of("--check"),
        cost_of("--profile=/dev/null"),
        f"{speed.ours.peak:.0f}",
    ]


def scaling(program: Program) -> list[str]:
    # Long enough that the noise in start-up, which is subtracted, counts for little.
    count = 30
    stats = subprocess.run([*program.command(), "--stats"], check=True, capture_output=True)
    instructions = int(re.findall(rb"instructions: (\d+)", stats.stderr)[0])
    two = replace(program, threads=2)
    cores = measure.compare(lambda: program.launches(count), lambda: two.launches(count), PAIRS)
    grid = measure.compare(
        lambda: two.run(blocks=1_000_000, rounds=1), lambda: two.run(blocks=1000, rounds=1)
    )
    has_two_cores = len(os.sched_getaffinity(0)) > 1
    return [
        program.chip,
        f"{count * instructions / cores.ours.cpu / 1e6:.0f}",
        f"{cores.ratio.wall:.2f}" if has_two_cores else "only one core here",
        f"{grid.ours.peak:.0f} / {grid.peer.peak:.0f}",
    ]


def main(build: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        peers = compile_peers(work)
        measure.print_table(
            ["Kernel", "Chip", "CPU ms", "Scalar C ms", "Over C"]
            + ["`--check` over plain", "`--profile` over plain", "Peak MiB"],
            [
                against_c(Program(build, work, k, chip), peers)
                for k in [*KERNELS, "gemm"]
                for chip in CHIPS
            ],
        )
        measure.print_table(
            ["Chip", "M wave-instructions/s on a core", "Two cores over one"]
            + ["Peak MiB with 1,000,000 / 1,000 workgroups"],
            [scaling(Program(build, work, "arithmetic", chip)) for chip in CHIPS],
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
