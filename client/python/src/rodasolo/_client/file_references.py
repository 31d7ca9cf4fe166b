"""Finds the files that a scenario refers to, and their sidecar files."""

from __future__ import annotations

import functools
import json
import posixpath
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml
from google.protobuf.message import Message

from rodasolo import v1
from rodasolo._dialect import compose, entries, find_field, is_absent, is_file_field, is_map
from rodasolo._files import is_file
from rodasolo._urdf.description import (
    MESH_SUFFIXES,
    Description,
    Request,
    is_xacro,
    read_description,
)

Rewrite = Callable[[str], str]

# The files that GDAL reads beside a raster.
_RASTER_SIDECAR_SUFFIXES = {
    *(".prj", ".wld", ".tab", ".aux", ".aux.xml", ".msk", ".tfw", ".tifw", ".tiffw"),  # Metadata.
    *(".hdr", ".lbl", ".xml", ".ers", ".sgrd", ".rdc", ".ref", ".stx", ".rsc"),  # Headers.
}
# Where the file is a header, or holds only some of the pixels: the files that hold the rest.
_RASTER_DATA_SUFFIXES = {
    ".ers": ("",),
    ".grd": (".gri",),
    ".img": (".ige",),
    ".mrf": (".idx", ".ppg", ".pjg", ".ptf", ".pzp", ".til", ".lrc"),
    ".rdc": (".rst",),
    ".sgrd": (".sdat",),
}
_LABEL_BYTES = 1 << 20  # A label comes first in its file.
# Matches the reference to a data file in a PDS 3, ISIS or PDS 4 label.
_POINTER = re.compile(
    r"""\^\w+\s*=\s*\(?\s*(?:"([^"\n]+)"|([^\s",()]+))|<(?:\w+:)?file_name>\s*([^<]+?)\s*<"""
)


@dataclass(frozen=True)
class Bundle:
    """A file, followed by its sidecar files."""

    paths: list[Path]
    description: Description | None = None  # It gives the first file's text.

    def named(self, name_of: Callable[[Path], str]) -> dict[str, Path | bytes]:
        """Returns the files, in order, by the relative names that a server is to know them by."""
        files: dict[str, Path | bytes] = {name_of(path): path for path in self.paths}
        if self.description:
            own = name_of(self.paths[0])
            files[own] = self.description.naming_meshes(
                lambda mesh: posixpath.relpath(f"/{name_of(mesh)}", posixpath.dirname(f"/{own}"))
            )
        return files


def rewrite_paths(source: v1.ScenarioSource, rewrite: Rewrite) -> None:
    """Applies a function to each file path. Line numbers are preserved for error messages."""
    if source.HasField("scenario"):
        _rewrite_message(source.scenario, rewrite)
    elif source.HasField("text"):
        source.text = _rewrite_text(source.text, rewrite)


def file_bundle(path: Path) -> Bundle:
    """Returns a file with those that the server reads along with it. It never expands xacro."""
    if path.suffix.lower() not in (".urdf", ".xacro"):
        return Bundle([path, *_sidecar_files(path)])
    if is_xacro(path):
        return Bundle([path])
    folder = path.parent.resolve()
    description = read_description(Request(folder / path.name))
    # Keep the caller's path to the folder, which may go through a symlink.
    meshes = {
        name: path.parent / mesh.relative_to(folder) if mesh.is_relative_to(folder) else mesh
        for name, mesh in description.meshes.items()
    }
    return (
        description_bundle(replace(description, meshes=meshes), path) if meshes else Bundle([path])
    )


def description_bundle(description: Description, path: Path) -> Bundle:
    """Returns a description as a file at `path`, with its meshes and their buffers."""
    meshes = set(description.meshes.values())
    files = meshes.union(*map(_sidecar_files, meshes))
    return Bundle([path, *sorted(files)], description)


