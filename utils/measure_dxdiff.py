#!/usr/bin/env python3
"""Measures dxdiff, and fails if it misses a goal.

  self FOLDER   Each .dxil file in the folder must be the same as itself, and typically take
                under a second. `sweep.py --routes --work FOLDER` compiles DXC's tests.
  levels        Each sample shader must be the same with dxc -Od as with -O3.
  edits         Seeded one-line edits of the sample shaders must be found. Every edit counts
                that changes DXC's code, even if it happens to keep the meaning.
"""

import argparse
import csv
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterator

from comparing import Outcome, compare
from programs import ROOT, dxc_program

SAMPLES = ROOT / "test" / "Inputs" / "compile"
# A pattern in a line of code, and what takes its place.
EDITS = [
    (r" \+ ", " - "), (r" - ", " + "), (r" \* ", " + "), (r" / ", " * "), (r" \+= ", " -= "),
    (r" \*= ", " += "), (r" < ", " >= "), (r" > ", " <= "), (r" <= ", " > "), (r" >= ", " < "),
    (r" == ", " != "), (r" != ", " == "), (r" && ", " || "), (r" \|\| ", " && "), (r" & ", " | "),
    (r" \| ", " & "), (r" \^ ", " | "), (r" << ", " >> "), (r" >> ", " << "),
    (r"\bmin\(", "max("), (r"\bmax\(", "min("), (r"\bsin\(", "cos("), (r"\bsaturate\(", "("),
    (r"\babs\(", "("), (r"\bnormalize\(", "("), (r"\.x\b", ".y"), (r"\.y\b", ".x"),
    (r"\.xy\b", ".yx"), (r"\.xyz\b", ".xzy"), (r"\.rgb\b", ".rbg"),
    (r"(?<![\w.])\d+\.\d+\b", r"(\g<0> + 0.25)"), (r"(?<![\w.])\d+\b(?!\.)", r"(\g<0> + 1)"),
    (r"^\s+[\w.\[\]]+ [-+*|^]?= [^;]*;\s*$", ";"),
]

Sample = dict[str, str]


def read_samples() -> list[Sample]:
    with (SAMPLES / "cases.tsv").open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def compile_sample(sample: Sample, text: str, level: str, output: Path) -> bool:
    source = output.with_name("source.hlsl")
    source.write_text(text, encoding="utf-8")
    flags = [flag for flag in sample["flags"].split()
             if flag not in ("-", "-Od", "-Zi", "-Qembed_debug")]
    entry = [] if sample["entry"] == "-" else ["-E", sample["entry"]]
    command = [str(dxc_program("dxc")), "-T", sample["profile"], *entry, *flags, level,
               "-I", str(SAMPLES), str(source), "-Fo", str(output)]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def source_of(sample: Sample) -> str:
    return (SAMPLES / f"{sample['name']}.hlsl").read_text(encoding="utf-8")


def judge(outcomes: dict[str, Outcome], wanted: str, goal: float) -> bool:
    for name, outcome in outcomes.items():
        if outcome.verdict != wanted:
            print(f"{name}: {outcome.verdict} {outcome.detail[:200]}")
    counts = Counter(outcome.verdict for outcome in outcomes.values())
    share = counts[wanted] / max(len(outcomes), 1)
    print(f"{wanted}: {counts[wanted]} of {len(outcomes)} ({share:.2%}; the goal is {goal:.0%})")
    return share >= goal and not counts["crash"]


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_self(folder: Path, every: int) -> bool:
    outcomes, seconds = {}, []
    for path in sorted(folder.glob("*.dxil"))[::every]:
        start = child_seconds()
        outcomes[path.name] = compare(path, path)
        seconds.append(child_seconds() - start)
    if not outcomes:
        sys.exit(f"error: {folder} has no .dxil file")
    met = judge(outcomes, "same", 0.99)
    same = [outcome for outcome in outcomes.values() if outcome.verdict == "same"]
    print(f"with outputs to compare: {sum(outcome.outputs > 0 for outcome in same)}; "
          f"blocks reached: {sum(outcome.reached for outcome in same) / max(len(same), 1):.1%}")
    print(f"CPU seconds: median {statistics.median(seconds):.3f}, most {max(seconds):.2f}, "
          f"{sum(each >= 1 for each in seconds)} over a second")
    return met and statistics.median(seconds) < 1


def measure_levels(work: Path, every: int) -> bool:
    outcomes = {}
    for sample in read_samples()[::every]:
        plain, optimised = (work / f"{sample['name']}{level}.dxil" for level in ("-Od", "-O3"))
        if (compile_sample(sample, source_of(sample), "-Od", plain)
                and compile_sample(sample, source_of(sample), "-O3", optimised)):
            outcomes[sample["name"]] = compare(plain, optimised)
            outcomes[sample["name"] + ", reversed"] = compare(optimised, plain)
        else:
            print(f"{sample['name']}: left out, as DXC does not compile it at both levels")
    return judge(outcomes, "same", 1)


def make_edits(text: str, chance: random.Random) -> Iterator[tuple[int, str]]:
    """The number and the new text of a line, for every edit in a random order."""
    edits = [(number, line[:found.start()] + found.expand(new) + line[found.end():])
             for number, line in enumerate(each.split("//")[0] for each in text.splitlines())
             if not line.lstrip().startswith(("#", "["))
             for old, new in EDITS for found in re.finditer(old, line)]
    yield from chance.sample(edits, len(edits))


def read_code(path: Path) -> list[str]:
    """The instructions and tables, without what only describes them."""
    listing = subprocess.run([dxc_program("dxc"), "-dumpbin", path], capture_output=True,
                             text=True, check=True).stdout
    return [line for line in listing.splitlines() if line.startswith(("  ", "@"))]


def measure_edits(work: Path, every: int, seed: int, count: int) -> bool:
    outcomes = {}
    for sample in read_samples()[::every]:
        text, original = source_of(sample), work / f"{sample['name']}.dxil"
        if not compile_sample(sample, text, "-O3", original):
            sys.exit(f"error: DXC does not compile {sample['name']}")
        code, made = read_code(original), 0
        for number, line in make_edits(text, random.Random(f"{seed} {sample['name']}")):
            lines, edited = text.splitlines(), work / f"{sample['name']}.{made}.dxil"
            lines[number] = line
            compiles = compile_sample(sample, "\n".join(lines), "-O3", edited)
            if compiles and read_code(edited) != code:
                outcomes[f"{edited.stem}:{number + 1}: {line.strip()}"] = compare(original, edited)
                made += 1
            if made == count:
                break
    return judge(outcomes, "different", 0.9)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["self", "levels", "edits"])
    parser.add_argument("folder", nargs="?", type=Path, default=SAMPLES)
    parser.add_argument("--every", type=int, default=1, help="take only each Nth shader")
    parser.add_argument("--seed", type=int, default=1, help="of the edits")
    parser.add_argument("--edits", type=int, default=8, help="for each shader")
    parser.add_argument("--work", type=Path, help="keep the compiled shaders here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        os.makedirs(work, exist_ok=True)
        if options.what == "self":
            met = measure_self(options.folder, options.every)
        elif options.what == "levels":
            met = measure_levels(work, options.every)
        else:
            met = measure_edits(work, options.every, options.seed, options.edits)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
