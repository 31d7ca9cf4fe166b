"""Plots a study's table, choosing the layout from its axes."""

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
from rodasolo._figures import add_legend, escape_math, style_axes
from rodasolo._terrain import Array
from rodasolo.sweep._axes import Axis, Cell
from rodasolo.sweep._design import Design
from rodasolo.sweep._metrics import EVENTS, METRICS, Row
from rodasolo.sweep._table import Table

_DEFAULT_METRICS = ("mean_slip", "mean_sinkage", "distance", "motor_energy")
_MAX_SERIES, _MAX_FACETS, _MAX_RANDOM_AXES, _MAX_TICKS = 10, 4, 6, 30
_PANEL = (3.9, 3.1)  # Inches.


@dataclass(frozen=True)
class _Dimension:
    """A column that results are drawn against."""

    name: str
    label: str
    values: list[Cell]  # Each once, in order.
    ordered: bool  # They are numbers on a scale.


def plot_study(study: Design, table: Table) -> dict[str, Figure]:
    """Returns figures by name: results against the grid axes, and against the random axes."""
    rows = [row for row in table.rows() if row["status"] == "ok"]
    if not (metrics := _choose_metrics(study, rows)):
        return {}
    grid = [each for axis in study.grid if len((each := _dimension(axis, rows)).values) > 1]
    if len({row["case"] for row in rows}) < len(rows):
        grid.append(_Dimension("rover", "rover", _distinct(rows, "rover"), ordered=False))
    # The numeric axis with the most values becomes the x axis.
    grid.sort(key=lambda each: (not each.ordered, -len(each.values)))
    figures = {}
    if grid:
        figures["grid"] = _plot_grid(rows, grid, metrics)
    if study.random:
        random_axes = [_dimension(axis, rows) for axis in study.random if not _is_seed(axis)]
        series = next((each for each in reversed(grid) if len(each.values) <= _MAX_FACETS), None)
        figures["random"] = _plot_random(rows, random_axes[:_MAX_RANDOM_AXES], series, metrics)
    failed_count = len(study) - len({row["case"] for row in rows})
    count = f"{len(study):,} cases" + f", of which {failed_count:,} failed" * bool(failed_count)
    for figure in figures.values():
        title = textwrap.fill(f"{study.title} ({count})", int(9 * figure.get_figwidth()))
        figure.suptitle(escape_math(title), fontweight="bold")
    return figures


def _choose_metrics(study: Design, rows: list[Row]) -> list[str]:
    """Returns the study's `plot` list, or else the events and usual metrics that are not all 0."""
    if study.plot:
        return list(study.plot) if rows else []
    return [name for name in (*EVENTS, *_DEFAULT_METRICS) if any(row[name] for row in rows)]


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
    return _Dimension(axis.name, escape_math(label), values, ordered)


def _abbreviate(value: Cell) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 40 else f"{text[:19]}…{text[-20:]}"


def _groups(rows: list[Row], by: _Dimension | None) -> list[list[Row]]:
    if by is None:
        return [rows]
    groups = defaultdict(list)
    for row in rows:
        groups[row[by.name]].append(row)
    return [groups[value] for value in by.values]


def _numbers(rows: list[Row], metric: str) -> Array:
    return np.array([row[metric] for row in rows if row[metric] is not None], float)


def _mean_and_band(rows: list[Row], metric: str) -> Array:
    """Returns the mean and a band: Wilson's 95% interval for events, or percentiles 5 to 95."""
    numbers = _numbers(rows, metric)
    if not (n := len(numbers)):
        return np.full(3, np.nan)
    mean = numbers.mean()
    if metric in EVENTS and n > 1:
        # (n p + z²/2 ± sqrt(z² n p (1 - p) + z⁴/4)) / (n + z²), for a proportion p of n cases.
        z2 = 1.96**2
        half_width = math.sqrt(z2 * n * mean * (1 - mean) + z2**2 / 4)
        band = (n * mean + z2 / 2 + np.array([-half_width, half_width])) / (n + z2)
    else:
        band = np.percentile(numbers, [5, 95])
    return np.array([mean, *band], np.float64) * METRICS[metric].scale


def _panels(rows: int, columns: int) -> tuple[Figure, Any]:
    size = max(_PANEL[0] * columns, 6.5), _PANEL[1] * rows + 1.1
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def _color(index: int, series: _Dimension | None) -> Any:
    if series and series.ordered:
        return colormaps["viridis"](0.85 * index / (len(series.values) - 1))
    return f"C{index}"


