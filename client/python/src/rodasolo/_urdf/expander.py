"""Expands xacro, and finds ROS packages, without ROS.

Expansion patches the xacro package and runs a file's code, so it happens only in a child process
that runs this file as a script. The `rodasolo` program embeds the file, and runs it on any python3
from 3.9. It must therefore import nothing from this package.
"""

from __future__ import annotations

import contextlib
import difflib
import importlib
import io
import os
import re
import shlex
import signal
import stat
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

MAX_SECONDS = 60
NEAR_LEVELS = 5  # The file's folder, and the four above it.

_MAX_URDF_BYTES = 32 << 20
_MAX_MEMORY_BYTES = 2 << 30
_MAX_WARNINGS = 5
_LEVELS_ABOVE_PACKAGE = 3  # A group, a repository and a workspace's src.
_LEVELS_ABOVE_LONE_FILE = 2
_MAX_SEARCH_DEPTH = 4
_MAX_SEARCHED_FOLDERS = 2000  # Under one root.
_MAX_FOLDER_ENTRIES = 1000  # A larger folder holds data, not packages.
_MAX_MANIFEST_BYTES = 1 << 16
_MISSING = "/rodasolo-missing-package/"  # With a package's name, the $(find) of one that is absent.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ARGUMENT = re.compile(r"""(?:<xacro:arg\b[^<>]*?\bname\s*=\s*["']|\$\(arg\s+)([^\s"'$()]+)""")


def decode(data: bytes) -> str:
    """Returns the text of a file in UTF-8, Windows-1252, or UTF-16 or UTF-32 with its mark."""
    for encoding in ("utf-32", "utf-16"):
        if data.startswith(tuple("\ufeff".encode(f"{encoding}-{end}") for end in ("le", "be"))):
            return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def strip_comments(xml: str) -> str:
    """Returns XML text without its comments."""
    return _COMMENT.sub("", xml)


def has_manifest(folder: Path) -> bool:
    """Whether a folder is a ROS package."""
    return os.path.isfile(folder / "package.xml")


class Packages:
    """Finds the packages that one description names, by the rule in docs/xacro.md.

    server/io/urdf/ros/packages.cc follows the same rule.

    Attributes:
        ancestors: The description's folder and those above it, nearest first.
        own: The package that holds the description, if there is one.
    """

    def __init__(self, file: Path, package_paths: Sequence[Path]) -> None:
        self.ancestors = list(file.parents)
        self.own = next(filter(has_manifest, self.ancestors[:NEAR_LEVELS]), None)
        self._package_paths = package_paths
        self._searched: dict[Path, list[tuple[str, Path]]] = {}

    def folders(self, name: str, accept: Callable[[Path], bool] | None = None) -> Iterator[Path]:
        """Yields each folder that may be the package, best first.

        Those that lie around the description must also satisfy `accept`.
        """
        for root in self._package_paths:
            yield from self._at(root, name, search=True)
        top = _LEVELS_ABOVE_LONE_FILE
        if self.own:
            yield from self._at(self.own, name, search=True)
            top = self.ancestors.index(self.own) + _LEVELS_ABOVE_PACKAGE
        for level, root in enumerate(self.ancestors[: max(NEAR_LEVELS, top + 1)]):
            search = level <= top and _may_be_workspace(root)
            yield from filter(accept, self._at(root, name, search=search))
        for prefix in (*_folders_of("AMENT_PREFIX_PATH"), *_folders_of("COLCON_PREFIX_PATH")):
            for root in (prefix / "share", prefix / name / "share"):
                yield from self._at(root, name, search=False)
        for root in _folders_of("ROS_PACKAGE_PATH"):
            yield from self._at(root, name, search=True)

    def find_file(self, name: str) -> tuple[Path, Path] | None:
        """Returns the folder that a name such as package://NAME/PATH starts from, and its file."""
        name = name.removeprefix("file://")
        if found := re.match(r"package://([^/]*)/*(.*)|\$\(find ([^)]*)\)/*(.*)", name):
            package, inside = (part for part in found.groups() if part is not None)
            # The package may have been renamed, and have no package.xml.
            groups = [self.folders(package.strip()), self.ancestors[:NEAR_LEVELS]]
        else:
            inside, groups = name, [self.ancestors[:1]]
        places = ((folder, folder / inside) for group in groups for folder in group)
        return next((place for place in places if os.path.isfile(place[1])), None)

    def _at(self, root: Path, name: str, *, search: bool) -> Iterator[Path]:
        if search:
            if root not in self._searched:
                self._searched[root] = list(_packages_under(root))
            yield from (folder for declared, folder in self._searched[root] if declared == name)
        yield from filter(os.path.isdir, [root] * (root.name == name) + [root / name])


