"""Draws a run."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LightSource, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from rodasolo import v1
from rodasolo._client.recording_file import Moment, RecordingFile, is_recording_or_snapshot
from rodasolo._figures import add_legend, escape_math, style_axes
from rodasolo._terrain import Array, Heightfield, Plane
from rodasolo.plot._trace import Trace, read_trace, trace_from_moments

_GROUND = LinearSegmentedColormap.from_list("ground", ["#5e4034", "#b4805a", "#ecd5ac"])
_MAX_PIXELS = 1000  # Along a side of the map.


def plot_run(
    states: Sequence[v1.SimulationState],
    terrain: Heightfield | Plane | None = None,
    *,
    rover: int | str = 0,
    title: str = "",
) -> Figure:
    """A rover's path on the shaded terrain, beside its wheels' slip, sinkage, load and power.

    For a rover with no wheels, the charts show its chassis's height, speeds and tilt.

    Args:
        states: In order of time, as from `Simulation.run`.
        terrain: From `Simulation.terrain`.
        rover: Its name, or its index in the scenario.
        title: For the whole figure. Save that with its `savefig`.
    """
    trace = trace_from_moments((Moment(state.time, state, "") for state in states), rover)
    return _plot(trace, terrain, title)


def plot_file(path: str | os.PathLike[str], *, rover: int | str = 0) -> Figure:
    """As `plot_run`, from a recording or a run's CSV. Only a recording has the terrain."""
    path = Path(path).expanduser()
    terrain, flaw = None, ""
    if is_recording_or_snapshot(path):
        recording = RecordingFile(path)
        trace = trace_from_moments(recording.moments(), rover)
        terrain, flaw = recording.terrain, recording.flaw
    else:
        trace = read_trace(path, rover)
    if flaw:
        warnings.warn(flaw, stacklevel=2)
    among = f", one of {len(trace.rovers)} rovers" if len(trace.rovers) > 1 else ""
    return _plot(trace, terrain, f"{path.name}: {trace.rover}{among}")


def _plot(trace: Trace, terrain: Heightfield | Plane | None, title: str) -> Figure:
    time = trace.rows[:, 0]
    readings = _wheel_readings(trace) if trace.wheels else _chassis_readings(trace)
    figure = Figure(figsize=(12, 6.2), layout="constrained")
    figure.suptitle(escape_math(title), fontweight="bold")
    grid = figure.add_gridspec(len(readings), 2, width_ratios=[1, 1.05])
    _draw_map(figure.add_subplot(grid[:, 0]), trace.rows[:, 1:3], terrain)

    charts = [figure.add_subplot(grid[row, 1]) for row in range(len(readings))]
    for axes, (label, values) in zip(charts, readings.items(), strict=True):
        axes.plot(time, values, linewidth=1)
        axes.set_ylabel(label)
        axes.margins(x=0)
        axes.tick_params(labelbottom=axes is charts[-1])
        style_axes(axes)
    if trace.wheels:
        charts[-1].plot(time, readings["power, W"].sum(axis=1), color="black", linewidth=1)
        _annotate_wheels(charts, trace.wheels)
    charts[-1].set_xlabel("time, s")
    figure.align_ylabels(charts)
    return figure


def _wheel_readings(trace: Trace) -> dict[str, Array]:
    return {
        "slip, %": 100 * trace.reading("slip"),
        "sinkage, mm": 1000 * trace.reading("sinkage"),
        "load, N": trace.reading("load"),
        "power, W": trace.reading("torque") * trace.reading("spin"),  # Negative while it brakes.
    }


def _chassis_readings(trace: Trace) -> dict[str, Array]:
    half_tilt_sine = np.hypot(trace.chassis("qx"), trace.chassis("qy")).clip(max=1)
    return {
        "height, m": trace.chassis("z"),
        "vertical speed, m/s": trace.chassis("vz"),
        "level speed, m/s": np.hypot(trace.chassis("vx"), trace.chassis("vy")),
        "tilt, °": np.degrees(2 * np.arcsin(half_tilt_sine)),
    }


def _annotate_wheels(charts: list[Axes], wheels: list[str]) -> None:
    low_slip, high_slip = charts[0].get_ylim()  # Near rest, slip is a ratio of almost nothing.
    charts[0].set_ylim(max(low_slip, -105), min(high_slip, 105))
    names = [*wheels, "total"]
    legend_columns = min(7, max(1, 70 // (max(map(len, names)) + 5)))
    place = {"loc": "lower right", "bbox_to_anchor": (1, 0.95), "columnspacing": 1}
    add_legend(
        charts[0], list(charts[-1].lines), names, ncols=legend_columns, handlelength=1.2, **place
    )


def _draw_map(axes: Axes, path: Array, terrain: Heightfield | Plane | None) -> None:
    low, high = np.nanmin(path, axis=0), np.nanmax(path, axis=0)
    half_size = 0.6 * (high - low).max() + 4
    (left, bottom), (right, top) = (low + high) / 2 - half_size, (low + high) / 2 + half_size
    if isinstance(terrain, Heightfield):
        left, right = max(left, terrain.x[0]), min(right, terrain.x[-1])
        bottom, top = max(bottom, terrain.y[0]), min(top, terrain.y[-1])
        _shade(axes, terrain, (left, right, bottom, top))
    outline = [withStroke(linewidth=3.5, foreground="white")]
    axes.plot(*path.T, color="#12437f", linewidth=2, path_effects=outline)
    for point, marker, label in [(path[0], "o", "start"), (path[-1], "s", "end")]:
        axes.plot(*point, marker, color="#12437f", markeredgecolor="white", ms=8, label=label)
    axes.legend(loc="upper left")
    axes.set(xlabel="x, m", ylabel="y, m")
    axes.set_aspect("equal", "box" if axes.images else "datalim")


def _shade(axes: Axes, terrain: Heightfield, window: tuple[float, float, float, float]) -> None:
    spans = []
    for nodes, (low, high) in [(terrain.x, window[:2]), (terrain.y, window[2:])]:
        first, last = np.searchsorted(nodes, [low, high])
        spans.append(slice(max(first - 1, 0), last + 1, max(last - first, 0) // _MAX_PIXELS + 1))
    x, y = terrain.x[spans[0]], terrain.y[spans[1]]
    heights = np.ma.masked_invalid(terrain.heights[spans[1], spans[0]])
    if min(heights.shape) < 2 or heights.count() == 0:
        return
    dx, dy = x[1] - x[0], y[1] - y[0]
    extent = (x[0] - dx / 2, x[-1] + dx / 2, y[0] - dy / 2, y[-1] + dy / 2)
    scale = Normalize(heights.min(), heights.max())
    # Matplotlib takes the first row for the northmost.
    colors = LightSource(315, 35).shade(heights, _GROUND, scale, "soft", vert_exag=2, dx=dx, dy=-dy)
    axes.imshow(colors, origin="lower", extent=extent, interpolation="bilinear")
    axes.figure.colorbar(
        ScalarMappable(scale, _GROUND), ax=axes, label="height, m", shrink=0.7, pad=0.02
    )
