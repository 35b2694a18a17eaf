#!/usr/bin/env python3
"""Links and optimises the programs of random_hlsl.py, and has dxdiff judge the results.

  link, link -Od, link --set   against the program as DXC compiles it in one piece
  link to a library            against the unlinked libraries, for every fourth program
  passes, default<O2>          on an unoptimised link, all in a random order, against their input

A route whose result differs from DXC's is also compared with the unlinked libraries. If it agrees
with those, then DXC disagrees with itself, which is counted apart.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from comparing import check_each, compare, list_passes, run
from programs import Command, dxc_program, our_program
from random_hlsl import LIBRARIES, SWITCHES, Program, generate, join_libraries

# Programs share their libraries, as most of a small compile is starting DXC.
BATCH = 10
# The profile of the libraries, the model of the links, and flags for the libraries.
TARGETS: list[tuple[str, str, list[str]]] = [
    ("lib_6_x", "6_6", []), ("lib_6_3", "6_3", []), ("lib_6_x", "6_0", []),
    ("lib_6_6", "6_8", []), ("lib_6_x", "6_6", ["-Od"]), ("lib_6_9", "6_9", []),
]


@dataclass
class Batch:
    folder: Path
    seeds: range
    model: str

    def libraries(self) -> list[Path]:
        return [self.folder / f"library{index}.dxil" for index in range(LIBRARIES)]

    def whole(self, program: Program) -> Path:
        return self.folder / f"{program.entry}.dxil"


def compile_source(text: str, output: Path, *flags: str) -> str | None:
    source = output.with_suffix(".hlsl")
    # The first line is a recipe for remake_fixtures.py.
    source.write_text(f"// dxc {' '.join(flags)}\n{text}", encoding="utf-8")
    return run([dxc_program("dxc"), *flags, source, "-Fo", output])


def compile_batch(batch: Batch, profile: str, flags: list[str]) -> None:
    """A program that DXC fails on gets no one-piece compile."""
    def compiles(programs: list[Program]) -> bool:
        return not any(compile_source(text, library, "-T", profile, "-no-warnings", *flags)
                       for library, text in zip(batch.libraries(), join_libraries(programs)))

    programs = [generate(seed) for seed in batch.seeds]
    if not compiles(programs):
        programs = [program for program in programs if compiles([program])]
        if not compiles(programs):
            return
    for program in programs:
        # DXC's lifetime markers are not always valid.
        compile_source(program.in_one_piece(), batch.whole(program), "-T",
                       f"{program.stage}_{batch.model}", "-E", program.entry, "-no-warnings",
                       "-disable-lifetime-markers")


class Checker:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.counts: Counter[tuple[str, str]] = Counter()

    def record(self, seed: int, route: str, problem: str | None, kind: str = "FAILED") -> None:
        self.counts[route, kind if problem else "same"] += 1
        if problem:
            print(f"seed {seed}, {route}: {kind}\n{problem[:1200]}\n", flush=True)

    def check_link(self, batch: Batch, seed: int, program: Program, flags: list[str]) -> Path:
        route = " ".join(["link", *flags[:1]])
        linked = self.scratch / f"{program.entry}{''.join(flags[:1])}.linked"
        command: Command = [our_program("dxlink"), "-T", f"{program.stage}_{batch.model}",
                            "-E", program.entry, *batch.libraries(), *flags, "-Fo", linked]
        if problem := run(command):
            self.record(seed, route, problem)
            return linked
        settings = flags if route == "link --set" else []
        outcome = compare(batch.whole(program), linked, *settings)
        # DXC may have left out the cbuffer, and then there is nothing to set.
        if outcome.verdict == "trouble" and settings:
            outcome = compare(batch.whole(program), linked)
        if outcome.verdict == "same":
            self.record(seed, route, None)
        elif problem := run([*command, "--check"]):
            self.record(seed, route, problem)
        else:
            self.record(seed, route, outcome.detail, "same as the libraries, but not as DXC's code")
        return linked

    def check(self, batch: Batch, seed: int) -> None:
        program, chance = generate(seed), random.Random(seed)
        if not batch.whole(program).exists():
            self.counts["programs", "left out, as DXC fails on them"] += 1
            return
        self.counts["programs", "run"] += 1
        settings = [word for name in SWITCHES
                    for word in ("--set", f"{name}={chance.randrange(4)}")]
        self.check_link(batch, seed, program, [])
        self.check_link(batch, seed, program, settings)
        plain = self.check_link(batch, seed, program, ["-Od"])
        if plain.exists():
            self.record(seed, "passes", check_each(plain, list_passes(chance)))
            self.record(seed, "default<O2>", check_each(plain, ["default<O2>"]))
        if seed % 4:
            return
        library = self.scratch / f"{program.entry}.library"
        problem = run([our_program("dxlink"), "-T", f"lib_{max(batch.model, '6_6')}", "-exports",
                       program.entry, *batch.libraries(), "-Od", "--check", "-Fo", library])
        self.record(seed, "link to a library", problem)
        if not problem:
            self.record(seed, "passes on a library",
                        check_each(library, list_passes(chance, for_library=True)))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--work", type=Path,
                        help="keep DXC's results here; those that are there need no DXC")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(Path(scratch))
        end = options.first + options.count
        for first in range(options.first, end, BATCH):
            profile, model, flags = TARGETS[first // BATCH % len(TARGETS)]
            batch = Batch((options.work or Path(scratch)) / f"from-{first}",
                          range(first, min(first + BATCH, end)), model)
            batch.folder.mkdir(parents=True, exist_ok=True)
            if not all(library.exists() for library in batch.libraries()):
                compile_batch(batch, profile, flags)
            for seed in batch.seeds:
                checker.check(batch, seed)
    for (route, kind), count in sorted(checker.counts.items()):
        print(f"{count:6} {route}: {kind}")
    return 1 if any(kind == "FAILED" for _, kind in checker.counts) else 0


if __name__ == "__main__":
    sys.exit(main())
