"""Runs dxdiff and dxopt --check-each, for the scripts that measure or use them."""

import functools
import json
import random
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from programs import Command, our_program

# These need an argument, or LinAlg.
LEFT_OUT = {"dxil-specialize", "dxil-emulate-linalg"}
FOR_LIBRARIES = {"dxil-unify-handles", "dxil-lower-handles"}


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


def run(command: Command) -> str | None:
    """What the command said, if it failed."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return None
    return f"exit {done.returncode}: {done.stderr.strip()}\n{shlex.join(map(str, command))}"


@functools.cache
def read_passes() -> frozenset[str]:
    return frozenset(subprocess.run([our_program("dxopt"), "-passes"], capture_output=True,
                                    text=True, check=True).stdout.split())


def list_passes(chance: random.Random, for_library: bool = False) -> list[str]:
    """Every pass, in a random order."""
    names = sorted(read_passes() - LEFT_OUT - (set() if for_library else FOR_LIBRARIES))
    return chance.sample(names, len(names))


def check_each(shader: Path, passes: list[str]) -> str | None:
    return run([our_program("dxopt"), shader, "--check-each", f"-passes={','.join(passes)}"])
