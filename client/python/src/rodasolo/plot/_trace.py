"""One rover's run as arrays, from states, a recording or a run's CSV."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rodasolo._client.recording_file import Moment
from rodasolo._errors import InvalidInputError
from rodasolo._files import read_text
from rodasolo._spreadsheet import unescape_cell
from rodasolo._terrain import Array

READINGS = ("slip", "sinkage", "load", "spin", "torque")


@dataclass(frozen=True, eq=False)
class Trace:
    """One rover's readings over time. A row of NaN separates the segments around a jump."""

    rover: str
    rovers: list[str]  # Every rover in the run.
    wheels: list[str]
    rows: Array  # Time, x and y; then each wheel's READINGS.

    def reading(self, name: str) -> Array:
        """Returns one reading, as `[time, wheel]`."""
        return self.rows[:, 3 + READINGS.index(name) :: len(READINGS)]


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
        readings = (getattr(wheel, name) for wheel in each.wheels for name in READINGS)
        rows.append([moment.time, each.chassis.position.x, each.chassis.position.y, *readings])
    if not rows:
        raise InvalidInputError("there are no states to plot")
    return Trace(rovers[index], rovers, wheels, np.array(rows))


def read_trace(path: Path, rover: int | str) -> Trace:
    """Reads the output of `rodasolo run --csv`. A truncated last row is ignored."""
    text = read_text(path)
    reader = csv.reader(io.StringIO(text, newline=""))
    try:
        table = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise InvalidInputError(f"{path}:{reader.line_num}: {error}") from None
    header = [unescape_cell(name.strip()) for name in table.pop(0)[1]] if table else []
    wheels = [name.removesuffix(".slip") for name in header if name.endswith(".slip")]
    needed = [
        "time",
        "rover",
        "x",
        "y",
        *(f"{w}.{n}" for w in wheels or ["NAME"] for n in READINGS),
    ]
    if missing := [name for name in needed if name not in header]:
        raise InvalidInputError(
            f"{path}: its first line has no column {missing[0]}; plot takes a recording, or the "
            "file of `rodasolo run --csv`, with its commas"
        )
    if table and len(table[-1][1]) < len(header) and not text.endswith("\n"):
        table.pop()
    for line, row in table:
        if len(row) != len(header):
            raise InvalidInputError(f"{path}:{line}: {len(row)} cells, under {len(header)} columns")
    if not table:
        raise InvalidInputError(f"{path} has no rows to plot")

    column = {name: index for index, name in enumerate(header)}
    names = [unescape_cell(row[column["rover"]].strip()) for _, row in table]
    rovers = list(dict.fromkeys(names))
    name = rovers[_find(rovers, rover)]
    table = [entry for entry, each in zip(table, names, strict=True) if each == name]
    wheels = [w for w in wheels if any(row[column[f"{w}.slip"]].strip() for _, row in table)]
    wanted = [
        column[n] for n in ("time", "x", "y", *(f"{w}.{n}" for w in wheels for n in READINGS))
    ]
    rows: list[list[float]] = []
    last = undone = 0.0  # s: the previous row's time, and the time undone by resets and restores.
    for line, row in table:
        numbers = [_number(row[index], path, line, header[index]) for index in wanted]
        if rows and numbers[0] < last:
            undone += last - numbers[0]
            rows.append([np.nan] * len(numbers))
        last = numbers[0]
        rows.append([last + undone, *numbers[1:]])
    return Trace(name, rovers, wheels, np.array(rows))


def _number(text: str, path: Path, line: int, column: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InvalidInputError(f'{path}:{line}: {column} is "{text}"; it must be a finite number')


def _find(rovers: Sequence[str], rover: int | str) -> int:
    if isinstance(rover, str) and rover in rovers:
        return rovers.index(rover)
    if isinstance(rover, int) and -len(rovers) <= rover < len(rovers):
        return rover
    raise InvalidInputError(f"there is no rover {rover}; the run has {', '.join(rovers)}")
