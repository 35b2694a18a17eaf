"""Runs the shell blocks of a page of the manual, in a folder laid out like a checkout.

That folder is also the home. Commands that build the project itself are left out.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys

work, build, page, *samples = map(pathlib.Path, sys.argv[1:])
shutil.rmtree(work, ignore_errors=True)
(work / "build").mkdir(parents=True)
for folder in samples:
    shutil.copytree(folder, work, dirs_exist_ok=True)
root = pathlib.Path(__file__).resolve().parents[3]
for name in "examples", "test", "utils":
    (work / name).symlink_to(root / name)
for part in build.resolve().iterdir():
    (work / "build" / part.name).symlink_to(part)

path = os.pathsep.join([os.environ["PATH"], os.environ.get("DXC_BIN", "")])
blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)
assert blocks, page
for block in blocks:
    commands = re.sub(r"^utils/(demo|test)\b.*", "", block, flags=re.M)
    subprocess.run(["bash", "-exc", commands], cwd=work, check=True,
                   env=dict(os.environ, PATH=path, HOME=str(work)))
