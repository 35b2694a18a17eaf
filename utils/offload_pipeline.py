"""Does with dxrun what the `offloader` of llvm/offload-test-suite does with a GPU."""

import importlib
import json
import math
import re
import struct
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

from programs import our_program

Node = dict[str, Any]

CODES = {"Hex8": "B", "Hex16": "H", "Hex32": "I", "Hex64": "Q", "UInt16": "H", "UInt32": "I",
         "UInt64": "Q", "Int16": "h", "Int32": "i", "Int64": "q", "Float16": "H", "Float32": "f",
         "Depth32": "f", "Float64": "d", "Bool": "I"}
TEXEL_SUFFIXES = {"Float": "f", "Depth": "f", "Int": "i", "UInt": "ui", "Hex": "ui", "Bool": "ui"}
ADDRESSING = {"Repeat": "wrap", "MirrorOnce": "mirror-once"}
INSTANCE_FLAGS = ["TriangleCullDisable", "TriangleFrontCounterclockwise", "ForceOpaque",
                  "ForceNonOpaque"]
TILE_BYTES = 65536


class Failure(Exception):
    pass


def encode(code: str, text: str) -> bytes:
    if code in "fd":
        value = float.fromhex(text) if "0x" in text.lower() else float(text)
        try:
            return struct.pack("<" + code, value)
        except OverflowError:
            return struct.pack("<" + code, math.copysign(math.inf, value))
    # As in C, a leading zero makes a number octal.
    return struct.pack("<" + code, int(text, 8 if re.fullmatch(r"-?0\d+", text) else 0))


@dataclass
class Buffer:
    node: Node
    code: str
    elements: list[bytes]
    counters: list[int] = field(default_factory=list)

    @staticmethod
    def read(node: Node) -> "Buffer":
        code, count = CODES[node["Format"]], int(node.get("ArraySize", 1))
        if size := int(node.get("FillSize", 0)):
            elements = [(encode(code, node.get("FillValue", "0")) * size)[:size]] * count
        else:
            lists = node["Data"] if count > 1 else [node["Data"]]
            elements = [b"".join(encode(code, text) for text in each) for each in lists]
        return Buffer(node, code, elements)

    def numbers(self, code: str = "", index: int | None = None) -> list[Any]:
        data = b"".join(self.elements) if index is None else self.elements[index]
        code = code or self.code
        return list(struct.unpack_from(f"<{len(data) // struct.calcsize(code)}{code}", data))

    def texel_format(self) -> str:
        channels, bits = int(self.node.get("Channels", 1)), 8 * struct.calcsize(self.code)
        suffix = TEXEL_SUFFIXES[self.node["Format"].rstrip("0123456789")]
        if bits == 64:
            channels, bits, suffix = 2 * channels, 32, "ui"
        return f"{'rgba'[:channels]}{bits}{suffix}"

    def show_numbers(self, index: int, column: int) -> str:
        """As LLVM's YAML writer does, since some checks count on its line breaks."""
        is_hex = self.node["Format"].startswith("Hex") or self.node["Format"] == "Float16"
        form = "0x{:X}" if is_hex else "{:g}" if self.code in "fd" else "{}"
        lines = [" " * column + "[ "]
        for position, number in enumerate(self.numbers(index=index)):
            lines[-1] += ", " if position else ""
            if len(lines[-1]) > 70:
                lines.append(" " * (column + 2))
            lines[-1] += form.format(number)
        return "\n".join(lines).lstrip() + " ]"

    def show(self) -> Iterator[str]:
        yield f"  - Name: {self.node['Name']}"
        for key, default in (("Format", ""), ("Channels", "1"), ("Stride", "0"),
                             ("ArraySize", "1")):
            if self.node.get(key, default) != default:
                yield f"    {key}: {self.node[key]}"
        if len(self.elements) == 1:
            yield from (f"    Counter: {counter}" for counter in self.counters)
            yield f"    Data: {self.show_numbers(0, 21)}"
        else:
            if self.counters:
                yield f"    Counters: [ {', '.join(map(str, self.counters))} ]"
            yield "    Data:"
            yield from (f"      - {self.show_numbers(i, 8)}" for i in range(len(self.elements)))
        yield "    OutputProps:"
        for key in ("Height", "Width", "Depth"):
            yield f"      {key}: {self.node.get('OutputProps', {}).get(key, 0)}"


