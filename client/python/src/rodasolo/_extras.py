"""Optional packages. A missing one gets a message that says what to install."""

import importlib
import json
import shlex
import sys
from importlib import metadata
from pathlib import Path
from types import ModuleType
from urllib.parse import urlsplit
from urllib.request import url2pathname

from rodasolo._errors import RodasoloError


class MissingExtraError(RodasoloError, ImportError):
    """A feature needs a package that is not installed."""


def require(module: str, extra: str) -> ModuleType:
    """Imports a module that one of this package's extras installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        command = f"{shlex.quote(sys.executable)} -m pip install {_requirement(extra)}"
        raise MissingExtraError(
            f"this needs {error.name or module}, from rodasolo's {extra} extra; "
            f"install it with: {command}"
        ) from error


def _requirement(extra: str) -> str:
    """Returns pip's argument for an extra. The package is on no index, so it uses PEP 610."""
    try:
        origin = json.loads(metadata.distribution("rodasolo").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    url, folder = origin.get("url", ""), origin.get("subdirectory", "")
    if git := origin.get("vcs_info"):
        source = f"{git['vcs']}+{url}@{git['commit_id']}#subdirectory={folder}"
        return shlex.quote(f"rodasolo[{extra}] @ {source}")
    if (
        url.startswith("file:")
        and (path := Path(url2pathname(urlsplit(url).path), folder)).exists()
    ):
        editable = "--editable " if origin.get("dir_info", {}).get("editable") else ""
        return editable + shlex.quote(f"{path}[{extra}]")
    return f"'./client/python[{extra}]' (in a checkout of Rodasolo)"
