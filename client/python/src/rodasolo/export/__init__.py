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
from rodasolo._files import cannot_write, write_atomically

try:
    from foxglove_schemas_protobuf.Log_pb2 import Log
    from mcap_protobuf.writer import Writer

    from rodasolo.export._frames import stamp, transforms
    from rodasolo.export._scene import paths_scene, rovers_scene, terrain_scene
except ImportError:
    require("mcap_protobuf.writer", "mcap")
    require("foxglove_schemas_protobuf", "mcap")
    raise

__all__ = ["export_mcap"]


def export_mcap(recording: str | os.PathLike[str], out: str | os.PathLike[str]) -> int:
    """Writes `out` whole or not at all, and returns how many states it holds.

    A recording that was cut short or damaged is exported as far as it is sound, with a warning.
    """
    source = RecordingFile(recording)
    try:
        with tempfile.TemporaryFile() as draft:
            count = _write(source, draft)
            draft.seek(0)
            write_atomically(out, iter(partial(draft.read, 1 << 20), b""))
    except OSError as error:
        raise cannot_write(out, error) from None
    if source.flaw:
        warnings.warn(source.flaw, stacklevel=2)
    return count


def _write(source: RecordingFile, file: IO[bytes]) -> int:
    places, jumps, began = [], [], None
    for moment in source.moments():
        began = moment.time if began is None else began
        jumps.append(bool(moment.jump))
        chassis = (rover.chassis.position for rover in moment.state.rovers)
        places.append([(at.x, at.y, at.z) for at in chassis])
    paths, first = np.array(places), stamp(began or 0)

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
    told = None
    for moment in source.moments():
        now = stamp(moment.time).ToNanoseconds()
        writer.write_message("/tf", transforms(source, moment), now, now)
        writer.write_message("/state", moment.state, now, now)
        for log in _news(moment, None if moment.jump else told):
            writer.write_message("/events", log, now, now)
        told = moment.state
    writer.finish()  # type: ignore[no-untyped-call]
    return len(places)


def _events_between(before: v1.SimulationState, after: v1.SimulationState) -> list[v1.Event]:
    """Those that are listed, and each rover's first of a kind that the list has no room for."""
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


def _news(moment: Moment, told: v1.SimulationState | None) -> list[Log]:
    """The jump that led here, or the events since the last state that was told."""
    time, state = stamp(moment.time), moment.state
    if moment.jump:
        words = f"{moment.jump}: it goes on from step {state.step}"
        return [Log(timestamp=time, level=Log.INFO, name="simulation", message=words)]
    logs = []
    for event in _events_between(told, state) if told else []:
        kind = v1.EventKind.Name(event.kind).removeprefix("EVENT_KIND_").lower()
        words = f"{kind}{f' ({event.other})' if event.other else ''} at step {event.step}"
        logs.append(Log(timestamp=time, level=Log.WARNING, name=event.rover, message=words))
    return logs
