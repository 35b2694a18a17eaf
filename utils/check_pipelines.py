#!/usr/bin/env python3
"""Runs dxlink --pipeline on many pipelines, and checks what comes out. It needs DXC_BIN.

FOLDER has projects, as for measure_real_shaders.py. docs/pipelines.md has the method.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Iterator

import hlsl_source
from comparing import compare, run
from measure_real_shaders import compile_hlsl, list_entry_points, preprocess
from programs import ROOT, dxc_program, our_program
from random_pipelines import Generator
from stage_listing import NEXT_STAGES, Listing, find_misfit

COUNTS = ["instructions", "components", "rows", "resources"]


@dataclass(frozen=True)
class Shader:
    source: Path
    entry: str
    listing: Listing
    # The value of --stage that links it, if it has a library.
    stage: str | None = None

    @property
    def name(self) -> str:
        return f"{self.source.name}:{self.entry}"


Chain = tuple[Shader, ...]


@dataclass(frozen=True)
class Result:
    problem: str | None
    # For each of COUNTS, before and after.
    saved: dict[str, list[int]]


def compile_entry_point(project: Path, work: Path, entry_point: str) -> Shader | None:
    """Nothing unless it is of a graphics stage. DXC's compiles are made only once."""
    file, _, name = entry_point.rpartition(":")
    folder = work / re.sub(r"[^\w.]", "-", entry_point)

    def compile_text(stem: str, text: str, *words: str) -> bool:
        path = folder / f"{stem}.hlsl"
        path.write_text(text)
        return compile_hlsl(project, path, "-Fo", path.with_suffix(".dxil"), *words)

    def compile_both_ways() -> str:
        source = preprocess(project, project / file, folder)
        entry = next(each for each in hlsl_source.find_entry_points(source)
                     if each.function == name)
        stages = entry.find_stages()
        if "cs" in stages:
            is_mesh = re.search(r"outputtopology", entry.head, re.I)
            stages = ["ms"] if is_mesh else ["as"] if "DispatchMesh" in entry.body else []
        for version in "2021", "2018":
            for stage in stages:
                whole = hlsl_source.make_library(source, entry, stage)
                if compile_text("direct", whole, "-T", f"{stage}_6_6", "-E", name, "-HV", version):
                    compile_text("library", whole, "-T", "lib_6_6", "-HV", version,
                                 "-default-linkage", "internal")
                    return f"-T {stage}_6_6 -E {name}"
        return ""

    if not (folder / "target").exists():
        folder.mkdir(exist_ok=True)
        (folder / "target").write_text(compile_both_ways())
    target = (folder / "target").read_text().split()
    if not target or target[1][:2] not in NEXT_STAGES:
        return None
    library = folder / "library.dxil"
    return Shader(project / file, name, Listing(folder / "direct.dxil"),
                  f"{target[1]}:{name}:{library}" if library.exists() else None)


def list_samples() -> list[Shader]:
    inputs = ROOT / "test" / "Inputs"
    files = sorted([*inputs.glob("compile/[vhdgpam]s_*.dxil"),
                    *inputs.glob("link/*/direct-[vhdgpam]s.dxil")])
    return [Shader(file, "", Listing(file)) for file in files]


def find_chains(shaders: list[Shader]) -> Iterator[Chain]:
    """Pairs the shaders of a folder whose semantics fit: all of one file, and for each shader the
    one of each stage whose name is most like its own."""
    pairs = [(a, b) for a in shaders for b in shaders
             if a.source.parent == b.source.parent
             and b.listing.stage in NEXT_STAGES[a.listing.stage]
             and not find_misfit(a.listing, b.listing, in_registers=False)]
    pairs.sort(key=lambda pair: -SequenceMatcher(None, pair[0].name, pair[1].name).ratio())
    taken: set[tuple[Shader, str]] = set()
    followers: dict[Shader, list[Shader]] = {}
    for a, b in pairs:
        wishes = {(a, b.listing.stage), (b, a.listing.stage)}
        if a.source == b.source or not wishes <= taken:
            followers.setdefault(a, []).append(b)
            taken |= wishes

    def extend(chain: Chain) -> Iterator[Chain]:
        if chain[-1] not in followers:
            yield chain
        for follower in followers.get(chain[-1], []):
            yield from extend((*chain, follower))

    later = {shader for each in followers.values() for shader in each}
    for first in followers:
        if first not in later:
            yield from extend((first,))


def make_random_chain(work: Path, seed: int) -> Iterator[Chain]:
    """Nothing if DXC cannot compile it."""
    generator = Generator(seed)
    source = work / f"{seed}.hlsl"
    source.write_text(generator.generate())
    chain = []
    for stage in generator.stages:
        output = source.with_suffix(f".{stage}")
        if run([dxc_program("dxc"), source, "-T", f"{stage}_6_6", "-E", stage, *generator.flags,
                "-Fo", output]):
            return
        chain.append(Shader(source, stage, Listing(output)))
    yield tuple(chain)


