"""oracle.py INPUTS compile|link [NAME...]: versions of a shader must compute the same.

A re-encoded module must give the same bytes. Other versions must give the same integers,
and floats that differ by no more than reordering and fusing explain: 32 units in the last
place of the larger of the value and the buffer's median.
"""

import csv
import math
import random
import statistics
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import WAVE_SIZE, pack, run, unpack

EPSILON = {"e": 2**-10, "f": 2**-23, "d": 2**-52}
rng = random.Random(0)


def reals(code, count, low=-1, high=1):
    return pack(code, (rng.uniform(low, high) for _ in range(count)))


def words(count, limit):
    return pack("I", (rng.randrange(limit) for _ in range(count)))


def case(types, binds, flags=""):
    """`types` has a struct code for each u register in `binds`."""
    return dict(zip((name for name in binds if name[0] == "u"), types)), binds, flags.split()


HALVES = reals("e", 8192)
# Where the order of atomics shows, there is one group, whose waves lavapipe runs in order.
COMPILED = {
    "cs_exposure_histogram": case(
        "If", {"t0": reals("f", 1024, 0, 4), "b0": struct.pack("ffI", -6, 0.125, 1), "u0": 1024,
               "u1": 16}, "--size t0=16x16"),
    "cs_wave_binning": case(
        "IIf", {"t0": b"".join(reals("f", 4) + words(2, 4) for _ in range(64)),
                "b0": pack("f", [0.1, 0, 0, 0.5] * 6) + pack("I", [60, 64]), "u0": 16, "u1": 1024,
                "u2": 128}),
    "cs_orbits_double": case(
        "dd", {"t0": reals("d", 512, 1, 9), "b0": struct.pack("ddI", 0.01, 0.5, 2),
               "u0": reals("d", 384), "u1": 1024}, "--groups 2"),
    "cs_raster_atomic64": case(
        "QQ", {"t0": pack("f", (rng.randint(1, 15) for _ in range(90))), "t1": words(192, 30),
               "b0": pack("I", [16, 16, 256, 0]), "u0": 2048, "u1": 8}, "--size u0=16x16"),
    "cs_blur_od_debug": case(
        "f", {"t0": reals("f", 1024), "b0": pack("i", [1, 0, 127, 1]), "u0": 4096},
        "--groups 2,2 --size t0=128x2 --size u0=128x2"),
    "cs_layernorm_longvec": case(
        "e", {"t0": HALVES, "t1": reals("f", 64), "b0": struct.pack("fI", 0.01, 7), "u0": 2048}),
    "cs_unrolled_cipher": case("I", {"b0": words(4, 2**32), "u0": 64 * 30 * 16}),
    "cs_wave_index_scan": case("II", {"u0": words(512, 1000), "u1": 8}, "--groups 2"),
    "la_gemm_wave": case("f", {"t0": HALVES, "t1": HALVES, "b0": "u32:3,2", "u0": 2048},
                         "--groups 2"),
    "la_conv_group": case("f", {"t0": reals("f", 1024), "t1": HALVES, "u0": 2048},
                          "--size t0=16x16x4 --size u0=8x8x2"),
    "la_attention_mask": case("f", {"t0": HALVES, "b0": "f32:0.25", "u0": 2048}),
    "la_phi_select": case("f", {"t0": HALVES, "t1": words(8, 4), "b0": "u32:8,0", "u0": 1024}),
    "la_register_block": case("f", {"t0": HALVES, "b0": "u32:2", "u0": 4224}),
    "la_dynamic_array": case("f", {"t0": reals("f", 384), "t1": words(6, 4), "b0": "u32:6",
                                   "u0": 1024}),
    "la_static_state": case("f", {"t0": HALVES, "b0": "u32:2", "u0": 1024}),
    "la_noinline_cs": case("f", {"b0": "u32:2", "u0": reals("f", 64)}),
    "la_precision_variants": case("f", {"t0": HALVES, "u0": 1024}),
    "la_train_step": case("I", {"t0": HALVES, "t1": HALVES, "u0": 4096}),
    "la_many_types": case("I", {"t0": reals("f", 12288, -99, 99), "u0": 49152}),
    "la_int8_od": case("i", {"t0": rng.randbytes(512), "t1": reals("f", 512),
                             "b0": struct.pack("fi", 100, -3), "u0": 1024}),
}
LINKED = {
    "particles/cs": case(
        "f", {"t0": reals("f", 256), "t1": reals("f", 16), "s0": "linear,wrap",
              "b0": struct.pack("5fI", 0, -9.8, 0, 0.25, 0.5, 60), "u0": reals("f", 512, 0.1, 2)},
        "--size t0=4x4x4 --size t1=4x4"),
    # The linkers and the compiler number the two cbuffers differently, so both are alike.
    "globals/cs": case(
        "f", {"t0": words(1024, 2**32), "t0,space3": reals("f", 16), "t1,space3": reals("f", 16),
              "s0": "linear", "b0": struct.pack("If", 5, 0.5), "b1": struct.pack("If", 5, 0.5),
              "u0": 8}, "--groups 2 --size t0,space3=4x4 --size t1,space3=4x4"),
    "longvec/cs": case("f", {"t0": HALVES, "u0": reals("f", 768)}),
    "la_boundary/cs": case("f", {"t0": HALVES, "b0": "u32:3", "u0": 1024}),
    "la_dropped/half": case("f", {"t0": HALVES, "u0": 1024}),
    "la_dropped/quantised": case("I", {"t0": bytes(b & 0xB7 for b in rng.randbytes(2048)),
                                       "u0": 2048}, "--groups 2"),
    "la_dropped/none": case("I", {"u0": words(80, 2**32)}),
    "la_stage/cs": case("e", {"u1": 128}),
}


