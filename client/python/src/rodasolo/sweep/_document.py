"""YAML as a tree that remembers where each value was written.

Scalars stay text, so that the server reads them by the rules of any scenario file.
"""

from __future__ import annotations

import difflib
import itertools
import json
import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from rodasolo._dialect import entries, is_absent
from rodasolo._errors import InvalidInputError
from rodasolo._files import read_text

# Characters that word processors substitute for spaces, quotes and minus signs. YAML takes them for
# ordinary text, so the value would be wrong, or be rejected for a reason that the user cannot see.
_LOOK_ALIKE = re.compile("\xa0|^[“”„\u2018\u2019−\u2013]")


@dataclass(frozen=True)
class Node:
    """A YAML node with its source location: a scalar's text, a list, or a mapping."""

    value: str | list[Node] | dict[str, Node]
    location: str  # "file:line", of its key if it has one.
    quoted: bool = False

    @property
    def absent(self) -> bool:
        """Whether it is blank, `null` or `none`."""
        return isinstance(self.value, str) and is_absent(self.value, quoted=self.quoted)

    def error_at(self, message: str) -> InvalidInputError:
        """Returns an error that starts with this node's file and line."""
        return InvalidInputError(f"{self.location}: {message}")

    def fields(self, name: str, known: Collection[str] | None = None) -> dict[str, Node]:
        """Returns its mapping, whose keys must be in `known`. Errors call it `name`."""
        if self.absent:
            return {}
        if not isinstance(self.value, dict):
            raise self.error_at(
                f"{name} is {self.summary()}; it must hold keys, each as key: value"
            )
        for key, node in self.value.items():
            if known is not None and key not in known:
                raise node.error_at(f'unknown key "{key}" in {name}; {suggest(key, known)}')
        return self.value

    def items(self, name: str) -> list[Node]:
        """Returns its list, which must not be empty."""
        if not isinstance(self.value, list) or not self.value:
            raise self.error_at(f"{name} is {self.summary()}; it must be a list, such as [a, b]")
        return self.value

    def text(self, name: str) -> str:
        """Its text."""
        if not isinstance(self.value, str) or not self.value:
            raise self.error_at(f"{name} is {self.summary()}; it must be text")
        return self.value

    def as_number(self) -> int | float | None:
        """Its value, if it is a finite number."""
        if isinstance(self.value, str):
            for kind in (int, float):
                try:
                    number: int | float = kind(self.value)
                    return number if math.isfinite(number) else None
                except (ValueError, OverflowError):
                    continue
        return None

    def number(self, name: str, *, minimum: float = -math.inf) -> int | float:
        """Its value, which must be a finite number."""
        if (number := self.as_number()) is None:
            raise self.error_at(
                f"{name} is {self.summary()}; it must be a number, with a decimal point and no unit"
            )
        if number < minimum:
            raise self.error_at(f"{name} is {self.value}; it must be at least {minimum:g}")
        return number

    def integer(self, name: str, *, minimum: float = -math.inf) -> int:
        """Its value, which must be a whole number."""
        if (number := self.number(name, minimum=minimum)) != int(number):
            raise self.error_at(f"{name} is {self.value}; it must be a whole number")
        return int(number)

    def to_python(self) -> Any:
        """Converts it to strings, lists and dicts."""
        if isinstance(self.value, dict):
            return {key: node.to_python() for key, node in self.value.items()}
        return (
            self.value if isinstance(self.value, str) else [node.to_python() for node in self.value]
        )

    def label(self) -> str:
        """Formats it on one line."""
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, list):
            return "[" + ", ".join(node.label() for node in self.value) + "]"
        return "{" + ", ".join(f"{key}: {node.label()}" for key, node in self.value.items()) + "}"

    def summary(self) -> str:
        """Formats it for an error message, abbreviated."""
        label = self.label()
        return f'"{label[:60]}{"..." if label[60:] else ""}"' if label else "empty"


