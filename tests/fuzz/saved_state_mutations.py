"""Changes to snapshots, recordings and saved soil, with their checksums recomputed."""

import re
import struct
import zlib

from mutations import extreme_number, mutate, mutate_bytes

from rodasolo.v1.recording_pb2 import RecordingEntry
from rodasolo.v1.snapshot_pb2 import SnapshotPart

START = 20  # Bytes of a file's tag and version.


def with_checksum(body):
    """With its FNV-1a checksum."""
    value = 0xCBF29CE484222325
    for byte in body:
        value = (value ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return body + struct.pack("<Q", value)


def mutate_soil(rng, saved):
    tags = [found.start() for found in re.finditer(rb"rodasolo\.\w+\n", saved)]
    if not tags:
        return mutate_bytes(rng, saved)
    # One soil's saved form may end with another's, which has a checksum of its own.
    if len(tags) > 1 and rng.random() < 0.2:
        return with_checksum(saved[: tags[1]] + mutate_soil(rng, saved[tags[1] : -8]))
    body = saved[:-8]
    # Doubles of ordinary magnitude are recognizable by their last two bytes.
    doubles = [found.start() for found in re.finditer(rb"(?s)(?=.{6}[\x50-\xff][\x3f\xbf])", body)]
    if doubles and rng.random() < 0.6:
        at = rng.choice(doubles[: rng.choice([100, len(doubles)])])
        return with_checksum(body[:at] + struct.pack("<d", extreme_number(rng, 1)) + body[at + 8 :])
    return with_checksum(mutate_bytes(rng, body))


def split(file):
    messages, at, kind = [], START, SnapshotPart
    while at < len(file):
        (length,) = struct.unpack_from("<I", file, at)
        messages.append(kind.FromString(file[at + 12 : at + 12 + length]))
        at += 12 + length
        if messages[-1].HasField("state"):
            kind = RecordingEntry
    return messages


def frame(message):
    body = message.SerializeToString()
    length = struct.pack("<I", len(body))
    return length + struct.pack("<II", zlib.crc32(length), zlib.crc32(body)) + body


def mutate_file(rng, file):
    if rng.random() < 0.05:
        return mutate_bytes(rng, file)
    messages = split(file)
    weights = [8 if isinstance(m, SnapshotPart) and m.HasField("state") else 1 for m in messages]
    (index,) = rng.choices(range(len(messages)), weights)
    message = messages[index]
    if rng.random() < 0.08:
        messages[index : index + 1] = [message] * rng.choice([0, 2])
    elif isinstance(message, SnapshotPart) and message.soil_state:
        message.soil_state = mutate_soil(rng, message.soil_state)
    else:
        messages[index] = mutate(rng, message)
    return file[:START] + b"".join(map(frame, messages))
