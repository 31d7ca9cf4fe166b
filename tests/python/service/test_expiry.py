"""Being idle loses nothing, unless the operator says so; what is abandoned goes by itself."""

import contextlib
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from deployment import (
    ANY_PORT,
    Code,
    Gate,
    http_address,
    metrics,
    open_socket,
    over,
    refused,
    run,
    serving,
    stubs,
)
from restarts import event, logged, stop
from support import SAND, WAIT_TIMEOUT, eventually, kill, remote

import rodasolo
from rodasolo import SoilSolver, v1

LONG = 10 * WAIT_TIMEOUT  # s; a wait on a solver that only the test ends.
QUICK_TO_EXPIRE = ["--disconnect-timeout", "0.3", "--log-format", "json"]


def test_by_default_nothing_expires_for_being_idle():
    assert re.search(r"--idle-timeout\D+0\b", run("serve", "--help").stdout)


def abandon_a_body(server):
    """Returns once the server has deleted it, so its timeout has passed."""
    with rodasolo.connect(server.address, timeout=WAIT_TIMEOUT) as client:
        body = client.open_body().id
    eventually(lambda: logged(server, body, event("expired")))
    return body


def test_a_client_that_leaves_loses_its_bodies_and_nothing_else():
    with serving(*QUICK_TO_EXPIRE) as server:
        with rodasolo.connect(server.address, timeout=WAIT_TIMEOUT) as client:
            pacings = [None, v1.Pacing(), v1.Pacing(paused=True)]
            made = [client.create(pacing=pacing) for pacing in pacings]
            snapshot, files = made[0].snapshot(), client.upload({"a": b"{}"})
        for _ in range(2):
            body = abandon_a_body(server)
        assert alive(server) == {simulation.id for simulation in made}
        assert [each.id for each in server.snapshots()] == [snapshot.id]
        stubs(server)[0].DeleteUpload(v1.DeleteUploadRequest(upload=files.id))
        with refused(Code.NOT_FOUND, body):
            server._connection.call(stubs(server)[1].TearDown, v1.TearDownRequest(simulation=body))


def test_idle_bodies_and_ruts_stay_for_as_long_as_their_client_is_connected(server):
    """The first server is the second one's solver."""
    with serving(*QUICK_TO_EXPIRE, "--http", ANY_PORT) as solver:
        body = solver.open_body()
        with open_socket(solver) as socket, rodasolo.launch() as other:
            opened = over(socket, 1, "OpenBody", v1.OpenBodyRequest())
            of_socket = v1.OpenBodyResponse.FromString(opened.message).simulation
            simulation = other.create({"soil": remote(solver)})
            unbroken = server.create({"soil": SAND})
            for speed in (0.4, -0.4):
                for _ in range(2):
                    abandon_a_body(solver)
                assert (
                    simulation.step(40, speed=speed).rovers == unbroken.step(40, speed=speed).rovers
                )
            assert metrics(solver)["rodasolo_simulations"] == 3
            kill(other.process)
        eventually(lambda: logged(solver, of_socket) and logged(solver, simulation.id))
        body.close()


def test_a_full_limit_names_what_to_delete():
    flags = ["--max-simulations", "2", "--max-snapshots", "1", "--max-upload-mb", "1"]
    with serving(*flags) as server:
        simulation, body = server.create(), server.open_body()
        snapshot, files = simulation.snapshot(), server.upload({"a": bytes(600_000)})
        for call, advice in [
            (server.create, f"DeleteSimulation.*{simulation.id}.*TearDown.*{body.id}"),
            (server.open_body, f"{simulation.id}.*{body.id}"),
            (simulation.snapshot, f"DeleteSnapshot.*{snapshot.id}"),
            (lambda: server.upload({"b": bytes(600_000)}), f"DeleteUpload.*{files.id}"),
        ]:
            with refused(Code.RESOURCE_EXHAUSTED, advice):
                call()


@pytest.fixture(scope="module")
def expiring(tmp_path_factory):
    boot = tmp_path_factory.mktemp("boot") / "boot.yaml"
    boot.write_text("rate: 30")
    flags = ["--http", ANY_PORT, "--idle-timeout", "0.5", "--scenario", boot]
    with rodasolo.launch(*flags, timeout=WAIT_TIMEOUT) as server:
        server.http = http_address(server.process)
        yield server
        assert server.process.close() == 0


