"""known_results.py FOLDER [FLAG...]: each case of FOLDER/cases.tsv gives its expected buffer."""

import csv
import sys
from pathlib import Path

from harness import expect, run

folder, flags = Path(sys.argv[1]), sys.argv[2:]
with open(folder / "cases.tsv") as table:
    cases = list(csv.DictReader(table, delimiter="\t"))
assert cases
for case in cases:
    binds = {register: value if value.isdigit() else folder / value
             for register, value in (bind.split("=") for bind in case["bindings"].split(";"))}
    register, wanted = case["expected"].split("=")
    found = run(folder / f"{case['name']}.dxil", binds, "--groups", case["groups"], *flags)
    expect(case["name"], found[register], (folder / wanted).read_bytes())
