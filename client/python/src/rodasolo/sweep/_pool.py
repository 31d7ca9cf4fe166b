"""The interface of a worker pool, and the loop that feeds it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol

from rodasolo.sweep._runner import Job, Outcome

WORKER_DIED = "its worker kept dying, perhaps for lack of memory"


class Pool(Protocol):
    """Runs jobs on this machine or on a cluster."""

    def capacity(self) -> int:
        """Returns how many jobs should be in flight."""

    def submit(self, job: Job) -> Future[Outcome]:
        """Starts a job, or queues it."""

    def outcome(self, job: Job, future: Future[Outcome]) -> Outcome:
        """Returns the outcome of a finished job."""

    def close(self) -> None:
        """Ends its workers, with any jobs that they hold."""


def outcomes(pool: Pool, jobs: Iterable[Job]) -> Iterator[Outcome | None]:
    """Yields each outcome as it arrives, and None for each second in which none does."""
    waiting = iter(jobs)
    in_flight: dict[Future[Outcome], Job] = {}
    while True:
        for job in itertools.islice(waiting, max(0, pool.capacity() - len(in_flight))):
            in_flight[pool.submit(job)] = job
        if not in_flight:
            return
        done = wait(in_flight, 1.0, FIRST_COMPLETED).done
        if not done:
            yield None
        for future in [each for each in in_flight if each in done]:  # In submission order.
            yield pool.outcome(in_flight.pop(future), future)
