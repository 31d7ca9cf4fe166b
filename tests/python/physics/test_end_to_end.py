"""A client steps a server's rover over real terrain, and a third process answers for the soil."""

import csv
import json
import math

import grpc
import pytest
from pytest import approx
from support import CART_WEIGHT, SAND, bare_service, cli, remote, shared_file

from rodasolo import Vec3, v1

SECONDS, SPEED = 20, 0.3


@pytest.fixture(params=["mars_yard", "craters"])
def scenario(request):
    if request.param == "mars_yard":
        terrain = {"heightfield": {"file": str(shared_file("terrain/marsyard2021.tif"))}}
    else:
        terrain = {"generated": {"seed": 3}}
    rover = {
        "preset": "viper",
        "start": {"x": -2, "y": 2, "heading_deg": 90},
        "commands": [{"time": 0, "brake": 1}, {"time": 1, "speed": SPEED}],
    }
    return {"duration": SECONDS, "gravity": "mars", "terrain": terrain, "rovers": [rover]}


def drive(server, scenario, soil):
    """Every state of the run, checked against what holds on any correct soil."""
    with server.create({**scenario, "soil": soil}) as simulation:
        states, terrain = list(simulation.run()), simulation.terrain()
        (viper,) = simulation.scenario.rovers
    mass = sum(part.mass for part in (viper.chassis, *viper.links, *viper.wheels))
    rovers = [state.rovers[0] for state in states[60:]]
    assert not states[-1].events
    assert 0.6 * SPEED * (SECONDS - 1) < rovers[-1].distance < 1.05 * SPEED * (SECONDS - 1)
    # It ends as it began, with next to no vertical speed, so the ground has borne its weight.
    lift = sum(wheel.applied.force.z for rover in rovers for wheel in rover.wheels) / len(rovers)
    assert lift == approx(mass * 3.71, rel=0.01)
    for rover in rovers[::30]:
        for wheel in rover.wheels:
            x, y, z = Vec3.of(wheel.hub.position)
            assert z - terrain.height(x, y) + wheel.sinkage == approx(
                viper.wheels[0].radius, abs=0.03
            )
    return states


def test_the_served_soil_gives_the_same_bits_as_the_embedded_one(server, scenario, served_sand):
    assert drive(server, scenario, remote(served_sand)) == drive(server, scenario, SAND)


def test_run_writes_the_bits_that_a_client_sees_on_either(server, scenario, served_sand, tmp_path):
    tables = []
    for soil in (SAND, remote(served_sand)):
        (tmp_path / "run.json").write_text(json.dumps({**scenario, "soil": soil}))
        result = cli("run", tmp_path / "run.json", "--csv", tmp_path / "run.csv")
        assert result.returncode == 0, result.stderr
        tables.append((tmp_path / "run.csv").read_text().splitlines())
    assert tables[0] == tables[1]
    for row, state in zip(csv.DictReader(tables[0]), drive(server, scenario, SAND), strict=True):
        rover, wheel = state.rovers[0], state.rovers[0].wheels[0]
        written = [float(row[key]) for key in ("time", "x", "y", "z", f"{wheel.name}.load")]
        assert written == [state.time, *Vec3.of(rover.chassis.position), wheel.load]


def test_the_python_sand_drives_much_as_the_built_in_sand_does(server, scenario, python_sand):
    # Two textbook models of one soil: Bekker's and Wong and Reece's.
    soils = remote(python_sand), {"bekker": {"preset": "dry_sand", "textbook": True}}
    ours, built_in = (drive(server, scenario, soil)[-1] for soil in soils)
    assert ours.rovers[0].distance == approx(built_in.rovers[0].distance, rel=0.1)


def spring_and_grip(request, context):
    """A minimal solver: one unary call, which sets `wheel_id` and `force`."""
    reply = v1.QueryWheelContactResponse()
    for wheel in request.wheels:
        normal = Vec3.of(wheel.ground.normal)
        load = max(0, -1e4 * wheel.ground.gap)
        rim = Vec3.of(wheel.angular_velocity).cross(-wheel.radius * normal)
        sliding = Vec3.of(wheel.linear_velocity) + rim
        sliding -= sliding.dot(normal) * normal
        force = load * (normal - 0.7 * sliding / math.hypot(*sliding, 0.02))
        reply.contacts.add(wheel_id=wheel.id, force=force._asdict())
    return reply


@pytest.fixture
def minimal_solver():
    handler = grpc.unary_unary_rpc_method_handler(
        spring_and_grip,
        v1.QueryWheelContactRequest.FromString,
        v1.QueryWheelContactResponse.SerializeToString,
    )
    with bare_service("rodasolo.v1.WheelContactService", {"QueryWheelContact": handler}) as address:
        yield {"remote": {"address": address}}


def test_a_minimal_solver_carries_a_rover_over_terrain(server, scenario, minimal_solver):
    distance = drive(server, scenario, minimal_solver)[-1].rovers[0].distance
    assert distance == approx(SPEED * (SECONDS - 1), rel=0.05)


def test_a_climb_on_a_minimal_solver_has_its_own_steady_state(server, minimal_solver):
    slope = math.radians(10)
    scenario = {"terrain": {"plane": {"slope_deg": 10}}, "soil": minimal_solver}
    rover = server.create(scenario).step(300, wheel_speed=3).rovers[0]
    grip = math.tan(slope) / 0.7
    sliding = 0.02 * grip / math.sqrt(1 - grip**2)
    assert Vec3.of(rover.chassis.linear_velocity).norm() == approx(0.3 - sliding, rel=1e-3)
    depth = sum(wheel.sinkage for wheel in rover.wheels)
    assert depth == approx(CART_WEIGHT * math.cos(slope) / 1e4, rel=1e-3)
    torque = sum(wheel.torque for wheel in rover.wheels)
    assert torque == approx(0.1 * CART_WEIGHT * math.sin(slope), rel=1e-3)
