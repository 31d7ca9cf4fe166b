"""The adapter in a process of its own, under a real server."""

import math
import subprocess
from statistics import fmean

import numpy as np
import pytest
from chrono_runs import ROVERS
from pytest import approx
from scm_process import COMMAND, EXAMPLE, scm_process
from support import LONG_TIMEOUTS, WAIT_TIMEOUT, cli, remote

import rodasolo

ROVER = ROVERS["100kg"]
# These tests are of the adapter, so they use the coupling that changes none of its forces.
EXPLICIT = {"rate": 500, "coupling": "explicit"}


def drive(simulation):
    """Each rover's means over the second of two seconds, and how far it has gone."""
    simulation.step(500, wheel_speed=2)
    states = [simulation.step(5) for _ in range(100)]
    return [
        {
            "sinkage": fmean(wheel.sinkage for rover in history for wheel in rover.wheels),
            "torque": fmean(wheel.torque for rover in history for wheel in rover.wheels),
            "distance": history[-1].distance,
        }
        for history in zip(*(state.rovers for state in states), strict=True)
    ]


def create(server, solver, terrain=None, rovers=(ROVER,)):
    scenario = {**EXPLICIT, "soil": remote(solver), "rovers": list(rovers)}
    return server.create({**scenario, "terrain": terrain or {}})


def ramp(slope_x, slope_y, corner=(-2.013, -1.707)):
    """A heightfield of a plane through the origin. It is neither centred nor square."""
    x, y = corner[0] + 0.5 * np.arange(13), corner[1] + 0.4 * np.arange(10)
    heights = slope_x * x[None, :] + slope_y * y[:, None]
    return {
        "heightfield": {
            "heights": heights.ravel().tolist(),
            "columns": len(x),
            "cell": [0.5, 0.4],
            "corner": [*corner, 0],
        }
    }


@pytest.mark.parametrize("slope_deg", [0, 10])
def test_a_heightfield_of_a_plane_drives_as_that_plane(server, scm, slope_deg):
    with create(server, scm, {"plane": {"slope_deg": slope_deg}}) as simulation:
        [on_plane] = drive(simulation)
    with create(server, scm, ramp(math.tan(math.radians(slope_deg)), 0)) as simulation:
        [on_heightfield] = drive(simulation)
    # On a heightfield SCM's rays are upright, and a node bears only on its area as seen from above.
    assert on_heightfield == approx(on_plane, rel=0.05 if slope_deg else 0.01)


def test_the_soil_lies_on_a_heightfield_that_leans_both_ways(server, scm):
    with create(server, scm) as simulation:
        level = fmean(w.sinkage for w in simulation.step(500, wheel_speed=0).rovers[0].wheels)
    with create(server, scm, ramp(0.04, -0.06), [{**ROVER, "start": {"x": 2, "y": 0.5}}]) as tilted:
        sinkages = [wheel.sinkage for wheel in tilted.step(500, wheel_speed=0).rovers[0].wheels]
    assert sinkages == approx([level] * 4, abs=0.004)


@pytest.mark.parametrize("ray_cast", ["patch", "stock"])
def test_each_of_two_rovers_drives_as_it_does_alone(server, ray_cast):
    rovers = [ROVER, {"preset": "viper", "start": {"y": 2}}]
    with scm_process("--cell", "0.04", "--ray-cast", ray_cast) as solver:
        with create(server, solver, rovers=rovers) as simulation:
            together = drive(simulation)
        for rover, figures in zip(rovers, together, strict=True):
            with create(server, solver, rovers=[rover]) as simulation:
                assert drive(simulation) == [approx(figures, rel=0.01)]


def test_a_rover_that_follows_another_runs_in_its_ruts(server, scm):
    with create(server, scm, rovers=[ROVER, {**ROVER, "start": {"x": -1.6}}]) as simulation:
        simulation.step(750, wheel_speed=2)
        leader, follower = drive(simulation)
    # Only the leader's front wheels do the work of pressing fresh soil.
    assert follower["torque"] < 0.8 * leader["torque"]


