"""validate.py DXV FOLDER SCRATCH PIPELINE...: what was valid stays valid."""

import subprocess
import sys
from pathlib import Path

dxv, folder, scratch, *pipelines = sys.argv[1:]


def complaint(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode and f"{done.returncode}: {done.stdout}{done.stderr}"


shaders = [s for s in sorted(Path(folder).glob("*.dxil")) if not complaint(dxv, s)]
assert shaders
failed = False
for shader in shaders:
    for pipeline in pipelines:
        problem = (complaint("dxopt", shader, f"-passes={pipeline}", f"-o={scratch}")
                   or complaint(dxv, scratch))
        if problem:
            print(shader.name, pipeline, problem)
            failed = True
sys.exit(failed)
