"""What the tests of --state-dir share."""

import os
import re
import signal

from support import eventually


def stop(server, number=signal.SIGTERM):
    os.kill(server.process.pid, number)
    os.waitid(os.P_PID, server.process.pid, os.WEXITED | os.WNOWAIT)
    return server.process.close()


def restored(server, simulation):
    """Once its solver is back."""
    eventually(lambda: simulation.id in [info.simulation for info in server.simulations()])
    return server.attach(simulation.id)


def event(name):
    """The pattern of an event in a log written with `--log-format json`."""
    return f'"event": ?"{name}"'


def logged(server, *patterns):
    """The lines of the log that match every pattern."""
    lines = server.process.log.splitlines()
    return [line for line in lines if all(re.search(pattern, line) for pattern in patterns)]


def save_now(server, *things):
    """Sends SIGHUP, and waits until those simulations and snapshots are saved."""
    before = {thing.id: len(logged(server, event("saved"), thing.id)) for thing in things}
    os.kill(server.process.pid, signal.SIGHUP)
    eventually(
        lambda: all(len(logged(server, event("saved"), key)) > n for key, n in before.items())
    )


def files_in(folder):
    """Each file's inode and time, which both change when it is written again."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}
