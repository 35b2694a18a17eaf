"""same_values.py SCRATCH: folds each case with and without the legalizer."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

EDGES = [0, 1, 0x80, 0x7FFFFF, 0x800000, 0x7F800000, 0x7FC00000, 0x7FFFFFFF,
         0x80000000, 0x80000001, 0xBF800000, 0xFF800000, 0xFFFFFFFF, 0x12345678]


def cases():
    """Code that computes the i32 %r from the i32 %x and %y."""
    for t in ("i8", "i32"):
        start = "".join(f"%{a} = {'trunc' if t == 'i8' else 'bitcast'} i32 %{b} to {t}\n"
                        for a, b in ("ax", "by"))
        end = f"\n%r = {'zext' if t == 'i8' else 'bitcast'} {t} %v to i32"
        for name in ("ctlz", "cttz"):
            yield f"{start}%v = call {t} @llvm.{name}.{t}({t} %a, i1 false){end}"
        for name in ("ctpop", "bitreverse"):
            yield f"{start}%v = call {t} @llvm.{name}.{t}({t} %a){end}"
        for name in ("uadd", "usub", "sadd", "ssub"):
            yield f"{start}%v = call {t} @llvm.{name}.sat.{t}({t} %a, {t} %b){end}"
        for name in ("uadd", "usub", "sadd", "ssub", "umul", "smul"):
            pair = f"{{{t}, i1}}"
            yield (f"{start}%p = call {pair} @llvm.{name}.with.overflow.{t}({t} %a, {t} %b)\n"
                   f"%o = extractvalue {pair} %p, 1\n%w = extractvalue {pair} %p, 0\n"
                   f"%v = select i1 %o, {t} 77, {t} %w{end}")
    yield "%r = call i32 @llvm.bswap.i32(i32 %x)"
    reals = "%a = bitcast i32 %x to float\n%b = bitcast i32 %y to float\n"
    yield (f"{reals}%v = call float @llvm.copysign.f32(float %a, float %b)\n"
           "%r = bitcast float %v to i32")
    for classes in (3, 4, 16, 32, 64, 128, 512, 519):
        yield (f"{reals}%v = call i1 @llvm.is.fpclass.f32(float %a, i32 {classes})\n"
               "%r = zext i1 %v to i32")
    yield ("%a = trunc i32 %x to i4\n%v = bitcast i4 %a to <4 x i1>\n"
           "%w = shufflevector <4 x i1> %v, <4 x i1> undef,"
           " <4 x i32> <i32 3, i32 0, i32 1, i32 2>\n"
           "%b = bitcast <4 x i1> %w to i4\n%r = zext i4 %b to i32")

    for t in ("i65", "i96", "i128"):
        start = (f"%p = sext i32 %x to {t}\n%q = zext i32 %y to {t}\n%s = shl {t} %q, 45\n"
                 f"%a = xor {t} %p, %s\n%u = shl {t} %p, 64\n%b = or {t} %u, %q\n")
        end = (f"\n%h = lshr {t} %v, 33\n%i = lshr {t} %v, 64\n%j = xor {t} %h, %i\n"
               f"%k = xor {t} %j, %v\n%r = trunc {t} %k to i32")
        for name in ("add", "sub", "mul", "and"):
            yield f"{start}%v = {name} {t} %a, %b{end}"
        yield f"{start}%v = ashr {t} %b, 37{end}"
        for order in ("eq", "ne", "ult", "sge"):
            yield f"{start}%c = icmp {order} {t} %a, %b\n%v = select i1 %c, {t} %a, {t} -5{end}"
    yield ("%a = insertelement <3 x i32> <i32 1, i32 2, i32 3>, i32 %x, i32 1\n"
           "%b = bitcast <3 x i32> %a to i96\n%c = lshr i96 %b, 8\n"
           "%d = bitcast i96 %c to <6 x i16>\n%e = extractelement <6 x i16> %d, i32 3\n"
           "%r = zext i16 %e to i32")


def module(bodies):
    text = "declare void @use(i32)\n"
    for n, body in enumerate(bodies):
        text += f"define internal i32 @case{n}(i32 %x, i32 %y) alwaysinline {{\n"
        text += f"{body}\nret i32 %r\n}}\ndefine void @run{n}() {{\n"
        for i, (x, y) in enumerate(itertools.product(EDGES, EDGES[::3])):
            text += f"%r{i} = call i32 @case{n}(i32 {x}, i32 {y})\ncall void @use(i32 %r{i})\n"
        text += "ret void\n}\n"
    return text


def output(*command):
    return subprocess.check_output(command, text=True)


def results(*command):
    return [re.findall(r"call void @use\(i32 (\S+)\)", body)
            for body in output(*command).split("define void @run")[1:]]


scratch = Path(sys.argv[1])
bodies = list(cases())
scratch.write_text(module(bodies))
theirs = results("opt", "-passes=always-inline,instsimplify", "-S", scratch)
# The writer refuses any intrinsic or wide integer that is left.
scratch.write_text(output("dxopt", scratch, "-dxil-legalize", "-S"))
ours = results("dxopt", scratch, "-always-inline", "-dxil-optimize", "-S")
assert len(ours) == len(theirs) == len(bodies)
for body, left, right in zip(bodies, ours, theirs):
    # What is left to the device has a name, and that is only for denormals.
    wrong = [(a, b) for a, b in zip(left, right)
             if a != b and not ("fpclass" in body and a[0] == "%")]
    assert left and len(left) == len(right) and not wrong, f"{body}\n{wrong}"