def find_change(old: Listing, new: Listing, is_first: bool) -> str | None:
    """Of what must stay."""
    if is_first and old.inputs != new.inputs:
        return "the first stage's inputs moved"
    if not new.bindings <= old.bindings:
        return "a resource moved"
    if old.runs_per_sample != new.runs_per_sample:
        return "the shading rate changed"
    if old.describe_position() != new.describe_position():
        return "the position is computed by other instructions"
    return None


def find_fault(chain: Chain, files: list[Path], is_linked: bool) -> str | None:
    results = [Listing(file) for file in files]
    for shader, result in zip(chain, results):
        problem = run([dxc_program("dxv"), result.path]) or (
            None if is_linked else find_change(shader.listing, result, shader is chain[0]))
        if problem:
            return f"{shader.name}: {problem}"
    for earlier, later in zip(results, results[1:]):
        if misfit := find_misfit(earlier, later, in_registers=True):
            return f"{misfit} does not fit"
    sides = ";".join(str(shader.listing.path) for shader in chain), ";".join(map(str, files))
    # dxdiff gives up if the original runs too long on its first inputs.
    for seed in range(1, 1000, 100):
        outcome = compare(*sides, "--by-semantic", f"--seed={seed}")
        if "has no one result" not in outcome.detail:
            break
    return run([our_program("dxval"), *files]) or (
        None if outcome.verdict == "same" else f"{outcome.verdict}: {outcome.detail}")


def check(chain: Chain, is_linked: bool) -> Result:
    inputs = [f"--stage={shader.stage}" if is_linked else str(shader.listing.path)
              for shader in chain]
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder) / "manifest.json"
        if failure := run([our_program("dxlink"), "--pipeline", *inputs, "--manifest", manifest,
                           "-Fo", f"{folder}/{{hash}}.dxil"]):
            return Result(failure, {})
        shaders = json.loads(manifest.read_text())["pipelines"][0]["shaders"]
        try:
            problem = find_fault(chain, [Path(shader["file"]) for shader in shaders], is_linked)
        except subprocess.CalledProcessError as error:
            problem = str(error)
    return Result(problem, {count: [sum(shader["saved"][count][when] for shader in shaders)
                                    for when in (0, 1)] for count in COUNTS})


def summarise(title: str, results: list[Result]) -> str:
    saved = [result.saved for result in results if not result.problem]
    smaller = sum(any(before > after for before, after in each.values()) for each in saved)
    ratio = statistics.geometric_mean(
        [each["instructions"][1] / each["instructions"][0] for each in saved] or [1])
    totals = [" → ".join(f"{sum(each[count][when] for each in saved):,}" for when in (0, 1))
              for count in COUNTS[1:]]
    cells = [title, len(results), len(saved), smaller, f"{ratio:.3f}", *totals]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=lambda path: Path(path).resolve())
    parser.add_argument("--work", type=lambda path: Path(path).resolve(), required=True,
                        help="keeps DXC's compiles for the next run; empty it if FOLDER changes")
    parser.add_argument("--random", type=int, default=0, metavar="N",
                        help="also generate N pipelines")
    parser.add_argument("--seed", type=int, default=0, help="that of the first one")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()

    sets = {"Our samples": list(find_chains(list_samples()))}
    failures = 0
    projects = sorted(filter(Path.is_dir, options.folder.iterdir())) if options.folder else []
    with ThreadPoolExecutor(options.jobs) as pool:
        for project in projects:
            work = options.work / project.name
            work.mkdir(parents=True, exist_ok=True)
            shaders = pool.map(partial(compile_entry_point, project, work),
                               list_entry_points(project, work))
            sets[project.name] = list(find_chains(list(filter(None, shaders))))
        options.work.mkdir(parents=True, exist_ok=True)
        sets["Generated"] = [chain for seed in range(options.seed, options.seed + options.random)
                             for chain in make_random_chain(options.work, seed)]

        lines = []
        for is_linked in False, True:
            for title, chains in sets.items():
                chosen = [chain for chain in chains
                          if not is_linked or all(shader.stage for shader in chain)]
                results = list(pool.map(partial(check, is_linked=is_linked), chosen))
                title += ", from libraries" if is_linked else ""
                for chain, result in zip(chosen, results):
                    if result.problem:
                        failures += 1
                        print(f"FAIL {title}: {chain[0].source.parent}:",
                              *(shader.name for shader in chain), result.problem, flush=True)
                lines += [summarise(title, results)] if results else []
    print("| Shaders | Pipelines | Right | Smaller | Instructions | Components | Rows "
          "| Resources |", "|---" * 8 + "|", *lines, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
