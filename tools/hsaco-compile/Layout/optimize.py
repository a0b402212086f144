"""Lay out hsaco-compile's code with BOLT, by a profile of sample compiles.

The profile is recorded once. It fits later links too, since nearly all of the code is LLVM's.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CDNA, BOTH = "gfx942", "gfx942,gfx1100"
WORKLOADS = [("sweep", 12, CDNA), ("many", 30, BOTH), ("fat", 30, BOTH), ("big", 24, CDNA)]
# The instrumented program stops at a name that does not fit its buffer.
LONGEST_NAME = 3000
LAYOUT = [
    "--lite",
    "--reorder-blocks=ext-tsp",
    "--reorder-functions=cdsort",
    "--split-functions",
    "--split-all-cold",
]


def run(*command: str | Path, **variables: str | Path) -> bytes:
    environment = {key: os.environ[key] for key in os.environ if not key.startswith("HSACO_")}
    return subprocess.run(
        command, check=True, capture_output=True, env=environment | variables
    ).stdout


class Recorder:
    def __init__(self, llvm: Path, preload: Path, scratch: Path) -> None:
        self.llvm, self.preload, self.scratch = llvm, preload, scratch
        self.samples = {ROOT / "examples/saxpy.mlir": BOTH}
        for name, size, chips in WORKLOADS:
            text = run(sys.executable, "-B", ROOT / "bench/gen_workload.py", name, f"-n{size}")
            (sample := scratch / f"{name}.mlir").write_bytes(text)
            self.samples[sample] = chips

    def compile_samples(self, compiler: Path, **variables: Path) -> None:
        output = f"--output-dir={self.scratch / 'objects'}"
        # The loader splits LD_PRELOAD at spaces, which the folder's name may have.
        loader = {"LD_PRELOAD": self.preload.name, "LD_LIBRARY_PATH": str(self.preload.parent)}
        for sample, chips in self.samples.items():
            run(compiler, sample, f"--chip={chips}", output, **loader, **variables)

    def reached_functions(self, compiler: Path) -> list[str]:
        """Instrumenting only these takes a quarter of the memory and time."""
        names = {}
        table = run(self.llvm / "llvm-nm", "--defined-only", "--format=sysv", compiler).decode()
        for name, address, kind in re.findall(r"(?m)^(\S+) *\|(\w+)\| +(\w) +\| +FUNC", table):
            # BOLT numbers the local functions of one name.
            names[int(address, 16)] = name + "/1" * kind.islower()
        entries, reached = self.scratch / "entries", self.scratch / "reached"
        entries.write_bytes(array("Q", sorted(names)))
        self.compile_samples(compiler, HSACO_ENTRIES=entries, HSACO_REACHED=reached)
        return sorted({names[address] for address in array("Q", reached.read_bytes())})

    def record(self, compiler: Path) -> bytes:
        functions, instrumented = self.scratch / "functions", self.scratch / "instrumented"
        names = self.reached_functions(compiler)
        functions.write_text("".join(f"{name}\n" for name in names if len(name) < LONGEST_NAME))
        run(
            *(self.llvm / "llvm-bolt", compiler, "-o", instrumented, "--instrument"),
            f"--funcs-file-no-regex={functions}",
            f"--instrumentation-file={self.scratch / 'counts'}",
            "--instrumentation-file-append-pid",
        )
        self.compile_samples(instrumented)
        return run(self.llvm / "merge-fdata", *self.scratch.glob("counts.*"))


def optimize(compiler: Path, profile: Path, llvm: Path, preload: Path) -> None:
    with tempfile.TemporaryDirectory(dir=profile.parent) as folder:
        result = Path(folder, "result")
        if not profile.exists():
            print(f"Recording a profile of {compiler.name}, once", flush=True)
            result.write_bytes(Recorder(llvm, preload, Path(folder)).record(compiler))
            result.replace(profile)
        run(llvm / "llvm-bolt", compiler, "-o", result, f"--data={profile}", *LAYOUT)
        result.replace(compiler)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", type=Path, help="is replaced")
    parser.add_argument("--profile", type=Path, required=True, help="is made if it is missing")
    parser.add_argument("--llvm", type=Path, required=True, help="the folder of LLVM's tools")
    parser.add_argument("--preload", type=Path, required=True, help="built from Preload.cpp")
    args = parser.parse_args()
    try:
        optimize(args.compiler, args.profile, args.llvm, args.preload)
    except subprocess.CalledProcessError as error:
        # The compiler works without, so a machine that is short of memory can still build it.
        complaint = error.stderr.decode(errors="replace")
        print(f"{complaint}warning: {args.compiler.name} stays as it was linked: {error}")


if __name__ == "__main__":
    main()
