"""Soils that an explicit step cannot take, served from Python with nothing but their forces."""

from functools import partial

import ejection
import pytest
from pytest import approx
from support import remote, spring

import rodasolo
from rodasolo import SoilSolver, Vec3


def rigid_legs(solver, mass):
    rover = {"preset": "cart", "chassis": {"mass": mass}, "every_wheel": {"suspension": None}}
    return {"soil": remote(solver), "rovers": [rover]}


def test_a_force_at_the_rim_has_its_moment_about_the_hub(server):
    with SoilSolver(lambda wheel: (10, 0, 30)) as solver:
        returned = server.create(rigid_legs(solver, 12)).step().rovers[0].wheels[0].returned
    assert Vec3.of(returned.torque) == approx((0, -1, 0))


def test_a_stiff_soil_settles_at_its_own_sinkage(server):
    def stiff(wheel):
        return 0, 0, max(0, 1e5 * wheel.sinkage + 200 * wheel.sink_speed) * (wheel.sinkage > 0)

    with SoilSolver(stiff) as solver:
        wheel = server.create(rigid_legs(solver, 12)).step(180).rovers[0].wheels[0]
    assert wheel.sinkage == approx(0.294e-3, abs=1e-6)


def plastic(sinkage, speed, deepest):
    push = 2e4 * min(sinkage, deepest - 100 * (deepest - sinkage))
    return max(0, push + 1500 * speed) if push > 0 else 0


class Plastic(rodasolo.Soil):
    def __init__(self, rut):
        self.deepest = [rut] * 4

    def contact(self, wheel):
        return 0, 0, plastic(wheel.sinkage, wheel.sink_speed, self.deepest[wheel.id])

    def commit(self, wheels):
        self.deepest = [max(self.deepest[wheel.id], wheel.sinkage) for wheel in wheels]


@pytest.mark.parametrize("rut", [0, 0.03])
def test_a_plastic_soil_brings_a_rover_to_rest_as_a_step_of_10_khz_does(server, rut):
    sinkage, speed, deepest = 0.99 * rut, 0, rut
    for _ in range(40_000):
        speed += 1e-4 * (9.81 - plastic(sinkage, speed, deepest) / 25)
        deepest = max(deepest, sinkage)
        sinkage += 1e-4 * speed
    with SoilSolver(partial(Plastic, rut)) as solver:
        simulation = server.create(rigid_legs(solver, 100))
        simulation.set_state(position=(0, 0, 0.23 - 0.99 * rut))
        rover = simulation.step(240).rovers[0]
    assert Vec3.of(rover.chassis.linear_velocity).norm() < 1e-4
    assert rover.wheels[0].sinkage == approx(sinkage, rel=0.1)


@pytest.mark.parametrize("gain", [12, 20, 30])
def test_the_prototypes_grip_ejects_the_rover_only_under_explicit_coupling(server, gain):
    assert max(ejection.nudge(server, gain, "explicit")) > ejection.EJECTED
    speeds = ejection.nudge(server, gain, "implicit")
    assert max(speeds) == ejection.NUDGE
    assert speeds[-1] < 1e-4


def test_it_is_the_grip_that_ejects_and_from_the_gain_that_theory_gives(server):
    # Each step takes gain · weight · dt · (1/m + r²/I) of the feet's side velocity away.
    roll_inertia = 12 * (1.6**2 + 0.6**2) / 12
    critical = 2 / (12 * 9.81 / 60 * (1 / 12 + 0.5**2 / roll_inertia))
    assert ejection.nudge(server, 0, "explicit") == approx([ejection.NUDGE] * 301)
    assert ejection.nudge(server, 0.85 * critical, "explicit")[-1] < 1e-4
    assert max(ejection.nudge(server, 1.15 * critical, "explicit")) > 2 * ejection.NUDGE


def test_the_impulse_mismatch_shows_when_the_guard_overrides_a_soil(server):
    with SoilSolver(spring) as sound, SoilSolver(lambda wheel: (0, 0, 1000)) as jet:
        simulation = server.create({"soil": remote(sound)})
        settled = simulation.step(240)
        sums = rodasolo.impulses(simulation.step(120), since=settled)
        overruled = rodasolo.impulses(server.create({"soil": remote(jet)}).step(120))
    assert len(sums) == 4
    for wheel, each in sums.items():
        assert each.returned == approx((0, 0, 29.43 * 2), abs=0.01)
        assert each.mismatch < 1e-4
        assert overruled[wheel].mismatch > 0.9


def test_a_law_that_holds_the_suspension_gets_the_throttle_and_is_applied_as_it_comes(server):
    def raycast(wheel):
        load = 160 * wheel.sinkage + 16 * wheel.sink_speed
        return load * wheel.normal + 3 * wheel.state.throttle * Vec3(1, 0, 0)

    with SoilSolver(raycast, holds_suspension=True) as solver:
        simulation = server.create({"soil": remote(solver), "rovers": [{"preset": "prototype"}]})
        parked = simulation.step(300).rovers[0].chassis
        driven = simulation.step(60, throttle=0.5).rovers[0].chassis
    assert parked.position.z == approx(0.5 - 29.43 / 160, abs=1e-4)
    assert driven.linear_velocity.x == approx(4 * 1.5 / 12)


def test_a_soil_with_commit_gets_further_attempts_and_commits_the_last_of_each_step(server):
    asked, committed = [], []

    class Logging(rodasolo.Soil):
        def contacts(self, wheels):
            asked.append((wheels[0].query.step, wheels[0].query.attempt))
            return map(spring, wheels)

        def commit(self, wheels):
            committed.append((wheels[0].query.step, wheels[0].query.attempt))

    with SoilSolver(Logging) as solver:
        server.create({"soil": remote(solver), "solver": {"attempts": 3}}).step(20)
    assert len(asked) > 20
    assert committed == list(dict(asked).items())[:19]
