"""Libraries that grow in one respect each, as DXC's text, with a usual size for each."""

from dataclasses import dataclass, field
from typing import Callable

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
    cbuffers: str = "null"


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
        f"!dx.resources = !{{!2}} !2 = !{{null, !{{{records}}}, {program.cbuffers}, null}}",
        '!dx.entryPoints = !{!3, !4} !3 = !{null, !"", null, !2, null}',
        '!4 = !{void ()* @main, !"main", null, null,'
        " !{i32 8, i32 5, i32 4, !{i32 32, i32 1, i32 1}}}",
    ])


def plain_library(code: str) -> str:
    return PREAMBLE + code + '\n!dx.entryPoints = !{!2} !2 = !{null, !"", null, null, null}'


def ending_in(count: int, body: list[str]) -> list[str]:
    return [*body, f"%result = add i32 %v{count}, 1"]


def mix(i: int) -> str:
    """Makes %v{i + 1} of %v{i}, in a way that does not fold."""
    return f"%a{i} = lshr i32 %v{i}, {i % 31 + 1} %v{i + 1} = xor i32 %a{i}, %v{i}"


def empty_joins(count: int) -> list[str]:
    return [f"br label %join{i} join{i}:" for i in reversed(range(count))]


def instructions(count: int) -> Program:
    return Program(ending_in(count // 2, [mix(i) for i in range(count // 2)]))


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
    """The matrices are as large on average, whatever their number."""
    step = max(5000 // count, 1)
    program, records = Program([]), []
    for i in range(count):
        rows, columns = 4 + i % 50, 4 + i // 50 * step + step // 2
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
    # Lanes hold different numbers of elements, and all store to one word.
    body = [*program.body, f"%any = icmp eq i32 %v{count}, 12345 %result = zext i1 %any to i32"]
    return Program(body, [*program.others, *records, f"!dx.targetTypes = !{{{names}}}"])


def metadata_nodes(count: int) -> Program:
    nodes = [f'!{10 + i} = !{{!"note {i}"}}' for i in range(count)]
    names = ", ".join(f"!{10 + i}" for i in range(count))
    return Program(ending_in(0, []), [*nodes, f"!llvm.ident = !{{{names}}}"])


def conditional_statics(count: int) -> Program:
    """All are written, each under a condition, before any is read."""
    writes = [f"""%c{i} = icmp ult i32 %v0, {i + 7} br i1 %c{i}, label %then{i}, label %b{i + 1}
then{i}: store i32 %v0, i32* @s{i} br label %b{i + 1}
b{i + 1}:""" for i in range(count)]
    reads = [f"%a{i} = load i32, i32* @s{i} %v{i + 1} = mul i32 %a{i}, %v{i}" for i in range(count)]
    return Program(ending_in(count, writes + reads),
                   [f"@s{i} = internal global i32 3" for i in range(count)])


def calls_with_inout(count: int) -> Program:
    variables = [f"%p{i} = alloca i32" for i in range(count)]
    calls = [f"store i32 %v{i}, i32* %p{i} call void @change(i32* %p{i})"
             f" %v{i + 1} = load i32, i32* %p{i}" for i in range(count)]
    change = """define void @change(i32* %p) {
start: %x = load i32, i32* %p %c = icmp ult i32 %x, 99 br i1 %c, label %then, label %end
then: %y = mul i32 %x, %x store i32 %y, i32* %p br label %end
end: ret void }"""
    return Program(ending_in(count, variables + calls), ["declare void @change(i32*)"], [change])


def early_exits(count: int) -> Program:
    """They all meet in one phi."""
    tests = [f"{mix(i)} %c{i} = icmp ult i32 %v{i + 1}, 9"
             f" br i1 %c{i}, label %end, label %b{i + 1} b{i + 1}:" for i in range(count)]
    choices = ", ".join(f"[%v{i}, %b{i}]" for i in range(count + 1))
    return Program([*tests, f"br label %end end: %result = phi i32 {choices}"])


def unrolled_trips(count: int) -> Program:
    """Each has a break."""
    loop = f"""br label %loop
loop: %i = phi i32 [0, %b0], [%next, %latch] %x = phi i32 [%v0, %b0], [%y, %latch]
%c = icmp ult i32 %x, %i br i1 %c, label %end, label %latch
latch: %a = lshr i32 %x, 3 %y = xor i32 %a, %x %next = add i32 %i, 1
%more = icmp ult i32 %next, {count} br i1 %more, label %loop, label %end, !llvm.loop !9
end: %result = phi i32 [%x, %loop], [%y, %latch]"""
    return Program([loop], ['!9 = distinct !{!9, !{!"llvm.loop.unroll.full"}}'])


def nested_branches(count: int) -> Program:
    inward = [f"{mix(i)} {store(0, f'%v{i}')} %c{i} = icmp ugt i32 %v{i + 1}, 9"
              f" br i1 %c{i}, label %b{i + 1}, label %join{i} b{i + 1}:" for i in range(count)]
    outward = [f"br label %join{i} join{i}: %w{i} = phi i32 [%v{i}, %b{i}], [%r{i + 1},"
               f" %join{i + 1}] %r{i} = mul i32 %w{i}, %v{i}" for i in reversed(range(count))]
    return Program([*inward, f"br label %join{count} join{count}: %r{count} = add i32 %v{count}, 1",
                    *outward, "%result = add i32 %r0, 1"])


def nested_writes(count: int) -> Program:
    """Each level of branches changes one static, so the joins have only phis."""
    inward = [f"""%old{i} = load i32, i32* @s
%v{i + 1} = mul i32 %old{i}, %v{i}
store i32 %v{i + 1}, i32* @s
%c{i} = icmp ugt i32 %v{i + 1}, 9 br i1 %c{i}, label %b{i + 1}, label %join{i} b{i + 1}:"""
              for i in range(count)]
    return Program([*inward, *empty_joins(count), "%result = load i32, i32* @s"],
                   ["@s = internal global i32 3"])


def else_ifs(count: int) -> Program:
    tests = [f"""%c{i} = icmp eq i32 %v0, {i} br i1 %c{i}, label %then{i}, label %b{i + 1}
then{i}: {store(0, str(i))} br label %join{i}
b{i + 1}:""" for i in range(count)]
    return Program(ending_in(0, [*tests, *empty_joins(count)]))


def tests_of_one_flag(count: int) -> Program:
    tests = [f"""br i1 %flag, label %then{i}, label %b{i + 1}
then{i}: {store(0, str(i))} br label %b{i + 1}
b{i + 1}:""" for i in range(count)]
    return Program(ending_in(0, ["%flag = icmp ult i32 %v0, 5", *tests]))


def nested_loops(count: int) -> Program:
    """Each runs once in the first group."""
    inward = [f"br label %b{i + 1} b{i + 1}: %i{i} = phi i32 [0, %b{i}], [%next{i}, %end{i + 1}]"
              f" {store(0, f'%i{i}')}" for i in range(count)]
    outward = [f"%next{i} = add i32 %i{i}, 1 %c{i} = icmp ult i32 %next{i}, %v0"
               f" br i1 %c{i}, label %b{i + 1}, label %end{i} end{i}:"
               for i in reversed(range(count))]
    return Program(ending_in(0, [*inward, f"br label %end{count} end{count}:", *outward]))


def nested_loops_with_variables(count: int) -> Program:
    """Each loop counts in a variable of its own, and the innermost changes a static."""
    inward = [f"store i32 0, i32* %p{i}\nbr label %b{i + 1} b{i + 1}:" for i in range(count)]
    change = "%old = load i32, i32* @s\n%new = mul i32 %old, %v0\nstore i32 %new, i32* @s"
    outward = [f"""%i{i} = load i32, i32* %p{i}
%next{i} = add i32 %i{i}, 1
store i32 %next{i}, i32* %p{i}
%c{i} = icmp ult i32 %next{i}, %v0 br i1 %c{i}, label %b{i + 1}, label %end{i} end{i}:"""
               for i in reversed(range(count))]
    variables = [f"%p{i} = alloca i32" for i in range(count)]
    return Program([*variables, *inward, change, *outward, "%result = load i32, i32* @s"],
                   ["@s = internal global i32 3"])


def nested_calls(count: int) -> Program:
    chain = [f"define i32 @f{i}(i32 %v{i}) {{ {mix(i)} %y = call i32 @f{i + 1}(i32 %v{i + 1})"
             " ret i32 %y }\n" for i in range(count)]
    return Program(["%result = call i32 @f0(i32 %v0)"], ["declare i32 @f0(i32)"],
                   ["".join(chain) + f"define i32 @f{count}(i32 %x) {{ ret i32 %x }}"])


def cbuffer_members(count: int) -> Program:
    row = "%dx.types.CBufRet.i32"
    fields = ", ".join(f'!{{i32 6, !"m{i}", i32 3, i32 {4 * i}, i32 7, i32 5}}'
                       for i in range(count))
    opening = open_buffer(1).replace("i32 4107, i32 0", f"i32 13, i32 {4 * count}")
    reads = [f"%row{i} = call {row} @dx.op.cbufferLoadLegacy.i32(i32 59, {HANDLE} %buffer1,"
             f" i32 {i // 4}) %a{i} = extractvalue {row} %row{i}, {i % 4}"
             f" %v{i + 1} = mul i32 %a{i}, %v{i}" for i in range(count)]
    return Program(
        ending_in(count, [opening, *reads]),
        [f"%Members = type {{ {', '.join(['i32'] * count)} }}",
         f"{row} = type {{ i32, i32, i32, i32 }}", f"@buffer1 = external constant {HANDLE}",
         f"declare {row} @dx.op.cbufferLoadLegacy.i32(i32, {HANDLE}, i32) nounwind readonly",
         "!dx.typeAnnotations = !{!9}",
         f"!9 = !{{i32 0, %Members undef, !{{i32 {4 * count}, {fields}}}}}"],
        cbuffers=f'!{{!{{i32 0, %Members* bitcast ({HANDLE}* @buffer1 to %Members*), !"Members",'
                 f" i32 0, i32 0, i32 1, i32 {4 * count}, null}}}}")


def array_elements(count: int) -> Program:
    """Of a local array, which constants index. Each is written under a condition."""
    array = f"[{count} x i32]"
    writes = [f"""%p{i} = getelementptr {array}, {array}* %array, i32 0, i32 {i}
store i32 3, i32* %p{i} %c{i} = icmp ult i32 %v0, {i + 7}
br i1 %c{i}, label %then{i}, label %b{i + 1}
then{i}: store i32 %v0, i32* %p{i} br label %b{i + 1}
b{i + 1}:""" for i in range(count)]
    reads = [f"%a{i} = load i32, i32* %p{i} %v{i + 1} = mul i32 %a{i}, %v{i}" for i in range(count)]
    return Program(ending_in(count, [f"%array = alloca {array}", *writes, *reads]))


def debug_variables(count: int) -> Program:
    body = [f"""{mix(i)}, !dbg !{10 + 2 * i}
call void @llvm.dbg.value(metadata i32 %v{i + 1}, i64 0, metadata !{11 + 2 * i},
    metadata !DIExpression()), !dbg !{10 + 2 * i}""" for i in range(count)]
    nodes = [f"""!{10 + 2 * i} = !DILocation(line: {i + 2}, scope: !7)
!{11 + 2 * i} = !DILocalVariable(tag: DW_TAG_auto_variable, name: "v{i}", scope: !7, type: !8)"""
             for i in range(count)]
    return Program(ending_in(count, body), [*nodes, """
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)
!llvm.dbg.cu = !{!5}
!llvm.module.flags = !{!9}
!5 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !6, subprograms: !{!7})
!6 = !DIFile(filename: "main.hlsl", directory: "")
!7 = !DISubprogram(name: "main", scope: !6, file: !6, isDefinition: true, function: void ()* @main)
!8 = !DIBasicType(name: "uint", size: 32, encoding: DW_ATE_unsigned)
!9 = !{i32 2, !"Debug Info Version", i32 3}"""])


SHAPES = {
    instructions: 20_000, blocks: 2000, early_exits: 1000, nested_branches: 200, nested_writes: 200,
    else_ifs: 200, tests_of_one_flag: 200, loops: 200, nested_loops: 25,
    nested_loops_with_variables: 25, unrolled_trips: 1000, functions: 2000, nested_calls: 200,
    calls_with_inout: 400, libraries: 100, resources: 1000, cbuffer_members: 400, statics: 1000,
    conditional_statics: 300, array_elements: 400, matrix_types: 500, metadata_nodes: 10_000,
    debug_variables: 2000,
}
