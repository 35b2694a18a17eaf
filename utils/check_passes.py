#!/usr/bin/env python3
"""Runs every pass, and LLVM's default<O2>, with --check-each on each .dxil file in a folder.

`sweep.py --routes --work FOLDER` compiles DXC's tests into such a folder. A shader that dxdiff
cannot compare with itself is left out.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from comparing import check_each, compare, list_passes


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only each Nth shader")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for shader in sorted(options.folder.glob("*.dxil"))[::options.every]:
        if compare(shader, shader).verdict != "same":
            counts["left out"] += 1
            continue
        for route, passes in [("passes", list_passes(random.Random(shader.name))),
                              ("default<O2>", ["default<O2>"])]:
            problem = check_each(shader, passes)
            counts[f"{route}: {'FAILED' if problem else 'same'}"] += 1
            if problem:
                print(f"{route}: {problem[:1600]}\n", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:6} {outcome}")
    return 1 if any("FAILED" in outcome for outcome in counts) else 0


if __name__ == "__main__":
    sys.exit(main())
