"""Damages each of the four entries of a cache in another way."""

import pathlib
import sys

short, changed, empty, foreign = sorted(pathlib.Path(sys.argv[1]).glob("llvmcache-*"))
foreign.write_bytes(short.read_bytes())
short.write_bytes(short.read_bytes()[:-1])
content = bytearray(changed.read_bytes())
content[len(content) // 2] ^= 1
changed.write_bytes(content)
empty.write_bytes(b"")