def _sidecar_files(path: Path) -> list[Path]:
    """Only files in or under its folder count, so that an untrusted file cannot upload others."""
    suffix = path.suffix.lower()
    is_gltf = suffix in (".gltf", ".glb")
    if suffix in MESH_SUFFIXES and not is_gltf:  # Materials are not used.
        return []
    try:
        names = _gltf_buffers(path) if is_gltf else _raster_sidecars(path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, struct.error):
        return []  # The server reports what is wrong with it.
    inside = (name for name in map(Path, names) if not name.anchor and ".." not in name.parts)
    files = {file for name in inside if is_file(file := path.parent / name)} - {path}
    # A symlink may lead to where the file itself really is, as in an installed ROS package.
    folders = path.parent.resolve(), path.resolve().parent
    return sorted(file for file in files if any(map(file.resolve().is_relative_to, folders)))


@functools.cache
def _file_keys() -> set[str]:
    kinds = (kind for kind in vars(v1).values() if isinstance(kind, type))
    messages = (kind.DESCRIPTOR for kind in kinds if issubclass(kind, Message))
    fields = [field for message in messages for field in message.fields if is_file_field(field)]
    return {name for field in fields for name in (field.name, field.camelcase_name)}


def _rewrite_message(message: Any, rewrite: Rewrite) -> None:
    for field, value in message.ListFields():
        if is_file_field(field) and field.is_repeated:
            value[:] = [each and rewrite(each) for each in value]
        elif is_file_field(field):
            setattr(message, field.name, value and rewrite(value))
        elif field.message_type and not is_map(field):
            for each in [value] if isinstance(value, Message) else value:
                _rewrite_message(each, rewrite)


def _rewrite_text(text: str, rewrite: Rewrite) -> str:
    # Most scenarios name no file, and parsing one costs more than creating it.
    if not any(key in text for key in _file_keys()):
        return text
    text = text.removeprefix("\ufeff")  # libyaml leaves it out of the offsets that it reports.
    nodes = _file_nodes(compose(text), v1.Scenario.DESCRIPTOR, set())
    for node in sorted(nodes, key=lambda node: -node.start_mark.index):
        if node.value and (name := rewrite(node.value)) != node.value:
            start, end = node.start_mark.index, node.end_mark.index
            old = text[start:end]
            anchor = found[0] if (found := re.match(r"&\S+ ", old)) else ""
            new = anchor + json.dumps(name, ensure_ascii=False) + "\n" * old.count("\n")
            text = text[:start] + new + text[end:]
    return text


def _file_nodes(node: Any, message: Any, seen: set[int]) -> Iterator[Any]:
    """Yields each path's node once. `message` is None where the node itself is a path."""
    if id(node) in seen:
        return
    seen.add(id(node))
    if isinstance(node, yaml.ScalarNode):
        if message is None and not is_absent(node.value, quoted=bool(node.style)):
            yield node
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _file_nodes(item, message, seen)
    elif isinstance(node, yaml.MappingNode) and message is not None:
        for key, value in entries(node):
            field = find_field(message, str(key.value))
            if field and (field.message_type or is_file_field(field)):
                yield from _file_nodes(value, field.message_type, seen)


def _gltf_buffers(path: Path) -> list[str]:
    with path.open("rb") as file:
        head = file.read(20)
        binary = head.startswith(b"glTF")
        text = file.read(struct.unpack("<I", head[12:16])[0]) if binary else head + file.read()
    uris = [buffer.get("uri", "data:") for buffer in json.loads(text).get("buffers", [])]
    return [name for uri in uris if not uri.startswith("data:") for name in (uri, unquote(uri))]


def _raster_sidecars(path: Path) -> list[str]:
    with path.open("rb") as file:
        label = file.read(_LABEL_BYTES).partition(b"\0")[0].decode(errors="replace")
    named = ["".join(groups) for groups in _POINTER.findall(label)]
    suffix = path.suffix.lower()
    world_files = (f"{suffix}w", f"{suffix[:2]}{suffix[-1:]}w") if suffix else ()
    ends = (*_RASTER_SIDECAR_SUFFIXES, *_RASTER_DATA_SUFFIXES.get(suffix, ()), *world_files)
    wanted = {base + end for base in (path.stem, path.name) for end in ends}
    # In planetary archives, labels are often in upper case and the files in lower case.
    wanted = {name.lower() for name in (*wanted, *named)}
    return named + [file.name for file in path.parent.iterdir() if file.name.lower() in wanted]
