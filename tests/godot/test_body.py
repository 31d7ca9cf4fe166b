"""Godot owns the body."""

import csv
import json
import math

import numpy as np
import pytest
from harness import RIDE_HEIGHT, G
from pytest import approx
from support import LONG_TIMEOUTS, shared_file, spring

import rodasolo

SAND = {"kind": "BEKKER"}
RIGID = {"kind": "RIGID", "friction": 0.6}
UNDAMPED = 1  # RigidBody3D.DAMP_MODE_REPLACE; the server's own rovers have no damping.
WHEELS = ["rays", "bodies", "sliders"]


def rover_mass(wheels):
    return 12 if wheels == "rays" else 14


@pytest.mark.parametrize("name", ["drop", "straight", "steer", "slide", "slide_chatter"])
def test_the_prototype_soil_follows_the_prototypes_traces_within_a_millimetre(godot, name):
    lines = shared_file(f"godot-traces/{name}.csv").read_text().splitlines()
    spec = json.loads(lines[1].removeprefix("# spec "))
    rows = list(csv.DictReader(line for line in lines if not line.startswith("#")))
    trace = np.array([[float(row[f"p{axis}"]) for axis in "xyz"] for row in rows[1:]])
    result = godot(
        "body.prototype",
        soil={"kind": "PROTOTYPE", "parameters": {"grip_mass": 12 * spec["share"]}},
        steer=-spec.get("steer", 0),  # The prototype's is positive to the right.
        **{key: spec[key] for key in ("y", "vx", "throttle", "steps") if key in spec},
    )
    error = np.linalg.norm(result["path"] - trace, axis=1).max()
    print(f"{name}: {1000 * error:.4f} mm")
    assert error < 1e-3


def test_the_prototypes_scene_drives_when_only_its_soil_becomes_bekker(godot):
    result = godot("body.prototype", soil=SAND, hull=True, y=0.5, throttle=1, steer=0.3, steps=300)
    x, _, z = result["path"][-1]
    assert z < -4
    assert x < -0.2
    assert result["up"][1] > 0.99
    assert min(result["sinkage"]) > 0.002
    # Struts of 1.5 Hz, and motors that hold the rims to 2 m/s.
    assert np.mean(result["compression"]) == approx(G / (3 * math.pi) ** 2, rel=0.05)
    assert result["spin"] == approx([20] * 4, rel=0.01)


def server_owned(server, wheels, command, steps, steer_deg=0):
    """Where the server's own cart ends, in Godot's axes, and its wheels."""
    every_wheel = {"probe": "ray", "max_speed": 20}
    if wheels != "rays":
        every_wheel = {"mass": 0.5, "spin_inertia": 0.0025, "max_speed": 20}
    rover = {"preset": "cart", "every_wheel": every_wheel, "start": {"heading_deg": 90}}
    if steer_deg:
        steering = {"max_angle_deg": steer_deg}
        rover["wheels"] = [{"name": name, "steering": steering} for name in ("fl", "fr")]
    scenario = {"gravity": G, "soil": {"bekker": {}}, "rovers": [rover]}
    with rodasolo.connect(server.address) as client, client.create(scenario) as simulation:
        simulation.step(60, brake=1)
        state = simulation.step(steps, **command).rovers[0]
    at = state.chassis.position
    return np.array([at.x, at.z, -at.y]), state


@pytest.mark.parametrize(
    ("wheels", "engine", "command", "steer_deg"),
    [
        *((wheels, None, {"wheel_speed": 5}, 0) for wheels in WHEELS),
        *((wheels, None, {"torque": 1.2}, 0) for wheels in WHEELS),
        ("rays", "GodotPhysics3D", {"wheel_speed": 5}, 0),
        ("rays", None, {"speed": 0.5, "yaw_rate": 0.2}, 30),
        ("bodies", None, {"speed": 0.5, "yaw_rate": 0.2}, 30),
        ("bodies", None, {"wheel_speed": 5, "steer": -0.3}, 0),
        ("bodies", None, {"speed": 0.5, "yaw_rate": 0.2}, 0),
        ("bodies", None, {"torque": 1.5, "steer": 0.2}, 0),
        ("bodies", None, {"throttle": 0.2, "steer": -0.05}, 0),
        ("bodies", None, {"speed": 0.15, "yaw_rate": 0.7}, 70),
    ],
    ids=str,
)
def test_on_bekker_soil_a_vehicle_follows_the_path_of_a_server_owned_rover(
    godot, server, wheels, engine, command, steer_deg
):
    args = {"wheels": wheels, "command": command, "steps": 300, "steer_deg": steer_deg}
    result = godot("body.drive", soil=SAND, damp_mode=UNDAMPED, engine=engine, **args)
    end, own = server_owned(server, **args)
    miss = np.linalg.norm(result["position"] - end) / own.distance
    print(f"{args}: {100 * miss:.2f}% of {own.distance:.2f} m")
    assert own.distance > 0.5
    # The throttle spins the wheels up, and how deep they dig meanwhile sets the rest of the path.
    assert miss < (0.04 if "throttle" in command else 0.03)
    assert result["sinkage"] == approx([wheel.sinkage for wheel in own.wheels], abs=0.001)
    for slip, wheel in zip(result["slip"], own.wheels, strict=True):
        # A wheel at the middle of the turn hardly rolls, so its slip is a ratio of tiny speeds.
        assert slip == approx(wheel.slip, abs=0.03 if abs(wheel.spin) > 0.5 else 0.1)
    assert sum(result["load"]) == approx(rover_mass(wheels) * G, rel=0.03)
    if abs(end[0]) < 0.01:
        assert result["rut"] == approx(result["sinkage"][2], abs=0.003)
        assert result["between_ruts"] == 0


