"""Runs each program on each of the shapes, at its usual size and at ten times that."""

import subprocess
from pathlib import Path
from typing import Callable, Iterator

from benchmarks.measuring import Growth, Result, measure
from benchmarks.shapes import (SHAPES, Program, entry_library, nested_loops_with_variables,
                               plain_library)
from programs import ROOT, Command, our_program

RUNS = 7


def prepare(program: Program, folder: Path) -> dict[str, Command]:
    """Writes the libraries, and returns a command for each tool. The link must run first."""
    folder.mkdir()
    dxopt = our_program("dxopt")
    inputs: list[Path] = []
    for text in entry_library(program), *map(plain_library, program.libraries):
        inputs.append(folder / f"{len(inputs)}.dxil")
        subprocess.run([dxopt, "-", "--emit=container", f"-o={inputs[-1]}"], input=text.encode(),
                       check=True)
    linked, output = folder / "linked", folder / "output"
    bindings = [f"--bind=u{number}=4" for number in range(program.buffers)]
    if program.cbuffers != "null":
        bindings.append("--bind=b0=65536")
    return {
        "dxlink": [our_program("dxlink"), "-T", "cs_6_10", "-E", "main", *inputs, "-Fo", linked],
        "dxopt": [dxopt, inputs[0], "-dxil-optimize", "-dxil-late", "--reencode", f"-o={output}"],
        "dxval": [our_program("dxval"), linked],
        "dxrun": [our_program("dxrun"), linked, "--groups=1,1,1", *bindings],
        "dxdiff": [our_program("dxdiff"), linked, linked],
        "dxspv": [our_program("dxspv"), "from-dxil", linked, "-o", output],
    }


def batch_lines(work: Path) -> Growth:
    """Each line fixes another constant, so that no two results are the same."""
    counts, material = (1000, 10_000), ROOT / "test" / "Inputs" / "link" / "material"
    for count in counts:
        (work / f"{count}.txt").write_text("".join(
            f"--set rain={line / count} -Fo '{work}/{line}.out'\n" for line in range(count)))
    small, large = measure([[our_program("dxlink"), "-T", "ps_6_6", "-E", "stone", "-j1",
                             "library.dxil", "stone.dxil", "--batch", work / f"{count}.txt"]
                            for count in counts], 1, material)
    return Growth("dxlink", "batch lines", counts[0], small, large)


def run_shape(shape: Callable[[int], Program], count: int, work: Path) -> Iterator[Growth]:
    small, large = (prepare(shape(size), work / f"{shape.__name__}{size}")
                    for size in (count, 10 * count))
    for tool in small:
        before, after = measure([small[tool], large[tool]], RUNS)
        yield Growth(tool, shape.__name__.replace("_", " "), count, before, after, is_shape=True)


def deep_loops(work: Path) -> Iterator[Growth]:
    """Deeper than dxspv allows, and so deep that starting the program hides nothing."""
    count = 500
    small, large = (prepare(nested_loops_with_variables(size), work / f"deep{size}")
                    for size in (count, 10 * count))
    for tool in "dxlink", "dxval":
        before, after = measure([small[tool], large[tool]], RUNS)
        yield Growth(tool, "nested loops with variables", count, before, after)


def run(work: Path) -> Iterator[Result]:
    for shape, count in SHAPES.items():
        yield from run_shape(shape, count, work)
    yield from deep_loops(work)
    yield batch_lines(work)
