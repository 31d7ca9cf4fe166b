"""What the .proto files declare, as plain records: names, types, comments and rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from descriptors import ROOT, read_files, short
from google.protobuf import descriptor_pb2 as pb
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import Message as ProtobufMessage

# A comment, by the path of field numbers and indices that leads to its subject in a file.
Comments = dict[tuple[int, ...], str]
# The value of one of rules.proto's options, by that option's name.
OptionReader = Callable[[ProtobufMessage, str], Any]

_FILE, _MESSAGE = pb.FileDescriptorProto, pb.DescriptorProto


@dataclass
class Field:
    """One field of a message."""

    name: str
    number: int
    type: str  # A scalar or a map as a .proto file has it, or a message's or an enum's name.
    repeated: bool
    optional: bool
    oneof: str
    comment: str
    rule: Any  # A FieldRule.


@dataclass
class Message:
    """A message, with the comment of each oneof."""

    name: str
    comment: str
    fields: list[Field]
    oneofs: dict[str, str]
    list_form: int


@dataclass
class Enum:
    """An enum, with the name, number and comment of each value."""

    name: str
    comment: str
    values: list[tuple[str, int, str]]


@dataclass
class Service:
    """A service, with the comment of each method."""

    name: str
    comment: str
    methods: list[tuple[pb.MethodDescriptorProto, str]]


@dataclass
class File:
    """One .proto file."""

    name: str
    comment: str
    types: list[Message | Enum] = field(default_factory=list)
    services: list[Service] = field(default_factory=list)


class Schema:
    """Every file of the package."""

    def __init__(self) -> None:
        stems = sorted(path.stem for path in (ROOT / "proto/rodasolo/v1").glob("*.proto"))
        files = read_files(stems)
        option = _option_reader(files)
        self.files = [_file(file, option) for file in files if file.package == "rodasolo.v1"]
        self.types = {kind.name: kind for file in self.files for kind in file.types}


def _option_reader(files: list[pb.FileDescriptorProto]) -> OptionReader:
    # The installed package may be older than these files, so their own rules.proto is used.
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)

    def read(options: ProtobufMessage, name: str) -> Any:
        extension: Any = pool.FindExtensionByName(f"rodasolo.v1.{name}")
        known: Any = message_factory.GetMessageClass(extension.containing_type)
        return known.FromString(options.SerializeToString()).Extensions[extension]

    return read


def _file(file: pb.FileDescriptorProto, option: OptionReader) -> File:
    comments = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}
    result = File(Path(file.name).name, comments[(_FILE.SYNTAX_FIELD_NUMBER,)])
    for i, message in enumerate(file.message_type):
        if message.enum_type or not all(inner.options.map_entry for inner in message.nested_type):
            raise SystemExit(f"{message.name}: {__file__} does not support nested types")
        own = _under(comments, _FILE.MESSAGE_TYPE_FIELD_NUMBER, i)
        fields = list(_fields(message, own, option))
        oneofs = {
            oneof.name: own[_MESSAGE.ONEOF_DECL_FIELD_NUMBER, j]
            for j, oneof in enumerate(message.oneof_decl)
            if any(member.oneof == oneof.name for member in fields)
        }
        list_form = option(message.options, "list_form")
        result.types.append(Message(message.name, own[()], fields, oneofs, list_form))
    for i, enum in enumerate(file.enum_type):
        own = _under(comments, _FILE.ENUM_TYPE_FIELD_NUMBER, i)
        values = [
            (value.name, value.number, own[enum.VALUE_FIELD_NUMBER, j])
            for j, value in enumerate(enum.value)
        ]
        result.types.append(Enum(enum.name, own[()], values))
    for i, service in enumerate(file.service):
        own = _under(comments, _FILE.SERVICE_FIELD_NUMBER, i)
        methods = [(m, own[service.METHOD_FIELD_NUMBER, j]) for j, m in enumerate(service.method)]
        result.services.append(Service(service.name, own[()], methods))
    return result


def _under(comments: Comments, *start: int) -> Comments:
    return {path[2:]: text for path, text in comments.items() if path[:2] == start}


def _type_of(member: pb.FieldDescriptorProto) -> str:
    scalar = pb.FieldDescriptorProto.Type.Name(member.type).removeprefix("TYPE_").lower()
    return short(member.type_name) or scalar


def _fields(message: pb.DescriptorProto, own: Comments, option: OptionReader) -> Iterator[Field]:
    maps = {
        f"{message.name}.{entry.name}": f"map<{', '.join(map(_type_of, entry.field))}>"
        for entry in message.nested_type
    }
    for i, member in enumerate(message.field):
        kind = _type_of(member)
        in_oneof = member.HasField("oneof_index") and not member.proto3_optional
        yield Field(
            name=member.name,
            number=member.number,
            type=maps.get(kind, kind),
            repeated=member.label == member.LABEL_REPEATED and kind not in maps,
            optional=member.proto3_optional,
            oneof=message.oneof_decl[member.oneof_index].name if in_oneof else "",
            comment=own[_MESSAGE.FIELD_FIELD_NUMBER, i],
            rule=option(member.options, "rule"),
        )
