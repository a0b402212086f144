"""Runs each case of features.hip, and compares its verdict with features.expected.

usage: run_cases.py [--skip=CASE,...] [--ok=CASE,...] COMMAND...
"""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--skip", default="")
parser.add_argument("--ok", default="", help="cases that this chip supports")
parser.add_argument("command", nargs=argparse.REMAINDER)
args = parser.parse_args()


def problem(line):
    verdict, case = line.split()
    if case in args.skip.split(","):
        return ""
    wanted = f"{'ok' if case in args.ok.split(',') else verdict} {case}\n"
    result = subprocess.run([*args.command, case], capture_output=True, text=True, timeout=600)
    if result.returncode == 0 and result.stdout == wanted:
        return ""
    return f"{case}: exit status {result.returncode}\n{result.stdout}{result.stderr}"


# Some cases mostly sleep.
with ThreadPoolExecutor(2) as pool:
    lines = Path(__file__).with_name("features.expected").read_text().splitlines()
    sys.exit("".join(pool.map(problem, lines)) or 0)
