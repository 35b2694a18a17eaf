"""Strips dxlink and the C API's library, and uses them in the current folder."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

libraries, material = map(Path, sys.argv[1:])

for strip in "strip", "llvm-strip":
    program, library = Path(f"dxlink-{strip}").resolve(), Path(f"{strip}.so").resolve()
    for original, copy in ((libraries / "../bin/dxlink", program),
                           (libraries / "libdxilpasses.so", library)):
        subprocess.run([strip, original, "-o", copy], check=True)
        for file in original, copy:
            headers = subprocess.check_output(["llvm-readelf", "-l", file], text=True)
            assert re.search(r"GNU_STACK.* RW +0", headers), headers

    linked = subprocess.check_output([program, "-T", "ps_6_6", "-E", "stone", "-Fo", "-",
                                      material / "library.dxil", material / "stone.dxil"])
    assert linked == Path("expected").read_bytes()
    api = ctypes.CDLL(str(library))
    api.dxilValidate.restype = ctypes.c_void_p
    result = api.dxilValidate(linked, ctypes.c_size_t(len(linked)), 0)
    assert api.dxilSucceeded(ctypes.c_void_p(result))
