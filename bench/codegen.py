#!/usr/bin/env python3
"""Compare the generated code with stock MLIR's and with tuned HIP, as Markdown tables."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent

# What stock MLIR needs ahead of the passes in stock.sh.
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
    # Stock MLIR writes version 6 unless told otherwise; both sides use 5.
    environment = {**os.environ, "ABI": "500"}
    return subprocess.run(
        command, input=stdin, capture_output=True, check=True, env=environment
    ).stdout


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
    def __init__(self, build: Path, device_libs: Path, chip: str) -> None:
        self.build, self.device_libs, self.chip = build, device_libs, chip
        llvm_bin = os.environ.get("LLVM_BIN") or run("llvm-config-22", "--bindir").decode()
        self.llvm = Path(llvm_bin.strip())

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

    def ours(self, program: Path, flag: str) -> Cost:
        output = run(self.build / "bin/hsaco-opt", program, f"--{flag}=chip={self.chip}")
        return self.measure(code_objects(output))

    def stock(self, program: Path) -> Cost | None:
        """None if stock MLIR cannot compile the program."""
        try:
            prepared = run(self.llvm / "mlir-opt", program, *STOCK_PREPARATION)
            output = run(BENCH / "stock.sh", "-", self.chip, self.device_libs, "-", stdin=prepared)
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


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))


def compare_with_hip(compilers: Compilers) -> None:
    print_header("Kernel", "Tuned HIP", "Pipeline", "Ratio", "Stock", "Kernarg bytes (same order)")
    for source in sorted(BENCH.glob("codegen/*.hip")):
        program = source.with_suffix(".mlir")
        hip, stock = compilers.hip(source), compilers.stock(program)
        ours = compilers.ours(program, "gpu-lower-to-hsaco-pipeline")
        kernargs = ", ".join(str(cost.kernarg_bytes) for cost in (hip, ours, stock) if cost)
        ratio = f"{ours.instructions / hip.instructions:.2f}"
        print_row(source.stem, hip, ours, ratio, stock or "fails", kernargs)


def compare_with_stock(compilers: Compilers, folder: Path) -> None:
    print_header("Program", "Stock", "`gpu-to-hsaco`", "Pipeline")
    for program in sorted(folder.glob("*.mlir")):
        stock = compilers.stock(program)
        costs = [compilers.ours(program, f) for f in ("gpu-to-hsaco", "gpu-lower-to-hsaco-pipeline")]
        cells = [f"**{cost}**" if stock and cost.exceeds(stock) else cost for cost in costs]
        print_row(program.stem, stock or "fails", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--chip", default="gfx942")
    parser.add_argument("--programs", type=Path, default=BENCH.parent / "test/Programs")
    args = parser.parse_args()
    lit_config = (args.build / "test/lit.site.cfg.py").read_text()
    device_libs = re.search(r'device_libs_dir = r?"(.+)"', lit_config)
    if not device_libs:
        parser.error(f"{args.build} was built without ROCm")
    compilers = Compilers(args.build, Path(device_libs[1]), args.chip)

    print(f"Instructions / VGPRs / scratch bytes on {args.chip}. Bold is more than stock.\n")
    compare_with_hip(compilers)
    print()
    compare_with_stock(compilers, args.programs)


if __name__ == "__main__":
    main()
