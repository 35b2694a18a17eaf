#!/usr/bin/env python3
"""Compares links of the HLSL under FOLDER with DXC's one-piece compiles. It needs DXC_BIN.

Each folder in FOLDER is a project, and may have a file `flags` with more arguments for dxc.
It fails if a link fails, is invalid or computes something else. docs/code-size.md has the method.
"""

import argparse
import hashlib
import json
import re
import shlex
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator

import hlsl_source
from code_size import Size, measure
from comparing import compare, run
from programs import dxc_program, our_program

SUFFIXES = ".hlsl .fx .vert .frag .comp .geom .tesc .tese .mesh .task".split()
# The libraries of each way to link.
WAYS = {"one library": ["library"], "two libraries": ["callers", "callees"]}


@dataclass(frozen=True)
class Link:
    folder: Path
    way: str
    problem: str | None
    ours: Size
    theirs: Size

    @property
    def ratio(self) -> float:
        return self.ours.instructions / self.theirs.instructions


def compile_hlsl(project: Path, *words: str | Path) -> bool:
    flags = project / "flags"
    more = shlex.split(flags.read_text()) if flags.exists() else []
    return subprocess.run([dxc_program("dxc"), *words, *more], cwd=project, capture_output=True,
                          check=False).returncode == 0


def preprocess(project: Path, file: Path, work: Path) -> list[hlsl_source.Declaration]:
    output = work / "preprocessed.hlsl"
    output.unlink(missing_ok=True)
    # dxc exits with 0 even if an include is missing.
    compile_hlsl(project, "-P", "-Fi", output, "-T", "lib_6_6", file)
    return hlsl_source.parse(output.read_text(errors="replace")) if output.exists() else []


def list_entry_points(project: Path, work: Path) -> list[str]:
    """Each is FILE:NAME, and they are sorted."""
    kept = work / "entry-points"
    if not kept.exists():
        found = {f"{file.relative_to(project)}:{entry.function}\n"
                 for file in project.rglob("*") if file.suffix in SUFFIXES
                 for entry in hlsl_source.find_entry_points(preprocess(project, file, work))}
        kept.write_text("".join(sorted(found)))
    return kept.read_text().splitlines()


def compile_all_ways(project: Path, file: str, name: str, folder: Path) -> list[str]:
    """Gives the arguments that link it, or none if DXC cannot compile it in one piece."""
    def compile_text(stem: str, text: str, *words: str) -> bool:
        (folder / f"{stem}.hlsl").write_text(text)
        return compile_hlsl(project, folder / f"{stem}.hlsl", *words,
                            "-Fo", folder / f"{stem}.dxil")

    source = preprocess(project, project / file, folder)
    entry = next(each for each in hlsl_source.find_entry_points(source) if each.function == name)
    for version in "2021", "2018":
        for stage in entry.find_stages():
            target = ["-T", f"{stage}_6_6", "-E", name]
            whole = hlsl_source.make_library(source, entry, stage)
            if not compile_text("direct", whole, *target, "-HV", version):
                continue
            flags = ["-HV", version, "-default-linkage", "internal"]
            compile_text("library", whole, "-T", "lib_6_6", *flags)
            for stem, text in zip(WAYS["two libraries"],
                                  hlsl_source.split(source, entry, stage) or ()):
                compile_text(stem, text, "-T", "lib_6_x", *flags)
            return target
    return []


def prepare(project: Path, entry_point: str, work: Path) -> Path:
    """The folder with DXC's compiles, which are made only once."""
    folder = work / re.sub(r"[^\w.]", "-", entry_point)
    if not (folder / "target").exists():
        folder.mkdir(exist_ok=True)
        file, _, name = entry_point.rpartition(":")
        (folder / "target").write_text(" ".join(compile_all_ways(project, file, name, folder)))
    return folder


def examine(shader: Path, direct: Path) -> tuple[str | None, Size]:
    """What is wrong with it, and its size. A shader that passed is not examined again."""
    kept = shader.with_suffix(".json")
    digest = hashlib.sha256(shader.read_bytes()).hexdigest()
    if kept.exists() and (known := json.loads(kept.read_text()).get(digest)):
        return None, Size(*known)
    size = measure(subprocess.check_output([our_program("dxopt"), "-S", shader], text=True))
    problem = None
    if shader != direct:
        outcome = compare(direct, shader)
        if "is still running" in outcome.detail:
            outcome = compare(direct, shader, "--inputs=1", "--max-steps=1000000000")
        problem = run([dxc_program("dxv"), shader]) or (
            None if outcome.verdict == "same" else f"{outcome.verdict}: {outcome.detail}")
    if not problem:
        kept.write_text(json.dumps({digest: size}))
    return problem, size


