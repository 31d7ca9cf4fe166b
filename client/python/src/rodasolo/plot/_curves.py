"""Draws the CSV files of `rodasolo rig` and `rodasolo slope`."""

import os
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rodasolo._errors import InvalidInputError
from rodasolo._figures import add_legend, escape_math, style_axes
from rodasolo._terrain import Array
from rodasolo.plot._csv import read_csv

Table = Mapping[str, Array]
Source = Table | str | os.PathLike[str]

# A column, its label, and its scale.
_READINGS = [
    ("drawbar", "drawbar pull, N", 1),
    ("sinkage", "sinkage, mm", 1000),
    ("torque", "torque, N·m", 1),
    ("side_force", "side force, N", 1),
]


def read_table(path: str | os.PathLike[str]) -> dict[str, Array]:
    """A CSV file as Rodasolo writes it, by column. An empty cell is NaN.

    `rodasolo calibrate --tidy` turns a laboratory's file into one.
    """
    hint = "`rodasolo calibrate RIG MEASURED --tidy OUT` converts a laboratory's file"
    rows = read_csv(path, ["slip"], hint)
    return {
        name: np.array(
            [row.number(name, finite=False) if row.cells[name] else np.nan for row in rows]
        )
        for name in rows[0].cells
    }


def plot_rig(
    curves: Mapping[str, Source],
    measured: Mapping[str, Source] | None = None,
    *,
    title: str = "",
) -> Figure:
    """Each reading against slip: rigs' runs as lines, and measurements as points.

    Args:
        curves: By label, what `rodasolo rig --csv` wrote. Each slip angle is a line of its own.
        measured: By label, tables with the same columns. Given these, it draws only the readings
            that they have.
        title: For the whole figure. Save that with its `savefig`.
    """
    lines, points = _tables(curves), _tables(measured or {})
    readings = [
        reading
        for reading in _READINGS
        if any(
            np.nan_to_num(table.get(reading[0], 0)).any() for table in (points or lines).values()
        )
    ]
    if not readings:
        raise InvalidInputError("there is no drawbar, sinkage, torque or side_force to plot")
    figure = Figure(figsize=(4.4 * len(readings) + 1.6, 3.9), layout="constrained")
    figure.suptitle(escape_math(title), fontweight="bold")
    for index, (column, label, scale) in enumerate(readings):
        axes = figure.add_subplot(1, len(readings), index + 1)
        for tables, style in [(lines, "-"), (points, "o")]:
            for color, (name, table) in enumerate(_by_angle(tables)):
                if column not in table:
                    continue
                order = np.argsort(table["slip"])
                # Measurements at several angles share the colours of the lines that they match.
                is_single = style == "o" and len(_by_angle(points)) == 1
                axes.plot(
                    100 * table["slip"][order],
                    scale * table[column][order],
                    style,
                    color="black" if is_single else f"C{color}",
                    markersize=4,
                    markerfacecolor="none",
                    label=name,
                )
        _label_axes(axes, "slip, %", label)
    drawn = list(figure.axes[0].lines)
    add_legend(figure, drawn, [line.get_label() for line in drawn], loc="outside right center")
    return figure


def plot_slope(curves: Mapping[str, Source], *, title: str = "") -> Figure:
    """The slope that a rover climbs, against its slip.

    Args:
        curves: By label, what `rodasolo slope --csv` wrote. Slopes that it failed are left out.
        title: For the whole figure.
    """
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    figure.suptitle(escape_math(title), fontweight="bold")
    axes = figure.add_subplot()
    for name, table in _tables(curves).items():
        if not {"slope_deg", "climbs"} <= table.keys():
            raise InvalidInputError(f"{name} is not from `rodasolo slope`: it has no slope_deg")
        climbs = table["climbs"] > 0
        axes.plot(100 * table["slip"][climbs], table["slope_deg"][climbs], ".-", label=name)
    _label_axes(axes, "slip, %", "slope, degrees")
    add_legend(axes, list(axes.lines), list(curves))
    return figure


def _tables(sources: Mapping[str, Source]) -> dict[str, Table]:
    return {
        name: source if isinstance(source, Mapping) else read_table(source)
        for name, source in sources.items()
    }


def _by_angle(tables: Mapping[str, Table]) -> list[tuple[str, Table]]:
    parts: list[tuple[str, Table]] = []
    for name, table in tables.items():
        angles = np.round(table.get("slip_angle_deg", np.zeros_like(table["slip"])))
        for angle in np.unique(angles):
            label = f"{name}, {angle:g}°" if np.ptp(angles) > 0 else name
            parts.append((label, {key: values[angles == angle] for key, values in table.items()}))
    return parts


def _label_axes(axes: Axes, xlabel: str, ylabel: str) -> None:
    axes.set(xlabel=xlabel, ylabel=ylabel)
    style_axes(axes)