def differences(code, first, second):
    left, right = unpack(code, first), unpack(code, second)
    if code not in EPSILON:
        return [(i, a, b) for i, (a, b) in enumerate(zip(left, right)) if a != b]
    typical = statistics.median([abs(a) for a in left if a and math.isfinite(a)] or [0])
    return [(i, a, b) for i, (a, b) in enumerate(zip(left, right))
            if not (repr(a) == repr(b) or abs(a - b) <= 32 * EPSILON[code] * max(abs(a), typical))]


def compare(name, inputs, original, identical, equivalent):
    types, binds, flags = inputs
    # Some shaders ask for waves that lavapipe lacks. All versions get the same ones.
    # Lavapipe compiles emulated matrices several times faster than its own.
    wanted, *others = (run(shader, binds, f"--wave-size={WAVE_SIZE}", "--linalg=emulate", *flags)
                       for shader in [original, *identical, *equivalent])
    for register, data in wanted.items():
        if data in (binds[register], bytes(len(data))):
            sys.exit(f"{name}: the inputs leave {register} with nothing to compare")
        for shader, found in zip(identical + equivalent, others):
            code = "B" if shader in identical else types[register]
            if wrong := differences(code, data, found[register]):
                sys.exit(f"{name}: {register} of {shader.name} differs in {len(wrong)} places, "
                         f"such as (index, wanted, found) {wrong[:4]}")


def main(inputs, kind, names, scratch):
    reencoded, optimised, linked = (scratch / f"{name}.dxil"
                                    for name in ("reencoded", "optimised", "linked"))
    if kind == "compile":
        for name in names or COMPILED:
            source = inputs / kind / f"{name}.dxil"
            subprocess.run(["dxopt", source, "--reencode", f"-o={reencoded}"], check=True)
            subprocess.run(["dxopt", source, "-dxil-optimize", "-dxil-late", f"-o={optimised}"],
                           check=True)
            # The same bytes need no second run.
            identical = [reencoded] if reencoded.read_bytes() != source.read_bytes() else []
            compare(name, COMPILED[name], source, identical, [optimised])
        return
    with open(inputs / kind / "cases.tsv") as table:
        rows = {f"{row['dir']}/{row['case']}": row for row in csv.DictReader(table, delimiter="\t")}
    for name in names or LINKED:
        row = rows[name]
        folder = inputs / kind / row["dir"]
        flags = [flag for flag in row["flags"].split() if flag != "-"]
        subprocess.run(["dxlink", "-T", row["profile"], "-E", row["entry"], row["libs"], *flags,
                        "-Fo", linked], cwd=folder, check=True)
        compare(name, LINKED[name], folder / f"direct-{row['case']}.dxil", [],
                [linked, folder / f"expected-{row['case']}.dxil"])


with tempfile.TemporaryDirectory() as temporary:
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:], Path(temporary))
