"""What a request can cost in memory before it is refused. Each peak is the kernel's VmHWM."""

import contextlib
import os
import re
import socket
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from deployment import ANY_PORT, METHODS, TOKEN, Code, code_of, metrics, open_socket, serving, start
from support import EXAMPLES, WAIT_TIMEOUT
from websockets.exceptions import ConnectionClosed

import rodasolo
from rodasolo import v1

MIB = 1 << 20
WRONG = [("authorization", "Bearer wrong")]
HEALTH = "/grpc.health.v1.Health/"


@contextlib.contextmanager
def growing_under(mebibytes, process):
    def read(field):
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1024

    Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # It resets the peak.
    before = read("VmRSS")
    yield
    growth = read("VmHWM") - before
    print(f"the peak grew by {growth:.1f} MiB")
    # A sanitizer keeps what is freed, and pads the rest.
    assert growth < mebibytes or "libasan" in Path(f"/proc/{process.pid}/maps").read_text()


def field(number, payload):
    """A length-delimited field, whose number is below 16."""
    size, length = len(payload), b""
    while size >= 128:
        size, length = size >> 7, length + bytes([size & 127 | 128])
    return bytes([number << 3 | 2]) + length + bytes([size]) + payload


def send(address, path, request, metadata=()):
    """The status of a call on a connection of its own."""
    options = [("grpc.use_local_subchannel_pool", 1)]
    with grpc.insecure_channel(address, options) as channel:
        call = channel.unary_stream(path)
        return code_of(
            lambda timeout: call(request, 1 if path == HEALTH + "Watch" else timeout, metadata)
        )


@pytest.fixture(scope="module", params=["serve", "soil", "python"])
def port(request, soil_file):
    if request.param == "python":
        command = [sys.executable, EXAMPLES / "sand.py", ANY_PORT]
        process = rodasolo.Process(command, environment={"RODASOLO_TOKEN": TOKEN})
    else:
        file = [soil_file] * (request.param == "soil")
        process = start(request.param, *file, "--listen", ANY_PORT, TOKEN=TOKEN)
    process.is_python = request.param == "python"
    with process:
        yield process


@pytest.mark.parametrize("at_once", [1, 8])
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (METHODS["QueryWheelContact"], Code.UNAUTHENTICATED),
        (METHODS["SetUp"], Code.UNAUTHENTICATED),
        (METHODS["ServerReflectionInfo"], Code.UNAUTHENTICATED),
        (HEALTH + "Check", Code.OK),
        (HEALTH + "Watch", Code.DEADLINE_EXCEEDED),
        ("/no.Such/Method", Code.UNAUTHENTICATED),
    ],
)
def test_a_wrong_token_on_64_mib_costs_under_20(port, path, expected, at_once):
    request = field(3, b"") * (32 * MIB - 8)
    with growing_under(20, port), ThreadPoolExecutor(at_once) as pool:
        ends = set(pool.map(lambda _: send(port.address, path, request, WRONG), range(at_once)))
    lacks_it = port.is_python and path == HEALTH + "Watch"
    assert ends == {Code.UNAUTHENTICATED if lacks_it else expected}


def test_a_wrong_token_on_64_mib_costs_the_http_port_under_20():
    body = bytes(64 * MIB)

    def by_websocket():
        headers = {"Authorization": "Bearer wrong"}
        with open_socket(server, additional_headers=headers) as websocket:
            with contextlib.suppress(ConnectionClosed):
                websocket.send(body)
            with pytest.raises(ConnectionClosed):
                websocket.recv(WAIT_TIMEOUT)

    def by_http(start):
        host, _, number = server.http.rpartition(":")
        with (
            socket.create_connection((host, int(number)), WAIT_TIMEOUT) as connection,
            contextlib.suppress(ConnectionError),
        ):
            connection.sendall(start)
            connection.sendall(filler)
            assert connection.recv(1) == b""

    filler = b"x" * len(body)
    starts = [
        b"GET /metrics HTTP/1.1\r\nContent-Length: 67108864\r\n\r\n",
        b"GET / HTTP/1.1\r\nA: ",
    ]
    with (
        serving("--token", TOKEN, "--http", ANY_PORT) as server,
        growing_under(20, server.process),
        ThreadPoolExecutor(8) as pool,
    ):
        jobs = [pool.submit(by_websocket) for _ in range(4)]
        jobs += [pool.submit(by_http, each) for each in starts * 2]
        for job in jobs:
            job.result()


