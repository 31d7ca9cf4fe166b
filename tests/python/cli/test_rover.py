"""What `rodasolo rover` prints and draws."""

import json
import math
import re
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import ROOT, cli

ROCKER = ROOT / "examples/scenarios/rocker.urdf"
SVG = "{http://www.w3.org/2000/svg}"
PRESETS = sorted(path.stem for path in (ROOT / "server/io/scenario/presets").glob("*.yaml"))

# Its origin is neither on the ground nor at a centre of mass. The ground is at z = -0.5.
CAR = {
    "name": "car",
    "chassis": {
        "mass": 60,
        "size": [1, 0.5, 0.2],
        "box_center": [0.5, 0, 0],
        "center_of_mass": [0.4, 0.1, 0.1],
    },
    "links": [
        {
            "name": "mast",
            "position": [0.2, 0, 0.1],
            "axis": [0, 0, 1],
            "mass": 20,
            "center_of_mass": [0.2, 0, 0.6],
            "servo": {},
            "colliders": [{"cylinder": [0.05, 0.8], "position": [0, 0, 0.4]}],
        }
    ],
    "every_wheel": {"radius": 0.2, "width": 0.1, "mass": 5, "max_torque": 30, "max_speed": 10},
    "wheels": [
        {"name": "fl", "position": [1, 0.4, -0.3], "steering": {"max_angle_deg": 30}},
        {"name": "fr", "position": [1, -0.4, -0.3], "steering": {"max_angle_deg": 30}},
        {"name": "rl", "position": [0, 0.4, -0.3], "max_speed": 8},
        {"name": "rr", "position": [0, -0.4, -0.3], "driven": False},
    ],
}


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(*arguments):
    done = cli("rover", *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refused(*arguments):
    done = cli("rover", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def described(*arguments):
    (rover,) = json.loads(printed(*arguments, "--json"))["rovers"]
    return rover


def scenario(*rovers, **keys):
    text = json.dumps({"rovers": rovers, **keys}, indent=1, ensure_ascii=False)
    Path("scenario.yaml").write_text(text, encoding="utf-8")
    return "scenario.yaml"


def column(parts, key):
    return [part[key] for part in parts]


def outlines(drawing, name):
    """The points of a part in each view that shows it: the top, the side and the front."""
    return [
        np.array([point.split(",") for point in polygon.get("points").split()], float)
        for polygon in drawing.iter(SVG + "polygon")
        if polygon.findtext(SVG + "title") == name
    ]


def test_the_masses_and_the_dimensions_are_those_of_the_parts():
    car = described(scenario(CAR))
    assert [car[f"{part}mass"] for part in ["", "chassis_", "link_", "wheel_"]] == [100, 60, 20, 20]
    center = np.average([[0.4, 0.1, 0.1], [0.2, 0, 0.6], [0.5, 0, -0.3]], 0, [60, 20, 20])
    assert car["center_of_mass"] == pytest.approx(center)
    assert car["center_of_mass_height"] == pytest.approx(center[2] + 0.5)
    assert car["size"] == pytest.approx([1.4, 0.9, 1.4])
    assert [car["wheelbase"], car["track"], car["clearance"]] == pytest.approx([1, 0.8, 0.4])
    assert column(car["wheels"], "position") == column(CAR["wheels"], "position")
    assert column(car["wheels"], "role") == ["steered", "steered", "fixed", "fixed"]
    assert column(car["wheels"], "max_torque") == [30, 30, 30, None]


def test_the_slowest_motor_and_the_inner_wheels_steering_limit_the_drive():
    car = described(scenario(CAR))
    assert (car["drive"], car["top_speed"]) == ("ackermann", pytest.approx(8 * 0.2))
    assert car["turn_radius"] == pytest.approx(1 / math.tan(math.radians(30)) + 0.4)


def test_the_text_has_a_row_for_each_part_and_the_same_figures():
    text = printed(scenario(CAR))
    rows = {line.split("  ")[0]: line for line in text.splitlines()}
    numbers = {key: [*map(float, re.findall(r"-?\d+\.?\d*", row))] for key, row in rows.items()}
    assert numbers["mass"] == [100, 60, 20, 20]
    assert numbers["fr"] == [1, -0.4, -0.3, 0.2, 0.1, 30, 10, 30]
    assert numbers["drive"] == pytest.approx([1.6, math.sqrt(3) + 0.4], abs=1e-3)
    assert "passive" in rows["rr"]
    assert "servo" in rows["mast"]


def test_each_kind_of_link_is_told_apart():
    keys = {"free": {}, "sprung": {"stiffness": 5}, "servo": {"servo": {}}, "coupled": {}}
    keys["locked"] = {"lower": 0, "upper": 0}
    links = [{"name": kind, "mass": 1, "inertia": [1, 1, 1], **own} for kind, own in keys.items()]
    couplings = [{"link": "coupled", "follows": "free", "ratio": -2}]
    found = described(scenario({"preset": "cart", "links": links, "couplings": couplings}))["links"]
    assert column(found, "kind") == list(keys)
    assert found[3]["coupling"] == {"follows": "free", "ratio": -2}


def test_a_ball_caster_touches_the_ground_and_does_not_count_against_the_clearance():
    ball = {"name": "ball", "sphere": 0.02, "position": [-0.2, 0, -0.079], "friction": 0.02}
    lamp = {"name": "lamp", "sphere": 0.02, "position": [0.2, 0, -0.05]}
    wheels = [{"position": [0, y, 0], "radius": 0.1} for y in [0.3, -0.3]]
    file = scenario(
        {"chassis": {"size": [0.4, 0.4, 0.1], "colliders": [ball, lamp]}, "wheels": wheels}
    )
    robot = described(file)
    (touching,) = [each for each in robot["colliders"] if each["touches_ground"]]
    assert (touching["name"], touching["gap"]) == ("ball", pytest.approx(0.001))
    assert (robot["clearance"], robot["turn_radius"]) == (pytest.approx(0.03), 0)
    assert re.search(r"^ball .* 0\.02$", printed(file), re.MULTILINE)


def test_a_wheel_that_does_not_reach_the_ground_is_pointed_out():
    wheels = described(ROCKER, "--set", "wheels: [{name: rr, radius: 0.08}]")["wheels"]
    assert column(wheels, "touches_ground") == [True, True, True, False]
    assert wheels[3]["gap"] == pytest.approx(0.04)


def test_casters_follow_and_are_left_out_of_the_wheelbase():
    fork = {"name": "fork", "position": [0.4, 0, 0.1], "axis": [0, 0, 1], "mass": 0.2}
    wheels = [{"position": [0, y, 0]} for y in [0.3, -0.3]]
    wheels.append({"position": [0.35, 0, 0], "parent": "fork", "driven": False})
    robot = described(
        scenario({"chassis": {"size": [0.2, 0.2, 0.1]}, "links": [fork], "wheels": wheels})
    )
    assert column(robot["wheels"], "role") == ["fixed", "fixed", "follows"]
    assert (robot["wheelbase"], robot["links"][0]["swivels"]) == (0, True)


def test_mecanum_rollers_are_listed_and_drawn_as_they_touch_the_ground():
    robot = described("cart", "--set", "drive: mecanum", "--svg", "cart.svg")
    angles = [wheel["rollers"]["angle_deg"] for wheel in robot["wheels"]]
    assert (robot["drive"], angles) == ("mecanum", pytest.approx([-45, 45, 45, -45]))
    drawing = ElementTree.parse("cart.svg")
    lines = [re.findall(r"[\d.]+", path.get("d")) for path in drawing.iter(SVG + "path")]
    for name, angle in zip(["fl", "fr", "rl", "rr"], angles, strict=True):
        hub = outlines(drawing, name)[0].mean(axis=0)
        ends = np.array(lines, float).reshape(-1, 2, 2)
        right, down = np.diff(ends[np.abs(ends.mean(axis=1) - hub).max(axis=1) < 0.2], axis=1)[
            :, 0
        ].T
        # Forward is up the page, and left is left. The other line through the hub is the axle.
        drawn = np.degrees(np.arctan2(-right, -down))
        assert sorted(drawn) == pytest.approx([angle, 90], abs=1)


def test_a_scenario_lists_identical_rovers_once_and_needs_no_terrain_or_solver():
    file = scenario(
        {"preset": "cart", "name": "a"},
        {"preset": "cart", "name": "heavy", "chassis": {"mass": 30}},
        {"preset": "cart", "name": "b", "start": {"x": 5}, "commands": [{"speed": 1}]},
        terrain={"heightfield": {"file": "absent.tif"}},
        soil={"remote": {"name": "absent"}},
    )
    rovers = json.loads(printed(file, "--json"))["rovers"]
    assert column(rovers, "names") == [["a", "b"], ["heavy"]]
    assert rovers[1]["chassis_mass"] == 30


@pytest.mark.parametrize(
    "keys",
    [
        "chassis: {mass: 9}, wheels: [{name: fr, steering: none}], couplings: none",
        "{chassis: {mass: 9}, wheels: [{name: fr, steering: none}], couplings: []}",
        "chassis:\n  mass: 9\nwheels:\n  - {name: fr, steering: none}\ncouplings: none\n",
    ],
)
def test_set_changes_and_removes_keys_as_a_scenario_does(keys):
    changes = {
        "chassis": {"mass": 9},
        "wheels": [{"name": "fr", "steering": None}],
        "couplings": [],
    }
    rover = described("curiosity", "--set", keys)
    assert rover == described(scenario({"preset": "curiosity", **changes}))
    assert (rover["chassis_mass"], rover["wheels"][1]["steering"]) == (9, None)
    assert "coupled" not in column(rover["links"], "kind")


def test_the_guesses_of_the_importer_and_the_warnings_of_the_builder_are_listed():
    arguments = [ROCKER, "--set", "every_wheel: {tyre_pressure: 2}"]
    warnings = json.loads(printed(*arguments, "--json"))["warnings"]
    assert all(key in " ".join(warnings) for key in ["couplings", "tyre_pressure"])
    text = printed(*arguments)
    assert all(warning in text for warning in warnings)
    assert "rovers[" not in text


def test_an_error_that_asks_for_a_key_names_the_flag_that_takes_it():
    Path("light.urdf").write_text(
        re.sub("<inertial>.*?</inertial>", "", ROCKER.read_text(), flags=re.S)
    )
    error = refused("light.urdf")
    assert all(word in error for word in ["light.urdf", "mass", "--set"])
    assert "rovers[" not in error
    assert described("light.urdf", "--set", "chassis: {mass: 7}")["chassis_mass"] == 7


def test_a_xacro_file_takes_its_arguments_whole_and_its_packages_from_the_flags():
    Path("shelf/parts").mkdir(parents=True)
    Path("shelf/parts/package.xml").write_text("<package><name>parts</name></package>")
    Path("shelf/parts/body.xacro").write_text(
        ROCKER.read_text().replace('value="14"', "value=\"${'$(arg load)'.replace(',', '.')}\"")
    )
    Path("robot.xacro").write_text(
        """<robot name="robot" xmlns:xacro="http://www.ros.org/wiki/xacro">
          <xacro:arg name="load" default="1,1"/>
          <xacro:include filename="$(find parts)/body.xacro"/>
          <xacro:include filename="$(find lidar)/lidar.xacro"/>
          <xacro:lidar parent="body"/>
        </robot>"""
    )
    assert "--set" in refused("robot.xacro", "--package-path", "shelf")
    flags = ["--package-path", "shelf", "--skip-package", "lidar"]
    assert described("robot.xacro", *flags)["chassis_mass"] == 1.1
    assert described("robot.xacro", *flags, "load:=12,5")["chassis_mass"] == 12.5


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["curiosty"], "curiosity"),
        (["absent.urdf"], "absent.urdf"),
        ([ROCKER, "mecanum=true"], "NAME:=VALUE"),
        ([ROCKER, "--set", "chassis: {mass: -1}"], "--set: chassis.mass"),
        ([ROCKER, "--set", "preset: cart"], "--set"),
        ([ROCKER, "--set", "links: [{name: rocker_r, lower: 2}]"], "urdf: links[0].lower"),
        ([ROCKER.with_name("urdf.yaml"), "--set", "drive: skid"], "--set"),
        (["cart", "--svg", "cart.png"], "--svg"),
    ],
)
def test_a_mistake_is_named_without_a_scenario_that_the_user_never_wrote(arguments, named):
    error = refused(*arguments)
    assert named in error
    assert not re.search(r"rovers\[|line \d", error)


