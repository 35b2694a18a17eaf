#!/usr/bin/env python3
"""Times dxspv from-llvm and to-llvm on many copies of a matrix kernel, beside llc."""

import argparse
import tempfile
from pathlib import Path

from benchmarking import Command, measure, our_program

A, B, C = (f'target("spirv.CooperativeMatrixKHR", float, 3, 16, 16, {use})' for use in range(3))
LOAD = "@_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1fil"
STORE = "@_Z33__spirv_CooperativeMatrixStoreKHR"
MULTIPLY = "@_Z34__spirv_CooperativeMatrixMulAddKHR"
FILL = "@_Z26__spirv_CompositeConstructf"
POINTER = "ptr addrspace(1)"
LLC_FLAGS = ["-O0", "-filetype=obj", "--spirv-ext=+SPV_KHR_cooperative_matrix"]

DECLARATIONS = f"""target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z12get_group_idj(i32)
declare spir_func {A} {LOAD}({POINTER}, i32, i64)
declare spir_func {B} {LOAD}.1({POINTER}, i32, i64)
declare spir_func {C} {FILL}(float)
declare spir_func {C} {MULTIPLY}({A}, {B}, {C})
declare spir_func void {STORE}({POINTER}, {C}, i32, i64)
"""


def kernel(number: int) -> str:
    return f"""
define spir_kernel void @gemm{number}({POINTER} %a, {POINTER} %b, {POINTER} %c, i64 %n) {{
entry:
  %group = call spir_func i64 @_Z12get_group_idj(i32 0)
  %row = mul i64 %group, {16 * (number + 1)}
  %zero = call spir_func {C} {FILL}(float 0.0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi {C} [ %zero, %entry ], [ %more, %loop ]
  %offset = add i64 %row, %k
  %pa = getelementptr inbounds float, {POINTER} %a, i64 %offset
  %pb = getelementptr inbounds float, {POINTER} %b, i64 %k
  %ma = call spir_func {A} {LOAD}({POINTER} %pa, i32 0, i64 %n)
  %mb = call spir_func {B} {LOAD}.1({POINTER} %pb, i32 1, i64 %n)
  %more = call spir_func {C} {MULTIPLY}({A} %ma, {B} %mb, {C} %sum)
  %next = add i64 %k, 16
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %pc = getelementptr inbounds float, {POINTER} %c, i64 %row
  call spir_func void {STORE}({POINTER} %pc, {C} %more, i32 0, i64 %n)
  ret void
}}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    dxspv = our_program("dxspv")

    print("kernels, then milliseconds:  from-llvm    untyped    to-llvm        llc  llc/typed")
    with tempfile.TemporaryDirectory() as folder:
        source, spirv, output = (Path(folder, name) for name in ("in.ll", "in.spv", "out"))
        for count in (1, 100, 1000, 10000):
            source.write_text(DECLARATIONS + "".join(map(kernel, range(count))))
            commands: list[Command] = [
                [dxspv, "from-llvm", source, "-o", output],
                [dxspv, "from-llvm", source, "--untyped-pointers", "-o", spirv],
                [dxspv, "to-llvm", spirv, "-o", output],
                [args.llc, *LLC_FLAGS, source, "-o", output],
            ]
            times = [usage.seconds for usage in measure(commands, args.runs)]
            cells = "".join(f"{seconds * 1e3:11.1f}" for seconds in times)
            print(f"{count:<27}{cells}{times[3] / times[0]:10.1f}x")


if __name__ == "__main__":
    main()
