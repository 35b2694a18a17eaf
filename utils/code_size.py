"""Counts what the listing of a shader has."""

import re
from typing import NamedTuple

# Debug info and lifetime markers, with the casts that these take, are no code.
INSTRUCTION = re.compile(r"^  (?!call void @llvm\.|.* to i8\*$|[ ;\]])\S", re.M)
SAMPLE = re.compile(r"= call .*@dx\.op\.(sample(?!Index)|textureGather)")
LOAD = re.compile(r"= call .*@dx\.op\.(cbuffer|buffer|rawBuffer|rawBufferVector|texture)Load"
                  r"|= load .*addrspace\(3\)")
HANDLE = re.compile(r"= call %dx\.types\.Handle ")
NAME = r'%(?:"[^"]*"|[-\w.$]+)'


class Size(NamedTuple):
    instructions: int
    # Those of the instructions that make or annotate a handle.
    handles: int
    samples: int
    loads: int
    # The most values that have been computed and are still needed, at one point.
    live: int
    branches: int
    loops: int


def count_instructions(listing: str) -> int:
    return len(INSTRUCTION.findall(listing))


class Block:
    def __init__(self) -> None:
        # What each instruction defines, if anything, and uses.
        self.steps: list[tuple[str, set[str]]] = []
        self.successors: list[str] = []
        # What the phis of its successors take from it.
        self.passed: set[str] = set()


def read_blocks(body: str) -> dict[str, Block]:
    """The first is the entry."""
    values = set(re.findall(rf"^  ({NAME}) = ", body, re.M))
    block = Block()
    blocks = {"entry": block}
    incoming = []
    for line in body.splitlines():
        if label := re.match(r'; <label>:(\d+)|("[^"]*"|[-\w.$]+):', line):
            block = blocks[f"%{label[1] or label[2]}"] = Block() if block.steps else block
        elif line.startswith("  "):
            result, rest = re.findall(rf"^ *(?:({NAME}) = )?(.*)", line)[0]
            if rest.startswith("phi "):
                incoming += re.findall(rf"\[ ({NAME}), ({NAME}) \]", rest)
                rest = ""
            block.steps.append((result, values.intersection(re.findall(NAME, rest))))
            block.successors += re.findall(rf"label ({NAME})", rest)
    for value, source in incoming:
        blocks.get(source, blocks["entry"]).passed |= values & {value}
    return blocks


def find_peak(blocks: dict[str, Block]) -> int:
    needed: dict[str, set[str]] = {name: set() for name in blocks}
    peak, changed = 0, True
    while changed:
        changed = False
        for name, block in reversed(blocks.items()):
            live = block.passed.union(*(needed[each] for each in block.successors))
            for result, operands in reversed(block.steps):
                peak = max(peak, len(live))
                live.discard(result)
                live |= operands
            changed |= live != needed[name]
            needed[name] = live
    return peak


def count_loops(blocks: dict[str, Block]) -> int:
    """The blocks that a depth-first search comes back to."""
    headers, seen = set(), {"entry"}
    path = {"entry": iter(blocks["entry"].successors)}
    while path:
        target = next(path[next(reversed(path))], None)
        if target is None:
            path.popitem()
        elif target in path:
            headers.add(target)
        elif target not in seen:
            seen.add(target)
            path[target] = iter(blocks[target].successors)
    return len(headers)


def measure(listing: str) -> Size:
    functions = [read_blocks(body)
                 for body in re.findall(r"^define .*?\n(.*?)^}", listing, re.M | re.S)]
    return Size(count_instructions(listing), len(HANDLE.findall(listing)),
                len(SAMPLE.findall(listing)), len(LOAD.findall(listing)),
                max(map(find_peak, functions)),
                len(re.findall(r"^  (br i1|switch) ", listing, re.M)),
                sum(map(count_loops, functions)))
