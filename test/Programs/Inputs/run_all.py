"""Run every program with the given runner flags, and compare its output."""

import subprocess
import sys
from pathlib import Path

programs = sorted(Path(__file__).parent.parent.glob("*.mlir"))
assert programs
failures = []
for path in programs:
    command = ["mlir-rocm-runner", path, *sys.argv[1:]]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    if result.returncode or result.stdout != path.with_suffix(".expected").read_text():
        failures.append(f"{path.name}: exit {result.returncode}\n{result.stdout}{result.stderr}")
sys.exit("\n".join(failures) or 0)
