"""What DXC's listing of a graphics shader says of its signatures, bindings and position."""

import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from programs import dxc_program

NEXT_STAGES = {"vs": "hs gs ps", "hs": "ds", "ds": "gs ps", "gs": "ps", "as": "ms", "ms": "ps",
               "ps": ""}
# A pixel shader has these even if no stage writes them.
SUPPLIED = {"FFACE", "PRIMID", "RTINDEX", "VPINDEX", "SHDINGRATE"}
ROW = r"^; (?:m(\d):)?(\S+) +(\d+) ([ xyzw]{6}) +(\d+) +(\w+) +(\w+)"
BINDING = r"^; (\S*) +\w+ +\S+ +\S+ +[A-Z]+\d+ +([a-z]+\d\S*)"


@dataclass(frozen=True)
class Row:
    columns: str
    register: int
    system_value: str
    form: str


Signature = dict[str, Row]


class Listing:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = subprocess.check_output([dxc_program("dxc"), "-dumpbin", path], text=True,
                                            errors="replace")
        self.stage = re.findall(r'!\{!"(\w+)", i32 6, i32 \d+\}', self.text)[0]

    def read_signature(self, title: str) -> Signature:
        """Its rows that have a register, of stream 0."""
        tables = re.findall(rf"^; {title} signature:\n;\n; Name .* Mask .*\n((?:; .*\n)*)",
                            self.text, re.M | re.I)
        return {name.upper() + index: Row(mask.replace(" ", ""), int(register), value,
                                          form)
                for stream, name, index, mask, register, value, form
                in re.findall(ROW, "".join(tables), re.M) if stream in ("", "0")}

    @cached_property
    def inputs(self) -> Signature:
        return self.read_signature("Input")

    @cached_property
    def outputs(self) -> Signature:
        # The primitives of a mesh are listed as patch constants.
        return self.read_signature("Output") | (self.patch if self.stage == "ms" else {})

    @cached_property
    def patch(self) -> Signature:
        return self.read_signature("Patch Constant")

    @cached_property
    def bindings(self) -> set[tuple[str, ...]]:
        return set(re.findall(BINDING, self.text, re.M))

    @property
    def runs_per_sample(self) -> bool:
        return "SampleFrequency=1" in self.text

    def describe_position(self) -> Counter[str]:
        """The instructions that the position is computed from, without their names and ids."""
        number = re.search(r'!\{i32 (\d+), !"SV_Position"', self.list_output_records(), re.I)
        if not number:
            return Counter()
        body = next(each for each in self.text.split("\ndefine ")[1:]
                    if re.search(r"\.store(Vertex)?Output\.", each))
        definitions = dict(re.findall(r"^  (%[\w.]+) = (.*)", body, re.M))
        pending = re.findall(rf"call void @dx.op.store(?:Vertex)?Output\S*\(i32 \d+, "
                             rf"i32 {number[1]}, (.*)", body)
        seen, found = set(), Counter[str]()
        while pending:
            line = re.sub(r", !dbg !\d+|\s+;.*| #\d+|!\d+", "", pending.pop())
            for name in re.findall(r"%[\w.]+", line):
                if name in definitions and name not in seen:
                    seen.add(name)
                    pending.append(definitions[name])
            # Elements, rows, columns and ranges get new numbers.
            is_renumbered = re.search(r"@dx.op.(load(Input|Patch|Output)|createHandle\()", line)
            found[line.partition("(")[0] if is_renumbered else re.sub(r"%[\w.]+", "%", line)] += 1
        return found

    def list_output_records(self) -> str:
        nodes: dict[str, str] = dict(re.findall(r"^(!\d+) = (.*)", self.text, re.M))

        def get_fields(name: str) -> list[str]:
            return nodes.get(name, "!{}")[2:-1].split(", ")

        entry = re.findall(r"^!dx.entryPoints = !\{(!\d+)\}", self.text, re.M)[0]
        lists = get_fields(get_fields(entry)[2])
        return "".join(nodes.get(name, "") for each in lists[1:2] for name in get_fields(each))


def find_misfit(earlier: Listing, later: Listing, in_registers: bool) -> str | None:
    """An input that has no output to match it."""
    pairs = [(earlier.outputs, later.inputs)]
    if later.stage == "ds":
        pairs.append((earlier.patch, later.patch))
    for outputs, inputs in pairs:
        for name, wanted in inputs.items():
            given = outputs.get(name)
            if not given and later.stage == "ps" and wanted.system_value in SUPPLIED:
                continue
            if (not given or ("f" in given.form) != ("f" in wanted.form)
                    or len(given.columns) < len(wanted.columns)):
                return name
            if ("16" in given.form) != ("16" in wanted.form):
                return name
            if in_registers and earlier.stage != "ms" and (
                    given.register != wanted.register
                    or not given.columns.startswith(wanted.columns)):
                return name
        if in_registers and later.stage == "ds" and outputs != inputs:
            return "a signature of the hull shader"
    return None
