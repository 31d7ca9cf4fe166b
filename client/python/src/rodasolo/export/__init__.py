"""Turns a recording into MCAP, for Foxglove. It needs the `mcap` extra."""

from __future__ import annotations

import os
import tempfile
import warnings
from functools import partial
from typing import IO

import numpy as np
from google.protobuf.json_format import MessageToJson

from rodasolo import v1
from rodasolo._client.recording_file import Moment, RecordingFile
from rodasolo._extras import require
from rodasolo._files import write_atomically, write_error

try:
    from foxglove_schemas_protobuf.Log_pb2 import Log
    from mcap_protobuf.writer import Writer

    from rodasolo.export._frames import to_timestamp, transforms
    from rodasolo.export._scene import paths_scene, rovers_scene, terrain_scene
except ImportError:
    require("mcap_protobuf.writer", "mcap")
    require("foxglove_schemas_protobuf", "mcap")
    raise

__all__ = ["export_mcap"]


def export_mcap(recording: str | os.PathLike[str], out: str | os.PathLike[str]) -> int:
    """Writes `out` atomically, and returns the number of states in it.

    A truncated or corrupt recording is exported up to the damage, with a warning.
    """
    source = RecordingFile(recording)
    try:
        with tempfile.TemporaryFile() as temporary:
            count = _write(source, temporary)
            temporary.seek(0)
            write_atomically(out, iter(partial(temporary.read, 1 << 20), b""))
    except OSError as error:
        raise write_error(out, error) from None
    if source.flaw:
        warnings.warn(source.flaw, stacklevel=2)
    return count


def _write(source: RecordingFile, file: IO[bytes]) -> int:
    positions, jumps, start_time = [], [], None
    for moment in source.moments():
        start_time = moment.time if start_time is None else start_time
        jumps.append(bool(moment.jump))
        chassis = (rover.chassis.position for rover in moment.state.rovers)
        positions.append([(at.x, at.y, at.z) for at in chassis])
    paths, first = np.array(positions), to_timestamp(start_time or 0)

    writer = Writer(file)
    writer.add_metadata("rodasolo", {"scenario": MessageToJson(source.scenario, indent=None)})
    # Each is sent once, on a topic of its own: after a seek, a viewer reads each topic's last.
    for topic, scene in [
        ("/scene/terrain", terrain_scene(source, paths)),
        ("/scene/rovers", rovers_scene(source.scenario)),
        ("/scene/paths", paths_scene(source.scenario, paths, jumps)),
    ]:
        for entity in scene.entities:
            entity.timestamp.CopyFrom(first)
        writer.write_message(topic, scene, first.ToNanoseconds(), first.ToNanoseconds())
    previous = None
    for moment in source.moments():
        now = to_timestamp(moment.time).ToNanoseconds()
        writer.write_message("/tf", transforms(source, moment), now, now)
        writer.write_message("/state", moment.state, now, now)
        for log in _log_messages(moment, None if moment.jump else previous):
            writer.write_message("/events", log, now, now)
        previous = moment.state
    writer.finish()  # type: ignore[no-untyped-call]
    return len(positions)


def _events_between(before: v1.SimulationState, after: v1.SimulationState) -> list[v1.Event]:
    """Returns the listed events, plus each rover's first of any kind that overflowed the list."""
    listed = [event for event in after.events if event.step > before.step]
    if len(listed) == after.event_count - before.event_count:
        return listed
    firsts = [
        v1.Event(rover=rover.name, kind=first.kind, step=first.step, other=first.other)
        for rover in after.rovers
        for first in (tally.first for tally in rover.event_tallies)
        if first.step > before.step
    ]
    return sorted([e for e in firsts if e not in listed] + listed, key=lambda event: event.step)


def _log_messages(moment: Moment, previous: v1.SimulationState | None) -> list[Log]:
    """Returns logs for the jump that led to this moment, or for the events since `previous`."""
    time, state = to_timestamp(moment.time), moment.state
    if moment.jump:
        message = f"{moment.jump}: the run continues from step {state.step}"
        return [Log(timestamp=time, level=Log.INFO, name="simulation", message=message)]
    logs = []
    for event in _events_between(previous, state) if previous else []:
        kind = v1.EventKind.Name(event.kind).removeprefix("EVENT_KIND_").lower()
        message = f"{kind}{f' ({event.other})' if event.other else ''} at step {event.step}"
        logs.append(Log(timestamp=time, level=Log.WARNING, name=event.rover, message=message))
    return logs
