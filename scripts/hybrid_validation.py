"""Makes the plots and prints the figures of docs/hybrid.md that are too slow for the tests.

Usage: hybrid_validation.py [STUDY...], where the studies are some of: continuum, drive, digging,
gravity, wheels, fit, resolution. `wheels` and `fit` read the wheel tests in ../shared/data.
"""

import csv
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from validation import IMAGES, run, table_of

import rodasolo

LOOSE_SAND = {"hybrid": {"cohesion": 0, "friction_angle_deg": 32}}
RADIUS, TIP, TRACK = 0.25, 0.275, 1.2


def wagon(soil: dict[str, Any], **world: Any) -> dict[str, Any]:
    """A scenario with a rover of 100 kg on four grousered wheels."""
    wheel = {"radius": RADIUS, "width": 0.2, "grousers": {"count": 24, "height": TIP - RADIUS}}
    wheel |= {"spin_inertia": 0.6, "max_torque": 150}
    wheel |= {"suspension": {"frequency": 1.5, "damping_ratio": 0.7}}
    rover = {
        "chassis": {"mass": 100, "size": [1.2, 0.8, 0.3]},
        "every_wheel": wheel,
        "wheels": [
            {"name": end + side, "position": [x, y * TRACK / 2, -0.25]}
            for end, x in (("f", 0.6), ("r", -0.6))
            for side, y in (("l", 1), ("r", -1))
        ],
    }
    return {"soil": soil, "rovers": [rover], **world}


def run_tests(pattern: str) -> list[list[str]]:
    """Runs some of the C++ tests, disabled ones included, and returns their lines as CSV rows."""
    program = Path(rodasolo.find_binary()).with_name("sph_test")
    line = [str(program), f"--gtest_filter={pattern}", "--gtest_also_run_disabled_tests"]
    output = subprocess.run(line, capture_output=True, text=True, check=False).stdout
    print(output)
    return list(csv.reader(output.splitlines()))


def continuum() -> None:
    """The bed, the slopes and the columns."""
    run_tests("HybridBed*:HybridSlope*:HybridColumn*")


def drive() -> None:
    """The soil that is gained or lost over 20 m, against that which the wheels have moved."""
    with rodasolo.launch() as server:
        simulation = server.create(wagon(LOOSE_SAND))
        while simulation.step(60, wheel_speed=4).rovers[0].distance < 20:
            pass
        patches = simulation.deformation().patches.values()
        volumes = np.concatenate([p.offsets.ravel() * np.prod(p.cell) for p in patches])
        dug, heaped = -volumes[volumes < 0].sum(), volumes[volumes > 0].sum()
        print(f"20 m: {dug:.6f} m³ dug, {heaped:.6f} m³ heaped, {heaped / dug - 1:+.4%}")


def draw_section(axes: Axes, simulation: rodasolo.Simulation, y: float, title: str) -> None:
    """The particles, the surface and the wheels, near a line along x."""
    ruts, rover = simulation.deformation(), simulation.state().rovers[0]
    at, speeds = ruts.particles.positions, ruts.particles.speeds
    assert speeds is not None
    near = abs(at[:, 1] - y) < 0.06
    turn = np.linspace(0, 2 * np.pi, 100)
    hubs = [wheel.hub.position for wheel in rover.wheels[::2]]
    for hub in hubs:
        axes.plot(hub.x + RADIUS * np.cos(turn), hub.z + RADIUS * np.sin(turn), "k", linewidth=1)
    along = np.arange(hubs[-1].x - 1.2, hubs[0].x + 0.5, 0.02)
    heights = np.array([ruts.height(x, y) for x in along])
    axes.fill_between(along, heights.min() - 0.15, heights, color="tan", alpha=0.5, linewidth=0)
    level = heights - [ruts.offset(x, y) for x in along]
    axes.plot(along, level, "k:", linewidth=0.8)
    axes.scatter(at[near, 0], at[near, 2], c=speeds[near], s=9, vmin=0, vmax=2, cmap="viridis")
    axes.set(title=title, aspect=1, xlim=along[[0, -1]], xlabel="x, m")


