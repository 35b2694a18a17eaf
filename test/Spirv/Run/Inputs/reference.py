"""reference.py NAME [FLAG...]: runs NAME.dxil on seeded input, and compares with the CPU."""

import math
import random
import struct
import sys
from functools import reduce
from operator import or_, xor
from pathlib import Path

import harness
from harness import WAVE_SIZE, expect, pack, unpack

NAME, *FLAGS = sys.argv[1:]
WAVE = int(next((flag[12:] for flag in FLAGS if flag.startswith("--wave-size=")), WAVE_SIZE))
WORD = 2**32
rng = random.Random(NAME)


def run(binds, *flags):
    return harness.run(Path(__file__).with_name(NAME + ".dxil"), binds, *flags, *FLAGS)


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def clamp(value, low, high):
    return min(max(value, low), high)


def rounded(code, value):
    return unpack(code, pack(code, [value]))[0]


def at(values, index):
    return values[index] if 0 <= index < len(values) else 0


def integer_results(a, b, bits):
    a, b = a % 2**bits, b % 2**bits
    x, y, shift = signed(a, bits), signed(b | 1, bits), b % bits
    quotient = abs(x >> 1) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)
    narrow = [a + b, a - b, a * b, a // (b | 1), a % (b | 1), quotient, (x >> 1) - quotient * y,
              a << shift, a >> shift, x >> shift, min(a, b), max(x, y), a < b, x < y]
    places = [a.bit_count(), (a & -a).bit_length() - 1, a.bit_length() - 1,
              max(x, ~x).bit_length() - 1]
    return ([value % 2**bits for value in narrow] + [value % WORD for value in places]
            + [int(f"{a:0{bits}b}"[::-1], 2), x % 2**64])


def integers():
    edges = [0, 1, 2**15, 2**31, 2**32, 2**63, 2**64 - 1]
    pairs = [(a, rng.getrandbits(64)) for a in edges + [rng.getrandbits(64) for _ in range(25)]]
    wanted = []
    for a, b in pairs:
        for bits in (16, 32, 64):
            wanted += integer_results(a, b, bits)
        left, right = pack("I", [a % WORD]), pack("I", [b % WORD])
        doubled = [2 * byte for byte in unpack("b", left)]
        words = [a % WORD // (b & 3) if b & 3 else -1, 7 + sum(x * y for x, y in zip(left, right)),
                 sum(x * y for x, y in zip(unpack("b", left), unpack("b", right))) - 7]
        words += [int.from_bytes(bytes(clamp(v, low, high) % 256 for v in doubled), "little")
                  for low, high in ((-128, 127), (0, 255), (-256, 256))]
        words += [a + b, (a + b) >> 32, 5 + sum(abs(x - y) for x, y in zip(left, right) if x)]
        wanted += [word % WORD for word in words]
    out = run({"t0": pack("Q", sum(pairs, ())), "u0": len(wanted) * 8})
    expect(NAME, unpack("Q", out["u0"]), wanted, 69)


def half_towards_zero(value):
    step = 2.0 ** (max(math.frexp(value)[1], -13) - 11)
    return math.trunc(value / step) * step


def floats():
    pairs = [(2.5, 1.0), (-3.5, 2.0)]
    pairs += [(rounded("f", rng.uniform(-6, 6)), rounded("f", rng.uniform(1, 9)))
              for _ in range(30)]
    vectors = [[rng.randint(-99, 99) for _ in range(11)] for _ in pairs]
    out = run({"t0": pack("f", sum(pairs, ())), "u0": 32 * 18 * 8, "u1": 32 * 15 * 4,
               "u2": pack("i", sum(vectors, []))})
    exact, close, changed = [], [], []
    for i, ((a, b), v) in enumerate(zip(pairs, vectors)):
        x, is_infinite = rounded("f", a - math.floor(a)), i % 2 and math.frexp(b)[0] == 0.5
        kind = 4 if i % 2 == 0 else 2 if is_infinite else 1
        exact += [0, 0, rounded("e", rounded("e", a) * rounded("e", b)), a / b + 1, math.floor(a),
                  math.ceil(a), round(a), math.trunc(a), clamp(a, 0, 1), min(a, b),
                  clamp(int(rounded("f", a * 1e9)), -2**31, 2**31 - 1), max(int(a), 0),
                  int(a * 2**40), half_towards_zero(a), kind,
                  {4: max(b, 2), 2: math.inf, 1: 2}[kind], x, -(a / b + 1)]
        close += [math.sin(a), math.cos(a), math.tan(x), math.asin(x), math.acos(x), math.atan(a),
                  math.sinh(x), math.cosh(x), math.tanh(a), 2**a, math.log2(x + 1), x**0.5,
                  (x + 1) ** -0.5, a * b + b * x + a, 2 * rounded("e", b) + 4 * rounded("e", a) + x]
        v[i % 11] = v[(i + 5) % 11] + (max(v) > 90)
        changed += [-value if value < 0 else value * 3 for value in v]
    expect("exact", unpack("d", out["u0"]), exact, 18)
    # Direct3D allows 0.0008 for sines.
    expect("close", unpack("f", out["u1"]), close, 15, tolerance=0.0008)
    expect("vectors", unpack("i", out["u2"]), changed, 11)


