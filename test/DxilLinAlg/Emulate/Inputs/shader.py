"""Writes a LinAlg compute shader in DXC's text, with t0 as %in and u0 as %out."""

import re
from pathlib import Path

OPS_DEF = Path(__file__).resolve().parents[4] / "include" / "dxc" / "DXIL" / "Ops.def"
OPCODES = {
    name: int(number, 0)
    for name, number in re.findall(r"^DXIL_RECORD\((\w+), (\w+),", OPS_DEF.read_text(), re.M)
}
MATRIX = "%dx.types.LinAlgMatrix"
HANDLE = "%dx.types.Handle"
IN, OUT = f"{HANDLE} %in", f"{HANDLE} %out"


def type_of(operand):
    return operand.rsplit(" ", 1)[0]


def mangle(name):
    name = re.sub(r"<(\d+) x (\w+)>", r"v\1\2", name).replace(MATRIX, "m")
    return name.replace("half", "f16").replace("float", "f32").replace("double", "f64")


class Shader:
    """Operands and results are strings of a type and a value; a number is an i32."""

    def __init__(self, threads):
        self.threads = threads
        self.code, self.globals, self.matrices = [], {}, {}

    def emit(self, result, instruction):
        name = f"%v{len(self.code)}"
        self.code.append(instruction if result == "void" else f"{name} = {instruction}")
        return f"{result} {name}"

    def op(self, name, result, overloads, *operands):
        operands = [f"i32 {o}" if isinstance(o, int) else o for o in (OPCODES[name], *operands)]
        function = ".".join(["@dx.op", name[0].lower() + name[1:], *map(mangle, overloads)])
        self.globals[f"declare {result} {function}({', '.join(map(type_of, operands))})"] = None
        return self.emit(result, f"call {result} {function}({', '.join(operands)})")

    def matrix(self, component, rows, columns, use, scope):
        name = f"{MATRIX}C{component.number}M{rows}N{columns}U{use}S{scope}"
        self.matrices[name] = (component.number, rows, columns, use, scope)
        return name

    def load_vector(self, vector, offset):
        result = f"%dx.types.ResRet.{mangle(vector)}"
        self.globals[f"{result} = type {{ {vector}, i32 }}"] = None
        loaded = self.op("RawBufferVectorLoad", result, [vector], IN, offset, "i32 undef", 8)
        return self.emit(vector, f"extractvalue {loaded}, 0")

    def store_vector(self, vector, offset):
        self.op("RawBufferVectorStore", "void", [type_of(vector)],
                OUT, offset, "i32 undef", vector, 8)

    def text(self):
        newline = "\n"
        records = [
            f"!{20 + i} = !{{{name} undef, {', '.join(f'i32 {n}' for n in numbers)}}}"
            for i, (name, numbers) in enumerate(self.matrices.items())
        ]
        return f"""
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
{HANDLE} = type {{ i8* }}
%dx.types.ResBind = type {{ i32, i32, i32, i8 }}
%dx.types.ResourceProperties = type {{ i32, i32 }}
%struct.ByteAddressBuffer = type {{ i32 }}
%struct.RWByteAddressBuffer = type {{ i32 }}
{newline.join(f"{name} = type {{ i8* }}" for name in self.matrices)}
{newline.join(self.globals)}
declare {HANDLE} @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare {HANDLE} @dx.op.annotateHandle(i32, {HANDLE}, %dx.types.ResourceProperties)
define void @main() {{
entry:
%t0 = call {HANDLE} @dx.op.createHandleFromBinding(i32 217,
    %dx.types.ResBind zeroinitializer, i32 0, i1 false)
%in = call {HANDLE} @dx.op.annotateHandle(i32 216, {HANDLE} %t0,
    %dx.types.ResourceProperties {{ i32 11, i32 0 }})
%u0 = call {HANDLE} @dx.op.createHandleFromBinding(i32 217,
    %dx.types.ResBind {{ i32 0, i32 0, i32 0, i8 1 }}, i32 0, i1 false)
%out = call {HANDLE} @dx.op.annotateHandle(i32 216, {HANDLE} %u0,
    %dx.types.ResourceProperties {{ i32 4107, i32 0 }})
{newline.join(self.code)}
ret void
}}
!dx.version = !{{!0}}
!dx.valver = !{{!0}}
!dx.shaderModel = !{{!1}}
!dx.resources = !{{!2}}
!dx.entryPoints = !{{!7}}
!dx.targetTypes = !{{{", ".join(record.split()[0] for record in records)}}}
!0 = !{{i32 1, i32 10}}
!1 = !{{!"cs", i32 6, i32 10}}
!2 = !{{!3, !5, null, null}}
!3 = !{{!4}}
!4 = !{{i32 0, %struct.ByteAddressBuffer* undef, !"", i32 0, i32 0, i32 1, i32 11, i32 0, null}}
!5 = !{{!6}}
!6 = !{{i32 0, %struct.RWByteAddressBuffer* undef, !"", i32 0, i32 0, i32 1, i32 11,
    i1 false, i1 false, i1 false, null}}
!7 = !{{void ()* @main, !"main", null, !2, !8}}
!8 = !{{i32 0, i64 8388656, i32 4, !9}}
!9 = !{{i32 {self.threads[0]}, i32 {self.threads[1]}, i32 1}}
{newline.join(records)}
"""
