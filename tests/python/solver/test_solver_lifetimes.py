"""Solvers and servers that start late, are killed and come back, whichever of them dials."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from grpc import StatusCode
from pytest import approx
from support import (
    LONG_TIMEOUTS,
    SAND,
    WAIT_TIMEOUT,
    bits,
    eventually,
    kill,
    python_ruts,
    remote,
    reserved_port,
    retry_on_timeout,
    spring,
)

import rodasolo
from rodasolo import SoilSolver, v1


class SolverLocation:
    """Where a solver will be: the scenario's `soil`, and how to start one there."""

    def __init__(self, server, dials_in, name, address):
        self.label = name if dials_in else address
        self.keys = {"name": name} if dials_in else {"address": address}
        self.options = {"connect": server.address} if dials_in else {"listen": address}
        self.options["name"] = name
        self.flags = [f"--{key}={value}" for key, value in self.options.items()]

    def soil(self, **settings):
        return {"remote": {**self.keys, **LONG_TIMEOUTS, **settings}}


@pytest.fixture
def address():
    with reserved_port() as address:
        yield address


@pytest.fixture(params=["listens", "dials_in"])
def location(request, server, address):
    return SolverLocation(
        server, request.param == "dials_in", request.node.originalname[-20:], address
    )


def test_a_solver_that_starts_late_is_awaited(server, location):
    with ThreadPoolExecutor(1) as thread:
        creating = thread.submit(server.create, {"soil": location.soil()})
        # Python takes far longer to start than the call to arrive.
        with python_ruts(*location.flags):
            assert creating.result().step(60).rovers[0].wheels[0].sinkage > 0.005


def test_a_stateless_solver_that_restarts_changes_no_bits(server, location):
    with SoilSolver(spring, **location.options):
        clean = server.create({"soil": location.soil()}).step(40)
        simulation = server.create({"soil": location.soil()})
        simulation.step(20)
    with SoilSolver(spring, **location.options):
        assert simulation.step(20) == clean


def test_a_solver_that_restarts_without_its_ruts_is_named_and_a_restore_fixes_it(server, location):
    with python_ruts(*location.flags) as solver:
        simulation = server.create({"soil": location.soil()})
        simulation.step(30, speed=0.3)
        snapshot = simulation.snapshot()
        end = simulation.step(30)
        kill(solver)
    with python_ruts(*location.flags), snapshot:
        with pytest.raises(rodasolo.StepError, match=location.label) as error:
            simulation.step(1)
        assert (error.value.code, simulation.state()) == (StatusCode.DATA_LOSS, end)
        simulation.restore(snapshot)
        assert bits(simulation.step(30)) == bits(end)


def test_one_solver_keeps_several_simulations_apart(server, location):
    def drive(speed):
        with server.create({"soil": location.soil()}) as simulation:
            return simulation.step(40, speed=speed)

    with python_ruts(*location.flags), ThreadPoolExecutor(3) as threads:
        speeds = [0.1, 0.3, -0.2]
        assert list(threads.map(drive, speeds)) == [drive(speed) for speed in speeds]


def test_a_simulation_that_hangs_or_raises_holds_up_no_other_on_its_solver(server, location):
    release = threading.Event()

    class Unreliable(rodasolo.Soil):
        def contact(self, wheel):
            if wheel.state.carried_mass > 10:
                release.wait(60)
            return spring(wheel) if wheel.query.step < 30 else 1 / 0

    with SoilSolver(Unreliable, **location.options):
        try:
            heavy = {"soil": location.soil(timeout=0.2), "rovers": [{"chassis": {"mass": 100}}]}
            with pytest.raises(rodasolo.StepError, match=location.label) as error:
                server.create(heavy).step()
            assert error.value.code == StatusCode.DEADLINE_EXCEEDED
            with pytest.raises(rodasolo.StepError, match="ZeroDivisionError") as error:
                server.create({"soil": location.soil()}).step(60)
            assert error.value.steps_done == 30
        finally:
            release.set()


def test_the_fallback_takes_over_from_a_dead_solver_and_is_flagged(server, location):
    with SoilSolver(spring, **location.options) as solver:
        solver.wait(WAIT_TIMEOUT)
        scenario = {"soil": location.soil(fallback=SAND, connect_timeout=0.3)}
        simulation = retry_on_timeout(lambda: server.create(scenario))
        body = retry_on_timeout(lambda: server.open_body(scenario, probe_terrain=True))
        chassis = rodasolo.motion((0, 0, 0.2), (1, 0, 0, 0))
        simulation.step(20)
        body.chassis_forces(1 / 60, chassis)
        assert (simulation.fallback, body.fallback) == (None, None)
    with body:
        assert simulation.step(200).rovers[0].wheels[0].load == approx(29.43, rel=0.01)
        body.chassis_forces(1 / 60, chassis)
    assert (simulation.fallback.since_step, body.fallback.since_step) == (20, 1)
    assert "bekker" in simulation.fallback.soil
    assert location.label in simulation.fallback.reason


def test_a_solver_that_dials_in_awaits_a_late_server_and_follows_its_restart(address):
    with SoilSolver(spring, connect=address) as solver:
        with pytest.raises(rodasolo.UnavailableError, match=address):
            solver.wait(0.2)
        for _ in range(2):
            with rodasolo.launch(listen=address) as server:
                soil = {"remote": {"name": "spring", **LONG_TIMEOUTS}}
                wheel = server.create({"soil": soil}).step(240, brake=1).rovers[0].wheels[0]
                assert wheel.sinkage == approx(29.43 / 5000, rel=1e-3)
                kill(server.process)


def test_a_solver_whose_name_is_taken_says_so_and_takes_its_turn(server, caplog):
    with SoilSolver(lambda wheel: None, connect=server.address, name="twin") as first:
        first.wait(WAIT_TIMEOUT)
        with SoilSolver(spring, connect=server.address, name="twin") as second:
            eventually(lambda: caplog.messages)
            assert "twin" in caplog.messages[0]
            first.close()
            second.wait(WAIT_TIMEOUT)
            simulation = server.create({"soil": {"remote": {"name": "twin", **LONG_TIMEOUTS}}})
            assert simulation.step(120).rovers[0].wheels[0].load == approx(29.43, rel=0.01)


def test_a_solver_that_dials_another_solver_is_told_so(caplog):
    with SoilSolver(spring) as other, SoilSolver(spring, connect=other.address):
        eventually(lambda: any("rodasolo serve" in message for message in caplog.messages))


def test_a_slow_solver_slows_the_paced_clock_and_misses_no_step(server):
    steps = []

    class Slow(rodasolo.Soil):
        def contacts(self, wheels):
            steps.append(wheels[0].query.step)
            threading.Event().wait(0.05)
            return map(spring, wheels)

    with SoilSolver(Slow) as slow, SoilSolver(spring) as quick:
        simulation = server.create({"soil": remote(slow)}, pacing=v1.Pacing(speed=1))
        eventually(lambda: len(steps) > 30)
        # Three steps' time for each is the least that it takes, however loaded the machine.
        assert 0 < simulation.info().real_time_factor < 1.1 / 3
        simulation.lock_step()
        state = simulation.state()
        assert steps == list(range(state.step))
        assert state == server.create({"soil": remote(quick)}).step(state.step)