def test_a_scenarios_mistake_has_its_line():
    Path("bad.yaml").write_text("rovers:\n  - preset: cart\n    drive: ackermann\n")
    assert "bad.yaml:3: rovers[0].drive" in refused("bad.yaml")


def test_xml_goes_to_the_importer_whatever_its_name_and_a_folder_hides_no_preset():
    Path("cart").write_bytes(b"\xef\xbb\xbf" + ROCKER.read_bytes())
    assert described("cart")["mass"] == 20
    Path("leo").mkdir()
    assert described("leo")["names"] == ["leo"]
    Path("robot.world").write_text('\n<sdf version="1.9"><model name="a"/></sdf>')
    error = refused("robot.world")
    assert "SDF" in error
    assert "--set" not in error


def test_the_drawing_replaces_no_input():
    Path("robot.urdf").write_bytes(ROCKER.read_bytes())
    for file in ["robot.urdf", scenario({"urdf": "robot.urdf"})]:
        assert "--svg" in refused(file, "--svg", "robot.urdf")
    assert Path("robot.urdf").read_bytes() == ROCKER.read_bytes()


def test_the_three_views_agree_with_the_scale_bar_and_face_the_right_way():
    printed(scenario(CAR), "--svg", "car.svg")
    drawing = ElementTree.parse("car.svg")
    elements = list(drawing.getroot())
    (bar,) = [i for i, each in enumerate(elements) if each.get("class") == "scale-bar"]
    start, _, end, _ = map(float, re.findall(r"[\d.]+", elements[bar].get("d")))
    label = next(each.text for each in elements[bar:] if each.tag == SVG + "text")
    scale = (end - start) / float(label.removesuffix(" m"))
    box, mast = ([each / scale for each in outlines(drawing, name)] for name in ["chassis", "mast"])
    sizes = [np.ptp(each, axis=0) for each in box]
    np.testing.assert_allclose(sizes, [[0.5, 1], [1, 0.2], [0.5, 0.2]], atol=2e-3)
    # The mast is 0.3 m behind the box's centre, and 0.5 m above it. The page's y is down.
    middle = [[(each.min(axis=0) + each.max(axis=0)) / 2 for each in part] for part in [mast, box]]
    np.testing.assert_allclose(np.subtract(*middle), [[0, 0.3], [-0.3, -0.5], [0, -0.5]], atol=2e-3)
    left, right = ([each.mean(axis=0)[0] for each in outlines(drawing, w)] for w in ["fl", "fr"])
    assert left[0] < right[0]
    assert left[-1] > right[-1]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_wheel_is_labelled_and_every_shape_is_on_the_page(preset):
    rover = described(preset, "--svg", "rover.svg")
    drawing = ElementTree.parse("rover.svg")
    assert set(column(rover["wheels"], "name")) <= {
        each.text for each in drawing.iter(SVG + "text")
    }
    page = [float(drawing.getroot().get(side)) for side in ["width", "height"]]
    for name in column(rover["wheels"] + rover["colliders"], "name"):
        points = np.concatenate(outlines(drawing, name))
        assert ((points > 0) & (points < page)).all()


