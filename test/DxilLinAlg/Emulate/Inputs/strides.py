"""Moves 8x8 matrices with offsets and strides that the proposal forbids, given as constants and
at run time, and compares each byte of the output.

usage: strides.py FOLDER emulate|native
"""

import os
import subprocess
import sys
from pathlib import Path

from components import F16, F32, F64, I32, U8
from shader import IN, OUT, Shader, type_of

A, ACCUMULATOR, THREAD, WAVE = 0, 2, 0, 1
SIDE, AREA = 8, 1024
WAVE_SIZE = os.environ.get("WAVE_SIZE", 8)
VALUES = [[1 + row * SIDE + column for column in range(SIDE)] for row in range(SIDE)]


class Case:
    """Each op has an area of its own in t0 and in u0. The first word of t0 is zero."""

    def __init__(self, component, offset, stride, at_run_time):
        self.component, self.offset, self.stride = component, offset, stride
        self.shader = Shader((SIDE, 1))
        self.op, self.line = self.shader.op, SIDE * component.size
        self.input = bytearray(3 * AREA)
        self.before, self.after = bytearray(b"\xa5" * 6 * AREA), bytearray(b"\xa5" * 6 * AREA)
        self.zero = None
        if at_run_time:
            words = self.shader.load_vector("<2 x i32>", 0)
            self.zero = self.shader.emit("i32", f"extractelement {words}, i32 0")
        self.lay_out(self.input, AREA + offset, stride, VALUES)
        self.lay_out(self.input, 2 * AREA, self.line, VALUES)
        self.readable = [row if i * stride < AREA else [0] * SIDE for i, row in enumerate(VALUES)]

    def given(self, number):
        return self.shader.emit("i32", f"xor {self.zero}, {number}") if self.zero else number

    def lay_out(self, buffer, offset, stride, rows, component=None):
        for i, row in enumerate(rows):
            data = b"".join(map((component or self.component).encode, row))
            if offset + i * stride < len(buffer):
                buffer[offset + i * stride:offset + i * stride + len(data)] = data

    def load(self, offset, stride, scope=WAVE):
        use = A if scope == THREAD or self.component is U8 else ACCUMULATOR
        matrix = self.shader.matrix(self.component, SIDE, SIDE, use, scope)
        return self.op("LinAlgMatrixLoadFromDescriptor", matrix, [matrix],
                       IN, offset, stride, 0, 128)

    def write(self, verb, matrix, offset, stride):
        self.op(f"LinAlgMatrix{verb}ToDescriptor", "void", [type_of(matrix)],
                matrix, OUT, offset, stride, 0, 128)

    def place(self, area):
        return self.given(area * AREA + self.offset), self.given(self.stride)

    def move(self):
        self.write("Store", self.load(*self.place(1)), 0, self.line)
        self.lay_out(self.after, 0, self.line, self.readable)
        self.write("Store", self.load(2 * AREA, self.line), *self.place(1))
        self.lay_out(self.after, AREA + self.offset, self.stride, VALUES)

    def accumulate(self):
        self.write("Accumulate", self.load(2 * AREA, self.line), *self.place(2))
        self.lay_out(self.before, 2 * AREA + self.offset, self.stride, [[3] * SIDE] * SIDE)
        self.lay_out(self.after, 2 * AREA + self.offset, self.stride,
                     [[x + 3 for x in row] for row in VALUES])

    def multiply_vector(self):
        """By the first row of the matrix."""
        total = F32 if self.component.mantissa else I32
        vector = f"<{SIDE} x {self.component.scalar}>" if self.component.scalar else "<2 x i32>"
        matrix, result = self.load(*self.place(1), THREAD), f"<{SIDE} x {total.scalar}>"
        product = self.op("LinAlgMatVecMul", result, [result, type_of(matrix), vector], matrix,
                          "i1 1", self.shader.load_vector(vector, 2 * AREA), self.component.number)
        self.shader.store_vector(product, 3 * AREA)
        sums = [sum(x * y for x, y in zip(row, VALUES[0])) for row in self.readable]
        self.lay_out(self.after, 3 * AREA, 0, [sums], total)

    def accumulate_vector(self):
        """All threads add to one place."""
        vector = self.shader.load_vector(f"<{SIDE} x {self.component.scalar}>", 2 * AREA)
        self.op("LinAlgVectorAccumulateToDescriptor", "void", [type_of(vector)],
                OUT, self.place(4)[0], 64, vector)
        self.lay_out(self.before, 4 * AREA + self.offset, 0, [[0] * SIDE])
        self.lay_out(self.after, 4 * AREA + self.offset, 0, [[x * SIDE for x in VALUES[0]]])

    def share(self):
        """Here offsets and strides count elements, which an array of words holds packed."""
        array = "[512 x i32]"
        self.shader.globals[f"@shared = external addrspace(3) global {array}, align 4"] = None
        pointer = self.shader.emit("i32 addrspace(3)*", f"getelementptr {array}, {array}"
                                   " addrspace(3)* @shared, i32 0, i32 0")
        loaded = self.load(2 * AREA, self.line)
        matrix = type_of(loaded)
        self.op("LinAlgMatrixStoreToMemory", "void", [matrix, "i32"],
                loaded, pointer, self.given(self.offset), self.given(self.stride), 0)
        self.op("Barrier", "void", [], 9)
        self.write("Store", self.op("LinAlgMatrixLoadFromMemory", matrix, [matrix, "i32"],
                                    pointer, self.offset, self.stride, 0), 5 * AREA, self.line)
        self.lay_out(self.after, 5 * AREA, self.line, VALUES)


def check(folder, mode, component, offset, stride, at_run_time):
    case = Case(component, offset, stride, at_run_time)
    whole = (offset | stride) % component.size == 0
    case.move()
    if component is not U8 and (whole or at_run_time):
        case.accumulate()
    if mode == "emulate":
        case.multiply_vector()
        if component.scalar and whole:
            case.accumulate_vector()
        if component.size < 4 and stride < AREA:
            case.share()
    (folder / "shader.ll").write_text(case.shader.text())
    for name, data in ("t0", case.input), ("u0", case.before), ("expected", case.after):
        (folder / name).write_bytes(data)
    commands = [["dxopt", "shader.ll", "--emit=container", "-o=shader.dxil"]]
    if mode == "emulate":
        commands[0].append("-dxil-emulate-linalg")
        if "DXC_BIN" in os.environ:
            commands.append([Path(os.environ["DXC_BIN"]) / "dxv", "shader.dxil"])
    commands += [["dxspv", "run", "shader.dxil", f"--linalg={mode}", f"--wave-size={WAVE_SIZE}",
                  "--bind", "t0=t0", "--bind", "u0=u0", "--save", "u0=found"],
                 ["cmp", "expected", "found"]]
    for command in commands:
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if result.returncode:
            print(f"{component.bits} bits, offset {offset}, stride {stride}, {at_run_time=}:",
                  result.stdout, result.stderr[:500])
            return False
    return True


# A component, an offset and a stride. Large strides must not wrap round into the buffer.
CASES = [(U8, 0, 9), (U8, 3, 16), (F16, 0, 16), (F16, 2, 18), (F16, 1, 19), (F16, 0, 2**31),
         (F32, 0, 34), (F32, 3, 33), (F32, 4, 2**32 - 32), (F64, 4, 68), (F64, 0, 65)]

work, how = Path(sys.argv[1]), sys.argv[2]
work.mkdir(parents=True, exist_ok=True)
sys.exit(not all([check(work, how, *case, at_run_time) for case in CASES
                  for at_run_time in (False, True) if how == "emulate" or case[0] is not F64]))
