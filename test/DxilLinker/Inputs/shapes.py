"""Passes every kind of type between libraries, in every way that HLSL has.

Each program has one element type in one container, as a scalar and as vectors and matrices.
Its links must be valid, and must compute what its one-piece compile computes.
"""

import argparse
import itertools
import os
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DXC = Path(os.environ["DXC_BIN"])
GROUPS = 3
ELEMENTS = ["bool", "int", "float", "double", "uint64_t", "float16_t", "int16_t", "min16float"]
CONTAINERS = ["plain", "array", "grid", "struct", "structs"]
# The suffix of the type's name, its order, and the sizes of its subscripts.
FORMS = [("", "", []), ("1", "", [1]), ("2", "", [2]), ("3", "", [3]),
         ("2x3", "row_major", [2, 3]), ("2x3", "column_major", [2, 3]),
         ("1x3", "row_major", [1, 3]), ("2x1", "column_major", [2, 1])]
USES = ["argument", "out", "inout", "result", "static", "groupshared"]
# The libraries' profile, the target's, flags for both tools, and flags for dxc alone.
BUILDS = {
    "offline": ("lib_6_x", "cs_6_6", [], []),
    "offline-Od": ("lib_6_x", "cs_6_6", ["-Od"], []),
    "old": ("lib_6_3", "cs_6_3", [], []),
    "old-Od": ("lib_6_3", "cs_6_3", ["-Od"], []),
    "vectors": ("lib_6_9", "cs_6_9", [], []),
    "vectors-Od": ("lib_6_9", "cs_6_9", ["-Od"], []),
    "noinline": ("lib_6_x", "cs_6_9", [], ["-DEXPORT=[noinline] export"]),
    "noinline-Od": ("lib_6_6", "cs_6_6", ["-Od"], ["-DEXPORT=[noinline] export"]),
}


class Shape:
    """A type, and for each run of scalars in it the members and subscripts that lead there."""

    def __init__(self, number, element, form, container):
        suffix, order, sizes = form
        self.name, self.element = f"T{number}", element
        self.title = f"{container} of {order} {element}{suffix}"
        self.is_vector = container == "plain" and len(sizes) == 1
        inner = f"{order} {element}{suffix}"
        members = f"{{ bool first; {inner} one; {element} between; {inner} two[2]; }}"
        in_struct = [[".first"], [".one", *sizes], [".between"], [".two", 2, *sizes]]
        self.declaration, self.runs = {
            "plain": (f"typedef {inner} {self.name};", [sizes]),
            "array": (f"typedef {inner} {self.name}[3];", [[3, *sizes]]),
            "grid": (f"typedef {inner} {self.name}[2][2];", [[2, 2, *sizes]]),
            "struct": (f"struct {self.name} {members};", in_struct),
            "structs": (f"struct S{number} {members}; typedef S{number} {self.name}[2];",
                        [[2, *run] for run in in_struct]),
        }[container]

    def scalars(self, variable):
        for run in self.runs:
            steps = [[step] if isinstance(step, str) else [f"[{i}]" for i in range(step)]
                     for step in run]
            for path in itertools.product(*steps):
                yield variable + "".join(path)

    def chosen(self, variable, seed):
        """A scalar of the last run, at indices that are known only at run time."""
        for depth, step in enumerate(self.runs[-1]):
            if isinstance(step, str):
                variable += step
            else:
                # DXC crashes on a run-time index into a vector of one.
                variable += "[0]" if step == 1 else f"[({seed} + {depth}) % {step}]"
        return variable

    def value(self, text):
        if self.element == "bool":
            return f"(({text}) % 3 == 0)"
        return f"({self.element})(({text}) % 61)"

    def fill(self, variable, seed):
        return " ".join(f"{scalar} = {self.value(f'{seed} + {index * index}')};"
                        for index, scalar in enumerate(self.scalars(variable)))

    def change(self, variable):
        return f"{self.chosen(variable, 't')} = {self.value('t * 2 + 41')};"

    def digest(self, variable):
        scalars = list(self.scalars(variable))
        # DXC crashes on a run-time index into a vector that it passes to another library.
        if not self.is_vector:
            scalars.append(self.chosen(variable, "t + 1"))
        return " + ".join(f"(uint){scalar} * {pow(31, index, 2**32)}u"
                          for index, scalar in enumerate(scalars))

    def use(self, how):
        """The function of the other library, what it needs, and the code that calls it."""
        t, f = self.name, f"{how}{self.name}"
        start = f"{t} x; {self.fill('x', 't')}"
        initial = ", ".join(self.value(index * 7) for index, _ in enumerate(self.scalars("")))
        return {
            "argument": (f"uint {f}({t} x, uint t)",
                         f"{t} y = x; {self.change('y')} return {self.digest('y')};", "",
                         f"{start} uint r = {f}(x, t); r += {self.digest('x')};"),
            "out": (f"void {f}(out {t} x, uint t)", f"{t} y; {self.fill('y', 't')} x = y;", "",
                    f"{t} x = ({t})1; {f}(x, t); uint r = {self.digest('x')};"),
            "inout": (f"void {f}(inout {t} x, uint t)", self.change("x"), "",
                      f"{start} {f}(x, t); uint r = {self.digest('x')};"),
            "result": (f"{t} {f}(uint t)", f"{start} return x;", "",
                       f"{t} x = {f}(t); uint r = {self.digest('x')};"),
            "static": (f"uint {f}(inout {t} x, uint t)",
                       f"static {t} kept = {{ {initial} }}; {self.change('kept')} "
                       f"uint r = {self.digest('kept')}; "
                       f"{t} y = kept; kept = x; x = y; return r;", "",
                       f"static {t} x; {self.fill('x', 't')} uint r = {f}(x, t); "
                       f"r += 3 * {f}(x, t + 1); r += {self.digest('x')};"),
            "groupshared": (f"void {f}(inout {t} x, uint t)",
                            f"{t} y = g{t}; g{t} = x; {self.change('g' + t)} x = y;",
                            f"groupshared {t} g{t};",
                            f"{start} {self.fill('g' + t, 't + 5')} {f}(x, t); "
                            f"uint r = {self.digest('g' + t)}; r += 3 * ({self.digest('x')});"),
        }[how]


