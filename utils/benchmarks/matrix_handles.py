"""Runs -dxil-late on programs in the handle form."""

from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Growth, Result, measure
from programs import ROOT, our_program

INPUTS = ROOT / "test" / "DxilLinAlg" / "MatrixHandles" / "Inputs"
REF = "%dx.types.MatrixRef"
HANDLE = "%dx.types.Handle"
START = f"""
%binding = call {HANDLE} @dx.op.createHandleFromBinding(i32 217,
    %dx.types.ResBind {{ i32 0, i32 0, i32 0, i8 1 }}, i32 0, i1 false)
%out = call {HANDLE} @dx.op.annotateHandle(i32 216, {HANDLE} %binding,
    %dx.types.ResourceProperties {{ i32 4107, i32 0 }})
%id = call i32 @dx.op.groupId.i32(i32 94, i32 0)
"""


def fetch(name: str, slot: str) -> str:
    return f"""
%{name}.ref = load {REF}, {REF}* {slot}
%{name} = call {REF} @dx.op.annotateMatrix(i32 0, {REF} %{name}.ref,
    %dx.types.MatrixProperties {{ i8 6, i32 4, i32 4, i8 2, i8 1 }})"""


def fill(name: str, slot: str, value: int) -> str:
    return fetch(name, slot) + f"""
call void @dx.op.fillMatrix.i32(i32 0, {REF} %{name}, i32 {value})"""


def store(name: str, slot: str) -> str:
    return fetch(name, slot) + f"""
call void @dx.op.matrixStoreToDescriptor(i32 0, {REF} %{name}, {HANDLE} %out,
    i32 0, i32 16, i32 0)"""


def maybe_fill(index: int, slot: str) -> str:
    return f"""
%is{index} = icmp eq i32 %id, {index}
br i1 %is{index}, label %then{index}, label %next{index}
then{index}: {fill(f"again{index}", slot, index)}
br label %next{index}
next{index}:"""


def function(heading: str, *parts: str) -> str:
    return f"define {heading} {{\n" + "\n".join(parts) + "\nret void\n}\n"


def live_across_branches(slots: list[str]) -> str:
    return "".join([
        START,
        *(fill(f"first{i}", slot, 1) for i, slot in enumerate(slots)),
        *(maybe_fill(i, slot) for i, slot in enumerate(slots)),
        *(store(f"last{i}", slot) for i, slot in enumerate(slots)),
    ])


def make_locals(count: int) -> str:
    slots = [f"%slot{i}" for i in range(count)]
    allocas = [f"{slot} = alloca {REF}" for slot in slots]
    return function("void @main()", *allocas, live_across_branches(slots))


def make_globals(count: int) -> str:
    slots = [f"@slot{i}" for i in range(count)]
    variables = "".join(f"{slot} = internal global {REF} undef\n" for slot in slots)
    return variables + function("void @main()", live_across_branches(slots))


def make_calls(count: int) -> str:
    callee = function(f"internal void @use({REF} %m, {HANDLE} %out, i32 %id)",
                      f"%slot = alloca {REF}\nstore {REF} %m, {REF}* %slot",
                      maybe_fill(0, "%slot"), store("last", "%slot"))
    allocas = [f"%slot{i} = alloca {REF}" for i in range(count)]
    calls = [fill(f"m{i}", f"%slot{i}", i)
             + f"\ncall void @use({REF} %m{i}, {HANDLE} %out, i32 %id)"
             for i in range(count)]
    return callee + function("void @main()", *allocas, START, *calls)


def run(work: Path) -> Iterator[Result]:
    counts = (1000, 10_000)
    for what, make in ("local", make_locals), ("global", make_globals), ("passed", make_calls):
        for count in counts:
            (work / f"{count}.ll").write_text((INPUTS / "before.ll").read_text() + make(count)
                                              + (INPUTS / "after.ll").read_text())
        small, large = measure([[our_program("dxopt"), f"{count}.ll", "-dxil-late", "-o=out.bc"]
                                for count in counts], 2, work)
        yield Growth("dxil-late", f"{what} matrix handles", counts[0], small, large)
