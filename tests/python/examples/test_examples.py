"""Every example runs as its reader would run it."""

import json
import re
import subprocess
import sys

import pytest
from matplotlib.image import imread
from pytest import approx
from support import EXAMPLES, SAND, cli, remote

from rodasolo.plot import plot_run, read_table


def run(*arguments, folder):
    command = [sys.executable, "-W", "error", *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_steered_rover_reaches_its_goal_by_a_short_path(tmp_path):
    distance = re.search(r"and ([\d.]+) m", run(EXAMPLES / "drive.py", folder=tmp_path))[1]
    assert 6.4 <= float(distance) < 7.5


def test_the_rigid_body_climbs_with_some_slip(tmp_path):
    distance = re.search(r"made ([\d.]+) m", run(EXAMPLES / "rigid_body.py", folder=tmp_path))[1]
    assert 2 < float(distance) < 5


def test_the_demo_drives_and_saves_its_plot(tmp_path):
    output = run(EXAMPLES / "demo.py", folder=tmp_path)
    assert float(re.search(r"drove ([\d.]+) m", output)[1]) > 20
    assert re.search(r"events +none", output)
    assert imread(tmp_path / "demo.png").std() > 0.1


def test_the_ejection_table_has_its_controls_and_its_three_ejections(tmp_path):
    rows = re.findall(
        r"(\d+) +(..)plicit.*\d  (.+)", run(EXAMPLES / "ejection.py", folder=tmp_path)
    )
    assert {(int(gain), how): verdict for gain, how, verdict in rows if verdict != "at rest"} == {
        (0, "ex"): "slides on",
        (0, "im"): "slides on",
        **{(gain, "ex"): "EJECTED" for gain in (12, 20, 30)},
    }
    assert len(rows) == 10


def test_mujocos_rover_slips_on_each_slope_as_the_servers_own_does(tmp_path):
    rows = re.findall(r"(\d+)° +(\S+)", run(EXAMPLES / "mujoco_rover.py", folder=tmp_path))
    assert len(rows) == 4
    rover = {"chassis": {"mass": 80, "size": [1.4, 0.6, 0.2]}}
    rover["every_wheel"] = {"radius": 0.25, "width": 0.2, "mass": 5, "max_torque": 100}
    rover["wheels"] = [{"position": [x, y, -0.15]} for x in (0.7, -0.7) for y in (0.45, -0.45)]
    (tmp_path / "rover.json").write_text(json.dumps({"soil": SAND, "rovers": [rover]}))
    options = ["--slopes", ",".join(slope for slope, _ in rows), "--speed", "0.5"]
    assert (
        cli("slope", tmp_path / "rover.json", *options, "--csv", tmp_path / "s.csv").returncode == 0
    )
    for (slope_deg, slip), expected in zip(
        rows, read_table(tmp_path / "s.csv")["slip"], strict=True
    ):
        print(f"{slope_deg}°: MuJoCo {slip}, the server's own {expected:.3f}")
        assert float(slip) == approx(expected, abs=0.03)


def test_a_rover_sinks_in_the_example_sand_to_bekkers_depth(server, python_sand):
    wheel = server.create({"soil": remote(python_sand)}).step(300, brake=1).rovers[0].wheels[0]
    n, modulus, width, diameter = 1.1, 990 / 0.08 + 1.528e6, 0.08, 0.2
    depth = (3 * 29.43 / ((3 - n) * modulus * width * diameter**0.5)) ** (2 / (2 * n + 1))
    assert wheel.sinkage == approx(depth, rel=1e-3)


@pytest.mark.parametrize("terrain", [{"plane": {}}, {"generated": {"size": 4}}])
def test_a_run_is_plotted_on_a_plane_and_off_the_edge_of_a_grid(server, tmp_path, terrain):
    simulation = server.create({"terrain": terrain, "rovers": [{"commands": [{"speed": 1}]}]})
    figure = plot_run(list(simulation.run(4, every=10)), simulation.terrain())
    figure.savefig(tmp_path / "run.png")
    assert (
        figure.axes[0].lines[0].get_xdata()[-1] == simulation.state().rovers[0].chassis.position.x
    )
