"""A URDF or xacro file as plain URDF, with the meshes that a server may read."""

from __future__ import annotations

import hashlib
import html
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rodasolo._errors import InvalidInputError, NotFoundError, RodasoloError
from rodasolo._files import is_file, read_file
from rodasolo._urdf import expander

MESH_SUFFIXES = (".obj", ".stl", ".dae", ".ply", ".gltf", ".glb")

_MAX_FILE_BYTES = 32 << 20  # The server refuses a larger one.
_MAX_CACHED = 64
_SUBSTITUTION_IN_TAG = re.compile(r"<[^<>]*?\$(?:\{|\((?!find ))")
_SHAPE_TAG = re.compile(r"<(/?link|collision|visual|box|cylinder|mesh)(?![\w:.-])([^<>]*)")
_FILENAME = re.compile(r"""\bfilename\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")


@dataclass(frozen=True)
class Request:
    """A rover's keys that say how to read its file. Paths are absolute."""

    urdf: Path
    xacro_args: tuple[tuple[str, str], ...] = ()
    package_paths: tuple[Path, ...] = ()
    skip_packages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Description:
    """What a request gives."""

    path: Path
    text: str  # Plain URDF.
    meshes: dict[str, Path]  # By their names in the text.
    sources: tuple[Path, ...] = ()  # The files that xacro read; none for plain URDF.
    packages: tuple[Path, ...] = ()  # The folders that $(find) gave.
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """A name for its text, by which no server takes that for xacro."""
        return self.path.name + ".urdf" * is_xacro_text(self.path, self.text)

    @property
    def folder_name(self) -> str:
        """A name for a folder that keeps it apart from other expansions of the same file."""
        digest = hashlib.sha256(repr((self.path, self.text, self.meshes)).encode())
        return f"expanded-{digest.hexdigest()[:12]}"

    def naming_meshes(self, name_of: Callable[[Path], str]) -> bytes:
        """Returns the text, with another name for each of `meshes`."""

        def rename(found: re.Match[str]) -> str:
            mesh = self.meshes.get(_filename(found))
            return f'filename="{html.escape(name_of(mesh))}"' if mesh else found[0]

        return _FILENAME.sub(rename, self.text).encode(errors="surrogateescape")


_Stamps = list[tuple[int, int] | None]
_expansions: dict[object, tuple[dict[str, list[str]], _Stamps]] = {}


def is_xacro(path: Path) -> bool:
    """Whether a file is xacro."""
    return is_xacro_text(path, _text_of(path))


def read_description(request: Request) -> Description:
    """Reads a file, and expands it if it is xacro. An error starts with the file's path."""
    path = request.urdf
    for folder in request.package_paths:
        if not os.path.isdir(folder):  # noqa: PTH112
            raise NotFoundError(f"{path}: package_paths has {folder}, which is not a folder")
    if not is_xacro_text(path, text := _text_of(path)):
        if request.xacro_args:
            raise InvalidInputError(
                f"{path}: it is plain URDF, which has no arguments; remove xacro_args"
            )
        return Description(path, text, _find_meshes(request, text, is_trusted=False))
    reply = _cached_expansion(request)
    return Description(
        path,
        text := reply["urdf"][0],
        _find_meshes(request, text, is_trusted=True),  # It could have read them itself.
        tuple(map(_normalized, reply["file"])),
        tuple(map(Path, reply["folder"])),
        tuple(f"{path.name}: {warning}" for warning in reply["warning"]),
    )


def _text_of(path: Path) -> str:
    """Returns "" for a file that the server would refuse, so that it says why."""
    try:
        is_readable = is_file(path) and path.stat().st_size <= _MAX_FILE_BYTES
        return expander.decode(read_file(path)) if is_readable else ""
    except RodasoloError:
        return ""


def is_xacro_text(path: Path, text: str) -> bool:
    """Whether a file with this text is xacro, by the rule of server/io/urdf/ros/xacro.h."""
    xml = expander.strip_comments(text)
    is_declared = "xmlns:xacro" in xml or path.suffix.lower() == ".xacro"
    return "<xacro:" in xml or (is_declared and bool(_SUBSTITUTION_IN_TAG.search(xml)))


def _cached_expansion(request: Request) -> dict[str, list[str]]:
    """An environment creates many simulations from one file, and xacro takes longer than that."""
    key = request, frozenset(os.environ.items())
    reply, stamps = _expansions.get(key, (None, []))
    if reply is None or stamps != _stamps(reply["file"]):
        reply = _expand(request)
        if len(_expansions) >= _MAX_CACHED:
            _expansions.clear()
        _expansions[key] = reply, _stamps(reply["file"])
    return reply


def _stamps(files: Iterable[str]) -> _Stamps:
    """A file's folder counts too, since an include may be a pattern."""
    stamps: _Stamps = []
    for path in (each for file in map(Path, files) for each in (file, file.parent)):
        try:
            status = path.stat()
            stamps.append((status.st_size, status.st_ctime_ns + status.st_mtime_ns))
        except OSError:
            stamps.append(None)
    return stamps


def _expand(request: Request) -> dict[str, list[str]]:
    # Isolated Python lacks the user's site-packages, so it is told where PyYAML and xacro are.
    arguments = [f"file={request.urdf}", *(f"library={folder}" for folder in _library_folders())]
    for name, value in request.xacro_args:
        arguments += [f"name={name}", f"value={value}"]
    arguments += [f"path={folder}" for folder in request.package_paths]
    arguments += [f"skip={name}" for name in request.skip_packages]
    try:
        output = subprocess.run(
            [sys.executable, "-I", "-Xutf8", expander.__file__, *arguments],
            env={k: v for k, v in os.environ.items() if not k.startswith("RODASOLO_TOKEN")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=expander.MAX_SECONDS,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired:
        raise InvalidInputError(
            f"{request.urdf}: xacro was stopped, since it ran for over {expander.MAX_SECONDS} s; "
            "look for a loop that does not end"
        ) from None
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"{request.urdf}: xacro could not be started: {error}") from None
    reply: defaultdict[str, list[str]] = defaultdict(list)
    for record in output.decode(errors="surrogateescape").split("\0"):
        kind, _, text = record.partition("=")
        reply[kind].append(text)
    if not reply["urdf"] or not reply["end"]:
        problems = [*reply["missing"], *reply["error"], "Python ended without expanding it"]
        error_type = NotFoundError if reply["missing"] else InvalidInputError
        raise error_type(f"{request.urdf}: {problems[0]}")
    return reply


def _library_folders() -> list[str]:
    """Those of sys.path in which pip has installed either package; never the working folder."""
    return [
        folder
        for folder in sys.path
        if Path(folder).is_absolute()
        and Path(folder) != Path.cwd()
        and any(any(Path(folder).glob(f"{name}-*-info")) for name in ("xacro", "PyYAML", "pyyaml"))
    ]


def _filename(found: re.Match[str]) -> str:
    return html.unescape(found[1] or found[2] or "")


def _normalized(path: str | Path) -> Path:
    """Removes any `..`, and keeps the file's own name even if it is a symlink."""
    path = Path(path)
    return path.parent.resolve() / path.name if ".." in path.parts else path


def _mesh_names(text: str) -> Iterator[str]:
    """The collision meshes, and the visual ones of links that collide as spheres or not at all."""
    visuals: list[str] = []
    is_collision = is_solid = False
    for tag, attributes in _SHAPE_TAG.findall(expander.strip_comments(text) + "</link>"):
        if tag.endswith("link"):
            yield from () if is_solid else visuals
            visuals, is_collision, is_solid = [], False, False
        elif tag in ("collision", "visual"):
            is_collision = tag == "collision"
        else:
            is_solid |= is_collision
            if tag == "mesh" and (found := _FILENAME.search(attributes)):
                if is_collision:
                    yield _filename(found)
                else:
                    visuals.append(_filename(found))


def _find_meshes(request: Request, text: str, *, is_trusted: bool) -> dict[str, Path]:
    """An untrusted file may name only meshes in its folder, `package_paths` or a ROS package."""
    packages = expander.Packages(request.urdf, request.package_paths)
    allowed = [packages.own or request.urdf.parent, *request.package_paths]
    meshes: dict[str, Path] = {}
    for name in dict.fromkeys(_mesh_names(text)):
        if not (found := packages.find_file(name)):
            continue
        start, mesh = found[0], _normalized(found[1])
        folders = [*allowed, start] if expander.has_manifest(start) else allowed
        real = mesh.resolve()
        is_inside = any(
            real.is_relative_to(folder.resolve())
            or (mesh.is_relative_to(folder) and real.suffix.lower() in MESH_SUFFIXES)
            for folder in folders
        )
        if mesh.suffix.lower() in MESH_SUFFIXES and (is_trusted or is_inside):
            meshes[name] = mesh
    return meshes
