"""Run the `console` blocks of a Markdown file, and compare what they print.

In the expected output, `...` stands for any text. `./dev run` is replaced by the
runner of the build under test; CI calls the script itself.
"""

import re
import subprocess
import sys

blocks = re.findall(r"^```console\n(.*?)^```", open(sys.argv[1]).read(), re.M | re.S)
steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)
assert steps
for command, expected in steps:
    if command.startswith("./dev test"):
        continue
    command = command.replace("./dev run", "mlir-rocm-runner examples/saxpy.mlir")
    result = subprocess.run(
        command, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    # Whether this line appears depends on the machine.
    notice = re.compile(r"^note: no AMD GPU.*\n", re.M)
    printed, expected = notice.sub("", result.stdout), notice.sub("", expected)
    pattern = ".*".join(map(re.escape, re.split(r"^\.\.\.\n|\.\.\.", expected, flags=re.M)))
    if not re.fullmatch(pattern, printed, re.S) or result.returncode != ("error:" in expected):
        sys.exit(f"$ {command}\nexit {result.returncode}\n{printed}--- expected ---\n{expected}")
