"""The token goes to a solver only if the user or the operator has named it for that."""

import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import grpc
import pytest
from deployment import ANY_PORT, TOKEN, run, serving, start
from support import EXAMPLES, remote, spring

import rodasolo
from rodasolo import SoilSolver, v1
from rodasolo.sweep import run_study


@pytest.fixture
def spy():
    """A stub solver that records each call's `authorization` header, or None."""

    class Notes(grpc.GenericRpcHandler):
        def service(self, call):
            headers.append(dict(call.invocation_metadata).get("authorization"))
            if call.method.endswith("/QueryWheelContact"):
                return grpc.unary_unary_rpc_method_handler(lambda *_: b"")
            if call.method.endswith("/SetUp"):
                return grpc.stream_unary_rpc_method_handler(set_up)
            return None

    def set_up(requests, _):
        list(requests)
        return v1.SetUpResponse(traits={"memory": "SOIL_MEMORY_STATELESS"}).SerializeToString()

    headers = []
    with ThreadPoolExecutor(4) as threads:
        server = grpc.server(threads, [Notes()])
        address = f"127.0.0.1:{server.add_insecure_port(ANY_PORT)}"
        server.start()

        def seen():
            """The different headers since it was last asked."""
            return {headers.pop() for _ in range(len(headers))}

        yield SimpleNamespace(address=address, seen=seen)
        server.stop(None).wait()


SENT, WITHHELD = {f"Bearer {TOKEN}"}, {None}


@pytest.fixture
def files(spy, tmp_path):
    """A scenario, a soil, a snapshot and a recording, each of which names the spy."""
    paths = {name: tmp_path / name for name in ("scenario", "soil", "snapshot", "recording")}
    paths["scenario"].write_text(str({"duration": 0.1, "soil": remote(spy)}))
    paths["soil"].write_text(str({"soil": remote(spy)}))
    made = run(
        "run", paths["scenario"], "--save", paths["snapshot"], "--record", paths["recording"]
    )
    assert made.returncode == 0, made.stderr
    spy.seen()
    return SimpleNamespace(**paths)


def test_no_command_sends_the_token_to_an_address_in_a_file(spy, files):
    for command in (
        ["run", files.scenario],
        ["run", files.snapshot, "--duration", "0.2"],
        ["rig", files.soil],
        ["slope", files.scenario],
        ["check-soil", files.soil, "--max-drive-time", "0"],
    ):
        result = run(*command, TOKEN=TOKEN)
        assert spy.seen() == WITHHELD, (command, result.stderr)
        run(*command, "--send-token-to", spy.address, TOKEN=TOKEN)
        assert spy.seen() == SENT, command
    assert run("replay", files.recording, TOKEN=TOKEN).returncode == 0
    assert not spy.seen()


def test_an_address_on_the_command_line_gets_the_token(spy, files):
    for command in (
        ["check-soil", spy.address, "--max-drive-time", "0"],
        ["run", files.snapshot, "--duration", "0.2", "--solver", spy.address],
    ):
        run(*command, TOKEN=TOKEN)
        assert spy.seen() == SENT


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", WITHHELD),
        ("--allow-solver=127.0.0.1:*", WITHHELD),
        ("--send-token-to=127.0.0.1:1", WITHHELD),
        ("--allow-solver={}", SENT),
        ("--send-token-to={}", SENT),
    ],
)
def test_a_server_sends_the_token_only_to_a_solver_named_exactly(spy, files, flags, expected):
    with serving("--token", TOKEN, *flags.format(spy.address).split()) as server:
        for call in (
            lambda: server.create(files.scenario).step(),
            lambda: server.resume(files.snapshot).step(),
            lambda: server.create().set_soil(remote(spy)),
            lambda: server.open_body({"soil": remote(spy)}).close(),
        ):
            call()
            assert spy.seen() == expected


def test_the_operators_own_files_do_not_direct_the_token(spy, files, tmp_path):
    state = ["--state-dir", tmp_path / "state"]
    for flags in (["--scenario", files.scenario, *state], state):
        with rodasolo.launch("--token", TOKEN, *flags) as server:
            server.attach(server.simulations()[0].simulation).step()
        assert spy.seen() == WITHHELD
    for command in (["serve", "--soil", files.soil], ["soil", files.soil]):
        with (
            start(*command, "--listen", ANY_PORT, TOKEN=TOKEN) as process,
            rodasolo.connect(process.address, token=TOKEN) as client,
        ):
            client.query_wheel_contact([v1.WheelState(radius=1, width=1, orientation={"w": 1})])
        assert spy.seen() == WITHHELD


def test_a_study_does_not_direct_the_token(spy, files, tmp_path, monkeypatch):
    study = tmp_path / "study.yaml"
    study.write_text(str({"scenario": str(files.scenario), "grid": {"gravity": [1.62]}}))
    monkeypatch.setenv("RODASOLO_TOKEN", TOKEN)
    run_study(study, tmp_path / "first", workers=1, plots=False)
    assert spy.seen() == WITHHELD
    monkeypatch.setenv("RODASOLO_SEND_TOKEN_TO", spy.address)
    run_study(study, tmp_path / "second", workers=1, plots=False)
    assert spy.seen() == SENT


def test_a_launched_server_sends_the_token_to_this_programs_own_solvers(spy, monkeypatch):
    monkeypatch.setenv("RODASOLO_TOKEN", TOKEN)
    with (
        serving() as server,
        SoilSolver(spring) as inside,
        rodasolo.Process([sys.executable, EXAMPLES / "sand.py", ANY_PORT]) as child,
    ):
        for solver in (inside, child):
            with server.create({"soil": remote(solver)}) as simulation:
                assert simulation.step(5).step == 5
                assert simulation.reset().step == 0
        server.create({"soil": remote(spy)})
        assert spy.seen() == WITHHELD
    assert not {inside.address, child.address} & rodasolo._credentials.local_solvers


def test_a_solver_that_needs_the_token_is_reached_as_the_error_says(soil_file, tmp_path):
    with (
        start("soil", soil_file, "--listen", ANY_PORT, TOKEN=TOKEN) as cpp,
        SoilSolver(spring, token=TOKEN) as python,
    ):
        (tmp_path / "token").write_text(f"\n {TOKEN}\r\n")
        for solver in (cpp, python):
            (tmp_path / "run.yaml").write_text(str({"duration": 0.1, "soil": remote(solver)}))
            command = ["run", tmp_path / "run.yaml", "--token-file", tmp_path / "token"]
            denied = run(*command)
            assert denied.returncode == 1
            assert f"--send-token-to {solver.address}" in denied.stderr
            assert run(*command, SEND_TOKEN_TO=solver.address).returncode == 0
        denied = run("check-soil", cpp.address)
        assert denied.returncode == 1
        assert "token" in denied.stdout + denied.stderr
        assert run("check-soil", cpp.address, TOKEN=TOKEN).returncode == 0


def test_a_malformed_recipient_is_named_at_the_start():
    result = run("serve", "--listen", ANY_PORT, "--send-token-to", "127.0.0.1:*")
    assert result.returncode == 1
    assert "--send-token-to" in result.stderr
