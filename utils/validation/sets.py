"""Makes the sets of inputs. Each function fills a folder and says where each file came from."""

import collections
import random
import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from programs import dxc_program
from sweep import Failure, compile_commands, compile_source, run
from validation import parts
from validation.judge import ACCEPTS, ask_dxv
from validation.text_edits import Editor
from validation.unit_tests import NotExpressible, UnitTests

Origins = dict[str, str]
MOST_LINES_TO_EDIT = 250


@dataclass
class Context:
    dxc_source: Path
    work: Path
    pool: ThreadPoolExecutor
    seed: int
    edits: int

    def tests(self, suffix: str) -> dict[str, Path]:
        """DXC's test files for DXIL, by a name that is free of folders."""
        root = self.dxc_source / "tools/clang/test"
        return {"-".join(path.relative_to(root).parts): path
                for path in sorted(root.rglob(f"*{suffix}")) if "CodeGenSPIRV" not in path.parts}

    def valid_shaders(self) -> list[Path]:
        return sorted((self.work / "valid").glob("*.dxil"))


def make_valid(context: Context, folder: Path) -> Origins:
    def make(name: str, source: Path) -> Origins:
        made = compile_source(source, folder / name, 1)
        (folder / f"{name}.tried").unlink()
        return {path.name: str(source) for path in made}

    tests = context.tests(".hlsl")
    return dict(collections.ChainMap(*context.pool.map(make, tests, tests.values())))


def compile_unvalidated(source: Path, stem: Path) -> Origins:
    """What each command makes if validation is skipped."""
    origins = {}
    for index, words in enumerate(compile_commands(source, also_unvalidated=True)):
        output = stem.with_name(f"{stem.name}.{index}.dxil")
        try:
            run(dxc_program("dxc"), *words, "-Vd", "-Fo", output, cwd=source.parent)
        except Failure:
            continue
        # dxv cannot judge a root signature by itself.
        if output.exists() and b"DXIL" in output.read_bytes():
            origins[output.name] = f"dxc {' '.join(words)}"
        else:
            output.unlink(missing_ok=True)
    return origins


def make_unvalidated(context: Context, folder: Path) -> Origins:
    origins = {}
    for name, path in context.tests(".ll").items():
        if re.search(r"RUN:.*%dxv|RUN:.*%dxa", path.read_text(errors="replace")) \
                or "DXILValidation" in name:
            shutil.copy(path, folder / name)
            origins[name] = str(path)

    sources = context.tests(".hlsl")
    stems = [folder / name for name in sources]
    for made in context.pool.map(compile_unvalidated, sources.values(), stems):
        origins.update(made)

    unit_tests = UnitTests(context.dxc_source)
    left_out = []
    for test in unit_tests.bodies:
        try:
            for index, (suffix, data) in enumerate(unit_tests.files(test)):
                name = f"ValidationTest-{test}.{index}{suffix}"
                (folder / name).write_bytes(data)
                origins[name] = f"ValidationTest.{test}"
        except NotExpressible as reason:
            left_out.append(f"{test}: {reason}\n")
    (context.work / "not-expressed.txt").write_text("".join(left_out))
    return origins


def editable_text(shader: Path) -> str | None:
    """The text without comments, if it is short and dxv accepts it."""
    listing = run(dxc_program("dxc"), "-dumpbin", shader)
    text = re.sub(r"^;.*\n| +;[^\"\n]*$", "", listing, flags=re.M)
    if text.count("\n") > MOST_LINES_TO_EDIT:
        return None
    with tempfile.NamedTemporaryFile("w", suffix=".ll") as file:
        file.write(text)
        file.flush()
        return text if ask_dxv(Path(file.name)).outcome == ACCEPTS else None


def make_edits(context: Context, folder: Path) -> Origins:
    shaders = context.valid_shaders()
    by_stage = collections.defaultdict(list)
    for shader, text in zip(shaders, context.pool.map(editable_text, shaders)):
        if text and (stage := re.search(r'!\{!"(\w+)", i32 6, i32 \d+\}', text)):
            by_stage[stage[1]].append((shader.name, text))
    # By the root, so that the rare stages get their share.
    groups = list(by_stage.values())
    weights = [len(group) ** 0.5 for group in groups]
    origins = {}
    for index in range(context.edits):
        chance = random.Random(f"{context.seed} {index}")
        base, text = chance.choice(chance.choices(groups, weights)[0])
        edited, change = Editor(text, chance).edit()
        (folder / f"{index:05}.ll").write_text(edited)
        origins[f"{index:05}.ll"] = f"{base}: {change}"
    return origins


def edit_parts(found: list[parts.Part], donor: list[parts.Part], chance: random.Random) -> str:
    """Changes the list, and says how. The bitcode is left alone."""
    weights = [{b"PSV0": 6, b"RDAT": 6, b"RTS0": 30}.get(name, 1) for name, _ in found]
    index, = chance.choices(range(len(found)), weights)
    name, data = found[index]
    kind, = chance.choices(("byte", "delete", "repeat", "resize", "borrow"), (12, 1, 1, 1, 2))
    if kind == "byte" and data:
        program_header_size = 24
        at = chance.randrange(program_header_size if data[8:12] == b"DXIL" else len(data))
        at -= at % chance.choice((1, 4))
        value = chance.choice((data[at] ^ 1 << chance.randrange(8), chance.randrange(8)))
        found[index] = name, data[:at] + bytes([value]) + data[at + 1:]
        return f"byte {at} of {name.decode()} from {data[at]} to {value}"
    if kind == "delete":
        del found[index]
    elif kind == "repeat":
        found.append(found[index])
    elif kind == "resize":
        found[index] = name, chance.choice((data[:-4], data + bytes(4), b""))
    else:
        name, data = chance.choice([part for part in donor if part[0] not in (b"DXIL", b"ILDB")])
        found[:] = [part for part in found if part[0] != name] + [(name, data)]
    return f"{kind} {name.decode()}"


def make_parts(context: Context, folder: Path) -> Origins:
    shaders = {path.name: parts.split(path.read_bytes()) for path in context.valid_shaders()
               if path.stat().st_size < 20000}
    names = list(shaders)
    weights = [20 if b"RTS0" in dict(found) else 1 for found in shaders.values()]
    origins = {}
    for index in range(context.edits // 4):
        chance = random.Random(f"{context.seed} {index}")
        base, donor = chance.choices(names, weights, k=2)
        edited = list(shaders[base])
        origins[f"{index:05}.dxil"] = f"{base}: {edit_parts(edited, shaders[donor], chance)}"
        (folder / f"{index:05}.dxil").write_bytes(parts.join(edited))
    return origins
