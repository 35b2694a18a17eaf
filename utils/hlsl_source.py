"""Finds the entry points of preprocessed HLSL, and makes libraries of them."""

import re
from dataclasses import dataclass
from functools import cached_property

STAGES = {"ps": "pixel", "vs": "vertex", "gs": "geometry", "hs": "hull", "ds": "domain",
          "cs": "compute", "ms": "mesh", "as": "amplification"}
# The first of these attributes that a function has tells its stage.
STAGE_ATTRIBUTES = {"maxvertexcount": ["gs"], "patchconstantfunc": ["hs"], "domain": ["ds"],
                    "numthreads": ["cs", "ms", "as"]}
ATTRIBUTES = r'(?:\s*\[(?:"[^"]*"|[^]"])*\]+)*\s*'


@dataclass(frozen=True)
class Declaration:
    """A declaration at the top level, or a pragma."""

    head: str
    # From the first brace on.
    body: str = ""

    @cached_property
    def signature(self) -> str:
        return re.sub(f"^{ATTRIBUTES}", "", self.head)

    @cached_property
    def function(self) -> str | None:
        """Its name, if it defines a function."""
        match = re.match(r"(?!cbuffer|tbuffer)[^(=:]*?(\w+)\s*\(", self.signature)
        return match[1] if match and self.body else None

    @cached_property
    def names(self) -> set[str]:
        """Roughly what it declares."""
        if self.function:
            return {self.function}
        holder = re.match(r"(?:struct|class|namespace)\s+(\w+)", self.signature)
        return set(holder.groups() if holder else
                   re.findall(r"(\w+)\s*[=;,\[]", self.signature.partition("(")[0]))

    @cached_property
    def mentions(self) -> set[str]:
        return set(re.findall(r"\w+", self.head + self.body)) - self.names

    def is_private_state(self) -> bool:
        """A variable that two libraries cannot share."""
        words = set(re.findall(r"\w+|\[", self.signature.partition("=")[0]))
        return not self.function and "const" not in words and (
            "static" in words or "groupshared" in words and "[" not in words)

    def find_stages(self) -> list[str]:
        """The stages to try, if it looks like an entry point."""
        if not self.function or re.search(r"\[\s*shader\s*\(", self.head, re.I):
            return []
        for attribute, stages in STAGE_ATTRIBUTES.items():
            if re.search(rf"\[\s*{attribute}\s*\(", self.head, re.I):
                return stages
        is_entry = (re.search(r"^main$|^[VP]S|[VP]S$", self.function)
                    or re.search(r":\s*SV_|RootSignature", self.head, re.I))
        return ["ps", "vs"] if is_entry else []


def parse(text: str) -> list[Declaration]:
    text = re.sub(r"^\s*#\s*line.*", "", text, flags=re.M)
    found = []
    start = depth = 0
    brace: int | None = None
    for token in re.finditer(r'"[^"\n]*"|#.*|\}\s*;|[{};]', text):
        kind = token[0][0]
        if kind == "{" and brace is None:
            brace = token.start()
        depth += (kind == "{") - (kind == "}")
        if depth == 0 and kind != '"':
            found.append(Declaration(text[start:brace or token.end()],
                                     text[brace:token.end()] if brace else ""))
            start, brace = token.end(), None
    return found


def find_entry_points(source: list[Declaration]) -> list[Declaration]:
    used = set().union(*(each.mentions for each in source))
    return [each for each in source if each.function not in used and each.find_stages()]


def make_library(source: list[Declaration], entry: Declaration, stage: str) -> str:
    attribute = f'\n[shader("{STAGES[stage]}")]'
    return "".join((attribute if each is entry else "") + each.head + each.body for each in source)


def find_movable(source: list[Declaration], entry: Declaration) -> set[str]:
    """The functions that the entry point calls, but for templates and users of private state."""
    stay = set().union(*(each.names for each in source if each.is_private_state()))
    for each in source:
        if each.mentions & stay or each.signature.startswith("template"):
            stay |= each.names
    called = set(re.findall(r"(\w+)\s*\(", entry.body))
    return {each.function for each in source if each.function in called - stay and each.function}


def split(source: list[Declaration], entry: Declaration, stage: str) -> tuple[str, str] | None:
    """A library with the entry point and one with what it calls, if it calls anything."""
    moved = find_movable(source, entry)
    callers, callees = [], []
    for each in source:
        if each.function in moved:
            signature = re.sub(r"\b(inline|static)\s", "", each.signature)
            callers.append(Declaration(f"\n{signature};"))
            callees.append(f"\nexport {signature}{each.body}")
        else:
            callers.append(each)
            callees.append("" if each is entry else each.head + each.body)
    return (make_library(callers, entry, stage), "".join(callees)) if moved else None
