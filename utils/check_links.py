#!/usr/bin/env python3
"""Runs the links that FOLDER/cases.tsv lists, and checks each result.

A case that should link must match its `must` and not its `must_not` pattern,
if it has them, and have the signatures and bindings of dxl's result,
expected-CASE.dxil. It may lack a binding only if the one-piece compile,
direct-CASE.dxil, lacks that resource too. Where there is no result of dxl, the
bindings are those of the one-piece compile. The instruction count is compared
with that compile's. With DXC_BIN set, DXC validates and disassembles; without
it, dxopt disassembles.
"""

import argparse
import csv
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from code_size import count_instructions

DXC_BIN = os.environ.get("DXC_BIN")
CASE_LIMIT = 1.10

Case = dict[str, str]


def run(command: list[str | Path], folder: Path) -> tuple[int, str]:
    done = subprocess.run(command, cwd=folder, capture_output=True,
                          text=True, errors="replace")
    return done.returncode, done.stdout + done.stderr


def disassemble(programs: Path, shader: Path) -> str:
    if DXC_BIN:
        status, text = run([Path(DXC_BIN, "dxc"), "-dumpbin", shader], Path())
    else:
        status, text = run([programs / "dxopt", "-S", shader], Path())
    # An error message has no bindings, and would pass for a shader without any.
    if status != 0:
        sys.exit(f"error: cannot disassemble {shader}: {text}")
    return text


def read_signatures(listing: str) -> list[str]:
    """The rows of the register tables, less the column of used components."""
    tables = re.findall(r"Mask Register SysValue.*?\n;(?: no param|\n)", listing, re.S)
    return [row[:64] for table in tables for row in table.splitlines()]


def read_bindings(listing: str) -> set[str]:
    """The rows of the table of bindings, less the range ids."""
    table = re.search(r"Resource Bindings:.*?-\n(.*?);\n", listing, re.S)
    rows = table[1].splitlines() if table else []
    return {" ".join(re.sub(r" (CB|S|T|U)\d+ ", " ", row[1:]).split())
            for row in rows}


def without_register(binding: str) -> str:
    return re.sub(r"\b(cb|s|t|u)\d+(,space\d+)? ?(?=\d+$|unbounded$)", "", binding)


def compare_bindings(ours: str, linked: str | None, direct: str | None) -> list[str]:
    """Takes the listings of our result, of dxl's and of the one-piece compile."""
    reference, author = (linked, "dxl") if linked else (direct, "dxc")
    if not reference:
        return []
    found = read_bindings(ours)
    extra = found - read_bindings(reference)
    # dxl optimises little, so it may keep resources that nothing needs. dxc
    # knows which are needed, but gives unbound ones other registers.
    kept = {without_register(row) for row in found}
    lost = {row for row in read_bindings(direct or reference)
            if without_register(row) not in kept}
    return ([f"{author} has no binding `{row}`" for row in sorted(extra)]
            + [f"lost the binding `{row}`" for row in sorted(lost)])


def match_patterns(case: Case, text: str) -> list[str]:
    return [f"`{column}` does not hold"
            for column, wanted in (("must", True), ("must_not", False))
            if case.get(column, "-") != "-"
            and bool(re.search(case[column], text, re.M | re.S)) != wanted]


def check(case: Case, options: argparse.Namespace,
          output: Path) -> tuple[list[str], float | None]:
    """What is wrong with the result, and its size relative to dxc's."""
    folder = options.folder / case["dir"]
    command = [options.bin / "dxlink", "-T", case["profile"], case["libs"],
               "-Fo", output]
    if case["entry"] != "-":
        command += ["-E", case["entry"]]
    if case["flags"] != "-":
        command += case["flags"].split()
    status, messages = run(command + options.flag, folder)
    if case["result"] == "error":
        if status != 1 or output.exists():
            return ["is not refused"], None
        return match_patterns(case, messages), None
    if status != 0:
        return [messages], None

    listing = disassemble(options.bin, output)
    problems = [] if options.flag else match_patterns(case, listing)
    if DXC_BIN:
        status, messages = run([Path(DXC_BIN, "dxv"), output], folder)
        problems += [messages] if status else []
    linked, direct = (
        disassemble(options.bin, path) if path.exists() else None
        for path in (folder / f"expected-{case['case']}.dxil",
                     folder / f"direct-{case['case']}.dxil"))
    if linked and read_signatures(listing) != read_signatures(linked):
        problems.append("the signatures are not dxl's")
    problems += compare_bindings(listing, linked, direct)

    if not direct or options.flag:
        return problems, None
    ratio = count_instructions(listing) / count_instructions(direct)
    if ratio > CASE_LIMIT:
        problems.append("has too many instructions")
    return problems, ratio


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--bin", type=lambda path: Path(path).resolve(),
                        default=Path(__file__).resolve().parents[1]
                        / "build/bin", help="the folder of dxlink and dxopt")
    parser.add_argument("--flag", action="append", default=[],
                        help="for dxlink, such as --flag=-Od; the patterns "
                        "and sizes are then not checked")
    parser.add_argument("--mean", type=float, default=1.00,
                        help="the limit of the mean instruction count, relative to dxc")
    options = parser.parse_args()
    with open(options.folder / "cases.tsv", encoding="utf-8") as table:
        cases = list(csv.DictReader(table, delimiter="\t",
                                    quoting=csv.QUOTE_NONE))

    failed = 0
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, case in enumerate(cases):
            problems, ratio = check(case, options,
                                    Path(scratch, f"{number}.dxil"))
            ratios += [ratio] if ratio else []
            failed += bool(problems)
            print("FAIL" if problems else "ok  ",
                  f"{case['dir']}/{case['case']}",
                  *([f"{ratio:.2f}"] if ratio else []), *problems)
    print(f"{len(cases) - failed} of {len(cases)} cases pass")
    mean = statistics.geometric_mean(ratios) if ratios else 0
    if ratios:
        print(f"instructions, relative to dxc: mean {mean:.3f}, "
              f"worst {max(ratios):.3f}")
    return 1 if failed or mean > options.mean else 0


if __name__ == "__main__":
    sys.exit(main())
