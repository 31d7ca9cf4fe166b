"""How many connections a port keeps, and which."""

import contextlib
import resource
import select
import socket
import time
from pathlib import Path

import grpc
import http2
import pytest
from deployment import (
    ANY_PORT,
    METHODS,
    TOKEN,
    Code,
    get,
    is_ready,
    open_socket,
    over,
    refused,
    serving,
    start,
)
from support import WAIT_TIMEOUT, eventually, spring
from websockets.exceptions import ConnectionClosed

import rodasolo
from rodasolo import v1

HEADER = {"Authorization": f"Bearer {TOKEN}"}


def dial(address, source="127.0.0.1"):
    host, _, port = address.rpartition(":")
    return socket.create_connection((host, int(port)), WAIT_TIMEOUT, (source, 0))


def count_open(connections):
    poller = select.poll()
    for connection in connections:
        poller.register(connection, select.POLLRDHUP)
    return len(connections) - len(poller.poll(0))


def lists(websocket, call):
    return over(websocket, call, "ListSimulations", v1.ListSimulationsRequest()).status.code == 0


@pytest.fixture
def many_descriptors():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


@pytest.mark.parametrize(("port", "bound"), [("address", 1024), ("http", 256)])
def test_connections_that_do_not_authenticate_displace_only_each_other(
    many_descriptors, port, bound
):
    with serving("--token", TOKEN, "--http", ANY_PORT) as server, contextlib.ExitStack() as held:
        watcher = server.create().watch()
        next(watcher)
        websocket = held.enter_context(open_socket(server, additional_headers=HEADER))
        assert lists(websocket, 1)
        bystander = held.enter_context(dial(getattr(server, port), "127.0.0.2"))
        flood = [held.enter_context(dial(getattr(server, port))) for _ in range(bound + 200)]
        eventually(lambda: count_open(flood) < bound, seconds=20)
        assert count_open([bystander, flood[-1]]) == 2

        assert is_ready(server.address)
        assert get(server.http, "/metrics", token=TOKEN)[0] == 200
        with rodasolo.connect(server.address) as newcomer:
            newcomer.attach(server.simulations()[0].simulation).step()
        assert next(watcher).step == 1
        assert lists(websocket, 2)


@pytest.mark.parametrize(
    "path", [METHODS["Step"], "/grpc.health.v1.Health/Check", "/no.Such/Method"]
)
def test_a_flood_of_calls_whose_refusals_are_not_read_is_cut_off(path):
    calls = b"".join(http2.unary_call(path, b"", 2 * i + 1) for i in range(60_000))
    with serving("--token", TOKEN) as server, socket.socket() as flood:
        server.create()
        flood.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        host, _, number = server.address.rpartition(":")
        flood.connect((host, int(number)))
        flood.settimeout(WAIT_TIMEOUT)
        with contextlib.suppress(ConnectionError):
            flood.sendall(http2.PREFACE + calls)
        poller = select.poll()
        poller.register(flood, select.POLLHUP)
        assert poller.poll(10_000)  # ms. Missed pings would end it only after 20 s.
        eventually(lambda: is_ready(server.address))
        eventually(
            lambda: len(list(Path(f"/proc/{server.process.pid}/task").iterdir())) < 100, seconds=10
        )


def test_authenticated_connections_are_bounded_on_each_port():
    with serving("--max-connections", "2", "--http", ANY_PORT) as server:
        server.create()
        with rodasolo.connect(server.address), rodasolo.connect(server.address) as third:
            with refused(Code.RESOURCE_EXHAUSTED, "--max-connections"):
                third.simulations()
            assert is_ready(server.address)
        eventually(lambda: has_room(server))

        with open_socket(server) as first, open_socket(server) as second:
            assert lists(first, 1)
            assert lists(second, 1)
            with open_socket(server) as third, pytest.raises(ConnectionClosed) as closed:
                lists(third, 1)
            assert closed.value.rcvd.code == 1013
            assert "--max-connections" in closed.value.rcvd.reason
            assert get(server.http, "/metrics")[0] == 200


def has_room(server):
    with rodasolo.connect(server.address) as client, contextlib.suppress(rodasolo.LimitError):
        return client.simulations()
    return None


@pytest.fixture(scope="module")
def every_kind_of_port(soil_file):
    with (
        start("serve", "--listen", ANY_PORT, TOKEN=TOKEN) as server,
        start("soil", soil_file, "--listen", ANY_PORT) as solver,
        start("check-soil", "--name", "sand", "--listen", ANY_PORT) as waiting,
        rodasolo.SoilSolver(spring) as python,
    ):
        yield [each.address for each in (server, solver, waiting, python)]


def test_every_ping_with_no_call_open_is_answered(every_kind_of_port):
    # gRPC's default drops a peer at its third ping within two hours.
    for address in every_kind_of_port:
        with dial(address) as connection, contextlib.closing(http2.frames(connection)) as frames:
            connection.sendall(http2.PREFACE + http2.frame(http2.SETTINGS, http2.ACK))
            for _ in range(10):
                connection.sendall(http2.frame(http2.PING, payload=bytes(8)))
                assert (http2.PING, http2.ACK) in frames, address


def test_an_idle_stock_client_that_pings_stays_connected(every_kind_of_port):
    options = [
        ("grpc.keepalive_time_ms", 100),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.max_pings_without_data", 0),
    ]
    states = []
    with contextlib.ExitStack() as held:
        for address in every_kind_of_port:
            channel = held.enter_context(grpc.insecure_channel(address, options))
            grpc.channel_ready_future(channel).result(WAIT_TIMEOUT)
            channel.subscribe(states.append)
            held.callback(channel.unsubscribe, states.append)
        time.sleep(4)  # With gRPC's defaults, it was dropped after 3 s.
        assert set(states) == {grpc.ChannelConnectivity.READY}
