#!/usr/bin/env python3
"""Remakes the binary fixtures under test/ and examples/ with the DXC in DXC_BIN.

A fixture's recipe is a `// dxc ...` line at the top of its HLSL source, or a
row of a cases.tsv or libs.tsv under test/Inputs. The listings in
test/Inputs/compile and test/Inputs/run are remade with their containers.
"""

import argparse
import csv
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Callable, Iterator, Sequence

from programs import ROOT, dxc_program

TOP_FOLDERS = ("test", "examples")
BINARY_SUFFIXES = {".dxil", ".bc", ".bin", ".spv", ".pdb", ".refl"}

Row = dict[str, str]
Numbers = Sequence[float]


@dataclass
class Recipe:
    folder: Path
    outputs: list[str]
    # Takes a scratch copy of `folder`, and writes the outputs there.
    make: Callable[[Path], None]

    def paths(self) -> list[Path]:
        return [Path(os.path.normpath(self.folder / name)) for name in self.outputs]


def run(program: str, arguments: list[str], folder: Path) -> None:
    done = subprocess.run([dxc_program(program), *arguments], cwd=folder, capture_output=True)
    if done.returncode:
        sys.exit(f"error: `{program} {' '.join(arguments)}` failed:\n"
                 + (done.stdout + done.stderr).decode(errors="replace"))


