"""Turns the cases in DXC's ValidationTest.cpp into files.

Most of them are calls of a few helpers with literal arguments, which this reads and replays.
"""

import re
import tempfile
from pathlib import Path
from typing import Iterator

from programs import dxc_program
from sweep import Failure, run
from validation import parts

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|L?"(?:\\.|[^"\\])*"|'(?:\\.|[^'])'|\w+|\S""", re.S
)
PART_NAMES = {
    "DFCC_InputSignature": b"ISG1",
    "DFCC_OutputSignature": b"OSG1",
    "DFCC_PatchConstantSignature": b"PSG1",
    "DFCC_PipelineStateValidation": b"PSV0",
    "DFCC_RuntimeData": b"RDAT",
    "DFCC_FeatureInfo": b"SFI0",
    "DFCC_RootSignature": b"RTS0",
}
Tokens = list[str]


class NotExpressible(Exception):
    pass


def tokenise(text: str) -> Tokens:
    return [found[0] for found in TOKEN.finditer(text) if not found[0].startswith(("//", "/*"))]


def split_list(tokens: Tokens) -> list[Tokens]:
    """The items between the bracket that `tokens` start with and its partner."""
    items: list[Tokens] = [[]]
    depth = 0
    for token in tokens[1:]:
        depth += (token in ("(", "{")) - (token in (")", "}"))
        if depth < 0:
            break
        if depth == 0 and token == ",":
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def string(tokens: Tokens) -> str:
    text = ""
    for token in tokens:
        if token.startswith('R"'):
            text += token[token.index("(") + 1:token.rindex(")")]
        elif token.endswith('"'):
            text += token.removeprefix("L")[1:-1].encode().decode("unicode_escape")
        else:
            raise NotExpressible("computes an argument")
    return text


def strings(tokens: Tokens) -> list[str]:
    return [string(item) for item in split_list(tokens)] if tokens[0] == "{" else [string(tokens)]


def replace(text: str, old: str, new: str, is_regex: bool) -> str:
    def expand(match: re.Match[str]) -> str:
        def escape(found: re.Match[str]) -> str:
            if found[1].isdigit():
                return match[int(found[1])] or ""
            return {"n": "\n", "t": "\t"}.get(found[1], found[1])

        return re.sub(r"\\(\d+|.)", escape, new)

    is_optional = old.startswith("?")
    old = old.removeprefix("?")
    if not old:
        return text
    edited = re.sub(old, expand, text, count=1, flags=re.S) if is_regex else text.replace(old, new)
    if edited == text and old != new and not is_optional:
        raise NotExpressible(f"this build of dxc does not print {old!r}")
    return edited


class UnitTests:
    def __init__(self, dxc_source: Path) -> None:
        self.data = dxc_source / "tools/clang/test/HLSL"
        path = dxc_source / "tools/clang/unittests/HLSL/ValidationTest.cpp"
        text = path.read_text().replace("\\\n", "")
        self.macros = {
            name: tokenise(body) for name, body in re.findall(r"^#define (\w+) (.*)", text, re.M)
        }
        self.bodies = dict(
            re.findall(r"^TEST_F\(ValidationTest,\s*(\w+)\) \{(.*?)(?=^TEST_F|\Z)", text,
                       re.S | re.M)
        )

    def compile(self, source: Tokens, profile: str, flags: list[str], as_text: bool) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            path, output = Path(scratch, "hlsl.hlsl"), Path(scratch, "output")
            if source[0].startswith("L"):
                path.write_bytes((self.data / string(source).replace("\\", "/")).read_bytes())
            else:
                path.write_text(string(source))
            try:
                run(dxc_program("dxc"), path.name, "-T", profile, "-Qkeep_reflect_in_dxil", *flags,
                    "-Fc" if as_text else "-Fo", output, cwd=path.parent)
            except Failure as failure:
                raise NotExpressible(str(failure).splitlines()[0]) from failure
            return output.read_bytes()

    def rewrite_text(self, arguments: list[Tokens], flags: list[str]) -> bytes:
        source, profile, *rest = arguments
        has_flags = len(rest) > 4
        olds, news, _, *options = rest[4:] if has_flags else rest
        flags = flags[:int(rest[1][0])] if has_flags else []
        text = self.compile(source, string(profile), flags, as_text=True).decode()
        for old, new in zip(strings(olds), strings(news)):
            text = replace(text, old, new, is_regex=options == [["true"]])
        return text.encode()

    def replace_parts(self, arguments: list[Tokens]) -> bytes:
        profile = string(arguments[2])
        names = {PART_NAMES[name] for name, in split_list(arguments[3])}
        host, donor = (parts.split(self.compile(source, profile, [], as_text=False))
                       for source in arguments[:2])
        return parts.join([part for part in host if part[0] not in names] +
                          [part for part in donor if part[0] in names])

    def files(self, test: str) -> Iterator[tuple[str, bytes]]:
        """The suffix and the bytes of each input that a test validates."""
        tokens = [word for token in tokenise(self.bodies[test])
                  for word in self.macros.get(token, [token])]
        if tokens[0] == "return":
            raise NotExpressible("is switched off in DXC")
        flags: list[str] = []
        is_known = False
        for index, token in enumerate(tokens):
            rest = tokens[index + 1:]
            if token == "pArguments" and rest[0] == "=":
                flags = strings(rest[1:])
                continue
            if token == "RewriteAssemblyCheckMsg":
                yield ".ll", self.rewrite_text(split_list(rest), flags)
            elif token == "ReplaceContainerPartsCheckMsgs":
                yield ".dxil", self.replace_parts(split_list(rest))
            elif token == "blob" and rest[:3] == ["[", "]", "="]:
                yield ".bc", bytes(ord(item[-1][1]) if item[-1][0] == "'" else int(item[-1], 0)
                                   for item in split_list(rest[3:]))
            elif token != "TestCheck":  # That one names a file of the test folders.
                continue
            is_known = True
        if not is_known:
            raise NotExpressible("calls DXC's API, or edits bytes")
