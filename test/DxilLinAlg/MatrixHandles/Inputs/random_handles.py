"""Checks that random handle programs keep the identity of every matrix.

Each program is run here, with a number standing for the contents of a matrix.
Its lowered form is run by lli, with the same arithmetic for the value ops.

usage: random_handles.py COUNT
"""

import random
import re
import subprocess
import sys
from pathlib import Path

REF = "%dx.types.MatrixRef"
OPTIMISERS = [
    "no-op-module",
    "always-inline,sroa,early-cse,gvn,simplifycfg,adce",
    "function(sroa,gvn-hoist,gvn-sink,simplifycfg<hoist-common-insts;sink-common-insts>),"
    "cgscc(inline),function(sroa,jump-threading,gvn-hoist,loop-mssa(loop-rotate,licm),"
    "gvn,sink,simplifycfg<hoist-common-insts;sink-common-insts>,loop-unroll,dse,adce)",
]
MASK = 2**32 - 1
# What the value ops do to the numbers, from their operands after the opcode.
VALUE_OPS = {
    "linAlgFillMatrix": "ret i32 %1",
    "linAlgCopyConvertMatrix": "ret i32 %1",
    "linAlgMatrixMultiply": "%r = mul i32 %1, %2\nret i32 %r",
    "linAlgMatrixMultiplyAccumulate": "%p = mul i32 %1, %2\n%r = add i32 %p, %3\nret i32 %r",
    "linAlgMatrixAccumulate": "%r = add i32 %1, %2\nret i32 %r",
    "linAlgMatrixStoreToDescriptor": "call i32 (ptr, ...) @printf(ptr @format, i32 %1)\nret void",
    "groupId": "ret i32 FLAGS",
    "createHandleFromBinding": "ret i32 0",
    "annotateHandle": "ret i32 0",
}