def read_table(path: Path) -> list[Row]:
    with open(path, encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def options_of(row: Row) -> list[str]:
    entry = [] if row.get("entry", "-") == "-" else ["-E", row["entry"]]
    flags = [] if row["flags"] == "-" else row["flags"].split()
    return ["-T", row["profile"], *entry, *flags]


def command_recipe(folder: Path, program: str, arguments: list[str], output: str) -> Recipe:
    def make(scratch: Path) -> None:
        run(program, [*arguments, "-Fo", output], scratch)
    return Recipe(folder, [output], make)


def with_listing(recipe: Recipe) -> Iterator[Recipe]:
    """The recipe of a container, then that of its text if the tree has one."""
    container = recipe.outputs[0]
    listing = container.removesuffix(".dxil") + ".ll"

    def make(scratch: Path) -> None:
        run("dxc", ["-dumpbin", container, "-Fc", listing], scratch)

    yield recipe
    if (recipe.folder / listing).exists():
        yield Recipe(recipe.folder, [listing], make)


def header_recipes(source: Path) -> Iterator[Recipe]:
    """A command may leave out its source, and its output if that is SOURCE.dxil."""
    lines = source.read_text(encoding="utf-8", errors="replace").splitlines()
    for line in takewhile(lambda line: line.startswith("// dxc -"), lines):
        arguments = [word for word in line.split()[2:] if word != source.name]
        output = f"{source.stem}.dxil"
        if "-Fo" in arguments:
            at = arguments.index("-Fo")
            output = arguments[at + 1]
            del arguments[at:at + 2]
        yield command_recipe(source.parent, "dxc", [*arguments, source.name], output)


def compile_and_rename(row: Row, output: str, scratch: Path) -> None:
    # Debug info holds the command line, which is the same for trimmed and untrimmed shaders.
    name = row["name"]
    run("dxc", [*options_of(row), f"{name}.hlsl", "-Fo", f"{name}.dxil"], scratch)
    (scratch / f"{name}.dxil").rename(scratch / output)


def compile_recipes(folder: Path) -> Iterator[Recipe]:
    for row in read_table(folder / "cases.tsv"):
        name = row["name"]
        untrimmed = f"{name}.untrimmed.dxil"
        output = untrimmed if (folder / untrimmed).exists() else f"{name}.dxil"
        yield from with_listing(Recipe(folder, [output], partial(compile_and_rename, row, output)))


def compile_apart(scratch: Path) -> None:
    """A shader with its PDB and reflection in files of their own."""
    run("dxc", ["-T", "cs_6_10", "-E", "main", "-enable-16bit-types", "-Zi", "-Qstrip_reflect",
                "la_train_step.hlsl", "-Fd", "../split/", "-Fo", "../split/train.dxil",
                "-Fre", "../split/train.refl"], scratch)
    # Given a folder, dxc names the PDB by its hash, as the tests expect of the shader.
    [pdb] = scratch.parent.glob("split/*.pdb")
    pdb.rename(pdb.with_name("train.pdb"))


def compile_in_one_piece(row: Row, output: str, scratch: Path) -> None:
    sources = [library.removesuffix(".dxil") + ".hlsl" for library in row["libs"].split(";")]
    (scratch / "direct.hlsl").write_text("".join(f'#include "{name}"\n' for name in sources))
    run("dxc", [*options_of(row), "direct.hlsl", "-Fo", output], scratch)


def link_recipes(top: Path) -> Iterator[Recipe]:
    for row in read_table(top / "libs.tsv"):
        yield command_recipe(top / row["dir"], "dxc", [*options_of(row), row["file"]],
                             row["file"].removesuffix(".hlsl") + ".dxil")
    # dxl or dxc gets some cases wrong, so only the results that the tree has are made.
    for row in read_table(top / "cases.tsv"):
        folder = top / row["dir"]
        linked, direct = f"expected-{row['case']}.dxil", f"direct-{row['case']}.dxil"
        if (folder / linked).exists():
            yield command_recipe(folder, "dxl", [*options_of(row), row["libs"]], linked)
        if (folder / direct).exists():
            yield Recipe(folder, [direct], partial(compile_in_one_piece, row, direct))


# What each shader of test/Inputs/run computes from t0 and t1. Working it out
# here keeps the expected buffers independent of the programs under test.

def dot(left: Numbers, right: Numbers) -> float:
    return sum(a * b for a, b in zip(left, right, strict=True))


def rows(numbers: Numbers, width: int) -> list[Numbers]:
    return [numbers[start:start + width] for start in range(0, len(numbers), width)]


def columns(numbers: Numbers, width: int) -> list[Numbers]:
    return [numbers[start::width] for start in range(width)]


def gemm_f16(a: Numbers, b: Numbers) -> Numbers:
    return [dot(row, column) for row in rows(a, 16) for column in columns(b, 16)]


def gemm_i8(a: Numbers, b: Numbers) -> Numbers:
    return [dot(row, column) - 7 for row in rows(a, 16) for column in rows(b, 16)]


def gemm_staged(a: Numbers, b: Numbers) -> Numbers:
    return [2 * dot(row, column) for tile in rows(a, 64)
            for column in columns([x + 1 for x in b], 8) for row in rows(tile, 8)]


def gemm_kloop(a: Numbers, b: Numbers) -> Numbers:
    a_tiles, b_tiles = rows(a, 256), rows(b, 256)
    result = []
    for y, x in ((0, 0), (0, 1), (1, 0), (1, 1)):
        steps = [gemm_f16(a_tiles[y * 3 + k], b_tiles[k * 2 + x]) for k in range(3)]
        for index, terms in enumerate(zip(*steps)):
            row, column = divmod(index, 16)
            result.append(max(0, sum(terms) + 2 * row - column))
    return result


def mlp_layer(network: Numbers, inputs: Numbers) -> Numbers:
    weights, biases = rows(network[:128], 16), network[128:]
    return [max(0, dot(row, x) + bias)
            for x in rows(inputs, 16) for row, bias in zip(weights, biases)]


# Each formula, with the `struct` codes of its inputs and of its result.
FORMULAS = {
    "gemm_f16": (gemm_f16, "e", "f"),
    "gemm_i8": (gemm_i8, "b", "i"),
    "gemm_staged": (gemm_staged, "e", "f"),
    "gemm_kloop": (gemm_kloop, "e", "f"),
    "mlp_layer": (mlp_layer, "e", "f"),
}


def write_expected_buffer(name: str, scratch: Path) -> None:
    formula, input_code, result_code = FORMULAS[name]
    buffers = [(scratch / f"{name}.{register}.bin").read_bytes() for register in ("t0", "t1")]
    inputs = [[x for x, in struct.iter_unpack(f"<{input_code}", data)] for data in buffers]
    result = formula(*inputs)
    (scratch / f"{name}.u0.expected.bin").write_bytes(
        struct.pack(f"<{len(result)}{result_code}", *result))


def run_recipes(folder: Path) -> Iterator[Recipe]:
    for row in read_table(folder / "cases.tsv"):
        name = row["name"]
        arguments = ["-T", "cs_6_10", "-E", "main", "-enable-16bit-types", f"{name}.hlsl"]
        yield from with_listing(command_recipe(folder, "dxc", arguments, f"{name}.dxil"))
    for name in FORMULAS:
        yield Recipe(folder, [f"{name}.u0.expected.bin"], partial(write_expected_buffer, name))


def list_files(root: Path) -> list[Path]:
    return sorted(path for top in TOP_FOLDERS for path in (root / top).rglob("*")
                  if path.is_file() and "__pycache__" not in path.parts)


def list_recipes(root: Path) -> Iterator[Recipe]:
    """Each comes after those that make its inputs."""
    inputs = root / "test/Inputs"
    for path in list_files(root):
        if path.suffix == ".hlsl":
            yield from header_recipes(path)
    yield from compile_recipes(inputs / "compile")
    yield Recipe(inputs / "compile",
                 [f"../split/train.{suffix}" for suffix in ("dxil", "pdb", "refl")], compile_apart)
    yield from link_recipes(inputs / "link")
    yield from link_recipes(inputs / "link-faults")
    yield from run_recipes(inputs / "run")


def list_originals(root: Path) -> dict[Path, str]:
    """The binary files that are not remade, each with the reason."""
    originals = {root / "test/DxilIO/Inputs/version-1.bc": "only an older dxopt writes this form"}
    for name in FORMULAS:
        for register in ("t0", "t1"):
            originals[root / f"test/Inputs/run/{name}.{register}.bin"] = "arbitrary input data"
    # They are the oracle for our own trimming pass, so that must not make them.
    for path in sorted(root.glob("test/Inputs/compile/*.untrimmed.dxil")):
        trimmed = path.with_name(path.name.replace(".untrimmed", ""))
        originals[trimmed] = "from a dxc changed to run DXC's own pass that trims matrix types"
    return originals


def is_binary(path: Path) -> bool:
    return path.suffix in BINARY_SUFFIXES or b"\0" in path.read_bytes()


def check(root: Path, recipes: list[Recipe]) -> int:
    made = {path for recipe in recipes for path in recipe.paths()}
    originals = list_originals(root)
    binaries = set(filter(is_binary, list_files(root)))
    known = made | originals.keys()
    problems = [f"{path.relative_to(root)} has no recipe" for path in sorted(binaries - known)]
    problems += [f"{path.relative_to(root)} is missing" for path in sorted(known)
                 if not path.exists()]
    for path, reason in originals.items():
        print(f"not remade: {path.relative_to(root)}: {reason}")
    print(f"{len(binaries & made)} of {len(binaries)} binary fixtures have a recipe", flush=True)
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return 1 if problems else 0


def remake(root: Path, recipes: list[Recipe], destination: Path) -> None:
    """Works in a copy, so that a failure leaves the destination as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        for top in TOP_FOLDERS:
            shutil.copytree(root / top, Path(scratch, top))
        outputs = [path.relative_to(root) for recipe in recipes for path in recipe.paths()]
        for path in outputs:
            Path(scratch, path).unlink(missing_ok=True)
        for recipe in recipes:
            recipe.make(scratch / recipe.folder.relative_to(root))
        for path in outputs:
            (destination / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(scratch / path, destination / path)
    print(f"wrote {len(outputs)} files")


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=absolute, metavar="PATH",
                        help="remake only these fixtures, or those in these folders")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true",
                      help="only check that every binary fixture has a recipe; needs no DXC")
    mode.add_argument("--output", type=absolute, metavar="FOLDER",
                      help="write test/ and examples/ under this folder, not in place")
    parser.add_argument("--root", type=absolute, default=ROOT,
                        help="the tree with test/ and examples/ (default: this one)")
    options = parser.parse_args()

    recipes = list(list_recipes(options.root))
    if options.check:
        return check(options.root, recipes)

    def is_under(recipe: Recipe, wanted: Path) -> bool:
        return any(path.is_relative_to(wanted) for path in recipe.paths())

    wanted_paths = options.paths or [options.root]
    for wanted in wanted_paths:
        if not any(is_under(recipe, wanted) for recipe in recipes):
            parser.error(f"no recipe makes {wanted}")
    if not os.environ.get("DXC_BIN"):
        parser.error("set DXC_BIN to the folder with dxc and dxl")
    chosen = [recipe for recipe in recipes
              if any(is_under(recipe, wanted) for wanted in wanted_paths)]
    remake(options.root, chosen, options.output or options.root)
    return 0


if __name__ == "__main__":
    sys.exit(main())
