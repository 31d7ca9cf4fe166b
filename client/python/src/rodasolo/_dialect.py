"""What this package needs to know about the YAML dialect of scenario files.

The server parses and validates scenarios. The client reads one only to find the files that it
names, and a sweep only to change its values. Scalars therefore stay text, and everything about a
field comes from its descriptor and from the options in rules.proto.
"""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any

import yaml

from rodasolo.v1.rules_pb2 import list_form, rule

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_IN_SMART_QUOTES = re.compile("^[“”„\u2018\u2019](.*)[“”„\u2018\u2019]$")
_PLAIN_IN_FLOW = re.compile(r"(?:-?[^\s,:#?\[\]{}-][^\s,:#?\[\]{}]*)?")


def compose(text: str) -> Any:
    """Returns the root node; None if the text is empty, or has an error for the server."""
    try:
        return yaml.compose(text, _LOADER)
    except (yaml.YAMLError, RecursionError):
        return None


def text_of(scalar: Any) -> str:
    """Returns a scalar's text, without the typographic quotes that YAML would keep."""
    return str(scalar.value) if scalar.style else _IN_SMART_QUOTES.sub(r"\1", scalar.value)


def write_flow(root: Any) -> str:
    """Writes composed nodes in flow style, each on the line that it came from."""
    parts: list[str] = []
    starts: dict[int, int] = {}  # Each collection's index in `parts`, where its anchor would go.
    line = 0

    def write(node: Any, *, may_break: bool = True) -> None:
        nonlocal line
        if may_break and node.start_mark.line > line:
            parts.append("\n" * (node.start_mark.line - line) + " ")
            line = node.start_mark.line
        if isinstance(node, yaml.ScalarNode):
            is_plain = not node.style and _PLAIN_IN_FLOW.fullmatch(node.value)
            parts.append(node.value if is_plain else json.dumps(text_of(node), ensure_ascii=False))
            return
        if (start := starts.get(id(node))) is not None:
            parts[start] = f"&n{start} "
            parts.append(f"*n{start} ")
            return
        starts[id(node)] = len(parts)
        is_list = isinstance(node, yaml.SequenceNode)
        parts.extend(["", "[" if is_list else "{"])
        end = None
        for item in node.value:
            first, last = (item, item) if is_list else item
            if end is not None:
                # The server recognises a decimal comma by the lack of a space after it.
                parts.append("," if first.start_mark.index == end + 1 else ", ")
            write(first)
            if not is_list:
                parts.append(": ")
                write(last, may_break=last.value != "")
            end = last.end_mark.index
        parts.append("]" if is_list else "}")

    write(root)
    return "".join(parts)


def is_absent(text: str, *, quoted: bool) -> bool:
    """Whether a scalar means that its key is not given: it is blank, `null` or `none`."""
    return not quoted and text.lower() in ("", "~", "null", "none")


def entries(mapping: yaml.MappingNode) -> list[tuple[Any, Any]]:
    """Returns a mapping's key and value nodes: its own, then those that `<<` merges in.

    A key that the mapping itself repeats is returned each time, so that the caller can report it.
    """
    result: list[tuple[Any, Any]] = []
    pending, visited = [mapping], set()
    while pending:
        source = pending.pop()
        if id(source) in visited:
            continue
        visited.add(id(source))
        present = {str(key.value) for key, _ in result}
        merged: list[yaml.MappingNode] = []
        for key, value in source.value:
            items = value.value if isinstance(value, yaml.SequenceNode) else [value]
            if key.value == "<<" and all(isinstance(item, yaml.MappingNode) for item in items):
                merged += items
            elif str(key.value) not in present:
                result.append((key, value))
        pending += reversed(merged)
    return result


def resolve_path(folder: Path, written: str) -> Path:
    """Returns what a path in a scenario names. It may have backslashes, or start at ~."""
    portable = folder / os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111
    exists = os.path.exists  # Unlike pathlib's, it never raises.
    return portable if not exists(folder / written) and exists(portable) else folder / written


def find_field(message: Any, key: str) -> Any:
    """Returns the field that a key names, in snake_case or camelCase, or None."""
    return message.fields_by_name.get(key) or message.fields_by_camelcase_name.get(key)


def is_file_field(field: Any) -> bool:
    """Whether a field holds the path of a file or a folder, or a list of such paths."""
    return bool(field.GetOptions().Extensions[rule].path)


def is_map(field: Any) -> bool:
    """Whether a field maps names of the user's choice to text."""
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def unit_of(field: Any) -> str:
    """Returns a field's unit, or an empty string."""
    return str(field.GetOptions().Extensions[rule].unit)


def is_vector(message: Any) -> bool:
    """Whether a message may be written as a list of its fields, such as `[x, y, z]`."""
    return message is not None and message.GetOptions().Extensions[list_form] > 0
