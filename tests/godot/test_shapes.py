"""Colliders, belts and loose bodies: on Godot's ground, and as they are drawn."""

import json
import math

import numpy as np
import pytest
from harness import G
from pytest import approx

from rodasolo import v1

MODULUS = 2e5  # Pa/m, of the manual's soil and of Winkler in cases/shapes.gd.
# A square pyramid that stands on its base of 0.4 m, with its origin 0.05 m above that.
PYRAMID = {
    "vertices": [
        0.2,
        0.2,
        -0.05,
        -0.2,
        0.2,
        -0.05,
        -0.2,
        -0.2,
        -0.05,
        0.2,
        -0.2,
        -0.05,
        0,
        0,
        0.15,
    ],
    "triangles": [0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 0, 2, 1, 0, 3, 2],
}


def lander(pad, mass=40, **chassis):
    """A rover with no wheels, on one collider that is 0.3 m under its origin."""
    colliders = [{"name": "pad", "position": [0, 0, -0.3], **pad}]
    chassis = {"mass": mass, "size": [0.4, 0.4, 0.2], "colliders": colliders, **chassis}
    return {"name": "lander", "preset": "none", "chassis": chassis}


PLATE = {"box": [0.6, 0.4, 0.02]}


def run(godot, rover, ground, steps=120, bodies=(), **args):
    text = json.dumps({"gravity": G, "rovers": [rover], "terrain": {"bodies": bodies}})
    return godot("shapes.on_ground", text=text, ground=ground, steps=steps, **args)


def height(result):
    return result["state"]["rovers"][0]["chassis"]["position"][2]


def in_godot(vector):
    return [vector[0], vector[2], -vector[1]]


@pytest.mark.parametrize(
    ("geometry", "turn", "above", "area", "variances"),
    [
        (PLATE, [0, 0.7, 0], 0, 0.24, [0.4**2 / 12, 0.6**2 / 12]),
        # A cube on its edge, 0.1 m deep, cuts a strip 0.2 m wide.
        ({"box": [1, 1, 1]}, [math.pi / 4, 0, 0], 0.5**0.5 - 0.1, 0.2, [0.2**2 / 12, 1 / 12]),
        ({"sphere": 0.5}, [1, 2, 3], 0.4, math.pi * 0.09, [0.09 / 4] * 2),
        ({"cylinder": [0.3, 1]}, [0, 1, 0], 0.4, math.pi * 0.09, [0.09 / 4] * 2),
        ({"cylinder": [0.5, 1]}, [math.pi / 2, 1, 0], 0.3, 0.8, [0.8**2 / 12, 1 / 12]),
        # On its apex and half under, it cuts a square of half the base's side.
        ({"hull": PYRAMID}, [math.pi, 0.3, 0], 0.05, 0.04, [0.2**2 / 12] * 2),
    ],
)
def test_a_footprints_points_have_its_area_and_moments(
    godot, geometry, turn, above, area, variances
):
    found = godot("shapes.footprint", geometry=geometry, turn=turn, height=above)
    points = np.array(found["points"])
    assert found["area"] == approx(area, rel=0.005)
    assert points.mean(axis=0) == approx([0, 0], abs=1e-5)
    assert np.linalg.eigvalsh(points.T @ points / 4) == approx(variances, rel=0.01)
    assert found["width"] == approx(math.sqrt(12 * variances[0]), rel=0.005)


@pytest.mark.parametrize("floor", ["terrain", "slab"])
def test_a_plate_sinks_in_the_manuals_soil_by_its_spring_law(godot, floor):
    rover = lander(PLATE, mass=200, center_of_mass=[0, 0, -0.3])  # Or it could topple.
    result = run(godot, rover, "manual", floor=floor)
    sinkage = 200 * G / (MODULUS * 0.24)  # Twice its thickness.
    assert 0.01 - height(result) == approx(sinkage, rel=0.005)
    (contact,) = result["state"]["rovers"][0]["contacts"]
    assert contact["sinkage"] == approx(sinkage, rel=0.005)
    shape, position = result["bodies"]["lander/pad"]
    assert shape == "BoxShape3D"
    assert position[1] == approx(0.01 - sinkage, abs=2e-4)


@pytest.mark.parametrize("law", [{"modulus": 1e8}, {"modulus": 1e7, "viscosity": 1e6}])
def test_a_plate_with_its_load_off_centre_tilts_by_the_moment_over_a_stiff_beds_stiffness(
    godot, law
):
    result = run(godot, lander(PLATE, mass=200, center_of_mass=[0.05, 0, 0]), "winkler", law=law)
    tilt = 200 * G * 0.05 / (law["modulus"] * 0.4 * 0.6**3 / 12)
    assert math.hypot(result["up"][0], result["up"][2]) == approx(tilt, rel=0.03)


