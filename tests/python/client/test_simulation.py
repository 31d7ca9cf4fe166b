"""The package's Simulation, against a real server."""

import itertools
import math
import random
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
from pytest import approx
from support import CART_WEIGHT, SAND, bare_service, eventually, remote

import rodasolo
from rodasolo import Vec3, v1

FALL = "gravity: moon\nrate: 100  # Größe\nrovers:\n  - start: {drop: 10}\n"


def position(state, rover=0):
    return Vec3.of(state.rovers[rover].chassis.position)


@pytest.mark.parametrize("form", ["text", "dict", "message", "utf-8", "utf-16", "cp1252"])
def test_a_rover_falls_freely_from_every_form_of_scenario(server, tmp_path, form):
    scenario = {
        "text": FALL,
        "dict": {"gravity": "moon", "rate": np.int64(100), "rovers": [{"start": {"drop": 1e1}}]},
        "message": v1.Scenario(gravity=1.62, rate=100, rovers=[{"start": {"drop": 10}}]),
    }.get(form, str(tmp_path / "chute d'été.yaml"))
    if form not in ("text", "dict", "message"):
        (tmp_path / scenario).write_text(FALL, form, newline="\r\n")
    state = server.create(scenario).step(100)
    assert state.time == 1
    assert state.rovers[0].chassis.linear_velocity.z == approx(-1.62)


def test_a_command_acts_at_once_and_holds(server):
    simulation = server.create()
    simulation.step(120)
    assert simulation.step(torque=0.1).rovers[0].wheels[0].torque == approx(0.1)
    assert simulation.step(10).rovers[0].wheels[0].torque == approx(0.1)
    one = simulation.scenario.rovers[0].wheels[1].name
    state = simulation.step(wheels=[{"name": one, "torque": 0.2}])
    assert [wheel.torque for wheel in state.rovers[0].wheels] == approx([0, 0.2, 0, 0])


def test_each_rover_takes_its_own_command(server):
    rovers = [{"name": name, "start": {"y": 2 * row}} for row, name in enumerate("abc")]
    simulation = server.create({"rovers": rovers})
    simulation.step(speed=0.1, commands={"b": {"speed": 0.2}})
    state = simulation.step(180, rover="c", speed=-0.3)
    assert [r.chassis.linear_velocity.x for r in state.rovers] == approx([0.1, 0.2, -0.3], rel=1e-3)


def test_lost_replies_and_requests_change_no_bits(server):
    rng, losses = random.Random(1), []
    with grpc.insecure_channel(server.address) as channel:

        def relay(name):
            def handle(request, context):
                fate = rng.random() if name == "Step" else 1
                if fate > 0.03:
                    reply = channel.unary_unary(f"/rodasolo.v1.SimulationService/{name}")(request)
                if fate < 0.06:
                    losses.append(fate > 0.03)
                    context.abort(grpc.StatusCode.UNAVAILABLE, "lost")
                return reply

            return grpc.unary_unary_rpc_method_handler(handle)

        calls = {name: relay(name) for name in ("CreateSimulation", "ListSimulations", "Step")}
        with (
            bare_service("rodasolo.v1.SimulationService", calls) as address,
            rodasolo.connect(address) as lossy,
        ):
            both = [client.create({"soil": SAND}) for client in (server, lossy)]
            for step in range(300):
                clean, retried = (each.step(speed=math.sin(step / 50)) for each in both)
                assert retried == clean
    assert set(losses) == {True, False}


def test_of_two_clients_at_one_step_only_one_advances(server):
    first = server.create()
    second = server.attach(first.id)
    first.step()
    with pytest.raises(rodasolo.ConflictError):
        second.step()
    assert second.state().step == 1
    assert second.step().step == 2


def test_set_state_changes_only_what_is_given(server):
    simulation = server.create()
    before = simulation.step(60, speed=1)
    after = simulation.set_state(position=(5, 6, 7))
    assert position(after) == approx((5, 6, 7))
    assert after.rovers[0].chassis.linear_velocity == before.rovers[0].chassis.linear_velocity
    assert (after.step, after.epoch) == (60, before.epoch + 1)
    assert simulation.step().step == 61


