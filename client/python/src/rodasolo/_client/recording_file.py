"""Reads a recording without a server. docs/repeatability.md specifies the format."""

from __future__ import annotations

import itertools
import os
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rodasolo import v1
from rodasolo._errors import InvalidInputError
from rodasolo._files import read_error
from rodasolo._terrain import Array, read_surface, unpack_last_field

_RECORDING_MAGIC, _SNAPSHOT_MAGIC = b"\x89rodasolo.tape\r\n", b"\x89rodasolo.snap\r\n"
_FORMAT = 1
_STATES_PER_SECOND = 20  # The file holds every step, which is more than plots need.
_JUMPS = ("set_state", "reset", "restore")


@dataclass(frozen=True)
class Moment:
    """A state that a recording holds."""

    time: float  # s; the state's time, except that it keeps rising through a reset or a restore.
    state: v1.SimulationState
    jump: str  # "set_state", "reset" or "restore", if one led here; else empty.


class RecordingFile:
    """The parts of a recording that are needed to draw it, at about 20 states a second.

    Attributes:
        path: Its file.
        scenario: With its presets, URDFs and defaults filled in.
        terrain: The undisturbed surface.
        bodies: Rocks, boxes and platforms.
        meshes: Those that the bodies name: m, as `[triangle, corner, axis]`.
        flaw: After `moments`: where the file is truncated or corrupt, or an empty string.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self.scenario = v1.Scenario()
        self.bodies: list[v1.SavedBody] = []
        self.flaw = ""
        surface, heights = v1.Surface(), []
        corners: dict[int, list[Array]] = {}
        self._parts = 0
        for part in map(v1.SnapshotPart.FromString, self._frames()):
            self._parts += 1
            match part.WhichOneof("part"):
                case "scenario":
                    self.scenario = part.scenario
                case "surface":
                    surface = part.surface
                case "heights":
                    heights.append(part.heights)
                case "triangles":
                    chunk = unpack_last_field(part.triangles, part.triangles.corners, "<f8")
                    corners.setdefault(part.triangles.mesh, []).append(chunk)
                case "body":
                    self.bodies.append(part.body)
                case "state":
                    break
        else:
            raise self._no_state_error()
        self.terrain = read_surface(surface, heights)
        self.meshes = {n: np.concatenate(each).reshape(-1, 3, 3) for n, each in corners.items()}

    def moments(self) -> Iterator[Moment]:
        """Yields the states in order, up to any corruption. Each call reads the file again."""
        frames = itertools.islice(self._frames(), self._parts, None)
        last: v1.SimulationState | None = None
        kind, undone = None, 0  # Steps that resets and restores have undone.
        step, every = 0, max(1, round(self.scenario.rate / _STATES_PER_SECOND))
        for entry in map(v1.RecordingEntry.FromString, frames):
            kind = entry.WhichOneof("kind")
            if kind in _JUMPS:
                undone += step - entry.steps_done
            step = entry.steps_done
            if not entry.HasField("state"):
                continue
            if last is None or kind in _JUMPS or _is_due(entry, last, every):
                last = entry.state
                yield Moment(
                    (step + undone) / self.scenario.rate, last, kind if kind in _JUMPS else ""
                )
        if last is None:
            raise self._no_state_error()
        if kind != "end":
            self.flaw = f"{self.flaw or f'{self.path} was cut short'}; it ends at step {last.step}"

    def _no_state_error(self) -> InvalidInputError:
        return InvalidInputError(
            f"{self.flaw or f'{self.path} was cut short'}, before its first state"
        )

    def _frames(self) -> Iterator[bytes]:
        self.flaw = ""
        try:
            with self.path.open("rb") as file:
                self._check_magic(file.read(20))
                while len(head := file.read(12)) == 12:
                    start = file.tell() - 12
                    length, length_crc, crc = struct.unpack("<III", head)
                    length_is_valid = zlib.crc32(head[:4]) == length_crc
                    if length_is_valid and len(message := file.read(length)) < length:
                        return
                    if not length_is_valid or zlib.crc32(message) != crc:
                        self.flaw = f"{self.path} is damaged at byte {start}"
                        return
                    yield message
        except OSError as error:
            raise read_error(self.path, error) from None

    def _check_magic(self, head: bytes) -> None:
        if head[:16] != _RECORDING_MAGIC:
            what = "is a snapshot, not" if head[:16] == _SNAPSHOT_MAGIC else "is not"
            raise InvalidInputError(
                f"{self.path} {what} a recording; make one with: rodasolo run --record"
            )
        if (version := int.from_bytes(head[16:], "little")) > _FORMAT:
            raise InvalidInputError(f"{self.path} has format {version}; it needs a newer rodasolo")


def _is_due(entry: v1.RecordingEntry, last: v1.SimulationState, every: int) -> bool:
    """Whether to yield this entry: each `every`th step, a fallback's first, or a non-step."""
    fell_back = entry.state.HasField("fallback") and not last.HasField("fallback")
    due = fell_back or not entry.HasField("step") or entry.steps_done % every == 0
    return due and entry.steps_done != last.step


def is_recording_or_snapshot(path: Path) -> bool:
    """Whether the file starts with the magic bytes of a recording or a snapshot."""
    try:
        with path.open("rb") as file:
            return file.read(16) in (_RECORDING_MAGIC, _SNAPSHOT_MAGIC)
    except OSError as error:
        raise read_error(path, error) from None