@pytest.mark.parametrize(
    ("wheels", "heading_deg", "travel", "place"),
    [
        ("rays", 0, 0.08, [0, 0, 0]),
        ("rays", 50, 0.08, [100, 20, -60]),
        ("bodies", 50, 0.08, [100, 20, -60]),
        ("bodies", 90, 0, [0, 0, 0]),
        ("sliders", 0, 0.08, [0, 0, 0]),
    ],
    ids=str,
)
def test_on_rigid_soil_a_vehicle_holds_20_degrees_without_chatter(
    godot, wheels, heading_deg, travel, place
):
    args = {"wheels": wheels, "heading_deg": heading_deg, "travel": travel, "place": place}
    result = godot("body.park", soil=RIGID, **args)
    weight = rover_mass(wheels) * G
    forces = np.array(result["forces"])
    unbalanced = np.linalg.norm(forces.sum(axis=1) - [-5, weight, 0], axis=1).max() / weight
    flicker = np.linalg.norm(np.diff(forces, axis=0), axis=2).max() / weight
    print(f"{args}: {result['drift']:.1e} m, {unbalanced:.4%} unbalanced, {flicker:.3%} flicker")
    assert result["drift"] < 1e-4  # In 10 s.
    # Far from the origin, a slower body does not move at all in 32-bit floats.
    assert max(result["speeds"]) < max(1e-4, 30 * np.spacing(np.float32(max(place))))
    assert unbalanced < 0.001
    # Four rigid contacts are statically indeterminate, so rounding decides how they share the load.
    assert flicker < 0.01


@pytest.mark.parametrize("wheels", ["rays", "sliders"])
def test_a_fall_of_a_metre_ends_on_the_struts_stops_with_no_bounce(godot, wheels):
    result = godot("body.drop", soil=RIGID, wheels=wheels, roll=0.15)
    assert [result["min"], result["max"]] == approx([0, 0.08], abs=0.1 * 0.08)
    assert max(result["heights"][35:]) < 0.23  # The wheels stay on the ground.
    assert result["heights"][-1] == approx(RIDE_HEIGHT, abs=1e-4)


def test_predicted_rays_give_the_same_path_as_rays_cast_in_their_own_tick(godot):
    ahead, own = (np.array(godot("body.rough", soil=SAND, casts_ahead=on)) for on in (True, False))
    error = np.linalg.norm(ahead - own, axis=1).max()
    print(f"{1000 * error:.4f} mm apart")
    assert np.linalg.norm(own[-1]) > 0.73  # A whole wave of the terrain.
    assert error < 1e-3


def test_a_jointed_wheel_rolls_up_a_kerb_as_a_cylinder_does(godot):
    result = godot("body.kerb", soil={"kind": "RIGID"}, wheels="bodies")
    assert result["position"][1] == approx(0.05 + RIDE_HEIGHT, abs=1e-3)
    assert result["max_rise"] < 0.4 / 60  # The hub rises no faster than the rim turns.


@pytest.mark.parametrize("wheels", ["rays", "bodies"])
def test_another_collider_is_rigid_and_feels_the_weight(godot, wheels):
    result = godot("body.raft", soil=SAND, wheels=wheels)
    assert result["sag"] == approx(rover_mass(wheels) * G / 2000, rel=0.02)
    assert result["sinkage"] == approx([0] * 4, abs=1e-4)


@pytest.mark.parametrize("wheels", ["rays", "bodies"])
def test_an_external_solver_behind_the_server_carries_a_vehicle(godot, wheels):
    with rodasolo.SoilSolver(spring) as solver:
        soil = {"kind": "REMOTE", "solver": solver.address, "parameters": LONG_TIMEOUTS}
        result = godot("body.drive", soil=soil, wheels=wheels, command={"brake": 1}, steps=180)
    assert np.mean(result["sinkage"]) == approx(rover_mass(wheels) * G / 4 / 5000, rel=0.02)


@pytest.mark.parametrize("wheels", ["rays", "bodies"])
def test_position_soil_and_mass_may_change_while_running(godot, wheels):
    result = godot("body.changes", soil=SAND, wheels=wheels)
    assert min(result["sand"]) > 0.003
    assert result["moved_to"] == approx([5, 0.19, 5], abs=0.015)
    assert result["rigid"] == approx([0] * 4, abs=1e-4)
    assert result["compression"] == approx([20 * G / 4 / 1000] * 4, rel=0.01)


def test_a_terrain_of_1024_by_1024_reaches_the_server(godot):
    result = godot("body.large_terrain", soil=RIGID)
    assert result["nodes"] == 1024**2
    assert result["hole"] is None
    assert result["ground"] == approx(0.02 * 120 + 0.1 * math.cos(0.4 * 110), abs=1e-3)
    height = result["ground"] + RIDE_HEIGHT
    assert result["server_owned"] == approx([120, height, -110], abs=0.01)
    assert result["godot_owned"] == approx(result["server_owned"], abs=0.01)
