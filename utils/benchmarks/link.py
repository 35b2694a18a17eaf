"""dxlink beside dxl and dxc, and beside only copying the same files."""

import itertools
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Iterable, Iterator, Sequence

from benchmarks.measuring import Race, Result, Usage, mean, measure
from programs import ROOT, Command, dxc_program, our_program

MATERIAL = ROOT / "test" / "Inputs" / "link" / "material"
MATERIALS = ("carpaint", "foliage", "hologram", "lava", "stone", "terrain", "velvet", "water")
FEATURES = (
    "uv = uvParallax(0, uv, viewVector(i.world), 0.04);",
    "s.normal = toWorld(layerNormal(1, uv), i.normal, i.tangent);",
    "s.albedo *= fromHue(fractalNoise(uv, 3));",
    "applyPacked(s, layerColor(2, uv));",
    "applyWetness(s, rain);",
    "alphaTest(layerColor(4, uv).a, screenDither(i.pos.xy));",
)
SHADINGS = 4
SINGLE_RUNS = 30
# What is left of a link without its optimiser and its validator.
BARE = ["-Od", "-Vd"]
BARE_TITLE = f"The same with {' '.join(BARE)}"


def compile_library(source: Path) -> Path:
    library = source.with_suffix(".dxil")
    subprocess.run([dxc_program("dxc"), "-T", "lib_6_x", "-I", MATERIAL, source, "-Fo", library],
                   check=True)
    return library


def race_single_links(title: str, jobs: Sequence[Command], cwd: Path,
                      our_flags: Command = ()) -> Iterator[Result]:
    """The last three words of a job are its libraries, -Fo and the output."""
    # No program follows itself, or it would find its code in the processor's caches.
    rows = [measure([[our_program("dxlink"), *words, *our_flags],
                     [dxc_program("dxl"), *words, "-Vd"],
                     [our_program("dxlink"), *words, *our_flags, *BARE],
                     [dxc_program("dxl"), *words],
                     ["cat", *str(words[-3]).split(";")]], SINGLE_RUNS, cwd)
            for words in jobs]
    ours, unvalidated, bare, validated, floor = map(mean, zip(*rows))
    yield Race(title, "dxl -Vd", ours, unvalidated, goal=3)
    yield Race(title, "dxl", ours, validated, goal=4)
    yield Race(title, "the floor", ours, floor)
    yield Race(BARE_TITLE, "dxl -Vd", bare, unvalidated)
    yield Race(BARE_TITLE, "dxl", bare, validated)


def write_script(path: Path, commands: Iterable[Command]) -> None:
    path.write_text("".join(shlex.join(map(str, each)) + "\n" for each in commands))


def race_batch(title: str, jobs: Sequence[Command], work: Path,
               our_flags: Command = ()) -> Iterator[Race]:
    write_script(work / "batch", jobs)
    write_script(work / "dxl", ([dxc_program("dxl"), *words, "-Vd"] for words in jobs))
    libraries = sorted({name for words in jobs for name in str(words[-3]).split(";")})
    batch: Command = [our_program("dxlink"), "--batch", "batch", *our_flags]
    ours, bare, dxl, floor = measure(
        [[*batch, "-j1"], [*batch, "-j1", *BARE], ["sh", "-e", "dxl"], ["cat", *libraries]],
        3, work)
    write_script(work / "twin", ([*words[:-1], f"{words[-1]}.twin"] for words in jobs))
    alone = shlex.join(map(str, [our_program("dxlink"), *our_flags, "-j1", "--batch"]))
    one, two, apart = measure([[*batch, "-j1"], [*batch, "-j2"],
                               ["sh", "-ec", f"{alone} twin & {alone} batch; wait $!"]], 15, work)
    yield Race(title, "dxl -Vd", ours, dxl, goal=10)
    yield Race(title, "the floor", ours, floor)
    yield Race(BARE_TITLE, "dxl -Vd", bare, dxl)
    yield Race("The batch on two cores", "one core", Usage(two.elapsed, two.peak_bytes),
               Usage(one.elapsed, one.peak_bytes), goal=1.85)
    yield Race("Two batches at once, for each", "one core", Usage(apart.elapsed / 2),
               Usage(one.elapsed))


def single_links(work: Path) -> Iterator[Result]:
    jobs: list[Command] = [
        ["-T", "ps_6_6", "-E", name, f"library.dxil;{name}.dxil", "-Fo", work / "single"]
        for name in MATERIALS]
    return race_single_links("One link", jobs, MATERIAL)


def write_permutation(path: Path, features: list[str], shading: int) -> None:
    path.write_text(f"""#include "library.hlsli"
[shader("pixel")] float4 main(Pixel i) : SV_Target {{
  float2 uv = i.uv;
  Surface s = newSurface(i.world, i.normal);
  {" ".join(features)}
  s.albedo *= layerColor(0, uv).rgb;
  return float4(shadeSurface(s, {shading}, 4), 1);
}}
""")
    path.with_suffix(".whole").write_text(f'#include "library.hlsl"\n#include "{path.name}"\n')


def permutations(work: Path) -> Iterator[Result]:
    """Compiling the entries to libraries is not timed."""
    choices = itertools.product(range(SHADINGS), *[(False, True)] * len(FEATURES))
    # Libraries link only if one build of DXC made them all.
    library = compile_library(Path(shutil.copy(MATERIAL / "library.hlsl", work)))
    links: list[Command] = []
    compiles: list[Command] = []
    for number, (shading, *enabled) in enumerate(choices):
        source = work / f"permutation{number}.hlsl"
        write_permutation(source, list(itertools.compress(FEATURES, enabled)), shading)
        target, output = ["-T", "ps_6_6", "-E", "main"], source.with_suffix(".out")
        links.append([*target, f"{library};{compile_library(source)}", "-Fo", output])
        compiles.append([dxc_program("dxc"), *target, "-I", MATERIAL, source.with_suffix(".whole"),
                         "-Fo", output])
    write_script(work / "dxc", compiles)

    [dxc] = measure([["sh", "-e", "dxc"]], 1, work)
    races = list(race_batch(f"{len(links)} links in a batch", links, work))
    yield Race(races[0].work, "dxc", races[0].ours, dxc, goal=10)
    yield from races


def large_library(work: Path) -> Iterator[Result]:
    (work / "large.hlsl").write_text("".join(
        f"export float f{n}(float x) {{ return sin(x * {n + 2}) + x * x / {n + 3}; }}\n"
        for n in range(10_000)))
    (work / "user.hlsl").write_text(
        "".join(f"float f{n}(float x);\n" for n in range(10))
        + '[shader("pixel")] float main(float x : X) : SV_Target { return '
        + " + ".join(f"f{n}(x)" for n in range(10)) + "; }\n")
    for name in ("large", "user"):
        compile_library(work / f"{name}.hlsl")
    words = ["-T", "ps_6_6", "-E", "main", "-Fo", "user.out", "user.dxil;large.dxil"]
    ours, dxl, reading = measure([[our_program("dxlink"), *words],
                                  [dxc_program("dxl"), *words, "-Vd"],
                                  [our_program("dxopt"), "--info", "large.dxil"]], 5, work)
    yield Race("Linking 10 of 10,000 functions", "dxl -Vd", ours, dxl)
    yield Race("Linking 10 of 10,000 functions", "reading all", ours, reading, goal=1)


def run(work: Path) -> Iterator[Result]:
    yield from single_links(work)
    yield from permutations(work)
    yield from large_library(work)
