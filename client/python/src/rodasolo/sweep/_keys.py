"""Parses and sets key paths such as `rovers[0].wheels[fl].radius`, using protobuf descriptors."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from rodasolo import v1
from rodasolo._dialect import find_field, is_file_field, is_map, is_vector
from rodasolo.sweep._document import Node, suggest

_PART = re.compile(r"([^.\[\]]+)(?:\[([^\]]+)\])?(?:\.(?!$)|$)")
_INTEGER_TYPES = (FieldDescriptor.CPPTYPE_UINT32, FieldDescriptor.CPPTYPE_UINT64)
_REAL_TYPES = (FieldDescriptor.CPPTYPE_DOUBLE, FieldDescriptor.CPPTYPE_FLOAT)
# Lists whose items change those of the same name in a preset or a URDF file.
_BY_NAME = ("rodasolo.v1.Rover.wheels", "rodasolo.v1.Rover.links")

FileResolver = Callable[[Node], Node]


@dataclass(frozen=True)
class Key:
    """A path into a scenario."""

    text: str  # As it was written.
    location: str
    steps: tuple[Any, ...]  # A field's descriptor; a map's key; or an item's index, name or "*".

    @staticmethod
    def parse(text: str, at: Node) -> Key:
        """Parses a key path, and checks each name in it."""
        steps: list[Any] = []
        message: Any = v1.Scenario.DESCRIPTOR
        position = 0
        while position < len(text):
            if not (part := _PART.match(text, position)):
                raise at.error_at(f'"{text}" is not a key; write one like rovers[0].chassis.mass')
            above, (name, item) = text[:position].rstrip("."), part.groups()
            if steps and _is_map(steps[-1]) and not item:
                steps.append(name)
                message, position = None, part.end()
                continue
            if steps and _is_list(steps[-1]):
                raise at.error_at(f"{above} is a list; say which item, as in {above}[0]")
            if message is None:
                raise at.error_at(f'{above} is one value, and has no key "{name}"')
            steps.append(field := _field(message, name, above, at))
            message = field.message_type
            if item and is_map(field):
                steps.append(item)
                message = None
            elif item and field.is_repeated:
                steps.append(int(item) if item.isdecimal() else item)
            elif item and is_vector(message) and item in map(str, range(len(message.fields))):
                steps.append(message.fields[int(item)])
                message = None
            elif item:
                raise at.error_at(f"{text[: part.end(1)]} has no item [{item}]")
            position = part.end()
        return Key(text, at.location, tuple(steps))

    @property
    def field(self) -> Any:
        """The descriptor of its last field."""
        return next(step for step in reversed(self.steps) if not isinstance(step, int | str))

    @property
    def is_integer(self) -> bool:
        """Whether it takes a whole number."""
        return self.field.cpp_type in _INTEGER_TYPES and not _is_list(self.steps[-1])

    @property
    def is_text_of_map(self) -> bool:
        """Whether it is a value of a map, which may be a number or any other text."""
        return is_map(self.field) and isinstance(self.steps[-1], str)

    @property
    def is_number(self) -> bool:
        """Whether it takes a number."""
        return (
            self.is_integer
            or self.is_text_of_map
            or (self.field.cpp_type in _REAL_TYPES and not _is_list(self.steps[-1]))
        )

    def check(self, value: Node, resolve_file: FileResolver) -> Node:
        """Like `check_scenario`, for a value of this key."""
        return _check(value, self.field, self.text, resolve_file)

    def set(self, scenario: Node, value: Node) -> Node:
        """Returns a copy of the scenario with this key set to a value."""
        return self._set(scenario, 0, value)

    def _set(self, node: Node, depth: int, value: Node) -> Node:
        if depth == len(self.steps):
            return value
        step, blank = self.steps[depth], Node("", self.location)
        if isinstance(step, str) and _is_map(self.steps[depth - 1]):
            return replace(node, value={**node.fields(self.field.name), step: value})
        if isinstance(step, int | str):
            items, chosen = self._choose(node, self.steps[depth - 1], step)
            for index in chosen:
                items[index] = self._set(items[index], depth + 1, value)
            return replace(node, value=items, quoted=False)
        if is_vector(step.containing_type) and node.absent:
            name = self.steps[depth - 1].name  # Its other parts would silently become 0.
            raise blank.error_at(
                f"{self.text} is a part of {name}; give all of {name} in the scenario"
            )
        if is_vector(step.containing_type) and isinstance(node.value, list):
            names = [field.name for field in step.containing_type.fields]
            if len(node.value) > len(names):
                raise node.error_at(f"{node.summary()} has more than {len(names)} numbers")
            node = replace(node, value=dict(zip(names, node.value, strict=False)))
        fields = dict(node.fields(f"what holds {self.text}"))
        fields[step.name] = self._set(fields.get(step.name, blank), depth + 1, value)
        return replace(node, value=fields)

    def _choose(self, node: Node, field: Any, item: int | str) -> tuple[list[Node], list[int]]:
        """Returns a list's items, and the indices that `item` selects."""
        here = Node({}, self.location)
        items = [] if node.absent or node.value == [] else list(node.items(field.name))
        if not items and item in (0, "*") and field.name in ("rovers", "commands"):
            items = [here]
        names = [_name_of(each) for each in items]
        if item == "*" and field.full_name in _BY_NAME and not items:
            raise here.error_at(f"{self.text}: the scenario lists no {field.name}; use every_wheel")
        if chosen := [i for i, name in enumerate(names) if item in ("*", i, name)]:
            return items, chosen
        if isinstance(item, str) and field.full_name in _BY_NAME:
            named = Node({"name": Node(item, self.location, quoted=True)}, self.location)
            return [*items, named], [len(items)]
        choices = [f"[{name or index}]" for index, name in enumerate(names)]
        hint = suggest(f"[{item}]", choices) if choices else "it has none"
        if field.full_name in _BY_NAME:
            hint += f"; give those of a preset or a URDF by name, as in {field.name}[NAME]"
        raise here.error_at(f"{self.text}: the scenario's {field.name} have no [{item}]; {hint}")


