"""Has LLVM 14, which still checks typed pointers, read our bitcode of each sample."""

import pathlib
import re
import subprocess
import sys


def run(*command, stdin=None):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def outline(text):
    """The instructions of a module, as their opcodes and pointer types."""
    lines = re.findall(r"^  (?:%\S+ = )?([a-z]+)(.*)", text.decode(), re.M)
    return [(op, rest.count("*")) for op, rest in lines if "@llvm." not in rest]


samples = sorted(pathlib.Path(sys.argv[1]).glob("*.dxil"))
for sample in samples:
    for passes in ([], ["-passes=inline,sroa,gvn,simplifycfg,loop-unroll,adce"]):
        bitcode = run("dxopt", sample, *passes, "--emit=bitcode")
        text = run("llvm-dis-14", stdin=bitcode)
        run("llvm-as-14", "-disable-output", stdin=text)
        listing = sample.with_suffix(".ll")
        if not passes and listing.exists():
            assert outline(text) == outline(listing.read_bytes()), sample
print(len(samples), "samples read")
