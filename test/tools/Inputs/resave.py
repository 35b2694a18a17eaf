"""Runs a command on a text file as Windows saves it. The file's name replaces {}."""

import pathlib
import subprocess
import sys

text = pathlib.Path(sys.argv[1]).read_text()
copy, output = pathlib.Path("my café/the file"), pathlib.Path("out")
copy.parent.mkdir(exist_ok=True)


def run(content):
    copy.write_bytes(content)
    output.unlink(missing_ok=True)
    done = subprocess.run([word.replace("{}", str(copy)) for word in sys.argv[2:]],
                          capture_output=True, text=True)
    return output.read_bytes() if done.returncode == 0 else done.stderr


clean = run(text.encode())
assert isinstance(clean, bytes), clean
windows = "\r\n" + text.replace("\n", "\r\n\r\n")
assert run(windows.encode()) == clean
assert run(windows.encode("utf-8-sig")) == clean
wide = run(windows.encode("utf-16"))
assert wide == clean or "UTF-16" in wide, wide
