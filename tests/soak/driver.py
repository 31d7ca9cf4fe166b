"""One client of the soak. It steps its simulations, and writes down each acknowledgement at once.

It may be killed at any moment, so all that it knows is on the server or in its journals. It ends
only when it finds a bug.
"""

import contextlib
import hashlib
import math
import random
import sys
import time
from pathlib import Path
from typing import NamedTuple

import rodasolo
from rodasolo import ConflictError, NotFoundError, StepError, UnavailableError

BLOCK = 10  # Steps under one command.
PAUSE = 0.2  # s between calls.
CHECKPOINT = 200  # Steps between the snapshots of a soil that has memory.
RESTART = 10**8  # An epoch rises by more than this only when a killed server starts again.
RAMP = b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 20\n0 1\n0 1\n"


def command(number, step):
    """It differs by simulation and block, and goes to and fro so that the ruts stop growing."""
    block = step // BLOCK
    return {"speed": 0.3 * math.sin(block / 2 + number), "yaw_rate": 0.1 * math.cos(block / 2)}


def digest(state):
    return hashlib.sha256(state.rovers[0].SerializeToString()).hexdigest()[:16]


class Entry(NamedTuple):
    """A line of a journal."""

    step: int
    seen: str  # The hash of the state there; or "-", or "rewind" before a return to a checkpoint.
    epoch: int
    time: float


def read_journal(path):
    lines = map(str.split, path.read_text().rpartition("\n")[0].splitlines())
    return [Entry(int(step), seen, int(epoch), float(at)) for step, seen, epoch, at in lines]


class Job:
    def __init__(self, client, folder, info):
        number, self.kind = info.name.split()
        self.number, self.simulation = int(number), client.attach(info.simulation)
        self.client = client
        self.checkpoint = folder / f"{number}.snapshot"
        self.journal = (folder / f"{number}.journal").open("ab", buffering=0)
        self.acknowledged, _, self.epoch, _ = read_journal(folder / f"{number}.journal")[-1]

    def log_step(self, step, seen):
        self.journal.write(f"{step} {seen} {self.epoch} {time.monotonic()}\n".encode())
        self.acknowledged = step

    def observe(self):
        """Its state. Only a kill of the server may take it back, and none repeats an epoch."""
        state = self.simulation.state()
        assert state.epoch >= self.epoch, f"{self.number} is back in epoch {state.epoch}"
        assert state.step >= self.acknowledged or state.epoch > self.epoch + RESTART, (
            f"{self.number} is at {state.step}, not {self.acknowledged}"
        )
        self.epoch = state.epoch
        self.log_step(state.step, digest(state))
        return state

    def advance(self):
        """To the end of the block."""
        start = self.observe().step
        steps = BLOCK - start % BLOCK
        try:
            state = self.simulation.step(steps, **command(self.number, start))
        except ConflictError:
            # The call of a killed client was still running, or the server restarted.
            return
        except StepError as error:
            self.log_step(start + error.steps_done, "-")
            if error.code.name == "DATA_LOSS" and self.kind == "memory":
                self.rewind()
            elif error.code.name not in ("UNAVAILABLE", "DEADLINE_EXCEEDED"):
                raise
            return
        assert state.step == start + steps
        self.log_step(state.step, digest(state))
        if self.kind == "memory" and state.step % CHECKPOINT == 0:
            with peer_may_be_gone():
                self.simulation.save(self.checkpoint)

    def rewind(self):
        """The solver died with its ruts. The server must still hold every step before that."""
        self.observe()
        with peer_may_be_gone(), self.client.upload_snapshot(self.checkpoint) as snapshot:
            self.log_step(snapshot.step, "rewind")
            self.simulation.restore(snapshot)


@contextlib.contextmanager
def peer_may_be_gone():
    try:
        yield
    except rodasolo.RodasoloError as error:
        # A server that is killed forgets its uploads, and what it has not saved.
        if (
            not isinstance(error, UnavailableError | NotFoundError)
            and error.code.name != "DATA_LOSS"
        ):
            raise


def churn(client):
    """Creates short-lived objects. Any that a kill leaves behind must expire."""
    scenario = {"terrain": {"heightfield": {"file": "ramp.asc"}}, "soil": {"bekker": {}}}
    with (
        client.upload({"ramp.asc": RAMP}) as files,
        client.create(scenario, upload=files) as brief,
        brief.snapshot() as snapshot,
        client.open_body(),
    ):
        brief.step(5, speed=0.3)
        brief.restore(snapshot)


def attach(client, folder, simulations):
    """The jobs, once a server that has restarted has all of their simulations back."""
    deadline = time.monotonic() + 120
    while True:
        with contextlib.suppress(UnavailableError):
            infos = [info for info in client.simulations() if info.simulation in simulations]
            if len(infos) == len(simulations):
                return [Job(client, folder, info) for info in infos]
        assert time.monotonic() < deadline, "a simulation is missing"
        time.sleep(PAUSE)


def main(address, folder, *simulations):
    client = rodasolo.connect(address, wait=60, timeout=60)
    jobs = attach(client, Path(folder), simulations)
    watcher = jobs[0].simulation.watch()
    next(watcher)  # It never reads again.
    print("attached to", address, flush=True)
    rng = random.Random(jobs[0].number)
    while True:
        for job in jobs:
            with contextlib.suppress(UnavailableError):
                job.advance()
            time.sleep(PAUSE)
        if rng.random() < 0.2:
            with peer_may_be_gone():
                churn(client)


if __name__ == "__main__":
    main(*sys.argv[1:])