def _name_ticks(axis: Any, dimension: _Dimension, *, slant: bool) -> None:
    positions = range(0, len(dimension.values), math.ceil(len(dimension.values) / _MAX_TICKS))
    names = [escape_math(_abbreviate(dimension.values[position])) for position in positions]
    crowded = slant and len(names) * max(map(len, names)) > 36
    style = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(positions, names, **style)


def _draw_bands(axes: Axes, x: Any, bands: Array, color: Any, *, joined: bool) -> None:
    mean, low, high = bands.T
    axes.plot(x, mean, "o-" if joined else "o", color=color, markersize=3.5 if joined else 6)
    if joined:
        axes.fill_between(x, low, high, color=color, alpha=0.18, linewidth=0)
    else:
        axes.vlines(x, low, high, color=color, alpha=0.6)


def _series_offset(index: int, count: int) -> float:
    """Returns how far to shift a series from its tick, so that it hides no other."""
    return (index - (count - 1) / 2) * min(0.15, 0.7 / count)


def _label_axes(axes: Axes, x: _Dimension, metric: str) -> None:
    style_axes(axes)
    axes.set(xlabel=x.label, ylabel=METRICS[metric].label)
    values: list[Any] = x.values
    if not x.ordered:
        _name_ticks(axes.xaxis, x, slant=True)
        axes.set_xlim(-0.5, len(values) - 0.5)
    elif 0 < 50 * values[0] <= values[-1] and np.median(values) < values[-1] / 4:
        axes.set_xscale("log")
    if metric in EVENTS:
        axes.set_ylim(-3, 103)


