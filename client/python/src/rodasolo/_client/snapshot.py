"""Snapshots of a simulation and its soil: in the server's memory, and in files."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from rodasolo import v1
from rodasolo._chunks import chunks
from rodasolo._client.messages import build
from rodasolo._client.rpc import Connection
from rodasolo._errors import InvalidInputError, NotFoundError, UnavailableError
from rodasolo._files import read_file, write_atomically

if TYPE_CHECKING:
    from typing_extensions import Self

# Where a solver is: host:port, or the keys of a scenario's `soil.remote`.
Solver = str | Mapping[str, Any] | v1.RemoteSoil


class Snapshot:
    """A saved state in the server's memory, until `delete`, a `with` block's end or shutdown.

    Attributes:
        id: Its id on the server.
        name: The name that it was given.
        step: Steps done.
        soil: Its soil's name.
        rovers: Its rovers' names.
    """

    def __init__(self, connection: Connection, info: v1.SnapshotInfo) -> None:
        self.id, self.name, self.step = info.snapshot, info.name, info.step
        self.soil, self.rovers = info.soil, list(info.rovers)
        self._connection = connection

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it to a local file atomically, so that a crash leaves the old file or the new."""
        write_atomically(path, self._download())

    def delete(self) -> None:
        """Frees it on the server."""
        request = v1.DeleteSnapshotRequest(snapshot=self.id)
        self._connection.call(self._connection.simulations.DeleteSnapshot, request)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(NotFoundError, UnavailableError):
            self.delete()

    def _download(self) -> Iterator[bytes]:
        request = v1.DownloadSnapshotRequest(snapshot=self.id)
        parts = self._connection.stream(self._connection.simulations.DownloadSnapshot, request)
        return (part.data for part in parts)


SnapshotSource = Snapshot | str | os.PathLike[str]


def upload_snapshot(connection: Connection, source: SnapshotSource) -> Snapshot:
    """Copies a file, or a snapshot on any server, into this server's memory."""
    if isinstance(source, Snapshot):
        return _upload(connection, list(source._download()))
    data = read_file(source)
    try:
        return _upload(connection, chunks(data))
    except InvalidInputError as error:
        raise InvalidInputError(f"{source}: {error}", error.code) from None


def snapshot_on_server(
    connection: Connection, source: SnapshotSource
) -> contextlib.AbstractContextManager[Snapshot]:
    """Provides the snapshot on this server until the block ends, uploading it if needed."""
    if isinstance(source, Snapshot) and source._connection is connection:
        return contextlib.nullcontext(source)
    return upload_snapshot(connection, source)


def remote_soil(solver: Solver | None) -> v1.RemoteSoil | None:
    """Converts a solver's location to its protobuf message."""
    if solver is None or isinstance(solver, v1.RemoteSoil):
        return solver
    return build(v1.RemoteSoil, **(solver if isinstance(solver, Mapping) else {"address": solver}))


def _upload(connection: Connection, data: Iterable[bytes]) -> Snapshot:
    parts = (v1.UploadSnapshotRequest(data=part) for part in data)
    return Snapshot(
        connection, connection.upload(connection.simulations.UploadSnapshot, parts).info
    )
