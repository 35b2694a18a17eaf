import subprocess
import sys
from pathlib import Path

shaders = sorted(Path(sys.argv[1]).glob("*.dxil"))
assert shaders
for shader in shaders:
    result = subprocess.run(["dxopt", shader, "-dxil-late", "-o=-"], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b""), (shader, result.stderr)
    has_stale_records = shader.name.endswith(".untrimmed.dxil")
    assert (result.stdout != shader.read_bytes()) == has_stale_records, shader
