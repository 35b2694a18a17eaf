"""Generates the HLSL of a whole pipeline from a seed, with outputs of every kind.

Every value is defined: an output that is written on only some paths is never read.
"""

import random
from dataclasses import dataclass

CHAINS = [("vs", "ps"), ("vs", "ps"), ("vs", "gs", "ps"), ("vs", "hs", "ds", "ps"),
          ("vs", "hs", "ds", "gs", "ps"), ("ms", "ps")]
MODES = ["", "", "", "nointerpolation", "noperspective", "centroid", "sample"]
RESOURCES = """cbuffer Frame { float4 knobs[4]; uint pick; };
Texture2D<float4> image;
SamplerState smooth;
RWStructuredBuffer<float> log;
"""


@dataclass(frozen=True)
class Field:
    name: str
    semantic: str
    scalar: str
    columns: int
    # Zero if it is no array.
    rows: int = 0
    mode: str = ""

    def declare(self) -> str:
        array = f"[{self.rows}]" if self.rows else ""
        return f"{self.mode} {self.scalar}{self.columns} {self.name}{array} : {self.semantic};"

    def list_scalars(self) -> list[str]:
        rows = [f"[{row}]" for row in range(self.rows)] or [""]
        return [f"{self.name}{row}.{column}" for row in rows for column in "xyzw"[:self.columns]]


POSITION = Field("position", "SV_Position", "float", 4)


