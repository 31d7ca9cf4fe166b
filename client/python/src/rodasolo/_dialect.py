"""What this package needs to know about the YAML dialect of scenario files.

The server parses and validates scenarios. The client reads one only to find the files that it
names, and a sweep only to change its values. Scalars therefore stay text, and everything about a
field comes from its descriptor and from the options in rules.proto.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import yaml

from rodasolo._files import is_file
from rodasolo.v1.rules_pb2 import list_form, rule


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
    """Returns the file that a path in a scenario names. It may have backslashes, or start at ~."""
    portable = folder / os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111
    return portable if not is_file(folder / written) and is_file(portable) else folder / written


def find_field(message: Any, key: str) -> Any:
    """Returns the field that a key names, in snake_case or camelCase, or None."""
    return message.fields_by_name.get(key) or message.fields_by_camelcase_name.get(key)


def is_file_field(field: Any) -> bool:
    """Whether a field holds the path of a file."""
    return bool(field.GetOptions().Extensions[rule].path)


def unit_of(field: Any) -> str:
    """Returns a field's unit, or an empty string."""
    return str(field.GetOptions().Extensions[rule].unit)


def is_vector(message: Any) -> bool:
    """Whether a message may be written as a list of its fields, such as `[x, y, z]`."""
    return message is not None and message.GetOptions().Extensions[list_form] > 0
