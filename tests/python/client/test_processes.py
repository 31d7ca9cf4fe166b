"""Starting and ending programs."""

import contextlib
import gc
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading

import pytest
from support import SAND, cli, eventually, held_port, remote, reserved_port, retry_on_timeout

import rodasolo


def listens(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


@pytest.fixture
def address():
    """Nothing else listens there once the test's own program has gone."""
    with reserved_port() as address:
        yield address


def test_a_launched_server_ends_with_its_block_even_on_an_exception(address):
    with pytest.raises(KeyError), rodasolo.launch(listen=address) as server:
        raise KeyError
    assert not listens(server.address)
    with pytest.raises(rodasolo.UnavailableError, match=address):
        server.create()


def test_a_launched_server_lives_as_long_as_anything_that_uses_it(address):
    server = rodasolo.launch(listen=address)
    simulation = server.create()
    del server
    gc.collect()
    assert simulation.step().step == 1
    del simulation
    gc.collect()
    assert not listens(address)


def test_a_launched_server_ends_when_python_is_killed(address):
    script = f"import rodasolo; server = rodasolo.launch(listen='{address}'); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", script], **pipes) as python:
        python.stdout.readline()
        assert listens(address)
        python.kill()
    eventually(lambda: not listens(address))


def test_the_binary_is_found_by_argument_then_variable_then_path(monkeypatch, tmp_path):
    binary = rodasolo.find_binary()
    for name in ("argument", "variable", "rodasolo"):
        (tmp_path / name).symlink_to(binary)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("RODASOLO_BIN", str(tmp_path / "variable"))
    assert rodasolo.find_binary(tmp_path / "argument").name == "argument"
    assert rodasolo.find_binary().name == "variable"
    monkeypatch.delenv("RODASOLO_BIN")
    assert rodasolo.find_binary() == tmp_path / "rodasolo"
    with pytest.raises(rodasolo.LaunchError, match="absent"):
        rodasolo.launch(binary=tmp_path / "absent")


def test_a_program_that_never_listens_is_reported_with_its_output_and_ended():
    def output():
        """On a busy machine, it may have none by then."""
        with pytest.raises(rodasolo.LaunchError) as error:
            rodasolo.Process(["sh", "-c", "echo $$; exec sleep 60"], timeout=0.3)
        return str(error.value).partition("\n")[2]

    with pytest.raises(ProcessLookupError):
        os.kill(int(eventually(output)), 0)


def test_a_used_port_is_refused_and_its_owner_stays_up(server, tmp_path):
    with pytest.raises(rodasolo.LaunchError, match=f"\n.*{server.address}"):
        rodasolo.launch(listen=server.address)
    (tmp_path / "soil.yaml").write_text("soil: {rigid: {}}")
    with held_port(listening=True) as address:
        result = cli("soil", tmp_path / "soil.yaml", "--listen", address)
    assert result.returncode > 0
    assert address in result.stderr


def test_an_absent_server_is_named():
    with (
        held_port(listening=False) as address,
        pytest.raises(rodasolo.UnavailableError, match=address),
    ):
        rodasolo.connect(address, wait=0.2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_busy_server_cleanly(number, python_sand):
    with rodasolo.launch() as server:
        paced = server.create({"soil": remote(python_sand)})
        paced.pace(100)
        watcher = server.create({"soil": SAND}).watch()
        next(watcher)
        eventually(lambda: paced.state().step > 0)
        os.kill(server.process.pid, number)
        os.waitid(os.P_PID, server.process.pid, os.WEXITED | os.WNOWAIT)
        assert server.process.close() == 0, server.process.log


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_served_soil_cleanly_and_a_step_names_it(number, server, tmp_path, address):
    (tmp_path / "soil.yaml").write_text("soil: {bekker: {}}")
    command = [rodasolo.find_binary(), "soil", tmp_path / "soil.yaml", "--listen", address]
    with rodasolo.Process(command) as solver:
        simulation = retry_on_timeout(
            lambda: server.create({"soil": remote(solver, connect_timeout=0.3)})
        )
        before = simulation.step(10)
        os.kill(solver.pid, number)
        os.waitid(os.P_PID, solver.pid, os.WEXITED | os.WNOWAIT)
        assert solver.close() == 0, solver.log
    with pytest.raises(rodasolo.StepError, match=solver.address):
        simulation.step()
    assert simulation.state() == before


def test_a_server_whose_writes_have_had_to_wait_still_leaves_at_once():
    def relay(listener, port):
        with listener.accept()[0] as client, socket.socket() as server:
            server.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            server.connect(("127.0.0.1", port))
            with contextlib.suppress(OSError):
                while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                    (server if source is client else client).sendall(data)

    command = [rodasolo.find_binary(), "serve", "--listen", "127.0.0.1:0", "--log-format", "json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(command, **pipes) as server,
        socket.create_server(("127.0.0.1", 0)) as slow,
    ):
        try:
            port = int(server.stdout.readline().split(":")[-1])
            threading.Thread(target=relay, args=(slow, port), daemon=True).start()
            client = rodasolo.connect(f"127.0.0.1:{slow.getsockname()[1]}")
            client.create({"terrain": {"generated": {"size": 80, "craters": 0}}}).terrain()
        finally:
            server.terminate()
        levels = {json.loads(line)["level"] for line in server.communicate()[1].splitlines()}
    assert (server.returncode, levels) == (0, {"info"})
