"""The client owns the body, and integrates the server's forces explicitly at 60 Hz."""

import pytest
from pytest import approx
from rigid_body import DT, HUBS, ROVER, Box
from support import SAND, remote

import rodasolo
from rodasolo import Vec3, v1

RIGID = {"rigid": {"friction": 0.6}}


@pytest.mark.parametrize("soil", ["rigid", "bekker", "python"])
@pytest.mark.parametrize(
    ("slope_deg", "command"),
    [(2, {"speed": 0.5}), (0, {"torque": 1.0}), (0, {"speed": 0.5, "yaw_rate": 0.2})],
)
def test_an_owned_body_goes_where_the_servers_own_does(
    server, python_sand, soil, slope_deg, command
):
    soils = {"rigid": RIGID, "bekker": SAND, "python": remote(python_sand)}
    scenario = {"soil": soils[soil], "rovers": [ROVER]}
    simulation = server.create({**scenario, "terrain": {"plane": {"slope_deg": slope_deg}}})
    start = Vec3.of(simulation.step(60, brake=1).rovers[0].chassis.position)
    expected = Vec3.of(simulation.step(480, **command).rovers[0].chassis.position) - start

    box = Box(slope_deg)
    with server.open_body(scenario) as body:
        for _ in range(60):
            box.tick(body, v1.Command(brake=1))
        start = box.position
        for _ in range(480):
            box.tick(body, v1.Command(**command))
    assert expected.norm() > 1
    assert (box.position - start - expected).norm() < 0.03 * expected.norm()


def test_an_owned_body_parks_on_a_slope_without_creep(server):
    box = Box(slope_deg=20)
    with server.open_body({"soil": RIGID, "rovers": [ROVER]}) as body:
        for _ in range(300):
            box.tick(body, v1.Command(brake=1))
        parked = box.position
        for _ in range(3600):
            box.tick(body)
    assert (box.position - parked).norm() < 1e-4


def test_the_server_finds_the_ground_and_resists_another_force(server):
    height, velocity, push = 0.23, 0.0, v1.Wrench(force={"z": -40})
    with server.open_body({"rovers": [ROVER]}, probe_terrain=True) as body:
        for _ in range(300):
            chassis = rodasolo.motion((0, 0, height), (1, 0, 0, 0), (0, 0, velocity))
            lift = body.chassis_forces(DT, chassis, other_wrench=push).wrench.force.z
            velocity += DT * ((lift - 40) / 12 - 9.81)
            height += DT * velocity
    assert height == approx(0.23 - (12 * 9.81 + 40) / 4000, abs=1e-5)


def set_down(server, stiffness, *, resolved):
    """The hubs' heights over 5 s, for 16 kg on four rigid legs and a soil that is a spring."""
    shape = {"radius": 0.1, "width": 0.08}
    wheels = [{"position": hub, "mass": 1, **shape} for hub in HUBS]
    rovers = [{"chassis": {"mass": 12}, "wheels": wheels}]
    heights, velocity = [0.1], 0.0
    with (
        rodasolo.SoilSolver(lambda w: max(0, stiffness * w.sinkage) * w.normal) as spring,
        server.open_body({"soil": remote(spring), "rovers": rovers}) as body,
    ):
        for _ in range(300):
            z = heights[-1]
            moving = {"linear_velocity": {"z": velocity}, "ground": {}, **shape}
            hubs = [
                v1.WheelState(id=index, position={"x": x, "y": y, "z": z}, **moving)
                for index, (x, y, _) in enumerate(HUBS)
            ]
            if resolved:
                chassis = rodasolo.motion((0, 0, z + 0.13), (1, 0, 0, 0), (0, 0, velocity))
                contacts = body.wheel_forces(DT, chassis, hubs, command={"brake": 1})
            else:
                contacts = body.raw_contacts(DT, hubs)
            velocity += DT * (sum(contact.force.z for contact in contacts) / 16 - 9.81)
            heights.append(z + DT * velocity)
    return heights


def test_resolved_wheel_forces_hold_a_rover_where_raw_ones_throw_it(server):
    assert max(set_down(server, 1e6, resolved=False)) > 1
    assert max(set_down(server, 1e6, resolved=True)) < 0.1 + 1e-3


@pytest.mark.parametrize("stiffness", [5e3, 1e6])
def test_resolved_wheel_forces_settle_at_the_soils_own_depth(server, stiffness):
    sinkage = 0.1 - set_down(server, stiffness, resolved=True)[-1]
    assert sinkage == approx(4 * 9.81 / stiffness, rel=0.01)
