"""Makes the files that a scenario refers to readable by the server."""

import contextlib
import os
import posixpath
import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rodasolo import v1
from rodasolo._client.descriptions import DescriptionRewriter, Locate, Stage
from rodasolo._client.file_references import Bundle, description_bundle, file_bundle, rewrite_paths
from rodasolo._client.messages import Document, scenario_source
from rodasolo._client.rpc import Connection
from rodasolo._client.upload import Upload
from rodasolo._dialect import resolve_path
from rodasolo._errors import RodasoloError
from rodasolo._files import is_file, read_file
from rodasolo._urdf.description import Description, is_xacro_text
from rodasolo._urdf.expander import decode


@contextlib.contextmanager
def prepare_scenario(
    connection: Connection, scenario: Document | v1.Scenario | None, upload: Upload | None = None
) -> Iterator[tuple[v1.ScenarioSource, list[str]]]:
    """Yields the scenario, with files that the server can read until the block ends.

    It also yields the warnings from expanding xacro.
    """
    with contextlib.ExitStack() as stack:
        # A dict's None is sent as null, and an argument is to be as it was typed.
        is_dict = not isinstance(scenario, str | os.PathLike)
        files = _ScenarioFiles(connection, stack, null="None" if is_dict else "null")
        if upload and isinstance(scenario, str) and scenario in upload.names:
            source = v1.ScenarioSource(path=scenario)
        else:
            source = scenario_source(scenario)
            if upload:
                source.path = Path(source.path).name
        if upload:
            files.use_upload(source, upload)
        elif connection.shares_files:
            files.use_in_place(source)
        else:
            files.upload(source)
        try:
            yield source, files.warnings
        except RodasoloError as error:
            error.args = (files.in_local_terms(str(error)),)
            raise


class _ScenarioFiles:
    """The three ways in which a server gets a scenario's files. `stack` frees what they create."""

    def __init__(self, connection: Connection, stack: contextlib.ExitStack, null: str) -> None:
        self.warnings: list[str] = []
        self._connection, self._stack, self._null = connection, stack, null
        self._originals: dict[str, Path] = {}  # Of expanded files, by the end of their new paths.
        self._missing: list[Path] = []
        self._written: Path | None = None

    def use_in_place(self, source: v1.ScenarioSource) -> None:
        """Makes paths absolute, for a local server with another working folder."""
        folder = _folder(source)

        def stage(description: Description) -> str:
            path = self._temporary_folder() / self._expanded_name(description)
            path.parent.mkdir()
            path.write_bytes(description.naming_meshes(str))
            return str(path)

        self._expand(source, partial(resolve_path, folder), stage, finds_meshes=True)
        # A URL is left for the server to refuse by name.
        rewrite_paths(source, lambda n: n if "://" in n else str(resolve_path(folder, n)))

    def upload(self, source: v1.ScenarioSource) -> None:
        """Uploads the files that exist locally. The server looks for the rest in its data."""
        folder = _folder(source)
        files: dict[str, Path | bytes] = {}
        staged: dict[str, Bundle] = {}

        def stage(description: Description) -> str:
            path = description.path.parent / self._expanded_name(description)
            staged[str(path)] = description_bundle(description, path)
            return str(path)

        def add_to_upload(name: str) -> str:
            if not (bundle := staged.get(name)):
                if not is_file(path := resolve_path(folder, name)):
                    self._missing.append(folder / name)
                    return name
                bundle = file_bundle(
                    path.parent.resolve() / path.name if ".." in path.parts else path
                )
            inside = all(file.is_relative_to(folder) for file in bundle.paths)
            root = folder if inside else Path(bundle.paths[0].anchor)
            named = bundle.named(lambda file: file.relative_to(root).as_posix())
            files.update(named)
            return next(iter(named))

        self._expand(source, partial(resolve_path, folder), stage, finds_meshes=False)
        rewrite_paths(source, add_to_upload)
        if files or self._missing:
            source.path = Path(source.path).name  # Its folder means nothing to the server.
        if files:
            source.upload = self._stack.enter_context(Upload(self._connection, files)).id

    def use_upload(self, source: v1.ScenarioSource, upload: Upload) -> None:
        """An upload cannot be added to, so one with xacro is sent again, with its expansions."""
        folder = posixpath.dirname(source.path)
        added: dict[str, Path | bytes] = {}

        def locate(name: str) -> Path | None:
            name = posixpath.normpath(posixpath.join(folder, name.replace("\\", "/")))
            if name in upload._files:
                content = upload._files[name]
                if isinstance(content, bytes) and not is_xacro_text(Path(name), decode(content)):
                    return None
                return self._local_file(upload, name)
            # One of `package_paths` may be a folder of the upload.
            for inner in upload.names:
                if inner.startswith(f"{name}/") or name == ".":
                    depth = len(Path(inner).relative_to(name).parts)
                    return self._local_file(upload, inner).parents[depth - 1]
            return None

        def stage(description: Description) -> str:
            name = self._expanded_name(description)
            root = posixpath.join(folder, description.folder_name)
            bundle = description_bundle(
                description, Path(description.path.anchor, description.name)
            )
            added.update(bundle.named(lambda file: posixpath.join(root, *file.parts[1:])))
            return name

        expanded = v1.ScenarioSource()
        expanded.CopyFrom(source)
        if source.WhichOneof("source") is None and source.path in upload._files:
            content = upload._files[source.path]
            with contextlib.suppress(RodasoloError):  # The server has its own copy.
                expanded.text = decode(
                    content if isinstance(content, bytes) else read_file(content)
                )
        self._expand(expanded, locate, stage, finds_meshes=True)
        if added:
            source.CopyFrom(expanded)
            upload = self._stack.enter_context(Upload(self._connection, upload._files | added))
        source.upload = upload.id

    def in_local_terms(self, message: str) -> str:
        """Returns a server's error, with what only this machine knows about the files."""
        for name, original in self._originals.items():
            if found := re.search(rf"(?<=urdf: )[^:]*{re.escape(name)}", message):
                message = message.replace(found[0], str(original))
        if mentioned := [path for path in self._missing if path.name in message]:
            message += f" (this machine has no {mentioned[0]} to upload)"
        return message

    def _expand(
        self, source: v1.ScenarioSource, locate: Locate, stage: Stage, *, finds_meshes: bool
    ) -> None:
        rewriter = DescriptionRewriter(locate, stage, finds_meshes=finds_meshes, null=self._null)
        rewriter.rewrite(source)
        self.warnings = rewriter.warnings

    def _expanded_name(self, description: Description) -> str:
        name = f"{description.folder_name}/{description.name}"
        self._originals[name] = description.path
        return name

    def _temporary_folder(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="rodasolo-")))

    def _local_file(self, upload: Upload, name: str) -> Path:
        """Files that were given as bytes are written out together, as they may include others."""
        if isinstance(content := upload._files[name], Path):
            return content.absolute()
        if self._written is None:
            self._written = self._temporary_folder()
            for each, data in upload._files.items():
                if isinstance(data, bytes):
                    (self._written / each).parent.mkdir(parents=True, exist_ok=True)
                    (self._written / each).write_bytes(data)
        return self._written / name


def _folder(source: v1.ScenarioSource) -> Path:
    return Path(source.path).parent.resolve()