def is_close(rule: Node, code: str, got: float, wanted: float) -> bool:
    if got == wanted or (math.isnan(got) and math.isnan(wanted)):
        return True
    if math.isnan(got) or math.isnan(wanted):
        return False
    smallest_normal = {"e": 0.0, "f": 2.0**-126, "d": 2.0**-1022}[code]
    if rule.get("DenormMode", "Any") == "Any" and got == 0 and abs(wanted) < smallest_normal:
        return math.copysign(1, got) == math.copysign(1, wanted)
    if rule["Rule"] == "BufferFloatEpsilon":
        return abs(got - wanted) < float(rule["Epsilon"])
    near_zero = float(rule.get("ZeroTolerance", 0))
    if near_zero and min(abs(got), abs(wanted)) <= near_zero:
        return abs(got - wanted) <= near_zero
    got_rank, wanted_rank = (
        int.from_bytes(struct.pack("<" + code, abs(x)), "little") * (-1 if x < 0 else 1)
        for x in (got, wanted))
    return abs(got_rank - wanted_rank) <= int(rule["ULPT"])


def check(rule: Node, actual: Buffer, expected: Buffer) -> None:
    if rule["Rule"] == "BufferExact":
        code = actual.code
        is_right = actual.elements == expected.elements
    else:
        code = "e" if actual.node["Format"] == "Float16" else actual.code
        got, wanted = actual.numbers(code), expected.numbers(code)
        is_right = len(got) == len(wanted) and all(
            is_close(rule, code, *pair) for pair in zip(got, wanted))
    if not is_right:
        raise Failure(f"{rule['Result']} differs\n     got {actual.numbers(code)[:80]}\n"
                      f"expected {expected.numbers(code)[:80]}")


def root_registers(container: bytes) -> list[str]:
    """The register of each parameter of the shader's root signature; none for a table."""
    def words(data: bytes, offset: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}I", data, offset)

    parts = words(container, 32, words(container, 28, 1)[0])
    root = next(container[at + 8:] for at in parts if container[at:at + 4] == b"RTS0")
    count, first = words(root, 4, 2)
    registers = []
    for index in range(count):
        kind, _, body = words(root, first + 12 * index, 3)
        number, space = words(root, body, 2)
        registers.append(f"{' bbtu'[kind]}{number},space{space}" if kind else "")
    return registers


def describe_sampler(node: Node) -> str:
    filters = ["point" if node.get(key) == "Nearest" else "linear"
               for key in ("MinFilter", "MagFilter")]
    address = node.get("Address", "Clamp")
    words = [filters[0], f"mag={filters[1]}", ADDRESSING.get(address, address.lower())]
    words += [f"{word}={node[key]}" for word, key in (
        ("min-lod", "MinLOD"), ("max-lod", "MaxLOD"), ("bias", "MipLODBias")) if key in node]
    if "ComparisonOp" in node:
        words.append(re.sub("(?<=.)([A-Z])", r"-\1", node["ComparisonOp"]).lower())
    return ",".join(words)


