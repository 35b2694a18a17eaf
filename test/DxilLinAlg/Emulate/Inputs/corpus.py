"""Emulates every LinAlg shader of a folder for 6.9 and 6.6; with DXC_BIN set, dxv checks it."""

import os
import re
import subprocess
import sys
from pathlib import Path

folder, output = Path(sys.argv[1]), sys.argv[2]
shaders = [s for s in sorted(folder.glob("la_*.dxil")) if "untrimmed" not in s.name]
assert shaders
for shader in shaders + [folder / "cs_wave_index_scan.dxil"]:
    for minor in 9, 6:
        command = ["dxopt", shader, "-dxil-emulate-linalg", f"--shader-model=6.{minor}", "-S"]
        text = subprocess.check_output([*command, f"-o={output}"], text=True, errors="replace")
        assert not re.search(r"dx\.(types\.LinAlg|op\.(linAlg|getGroupW)|targetT)", text), shader
        assert re.search(rf'!{{!"\w+", i32 6, i32 {minor}}}', text), shader
        for name in "version", "valver":
            node = re.search(rf"!dx\.{name} = !{{(!\d+)}}", text)[1]
            assert f"{node} = !{{i32 1, i32 {minor}}}" in text, shader
        assert minor == 9 or "RawBufferVector" not in text, shader
        if "DXC_BIN" in os.environ:
            subprocess.run([Path(os.environ["DXC_BIN"]) / "dxv", output], check=True)
