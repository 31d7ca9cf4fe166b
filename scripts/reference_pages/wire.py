"""The services, and the messages that they reach."""

from collections.abc import Iterator

from descriptors import short

from reference_pages.keys import KeyPage
from reference_pages.schema import Enum, Field, File, Message, Schema, Service
from reference_pages.text import (
    anchor,
    bounds,
    either,
    has_layout,
    number,
    paragraphs,
    prose,
    table,
)

_BEYOND_SERVICES = ["GatewayFrame"]
_AS_KEYS = ("Scenario", "Soil", "RemoteSoil")  # The scenario's page has these and their parts.


class WirePage:
    """A table of each service's calls, then the messages file by file.

    Args:
        schema: The whole package.
        scenario: The page of a scenario's keys.
    """

    def __init__(self, schema: Schema, scenario: KeyPage) -> None:
        self._schema, self._scenario = schema, scenario
        # Files come after their imports, so this has the services before the parts that they use.
        self._files = schema.files[::-1]
        self._services = [service for file in self._files for service in file.services]
        methods = [method for service in self._services for method, _ in service.methods]
        self._reached = [short(name) for m in methods for name in (m.input_type, m.output_type)]
        self._reached += _BEYOND_SERVICES
        for name in self._reached:  # Breadth-first: the loop appends to the list.
            kind = schema.types[name]
            for field in kind.fields if isinstance(kind, Message) else []:
                if field.type in schema.types and field.type not in (*self._reached, *_AS_KEYS):
                    self._reached.append(field.type)

    def blocks(self) -> Iterator[str]:
        """An index, the services, and the files."""
        files = sorted(filter(self._types, self._files), key=lambda file: file.name)
        yield "Services: " + ", ".join(_link(service.name) for service in self._services) + "."
        yield "Messages: " + ", ".join(_link(file.name) for file in files) + "."
        for service in self._services:
            yield from self._service(service)
        for file in files:
            yield f"## {file.name}"
            yield f"[Source](../../proto/rodasolo/v1/{file.name}). {paragraphs(file.comment)}"
            for kind in self._types(file):
                yield f"### {kind.name}"
                yield paragraphs(kind.comment)
                yield from self._message(kind) if isinstance(kind, Message) else _enum(kind)

    def _types(self, file: File) -> list[Message | Enum]:
        return [kind for kind in file.types if kind.name in self._reached]

    def _service(self, service: Service) -> Iterator[str]:
        def part(word: str, name: str, streams: bool) -> str:
            return f"[{word}{'s' * streams}](#{anchor(short(name))}){' (stream)' * streams}"

        rows = [
            (
                f"`{method.name}`",
                prose(comment),
                part("request", method.input_type, method.client_streaming),
                part("response", method.output_type, method.server_streaming),
            )
            for method, comment in service.methods
        ]
        yield f"## {service.name}"
        yield paragraphs(service.comment)
        yield table(["Call", "Does", "Takes", "Gives"], rows)

    def _message(self, message: Message) -> Iterator[str]:
        if message.fields:
            yield table(["Field", "No.", "Type", "Meaning", "Rule"], map(self._row, message.fields))
        for oneof, comment in message.oneofs.items():
            choices = either([f"`{f.name}`" for f in message.fields if f.oneof == oneof])
            yield f"`{oneof}` is one of {choices}. {prose(comment)}"
        for field in message.fields:
            if has_layout(field.comment):
                yield f"`{field.name}`: {paragraphs(field.comment)}"

    def _row(self, field: Field) -> list[str]:
        kind = field.type
        if kind in self._schema.types:
            kind = f"[{kind}]({self._scenario.link(kind)})" if kind in _AS_KEYS else _link(kind)
        elif kind.startswith("map<"):
            kind = f"`{kind}`"
        label = "repeated " * field.repeated + "optional " * field.optional
        absent = f"absent: {number(field.rule.absent)}" if field.rule.HasField("absent") else ""
        return [
            f"`{field.name}`",
            str(field.number),
            label + kind,
            "See below." if has_layout(field.comment) else prose(field.comment),
            "; ".join(filter(None, [bounds(field.rule), absent])),
        ]


def _enum(enum: Enum) -> Iterator[str]:
    rows = [(f"`{name}`", str(value), prose(comment)) for name, value, comment in enum.values]
    yield table(["Value", "No.", "Meaning"], rows)


def _link(heading: str) -> str:
    return f"[{heading}](#{anchor(heading)})"
