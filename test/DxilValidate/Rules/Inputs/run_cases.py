"""Checks the cases that cases.py reads.

run_cases.py check TABLE WORK           dxval finds the rules that each case names
run_cases.py judge DXV FOLDER WORK      dxv has the same verdicts
run_cases.py coverage RULES_DEF FOLDER  each rule has a case
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterator

from cases import Case, read_cases


def read_all(folder: Path) -> list[Case]:
    return [case for table in sorted(folder.glob("*.test")) for case in read_cases(table)]


def write_all(cases: list[Case], work: Path) -> list[Path]:
    assert cases
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    return [case.write(work / str(number)) for number, case in enumerate(cases)]


def is_valid(case: Case) -> bool:
    return all(rule.startswith("SPEC.") for rule in case.rules)


def check(table: Path, work: Path) -> Iterator[str]:
    cases = read_cases(table)
    paths = write_all(cases, work)
    done = subprocess.run(["dxval", "--json", *paths], stdout=subprocess.PIPE, check=False)
    if done.returncode != (0 if all(map(is_valid, cases)) else 1):
        yield f"dxval exits with {done.returncode}"
    for case, file in zip(cases, json.loads(done.stdout)["files"], strict=True):
        findings = file["errors"] + file.get("warnings", [])
        if file["valid"] != is_valid(case) or case.rules - {each["rule"] for each in findings}:
            found = "".join(f"\n  {each['rule']}: {each['message']}" for each in findings)
            expected = " ".join(sorted(case.rules)) or "no error"
            yield f"{case.title}\n  expected {expected} in {file['file']}{found}"


def judge(dxv: Path, folder: Path, work: Path) -> Iterator[str]:
    cases = read_all(folder)
    for case, path in zip(cases, write_all(cases, work)):
        done = subprocess.run([dxv, path], capture_output=True, check=False)
        if (done.returncode == 0) != (is_valid(case) != case.dxv_differs):
            yield f"{case.title}\n  dxv {path}: {done.stdout.decode(errors='replace')}"


def coverage(definitions: Path, folder: Path) -> Iterator[str]:
    rules = set(re.findall(r'^DXIL_RULE\(\w+,\s*"(.*?)"', definitions.read_text(), re.M))
    tested = {rule for case in read_all(folder) for rule in case.rules}
    yield from (f"{rule} has no case" for rule in sorted(rules - tested))
    yield from (f"{rule} is not a rule" for rule in sorted(tested - rules))


if __name__ == "__main__":
    job = {"check": check, "judge": judge, "coverage": coverage}[sys.argv[1]]
    sys.exit("\n".join(job(*map(Path, sys.argv[2:]))) or 0)
