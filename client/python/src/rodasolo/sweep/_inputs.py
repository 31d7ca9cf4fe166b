"""The terrain, mesh and URDF files that a study names."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from rodasolo._client.descriptions import READING_KEYS
from rodasolo._client.file_references import description_bundle, file_bundle
from rodasolo._dialect import resolve_path
from rodasolo._errors import ConflictError, NotFoundError, RodasoloError
from rodasolo._files import is_file
from rodasolo._urdf.description import Description, Request, read_description
from rodasolo.sweep._document import Node
from rodasolo.sweep._keys import FileResolver

# Prefixes each absolute path in a job. A worker replaces it with the folder that holds its copies.
ROOT_MARKER = "\0"
# Likewise for the name of an expanded description, which a worker writes to a temporary folder.
EXPANDED_MARKER = "\1"
_MAX_DESCRIPTIONS = 256  # Random arguments give each case its own.


class Inputs:
    """Collects the files as the study is read.

    Attributes:
        digests: Of each file, sidecar files and xacro's includes among them.
        expansions: The digest of each text that xacro gave, which may depend on variables too.
    """

    def __init__(self) -> None:
        self.digests: dict[Path, str] = {}
        self.expansions: set[str] = set()
        self._descriptions: dict[Request, Description | None] = {}
        self._stats: dict[Path, tuple[int, int] | None] = {}

    def resolver_for(self, document: Path) -> FileResolver:
        """Returns a function that resolves and registers the paths in one document."""
        return partial(self._add, document.parent)

    def expand(self, scenario: Node) -> tuple[Node, list[Description]]:
        """Returns the scenario with plain URDF that needs no packages, and those descriptions.

        A worker on another machine then needs neither xacro's includes nor its variables.
        """
        rovers = scenario.value.get("rovers") if isinstance(scenario.value, dict) else None
        if not isinstance(scenario.value, dict) or not rovers or not isinstance(rovers.value, list):
            return scenario, []
        items, descriptions = [], []
        for index, rover in enumerate(rovers.value):
            keys = rover.value if isinstance(rover.value, dict) else {}
            if "urdf" in keys and (description := self._read(keys, f"rovers[{index}]")):
                name = f"{EXPANDED_MARKER}/{description.folder_name}/{description.name}"
                kept = {key: value for key, value in keys.items() if key not in READING_KEYS}
                rover = replace(rover, value={**kept, "urdf": replace(keys["urdf"], value=name)})
                descriptions.append(description)
            items.append(rover)
        fields = {**scenario.value, "rovers": replace(rovers, value=items)}
        return replace(scenario, value=fields), descriptions

    def check_unchanged(self) -> None:
        """Raises if a file has been written since it was first read."""
        for path, stamp in self._stats.items():
            if _size_and_mtime(path) != stamp and not (
                is_file(path) and digest_of(path) == self.digests[path]
            ):
                raise ConflictError(f"{path} changed while the study ran; put it back to resume")

    def _add(self, folder: Path, node: Node) -> Node:
        if os.path.isdir(path := resolve_path(folder, node.text("a file's name"))):  # noqa: PTH112
            return Node(ROOT_MARKER + str(path.resolve()), node.location, quoted=True)
        path = locate(folder, node)
        path = path.parent.resolve() / path.name  # A symlink's sidecars are beside the link.
        if path not in self.digests:
            self._register(file_bundle(path).paths)
        return Node(ROOT_MARKER + str(path), node.location, quoted=True)

    def _register(self, files: Iterable[Path]) -> None:
        for file in files:
            if file not in self.digests:
                self._stats[file], self.digests[file] = _size_and_mtime(file), digest_of(file)

    def _read(self, keys: dict[str, Node], path: str) -> Description | None:
        """Returns None for a rover whose file a server can read as it is."""
        urdf = keys["urdf"]
        if not isinstance(urdf.value, str) or not urdf.value.startswith(ROOT_MARKER):
            return None

        def texts(key: str) -> list[str]:
            node = keys.get(key)
            items = [] if not node or node.absent or node.value == [] else node.items(key)
            return [item.text(key).removeprefix(ROOT_MARKER) for item in items]

        arguments = keys["xacro_args"].fields("xacro_args") if "xacro_args" in keys else {}
        request = Request(
            Path(urdf.value.removeprefix(ROOT_MARKER)),
            tuple((name, value.label()) for name, value in sorted(arguments.items())),
            tuple(map(Path, texts("package_paths"))),
            tuple(texts("skip_packages")),
        )
        if request not in self._descriptions:
            if len(self._descriptions) >= _MAX_DESCRIPTIONS:
                self._descriptions.clear()
            try:
                description = read_description(request)
            except RodasoloError as error:
                raise type(error)(f"{urdf.location}: {path}.urdf: {error}") from None
            self._register(
                [*description_bundle(description, request.urdf).paths, *description.sources]
            )
            if description.sources:
                self.expansions.add(_portable_digest(description))
            is_needed = description.sources or description.meshes or request.package_paths
            self._descriptions[request] = description if is_needed else None
        return self._descriptions[request]


def _portable_digest(description: Description) -> str:
    text = description.text
    for folder in sorted(map(str, description.packages), key=len, reverse=True):
        text = text.replace(folder, "")
    return digest([text.encode(errors="surrogateescape")])


def locate(folder: Path, node: Node) -> Path:
    """The file that a document in that folder names."""
    if is_file(path := resolve_path(folder, node.text("a file's name"))):
        return path
    raise NotFoundError(f"{node.location}: there is no file {path}")


def digest_of(path: Path) -> str:
    """SHA-256, in hex."""
    with path.open("rb") as file:
        return digest(iter(partial(file.read, 1 << 20), b""))


def digest(parts: Iterable[bytes]) -> str:
    """SHA-256, in hex."""
    total = hashlib.sha256()
    for part in parts:
        total.update(part)
    return total.hexdigest()


def _size_and_mtime(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if is_file(path) else None
