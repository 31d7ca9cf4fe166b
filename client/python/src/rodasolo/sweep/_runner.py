"""Runs cases one after another on a server of its own. Local and Ray workers are both this."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import socket
import threading
import time
from dataclasses import dataclass, field

from rodasolo._client.client import Server, launch
from rodasolo._client.process import find_binary
from rodasolo._errors import RodasoloError
from rodasolo.sweep._inputs import ROOT, digest_of
from rodasolo.sweep._measures import Row, Sampling, check_sampling, measure


@dataclass(frozen=True)
class Job:
    """All that a worker needs for one case."""

    case: int
    text: str  # Its scenario.
    places: list[str]  # Where each line of that was written.
    sampling: Sampling
    timeout: float  # s of wall time.
    trial: bool  # It is only loaded.
    solver: str  # The address of its external soil, if it has one.


@dataclass
class Outcome:
    """What came of a case. The last three fields differ between runs, so the table lacks them."""

    case: int
    status: str  # ok, failed, crashed or timed_out.
    error: str = ""
    rovers: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0.0
    node: str = ""
    program: str = ""  # The digest of the `rodasolo` that ran it.


def under(root: str, text: str) -> str:
    """A job's text, with its files under that folder."""
    return text.replace(json.dumps(ROOT)[1:-1], json.dumps(root, ensure_ascii=False)[1:-1])


def program_digest() -> str:
    """It tells this machine's build of `rodasolo` from any other."""
    return digest_of(find_binary())[:16]


class Runner:
    """Keeps a server between cases, and starts another after a crash."""

    def __init__(self, root: str = "", node: str = "") -> None:
        self._root = root
        self._node = node or socket.gethostname()
        self._server: Server | None = None
        self._solver = self._program = ""

    def run(self, job: Job) -> Outcome:
        """It raises only what would fail every case, such as a missing program."""
        began = time.monotonic()
        outcome = self._attempt(job)
        if outcome.status == "crashed":  # Perhaps through no fault of this case.
            outcome = self._attempt(job)
        outcome.seconds = round(time.monotonic() - began, 4)
        outcome.node, outcome.program = self._node, self._program
        return outcome

    def close(self) -> int | None:
        """Ends its server, and gives that one's exit status."""
        server, self._server = self._server, None
        if server is None:
            return None
        server.close()
        return server.process.close()

    def _attempt(self, job: Job) -> Outcome:
        if self._server is None or job.solver != self._solver:
            self.close()
            # With its port too, the address that a study merely names would be sent the token.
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
            dead = outcome.status != "ok" and not _answers(server)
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
        def located(message: str) -> str:
            """As the user wrote it, and the same on every machine."""
            message = message.removeprefix(f"server at {server.address}: ").replace(self._root, "")
            line = re.match(r"line (\d+)(?=: )", message)
            return job.places[int(line[1]) - 1] + message[line.end() :] if line else message

        try:
            with server.create(under(self._root, job.text)) as simulation:
                check_sampling(simulation, job.sampling)
                rovers = [] if job.trial else measure(simulation, job.sampling)
                return Outcome(job.case, "ok", "", rovers, list(map(located, simulation.warnings)))
        except RodasoloError as error:
            return Outcome(job.case, "failed", located(str(error)))


def _answers(server: Server) -> bool:
    try:
        server.simulations()
    except RodasoloError:
        return False
    return True