def retry_if_expired(action):
    """On a loaded machine, a simulation may rightly expire between two calls."""
    for _ in range(100):
        with contextlib.suppress(rodasolo.NotFoundError):
            return action()
    raise AssertionError("timed out waiting for the condition")


def alive(server):
    return {info.simulation for info in server.simulations()}


def outlast_the_timeout(server):
    for _ in range(2):
        canary = server.create().id
        eventually(lambda canary=canary: canary not in alive(server))


def test_whatever_is_idle_expires_but_the_operators_scenario(expiring):
    simulation, body = expiring.create(), expiring.open_body({"soil": SAND})
    snapshot, files = (
        retry_if_expired(lambda: expiring.create().snapshot()),
        expiring.upload({"a": b"{}"}),
    )
    set_up = v1.SetUpRequest(setup={"simulation": "bare", "gravity": 9.81, "dt": 0.01})
    stubs(expiring)[1].SetUp(iter([set_up]))
    expiring.create(pacing=v1.Pacing(paused=True))
    left = {"rodasolo_simulations": 1, "rodasolo_snapshots": 0, "rodasolo_uploaded_bytes": 0}
    eventually(lambda: left.items() <= metrics(expiring).items())
    assert [info.name for info in expiring.simulations()] == ["boot"]
    for call in (simulation.step, body.close, snapshot.delete, files.delete):
        with refused(Code.NOT_FOUND, "idle-timeout"):
            call()
    for thing in (simulation, body, snapshot, files):
        eventually(lambda thing=thing: logged(expiring, "warning", thing.id, "idle-timeout"))
    assert expiring.create().id not in (simulation.id, body.id)


def test_a_watched_simulation_is_not_idle(expiring):
    def watched():
        simulation = expiring.create()
        watcher = simulation.watch()
        next(watcher)
        return simulation, watcher

    simulation, watcher = retry_if_expired(watched)
    outlast_the_timeout(expiring)
    assert simulation.step().step == 1
    watcher.close()
    eventually(lambda: simulation.id not in alive(expiring))


def test_one_that_waits_on_its_solver_is_not_idle(expiring, gate):
    def waiting():
        simulation = expiring.create(gate.scenario, pacing=v1.Pacing())
        eventually(lambda: gate.waiting.is_set() or simulation.id not in alive(expiring))
        simulation.state()
        return simulation

    gate.open.clear()
    paced = retry_if_expired(waiting)  # No call is open on it.
    with SoilSolver(slow := Gate()) as solver, ThreadPoolExecutor() as pool:
        slow.open.clear()
        scenario = {"soil": remote(solver, timeout=LONG)}
        call = pool.submit(retry_if_expired, lambda: expiring.create(scenario).step())
        try:
            assert slow.waiting.wait(WAIT_TIMEOUT)
            outlast_the_timeout(expiring)
            assert paced.id in alive(expiring)
        finally:
            slow.open.set()
        assert call.result().step == 1
    paced.delete()


def test_a_running_clock_is_not_idle(expiring):
    simulation = expiring.create(pacing=v1.Pacing())
    outlast_the_timeout(expiring)
    stubs(expiring)[0].SetPacing(v1.SetPacingRequest(simulation=simulation.id))
    eventually(lambda: logged(expiring, "warning", simulation.id, "idle-timeout"))


def test_a_snapshot_is_in_use_while_a_simulation_that_used_it_exists(launch):
    server = launch("--idle-timeout", "0.5")
    source = server.create(pacing=v1.Pacing())
    snapshot = source.snapshot()
    outlast_the_timeout(server)
    copy = server.resume(snapshot, pacing=v1.Pacing())
    source.delete()
    outlast_the_timeout(server)
    assert stop(server) == 0
    server = launch("--idle-timeout", "0.5")
    outlast_the_timeout(server)
    assert [each.id for each in server.snapshots()] == [snapshot.id]
    server.attach(copy.id).delete()
    eventually(lambda: logged(server, snapshot.id, "idle-timeout"))
    kill(server.process)
    assert launch().snapshots() == []
