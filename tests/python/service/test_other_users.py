"""With no token, a port serves the user who opened it, and no other."""

import re
import socket
import stat
import tempfile
from pathlib import Path

import grpc
import pytest
from deployment import ANY_PORT, METHODS, TOKEN, health, http_address, metrics, serving, start
from other_user import (
    OWNER,
    STRANGER,
    call_as,
    connect_and_close,
    program,
    python_dial_in,
    python_solver,
    require_second_user,
    start_as,
    try_grpc,
    try_http,
)
from support import WAIT_TIMEOUT, eventually, frozen, remote, spring

import rodasolo
from rodasolo import SoilSolver
from rodasolo._files import write_atomically
from rodasolo._solver.peer_user import peer_user


@pytest.fixture(scope="module")
def second_user():
    require_second_user()


def assert_refused(seen):
    assert set(seen["codes"].values()) - {"UNIMPLEMENTED"} == {"PERMISSION_DENIED"}
    assert "token" in seen["error"]
    assert seen["healthy"]


def assert_admitted(seen):
    assert not {"PERMISSION_DENIED", "UNAUTHENTICATED"} & set(seen["codes"].values())
    assert "error" not in seen


def needs_host(host):
    if ":" in host:
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            pytest.skip("this machine has no IPv6 loopback")


def at(host, address):
    return f"{host}:{address.rpartition(':')[2]}"


HOSTS = [
    ("127.0.0.1", "127.0.0.1"),
    ("127.0.0.1", "[::ffff:127.0.0.1]"),
    ("127.0.0.2", "127.0.0.2"),
    ("[::1]", "[::1]"),
    ("localhost", "127.0.0.1"),
]


@pytest.mark.parametrize(("listen", "dial"), HOSTS)
def test_a_launched_server_gives_another_user_nothing(second_user, listen, dial):
    needs_host(listen + dial)
    with serving("--listen", f"{listen}:0", "--http", f"{listen}:0") as server:
        simulation = server.create()
        seen = call_as(STRANGER, try_grpc, at(dial, server.address))
        assert_refused(seen)
        assert seen["codes"] == dict.fromkeys(METHODS, "PERMISSION_DENIED")
        seen = call_as(STRANGER, try_http, at(dial, server.http))
        assert [status for status, _ in seen.values()] == [403, 403, 200, 200, 4401]
        assert all("token" in seen[path][1] for path in ("/", "/ws"))
        assert "rodasolo_" not in seen["/metrics"][1]
        assert [info.simulation for info in server.simulations()] == [simulation.id]
        assert_admitted(try_grpc(at(dial, server.address)))
        assert [status for status, _ in try_http(at(dial, server.http)).values()] == [200] * 4 + [0]


@pytest.mark.parametrize(("listen", "dial"), HOSTS)
def test_a_python_solver_gives_another_user_nothing(second_user, listen, dial):
    needs_host(listen + dial)
    with SoilSolver(spring, f"{listen}:0") as solver:
        assert_refused(call_as(STRANGER, try_grpc, at(dial, solver.address)))
        assert_admitted(try_grpc(at(dial, solver.address)))


def test_an_ordinary_users_ports_admit_that_user_and_root(second_user):
    with (
        start_as(OWNER, program, "serve", "--listen", ANY_PORT, "--http", ANY_PORT) as server,
        start_as(OWNER, python_solver) as solver,
    ):
        for address in (server.address, solver.address):
            assert_admitted(call_as(OWNER, try_grpc, address))
            assert_admitted(try_grpc(address))
            assert_refused(call_as(STRANGER, try_grpc, address))
        assert call_as(OWNER, try_http, http_address(server))["/ws"][0] == 0
        assert call_as(STRANGER, program, "health", server.address).returncode == 0


def test_the_ports_of_the_other_commands_give_another_user_nothing(second_user, tmp_path):
    (tmp_path / "run.yaml").write_text("soil: {remote: {name: sand, connect_timeout: 60}}")
    (tmp_path / "sand.yaml").write_text("soil: {bekker: {preset: dry_sand}}")
    for command in (
        ["soil", tmp_path / "sand.yaml"],
        ["run", tmp_path / "run.yaml"],
        ["check-soil", "--name", "sand"],
    ):
        with start(*command, "--listen", ANY_PORT) as process:
            assert_refused(call_as(STRANGER, try_grpc, process.address))


