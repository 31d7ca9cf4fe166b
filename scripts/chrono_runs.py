"""The manoeuvres of the accuracy comparison on Chrono's SCM, and what is measured in each."""

import csv
import functools
import io
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import rodasolo
from rodasolo import Quaternion, Simulation, v1

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples" / "chrono"))
from scm import Scm
from scm_options import ScmOptions

ROVERS: dict[str, dict[str, Any]] = {
    "100kg": {
        "chassis": {"mass": 80, "inertia": [5, 8, 11]},
        "every_wheel": {"radius": 0.25, "width": 0.2, "mass": 5},
        "wheels": [{"position": [x, y, -0.1]} for x in (0.5, -0.5) for y in (0.41, -0.41)],
    },
    "viper": {"preset": "viper"},
    "curiosity": {"preset": "curiosity"},
}
RIG_LOAD, RIG_SPEED = 245.0, 0.5  # N, m/s.

Figures = dict[str, float]


@dataclass(frozen=True)
class Case:
    """One manoeuvre on one soil. The rig has a slip, in place of a rover and a slope."""

    manoeuvre: str
    cell: float
    rover: str = ""
    slope_deg: float = 0
    slip: float = 0
    ray_cast: str = "patch"
    wheel: str = "cylinder"

    @property
    def name(self) -> str:
        """Such as "drive-viper-2cm-10deg" or "rig-4cm-mesh-slip0.2"."""
        grid = f"{100 * self.cell:g}cm" + ("-stock" if self.ray_cast == "stock" else "")
        grid += "-mesh" if self.wheel == "mesh" else ""
        if self.manoeuvre == "rig":
            return f"rig-{grid}-slip{self.slip:g}"
        return f"{self.manoeuvre}-{self.rover}-{grid}-{self.slope_deg:g}deg"


@dataclass
class _QueryCounter:
    queries: int = 0


class _CountingScm(Scm):
    def __init__(self, options: ScmOptions, counter: _QueryCounter) -> None:
        super().__init__(options)
        self._counter = counter

    def contacts_with_bodies(
        self, wheels: Sequence[rodasolo.Wheel], bodies: Sequence[rodasolo.Collider]
    ) -> tuple[list[rodasolo.Contact | None], list[rodasolo.Contact | None]]:
        self._counter.queries += 1
        return super().contacts_with_bodies(wheels, bodies)


def measure(server: rodasolo.Client, case: Case, *, reference: bool) -> Figures:
    """Runs a case at 60 Hz with the default coupling, or as its reference at 1 kHz."""
    rate = 1000 if reference else 60
    with _serve(case) as (soil, counter):
        if case.manoeuvre == "rig":
            return _rig(soil, case.slip, rate)
        drop = 0.1 if case.manoeuvre == "landing" else 0
        scenario = {
            "rate": rate,
            **({"coupling": "explicit"} if reference else {}),
            "terrain": {"plane": {"slope_deg": case.slope_deg}},
            "soil": soil,
            "rovers": [{**ROVERS[case.rover], "start": {"drop": drop}}],
        }
        with server.create(scenario) as simulation:
            figures = _MANOEUVRES[case.manoeuvre](simulation)
            end = simulation.state()
        inaccurate = end.rovers[0].coupling.inaccurate_steps
        return {**figures, "queries": counter.queries / end.step, "inaccurate_steps": inaccurate}


@contextmanager
def _serve(case: Case) -> Iterator[tuple[dict[str, Any], _QueryCounter]]:
    counter, options = (
        _QueryCounter(),
        ScmOptions(cell=case.cell, ray_cast=case.ray_cast, wheel=case.wheel),
    )
    with rodasolo.SoilSolver(functools.partial(_CountingScm, options, counter)) as solver:
        yield {"remote": {"address": solver.address}}, counter


def landing(simulation: Simulation) -> Figures:
    """The wheels' mean sinkage, 1 s after the drop."""
    wheels = simulation.step(round(simulation.rate), wheel_speed=0).rovers[0].wheels
    return {"sinkage": fmean(wheel.sinkage for wheel in wheels)}


def drive(simulation: Simulation) -> Figures:
    """After 0.5 s at rest, a ramp to 2 rad/s in 0.5 s, and 5 s more. The last 3 s are averaged."""
    half_second = round(simulation.rate / 2)
    simulation.step(half_second, wheel_speed=0)
    for step in range(half_second):  # The middle of each step gives every rate the same angle.
        simulation.step(wheel_speed=2 * (step + 0.5) / half_second)
    simulation.step(4 * half_second, wheel_speed=2)
    rovers = [simulation.step().rovers[0] for _ in range(6 * half_second)]
    wheels = [wheel for rover in rovers for wheel in rover.wheels]
    return {
        "sinkage": fmean(wheel.sinkage for wheel in wheels),
        "torque": fmean(wheel.torque for wheel in wheels),
        "distance": rovers[-1].distance,
    }


def skid_turn(simulation: Simulation) -> Figures:
    """After 0.5 s at rest, 4 s with straight wheels at 1 rad/s on the left and 2.5 on the right."""
    half_second = round(simulation.rate / 2)
    rover = simulation.step(half_second, wheel_speed=0).rovers[0]
    centre = rover.chassis.position.y
    wheels = [
        {"name": wheel.name, "wheel_speed": 1 if wheel.hub.position.y > centre else 2.5}
        for wheel in rover.wheels
    ]
    yaw = 0.0
    for _ in range(8):  # In parts, so that the angle does not wrap.
        heading = _heading(rover)
        rover = simulation.step(half_second, wheel_speed=0, wheels=wheels).rovers[0]
        yaw += math.remainder(_heading(rover) - heading, math.tau)
    return {"yaw": yaw}


def _heading(rover: v1.RoverState) -> float:
    forward = Quaternion.of(rover.chassis.orientation).rotate((1, 0, 0))
    return math.atan2(forward.y, forward.x)


def _rig(soil: dict[str, Any], slip: float, rate: int) -> Figures:
    # The grid's ripple never averages out to the default tolerance.
    rig = {"soil": soil, "load": RIG_LOAD, "speed": RIG_SPEED, "slips": [slip], "tolerance": 0.005}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rig.json")
        file.write_text(json.dumps({**rig, "rate": rate}))
        command = [str(rodasolo.find_binary()), "rig", str(file), "--csv", "-"]
        table = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    [row] = csv.DictReader(io.StringIO(table))
    return {"pull": float(row["drawbar"])}


_MANOEUVRES: dict[str, Callable[[Simulation], Figures]] = {
    "landing": landing,
    "drive": drive,
    "turn": skid_turn,
}
