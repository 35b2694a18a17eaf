"""Times dxspv from-dxil against dxc compiling the same shader, and on growing shaders."""

import csv
import subprocess
from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Growth, Race, Result, mean, measure
from programs import ROOT, dxc_program, our_program

CORPUS = ROOT / "test" / "Inputs" / "compile"
FRAME = ROOT / "test" / "Spirv" / "Run" / "Inputs" / "control_flow.ll"
STORE = (
    "call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 %offset, i32 undef,"
    " i32 {}, i32 undef, i32 undef, i32 undef, i8 1) ret void"
)


def straight(instructions: int) -> Iterator[str]:
    """One block, like the unrolled cipher."""
    rounds = instructions // 3
    yield "b0: %v0 = add i32 %lane, 1"
    for i in range(rounds):
        yield f"%a{i} = lshr i32 %v{i}, {i % 31 + 1}"
        yield f"%x{i} = xor i32 %a{i}, %v{i}"
        yield f"%v{i + 1} = add i32 %x{i}, {i}"
    yield STORE.format(f"%v{rounds}")


def branching(instructions: int) -> Iterator[str]:
    """An unrolled loop that each iteration may leave."""
    rounds = instructions // 3
    for i in range(rounds):
        yield f"b{i}: %v{i} = mul i32 {f'%v{i - 1}' if i else '%lane'}, 3"
        yield f"%c{i} = icmp eq i32 %v{i}, {i}"
        yield f"br i1 %c{i}, label %end, label %b{i + 1}"
    yield f"b{rounds}: br label %end"
    yield "end: %v = phi i32 " + "".join(f"[%v{i}, %b{i}], " for i in range(rounds))
    yield f"[0, %b{rounds}] " + STORE.format("%v")


def run(work: Path) -> Iterator[Result]:
    dxspv, dxopt, output = our_program("dxspv"), our_program("dxopt"), work / "output"
    counts = (20_000, 200_000)
    for generate in (straight, branching):
        for count in counts:
            text = FRAME.read_text().replace("; BLOCKS", "\n".join(generate(count)))
            subprocess.run([dxopt, "-", f"-o={work}/{count}.bc"], input=text.encode(), check=True)
        small, large = measure(
            [[dxspv, "from-dxil", f"{count}.bc", "-o", output] for count in counts], 3, work)
        yield Growth("from-dxil", f"{generate.__name__} instructions", counts[0], small, large)

    rows = []
    with open(CORPUS / "cases.tsv") as table:
        for name, profile, entry, flags, _ in csv.reader(table, delimiter="\t"):
            if not profile.startswith("cs_") or name == "cs_rayquery_ao":
                continue
            options = ["-T", profile, "-E", entry, *(flag for flag in flags.split() if flag != "-")]
            rows.append(measure([[dxspv, "from-dxil", f"{name}.dxil", "-o", output],
                                 [dxc_program("dxc"), f"{name}.hlsl", *options, "-Fo", output]],
                                3, CORPUS))
    ours, theirs = map(mean, zip(*rows))
    yield Race("from-dxil on a sample", "dxc compiling it", ours, theirs)
