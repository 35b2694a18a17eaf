"""check_manifest.py MANIFEST COMMAND...: each entry must be what COMMAND gives with its settings.

A value that ends in .dxil is a library.
"""

import json
import pathlib
import subprocess
import sys

manifest = json.loads(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"))
assert manifest["version"] == 1 and manifest["shaders"]
hashes = {}
for entry in manifest["shaders"]:
    words = [value if value.endswith(".dxil") else f"--set={name}={value}"
             for name, value in entry["set"].items()]
    single = subprocess.check_output([*sys.argv[2:], *words, "-Fo", "-"])
    assert pathlib.Path(entry["file"]).read_bytes() == single, entry
    assert hashes.setdefault(single, entry["hash"]) == entry["hash"], entry
    info = json.loads(subprocess.check_output(["dxopt", "--info", "--json", entry["file"]]))
    assert entry["instructions"] == info["instructions"], entry
    for listed, resource in zip(entry["resources"], info["resources"], strict=True):
        assert listed.items() <= resource.items(), entry
assert len(set(hashes.values())) == len(hashes)
