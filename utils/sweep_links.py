#!/usr/bin/env python3
"""Links the shaders under FOLDER, such as DXC's tools/clang/test, with dxlink and with dxl.

A file with "RUN: %dxl" lines is linked as they say. Any other is compiled as a library, with a
[shader] attribute added to its entry, and linked for the profile of its first "RUN: %dxc" line.
The sweep fails if dxl gives a valid result and dxlink does not. It needs DXC_BIN.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

from programs import dxc_program, our_program
from sweep import compile_commands

STAGES = {"ps": "pixel", "vs": "vertex", "gs": "geometry", "hs": "hull", "ds": "domain",
          "cs": "compute", "ms": "mesh", "as": "amplification"}


def run(folder: Path, *command: str | Path) -> str | None:
    """What the command said, if it failed."""
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True,
                              errors="replace", timeout=60)
    except subprocess.TimeoutExpired:
        return "timed out"
    return f"exit {done.returncode}: {done.stderr or done.stdout}" if done.returncode else None


def take_option(words: list[str], name: str) -> str | None:
    """Removes -NAME VALUE or -NAMEVALUE from words, and gives the value."""
    for index, word in enumerate(words):
        if re.match(f"[-/]{name}", word):
            del words[index]
            return word[len(name) + 1:] or words.pop(index)
    return None


def written_links(source: Path, folder: Path) -> Iterator[list[str]]:
    """Runs the compiles of a test, and gives the arguments of its links."""
    for line in re.findall(r"RUN:.*", source.read_text(errors="replace")):
        match = re.search(r"%(dxc|dxl) (.*?)(\||2>|>|$)", line)
        if not match:
            continue
        text = match[2].replace("\\", "/").replace("%S", str(source.parent)).replace("%t", "t")
        words = shlex.split(text)
        if match[1] == "dxl" or "-link" in words:
            yield [word for word in words if word != "%s"]
        elif "-Fo" in text or "/Fo" in text:
            run(folder, dxc_program("dxc"), *(str(source) if w == "%s" else w for w in words))


def self_link(source: Path, folder: Path, profile: str) -> Iterator[list[str]]:
    """Compiles a test as a library, and gives the arguments that link it back."""
    for words in compile_commands(source):
        target, entry = take_option(words, "T") or "", take_option(words, "E") or "main"
        if not re.fullmatch(r"[a-z]+_6_\w+", target):
            continue
        library = folder / "library.dxil"
        if not (folder / source.name).exists():
            text = source.read_text(errors="replace")
            if target[:2] in STAGES and "[shader(" not in text:
                text = re.sub(rf"^(?=[^/\n(]*\s{re.escape(entry)}\s*\()",
                              f'[shader("{STAGES[target[:2]]}")] ', text, 1, re.M)
            (folder / source.name).write_text(text)
            run(folder, dxc_program("dxc"), *words, "-T", profile, "-I", source.parent,
                "-default-linkage", "internal", "-Fo", library)
        if library.exists():
            yield ["-T", target, "-E", entry, library.name]
        return


def try_link(folder: Path, linker: Path, words: list[str]) -> str | None:
    problem = run(folder, linker, *words, "-Fo", "linked.dxil")
    if problem or "lib_6_x" in words:
        return problem
    return run(folder, dxc_program("dxv"), "linked.dxil")


def sweep(source: Path, work: Path, options: argparse.Namespace) -> list[str]:
    """The outcome of each link of one test."""
    folder = work / "-".join(source.relative_to(options.folder).parts)
    folder.mkdir(parents=True, exist_ok=True)
    has_links = re.search(r"RUN:.*(%dxl| -link )", source.read_text(errors="replace"))
    outcomes = []
    for words in (written_links(source, folder) if has_links
                  else self_link(source, folder, options.profile)):
        kept = take_option(words, "Fo")
        problem = try_link(folder, our_program("dxlink"), words + options.flag)
        if not problem:
            outcomes.append("valid")
            if kept:
                (folder / "linked.dxil").replace(folder / kept)
        elif problem.startswith("exit 1:") and try_link(folder, dxc_program("dxl"), words):
            outcomes.append("neither linker gives a valid result")
        else:
            outcomes.append("FAILED")
            print(f"{folder}: {shlex.join(words)}\n  {problem[:600].strip()}", flush=True)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--profile", default="lib_6_x", help="what the libraries are compiled for")
    parser.add_argument("--flag", action="append", default=[], help="for dxlink: --flag=-Od")
    parser.add_argument("--match", default="", help="take only the paths that match this")
    parser.add_argument("--work", type=Path, help="keep the libraries here, for another run")
    parser.add_argument("-j", type=int, help="the number of threads")
    options = parser.parse_args()
    dxc_program("dxl")
    sources = [path for path in sorted(options.folder.rglob("*"))
               if path.suffix in (".hlsl", ".test") and re.search(options.match, str(path))]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.j) as pool:
        work = (options.work or Path(scratch)).resolve() / options.profile
        counts = Counter(outcome for outcomes in
                         pool.map(lambda source: sweep(source, work, options), sources)
                         for outcome in outcomes)
    for outcome, count in counts.most_common():
        print(f"{count:6} {outcome}")
    return 1 if counts["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
