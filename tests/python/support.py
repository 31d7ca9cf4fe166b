"""Helpers that several test suites share."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest

import rodasolo

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "python"

SAND = {"bekker": {"preset": "dry_sand"}}
CART_WEIGHT = 12 * 9.81
WAIT_TIMEOUT = 60  # s; a generous timeout, which only a failing test reaches.
LONG_TIMEOUTS = {"connect_timeout": WAIT_TIMEOUT, "timeout": WAIT_TIMEOUT}  # Keys of `remote`.


def shared_file(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"../shared/data/{name} is outside data, and is not beside this checkout")
    return path


def remote(solver, **settings):
    return {"remote": {"address": solver.address, **LONG_TIMEOUTS, **settings}}


def cli(*arguments):
    command = [rodasolo.find_binary(), *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=WAIT_TIMEOUT, check=False
    )


def replayed_steps(recording):
    """The number of steps in a recording of one rover, each of which must replay bit for bit."""
    result = cli("replay", recording, "--strict", "--csv", "-")
    assert result.returncode == 0, result.stderr
    return len(result.stdout.splitlines()) - 2  # The header and the first state are not steps.


def eventually(condition, seconds=WAIT_TIMEOUT):
    """Polls a condition, and returns its first true value."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out waiting for the condition"
        time.sleep(0.02)
    return result


def retry_on_timeout(call):
    """Retries a call until it does not time out.

    A test that sets a short solver timeout to provoke a failure applies it to healthy calls too,
    and a busy machine may exceed it. A call that timed out has changed nothing.
    """
    deadline = time.monotonic() + WAIT_TIMEOUT
    while True:
        try:
            return call()
        except rodasolo.RodasoloError as error:
            late = error.code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)
            if not late or time.monotonic() > deadline:
                raise


@contextlib.contextmanager
def held_port(*, listening):
    """A loopback address that this test holds: in use, or certain to refuse connections."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        if listening:
            holder.listen()
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@contextlib.contextmanager
def reserved_port():
    """A loopback address on which a solver may come and go, and which nothing else is given."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@contextlib.contextmanager
def bare_service(service, handlers):
    """The address of a plain gRPC server with only these calls."""
    with ThreadPoolExecutor(4) as threads:
        server = grpc.server(threads, [grpc.method_handlers_generic_handler(service, handlers)])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()


def generate_bindings(folder):
    """Generates `rodasolo.v1` in a folder. On PYTHONPATH, that hides the installed package."""
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
    outputs = [f"--python_out={folder}", f"--grpc_python_out={folder}"]
    subprocess.run([*protoc, *outputs, *(ROOT / "proto").glob("rodasolo/v1/*.proto")], check=True)
    (folder / "rodasolo" / "__init__.py").touch()


def python_ruts(*arguments):
    """The example soil with memory, in a process of its own."""
    arguments = arguments or ("--listen", "127.0.0.1:0")
    return rodasolo.Process([sys.executable, EXAMPLES / "ruts.py", *arguments])


def spring(wheel):
    """The cart sinks 29.43 N / 5000 N/m in it."""
    return max(0, 5000 * wheel.sinkage) * wheel.normal


def bits(state):
    """Serializes a state for exact comparison, without its epoch, which counts restores."""
    copy = rodasolo.v1.SimulationState()
    copy.CopyFrom(state)
    copy.ClearField("epoch")
    return copy.SerializeToString()


def delete_everything(server):
    """Deletes a server's simulations and snapshots."""
    for info in server.simulations():
        with contextlib.suppress(rodasolo.NotFoundError):
            server.attach(info.simulation).delete()
    for snapshot in server.snapshots():
        with contextlib.suppress(rodasolo.NotFoundError):
            snapshot.delete()


def kill(process):
    """Kills a process with SIGKILL, so that it cannot clean up."""
    os.kill(process.pid, signal.SIGKILL)
    process.close()


@contextlib.contextmanager
def frozen(process):
    """Suspends a process for the block. Its sockets stay open."""
    os.kill(process.pid, signal.SIGSTOP)
    try:
        os.waitid(os.P_PID, process.pid, os.WSTOPPED)  # Its threads stop one by one.
        yield
    finally:
        os.kill(process.pid, signal.SIGCONT)


def descendants(pid):
    """The ids of a process's children, of theirs, and so on."""
    parents = {}
    for entry in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
        with contextlib.suppress(OSError, IndexError):  # It has just ended.
            status = Path("/proc", entry, "stat").read_bytes().rpartition(b") ")[2]
            parents[int(entry)] = int(status.split()[1])
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return family[1:]
