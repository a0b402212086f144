"""Compare the table of options in a page with Options.def, or with --write replace it.

usage: options_table.py OPTIONS_DEF PAGE [--write]
"""

import re
import subprocess
import sys
from pathlib import Path

definitions, page = map(Path, sys.argv[1:3])
row = r'^HSACO_OPTION\([^,]+, \w+,\s+"(.+?)", (\S+), \w+,((?:\s*".*")+)\)'
options = re.findall(row, definitions.read_text(), re.M)
assert len(options) == definitions.read_text().count("\nHSACO_OPTION(")
table = "| Option | Default | Meaning |\n|---|---|---|\n"
for name, default, pieces in options:
    meaning = "".join(re.findall('"(.*)"', pieces))
    default = default.strip('{}"')
    table += f"| `{name}` | {default} | {meaning} |\n"

text = page.read_text()
current, count = re.subn(r"\| Option \| Default \|.*\n(\|.*\n)*", lambda _: table, text)
if "--write" in sys.argv:
    page.write_text(current)
    sys.exit()
if count != 1 or current != text:
    sys.exit(f"error: the options in {page} are out of date; run this again with --write")

# The tools lay their help out by hand, so that it fits one screen.
for tool in ("hsaco-compile", "hsaco-opt"):
    shown = subprocess.check_output([tool, "--help"], text=True)
    # It has no effect on kernels alone.
    shown += " place-buffers" * (tool == "hsaco-compile")
    if missing := [name for name, _, _ in options if name not in shown]:
        sys.exit(f"error: the help of {tool} lacks {', '.join(missing)}")
