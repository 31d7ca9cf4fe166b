"""Runs cases one after another on a private server. Local and Ray workers both use it."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import socket
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from rodasolo._client.client import Server, launch
from rodasolo._client.process import find_binary
from rodasolo._client.simulation import Simulation
from rodasolo._errors import RodasoloError
from rodasolo._urdf.description import Description
from rodasolo.sweep._inputs import EXPANDED_MARKER, ROOT_MARKER, digest_of
from rodasolo.sweep._metrics import Row, Sampling, check_sampling, measure


@dataclass(frozen=True)
class Job:
    """All that a worker needs for one case."""

    case: int
    text: str  # Its scenario.
    locations: list[str]  # The source location of each line of `text`.
    sampling: Sampling
    timeout: float  # s of wall time.
    load_only: bool  # Create the simulation, but do not run it.
    solver: str  # The address of its external soil, if it has one.
    descriptions: list[Description]  # Those that `text` names.
    error: str  # Why one could not be expanded.


@dataclass
class Outcome:
    """The result of a case. The last three fields vary between runs, so the table omits them."""

    case: int
    status: str  # ok, failed, crashed or timed_out.
    error: str = ""
    rovers: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0.0
    node: str = ""
    program: str = ""  # The digest of the `rodasolo` that ran it.


def with_root(root: str, text: str, marker: str = ROOT_MARKER) -> str:
    """Returns a job's text with its file paths moved under `root`."""
    return text.replace(json.dumps(marker)[1:-1], json.dumps(root, ensure_ascii=False)[1:-1])


def program_digest() -> str:
    """Returns a digest that identifies this machine's build of `rodasolo`."""
    return digest_of(find_binary())[:16]


class Runner:
    """Keeps a server between cases, and starts another after a crash."""

    def __init__(self, root: str = "", node: str = "") -> None:
        self._root = root
        self._node = node or socket.gethostname()
        self._server: Server | None = None
        self._solver = self._program = ""

    def run(self, job: Job) -> Outcome:
        """Runs a job. It raises only for what would fail every case, such as a missing program."""
        began = time.monotonic()
        outcome = self._attempt(job)
        if outcome.status == "crashed":  # Perhaps through no fault of this case.
            outcome = self._attempt(job)
        outcome.seconds = round(time.monotonic() - began, 4)
        outcome.node, outcome.program = self._node, self._program
        return outcome

    def close(self) -> int | None:
        """Stops its server, and returns the server's exit status."""
        server, self._server = self._server, None
        if server is None:
            return None
        server.close()
        return server.process.close()

    def _attempt(self, job: Job) -> Outcome:
        if self._server is None or job.solver != self._solver:
            self.close()
            # Allow any port of the host: an exact address would also be sent the token.
            rule = f"{job.solver.rpartition(':')[0]}:*" if job.solver else "none"
            self._server = launch("--allow-solver", rule)
            self._solver = job.solver
            self._program = program_digest()
        server, expired = self._server, threading.Event()

        def expire() -> None:
            expired.set()
            with contextlib.suppress(ProcessLookupError):
                os.kill(server.process.pid, signal.SIGKILL)

        watchdog = threading.Timer(min(job.timeout, threading.TIMEOUT_MAX), expire)
        watchdog.daemon = True
        watchdog.start()
        try:
            outcome = self._simulate(server, job)
            dead = outcome.status != "ok" and not _is_responding(server)
        finally:
            watchdog.cancel()
            watchdog.join()
        status = self.close() if dead or expired.is_set() else None
        if dead and expired.is_set():
            return Outcome(job.case, "timed_out", f"it ran past the timeout of {job.timeout:g} s")
        if dead:
            how = signal.Signals(-status).name if status and status < 0 else f"status {status}"
            return Outcome(job.case, "crashed", f"the server ended with {how}")
        return outcome

    def _simulate(self, server: Server, job: Job) -> Outcome:
        def with_location(message: str) -> str:
            """Points a message at the user's file and line, without machine-specific paths."""
            message = message.removeprefix(f"server at {server.address}: ").replace(self._root, "")
            line = re.match(r"line (\d+)(?=: )", message)
            return job.locations[int(line[1]) - 1] + message[line.end() :] if line else message

        if job.error:
            return Outcome(job.case, "failed", job.error)
        warnings = list(dict.fromkeys(w for each in job.descriptions for w in each.warnings))
        try:
            with self._create(server, job) as simulation:
                check_sampling(simulation, job.sampling)
                rovers = [] if job.load_only else measure(simulation, job.sampling)
                warnings += map(with_location, simulation.warnings)
                return Outcome(job.case, "ok", "", rovers, warnings)
        except RodasoloError as error:
            return Outcome(job.case, "failed", with_location(str(error)))

    def _create(self, server: Server, job: Job) -> Simulation:
        text = with_root(self._root, job.text)
        if not job.descriptions:
            return server.create(text)
        with tempfile.TemporaryDirectory(prefix="rodasolo-") as temporary:
            folder, originals = Path(temporary).resolve(), {}
            for each in job.descriptions:
                path = folder / each.folder_name / each.name
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(each.naming_meshes(lambda mesh: f"{self._root}{mesh}"))
                originals[str(path)] = str(each.path)
            try:
                return server.create(with_root(str(folder), text, EXPANDED_MARKER))
            except RodasoloError as error:
                for name, original in originals.items():
                    error.args = (str(error).replace(name, original),)
                raise


def _is_responding(server: Server) -> bool:
    try:
        server.simulations()
    except RodasoloError:
        return False
    return True
