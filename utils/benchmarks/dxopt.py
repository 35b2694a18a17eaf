"""Our dxopt reads, trims and writes bitcode. DXC's only reads and writes."""

from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Race, Result, mean, measure
from programs import ROOT, dxc_program, our_program


def run(work: Path) -> Iterator[Result]:
    theirs, ours = dxc_program("dxopt"), our_program("dxopt")
    output = f"-o={work}/out.bc"
    rows = [measure([[ours, path, "-dxil-trim-target-types", output], [theirs, output, path]], 10)
            for path in sorted((ROOT / "test/Inputs/compile").glob("*.dxil"))]
    our_mean, their_mean = map(mean, zip(*rows))
    yield Race("dxopt on a sample", "DXC's dxopt", our_mean, their_mean)
    slowest = min(rows, key=lambda row: row[1].seconds / row[0].seconds)
    yield Race("dxopt on its worst sample", "DXC's dxopt", slowest[0], slowest[1])
