"""The terrain, mesh and URDF files that a study names."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from rodasolo._client.named_files import side_files
from rodasolo._dialect import resolve_path
from rodasolo._errors import ConflictError, NotFoundError
from rodasolo._files import is_file
from rodasolo.sweep._document import Node
from rodasolo.sweep._keys import OnFile

# Stands before each absolute path in a case, for the folder under which a machine has its copies.
ROOT = "\0"


class Inputs:
    """Collects the files as the study is read.

    Attributes:
        digests: Of each file, side files included.
    """

    def __init__(self) -> None:
        self.digests: dict[Path, str] = {}
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def beside(self, document: Path) -> OnFile:
        """What takes in the files that a document names."""
        return partial(self._add, document.parent)

    def check_unchanged(self) -> None:
        """Raises if a file has been written since it was first read."""
        for path, stamp in self._stamps.items():
            if _stamp(path) != stamp and not (
                is_file(path) and digest_of(path) == self.digests[path]
            ):
                raise ConflictError(f"{path} changed while the study ran; put it back to resume")

    def _add(self, folder: Path, node: Node) -> Node:
        path = locate(folder, node)
        path = path.parent.resolve() / path.name  # A link's side files lie beside the link.
        if path not in self.digests:
            for file in (path, *side_files(path)):
                self._stamps[file], self.digests[file] = _stamp(file), digest_of(file)
        return Node(ROOT + str(path), node.place, quoted=True)


def locate(folder: Path, node: Node) -> Path:
    """The file that a document in that folder names."""
    if is_file(path := resolve_path(folder, node.text("a file's name"))):
        return path
    raise NotFoundError(f"{node.place}: there is no file {path}")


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


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if is_file(path) else None
