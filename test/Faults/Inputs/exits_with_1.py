"""Runs a command that must exit with 1 and a short report. Prints its stdout, then its stderr."""

import subprocess
import sys

result = subprocess.run(sys.argv[1:], capture_output=True, text=True, timeout=120)
print(result.stdout + result.stderr)
if result.returncode != 1 or len(result.stderr.splitlines()) > 15:
    sys.exit(f"exit status {result.returncode}, with this on stderr:\n{result.stderr}")
