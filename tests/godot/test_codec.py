"""The addon's protobuf codec, compared with Python's."""

import random
import struct
import subprocess
import sys

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import DecodeError
from harness import DEMO
from support import ROOT

from rodasolo import v1

MESSAGES = DEMO / "addons/rodasolo/wire/messages.gd"
SINGLE = {"Vec2", "Vec3", "Quaternion"}  # They become Godot's own types, of 32-bit floats.


def top_level_messages():
    for module in (v1.simulation_service_pb2, v1.wheel_contact_service_pb2):
        for service in module.DESCRIPTOR.services_by_name.values():
            for method in service.methods:
                yield from (method.input_type.name, method.output_type.name)
    yield "GatewayFrame"


def random_value(field, rng):
    if field.type in (Field.TYPE_DOUBLE, Field.TYPE_FLOAT):
        value = rng.choice([0.0, rng.gauss(0, 1), rng.gauss(0, 1e9), float("inf")])
        single = field.containing_type.name in SINGLE
        return struct.unpack("f", struct.pack("f", value))[0] if single else value
    if field.type == Field.TYPE_ENUM:
        return rng.choice(field.enum_type.values).number
    return {
        Field.TYPE_BOOL: rng.random() < 0.5,
        Field.TYPE_STRING: "wheel é火🛞"[: rng.randrange(10)] * rng.choice([1, 40]),
        Field.TYPE_BYTES: rng.randbytes(rng.choice([0, 3, 20000])),
        Field.TYPE_UINT32: rng.getrandbits(rng.choice([1, 8, 32])),
        Field.TYPE_UINT64: rng.getrandbits(rng.choice([1, 15, 64])),
    }[field.type]


def fill(message, rng, depth=0):
    for field in message.DESCRIPTOR.fields:
        if rng.random() < 0.25 or (field.message_type and depth > 5):
            continue
        own = getattr(message, field.name)
        for _ in range(rng.randrange(3) if field.is_repeated else 1):
            if field.message_type and field.message_type.GetOptions().map_entry:
                key, value = (random_value(part, rng) for part in field.message_type.fields)
                own[key] = value
            elif field.message_type:
                child = own.add() if field.is_repeated else own
                child.SetInParent()
                fill(child, rng, depth + 1)
            elif field.is_repeated:
                own.append(random_value(field, rng))
            else:
                setattr(message, field.name, random_value(field, rng))
    return message


def test_the_generated_tables_are_those_of_the_proto_files(tmp_path):
    fresh = tmp_path / "messages.gd"
    subprocess.run([sys.executable, ROOT / "scripts/godot_messages.py", fresh], check=True)
    assert MESSAGES.read_text() == fresh.read_text(), "it is stale: run ./dev format"


def test_every_message_survives_godot_and_unknown_fields_are_skipped(project):
    rng = random.Random(1)
    messages = [fill(getattr(v1, name)(), rng) for name in top_level_messages() for _ in range(5)]
    # Fields 1000 to 1003: a varint, 8 bytes, a string and 4 bytes.
    unknown = "c03eac02" + "c93e" + "11" * 8 + "d23e03616263" + "dd3e" + "22" * 4
    sent = [[m.DESCRIPTOR.name, unknown + m.SerializeToString().hex() + unknown] for m in messages]
    for message, (back, error) in zip(
        messages, project.run("codec.round_trips", messages=sent), strict=True
    ):
        assert error == ""
        assert type(message).FromString(bytes.fromhex(back)) == message


def test_a_message_that_is_truncated_is_rejected_whenever_python_rejects_it(project):
    whole = fill(v1.QueryChassisForcesResponse(), random.Random(3)).SerializeToString()
    cuts = [whole[:size] for size in range(len(whole))]
    results = project.run(
        "codec.round_trips", messages=[["QueryChassisForcesResponse", cut.hex()] for cut in cuts]
    )
    assert len(cuts) > 100
    for cut, result in zip(cuts, results, strict=True):
        try:
            v1.QueryChassisForcesResponse.FromString(cut)
        except DecodeError:
            assert result is None
        else:
            assert result is not None


def test_a_dictionary_may_use_scenario_shorthands_and_an_error_names_the_field(project):
    wheel = {"position": [1, 2, 0.1], "probe": "ray", "grousers": {"count": 3}}
    good, *bad = project.run(
        "codec.encode",
        messages=[
            ["Rover", {"wheels": [wheel]}],
            ["Rover", {"wheels": [{}, {"radios": 1}]}],
            ["Rover", {"chassis": {"mass": "heavy"}}],
            ["Rover", {"drive": "hover"}],
            ["Rover", {"wheels": 4}],
        ],
    )
    expected = v1.Wheel(
        position={"x": 1, "y": 2, "z": 0.1}, probe="PROBE_RAY", grousers={"count": 3}
    )
    assert v1.Rover.FromString(bytes.fromhex(good[0])) == v1.Rover(wheels=[expected])
    paths = ["wheels[1].radios", "chassis.mass", "drive", "wheels"]
    for (data, error), path in zip(bad, paths, strict=True):
        assert data == ""
        assert path in error.split()