BUDGET = 256  # MiB.
UNKNOWN_FIELDS = b"\xfa\x07\x00" * (5 * MIB)  # Field 127, which no message has.


@pytest.fixture(scope="module")
def low_memory():
    flags = "--max-memory-mb", str(BUDGET), "--max-wheels", "100000000", "--http", ANY_PORT
    with contextlib.ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            # What ASan holds back of freed memory would by itself fill so small a budget.
            patch.setenv(
                "ASAN_OPTIONS", os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
            )
            server = stack.enter_context(serving(*flags))
        yield server


def test_no_method_parses_what_would_pass_the_budget(low_memory):
    with growing_under(BUDGET / 2, low_memory.process):
        ends = {
            name: send(low_memory.address, path, UNKNOWN_FIELDS) for name, path in METHODS.items()
        }
        assert ends == dict.fromkeys(METHODS, Code.RESOURCE_EXHAUSTED)
        assert send(low_memory.address, HEALTH + "Check", UNKNOWN_FIELDS) == Code.RESOURCE_EXHAUSTED


def test_many_empty_parts_are_refused_on_both_ports_and_all_at_once(low_memory):
    query = field(3, b"") * (8 * MIB)
    path = METHODS["QueryWheelContact"]
    with growing_under(BUDGET / 2, low_memory.process):
        assert send(low_memory.address, path, query) == Code.RESOURCE_EXHAUSTED
        with open_socket(low_memory) as websocket:
            frame = v1.GatewayFrame(call=1, method=path, message=query, last=True)
            websocket.send(frame.SerializeToString())
            status = v1.GatewayFrame.FromString(websocket.recv(WAIT_TIMEOUT)).status
            assert status.code == Code.RESOURCE_EXHAUSTED.value[0]
            assert "--max-memory-mb" in status.message
            websocket.send(UNKNOWN_FIELDS)
            with pytest.raises(ConnectionClosed):
                websocket.recv(WAIT_TIMEOUT)
    # Each of these fits alone, in about 50 MiB.
    smaller = query[: MIB // 2]
    with growing_under(BUDGET, low_memory.process), ThreadPoolExecutor(16) as pool:
        ends = set(pool.map(lambda _: send(low_memory.address, path, smaller), range(32)))
    assert ends <= {Code.RESOURCE_EXHAUSTED, Code.INVALID_ARGUMENT}


def test_an_uploaded_snapshot_is_measured_before_it_is_parsed(server, low_memory, tmp_path):
    def word(number):
        return number.to_bytes(4, "little")

    server.create().save(tmp_path / "sound")
    sound = (tmp_path / "sound").read_bytes()
    start = sound[: sound.index(word(1)) + 4]  # The tag, and the format's version.
    length = word(len(UNKNOWN_FIELDS))
    checks = word(zlib.crc32(length)) + word(zlib.crc32(UNKNOWN_FIELDS))
    (tmp_path / "vast").write_bytes(start + length + checks + UNKNOWN_FIELDS)
    with (
        growing_under(BUDGET / 2, low_memory.process),
        pytest.raises(rodasolo.LimitError, match="--max-memory-mb"),
    ):
        low_memory.upload_snapshot(tmp_path / "vast")


def test_a_stream_that_is_refused_part_way_keeps_nothing(low_memory):
    first = v1.UploadFilesRequest(name="a", data=b"half").SerializeToString()
    with grpc.insecure_channel(low_memory.address) as channel:
        call = channel.stream_unary(METHODS["UploadFiles"])
        assert code_of(call, iter([first, UNKNOWN_FIELDS])) == Code.RESOURCE_EXHAUSTED
        assert code_of(call, iter([first, b"\xff"])) == Code.INVALID_ARGUMENT
    assert metrics(low_memory)["rodasolo_uploaded_bytes"] == 0
