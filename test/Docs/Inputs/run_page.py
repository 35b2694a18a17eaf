"""Runs the shell blocks of a page of the manual, in a folder laid out like a checkout.

The files of any further folders are copied into it.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys

page, build, work, *samples = map(pathlib.Path, sys.argv[1:])
shutil.rmtree(work, ignore_errors=True)
work.mkdir(parents=True)
for folder in samples:
    shutil.copytree(folder, work, dirs_exist_ok=True)
root = page.resolve().parent.parent
for name, target in (("build", build), ("examples", root / "examples"), ("test", root / "test")):
    (work / name).symlink_to(target.resolve())

path = os.pathsep.join([os.environ["PATH"], os.environ.get("DXC_BIN", "")])
blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)
assert blocks, page
for block in blocks:
    subprocess.run(["bash", "-exc", block], cwd=work, env=dict(os.environ, PATH=path), check=True)
