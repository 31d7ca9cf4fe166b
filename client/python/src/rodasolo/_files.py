"""Files on the client's machine. An error names the file."""

import contextlib
import os
import secrets
import stat
from collections.abc import Iterable
from pathlib import Path

import chardet

from rodasolo._errors import InvalidInputError, NotFoundError, RodasoloError

# Without this limit, a short file with one accented letter is often taken for another code page.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def read_file(path: str | os.PathLike[str]) -> bytes:
    """Returns the bytes of a file."""
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise read_error(path, error) from None


def read_text(path: str | os.PathLike[str]) -> str:
    """Returns the text of a file in UTF-8, UTF-16 or Windows-1252."""
    data = read_file(path)
    detected = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        return data.decode(detected["encoding"] or "")
    except (LookupError, UnicodeDecodeError):
        raise InvalidInputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
        ) from None


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, but false for a name that is too long or in an unreadable folder."""
    try:
        return path.is_file()
    except OSError:
        return False


def write_atomically(path: str | os.PathLike[str], parts: Iterable[bytes]) -> None:
    """Writes a temporary file beside the target, syncs it to disk, and renames it."""
    target = Path(path).expanduser().resolve()  # Replace a symlink's target, not the link.
    if target.exists() and not target.is_file():
        raise InvalidInputError(f"{path} is not a regular file, so it cannot be replaced")
    temporary = target.with_name(f".rodasolo-{secrets.token_hex(8)}.tmp")
    try:
        # Keep the permissions of an existing file, from the moment of creation.
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise write_error(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
    # The rename is durable only once the folder is synced. Some systems cannot do that.
    with contextlib.suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def read_error(path: str | os.PathLike[str], error: OSError) -> RodasoloError:
    """Converts a failure to read into the package's exception."""
    if isinstance(error, FileNotFoundError):
        return NotFoundError(f"{path}: there is no such file")
    return InvalidInputError(f"{path}: {error.strerror}")


def write_error(path: str | os.PathLike[str], error: OSError) -> RodasoloError:
    """Converts a failure to write into the package's exception."""
    return RodasoloError(f"cannot write {path}: {error.strerror}")
