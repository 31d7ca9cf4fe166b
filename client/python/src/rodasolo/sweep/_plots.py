"""Plots of a study's table, chosen from its axes."""

from __future__ import annotations

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from rodasolo._dialect import unit_of
from rodasolo._figures import add_legend, literal, tidy
from rodasolo._terrain import Array
from rodasolo.sweep._axes import Axis, Cell
from rodasolo.sweep._design import Design
from rodasolo.sweep._measures import EVENTS, MEASURES, Row
from rodasolo.sweep._table import Table

_USUAL = ("mean_slip", "mean_sinkage", "distance", "motor_energy")
_MOST_SERIES, _MOST_FACETS, _MOST_DRAWN, _MOST_TICKS = 10, 4, 6, 30
_PANEL = (3.9, 3.1)  # Inches.


@dataclass(frozen=True)
class _Dimension:
    """A column that results are drawn against."""

    name: str
    label: str
    values: list[Cell]  # Each once, in order.
    ordered: bool  # They are numbers on a scale.


def plot_study(study: Design, table: Table) -> dict[str, Figure]:
    """By name: results against the grid's axes, and against the random ones."""
    rows = [row for row in table.rows() if row["status"] == "ok"]
    if not (measures := _choose_measures(study, rows)):
        return {}
    grid = [each for axis in study.grid if len((each := _dimension(axis, rows)).values) > 1]
    if len({row["case"] for row in rows}) < len(rows):
        grid.append(_Dimension("rover", "rover", _distinct(rows, "rover"), ordered=False))
    # The finest scale goes along the bottom.
    grid.sort(key=lambda each: (not each.ordered, -len(each.values)))
    figures = {}
    if grid:
        figures["grid"] = _plot_grid(rows, grid, measures)
    if study.random:
        drawn = [_dimension(axis, rows) for axis in study.random if not _is_seed(axis)]
        series = next((each for each in reversed(grid) if len(each.values) <= _MOST_FACETS), None)
        figures["random"] = _plot_random(rows, drawn[:_MOST_DRAWN], series, measures)
    lost = len(study) - len({row["case"] for row in rows})
    count = f"{len(study):,} cases" + f", less {lost:,} that failed" * bool(lost)
    for figure in figures.values():
        title = textwrap.fill(f"{study.title} ({count})", int(9 * figure.get_figwidth()))
        figure.suptitle(literal(title), fontweight="bold")
    return figures


def _choose_measures(study: Design, rows: list[Row]) -> list[str]:
    """The study's own; or the events that happened, and what is not 0 throughout."""
    if study.plot:
        return list(study.plot) if rows else []
    return [name for name in (*EVENTS, *_USUAL) if any(row[name] for row in rows)]


def _is_seed(axis: Axis) -> bool:
    return axis.key is not None and axis.key.field.name == "seed"


def _distinct(rows: list[Row], name: str) -> list[Cell]:
    return list(dict.fromkeys(row[name] for row in rows))


def _dimension(axis: Axis, rows: list[Row]) -> _Dimension:
    values: list[Any] = [level.label for level in axis.levels] or _distinct(rows, axis.name)
    ordered = not isinstance(values[0], str) and not _is_seed(axis)
    unit = unit_of(axis.key.field) if axis.key and ordered else ""
    label = axis.name if len(axis.name) < 36 else axis.name.replace(".", ".\n", 1)
    label += f", {unit}" if unit and unit != "degrees" else ""
    values = sorted(set(values)) if ordered else list(dict.fromkeys(values))
    return _Dimension(axis.name, literal(label), values, ordered)


def _short(value: Cell) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 40 else f"{text[:19]}…{text[-20:]}"


def _groups(rows: list[Row], by: _Dimension | None) -> list[list[Row]]:
    if by is None:
        return [rows]
    groups = defaultdict(list)
    for row in rows:
        groups[row[by.name]].append(row)
    return [groups[value] for value in by.values]


def _numbers(rows: list[Row], measure: str) -> Array:
    return np.array([row[measure] for row in rows if row[measure] is not None], float)


def _spread(rows: list[Row], measure: str) -> Array:
    """The mean, and a band: for a share, Wilson's 95% interval; else the middle 90% of cases."""
    numbers = _numbers(rows, measure)
    if not (n := len(numbers)):
        return np.full(3, np.nan)
    mean = numbers.mean()
    if measure in EVENTS and n > 1:
        z2 = 1.96**2
        reach = math.sqrt(z2 * n * mean * (1 - mean) + z2**2 / 4)
        band = (n * mean + z2 / 2 + np.array([-reach, reach])) / (n + z2)
    else:
        band = np.percentile(numbers, [5, 95])
    return np.array([mean, *band], np.float64) * MEASURES[measure].scale