def test_loose_bodies_float_on_a_bed_of_springs_by_the_volume_that_they_displace(godot):
    bodies = [
        {"name": "ball", "sphere": 0.2, "position": [3, 0, 0.2], "mass": 10},
        {"name": "drum", "cylinder": [0.2, 0.1], "position": [3, 2, 0.05], "mass": 10},
    ]
    result = run(godot, {"preset": "cart"}, "winkler", bodies=bodies, law={"viscosity": 5e3})
    ball, drum = (body["motion"]["position"][2] for body in result["state"]["bodies"])
    cap = math.pi * (0.2 - ball) ** 2 * (0.2 - (0.2 - ball) / 3)
    assert [cap, math.pi * 0.2**2 * (0.05 - drum)] == approx([10 * G / MODULUS] * 2, rel=0.02)


def test_a_belt_drives_on_a_soil_that_bears_bodies_and_its_wheels_get_no_force(godot):
    rover = {"preset": "tracked", "commands": [{"speed": 0.5}]}
    result = run(godot, rover, "winkler")
    (state,) = result["state"]["rovers"]
    assert result["wheel_calls"] == 0
    assert np.linalg.norm(state["chassis"]["linear_velocity"]) == approx(0.5, rel=0.05)
    assert sum(wheel["load"] for wheel in state["wheels"]) == approx(120 * G, rel=0.02)
    # The belts bear on their flat runs of 0.84 m, and a little on their rounded ends.
    sinkage = np.mean([0.1 - wheel["hub"]["position"][2] for wheel in state["wheels"]])
    assert 0.85 < sinkage / (120 * G / (MODULUS * 2 * 0.15 * 0.84)) < 1


def test_a_soil_for_wheels_alone_bears_a_tracks_wheels_and_is_rigid_to_a_plate(godot):
    wheels = run(godot, {"preset": "tracked"}, "wheels")["state"]["rovers"][0]["wheels"]
    assert sum(wheel["sinkage"] for wheel in wheels) == approx(120 * G / 50000, rel=0.02)
    assert height(run(godot, lander(PLATE), "wheels", steps=30)) == approx(0.31, abs=5e-4)


@pytest.mark.parametrize("pad", [PLATE, {"cylinder": [0.4, 0.02]}, {"hull": PYRAMID}])
def test_a_pad_slides_down_a_collider_by_coulombs_law(godot, pad):
    rover = lander(pad | {"friction": 0.2, "position": [0, 0, -0.15]})
    result = run(godot, rover, "rigid", steps=60, floor="slab", slope_deg=20)
    slope = math.radians(20)
    speed = np.linalg.norm(result["state"]["rovers"][0]["chassis"]["linear_velocity"])
    acceleration = G * (math.sin(slope) - 0.2 * math.cos(slope))
    assert speed == approx(acceleration * result["state"]["time"], rel=0.03)
    assert result["up"][1] == approx(math.cos(slope), abs=1e-3)


@pytest.mark.parametrize("engine", ["Jolt Physics", "GodotPhysics3D"])
def test_bodies_stop_at_a_wall_and_rest_on_posts_under_their_faces(godot, engine):
    blade = {"name": "blade", "box": [0.02, 0.6, 0.2], "position": [0.6, 0, 0]}
    rover = {"preset": "cart", "chassis": {"colliders": [blade]}, "commands": [{"speed": 0.5}]}
    wall = [[4, 2, 1], [0, 1, -1.5]]  # The cart starts toward Godot's -Z, which is the server's +y.
    posts = [
        [[0.06, 0.5, 0.06], [5 + x, 0.25, z]] for x, z in [(0.2, 0), (-0.2, 0.2), (-0.2, -0.2)]
    ]
    top = {"box": [1, 1, 0.1], "position": [5, 0, 0.56], "mass": 10}
    args = {"floor": "slab", "boxes": [wall, *posts], "bodies": [top], "engine": engine}
    state = run(godot, rover, "rigid", **args)["state"]
    assert state["rovers"][0]["chassis"]["position"][1] == approx(1 - 0.61, abs=0.01)
    assert state["bodies"][0]["motion"]["position"] == approx([5, 0, 0.55], abs=0.003)


def test_a_dynamic_collider_carries_a_landers_weight(godot):
    text = json.dumps({"gravity": G, "rovers": [lander(PLATE, mass=12)]})
    assert godot("shapes.raft", text=text) == approx(12 * G / 2000, rel=0.02)


