"""Finds our programs and their peers."""

import os
import shutil
import sys
from pathlib import Path
from typing import Sequence

ROOT = Path(__file__).resolve().parent.parent

Command = Sequence[str | Path]


def our_program(name: str) -> Path:
    """A program of ours, from DXILPASSES_BIN or else build/bin."""
    path = Path(os.environ.get("DXILPASSES_BIN", ROOT / "build" / "bin")).resolve() / name
    if not path.exists():
        sys.exit(f"error: {path} does not exist; run utils/build first")
    return path


def dxc_program(name: str) -> Path:
    """A program of DXC's. Without DXC_BIN the script ends, as skipped."""
    folder = os.environ.get("DXC_BIN")
    if not folder:
        print("skipped: set DXC_BIN to the folder with DXC's programs")
        sys.exit(0)
    return Path(folder).resolve() / name


def spirv_tool(name: str) -> Path:
    """A program of SPIRV-Tools, from where utils/install-spirv puts it or else the path."""
    found = shutil.which(name, path=ROOT / ".deps" / "spirv" / "bin") or shutil.which(name)
    if not found:
        sys.exit(f"error: {name} is not installed; run utils/build first")
    return Path(found)


def evict(path: Path) -> None:
    """Has a program read from disk again, as after a restart.

    Linux may keep all of a file that was just written in huge pages, and a process then
    seems to take more memory and starts at another speed.
    """
    with path.open("rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
