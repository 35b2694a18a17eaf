"""Times dxrun against lavapipe running the same compute shader through dxspv run."""

import subprocess
import sys
from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Growth, Race, Result, Usage, measure
from programs import Command, dxc_program, our_program

FRAME = """
RWStructuredBuffer<float> results : register(u0);
cbuffer Constants : register(b0) { uint rounds; };
groupshared float tile[64];
[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint own : SV_GroupIndex) {
  float4 x = float4(1, 2, 3, 4) + id % 97;
  uint4 n = uint4(5, 6, 7, 8) * id;
  for (uint i = 0; i < rounds; ++i) { BODY }
  results[id] = dot(x, 1) + dot(n % 100, 1);
}
"""
BODIES = {
    "float arithmetic": "x = x.yzwx * 0.5 + x * 0.25 + 1; x = x * x.wxyz * 0.01 + x.zwxy * 0.5;",
    "integer arithmetic": "n = n * 1664525 + 1013904223; n ^= n.yzwx >> 13; n += n.zwxy << 5;",
    "divergent branches": "n.x = n.x * 1664525 + 1013904223;"
                          "[branch] if (n.x >> 31) x = x * 0.5 + 1; else x = sqrt(x + 2);",
    "groupshared memory": "tile[own] = x.x; GroupMemoryBarrierWithGroupSync();"
                          "x.x = (x.x + tile[(own + i) % 64]) / 2;"
                          "GroupMemoryBarrierWithGroupSync();",
}
GROUPS, ROUNDS = 64, 2000


def dispatch(program: Command, rounds: int, groups: int = GROUPS) -> Command:
    return [*program, "shader.dxil", "--groups", str(groups), "--bind", f"b0=u32:{rounds}",
            "--bind", f"u0={groups * 256}"]


def without_start(whole: Usage, start: Usage) -> Usage:
    return Usage(whole.seconds - start.seconds, whole.peak_bytes)


def run(work: Path) -> Iterator[Result]:
    dxrun: Command = [our_program("dxrun")]
    lavapipe: Command = [our_program("dxspv"), "run", "--device=llvmpipe"]
    for name, body in BODIES.items():
        (work / "shader.hlsl").write_text(FRAME.replace("BODY", body))
        subprocess.run([dxc_program("dxc"), "-T", "cs_6_6", "shader.hlsl", "-Fo", "shader.dxil"],
                       cwd=work, check=True)
        ours, theirs = (
            list(map(float, subprocess.check_output(
                [*dispatch(program, 10, 1), "--print", "u0:f32"], cwd=work).split()))
            for program in (dxrun, lavapipe))
        if any(abs(a - b) > 1e-4 * abs(b) for a, b in zip(ours, theirs, strict=True)):
            sys.exit(f"error: dxrun and lavapipe disagree on {name}")

        # Lavapipe gets ten times the work, so that its compiling counts for little.
        whole, start, tenfold, compiling = measure(
            [dispatch(dxrun, ROUNDS), dispatch(dxrun, 0),
             dispatch(lavapipe, ROUNDS, 10 * GROUPS), dispatch(lavapipe, 0, 10 * GROUPS)], 3, work)
        rest = without_start(tenfold, compiling)
        yield Race(f"dxrun on {name}", "lavapipe, once it has compiled",
                   without_start(whole, start), Usage(rest.seconds / 10, rest.peak_bytes),
                   goal=1 / 20 if "arithmetic" in name else None)

    small, large = measure([dispatch(dxrun, 10, groups) for groups in (1000, 10_000)], 3, work)
    yield Growth("dxrun", "groups", 1000, small, large)
