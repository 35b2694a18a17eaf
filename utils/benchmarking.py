"""What the benchmarks share: measuring a process, and finding the programs."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Usage:
    seconds: float  # User and system time, which other load disturbs less than wall time.
    peak_bytes: int


def _run(command: Command, cwd: Path | None) -> float:
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=cwd, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            output = log.read().decode(errors="replace")
            sys.exit(f"error: {shlex.join(map(str, command))} failed:\n{output}")
    return float(usage.ru_utime + usage.ru_stime)


def _peak_bytes(command: Command, cwd: Path | None) -> int:
    # A child inherits its parent's peak, so a small program must be the parent.
    with tempfile.NamedTemporaryFile("r") as report:
        _run(["time", "-f", "%M", "-o", report.name, *command], cwd)
        return int(report.read()) * 1024


def measure(commands: Sequence[Command], runs: int = 5, cwd: Path | None = None) -> list[Usage]:
    """The least time of each command in `runs` interleaved runs, and its peak memory."""
    peaks = [_peak_bytes(command, cwd) for command in commands]
    rounds = [[_run(command, cwd) for command in commands] for _ in range(runs)]
    return [Usage(min(times), peak) for times, peak in zip(zip(*rounds), peaks)]
