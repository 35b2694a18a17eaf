#!/usr/bin/env python3
"""Reads the output of dxopt -pass-details, and prints docs/pass-reference.md."""

import sys
from dataclasses import dataclass, field

ALIAS = "DXC's name for "
INTRODUCTION = """# Pass reference

On [`dxopt`](passes.md)'s command line, name a pass as `-NAME` or `-NAME,ARGUMENT=VALUE`, or name
several as `-passes=NAME,NAME`. [What each pass does](pass-examples.md) has an example of each of
ours. `utils/generate_pass_reference.py` makes this page from `dxopt -pass-details`, so do not edit
it by hand."""


@dataclass
class Pass:
    description: str
    arguments: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)


def main() -> None:
    passes: dict[str, Pass] = {}
    for line in sys.stdin:
        name, _, description = line.strip().partition(" - ")
        if line.startswith(" "):
            list(passes.values())[-1].arguments.append(f"`{name}`: {description}")
        elif description.startswith(ALIAS):
            passes[description.removeprefix(ALIAS)].aliases.append(f"`{name}`")
        elif description:
            passes[name] = Pass(description)

    print(INTRODUCTION)
    for title, is_ours in ("Our passes", True), ("LLVM's passes that are safe on DXIL", False):
        print(f"\n## {title}\n")
        print("| Pass | What it does | Arguments | DXC's names |\n|---|---|---|---|")
        for name, each in passes.items():
            if name.startswith("dxil-") == is_ours:
                print(f"| `{name}` | {each.description} | {'<br>'.join(each.arguments)} "
                      f"| {', '.join(each.aliases)} |")


if __name__ == "__main__":
    main()
