"""Links, dxopt and the plugin on the shaders of other projects.

REAL_SHADERS names the work folder that utils/measure_real_shaders.py has filled.
"""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Iterator

from benchmarks import dxopt, plugin
from benchmarks.link import race_batch, race_single_links
from benchmarks.measuring import Result
from measure_real_shaders import spread
from programs import Command, dxc_program

MOST_SHADERS = 64


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def find_links(folder: Path, work: Path) -> dict[str, Command]:
    """The arguments for each shader in two libraries that dxl can link, by its folder."""
    links: dict[str, Command] = {}
    for callees in sorted(folder.glob("*/*/callees.dxil")):
        target = callees.with_name("target").read_text().split()
        words: Command = [*target, f"{callees.with_name('callers.dxil')};{callees}",
                          "-Fo", work / f"{len(links)}.out"]
        if succeeds(dxc_program("dxl"), *words):
            links[str(callees.parent)] = words
    return links


def find_compile(shader: Path) -> tuple[bytes, list[str]]:
    source = shader / "direct.hlsl"
    for more in "", "-HV 2018", "-enable-16bit-types", "-HV 2018 -enable-16bit-types":
        words = shlex.split(f"{(shader / 'target').read_text()} {more}")
        if succeeds(dxc_program("dxc"), source, *words):
            return source.read_bytes(), words
    raise SystemExit(f"error: dxc cannot compile {source}")


def run(work: Path) -> Iterator[Result]:
    links = find_links(Path(os.environ["REAL_SHADERS"]).resolve(), work)
    chosen = spread(list(links), MOST_SHADERS)
    jobs, ours = [links[name] for name in chosen], ["--same-matrix-order"]
    yield from race_single_links("One link of a real shader", jobs, work, ours)
    yield from race_batch(f"{len(jobs)} real links in a batch", jobs, work, ours)
    shaders = [Path(name) for name in chosen]
    yield dxopt.race("dxopt on a real shader", dxopt.time_each(
        [shader / "direct.dxil" for shader in shaders], work))
    yield plugin.race("The plugin on real shaders", plugin.time_each(
        [find_compile(shader) for shader in shaders[::4]]))
