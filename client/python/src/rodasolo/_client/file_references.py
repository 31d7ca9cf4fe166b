"""Finds the files that a scenario refers to, and their sidecar files."""

from __future__ import annotations

import functools
import html
import json
import os
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml
from google.protobuf.message import Message

from rodasolo import v1
from rodasolo._dialect import entries, find_field, is_absent, is_file_field
from rodasolo._files import is_file

Rewrite = Callable[[str], str]

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# The files that GDAL reads beside a raster: projection, world file, mask, metadata and label.
_RASTER_SIDECAR_SUFFIXES = {
    *(".prj", ".wld", ".tfw", ".tifw", ".tiffw", ".pgw", ".pngw", ".tab"),
    *(".aux.xml", ".msk", ".lbl"),
}
_LABEL_BYTES = 1 << 20  # A label comes first in its file.
# Matches the reference to a data file in a PDS 3, ISIS or PDS 4 label.
_POINTER = re.compile(
    r"""\^\w+\s*=\s*\(?\s*(?:"([^"\n]+)"|([^\s",()]+))|<(?:\w+:)?file_name>\s*([^<]+?)\s*<"""
)
_MESH_SUFFIXES = (".obj", ".stl", ".gltf", ".glb")
_XML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_COLLISION = re.compile(r"<collision\b.*?(?:</collision|\Z)", re.DOTALL)
_FILENAME = re.compile(r"""\bfilename\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
_PACKAGE_LEVELS = 5  # How many folders the server tries for package://, from the URDF's upward.


def rewrite_paths(source: v1.ScenarioSource, rewrite: Rewrite) -> None:
    """Applies a function to each file path. Line numbers are preserved for error messages."""
    if source.HasField("scenario"):
        _rewrite_message(source.scenario, rewrite)
    elif source.HasField("text"):
        source.text = _rewrite_text(source.text, rewrite)


def sidecar_files(path: Path) -> list[Path]:
    """Returns the files that the server reads along with this one.

    Only files in or under its folder count, or for a URDF file those in its ROS package, so that an
    untrusted file cannot upload any other.
    """
    suffix = path.suffix.lower()
    if suffix in (".obj", ".stl"):  # Materials are not used.
        return []
    if suffix == ".urdf":
        return _collision_meshes(path)
    try:
        names = _gltf_buffers(path) if suffix in (".gltf", ".glb") else _raster_sidecars(path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, struct.error):
        return []  # The server reports what is wrong with it.
    inside = (name for name in map(Path, names) if not name.anchor and ".." not in name.parts)
    return sorted({file for name in inside if is_file(file := path.parent / name)} - {path})


@functools.cache
def _file_keys() -> set[str]:
    kinds = (kind for kind in vars(v1).values() if isinstance(kind, type))
    messages = (kind.DESCRIPTOR for kind in kinds if issubclass(kind, Message))
    fields = [field for message in messages for field in message.fields if is_file_field(field)]
    return {name for field in fields for name in (field.name, field.camelcase_name)}


def _rewrite_message(message: Any, rewrite: Rewrite) -> None:
    for field, value in message.ListFields():
        if is_file_field(field):
            setattr(message, field.name, value and rewrite(value))
        elif field.message_type:
            for each in [value] if isinstance(value, Message) else value:
                _rewrite_message(each, rewrite)


def _rewrite_text(text: str, rewrite: Rewrite) -> str:
    # Most scenarios name no file, and parsing one costs more than creating it.
    if not any(key in text for key in _file_keys()):
        return text
    text = text.removeprefix("\ufeff")  # libyaml leaves it out of the offsets that it reports.
    try:
        root = yaml.compose(text, _LOADER)
    except (yaml.YAMLError, RecursionError):
        return text  # The server reports the syntax error.
    nodes = _file_nodes(root, v1.Scenario.DESCRIPTOR, set())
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
    if message is None:
        if isinstance(node, yaml.ScalarNode) and not is_absent(node.value, quoted=bool(node.style)):
            yield node
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _file_nodes(item, message, seen)
    elif isinstance(node, yaml.MappingNode):
        for key, value in entries(node):
            field = find_field(message, str(key.value))
            if field and (field.message_type or is_file_field(field)):
                yield from _file_nodes(value, field.message_type, seen)


def _collision_meshes(urdf: Path) -> list[Path]:
    """Finds them by the rule of server/io/urdf/colliders.cc, with their own sidecar files."""
    try:
        text = _XML_COMMENT.sub("", urdf.read_bytes().decode(errors="replace"))
    except OSError:
        return []
    folders = Path(os.path.normpath(urdf.absolute())).parents[:_PACKAGE_LEVELS]
    package = next((each for each in folders if is_file(each / "package.xml")), folders[0])
    files: set[Path] = set()
    for quoted in set(_FILENAME.findall("".join(_COLLISION.findall(text)))):
        name = html.unescape("".join(quoted))
        places = [folders[0] / name.removeprefix("file://")]
        if name.startswith("package://"):
            rest = name.removeprefix("package://")
            places = [each / tail for each in folders for tail in (rest, rest.partition("/")[2])]
        found = next((place for place in places if is_file(place)), urdf)
        mesh = Path(os.path.normpath(found))
        if mesh.is_relative_to(package) and mesh.suffix.lower() in _MESH_SUFFIXES:
            files |= {mesh, *sidecar_files(mesh)}
    return sorted(files)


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
    wanted = {base + end for base in (path.stem, path.name) for end in _RASTER_SIDECAR_SUFFIXES}
    # In planetary archives, labels are often in upper case and the files in lower case.
    wanted = {name.lower() for name in (*wanted, *named)}
    return named + [file.name for file in path.parent.iterdir() if file.name.lower() in wanted]