class Pipeline:
    def __init__(self, path: Path):
        yaml = importlib.import_module("yaml")
        # LLVM's parser allows tabs and doubled commas, and ignores what follows the document.
        text = path.read_text().replace("\t", "    ").replace(",,", ",").split("\n...")[0]
        self.root: Node = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self.work = path.parent
        self.buffers = {node["Name"]: Buffer.read(node) for node in self.root["Buffers"]}
        self.flags: list[str] = []
        self.saved: list[tuple[Buffer, int, Path, bool]] = []

    def bind_bytes(self, register: str, data: bytes) -> Path:
        path = self.work / f"{register}.bin"
        path.write_bytes(data)
        self.flags += ["--bind", f"{register}={path}"]
        return path

    def make_geometries(self, shape: Node) -> Iterator[Node]:
        for node in shape.get("Triangles", []):
            floats = self.buffers[node["VertexBuffer"]].numbers("f")
            order = (self.buffers[node["IndexBuffer"]].numbers()[:int(node["IndexCount"])]
                     if "IndexBuffer" in node else range(int(node["VertexCount"])))
            stride = int(node.get("VertexStride", 12)) // 4
            matrix = [float(x) for x in node.get("Transform", "100001000010")]
            corners = [floats[stride * vertex:stride * vertex + 3] + [1] for vertex in order]
            yield {"triangles": [sum(a * b for a, b in zip(matrix[row:], corner))
                                 for corner in corners for row in (0, 4, 8)],
                   "opaque": node.get("Opaque") != "false"}
        for node in shape.get("AABBs", []):
            floats = self.buffers[node["AABBBuffer"]].numbers("f")
            stride = int(node.get("AABBStride", 24)) // 4
            yield {"boxes": [floats[stride * box + i]
                             for box in range(int(node["AABBCount"])) for i in range(6)],
                   "opaque": node.get("Opaque") != "false"}

    def make_scenes(self, name: str) -> Iterator[bytes]:
        structures = self.root["AccelerationStructures"]
        shapes = {node["Name"]: node for node in structures["BLAS"]}
        top = next(node for node in structures["TLAS"] if node["Name"] == name)
        for nodes in top["Instances"] if int(top.get("ArraySize", 1)) > 1 else [top["Instances"]]:
            instances = [{
                "geometries": list(self.make_geometries(shapes[node["BLAS"]])),
                "transform": [float(x) for x in node.get("Transform", "100001000010")],
                "id": int(node.get("InstanceID", "0"), 0),
                "mask": int(node.get("InstanceMask", "255"), 0),
                "contribution": int(node.get("InstanceContributionToHitGroupIndex", "0"), 0),
                "flags": sum(1 << INSTANCE_FLAGS.index(f) for f in node.get("InstanceFlags", [])),
            } for node in nodes]
            yield json.dumps({"version": 1, "instances": instances}).encode()

    def bind_element(self, register: str, resource: Node, index: int) -> None:
        buffer, kind = self.buffers[resource["Name"]], resource["Kind"]
        path = self.bind_bytes(register, buffer.elements[index])
        if kind.startswith("RW"):
            self.flags += ["--save", f"{register}={path}"]
            self.saved.append((buffer, index, path, False))
        if resource.get("HasCounter", "false").lower() == "true":
            self.flags += ["--save", f"{register}.counter={path}.counter"]
            self.saved.append((buffer, index, Path(f"{path}.counter"), True))
        if "Texture" in kind or kind.removeprefix("RW") == "Buffer":
            self.flags += ["--format", f"{register}={buffer.texel_format()}"]
        if "Texture" in kind:
            size = buffer.node["OutputProps"]
            self.flags += ["--size", f"{register}={size['Width']}x{size['Height']}",
                           "--levels", f"{register}={size.get('MipLevels', 1)}"]
        if "TilesMapped" in resource:
            self.flags += ["--mapped", f"{register}={int(resource['TilesMapped']) * TILE_BYTES}"]

    def bind(self, resource: Node) -> None:
        name, kind = resource["Name"], resource["Kind"]

        def register(index: int) -> str:
            is_sampler = kind.startswith("Sampler")
            if "HeapIndex" in resource:
                return f"{'sampler-' * is_sampler}heap{int(resource['HeapIndex']) + index}"
            letter = ("s" if is_sampler else "u" if kind.startswith("RW")
                      else "b" if kind == "ConstantBuffer" else "t")
            place = resource["DirectXBinding"]
            return f"{letter}{int(place['Register']) + index},space{place['Space']}"

        if kind.startswith("Sampler"):
            node = next(each for each in self.root["Samplers"] if each["Name"] == name)
            self.flags += ["--bind", f"{register(0)}={describe_sampler(node)}"]
        elif kind == "AccelerationStructure":
            for index, scene in enumerate(self.make_scenes(name)):
                self.bind_bytes(register(index), scene)
        else:
            for index in range(len(self.buffers[name].elements)):
                self.bind_element(register(index), resource, index)

    def run(self, shader: Path, flags: list[str]) -> tuple[str, str]:
        """The pipeline as text after the run, and the faults that dxrun's checks found."""
        for descriptors in self.root["DescriptorSets"]:
            for resource in descriptors["Resources"]:
                self.bind(resource)
        if roots := self.root.get("RuntimeSettings", {}).get("DirectX", {}).get("RootParameters"):
            for register, node in zip(root_registers(shader.read_bytes()), roots):
                if register:
                    self.bind_element(register, node.get("Resource", node), 0)
        groups = self.root.get("DispatchParameters", {}).get("DispatchGroupCount", "1")
        command = [str(our_program("dxrun")), str(shader), "--groups", ",".join(groups),
                   *self.flags, *flags]

        # A run saves its results over its inputs, so the one that counts needs them again.
        inputs = {path: path.read_bytes() for _, _, path, is_count in self.saved if not is_count}
        checked = subprocess.run(command, capture_output=True, text=True)
        if checked.returncode != 0:
            for path, data in inputs.items():
                path.write_bytes(data)
            unchecked = subprocess.run([*command, "--no-checks"], capture_output=True, text=True)
            if unchecked.returncode != 0:
                raise Failure(unchecked.stderr)

        for buffer, index, path, is_count in self.saved:
            if is_count:
                buffer.counters.append(int.from_bytes(path.read_bytes(), "little"))
            else:
                buffer.elements[index] = path.read_bytes()
        for rule in self.root.get("Results", []):
            check(rule, self.buffers[rule["Actual"]], self.buffers[rule["Expected"]])
        text = "\n".join(line for buffer in self.buffers.values() for line in buffer.show())
        return f"Buffers:\n{text}\n", checked.stderr if checked.returncode else ""
