"""Builds request messages from Python values: scenarios, soils and commands."""

import difflib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import numpy as np
from google.protobuf.message import Message

from rodasolo import v1
from rodasolo._errors import InvalidInputError
from rodasolo._files import read_text

AnyMessage = TypeVar("AnyMessage", bound=Message)

# A file's path, YAML or JSON text, or the same keys as a dict.
Document = str | os.PathLike[str] | Mapping[str, Any]


class Command(TypedDict, total=False):
    """The keywords of a command, as `v1.Command` defines them."""

    brake: float
    wheel_speed: float
    torque: float
    speed: float
    yaw_rate: float
    side_speed: float
    throttle: float
    steer: float
    wheels: Sequence[Mapping[str, Any] | v1.WheelCommand]
    joints: Sequence[Mapping[str, Any] | v1.JointCommand]


def build(message_type: type[AnyMessage], **fields: Any) -> AnyMessage:
    """Builds a message from keywords. Unlike protobuf's constructor, an error names the field."""
    try:
        return message_type(**fields)
    except (TypeError, ValueError) as error:
        problem = str(error)
    known = list(message_type.DESCRIPTOR.fields_by_name)
    for name, value in fields.items():
        if name not in known:
            matches = difflib.get_close_matches(name, known, n=1)
            hint = f"did you mean {matches[0]}?" if matches else f"it has {', '.join(known)}"
            raise InvalidInputError(f"a {message_type.__name__} has no {name}; {hint}")
        try:
            message_type(**{name: value})
        except (TypeError, ValueError) as error:
            raise InvalidInputError(f"{name} cannot be {value!r}: {error}") from None
    raise InvalidInputError(problem)


def to_command_message(command: Command | v1.Command) -> v1.Command:
    """Converts a command to its protobuf message."""
    return command if isinstance(command, v1.Command) else build(v1.Command, **command)


def rover_commands(
    rover: str, command: Command, commands: Mapping[str, Command | v1.Command] | None
) -> list[v1.RoverCommand]:
    """Lists the keywords' command first, so that those for named rovers override it."""
    pairs: list[tuple[str, Command | v1.Command]] = [(rover, command)] if command else []
    pairs += (commands or {}).items()
    return [
        build(v1.RoverCommand, rover=name, command=to_command_message(each)) for name, each in pairs
    ]


def scenario_source(scenario: Document | v1.Scenario | None) -> v1.ScenarioSource:
    """Converts a scenario. All forms but the message are sent as text for the server to parse."""
    if scenario is None or isinstance(scenario, v1.Scenario):
        return v1.ScenarioSource(scenario=scenario)
    if isinstance(scenario, Mapping):
        return v1.ScenarioSource(text=json.dumps(scenario, default=_to_json, ensure_ascii=False))
    if isinstance(scenario, str) and _is_text(scenario):
        return v1.ScenarioSource(text=scenario)
    path = Path(scenario).expanduser().absolute()
    return v1.ScenarioSource(text=read_text(path), path=str(path))


def _is_text(scenario: str) -> bool:
    return not scenario or "\n" in scenario or ": " in scenario or scenario.lstrip()[:1] == "{"


def _to_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return str(Path(value).absolute())
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise InvalidInputError(
        f"a scenario cannot hold {value!r}; use numbers, strings, paths, lists and dicts"
    )
