"""Checks that each relative link in the manual leads to a file, and to a heading if it names one.

Also checks that the README lists every page.
"""

import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parents[3]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


pages = sorted(ROOT.glob("docs/*.md"))
readme = ROOT / "README.md"
mistakes = [f"README.md does not list {page.name}" for page in pages
            if f"(docs/{page.name})" not in readme.read_text()]
for page in [readme, ROOT / "CHANGELOG.md", *pages]:
    for link in re.findall(r"\]\((?!https:)([^)]*)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            mistakes.append(f"{page.name}: {link} leads nowhere")
sys.exit("\n".join(mistakes) or None)
