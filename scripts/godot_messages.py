"""Generates the Godot addon's message tables from the .proto files.

usage: godot_messages.py [OUT]    (default: the addon's wire/messages.gd)

Only what the services and the gateway reach is written. The addon's encoder and decoder read
the tables.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from descriptors import PREFIX, ROOT, read_files, short
from google.protobuf import descriptor_pb2 as pb

TARGET = ROOT / "client/godot/addons/rodasolo/wire/messages.gd"
ENTRY_FILES = ["gateway", "simulation_service", "wheel_contact_service"]

Field = pb.FieldDescriptorProto
SCALARS = {
    Field.TYPE_DOUBLE: "DOUBLE",
    Field.TYPE_FLOAT: "FLOAT",
    Field.TYPE_BOOL: "BOOL",
    Field.TYPE_INT32: "INT",
    Field.TYPE_INT64: "INT",
    Field.TYPE_UINT32: "INT",
    Field.TYPE_UINT64: "INT",
    Field.TYPE_STRING: "STRING",
    Field.TYPE_BYTES: "BYTES",
    Field.TYPE_ENUM: "ENUM",
    Field.TYPE_MESSAGE: "MESSAGE",
}
# Messages that are Godot's own types.
BUILT_IN = {"Vec2": "VECTOR2", "Vec3": "VECTOR3", "Quaternion": "QUATERNION"}

HEADER = """\
# Generated from proto/rodasolo/v1 by scripts/godot_messages.py. Do not edit.
extends RefCounted

enum { DOUBLE, VECTOR3, MESSAGE, QUATERNION, INT, BOOL, STRING, BYTES, ENUM, VECTOR2, FLOAT }
# A PLAIN field that is absent reads as zero. An OPTIONAL one is left out of the dictionary.
# A MAP is a dictionary, and on the wire a list of its key and value messages.
enum { PLAIN, OPTIONAL, REPEATED, MAP }

# Protobuf's wire type for each kind.
const WIRE_TYPES: Array[int] = [1, 2, 2, 2, 0, 0, 2, 2, 0, 2, 5]
"""


def field_row(message: str, field: Field) -> str:
    """[number, name, kind, label, type]."""
    type_name = short(field.type_name)
    if field.type not in SCALARS:
        raise SystemExit(
            f"{message}.{field.name}: {__file__} and the addon do not support its type"
        )
    if "." in type_name:  # The only nested types are the entries of maps.
        label = "MAP"
    elif field.label == Field.LABEL_REPEATED:
        label = "REPEATED"
    elif field.HasField("oneof_index") or field.type == Field.TYPE_MESSAGE:
        label = "OPTIONAL"
    else:
        label = "PLAIN"
    kind = BUILT_IN.get(type_name, SCALARS[field.type])
    return f'[{field.number}, &"{field.name}", {kind}, {label}, &"{type_name}"]'


def lines(files: list[pb.FileDescriptorProto]) -> Iterator[str]:
    """The text of messages.gd."""
    messages = {message.name: message for file in files for message in file.message_type}
    for outer in list(messages.values()):
        messages |= {f"{outer.name}.{entry.name}": entry for entry in outer.nested_type}
    enums = {enum.name: enum for file in files for enum in file.enum_type}
    reached = ["GatewayFrame"]

    yield HEADER
    yield "# Name: [path, request, response]."
    yield "const METHODS: Dictionary = {"
    for service in (service for file in files for service in file.service):
        for method in service.method:
            types = [short(method.input_type), short(method.output_type)]
            reached += types
            path = f"/{PREFIX[1:]}{service.name}/{method.name}"
            yield f'\t&"{method.name}": ["{path}", &"{types[0]}", &"{types[1]}"],'
    yield "}\n"

    for name in reached:  # Breadth-first: the loop appends to the list.
        for field in messages[name].field if name in messages else []:
            if field.type_name and short(field.type_name) not in reached:
                reached.append(short(field.type_name))

    yield "# The field numbers of each message."
    for name in sorted(messages.keys() & reached):
        numbers = ", ".join(f"{f.name.upper()} = {f.number}" for f in messages[name].field)
        is_godots = name in ("Mesh", "Plane", "Quaternion")
        if numbers and not is_godots and "." not in name:
            yield f"enum {name} {{ {numbers} }}"

    yield "\nconst ENUMS: Dictionary = {"
    for name in sorted(enums.keys() & reached):
        yield f'\t&"{name}": {{'
        yield from (f'\t\t"{value.name}": {value.number},' for value in enums[name].value)
        yield "\t},"
    yield "}\n"

    yield "# Name: its fields, each [number, name, kind, label, type]."
    yield "const MESSAGES: Dictionary = {"
    for name in sorted(messages.keys() & reached):
        yield f'\t&"{name}": ['
        yield from (f"\t\t{field_row(name, field)}," for field in messages[name].field)
        yield "\t],"
    yield "}"


if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else TARGET
    target.write_text("\n".join(lines(read_files(ENTRY_FILES))) + "\n", encoding="utf-8")
