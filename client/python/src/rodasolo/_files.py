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
    """All its bytes."""
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise cannot_read(path, error) from None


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
    """Writes beside the file, and takes its name only once every byte is on the disk."""
    target = Path(path).expanduser().resolve()  # Through a link, and not over it.
    if target.exists() and not target.is_file():
        raise InvalidInputError(f"{path} is not a plain file, so it cannot be replaced")
    draft = target.with_name(f".rodasolo-{secrets.token_hex(8)}.tmp")
    try:
        # A file that its owner has made private stays so, and the draft is never less private.
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    # The new name lasts only once its folder is on the disk too. Some systems cannot do that.
    with contextlib.suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def cannot_read(path: str | os.PathLike[str], error: OSError) -> RodasoloError:
    """The package's form of a failure to read."""
    if isinstance(error, FileNotFoundError):
        return NotFoundError(f"{path}: there is no such file")
    return InvalidInputError(f"{path}: {error.strerror}")


def cannot_write(path: str | os.PathLike[str], error: OSError) -> RodasoloError:
    """The package's form of a failure to write."""
    return RodasoloError(f"cannot write {path}: {error.strerror}")
