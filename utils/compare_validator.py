#!/usr/bin/env python3
"""Compares dxval with dxv, on sets of inputs that are made from DXC's tests:

  valid     the shaders that dxc compiles and dxv accepts, by the first RUN line of each
  invalid   the tests that dxv refuses: text, HLSL compiled with -Vd, and ValidationTest.cpp
  variants  those of the same tests that dxv accepts, by every RUN line
  edits     the text of valid shaders, with one line changed at random
  parts     valid containers, with one part changed at random

The inputs and dxv's verdicts are kept in the work folder, so a second run costs only dxval's
time. Delete SET.json there to make a set again.
"""

import argparse
import collections
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Callable

from benchmarks.measuring import measure
from programs import Command, dxc_program, our_program
from validation import sets
from validation.judge import ACCEPTS, CRASHES, REFUSES, RuleFinder, ask_dxv

FILES_PER_RUN = 200
LEAST_SPEED = 8


@dataclass
class InputSet:
    make: Callable[[sets.Context, Path], sets.Origins]
    kept_outcomes: tuple[str, ...]
    # The shares of dxv's verdicts that dxval must give too.
    least_accepted: float = 1
    least_refused: float = 1
    least_same_rules: float = 0


SETS = {
    "valid": InputSet(sets.make_valid, (ACCEPTS,)),
    "invalid": InputSet(sets.make_unvalidated, (REFUSES,), least_same_rules=1),
    "variants": InputSet(sets.make_unvalidated, (ACCEPTS,)),
    "edits": InputSet(sets.make_edits, (ACCEPTS, REFUSES, CRASHES), 0.99, 0.995),
    "parts": InputSet(sets.make_parts, (ACCEPTS, REFUSES, CRASHES), 0.99, 0.995),
}


@dataclass
class Answer:
    outcome: str
    rules: list[str]
    output: str


@dataclass
class Case:
    path: Path
    origin: str
    theirs: Answer
    ours: Answer


