"""Run random kernels on the emulator, and reduce each one that goes wrong.

A family and a seed always give the same kernel.
"""

from __future__ import annotations

import argparse
import itertools
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .execute import HOST, Fault, Target, check, reduce
from .families import FAMILIES
from .kernel import Buffer, Kernel

CHIPS = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"]


class Outcome(NamedTuple):
    family: str
    report: str  # empty if the kernel was right


def make(family: str, seed: int) -> Kernel:
    rng = random.Random(f"{family} {seed}")
    while not (kernel := FAMILIES[family](rng)):
        pass
    return kernel


def describe(family: str, seed: int, target: Target, kernel: Kernel, fault: Fault) -> str:
    head = f"// {fault.kind}: --families={family} --seed={seed} {target}\n// {fault.text}"
    return f"{head}\n{kernel.gpu_func('kernel')}\n"


def run_job(seeds: range, target: Target, families: list[str], reduces: bool) -> list[Outcome]:
    names = [families[seed % len(families)] for seed in seeds]
    kernels, outcomes = list(map(make, names, seeds)), []
    for family, seed, kernel, fault in zip(names, seeds, kernels, check(target, kernels)):
        # Each try at a hang takes the whole time limit.
        if fault and reduces and fault.kind != "hang":
            kernel, fault = reduce(target, kernel, fault)
        outcomes.append(
            Outcome(family, describe(family, seed, target, kernel, fault) if fault else "")
        )
    return outcomes


def targets(args: argparse.Namespace, flags: list[str]) -> Iterator[Target]:
    """Every chip at every level in turn, and every other time in waves of 64."""
    for wide in itertools.cycle((False, True)):
        for turn in range(len(args.levels)):
            for number, chip in enumerate(args.chip):
                level = args.levels[(turn + number) % len(args.levels)]
                wave = ["--wave-size=64"] * (wide and chip != HOST and not chip.startswith("gfx9"))
                yield Target(args.build, chip, (f"-O{level}", *wave, *flags))


def parse() -> tuple[argparse.Namespace, list[str]]:
    def words(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(
        "./dev fuzz",
        description=__doc__,
        epilog="Other flags go to the compiler.",
        allow_abbrev=False,
    )
    parser.add_argument("minutes", nargs="?", type=float, help="default: 1, without --kernels")
    parser.add_argument("--kernels", type=int, help="stop after this many")
    parser.add_argument("--seed", type=int, default=random.getrandbits(40), help="of the first one")
    parser.add_argument("--families", type=words, default=list(FAMILIES), help=",".join(FAMILIES))
    parser.add_argument("--chip", type=words, default=CHIPS, help=f"a list; '{HOST}' is host code")
    parser.add_argument("-O", dest="levels", default="2031", help="the levels' digits")
    parser.add_argument("--batch", type=int, default=100, help="kernels in one module")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--no-reduce", action="store_true", help="show findings as they are")
    parser.add_argument("--build", type=Path, default=Path("build"), help="has bin/ and lib/")
    args, flags = parser.parse_known_args()
    if unknown := set(args.families) - set(FAMILIES):
        parser.error(f"there is no family '{min(unknown)}'; choose from {', '.join(FAMILIES)}")
    if args.minutes is None:
        args.minutes = float("inf") if args.kernels else 1
    return args, flags


def main() -> int:
    args, flags = parse()
    np.seterr(all="ignore")
    # A wrong flag or a missing tool would otherwise be a finding in every kernel.
    empty = Kernel([Buffer("unused", "i8", np.zeros(1))], [], blocks=1, block_size=1)
    for target in itertools.islice(targets(args, flags), len(args.chip)):
        if fault := check(target, [empty])[0]:
            sys.exit(f"error: even an empty kernel fails with {target}: {fault.text}")
    end, deadline = args.seed + (args.kernels or 1 << 50), time.monotonic() + 60 * args.minutes
    batches = (range(s, min(s + args.batch, end)) for s in range(args.seed, end, args.batch))
    jobs = itertools.takewhile(
        lambda _: time.monotonic() < deadline, zip(batches, targets(args, flags))
    )
    ran, faulty = Counter[str](), Counter[str]()
    running: set[Future[list[Outcome]]] = set()
    with ProcessPoolExecutor(args.jobs) as pool:
        try:
            while True:
                for job in itertools.islice(jobs, args.jobs - len(running)):
                    running.add(pool.submit(run_job, *job, args.families, not args.no_reduce))
                if not running:
                    break
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for family, report in itertools.chain(*(future.result() for future in done)):
                    ran[family] += 1
                    if report:
                        faulty[family] += 1
                        print(report, flush=True)
                if sys.stderr.isatty():
                    print(f"{ran.total()} kernels", end="\r", file=sys.stderr)
        except KeyboardInterrupt:
            pass
    for family in args.families:
        print(f"{family:12}{ran[family]:9} kernels{faulty[family]:7} faulty")
    print(f"{ran.total()} kernels from seed {args.seed}, {faulty.total()} faulty")
    return 1 if faulty or not ran else 0


if __name__ == "__main__":
    sys.exit(main())
