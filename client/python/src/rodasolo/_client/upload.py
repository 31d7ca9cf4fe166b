"""Uploads local files for scenarios on a server that cannot read them."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Union

from rodasolo import v1
from rodasolo._chunks import CHUNK_BYTES, chunks
from rodasolo._client.file_references import file_bundle
from rodasolo._client.rpc import Connection
from rodasolo._errors import InvalidInputError, NotFoundError, UnavailableError
from rodasolo._files import is_file, read_error

if TYPE_CHECKING:
    from typing_extensions import Self

_Path = str | os.PathLike[str]
_Content = _Path | bytes | bytearray | memoryview | IO[bytes] | IO[str]
# A file or a folder; contents by the names that they are to have; or any number of those.
Uploadable = Union[_Path, Mapping[str, _Content], Mapping[Path, _Content], Iterable["Uploadable"]]  # noqa: UP007


class Upload:
    """Files on the server, kept until `delete`, the end of a `with` block, or shutdown.

    Attributes:
        id: Their id on the server.
        names: What scenarios call them.
    """

    def __init__(self, connection: Connection, files: Mapping[str, Path | bytes]) -> None:
        self.names = list(files)
        self._files = dict(files)  # A scenario may ask for xacro among them to be expanded.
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


def _contents(source: object) -> Iterator[tuple[str, Path | bytes]]:
    if isinstance(source, Mapping):
        for name, content in source.items():
            if not isinstance(name, str | os.PathLike):
                raise InvalidInputError(f"a file to upload is named {name!r}; a name must be text")
            yield from _named(name if isinstance(name, str) else Path(name).as_posix(), content)
    elif isinstance(source, str | os.PathLike):
        if (path := Path(source).expanduser()).is_dir():
            yield from _folder_contents(path)
        else:
            yield from _file_contents(path.absolute())
    elif hasattr(source, "read") and isinstance(name := getattr(source, "name", None), str):
        yield from _contents(name)
    elif isinstance(source, Iterable) and not _is_data(source):
        for each in source:
            yield from _contents(each)
    else:
        raise InvalidInputError(
            f"cannot upload a value of type {type(source).__name__}; give paths, a list of them, "
            'or a dict of names and contents, such as {"ground.asc": data}'
        )


def _is_data(value: object) -> bool:
    return isinstance(value, bytes | bytearray | memoryview) or hasattr(value, "read")


def _named(name: str, content: Any) -> Iterator[tuple[str, Path | bytes]]:
    if _is_data(content):
        data = content.read() if hasattr(content, "read") else content
        yield name, data.encode() if isinstance(data, str) else bytes(data)
    elif not isinstance(content, str | os.PathLike):
        raise InvalidInputError(
            f"{name} is of type {type(content).__name__}; it must be a path, bytes or an open file"
        )
    elif isinstance(content, str) and "\n" in content:
        raise InvalidInputError(f"{name} is text, but a string is taken as a path; give its bytes")
    elif os.path.isdir(path := Path(content).expanduser().absolute()):  # noqa: PTH112
        yield from ((f"{name.rstrip('/')}/{inner}", file) for inner, file in _folder_contents(path))
    else:
        yield name, path


def _folder_contents(folder: Path) -> Iterator[tuple[str, Path]]:
    for file in sorted(folder.rglob("*")):
        inside = file.relative_to(folder)
        if is_file(file) and not any(part.startswith(".") for part in inside.parts):
            yield inside.as_posix(), file.absolute()


def _file_contents(path: Path) -> Iterable[tuple[str, Path | bytes]]:
    def name_of(file: Path) -> str:
        """A URDF's mesh may be above its folder, and an upload has nothing above it."""
        parts = Path(os.path.relpath(file, path.parent)).parts
        return "/".join(part for part in parts if part != "..")

    return file_bundle(path).named(name_of).items()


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
