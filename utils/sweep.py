#!/usr/bin/env python3
"""Takes every shader in some folders through dxopt and back, with DXC as the judge.

A .dxil file is used as it is. A .hlsl file is compiled as each of its "RUN: %dxc" lines
says, and left out if DXC does not compile and validate it. The routes are:

  reencode  container to container
  text      through DXC's text
  llvm      through LLVM 22's text
  stock     through the safe stock passes
  O3        through LLVM's default<O3>
  optimize  through dxil-optimize

Each result must pass dxv. Except after passes, dxc -dumpbin and dxa -dumpreflection
must also print what they print for the input. A lib_6_x library never validates, so it is
linked with dxl instead.
"""

import argparse
import collections
import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

from programs import dxc_program, our_program

PASSES = {
    "stock": "inline,sroa,instsimplify,early-cse,sccp,simplifycfg,loop-unroll,sroa,gvn,"
             "simplifycfg,adce,globaldce",
    "optimize": "dxil-optimize",
    "O3": "default<O3>",
}
ROUTES = ("reencode", "text", "llvm", *PASSES)
# Flags that make dxc do another job, or write files.
OTHER_JOBS = re.compile(
    r"[-/](fcgl|spirv|ast-dump.*|P|M|MD|Odump|dumpbin|verify|Vd|link|recompile|metal|F[a-z]+.*)$"
)


class Failure(Exception):
    """The first line is the cause, by which failures are grouped."""


def run(*command: str | Path, cwd: Path | None = None) -> str:
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, cwd=cwd, capture_output=True, timeout=120, check=False)
    except subprocess.TimeoutExpired as timeout:
        raise Failure(f"{name}: TIMEOUT") from timeout
    if done.returncode == 0:
        return done.stdout.decode(errors="replace")
    output = (done.stderr + done.stdout).decode(errors="replace")
    if name == "dxopt" and done.returncode != 1:
        raise Failure(f"dxopt: CRASH\n{output}")
    reason = next((line for line in output.splitlines() if "error" in line), output)
    reason = re.sub(r".*error: (\S+\.(dxil|ll): )?(in @\S+: )?", "", reason)
    raise Failure(f"{name}: {re.sub(r'[0-9]+', 'N', reason)[:100]}\n{output}")


def compile_commands(source: Path, also_unvalidated: bool = False) -> Iterator[list[str]]:
    for line in source.read_text(errors="replace").splitlines():
        if also_unvalidated:
            line = re.sub(r"\bnot (?=%dxc)|%dxilver \S+ \| |(?<= )[-/]Vd\b", "", line)
        match = re.search(r"RUN:\s*%dxc\s(.*?)(\||2>|>|$)", line)
        if not match or "\\" in match[1]:
            continue
        try:
            words = shlex.split(match[1])
        except ValueError:
            continue
        if "%s" in words and not any(OTHER_JOBS.match(word) for word in words):
            yield [source.name if word == "%s" else word for word in words]


def compile_source(source: Path, stem: Path, most: int) -> list[Path]:
    """The containers that the first `most` working commands make. They are kept for reuse."""
    tried = stem.with_name(stem.name + ".tried")
    outputs = [stem.with_name(f"{stem.name}.{index}.dxil") for index in range(most)]
    if not tried.exists():
        wanted = list(outputs)
        for words in compile_commands(source):
            if not wanted:
                break
            try:
                run(dxc_program("dxc"), *words, "-Fo", wanted[0], cwd=source.parent)
                if b"DXIL" in wanted[0].read_bytes():
                    wanted.pop(0)
            except (Failure, FileNotFoundError):
                continue
        for unused in wanted:
            unused.unlink(missing_ok=True)
        tried.touch()
    return [output for output in outputs if output.exists()]


def normalise(listing: str) -> list[str]:
    """Drops what depends on the encoding: the hash, and the order of a block's uses."""
    listing = re.sub(r"^; shader (hash: |debug name: (?=[0-9a-f]{32}))\w+", "", listing, flags=re.M)
    return [
        re.sub(r"(?<=; preds = ).*", lambda m: ", ".join(sorted(str(m[0]).split(", "))), line)
        for line in listing.splitlines()
    ]


