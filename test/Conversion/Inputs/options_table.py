"""Compare the table of options in a page with TableGen's, or with --write replace it.

usage: options_table.py PASSES_TD MLIR_INCLUDE_DIR PAGE [--write]
"""

import json
import re
import subprocess
import sys
from pathlib import Path

definitions, include, page = sys.argv[1:4]
records = json.loads(
    subprocess.check_output(["llvm-tblgen", "--dump-json", "-I", include, definitions])
)
table = "| Option | Default | Meaning |\n|---|---|---|\n"
for reference in records["GpuToHsaco"]["options"]:
    option = records[reference["def"]]
    table += f"| `{option['argument']}` | {option['defaultValue']} | {option['description']} |\n"

text = Path(page).read_text()
current, count = re.subn(r"\| Option \| Default \|.*\n(\|.*\n)*", lambda _: table, text)
if "--write" in sys.argv:
    Path(page).write_text(current)
elif count != 1 or current != text:
    sys.exit(f"error: the options in {page} are out of date; run this again with --write")
