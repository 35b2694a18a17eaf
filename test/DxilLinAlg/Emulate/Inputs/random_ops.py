"""Emulates each op with random shapes, types and layouts, runs it on Vulkan, and compares
the output with exact arithmetic. With DXC_BIN set, dxv checks each shader too.

With --dxrun it is interpreted instead, at any wave size, both as it is and emulated.

usage: random_ops.py FOLDER FIRST_SEED COUNT [--dxrun]
"""

import math
import os
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from components import ALL, F16, F32, F64, FLOATS, I8, I32, INTEGERS, NATIVE, U8
from shader import IN, OUT, Shader, type_of

A, B, ACCUMULATOR = range(3)
THREAD, WAVE, GROUP = range(3)
FILLER = b"\xa5"
INTERPRETS = "--dxrun" in sys.argv


def transposed(rows):
    return [list(column) for column in zip(*rows)]


def each(function, *matrices):
    return [[function(*values) for values in zip(*rows)] for rows in zip(*matrices)]


def append(buffer, data):
    buffer += FILLER * (-len(buffer) % 128) + data
    return len(buffer) - len(data)


class Case:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        # With waves of 16, lavapipe crashes on some 64-bit conversions.
        self.wave_size = self.pick([4, 8, 16, 32, 64, 128] if INTERPRETS else [4, 8, 8])
        self.wave_size = int(os.environ.get("WAVE_SIZE", self.wave_size))
        self.threads = self.pick([1, 6, 12, 16, 16, 24, 32, 32, 64] + INTERPRETS * [96, 128, 256])
        self.scope = self.pick([WAVE, GROUP])
        # How many times an op of that scope runs.
        self.runs = math.ceil(self.threads / self.wave_size) if self.scope == WAVE else 1
        self.shader = Shader((self.threads, 1))
        self.op = self.shader.op
        self.input, self.before, self.after = bytearray(4), bytearray(), bytearray()

    def dimension(self):
        return self.pick([4, 8, 16, 16, 32, self.random.randint(4, 20), self.random.randint(4, 40)])

    def small(self, component):
        """Sums of products of these are exact."""
        return self.random.randint(-3 if component.signed else 0, 3)

    def hard(self, component):
        """Often at or near a tie of some narrower type, or a limit."""
        bits = self.pick([3, 4, 5, 9, 12, 25, 54])
        value = self.random.getrandbits(bits) * 2**20 + self.pick([-1, 0, 0, 1])
        size = self.random.randint(*self.pick([(-26, 2), (0, 18), (0, 66)]))
        value = Fraction(value * self.pick([-1, 1]), 2 ** (bits + 20)) * Fraction(2) ** size
        return component.convert(value)

    def values(self, make, component, rows, columns):
        return [[make(component) for _ in range(columns)] for _ in range(rows)]

    def place(self, component, values, layouts=(0, 1)):
        """A function that lays out such a matrix, its stride and its layout."""
        layout = self.pick(layouts)
        line = len(values if layout % 2 else values[0]) * component.size
        padded = -(-line // 16) * 16
        stride = line if layout > 1 else self.pick([line, padded, padded + 32])

        def lay_out(rows):
            lines = transposed(rows) if layout % 2 else rows
            return b"".join(b"".join(map(component.encode, v)).ljust(stride, FILLER) for v in lines)

        return lay_out, 0 if layout > 1 else stride, layout

    def type(self, component, values, use):
        return self.shader.matrix(component, len(values), len(values[0]), use, self.scope)

    def load(self, component, values, use, layouts=(0, 1)):
        lay_out, stride, layout = self.place(component, values, layouts)
        matrix, offset = self.type(component, values, use), append(self.input, lay_out(values))
        return self.op("LinAlgMatrixLoadFromDescriptor", matrix, [matrix],
                       IN, offset, stride, layout, 128)

    def expect(self, data, before=None):
        append(self.before, before or FILLER * len(data))
        return append(self.after, data)

    def store(self, matrix, component, values, before=None, layouts=(0, 1)):
        lay_out, stride, layout = self.place(component, values, layouts)
        offset = self.expect(lay_out(values), before and lay_out(before))
        self.op(f"LinAlgMatrix{'Accumulate' if before else 'Store'}ToDescriptor", "void",
                [type_of(matrix)], matrix, OUT, offset, stride, layout, 128)

    def vector(self, component, values):
        data = b"".join(map(component.encode, values))
        if component.scalar:
            return f"<{len(values)} x {component.scalar}>", data
        return f"<{-(-len(data) // 4)} x i32>", data + bytes(-len(data) % 4)

    def load_vector(self, component, values):
        vector, data = self.vector(component, values)
        return self.shader.load_vector(vector, append(self.input, data))

    def combine(self, name, result, *operands):
        types = [type_of(o) for o in operands if not isinstance(o, int) and o[0] in "%<"]
        return self.op(name, result, [result, *types], *operands)

    def repeat_sum(self, component, start, addend, times):
        for _ in range(times):
            start = each(component.add, start, addend)
        return start

    def copy_convert(self):
        source, target, transpose = self.pick(ALL), self.pick(ALL), self.pick([True, False])
        values = self.values(self.hard, source, self.dimension(), self.dimension())
        result = each(target.convert, transposed(values) if transpose else values)
        copy = self.combine("LinAlgCopyConvertMatrix",
                            self.type(target, result, self.pick([0, 1, 2])),
                            self.load(source, values, self.pick([0, 1, 2])), f"i1 {int(transpose)}")
        self.store(copy, target, result)

    def factor_types(self):
        family = self.pick([[I8, U8], [F16], FLOATS, INTEGERS, ALL])
        return self.pick(family), self.pick(family)

    def product(self, left, right, total, rows, depth, columns):
        """Bytes use their whole range where the result has room."""
        is_wide = {left, right} <= {I8, U8} and total is I32
        make = (lambda c: self.random.randint(*c.limits)) if is_wide else self.small
        if not total.signed:
            def make(component):
                return abs(self.small(component))
        a, b = self.values(make, left, rows, depth), self.values(make, right, depth, columns)
        return a, b, [[sum(x * y for x, y in zip(r, c)) for c in transposed(b)] for r in a]

    def multiply(self):
        left, right = self.factor_types()
        total = self.pick([F32 if left.mantissa else I32, self.pick(ALL)])
        a, b, sums = self.product(left, right, total, *(self.dimension() for _ in range(3)))
        operands = [self.load(left, a, A), self.load(right, b, B)]
        if self.pick([True, False]):
            c = self.values(self.small, total, len(sums), len(sums[0]))
            sums = each(lambda x, y: x + y, sums, c)
            operands.append(self.load(total, c, ACCUMULATOR))
        name = "LinAlgMatrixMultiply" + "Accumulate" * (len(operands) == 3)
        result = self.combine(name, self.type(total, sums, ACCUMULATOR), *operands)
        self.store(result, total, each(total.convert, sums))

    def fill_and_accumulate(self):
        total, other, number = self.pick(ALL), self.pick(ALL), self.pick([0, 7, 19, 300])
        values = self.values(self.small, other, self.dimension(), self.dimension())
        matrix = self.type(total, values, ACCUMULATOR)
        filled = self.op("LinAlgFillMatrix", matrix, [matrix, "i32"], number)
        addend = self.load(other, values, self.pick([A, B]))
        result = self.combine("LinAlgMatrixAccumulate", matrix, filled, addend)
        start = each(lambda _: total.convert(number), values)
        self.store(result, total, each(total.add, start, each(total.convert, values)))
        self.store(filled, total, start)

    def elements(self):
        """Adds 100 * row + column to each element, and goes two past the length."""
        values = self.values(self.small, I32, self.dimension(), self.dimension())
        loaded = self.load(I32, values, self.pick([0, 1, 2]))
        matrix, emit, code = type_of(loaded), self.shader.emit, self.shader.code
        end = emit("i32", f"add {self.op('LinAlgMatrixLength', 'i32', [matrix], loaded)}, 2")
        code += ["br label %loop\nloop:", "%i = phi i32 [ 0, %entry ], [ %next, %loop ]", ""]
        phi, current = len(code) - 1, f"{matrix} %m"
        at = self.op("LinAlgMatrixGetCoordinate", "<2 x i32>", [matrix], current, "i32 %i")
        value = self.combine("LinAlgMatrixGetElement", "i32", current, "i32 %i")
        for axis, factor in enumerate([100, 1]):
            term = emit("i32", f"mul {emit('i32', f'extractelement {at}, i32 {axis}')}, {factor}")
            value = emit("i32", f"add {value}, {term.split()[1]}")
        result = self.op("LinAlgMatrixSetElement", matrix, [matrix, matrix, "i32"],
                         current, "i32 %i", value)
        code[phi] = f"%m = phi {matrix} [{loaded.split()[1]}, %entry], [{result.split()[1]}, %loop]"
        code += ["%next = add i32 %i, 1", f"%more = icmp ugt {end}, %next",
                 "br i1 %more, label %loop, label %done\ndone:"]
        self.store(result, I32, [[x + 100 * r + c for c, x in enumerate(row)]
                                 for r, row in enumerate(values)])

    def variables(self):
        """A loop swaps two sums, adds to one, and keeps each new sum in an array."""
        shape, trips = (self.dimension(), self.dimension()), self.random.randint(1, 3)
        x, y, step = (self.values(self.small, I32, *shape) for _ in range(3))
        first, second = self.load(I32, x, ACCUMULATOR), self.load(I32, y, ACCUMULATOR)
        addend, matrix, code = self.load(I32, step, A), type_of(first), self.shader.code
        element = f"getelementptr [3 x {matrix}], [3 x {matrix}]* %array, i32 0, i32"
        code += [f"%array = alloca [3 x {matrix}]", "br label %loop\nloop:",
                 "%i = phi i32 [0, %entry], [%next, %loop]",
                 f"%x = phi {matrix} [{first.split()[1]}, %entry], [%y, %loop]",
                 f"%y = phi {matrix} [{second.split()[1]}, %entry], [%v{len(code) + 5}, %loop]"]
        total = self.combine("LinAlgMatrixAccumulate", matrix, f"{matrix} %x", addend)
        code += [f"%slot = {element} %i", f"store {total}, {matrix}* %slot",
                 "%next = add i32 %i, 1", f"%more = icmp ult i32 %next, {trips}",
                 "br i1 %more, label %loop, label %done\ndone:", f"%start = {element} 0"]
        self.store(self.shader.emit(matrix, f"load {matrix}, {matrix}* %start"), I32,
                   each(I32.add, x, step))
        for _ in range(trips - 1):
            x, y = y, each(I32.add, x, step)
        self.store(f"{matrix} %y", I32, y)
        self.store(total, I32, each(I32.add, x, step))

    def group_waves(self):
        """Each thread adds 1 to the word of its wave, and the count to a word of its own."""
        self.shader.threads = self.pick([(self.threads, 1), (1, self.threads)])
        count = math.ceil(self.threads / self.wave_size)
        sizes = [min(self.wave_size, self.threads - i * self.wave_size) for i in range(count)]
        totals = [count * self.threads, *sizes]
        self.expect(self.vector(I32, totals)[1], bytes(4 * len(totals)))
        emit = self.shader.emit
        word = emit("i32", f"add {self.op('GetGroupWaveIndex', 'i32', [])}, 1")
        for offset, value in [(emit("i32", f"mul {word}, 4"), 1),
                              (0, self.op("GetGroupWaveCount", "i32", []))]:
            self.op("AtomicBinOp", "i32", ["i32"], OUT, 0, offset, "i32 undef", "i32 undef", value)

    def groupshared(self):
        component = self.pick(ALL)
        rows, columns = self.random.randint(1, 20), self.pick([8, self.random.randint(1, 20)])
        start, addend = (self.values(self.small, component, rows, columns) for _ in range(2))
        scalar = self.pick([component.scalar or "i32", "i32"])
        element, layout = self.pick([scalar, f"<4 x {scalar}>"]), self.pick([0, 1])
        array = f"[{1200 // (4 if element != scalar else 1)} x {element}]"
        self.shader.globals[f"@shared = external addrspace(3) global {array}, align 8"] = None
        pointer = self.shader.emit(f"{element} addrspace(3)*", f"getelementptr {array}, {array}"
                                   " addrspace(3)* @shared, i32 0, i32 0")
        where = (self.pick([0, 128]), self.pick([rows if layout else columns, 20]), layout)
        matrix = self.type(component, start, ACCUMULATOR)
        self.op("LinAlgMatrixStoreToMemory", "void", [matrix, element],
                self.load(component, start, ACCUMULATOR), pointer, *where)
        self.op("Barrier", "void", [], 9)
        self.op("LinAlgMatrixAccumulateToMemory", "void", [matrix, element],
                self.load(component, addend, ACCUMULATOR), pointer, component.number, *where)
        self.op("Barrier", "void", [], 9)
        result = self.op("LinAlgMatrixLoadFromMemory", matrix, [matrix, element], pointer, *where)
        self.store(result, component, self.repeat_sum(component, start, addend, self.runs))

    def accumulate_to_buffer(self):
        component, shape = self.pick(ALL), (self.dimension(), self.dimension())
        start, addend = (self.values(self.small, component, *shape) for _ in range(2))
        self.store(self.load(component, addend, ACCUMULATOR), component,
                   self.repeat_sum(component, start, addend, self.runs), start)

    def out_of_range(self):
        """Only the first two rows are inside either buffer, and none at the top of memory."""
        matrix = self.shader.matrix(F32, 8, 8, A, self.scope)
        self.input = bytearray(b"".join(map(F32.encode, range(16))))
        self.expect(bytes(self.input) + bytes(192 + 256))
        self.expect(bytes(self.input))
        for source, target in (0, 0), (2**32 - 128, 256), (0, 512), (0, 2**32 - 128):
            loaded = self.op("LinAlgMatrixLoadFromDescriptor", matrix, [matrix],
                             IN, source, 32, 0, 128)
            self.op("LinAlgMatrixStoreToDescriptor", "void", [matrix],
                    loaded, OUT, target, 32, 0, 128)

    def matrix_vector(self):
        self.scope = THREAD
        weight, given = self.factor_types()
        total = self.pick([F32 if weight.mantissa else I32, self.pick(NATIVE)])
        a, x, sums = self.product(weight, given, total, self.dimension(), self.dimension(), 1)
        matrix = self.load(weight, a, A, range(6))
        if self.random.random() < 0.25:
            other = self.load(weight, each(lambda _: 0, a), A)
            never = self.shader.emit("i1", f"icmp eq {self.op('WaveGetLaneCount', 'i32', [])}, 0")
            matrix = self.shader.emit(type_of(matrix), f"select {never}, {other}, {matrix}")
        sums = transposed(sums)[0]
        operands = [matrix, f"i1 {int(total.signed)}",
                    self.load_vector(given, transposed(x)[0]), given.number]
        if self.pick([True, False]):
            bias = [self.small(total) for _ in sums]
            sums = [s + b for s, b in zip(sums, bias)]
            operands.append(self.load_vector(total, bias))
        vector, data = self.vector(total, [total.convert(s) for s in sums])
        result = self.combine("LinAlgMatVecMul" + "Add" * (len(operands) == 5), vector, *operands)
        self.shader.store_vector(result, self.expect(data))

    def outer_product(self):
        self.scope, component = THREAD, self.pick(ALL)
        a, b = (self.values(self.small, component, 1, self.random.randint(5, 12))[0] for _ in "ab")
        product = [[component.convert(x * y) for y in b] for x in a]
        matrix = self.combine("LinAlgMatrixOuterProduct",
                              self.type(component, product, ACCUMULATOR),
                              self.load_vector(component, a), self.load_vector(component, b))
        start = self.values(self.small, component, len(a), len(b))
        self.store(matrix, component, self.repeat_sum(component, start, product, self.threads),
                   start, layouts=(4, 5))

    def vector_accumulate(self):
        component = self.pick([F16, F32, F64, self.pick(NATIVE)])
        start, addend = self.values(self.small, component, 2, self.dimension())
        total = self.repeat_sum(component, [start], [addend], self.threads)[0]
        offset = self.expect(self.vector(component, total)[1], self.vector(component, start)[1])
        vector = self.load_vector(component, addend)
        self.op("LinAlgVectorAccumulateToDescriptor", "void", [type_of(vector)],
                OUT, offset, 64, vector)

    def convert(self):
        for source in self.random.sample(ALL, 3):
            target = self.pick(ALL)
            values = [self.hard(source) for _ in range(self.pick([8, 12, 96]))]
            vector, data = self.vector(target, [target.convert(x) for x in values])
            result = self.combine("LinAlgConvert", vector, self.load_vector(source, values),
                                  source.number, target.number)
            self.shader.store_vector(result, self.expect(data))


KINDS = [Case.copy_convert, Case.multiply, Case.fill_and_accumulate, Case.elements,
         Case.groupshared, Case.accumulate_to_buffer, Case.out_of_range, Case.matrix_vector,
         Case.outer_product, Case.vector_accumulate, Case.convert, Case.multiply,
         Case.copy_convert, Case.variables, Case.group_waves]


def check(seed, folder):
    case, kind = Case(seed), KINDS[seed % len(KINDS)]
    kind(case)
    (folder / "shader.ll").write_text(case.shader.text())
    for name, data in ("t0", case.input), ("u0", case.before), ("expected", case.after):
        (folder / name).write_bytes(data + FILLER * (-len(data) % 8))
    commands = [
        ["dxopt", "shader.ll", "-dxil-emulate-linalg", "--shader-model", case.pick(["6.6", "6.9"]),
         "--emit=container", "-o=emulated.dxil"],
    ]
    runs = [["dxspv", "run", "emulated.dxil"]]
    if INTERPRETS:
        runs = [["dxrun", "shader.ll"], ["dxrun", "emulated.dxil"]]
        # A thread reads its narrow element with the whole word, while others update the rest.
        if kind is Case.groupshared and case.scope == GROUP:
            runs[1].append("--no-checks")
    for run in runs:
        commands += [[*run, f"--wave-size={case.wave_size}",
                      "--bind", "t0=t0", "--bind", "u0=u0", "--save", "u0=found"],
                     ["cmp", "expected", "found"]]
    if "DXC_BIN" in os.environ:
        commands.insert(1, [Path(os.environ["DXC_BIN"]) / "dxv", "emulated.dxil"])
    for command in commands:
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if result.returncode:
            print(f"seed {seed}, {kind.__name__}, {case.threads} threads in waves of",
                  case.wave_size, *case.shader.matrices, result.stdout, result.stderr[:500])
            return False
    return True


work, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
work.mkdir(parents=True, exist_ok=True)
sys.exit(not all([check(seed, work) for seed in range(first, first + count)]))
