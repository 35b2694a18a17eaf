#!/usr/bin/env python3
"""Runs the compute tests of llvm/offload-test-suite with DXC and dxrun, as for Direct3D.

It needs DXC_BIN, PyYAML, and FileCheck on the path.
"""

import argparse
import collections
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from offload_pipeline import Failure, Pipeline
from programs import dxc_program

FEATURES = {"DirectX", "DXC", "Half", "Int16", "Int64", "Double", "DerivativesInCompute",
            "Int64GroupSharedAtomics", "Int64TypedResourceAtomics", "acceleration-structure",
            *(f"SM_6_{minor}" for minor in range(11)),
            *(f"WaveSize_{2**power}" for power in range(2, 8))}


class Skipped(Exception):
    pass


def holds(condition: str) -> bool:
    """Evaluates one of lit's conditions. Only constants and operators reach Python."""
    operators = {"&&": "and", "||": "or", "!": "not", "(": "(", ")": ")", "*": "True"}
    words = re.findall(r"&&|\|\||[!()*]|[\w.+-]+", condition)
    return bool(eval(" ".join(operators.get(word, str(word in FEATURES)) for word in words)))


def conditions(text: str, key: str) -> list[str]:
    return [each.strip() for line in re.findall(rf"\b{key}:(.*)", text)
            for each in line.split(",") if each.strip()]


def split_file(text: str, folder: Path) -> None:
    pieces = re.split(r"^(?:#|//)--- *(\S+).*\n", text, flags=re.M)
    for name, content in zip(pieces[1::2], pieces[2::2]):
        (folder / name).write_text(content)


def get_commands(text: str, test: Path, folder: Path) -> list[list[str]]:
    commands = []
    for line in re.findall(r"\bRUN:((?:.*\\\n)*.*)", text):
        line = re.sub(r"\\\n.*?RUN:", " ", line)
        line = re.sub(r"%if (.*?) %\{(.*?)%\}", lambda m: m[2] if holds(m[1]) else "", line)
        commands.append([word.replace("%t", str(folder)).replace("%s", str(test))
                         for word in shlex.split(line)])
    return commands


def compile_shader(arguments: list[str], reuse: bool) -> None:
    if reuse and Path(arguments[arguments.index("-Fo") + 1]).exists():
        return
    # A DXC without its SPIR-V back end refuses these, and one with it ignores them.
    arguments = [word for word in arguments if not word.startswith(("-fvk-", "-fspv-"))]
    result = subprocess.run([dxc_program("dxc"), *arguments], capture_output=True, text=True)
    if result.returncode != 0:
        problem = re.search(r"error: (.*)|$", result.stderr)
        raise Skipped(f"DXC does not compile it: {problem and problem[1]}")


def offload(arguments: list[str], flags: list[str]) -> str:
    """Gives the faults that dxrun's checks found."""
    description, shader = [Path(word) for word in arguments if not word.startswith("-")][:2]
    text, faults = Pipeline(description).run(shader, flags)
    if "|" in arguments:
        checker = arguments[arguments.index("|") + 1:]
        result = subprocess.run(checker, input=text, capture_output=True, text=True)
        if result.returncode != 0:
            raise Failure(result.stderr[:1000])
    return faults


def run_test(test: Path, folder: Path, options: argparse.Namespace) -> str:
    text = test.read_text()
    for condition in conditions(text, "REQUIRES"):
        if not holds(condition):
            raise Skipped(f"requires {condition}")
    if any(map(holds, conditions(text, "UNSUPPORTED"))):
        raise Skipped("not meant for Direct3D with DXC")
    commands = get_commands(text, test, folder)
    if any(command[0] == "not" for command in commands):
        raise Skipped("checks the messages of the suite's own tool")

    folder.mkdir(parents=True, exist_ok=True)
    split_file(text, folder)
    flags = ["--wave-size", options.wave_size] if options.wave_size else []
    faults = ""
    # The other commands look at the container, and so test only the compiler.
    for program, *arguments in commands:
        if program == "%dxc_target":
            compile_shader(arguments, reuse=bool(options.keep))
        elif program == "%offloader":
            faults += offload(arguments, [] if "[WaveSize" in text else flags)
    return faults


def judge(test: Path, folder: Path, options: argparse.Namespace) -> tuple[str, str]:
    try:
        faults = run_test(test, folder, options)
        return "passed, with a fault found" if faults else "passed", faults.partition("\n")[0]
    except Skipped as reason:
        return "skipped", str(reason)
    except Failure as reason:
        is_known = any(map(holds, conditions(test.read_text(), "XFAIL")))
        return "failed, as the suite expects with DXC" if is_known else "failed", str(reason)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="a checkout of the suite")
    parser.add_argument("--only", default="", metavar="REGEX", help="choose tests by their paths")
    parser.add_argument("--wave-size", help="for the shaders that do not ask for one")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep and reuse compiled shaders")
    options = parser.parse_args()
    dxc_program("dxc")
    root = options.suite.resolve() / "test"
    tests = [test for test in sorted([*root.rglob("*.test"), *root.rglob("*.yaml")])
             if re.search(options.only, str(test))
             and re.search(r"Stage: *Compute", test.read_text())]
    if not tests:
        sys.exit(f"error: {root} has no such compute tests")

    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        for test in tests:
            name = test.relative_to(root)
            outcome, details = judge(test, work / name, options)
            counts[outcome] += 1
            if details:
                print(f"{name}: {outcome}: {details.strip()}", flush=True)
    for outcome, count in counts.most_common():
        print(f"{count:4} {outcome}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
