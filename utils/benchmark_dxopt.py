#!/usr/bin/env python3
"""Times read, trim and write to bitcode beside DXC's dxopt with no pass, a process per file."""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarking import ROOT, dxc_program, measure, our_program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "test/Inputs/compile")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    theirs, ours = dxc_program("dxopt"), our_program("dxopt")

    with tempfile.TemporaryDirectory() as scratch:
        output = f"-o={scratch}/out.bc"
        usages = {
            path.name: measure(
                [[ours, path, "-dxil-trim-target-types", output], [theirs, output, path]],
                arguments.runs,
            )
            for path in sorted(arguments.folder.glob("*.dxil"))
        }
    ratios = {name: us.seconds / dxc.seconds for name, (us, dxc) in usages.items()}
    worst = max(ratios, key=lambda name: ratios[name])
    print(f"{len(usages)} files, median ms and MB, then the largest peak:")
    for index, name in enumerate(("ours", "DXC's")):
        times = [pair[index].seconds * 1e3 for pair in usages.values()]
        peaks = [pair[index].peak_bytes / 1e6 for pair in usages.values()]
        print(f"  {name:6}{statistics.median(times):7.2f}{statistics.median(peaks):7.1f}"
              f"{max(peaks):7.1f}")
    print(f"our time over DXC's: {statistics.geometric_mean(ratios.values()):.2f} in the "
          f"geometric mean, {ratios[worst]:.2f} at worst ({worst})")


if __name__ == "__main__":
    main()
