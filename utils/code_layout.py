#!/usr/bin/env python3
"""Steps of the build: takes a profile with LLVM's BOLT, or lays out a program by it."""

import argparse
import csv
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from programs import ROOT, Command, evict

INPUTS = ROOT / "test" / "Inputs"
LINKER_INPUTS = ROOT / "test" / "DxilLinker" / "Inputs"
GENERATED = ROOT / "test" / "DxilRun" / "Compare" / "Inputs" / "random" / "from-0"
SWITCHES = "parallax", "normalMap", "noise", "wet"
ELF_FIRST_HEADER, ELF_HEADER_SIZE_AND_COUNT = 0x20, 0x36
PT_NOTE, PT_GNU_STACK, READ_AND_WRITE = 4, 0x6474E551, 6


def run(command: Command) -> bytes:
    # With DXC_LIBRARY, dxlink would hand its job to another program.
    environment = {name: value for name, value in os.environ.items() if name != "DXC_LIBRARY"}
    done = subprocess.run(command, capture_output=True, check=False, env=environment)
    if done.returncode != 0:
        sys.exit(f"{done.stderr.decode(errors='replace')}error: {command[0]} failed\n"
                 "note: configure with -DDXC_LAY_OUT_CODE=OFF to build without this step")
    return done.stdout


def link_jobs(work: Path) -> Iterator[Command]:
    with open(INPUTS / "link" / "cases.tsv", encoding="utf-8") as table:
        for case in csv.DictReader(table, delimiter="\t"):
            if case["result"] == "ok" and case["entry"] != "-":
                libraries = [INPUTS / "link" / case["dir"] / name
                             for name in case["libs"].split(";")]
                yield ["-T", case["profile"], "-E", case["entry"], *libraries, "-Fo", work / "out"]
    yield ["-T", "ps_6_0", "-E", "covered", LINKER_INPUTS / "rooted.dxil",
           LINKER_INPUTS / "sky.dxil", "-Fo", work / "out"]
    # These have the most kinds of control flow, and so reach the most of LLVM's passes.
    for source in sorted(GENERATED.glob("*_main.hlsl")):
        target = re.findall(r"-T \S+ -E \S+", source.read_text(encoding="utf-8"))[0]
        yield [*target.split(), *sorted(GENERATED.glob("library*.dxil")), "-Fo", work / "out"]
    yield ["-T", "ps_6_6", "-E", "uber", "-j1", "--vary=shading=0;1;2;3",
           *(f"--vary={name}=0;1" for name in SWITCHES),
           ROOT / "examples" / "material.dxil", ROOT / "examples" / "uber.dxil",
           "-Fo", work / "{hash}.dxil", "--manifest", work / "manifest.json"]


def optimize_jobs(work: Path) -> Iterator[Command]:
    """An unchanged container is validated, so these also serve dxval."""
    shaders = sorted((INPUTS / "compile").glob("*.dxil"))
    for shader in shaders[0::4]:
        yield [shader, "-dxil-late", f"-o={work}/out.dxil"]
    for shader in shaders[1::2]:
        yield [shader, "-dxil-optimize", f"-o={work}/out.dxil"]
    for shader in shaders[2::4]:
        yield [shader, "-dxil-trim-target-types", f"-o={work}/out.bc"]


def train(bolt: Path, profile: Path, dxlink: Path, dxopt: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        counter, latest = work / "counter", work / "latest"
        counts: list[Path] = []
        for program, jobs in (dxlink, link_jobs(work)), (dxopt, optimize_jobs(work)):
            run([bolt, program, "-instrument", f"-instrumentation-file={latest}", "-o", counter])
            for job in jobs:
                run([counter, *job])
                counts.append(latest.rename(work / f"{len(counts)}.fdata"))
        profile.write_bytes(run([bolt.with_name("merge-fdata"), *counts]))


def restore_stack_header(program: Path) -> None:
    """Without this header the stack would be executable. That of the notes gives way to it."""
    image = bytearray(program.read_bytes())
    [first] = struct.unpack_from("<Q", image, ELF_FIRST_HEADER)
    size, count = struct.unpack_from("<HH", image, ELF_HEADER_SIZE_AND_COUNT)
    offsets = (first + size * number for number in range(count))
    notes = next(at for at in offsets if struct.unpack_from("<I", image, at) == (PT_NOTE,))
    image[notes:notes + size] = struct.pack("<II", PT_GNU_STACK, READ_AND_WRITE).ljust(size, b"\0")
    program.write_bytes(image)


def lay_out(bolt: Path, profile: Path, program: Path) -> None:
    result = program.with_name(program.name + ".new")
    # GNU strip breaks a program whose headers BOLT has moved, so it gets the stack's to reuse.
    run([bolt, program, f"-data={profile}", "-reorder-blocks=ext-tsp", "-reorder-functions=cdsort",
         "-split-functions", "-split-all-cold", "-use-gnu-stack", "-o", result])
    restore_stack_header(result)
    evict(result)
    result.replace(program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bolt", type=Path)
    parser.add_argument("profile", type=Path)
    parser.add_argument("step", choices=["train", "apply"])
    parser.add_argument("programs", type=Path, nargs="+")
    options = parser.parse_args()
    if options.step == "train":
        train(options.bolt, options.profile, *options.programs)
    else:
        lay_out(options.bolt, options.profile, *options.programs)


if __name__ == "__main__":
    main()
