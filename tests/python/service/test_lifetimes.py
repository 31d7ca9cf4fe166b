"""Cancelled work stops, and nobody waits for somebody else."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from deployment import ANY_PORT, metrics, serving, stubs
from gateway_client import path_of
from support import SAND, WAIT_TIMEOUT, eventually, remote, spring

from rodasolo import SoilSolver, v1

LONG = 10 * WAIT_TIMEOUT  # s; a wait on a solver that only the test ends.


@pytest.fixture(scope="module")
def observed():
    with serving("--http", ANY_PORT, "--threads", "1") as server:
        yield server


def quiet(server):
    eventually(lambda: metrics(server)["rodasolo_open_calls"] == 0)


def test_cancelling_a_step_stops_it_at_a_whole_step(observed):
    simulation = observed.create({"soil": SAND})
    call = stubs(observed)[0].Step.future(v1.StepRequest(simulation=simulation.id, steps=10**7))
    eventually(lambda: simulation.state().step > 0)
    call.cancel()
    quiet(observed)
    stopped = simulation.state()
    assert stopped.step < 10**7
    assert simulation.step().step == stopped.step + 1


def test_a_step_that_is_cancelled_while_it_waits_on_a_solver_stops_after_the_answer(observed, gate):
    simulation = observed.create(gate.scenario)
    gate.open.clear()
    call = stubs(observed)[0].Step.future(v1.StepRequest(simulation=simulation.id, steps=10**7))
    assert gate.waiting.wait(WAIT_TIMEOUT)
    call.cancel()
    assert simulation.state().step == 0
    gate.open.set()
    quiet(observed)
    stopped = simulation.state().step
    assert 0 < stopped < 10**7
    assert simulation.step().step == stopped + 1


def test_cancelling_a_creation_ends_its_wait_and_leaves_nothing(observed):
    before = metrics(observed)["rodasolo_simulations"]
    text = str({"soil": {"remote": {"name": "absent", "connect_timeout": LONG}}})
    simulations, contacts = stubs(observed)
    for method, kind in [
        (simulations.CreateSimulation, v1.CreateSimulationRequest),
        (contacts.OpenBody, v1.OpenBodyRequest),
    ]:
        call = method.future(kind(scenario={"text": text}))
        eventually(lambda: metrics(observed)["rodasolo_open_calls"] == 1)
        call.cancel()
        quiet(observed)
    assert metrics(observed)["rodasolo_simulations"] == before


def test_a_watcher_that_never_reads_delays_no_one(observed):
    simulation = observed.create({"rovers": [{"start": {"y": 2 * i}} for i in range(16)]})
    request = v1.WatchRequest(simulation=simulation.id, max_rate=1e6).SerializeToString()
    # With so small a window, the server's writes block within a few states.
    options = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    with grpc.insecure_channel(observed.address, options) as channel:
        stuck = channel.unary_stream(path_of("Watch"))(request)
        next(stuck)
        for _ in range(200):
            simulation.step()
        assert next(simulation.watch()).step == 200
        seen = []
        while 200 not in seen:
            seen.append(v1.WatchResponse.FromString(next(stuck)).state.step)
        assert len(seen) < 100
        for _ in range(50):
            simulation.step()
        simulation.delete()


def test_hung_solvers_delay_no_one_even_with_one_thread(observed, gate):
    hung = [observed.create(gate.scenario) for _ in range(8)]
    gate.open.clear()
    with ThreadPoolExecutor(len(hung)) as pool:
        calls = [pool.submit(simulation.step) for simulation in hung]
        try:
            eventually(lambda: metrics(observed)["rodasolo_open_calls"] == len(hung))
            with SoilSolver(spring) as sound:
                for soil in (SAND, remote(sound)):
                    with observed.create({"soil": soil}) as other:
                        assert other.step(10).step == 10
            assert {info.simulation for info in observed.simulations()} >= {s.id for s in hung}
            assert observed.attach(hung[0].id).state().step == 0
            assert not any(call.done() for call in calls)
        finally:
            gate.open.set()
        assert [call.result().step for call in calls] == [1] * len(hung)


def test_the_real_time_factor_falls_while_a_solver_hangs_and_then_recovers(observed, gate):
    with observed.create(gate.scenario, pacing=v1.Pacing(speed=0.5)) as simulation:
        eventually(lambda: simulation.info().real_time_factor > 0.4)
        watcher = stubs(observed)[0].Watch(
            v1.WatchRequest(simulation=simulation.id), timeout=WAIT_TIMEOUT
        )
        next(watcher)
        gate.open.clear()
        assert gate.waiting.wait(WAIT_TIMEOUT)
        step = simulation.state().step
        assert any(
            seen.state.step == step and seen.info.real_time_factor < 0.05 for seen in watcher
        )
        watcher.cancel()
        (listed,) = [info for info in observed.simulations() if info.simulation == simulation.id]
        assert listed.real_time_factor < 0.05
        assert simulation.info().real_time_factor < 0.05
        gate.open.set()
        eventually(lambda: simulation.info().real_time_factor > 0.4)
