"""The server dials for a client only what the operator allowed. Every port is the test's own."""

import select
import socket

import pytest
from deployment import ANY_PORT, Code, refused, run, serving
from support import WAIT_TIMEOUT, remote, spring

import rodasolo
from rodasolo import SoilSolver, v1


@pytest.fixture(scope="module")
def allowed():
    with SoilSolver(spring) as solver:
        yield solver


@pytest.fixture(scope="module")
def strict(allowed):
    with serving("--allow-solver", allowed.address) as server:
        yield server


@pytest.fixture
def forbidden():
    """The address of a port that must see no connection."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        assert not select.select([listener], [], [], 0)[0]


def test_every_call_that_takes_an_address_is_checked(strict, allowed, forbidden):
    simulation = strict.create({"soil": remote(allowed)})
    snapshot = simulation.snapshot()
    for call in (
        lambda address: strict.create({"soil": {"remote": {"address": address}}}),
        lambda address: strict.create(v1.Scenario(soil={"remote": {"address": address}})),
        lambda address: strict.open_body({"soil": {"remote": {"address": address}}}).close(),
        lambda address: simulation.set_soil({"remote": {"address": address}}),
        lambda address: simulation.set_soil(v1.Soil(remote={"address": address})),
        lambda address: simulation.restore(snapshot, solver=address),
        lambda address: strict.resume(snapshot, solver=address),
    ):
        with refused(Code.PERMISSION_DENIED, f"(?=.*--allow-solver).*{forbidden}"):
            call(forbidden)
        simulation.step()
        call(allowed.address)


@pytest.mark.parametrize(
    "spelling", ["ipv4:{forbidden}", "dns:///{forbidden}", "{allowed},{forbidden}"]
)
def test_grpcs_other_spellings_are_not_dialled(strict, allowed, forbidden, spelling):
    address = spelling.format(allowed=allowed.address, forbidden=forbidden)
    with pytest.raises((rodasolo.AccessError, rodasolo.InvalidInputError)):
        strict.create({"soil": {"remote": {"address": address}}})


def test_a_snapshot_from_elsewhere_cannot_bring_an_address(strict, server, allowed):
    with SoilSolver(spring) as other, server.create({"soil": remote(other)}).snapshot() as snapshot:
        with refused(Code.PERMISSION_DENIED, other.address):
            strict.resume(snapshot)
        with refused(Code.PERMISSION_DENIED, other.address):
            strict.create({"soil": remote(allowed)}).restore(snapshot)
        moved = strict.resume(snapshot, solver=allowed.address)
    # The scenario's own solver is gone, so a reset that went back to it would fail.
    assert moved.reset().step == 0
    assert moved.step().step == 1


def test_none_allows_only_solvers_that_dial_in(forbidden):
    with serving("--allow-solver", "none") as server:
        with refused(Code.PERMISSION_DENIED):
            server.create({"soil": {"remote": {"address": forbidden}}})
        with SoilSolver(spring, connect=server.address) as solver:
            solver.wait(WAIT_TIMEOUT)
            assert server.create({"soil": {"remote": {"name": "spring"}}}).step().step == 1


def test_a_star_allows_any_port_of_that_host_alone(allowed):
    with serving("--allow-solver", "localhost:*") as server, refused(Code.PERMISSION_DENIED):
        server.create({"soil": remote(allowed)})
    with serving("--allow-solver", "127.0.0.1:*") as server:
        assert server.create({"soil": remote(allowed)}).step().step == 1


def test_a_malformed_rule_is_named_at_the_start():
    result = run("serve", "--listen", ANY_PORT, "--allow-solver", "solver")
    assert result.returncode > 0
    assert "--allow-solver" in result.stderr
