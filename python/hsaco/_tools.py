"""The entry point of each command-line tool."""

import os
import signal
import sys
from pathlib import Path

from ._paths import NATIVE


def main() -> None:
    # Python ignores these, and the tool would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    tool = NATIVE / "bin" / Path(sys.argv[0]).name
    os.execv(tool, [str(tool), *sys.argv[1:]])
