"""Times an emulated 256x256x256 multiply against a plain groupshared-tiled one.

Both multiply halves into floats on the first Vulkan device, and must give the
same bytes. The third dimension of the dispatch repeats the whole multiply, so
the difference between two runs leaves out compiling. The time is the
process's, which is only meaningful for a CPU device such as lavapipe.
"""

import random
import struct
import subprocess
import sys
from pathlib import Path
from typing import Iterator

from benchmarks.measuring import Race, Result, Usage, measure
from programs import Command, dxc_program, our_program

SIZE = 256
REPEATS = 20
BUFFERS = """
ByteAddressBuffer left : register(t0);
ByteAddressBuffer right : register(t1);
RWByteAddressBuffer product : register(u0);
"""
TILED = """
groupshared float a[16][16], b[16][16];
[numthreads(16, 16, 1)]
void main(uint2 at : SV_DispatchThreadID, uint2 own : SV_GroupThreadID) {
  float sum = 0;
  for (uint k = 0; k < 256; k += 16) {
    a[own.y][own.x] = left.Load<half>((at.y * 256 + k + own.x) * 2);
    b[own.y][own.x] = right.Load<half>(((k + own.y) * 256 + at.x) * 2);
    GroupMemoryBarrierWithGroupSync();
    [unroll] for (uint i = 0; i < 16; ++i) sum += a[own.y][i] * b[i][own.x];
    GroupMemoryBarrierWithGroupSync();
  }
  product.Store<float>((at.y * 256 + at.x) * 4, sum);
}
"""
LINALG = """
#define MATRIX(type, use) \\
  __builtin_LinAlgMatrix [[__LinAlgMatrix_Attributes(type, 16, 16, use, SCOPE)]]
[numthreads(32, 1, 1)]
void main(uint2 tile : SV_GroupID) {
  if (SCOPE == 1 && GetGroupWaveIndex() != 0) return;
  MATRIX(8, 0) a; MATRIX(8, 1) b; MATRIX(9, 2) c;
  __builtin_LinAlg_FillMatrix(c, 0.0f);
  [loop] for (uint k = 0; k < 16; ++k) {
    __builtin_LinAlg_MatrixLoadFromDescriptor(a, left, tile.y * 8192 + k * 32, 512, 0, 128);
    __builtin_LinAlg_MatrixLoadFromDescriptor(b, right, k * 8192 + tile.x * 32, 512, 0, 128);
    __builtin_LinAlg_MatrixMatrixMultiplyAccumulate(c, a, b, c);
  }
  __builtin_LinAlg_MatrixStoreToDescriptor(c, product, tile.y * 16384 + tile.x * 64, 1024, 0, 128);
}
"""
SCOPES = {"Wave": 1, "ThreadGroup": 2}


def time_shader(source: str, folder: Path) -> tuple[Usage, bytes]:
    """The time of one multiply, and the product."""
    (folder / "shader.hlsl").write_text(BUFFERS + source)
    steps: list[Command] = [
        [dxc_program("dxc"), "-T", "cs_6_10", "-enable-16bit-types", "shader.hlsl", "-Fo", "in"],
        [our_program("dxopt"), "in", "-dxil-emulate-linalg", "--shader-model", "6.6", "-o=out"],
    ]
    for step in steps:
        subprocess.run(step, cwd=folder, check=True)
    once, repeated = measure([
        [our_program("dxspv"), "run", "out", "--groups", f"16,16,{depth}", "--bind", "t0=left",
         "--bind", "t1=right", "--bind", f"u0={SIZE * SIZE * 4}", "--save", "u0=product"]
        for depth in (1, 1 + REPEATS)], runs=3, cwd=folder)
    product = (folder / "product").read_bytes()
    return Usage((repeated.seconds - once.seconds) / REPEATS), product


def run(work: Path) -> Iterator[Result]:
    numbers = random.Random(0)
    for file in "left", "right":
        values = [numbers.randint(-4, 4) for _ in range(SIZE * SIZE)]
        (work / file).write_bytes(struct.pack(f"<{len(values)}e", *values))
    tiled, expected = time_shader(TILED, work)
    for scope, number in SCOPES.items():
        emulated, product = time_shader(f"#define SCOPE {number}{LINALG}", work)
        if product != expected:
            sys.exit(f"error: {scope} scope gives another product")
        yield Race(f"Emulated {scope} multiply", "tiled HLSL", emulated, tiled)
