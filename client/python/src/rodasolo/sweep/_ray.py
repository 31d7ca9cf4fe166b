"""Runs cases on an existing Ray cluster. Ray retries the cases of a node that dies."""

from __future__ import annotations

import contextlib
import logging
import os
import secrets
import shutil
import socket
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from rodasolo._errors import InvalidInputError, RodasoloError, UnavailableError
from rodasolo._extras import require
from rodasolo._files import read_file, write_atomically
from rodasolo.sweep._pool import WORKER_DIED
from rodasolo.sweep._runner import Job, Outcome, Runner

_RETRIES = 5
_runners: dict[str, Runner] = {}  # In a Ray worker, by sweep.


class RayPool:
    """A case is a task that takes one CPU."""

    def __init__(self, address: str, files: Iterable[Path]) -> None:
        _check_address(address)
        self._ray: Any = require("ray", "ray")
        self._owns_connection = not self._ray.is_initialized()
        if self._owns_connection:
            try:
                self._ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except ConnectionError:
                raise UnavailableError(
                    f"there is no Ray cluster at {address}; start one with `ray start --head`, "
                    "or give its head's HOST:PORT"
                ) from None
            except (self._ray.exceptions.RayError, RuntimeError) as error:  # Its token or version.
                raise RodasoloError(f"cannot join the Ray cluster at {address}: {error}") from None
        self._sweep = secrets.token_hex(12)
        # Inside a dict, a reference is fetched only by the nodes that ask for it.
        self._files: dict[str, Any] = {}
        self._paths = files  # It grows if a case's xacro arguments lead to more meshes.
        self._task = self._ray.remote(num_cpus=1, max_retries=_RETRIES)(_run)
        self._in_flight: dict[Future[Outcome], Any] = {}
        self._capacity, self._capacity_time = 0, -1.0

    def capacity(self) -> int:
        """Returns more than the cluster can run at once, so that an autoscaling cluster grows."""
        if not self._capacity or time.monotonic() > self._capacity_time + 5:
            self._capacity = 8 + 4 * int(self._ray.cluster_resources().get("CPU", 0))
            self._capacity_time = time.monotonic()
        return self._capacity

    def submit(self, job: Job) -> Future[Outcome]:
        """Queues a job."""
        for path in self._paths:
            if str(path) not in self._files:
                self._files[str(path)] = self._ray.put(read_file(path))
        reference = self._task.remote(job, self._sweep, self._files)
        future: Future[Outcome] = reference.future()
        self._in_flight[future] = reference
        return future

    def outcome(self, job: Job, future: Future[Outcome]) -> Outcome:
        """Returns the outcome of a finished job."""
        errors = self._ray.exceptions
        del self._in_flight[future]
        try:
            return future.result()
        except (errors.WorkerCrashedError, errors.NodeDiedError, errors.OutOfMemoryError):
            return Outcome(job.case, "crashed", WORKER_DIED)
        except errors.RayError as error:
            message = str(getattr(error, "cause", error)).strip().splitlines()[-1]
            raise RodasoloError(
                f"a Ray node cannot run cases: {message}. Each needs this package and the program"
            ) from None

    def close(self) -> None:
        """Ends its tasks, and removes the nodes' copies of the files."""
        ray = self._ray
        with contextlib.suppress(ray.exceptions.RayError):
            for reference in self._in_flight.values():
                ray.cancel(reference, force=True)
            if self._files:
                on_node = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy
                cleanup = ray.remote(num_cpus=0, max_retries=0)(_remove_files)
                placements = [
                    on_node(node["NodeID"], False) for node in ray.nodes() if node["Alive"]
                ]
                tasks = [
                    cleanup.options(scheduling_strategy=on).remote(self._sweep) for on in placements
                ]
                ray.wait(tasks, num_returns=len(tasks), timeout=60)
        if self._owns_connection:
            ray.shutdown()


def _check_address(address: str) -> None:
    """Fails quickly on a wrong address, which Ray itself would retry for minutes."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise InvalidInputError(f"Ray's address is {address}; give its head's HOST:PORT, or auto")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=20).close()
    except OSError as error:
        raise UnavailableError(f"there is no Ray cluster at {address}: {error}") from None


def _folder(sweep: str) -> Path:
    return Path(tempfile.gettempdir()).resolve() / f"rodasolo-sweep-{sweep}"


def _run(job: Job, sweep: str, files: dict[str, Any]) -> Outcome:
    ray, folder = require("ray", "ray"), _folder(sweep)
    for path, reference in files.items():
        folder.mkdir(0o700, exist_ok=True)
        if folder.lstat().st_uid != os.geteuid():  # Other nodes' users can see its name.
            raise RodasoloError(f"{folder} belongs to another user; run the sweep again")
        if not (copy := folder / path.lstrip(os.sep)).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(copy, [ray.get(reference)])
    if sweep not in _runners:
        while _runners:
            _runners.popitem()[1].close()
        node = f"{socket.gethostname()}/{ray.get_runtime_context().get_node_id()[:8]}"
        _runners[sweep] = Runner(str(folder), node)
    return _runners[sweep].run(job)


def _remove_files(sweep: str) -> None:
    shutil.rmtree(_folder(sweep), ignore_errors=True)