class Shader:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path
        self.scratch = scratch
        listing = run(dxc_program("dxc"), "-dumpbin", path)
        self.is_offline = '!{!"lib", i32 6, i32 15}' in listing
        self.expected = normalise(listing) + self.reflect(path)
        self.accepted: set[bytes] = set()

    def reflect(self, path: Path) -> list[str]:
        try:
            return run(dxc_program("dxa"), "-dumpreflection", path).splitlines()
        except Failure as failure:
            return [str(failure).splitlines()[0]]

    def validate(self, path: Path) -> None:
        if self.is_offline:
            run(dxc_program("dxl"), "-T", "lib_6_x", path, "-Fo", self.scratch / "linked.dxil")
        else:
            run(dxc_program("dxv"), path)

    def compare(self, path: Path) -> None:
        found = normalise(run(dxc_program("dxc"), "-dumpbin", path)) + self.reflect(path)
        if found != self.expected:
            lines = list(difflib.unified_diff(self.expected, found, lineterm="", n=0))[3:]
            kind = re.sub(r"[0-9]+|%\S+|@\S+", "_", lines[0][1:].strip())[:30]
            raise Failure(f"differs: {kind}\n" + "\n".join(lines[:12]))

    def take(self, route: str) -> None:
        dxopt = our_program("dxopt")
        source, result = self.path, self.scratch / "result.dxil"
        if route in ("text", "llvm"):
            source = self.scratch / "between.ll"
            run(dxopt, self.path, f"--emit={route}", f"-o={source}")
        passes = [f"-passes={PASSES[route]}", "--verify-each"] if route in PASSES else []
        run(dxopt, source, *passes, "--reencode", "--emit=container", f"-o={result}")
        if result.read_bytes() in self.accepted:
            return
        self.validate(result)
        if route not in PASSES:
            self.compare(result)
        self.accepted.add(result.read_bytes())


def sweep(path: Path, routes: list[str]) -> dict[str, str] | None:
    """The failure of each route that fails; None if DXC refuses the input itself."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            shader = Shader(path, Path(scratch))
            shader.validate(path)
        except Failure:
            return None
        failures = {}
        for route in routes:
            try:
                shader.take(route)
            except Failure as failure:
                failures[route] = str(failure)
        return failures


def find_shaders(arguments: argparse.Namespace, work: Path, pool: ThreadPoolExecutor) -> list[Path]:
    shaders: list[Path] = []
    for root in [Path(path).resolve() for path in arguments.paths]:
        files = sorted(root.rglob("*")) if root.is_dir() else [root]
        shaders += [file for file in files if file.suffix == ".dxil"]
        sources = [file for file in files if file.suffix == ".hlsl"]
        stems = [work / "-".join(file.relative_to(root.parent).parts) for file in sources]
        for made in pool.map(compile_source, sources, stems, [arguments.runs] * len(stems)):
            shaders += made
    return shaders[:: arguments.every]


def report(results: dict[Path, dict[str, str]], routes: list[str], verbose: bool) -> None:
    for route in routes:
        causes: dict[str, list[Path]] = collections.defaultdict(list)
        for path, failures in results.items():
            if route in failures:
                causes[failures[route].splitlines()[0]].append(path)
        passed = len(results) - sum(map(len, causes.values()))
        print(f"{route}: {passed} of {len(results)} ({100 * passed / len(results):.2f}%)")
        for cause, paths in sorted(causes.items(), key=lambda item: -len(item[1])):
            print(f"  {len(paths):5}  {cause}")
            for path in paths[: 3 if verbose else 1]:
                print(f"           {path}")
            if verbose:
                for line in results[paths[0]][route].splitlines()[1:7]:
                    print(f"             {line}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path, help="folders or files")
    parser.add_argument("--routes", nargs="*", choices=ROUTES, default=list(ROUTES))
    parser.add_argument("--work", type=Path, help="keep the compiled shaders here, for reuse")
    parser.add_argument("--runs", type=int, default=1, help="RUN lines to use of each file")
    parser.add_argument("--every", type=int, default=1, help="take only each Nth shader")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("-v", "--verbose", action="store_true")
    arguments = parser.parse_args()
    dxc_program("dxc")

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        work = (arguments.work or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        shaders = find_shaders(arguments, work, pool)
        if not arguments.routes:
            return 0
        outcomes = pool.map(sweep, shaders, [arguments.routes] * len(shaders))
        results = {path: found for path, found in zip(shaders, outcomes) if found is not None}
    if not results:
        sys.exit("error: DXC accepts no shader there")
    report(results, arguments.routes, arguments.verbose)
    return 1 if any(results.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
