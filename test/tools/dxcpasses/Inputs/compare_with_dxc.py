"""Runs the real dxc with and without the plugin."""

import os
import pathlib
import re
import subprocess
import sys

samples, plugin, work = map(pathlib.Path, sys.argv[1:])
work.mkdir(exist_ok=True)
tools = pathlib.Path(os.environ["DXC_BIN"])
external = ["-external", plugin, "-external-fn", "DxcCreateInstance"]


def run(program, *arguments, passes=None, check=True):
    environment = dict(os.environ, **({"DXC_PASSES": passes} if passes else {}))
    command = [tools / program, *arguments]
    return subprocess.run(command, cwd=samples, env=environment, capture_output=True, check=check)


def outputs(*arguments, passes=None):
    """The exit status, what was printed, and the files written."""
    for old in work.iterdir():
        old.unlink()
    done = run("dxc", *arguments, passes=passes, check=False)
    files = {file.name: file.read_bytes() for file in work.iterdir()}
    return done.returncode, done.stdout, done.stderr, files


changed = 0
for row in (samples / "cases.tsv").read_text().splitlines()[1:]:
    name, profile, entry, flags, _ = row.split("\t")
    job = [f"{name}.hlsl", "-T", profile, "-Fo", work / "out"]
    job += (["-E", entry] if entry != "-" else []) + (flags.split() if flags != "-" else [])
    results = []
    for passes in (None, "-passes=sroa,gvn,simplifycfg,dxil-optimize,dxil-late"):
        run("dxc", *job, *external, passes=passes)
        run("dxv", work / "out")
        results.append((work / "out").read_bytes())
    changed += results[0] != results[1]
print(changed, "shaders changed")

files = [x for f in ("Fo", "Fc", "Fh", "Fre", "Frs", "Fsh") for x in (f"-{f}", work / f)]
vertex = ["vs_pulled_rootsig.hlsl", "-T", "vs_6_8"]
for job in (
    [*vertex, *files, "-Zi", "-Fd", f"{work}/"],
    [*vertex, "-Zi"],
    [*vertex, "-Vd", "-Fo", work / "out"],
    [*vertex, "-fcgl"],
    [*vertex, "-M"],
    [*vertex, "-spirv"],
    [*vertex, "-E", "absent"],
    ["vs_skinned.hlsl", "-P", "-Fi", work / "out"],
    ["-dumpbin", "vs_skinned.dxil"],
):
    assert outputs(*job) == outputs(*job, *external), job

stale = ["la_train_step.hlsl", "-T", "cs_6_10", "-enable-16bit-types", *files[:4], *files[-2:]]
for debug in ("-Zi", "-Zs"):
    written = outputs(*stale, debug, "-Fd", f"{work}/", *external)[3]
    name = written["Fsh"][4:].hex()
    assert re.search(f"shader hash: {name}", written["Fc"].decode())
    assert written["Fsh"] in written[f"{name}.pdb"], debug
    assert written["Fo"] != outputs(*stale, debug, "-Fd", f"{work}/")[3]["Fo"]
