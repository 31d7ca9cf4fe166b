"""The server owns the body, on its own terrain or on Godot's colliders."""

import json
import math

import numpy as np
import pytest
from grains import BARE, BURIED, COUNT, FAST, SLOW, STILL, Grains
from harness import RIDE_HEIGHT, G
from pytest import approx
from support import remote

import rodasolo


def in_godot(vector):
    return [vector.x, vector.z, -vector.y]


def test_every_rovers_event_is_emitted_when_the_states_event_list_overflows(godot):
    names = [f"r{i}" for i in range(70)]
    field = {"box": [9, 999, 9], "sensor": True, "name": "field"}
    rovers = [{"name": name, "start": {"y": 2 * i}} for i, name in enumerate(names)]
    text = json.dumps({"terrain": {"bodies": [field]}, "rovers": rovers})
    drawn = godot("simulation.scenario", text=text, steps=3, points=[])
    # Once at the start, and once after the reset.
    assert drawn["events"] == 2 * [["entered_sensor", name, "field"] for name in names]


def test_the_drawn_rover_bodies_and_ruts_match_what_python_reads(godot, server):
    scenario = {
        "gravity": "mars",
        "terrain": {
            "plane": {"slope_deg": 3},
            "bodies": [
                {"box": [1, 2, 3], "position": [5, 6, 7], "velocity": [0, 1, 0]},
                {"sphere": 1, "position": [2.5, 0.3, 1], "sensor": True, "name": "goal"},
            ],
        },
        "soil": {"bekker": {}},
        "rovers": [{"preset": "curiosity"}],
    }
    command = {"speed": 0.8, "yaw_rate": 0.05}
    with rodasolo.connect(server.address) as client, client.create(scenario) as simulation:
        under_way = simulation.step(120, **command).rovers[0].wheels[5]
        state = simulation.step(120, **command).rovers[0]
    x, _, z = in_godot(under_way.hub.position)
    points = [[x, z], [x, z + 1]]
    drawn = godot(
        "simulation.scenario", text=json.dumps(scenario), command=command, steps=240, points=points
    )
    assert drawn["time"] == approx(4)
    assert drawn["position"] == approx(in_godot(state.chassis.position), abs=1e-5)
    assert drawn["forward"][0] > 0.9
    assert drawn["forward"][2] < -0.1  # It has turned left, to the north.
    for i, wheel in enumerate(state.wheels):
        q = wheel.hub.orientation
        up = [2 * (q.x * q.z + q.w * q.y), 1 - 2 * (q.x**2 + q.y**2), -2 * (q.y * q.z - q.w * q.x)]
        assert drawn["hubs"][i] == approx(in_godot(wheel.hub.position), abs=1e-5)
        assert drawn["wheel_ups"][i] == approx(up, abs=1e-5)
        assert drawn["force"][i] == approx(in_godot(wheel.applied.force), rel=1e-5)
    assert np.array(drawn["bodies"][0]) == approx(np.array([[5, 7, -10], [1, 3, 2]]), abs=1e-4)
    assert drawn["events"] == [["entered_sensor", "curiosity", "goal"]]
    assert drawn["heights"] == approx([x * math.tan(math.radians(3))] * 2, abs=1e-4)
    assert under_way.sinkage > 0.01
    # What the wheel dug out has fallen back into its rut.
    assert drawn["ruts"] == approx([under_way.sinkage, 0], rel=0.15)
    assert drawn["after_reset"]["position"][0] == approx(0, abs=0.1)
    assert drawn["after_reset"]["ruts"] == [0, 0]


def test_a_terrain_of_1024_by_1024_reaches_godot(godot, tmp_path):
    x, y = np.meshgrid(np.arange(1024), np.arange(1024))
    heights = (x + 3 * y) % 251
    heights[700:800, 700:800] = 255
    rows = "\n".join(" ".join(map(str, row)) for row in heights[::-1].tolist())
    header = "ncols 1024\nnrows 1024\nxllcorner 0\nyllcorner 0\ncellsize 1\nnodata_value 255\n"
    (tmp_path / "grid.asc").write_text(header + rows)
    field = {"file": str(tmp_path / "grid.asc"), "scale": 0.001, "corner": [-8, -8, 0]}
    nodes = [(0, 0), (1023, 0), (5, 1000), (1023, 1023)]
    drawn = godot(
        "simulation.scenario",
        text=json.dumps({"terrain": {"heightfield": field}}),
        steps=1,
        points=[[i - 8, 8 - j] for i, j in [*nodes, (750, 750)]],
    )
    assert drawn["nodes"] == 1024**2
    assert drawn["heights"][:4] == approx([0.001 * heights[j, i] for i, j in nodes], abs=1e-6)
    assert drawn["heights"][4] is None  # A hole.


@pytest.mark.parametrize(
    ("rate", "ticks", "time_scale"), [(15, 15, 1), (100, 60, 1), (50, 60, 1), (60, 60, 0.3)]
)
def test_frames_between_two_steps_are_interpolated(godot, rate, ticks, time_scale):
    text = json.dumps({"rate": rate, "rovers": [{"preset": "cart", "commands": [{"speed": 1}]}]})
    args = {"text": text, "ticks": ticks, "time_scale": time_scale}
    path = godot("simulation.interpolation", alone=(ticks, time_scale) != (60, 1), **args)
    assert np.diff(path) == approx(time_scale / 60, rel=0.02)


