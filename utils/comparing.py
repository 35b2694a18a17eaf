"""Runs dxdiff for the scripts that measure it or use it."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from programs import our_program


@dataclass(frozen=True)
class Outcome:
    """The verdict is same, different, trouble or crash."""

    verdict: str
    # The difference or the error, on one line.
    detail: str = ""
    outputs: int = 0
    # The share of A's blocks.
    reached: float = 0


def compare(first: str | Path, second: str | Path, *flags: str) -> Outcome:
    done = subprocess.run([our_program("dxdiff"), "--json", first, second, *flags],
                          capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in (0, 1, 2) or not done.stdout:
        return Outcome("trouble" if done.returncode == 2 else "crash",
                       " ".join(done.stderr.split()))
    report = json.loads(done.stdout)
    entries = report["entries"]
    details = [entry.get("trouble") or entry.get("difference", {}).get("what") for entry in entries]
    blocks = sum(entry["a"]["blocks"] for entry in entries)
    return Outcome(report["verdict"], " ".join(next(filter(None, details), "").split()),
                   sum(entry["outputs"] for entry in entries),
                   sum(entry["a"]["reached"] for entry in entries) / blocks if blocks else 1)
