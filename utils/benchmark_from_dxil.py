#!/usr/bin/env python3
"""Times dxspv from-dxil against dxc compiling the same shader, and on growing shaders."""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from benchmarking import ROOT, dxc_program, measure, our_program

CORPUS = ROOT / "test" / "Inputs" / "compile"
FRAME = ROOT / "test" / "SpirvBridge" / "Run" / "Inputs" / "control_flow.ll"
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    dxspv, dxopt, dxc = our_program("dxspv"), our_program("dxopt"), dxc_program("dxc")

    with tempfile.TemporaryDirectory() as folder, open(CORPUS / "cases.tsv") as table:
        output = Path(folder, "output")
        print(f"{'':24} {'dxspv':>10} {'dxc':>10}")
        for name, profile, entry, flags, _ in csv.reader(table, delimiter="\t"):
            if not profile.startswith("cs_") or name == "cs_rayquery_ao":
                continue
            options = [flag for flag in flags.split() if flag != "-"]
            ours, theirs = measure(
                [
                    [dxspv, "from-dxil", f"{name}.dxil", "-o", output],
                    [dxc, f"{name}.hlsl", "-T", profile, "-E", entry, *options, "-Fo", output],
                ],
                args.runs,
                CORPUS,
            )
            print(
                f"{name:24} {ours.seconds * 1e3:7.1f} ms {theirs.seconds * 1e3:7.1f} ms"
                f" ({ours.seconds / theirs.seconds:.2f}x)"
            )

        for generate in (straight, branching):
            for count in (2_000, 20_000, 200_000):
                shader = Path(folder, "shader.bc")
                text = FRAME.read_text().replace("; BLOCKS", "\n".join(generate(count)))
                subprocess.run([dxopt, "-", f"-o={shader}"], input=text.encode(), check=True)
                [usage] = measure([[dxspv, "from-dxil", shader, "-o", output]], args.runs)
                print(
                    f"{generate.__name__:10} {count:7} instructions"
                    f" {usage.seconds * 1e3:8.1f} ms {usage.peak_bytes / 1e6:6.1f} MB"
                )


if __name__ == "__main__":
    main()
