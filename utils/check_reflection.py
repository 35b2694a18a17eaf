#!/usr/bin/env python3
"""Compares `dxopt --info --json` with `dxa -dumpreflection` for the containers under each PATH.

It needs DXC_BIN. Both reports are brought to one form, a list of facts, which must be equal.
"""

import argparse
import json
import math
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path
from typing import Any, Callable, Iterator

from programs import dxc_program, our_program

Json = dict[str, Any]
Fact = tuple[object, ...]

SYSTEM_VALUES = dict(enumerate(
    "UNDEFINED POSITION CLIP_DISTANCE CULL_DISTANCE RENDER_TARGET_ARRAY_INDEX VIEWPORT_ARRAY_INDEX "
    "VERTEX_ID PRIMITIVE_ID INSTANCE_ID IS_FRONT_FACE SAMPLE_INDEX FINAL_QUAD_EDGE_TESSFACTOR "
    "FINAL_QUAD_INSIDE_TESSFACTOR FINAL_TRI_EDGE_TESSFACTOR FINAL_TRI_INSIDE_TESSFACTOR "
    "FINAL_LINE_DETAIL_TESSFACTOR FINAL_LINE_DENSITY_TESSFACTOR".split()))
SYSTEM_VALUES |= enumerate("BARYCENTRICS SHADINGRATE CULLPRIMITIVE".split(), 23)
SYSTEM_VALUES |= enumerate("TARGET DEPTH COVERAGE DEPTH_GREATER_EQUAL DEPTH_LESS_EQUAL STENCIL_REF "
                           "INNER_COVERAGE".split(), 64)
SIGNATURES = {"InputParameter": "inputs", "OutputParameter": "outputs",
              "PatchConstantParameter": "patchConstants"}
CLASSES = {"scalar": "SCALAR", "vector": "VECTOR", "struct": "STRUCT"}
STATISTICS = {"FloatInstructionCount": "floats", "IntInstructionCount": "ints",
              "UintInstructionCount": "uints", "TextureNormalInstructions": "tex_norm",
              "TextureLoadInstructions": "tex_load", "DynamicFlowControlCount": "branches"}
NO_REGISTER = 2**32 - 1
FEATURE_BITS = 40


@dataclass
class Node:
    """A line of dxa's report, and the lines that are indented under it."""

    text: str
    children: list["Node"] = field(default_factory=list)

    def find(self, start: str) -> Iterator["Node"]:
        """The outermost nodes below this one whose text starts so."""
        for child in self.children:
            yield from [child] if child.text.startswith(start) else child.find(start)

    def first(self, start: str) -> "Node":
        return next(self.find(start))

    def __getitem__(self, key: str) -> str:
        return self.first(key + ":").text[len(key) + 1:].strip()

    def number(self, key: str) -> int:
        return int(self[key], 0)

    def mask(self, key: str) -> int:
        return int(re.findall(r"\d+", self[key])[0])

    @property
    def name(self) -> str:
        return self.text.partition("Name:")[2].strip()


def parse_dump(text: str) -> Node:
    path = [(-1, Node(""))]
    for line in text.splitlines():
        depth, node = len(line) - len(line.lstrip()), Node(line.strip())
        while path[-1][0] >= depth:
            path.pop()
        path[-1][1].children.append(node)
        path.append((depth, node))
    return path[0][1]


def their_type(node: Node, place: Fact, offset: int) -> Iterator[Fact]:
    about = node.first("D3D12_SHADER_TYPE_DESC")
    kind = about["Class"].removeprefix("D3D_SVC_")
    offset += about.number("Offset")
    name = about.name.replace("dword", "uint").replace("float16_t", "half")
    shape = () if kind == "STRUCT" else (name, about.number("Rows"), about.number("Columns"))
    # The struct of an array of ConstantBuffers counts as an array of one.
    yield (*place, kind, offset, max(about.number("Elements"), 1), *shape)
    if kind == "STRUCT":
        for index, member in enumerate(node.find("ID3D12ShaderReflectionType")):
            yield from their_type(member, (*place, index), offset)


def our_type(member: Json, place: Fact) -> Iterator[Fact]:
    matrix = "MATRIX_ROWS" if member.get("rowMajor") else "MATRIX_COLUMNS"
    kind = CLASSES.get(member["kind"], matrix)
    shape = () if kind == "STRUCT" else (member["type"], member.get("rows", 1),
                                         member.get("columns", 1))
    yield (*place, kind, member["offset"], math.prod(member.get("elements", [])), *shape)
    inners = [inner for inner in member.get("members", []) if inner["kind"] != "object"]
    for index, inner in enumerate(inners):
        yield from our_type(inner, (*place, index))


def their_resources(owner: Node) -> Iterator[Fact]:
    for binding in owner.find("D3D12_SHADER_INPUT_BIND_DESC"):
        kind = binding["Type"]
        yield ("binding", binding.name, "UAV" in kind, binding.number("uID"),
               binding.number("Space"), binding.number("BindPoint"),
               binding.number("BindCount") % NO_REGISTER,
               binding.number("NumSamples (or stride)") if "STRUCTURED" in kind else None,
               "COUNTER" in kind, "COMPARISON" in binding["uFlags"])
        if (shape := binding["Dimension"].removeprefix("D3D_SRV_DIMENSION_")).startswith("TEXTURE"):
            yield ("shape", binding.name, shape)
    for buffer in owner.find("ID3D12ShaderReflectionConstantBuffer"):
        about = buffer.first("D3D12_SHADER_BUFFER_DESC")
        # Each element of an array of structured buffers is listed.
        name = re.sub(r"(\[\d+\])+$", "", about.name)
        if "BIND_INFO" not in about["Type"]:
            yield ("size", name, about.number("Size"))
        for variable in buffer.find("ID3D12ShaderReflectionVariable"):
            head = variable.first("D3D12_SHADER_VARIABLE_DESC")
            yield ("variable", name, head.name, head.number("Size"), "USED" in head["uFlags"])
            yield from their_type(variable.first("ID3D12ShaderReflectionType"),
                                  ("type", name, head.name), head.number("StartOffset"))


