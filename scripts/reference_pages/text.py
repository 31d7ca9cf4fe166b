"""Comments, numbers and rules as Markdown."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

NOTICE = "<!-- Generated from proto/rodasolo/v1 by ./dev format. Edit the .proto files. -->"

# A comment's code spans; or a word that can only be a name, since it has an underscore.
_CODE = re.compile(r"(`[^`]*`|(?<![\w.])(?:[a-z]+\.)*[a-zA-Z]\w*_\w+)")


def prose(comment: str) -> str:
    """A comment on one line, with names as code and nothing else taken for Markdown."""
    parts = _CODE.split(" ".join(comment.split()))
    parts[0::2] = [re.sub(r"([*_<\[\\])", r"\\\1", text) for text in parts[0::2]]
    parts[1::2] = [f"`{code.strip('`')}`" for code in parts[1::2]]
    return "".join(parts)


def paragraphs(comment: str) -> str:
    """A comment of any length. Its indented lines are laid out by hand, and stay so."""
    parts = re.split(r"((?:^   .*\n)+)", comment, flags=re.MULTILINE)
    parts[0::2] = ["\n\n".join(map(prose, text.strip().split("\n\n"))) for text in parts[0::2]]
    parts[1::2] = [textwrap.indent(textwrap.dedent(text), "    ").rstrip() for text in parts[1::2]]
    return "\n\n".join(filter(None, parts))


def has_layout(comment: str) -> bool:
    """Whether a comment has indented lines, which no table's cell can hold."""
    return "\n   " in comment


def number(value: float) -> str:
    """As YAML reads it, and as short as it is clear: 0.001, 60000, 1e6, 2e-5."""
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:g}" if value % 1000 == 0 else f"{value:.10g}")


def bounds(rule: Any) -> str:
    """The range and the unit of a FieldRule, in words."""
    limits = {
        name: number(getattr(rule, name))
        for name in ("above", "at_least", "below", "at_most")
        if rule.HasField(name)
    }
    if limits.keys() == {"at_least", "at_most"}:
        span = " to ".join(limits.values())
    else:
        span = ", ".join(f"{name.replace('_', ' ')} {limit}" for name, limit in limits.items())
    return f"{span} {rule.unit}".strip()


def either(choices: Sequence[str]) -> str:
    """Joins choices as "A, B or C"."""
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Returns a Markdown table, without the columns that are empty in every row."""
    body = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    kept = [i for i in range(len(head)) if any(row[i] for row in body)]
    lines = [head, ["---"] * len(head), *body]
    return "\n".join("| " + " | ".join(line[i] for i in kept) + " |" for line in lines)


def anchor(heading: str) -> str:
    """The fragment that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