def _panels(rows: int, columns: int) -> tuple[Figure, Any]:
    size = max(_PANEL[0] * columns, 6.5), _PANEL[1] * rows + 1.1
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def _colour(index: int, series: _Dimension | None) -> Any:
    if series and series.ordered:
        return colormaps["viridis"](0.85 * index / (len(series.values) - 1))
    return f"C{index}"


def _name_ticks(axis: Any, dimension: _Dimension, *, slant: bool) -> None:
    places = range(0, len(dimension.values), math.ceil(len(dimension.values) / _MOST_TICKS))
    names = [literal(_short(dimension.values[place])) for place in places]
    crowded = slant and len(names) * max(map(len, names)) > 36
    style = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(places, names, **style)


def _draw_spreads(axes: Axes, x: Any, spreads: Array, colour: Any, *, joined: bool) -> None:
    mean, low, high = spreads.T
    axes.plot(x, mean, "o-" if joined else "o", color=colour, markersize=3.5 if joined else 6)
    if joined:
        axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
    else:
        axes.vlines(x, low, high, color=colour, alpha=0.6)


def _beside(index: int, count: int) -> float:
    """How far a series stands from its tick, so that it hides no other."""
    return (index - (count - 1) / 2) * min(0.15, 0.7 / count)


def _finish(axes: Axes, x: _Dimension, measure: str) -> None:
    tidy(axes)
    axes.set(xlabel=x.label, ylabel=MEASURES[measure].label)
    values: list[Any] = x.values
    if not x.ordered:
        _name_ticks(axes.xaxis, x, slant=True)
        axes.set_xlim(-0.5, len(values) - 0.5)
    elif 0 < 50 * values[0] <= values[-1] and np.median(values) < values[-1] / 4:
        axes.set_xscale("log")
    if measure in EVENTS:
        axes.set_ylim(-3, 103)


