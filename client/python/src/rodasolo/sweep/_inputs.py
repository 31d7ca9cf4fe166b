"""The terrain, mesh and URDF files that a study names."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from rodasolo._client.file_references import sidecar_files
from rodasolo._dialect import resolve_path
from rodasolo._errors import ConflictError, NotFoundError
from rodasolo._files import is_file
from rodasolo.sweep._document import Node
from rodasolo.sweep._keys import FileResolver

# Prefixes each absolute path in a job. A worker replaces it with the folder that holds its copies.
ROOT_MARKER = "\0"


class Inputs:
    """Collects the files as the study is read.

    Attributes:
        digests: Of each file, sidecar files included.
    """

    def __init__(self) -> None:
        self.digests: dict[Path, str] = {}
        self._stats: dict[Path, tuple[int, int] | None] = {}

    def resolver_for(self, document: Path) -> FileResolver:
        """Returns a function that resolves and registers the paths in one document."""
        return partial(self._add, document.parent)

    def check_unchanged(self) -> None:
        """Raises if a file has been written since it was first read."""
        for path, stamp in self._stats.items():
            if _size_and_mtime(path) != stamp and not (
                is_file(path) and digest_of(path) == self.digests[path]
            ):
                raise ConflictError(f"{path} changed while the study ran; put it back to resume")

    def _add(self, folder: Path, node: Node) -> Node:
        path = locate(folder, node)
        path = path.parent.resolve() / path.name  # A symlink's sidecars are beside the link.
        if path not in self.digests:
            for file in (path, *sidecar_files(path)):
                self._stats[file], self.digests[file] = _size_and_mtime(file), digest_of(file)
        return Node(ROOT_MARKER + str(path), node.location, quoted=True)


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