@pytest.mark.parametrize(
    "terrain",
    [{}, {"plane": {"slope_deg": -20}}, ramp(0.1, -0.05)],
    ids=["level", "plane", "heightfield"],
)
def test_ruts_are_as_deep_as_the_wheels_sank_and_only_where_they_ran(server, scm, terrain):
    with create(server, scm, terrain) as simulation:
        assert not simulation.deformation().patches
        simulation.step(300, wheel_speed=2)
        early = set(simulation.deformation().patches)
        rear = [simulation.step(20).rovers[0].wheels[2] for _ in range(20)]
        simulation.step(400)
        ruts, surface = simulation.deformation(), simulation.terrain()
        assert set(ruts.patches) > early
        hubs = np.array([rodasolo.Vec3.of(wheel.hub.position) for wheel in rear])
        x, y = hubs[:, 0], hubs[:, 1]
        rise = (surface.height(x + 1e-3, y) - surface.height(x, y)).mean() / 1e-3
        vertical_depth = fmean(wheel.sinkage for wheel in rear) * math.hypot(1, rise)
        assert -ruts.offset(x, y).mean() == approx(vertical_depth, abs=0.001)
        assert not ruts.offset(x, y - 0.41).any()
        simulation.reset()
        assert not simulation.deformation().patches


def test_slip_is_that_of_the_rim_for_a_wheel_with_grousers(server, scm):
    with create(server, scm, {"plane": {"slope_deg": 10}}, [{"preset": "viper"}]) as simulation:
        simulation.step(750, wheel_speed=2)
        wheels = [wheel for _ in range(50) for wheel in simulation.step(5).rovers[0].wheels]
    speed = fmean(rodasolo.Vec3.of(wheel.hub.linear_velocity).norm() for wheel in wheels)
    # Measured at the tips of VIPER's grousers, it would be higher by about 0.08.
    assert fmean(wheel.slip for wheel in wheels) == approx(1 - speed / (2 * 0.25), abs=0.015)


def test_it_dials_in_under_a_name(server):
    with scm_process("--connect", server.address, "--name", "chrono"):
        scenario = {**EXPLICIT, "soil": {"remote": {"name": "chrono", **LONG_TIMEOUTS}}}
        with server.create({**scenario, "rovers": [ROVER]}) as simulation:
            simulation.step(500, wheel_speed=0)
            loads = [sum(w.load for w in simulation.step().rovers[0].wheels) for _ in range(250)]
    assert fmean(loads) == approx(100 * 9.81, rel=0.02)


def test_the_example_scenario_runs(scm, tmp_path):
    scenario = tmp_path / "rovers.yaml"
    scenario.write_text(
        (EXAMPLE / "rovers.yaml").read_text().replace("127.0.0.1:50061", scm.address)
    )
    result = cli("run", scenario)
    assert result.returncode == 0, result.stderr
    assert "viper" in result.stdout
    assert "curiosity" in result.stdout
    assert not result.stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--cell", "0"], "cell"),
        (["--kphi", "nan"], "kphi"),
        (["--damping", "inf"], "damping"),
        (["--friction-angle-deg", "90"], "friction_angle_deg"),
        (["--kphi", "5e7"], "elastic_stiffness"),
        (["--ray-cast", "exact"], "ray_cast"),
        (["--wheel", "square"], "wheel"),
        (["--cohesion", "much"], "--cohesion"),
    ],
)
def test_a_bad_option_is_refused_by_name(flags, words):
    command = [*COMMAND, "--listen", "127.0.0.1:0", *flags]
    result = subprocess.run(
        command, capture_output=True, text=True, timeout=WAIT_TIMEOUT, check=False
    )
    assert result.returncode != 0
    assert words in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_a_heightfield_too_large_for_the_grid_is_refused_with_the_remedy(server, scm):
    vast = {"heightfield": {"heights": [0] * 4, "columns": 2, "cell": [1000, 1000]}}
    with pytest.raises(rodasolo.RodasoloError, match="--cell"):
        create(server, scm, vast)


def test_a_snapshot_is_refused_since_chrono_cannot_export_its_nodes(server, scm):
    with create(server, scm) as simulation:
        simulation.step(10)
        with pytest.raises(rodasolo.RodasoloError, match="SaveSoil"):
            simulation.snapshot()
