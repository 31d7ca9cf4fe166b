"""64 simulations and 16 clients, while the server, solvers and clients are killed at random.

The server is spared in the second half, which shows whether it grows. SOAK_SECONDS (180 a half) and
SOAK_SEED (1) change it. It reads /proc, so it needs Linux.
"""

import contextlib
import math
import os
import random
import re
import secrets
import signal
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from driver import BLOCK, Entry, command, digest, read_journal
from support import EXAMPLES, SAND, delete_everything, eventually, reserved_port

import rodasolo

SECONDS = float(os.environ.get("SOAK_SECONDS", 180))
SEED = int(os.environ.get("SOAK_SEED", 1))
SIMULATIONS, CLIENTS = 64, 16
MEAN_KILL_INTERVAL = 2.0  # s between kills.
SAVE_INTERVAL = 5.0  # s.
SAVE_TIME = 2.0  # s that a round of saves may take, on a machine that the clients keep busy.
RIGID = {"rigid": {}}


class Victim:
    """A process that is started again after each kill, and must never end by itself."""

    def __init__(self, kind, *command):
        self.kind, self.command = kind, command
        self.downtimes = []  # When it was killed, and when it was back.

    def start(self):
        self.process = rodasolo.Process(self.command, timeout=120)
        if self.downtimes:
            self.downtimes[-1][1] = time.monotonic()

    def kill(self):
        self.downtimes.append([time.monotonic(), math.inf])
        os.kill(self.process.pid, signal.SIGKILL)
        assert self.process.close() == -signal.SIGKILL, self.process.log


