"""The cost of a launch, of a copy, and of loading an image by its pointer alone."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import print_table, run

ROWS = {
    "queued_launch_us": "One of 100,000 empty launches, queued (µs)",
    "waited_launch_us": "The same, each waited for (µs)",
    "resident_growth_kib": "Growth of resident memory over both (KiB)",
    "load_us_200_mappings": "Load by pointer, with 200 mappings (µs)",
    "load_us_40000_mappings": "The same with 40,000 mappings (µs)",
    "load_ratio": "Their ratio",
}
OPERATIONS = {
    "launch": "Empty launch",
    "waited_launch": "The same, waited for",
    "own_stream_launch": "The same, on a new stream",
    "pinned_copy": "4 KiB from pinned memory",
    "upload": "4 KiB from pageable memory",
    "download": "4 KiB to pageable memory",
    "blocking_copy": "The same, blocking",
}
COSTS = {
    "packets": "Packets",
    "copies": "Engine copies",
    "signals": "New signals",
    "interrupts": "Interrupts",
    "host_waits": "Host waits",
    "us": "µs",
}


def main() -> None:
    build = Path(sys.argv[1])
    run(["cmake", "--build", build, "--target", "hsaco-runtime-bench"])
    with tempfile.TemporaryDirectory() as scratch:
        source, image = Path(__file__).parent / "runtime/empty.mlir", Path(scratch, "empty.hsaco")
        run([build / "bin/hsaco-compile", source, "--chip=gfx942", "-o", image])
        command = [build / "bin/hsaco-runtime-bench", image]
        env = {**os.environ, "HSACO_DEVICE": "emulator"}
        runs = [json.loads(subprocess.check_output(command, env=env)) for _ in range(5)]
    medians = {key: statistics.median(figures[key] for figures in runs) for key in ROWS}
    print_table(["Figure", "Median"], [[ROWS[key], f"{medians[key]:.3g}"] for key in ROWS])
    rows = [
        [title, *(f"{statistics.median(r[name][cost] for r in runs):.2g}" for cost in COSTS)]
        for name, title in OPERATIONS.items()
    ]
    print_table(["Each of 10,000", *COSTS.values()], rows)


if __name__ == "__main__":
    main()
