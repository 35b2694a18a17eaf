"""Links each shape at a small size, with --check."""

import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[4] / "utils"))
from benchmarks import shapes  # noqa: E402


def mixed_exits(count):
    """Each input takes another exit: by two cases of a switch, or by a test that may merge."""
    tests = ["%t = call i32 @dx.op.threadId.i32(i32 93, i32 0) %s = mul i32 %t, 37",
             f"%k = urem i32 %s, {2 * count + 9}"]
    first, second = [], []
    for i in range(count):
        value = f"%y{i}" if i % 5 > 2 else "%v0" if i % 2 else i // 10
        tests.append(f"%y{i} = mul i32 %k, {i + 3} %x{i} = xor i32 %k, {i % 2}")
        edges = 1 if i % 7 else 2
        if edges == 1:
            tests.append(f"%c{i} = icmp eq i32 %x{i}, {2 * i + 1}"
                         f" br i1 %c{i}, label %end, label %b{i + 1} b{i + 1}:")
        else:
            tests.append(f"switch i32 %x{i}, label %b{i + 1} [i32 {2 * i}, label %end"
                         f" i32 {2 * i + 1}, label %end] b{i + 1}:")
        first += [f"[{value}, %b{i}]"] * edges
        second += [f"[{i // 200}, %b{i}]"] * edges
    return shapes.Program(
        [*tests, f"br label %end end: %p = phi i32 {', '.join(first)}, [7, %b{count}]",
         f"%q = phi i32 {', '.join(second)}, [9, %b{count}]",
         "%high = shl i32 %q, 24 %own = xor i32 %p, %high",
         "%result = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 %own, i8 0, i8 1)"],
        ["declare i32 @dx.op.threadId.i32(i32, i32) nounwind readnone",
         "declare i32 @dx.op.waveActiveOp.i32(i32, i32, i8, i8) nounwind"])


def counted_nest(count):
    """More levels than the optimiser looks at. Every tenth makes two trips, and the rest one."""
    program = shapes.nested_loops_with_variables(count)
    for i in range(count):
        test = f"icmp ult i32 %next{i}, "
        program.body = [line.replace(test + "%v0", test + ("1" if i % 10 else "2"))
                        for line in program.body]
    return program


SIZES = {shapes.early_exits: 300, shapes.unrolled_trips: 300, shapes.nested_loops: 2,
         shapes.nested_loops_with_variables: 2, shapes.nested_writes: 150, shapes.else_ifs: 150,
         shapes.tests_of_one_flag: 150, mixed_exits: 600, counted_nest: 40}

for shape in *shapes.SHAPES, mixed_exits, counted_nest:
    program, inputs = shape(SIZES.get(shape, 5)), []
    for text in shapes.entry_library(program), *map(shapes.plain_library, program.libraries):
        inputs.append(f"{sys.argv[1]}/{shape.__name__}{len(inputs)}.dxil")
        subprocess.run(["dxopt", "-", "--emit=container", f"-o={inputs[-1]}"], input=text.encode(),
                       check=True)
    subprocess.run(["dxlink", "-T", "cs_6_10", "-E", "main", *inputs, "--check"], check=True)
