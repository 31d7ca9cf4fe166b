"""At 60 Hz, a body comes to the answer of a soil that returns only forces."""

import math

import grid_soil
import pytest
import sand
from plate import plate
from pytest import approx
from support import remote

from rodasolo import SoilSolver, Vec3

SIZE, AREA, MASS = [0.6, 0.4, 0.1], 0.24, 120
# Both have their edges between the lines of the grid soil's nodes.
CRATE = {"box": SIZE, "position": [3.01, 0.01, 0.05], "mass": MASS}
ON_ITS_BELLY = {
    "preset": "cart",
    "chassis": {
        "mass": MASS,
        "size": SIZE,
        "box_center": [0, 0, -0.3],
        "center_of_mass": [0, 0, 0],
    },
    "start": {"x": 0.01, "y": 0.01},
}


def depth_in_the_grid():
    """Integrates the plate's fall into the columns in fine steps. They keep its overshoot."""
    depth, speed, plastic, dt = 0, 0, 0, 5e-5
    for _ in range(10_000):
        stress = min(grid_soil.ELASTIC * (depth - plastic), grid_soil.KPHI * depth**grid_soil.N)
        plastic = depth - stress / grid_soil.ELASTIC
        speed += dt * (9.81 - AREA * (stress + grid_soil.DAMPING * speed) / MASS)
        depth += dt * speed
    return depth


@pytest.mark.parametrize("soil", ["plate", "grid"])
def test_a_belly_and_a_loose_box_come_to_rest_level_at_the_soils_own_depth(server, soil):
    if soil == "plate":
        solver = SoilSolver(sand.sand, body_contact=plate)
        depth = (MASS * 9.81 / AREA / sand.KPHI) ** (1 / sand.N)
    else:
        solver, depth = SoilSolver(grid_soil.Grid), depth_in_the_grid()
    scenario = {"soil": remote(solver), "terrain": {"bodies": [CRATE]}, "rovers": [ON_ITS_BELLY]}
    with solver, server.create(scenario) as simulation:
        simulation.step(120, brake=1)
        states = [simulation.step() for _ in range(10)]
    for state in states:
        for motion, height in (state.rovers[0].chassis, 0.35), (state.bodies[0].motion, 0.05):
            assert height - motion.position.z == approx(depth, rel=0.03)
            assert Vec3.of(motion.linear_velocity).norm() < 1e-3
            assert Vec3.of(motion.angular_velocity).norm() < 3e-3
            assert 2 * math.hypot(motion.orientation.x, motion.orientation.y) < 1e-3
    [belly] = states[-1].rovers[0].contacts
    assert (belly.collider, belly.other) == ("chassis", "terrain")
    assert (belly.force.z, belly.sinkage) == approx((MASS * 9.81, depth), rel=0.03)


def test_a_blade_meets_the_soils_own_passive_pressure(server):
    blade = {"name": "blade", "joint": "prismatic", "position": [0.5, 0, 0], "mass": 2}
    blade |= {"servo": {"max_speed": 0.2}, "colliders": [{"box": [0.02, 0.6, 0.3]}]}
    wheels = {"suspension": None, "max_torque": 100}
    rover = {"preset": "cart", "chassis": {"mass": MASS}, "every_wheel": wheels, "links": [blade]}
    with SoilSolver(grid_soil.Grid) as solver:
        simulation = server.create({"soil": remote(solver), "rovers": [rover]})
        simulation.step(150, speed=0.3, joints=[{"name": "blade", "position": -0.15}])
        for [cut] in (simulation.step().rovers[0].contacts for _ in range(10)):
            assert cut.sinkage == approx(0.07, abs=0.01)
            assert -cut.force.x == approx(grid_soil.PASSIVE * 0.6 * cut.sinkage**2 / 2, rel=0.03)
