"""Print some counts of each line in a profile, and check that the lines add up."""

import json
import sys
from pathlib import Path

for kernel in json.loads(Path(sys.argv[1]).read_text())["kernels"]:
    assert sum(line["instructions"] for line in kernel["lines"]) == kernel["instructions"] > 0
    for line in kernel["lines"]:
        for name in ("global_bytes_used", "lds_conflicts", "flops"):
            if line[name]:
                print(
                    kernel["name"],
                    f"{Path(line['file']).name}:{line['line']}",
                    f"{name}={line[name]}",
                )
