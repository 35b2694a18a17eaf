"""Asks dxv for its verdict, and finds the rules that its messages stand for."""

import importlib
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from programs import dxc_program

ACCEPTS, REFUSES, CRASHES = "accepts", "refuses", "crashes"
SECONDS_TO_A_HANG = 20
# An edited count can make dxv ask for all memory.
MEMORY_LIMIT = 2 << 30


@dataclass
class Verdict:
    outcome: str
    output: str


def ask_dxv(path: Path) -> Verdict:
    command = ["prlimit", f"--as={MEMORY_LIMIT}", "--core=0", str(dxc_program("dxv")), str(path)]
    try:
        done = subprocess.run(command, capture_output=True, timeout=SECONDS_TO_A_HANG, check=False)
    except subprocess.TimeoutExpired:
        return Verdict(CRASHES, "timed out")
    outcome = {0: ACCEPTS, 1: REFUSES}.get(done.returncode, CRASHES)
    return Verdict(outcome, (done.stdout + done.stderr).decode(errors="replace"))


class RuleFinder:
    """Knows DXC's messages from the database in its source tree."""

    def __init__(self, dxc_source: Path) -> None:
        sys.dont_write_bytecode = True
        sys.path.append(str(dxc_source / "utils" / "hct"))
        rules = importlib.import_module("hctdb").db_dxil().val_rules
        # Of two messages that match, the one with more fixed text is meant.
        rules.sort(key=lambda rule: -len(re.sub(r"%\d", "", rule.err_msg)))
        self.patterns: list[tuple[str, re.Pattern[str]]] = []
        for rule in rules:
            fixed = re.split(r"%\d", rule.err_msg.replace('\\"', '"').rstrip(". "))
            # A message that starts with an argument starts with a name, such as "Arg 2".
            pattern = re.sub(r"^\.\*", r"\\S+( \\d+)?", ".*".join(map(re.escape, fixed)))
            self.patterns.append((rule.name, re.compile(pattern, re.S)))

    def rule_of(self, message: str) -> str | None:
        return next((name for name, pattern in self.patterns if pattern.match(message)), None)

    def rules(self, output: str) -> set[str]:
        """Empty if dxv stopped before it came to its rules, as on a syntax error."""
        found = map(self.rule_of, set(output.split("error: ")[1:]))
        return {rule for rule in found if rule}
