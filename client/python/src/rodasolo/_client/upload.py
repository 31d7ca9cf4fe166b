"""Uploads local files for scenarios on a server that cannot read them."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rodasolo import v1
from rodasolo._chunks import CHUNK_BYTES, chunks
from rodasolo._client.file_references import sidecar_files
from rodasolo._client.rpc import Connection
from rodasolo._errors import InvalidInputError, NotFoundError, UnavailableError
from rodasolo._files import is_file, read_error

if TYPE_CHECKING:
    from typing_extensions import Self

# A file, a folder, or files by the names that they are to have: each a path, or its bytes.
Uploadable = str | os.PathLike[str] | Mapping[str, str | os.PathLike[str] | bytes]


class Upload:
    """Files on the server, kept until `delete`, the end of a `with` block, or shutdown.

    Attributes:
        id: Their id on the server.
        names: What scenarios call them.
    """

    def __init__(self, connection: Connection, files: Mapping[str, Path | bytes]) -> None:
        self.names = list(files)
        self._connection = connection
        self.id = connection.upload(connection.simulations.UploadFiles, _parts(files)).upload

    def delete(self) -> None:
        """Frees them on the server. Simulations that were created from them are unaffected."""
        request = v1.DeleteUploadRequest(upload=self.id)
        self._connection.call(self._connection.simulations.DeleteUpload, request)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(NotFoundError, UnavailableError):
            self.delete()


def collect_files(sources: Iterable[Uploadable]) -> dict[str, Path | bytes]:
    """Returns the files by the names that they will have in an upload."""
    files: dict[str, Path | bytes] = {}
    for source in sources:
        for name, content in _contents(source):
            if files.setdefault(name, content) != content:
                raise InvalidInputError(
                    f"two files would be named {name}; give a dict of names and files"
                )
    return files


def _contents(source: Uploadable) -> Iterator[tuple[str, Path | bytes]]:
    if isinstance(source, Mapping):
        for name, content in source.items():
            yield name, content if isinstance(content, bytes) else Path(content).expanduser()
    elif (path := Path(source).expanduser()).is_dir():
        for file in sorted(path.rglob("*")):
            inside = file.relative_to(path)
            if is_file(file) and not any(part.startswith(".") for part in inside.parts):
                yield inside.as_posix(), file
    else:
        for file in (path, *sidecar_files(path)):
            # A URDF's mesh may be above its folder. Below it, the server still finds a package://.
            parts = Path(os.path.relpath(file, path.parent)).parts
            yield "/".join(part for part in parts if part != ".."), file


def _parts(files: Mapping[str, Path | bytes]) -> Iterator[v1.UploadFilesRequest]:
    for name, content in files.items():
        if not name:  # In the protocol, an empty name continues the previous file.
            raise InvalidInputError("a file to upload has an empty name")
        data = chunks(content) if isinstance(content, bytes) else _read(content)
        yield v1.UploadFilesRequest(name=name, data=next(data, b""))
        yield from (v1.UploadFilesRequest(data=part) for part in data)


def _read(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while part := file.read(CHUNK_BYTES):
                yield part
    except OSError as error:
        raise read_error(path, error) from None
