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
Timer = Callable[[], Sample]


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.bin, self.scratch = build / "bin", scratch
        self.peer = Stock(build, scratch)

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
        f"{ours.peak:.0f} / {peer.peak:.0f} MiB",
    ]


def against_stock(bench: Bench) -> dict[str, Comparison]:
    results = {}
    for name, pairs in [("one", 21), ("many", 5), ("fat", 7), ("big", 7)]:
        source = bench.workload(name)
        results[name] = compare(bench.ours(source), bench.stock(source), pairs)
    many = bench.workload("many")
    cached = bench.ours(many, f"--cache-dir={bench.scratch / 'cache'}")
    cached()
    results["many, cache warm"] = compare(cached, bench.stock(many))
    results["many, as a pass"] = compare(bench.as_pass(many), bench.stock(many))
    return results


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
    header = ["Workload", "Ours", "Stock", "Ratio", "Peak memory, ours / stock"]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(build, Path(scratch))
        results = against_stock(bench)
        rows = [row(name, result) for name, result in results.items()]
        print_table(header, rows + [row("saxpy: run, against compile only", first_result(bench))])
        print_table(["Workload", "Ours", "Over the default size", header[-1]], scaling(bench))
    ratios = {name: result.ratio.wall for name, result in results.items()}
    (build / "compile-time.svg").write_text(chart.bars("Compile time over stock MLIR's", ratios))


if __name__ == "__main__":
    main()
