"""Times dxspv from-llvm and to-llvm on many copies of a matrix kernel, beside llc."""

from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Growth, Race, Result, measure
from programs import Command, our_program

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


def run(work: Path) -> Iterator[Result]:
    dxspv, counts = our_program("dxspv"), (1000, 10_000)
    for count in counts:
        (work / f"{count}.ll").write_text(DECLARATIONS + "".join(map(kernel, range(count))))
    there: list[Command] = [[dxspv, "from-llvm", f"{n}.ll", "-o", f"{n}.spv"] for n in counts]
    back: list[Command] = [[dxspv, "to-llvm", f"{n}.spv", "-o", "out"] for n in counts]
    small, large, llc, small_back, large_back = measure(
        [*there, ["llc-22", *LLC_FLAGS, f"{counts[0]}.ll", "-o", "out"], *back], 2, work)
    yield Race(f"from-llvm on {counts[0]:,} kernels", "llc -O0", small, llc)
    yield Growth("from-llvm", "kernels", counts[0], small, large)
    yield Growth("to-llvm", "kernels", counts[0], small_back, large_back)
