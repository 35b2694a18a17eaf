#!/usr/bin/env python3
"""Compares dxspv opt with spirv-opt --skip-validation, on generated modules of two sizes."""

import argparse
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from benchmarking import measure, our_program, spirv_tool

HEADER = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %input %output
OpExecutionMode %main OriginUpperLeft
OpDecorate %input BuiltIn FrontFacing
%void = OpTypeVoid
%bool = OpTypeBool
%fn = OpTypeFunction %void
%Inner = OpTypeStruct %bool %bool
%InnerCopy = OpTypeStruct %bool %bool
%Outer = OpTypeStruct %Inner %bool
%OuterCopy = OpTypeStruct %InnerCopy %bool
%in_ptr = OpTypePointer Input %bool
%out_ptr = OpTypePointer Private %OuterCopy
%true = OpConstantTrue %bool
%input = OpVariable %in_ptr Input
%output = OpVariable %out_ptr Private
%main = OpFunction %void None %fn
%entry = OpLabel
"""


def functions(count: int) -> Iterator[str]:
    """A continue block that calls `count` functions, each with an OpKill."""
    yield "OpBranch %loop %loop = OpLabel OpLoopMerge %exit %latch None OpBranch %latch"
    yield "%latch = OpLabel"
    yield from (f"%call{i} = OpFunctionCall %void %f{i}" for i in range(count))
    yield "OpBranchConditional %true %exit %loop %exit = OpLabel OpReturn OpFunctionEnd"
    for i in range(count):
        yield f"%f{i} = OpFunction %void None %fn %top{i} = OpLabel"
        yield f"OpSelectionMerge %keep{i} None OpBranchConditional %true %drop{i} %keep{i}"
        yield f"%drop{i} = OpLabel OpKill %keep{i} = OpLabel OpReturn OpFunctionEnd"


def copies(count: int) -> Iterator[str]:
    """`count` copies, each of a construct that holds another."""
    for i in range(count):
        yield f"%x{i} = OpLoad %bool %input %y{i} = OpLogicalNot %bool %x{i}"
        yield f"%inner{i} = OpCompositeConstruct %Inner %x{i} %y{i}"
        yield f"%outer{i} = OpCompositeConstruct %Outer %inner{i} %x{i}"
        yield f"%copy{i} = OpCopyLogical %OuterCopy %outer{i} OpStore %output %copy{i}"
    yield "OpReturn OpFunctionEnd"


CASES = (
    (functions, "--wrap-opkill", "--wrap-opkill"),
    (copies, "--fold-copy-logical", "--simplify-instructions"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20000, help="functions or copies")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    dxspv, peer = our_program("dxspv"), spirv_tool("spirv-opt")

    with tempfile.TemporaryDirectory() as folder:
        small, large, output = (Path(folder, name) for name in ("small", "large", "output"))
        for generate, flag, peer_flag in CASES:
            for path, count in ((small, args.count), (large, 10 * args.count)):
                text = HEADER + "\n".join(generate(count))
                subprocess.run([dxspv, "opt", "-", "-o", path], input=text.encode(), check=True)
            ours, theirs, tenfold = measure(
                [
                    [dxspv, "opt", small, flag, "-o", output],
                    [peer, "--skip-validation", small, peer_flag, "-o", output],
                    [dxspv, "opt", large, flag, "-o", output],
                ],
                args.runs,
            )
            print(f"{flag}, {args.count} {generate.__name__}, {small.stat().st_size / 1e6:.1f} MB")
            for name, usage in (("dxspv", ours), ("spirv-opt", theirs), ("10x input", tenfold)):
                print(
                    f"  {name:10} {usage.seconds * 1e3:8.1f} ms"
                    f" ({usage.seconds / ours.seconds:5.1f}x)"
                    f" {usage.peak_bytes / 1e6:7.1f} MB"
                    f" ({usage.peak_bytes / ours.peak_bytes:4.1f}x)"
                )


if __name__ == "__main__":
    main()
