"""The example soil with memory, against the closed forms of a bed of columns."""

import math

import pytest
from pytest import approx
from ruts import MODULUS, RELOADING, Ruts
from support import python_ruts, remote

from rodasolo import Quaternion, Vec3, Wheel, v1

RADIUS, WIDTH, SINKAGE = 0.25, 0.2, 0.02


def roll(soil, heading):
    """The mean force over a pass at a set depth, once its rut has begun."""
    turn, forces = Quaternion.about((0, 0, heading)), []
    for step in range(100):
        x, y, _ = turn.rotate((0.003 * step, 0, 0))
        state = v1.WheelState(
            position={"x": x, "y": y},
            orientation=turn._asdict(),
            radius=RADIUS,
            width=WIDTH,
            ground={"gap": -SINKAGE},
        )
        forces.append(turn.inverse().rotate(soil.contact(Wheel(state)).force))
        soil.commit([Wheel(state)])
    return sum(forces[50:80], Vec3()) / 30


@pytest.mark.parametrize("heading", [0, 0.7])
def test_a_first_pass_does_the_work_of_its_rut_and_a_second_does_none(heading):
    soil = Ruts()
    first, second = roll(soil, heading), roll(soil, heading)
    front_arc = 2 / 3 * MODULUS * WIDTH * math.sqrt(2 * RADIUS) * SINKAGE**1.5
    assert first.z == approx(front_arc * (1 + RELOADING**-0.5), rel=0.03)
    assert -first.x == approx(MODULUS * WIDTH * SINKAGE**2 / 2 * (1 - 1 / RELOADING), rel=0.05)
    assert abs(second.x) < 0.02 * -first.x


def test_a_rover_leaves_ruts_as_deep_as_it_sank_less_their_rebound(server):
    with python_ruts() as solver:
        simulation = server.create({"soil": remote(solver)})
        rover = simulation.step(300, speed=0.3).rovers[0]
        ruts = simulation.deformation()
    rear = rover.wheels[-1]
    depth = rear.sinkage * (1 - 1 / RELOADING)
    assert rover.distance > 1
    assert ruts.offset(rear.hub.position.x - 0.1, [-0.25, 0, 0.25]) == approx(
        [-depth, 0, -depth], rel=0.1
    )
