"""A study's results folder. The journal is append-only, so a kill never loses a record."""

from __future__ import annotations

import contextlib
import fcntl
import itertools
import json
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rodasolo._errors import ConflictError
from rodasolo._files import write_atomically, write_error
from rodasolo.sweep._inputs import digest, digest_of
from rodasolo.sweep._runner import Outcome

_NAME = "cases.jsonl"
_FORMAT = 1


class Journal:
    """A line of JSON for the study, then one for each case and each file that was written.

    Attributes:
        outcomes: The latest outcome of each case.
    """

    def __init__(
        self, folder: Path, fingerprint: Mapping[str, str], log: Callable[[str], None]
    ) -> None:
        self.outcomes: dict[int, Outcome] = {}
        self._folder, self._path, self._log = folder, folder / _NAME, log
        self._header = {"format": _FORMAT, "study": dict(fingerprint)}
        self._written: set[str] = set()
        self._last_sync = time.monotonic()
        try:
            self._made_folder = not folder.exists()
            folder.mkdir(parents=True, exist_ok=True)
            visible = [each for each in folder.iterdir() if not each.name.startswith(".")]
            if visible and not self._path.exists():
                raise ConflictError(f"{folder} has other files in it; choose another with --out")
            self._file = self._path.open("a+b")
        except OSError as error:
            raise write_error(folder, error) from None
        try:
            self._lock()
            self._read()
        except BaseException:
            self._file.close()
            raise

    def add(self, outcome: Outcome) -> None:
        """Appends an outcome. It is flushed at once, and synced to disk about once a second."""
        self._append(asdict(outcome))
        self.outcomes[outcome.case] = outcome

    def publish(self, name: str, data: bytes) -> Path:
        """Writes a table or a plot. If the user has edited the existing file, it is kept too."""
        path = self._folder / name
        if path.is_file() and digest_of(path) not in self._written:
            names = (path.with_stem(f"{path.stem}-edited-{n}") for n in itertools.count(1))
            kept = path.rename(next(each for each in names if not each.exists()))
            self._log(f"{path} was changed since it was written, and is kept as {kept.name}")
        if (checksum := digest([data])) not in self._written:
            self._append({"wrote": name, "sha256": checksum})
            self._written.add(checksum)
        write_atomically(path, [data])
        return path

    def close(self) -> None:
        """Releases the folder's lock."""
        with contextlib.suppress(OSError), self._file:
            os.fsync(self._file.fileno())
            if not self._file.seek(0, os.SEEK_END):  # The study was rejected.
                self._path.unlink()
                if self._made_folder:
                    self._folder.rmdir()

    def _lock(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConflictError(f"another sweep is writing to {self._folder}") from None
        except OSError:
            self._log(f"{self._folder} cannot be locked; run only one sweep in it")

    def _read(self) -> None:
        self._file.seek(0)
        line, known = b"\n", False
        for number, line in enumerate(self._file, 1):
            try:
                record = json.loads(line)
                if "study" in record:
                    self._check(record)
                    known = True
                elif "wrote" in record:
                    self._written.add(record["sha256"])
                else:
                    self.outcomes[record["case"]] = Outcome(**record)
            except (ValueError, TypeError, KeyError):
                if not line.endswith(b"#\n"):  # A line that ends in "#" has been reported before.
                    self._log(f"{self._path}:{number} is truncated or corrupt, and is skipped")
        if self.outcomes and not known:
            raise ConflictError(f"{self._path} does not identify its study; choose another --out")
        # Terminate an incomplete last line before the next record, and mark it with "#".
        self._prefix = b"" if line.endswith(b"\n") else b"\n" if line.endswith(b"}") else b"#\n"
        if not known:
            self._prefix += _line(self._header)

    def _check(self, header: Mapping[str, Any]) -> None:
        ours: Any = self._header["study"]
        changed = [part for part in ours if header["study"].get(part) != ours[part]]
        if header["format"] != _FORMAT or changed:
            raise ConflictError(
                f"{self._folder} holds results from before the study's "
                f"{' and '.join(changed) or 'format'} changed. They are kept: choose another "
                "folder with --out, or undo the change to resume"
            )

    def _append(self, record: Mapping[str, Any]) -> None:
        try:
            self._file.write(self._prefix + _line(record))
            self._prefix = b""
            self._file.flush()
            if time.monotonic() > self._last_sync + 1:
                os.fsync(self._file.fileno())
                self._last_sync = time.monotonic()
        except OSError as error:
            raise write_error(self._path, error) from None


def _line(record: Mapping[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
