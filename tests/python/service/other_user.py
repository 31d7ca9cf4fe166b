"""Real processes under another uid. Each starts as root, so that it can read this checkout."""

import json
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import grpc
import http2
import pytest
from deployment import METHODS, codes, get, health, open_socket, over
from support import WAIT_TIMEOUT, spring
from websockets.exceptions import ConnectionClosed

import rodasolo
from rodasolo import v1

OWNER, STRANGER = 61001, 61002


def become(uid):
    os.setgroups([])
    os.setgid(uid)
    os.setuid(uid)


def can_switch_user():
    probe = [sys.executable, "-c", f"import os; os.setgroups([]); os.setuid({STRANGER})"]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def require_second_user():
    if not can_switch_user():
        pytest.skip("only root can run a process as a second user")


def command_as(uid, function, *arguments):
    """The command that runs a function of this module as that user."""
    return [sys.executable, __file__, json.dumps([uid, function.__name__, *map(str, arguments)])]


def environment():
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


def call_as(uid, function, *arguments):
    """What the function returns, or the text of what the program prints."""
    options = {"capture_output": True, "text": True, "timeout": WAIT_TIMEOUT, "env": environment()}
    result = subprocess.run(command_as(uid, function, *arguments), check=False, **options)
    if function is program:
        return result
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def start_as(uid, function, *arguments):
    return rodasolo.Process(command_as(uid, function, *arguments), environment=environment())


def program(*arguments):
    """Becomes `rodasolo`."""
    os.execve(BINARY, ["rodasolo", *arguments], os.environ)


def python_solver():
    rodasolo.serve_soil(spring, "127.0.0.1:0")


def python_dial_in(address):
    try:
        with rodasolo.SoilSolver(spring, connect=address, name="sand") as solver:
            solver.wait(WAIT_TIMEOUT)
    except rodasolo.AccessError as error:
        return str(error)
    return "attached"


def try_grpc(address, token=""):
    """How each method ends, given one empty message; and what the package says."""
    header = f"Bearer {token}" if token else ""
    seen = {"codes": {name: code.name for name, code in codes(address, header).items()}}
    with grpc.insecure_channel(address) as channel:
        seen["healthy"] = health(channel)
    try:
        with rodasolo.connect(address, token=token, wait=WAIT_TIMEOUT) as client:
            client.query_wheel_contact([])
    except rodasolo.AccessError as error:
        seen["error"] = str(error)
    return seen


def try_http(address, token=""):
    seen = {
        path: get(address, path, token=token) for path in ("/", "/metrics", "/healthz", "/readyz")
    }
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        with open_socket(SimpleNamespace(http=address), additional_headers=headers) as websocket:
            frame = over(websocket, 1, "ListSimulations", v1.ListSimulationsRequest())
            seen["/ws"] = [frame.status.code, ""]
    except ConnectionClosed as closed:
        seen["/ws"] = [closed.rcvd.code, closed.rcvd.reason]
    return seen


def connect_and_close(address):
    """Leaves a connection waiting whose socket no process holds. Gives the port that it had."""
    host, _, port = address.rpartition(":")
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(http2.PREFACE + http2.unary_call(METHODS["CreateSimulation"], b""))
        return connection.getsockname()[1]


if __name__ == "__main__":
    uid, name, *arguments = json.loads(sys.argv[1])
    BINARY = os.open(rodasolo.find_binary(), os.O_RDONLY)
    "".encode("idna")  # The socket module imports this codec late.
    os.chdir("/")
    become(uid)
    print(json.dumps(globals()[name](*arguments)))
