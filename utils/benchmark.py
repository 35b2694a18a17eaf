#!/usr/bin/env python3
"""Runs the benchmarks beside their peers. DXC_BIN names the folder with DXC's programs."""

import argparse
import functools
import os
import re
import sys
import tempfile
from pathlib import Path

from benchmarks import (dxopt, dxval, emulation, growth, kernels, link, matrix_handles,
                        permutations, plugin, real_shaders, report, running, spirv_opt, vulkan)
from benchmarks.measuring import Growth, Race, Result
from programs import ROOT, dxc_program, evict, our_program

BENCHMARKS = {
    "permutations": permutations.run, "link": link.run, "dxopt": dxopt.run, "plugin": plugin.run,
    "real-shaders": real_shaders.run,
    "growth": growth.run, "matrix-handles": matrix_handles.run, "emulation": emulation.run,
    "vulkan": vulkan.run, "running": running.run, "kernels": kernels.run,
    "spirv-opt": spirv_opt.run, "dxval": dxval.run,
}
NEED_DXC = {"permutations", "link", "dxopt", "dxval", "plugin", "real-shaders", "emulation",
            "vulkan", "running"}
PAGE = ROOT / "docs" / "performance.md"


def replace_table(page: str, table: str) -> str:
    """Puts `table` in the place of the one with the same heading."""
    heading = re.escape(table.partition("\n")[0])
    changed, count = re.subn(rf"^{heading}\n(\|.*\n)*", lambda _: table, page, flags=re.M)
    if count != 1:
        sys.exit(f"error: {PAGE} has lost the heading of a table")
    return changed


def find_unset(name: str) -> str | None:
    """A variable of the environment that this benchmark needs and lacks."""
    needed = ["DXC_BIN"] * (name in NEED_DXC) + ["REAL_SHADERS"] * (name == "real-shaders")
    return next((variable for variable in needed if not os.environ.get(variable)), None)


def evict_programs() -> None:
    programs = [our_program("dxlink")]
    if os.environ.get("DXC_BIN"):
        programs.append(dxc_program("dxl"))
    for program in programs:
        for folder in program.parent, program.parent.with_name("lib"):
            for path in filter(Path.is_file, folder.iterdir()):
                evict(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", action="append", choices=BENCHMARKS)
    which.add_argument("--write", action="store_true", help="update the manual's tables and chart")
    options = parser.parse_args()
    if options.write and any(map(find_unset, BENCHMARKS)):
        sys.exit("error: --write needs all benchmarks, so set DXC_BIN and REAL_SHADERS")

    evict_programs()
    results: list[Result] = []
    for name in options.only or BENCHMARKS:
        unset = find_unset(name)
        print(name + (f": skipped, as {unset} is not set" if unset else ""), file=sys.stderr)
        if not unset:
            with tempfile.TemporaryDirectory() as work:
                results += BENCHMARKS[name](Path(work))

    races = [each for each in results if isinstance(each, Race)]
    growths = [each for each in results if isinstance(each, Growth)]
    tables = [report.race_table(races),
              report.shape_table([each for each in growths if each.is_shape]),
              report.growth_table([each for each in growths if not each.is_shape])]
    print(*tables, sep="\n", end="")
    if options.write:
        PAGE.write_text(functools.reduce(replace_table, tables, PAGE.read_text()))
        PAGE.with_suffix(".svg").write_text(report.chart(races))


if __name__ == "__main__":
    main()