def suggest(word: str, names: Collection[str]) -> str:
    """Returns the hint for a mistyped name: the nearest name, or all of them."""
    near = difflib.get_close_matches(word.lower(), names, n=1)
    near = near or [name for name in names if len(word) > 2 and word.lower() in name]
    return f"did you mean {near[0]}?" if near else f"the choices are {', '.join(names)}"


def read_document(path: Path) -> Node:
    """Parses a YAML or JSON file."""
    text = read_text(path)
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        return Node("", f"{path}:1") if root is None else _convert(root, path, root.start_mark.line)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = ""
        if "\xa0" in text:
            hint = "; replace the file's non-breaking spaces with ordinary ones"
        elif "'\\t'" in str(error.problem):
            hint = "; use spaces, not tabs"
        elif "got '['" in str(error.problem):
            hint = '; inside { }, put quotes round a key such as "rovers[0].name"'
        message = ", ".join(filter(None, [error.context, error.problem]))
        raise InvalidInputError(f"{path}:{line}: this is not YAML: {message}{hint}") from None
    except yaml.YAMLError:
        raise InvalidInputError(f"{path} has control characters; save it as UTF-8 text") from None
    except RecursionError:
        raise InvalidInputError(f"{path}: an alias is inside its own anchor") from None


def write_document(root: Node) -> tuple[str, list[str]]:
    """Returns YAML with one value a line, and the source location of each line."""
    lines = list(_lines(root, "")) if root.value else []
    return "".join(f"{line}\n" for line, _ in lines), [location for _, location in lines]


def _convert(node: Any, path: Path, line: int) -> Node:
    location = f"{path}:{line + 1}"
    if isinstance(node, yaml.ScalarNode):
        if not node.style and (found := _LOOK_ALIKE.search(node.value)):
            raise InvalidInputError(
                f"{path}:{node.start_mark.line + 1}: {node.value} has a typographic character "
                f"({unicodedata.name(found[0]).lower()}); type a plain space, quote or hyphen, or "
                "put the whole value in plain quotes"
            )
        return Node(node.value, location, quoted=bool(node.style))
    if isinstance(node, yaml.SequenceNode):
        _check_decimal_commas(node.value, location)
        return Node([_convert(item, path, item.start_mark.line) for item in node.value], location)
    fields: dict[str, Node] = {}
    for key, value in entries(node):
        entry = _convert(value, path, key.start_mark.line)
        name = _convert(key, path, key.start_mark.line).text("a key")
        if name in fields:
            raise entry.error_at(
                f"{name} is given twice, first at {fields[name].location}; keep one"
            )
        fields[name] = entry
    return Node(fields, location)


def _check_decimal_commas(items: list[Any], location: str) -> None:
    """Rejects [0,5, 1,5], which YAML would silently read as four numbers."""
    pairs = [(a, b) for a, b in itertools.pairwise(items) if a.end_mark.line == b.start_mark.line]
    unspaced = [(a, b) for a, b in pairs if b.start_mark.index == a.end_mark.index + 1]
    if len(unspaced) < len(pairs):
        for a, b in unspaced:
            if re.fullmatch(r"-?\d+,\d+", number := f"{a.value},{b.value}"):
                raise InvalidInputError(
                    f"{location}: {number} has a comma inside a number; write a decimal point, "
                    "or a space after a comma between numbers"
                )


def _lines(node: Node, indent: str) -> Iterator[tuple[str, str]]:
    assert not isinstance(node.value, str)
    if isinstance(node.value, dict):
        entries = [(f"{key}:", each) for key, each in node.value.items()]
    else:
        entries = [("-", each) for each in node.value]
    for prefix, each in entries:
        if isinstance(each.value, str) or not each.value:
            yield f"{indent}{prefix} {_scalar(each)}".rstrip(), each.location
        else:
            yield indent + prefix, each.location
            yield from _lines(each, indent + "  ")


def _scalar(node: Node) -> str:
    if isinstance(node.value, str) and not re.fullmatch(r"(-?[\w.+~][\w.+-]*)?", node.value):
        node = replace(node, quoted=True)
    return json.dumps(node.value, ensure_ascii=False) if node.quoted else node.label()
