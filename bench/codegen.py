#!/usr/bin/env python3
"""Compare the generated code with stock MLIR's and with tuned HIP, as Markdown tables."""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import print_table
from stock import Stock

BENCH = Path(__file__).resolve().parent

# What stock MLIR needs ahead of its passes for a gpu.module.
STOCK_PREPARATION = [
    "--gpu-launch-sink-index-computations",
    "--gpu-kernel-outlining",
    "--convert-vector-to-scf=full-unroll",
    "--convert-vector-to-llvm",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
]


@dataclass(frozen=True)
class Cost:
    """Of all kernels in a program: instructions in total, the rest at most."""

    instructions: int
    vgprs: int
    scratch: int
    kernarg_bytes: int

    def exceeds(self, other: Cost) -> bool:
        return (
            self.instructions > other.instructions
            or self.vgprs > other.vgprs
            or self.scratch > other.scratch
        )

    def __str__(self) -> str:
        return f"{self.instructions} / {self.vgprs} / {self.scratch}"


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


def code_objects(mlir: bytes) -> list[bytes]:
    def unescape(match: re.Match[bytes]) -> bytes:
        return b"\\" if match[1] == b"\\" else bytes.fromhex(match[1].decode())

    texts = re.findall(rb'"(\\7FELF[^"]*)"', mlir)
    return [re.sub(rb"\\(\\|[0-9A-F]{2})", unescape, text) for text in texts]


def count_instructions(disassembly: str) -> int:
    """Leave out the padding that follows each function."""
    count = 0
    for function in disassembly.split(">:\n")[1:]:
        mnemonics = re.findall(r"^\t([a-z]\w+)", function, re.M)
        while mnemonics and mnemonics[-1] in ("s_nop", "s_code_end"):
            mnemonics.pop()
        count += len(mnemonics)
    return count


class Compilers:
    def __init__(self, build: Path, peer: Stock, chip: str) -> None:
        self.build, self.peer, self.llvm, self.chip = build, peer, peer.llvm, chip

    def measure(self, objects: list[bytes]) -> Cost:
        instructions, notes = 0, ""
        for blob in objects:
            with tempfile.NamedTemporaryFile() as file:
                file.write(blob)
                file.flush()
                disassembly = run(self.llvm / "llvm-objdump", "-d", file.name).decode()
                instructions += count_instructions(disassembly)
                notes += run(self.llvm / "llvm-readelf", "--notes", file.name).decode()

        def most(key: str) -> int:
            return max(int(value) for value in re.findall(rf"\.{key}: +(\d+)", notes))

        return Cost(
            instructions,
            most("vgpr_count"),
            most("private_segment_fixed_size"),
            most("kernarg_segment_size"),
        )

    def ours(self, program: Path, flag: str, options: str = "") -> Cost:
        output = run(self.build / "bin/hsaco-opt", program, f"--{flag}=chip={self.chip} {options}")
        return self.measure(code_objects(output))

    def stock(self, program: Path) -> Cost | None:
        """None if stock MLIR cannot compile the program."""
        try:
            prepared = run(self.llvm / "mlir-opt", program, *STOCK_PREPARATION)
            output = run(*self.peer.command(self.chip), stdin=prepared)
        except subprocess.CalledProcessError:
            return None
        return self.measure(code_objects(output))

    def hip(self, source: Path) -> Cost:
        flags = "-x hip -O2 -nogpuinc -nogpulib --cuda-device-only --no-gpu-bundle-output"
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "kernel.hsaco")
            target = [f"--offload-arch={self.chip}", "-mcode-object-version=5"]
            run(self.llvm / "clang", *flags.split(), *target, source, "-o", output)
            return self.measure([output.read_bytes()])


def compare_with_hip(compilers: Compilers) -> None:
    rows = []
    for source in sorted(BENCH.glob("codegen/*.hip")):
        program = source.with_suffix(".mlir")
        hip, stock = compilers.hip(source), compilers.stock(program)
        ours = compilers.ours(program, "gpu-lower-to-hsaco-pipeline")
        kernargs = ", ".join(str(cost.kernarg_bytes) for cost in (hip, ours, stock) if cost)
        ratio = f"{ours.instructions / hip.instructions:.2f}"
        rows.append([source.stem, str(hip), str(ours), ratio, str(stock or "fails"), kernargs])
    header = ["Kernel", "Tuned HIP", "Pipeline", "Ratio", "Stock", "Kernarg bytes (same order)"]
    print_table(header, rows)


def compare_with_stock(compilers: Compilers, folder: Path) -> None:
    rows = []
    for program in sorted(folder.glob("*.mlir")):
        stock = compilers.stock(program)
        flags = ["gpu-to-hsaco", "gpu-lower-to-hsaco-pipeline"]
        costs = [compilers.ours(program, flag) for flag in flags]
        cells = [f"**{cost}**" if stock and cost.exceeds(stock) else str(cost) for cost in costs]
        rows.append([program.stem, str(stock or "fails"), *cells])
    print_table(["Program", "Stock", "`gpu-to-hsaco`", "Pipeline"], rows)


def cost_of_workarounds(compilers: Compilers, folder: Path) -> None:
    def instructions(options: str) -> int:
        costs = (compilers.ours(path, "gpu-to-hsaco", options) for path in folder.glob("*.mlir"))
        return sum(cost.instructions for cost in costs)

    with_them, without = instructions(""), instructions("avoid-miscompiles=false")
    print_table(
        ["Instructions with the workarounds", "Without", "Ratio"],
        [[str(with_them), str(without), f"{with_them / without:.3f}"]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--chip", default="gfx942")
    parser.add_argument("--programs", type=Path, default=BENCH.parent / "test/Programs")
    args = parser.parse_args()
    print(f"Instructions / VGPRs / scratch bytes on {args.chip}. Bold is more than stock.\n")
    with tempfile.TemporaryDirectory() as scratch:
        compilers = Compilers(args.build, Stock(args.build, Path(scratch)), args.chip)
        compare_with_hip(compilers)
        compare_with_stock(compilers, args.programs)
        cost_of_workarounds(compilers, args.programs)


if __name__ == "__main__":
    main()
