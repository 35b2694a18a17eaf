"""Our dxopt reads, trims and writes bitcode. DXC's only reads and writes."""

from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Race, Result, Usage, mean, measure
from programs import ROOT, dxc_program, our_program


def time_each(shaders: list[Path], work: Path) -> list[list[Usage]]:
    theirs, ours = dxc_program("dxopt"), our_program("dxopt")
    output = f"-o={work}/out.bc"
    return [measure([[ours, path, "-dxil-trim-target-types", output], [theirs, output, path]], 10)
            for path in shaders]


def race(title: str, rows: list[list[Usage]]) -> Race:
    ours, theirs = map(mean, zip(*rows))
    return Race(title, "DXC's dxopt", ours, theirs, goal=2)


def run(work: Path) -> Iterator[Result]:
    rows = time_each(sorted((ROOT / "test/Inputs/compile").glob("*.dxil")), work)
    yield race("dxopt on a sample", rows)
    slowest = min(rows, key=lambda row: row[1].seconds / row[0].seconds)
    yield Race("dxopt on its worst sample", "DXC's dxopt", slowest[0], slowest[1])
