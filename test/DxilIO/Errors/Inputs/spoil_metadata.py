"""Has each pass refuse each kind of malformed dx.* metadata."""

import re
import subprocess
import sys

text = open(sys.argv[1]).read()
passes = subprocess.check_output(["dxopt", "-passes"], text=True).split()
assert "dxil-late" in passes and "sroa" in passes
NAMES = ["version", "valver", "shaderModel", "resources", "entryPoints", "typeAnnotations",
         "viewIdState", "subobjects", "targetTypes"]
for name in NAMES:
    others = re.sub(rf"^!dx\.{name} = .*", "", text, flags=re.M)
    spoilt = others + f'\n!dx.{name} = !{{!9999}}\n!9999 = !{{!"a", !"b"}}\n'
    for each in passes:
        run = subprocess.run(["dxopt", "-", f"-{each}", "--emit=llvm"], input=spoilt, text=True,
                             capture_output=True)
        assert run.returncode == 1 and f"dx.{name}" in run.stderr, (name, each, run.stderr)
