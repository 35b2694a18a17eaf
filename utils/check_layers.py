#!/usr/bin/env python3
"""Fails if a file under lib/ includes one from a folder that comes after its own.

Also fails if any but one includes a header of the operating system.
"""

import re
import sys
from pathlib import Path

LAYERS = ["Support", "DxilContainer", "DXIL", "DxilAnalysis", "DxilIO", "DxilValidate",
          "DxilRun", "DxilPasses", "DxilLinAlg", "DxilPasses/Pipeline", "DxilLinker",
          "DxilStages", "Spirv/Core", "Spirv/Kernel", "Spirv/FromDxil", "Spirv/Run",
          "Driver", "Hosts"]
SYSTEM_FILE = "Support/System.cpp"


def find_layer(path: str) -> str | None:
    """The innermost one that has the path."""
    holders = [layer for layer in LAYERS if path.startswith(layer + "/")]
    return max(holders, key=len) if holders else None


def find_faults(root: Path) -> list[str]:
    faults = []
    for source in sorted([*root.rglob("*.h"), *root.rglob("*.cpp")]):
        own = find_layer(source.relative_to(root).as_posix())
        if not own:
            faults.append(f"{source}: error: add its folder to {Path(__file__).name}")
            continue
        text = source.read_text(encoding="utf-8")
        if source != root / SYSTEM_FILE:
            # C++'s own headers have no suffix.
            for header in re.findall(r"^#include <((?!vulkan/|spirv).+\.h)>", text, re.M):
                faults.append(f"{source}: error: only {SYSTEM_FILE} may include <{header}>")
        for header in re.findall(r'^#include "(.+)"', text, re.M):
            used = find_layer(header)
            if used and LAYERS.index(used) > LAYERS.index(own):
                faults.append(f"{source}: error: {own} may not include {header}, "
                              f"as {used} comes later")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]))) or None)
