"""Makes the files that a scenario refers to readable by the server."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from rodasolo import v1
from rodasolo._client.file_references import rewrite_paths, sidecar_files
from rodasolo._client.messages import Document, scenario_source
from rodasolo._client.rpc import Connection
from rodasolo._client.upload import Upload
from rodasolo._dialect import resolve_path
from rodasolo._errors import RodasoloError
from rodasolo._files import is_file


@contextlib.contextmanager
def prepare_scenario(
    connection: Connection, scenario: Document | v1.Scenario | None, upload: Upload | None = None
) -> Iterator[v1.ScenarioSource]:
    """Yields the scenario, with files that the server can read until the block ends."""
    if upload and isinstance(scenario, str) and scenario in upload.names:
        yield v1.ScenarioSource(upload=upload.id, path=scenario)
        return
    source = scenario_source(scenario)
    if upload:
        source.upload, source.path = upload.id, Path(source.path).name
        yield source
    elif connection.shares_files:
        yield _with_absolute_paths(source)
    else:
        with _uploaded(connection, source):
            yield source


def _with_absolute_paths(source: v1.ScenarioSource) -> v1.ScenarioSource:
    """Makes paths absolute, for a local server with another working folder."""
    folder = _folder(source)
    # A URL is left for the server to refuse by name.
    rewrite_paths(source, lambda name: name if "://" in name else str(resolve_path(folder, name)))
    return source


@contextlib.contextmanager
def _uploaded(connection: Connection, source: v1.ScenarioSource) -> Iterator[None]:
    """Uploads the files that exist locally. The server looks for the rest in its data folder."""
    folder = _folder(source)
    files: dict[str, Path | bytes] = {}
    missing: list[str] = []

    def add_to_upload(name: str) -> str:
        if not is_file(path := resolve_path(folder, name)):
            missing.append(name)
            return name
        if ".." in path.parts:
            path = path.parent.resolve() / path.name
        together = [path, *sidecar_files(path)]
        inside = all(file.is_relative_to(folder) for file in together)
        root = folder if inside else Path(path.anchor)
        for file in together:
            files[file.relative_to(root).as_posix()] = file
        return path.relative_to(root).as_posix()

    rewrite_paths(source, add_to_upload)
    if files or missing:
        source.path = Path(source.path).name  # Its folder means nothing to the server.
    with contextlib.ExitStack() as stack:
        if files:
            source.upload = stack.enter_context(Upload(connection, files)).id
        try:
            yield
        except RodasoloError as error:
            if mentioned := [name for name in missing if Path(name).name in str(error)]:
                error.args = (f"{error} (this machine has no {folder / mentioned[0]} to upload)",)
            raise


def _folder(source: v1.ScenarioSource) -> Path:
    return Path(source.path).parent.resolve()
