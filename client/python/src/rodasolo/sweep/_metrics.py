"""What is measured in each case: the table's result columns."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from rodasolo import v1
from rodasolo._client.simulation import Simulation
from rodasolo._errors import InvalidInputError

EVENTS = {
    name.removeprefix("EVENT_KIND_").lower(): kind for name, kind in v1.EventKind.items() if kind
}


class Metric(NamedTuple):
    """How a result column is labelled and scaled in plots."""

    label: str
    scale: float = 1.0  # From the table's SI to the label's unit.
    kind: type = float


METRICS = {
    "time": Metric("time run, s"),
    "distance": Metric("distance, m"),
    "x": Metric("final x, m"),
    "y": Metric("final y, m"),
    "z": Metric("final z, m"),
    "climb": Metric("climb, m"),
    "mean_speed": Metric("mean speed, m/s"),
    "mean_slip": Metric("mean slip, %", 100),
    "max_slip": Metric("greatest slip, %", 100),
    "mean_sinkage": Metric("mean sinkage, mm", 1000),
    "max_sinkage": Metric("deepest sinkage, mm", 1000),
    "max_tilt_deg": Metric("greatest tilt, °"),
    "motor_energy": Metric("motor energy, J"),
    **{name: Metric(f"{name.replace('_', ' ')}, % of cases", 100, int) for name in EVENTS},
    **{f"{name}_time": Metric(f"first {name.replace('_', ' ')}, s") for name in EVENTS},
    "guarded_steps": Metric("guarded wheel-steps", kind=int),
    "solver_misses": Metric("solver misses", kind=int),
    "inaccurate_steps": Metric("inaccurate steps", kind=int),
    "fallback_time": Metric("fallback took over, s"),
}

Row = dict[str, str | int | float | None]


@dataclass(frozen=True)
class Sampling:
    """When a case is sampled, and which events end it early."""

    start: float = 0.0  # s before which speed, slip, sinkage and tilt are not counted.
    every: float = 0.1  # s between samples.
    stop_on: tuple[str, ...] = ()  # Events of any rover.


def measure(simulation: Simulation, sampling: Sampling) -> list[Row]:
    """Runs a simulation to its end, and returns a row for each rover."""
    rate = simulation.rate
    states = simulation.run(every=max(1, round(sampling.every * rate)))
    state = next(states)
    accumulators = {rover.name: _Accumulator(rover) for rover in state.rovers}
    stops = {EVENTS[name] for name in sampling.stop_on}
    for state in states:
        for rover in state.rovers:
            accumulators[rover.name].add(rover, state.time, is_measured=state.time > sampling.start)
        if any(each.first.kind in stops for rover in state.rovers for each in rover.event_tallies):
            break
    fallback = simulation.fallback.since_step / rate if simulation.fallback else None
    return [
        accumulators[rover.name].row(rover, state.time, rate) | {"fallback_time": fallback}
        for rover in state.rovers
    ]


def check_sampling(simulation: Simulation, sampling: Sampling) -> None:
    """Rejects a case that would end before sampling starts."""
    assert simulation.scenario is not None
    if 0 < sampling.start >= (duration := simulation.scenario.duration):
        raise InvalidInputError(
            f"measure.from is {sampling.start:g} s; it must be under the duration, {duration:g} s"
        )


class _Accumulator:
    def __init__(self, rover: v1.RoverState) -> None:
        self._first_z = rover.chassis.position.z
        self._since = 0.0, rover.distance  # Time and distance at the last sample before the start.
        self._slips: list[float] = []
        self._sinkages: list[float] = []
        self._tilts: list[float] = []

    def add(self, rover: v1.RoverState, time: float, *, is_measured: bool) -> None:
        if not is_measured:
            self._since = time, rover.distance
            return
        orientation = rover.chassis.orientation
        self._tilts.append(
            math.degrees(2 * math.asin(min(math.hypot(orientation.x, orientation.y), 1)))
        )
        for wheel in rover.wheels:
            if wheel.in_contact:
                self._slips.append(abs(wheel.slip))
                self._sinkages.append(wheel.sinkage)
        if not rover.wheels:
            self._sinkages += [each.sinkage for each in rover.contacts if each.other == "terrain"]

    def row(self, rover: v1.RoverState, time: float, rate: float) -> Row:
        firsts = {each.first.kind: each.first.step / rate for each in rover.event_tallies}
        at, (since, distance) = rover.chassis.position, self._since
        return {
            "rover": rover.name,
            "time": time,
            "distance": rover.distance,
            "x": at.x,
            "y": at.y,
            "z": at.z,
            "climb": at.z - self._first_z,
            "mean_speed": (rover.distance - distance) / (time - since) if time > since else None,
            "mean_slip": _mean(self._slips),
            "max_slip": max(self._slips, default=None),
            "mean_sinkage": _mean(self._sinkages),
            "max_sinkage": max(self._sinkages, default=None),
            "max_tilt_deg": max(self._tilts, default=None),
            "motor_energy": rover.motor_energy,
            **{name: int(kind in firsts) for name, kind in EVENTS.items()},
            **{f"{name}_time": firsts.get(kind) for name, kind in EVENTS.items()},
            "guarded_steps": sum(wheel.guarded_steps for wheel in rover.wheels),
            "solver_misses": rover.solver_misses,
            "inaccurate_steps": rover.coupling.inaccurate_steps,
        }


def _mean(values: list[float]) -> float | None:
    return math.fsum(values) / len(values) if values else None