def _add_key(figure: Figure, series: _Dimension | None, note: str) -> None:
    if series:
        names = [_short(value) for value in series.values]
        marks = [Line2D([], [], marker="o", color=_colour(n, series)) for n in range(len(names))]
        across = max(1, int(9 * figure.get_figwidth()) // (max(map(len, names)) + 6))
        title = series.label.replace("\n", "") + f" ({note})" * bool(note)
        add_legend(figure, marks, names, title=title, loc="outside lower center", ncols=across)
    elif note:
        figure.supxlabel(note, fontsize="medium")


def _bands(measures: Sequence[str]) -> str:
    notes = []
    if set(measures) & set(EVENTS):
        notes.append("shares with their 95% interval")
    if set(measures) - set(EVENTS):
        notes.append("means with the middle 90% of cases")
    return ";\n".join(notes)


def _plot_grid(rows: list[Row], grid: list[_Dimension], measures: list[str]) -> Figure:
    x, *others = grid
    second = others.pop(0) if others else None
    is_map = second is not None and len(second.values) > _MOST_SERIES
    facet = next((each for each in others if len(each.values) <= _MOST_FACETS), None)
    across = len(measures) if facet or len(measures) <= 3 else math.ceil(len(measures) / 2)
    facets = _groups(rows, facet)
    figure, panels = _panels(len(facets) * math.ceil(len(measures) / across), across)
    for index, axes in enumerate(panels.flat):
        row, column = divmod(index, len(measures))
        if row >= len(facets):
            axes.remove()
            continue
        measure, lines = measures[column], _groups(facets[row], second)
        spreads = np.array([[_spread(at, measure) for at in _groups(line, x)] for line in lines])
        if second and is_map:
            _draw_map(axes, x, second, spreads[..., 0], measure, _numbers(rows, measure))
        else:
            for n, spread in enumerate(spreads):
                places = (
                    x.values if x.ordered else np.arange(len(x.values)) + _beside(n, len(lines))
                )
                _draw_spreads(axes, places, spread, _colour(n, second), joined=x.ordered)
            if row:
                axes.sharey(panels[0, column])
            _finish(axes, x, measure)
        if facet:
            name = literal(_short(facet.values[row]))
            axes.set_title(f"{facet.label}: {name}", fontsize="medium")
    shown = [each.name for each in (x, second, facet) if each]
    pooled = len({tuple(row[name] for name in shown) for row in rows}) < len(rows)
    note = ("means" if is_map else _bands(measures)) if pooled else ""
    _add_key(figure, None if is_map else second, note)
    return figure


def _draw_map(
    axes: Axes, x: _Dimension, y: _Dimension, means: Array, measure: str, every: Array
) -> None:
    xs, ys = (np.array(each.values if each.ordered else range(len(each.values))) for each in (x, y))
    low, high = MEASURES[measure].scale * np.percentile(every if len(every) else [0], [0, 100])
    mesh = axes.pcolormesh(xs, ys, means, shading="nearest", vmin=low, vmax=high)
    axes.figure.colorbar(mesh, ax=axes, label=MEASURES[measure].label)
    axes.set(xlabel=x.label, ylabel=y.label)
    for axis, dimension in [(axes.xaxis, x), (axes.yaxis, y)]:
        if not dimension.ordered:
            _name_ticks(axis, dimension, slant=dimension is x)


def _plot_random(
    rows: list[Row], drawn: list[_Dimension], series: _Dimension | None, measures: list[str]
) -> Figure:
    """A row for each measure: its distribution, then how it follows each key."""
    if drawn:
        figure, panels = _panels(len(measures), 1 + len(drawn))
    else:
        figure, panels = _panels(1, len(measures))
        panels = panels.T
    groups = _groups(rows, series)
    for measure, (first, *rest) in zip(measures, panels, strict=True):
        _draw_distribution(first, groups, series, measure)
        for axes, x in zip(rest, drawn, strict=True):
            for index, group in enumerate(groups):
                shift, colour = _beside(index, len(groups)), _colour(index, series)
                _draw_against(axes, group, x, measure, colour, shift)
            _finish(axes, x, measure)
    _add_key(figure, series, _bands([each for each in measures if each in EVENTS]))
    return figure


def _draw_distribution(
    axes: Axes, groups: list[list[Row]], series: _Dimension | None, measure: str
) -> None:
    if measure in EVENTS:
        for index, group in enumerate(groups):
            spread = _spread(group, measure)
            _draw_spreads(axes, [index], spread[None], _colour(index, series), joined=False)
            if group:
                words = f"  {spread[0]:.3g}%"
                axes.annotate(words, (index, spread[0]), va="center")
        _finish(axes, series or _Dimension("", "", ["all cases"], ordered=False), measure)
        axes.set_xlim(-0.5, len(groups) - 0.25)
        if series and series.ordered:
            axes.set_xscale("linear")
            _name_ticks(axes.xaxis, series, slant=True)
        return
    numbers = [MEASURES[measure].scale * _numbers(group, measure) for group in groups]
    every = np.concatenate(numbers)
    # Rounded, since values that differ only in their last bits cannot be cut into bins.
    ends = np.percentile(every if len(every) else [0], [0, 100]).astype(np.float32).astype(float)
    edges = np.histogram_bin_edges(ends, min(30, 3 + math.isqrt(len(every) // len(groups))))
    for index, each in enumerate(numbers):
        counts = np.histogram(each.clip(edges[0], edges[-1]), edges)[0]
        axes.stairs(counts, edges, color=_colour(index, series), fill=True, alpha=0.2)
        axes.stairs(counts, edges, color=_colour(index, series))
    axes.set(xlabel=MEASURES[measure].label, ylabel="cases")
    tidy(axes)


def _draw_against(
    axes: Axes, rows: list[Row], x: _Dimension, measure: str, colour: Any, shift: float
) -> None:
    if not (rows := [row for row in rows if row[measure] is not None]):
        return
    if not x.ordered:
        spreads = np.array([_spread(group, measure) for group in _groups(rows, x)])
        _draw_spreads(axes, np.arange(len(x.values)) + shift, spreads, colour, joined=False)
    elif measure in EVENTS:
        groups = _groups(rows, x)
        if len(groups) > _MOST_SERIES:  # Bins with equal numbers of cases.
            rising = [row for group in groups for row in group]
            bins = min(8, max(3, len(rows) // 20))
            cuts = [len(rows) * n // bins for n in range(bins + 1)]
            groups = [rising[cuts[n] : cuts[n + 1]] for n in range(bins)]
        places = [_numbers(group, x.name).mean() for group in groups if group]
        spreads = np.array([_spread(group, measure) for group in groups if group])
        _draw_spreads(axes, places, spreads, colour, joined=True)
    else:
        numbers = MEASURES[measure].scale * _numbers(rows, measure)
        axes.scatter(_numbers(rows, x.name), numbers, 10, color=colour, alpha=0.6, linewidths=0)
