"""Times commands against a peer in the same run."""

from __future__ import annotations

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Sample:
    wall: float  # seconds
    cpu: float  # seconds, user and system
    peak: float  # resident MiB


@dataclass(frozen=True)
class Comparison:
    """The medians of each side, and the medians of the pairs' ratios."""

    ours: Sample
    peer: Sample
    ratio: Sample


def run(command: Command, env: Mapping[str, str] | None = None) -> Sample:
    """Run a command once, with `env` added to the environment. It must succeed."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=log, env={**os.environ, **(env or {})}
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"error: {command[0]} failed:\n{log.read().decode(errors='replace')}")
    return Sample(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(samples: Sequence[Sample]) -> Sample:
    return Sample(
        statistics.median(sample.wall for sample in samples),
        statistics.median(sample.cpu for sample in samples),
        statistics.median(sample.peak for sample in samples),
    )


def compare(ours: Callable[[], Sample], peer: Callable[[], Sample], pairs: int = 5) -> Comparison:
    """Alternate the two, so that a drift in the machine's speed touches both alike."""
    runs = [(ours(), peer()) for _ in range(pairs)]
    ratios = [Sample(a.wall / b.wall, a.cpu / b.cpu, a.peak / b.peak) for a, b in runs]
    return Comparison(median([a for a, _ in runs]), median([b for _, b in runs]), median(ratios))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a Markdown table."""
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(cells) + " |")
    print(flush=True)
