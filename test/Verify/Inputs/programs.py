"""Runs each program of a folder with --verify: programs.py FOLDER [FLAG...]

It must pass with every launch verified or, with the workarounds off, blame the toolchain exactly
if it prints something wrong and nothing was left out.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

folder, *flags = sys.argv[1:]
may_be_wrong = "--avoid-miscompiles=false" in flags
failures, judged = [], 0
with tempfile.TemporaryDirectory() as reproducers:
    for path in sorted(Path(folder).glob("*.mlir")):
        # The verifier starts from what the front end has made of tensors.
        if may_be_wrong and "tensor<" in path.read_text():
            continue
        command = ["mlir-rocm-runner", path, "--device=emulator", "--compile-timeout=5", *flags]
        environment = {**os.environ, "TMPDIR": reproducers}
        # Without its workaround a program may crash the compiler.
        if may_be_wrong:
            environment.pop("HSACO_CRASH_LOG", None)
        else:
            command.remove("--compile-timeout=5")
        result = subprocess.run(
            [*command, "--verify"], capture_output=True, text=True, env=environment
        )
        is_caught = "the fault is the toolchain's" in result.stderr
        is_skipped = "not verified" in result.stderr
        is_open = is_skipped or "left out" in result.stderr
        if may_be_wrong:
            # The verifier sees neither the host's code nor a compile that fails.
            is_judged = "verified" in result.stderr and "verified 0 launches" not in result.stderr
            judged += is_caught
            if "the mistake is in" not in result.stderr and not (is_judged and not is_open):
                continue
        else:
            judged += 1
        right = result.stdout == path.with_suffix(".expected").read_text()
        if result.returncode or is_skipped or not right:
            failures.append(f"{path.name}: {result.stdout}{result.stderr}")
assert judged
sys.exit("\n".join(failures) or 0)
