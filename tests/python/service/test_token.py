"""The token, on every port and every link."""

import base64
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from deployment import (
    ANY_PORT,
    METHODS,
    TOKEN,
    Code,
    codes,
    fails_to_bind,
    get,
    health,
    is_ready,
    open_socket,
    over,
    refused,
    run,
    start,
)
from support import EXAMPLES, SAND, WAIT_TIMEOUT, held_port, reserved_port, spring
from websockets.exceptions import ConnectionClosed

import rodasolo
from rodasolo import AccessError, SoilSolver, v1

WRONG = ["", TOKEN, "Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", f"Basic {TOKEN}"]
DIALLED_IN = {"soil": {"remote": {"name": "sand", "connect_timeout": WAIT_TIMEOUT}}}


def protocols(token):
    return ["rodasolo", f"bearer.{base64.urlsafe_b64encode(token.encode()).decode().rstrip('=')}"]


@pytest.fixture(scope="module")
def guarded_solver(soil_file):
    with start("soil", soil_file, "--listen", ANY_PORT, "--token", TOKEN) as solver:
        yield solver


def test_every_call_of_the_server_needs_the_token(guarded):
    assert {"Step", "AttachSolver", "StepBatch"} <= set(METHODS)
    before = guarded.simulations()
    for header in WRONG:
        assert codes(guarded.address, header) == dict.fromkeys(METHODS, Code.UNAUTHENTICATED)
    assert guarded.simulations() == before
    assert Code.UNAUTHENTICATED not in codes(guarded.address, f"Bearer {TOKEN}").values()


def test_every_call_that_a_solver_offers_needs_the_token(guarded_solver):
    with SoilSolver(spring, token=TOKEN) as python:
        for solver in (guarded_solver, python):
            allowed = codes(solver.address, f"Bearer {TOKEN}")
            assert Code.UNAUTHENTICATED not in allowed.values()
            offered = [name for name, code in allowed.items() if code != Code.UNIMPLEMENTED]
            assert "QueryWheelContact" in offered
            for header in WRONG:
                ends = codes(solver.address, header)
                assert {ends[name] for name in offered} == {Code.UNAUTHENTICATED}


def test_a_client_is_told_that_the_token_is_absent_or_wrong(guarded):
    for token in ("", "wrong"):
        with pytest.raises(AccessError, match="RODASOLO_TOKEN"):
            rodasolo.connect(guarded.address, token=token, wait=WAIT_TIMEOUT)
    with rodasolo.connect(guarded.address, token=TOKEN) as client:
        assert client.create().step().step == 1
    assert TOKEN not in guarded.process.log


def test_health_and_the_viewers_files_need_no_token_and_metrics_do(guarded, guarded_solver):
    for program in (guarded, guarded_solver):
        with grpc.insecure_channel(program.address) as channel:
            assert health(channel)
    for path in ("/healthz", "/readyz", "/"):
        assert get(guarded.http, path)[0] == 200
    for token in (None, TOKEN + "x"):
        status, text = get(guarded.http, "/metrics", token=token)
        assert status == 401
        assert "rodasolo_" not in text
    assert get(guarded.http, "/metrics", token=TOKEN)[0] == 200


def test_the_health_command_tells_a_ready_program_from_an_absent_one(guarded, guarded_solver):
    with SoilSolver(spring, token=TOKEN) as python:
        for program in (guarded, guarded_solver, python):
            assert is_ready(program.address)
    assert is_ready(LISTEN=guarded.address.replace("127.0.0.1", "0.0.0.0"))
    with held_port(listening=False) as nobody:
        assert run("health", nobody).returncode == 1


def test_the_websocket_takes_the_token_as_a_header_or_a_subprotocol(guarded):
    header = {"additional_headers": {"Authorization": f"Bearer {TOKEN}"}}
    for options, picked in [(header, None), ({"subprotocols": protocols(TOKEN)}, "rodasolo")]:
        with open_socket(guarded, **options) as websocket:
            assert websocket.subprotocol == picked
            assert (
                over(websocket, 1, "ListSimulations", v1.ListSimulationsRequest()).status.code == 0
            )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"additional_headers": {"Authorization": "Bearer wrong"}},
        {"subprotocols": ["rodasolo"]},
        {"subprotocols": protocols("wrong")},
        {"subprotocols": ["rodasolo", "bearer.!"]},
    ],
)
def test_a_websocket_without_the_token_is_closed_with_a_reason_and_does_nothing(guarded, options):
    with open_socket(guarded, **options) as websocket, pytest.raises(ConnectionClosed) as closed:
        over(websocket, 1, "CreateSimulation", v1.CreateSimulationRequest(name="unasked"))
    assert closed.value.rcvd.code == 4401
    assert "token" in closed.value.rcvd.reason
    assert "unasked" not in [info.name for info in guarded.simulations()]


def test_a_solver_with_the_wrong_token_stops_dialling_and_says_why(guarded, soil_file):
    result = run("soil", soil_file, "--connect", guarded.address, "--name", "sand", TOKEN="wrong")
    assert result.returncode == 1
    assert "token" in result.stderr
    wrong = SoilSolver(spring, connect=guarded.address, token="wrong")
    with wrong, refused(Code.UNAUTHENTICATED, "RODASOLO_TOKEN"):
        wrong.wait()
    with pytest.raises(rodasolo.LaunchError, match="RODASOLO_TOKEN"):
        rodasolo.Process([sys.executable, EXAMPLES / "ruts.py", "--connect", guarded.address])


def test_a_solver_with_the_token_dials_in(guarded, soil_file):
    with (
        start("soil", soil_file, "--connect", guarded.address, "--name", "sand", TOKEN=TOKEN),
        guarded.create(DIALLED_IN) as simulation,
    ):
        assert simulation.step(20).rovers == guarded.create({"soil": SAND}).step(20).rovers


def test_a_run_that_awaits_its_solver_demands_the_token(tmp_path):
    (tmp_path / "run.yaml").write_text(str({"duration": 0.1, **DIALLED_IN}))
    with reserved_port() as address, ThreadPoolExecutor() as pool:
        result = pool.submit(run, "run", tmp_path / "run.yaml", "--listen", address, TOKEN=TOKEN)
        with SoilSolver(spring, connect=address, name="sand") as solver, pytest.raises(AccessError):
            solver.wait(WAIT_TIMEOUT)
        with SoilSolver(spring, connect=address, name="sand", token=TOKEN):
            assert result.result().returncode == 0


def test_a_port_beyond_loopback_needs_a_token_or_an_opt_out(soil_file):
    # The test holds the port, so a program that passes the rule cannot bind, and is never exposed.
    with held_port(listening=True) as held:
        public = held.replace("127.0.0.1", "0.0.0.0")
        for command in (
            ["serve", "--listen", public],
            ["serve", "--listen", ANY_PORT, "--http", public],
            ["soil", soil_file, "--listen", public],
            ["check-soil", "--name", "sand", "--listen", public],
        ):
            result = run(*command)
            assert result.returncode > 0
            assert "--no-token" in result.stderr
            assert fails_to_bind(run(*command, "--no-token"), public)
        assert fails_to_bind(run("serve", "--listen", public, "--token", TOKEN), public)


@pytest.mark.parametrize("token", ["two words", "naïve", "\n"])
def test_a_malformed_token_is_refused_at_the_start(token, tmp_path):
    (tmp_path / "token").write_text(token)
    result = run("serve", "--listen", ANY_PORT, "--token-file", tmp_path / "token")
    assert result.returncode > 0
    assert "token" in result.stderr