def write_program(folder, element, container):
    """Returns what each word of a group's output stands for."""
    shapes = [Shape(number, element, form, container) for number, form in enumerate(FORMS)]
    header = ["#pragma once", "#ifndef EXPORT", "#define EXPORT export", "#endif"]
    header += [shape.declaration for shape in shapes]
    prototypes, functions, calls, titles = [], [], [], []
    for shape, how in itertools.product(shapes, USES):
        signature, body, shared, caller = shape.use(how)
        header.append(shared)
        prototypes.append(f"{signature};")
        functions.append(f"EXPORT {signature} {{ {body} }}")
        calls.append(f"{{ {caller} results[t * {len(shapes) * len(USES)} + {len(calls)}] = r; }}")
        titles.append(f"{shape.title} as {how}")
    include = '#include "types.hlsli"'
    entry = ["RWStructuredBuffer<uint> results : register(u0);",
             '[shader("compute")] [numthreads(1, 1, 1)] void main(uint t : SV_GroupID) {',
             *calls, "}"]
    for name, lines in {"types.hlsli": header, "callee.hlsl": [include, *functions],
                        "caller.hlsl": [include, *prototypes, *entry],
                        "whole.hlsl": ["#define EXPORT", include, *functions, *entry]}.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return titles


class Failure(Exception):
    pass


def execute(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Failure(f"{Path(command[0]).name} exits {done.returncode}: "
                      + (done.stderr + done.stdout)[:400])


def run(folder, shader, words):
    execute(folder, "dxspv", "run", shader, "--groups", str(GROUPS), "--timeout", "600",
            "--bind", f"u0={4 * words * GROUPS}", "--save", f"u0={shader}.bin")
    return struct.unpack(f"{words * GROUPS}I", (folder / f"{shader}.bin").read_bytes())


def check(folder, element, container, builds):
    """Returns a line for each build: empty if it is right."""
    folder.mkdir(exist_ok=True)
    titles = write_program(folder, element, container)
    dxc = [DXC / "dxc", "-no-warnings"] + ["-enable-16bit-types"] * element.endswith("16_t")
    execute(folder, *dxc, "-T", "cs_6_6", "whole.hlsl", "-Fo", "whole.dxil")
    wanted = run(folder, "whole.dxil", len(titles))
    if len(set(wanted)) < len(titles) // 2:
        sys.exit(f"{folder.name}: the results are too much alike to show a fault")

    def check_build(name):
        library, target, flags, dxc_flags = BUILDS[name]
        inputs = [f"{name}-{source}.dxil" for source in ("callee", "caller")]
        # DXC's validator refuses some of DXC's own libraries: for i48, or two dimensions.
        for source, output in zip(("callee.hlsl", "caller.hlsl"), inputs):
            execute(folder, *dxc, "-Vd", "-T", library, *flags, *dxc_flags, source, "-Fo", output)
        execute(folder, "dxlink", "-T", target, *flags, *inputs, "-Fo", f"{name}.dxil")
        execute(folder, DXC / "dxv", f"{name}.dxil")
        found = run(folder, f"{name}.dxil", len(titles))
        wrong = {titles[i % len(titles)] for i, (a, b) in enumerate(zip(wanted, found)) if a != b}
        if wrong:
            raise Failure("wrong: " + "; ".join(sorted(wrong)))

    problems = []
    for name in builds:
        try:
            check_build(name)
        except Failure as failure:
            problems.append(f"{folder.name}, {name}: {failure}")
            print(problems[-1], flush=True)
    return problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--elements", nargs="+", default=ELEMENTS)
    parser.add_argument("--containers", nargs="+", default=CONTAINERS)
    parser.add_argument("--builds", nargs="+", default=list(BUILDS))
    parser.add_argument("--keep", type=Path, help="a folder for the programs and their builds")
    options = parser.parse_args()
    programs = list(itertools.product(options.elements, options.containers))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        root = options.keep or Path(scratch)
        problems = pool.map(
            lambda program: check(root / "-".join(program), *program, options.builds), programs)
        failed = sum(map(len, problems))
    total = len(programs) * len(options.builds)
    print(f"{total - failed} of {total} links are right")
    return failed != 0


sys.exit(main())