def test_another_users_solver_stops_dialling_and_says_why(second_user, server):
    assert "token" in call_as(STRANGER, python_dial_in, server.address)
    with tempfile.NamedTemporaryFile("w") as file:  # Only its owner can enter tmp_path.
        print("soil: {rigid: {}}", file=file, flush=True)
        Path(file.name).chmod(0o644)
        dial = ["--connect", server.address, "--name", "sand"]
        result = call_as(STRANGER, program, "soil", file.name, *dial)
    assert result.returncode == 1
    assert "token" in result.stderr


def test_a_server_tells_why_another_users_solver_refuses_it(second_user):
    with (
        start_as(OWNER, program, "serve", "--listen", ANY_PORT) as process,
        SoilSolver(spring) as solver,
        rodasolo.connect(process.address) as client,
        pytest.raises(rodasolo.RodasoloError, match="token"),
    ):
        client.create({"soil": remote(solver)})


def test_a_token_or_no_token_admits_another_user(second_user, guarded):
    assert_admitted(call_as(STRANGER, try_grpc, guarded.address, TOKEN))
    seen = call_as(STRANGER, try_http, guarded.http, TOKEN)
    assert (seen["/metrics"][0], seen["/ws"][0]) == (200, 0)
    with (
        SoilSolver(spring, token=TOKEN) as with_token,
        SoilSolver(spring, no_token=True) as open_to_all,
    ):
        assert_admitted(call_as(STRANGER, try_grpc, with_token.address, TOKEN))
        assert_admitted(call_as(STRANGER, try_grpc, open_to_all.address))
    with serving("--no-token") as server:
        assert_admitted(call_as(STRANGER, try_grpc, server.address))


def test_a_launched_server_that_admits_anyone_does_not_share_every_file(tmp_path):
    (tmp_path / "private.asc").write_text("")
    scenario = rodasolo.v1.ScenarioSource(
        text=f"terrain: {{heightfield: {{file: {tmp_path}/private.asc}}}}"
    )
    with serving("--no-token") as server, pytest.raises(grpc.RpcError) as caught:
        server._connection.simulations.CreateSimulation(
            rodasolo.v1.CreateSimulationRequest(scenario=scenario)
        )
    assert caught.value.code() == grpc.StatusCode.PERMISSION_DENIED


def test_a_closed_socket_is_not_attributed_to_root(second_user):
    def creations():
        counts = metrics(server).items()
        return [name for name, _ in counts if re.search("calls_total.*CreateSimulation", name)]

    with serving("--http", ANY_PORT) as server:
        with frozen(server.process):
            call_as(STRANGER, connect_and_close, server.address)
        assert eventually(creations) == ["rodasolo_calls_total PERMISSION_DENIED CreateSimulation"]


def test_pythons_lookup_finds_no_user_for_a_closed_socket_or_a_listening_one(second_user):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        port = call_as(STRANGER, connect_and_close, address)
        assert peer_user(f"ipv4:127.0.0.1:{port}", address) is None
        assert peer_user(f"ipv4:{address}", address) is None


def test_launch_keeps_the_token_off_the_command_line():
    for flags in (["--token", TOKEN], [f"--token={TOKEN}"]):
        with serving(*flags) as server:
            assert TOKEN not in Path(f"/proc/{server.process.pid}/cmdline").read_text()
            with pytest.raises(rodasolo.AccessError):
                rodasolo.connect(server.address, token="", wait=WAIT_TIMEOUT)


def test_what_holds_a_users_data_is_private(tmp_path):
    def mode(path):
        return stat.S_IMODE(path.stat().st_mode)

    with start("serve", "--listen", ANY_PORT, "--state-dir", tmp_path / "state"):
        assert mode(tmp_path / "state") == 0o700
    (tmp_path / "saved").touch(0o600)
    write_atomically(tmp_path / "saved", [b"new"])
    assert mode(tmp_path / "saved") == 0o600
    with (
        SoilSolver(spring, f"unix:{tmp_path}/socket") as solver,
        grpc.insecure_channel(solver.address) as channel,
    ):
        assert health(channel)
        assert mode(tmp_path / "socket") == 0o600
