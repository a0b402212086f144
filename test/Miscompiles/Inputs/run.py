"""Run every program with the given runner flags, and compare its output.

With --avoid-miscompiles=false each must instead go wrong, which shows that its
workaround is still needed. A line `// NO WORKAROUND` exempts a program from that.
Without --chip, a program runs with the flags of its line `// SHOWS WITH:`.
One that needs an instruction of one chip always runs with those of `// ONLY WITH:`.
"""

import re
import subprocess
import sys
from pathlib import Path

flags = sys.argv[1:]


def flags_for(source):
    others = [flag for flag in flags if "--chip" not in flag]
    own = re.search("// (SHOWS|ONLY) WITH:(.*)", source)
    return others + own[2].split() if own and (own[1] == "ONLY" or others == flags) else flags


must_fail = "--avoid-miscompiles=false" in flags
programs = sorted(Path(__file__).parent.parent.glob("*.mlir"))
assert programs
failures = []
for path in programs:
    if must_fail and "// NO WORKAROUND" in path.read_text():
        continue
    command = ["mlir-rocm-runner", path, "--device=emulator", *flags_for(path.read_text())]
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, timeout=3 if must_fail else 300
        )
        output = result.stdout + (result.stderr if result.returncode else "")
    except subprocess.TimeoutExpired:
        output = "no answer"
    if (output == path.with_suffix(".expected").read_text()) == must_fail:
        failures.append(f"{path.name}: " + ("right without a workaround" if must_fail else output))
sys.exit("\n".join(failures) or 0)
