"""Copy a code object with changes that no assembler or linker would make.

usage: patch.py INPUT OUTPUT CHANGE...
  OLD=NEW          replace text with text of the same length
  PLACE+N:F=VALUE  store VALUE in struct format F at offset N of a place: `file`,
                   `header(SECTION)`, `data(SECTION)` or `segment(INDEX)`
  cut=N            keep N bytes
"""

import re
import struct
import sys


def locate(data, place):
    kind, _, name = place.rstrip(")").partition("(")
    if kind == "file":
        return 0
    segments, sections = struct.unpack_from("<QQ", data, 32)
    if kind == "segment":
        return segments + 56 * int(name)
    count, names = struct.unpack_from("<HH", data, 60)
    strings = struct.unpack_from("<Q", data, sections + 64 * names + 24)[0]
    for header in range(sections, sections + 64 * count, 64):
        start = strings + struct.unpack_from("<I", data, header)[0]
        if data[start:].startswith(name.encode() + b"\0"):
            return header if kind == "header" else struct.unpack_from("<Q", data, header + 24)[0]
    sys.exit(f"no section {name}")


with open(sys.argv[1], "rb") as file:
    image = bytearray(file.read())
for change in sys.argv[3:]:
    left, _, value = change.partition("=")
    if left == "cut":
        del image[int(value):]
    elif store := re.fullmatch(r"(.*)\+(\d+):(\w)", left):
        offset = locate(image, store[1]) + int(store[2])
        struct.pack_into("<" + store[3], image, offset, int(value, 0))
    else:
        assert left.encode() in image and len(left) == len(value), change
        image = image.replace(left.encode(), value.encode())
with open(sys.argv[2], "wb") as file:
    file.write(image)
