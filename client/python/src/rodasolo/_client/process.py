"""Child processes that listen on a port: the server, and soil solvers."""

from __future__ import annotations

import os
import queue
import re
import shutil
import subprocess
import threading
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from rodasolo._credentials import local_solvers
from rodasolo._errors import LaunchError

if TYPE_CHECKING:
    from typing_extensions import Self

LISTENING_PREFIX, ATTACHED_PREFIX = "listening on ", "attached to "
GRACE_PERIOD = 10.0  # s between SIGTERM and SIGKILL.


def find_binary(binary: str | os.PathLike[str] | None = None) -> Path:
    """Finds the `rodasolo` program: the argument, $RODASOLO_BIN, PATH, or the checkout's build."""
    if named := binary or os.environ.get("RODASOLO_BIN"):
        if found := shutil.which(os.fspath(named)):
            return Path(found).absolute()
        raise LaunchError(f"{named} ({'binary' if binary else 'RODASOLO_BIN'}) is not a program")
    if found := shutil.which("rodasolo"):
        return Path(found).absolute()
    for folder in Path(__file__).resolve().parents:
        if (built := folder / "build/release/bin/rodasolo").is_file():
            return built
    raise LaunchError(
        "there is no rodasolo on PATH; build it with ./dev build, and set RODASOLO_BIN to "
        "build/release/bin/rodasolo"
    )


class Process:
    """Runs a command until it prints "listening on ADDRESS", and keeps it until `close`.

    A solver that dials in prints "attached to ADDRESS as NAME" instead.

    It also ends when this object is collected, and when Python exits or is killed.

    Args:
        command: The program and its arguments.
        timeout: Seconds allowed for it to start.
        environment: Its whole environment. None inherits this process's.
        grace: Seconds that `close` allows between SIGTERM and SIGKILL. None: no limit.

    Attributes:
        address: Where it listens or dials, as host:port.
        pid: Its process id.
    """

    def __init__(
        self,
        command: Sequence[str | os.PathLike[str]],
        *,
        timeout: float = 30.0,
        environment: Mapping[str, str] | None = None,
        grace: float | None = GRACE_PERIOD,
    ) -> None:
        name = re.sub(r"(--token[ =])\S+", r"\1***", " ".join(map(str, command)))
        try:
            # In its own session, it survives a Ctrl-C in a notebook or at a prompt.
            self._child = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            raise LaunchError(f"cannot run {name}: {error.strerror}") from None
        self.pid = self._child.pid
        # Nothing writes to this pipe, so the read returns when Python exits, even if it is killed.
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", f"read _; kill {self.pid}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._lines: deque[str] = deque(maxlen=1000)
        ready: queue.SimpleQueue[str] = queue.SimpleQueue()
        reader = threading.Thread(
            target=_read_output, args=(self._child.stdout, self._lines, ready), daemon=True
        )
        reader.start()
        self._stop = weakref.finalize(
            self, _stop, self._child, watchdog, reader, os.getpid(), grace
        )
        self.address = ""
        try:
            self.address = ready.get(timeout=timeout)
        except queue.Empty:
            raise LaunchError(f"{name} was not listening after {timeout:g} s\n{self.log}") from None
        finally:
            if not self.address:
                self.close()
        if not self.address:
            raise LaunchError(f"{name} ended before it listened:\n{self.log}")

    @property
    def log(self) -> str:
        """The last thousand lines that it printed."""
        return "".join(self._lines.copy()).rstrip()

    def close(self) -> int:
        """Ends it with SIGTERM, or else SIGKILL, and returns its exit status."""
        self._stop()
        return self._child.returncode

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _read_output(output: IO[str], lines: deque[str], ready: queue.SimpleQueue[str]) -> None:
    port = ""
    with output:
        for line in output:
            lines.append(line)
            if found := re.match(f"(?:{LISTENING_PREFIX}(.+)|{ATTACHED_PREFIX}(\\S+))", line):
                if found[1] and not port:
                    local_solvers.add(port := found[1].strip())
                ready.put((found[1] or found[2]).strip())
    local_solvers.discard(port)
    ready.put("")


def _stop(
    child: subprocess.Popen[str],
    watchdog: subprocess.Popen[bytes],
    reader: threading.Thread,
    owner_pid: int,
    grace: float | None,
) -> None:
    if os.getpid() != owner_pid:  # A forked worker is leaving; its parent still needs the child.
        return
    with watchdog:
        watchdog.kill()
    child.terminate()
    try:
        child.wait(grace)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()
    if reader is not threading.current_thread():
        reader.join(1.0)
