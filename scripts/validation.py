"""Makes the plots and prints the tables of docs/validation.md, by running the program itself.

Usage: validation.py DATA, where DATA holds the folders wheel-tests and rover-tests.
"""

import csv
import io
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from fit_soil import Fitter, scale_of
from matplotlib.figure import Figure
from measured_sets import (
    LABORATORIES,
    ROVERS,
    WHEELS,
    RoverSet,
    Settings,
    Table,
    WheelSet,
    rows_of,
)
from steady_wheel import Array

from rodasolo import find_binary

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
# What is scored: the kind of motion, and the reading.
SCORES = [
    ("driving", "drawbar"),
    ("driving", "sinkage"),
    ("driving", "torque"),
    ("skid", "drawbar"),
    ("skid", "sinkage"),
    ("oblique", "side_force"),
]


def run(command: str, settings: Settings, *arguments: str | Path) -> str:
    """The output of a subcommand, whose first argument is a file of these settings."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(settings, file)
        file.flush()
        line = [find_binary(), command, file.name, *arguments]
        return subprocess.run(line, capture_output=True, text=True, check=True).stdout


def table_of(text: str) -> Table:
    """A CSV file's columns of numbers."""
    rows = list(csv.DictReader(io.StringIO(text)))
    names = [name for name in rows[0] if name != "rover"]
    return {name: np.array([float(row[name]) for row in rows]) for name in names}


def rms(errors: Array) -> float:
    """The root mean square."""
    return float(np.sqrt(np.mean(np.square(errors))))


def predict_wheel(measured: WheelSet, soil: Settings, table: Table) -> Table:
    """The rig's readings at the table's rows."""
    results = []
    for row in zip(table["slip"], table["load"], table["slip_angle_deg"], strict=True):
        point = {"slips": [row[0]], "load": row[1], "slip_angle_deg": row[2]}
        results.append(table_of(run("rig", measured.rig(soil) | point, "--csv", "-")))
    return {name: np.concatenate([row[name] for row in results]) for name in results[0]}


def predict_calibrated(measured: WheelSet, table: Table) -> Table:
    """Each row's readings, under a fit to the alternate slips that leave it out."""
    order = np.argsort(table["slip"])
    ranks = np.cumsum(np.diff(table["slip"][order], prepend=-2) > 0.01)[np.argsort(order)]
    results = {reading: np.zeros_like(table["slip"]) for _, reading in SCORES}
    for fitted_rows in (ranks % 2 == 0, ranks % 2 == 1):
        with tempfile.TemporaryDirectory() as folder:
            rows, fitted = Path(folder, "rows.csv"), Path(folder, "fitted.yaml")
            columns = np.transpose(list(rows_of(table, fitted_rows).values()))
            np.savetxt(rows, columns, "%.9g", ",", header=",".join(table), comments="")
            run("calibrate", measured.rig(measured.soil), rows, "--out", fitted)
            text = fitted.read_text().split("bekker:")[1].split("wheel:")[0]
        soil = {key: float(value) for key, value in re.findall(r"(\w+): ([-+\d.e]+)\b", text)}
        model = predict_wheel(measured, measured.soil | soil, rows_of(table, ~fitted_rows))
        for reading, values in results.items():
            values[~fitted_rows] = model[reading]
    return results


def predict_rover(measured: RoverSet, soil: Settings, table: Table) -> Array:
    """The steady slip, or with several headings the mean over 30 s; at most 1."""
    scenario = {"gravity": measured.gravity, "soil": {"bekker": soil}, "rovers": [measured.rover]}
    if np.all(table["heading_deg"] == 90):
        slopes = ",".join(map(str, table["slope_deg"]))
        runs = table_of(run("slope", scenario, "--slopes", slopes, "--csv", "-"))
        return np.minimum(runs["slip"], 1)
    slips = []
    for slope, heading in zip(table["slope_deg"], table["heading_deg"], strict=True):
        commands = [{"brake": 1}, {"time": 1, "wheel_speed": 0.13}]
        rover = measured.rover | {"start": {"heading_deg": 90 - heading}, "commands": commands}
        drive = {"duration": 31, "terrain": {"plane": {"slope_deg": slope}}, "rovers": [rover]}
        steps = table_of(run("run", scenario | drive, "--csv", "-"))
        wheels = [values[steps["time"] > 1] for name, values in steps.items() if ".slip" in name]
        slips.append(min(1.0, float(np.mean(wheels))))
    return np.array(slips)


def print_table(title: str, columns: Iterable[str], rows: dict[str, list[float]]) -> None:
    """A Markdown table, with the mean of each column."""
    columns = list(columns)
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, cells in (rows | {"**Mean**": list(np.mean(list(rows.values()), axis=0))}).items():
        print(f"| {name} | {' | '.join(f'{cell:.3f}' for cell in cells)} |", flush=True)


