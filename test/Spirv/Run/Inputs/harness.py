"""Runs shaders through dxspv run, or the program in RUNNER, with buffers as bytes."""

import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

RUNNER = os.environ.get("RUNNER", "dxspv run").split()
# Lavapipe's. A GPU has another.
WAVE_SIZE = int(os.environ.get("WAVE_SIZE", 8))


def pack(code, values):
    values = list(values)
    return struct.pack(f"<{len(values)}{code}", *values)


def unpack(code, data):
    return [value for value, in struct.iter_unpack("<" + code, data)]


def run(shader, binds, *flags):
    """`binds` maps registers to bytes or to the text of --bind. Returns the u registers."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*RUNNER, str(shader), *flags]
        for register, value in binds.items():
            path = Path(folder, register)
            if isinstance(value, bytes):
                path.write_bytes(value)
                value = path
            command += ["--bind", f"{register}={value}"]
            if register[0] == "u":
                command += ["--save", f"{register}={path}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)} gave {done.returncode}:\n{done.stderr}")
        return {name: Path(folder, name).read_bytes() for name in binds if name[0] == "u"}


def expect(what, found, wanted, columns=1, tolerance=0):
    """Compares two lists of numbers, and names a difference by its row and column."""
    wanted = list(wanted)
    wrong = [
        f"  [{i // columns}][{i % columns}] is {a}, not {b}"
        for i, (a, b) in enumerate(zip(found, wanted, strict=True))
        if not (a == b or abs(a - b) <= tolerance * max(1, abs(b)))
    ]
    if wrong:
        sys.exit("\n".join([f"{what}: {len(wrong)} values differ", *wrong[:12]]))
