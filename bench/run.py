"""Runs the benchmarks and prints their tables as Markdown: run.py BUILD_DIR [NAME...]"""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> None:
    build, *names = sys.argv[1:]
    commands = {
        "compile": [sys.executable, f"{HERE}/compile.py", build],
        "codegen": [sys.executable, f"{HERE}/codegen.py", "--build", build],
        "emulator": [sys.executable, f"{HERE}/emulator.py", build],
        "verify": [sys.executable, f"{HERE}/verify.py", build],
        "runtime": [sys.executable, f"{HERE}/runtime.py", build],
    }
    for name in names:
        if name not in commands:
            sys.exit(f"error: no benchmark '{name}'; there are {', '.join(commands)}")
    for name in names or commands:
        print(f"## {name}\n", flush=True)
        if subprocess.run(commands[name]).returncode:
            sys.exit(1)


if __name__ == "__main__":
    main()