def digging() -> None:
    """One wheel spins, while the other three are braked."""
    scenario = wagon(LOOSE_SAND)
    figure = Figure((11, 3.2), layout="constrained")
    with rodasolo.launch() as server:
        simulation = server.create(scenario)
        simulation.step(60, brake=1)
        spin = [{"name": "fl", "wheel_speed": 8, "brake": 0}]
        for axes, steps in zip(figure.subplots(1, 2), (20, 40), strict=True):
            state = simulation.step(steps, brake=1, wheels=spin)
            sinkage = state.rovers[0].wheels[0].sinkage
            title = f"After {state.time - 1:.1f} s: sinkage {1000 * sinkage:.0f} mm"
            print(title)
            draw_section(axes, simulation, TRACK / 2, title)
            axes.set(xlim=(-0.35, 1.15))
    figure.savefig(IMAGES / "hybrid-digging.png", dpi=90)


def gravity() -> None:
    """One rover climbs one slope, on the Earth and on the Moon."""
    figure = Figure((11, 3.6), layout="constrained")
    with rodasolo.launch() as server:
        for axes, body in zip(figure.subplots(1, 2), ("earth", "moon"), strict=True):
            terrain = {"plane": {"slope_deg": 12}}
            simulation = server.create(wagon(LOOSE_SAND, gravity=body, terrain=terrain))
            simulation.step(90, brake=1)
            simulation.step(480, wheel_speed=1)
            wheels = [w for _ in range(120) for w in simulation.step().rovers[0].wheels]
            slip, sinkage = np.mean([(w.slip, w.sinkage) for w in wheels], axis=0)
            title = f"{body.title()}: slip {slip:.2f}, sinkage {1000 * sinkage:.0f} mm"
            print(title)
            draw_section(axes, simulation, TRACK / 2, title)
    figure.savefig(IMAGES / "hybrid-gravity.png", dpi=90)


def plot_wheels(rows: list[list[str]]) -> None:
    """One panel for each set, from the rows that the tests of measured wheels print."""
    errors = {row[1]: row[2] for row in rows if row[:1] == ["error"] and row[1] != "mean"}
    if not errors:
        sys.exit("the wheel tests are not in ../shared/data/wheel-tests, or the run failed")
    figure = Figure((10, 7.5), layout="constrained")
    panels = figure.subplots(3, 3, sharex=True, sharey=True)
    for axes, (name, error) in zip(panels.flat, errors.items(), strict=True):
        simulated, measured = (
            np.array([row[2:5] for row in rows if row[:2] == [kind, name]], dtype=float)
            for kind in ("simulated", "measured")
        )
        for index, load in enumerate(np.unique(simulated[:, 0])):
            color = f"C{index}"
            axes.plot(*measured[measured[:, 0] == load, 1:].T, "o", color=color, markersize=4)
            axes.plot(*simulated[simulated[:, 0] == load, 1:].T, color=color, label=f"{load:g} N")
        axes.set(title=f"{name}: RMS error {error}")
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    figure.supxlabel("slip; dots are measured, and lines simulated")
    figure.supylabel("drawbar pull over load")
    figure.savefig(IMAGES / "hybrid-wheels.png", dpi=80)


def wheels() -> None:
    """The measured wheels, with the default interface ratio."""
    plot_wheels(run_tests("HybridMeasured.*AtThePublishedSpeeds"))


def fit() -> None:
    """The fit of that ratio, with each laboratory left out in turn."""
    run_tests("HybridMeasured.*LeftOut")


def resolution() -> None:
    """NASA's wheel in loose GRC-3 as the spacing gets finer, and as the soil gets stiffer."""
    sand = {"friction_angle_deg": 37.8, "density": 1627, "cohesion": 0}
    wheel = {"radius": 0.225, "width": 0.2, "grousers": {"count": 24, "height": 0.025}}
    load = 171.7
    settings = {"wheel": wheel, "load": load, "speed": 0.2, "slips": [0.1, 0.4], "max_distance": 6}
    for keys in ({}, {"spacing": 0.025}, {"spacing": 0.2 / 12}, {"stiffness": 1.2e6}):
        rig = settings | {"soil": {"hybrid": sand | keys}}
        rows = table_of(run("rig", rig, "--csv", "-"))
        readings = zip(rows["slip"], rows["drawbar"] / load, 1000 * rows["sinkage"], strict=True)
        for slip, pull, sinkage in readings:
            print(f"{keys}, slip {slip:g}: pull {pull:.2f}, sinkage {sinkage:.0f} mm")


STUDIES = {
    study.__name__: study for study in (continuum, drive, digging, gravity, wheels, fit, resolution)
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(STUDIES):
        sys.exit(__doc__)
    for name in sys.argv[1:] or STUDIES:
        STUDIES[name]()
