"""Reads tables of cases. A case is a valid shader of this folder with a few edits.

[NAME]              the cases that follow start from NAME.shader, with the edits before the first
* RULE...: WHAT     starts a case that breaks these rules, and perhaps others
* valid: WHAT       starts a case that breaks none
- OLD               replaces each OLD ...
+ NEW               ... by NEW, in which \\n breaks the line; by nothing if this line is left out
> CODE              adds a line of code in the place of "; More code."
^ LINE              adds a line to the module
@ 6.N               changes the shader model, and the DXIL version with it
! COMMAND           makes a container of the text, and edits that: see edit_container
~ WHY               says that dxv has the other verdict

Other lines are comments. Ops, DXIL's structs and matrix types need not be declared.
"""

import re
import struct
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
sys.path.append(str(FOLDER.parents[3] / "utils"))
from validation import parts  # noqa: E402

MORE_CODE = "  ; More code.\n"
MORE_TYPES = "; More types.\n"
ARGUMENT_TYPE = r"(?:^|, )((?:<[^>]*>|[%\w.]+)(?: addrspace\(\d\))?\**)"


@dataclass
class Case:
    title: str
    rules: set[str]
    text: str
    container_edits: list[str] = field(default_factory=list)
    dxv_differs: bool = False

    def replace(self, old: str, new: str) -> None:
        if old not in self.text:
            sys.exit(f"{self.title}: the shader has no '{old}'")
        self.text = self.text.replace(old, new)

    def write(self, stem: Path) -> Path:
        path = stem.with_suffix(".ll")
        path.write_text(complete(self.text))
        if not self.container_edits:
            return path
        container = stem.with_suffix(".dxil")
        subprocess.run(["dxopt", path, "--emit=container", f"-o={container}"], check=True)
        found = parts.split(container.read_bytes())
        for command in self.container_edits:
            edit_container(found, *command.split())
        container.write_bytes(parts.join(found))
        return container


def complete(text: str) -> str:
    """Adds the declarations that `text` lacks."""
    declarations = {}
    for result, name, arguments in re.findall(r"call (.*?) (@dx\.op[\w.]*)\((.*)\)", text):
        types = re.findall(ARGUMENT_TYPE, re.sub(r"\{.*?\}", "", arguments))
        if not re.search(rf"^declare .*{name}\(", text, re.M):
            declarations[name] = f"declare {result} {name}({', '.join(types)})\n"
    text += "".join(declarations.values())

    matrices = sorted(set(re.findall(r"%dx\.types\.LinAlgMatrix\w+", text)))
    if matrices and "!dx.targetTypes" not in text:
        nodes = [f"!{900 + index}" for index in range(len(matrices))]
        text += f"!dx.targetTypes = !{{{', '.join(nodes)}}}\n"
        for node, matrix in zip(nodes, matrices):
            fields = "".join(f", i32 {number}" for number in re.findall(r"\d+", matrix))
            text += f"{node} = !{{{matrix} undef{fields}}}\n"
    types = "".join(f"{matrix} = type {{ i8* }}\n" for matrix in matrices)
    return text.replace(MORE_TYPES, types)


def edit_container(found: list[parts.Part], verb: str, part: str, *numbers: str) -> None:
    """Edits a list of parts. A WORD is a number of 32 bits, and offsets count bytes.

    remove PART | keep PART | add PART WORD... | repeat PART | cut PART SIZE
    set PART OFFSET WORD... | insert PART OFFSET WORD...
    """
    def pack(words: list[int]) -> bytes:
        return struct.pack(f"<{len(words)}I", *(word & 0xffffffff for word in words))

    name, values = part.encode(), [int(number, 0) for number in numbers]
    if verb == "add":
        found.append((name, pack(values)))
        return
    index = [each for each, _ in found].index(name)
    data = found[index][1]
    if verb == "remove":
        del found[index]
    elif verb == "keep":
        found[:] = [found[index]]
    elif verb == "repeat":
        found.append(found[index])
    elif verb == "cut":
        found[index] = name, data[:values[0]]
    else:
        at, words = values[0], pack(values[1:])
        end = at + {"set": len(words), "insert": 0}[verb]
        found[index] = name, data[:at] + words + data[end:]


def read_cases(table: Path) -> list[Case]:
    cases: list[Case] = []
    base = current = Case("", set(), "")
    lines = [line.replace("\\n", "\n") for line in table.read_text().splitlines()]
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""]), 1):
        mark, rest = line[:2], line[2:]
        if re.fullmatch(r"\[[\w-]+\]", line):
            files = FOLDER / "header.shader", FOLDER / f"{line[1:-1]}.shader"
            base = current = Case(line, set(), "".join(file.read_text() for file in files))
        elif mark == "* ":
            rules, what = rest.split(": ", 1)
            current = Case(f"{table}:{number}: {what}", set(rules.split()) - {"valid"}, base.text,
                           list(base.container_edits))
            cases.append(current)
        elif mark == "- ":
            current.replace(rest, following[2:] if following.startswith("+ ") else "")
        elif mark == "> ":
            current.replace(MORE_CODE, f"  {rest}\n{MORE_CODE}")
        elif mark == "^ ":
            current.text += f"{rest}\n"
        elif mark == "@ ":
            current.text = re.sub(r"^(![01] = .*i32 )\d+\}", rf"\g<1>{rest[2:]}}}",
                                  current.text, flags=re.M)
        elif mark == "! ":
            current.container_edits.append(rest)
        elif mark == "~ ":
            current.dxv_differs = True
    return cases