def check_scenario(scenario: Node, resolve_file: FileResolver) -> Node:
    """Rejects unknown keys, and passes each file path through `resolve_file`."""
    scenario.fields("the scenario")
    return _check_keys(scenario, v1.Scenario.DESCRIPTOR, "", resolve_file)


def _check(node: Node, field: Any, path: str, resolve_file: FileResolver) -> Node:
    if isinstance(node.value, str):
        is_file = is_file_field(field) and node.value and not node.absent
        return resolve_file(node) if is_file else node
    if is_file_field(field) and field.is_repeated and isinstance(node.value, list):
        return replace(node, value=[_check(each, field, path, resolve_file) for each in node.value])
    if field.message_type is None or is_map(field):
        return node
    if isinstance(node.value, dict):
        return _check_keys(node, field.message_type, path, resolve_file)
    items = [_check(each, field, f"{path}[{i}]", resolve_file) for i, each in enumerate(node.value)]
    return replace(node, value=items)


def _check_keys(node: Node, message: Any, path: str, resolve_file: FileResolver) -> Node:
    fields: dict[str, Node] = {}
    for name, value in node.fields(path).items():
        field = _field(message, name, path, value)
        if field.name in fields:
            raise value.error_at(f"{field.name} is given twice; keep one")
        fields[field.name] = _check(value, field, f"{path}.{name}".lstrip("."), resolve_file)
    return replace(node, value=fields)


def _field(message: Any, name: str, path: str, at: Node) -> Any:
    if field := find_field(message, name):
        return field
    hint = suggest(name, list(message.fields_by_name))
    raise at.error_at(f'unknown key "{name}" in {path or "the scenario"}; {hint}')


def _is_list(step: Any) -> bool:
    return not isinstance(step, int | str) and step.is_repeated and not is_map(step)


def _is_map(step: Any) -> bool:
    return not isinstance(step, int | str) and is_map(step)


def _name_of(item: Node) -> str:
    fields = item.value if isinstance(item.value, dict) else {}
    name = fields.get("name") or fields.get("preset")
    return name.label() if name else ""
