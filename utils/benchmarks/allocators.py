"""dxlink, which has the C library's malloc, beside the same program with jemalloc."""

import subprocess
import sys
from pathlib import Path
from typing import Iterator

from benchmarks.link import MATERIAL, MATERIALS
from benchmarks.measuring import Race, Result, mean, measure
from programs import ROOT, Command, our_program

PROGRAMS = ("dxlink", "dxlink-jemalloc")
PEER = "ours with jemalloc"
# Many short runs show a difference of a few percent better than a few long ones.
BATCH_LINES, BATCH_RUNS = 32, 60


def link_words(name: str, output: Path) -> list[str]:
    return ["-T", "ps_6_6", "-E", name, f"library.dxil;{name}.dxil", "-Fo", str(output)]


def build_peer() -> None:
    build = our_program("dxlink").parent.parent
    subprocess.run([ROOT / "utils" / "install-packages", "libjemalloc-dev"],
                   check=True, stdout=sys.stderr)
    subprocess.run(["cmake", "--build", build, "--target", *PROGRAMS],
                   check=True, stdout=sys.stderr)


def run(work: Path) -> Iterator[Result]:
    build_peer()
    programs = [our_program(name) for name in PROGRAMS]

    rows = []
    for name in MATERIALS:
        singles: list[Command] = [[each, *link_words(name, work / "single")] for each in programs]
        rows.append(measure(singles, 30, MATERIAL))
    ours, theirs = map(mean, zip(*rows))
    yield Race("One link", PEER, ours, theirs)

    lines = (link_words(MATERIALS[number % len(MATERIALS)], work / str(number))
             for number in range(BATCH_LINES))
    (work / "batch").write_text(
        "".join(" ".join(f'"{word}"' for word in line) + "\n" for line in lines))
    batches: list[Command] = [[each, "--batch", work / "batch", "-j1"] for each in programs]
    ours, theirs = measure(batches, BATCH_RUNS, MATERIAL)
    yield Race(f"{BATCH_LINES} links in a batch", PEER, ours, theirs)
