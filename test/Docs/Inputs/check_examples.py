"""Checks that the before-and-after examples of a page are what the programs print.

An example is a ```sh block with one command, which runs in the root of the checkout, and
directly after it one of these:

```diff   The lines without `+` are from the input, and those without `-` from the output. For a
          container, the input is what dxopt prints of it with the command's last word alone.
```text   The command fails, and these are its messages.

The lines must follow each other as shown. `...` stands for any text within a line, and for any
number of lines when it stands alone. Spacing, blank lines and comments after code do not count.
"""

import pathlib
import re
import shlex
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[3]
EXAMPLE = re.compile(r"^```sh\n([^`]*)```\n\n```(diff|text)\n([^`]*)```", re.M)


def tidy(lines):
    lines = (" ".join(re.sub(r"(?<=\S)\s+; .*", "", line).split()) for line in lines)
    return [line for line in lines if line]


def shows(excerpt, text):
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in tidy(excerpt))
    return re.search("^" + pattern, "\n".join(tidy(text.splitlines())) + "\n", re.M) is not None


def run(words):
    return subprocess.run(words, cwd=ROOT, capture_output=True, text=True)


def text_before(words):
    source = next(word for word in words[1:] if (ROOT / word).is_file())
    if source.endswith(".dxil"):
        return run(["dxopt", source, words[-1]]).stdout
    return (ROOT / source).read_text()


def find_mistake(command, kind, lines):
    words = shlex.split(command.replace("\\\n", ""))
    result = run(words)
    if kind == "text":
        if result.returncode == 1 and shows(lines, result.stderr):
            return None
        return f"it exits with {result.returncode}, and says:\n{result.stderr}"
    if result.returncode != 0:
        return f"it fails:\n{result.stderr}"

    before, after = text_before(words), result.stdout
    old = [line[1:] for line in lines if not line.startswith("+")]
    new = [line[1:] for line in lines if not line.startswith("-")]
    if not shows(old, before):
        return f"the input is:\n{before}"
    if not shows(new, after):
        return f"the output is:\n{after}"
    if shows(old, after) or shows(new, before):
        return "one side fits both the input and the output; show more lines around the change"
    return None


def main():
    failed = False
    for page in sys.argv[1:]:
        text = pathlib.Path(page).read_text()
        examples = EXAMPLE.findall(text)
        if sum(kind == "diff" for _, kind, _ in examples) != text.count("```diff"):
            sys.exit(f"{page}: a diff block does not directly follow its command")
        for command, kind, block in examples:
            mistake = find_mistake(command, kind, block.splitlines())
            if mistake:
                print(f"{page}: wrong example for {command}{mistake}", file=sys.stderr)
                failed = True
    sys.exit(failed)


main()
