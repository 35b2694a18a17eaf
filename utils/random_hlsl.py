#!/usr/bin/env python3
"""Prints a seeded HLSL program that has one right answer.

Its functions are spread over libraries, and its stage follows from the seed. No signed number
overflows, no divisor is zero, no index is out of range, every variable is set before it is read,
threads do not race, and only a whole statement has side effects.
"""

import argparse
import itertools
import random
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator

STAGES = {"cs": "compute", "vs": "vertex", "ps": "pixel"}
LIBRARIES = 3
THREADS = 12
# The cbuffer members that decide branches and loops, and so are worth fixing.
SWITCHES = ("mode", "steps")

# All programs share these, so that many can be in one library.
RESOURCES = """\
struct Light { float3 colour; uint flags; float2x2 spin; };
cbuffer Frame { uint mode; float gain; uint steps; uint4 keys[2]; float2x3 basis; Light sun; };
StructuredBuffer<Light> Lights;
ByteAddressBuffer Words;
Buffer<uint> Tables[4];
Texture2D<float4> Image;
SamplerState Linear;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Totals;
"""


@dataclass(frozen=True)
class Type:
    """A scalar, vector, matrix, array or struct."""

    name: str
    scalar: str = ""
    shape: tuple[int, ...] = ()
    element: "Type | None" = None
    length: int = 0
    members: tuple["Type", ...] = ()

    @property
    def is_plain(self) -> bool:
        return bool(self.scalar) and len(self.shape) < 2

    def declare(self, name: str) -> str:
        if self.element:
            return self.element.declare(f"{name}[{self.length}]")
        return f"{self.name} {name}"

    def parts(self) -> list[tuple[str, "Type"]]:
        """What follows a value to name each of its parts, and the part's type."""
        if self.members:
            return [(f".m{index}", member) for index, member in enumerate(self.members)]
        if self.element:
            return [(f"[{index}]", self.element) for index in range(self.length)]
        part = numeric(self.scalar, *self.shape[1:])
        return [(f"[{index}]", part) for index in range(self.shape[0] if self.shape else 0)]

    def leaves(self, value: str) -> Iterator[tuple[str, "Type"]]:
        if not self.parts():
            yield value, self
        for suffix, part in self.parts():
            yield from part.leaves(value + suffix)


def numeric(scalar: str, *shape: int) -> Type:
    return Type(scalar + "x".join(map(str, shape)), scalar, shape)


UINT, FLOAT, BOOL = numeric("uint"), numeric("float"), numeric("bool")


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = True
    # DXC passes a static by its address, where the language asks for a copy.
    is_static: bool = False


@dataclass
class Function:
    name: str
    library: int
    result: Type | None
    parameters: list[tuple[str, Type]]

    def head(self) -> str:
        listed = [f"{mode} {kind.declare(f'a{index}')}"
                  for index, (mode, kind) in enumerate(self.parameters)]
        result = self.result.name if self.result else "void"
        return f"{result} {self.name}({', '.join(['uint id', *listed])})"


@dataclass
class Scope:
    variables: list[Variable]
    depth: int = 0
    loops: int = 0
    # The statement that leaves the function early, if it may.
    leave: Callable[["Scope"], str] | None = None

    def inner(self, loops: int = 0) -> "Scope":
        return replace(self, variables=list(self.variables), depth=self.depth + 1,
                       loops=self.loops + loops)


@dataclass
class Program:
    stage: str
    entry: str
    # What every library needs, after RESOURCES.
    declarations: str = ""
    libraries: list[str] = field(default_factory=lambda: [""] * LIBRARIES)

    def in_one_piece(self) -> str:
        return RESOURCES + self.declarations + "".join(self.libraries)


