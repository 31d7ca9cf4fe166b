"""What `rodasolo run` reports of colliders, compliant wheels and loose bodies."""

import csv
import math
import re
from pathlib import Path

import pytest
from support import cli

LEGS = ["leg_fl", "leg_fr", "leg_rl", "leg_rr"]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(scenario, *flags):
    """The summary, and the CSV's rows."""
    Path("run.yaml").write_text(scenario)
    done = cli("run", "run.yaml", "--csv", "run.csv", *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout, list(csv.DictReader(Path("run.csv").read_text().splitlines()))


def numbers_after(label, summary):
    (line,) = [line for line in summary.splitlines() if label in line]
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", line.partition(label)[2])]


@pytest.mark.parametrize("gravity", [1.62, 9.81])
def test_a_landers_pads_share_its_weight_and_the_summary_has_their_peak(gravity):
    summary, rows = run(
        f"{{duration: 4, gravity: {gravity}, rovers: [{{preset: lander, start: {{drop: 0.3}}}}]}}",
        *("--record", "run.rec"),
    )
    for leg in LEGS:
        forces = [math.hypot(*(float(row[f"{leg}.f{axis}"]) for axis in "xyz")) for row in rows]
        assert float(rows[-1][f"{leg}.fz"]) == pytest.approx(200 * gravity / 4, rel=0.005)
        peak, at_end = numbers_after(f"{leg} on terrain", summary)[3:5]
        assert [peak, at_end] == pytest.approx([max(forces), forces[-1]], abs=0.5)
    assert {row["chassis.fz"] for row in rows} == {"0"}
    assert "nan" not in summary
    assert cli("replay", "run.rec", "--csv", "again.csv").returncode == 0
    assert Path("again.csv").read_text() == Path("run.csv").read_text()


def test_a_lander_is_refused_by_the_slope_test():
    Path("lander.yaml").write_text("rovers: [{preset: lander}]")
    done = cli("slope", "lander.yaml")
    assert done.returncode == 1
    assert "rovers[0]" in done.stderr


def test_a_rover_on_its_belly_is_in_the_summary_and_adds_no_column():
    summary, rows = run("duration: 2\nrovers: [{chassis: {size: [0.3, 0.3, 0.6]}}]")
    assert len(rows[0]) == 16 + 4 * 6
    assert numbers_after("chassis on terrain", summary)[4] == pytest.approx(12 * 9.81, rel=0.005)


def test_only_a_compliant_wheel_has_a_deflection_which_is_its_load_over_its_stiffness():
    summary, rows = run(
        "duration: 3\nrovers: [{preset: cart, wheels: [{name: rl, radial_stiffness: 1.0e+4}]}]"
    )
    assert [name for name in rows[0] if name.endswith(".deflection")] == ["rl.deflection"]
    deflection = float(rows[-1]["rl.deflection"])
    assert deflection == pytest.approx(float(rows[-1]["rl.load"]) / 1e4, rel=0.01)
    assert numbers_after("deflection", summary)[0] == pytest.approx(1000 * deflection, rel=0.1)


def test_listed_loose_bodies_have_columns_and_rocks_are_only_counted():
    summary, rows = run("""
duration: 1
terrain:
  bodies:
    - {sphere: 0.1, position: [0, 1, 0.1], mass: 1, name: ball,
       velocity: [1, 0, 0], angular_velocity: [0, 10, 0]}
  rocks: {count: 300, loose: true, clear_radius: 4}
""")
    assert list(rows[0])[16 + 4 * 6 :] == [
        *("chassis.fx", "chassis.fy", "chassis.fz", "chassis.sinkage"),
        *("ball.x", "ball.y", "ball.z", "bodies_awake"),
    ]
    assert float(rows[-1]["ball.x"]) == pytest.approx(1, rel=0.02)
    assert rows[-1]["bodies_awake"] == "1"
    assert numbers_after("loose bodies:", summary)[:2] == [1, 301]
    assert numbers_after("ball", summary)[0] == pytest.approx(1, rel=0.02)


def test_loose_rocks_on_rough_ground_stay_where_they_were_laid():
    summary, _ = run("""
duration: 2
terrain: {generated: {seed: 1, size: 20, slope_deg: 8, relief: 0.2, rocks: 200, loose_rocks: true}}
rovers: [{commands: [{brake: 1}]}]
""")
    assert numbers_after("loose bodies:", summary)[:2] == [0, 200]