def prepare(name: str, context: sets.Context) -> None:
    folder, record = context.work / name, context.work / f"{name}.json"
    if record.exists():
        return
    print(f"making {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    origins = SETS[name].make(context, folder)
    paths = [folder / file for file in sorted(origins)]
    finder = RuleFinder(context.dxc_source)
    kept = {}
    for path, verdict in zip(paths, context.pool.map(ask_dxv, paths)):
        if verdict.outcome in SETS[name].kept_outcomes:
            answer = Answer(verdict.outcome, sorted(finder.rules(verdict.output)), verdict.output)
            kept[path.name] = {"origin": origins[path.name], "dxv": asdict(answer)}
        else:
            path.unlink()
    record.write_text(json.dumps({"version": 1, "files": kept}, indent=1))


def ask_dxval(paths: list[Path]) -> list[Answer]:
    """If dxval crashes or hangs, halves the list until the file is found."""
    command: Command = [our_program("dxval"), "--json", "-j1", *paths]
    try:
        done = subprocess.run(command, capture_output=True, timeout=60, check=False)
        files = json.loads(done.stdout)["files"]
    except (subprocess.TimeoutExpired, json.JSONDecodeError):
        if len(paths) == 1:
            return [Answer(CRASHES, [], "")]
        return ask_dxval(paths[:len(paths) // 2]) + ask_dxval(paths[len(paths) // 2:])
    return [
        Answer(ACCEPTS if file["valid"] else REFUSES,
               sorted({error["rule"] for error in file["errors"]}),
               "\n".join(f"{error['rule']}: {error['message']}" for error in file["errors"]))
        for file in files
    ]


def compare(name: str, context: sets.Context, every: int) -> list[Case]:
    known = json.loads((context.work / f"{name}.json").read_text())["files"]
    paths = [context.work / name / file for file in known][::every]
    batches = [paths[at:at + FILES_PER_RUN] for at in range(0, len(paths), FILES_PER_RUN)]
    answers = [answer for batch in context.pool.map(ask_dxval, batches) for answer in batch]
    return [Case(path, known[path.name]["origin"], Answer(**known[path.name]["dxv"]), ours)
            for path, ours in zip(paths, answers)]


def disagreements(case: Case) -> list[str]:
    theirs, ours = case.theirs, case.ours
    if ours.outcome == CRASHES:
        return ["dxval crashes"]
    if theirs.outcome == ACCEPTS:
        return [f"only dxval refuses: {rule}" for rule in ours.rules]
    if theirs.outcome == REFUSES and ours.outcome == ACCEPTS:
        message = re.sub(r"\d+", "N", theirs.output.strip().split("\n")[0])[:70]
        return [f"only dxv refuses: {rule}" for rule in theirs.rules or [message]]
    return [f"refused, but not for: {rule}" for rule in theirs.rules if rule not in ours.rules]


def print_share(what: str, cases: list[Case], holds: Callable[[Case], bool], least: float) -> bool:
    count = sum(map(holds, cases))
    is_enough = count >= least * len(cases)
    if cases:
        print(f"  {what}: {count} of {len(cases)} ({count / len(cases):.2%})"
              + ("" if is_enough else f", short of {least:.1%}"))
    return is_enough


def print_rates(cases: list[Case], goals: InputSet) -> bool:
    def is_refused(case: Case) -> bool:
        return case.ours.outcome == REFUSES

    accepted, refused, crashed = ([case for case in cases if case.theirs.outcome == outcome]
                                  for outcome in (ACCEPTS, REFUSES, CRASHES))
    by_rule = [case for case in refused if case.theirs.rules]
    return all([
        print_share("accepts what dxv accepts", accepted,
                    lambda case: case.ours.outcome == ACCEPTS, goals.least_accepted),
        print_share("refuses what dxv refuses", refused, is_refused, goals.least_refused),
        print_share("where dxv names rules, names one of them", by_rule,
                    lambda case: bool(set(case.theirs.rules) & set(case.ours.rules)),
                    goals.least_same_rules),
        print_share("where dxv names rules, names all of them", by_rule,
                    lambda case: set(case.theirs.rules) <= set(case.ours.rules), 0),
        print_share("refuses what dxv crashes on", crashed, is_refused, 0),
        print_share("does not crash", cases, lambda case: case.ours.outcome != CRASHES, 1),
    ])


def print_disagreements(cases: list[Case], pattern: str, examples: int, verbose: bool) -> None:
    groups = collections.defaultdict(list)
    for case in cases:
        for disagreement in disagreements(case):
            if re.search(pattern, disagreement):
                groups[disagreement].append(case)
    for title, group in sorted(groups.items(), key=lambda item: (item[0][:9], -len(item[1]))):
        print(f"  {len(group):5}  {title}")
        for case in group[:examples]:
            print(f"           {case.path}")
            if verbose:
                details = case.origin.splitlines()
                for program, answer in (("dxv", case.theirs), ("dxval", case.ours)):
                    if answer.outcome != ACCEPTS:
                        details += [f"{program}: {line}" for line in answer.output.splitlines()
                                    if line not in ("", "Validation failed.")][:2]
                print("".join(f"             {line[:200]}\n" for line in details), end="")


def print_speed(cases: list[Case], work: Path) -> bool:
    """dxv takes one file in a process."""
    paths = [case.path for case in cases]
    script = work / "each.sh"
    script.write_text("".join(f"{shlex.join([str(dxc_program('dxv')), str(path)])}\n"
                              for path in paths))
    ours, theirs = measure([[our_program("dxval"), "-j1", *paths], ["sh", "-e", script]], 3)
    ratio = theirs.seconds / ours.seconds
    print(f"  on one thread: {ours.seconds:.2f} s, and {ratio:.1f} times as fast as dxv")
    return ratio >= LEAST_SPEED


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("dxc_source", type=Path, help="a checkout of DXC")
    parser.add_argument("work", type=Path, help="the folder for inputs and verdicts")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--prepare", action="store_true", help="only make the sets")
    parser.add_argument("--speed", action="store_true", help="also time both on the valid set")
    parser.add_argument("--edits", type=int, default=10000, help="how many to make")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, help="take only each Nth input")
    parser.add_argument("--only", default="", help="list the disagreements that match this")
    parser.add_argument("--examples", type=int, default=1, help="files to list for each")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("-v", "--verbose", action="store_true", help="show edits and messages")
    arguments = parser.parse_args()
    dxc_program("dxv")

    meets_goals = True
    with ThreadPoolExecutor(arguments.jobs) as pool:
        context = sets.Context(arguments.dxc_source.resolve(), arguments.work.resolve(), pool,
                               arguments.seed, arguments.edits)
        prepare("valid", context)
        for name in arguments.sets:
            prepare(name, context)
            if not arguments.prepare:
                cases = compare(name, context, arguments.every)
                print(f"{name}:")
                meets_goals &= print_rates(cases, SETS[name])
                if arguments.speed and name == "valid":
                    meets_goals &= print_speed(cases, context.work)
                print_disagreements(cases, arguments.only, arguments.examples, arguments.verbose)
    return 0 if meets_goals else 1


if __name__ == "__main__":
    sys.exit(main())