@pytest.mark.parametrize("sides", [64, 16000])  # The second is too large for one message.
def test_a_soil_gets_a_wheels_mesh_in_godots_axes_and_winding(godot, sides):
    angle = np.repeat(np.linspace(0, 2 * np.pi, sides, endpoint=False), 2)
    ring = np.column_stack([0.1 * np.cos(angle), [0.04, -0.04] * sides, 0.1 * np.sin(angle)])
    a = np.arange(0, 2 * sides, 2)
    b, left, right = np.roll(a, -1), np.full(sides, 2 * sides), np.full(sides, 2 * sides + 1)
    faces = [a, b, a + 1, b, b + 1, a + 1, left, b, a, right, a + 1, b + 1]
    surface = {
        "vertices": [*ring.round(12).ravel().tolist(), 0, 0.04, 0, 0, -0.04, 0],
        "triangles": np.column_stack(faces).ravel().tolist(),
    }
    rover = {"preset": "cart", "every_wheel": {"mesh": {"surface": surface}}}
    size, triangles, volume = run(godot, rover, "winkler", steps=10)["mesh"]
    assert size == approx([0.08, 0.2, 0.2], abs=1e-5)
    assert triangles == 4 * sides
    assert volume == approx(math.pi * 0.1**2 * 0.08, rel=0.005)


def test_colliders_are_drawn_on_their_links_and_loose_bodies_where_they_are(godot):
    arm = {"name": "arm", "position": [0.5, 0, 0], "axis": [0, -1, 0], "mass": 0.1, "servo": {}}
    arm["colliders"] = [
        {"box": [0.4, 0.1, 0.02], "position": [0.3, 0, 0]},
        {"cylinder": [0.05, 0.3], "position": [0.6, 0, 0], "rotation_deg": [90, 0, 0]},
    ]
    rover = lander({"hull": PYRAMID}) | {"links": [arm]}
    rover["commands"] = [{"joints": [{"name": "arm", "position": math.pi / 2}]}]
    bodies = [
        {"cylinder": [0.2, 1], "position": [-3, 0, 0.5]},
        {"box": [0.2, 0.3, 0.4], "position": [0, 3, 0.5], "mass": 1},
        {"sphere": 0.1, "position": [0, -3, 0.1], "velocity": [1, 0, 0], "mass": 1},
    ]
    text = json.dumps({"rovers": [rover], "terrain": {"bodies": bodies}, "soil": {"rigid": {}}})
    drawn = godot("shapes.drawn", text=text, steps=180)
    colliders = [
        [[0, 0.1, 0], [0.4, 0.2, 0.4]],
        [[0.5, 0.65, 0], [0.02, 0.4, 0.1]],
        [[0.5, 0.95, 0], [0.1, 0.1, 0.3]],
    ]
    assert np.array(drawn["colliders"]) == approx(np.array(colliders), abs=0.005)
    fixed = [[[-3, 0.5, 0], [0.4, 1, 0.4]], [[0, 0.2, -3], [0.2, 0.4, 0.3]]]
    assert np.array(drawn["bodies"][:2]) == approx(np.array(fixed), abs=0.002)
    box, ball = drawn["state"]["bodies"]
    assert box["asleep"]
    assert ball["motion"]["position"][0] > 1
    assert drawn["bodies"][2][0] == approx(in_godot(ball["motion"]["position"]), abs=1e-4)
    assert drawn["after_reset"][1][0] == approx([0, 0.5, -3], abs=0.01)


def test_a_belt_is_drawn_around_its_wheels_and_runs_backward_under_them(godot):
    text = json.dumps({"rovers": [{"preset": "tracked"}], "soil": {"rigid": {}}})
    drawn = godot("shapes.drawn", text=text, steps=60)
    pads, later = np.array(drawn["pads"])
    hubs = np.array([in_godot(w["hub"]["position"]) for w in drawn["state"]["rovers"][0]["wheels"]])
    hubs = hubs[np.sign(hubs[:, 2]) == np.sign(pads[0, 2])]
    nearest = np.clip(pads, hubs.min(axis=0), hubs.max(axis=0))
    # The belt is 10 mm thick, inside the wheels' radius, and a pad is a chord.
    assert np.linalg.norm(pads - nearest, axis=1) == approx(0.094, abs=0.002)
    assert np.ptp(pads, axis=0)[:2] == approx([0.84 + 0.19, 0.19], abs=0.01)
    under = (pads[:, 1] < 0.05) & (abs(pads[:, 0]) < 0.38)
    assert (later - pads)[under, 0] == approx(-0.001, rel=0.05)


def test_a_wheel_reads_its_deflection_from_beyond_the_tags_of_one_byte(godot):
    impulses = {"returned_impulse": {"z": 1}, "applied_impulse": {"z": 2}}
    report = v1.WheelReport(load=30, guarded_steps=300, deflection=0.02, **impulses)
    assert godot("shapes.wheel_report", report=report.SerializeToString().hex()) == [30, 0.02]
