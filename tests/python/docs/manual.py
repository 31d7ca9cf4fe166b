"""The manual's pages, parsed. docs/contributing.md lists the marks that a block may have."""

import re
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from support import ROOT

PAGES = ["README.md", *sorted(str(p.relative_to(ROOT)) for p in ROOT.glob("docs/**/*.md"))]
MARKS = {"not run", "excerpt of", "file", "given", "continues", "fails"}


@dataclass
class Block:
    where: str
    language: str
    text: str
    marks: list[tuple[str, str]]

    def marked(self, name):
        """The values of the block's marks that have this name."""
        return [value for mark, value in self.marks if mark == name]


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text())


def blocks(page):
    """Each fenced block, with the marks in the comments directly above it."""
    marks = []
    for token in tokens(page):
        if token.type == "html_block":
            marks += re.findall(r"<!-- ([a-z ]+?)(?:: (.+?))? -->", token.content)
            continue
        if token.type == "fence":
            yield Block(f"{page}:{token.map[0] + 1}", token.info, token.content, marks)
        else:
            assert not marks, f"{page}: {marks} is not above a block"
        marks = []


def links(page):
    """The target of each link and image."""
    for token in tokens(page):
        for child in token.children or []:
            if target := child.attrs.get("href") or child.attrs.get("src"):
                yield target


def anchors(page):
    """The URL fragment that GitHub gives each heading of the page."""
    found = []
    for token, inside in zip(tokens(page), tokens(page)[1:], strict=False):
        if token.type == "heading_open":
            words = "".join(child.content for child in inside.children).lower()
            found.append(re.sub(r"[^\w\- ]", "", words).replace(" ", "-"))
    return found
