"""HIP and OpenCL kernels from clang give what the same C gives on the CPU."""

import argparse
import array
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

SOURCE = str(Path(__file__).with_name("workloads.c"))
THREADS, BLOCK = 256, 128
LANGUAGES = {
    "HIP": lambda chip: [
        "-xhip",
        "--offload-device-only",
        "--no-gpu-bundle-output",
        "-nogpuinc",
        f"--offload-arch={chip}",
    ],
    "OpenCL": lambda chip: [
        "-xcl",
        "-cl-std=CL2.0",
        "-cl-fp32-correctly-rounded-divide-sqrt",
        "--target=amdgcn-amd-amdhsa",
        f"-mcpu={chip}",
    ],
}


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=600).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--everywhere", action="store_true", help="every build on every target")
    args = parser.parse_args()
    builds = list(itertools.product(range(4), LANGUAGES))
    pairs = (
        itertools.product(harness.TARGETS, builds)
        if args.everywhere
        else zip(harness.TARGETS * 2, itertools.cycle(builds[::-1] + builds[:3]))
    )
    runs = failures = 0
    with tempfile.TemporaryDirectory() as folder:
        run("clang", "-O1", "-ffp-contract=off", SOURCE, "-lm", "-o", f"{folder}/reference")
        wanted = array.array("Q", run(f"{folder}/reference"))
        for (chip, wave), (level, language) in pairs:
            # Every other build also has its arguments preloaded, on the chips that can.
            run(
                "clang",
                *LANGUAGES[language](chip),
                "-nogpulib",
                "-w",
                f"-O{level}",
                "-ffp-contract=off",
                "-mwavefrontsize64" if wave == 64 else "-mno-wavefrontsize64",
                "-mllvm",
                f"-amdgpu-kernarg-preload-count={level % 2 * 16}",
                SOURCE,
                "-o",
                f"{folder}/run.hsaco",
            )
            run(
                "mlir-rocm-runner",
                f"{folder}/run.hsaco",
                "--device=emulator",
                "--check",
                "--kernel=run",
                f"--grid={THREADS // BLOCK}",
                f"--block={BLOCK}",
                f"--arg={len(wanted)}xi64=0",
                f"--save=0={folder}/out.npy",
            )
            # The header of a .npy file ends at its first newline.
            got = array.array("Q", Path(folder, "out.npy").read_bytes().split(b"\n", 1)[1])
            wrong = [
                divmod(i, len(wanted) // THREADS) for i in range(len(wanted)) if got[i] != wanted[i]
            ]
            runs, failures = runs + 1, failures + bool(wrong)
            if wrong:
                print(f"{language} -O{level} on {chip}, wave{wave}: (thread, slot) {wrong[:5]}")
    print(f"{runs} builds compared, {failures} wrong")
    sys.exit(1 if failures else 0)


main()
