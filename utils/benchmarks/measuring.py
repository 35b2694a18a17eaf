"""Measures processes, and names what a benchmark finds."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Sequence

from programs import Command


@dataclass(frozen=True)
class Usage:
    seconds: float  # User and system time, which other load disturbs less than elapsed time.
    peak_bytes: float = 0
    elapsed: float = 0


@dataclass(frozen=True)
class Race:
    """One job, done by us and by a peer."""

    work: str
    peer: str
    ours: Usage
    theirs: Usage
    goal: float | None = None

    @property
    def speedup(self) -> float:
        return self.theirs.seconds / self.ours.seconds


@dataclass(frozen=True)
class Growth:
    """One job, at a size and at ten times that size."""

    work: str
    what: str
    count: int
    small: Usage
    large: Usage
    # One of the shapes, which every program gets.
    is_shape: bool = False


Result = Race | Growth


def mean(usages: Iterable[Usage]) -> Usage:
    """The geometric mean, so that a ratio of means is the mean of the ratios."""
    times, peaks = zip(*((usage.seconds, usage.peak_bytes) for usage in usages))
    return Usage(statistics.geometric_mean(times), statistics.geometric_mean(peaks))


def _run(command: Command, cwd: Path | None) -> Usage:
    # With DXC_LIBRARY, dxlink would also run DXC's validator, which `dxl -Vd` does not.
    environment = {name: value for name, value in os.environ.items() if name != "DXC_LIBRARY"}
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            output = log.read().decode(errors="replace")
            sys.exit(f"error: {shlex.join(map(str, command))} failed:\n{output}")
    return Usage(usage.ru_utime + usage.ru_stime, elapsed=elapsed)


def _peak_bytes(command: Command, cwd: Path | None) -> int:
    # A child inherits its parent's peak, so a small program must be the parent.
    with tempfile.NamedTemporaryFile("r") as report:
        _run(["time", "-f", "%M", "-o", report.name, *command], cwd)
        return int(report.read()) * 1024


def measure(commands: Sequence[Command], runs: int, cwd: Path | None = None,
            prepare: Callable[[], None] = lambda: None) -> list[Usage]:
    """The least times of each command in `runs` interleaved runs, and its peak memory.

    `prepare` runs before each, and is not timed.
    """
    def each() -> Iterable[Command]:
        for command in commands:
            prepare()
            yield command

    peaks = [_peak_bytes(command, cwd) for command in each()]
    rounds = [[_run(command, cwd) for command in each()] for _ in range(runs)]
    return [Usage(min(run.seconds for run in own), peak, min(run.elapsed for run in own))
            for own, peak in zip(zip(*rounds), peaks)]
