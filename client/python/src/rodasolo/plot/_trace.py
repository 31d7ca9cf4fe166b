"""One rover's run as arrays, from states, a recording or a run's CSV."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rodasolo import v1
from rodasolo._client.recording_file import Moment
from rodasolo._errors import InvalidInputError
from rodasolo._spreadsheet import unescape_cell
from rodasolo._terrain import Array
from rodasolo.plot._csv import read_csv

READINGS = ("slip", "sinkage", "load", "spin", "torque")
_CHASSIS_COLUMNS = ("z", "qx", "qy", "vx", "vy", "vz")  # Read for a rover with no wheels.


@dataclass(frozen=True, eq=False)
class Trace:
    """One rover's readings over time. A row of NaN separates the segments around a jump."""

    rover: str
    rovers: list[str]  # Every rover in the run.
    wheels: list[str]
    rows: Array  # Time, x and y; then each wheel's READINGS, or with none, _CHASSIS_COLUMNS.

    def reading(self, name: str) -> Array:
        """Returns one reading, as `[time, wheel]`."""
        return self.rows[:, 3 + READINGS.index(name) :: len(READINGS)]

    def chassis(self, column: str) -> Array:
        """Returns one column of the chassis's motion, for a rover with no wheels."""
        return self.rows[:, 3 + _CHASSIS_COLUMNS.index(column)]


def trace_from_moments(moments: Iterable[Moment], rover: int | str) -> Trace:
    """Builds the trace of the rover with that index or name."""
    rows: list[list[float]] = []
    for moment in moments:
        state = moment.state
        if not rows:
            rovers = [each.name for each in state.rovers]
            index = _find(rovers, rover)
            wheels = [wheel.name for wheel in state.rovers[index].wheels]
        elif moment.jump:
            rows.append([np.nan] * len(rows[0]))
        each = state.rovers[index]
        readings = [getattr(wheel, name) for wheel in each.wheels for name in READINGS]
        readings = readings or _chassis_readings(each.chassis)
        rows.append([moment.time, each.chassis.position.x, each.chassis.position.y, *readings])
    if not rows:
        raise InvalidInputError("there are no states to plot")
    return Trace(rovers[index], rovers, wheels, np.array(rows))


def read_trace(path: Path, rover: int | str) -> Trace:
    """Reads the output of `rodasolo run --csv`. A truncated last row is ignored."""
    hint = "plot takes a recording, or the file of `rodasolo run --csv`, with its commas"
    table = read_csv(path, ["time", "rover", "x", "y"], hint, drop_partial_row=True)
    header = table[0].cells
    wheels = [name.removesuffix(".slip") for name in header if name.endswith(".slip")]

    def require(columns: Iterable[str]) -> None:
        for column in columns:
            if column not in header:
                raise InvalidInputError(f"{path}: its first line has no column {column}; {hint}")

    require(_wheel_columns(wheels))
    names = [unescape_cell(row.cells["rover"]) for row in table]
    rovers = list(dict.fromkeys(names))
    name = rovers[_find(rovers, rover)]
    table = [row for row, each in zip(table, names, strict=True) if each == name]
    # The columns of other rovers' wheels are empty in this rover's rows.
    wheels = [wheel for wheel in wheels if any(row.cells[f"{wheel}.slip"] for row in table)]
    columns = ["time", "x", "y", *(_wheel_columns(wheels) or _CHASSIS_COLUMNS)]
    require(columns)
    rows: list[list[float]] = []
    last = undone = 0.0  # s: the previous row's time, and the time undone by resets and restores.
    for row in table:
        numbers = [row.number(column) for column in columns]
        if rows and numbers[0] < last:
            undone += last - numbers[0]
            rows.append([np.nan] * len(numbers))
        last = numbers[0]
        rows.append([last + undone, *numbers[1:]])
    return Trace(name, rovers, wheels, np.array(rows))


def _chassis_readings(chassis: v1.Motion) -> list[float]:
    rotation, velocity = chassis.orientation, chassis.linear_velocity
    return [chassis.position.z, rotation.x, rotation.y, velocity.x, velocity.y, velocity.z]


def _wheel_columns(wheels: Iterable[str]) -> list[str]:
    return [f"{wheel}.{reading}" for wheel in wheels for reading in READINGS]


def _find(rovers: Sequence[str], rover: int | str) -> int:
    if isinstance(rover, str) and rover in rovers:
        return rovers.index(rover)
    if isinstance(rover, int) and -len(rovers) <= rover < len(rovers):
        return rover
    raise InvalidInputError(f"there is no rover {rover}; the run has {', '.join(rovers)}")