class Generator:
    """Makes IR, and beside it a Python function that does the same."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.functions = []
        self.globals = [(f"@g{use}", use) for use in range(3)]
        self.globals += [
            (f"getelementptr ([2 x {REF}], [2 x {REF}]* @pair, i32 0, i32 {i})", 2) for i in (0, 1)
        ]

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def handle(self, matrix):
        slot, use = matrix
        loaded, annotated = self.name(), self.name()
        self.code += [
            f"%{loaded} = load {REF}, {REF}* {slot}",
            f"%{annotated} = call {REF} @dx.op.annotateMatrix(i32 0, {REF} %{loaded},"
            f" %dx.types.MatrixProperties {{ i8 6, i32 4, i32 4, i8 {use}, i8 1 }})",
        ]
        return f"{REF} %{annotated}"

    def handles(self, matrices):
        return ", ".join(map(self.handle, matrices))

    def pick(self, scope, use=None):
        return self.random.choice([m for m in scope if use in (None, m[1])])

    def fill(self, matrix):
        number = self.random.randrange(2, 1000)
        handle = self.handle(matrix)
        self.code.append(f"call void @dx.op.fillMatrix.i32(i32 0, {handle}, i32 {number})")
        return lambda env: env[matrix].__setitem__(0, number)

    def store(self, matrix):
        self.code.append(
            f"call void @dx.op.matrixStoreToDescriptor(i32 0, {self.handle(matrix)},"
            " %dx.types.Handle %out, i32 0, i32 16, i32 0)"
        )
        return lambda env: env["printed"].append(env[matrix][0])

    def cast(self, scope, depth):
        to, source = self.pick(scope), self.pick(scope)
        self.code.append(f"call void @dx.op.castMatrix(i32 0, {self.handles([to, source])})")
        return lambda env: env[to].__setitem__(0, env[source][0])

    def arithmetic(self, scope, depth):
        kind = self.random.randrange(3)
        matrices = [self.pick(scope, use) for use in range(3)]
        self.code.append(f"call void @dx.op.matrixOp(i32 {kind}, {self.handles(matrices)})")

        def run(env):
            a, b, c = (env[m] for m in matrices)
            c[0] = [a[0] * b[0], c[0] + a[0] * b[0], c[0] + a[0] + b[0]][kind] & MASK

        return run

    def call(self, scope, depth):
        if not self.functions:
            return self.arithmetic(scope, depth)
        name, _, run = self.random.choice(self.functions)
        matrices = [self.pick(scope, use) for use in range(3)]
        self.code.append(f"call void @{name}({self.handles(matrices)})")
        return lambda env: run(env, [env[m] for m in matrices])

    def branch(self, scope, depth):
        label, bit = self.name(), 1 << self.random.randrange(8)
        self.code += [
            f"%{label}.bit = and i32 %flags, {bit}",
            f"%{label} = icmp ne i32 %{label}.bit, 0",
            f"br i1 %{label}, label %{label}.1, label %{label}.0",
        ]
        arms = []
        for arm in (0, 1):
            self.code.append(f"{label}.{arm}:")
            arms.append(self.block(scope, depth + 1))
            self.code.append(f"br label %{label}.end")
        self.code.append(f"{label}.end:")
        return lambda env: arms[bool(env["flags"] & bit)](env)

    def loop(self, scope, depth):
        label, trips = self.name(), self.random.randrange(4)
        self.slots.append(f"%{label}.slot = alloca i32")
        self.code += [
            f"store i32 0, i32* %{label}.slot\nbr label %{label}.test\n{label}.test:",
            f"%{label}.i = load i32, i32* %{label}.slot",
            f"%{label}.more = icmp ult i32 %{label}.i, {trips}",
            f"br i1 %{label}.more, label %{label}.body, label %{label}.end\n{label}.body:",
        ]
        body = self.block(scope, depth + 1)
        self.code += [
            f"%{label}.next = add i32 %{label}.i, 1\nstore i32 %{label}.next, i32* %{label}.slot",
            f"br label %{label}.test\n{label}.end:",
        ]
        return lambda env: [body(env) for _ in range(trips)]

    def declare(self):
        name = self.name()
        matrix = (f"%{name}", self.random.randrange(3))
        self.slots.append(f"%{name} = alloca {REF}")
        if self.random.random() < 0.7:
            self.code += [
                f"%{name}.bytes = bitcast {REF}* %{name} to i8*",
                f"call void @llvm.lifetime.start(i64 4, i8* %{name}.bytes)",
            ]
        return matrix, [lambda env: env.__setitem__(matrix, [None]), self.fill(matrix)]

    def block(self, scope, depth):
        steps = []
        for _ in range(self.random.randrange(3)):
            matrix, more = self.declare()
            scope, steps = scope + [matrix], steps + more
        kinds = [self.cast, self.arithmetic, self.call] + [self.branch, self.loop] * (depth < 2)
        kinds += [lambda *_: self.fill(self.pick(scope)), lambda *_: self.store(self.pick(scope))]
        steps += [self.random.choice(kinds)(scope, depth) for _ in range(self.random.randint(1, 4))]
        return lambda env: [step(env) for step in steps]

    def start(self):
        self.slots = []
        self.code = [
            "%flags = call i32 @dx.op.groupId.i32(i32 94, i32 0)",
            "%binding = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217,"
            " %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)",
            "%out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %binding,"
            " %dx.types.ResourceProperties { i32 4107, i32 0 })",
        ]

    def finish(self, heading):
        return "\n".join([heading + " {", *self.slots, *self.code, "ret void", "}", ""])

    def function(self):
        self.start()
        parameters = [(f"%p{use}.slot", use) for use in range(3)]
        for slot, use in parameters:
            self.slots += [f"{slot} = alloca {REF}", f"store {REF} %p{use}, {REF}* {slot}"]
        body, name = self.block(self.globals + parameters, 1), self.name()
        text = self.finish(
            f"define internal void @{name}({REF} %p0, {REF} %p1, {REF} %p2) "
            + self.random.choice(["alwaysinline", "noinline", ""])
        )
        self.functions.append(
            (name, text, lambda env, given: body({**env, **dict(zip(parameters, given))}))
        )

    def program(self, flags):
        """The module, and the numbers that it stores."""
        for _ in range(3):
            self.function()
        self.start()
        steps = [self.fill(m) for m in self.globals]
        steps += [self.block(self.globals, 0) for _ in range(3)]
        steps += [self.store(m) for m in self.globals]
        env = {"flags": flags, "printed": [], **{m: [None] for m in self.globals}}
        for step in steps:
            step(env)
        text = "".join(f"@g{use} = internal global {REF} undef\n" for use in range(3))
        text += f"@pair = internal global [2 x {REF}] undef\n"
        text += "".join(body for _, body, _ in self.functions) + self.finish("define void @main()")
        before, after = (Path(__file__).with_name(n).read_text() for n in ("before.ll", "after.ll"))
        return before + text + after, env["printed"]


def pipe(text, *command):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def execute(lowered, flags):
    def define(match):
        parameters = ", ".join(f"{t} %{i}" for i, t in enumerate(match[4].split(", ")))
        body = VALUE_OPS[match[3]].replace("FLAGS", str(flags))
        return f"define {match[1]} @{match[2]}({parameters}) {{\n{body}\n}}"

    text = re.sub(r'target\("[^"]*"\)', "i32", lowered)
    text = re.sub(r"^declare (\S+) @(dx\.op\.(\w+)[\w.]*)\((.*)\).*", define, text, flags=re.M)
    text = re.sub(r"^target .*", "", text, flags=re.M).replace("@main", "@run")
    text += '@format = constant [4 x i8] c"%u\\0A\\00"\ndeclare i32 @printf(ptr, ...)\n'
    text += "define i32 @main() {\ncall void @run()\nret i32 0\n}\n"
    return [int(line) for line in pipe(text, "lli", "-O0").split()]


for seed in range(int(sys.argv[1])):
    flags = seed * 73 % 256
    source, expected = Generator(seed).program(flags)
    created = pipe(source, "dxopt", "-", "-dxil-create-matrix-handles", "--emit=llvm")
    optimised = pipe(created, "opt", "-S", "-mtriple=x86_64", "-passes=" + OPTIMISERS[seed % 3])
    optimised = optimised.replace("x86_64", "dxil-ms-dx")
    lowered = pipe(optimised, "dxopt", "-", "-dxil-late", "--emit=llvm")
    if "MatrixRef" in lowered or execute(lowered, flags) != expected:
        sys.exit(f"seed {seed} stores {execute(lowered, flags)}, not {expected}")
