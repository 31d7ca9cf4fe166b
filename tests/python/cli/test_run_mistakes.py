"""What `rodasolo run` says of likely mistakes with tyres, colliders, belts and loose bodies."""

import csv
import math
from pathlib import Path

import pytest
from support import cli


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(scenario, *flags):
    Path("run.yaml").write_text(f"duration: 0.1\n{scenario}")
    return cli("run", "run.yaml", *flags)


def warnings_of(scenario):
    done = run(scenario)
    assert done.returncode == 0, done.stderr
    return done.stderr.splitlines()


def error_of(scenario):
    done = run(scenario)
    assert done.returncode == 1, done.stdout
    return done.stderr


@pytest.mark.parametrize("gravity", [1.62, 9.81])
@pytest.mark.parametrize(("key", "unit"), [("tyre_pressure", "Pa"), ("radial_stiffness", "N/m")])
def test_a_tyre_gets_a_warning_only_if_its_static_load_puts_it_on_its_rim(key, unit, gravity):
    radius, width, mass = 0.1, 0.08, 40
    flat = mass * gravity / 4 / (0.3 * radius)
    if key == "tyre_pressure":
        flat /= 2.75 * math.sqrt(width * 2 * radius)

    def scenario(value):
        wheel = f"{{radius: {radius}, width: {width}, mass: 0, {key}: {value}}}"
        return f"gravity: {gravity}\nrovers: [{{chassis: {{mass: {mass}}}, every_wheel: {wheel}}}]"

    (warning,) = warnings_of(scenario(0.95 * flat))
    assert f"rovers[0].wheels[0].{key}" in warning
    assert f"{math.ceil(flat)} {unit}" in warning
    assert warnings_of(scenario(1.05 * flat)) == []


@pytest.mark.parametrize(
    ("ignored", "named", "used"),
    [
        (
            "rovers: [{preset: tracked, every_wheel: {grousers: {count: 12, height: 0.02}}}]",
            ["wheels[0].grousers", "belt.grouser_height"],
            "rovers: [{preset: tracked, belt: {grouser_height: 0.02}}]",
        ),
        (
            "rovers: [&a {every_wheel: {hysteresis: 0.3}}, {<<: *a, start: {y: 3}}]",
            ["wheels[0].hysteresis", "tyre_pressure"],
            "rovers: [{every_wheel: {hysteresis: 0.3, tyre_pressure: 80000}}]",
        ),
        (
            "terrain: {generated: {size: 10, craters: 0, loose_rocks: true}}",
            ["generated.loose_rocks", "generated.rocks"],
            "terrain: {generated: {size: 10, craters: 0, loose_rocks: true, rocks: 2}}",
        ),
        (
            "rovers: [{preset: lander, commands: [{brake: 1}, {time: 1, speed: 1}]}]",
            ["rovers[0].commands[1]"],
            "rovers: [{preset: lander, commands: [{brake: 1}]}]",
        ),
    ],
)
def test_a_key_with_no_effect_gets_one_warning(ignored, named, used):
    (warning,) = warnings_of(ignored)
    assert all(name in warning for name in named), warning
    assert warnings_of(used) == []


@pytest.mark.parametrize(
    ("rover", "named"),
    [
        ("chassis: {colliders: [{box: [20, 600, 300]}]}", ["chassis.colliders[0]", "metres"]),
        ("chassis: {colliders: [{mesh: part.obj}]}", ["chassis.colliders[0]", "mesh_scale"]),
        ("chassis: {size: [600, 400, 200]}", ["rovers[0].chassis", "metres"]),
        (
            "links: [{name: arm, position: [0.5, 0, 0], mass: 1, "
            "colliders: [{sphere: 0.02}, {sphere: 0.02, position: [0, 0, -50]}]}]",
            ["links[0].colliders[1]", "metres"],
        ),
    ],
)
def test_a_collider_in_millimetres_is_named(rover, named):
    Path("part.obj").write_text(
        "v 0 0 -90\nv 90 0 0\nv 0 90 0\nv 0 0 90\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    )
    error = error_of(f"rovers: [{{{rover}}}]")
    assert all(name in error for name in named), error


def start_of(bodies):
    """The pose at step 0 of a tracked rover, whose blade is 0.8 m ahead of its middle."""
    blade = "{box: [0.02, 1, 0.4], position: [0.8, 0, 0.4]}"
    rover = f"{{preset: tracked, chassis: {{colliders: [{blade}]}}}}"
    done = run(f"rovers: [{rover}]\nterrain: {{bodies: [{bodies}]}}", "--csv", "-")
    assert done.returncode == 0, done.stderr
    row = next(csv.DictReader(done.stdout.splitlines()))
    return [float(row[key]) for key in ("z", "qx", "qy")]


@pytest.mark.parametrize("edge", [0.7, 0.3, 0.1, -0.3])
def test_a_rover_starts_under_a_shelf_that_covers_part_of_it(edge):
    shelf = f"{{box: [4, 4, 0.02], position: [{edge + 2}, 0, 1.2]}}"
    assert start_of(shelf) == pytest.approx(start_of(""), abs=1e-9)


def test_a_rover_starts_on_a_deck_that_covers_all_of_it():
    deck = "{box: [4, 4, 0.02], position: [0, 0, 1.2]}"
    assert start_of(deck)[0] == pytest.approx(start_of("")[0] + 1.21)


@pytest.mark.parametrize("probe", ["cylinder", "ray"])
def test_a_start_in_a_wall_names_the_wall(probe):
    wall = "{name: dyke, box: [1, 4, 2], position: [0.7, 0, 1]}"
    error = error_of(
        f"rovers: [{{every_wheel: {{probe: {probe}}}}}]\nterrain: {{bodies: [{wall}]}}"
    )
    assert "rovers[0].start" in error
    assert "dyke" in error


@pytest.mark.parametrize(
    ("terrain", "hint"),
    [
        ("{rocks: 50}", "{count: 50}"),
        ("{rocks: 0.4}", "{diameter: 0.4}"),
        ("{bodies: [{sphere: 0.1, loose: true}]}", "{mass: "),
    ],
)
def test_a_hint_shows_the_key_that_was_meant(terrain, hint):
    assert hint in error_of(f"terrain: {terrain}")
