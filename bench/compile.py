"""Compile time and memory of our tools over stock mlir-opt's."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import chart
from measure import Comparison, Sample, compare, print_table, run
from stock import Stock

HERE = Path(__file__).resolve().parent
CHIP = "gfx942"
GROWTH = [
    ("branches", 400, 4000),
    ("cases", 100, 1000),
    ("chain", 50, 500),
    ("reductions", 20, 200),
    ("masked", 50, 500),
    ("contract", 16, 32),
]
Timer = Callable[[], Sample]


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.bin, self.scratch = build / "bin", scratch
        self.peer = Stock(build, scratch)

    def growth(self, kind: str, size: int) -> Path:
        path = self.scratch / f"{kind}{size}.mlir"
        command = [sys.executable, str(HERE / "gen_growth.py"), kind, str(size)]
        path.write_bytes(subprocess.check_output(command))
        return path

    def workload(self, name: str, size: int | None = None) -> Path:
        path = self.scratch / f"{name}{size or ''}.mlir"
        command = [sys.executable, str(HERE / "gen_workload.py"), name]
        path.write_bytes(subprocess.check_output(command + (["-n", str(size)] if size else [])))
        return path

    def stock(self, source: Path, first_passes: str = "") -> Timer:
        command = self.peer.command(CHIP, first_passes)
        return lambda: run([*command, source, "-o", self.scratch / "stock.mlir"])

    def ours(self, source: Path, *flags: str) -> Timer:
        output = f"--output-dir={self.scratch / source.stem}"
        return lambda: run([self.bin / "hsaco-compile", source, f"--chip={CHIP}", output, *flags])

    def from_python(self, source: Path) -> Timer:
        """On one core. It waits for its compiler's process, whose time then counts too."""
        script = (
            "import hsaco, os, re, sys; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
            "for text in re.findall(r'(?ms)^( *gpu.module .*?^  })', open(sys.argv[1]).read()):\n"
            f"    hsaco.compile(text, chip='{CHIP}')"
        )
        package = {"PYTHONPATH": str(self.bin.parent / "python")}
        return lambda: run([sys.executable, "-B", "-c", script, source], package)

    def as_pass(self, source: Path) -> Timer:
        output = self.scratch / "ours.mlir"
        return lambda: run(
            [self.bin / "hsaco-opt", source, f"--gpu-to-hsaco=chip={CHIP}", "-o", output]
        )


def row(name: str, result: Comparison) -> list[str]:
    ours, peer, ratio = result.ours, result.peer, result.ratio
    return [
        name,
        f"{ours.wall:.3f} s",
        f"{peer.wall:.3f} s",
        f"{ratio.wall:.3f}",
        f"{ratio.cpu:.3f}",
        f"{ours.peak:.0f} / {peer.peak:.0f} MiB",
    ]


def against_stock(bench: Bench) -> dict[str, Comparison]:
    results = {}
    for name, pairs in [("sweep", 5), ("many", 5), ("fat", 7), ("big", 7), ("one", 21)]:
        source = bench.workload(name)
        results[name] = compare(bench.ours(source), bench.stock(source), pairs)
    many = bench.workload("many")
    cached = bench.ours(many, f"--cache-dir={bench.scratch / 'cache'}")
    cached()
    variants = {
        "cache warm": cached,
        "as a pass": bench.as_pass(many),
        "from Python": bench.from_python(many),
    }
    for name, timer in variants.items():
        results[f"many, {name}"] = compare(timer, bench.stock(many), pairs=3)
    return results


def cliffs(bench: Bench) -> list[list[str]]:
    rows = []
    for kind, small, large in GROWTH:
        timers = (bench.ours(bench.growth(kind, size)) for size in (large, small))
        result = compare(next(timers), next(timers), pairs=3)
        sizes, ours, ratio = f"{kind} {large} over {small}", result.ours, result.ratio
        costs = f"{ours.cpu:.2f} s", f"{ratio.cpu:.1f}", f"{ours.peak:.0f} MiB", f"{ratio.peak:.1f}"
        rows.append([sizes, *costs])
    return rows


def scaling(bench: Bench) -> list[list[str]]:
    rows = []
    for name, size in [("many", 2000), ("fat", 1000), ("big", 256)]:
        large = bench.workload(name, size)
        result = compare(bench.ours(large), bench.ours(bench.workload(name)), pairs=3)
        # Stock does not finish the large `big`.
        stock = "" if name == "big" else f" / {bench.stock(large)().peak:.0f}"
        rows.append(
            [
                f"{name} -n {size}",
                f"{result.ours.wall:.2f} s",
                f"{result.ratio.wall:.1f}",
                f"{result.ours.peak:.0f}{stock} MiB",
            ]
        )
    return rows


def first_result(bench: Bench) -> Comparison:
    saxpy = HERE.parent / "examples/saxpy.mlir"
    return compare(
        lambda: run([bench.bin / "mlir-rocm-runner", saxpy, "--device=emulator"]),
        bench.stock(saxpy, "gpu-kernel-outlining,"),
        pairs=21,
    )


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    header = ["Workload", "Ours", "Stock", "Wall ratio", "CPU ratio", "Peak memory, ours / stock"]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(build, Path(scratch))
        results = against_stock(bench)
        rows = [row(name, result) for name, result in results.items()]
        print_table(header, rows + [row("saxpy: run, against compile only", first_result(bench))])
        print_table(["Workload", "Ours", "Over the default size", header[-1]], scaling(bench))
        print_table(["Kernel", "CPU time", "Ratio", "Peak memory", "Ratio"], cliffs(bench))
    ratios = {name: result.ratio.wall for name, result in results.items()}
    (build / "compile-time.svg").write_text(chart.bars("Compile time over stock MLIR's", ratios))


if __name__ == "__main__":
    main()
