"""Links, and runs passes on, generated libraries that grow in one respect each."""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterator

from benchmarks.measuring import Growth, Result, measure
from programs import ROOT, Command, our_program

HANDLE, BUFFER = "%dx.types.Handle", "%struct.RWByteAddressBuffer"
PREAMBLE = f"""
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
{HANDLE} = type {{ i8* }}
{BUFFER} = type {{ i32 }}
%dx.types.ResourceProperties = type {{ i32, i32 }}
declare i32 @dx.op.groupId.i32(i32, i32) nounwind readnone
declare {HANDLE} @dx.op.createHandleForLib.dx.types.Handle(i32, {HANDLE}) nounwind readonly
declare {HANDLE} @dx.op.annotateHandle(i32, {HANDLE}, %dx.types.ResourceProperties) nounwind
declare void @dx.op.rawBufferStore.i32(i32, {HANDLE}, i32, i32, i32, i32, i32, i32, i8, i32)
!dx.version = !{{!0}}
!dx.valver = !{{!0}}
!dx.shaderModel = !{{!1}}
!0 = !{{i32 1, i32 10}}
!1 = !{{!"lib", i32 6, i32 10}}
"""


@dataclass
class Program:
    """A compute shader whose body turns %v0 into %result, and the libraries that it calls."""

    body: list[str]
    others: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    buffers: int = 1


def open_buffer(number: int) -> str:
    return f"""
%variable{number} = load {HANDLE}, {HANDLE}* @buffer{number}
%plain{number} = call {HANDLE} @dx.op.createHandleForLib.dx.types.Handle(i32 160,
    {HANDLE} %variable{number})
%buffer{number} = call {HANDLE} @dx.op.annotateHandle(i32 216, {HANDLE} %plain{number},
    %dx.types.ResourceProperties {{ i32 4107, i32 0 }})"""


def store(number: int, value: str) -> str:
    return f"""call void @dx.op.rawBufferStore.i32(i32 140, {HANDLE} %buffer{number}, i32 0,
    i32 undef, i32 {value}, i32 undef, i32 undef, i32 undef, i8 1, i32 4)"""


def entry_library(program: Program) -> str:
    records = ", ".join(
        f'!{{i32 {n}, {BUFFER}* bitcast ({HANDLE}* @buffer{n} to {BUFFER}*), !"buffer{n}", i32 -1,'
        " i32 -1, i32 1, i32 11, i1 false, i1 false, i1 false, null}"
        for n in range(program.buffers))
    return "\n".join([
        PREAMBLE,
        *(f"@buffer{n} = external constant {HANDLE}" for n in range(program.buffers)),
        *program.others,
        "define void @main() {", "b0: %v0 = call i32 @dx.op.groupId.i32(i32 94, i32 0)",
        open_buffer(0), *program.body, store(0, "%result"), "ret void }",
        f"!dx.resources = !{{!2}} !2 = !{{null, !{{{records}}}, null, null}}",
        '!dx.entryPoints = !{!3, !4} !3 = !{null, !"", null, !2, null}',
        '!4 = !{void ()* @main, !"main", null, null,'
        " !{i32 8, i32 5, i32 4, !{i32 32, i32 1, i32 1}}}",
    ])


def plain_library(code: str) -> str:
    return PREAMBLE + code + '\n!dx.entryPoints = !{!2} !2 = !{null, !"", null, null, null}'


def ending_in(count: int, body: list[str]) -> list[str]:
    return [*body, f"%result = add i32 %v{count}, 1"]