def _may_be_workspace(folder: Path) -> bool:
    """The root is not one, nor is a folder such as /tmp, which has the sticky bit."""
    return bool(folder.name) and os.path.isdir(folder) and not folder.stat().st_mode & stat.S_ISVTX


def _folders_of(variable: str) -> list[Path]:
    return [Path(part).absolute() for part in os.getenv(variable, "").split(os.pathsep) if part]


def _packages_under(root: Path) -> Iterator[tuple[str, Path]]:
    """A breadth-first search, which does not enter packages or the output of ROS's build tools."""
    queue = [(root, 0)]
    for folder, depth in queue:  # The loop appends to the list.
        if depth and any(os.path.exists(folder / f"{t}_IGNORE") for t in ("COLCON", "CATKIN")):
            continue
        with contextlib.suppress(OSError):
            if has_manifest(folder):
                with (folder / "package.xml").open("rb") as file:
                    xml = strip_comments(decode(file.read(_MAX_MANIFEST_BYTES)))
                yield xml.partition("<name>")[2].partition("<")[0].strip(), folder
            elif depth < _MAX_SEARCH_DEPTH and len(queue) < _MAX_SEARCHED_FOLDERS:
                names = os.listdir(folder)
                for name in sorted(names) if len(names) <= _MAX_FOLDER_ENTRIES else ():
                    if not name.startswith(".") and os.path.isdir(folder / name):
                        queue.append((folder / name, depth + 1))


class _ReportedError(Exception):
    """An error for the user. Its arguments are the reply's kind and the message."""


