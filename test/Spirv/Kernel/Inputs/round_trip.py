"""round_trip.py KERNEL.cl TEMP SPIRV_VAL [--llc]

Compiles a kernel at -O0 and -O2, takes it to SPIR-V and back with typed and with untyped
pointers, and checks that each version computes on the CPU what the original does. With
--llc, LLVM's own SPIR-V goes through to-llvm as well.
"""

import re
import subprocess
import sys
from pathlib import Path

INPUTS = Path(__file__).parent
CLANG = ["clang", "-x", "cl", "-cl-std=CL2.0", "--target=spir64", "-S", "-emit-llvm", "-o", "-"]
# OpenCL C cannot spell a matrix, so kernels use three other opaque types for the three uses.
STAND_INS = ("Event", "DeviceEvent", "Queue")
MATRIX = r'target\("spirv.CooperativeMatrixKHR"[^)]*\)'
POINTEE_SIZES = {"char": 1, "short": 2, "float": 4, "float vector[4]": 16}


def run(*command, data=None):
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def compile_kernel(path, level):
    text = run(*CLANG, level, path).decode()
    for use, name in enumerate(STAND_INS):
        matrix = f'target("spirv.CooperativeMatrixKHR", float, 3, 4, 4, {use})'
        text = text.replace(f'target("spirv.{name}")', matrix)
    return text.encode()


def forward_to_reference(match):
    """Defines a declared matrix built-in as a call to its reference implementation."""
    result, symbol, parameters = match.groups()
    signature = run("llvm-cxxfilt", symbol).decode()
    name = re.match(r"__spirv_([A-Za-z]+)", signature)[1]
    parameters = [f"{p} %p{i}" for i, p in enumerate(parameters.split(", "))]
    pointee = re.match(r"\w+(?:Load|Store)\w+\((.*?)( const)?( AS\d)?\*", signature)
    arguments = ([f"i64 {POINTEE_SIZES[pointee[1]]}"] if pointee else []) + parameters
    call = f"call {result} @ref{name}({', '.join(arguments)})"
    body = f"{call} ret void" if result == "void" else f"%r = {call} ret {result} %r"
    return f"define {result} @{symbol}({', '.join(parameters)}) {{ {body} }}"


def compile_for_cpu(ir, output):
    text = re.sub(r"(?m)^target .*|\b(spir_func|spir_kernel|noundef|dso_local) ", "", ir.decode())
    text = re.sub(MATRIX, "<16 x float>", text)
    text = re.sub(r"(?m)^declare .*@llvm.(lifetime|fma).*", "", text)
    # Either is right for fmuladd; dxspv fuses.
    text = re.sub(r"(?m)^declare .*@llvm.fmuladd.*", "", text).replace("llvm.fmuladd", "llvm.fma")
    names = "Cooperative|CompositeConstruct|AccessChain|FAdd|MatrixTimes"
    declaration = rf"(?m)^declare (.*) @(_Z\d+__spirv_(?:{names})\w*)\((.*)\).*"
    text = re.sub(declaration, forward_to_reference, text)
    text += "".join(f"declare void @{n}()\n" for n in set(re.findall(r"call .* @(ref\w+)", text)))
    run("llc", "-O0", "-relocation-model=pic", "-filetype=obj", "-o", output, data=text.encode())


def main():
    kernel, temp, validator, *flags = sys.argv[1:]
    run("clang", "-c", INPUTS / "host.cpp", "-o", temp + ".host.o")
    compile_for_cpu(run(*CLANG, "-O0", "-cl-no-stdinc", INPUTS / "builtins.cl"), temp + ".ref.o")

    def execute(ir):
        compile_for_cpu(ir, temp + ".o")
        objects = [temp + suffix for suffix in (".o", ".host.o", ".ref.o")]
        run("clang", "-fuse-ld=lld", *objects, "-lm", "-o", temp + ".exe")
        return run(temp + ".exe").decode().splitlines()

    def check(spirv, what):
        print(what, flush=True)
        back = run("dxspv", "to-llvm", "-", "-o", "-", data=spirv)
        wrong = [pair for pair in zip(expected, execute(back), strict=True) if len(set(pair)) > 1]
        assert not wrong, wrong[:10]
        return back

    expected = execute(compile_kernel(kernel, "-O0"))
    assert len({line.split(":")[1] for line in expected}) > 30
    for level in ("-O0", "-O2"):
        ir = compile_kernel(kernel, level)
        for options in ([], ["--untyped-pointers"]):
            spirv = run("dxspv", "from-llvm", "-", *options, "-o", "-", data=ir)
            run(validator, "-", data=spirv)
            back = check(spirv, f"{level} {options}")
            run(validator, "-", data=run("dxspv", "from-llvm", "-", "-o", "-", data=back))
        if "--llc" in flags:
            check(run("llc", "-O0", "-mtriple=spirv64", "-filetype=obj", data=ir), level + " llc")


main()