def instructions(count: int) -> Program:
    return Program(ending_in(count // 2, [
        f"%a{i} = lshr i32 %v{i}, {i % 31 + 1} %v{i + 1} = xor i32 %a{i}, %v{i}"
        for i in range(count // 2)]))


def blocks(count: int) -> Program:
    return Program(ending_in(count // 2, [
        f"""%c{i} = icmp ult i32 %v{i}, {i + 7} br i1 %c{i}, label %then{i}, label %b{i + 1}
then{i}: %a{i} = mul i32 %v{i}, 3 {store(0, f"%a{i}")} br label %b{i + 1}
b{i + 1}: %v{i + 1} = phi i32 [%a{i}, %then{i}], [%v{i}, %b{i}]""" for i in range(count // 2)]))


def loops(count: int) -> Program:
    """Every other one is short enough to unroll."""
    return Program(ending_in(count, [
        f"""br label %loop{i}
loop{i}: %i{i} = phi i32 [0, %b{i}], [%next{i}, %loop{i}]
%sum{i} = phi i32 [%v{i}, %b{i}], [%v{i + 1}, %loop{i}]
%a{i} = lshr i32 %sum{i}, 3 %v{i + 1} = xor i32 %a{i}, %sum{i}
%next{i} = add i32 %i{i}, 1 %c{i} = icmp ult i32 %next{i}, {"%v0" if i % 2 else 3}
br i1 %c{i}, label %loop{i}, label %b{i + 1}
b{i + 1}:""" for i in range(count)]))


def calling(count: int, libraries: Callable[[list[str]], list[str]]) -> Program:
    return Program(
        ending_in(count, [f"%v{i + 1} = call i32 @f{i}(i32 %v{i})" for i in range(count)]),
        [f"declare i32 @f{i}(i32)" for i in range(count)],
        libraries([f"define i32 @f{i}(i32 %x) {{ %a = lshr i32 %x, {i % 31 + 1}"
                   " %y = xor i32 %a, %x ret i32 %y }\n" for i in range(count)]))


def functions(count: int) -> Program:
    return calling(count, lambda definitions: ["".join(definitions)])


def libraries(count: int) -> Program:
    return calling(count, list)


def resources(count: int) -> Program:
    body = [f"{open_buffer(n)} {store(n, '%v0')}" for n in range(1, count)]
    return Program(ending_in(0, body), buffers=count)


def statics(count: int) -> Program:
    body = [f"store i32 %v{i}, i32* @s{i} %a{i} = load i32, i32* @s{i}"
            f" %v{i + 1} = mul i32 %a{i}, %v0" for i in range(count)]
    return Program(ending_in(count, body), [f"@s{i} = internal global i32 0" for i in range(count)])


def matrix_types(count: int) -> Program:
    program, records = Program([]), []
    for i in range(count):
        rows, columns = 4 + i // 100, 4 + i % 100
        name = f"C9M{rows}N{columns}U2S1"
        matrix = f"%dx.types.LinAlgMatrix{name}"
        fill, length = f"@dx.op.linAlgFillMatrix.m{name}.i32", f"@dx.op.linAlgMatrixLength.m{name}"
        program.others += [f"{matrix} = type {{ i8* }}", f"declare {matrix} {fill}(i32, i32)",
                           f"declare i32 {length}(i32, {matrix})"]
        program.body.append(f"%m{i} = call {matrix} {fill}(i32 -2147483636, i32 %v{i})"
                            f" %v{i + 1} = call i32 {length}(i32 -2147483632, {matrix} %m{i})")
        records.append(f"!{10 + i} = !{{{matrix} undef, i32 9, i32 {rows}, i32 {columns},"
                       " i32 2, i32 1}")
    names = ", ".join(f"!{10 + i}" for i in range(count))
    return Program(ending_in(count, program.body),
                   [*program.others, *records, f"!dx.targetTypes = !{{{names}}}"])


def metadata_nodes(count: int) -> Program:
    nodes = [f'!{10 + i} = !{{!"note {i}"}}' for i in range(count)]
    names = ", ".join(f"!{10 + i}" for i in range(count))
    return Program(ending_in(0, []), [*nodes, f"!llvm.ident = !{{{names}}}"])


SHAPES = {instructions: 20_000, blocks: 2000, loops: 200, functions: 2000, resources: 1000,
          statics: 1000, libraries: 100, matrix_types: 500, metadata_nodes: 10_000}


def prepare(program: Program, folder: Path) -> tuple[Command, Command]:
    """Writes the libraries, and returns the commands that link them and run passes."""
    folder.mkdir()
    dxopt = our_program("dxopt")
    inputs: list[Path] = []
    for text in entry_library(program), *map(plain_library, program.libraries):
        inputs.append(folder / f"{len(inputs)}.dxil")
        subprocess.run([dxopt, "-", "--emit=container", f"-o={inputs[-1]}"], input=text.encode(),
                       check=True)
    return ([our_program("dxlink"), "-T", "cs_6_10", "-E", "main", *inputs, "-Fo", folder / "out"],
            [dxopt, inputs[0], "-dxil-optimize", "-dxil-late", "--reencode", f"-o={folder}/out"])


def batch_lines(work: Path) -> Growth:
    """Each line fixes another constant, so that no two results are the same."""
    counts, material = (1000, 10_000), ROOT / "test" / "Inputs" / "link" / "material"
    for count in counts:
        (work / f"{count}.txt").write_text("".join(
            f"--set rain={line / count} -Fo '{work}/{line}.out'\n" for line in range(count)))
    small, large = measure([[our_program("dxlink"), "-T", "ps_6_6", "-E", "stone", "-j1",
                             "library.dxil", "stone.dxil", "--batch", work / f"{count}.txt"]
                            for count in counts], 1, material)
    return Growth("dxlink", "batch lines", counts[0], small, large)


def run(work: Path) -> Iterator[Result]:
    for shape, count in SHAPES.items():
        small, large = (prepare(shape(size), work / f"{shape.__name__}{size}")
                        for size in (count, 10 * count))
        for tool, *commands in zip(("dxlink", "dxopt"), small, large):
            if tool == "dxlink" or shape is not libraries:
                before, after = measure(commands, 3)
                yield Growth(tool, shape.__name__.replace("_", " "), count, before, after)
    yield batch_lines(work)