def test_a_reset_repeats_the_run_to_the_bit(server):
    simulation = server.create(
        {"soil": SAND, "duration": 1, "rovers": [{"commands": [{"speed": 1}]}]}
    )
    first = list(simulation.run(every=25))
    simulation.reset()
    assert [state.step for state in first] == [0, 25, 50, 60]
    assert [state.rovers for state in simulation.run(every=25)] == [s.rovers for s in first]


def test_ten_runs_at_once_paused_or_watched_or_not_give_one_state(server):
    scenario = {
        "soil": SAND,
        "terrain": {"generated": {"size": 10}},
        "rovers": [{"commands": [{"speed": 0.4}]}],
    }

    def run(number):
        simulation = server.create(scenario)
        watcher = simulation.watch(1000)
        if number % 2:
            next(watcher)
        simulation.step(10 * number + 1)
        if number % 3:
            simulation.pace(paused=True)
        return simulation.step(299 - 10 * number).SerializeToString()

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(run, range(10))) == {run(0)}


def test_the_soil_changes_between_steps(server):
    simulation = server.create()
    simulation.step(120, brake=1)
    simulation.set_soil(SAND)
    assert simulation.step(120).rovers[0].wheels[0].sinkage > 0.005
    simulation.set_soil("soil: {rigid: {}}")
    assert position(simulation.step(300)).z == approx(0.23 - CART_WEIGHT / 4000, abs=1e-4)


def test_a_new_soil_bears_the_rover_at_its_own_depth(server):
    simulation = server.create()
    simulation.step(120, brake=1)
    with rodasolo.SoilSolver(lambda wheel: max(0, 5000 * wheel.sinkage) * wheel.normal) as spring:
        simulation.set_soil(remote(spring))
        wheels = simulation.step(300).rovers[0].wheels
        assert [wheel.sinkage for wheel in wheels] == approx([CART_WEIGHT / 4 / 5000] * 4, rel=1e-3)


def test_a_paced_simulation_runs_until_it_returns_to_lock_step(server):
    simulation = server.create()
    simulation.pace(20, command_timeout=100)
    simulation.send_commands(speed=0.5)
    steps = [state.step for state in itertools.islice(simulation.watch(max_rate=100), 5)]
    assert steps == sorted(set(steps))
    eventually(lambda: position(simulation.state()).x > 1)
    with pytest.raises(rodasolo.RodasoloError) as caught:
        simulation.step()
    assert caught.value.code == grpc.StatusCode.FAILED_PRECONDITION
    stopped = simulation.lock_step().step
    assert simulation.step().step == stopped + 1


def test_a_watch_ends_when_its_simulation_does(server):
    with server.create(name="watched") as simulation:
        watcher = simulation.watch()
        assert next(watcher).step == 0
        assert [info.name for info in server.simulations()] == ["watched"]
    assert list(watcher) == []
    assert server.simulations() == []


def test_client_and_solver_get_the_terrain_that_is_in_the_file(server, tmp_path):
    heights = np.random.default_rng(2).integers(0, 64, (300, 500)) / 4096  # Over one chunk.
    header = "ncols 500\nnrows 300\nxllcorner 0\nyllcorner 0\ncellsize 0.5"
    np.savetxt(tmp_path / "yard.asc", heights[::-1], "%.12f", header=header, comments="")
    seen = []

    class Witness(rodasolo.Soil):
        def set_up(self, setup, terrain):
            seen.append(terrain)

        def contact(self, wheel):
            return None

        def tear_down(self):
            seen.append("torn down")

    with rodasolo.SoilSolver(Witness) as solver:
        scenario = tmp_path / "yard.yaml"
        scenario.write_text(f"terrain: {{heightfield: {{file: yard.asc}}}}\nsoil: {remote(solver)}")
        with server.create(scenario) as simulation:
            for terrain in (simulation.terrain(), seen[0]):
                assert np.array_equal(terrain.heights, heights)
                assert (terrain.x[0], terrain.x[-1], terrain.y[0]) == (-124.75, 124.75, -74.75)
        eventually(lambda: len(seen) == 2)


def test_a_plane_comes_back_with_its_slope(server):
    plane = server.create({"terrain": {"plane": {"slope_deg": 15}}}).terrain()
    assert plane.height(2, 5) == approx(2 * math.tan(math.radians(15)))
