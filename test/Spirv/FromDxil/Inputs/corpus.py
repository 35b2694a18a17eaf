"""corpus.py SPIRV-VAL INPUTS: every compute shader without a ray query translates and validates."""

import csv
import subprocess
import sys
from pathlib import Path

validator, inputs = sys.argv[1], Path(sys.argv[2])
with open(inputs / "compile" / "cases.tsv") as table:
    shaders = [inputs / "compile" / f"{name}.dxil"
               for name, profile, *_ in csv.reader(table, delimiter="\t")
               if profile.startswith("cs_") and name != "cs_rayquery_ao"]
assert len(shaders) >= 20
for shader in shaders + sorted(inputs.glob("run/*.dxil")):
    for flags in (["--wave-size=32"], ["--wave-size=32", "--untyped-pointers"]):
        print(shader, *flags, flush=True)
        module = subprocess.check_output(["dxspv", "from-dxil", shader, *flags, "-o", "-"])
        subprocess.run([validator, "--target-env", "vulkan1.3", "-"], input=module, check=True)
