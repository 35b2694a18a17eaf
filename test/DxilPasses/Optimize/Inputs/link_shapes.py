"""Links each shape at a small size, with --check."""

import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[4] / "utils"))
from benchmarks import shapes  # noqa: E402

SIZES = {shapes.early_exits: 300, shapes.unrolled_trips: 300, shapes.nested_loops: 2}

for shape in shapes.SHAPES:
    program, inputs = shape(SIZES.get(shape, 5)), []
    for text in shapes.entry_library(program), *map(shapes.plain_library, program.libraries):
        inputs.append(f"{sys.argv[1]}/{shape.__name__}{len(inputs)}.dxil")
        subprocess.run(["dxopt", "-", "--emit=container", f"-o={inputs[-1]}"], input=text.encode(),
                       check=True)
    subprocess.run(["dxlink", "-T", "cs_6_10", "-E", "main", *inputs, "--check"], check=True)
