import contextlib

import pytest
from deployment import TOKEN, Gate, make_certificates, serving
from support import WAIT_TIMEOUT, remote

import rodasolo
from rodasolo import SoilSolver


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="session")
def guarded():
    """A server with a token, and no TLS."""
    with serving("--token", TOKEN, "--http", "127.0.0.1:0") as server:
        yield server


@pytest.fixture(scope="session")
def secure(tls):
    """A server with a token, which speaks TLS on every port and every link."""
    with serving("--token", TOKEN, "--http", "127.0.0.1:0", *tls.flags) as server:
        yield server


@pytest.fixture(scope="session")
def soil_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("soil") / "sand.yaml"
    path.write_text("soil: {bekker: {preset: dry_sand}}")
    return path


@pytest.fixture
def launch(tmp_path):
    """Starts servers that share one state folder."""

    def launch(*flags, log_format="json", **options):
        flags = ["--state-dir", tmp_path / "state", "--log-format", log_format, *flags]
        server = servers.enter_context(rodasolo.launch(*flags, timeout=WAIT_TIMEOUT, **options))
        servers.callback(server.process._child.kill)  # Or it would wait to save absent solvers.
        return server

    with contextlib.ExitStack() as servers:
        yield launch


@pytest.fixture
def gate():
    """A solver that hangs, until the test ends, once the test shuts it."""
    gate = Gate()
    with SoilSolver(gate) as gate.solver:
        gate.scenario = {"soil": remote(gate.solver, timeout=10 * WAIT_TIMEOUT)}
        yield gate
        gate.open.set()
