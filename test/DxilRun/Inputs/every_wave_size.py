"""every_wave_size.py FOLDER WORK: the cases give their known results, also once emulated."""

import csv
import subprocess
import sys
from pathlib import Path

folder, work = map(Path, sys.argv[1:])
work.mkdir(exist_ok=True)
with open(folder / "cases.tsv") as table:
    cases = list(csv.DictReader(table, delimiter="\t"))
assert cases
for case in cases:
    shaders = [folder / f"{case['name']}.dxil"]
    for model in "6.9", "6.6":
        shaders.append(work / f"{case['name']}.{model}.dxil")
        subprocess.run(["dxopt", shaders[0], "-dxil-emulate-linalg", "--shader-model", model,
                        f"-o={shaders[-1]}"], check=True)
    register, wanted = case["expected"].split("=")
    flags = [f"--bind={bind}" for bind in case["bindings"].split(";")]
    for shader in shaders:
        for size in 4, 8, 16, 32, 64, 128:
            found = subprocess.run(
                ["dxrun", shader, "--groups", case["groups"], f"--wave-size={size}", *flags,
                 f"--save={register}=-"], cwd=folder, check=True, stdout=subprocess.PIPE).stdout
            assert found == (folder / wanted).read_bytes(), (shader, size)