def link_all_ways(folder: Path) -> Iterator[Link]:
    direct = folder / "direct.dxil"
    for way, stems in WAYS.items():
        libraries = [folder / f"{stem}.dxil" for stem in stems]
        if not all(library.exists() for library in libraries):
            continue
        output = folder / f"linked-{len(stems)}.dxil"
        _, theirs = examine(direct, direct)
        failure = run([our_program("dxlink"), *(folder / "target").read_text().split(), *libraries,
                       "--same-matrix-order", "-Fo", output])
        problem, ours = (failure, theirs) if failure else examine(output, direct)
        yield Link(folder, way, problem, ours, theirs)


def spread(items: list[str], most: int) -> list[str]:
    count = min(most, len(items))
    return [items[number * len(items) // count] for number in range(count)]


def summarise(title: str, links: list[Link]) -> str:
    def total(field: str) -> str:
        return " / ".join(f"{sum(getattr(size, field) for size in sizes):,}"
                          for sizes in zip(*((link.ours, link.theirs) for link in links)))

    def mean(count: Callable[[Size], int]) -> str:
        ratios = (max(count(link.ours), 1) / max(count(link.theirs), 1) for link in links)
        return f"{statistics.geometric_mean(ratios):.3f}"

    cells = [title, str(len(links)), mean(lambda size: size.instructions),
             f"{max(link.ratio for link in links):.2f}",
             mean(lambda size: size.instructions - size.handles), mean(lambda size: size.live),
             *map(total, ("samples", "loads", "branches", "loops"))]
    return f"| {' | '.join(cells)} |"


def report(links: list[Link], show_all: bool) -> None:
    for link in sorted(links, key=lambda link: link.ratio):
        ours, theirs = link.ours, link.theirs
        if (show_all or link.ratio > 1.05 or ours.samples > theirs.samples
                or ours.loads > theirs.loads or ours.loops != theirs.loops):
            changes = [f"{field} {a}/{b}"
                       for field, a, b in zip(Size._fields, ours, theirs) if a != b]
            print(f"{link.ratio:.3f} {link.folder}, {link.way}:", *changes)
    print("\n| Project | Links | Instructions | Worst | Without handles | Live values | Samples "
          "| Loads | Branches | Loops |\n" + "|---" * 10 + "|")
    for way in WAYS:
        chosen = [link for link in links if link.way == way]
        for project in sorted({link.folder.parent for link in chosen}):
            own = [link for link in chosen if link.folder.parent == project]
            print(summarise(project.name, own))
        if chosen:
            print(summarise(f"**All, as {way}**", chosen))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--work", type=lambda path: Path(path).resolve(), required=True,
                        help="keeps DXC's compiles for the next run; empty it if FOLDER changes")
    parser.add_argument("--most", type=int, default=90, help="entry points of each project")
    parser.add_argument("--also", metavar="REGEX", help="take each FILE:NAME that matches, too")
    parser.add_argument("--all", action="store_true", help="list every link, not only the poor")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()

    links: list[Link] = []
    for project in sorted(filter(Path.is_dir, options.folder.iterdir())):
        work = options.work / project.name
        work.mkdir(parents=True, exist_ok=True)
        found = list_entry_points(project, work)
        chosen = {*spread(found, options.most),
                  *(each for each in found if options.also and re.search(options.also, each))}
        with ThreadPoolExecutor(options.jobs) as pool:
            for some in pool.map(lambda each: list(link_all_ways(prepare(project, each, work))),
                                 sorted(chosen)):
                links += some
    if not links:
        sys.exit(f"error: no folder in {options.folder} has an entry point that dxc compiles")
    report(links, options.all)
    for link in links:
        if link.problem:
            print(f"FAIL {link.folder}, {link.way}: {link.problem}")
    return 1 if any(link.problem for link in links) else 0


if __name__ == "__main__":
    sys.exit(main())