def test_the_ground_is_drawn_where_it_collides(godot, server):
    u, v = np.meshgrid(np.arange(65), np.arange(33))
    field = {"heights": (0.1 * u + 0.2 * v).ravel().tolist(), "columns": 65, "cell": [1, 1]}
    scenario = {
        "terrain": {"heightfield": field | {"corner": [100, -50, 3]}},
        "soil": {"bekker": {"preset": "lunar"}},
        "rovers": [{"preset": "viper", "start": {"x": 110, "y": -40}, "commands": [{"speed": -1}]}],
    }
    with rodasolo.connect(server.address) as client, client.create(scenario) as simulation:
        wheel = simulation.step(20).rovers[0].wheels[0]
    normal = np.array([-0.0976, 0.9759, 0.1952])
    rut = in_godot(wheel.hub.position) - (0.225 - wheel.sinkage) * normal
    rut[1] = 3 + 0.1 * (rut[0] - 100) + 0.2 * (50 - rut[2])
    drawn = godot(
        "rendering.terrain",
        text=json.dumps(scenario),
        steps=60,
        point=[102, 3.41, 49],
        rut=rut.tolist(),
        window="64x64",
    )
    assert drawn["height_at"] == approx(3.4, abs=1e-5)
    assert drawn["height"] == approx(3.4, abs=0.001)
    assert drawn["normal"] == approx(normal, abs=0.01)
    assert drawn["rut_depth"] > 0.01
    assert drawn["rut_height"] == approx(rut[1] - drawn["rut_depth"], abs=0.002)


def test_particles_show_by_speed_in_and_above_the_surface_until_hidden_or_the_soil_changes(godot):
    points = [[x, z, -y] for x, y, z in (STILL, SLOW, FAST, BURIED, BARE)]
    with rodasolo.SoilSolver(Grains) as solver:
        text = json.dumps({"soil": remote(solver)})
        drawn = godot(
            "rendering.particles",
            text=text,
            steps=1,
            particles=COUNT,
            points=points,
            window="64x64",
        )
    still, slow, fast, buried, bare = np.array(drawn["on"])
    for soil in (still, bare, *drawn["off"], *drawn["swapped"]):
        assert soil[2] > 0.5 > 0.01 > max(soil[:2])  # Blue.
    for red in (slow, buried):
        assert red[0] > 5 * max(red[1:])
    assert min(fast[:2]) > 2 * fast[2] > 0  # Yellow.


def test_on_a_collider_a_rover_parks_on_20_degrees_and_slides_on_35_by_coulombs_law(godot):
    parked = godot("simulation.slab", slope_deg=20)
    assert parked["drift"] < 1e-4
    assert parked["position"][1] == approx(7.2, abs=0.03)
    slope = math.radians(35)
    sliding = godot("simulation.slab", slope_deg=35)
    assert sliding["acceleration"] == approx(
        G * (math.sin(slope) - 0.6 * math.cos(slope)), rel=0.02
    )


@pytest.mark.parametrize("engine", ["Jolt Physics", "GodotPhysics3D"])
def test_a_wheel_dips_into_a_gap_between_colliders_as_a_cylinder_does(godot, engine):
    heights = godot("simulation.gap", engine=engine)
    assert 0.1 - min(heights) == approx(0.1 - math.sqrt(0.1**2 - 0.05**2), abs=0.001)
    assert heights[-1] == approx(0.1, abs=2e-4)


def test_a_rover_rides_a_moving_collider(godot):
    result = godot("simulation.platform", velocity=[0.3, 0.2, -0.1])
    assert result["velocity"] == approx([0.3, 0.2, -0.1], abs=1e-3)
    assert result["offset"][1] == approx(0.1 + RIDE_HEIGHT, abs=0.005)


def test_two_rovers_ride_a_lift_though_one_of_them_lands_on_it(godot):
    heights = godot("simulation.shared_lift", speed=0.2)
    assert heights == approx([RIDE_HEIGHT] * 2, abs=0.005)


@pytest.mark.parametrize(("on", "rise"), [("lift", 0.2), ("belt", 0), ("terrain", 0)])
def test_a_rover_rides_a_gdscript_soil_that_moves(godot, on, rise):
    result = godot("simulation.moving_soil", on=on, velocity=[0.3, rise, -0.4])
    assert result["velocity"] == approx([0.3, rise, -0.4], abs=1e-3)
    assert result["sinkage"] == approx([12 * G / 4 / 5000] * 4, rel=0.02)
    assert result["slip"] == approx([0] * 4, abs=1e-6)


def test_no_tick_waits_for_its_own_step_and_no_command_is_late(godot):
    outlasts, (before, after) = godot("simulation.overlap")
    assert outlasts
    assert before == approx(0, abs=0.01)
    assert after > 1


def test_a_dynamic_collider_carries_the_rovers_weight(godot):
    assert godot("body.raft", wheels="server")["sag"] == approx(12 * G / 2000, rel=0.02)


def test_a_gdscript_soil_answers_for_the_terrain_and_other_colliders_stay_rigid(godot):
    result = godot("simulation.custom_soil")
    left, right = result["sinkage"][0::2], result["sinkage"][1::2]
    assert left == approx([0, 0], abs=1e-4)
    assert right == approx([force[1] / 5000 for force in result["force"][1::2]], rel=0.02)
    assert np.sum(result["force"], axis=0)[1] == approx(12 * G, rel=0.01)
    assert result["velocity"] == approx([0, 0, -0.3], abs=0.01)


def test_a_ground_answers_several_queries_within_one_step(godot):
    result = godot("simulation.landing", text="{gravity: 9.8, solver: {substeps: 3}}")
    assert result["shortest"] == approx(1 / 180)
    assert result["sinkage"] == approx([12 * G / 4 / 5000] * 4, rel=0.02)
