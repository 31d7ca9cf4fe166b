"""A recording that is written to a file as it is made."""

from __future__ import annotations

import contextlib
import logging
import os
import threading
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rodasolo import v1
from rodasolo._client.recording_monitor import RecordingMonitor
from rodasolo._client.rpc import Connection
from rodasolo._errors import NotFoundError, RodasoloError
from rodasolo._files import write_error

if TYPE_CHECKING:
    from typing_extensions import Self


class Recording:
    """From `Simulation.record`. It runs until `close`, or until its simulation is deleted.

    If either side is killed, `rodasolo replay` opens the file up to its last whole step. If the
    recording fails, that is logged at once, and raised by the call that is stepping or watching its
    simulation, or else by the next one; and again by `close`.

    Attributes:
        path: Its file, on this machine.
    """

    def __init__(
        self, connection: Connection, simulation: str, path: str | os.PathLike[str]
    ) -> None:
        self.path = Path(path).expanduser()
        self._connection = connection
        self._monitor = RecordingMonitor(simulation)
        request = v1.RecordRequest(simulation=simulation)
        parts = connection.stream(connection.simulations.Record, request)
        first = next(parts)  # Read before opening the file, so that a refusal does not truncate it.
        self._stop = v1.StopRecordingRequest(simulation=simulation, recording=first.recording)
        try:
            file = self.path.open("wb")
        except OSError as error:
            parts.close()
            raise write_error(self.path, error) from None
        connection.recording_monitors.add(self._monitor)
        self._writer = threading.Thread(
            target=self._write, args=(file, first.data, parts), name="rodasolo-record", daemon=True
        )
        self._writer.start()

    def close(self) -> None:
        """Returns once every step so far is on disk. Raises if the file is incomplete."""
        if self._writer.is_alive():
            try:
                method = self._connection.simulations.StopRecording
                self._connection.call(method, self._stop, retry=True)
            except NotFoundError:
                # The recording has just ended by itself, and its remaining data is in transit.
                pass
            except RodasoloError as error:
                raise self._monitor.failure or self._truncation_error(error) from None
            self._writer.join()
        self._connection.recording_monitors.discard(self._monitor)
        if self._monitor.failure:
            raise self._monitor.failure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # An exception from the block is more informative than one that it causes here.
        with contextlib.suppress(RodasoloError) if kind else contextlib.nullcontext():
            self.close()

    def _write(
        self, file: BinaryIO, start: bytes, parts: Generator[v1.RecordResponse, None, None]
    ) -> None:
        try:
            with file, contextlib.closing(parts):
                file.write(start)
                file.flush()
                for part in parts:
                    file.write(part.data)
                    file.flush()
                if self.path.is_file():  # A pipe cannot be synchronised.
                    os.fsync(file.fileno())
        except OSError as error:
            self._fail(write_error(self.path, error))
        except RodasoloError as error:
            self._fail(self._truncation_error(error))
        else:
            self._connection.recording_monitors.discard(self._monitor)

    def _fail(self, failure: RodasoloError) -> None:
        self._monitor.fail(failure)
        logging.getLogger("rodasolo").error("%s", failure)

    def _truncation_error(self, error: RodasoloError) -> RodasoloError:
        message = (
            f"{self.path} is incomplete, and can be read up to its last complete step: {error}"
        )
        return type(error)(message, error.code)