def usage(pid):
    """MiB resident, threads and descriptors."""
    status = dict(
        line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    descriptors = len(list(Path(f"/proc/{pid}/fd").iterdir()))
    return int(status["VmRSS"].split()[0]) / 1024, int(status["Threads"]), descriptors


def make_solvers(address, folder, ports):
    """The solvers; and each soil with its kind, a soil with the same bits, and its solver."""
    (folder / "sand.yaml").write_text(str({"soil": SAND}))
    served = [rodasolo.find_binary(), "soil", folder / "sand.yaml"]
    python = [sys.executable, EXAMPLES / "sand.py"]
    solvers = [
        Victim("solver", *served, "--listen", ports[0]),
        Victim("solver", *served, "--connect", address, "--name", "served"),
        Victim("solver", *python, ports[1]),
        Victim("solver", "env", f"RODASOLO_CONNECT={address}", *python),
    ]
    stateless = {"remote": {"address": ports[1]}}
    soils = [
        ("memory", {"remote": {"address": ports[0]}}, SAND, solvers[0]),
        ("memory", {"remote": {"name": "served"}}, SAND, solvers[1]),
        ("stateless", stateless, stateless, solvers[2]),
        ("stateless", {"remote": {"name": "sand"}}, stateless, solvers[3]),
        *[("built-in", soil, soil, None) for soil in (SAND, SAND, SAND, RIGID)],
    ]
    return solvers, [soils[number % len(soils)] for number in range(SIMULATIONS)]


def kill_at_random(rng, server, solvers, clients, after_server_kill=None):
    """The server's usage at each kill. It is itself a victim only with `after_server_kill`."""
    samples = []
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        time.sleep(rng.uniform(0, 2 * MEAN_KILL_INTERVAL))
        samples.append(usage(server.process.pid))
        victim = rng.choice(solvers if rng.random() < 0.35 else clients)
        if after_server_kill and rng.random() < 0.25:
            victim = server
        victim.kill()
        if victim is server:
            after_server_kill()
        victim.start()
    return samples


def seconds_lost(journal, saved_step, server):
    """How long before the kill the oldest acknowledged step that the save lacks was taken."""
    killed = server.downtimes[-1][0]
    started = server.downtimes[-2][1] if len(server.downtimes) > 1 else 0
    oldest = killed
    for entry in reversed(journal):
        if entry.step <= saved_step or entry.seen == "rewind" or entry.time < started:
            break
        oldest = min(oldest, entry.time)
    return killed - oldest


def check_the_folder(reader, folder, ids, soils, server):
    """Every file opens. Gives the seconds that each simulation lost, if its solver was there."""
    steps = {}
    for file in (folder / "state").rglob("*.snapshot"):
        with reader.upload_snapshot(file) as snapshot:
            steps[file.stem] = snapshot.step
    assert not re.search(r'"event": ?"damaged"', server.process.log)
    killed, losses = server.downtimes[-1][0], []
    for number, (simulation, (*_, solver)) in enumerate(zip(ids, soils, strict=True)):
        lost = seconds_lost(read_journal(folder / f"{number}.journal"), steps[simulation], server)
        # A soil cannot be saved while its solver is away, nor after it has died with the ruts.
        if not (solver and any(back > killed - lost - 1 for _, back in solver.downtimes)):
            assert lost <= SAVE_INTERVAL + SAVE_TIME, f"simulation {number} lost {lost:.1f} s"
            losses.append(lost)
    return losses


def check_against_a_clean_run(clean, number, soil, journal):
    """Every state that a client was given has the bits of an undisturbed run at that step."""
    hashes = [(step, seen) for step, seen, *_ in journal if seen not in ("-", "rewind")]
    last = max(step for step, _ in hashes)
    with clean.create({"soil": soil}) as simulation:
        state = simulation.state()
        expected = {0: digest(state)}
        for step in sorted({*range(BLOCK, last, BLOCK), *(step for step, _ in hashes)} - {0}):
            state = simulation.step(step - state.step, **command(number, state.step))
            expected[step] = digest(state)
    for step, seen in hashes:
        assert seen == expected[step], f"simulation {number} differs at step {step}"
    return len(hashes)


@pytest.mark.timeout(6 * SECONDS + 600)
def test_only_a_killed_server_loses_steps_at_most_an_interval_of_them_and_nothing_grows(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("RODASOLO_TOKEN", secrets.token_hex(16))
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        address, *ports = (stack.enter_context(reserved_port()) for _ in range(3))
        flags = ["--listen", address, "--idle-timeout", "90", "--state-dir", tmp_path / "state"]
        flags += ["--save-interval", str(SAVE_INTERVAL), "--log-format", "json"]
        host = Victim("server", rodasolo.find_binary(), "serve", *flags)
        host.start()
        stack.callback(lambda: host.process.close())
        server = stack.enter_context(rodasolo.connect(address, timeout=120))
        clean = stack.enter_context(rodasolo.launch())
        fresh = usage(host.process.pid)
        solvers, soils = make_solvers(address, tmp_path, ports)
        list(pool.map(Victim.start, solvers))
        simulations = []
        for number, (kind, soil, *_) in enumerate(soils):
            simulations.append(server.create({"soil": soil}, name=f"{number} {kind}"))
            simulations[-1].save(tmp_path / f"{number}.snapshot")
            (tmp_path / f"{number}.journal").write_text("0 - 0 0\n")
        ids = [simulation.id for simulation in simulations]
        eventually(lambda: all((tmp_path / f"state/{each}.snapshot").exists() for each in ids))
        driver = [sys.executable, Path(__file__).with_name("driver.py"), server.address, tmp_path]
        each = SIMULATIONS // CLIENTS
        clients = [Victim("client", *driver, *ids[i * each :][:each]) for i in range(CLIENTS)]
        list(pool.map(Victim.start, clients))
        stack.callback(lambda: [victim.process.close() for victim in clients + solvers])

        def after_server_kill():
            losses.extend(check_the_folder(clean, tmp_path, ids, soils, host))

        rng, losses = random.Random(SEED), []
        kill_at_random(rng, host, solvers, clients, after_server_kill)
        samples = kill_at_random(rng, host, solvers, clients)
        kills = Counter(each.kind for each in [host, *solvers, *clients] for _ in each.downtimes)
        for client in clients:
            client.kill()

        journals = [read_journal(tmp_path / f"{number}.journal") for number in range(SIMULATIONS)]
        for simulation, journal in zip(simulations, journals, strict=True):
            state = simulation.state()
            assert state.step >= journal[-1].step
            journal.append(Entry(state.step, digest(state), state.epoch, time.monotonic()))
        delete_everything(server)
        checked = sum(
            check_against_a_clean_run(clean, number, soils[number][2], journal)
            for number, journal in enumerate(journals)
        )
        for solver in solvers:
            solver.kill()

        third = len(samples) // 3
        middle, late = (
            [statistics.median(column) for column in zip(*part, strict=True)]
            for part in (samples[third:-third], samples[-third:])
        )
        marks = Counter(entry.seen for journal in journals for entry in journal[1:])
        reached = [max(entry.step for entry in journal) for journal in journals]
        print(
            f"\n2 x {SECONDS:g} s, seed {SEED}: killed {kills['client']} clients, "
            f"{kills['solver']} solvers and {kills['server']} servers; with saves every "
            f"{SAVE_INTERVAL:g} s, the worst of {len(losses)} losses was {max(losses):.2f} s; "
            f"{sum(reached)} steps, at least {min(reached)} a simulation; "
            f"{marks['-']} calls failed on a dead solver; {marks['rewind']} returns to a "
            f"checkpoint; {checked} states have a clean run's bits"
        )
        with contextlib.suppress(AssertionError):  # gRPC lets its idle threads go in its own time.
            eventually(lambda: usage(host.process.pid)[1] <= fresh[1] + 8, 60)
        emptied = usage(host.process.pid)
        print(f"{'':14}     MiB threads descriptors")
        rows = {"fresh": fresh, "middle third": middle, "last third": late, "emptied": emptied}
        for name, row in rows.items():
            print(f"{name:14}{row[0]:8.1f}{row[1]:8.0f}{row[2]:12.0f}")

        assert min(reached) >= 10 * BLOCK
        assert late[0] <= 1.05 * middle[0]
        assert late[1] <= middle[1] + 8
        assert late[2] <= middle[2] + 8
        assert emptied[1] <= fresh[1] + 8
        assert emptied[2] <= fresh[2] + 4
        assert host.process.close() == 0, host.process.log
        assert not [file for file in (tmp_path / "state").rglob("*") if file.is_file()]
