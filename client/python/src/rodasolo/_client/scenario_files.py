"""Brings the files that a scenario names within the server's reach."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from rodasolo import v1
from rodasolo._client.messages import Document, scenario_source
from rodasolo._client.named_files import rename_files, side_files
from rodasolo._client.rpc import Connection
from rodasolo._client.upload import Upload
from rodasolo._dialect import resolve_path
from rodasolo._errors import RodasoloError
from rodasolo._files import is_file


@contextlib.contextmanager
def reachable(
    connection: Connection, scenario: Document | v1.Scenario | None, upload: Upload | None = None
) -> Iterator[v1.ScenarioSource]:
    """A scenario whose files the server can read, for the length of a block."""
    if upload and isinstance(scenario, str) and scenario in upload.names:
        yield v1.ScenarioSource(upload=upload.id, path=scenario)
        return
    source = scenario_source(scenario)
    if upload:
        source.upload, source.path = upload.id, Path(source.path).name
        yield source
    elif connection.shares_files:
        yield _with_whole_paths(source)
    else:
        with _uploaded(connection, source):
            yield source


def _with_whole_paths(source: v1.ScenarioSource) -> v1.ScenarioSource:
    """For a server on this machine, whose working folder and data folder are not ours."""
    folder = _folder(source)
    # A URL is left for the server to refuse by name.
    rename_files(source, lambda name: name if "://" in name else str(resolve_path(folder, name)))
    return source


@contextlib.contextmanager
def _uploaded(connection: Connection, source: v1.ScenarioSource) -> Iterator[None]:
    """Sends the files that are on this machine. Other names are left to the data folder."""
    folder = _folder(source)
    files: dict[str, Path | bytes] = {}
    absent: list[str] = []

    def take(name: str) -> str:
        if not is_file(path := resolve_path(folder, name)):
            absent.append(name)
            return name
        if ".." in path.parts:
            path = path.parent.resolve() / path.name
        root = folder if path.is_relative_to(folder) else Path(path.anchor)
        for file in (path, *side_files(path)):
            files[file.relative_to(root).as_posix()] = file
        return path.relative_to(root).as_posix()

    rename_files(source, take)
    if files or absent:
        source.path = Path(source.path).name  # Its folder means nothing to the server.
    with contextlib.ExitStack() as stack:
        if files:
            source.upload = stack.enter_context(Upload(connection, files)).id
        try:
            yield
        except RodasoloError as error:
            if missed := [name for name in absent if Path(name).name in str(error)]:
                error.args = (f"{error} (this machine has no {folder / missed[0]} to upload)",)
            raise


def _folder(source: v1.ScenarioSource) -> Path:
    return Path(source.path).parent.resolve()