def _add_series_legend(figure: Figure, series: _Dimension | None, note: str) -> None:
    if series:
        names = [_abbreviate(value) for value in series.values]
        marks = [Line2D([], [], marker="o", color=_color(n, series)) for n in range(len(names))]
        across = max(1, int(9 * figure.get_figwidth()) // (max(map(len, names)) + 6))
        title = series.label.replace("\n", "") + f" ({note})" * bool(note)
        add_legend(figure, marks, names, title=title, loc="outside lower center", ncols=across)
    elif note:
        figure.supxlabel(note, fontsize="medium")


def _bands(metrics: Sequence[str]) -> str:
    notes = []
    if set(metrics) & set(EVENTS):
        notes.append("proportions with their 95% interval")
    if set(metrics) - set(EVENTS):
        notes.append("means with the middle 90% of cases")
    return ";\n".join(notes)


def _plot_grid(rows: list[Row], grid: list[_Dimension], metrics: list[str]) -> Figure:
    x, *others = grid
    second = others.pop(0) if others else None
    is_map = second is not None and len(second.values) > _MAX_SERIES
    facet = next((each for each in others if len(each.values) <= _MAX_FACETS), None)
    across = len(metrics) if facet or len(metrics) <= 3 else math.ceil(len(metrics) / 2)
    facets = _groups(rows, facet)
    figure, panels = _panels(len(facets) * math.ceil(len(metrics) / across), across)
    for index, axes in enumerate(panels.flat):
        row, column = divmod(index, len(metrics))
        if row >= len(facets):
            axes.remove()
            continue
        metric, lines = metrics[column], _groups(facets[row], second)
        bands = np.array(
            [[_mean_and_band(at, metric) for at in _groups(line, x)] for line in lines]
        )
        if second and is_map:
            _draw_map(axes, x, second, bands[..., 0], metric, _numbers(rows, metric))
        else:
            for n, spread in enumerate(bands):
                positions = (
                    x.values
                    if x.ordered
                    else np.arange(len(x.values)) + _series_offset(n, len(lines))
                )
                _draw_bands(axes, positions, spread, _color(n, second), joined=x.ordered)
            if row:
                axes.sharey(panels[0, column])
            _label_axes(axes, x, metric)
        if facet:
            name = escape_math(_abbreviate(facet.values[row]))
            axes.set_title(f"{facet.label}: {name}", fontsize="medium")
    plotted = [each.name for each in (x, second, facet) if each]
    pooled = len({tuple(row[name] for name in plotted) for row in rows}) < len(rows)
    note = ("means" if is_map else _bands(metrics)) if pooled else ""
    _add_series_legend(figure, None if is_map else second, note)
    return figure


def _draw_map(
    axes: Axes, x: _Dimension, y: _Dimension, means: Array, metric: str, all_values: Array
) -> None:
    xs, ys = (np.array(each.values if each.ordered else range(len(each.values))) for each in (x, y))
    low, high = METRICS[metric].scale * np.percentile(
        all_values if len(all_values) else [0], [0, 100]
    )
    mesh = axes.pcolormesh(xs, ys, means, shading="nearest", vmin=low, vmax=high)
    axes.figure.colorbar(mesh, ax=axes, label=METRICS[metric].label)
    axes.set(xlabel=x.label, ylabel=y.label)
    for axis, dimension in [(axes.xaxis, x), (axes.yaxis, y)]:
        if not dimension.ordered:
            _name_ticks(axis, dimension, slant=dimension is x)


def _plot_random(
    rows: list[Row], random_axes: list[_Dimension], series: _Dimension | None, metrics: list[str]
) -> Figure:
    """A row for each measure: its distribution, then how it follows each key."""
    if random_axes:
        figure, panels = _panels(len(metrics), 1 + len(random_axes))
    else:
        figure, panels = _panels(1, len(metrics))
        panels = panels.T
    groups = _groups(rows, series)
    for metric, (first, *rest) in zip(metrics, panels, strict=True):
        _draw_distribution(first, groups, series, metric)
        for axes, x in zip(rest, random_axes, strict=True):
            for index, group in enumerate(groups):
                shift, color = _series_offset(index, len(groups)), _color(index, series)
                _draw_against(axes, group, x, metric, color, shift)
            _label_axes(axes, x, metric)
    _add_series_legend(figure, series, _bands([each for each in metrics if each in EVENTS]))
    return figure


def _draw_distribution(
    axes: Axes, groups: list[list[Row]], series: _Dimension | None, metric: str
) -> None:
    if metric in EVENTS:
        for index, group in enumerate(groups):
            spread = _mean_and_band(group, metric)
            _draw_bands(axes, [index], spread[None], _color(index, series), joined=False)
            if group:
                message = f"  {spread[0]:.3g}%"
                axes.annotate(message, (index, spread[0]), va="center")
        _label_axes(axes, series or _Dimension("", "", ["all cases"], ordered=False), metric)
        axes.set_xlim(-0.5, len(groups) - 0.25)
        if series and series.ordered:
            axes.set_xscale("linear")
            _name_ticks(axes.xaxis, series, slant=True)
        return
    numbers = [METRICS[metric].scale * _numbers(group, metric) for group in groups]
    all_values = np.concatenate(numbers)
    # Rounded, since values that differ only in their last bits cannot be cut into bins.
    ends = (
        np.percentile(all_values if len(all_values) else [0], [0, 100])
        .astype(np.float32)
        .astype(float)
    )
    edges = np.histogram_bin_edges(ends, min(30, 3 + math.isqrt(len(all_values) // len(groups))))
    for index, each in enumerate(numbers):
        counts = np.histogram(each.clip(edges[0], edges[-1]), edges)[0]
        axes.stairs(counts, edges, color=_color(index, series), fill=True, alpha=0.2)
        axes.stairs(counts, edges, color=_color(index, series))
    axes.set(xlabel=METRICS[metric].label, ylabel="cases")
    style_axes(axes)


def _draw_against(
    axes: Axes, rows: list[Row], x: _Dimension, metric: str, color: Any, shift: float
) -> None:
    if not (rows := [row for row in rows if row[metric] is not None]):
        return
    if not x.ordered:
        bands = np.array([_mean_and_band(group, metric) for group in _groups(rows, x)])
        _draw_bands(axes, np.arange(len(x.values)) + shift, bands, color, joined=False)
    elif metric in EVENTS:
        groups = _groups(rows, x)
        if len(groups) > _MAX_SERIES:  # Bins with equal numbers of cases.
            rising = [row for group in groups for row in group]
            bins = min(8, max(3, len(rows) // 20))
            cuts = [len(rows) * n // bins for n in range(bins + 1)]
            groups = [rising[cuts[n] : cuts[n + 1]] for n in range(bins)]
        positions = [_numbers(group, x.name).mean() for group in groups if group]
        bands = np.array([_mean_and_band(group, metric) for group in groups if group])
        _draw_bands(axes, positions, bands, color, joined=True)
    else:
        numbers = METRICS[metric].scale * _numbers(rows, metric)
        axes.scatter(_numbers(rows, x.name), numbers, 10, color=color, alpha=0.6, linewidths=0)