def buffers():
    raw = [rng.getrandbits(32) for _ in range(5)]
    items = [(rng.getrandbits(16), rng.getrandbits(16), 1 + i, 10.0 * i) for i in range(3)]
    colours, rows = rng.randbytes(4 * 6), [21, 22, 23]
    numbers = [[rng.randint(-99, 99) for _ in range(count)] for count in (8, 2, 6)]
    out = run({
        "t0": pack("I", raw), "t2": colours, "t3": pack("I", range(8)),
        # Half an element is no element.
        "t1": b"".join(struct.pack("<HHId", *item) for item in items) + bytes(range(8)),
        **{f"t{i},space1": pack("h", values) for i, values in enumerate(numbers)},
        "b0": struct.pack("<HHIQ", 1, 2, 30, 400 << 32) + pack("I", [21, 0, 0, 0, 22, 0, 0, 0, 23]),
        "u0": 8 * 17 * 4, "u1": "u32:7,0,8,0,9", "u2": "u32:1,0,2,0,1,0,1", "u3": "u32:3,4",
        "u4": 16, "u4.counter": 4, "u5": "u32:1,2,3,4,5,6", "u5.counter": "u32:5",
    }, "--format", "t2=rgba8", *(f"--format=t{i},space1=r16i" for i in range(3)))
    wanted = []
    for i in range(8):
        item = at(items, i) or [0] * 4
        wanted += [at(raw, i), at(raw, i + 1), at(raw, i) >> 16, item[1], item[3], 0,
                   at(colours, i * 4 + 1), at(numbers[i % 3], i) % WORD, i % 2 * 4 + 2, 432,
                   at(rows, i), 20, 3, 6, at([3, 4], i), at([1, 2, 1], i), at([7, 8, 9], i)]
    expect("loads", unpack("I", out["u0"]), wanted, 17)
    expect("raw", unpack("i", out["u1"]), [-1, 1 << 16, -1, 2 << 16, -1])
    expect("structured", unpack("I", out["u2"]), [9, 0, 2, 1, 9, 2, 1])
    expect("typed", unpack("I", out["u3"]), [8, 9])
    expect("appended", sorted(unpack("I", out["u4"])), [4, 6, 8, 10])
    expect("counters", unpack("I", out["u4.counter"] + out["u5.counter"]), [4, 1])


def old_buffers():
    out = run({"t0": struct.pack("<fifi", 1.5, -7, -4, 9), "b0": struct.pack("<fi", 3, -2),
               "u0": 16})
    expect(NAME, struct.unpack("<fifi", out["u0"]), [4.5, -9, -12, 7])


def textures():
    heights = [rng.randint(1, 99) for _ in range(16)]
    layers = [rng.randint(-99, 99) for _ in range(2 * 2 * 3 * 2)]
    depths = [rng.choice([0.25, 0.75]) for _ in range(16)]
    out = run({"t0": pack("f", heights), "t1": pack("i", layers), "t2": pack("f", depths),
               "s0": "linear,wrap", "s1": "less", "u0": 16 * 12 * 4, "u1": 3 * 4 * 4, "u2": 16,
               "u3": 32},
              *(f"--size={size}" for size in "t0=4x4 t1=2x2x3 t2=4x4 u1=3x4 u2=2x2 u3=4x1".split()),
              "--format=t2=d32f", "--format=u1=rgba8")

    def height(x, y):
        return heights[y % 4 * 4 + x % 4]

    wanted, places = [], [(x, y) for y in range(4) for x in range(4)]
    for x, y in places:
        wanted += [height(x + 1, y - 1) * (x < 3 and y > 0), height(x, y) * (x == 0),
                   at(layers, x * 8 + y % 2 * 4 + x % 2 * 2 + 1),
                   sum(height(x + i, y + j) for i in (0, 1) for j in (0, 1)) / 4,
                   height(x - 1, y + 2), height(x, y), height(x + 1, y + 1),
                   0.5 < depths[y * 4 + x], 2231, height(x | 1, y) - height(x & 2, y),
                   height(x, y | 1) - height(x, y & 2), height(x, y ^ 1)]
    expect("reads", unpack("f", out["u0"]), wanted, 12)
    expect("picture", out["u1"], [v for x, y in places if x < 3 for v in (x * 85, y * 85, 0, 255)])
    expect("sums", unpack("i", out["u2"]), [-10, -18, -42, -50])
    expect("wide", unpack("Q", out["u3"]), [3 << 40 | 12 + x for x in range(4)])