class _Arguments(dict[str, str]):
    """The values of a file's arguments. It notes each name that xacro asks for."""

    def __init__(self, given: dict[str, str]) -> None:
        super().__init__(given)
        self.known: set[str] = set()
        self.undefined = ""

    def __contains__(self, name: object) -> bool:
        self.known.add(str(name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> str:
        if name not in self:
            self.undefined = name
        return super().__getitem__(name)


class _Expansion:
    """One run of xacro, which goes on past missing packages so that one message can name them all.

    Attributes:
        files: Those that it read.
        folders: The folder of each package that it asked for, or None if it had to do without.
        warnings: What it left out, and what xacro itself printed.
    """

    def __init__(self, xacro: Any, request: dict[str, list[str]]) -> None:
        self.files: list[str] = []
        self.folders: dict[str, Path | None] = {}
        self.warnings: list[str] = []
        self._xacro = xacro
        self._file = Path(request["file"][0])
        self._packages = Packages(self._file, [Path(os.path.abspath(p)) for p in request["path"]])
        self._skipped = set(request["skip"])
        self._given = dict(zip(request["name"], request["value"]))
        self._arguments = _Arguments(self._given)
        self._required: list[str] = []  # The arguments that are declared with no default.
        self._lost_includes: list[tuple[str, str, str]] = []  # Package, path, including file.
        self._lost_parts: dict[str, list[str]] = {}  # With the packages that may hold each.

        substitutions: Any = importlib.import_module("xacro.substitution_args")
        substitutions._eval_find = substitutions._eval_dict["find"] = self._find
        self._parse_file, xacro.parse = xacro.parse, self._parse
        self._glob, xacro.get_include_files = xacro.get_include_files, self._include_files
        self._call, xacro.handle_macro_call = xacro.handle_macro_call, self._call_macro

    def run(self) -> str:
        """Returns the plain URDF."""
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                self._xacro.init_stacks(str(self._file))
                document = self._parse(None, str(self._file))
                self._xacro.process_doc(document, self._arguments)
                if self._lost_includes:
                    self._prune(document.documentElement)
                urdf: str = document.toprettyxml(indent="  ")
        except Exception as error:
            raise self._explain(error) from None
        self.files += filter(os.path.isfile, self._xacro.all_includes)
        if mistyped := self._mistyped_arguments(self._given):
            raise _ReportedError("error", mistyped)
        self._report_losses()
        said = re.findall(r"^(?:warning|error): (.*)", printed.getvalue(), re.MULTILINE)
        self.warnings += [f"xacro: {line}" for line in dict.fromkeys(said)][:_MAX_WARNINGS]
        return re.sub(f"(?:file://)?{_MISSING}", "package://", urdf)

    def _is_trusted(self, path: Path) -> bool:
        """Another user could plant a package in a shared folder, such as /tmp, to run code."""
        user = os.geteuid() if hasattr(os, "geteuid") else 0
        return {path.lstat().st_uid, path.stat().st_uid} <= {0, user, self._file.stat().st_uid}

    def _find(self, name: str) -> str:
        if name not in self.folders:
            candidates = () if name in self._skipped else self._packages.folders(name, self._accept)
            self.folders[name] = next(iter(candidates), None)
        return str(self.folders[name] or _MISSING + name)

    def _accept(self, folder: Path) -> bool:
        """Whether a folder, and each on the way down to it from the file's own, is trusted."""
        way = [each for each in (folder, *folder.parents) if each not in self._packages.ancestors]
        return all(map(self._is_trusted, way))

    def _current_file(self) -> str:
        xacro = self._xacro
        return str((xacro.macrostack[-1].history[-1] if xacro.macrostack else xacro.filestack)[-1])

    def _parse(self, _: None, filename: str) -> Any:
        if not os.path.isfile(filename):
            return self._parse_file(None, filename)  # An optional include relies on its error.
        self.files.append(filename)
        text = decode(Path(filename).read_bytes())
        self._arguments.known.update(_ARGUMENT.findall(strip_comments(text)))
        document = self._parse_file(text)
        # xacro refuses a declaration with no default, even if the argument is given.
        for element in document.getElementsByTagName("xacro:arg"):
            if not element.hasAttribute("default"):
                self._required.append(element.getAttribute("name"))
                element.parentNode.removeChild(element)
        return document

    def _include_files(self, written: str, symbols: Any) -> Iterator[str]:
        name = str(self._xacro.eval_text(written, symbols))
        if name.startswith(_MISSING):
            package, _, inside = name.removeprefix(_MISSING).partition("/")
            if not (renamed := self._in_renamed_package(package, inside)):
                self._lost_includes.append((package, inside, self._current_file()))
                return
            name = renamed
        # xacro would take brackets in a folder's name for a pattern.
        name = self._xacro.abs_filename_spec(name)
        yield from [name] if os.path.isfile(name) else self._glob(written, symbols)

    def _in_renamed_package(self, package: str, inside: str) -> str:
        """A description with no package.xml may be in a package whose folder has another name."""
        if self._packages.own or package in self._skipped:
            return ""
        for folder in self._packages.ancestors[:NEAR_LEVELS]:
            file = folder / inside
            if os.path.isfile(file) and str(file) not in self._xacro.filestack:
                return str(file) if self._accept(file) else ""
        return ""

    def _call_macro(self, node: Any, macros: Any, symbols: Any) -> bool:
        name = node.tagName.removeprefix("xacro:")
        if self._lost_includes and name not in (node.tagName, "call"):
            try:
                self._xacro.resolve_macro(name, macros, symbols)
            except KeyError:
                self._lost_parts[f"macro {name}"] = self._likely_packages(name)
                node.parentNode.removeChild(node)
                return True
        return bool(self._call(node, macros, symbols))

    def _likely_packages(self, macro: str) -> list[str]:
        """A file most often includes the macros that it calls, from a file of a similar name."""
        here, words = self._current_file(), set(re.findall(r"[a-z0-9]+", macro.lower()))
        near = [package for package, _, file in self._lost_includes if file == here]
        alike = [
            package
            for package, path, _ in self._lost_includes
            if words.intersection(re.findall(r"[a-z0-9]+", f"{package}/{path}".lower()))
        ]
        return near or alike or self._lost_packages()

    def _lost_packages(self) -> list[str]:
        return sorted({package for package, _, _ in self._lost_includes})

    def _prune(self, robot: Any) -> None:
        """Removes the joints of links that were left out, and all that hangs from them."""
        elements = [node for node in robot.childNodes if node.nodeType == node.ELEMENT_NODE]
        links = {each.getAttribute("name"): each for each in elements if each.tagName == "link"}
        joints: defaultdict[str, list[tuple[Any, str]]] = defaultdict(list)  # By their parents.
        for joint in (each for each in elements if each.tagName == "joint"):
            parent, child = (
                "".join(end.getAttribute("link") for end in joint.getElementsByTagName(tag)[:1])
                for tag in ("parent", "child")
            )
            joints[parent if child in links else child].append((joint, child))
        suspects = [package for each in self._lost_parts.values() for package in each]
        if not links:
            self._lost_parts["links"] = suspects or self._lost_packages()
        gone = [name for name in joints if name not in links]
        for name in gone:  # The loop appends to the list.
            self._lost_parts[f"link {name}"] = suspects or self._lost_packages()
            for joint, child in joints.pop(name, []):
                robot.removeChild(joint)
                if child in links:
                    robot.removeChild(links.pop(child))
                    gone.append(child)

    def _report_losses(self) -> None:
        """Raises if a part was left out that `skip_packages` does not account for."""
        unexcused = {
            part: packages
            for part, packages in self._lost_parts.items()
            if self._skipped.isdisjoint(packages)
        }
        if unexcused:
            needed = {package for packages in unexcused.values() for package in packages}
            raise _ReportedError(
                "missing",
                f"it needs ROS packages that were not found: {_listed(sorted(needed))} (for its "
                f"{_listed(unexcused, 8)}). Add package_paths: [FOLDER], with the folder that "
                f"holds them; or, to leave those parts out, skip_packages: "
                f"[{_listed(sorted(needed | self._skipped))}]",
            )
        if skipped := [name for name in self._lost_packages() if name in self._skipped]:
            parts = _listed(self._lost_parts, 20) or "includes"
            self.warnings.append(f"skipped {_listed(skipped)}, and so left out its {parts}")
        if absent := [name for name in self._lost_packages() if name not in self._skipped]:
            self.warnings.append(
                "left out includes from packages that were not found, and that nothing else "
                f"refers to: {_listed(absent)}"
            )

    def _mistyped_arguments(self, names: Sequence[str] | dict[str, str]) -> str:
        known, problems = sorted(self._arguments.known), []
        for name in sorted(set(names).difference(known)):
            near = difflib.get_close_matches(name.lower(), known, n=1)
            hint = f"did you mean {near[0]}?" if near else f"it has {_listed(known) or 'none'}"
            problems.append(f"xacro_args has {name}, which is not one of its arguments; {hint}")
        return " ".join(problems)

    def _explain(self, error: BaseException) -> _ReportedError:
        cause = error
        while isinstance(inner := getattr(cause, "exc", None), BaseException):
            cause = inner
        undefined = self._arguments.undefined
        if undefined and cause.args == (undefined,):
            names = dict.fromkeys(n for n in [undefined, *self._required] if n not in self._given)
            keys = ", ".join(f"{name}: VALUE" for name in names)
            typos = [name for name in self._given if difflib.get_close_matches(name, names)]
            parts = [f"it has arguments with no default; add xacro_args: {{{keys}}}"]
            return _ReportedError(
                "error", ". ".join(filter(None, [*parts, self._mistyped_arguments(typos)]))
            )
        text = " ".join(str(error).split()).replace(_MISSING, "package://") or repr(error)
        if isinstance(cause, (RecursionError, MemoryError)):
            text = "it expands without end; look for a macro or an include that repeats itself"
        is_syntax = type(cause).__name__ == "ExpatError"
        where = self._xacro.filestack[-1:] if is_syntax else []
        with contextlib.suppress(IndexError):
            where = where or [self._current_file()]
        place = "".join(f" in {file}" for file in where if file != str(self._file))
        message = f"xacro failed{place}: {'it is not valid XML: ' * is_syntax}{text[:1000]}"
        absent = sorted(name for name, folder in self.folders.items() if folder is None)
        if absent and not is_syntax:
            return _ReportedError(
                "missing",
                f"{message}. It may need these ROS packages, which were skipped or not found: "
                f"{_listed(absent)}; if so, add package_paths: [FOLDER], with the folder that "
                "holds them",
            )
        return _ReportedError("error", message)


def _listed(names: Any, limit: int = 100) -> str:
    items = list(names)
    return ", ".join(items[:limit]) + (f" and {len(items) - limit} more" if items[limit:] else "")


def _limit_resources() -> None:
    """The parent has a deadline too, but this one holds if the parent is killed."""
    with contextlib.suppress(ImportError, AttributeError, ValueError, OSError):  # As on Windows.
        signal.alarm(MAX_SECONDS + 1)
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))