def test_the_labels_of_wheels_on_one_axle_do_not_overlap():
    wheels = [{"name": f"w{i}", "position": [0, i / 5, 0]} for i in range(12)]
    printed(scenario({"wheels": wheels}), "--svg", "row.svg")
    texts = ElementTree.parse("row.svg").iter(SVG + "text")
    places = [
        complex(float(t.get("x")), float(t.get("y"))) for t in texts if re.match(r"w\d", t.text)
    ]
    assert len(places) == 12
    assert min(abs(a - b) for i, a in enumerate(places) for b in places[:i]) > 13


def test_names_stay_text():
    name = '</text><script a="&">\x9b2J\u2028\u202eé'
    Path("odd.yaml").write_text(
        json.dumps({"rovers": [{"name": name, "wheels": [{"name": name, "position": [0, 0, 0]}]}]})
    )
    assert described("odd.yaml")["wheels"][0]["name"] == name
    text = printed("odd.yaml", "--svg", "odd.svg")
    error = refused("odd.yaml", f"\x1b[2J{name}")
    for output in [text, error, Path("odd.svg").read_text(encoding="utf-8")]:
        assert {c for c in output if unicodedata.category(c).startswith("C")} == {"\n"}
    drawing = ElementTree.parse("odd.svg")
    assert not list(drawing.iter(SVG + "script"))
    assert any(
        each.text.startswith('</text><script a="&">') for each in drawing.iter(SVG + "title")
    )


def test_it_says_which_motor_limits_are_defaults():
    assert "default" not in printed(ROCKER)
    Path("bare.urdf").write_text(re.sub(r'<limit effort="10"[^>]*>', "", ROCKER.read_text()))
    assert "no max_torque or max_speed is given" in printed("bare.urdf")
    assert "no max_speed is given" in printed("bare.urdf", "--set", "every_wheel: {max_torque: 3}")
