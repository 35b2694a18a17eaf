"""Changes one line of a shader's text, at random."""

import random
import re
from dataclasses import dataclass
from typing import Callable

Change = Callable[[re.Match[str], "Editor"], str]

INTEGERS = (0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 128, 255, 256, 1025, 4096, 65536,
            -1, -9)
SCALARS = ("i1", "i8", "i16", "i32", "i64", "half", "float", "double")
SCALAR = rf"(?:{'|'.join(SCALARS)})"
FLOAT = r"(?:-?\d\.\d+e[-+]\d+|0x[0-9A-F]{16})"
LOCAL = r"%[\w.]+"
TYPE = rf"(?:{SCALAR}|%dx\.types\.\w+)"
INTEGER_OPERATORS = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
SEMANTICS = """A SV_Position SV_Target SV_Depth SV_VertexID SV_PrimitiveID SV_ClipDistance
    SV_Coverage SV_IsFrontFace SV_TessFactor SV_InsideTessFactor SV_RenderTargetArrayIndex
    SV_SampleIndex SV_Barycentrics SV_ViewID SV_CullPrimitive SV_Unknown""".split()
PROFILES = "ps vs gs hs ds cs lib ms as".split()
NEW_INSTRUCTIONS = (
    "%new = udiv i32 1, 0", "%new = sdiv i32 1, 0", "%new = add i32 undef, 1",
    "%new = add i8 1, 1", "%new = add i64 1, 1", "%new = add i128 1, 1", "%new = add i16 1, 1",
    "%new = fadd double 1.0, 1.0", "%new = fadd half 1.0, 1.0", "%new = frem float 1.0, 2.0",
    "%new = fadd <2 x float> zeroinitializer, zeroinitializer", "%new = alloca i32",
    "%new = alloca [2 x [2 x float]]", "%new = alloca i32*", "%new = alloca { i32, float }",
    "%new = inttoptr i32 0 to i32*", "%new = load i32, i32* null", "store i32 0, i32* undef",
    "%new = insertvalue { i32, i32 } zeroinitializer, i32 1, 0", "fence seq_cst",
    "%new = extractelement <2 x i32> zeroinitializer, i32 0", "%new = bitcast i16 1 to half",
    "%new = select i1 true, i32 undef, i32 1",
)
NEW_GLOBALS = (
    "declare void @other()", "declare void @dx.op.other(i32)", "declare void @llvm.trap()",
    "declare float @llvm.sqrt.f32(float)", "declare i32 @dx.op.threadId.i64(i32, i32)",
    "define void @other() { ret void }", "define internal i32 @other(i32 %a) { ret i32 %a }",
    "@other = global i32 0", "@other = internal global i32 0", "@other = external global float",
    "@other = addrspace(3) global [9000 x i32] undef", "@other = addrspace(3) global i32 1",
    "@other = internal constant [1 x i32] [i32 1]", "%dx.types.Other = type { i32 }",
    "!other = !{}", "!dx.other = !{}", "!llvm.other = !{}",
)


def one_of(*texts: str) -> Change:
    """A text may refer to the groups of the match."""
    return lambda match, editor: match.expand(editor.random.choice(texts))


def integer(match: re.Match[str], editor: "Editor") -> str:
    old = int(match[0])
    if editor.random.random() < 0.5:
        return str(editor.random.choice(INTEGERS))
    return str(editor.random.choice((old + 1, old - 1, old * 2, old ^ 1 << editor.below(12))))


def flag_bit(match: re.Match[str], editor: "Editor") -> str:
    return str(int(match[0]) ^ 1 << editor.below(42))


def other_opcode(match: re.Match[str], editor: "Editor") -> str:
    return str(editor.random.choice((int(match[0]) + editor.below(7) - 3, editor.below(320))))


def other_value(match: re.Match[str], editor: "Editor") -> str:
    return f"{match[1]} {editor.any_match(rf'{re.escape(match[1])} ({LOCAL})') or 'undef'}"