def our_resources(resources: list[Json]) -> Iterator[Fact]:
    for resource in resources:
        name = resource["name"]
        space, register = (NO_REGISTER if resource[key] is None else resource[key]
                           for key in ("space", "register"))
        yield ("binding", name, resource["class"] == "UAV", resource["id"], space, register,
               resource["count"] or 0, resource.get("stride"), resource.get("counter", False),
               resource.get("comparison", False))
        if "Texture" in resource["kind"]:
            yield ("shape", name, resource["kind"].removeprefix("Feedback").upper())
        if "size" in resource:
            yield ("size", name, resource["size"])
        variables = resource.get("members", [])
        if "element" in resource:
            variables = [resource["element"] | {"name": "$Element", "used": True}]
        for variable in variables:
            yield ("variable", name, variable["name"], variable["size"], variable["used"])
            yield from our_type(variable, ("type", name, variable["name"]))


def their_facts(dump: Node) -> Iterator[Fact]:
    for function in dump.find("ID3D12FunctionReflection"):
        about = function.first("D3D12_FUNCTION_DESC")
        used = {binding.name for binding in function.find("D3D12_SHADER_INPUT_BIND_DESC")}
        stage = about["Shader Version"].split()[0].lower().replace("<unknown>", "node")
        yield ("export", about.name.replace("\\01", "\1"), stage,
               about.number("RequiredFeatureFlags") % 2**FEATURE_BITS, *sorted(used))
        yield from their_resources(function)
    for shader in dump.find("ID3D12ShaderReflection:"):
        yield from their_resources(shader)
        for key, name in STATISTICS.items():
            yield ("statistic", name, shader.number(key))
        for title, key in SIGNATURES.items():
            for signature in shader.find(f"{title} Elements"):
                for row in signature.children:
                    semantic, index = row.name.split(" SemanticIndex: ")
                    yield (key, semantic.upper(), int(index), row.number("Register"),
                           row["SystemValueType"].removeprefix("D3D_NAME_"),
                           row.mask("Mask"), row.mask("ReadWriteMask"), row.number("Stream"))


def our_facts(info: Json) -> Iterator[Fact]:
    if "exports" in info:
        for export in info["exports"]:
            yield ("export", export["symbol"], export["stage"], export["requiresFlags"],
                   *sorted(export["resources"]))
        used = {name for export in info["exports"] for name in export["resources"]}
        yield from our_resources([each for each in info["resources"] if each["name"] in used])
        return
    yield from our_resources(info["resources"])
    for name in STATISTICS.values():
        yield ("statistic", name, info["statistics"].get(name, 0))
    [entry] = info["entryPoints"]
    for key in SIGNATURES.values():
        for row in entry.get(key, entry.get("primitives", [])):
            # Except for inputs, Direct3D lists the components that are not used.
            mask = row["usedMask"] ^ (0 if key == "inputs" else 15)
            yield (key, row["semantic"].upper(), row["index"],
                   NO_REGISTER if row["register"] is None else row["register"],
                   SYSTEM_VALUES[row["systemValue"]], row["mask"], mask, row["stream"])


def find_gaps(info: Json) -> Callable[[Fact], bool]:
    """A test for the facts that DXC's reflection loses, or makes up, for this shader."""
    parts = {part["name"] for part in info["parts"]}
    if "STAT" not in parts and "ILDB" in parts:  # We take the names from the debug info.
        return lambda fact: fact[0] not in SIGNATURES.values()
    if "STAT" not in parts:
        return lambda fact: fact[0] in ("statistic", "export", "variable", "type")
    # It has no element for a library's array of structured buffers, and an empty one where
    # the container has none.
    buffers = {each["name"] for each in info["resources"] if "stride" in each
               and ("element" not in each or ("exports" in info and each["count"] != 1))}
    # It takes both factors of an isoline for the detail, though the signature part does not.
    return lambda fact: ((fact[0] in ("variable", "type") and fact[1] in buffers)
                         or (fact[0] == "patchConstants" and "FINAL_LINE" in str(fact[4])))


def compare(path: Path) -> tuple[str, list[str]]:
    """The outcome, and the facts that only one side has."""
    theirs = subprocess.run([dxc_program("dxa"), "-dumpreflection", path], capture_output=True,
                            text=True, errors="replace")
    if theirs.returncode or "ID3D12" not in theirs.stdout:
        return "not read by dxa", []
    ours = subprocess.run([our_program("dxopt"), "--info", "--json", path], capture_output=True,
                          text=True, errors="replace")
    if ours.returncode:
        return "different", [ours.stderr.strip()]
    expected = set(their_facts(parse_dump(theirs.stdout)))
    info = json.loads(ours.stdout)
    lines = sorted(f"{fact} from {'dxa' if fact in expected else 'dxopt'}"
                   for fact in filterfalse(find_gaps(info), expected ^ set(our_facts(info))))
    return "different" if lines else "equal", lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file")
    options = parser.parse_args()
    files = [file for path in options.paths
             for file in (sorted(path.rglob("*.dxil")) if path.is_dir() else [path])]
    outcomes: Counter[str] = Counter()
    for file in files[::options.every]:
        outcome, lines = compare(file)
        outcomes[outcome] += 1
        if lines:
            print(file, *lines[:4], sep="\n  ")
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items())))
    return 1 if outcomes["different"] or not outcomes["equal"] else 0


if __name__ == "__main__":
    sys.exit(main())
