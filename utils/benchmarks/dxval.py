"""dxval beside dxv, and what validation adds to a link."""

import shlex
from pathlib import Path
from typing import Iterator

from benchmarks.link import MATERIAL, MATERIALS
from benchmarks.measuring import Race, Result, mean, measure
from programs import ROOT, Command, dxc_program, our_program

MOST_ADDED_TO_A_LINK = 0.15


def samples(work: Path) -> Iterator[Result]:
    theirs, ours = dxc_program("dxv"), our_program("dxval")
    paths = sorted((ROOT / "test/Inputs/compile").glob("*.dxil"))
    rows = [measure([[ours, path], [theirs, path]], 10) for path in paths]
    our_mean, their_mean = map(mean, zip(*rows))
    yield Race("dxval on a sample", "dxv", our_mean, their_mean, goal=2)

    (work / "each").write_text("".join(f"{shlex.join([str(theirs), str(path)])}\n"
                                       for path in paths))
    together, each = measure([[ours, "-j1", *paths], ["sh", "-e", work / "each"]], 10)
    yield Race(f"dxval on all {len(paths)} samples", "dxv on each", together, each, goal=8)


def links(work: Path) -> Iterator[Result]:
    rows = []
    for name in MATERIALS:
        link: Command = [our_program("dxlink"), "-T", "ps_6_6", "-E", name,
                         f"library.dxil;{name}.dxil", "-Fo", work / "linked"]
        rows.append(measure([link, [*link, "-Vd"]], 30, MATERIAL))
    validated, unvalidated = map(mean, zip(*rows))
    yield Race("One link", "dxlink -Vd", validated, unvalidated,
               goal=round(1 / (1 + MOST_ADDED_TO_A_LINK), 2))


def run(work: Path) -> Iterator[Result]:
    yield from samples(work)
    yield from links(work)
