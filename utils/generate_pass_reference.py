#!/usr/bin/env python3
"""Reads the output of dxopt -pass-details, and prints docs/pass-reference.md."""

import sys
from dataclasses import dataclass, field

ALIAS = "DXC's name for "
INTRODUCTION = """# Pass reference

A pass is named as `-NAME`, `-NAME,ARGUMENT=VALUE` or in `-passes=NAME,NAME`; see
[dxopt](passes.md). `utils/generate_pass_reference.py` makes this page from
`lib/DxilPasses/Pipeline/PassRegistry.def`."""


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
    for title, is_ours in ("Ours", True), ("LLVM's that are safe on DXIL", False):
        print(f"\n## {title}\n")
        print("| Pass | What it does | Arguments | DXC's names |\n|---|---|---|---|")
        for name, each in passes.items():
            if name.startswith("dxil-") == is_ours:
                print(f"| `{name}` | {each.description} | {'<br>'.join(each.arguments)} "
                      f"| {', '.join(each.aliases)} |")


if __name__ == "__main__":
    main()