class Generator:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.stages = self.chance.choice(CHAINS)
        self.flags = [flag for flag in ("-enable-16bit-types", "-pack-optimized", "-Od")
                      if self.chance.random() < 0.25]
        if self.chance.random() < 0.2:
            self.flags += ["-Zi", "-Qembed_debug"]
        self.text = RESOURCES

    def make_fields(self, prefix: str, modes: list[str]) -> list[Field]:
        chance, fields = self.chance, []
        narrow = "half" if "-enable-16bit-types" in self.flags else "min16float"
        for number in range(chance.randint(1, 6)):
            scalar = chance.choice(["float"] * 5 + ["uint", "int", narrow])
            fields.append(Field(f"{prefix.lower()}{number}", f"{prefix}{number * 4}", scalar,
                                chance.randint(1, 4), chance.choice([0, 0, 0, 0, 2, 3]),
                                "" if "int" in scalar else chance.choice(modes)))
        return fields

    def add_struct(self, name: str, fields: list[Field], rest: str = "") -> None:
        self.text += f"struct {name} {{ {' '.join(f.declare() for f in fields)} {rest} }};\n"

    def make_vertex(self, name: str, is_last: bool) -> list[Field]:
        fields = [POSITION, *self.make_fields("V", MODES)]
        if is_last:
            optional = [Field("clip", "SV_ClipDistance", "float", self.chance.randint(1, 3)),
                        Field("cull", "SV_CullDistance", "float", self.chance.randint(1, 2))]
            if "ms" not in self.stages:
                optional.append(Field("layer", "SV_RenderTargetArrayIndex", "uint", 1))
            fields += [field for field in optional if self.chance.random() < 0.2]
        self.chance.shuffle(fields)
        self.add_struct(name, fields)
        return fields

    def read(self, owners: list[str], fields: list[Field], in_pixel: bool = False) -> list[str]:
        """Expressions for some of the scalars of some of the fields."""
        chance, reads = self.chance, []
        for field in chance.sample(fields, chance.randint(1, len(fields))):
            scalars = field.list_scalars()
            for scalar in chance.sample(scalars, chance.randint(1, len(scalars))):
                if field.rows and chance.random() < 0.1:
                    scalar = f"{field.name}[pick % {field.rows}].{scalar[-1]}"
                value = f"{chance.choice(owners)}.{scalar}"
                if (in_pixel and field.name[0] == "v" and field.scalar == "float"
                        and not field.rows and chance.random() < 0.15):
                    value = (f"GetAttributeAtVertex({value}, 1)" if field.mode == "nointerpolation"
                             else f"EvaluateAttributeCentroid({value})")
                reads.append(f"(float){value}")
        return reads

    def compute(self, sources: list[str]) -> str:
        chance = self.chance
        a, b = chance.choice(sources), chance.choice(sources)
        return chance.choice([
            a, a, a, chance.choice(["0.0", "1.0", "2.5"]), chance.choice(["0.0", "1.0"]),
            f"({a} + {b})", f"({a} * {b})", f"({a} > 0.5 ? {b} : 2.0)",
            f"({a} * knobs[{chance.randrange(4)}].y)",
            f"image.SampleLevel(smooth, float2({a}, {b}), 0).x"])

    def write(self, owner: str, fields: list[Field], sources: list[str]) -> str:
        chance = self.chance
        # Few values, so that some outputs are equal.
        values = [f"{owner}{number}" for number in range(chance.randint(2, 12))]
        code = ""
        for value in values:
            code += f"  float {value} = {self.compute(sources)};\n"
            code += chance.choice([
                "", "", "", "", "", f"  [branch] if ({chance.choice(sources)} > 0.25) "
                f"{value} = {self.compute(sources)};\n",
                f"  [loop] for (uint n{value} = 0; n{value} < pick % 3; ++n{value}) "
                f"{value} += {self.compute(sources)};\n"])
        for field in fields:
            for scalar in field.list_scalars():
                value = chance.choice(values)
                if "int" in field.scalar:
                    value = f"({value} > 0.5 ? 3 : 1)"
                code += f"  {owner}.{scalar} = {value};\n"
            if field.rows and "ms" not in self.stages and chance.random() < 0.15:
                code += f"  {owner}.{field.name}[pick % {field.rows}].x = 2;\n"
        return code

    def add_vertex_shader(self, outputs: list[Field]) -> None:
        sources = [f"{name}.{column}" for name in "pq" for column in "xyzw"]
        effect = f"  log[id] = {self.compute(sources)};\n" if self.chance.random() < 0.2 else ""
        self.text += ("Out_vs vs(float4 p : P, float4 q : Q, uint id : SV_VertexID) {\n"
                      f"  Out_vs o;\n{self.write('o', outputs, sources)}{effect}  return o;\n}}\n")

    def add_hull_shader(self, inputs: list[Field], outputs: list[Field]) -> list[Field]:
        patch = self.make_fields("PATCH", [""])
        self.add_struct("Patch", patch,
                        "float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;")
        sources = self.read(["a[0]", "a[2]"], inputs) + self.read(["b[1]", "b[2]"], outputs)
        self.text += (
            "Patch constants(InputPatch<Out_vs, 3> a, const OutputPatch<Out_hs, 3> b) {\n"
            f"  Patch o;\n{self.write('o', patch, sources)}"
            f"  o.edges[0] = o.edges[1] = o.edges[2] = o.inside = {self.compute(sources)};\n"
            "  return o;\n}\n"
            '[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]\n'
            '[outputcontrolpoints(3)] [patchconstantfunc("constants")]\n'
            "Out_hs hs(InputPatch<Out_vs, 3> a, uint n : SV_OutputControlPointID) {\n"
            f"  Out_hs o;\n{self.write('o', outputs, self.read(['a[n]'], inputs))}"
            "  return o;\n}\n")
        return patch

    def add_domain_shader(self, inputs: list[Field], patch: list[Field],
                          outputs: list[Field]) -> None:
        sources = ["at.x", *self.read(["a[0]", "a[1]"], inputs), *self.read(["patch"], patch)]
        self.text += ('[domain("tri")] Out_ds ds(Patch patch, float3 at : SV_DomainLocation,\n'
                      "    const OutputPatch<Out_hs, 3> a) {\n"
                      f"  Out_ds o;\n{self.write('o', outputs, sources)}  return o;\n}}\n")

    def add_geometry_shader(self, before: str, inputs: list[Field], outputs: list[Field]) -> None:
        body = ""
        for count in (2, 1)[:self.chance.randint(1, 2)]:
            body += (f"  for (uint n{count} = 0; n{count} < {count}; ++n{count}) {{\n  Out_gs o;\n"
                     f"{self.write('o', outputs, self.read([f'a[n{count}]'], inputs))}"
                     "  stream.Append(o);\n  }\n")
        self.text += (f"[maxvertexcount(3)] void gs(triangle Out_{before} a[3],\n"
                      f"    inout TriangleStream<Out_gs> stream) {{\n{body}}}\n")

    def add_mesh_shader(self, outputs: list[Field]) -> list[Field]:
        faces = self.make_fields("FACE", ["nointerpolation"])[:3]
        self.add_struct("Face", faces)
        sources = [f"knobs[n & 3].{column}" for column in "xyzw"]
        self.text += (
            '[numthreads(8, 1, 1)] [outputtopology("triangle")] void ms(uint n : SV_GroupIndex,\n'
            "    out vertices Out_ms vertices[8], out indices uint3 triangles[8],\n"
            "    out primitives Face faces[8]) {\n  SetMeshOutputCounts(8, 8);\n"
            f"  Out_ms o;\n{self.write('o', outputs, sources)}  vertices[n] = o;\n"
            f"  Face f;\n{self.write('f', faces, sources)}  faces[n] = f;\n"
            "  triangles[n] = (n + uint3(0, 1, 2)) & 7;\n}\n")
        return faces

    def add_pixel_shader(self, before: str, inputs: list[Field], faces: list[Field]) -> None:
        sources = self.read(["a"], inputs, in_pixel=True)
        parameters = f"Out_{before} a"
        if faces:
            sources += self.read(["face"], faces)
            parameters += ", Face face"
        if self.chance.random() < 0.3:
            sources.append("(float)front")
            parameters += ", bool front : SV_IsFrontFace"
        sums = [" + ".join(f"{value} * {weight + 1}" for weight, value in
                           enumerate(sources[column::3] or ["1"])) for column in range(3)]
        self.text += (f"float4 ps({parameters}) : SV_Target {{\n"
                      f"  return float4({', '.join(sums)}, {self.compute(sources)});\n}}\n")

    def generate(self) -> str:
        before = ""
        inputs: list[Field] = []
        patch: list[Field] = []
        for stage in self.stages[:-1]:
            outputs = self.make_vertex(f"Out_{stage}", is_last=stage == self.stages[-2])
            if stage == "vs":
                self.add_vertex_shader(outputs)
            elif stage == "hs":
                patch = self.add_hull_shader(inputs, outputs)
            elif stage == "ds":
                self.add_domain_shader(inputs, patch, outputs)
            elif stage == "gs":
                self.add_geometry_shader(before, inputs, outputs)
            else:
                patch = self.add_mesh_shader(outputs)
            before, inputs = stage, outputs
        self.add_pixel_shader(before, inputs, patch if before == "ms" else [])
        return self.text
