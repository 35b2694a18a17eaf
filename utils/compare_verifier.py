#!/usr/bin/env python3
"""Checks that -dxil-verify and DXC's validator agree on each module.

usage: DXC_BIN=... utils/compare_verifier.py [--each-call] FILE.ll...

DXC's tests put many faults in one module. With --each-call, the calls that the
two programs complain about must be the same too.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from programs import Command, dxc_program, our_program


def judge(command: Command) -> tuple[bool, set[str]]:
    """Whether the module is accepted, and the LinAlg calls that errors name."""
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    reports = re.split(r"\b(?=error: |warning: )", result.stdout + result.stderr)
    errors = "".join(report for report in reports if report.startswith("error"))
    calls = re.findall(r"note: at '?(%\S+ = )?call .*?(@dx\.op\.linAlg[\w.]*)", errors)
    return result.returncode == 0, {"".join(call) for call in calls}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each-call", action="store_true")
    parser.add_argument("modules", nargs="+", type=Path)
    arguments = parser.parse_args()
    disagreements = 0
    for module in arguments.modules:
        theirs, their_calls = judge([dxc_program("dxv"), module])
        ours, our_calls = judge([our_program("dxopt"), module, "-dxil-verify"])
        odd_calls = their_calls ^ our_calls if arguments.each_call else set()
        if ours != theirs or odd_calls:
            disagreements += 1
            print(f"{module}: dxv accepts: {theirs}; dxopt accepts: {ours}", *sorted(odd_calls))
    print(f"agreed on {len(arguments.modules) - disagreements} of {len(arguments.modules)}")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