class Expressions:
    """Expressions without side effects."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        # Arrays that any thread may read now.
        self.shared: list[Variable] = []

    def one_of(self, *makers: Callable[[], str]) -> str:
        return self.chance.choice(makers)()

    def index(self, scope: Scope, length: int) -> str:
        if self.chance.random() < 0.6:
            return str(self.chance.randrange(length))
        names = [each.name for each in scope.variables if each.type == UINT]
        return f"{self.chance.choice([*names, *SWITCHES])} % {length}"

    def descend(self, scope: Scope, value: str, kind: Type) -> tuple[str, Type]:
        """A part of the value, which is chosen at run time where the type allows that."""
        suffix, part = self.chance.choice(kind.parts())
        if not kind.members:
            suffix = f"[{self.index(scope, len(kind.parts()))}]"
        return value + suffix, part

    def read(self, scope: Scope, wanted: Type) -> str | None:
        """A variable of this type, or such a part of one."""
        for _ in range(6):
            variable = self.chance.choice(scope.variables + self.shared)
            value, kind = variable.name, variable.type
            while kind != wanted and kind.parts():
                value, kind = self.descend(scope, value, kind)
            if kind == wanted:
                return value
        return None

    def literal(self, kind: Type) -> str:
        if kind == FLOAT:
            return self.chance.choice(["0.0", "1.0", "2.0", "0.5", "0.1", "3.25", "(-1.5)"])
        if kind == BOOL:
            return self.chance.choice(["true", "false"])
        return self.chance.choice([f"{self.chance.randrange(9)}u", "31u", "32u", "255u",
                                   "0x80000000u", "0xffffffffu", "2654435761u"])

    def outside(self, scope: Scope, kind: Type) -> str:
        """A number from a resource."""
        def at(length: int) -> str:
            return self.index(scope, length)
        if kind == FLOAT:
            return self.one_of(
                lambda: "gain", lambda: f"basis[{at(2)}][{at(3)}]", lambda: "sun.colour.y",
                lambda: f"Lights[{at(8)}].spin[{at(2)}].y", lambda: f"Lights[{at(8)}].colour.z")
        if kind == BOOL:
            return f"(mode == {self.chance.randrange(3)})"
        return self.one_of(
            lambda: "mode", lambda: f"keys[{at(2)}][{at(4)}]", lambda: f"Lights[{at(8)}].flags",
            lambda: f"Words.Load(({at(16)}) * 4)",
            lambda: f"Tables[NonUniformResourceIndex((id + {at(4)}) % 4)][{at(8)}]")

    def make(self, scope: Scope, kind: Type, depth: int = 2) -> str:
        """For an array, only something that can initialise one."""
        if depth > 0 and kind.scalar and self.chance.random() < 0.85:
            return self.compute(scope, kind, depth - 1)
        found = self.read(scope, kind) if self.chance.random() < 0.75 else None
        if found:
            return found
        if not kind.parts():
            return self.one_of(lambda: self.literal(kind), lambda: self.outside(scope, kind))
        parts = ", ".join(self.make(scope, part, 0) for _, part in kind.parts())
        return f"{kind.name}({parts})" if kind.scalar else f"{{{parts}}}"

    def compute(self, scope: Scope, kind: Type, depth: int) -> str:
        size = self.chance.randint(2, 3)
        shape = kind.shape
        operands = {
            "a": kind, "b": BOOL, "s": numeric(kind.scalar), "v": numeric(kind.scalar, size),
            "u": numeric("uint", *shape), "f": numeric("float", *shape),
            "c": numeric("bool", *shape), "p": numeric("float", 2), "w": numeric("uint", size),
            "t": numeric(kind.scalar, *reversed(shape)),
            "m": numeric(kind.scalar, *shape[:1], size),
            "n": numeric(kind.scalar, size, *shape[-1:]),
        }
        forms = FORMS[kind.scalar, len(shape)]
        signed = numeric("int", *shape).name
        pieces = self.chance.choice(forms).replace("INT", signed).replace("SELF", kind.name)
        first, *rest = pieces.split("$")
        return "(" + first + "".join(
            self.make(scope, operands[piece[0]], depth) + piece[1:] for piece in rest) + ")"


# $a stands for an operand of the result's type; Expressions.compute has the other letters.
INTEGER_FORMS = [
    "$a + $a", "$a - $a", "$a * $a", "$a ^ $a", "$a & $a", "$a | $a", "~$a", "$a << $a",
    "$a >> $a", "$a / ($a | 1)", "$a % ($a | 1)", "$a / 7", "min($a, $a)", "mad($a, $a, $a)",
    "countbits($a)", "reversebits($a)", "firstbitlow($a)", "(SELF)((INT)$a >> (INT)($a & 31))",
    "(SELF)max((INT)$a, (INT)$a)", "(SELF)((INT)$a / (INT)(($a & 255) + 1))",
    "(SELF)((INT)$a % 8)", "(SELF)clamp($f, 0.0, 255.0)", "(SELF)$c", "select($c, $a, $a)",
    "$b ? $a : $a",
]
FLOAT_FORMS = [
    "$a + $a", "$a - $a", "$a * $a", "$a * $s", "-$a", "$a / (abs($a) + 1.0)", "mad($a, $a, $a)",
    "min($a, $a)", "max($a, $a)", "saturate($a)", "sqrt(abs($a))", "lerp($a, $a, $s)", "floor($a)",
    "(SELF)($u & 255)", "(SELF)((INT)$u >> 24)", "select($c, $a, $a)", "$b ? $a : $a",
]
BOOL_FORMS = ["$u < $u", "($u & 1) == ($u & 1)", "(INT)$u >= (INT)$u", "$f < $f", "$f >= $f",
              "($u & 3) != 0", "!$a", "and($a, $a)", "or($a, $a)"]
MATRIX_FORMS = ["$a + $a", "$a * $s", "$a * $a", "transpose($t)", "mul($m, $n)"]
VECTOR_FORMS = ["mul($m, $v)", "mul($v, $n)", "(SELF)$s"]
# By the scalar type and the number of dimensions.
FORMS = {
    ("uint", 0): [*INTEGER_FORMS, "dot($v, $v)", "$v.y"],
    ("uint", 1): INTEGER_FORMS + VECTOR_FORMS,
    ("uint", 2): MATRIX_FORMS,
    ("float", 0): [*FLOAT_FORMS, "dot($v, $v)", "Image.SampleLevel(Linear, $p, 0).g"],
    ("float", 1): FLOAT_FORMS + VECTOR_FORMS,
    ("float", 2): MATRIX_FORMS,
    ("bool", 0): [*BOOL_FORMS, "$a && $a", "$a || $a", "any($w & 1)", "all($w & 3)"],
    ("bool", 1): BOOL_FORMS,
}
WAVE_FORMS = ["WaveActiveSum({})", "WavePrefixSum({})", "WaveActiveMax({})",
              "WaveActiveBitXor({})", "WaveReadLaneFirst({})", "WaveActiveCountBits({} & 1)"]


def block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in lines), "}"]


class Writer:
    """Statements, functions and the entry point of one program."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.values = Expressions(self.chance)
        self.prefix = f"p{seed}_"
        self.program = Program(list(STAGES)[seed % len(STAGES)], self.prefix + "main")
        self.numbers = itertools.count()
        self.structs: list[Type] = []
        self.statics: list[list[Variable]] = [[] for _ in range(LIBRARIES)]
        self.functions: list[Function] = []
        self.uses_waves = self.chance.random() < 0.3

    def name(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def pick_type(self, arrays: bool = True) -> Type:
        scalar = self.chance.choice(["uint", "uint", "float"])
        roll = self.chance.random()
        if roll < 0.4:
            return BOOL if roll < 0.04 else numeric(scalar)
        if roll < 0.6:
            return numeric(scalar, self.chance.randint(2, 3))
        if roll < 0.72:
            return numeric(scalar, *self.chance.choice([(2, 2), (2, 3), (3, 2)]))
        if roll < 0.86 and self.structs:
            return self.chance.choice(self.structs)
        if not arrays:
            return numeric(scalar)
        element = self.pick_type(arrays=False)
        return Type("", element=element, length=2 if element.parts() else 4)

    def define(self, scope: Scope, kind: Type, qualifier: str = "") -> str:
        variable = Variable(self.name("v"), kind)
        line = f"{qualifier}{kind.declare(variable.name)} = {self.values.make(scope, kind)};"
        scope.variables.append(variable)
        return line

    def declaration(self, scope: Scope) -> list[str]:
        kind = self.pick_type()
        is_precise = kind.is_plain and kind.scalar == "float" and self.chance.random() < 0.2
        return [self.define(scope, kind, "precise " if is_precise else "")]

    def assignment(self, scope: Scope) -> list[str]:
        variable = self.chance.choice([each for each in scope.variables if each.writable])
        target, kind = variable.name, variable.type
        while not kind.scalar or (kind.parts() and self.chance.random() < 0.5):
            whole = None if kind.scalar else self.values.read(scope, kind)
            if whole and not whole.startswith(variable.name) and self.chance.random() < 0.4:
                return [f"{target} = {whole};"]
            target, kind = self.values.descend(scope, target, kind)
        operator = "=" if kind.scalar == "bool" else self.chance.choice(["=", "+=", "+=", "-="])
        return [f"{target} {operator} {self.values.make(scope, kind)};"]

    def condition(self, scope: Scope) -> str:
        return self.values.make(scope, BOOL, self.chance.randint(0, 2))

    def branch(self, scope: Scope) -> list[str]:
        hint = self.chance.choice(["", "", "", "[branch] ", "[flatten] "])
        lines = block(f"{hint}if ({self.condition(scope)})", self.statements(scope.inner(), 2))
        if self.chance.random() < 0.4:
            lines += block("else", self.statements(scope.inner(), 1))
        return lines

    def switch(self, scope: Scope) -> list[str]:
        lines: list[str] = []
        for label in ["case 0:", "case 1: case 3:", "default:"]:
            # A break would leave the switch, so the cases see no loop.
            inner = replace(scope.inner(), loops=0)
            lines += block(label, [*self.statements(inner, 1), "break;"])
        return block(f"switch ({self.values.make(scope, UINT, 1)} % 5)", lines)

    def loop(self, scope: Scope) -> list[str]:
        counter, inner = self.name("i"), scope.inner(loops=1)
        inner.variables.append(Variable(counter, UINT, writable=False))
        hint, count = self.chance.choice([
            ("", "2"), ("[unroll] ", "2"), ("[loop] ", "3"), ("", "(steps & 3)"),
            ("", f"({self.values.make(scope, UINT, 0)} & 3)")])
        body = self.statements(inner, 2)
        if self.chance.random() < 0.2:
            return [f"uint {counter} = 0;", *block("do", body), f"while (++{counter} < {count});"]
        return block(f"{hint}for (uint {counter} = 0; {counter} < {count}; ++{counter})", body)

    def jump(self, scope: Scope) -> list[str]:
        ways = ["break;", "continue;"] * scope.loops + ([scope.leave(scope)] if scope.leave else [])
        if self.program.stage == "ps" and not scope.leave:
            ways.append("discard;")
        if not ways or self.uses_waves:
            return self.assignment(scope)
        return [f"if ({self.condition(scope)}) {self.chance.choice(ways)}"]

    def call(self, scope: Scope, callee: Function | None = None) -> list[str]:
        if not self.functions:
            return self.assignment(scope)
        callee = callee or self.chance.choice(self.functions)
        lines, arguments = [], ["id"]
        for mode, kind in callee.parameters:
            if mode == "in" and kind.scalar:
                arguments.append(self.values.make(scope, kind, 1))
                continue
            free = [each.name for each in scope.variables if each.type == kind and each.writable
                    and not each.is_static and each.name not in arguments]
            if not free:
                lines.append(self.define(scope, kind))
            arguments.append(self.chance.choice(free or [scope.variables[-1].name]))
        # DXC crashes on a library that passes a vector by reference and indexes it at run time.
        after = []
        for index, (mode, kind) in enumerate(callee.parameters, 1):
            if mode != "in" and len(kind.shape) == 1:
                copy = self.name("c")
                lines.append(f"{kind.declare(copy)} = {arguments[index]};")
                after.append(f"{arguments[index]} = {copy};")
                arguments[index] = copy
        text = f"{callee.name}({', '.join(arguments)});"
        if callee.result:
            scope.variables.append(Variable(self.name("v"), callee.result))
            text = f"{callee.result.declare(scope.variables[-1].name)} = {text}"
        return [*lines, text, *after]

    def effect(self, scope: Scope) -> list[str]:
        value = self.values.make(scope, UINT, 1)
        if self.uses_waves:
            return [f"sum += {self.chance.choice(WAVE_FORMS).format(value)};"]
        if self.program.stage == "cs" and self.chance.random() < 0.6:
            return [f"Results[id * 4 + {self.values.index(scope, 3)}] += {value};"]
        return [f"Totals.InterlockedAdd(({self.values.index(scope, 4)}) * 4, {value});"]

    def statements(self, scope: Scope, most: int, least: int = 1) -> list[str]:
        kinds = [self.assignment] * 4 + [self.declaration, self.jump, self.effect]
        if scope.depth < 2:
            kinds += [self.branch, self.branch, self.loop, self.loop]
        if scope.depth == 0:
            kinds += [self.declaration, self.switch]
        if scope.depth < 2 and self.chance.random() < 0.3:
            kinds.append(self.call)
        return [line for _ in range(self.chance.randint(least, most))
                for line in self.chance.choice(kinds)(scope)]

    def gather(self, variables: list[Variable]) -> list[str]:
        """Makes sum and shade depend on the variables, so that their code stays."""
        leaves = [leaf for each in variables if each.writable and each.name not in ("sum", "shade")
                  for leaf in each.type.leaves(each.name)]
        return [f"shade = shade * 0.75 + {value};" if kind == FLOAT
                else f"sum = sum * 31 + {value};"
                for value, kind in self.chance.sample(leaves, min(len(leaves), 6))]

    def start(self, library: int, parameters: list[Variable]) -> tuple[Scope, list[str]]:
        variables = [Variable("id", UINT, writable=False), Variable("sum", UINT),
                     Variable("shade", FLOAT), *parameters, *self.statics[library]]
        return Scope(variables), ["uint sum = id;", "float shade = gain;"]

    def add_function(self) -> None:
        parameters = [(self.chance.choice(["in", "in", "inout", "out"]), self.pick_type())
                      for _ in range(self.chance.randint(1, 3))]
        result = self.pick_type(arrays=False)
        function = Function(self.name(self.prefix + "f"), self.chance.randrange(LIBRARIES), result,
                            parameters)
        named = [(mode, Variable(f"a{index}", kind))
                 for index, (mode, kind) in enumerate(parameters)]
        scope, lines = self.start(function.library, [each for mode, each in named if mode != "out"])
        for mode, each in named:
            if mode == "out":
                lines.append(self.define(scope, each.type))
                lines.append(f"{each.name} = {scope.variables.pop().name};")
                scope.variables.append(each)
        lines.append(self.define(scope, result))
        returned = scope.variables[-1]
        scope.leave = lambda _: f"return {returned.name};"
        lines += self.statements(scope, 3) + self.gather(scope.variables)
        for value, kind in itertools.islice(result.leaves(returned.name), 2):
            lines.append(f"{value} += shade + (sum & 15);" if kind == FLOAT else f"{value} ^= sum;")
        self.program.declarations += f"{function.head()};\n"
        self.emit(function.library,
                  block(f"export {function.head()}", [*lines, f"return {returned.name};"]))
        self.functions.append(function)

    def emit(self, library: int, lines: list[str]) -> None:
        self.program.libraries[library] += "\n".join(lines) + "\n"

    def add_struct(self) -> None:
        members = tuple(self.pick_type() for _ in range(2))
        kind = Type(self.name(self.prefix + "S"), members=members)
        fields = " ".join(f"{member.declare(suffix[1:])};" for suffix, member in kind.parts())
        self.program.declarations += f"struct {kind.name} {{ {fields} }};\n"
        self.structs.append(kind)

    def add_static(self) -> None:
        library = self.chance.randrange(LIBRARIES)
        variable = Variable(self.name(self.prefix + "g"), self.pick_type(),
                            writable=self.chance.random() < 0.7, is_static=True)
        parts = [self.values.literal(kind) for _, kind in variable.type.leaves("")]
        if variable.writable and self.chance.random() < 0.3:
            parts[0] = "mode"
        qualifier = "static" if variable.writable else "static const"
        self.emit(library, [f"{qualifier} {variable.type.declare(variable.name)} = "
                            f"{{{', '.join(parts)}}};"])
        self.statics[library].append(variable)

    def main_body(self, scope: Scope) -> list[str]:
        lines = self.statements(scope, 2)
        for function in self.functions:
            lines += self.call(scope, function)
        return lines + self.statements(scope, 2) + self.gather(scope.variables)

    def add_compute_entry(self, shared: list[Variable]) -> None:
        scope, lines = self.start(0, [])
        self.values.shared = []
        for each in shared:
            assert each.type.element
            lines += [self.define(scope, each.type.element),
                      f"{each.name}[local] = {scope.variables[-1].name};",
                      "GroupMemoryBarrierWithGroupSync();"]
        self.values.shared = shared
        lines += self.main_body(scope)
        lines += ["Results[id * 4 + 3] = sum;", "Totals.Store(16 + id * 4, asuint(shade));"]
        self.add_entry(f"[numthreads({THREADS}, 1, 1)] void",
                       "uint id : SV_DispatchThreadID, uint local : SV_GroupIndex", lines)

    def add_vertex_entry(self) -> None:
        scope, lines = self.start(0, [Variable("place", numeric("float", 3)),
                                      Variable("bones", numeric("uint", 2))])
        lines += [*self.main_body(scope), "tag = sum;", "position = float4(place, shade);"]
        self.add_entry("void", "uint id : SV_VertexID, float3 place : PLACE, uint2 bones : BONES, "
                       "out float4 position : SV_Position, out uint tag : TAG", lines)

    def add_pixel_entry(self) -> None:
        scope, lines = self.start(0, [Variable("uv", numeric("float", 2))])
        # Here every lane of a quad is active.
        point = self.values.make(scope, numeric("float", 2), 1)
        lines.append(f"shade += Image.Sample(Linear, uv + {point}).r + ddx(uv.x * uv.y);")
        lines += [*self.main_body(scope), "tag = sum;", "colour = float3(uv, shade);"]
        self.add_entry("void", "uint id : TAG, float2 uv : UV, out float3 colour : SV_Target0, "
                       "out uint tag : SV_Target1", lines)

    def add_entry(self, start: str, parameters: str, lines: list[str]) -> None:
        stage = STAGES[self.program.stage]
        self.emit(0, block(f'[shader("{stage}")] {start} {self.program.entry}({parameters})',
                           lines))

    def write(self) -> Program:
        for _ in range(self.chance.randint(0, 2)):
            self.add_struct()
        for _ in range(self.chance.randint(0, 2)):
            self.add_static()
        if self.program.stage == "cs" and self.chance.random() < 0.6:
            element = self.chance.choice([UINT, FLOAT, numeric("uint", 2)])
            tile = Variable(self.prefix + "tile", Type("", element=element, length=THREADS))
            self.program.declarations += f"groupshared {tile.type.declare(tile.name)};\n"
            self.values.shared = [tile]
        for _ in range(self.chance.randint(1, 2)):
            self.add_function()
        if self.program.stage == "cs":
            self.add_compute_entry(self.values.shared)
        elif self.program.stage == "vs":
            self.add_vertex_entry()
        else:
            self.add_pixel_entry()
        return self.program


def generate(seed: int) -> Program:
    return Writer(seed).write()


def join_libraries(programs: list[Program]) -> list[str]:
    """The source of each library, with its share of all the programs."""
    declarations = RESOURCES + "".join(program.declarations for program in programs)
    return [declarations + "".join(program.libraries[index] for program in programs)
            for index in range(LIBRARIES)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    print(generate(parser.parse_args().seed).in_one_piece(), end="")
