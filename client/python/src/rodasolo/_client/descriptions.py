"""Reads the robot descriptions of a scenario, so that the server gets only plain URDF."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from rodasolo import v1
from rodasolo._dialect import compose, entries, find_field, is_absent, text_of, write_flow
from rodasolo._errors import RodasoloError
from rodasolo._files import is_file
from rodasolo._urdf.description import Description, Request, is_xacro, read_description

READING_KEYS = ("xacro_args", "package_paths", "skip_packages")

# Returns the local file or folder that a scenario's path stands for, if there is one.
Locate = Callable[[str], Path | None]
# Makes a description available to the server, and returns the path that the scenario should use.
Stage = Callable[[Description], str]


class DescriptionRewriter:
    """Replaces `urdf` in each rover that the server cannot read as it is, and drops READING_KEYS.

    A rover whose keys are malformed is left alone, for the server to refuse.

    Args:
        locate: Finds the local files.
        stage: Gives the new paths.
        finds_meshes: Whether the server can itself find the meshes of plain URDF.
        null: The value of an argument that is given as JSON's null.

    Attributes:
        warnings: What the expansions left out.
    """

    def __init__(self, locate: Locate, stage: Stage, *, finds_meshes: bool, null: str) -> None:
        self.warnings: list[str] = []
        self._locate, self._stage = locate, stage
        self._finds_meshes, self._null = finds_meshes, null
        self._staged: dict[Request, str | None] = {}

    def rewrite(self, source: v1.ScenarioSource) -> None:
        """Changes the source in place. Line numbers are preserved for error messages."""
        if source.HasField("scenario"):
            self._rewrite_message(source.scenario)
        elif "urdf" in source.text:
            self._rewrite_text(source)

    def _rewrite_message(self, scenario: v1.Scenario) -> None:
        for index, rover in enumerate(scenario.rovers):
            keys = dict(rover.xacro_args), list(rover.package_paths), list(rover.skip_packages)
            if name := self._new_path(f"rovers[{index}]", rover.urdf, *keys):
                rover.urdf = name
                for key in READING_KEYS:
                    rover.ClearField(key)  # type: ignore[arg-type]

    def _rewrite_text(self, source: v1.ScenarioSource) -> None:
        root = compose(source.text)
        rovers = _fields(root, v1.Scenario.DESCRIPTOR).get("rovers")
        items = rovers.value if isinstance(rovers, yaml.SequenceNode) else []
        # One rover may merge another's keys, so each is changed in a copy of its own.
        own = [
            yaml.MappingNode(r.tag, entries(r), r.start_mark, r.end_mark)
            if isinstance(r, yaml.MappingNode)
            else r
            for r in items
        ]
        is_changed = False
        for index, rover in enumerate(own):
            fields = _fields(rover, v1.Rover.DESCRIPTOR)
            try:
                urdf = fields["urdf"]
                keys = (
                    self._arguments(fields.get("xacro_args")),
                    _texts(fields.get("package_paths")),
                    _texts(fields.get("skip_packages")),
                )
                written = "" if _is_absent(urdf) else _text(urdf)
            except (KeyError, TypeError):
                continue
            place = _place(source, urdf.start_mark.line + 1) + f"rovers[{index}]"
            if name := self._new_path(place, written, *keys):
                new = yaml.ScalarNode(urdf.tag, name, urdf.start_mark, urdf.end_mark, style='"')
                rover.value = [
                    (key, new if key.value == "urdf" else value)
                    for key, value in rover.value
                    if _field_name(v1.Rover.DESCRIPTOR, key) not in READING_KEYS
                ]
                is_changed = True
        if is_changed:
            items[:] = own
            source.text = write_flow(root)

    def _arguments(self, node: Any) -> dict[str, str]:
        if _is_absent(node) or node.value == []:
            return {}
        if not isinstance(node, yaml.MappingNode):
            raise TypeError
        pairs = entries(node)
        arguments = {
            _text(key): self._null
            if (value.value, value.style or "") == ("null", "")
            else _text(value)
            for key, value in pairs
        }
        is_split_number = any(name.isdecimal() for name in arguments)  # As in {radius: 0,1}.
        if len(arguments) < len(pairs) or is_split_number or set(":=") & set("".join(arguments)):
            raise TypeError
        return arguments

    def _new_path(
        self, place: str, urdf: str, arguments: dict[str, str], paths: list[str], skip: list[str]
    ) -> str | None:
        if not urdf or not (file := self._locate(urdf)):
            return None
        folders = [Path(os.path.abspath(self._locate(each) or each)) for each in paths]  # noqa: PTH100
        file = file.parent.resolve() / file.name
        request = Request(file, tuple(sorted(arguments.items())), tuple(folders), tuple(skip))
        if request not in self._staged:
            self._staged[request] = None
            # Otherwise it is uploaded like any file, with the sidecar files of its extension.
            is_special = bool(paths) or file.suffix.lower() != ".urdf"
            if (is_special and not self._finds_meshes and is_file(file)) or is_xacro(file):
                try:
                    description = read_description(request)
                except RodasoloError as error:
                    raise type(error)(f"{place}.urdf: {error}") from None
                self.warnings += [w for w in description.warnings if w not in self.warnings]
                self._staged[request] = self._stage(description)
        return self._staged[request]


def _place(source: v1.ScenarioSource, line: int) -> str:
    """Starts an error as the server would."""
    if source.path:
        return f"{source.path}:{line}: "
    return "" if source.text.startswith('{"') and "\n" not in source.text else f"line {line}: "


def _field_name(message: Any, key: Any) -> str:
    field = find_field(message, str(key.value))
    return str(field.name) if field else ""


def _fields(node: Any, message: Any) -> dict[str, Any]:
    """Returns a mapping's values by their fields' names; none if it repeats a field."""
    pairs = entries(node) if isinstance(node, yaml.MappingNode) else []
    named = [(name, value) for key, value in pairs if (name := _field_name(message, key))]
    return dict(named) if len(dict(named)) == len(named) else {}


def _is_absent(node: Any) -> bool:
    if isinstance(node, yaml.ScalarNode):
        return is_absent(node.value, quoted=bool(node.style))
    return node is None


def _text(node: Any) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise TypeError
    return text_of(node)


def _texts(node: Any) -> list[str]:
    if _is_absent(node):
        return []
    if not isinstance(node, yaml.SequenceNode):
        raise TypeError
    return [_text(item) for item in node.value]