def other_match(pattern: str) -> Change:
    return lambda match, editor: editor.any_match(pattern) or match[0]


def attachment(match: re.Match[str], editor: "Editor") -> str:
    kind = editor.random.choice(("dx.precise", "dx.nonuniform", "dx.controlflow.hints", "range",
                                 "tbaa", "llvm.loop", "noalias", "other"))
    node = editor.any_match(r"^(!\d+) = ")
    return f", !{kind} {node}"


@dataclass
class Kind:
    """Replaces one match of `target` in one line that matches `line`."""

    name: str
    weight: int
    line: str
    target: str
    change: Change


INSTRUCTION, OP_CALL, NODE = r"^  ", r"^  .*call .*@dx\.op", r"^!\d+ = "
KINDS = (
    Kind("opcode", 6, OP_CALL, r"(?<=\(i32 )\d+", other_opcode),
    Kind("op constant", 10, OP_CALL, r"(?:(?<=[,{] i32 )|(?<=, i8 ))-?\d+", integer),
    Kind("op boolean", 1, OP_CALL, r"true|false", one_of("true", "false", "undef")),
    Kind("undefined operand", 6, INSTRUCTION, rf"({TYPE}) ({LOCAL}|{FLOAT}|-?\d+)(?=[,)])",
         one_of(r"\1 undef")),
    Kind("defined operand", 3, INSTRUCTION, r"undef", one_of("zeroinitializer")),
    Kind("constant operand", 3, INSTRUCTION, rf"({TYPE}) {LOCAL}(?=[,)])",
         one_of(r"\1 zeroinitializer")),
    Kind("other operand", 7, INSTRUCTION, rf"({TYPE}) ({LOCAL}|undef|-?\d+)(?=[,)])", other_value),
    Kind("other handle", 3, OP_CALL, rf"(%dx\.types\.\w*Handle) {LOCAL}", other_value),
    Kind("integer", 3, r"^  (?!.*call)", r"(?<= )-?\d+(?=,|$)", integer),
    Kind("float", 1, INSTRUCTION, FLOAT, one_of("0.0", "-1.0", "2.0", "0x7FF0000000000000")),
    Kind("operator", 2, INSTRUCTION,
         rf"(?<== )({INTEGER_OPERATORS.replace(' ', '|')})( nuw| nsw| exact)*(?= )",
         one_of(*INTEGER_OPERATORS.split())),
    Kind("float operator", 1, INSTRUCTION, r"f(add|sub|mul|div)( fast)?",
         one_of("fadd", "frem", "fdiv fast", "fmul nnan")),
    Kind("cast", 1, INSTRUCTION, r"\b([sz]ext|[su]itofp|fpto[su]i|bitcast|addrspacecast)\b",
         one_of("sext", "zext", "uitofp", "fptosi", "bitcast", "addrspacecast")),
    Kind("memory access", 1, INSTRUCTION, r"\b(load|store|atomicrmw|cmpxchg) | inbounds",
         one_of(r"\1 volatile ", r"\1 atomic ", r"\1 ")),
    Kind("type", 2, r"^(  |declare|define|@)", rf"\b{SCALAR}\b", one_of(*SCALARS)),
    Kind("struct", 3, r"^%.* = type", rf"\b{SCALAR}\b",
         one_of(*SCALARS, r"\g<0>, i32", r"\g<0>*", r"[2 x \g<0>]", r"<2 x \g<0>>")),
    Kind("branch", 2, INSTRUCTION, rf"label {LOCAL}", other_match(rf"(label {LOCAL})")),
    Kind("terminator", 1, r"^  (ret|br) ", r"\S.*", one_of("unreachable", "ret void")),
    Kind("attachment", 2, INSTRUCTION, r"$", attachment),
    Kind("new instruction", 3, r"^  (?!.* phi )", r"^",
         one_of(*(f"  {text}\n" for text in NEW_INSTRUCTIONS))),
    Kind("deleted instruction", 4, r"^  (call|store)", r".+", one_of("")),
    Kind("repeated instruction", 3, r"^  .*\b(call|store|load) ", rf"^  ({LOCAL} = )?(.*)",
         lambda match, _: f"{match[0]}\n  {'%new = ' if match[1] else ''}{match[2]}"),
    Kind("deleted line", 1, r".", r".+", one_of("")),
    Kind("repeated line", 1, r"^[^ ]", r".+", one_of(r"\g<0>\n\g<0>")),
    Kind("new global", 2, r"^target triple", r"$", one_of(*(f"\n{text}" for text in NEW_GLOBALS))),
    Kind("linkage", 2, r"^(define|@)", r"(?<=^define )(internal )?|\b(internal|external) ",
         one_of("", "internal ", "private ", "weak ", "linkonce_odr ", "hidden ", "dllexport ")),
    Kind("variable", 1, r"^@", r"\b(global|constant)\b",
         one_of("global", "constant", "thread_local global")),
    Kind("attribute group", 1, r"^declare", r" #\d+", other_match(r"^attributes( #\d+)")),
    Kind("attribute", 2, r"^attributes", r"\b(nounwind|readnone|readonly|noduplicate)\b",
         one_of("nounwind", "readnone", "readonly", "noinline", "noreturn", r'\1 "other"',
                r'\1 "fp32-denorm-mode"="ftz"', r'\1 "fp32-denorm-mode"="other"')),
    Kind("target", 1, r"^target", r"dx\b|\b(32|64)\b", one_of("16", "32", "64")),
    Kind("metadata integer", 24, NODE, r"(?:(?<=i32 )|(?<=i8 ))-?\d+", integer),
    Kind("metadata boolean", 1, NODE, r"true|false", one_of("true", "false")),
    Kind("shader flags", 2, NODE, r"(?<=i64 )\d+", flag_bit),
    Kind("shader model", 3, r'^!\d+ = !\{!"\w+", i32 6, i32 \d+\}', r"\d+(?=\})",
         one_of(*map(str, range(12)))),
    Kind("stage", 1, r'^!\d+ = !\{!"\w+", i32 6, i32 \d+\}', r'(?<=")\w+', one_of(*PROFILES)),
    Kind("version", 2, r"^!\d+ = !\{i32 1, i32 \d+\}", r"\d+(?=\})", one_of(*map(str, range(12)))),
    Kind("metadata string", 3, NODE, r'(?<=, !")[^"]*', one_of("", *SEMANTICS)),
    Kind("metadata reference", 3, r"^!", r"(?<=[{ ])(!\d+|null)", other_match(r"^(!\d+) = ")),
    Kind("metadata field", 4, r"^!", r"(?<=[{ ])(!\d+|i\d+ -?\d+)(?=[,}])",
         one_of("null", '!"text"', "i64 1", "float 1.0", r"\g<0>, \g<0>")),
    Kind("deleted metadata field", 2, r"^!", r", [^,{}]+(?=[,}])", one_of("")),
    Kind("deleted metadata", 1, r"^![a-z]", r".+", one_of("")),
)


class Editor:
    def __init__(self, text: str, chance: random.Random) -> None:
        self.text = text
        self.random = chance

    def below(self, limit: int) -> int:
        return self.random.randrange(limit)

    def any_match(self, pattern: str) -> str | None:
        found: list[str] = re.findall(pattern, self.text, re.M)
        return self.random.choice(found) if found else None

    def edit(self) -> tuple[str, str]:
        """The new text, and what was done."""
        lines = self.text.split("\n")
        while True:
            kind, = self.random.choices(KINDS, [kind.weight for kind in KINDS])
            places = [(index, match) for index, line in enumerate(lines)
                      if re.search(kind.line, line) for match in re.finditer(kind.target, line)]
            if not places:
                continue
            index, match = self.random.choice(places)
            old = lines[index]
            lines[index] = old[:match.start()] + kind.change(match, self) + old[match.end():]
            if lines[index] != old:
                return "\n".join(lines), f"{kind.name}\n- {old}\n+ {lines[index]}"
