"""Builds a copy of examples/engine, changes it, and checks which rules each build runs.

usage: build_engine.py WORK PREFIX DXC GENERATOR
"""

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

work, prefix, dxc, generator = sys.argv[1:]
source, build = Path(work, "my engine"), Path(work, "my build")
shaders = source / "shaders"


def run(*command):
    done = subprocess.run(command, cwd=build, encoding="utf-8",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
    return done.stdout


def expect_build(names):
    """Builds. Exactly the rules whose outputs have these names must run, each once."""
    log = run("cmake", "--build", ".", "-j2")
    outputs = re.findall(r"\] (?:Compiling|Linking|Building) .*?([\w.]+)$", log, re.M)
    assert sorted(outputs) == sorted(names.split()), f"expected {names}\n{log}"
    # What changes next must be newer than what was built.
    time.sleep(0.05)


shutil.rmtree(work, ignore_errors=True)
shutil.copytree(Path(prefix, "share/doc/DxilPasses/examples/engine"), source)
build.mkdir()
run("cmake", "-G", generator, source, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DDXIL_DXC={dxc}",
    "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror")

program = "engine.c.o engine"
after_renderer = f"renderer.dxil mesh.dxil forward.json {program}"
expect_build(f"lighting.dxil forward.dxil stone.dxil metal.dxil {after_renderer}")
expect_build("")

assert re.fullmatch(r"vertex shader.* \d+ bytes\npixel shader.* \d+ bytes\n", run("./engine"))
manifest = json.loads((build / "shaders/forward.json").read_text(encoding="utf-8"))
files = {shader["file"] for shader in manifest["shaders"]}
assert len(files) == 8, files
run(Path(prefix, "bin/dxval"), "shaders/mesh.dxil", *files)

(shaders / "include/noise.hlsli").touch()
expect_build("stone.dxil forward.json")
(shaders / "include/lighting.hlsli").touch()
expect_build(f"lighting.dxil forward.dxil {after_renderer}")

# A new header is followed, and one that is no longer read may go. CMake's makefiles never
# forget a header, though.
shutil.copy(shaders / "include/noise.hlsli", shaders / "include/new one.hlsli")
if generator == "Ninja":
    (shaders / "include/noise.hlsli").unlink()
stone = shaders / "materials/stone.hlsl"
stone.write_text(stone.read_text().replace("noise.hlsli", "new one.hlsli"))
expect_build("stone.dxil forward.json")
expect_build("")
(shaders / "include/new one.hlsli").touch()
expect_build("stone.dxil forward.json")

# The files that FLAGS name are outputs too.
run("cmake", "--build", ".", "--target", "clean")
assert not (build / "shaders/mesh.refl").exists() and not (build / "include/mesh.h").exists()
