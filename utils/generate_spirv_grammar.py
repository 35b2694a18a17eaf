#!/usr/bin/env python3
"""Turns the Khronos SPIR-V grammars into the tables of lib/Spirv/Core/Grammar.cpp."""

import argparse
import json
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

# Extended instruction sets are listed as if they were enumerations.
INSTRUCTION_SETS = {
    "OpenCL.std": "extinst.opencl.std.100.grammar.json",
    "GLSL.std.450": "extinst.glsl.std.450.grammar.json",
}
OPERAND_KINDS = {
    "IdScope": "ScopeId",
    "IdMemorySemantics": "SemanticsId",
    "LiteralString": "String",
    "LiteralContextDependentNumber": "Number",
    "LiteralExtInstInteger": "ExtendedOpcode",
    "LiteralSpecConstantOpInteger": "Opcode",
    "PairLiteralIntegerIdRef": "Case",
    "PairIdRefLiteralInteger": "IdAndLiteral",
    "PairIdRefIdRef": "TwoIds",
}
CATEGORIES = {"Id": "Id", "Literal": "Literal", "ValueEnum": "Enum", "BitEnum": "Mask"}
QUANTIFIERS = {"": "One", "?": "Optional", "*": "Many"}
RESULT_KINDS = ("IdResultType", "IdResult")


def number(value: int | str) -> int:
    return int(str(value), 0)


class Tables:
    def __init__(self, kinds: list[Entry]) -> None:
        self.kinds = {kind["kind"]: kind for kind in kinds}
        self.enumerations = [kind["kind"] for kind in kinds if "enumerants" in kind]
        self.capabilities = {
            name: entry["value"]
            for entry in self.kinds["Capability"]["enumerants"]
            for name in [entry["enumerant"], *entry.get("aliases", [])]
        }
        self.operands: list[str] = []

    def operand(self, operand: Entry) -> str:
        name = operand["kind"]
        kind = OPERAND_KINDS.get(name) or CATEGORIES[self.kinds[name]["category"]]
        count = QUANTIFIERS[operand.get("quantifier", "")]
        index = self.enumerations.index(name) if name in self.enumerations else 0
        return f"{{OperandKind::{kind}, Quantifier::{count}, {index}}}"

    def entry(self, name: str, value: int, operands: list[Entry], source: Entry) -> str:
        has_type, has_result = (any(o["kind"] == k for o in operands) for k in RESULT_KINDS)
        rest = [self.operand(o) for o in operands if o["kind"] not in RESULT_KINDS]
        span = f"{{Operands + {len(self.operands)}, size_t({len(rest)})}}"
        self.operands += rest
        capabilities = [self.capabilities[c] for c in source.get("capabilities", [])]
        capability = f"spv::Capability({capabilities[0]})" if capabilities else "std::nullopt"
        extension = source.get("extensions", [""])[0] if source.get("version") == "None" else ""
        flags = f"{has_type}, {has_result}".lower()
        return f'{{"{name}", {value}U, {flags}, {span}, {capability}, "{extension}"}}'

    def entries(self, sources: list[Entry], name: str, value: str, operands: str) -> list[str]:
        """One entry for each value, in order; the first source of a value wins."""
        unique = {number(source[value]): source for source in reversed(sources)}
        return [self.entry(s[name], v, s.get(operands, []), s) for v, s in sorted(unique.items())]


def array(declaration: str, rows: list[str]) -> str:
    return f"constexpr {declaration}[] = {{\n" + ",\n".join(rows) + "};\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="SPIRV-Headers' include/spirv/unified1")
    parser.add_argument("draft", type=Path, help="instructions and capabilities that it lacks")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    core = json.loads((args.folder / "spirv.core.grammar.json").read_bytes())
    draft = json.loads(args.draft.read_bytes())
    for kind in core["operand_kinds"]:
        if kind["kind"] == "Capability":
            kind["enumerants"] += draft["capabilities"]
    tables = Tables(core["operand_kinds"])

    instructions = core["instructions"] + draft["instructions"]
    opcodes = tables.entries(instructions, "opname", "opcode", "operands")
    rows = {opcode: row for row, opcode in enumerate(sorted({i["opcode"] for i in instructions}))}
    groups = {
        name: tables.entries(tables.kinds[name]["enumerants"], "enumerant", "value", "parameters")
        for name in tables.enumerations
    }
    for name, file in INSTRUCTION_SETS.items():
        extended = json.loads((args.folder / file).read_bytes())["instructions"]
        groups[name] = tables.entries(extended, "opname", "opcode", "operands")

    text = array("OperandInfo Operands", tables.operands) + array("GrammarEntry Opcodes", opcodes)
    text += array("int16_t RowOfOpcode", [str(rows.get(op, -1)) for op in range(max(rows) + 1)])
    for index, entries in enumerate(groups.values()):
        text += array(f"GrammarEntry Enumerants{index}", entries)
    text += array(
        "Enumeration Enumerations",
        [f'{{"{name}", Enumerants{index}}}' for index, name in enumerate(groups)],
    )
    args.output.write_text(text)


if __name__ == "__main__":
    main()
