"""Compares dxspv opt with spirv-opt --skip-validation, on generated modules of two sizes."""

import subprocess
from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Growth, Race, Result, measure
from programs import our_program, spirv_tool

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


def run(work: Path) -> Iterator[Result]:
    dxspv, peer, count = our_program("dxspv"), spirv_tool("spirv-opt"), 20_000
    for generate, flag, peer_flag in CASES:
        for name, size in (("small", count), ("large", 10 * count)):
            text = HEADER + "\n".join(generate(size))
            subprocess.run([dxspv, "opt", "-", "-o", work / name], input=text.encode(), check=True)
        ours, theirs, tenfold = measure([
            [dxspv, "opt", "small", flag, "-o", "out"],
            [peer, "--skip-validation", "small", peer_flag, "-o", "out"],
            [dxspv, "opt", "large", flag, "-o", "out"],
        ], 3, work)
        name = flag.lstrip("-")
        yield Race(f"{name} on {count:,} {generate.__name__}", "spirv-opt", ours, theirs)
        yield Growth(name, generate.__name__, count, ours, tenfold)