def _import_xacro(request: dict[str, list[str]]) -> Any:
    sys.path[:] = [*request["bundled"], *sys.path, *request["library"]]
    try:
        importlib.import_module("xacro.substitution_args")  # It needs PyYAML.
    except ImportError as error:
        target = [part for folder in request["bundled"] for part in ("--target", folder)]
        command = shlex.join([sys.executable, "-m", "pip", "install", *target, "xacro==2.2.0"])
        raise _ReportedError(
            "error",
            f"it is xacro, and Python's {error.name} package is not installed; run ./dev build in "
            f"a checkout of Rodasolo, or: {command}",
        ) from None
    return sys.modules["xacro"]


def _reply(request: dict[str, list[str]]) -> list[tuple[str, str]]:
    try:
        expansion = _Expansion(_import_xacro(request), request)
        urdf = expansion.run()
    except _ReportedError as error:
        return [(error.args[0], error.args[1])]
    if len(urdf) > _MAX_URDF_BYTES:
        return [("error", f"it expands to over {_MAX_URDF_BYTES >> 20} MiB of URDF")]
    return [
        ("urdf", urdf),
        *(("file", file) for file in expansion.files),
        *(("folder", str(folder)) for folder in expansion.folders.values() if folder),
        *(("warning", warning) for warning in expansion.warnings),
    ]


def main() -> None:
    """Reads a request from the arguments, and writes the reply to stdout.

    Both are lists of KIND=TEXT, and in the reply each ends with a zero byte. A request has a
    `file`; a `name` and a `value` for each argument; any number of `path` and `skip`; and folders
    of modules, which are searched before Python's own (`bundled`) or after them (`library`). A
    reply has an `error`, or `missing` if that is about packages; or else the `urdf`, each `file`
    that was read, each package's `folder` and each `warning`. Its last item is `end`.
    """
    _limit_resources()
    request: defaultdict[str, list[str]] = defaultdict(list)
    for argument in sys.argv[1:]:
        kind, _, text = argument.partition("=")
        request[kind].append(text)
    for kind, text in [*_reply(request), ("end", "")]:
        record = f"{kind}={text}".replace("\0", "") + "\0"
        sys.stdout.buffer.write(record.encode(errors="surrogateescape"))


if __name__ == "__main__":
    main()
