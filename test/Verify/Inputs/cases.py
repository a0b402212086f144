"""Runs each case of a file with --verify, and checks what it says: cases.py FILE FOLDER [FLAG...]

A case starts at a line `// CASE flags`. Within it, a comment at the end of a line expects a
message there: `// error: regex`, `// warning: regex` or `// note: regex`. `// SUMMARY: regex`
expects the last line. `// DEVICE: old => new` has the device run other code than the source.
"""

import re
import subprocess
import sys
from pathlib import Path

source, folder = Path(sys.argv[1]), Path(sys.argv[2])
folder.mkdir(exist_ok=True)
preamble, *cases = re.split(r"^(?=// CASE)", source.read_text(), flags=re.M)


def mutated(text, flags):
    """A linker that puts the code object of the changed source in place of the real one."""
    for old, new in re.findall(r"// DEVICE: (.*) => (.*)", text):
        assert old in re.sub("//.*", "", text), old
        text = text.replace(old, new)
    chip = next((flag for flag in flags if flag.startswith("--chip")), "--chip=gfx942")
    command = ["hsaco-compile", "-", chip, "-o", folder / "other.hsaco"]
    subprocess.run(command, input=text, text=True, check=True)
    linker = folder / "linker"
    linker.write_text(
        '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\ncp "${0%/*}/other.hsaco" "$2"\n'
    )
    linker.chmod(0o755)
    return [f"--linker={linker}", f"--dump-dir={folder}"]


def problems(case):
    text, path = preamble + case, folder / "case.mlir"
    path.write_text(text)
    flags = case.splitlines()[0].split()[2:] + sys.argv[3:]
    if "// DEVICE:" in case:
        flags += mutated(text, flags)
    command = ["mlir-rocm-runner", path, "--verify", "--device=emulator", *flags]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    wanted = [
        rf"case.mlir:{number}:\d+: {kind}: .*{pattern.strip()}"
        for number, line in enumerate(text.splitlines(), 1)
        for kind, pattern in re.findall(r"// (error|warning|note): (.*?)(?=//|$)", line)
    ]
    wanted += [rf"^verified {pattern}\n\Z" for pattern in re.findall(r"// SUMMARY: (.*)", case)]
    assert wanted, case
    said = "".join(line for line in result.stderr.splitlines(True) if " // " not in line)
    missing = [pattern for pattern in wanted if not re.search(pattern, said, re.M)]
    if result.returncode != ("// error:" in case):
        missing.append(f"another status than {result.returncode}")
    if ": warning: " in said and "// warning:" not in case:
        missing.append("no warning")
    return missing and f"{case}expected {missing}, but got:\n{result.stderr}\n"


assert cases
sys.exit("".join(filter(None, map(problems, cases))) or 0)