def memory():
    values = [rng.getrandbits(32) for _ in range(64)]
    out = run({"u0": pack("I", values), "u1": 16})
    keys = [(v + v % 4 + 1 + [2, 3, 5, 7, 11][i % 5] * (v % 4 == i % 4)) % WORD
            for i, v in enumerate(values)]
    expect("sorted", unpack("I", out["u0"]), sorted(keys))
    expect("totals", struct.unpack("<Qif", out["u1"]),
           [64 * sum(keys) << 8, min(signed(key, 32) for key in keys), 2.5])


def waves():
    values = [rng.randint(-99, 99) for _ in range(32)]
    wanted = []
    for i, v in enumerate(values):
        lane, wave, quad = i % WAVE, values[i - i % WAVE:][:WAVE], values[i & ~3:][:4]
        row = [lane + WAVE * 100, i // WAVE + 32 // WAVE * 100, wave[(i * 3 + 1) % WAVE],
               values[i ^ 1], values[i ^ 3], quad[v & 3], (max(quad) > 50) + 2 * (min(quad) > -80)]
        if v % 3:
            active, before = [x for x in wave if x % 3], [x for x in wave[:lane] if x % 3]
            peers = [x for x in before if x & 3 == v & 3]
            row += [not before, active[0],
                    (max(active) > 80) + 2 * (min(active) > -80)
                    + 4 * (len({x > -90 for x in active}) == 1),
                    sum(1 << j for j, x in enumerate(wave) if x % 3 and x < 0),
                    sum(x < 0 for x in active), sum(x < 0 for x in before), sum(active),
                    max(active), min(active), min(x % WORD for x in active), reduce(xor, active),
                    math.prod(before), sum(before),
                    sum(1 << j for j, x in enumerate(wave) if x % 3 and x & 3 == v & 3),
                    sum(peers), reduce(or_, peers, 0), sum(x < 0 for x in peers),
                    sum(x for x in active if x & 3 == v & 3)]
        wanted += [value % WORD for value in row] + [0] * (25 - len(row))
    expect(NAME, unpack("I", run({"t0": pack("i", values), "u0": 3200})["u0"]), wanted, 25)


def matrices_move():
    source = [rng.randint(1, 99) for _ in range(200)]
    # Plain, then partly out of range on each side, and then not aligned.
    for places in ((0, 32, 0, 16), (256, 32, 0, 16), (0, 48, 256, 32), (0, 34, 0, 18)):
        start, stride, target, target_stride = (size // 2 for size in places)
        wanted = [0] * 200
        for row in range(8):
            for column in range(16):
                if (place := target + column * target_stride + row) < len(wanted):
                    wanted[place] = at(source, start + row * stride + column)
        out = run({"t0": pack("e", source), "b0": pack("I", places), "u0": 400})
        expect(f"from and to {places}", unpack("e", out["u0"]), wanted)


def matrices_convert():
    source = [0.5, 1.5, -2.5, 60000] + [rng.randint(-600, 600) / 4 for _ in range(124)]
    out = run({"t0": pack("f", source), "u0": 896})["u0"]
    expect("rounded", unpack("i", out[:512]), map(round, source))
    expect("turned", unpack("e", out[512:768]), (source[i % 8 * 16 + i // 8] for i in range(128)))
    expect("saturated", unpack("b", out[768:]), (clamp(round(v), -128, 127) for v in source))


def matrices_accumulate():
    source, count = [rng.randint(-50, 50) for _ in range(128)], 32 // WAVE
    out = run({"t0": pack("e", source), "u0": bytes(512) + pack("e", [1] * 120)})["u0"]
    expect("groupshared", unpack("f", out[:512]),
           (i + count * (source[i % 8 * 16 + i // 8] - 2) for i in range(128)))
    expect("buffer", unpack("e", out[512:]), (1 + count * (v - 2) for v in source[:120]))


def matrices_elements():
    source = [rng.randint(-128, 127) for _ in range(128)]
    out = run({"t0": pack("b", source), "b0": 4, "u0": 140})["u0"]
    expect("elements", unpack("b", out[:128]),
           (clamp(v + i % 16 * 8 - i // 16, -128, 127) for i, v in enumerate(source)))
    expect("past the end", unpack("i", out[128:]), [-1, -1, 0])


globals()[NAME.replace(".", "_")]()
