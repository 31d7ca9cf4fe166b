"""Runs cases on this machine, in worker processes, since reading states is bound by the GIL."""

from __future__ import annotations

import contextlib
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from rodasolo._errors import RodasoloError
from rodasolo.sweep._pool import WORKER_DIED
from rodasolo.sweep._runner import Job, Outcome, Runner

_ATTEMPTS = 3


class LocalPool:
    """Workers start when they are first needed, and end with this process, even a killed one."""

    def __init__(self, workers: int | None = None) -> None:
        self._size = workers or _cpu_count()
        self._threads = ThreadPoolExecutor(self._size, "rodasolo-sweep")
        self._thread_local = threading.local()
        self._lock = threading.Lock()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def capacity(self) -> int:
        """Returns twice the number of workers, so that each has its next job queued."""
        return 2 * self._size

    def submit(self, job: Job) -> Future[Outcome]:
        """Queues a job."""
        return self._threads.submit(self._run, job)

    def outcome(self, job: Job, future: Future[Outcome]) -> Outcome:
        """Returns the outcome of a finished job."""
        return future.result()

    def close(self) -> None:
        """Kills the workers. Their servers then exit too."""
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            with contextlib.suppress(OSError), worker:
                pass

    def _run(self, job: Job) -> Outcome:
        for _ in range(_ATTEMPTS):
            worker = self._thread_local.worker = (
                getattr(self._thread_local, "worker", None) or self._start()
            )
            assert worker.stdin
            assert worker.stdout
            try:
                pickle.dump(job, worker.stdin)
                worker.stdin.flush()
                reply: Outcome | RodasoloError = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                worker.kill()
                self._thread_local.worker = None
                continue
            if isinstance(reply, RodasoloError):
                raise reply
            return reply
        return Outcome(job.case, "crashed", WORKER_DIED)

    def _start(self) -> subprocess.Popen[bytes]:
        # Import the same copy of this package, and nothing from the working folder.
        code = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.worker_main()"
        with self._lock:
            if self._closed:
                raise RodasoloError("the sweep has ended")
            # In its own session, it does not get a Ctrl-C, which would look like a crashed case.
            worker = subprocess.Popen(
                [sys.executable, "-c", code, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
            self._workers.append(worker)
        return worker


def worker_main() -> None:
    """A worker's main loop: reads jobs from stdin, and writes their outcomes to stdout."""
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # The sweep has exited, so abandon the current case.

    threading.Thread(target=listen, daemon=True).start()
    runner = Runner()
    while True:
        reply: Outcome | RodasoloError
        try:
            reply = runner.run(jobs.get())
        except RodasoloError as error:
            reply = error
        try:
            pickle.dump(reply, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            os._exit(0)


def _cpu_count() -> int:
    """Returns the number of CPUs that this process may use, within its container's quota."""
    count = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        count = min(count, math.ceil(quota / period))
    return count
