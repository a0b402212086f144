"""Compress a plain bundle with zlib, in format version 1, 2 or 3.

usage: compress.py VERSION INPUT OUTPUT
"""

import hashlib
import struct
import sys
import zlib

version = int(sys.argv[1])
with open(sys.argv[2], "rb") as file:
    plain = file.read()
stream = zlib.compress(plain)
sizes = {
    1: struct.pack("<I", len(plain)),
    2: struct.pack("<II", 24 + len(stream), len(plain)),
    3: struct.pack("<QQ", 32 + len(stream), len(plain)),
}[version]
with open(sys.argv[3], "wb") as file:
    file.write(b"CCOB" + struct.pack("<HH", version, 0) + sizes)
    file.write(hashlib.md5(plain).digest()[:8] + stream)
