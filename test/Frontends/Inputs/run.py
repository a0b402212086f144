"""Run every program on the given chip, if it suits that, and compare its output."""

import re
import subprocess
import sys
from pathlib import Path

chip, *flags = sys.argv[1:]
programs = sorted(Path(__file__).parent.parent.glob("*.mlir"))
assert programs
failures = []
for path in programs:
    header = dict(re.findall(r"^// (CHIPS|FLAGS): (.*)", path.read_text(), re.M))
    if chip not in header.get("CHIPS", chip).split(","):
        continue
    command = ["mlir-rocm-runner", path, "--device=emulator", f"--chip={chip}", *flags]
    result = subprocess.run(
        command + header.get("FLAGS", "").split(), capture_output=True, text=True
    )
    is_right = result.stdout == path.with_suffix(".expected").read_text()
    if result.returncode or not is_right or "not verified" in result.stderr:
        failures.append(f"{path.name}: exit {result.returncode}\n{result.stdout}{result.stderr}")
sys.exit("\n".join(failures) or 0)
