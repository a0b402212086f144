"""Write the bytes of the Nth gpu.object in the MLIR on stdin to a file: extract.py OUT [N]."""

import re
import sys

text = re.findall(rb'bin = "((?:[^"\\]|\\.)*)"', sys.stdin.buffer.read())[int((sys.argv + [0])[2])]
if text.startswith(b"7F454C46"):
    blob = bytes.fromhex(text.decode())
else:
    blob = re.sub(
        rb"\\(\\|[0-9A-F]{2})",
        lambda match: b"\\" if match[1] == b"\\" else bytes.fromhex(match[1].decode()),
        text,
    )
with open(sys.argv[1], "wb") as file:
    file.write(blob)
