"""`python -m rodasolo plot` and `export`. MCAP's own reader decodes by the file's own schemas."""

import itertools
import json
import math
from collections import defaultdict

import numpy as np
import pytest
from matplotlib.image import imread
from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory
from pytest import approx
from support import ROOT, cli

import rodasolo
from rodasolo import Quaternion, Vec3
from rodasolo.__main__ import main
from rodasolo.export._hull import hull_triangles
from rodasolo.plot import plot_file

HEADER = b"time,rover,x,y,w.slip,w.sinkage,w.load,w.spin,w.torque\n"
SCENARIO = {
    "duration": 3,
    "terrain": {
        "generated": {"seed": 2, "size": 12, "cell": 0.25, "clear_radius": 0, "relief": 0.2},
        "bodies": [
            {"box": [1, 2, 0.2], "position": [0, 5, 2], "velocity": [0.5, 0, 0]},
            {"sphere": 0.7, "position": [1.5, -3, 0], "sensor": True, "name": "goal"},
            {"mesh": "shard.obj", "position": [-4, 4, 1]},
        ],
    },
    "rovers": [
        {"preset": "curiosity", "commands": [{"speed": 0.5}]},
        {
            "name": "$\\own$",
            "start": {"y": -3},
            "wheels": [
                {"name": name, "position": [x, y, -0.1], "radius": 0.15}
                for name, x, y in [("_a", 0.4, 0), ("$b^$", -0.4, 0.3), ("c,d", -0.4, -0.3)]
            ],
            "commands": [{"speed": 0.6}],
        },
    ],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "shard.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    (folder / "run.json").write_text(json.dumps(SCENARIO))
    files = "--record", folder / "run.rec", "--csv", folder / "run.csv"
    assert cli("run", folder / "run.json", *files).returncode == 0
    return folder


def export(recording, out):
    """By topic: its schema's name, and each message with its time in seconds."""
    assert main(["export", str(recording), "--out", str(out)]) == 0
    schemas, topics = {}, defaultdict(list)
    with out.open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        for schema, channel, message, decoded in reader.iter_decoded_messages():
            schemas[channel.topic] = schema.name
            topics[channel.topic].append((message.log_time / 1e9, decoded))
        assert reader.get_summary().statistics.message_count == sum(map(len, topics.values()))
    return schemas, topics


def in_world(transforms, frame, point):
    while frame != "world":
        (step,) = (each for each in transforms if each.child_frame_id == frame)
        point = Vec3.of(step.translation) + Quaternion.of(step.rotation).rotate(point)
        frame = step.parent_frame_id
    return point


def test_the_export_has_foxgloves_schemas_and_its_scene_is_the_servers(run, server, tmp_path):
    schemas, topics = export(run / "run.rec", tmp_path / "run.mcap")
    assert schemas == {
        **{f"/scene/{part}": "foxglove.SceneUpdate" for part in ("terrain", "rovers", "paths")},
        "/tf": "foxglove.FrameTransforms",
        "/events": "foxglove.Log",
        "/state": "rodasolo.v1.SimulationState",
    }
    simulation = server.create(run / "run.json")
    end, shapes = simulation.step(180), simulation.scene()
    time, state = topics["/state"][-1]
    assert (time, len(topics["/state"])) == (3, 61)
    assert rodasolo.v1.SimulationState.FromString(state.SerializeToString()).rovers == end.rovers
    assert (
        [log.message for _, log in topics["/events"] if "goal" in log.message]
        == [
            f"entered_sensor (goal) at step {each.step}"
            for each in end.events
            if each.other == "goal"
        ]
        != []
    )

    frames = topics["/tf"][-1][1].transforms
    drawn = {entity.id: entity for entity in topics["/scene/rovers"][0][1].entities}
    for rover, shape in zip(end.rovers, shapes.rovers, strict=True):
        (box,) = drawn[f"{rover.name}/chassis"].cubes
        assert Vec3.of(box.size) == approx(Vec3.of(shape.size))
        assert Vec3.of(box.pose.position) == approx(Vec3.of(shape.box_center))
        for wheel, mounted in zip(rover.wheels, shape.wheels, strict=True):
            entity = drawn[f"{rover.name}/wheels/{wheel.name}"]
            (tyre,) = entity.cylinders
            rim = Quaternion.of(tyre.pose.orientation).rotate(
                (tyre.size.x / 2, 0, -tyre.size.z / 2)
            )
            true = Quaternion.of(wheel.hub.orientation).rotate(
                (mounted.shape.radius, mounted.shape.width / 2, 0)
            )
            assert in_world(frames, entity.frame_id, rim) == approx(
                Vec3.of(wheel.hub.position) + true
            )

    # Through the rocker and the bogie, the struts end at the hubs that the server reports.
    bogie = drawn["curiosity/links/bogie_l"]
    ends = [in_world(frames, bogie.frame_id, Vec3.of(end)) for end in bogie.lines[0].points[1::2]]
    hubs = [Vec3.of(w.hub.position) for w in end.rovers[0].wheels if w.name in ("ml", "rl")]
    assert min(abs(joint.position) for joint in end.rovers[0].joints) > 0.002
    assert np.array(ends) == approx(np.array(hubs), abs=1e-4)

    surface, platform, goal, shard = topics["/scene/terrain"][0][1].entities
    (mesh,) = surface.triangles
    corners = np.array([Vec3.of(point) for point in mesh.points])[list(mesh.indices)]
    a, b, c = corners.reshape(-1, 3, 3).transpose(1, 0, 2)
    x, y, z = ((a + b + c) / 3).T
    assert z == approx(simulation.terrain().height(x, y))
    assert np.cross(b - a, c - a)[:, 2].sum() / 2 == approx(12 * 12)
    assert in_world(frames, platform.frame_id, Vec3()) == approx((1.5, 5, 2))
    assert (Vec3.of(platform.cubes[0].size), goal.spheres[0].size.x) == ((1, 2, 0.2), 1.4)
    assert sorted(map(Vec3.of, shard.triangles[0].points)) == [(0, 0, 0), (0, 1, 1), (1, 0, 0)]


def test_a_hull_of_a_cloud_with_coplanar_points_is_closed_and_has_its_volume():
    lattice = np.array(list(itertools.product(np.linspace(0, 1, 4), repeat=3)))
    turned = np.array([Quaternion.about((1, 2, 3)).rotate(point) for point in lattice])
    for points in (lattice, turned + 100):
        corners = points[hull_triangles(points)] - points[1]
        assert np.linalg.det(corners).sum() / 6 == approx(1)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        assert np.linalg.norm(normals, axis=1).sum() / 2 == approx(6)
    assert not hull_triangles(lattice[:16]).size


def test_colliders_and_loose_bodies_are_exported_where_the_server_has_them(server, tmp_path):
    tetrahedron = [0, 0, 0, 0.2, 0, 0, 0, 0.2, 0, 0, 0, 0.2]
    turned = {"position": [0.1, 0.2, 0.3], "rotation_deg": [20, 30, 40]}
    arm = {"name": "arm", "mass": 1, "position": [0, 0, 0.5], "servo": {}}
    arm["colliders"] = [{"cylinder": [0.05, 0.2], **turned}, {"hull": {"vertices": tetrahedron}}]
    chassis = {"center_of_mass": [0.05, 0, 0], "colliders": [{"box": [0.1, 0.2, 0.3], **turned}]}
    bodies = [
        {"box": [1, 1, 1], "position": [5, 0, 0]},
        {"cylinder": [0.2, 0.5], "position": [-3, 0, 9], "mass": 5, "angular_velocity": [1, 0, 0]},
    ]
    rover = {"preset": "cart", "chassis": chassis, "links": [arm]}
    simulation = server.create({"terrain": {"bodies": bodies}, "rovers": [rover]})
    with simulation.record(tmp_path / "run.rec"):
        end = simulation.step(30)
    topics = export(tmp_path / "run.rec", tmp_path / "run.mcap")[1]
    first, last = topics["/tf"][0][1].transforms, topics["/tf"][-1][1].transforms

    drum = topics["/scene/terrain"][0][1].entities[2]
    assert Vec3.of(drum.cylinders[0].size) == (0.4, 0.4, 0.5)
    assert end.bodies[0].motion.position.z == approx(9 - 9.81 / 8, abs=0.05)
    assert in_world(last, drum.frame_id, (0, 0, 1)) == approx(
        Vec3.of(end.bodies[0].motion.position) + Vec3(0, -math.sin(0.5), math.cos(0.5)), abs=1e-3
    )

    def place(position, orientation, point):
        return Vec3.of(position) + Quaternion.of(orientation).rotate(point)

    body, link = topics["/scene/rovers"][0][1].entities[:2]
    drawn = [(body, body.cubes[1]), (link, link.cylinders[0])]
    start = topics["/state"][0][1].rovers[0].chassis
    for (entity, shape), true in zip(drawn, simulation.scene().rovers[0].colliders, strict=False):
        point = place(shape.pose.position, shape.pose.orientation, (1, 2, 3))
        on_chassis = place(true.position, true.orientation, (1, 2, 3))
        expected = place(start.position, start.orientation, on_chassis)
        assert in_world(first, entity.frame_id, point) == approx(expected)
    assert (len(link.triangles[0].points), len(link.triangles[0].indices)) == (4, 12)
    mesh = rodasolo.Geometry(simulation.scene().rovers[0].colliders[2].geometry).mesh()
    assert np.linalg.det(mesh.vertices[mesh.triangles]).sum() == approx(0.2**3)


def test_a_rover_with_no_wheels_is_plotted_by_its_chassis_and_exported(tmp_path):
    fall = {"duration": 0.5, "rovers": [{"preset": "lander", "start": {"drop": 5}}]}
    (tmp_path / "fall.json").write_text(json.dumps(fall))
    files = tmp_path / "fall.rec", tmp_path / "fall.csv"
    assert (
        cli("run", tmp_path / "fall.json", "--record", files[0], "--csv", files[1]).returncode == 0
    )
    for file in files:
        _, vertical, level, tilt = (
            axes.lines[0].get_ydata()[-1] for axes in plot_file(file).axes[1:]
        )
        assert (vertical, level, tilt) == approx((-9.81 / 2, 0, 0), abs=0.02)
    legs = export(files[0], tmp_path / "fall.mcap")[1]["/scene/rovers"][0][1].entities[1:]
    assert [len(leg.cylinders) for leg in legs] == [1] * 4


def test_time_runs_on_through_a_reset_and_the_path_breaks_there(server, tmp_path):
    simulation = server.create({"terrain": {"plane": {"slope_deg": 5}}})
    with simulation.record(tmp_path / "run.rec"):
        simulation.step(60, speed=0.5)
        simulation.reset()
        simulation.step(30, speed=-0.5)
    _, topics = export(tmp_path / "run.rec", tmp_path / "run.mcap")
    assert [(time, state.time) for time, state in topics["/state"]][-1] == (1.5, 0.5)
    assert len(topics["/scene/paths"][0][1].entities[0].lines) == 2
    for point in topics["/scene/terrain"][0][1].entities[0].triangles[0].points:
        assert point.z == approx(point.x * math.tan(math.radians(5)))

    assert cli("replay", tmp_path / "run.rec", "--csv", tmp_path / "run.csv").returncode == 0
    for name in ("run.rec", "run.csv"):
        time = plot_file(tmp_path / name).axes[1].lines[0].get_xdata()
        assert (np.isnan(time).sum(), time[-1]) == (1, 1.5)


def test_the_plotted_power_of_a_steady_climb_is_weight_times_rate_of_rise(tmp_path):
    climb = {"terrain": {"plane": {"slope_deg": 10}}, "rovers": [{"commands": [{"speed": 0.5}]}]}
    (tmp_path / "climb.json").write_text(json.dumps(climb))
    files = tmp_path / "climb.rec", tmp_path / "climb.csv"
    cli("run", tmp_path / "climb.json", "--record", files[0], "--csv", files[1])
    for file in files:
        power = plot_file(file).axes[-1].lines[-1].get_ydata()[-1]
        assert power == approx(12 * 9.81 * 0.5 * math.sin(math.radians(10)), rel=1e-3)


def test_a_csv_and_a_recording_draw_the_same_rover_and_no_file_is_replaced(run, tmp_path, capsys):
    sparse, dense = (plot_file(run / name, rover="$\\own$") for name in ("run.rec", "run.csv"))
    for few, many in zip(sparse.axes[-2].lines, dense.axes[-2].lines, strict=True):
        assert np.array_equal(few.get_xydata(), many.get_xydata()[::3])
    assert len(dense.axes[-4].get_legend().get_texts()) == 4

    out = tmp_path / "run.png"
    out.write_text("mine")
    command = ["plot", str(run / "run.rec"), "--rover", "$\\own$", "--out", str(out)]
    assert (main(command), out.read_text()) == (1, "mine")
    assert "--force" in capsys.readouterr().err
    assert main([*command, "--force"]) == 0
    assert imread(out).std() > 0.1
    assert main(["export", str(run / "run.rec"), "--out", str(run / "run.rec"), "--force"]) == 1


def test_a_file_that_was_cut_or_damaged_is_shown_up_to_the_damage(run, tmp_path, capsys):
    data = (run / "run.rec").read_bytes()
    middle = len(data) // 2
    for name, bad in [
        ("cut", data[:middle]),
        ("damaged", data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]),
    ]:
        (tmp_path / name).write_bytes(bad)
        last = export(tmp_path / name, tmp_path / f"{name}.mcap")[1]["/state"][-1][1].step
        assert 60 < last < 120
        warning = capsys.readouterr().err
        assert str(tmp_path / name) in warning
        assert f"step {last}" in warning
    (tmp_path / "cut.csv").write_bytes((run / "run.csv").read_bytes()[:-30])
    assert plot_file(tmp_path / "cut.csv", rover=1).axes[1].lines[0].get_xdata()[-1] == 179 / 60


def test_a_recording_of_the_first_format_exports(tmp_path):
    old = ROOT / "tests/saved/format1/run.rec"
    topics = export(old, tmp_path / "old.mcap")[1]
    assert len(topics["/tf"]) == len(topics["/state"]) > 1


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("plot", None, ""),
        ("plot", b"", "time"),
        ("plot", HEADER + b"0,a,0,0,0,0,inf,0,0\n", ":2: w.load"),
        ("plot", b"time;rover;x;y\n", "commas"),
        ("plot", b"\x89rodasolo.snap\r\n\1\0\0\0", "snapshot"),
        ("export", b"step,time\n", "--record"),
        ("export", b"\x89rodasolo.tape\r\n\2\0\0\0", "newer"),
        ("export", b"\x89rodasolo.tape\r\n\1\0\0\0\5", ""),
    ],
)
def test_another_kind_of_file_is_refused_by_name(tmp_path, capsys, command, content, message):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    assert main([command, str(tmp_path / "file")]) == 1
    output = capsys.readouterr().err
    assert message in output
    assert str(tmp_path / "file") in output
    assert not list(tmp_path.glob("file.*"))
