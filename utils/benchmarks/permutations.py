"""dxlink --vary beside dxl and dxc, and with a warm cache beside a cold one."""

import itertools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterator

from benchmarks.link import MATERIAL, compile_library, write_script
from benchmarks.measuring import Growth, Race, Result, Usage, measure
from programs import ROOT, Command, dxc_program, our_program

AXES = {name: "01" for name in "parallax normalMap noise packed wet cutout snow glow".split()}
AXES["shading"] = "0123"
SETTINGS = [dict(zip(AXES, values)) for values in itertools.product(*AXES.values())]
# The peers run one permutation of each eight. The step moves, so that it meets all values alike.
STEP = 8
SAMPLE = [SETTINGS[STEP * number + number % STEP] for number in range(len(SETTINGS) // STEP)]
TARGET = ["-T", "ps_6_6", "-E", "uber"]


def write_peers_scripts(work: Path) -> None:
    """The peers cannot set a member, so each permutation has a source with constants."""
    scripts: dict[str, list[Command]] = {"dxl": [], "dxc": []}
    uber = (work / "uber.hlsl").read_text()
    for number, settings in enumerate(SAMPLE):
        constants = "".join(f"static const uint {name} = {value};\n"
                            for name, value in settings.items())
        source, whole = work / f"entry{number}.hlsl", work / f"whole{number}.hlsl"
        source.write_text(re.sub(r"cbuffer Features.*?};", constants, uber, flags=re.S))
        whole.write_text(f'#include "library.hlsl"\n#include "{source.name}"\n')
        common = [*TARGET, "-Fo", f"out/{number}"]
        scripts["dxl"].append([dxc_program("dxl"), *common,
                               f"library.dxil;{compile_library(source)}"])
        scripts["dxc"].append([dxc_program("dxc"), *common, "-I", MATERIAL, whole])
    for name, commands in scripts.items():
        write_script(work / name, commands)


def check_outputs(link: Command, work: Path) -> None:
    """Each permutation must be real work, and give what a link of its own gives."""
    shaders = json.loads((work / "out" / "manifest.json").read_text())["shaders"]
    if len({shader["hash"] for shader in shaders}) != len(SETTINGS):
        sys.exit("error: some permutations give the same shader")
    for shader in shaders:
        settings = [f"--set={name}={value}" for name, value in shader["set"].items()]
        single = subprocess.check_output([*link, *settings, "-Fo", "-"], cwd=work)
        if single != (work / shader["file"]).read_bytes():
            sys.exit(f"error: {' '.join(settings)} gives another shader in a link of its own")


def run(work: Path) -> Iterator[Result]:
    def empty(*folders: str) -> None:
        for folder in folders:
            shutil.rmtree(work / folder, ignore_errors=True)
            (work / folder).mkdir()

    for source in MATERIAL / "library.hlsl", ROOT / "examples" / "uber.hlsl":
        compile_library(Path(shutil.copy(source, work)))
    write_peers_scripts(work)
    link: Command = [our_program("dxlink"), *TARGET, "library.dxil", "uber.dxil"]
    vary = [*link, *(f"--vary={name}={';'.join(values)}" for name, values in AXES.items()),
            "-Fo", "out/{hash}.dxil", "--manifest", "out/manifest.json", "-j1"]

    title = f"{len(SETTINGS):,} permutations"
    dxl, dxc, ours = measure([["sh", "-e", "dxl"], ["sh", "-e", "dxc"], vary], 3, work,
                             lambda: empty("out"))
    check_outputs(link, work)
    for peer, usage, goal in ("dxl", dxl, 12), ("dxc", dxc, 40):
        yield Race(title, peer, ours, Usage(usage.seconds * STEP, usage.peak_bytes), goal)

    cached = [*vary, "--cache", "cache"]
    [cold] = measure([cached], 3, work, lambda: empty("out", "cache"))
    [warm] = measure([cached], 5, work)
    [restored] = measure([cached], 5, work, lambda: empty("out"))
    yield Race("The same with a warm cache", "a cold cache", warm, cold, goal=10)
    yield Race("That, into an empty folder", "a cold cache", restored, cold)

    more = [*vary, "--vary=fogDensity=" + ";".join(map(str, range(1, 11)))]
    [large] = measure([more], 1, work, lambda: empty("out"))
    yield Growth("dxlink", "permutations", len(SETTINGS), ours, large)