def soil_variants(measured: WheelSet | RoverSet, held_out: Settings) -> dict[str, Settings]:
    """The soils to score, by their column's heading."""
    soils = measured.soils()
    # A written exponent counts from Earth's gravity, as that of each preset here does.
    return {
        "Held out": soils["published"] | held_out,
        "Held out, bulk": soils["bulk"] | held_out,
        "Default": soils["published"],
        "Textbook": soils["published"] | {"textbook": True},
    }


def score_wheels(data: Path, held_out: Callable[[WheelSet, str], Settings]) -> None:
    """Prints a table for each kind of motion and reading."""
    tables: dict[tuple[str, str], dict[str, list[float]]] = {score: {} for score in SCORES}
    for measured in WHEELS:
        for kind, table in measured.read(data).items():
            soils = soil_variants(measured, held_out(measured, kind))
            models = [predict_wheel(measured, soil, table) for soil in soils.values()]
            models.append(predict_calibrated(measured, table))
            for reading in (reading for each, reading in SCORES if each == kind):
                if reading in table:
                    scale = scale_of(reading, measured, table)
                    errors = [rms((model[reading] - table[reading]) / scale) for model in models]
                    tables[kind, reading][measured.name] = errors
    for (kind, reading), rows in tables.items():
        print_table(f"{reading}, {kind}", [*soils, "Calibrated"], rows)


def score_rovers(data: Path, held_out: dict[str, Settings]) -> None:
    """Prints the table of errors in slip, and draws the default's and the textbook's."""
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    rows = {}
    for index, measured in enumerate(ROVERS):
        table, soils = measured.read(data), soil_variants(measured, held_out[measured.laboratory])
        slips = {variant: predict_rover(measured, soil, table) for variant, soil in soils.items()}
        rows[measured.name] = [rms(slip - table["slip"]) for slip in slips.values()]
        axes = figure.add_subplot(1, len(ROVERS), index + 1)
        axes.set(title=measured.name, xlabel="slope, degrees", ylabel="slip", ylim=(0, 1.05))
        headings = np.unique(table["heading_deg"])
        for colour, heading in enumerate(headings):
            chosen = table["heading_deg"] == heading
            label = f"{heading:.0f}° from the contour" if len(headings) > 1 else "measured"
            slopes = table["slope_deg"][chosen]
            axes.plot(slopes, table["slip"][chosen], f"oC{colour}", label=label)
            axes.plot(slopes, slips["Default"][chosen], f"-C{colour}")
        axes.legend(fontsize=8)
    figure.suptitle("Measured slip (points), and the default soil's (lines)")
    figure.savefig(IMAGES / "validation-rovers.png", dpi=80)
    print_table("slip", soils, rows)


def draw_wheels(data: Path, reading: str, label: str) -> None:
    """Each set's driving rows, with the default's curve and the textbook's at its mean load."""
    sets = [(m, m.read(data)["driving"]) for m in WHEELS if reading in m.read(data)["driving"]]
    figure = Figure(figsize=(11, 2.7 * len(sets) / 3), layout="constrained")
    for index, (measured, table) in enumerate(sets):
        axes = figure.add_subplot(len(sets) // 3, 3, index + 1)
        axes.set(title=measured.name, xlabel="slip", ylabel=label)
        scaled = table[reading] / scale_of(reading, measured, table)
        axes.plot(table["slip"], scaled, "ok", markersize=4, label="measured")
        sweep = {"load": float(table["load"].mean()), "slips": list(np.linspace(0, 0.9, 19))}
        for name, keys in {"default": {}, "textbook": {"textbook": True}}.items():
            curve = table_of(run("rig", measured.rig(measured.soil | keys) | sweep, "--csv", "-"))
            scale = scale_of(reading, measured, {"load": np.array(sweep["load"])})
            axes.plot(curve["slip"], curve[reading] / scale, label=name)
    figure.axes[0].legend(fontsize=8)
    figure.savefig(IMAGES / f"validation-{reading}.png", dpi=80)


def main() -> None:
    """The command line."""
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    fitter = Fitter(data)
    folds = {laboratory: fitter.without(laboratory) for laboratory in LABORATORIES}
    for laboratory, constants in folds.items():
        print(f"Without {laboratory}: {constants}")

    def held_out(measured: WheelSet, kind: str) -> Settings:
        constants = folds[measured.laboratory]
        if kind == "driving":
            return constants
        # Only one laboratory has skid, so its two constants come from its other wheel.
        other = next(m for m in WHEELS if m.laboratory == measured.laboratory and m != measured)
        table = measured.read(data)[kind]
        error = predict_wheel(measured, measured.soil | constants, table)["drawbar"]
        error = (error - table["drawbar"]) / table["load"]
        print(f"{measured.name}, {kind}, with no skid constants: {rms(error):.3f} in pull")
        return fitter.with_skid_of(other, constants)

    score_wheels(data, held_out)
    score_rovers(data, folds)
    draw_wheels(data, "drawbar", "pull / load")
    draw_wheels(data, "sinkage", "sinkage / radius")


if __name__ == "__main__":
    main()
