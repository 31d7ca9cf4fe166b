"""Prints how far the default coupling at 60 Hz is from the reference at 1 kHz, on Chrono's SCM.

It needs the Python that `./dev test chrono` installs. It exits with 1 if a figure misses its limit.

    build/chrono/bin/python scripts/chrono_accuracy.py --cache build/chrono-references 'drive-*'
"""

import argparse
import fnmatch
import itertools
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from chrono_runs import RIG_LOAD, ROVERS, Case, Figures, measure

import rodasolo

_WHEELS, _CELLS, _MANOEUVRES = ("cylinder", "mesh"), (0.02, 0.04), ("landing", "drive", "turn")
CASES = [
    *(
        Case(manoeuvre, cell, rover, slope, wheel=wheel)
        for wheel, rover, cell, slope in itertools.product(_WHEELS, ROVERS, _CELLS, (0, 10))
        for manoeuvre in _MANOEUVRES
    ),
    *(Case(manoeuvre, 0.02, "100kg", ray_cast="stock") for manoeuvre in _MANOEUVRES),
    *(
        Case("rig", cell, slip=slip, wheel=wheel)
        for wheel, cell, slip in itertools.product(_WHEELS, _CELLS, (0.2, 0.5))
    ),
]

# The largest error of each figure, relative to its reference; the rig's is relative to its load.
LIMITS = {
    "landing": {"sinkage": 0.10},
    "drive": {"sinkage": 0.03, "torque": 0.03, "distance": 0.02},
    "turn": {"yaw": 0.02},
    "rig": {"pull": 0.02},
}
MAX_QUERIES = 2.0  # For each step, on average over a drive or a turn.


@dataclass(frozen=True)
class Comparison:
    """One case's figures, beside those of its reference."""

    case: Case
    figures: Figures
    reference: Figures

    def error(self, figure: str) -> float:
        """The signed error of a figure, in the terms of its limit."""
        scale = RIG_LOAD if figure == "pull" else self.reference[figure]
        return (self.figures[figure] - self.reference[figure]) / scale

    def misses(self) -> list[str]:
        """The figures that are beyond their limits."""
        limits = LIMITS[self.case.manoeuvre]
        missed = [figure for figure in limits if not abs(self.error(figure)) <= limits[figure]]
        if self.case.manoeuvre in ("drive", "turn") and self.figures["queries"] > MAX_QUERIES:
            missed.append("queries")
        return missed

    def cell(self, figure: str) -> str:
        """A figure as the table shows it, in bold if it misses its limit."""
        if figure == "queries":
            text = f"{self.figures[figure]:.2f}"
        else:
            text = f"{self.error(figure):+.1%}".replace("-", "−")
        return f"**{text}**" if figure in self.misses() else text


def compare(server: rodasolo.Client, case: Case, cache: Path | None = None) -> Comparison:
    """Runs a case. Its reference comes from the cache if it is there, and is saved there if not."""
    file = cache / f"{case.name}.json" if cache else None
    if file and file.exists():
        reference = json.loads(file.read_text())
    else:
        reference = measure(server, case, reference=True)
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = file.with_suffix(".partial")
            partial.write_text(json.dumps(reference))
            partial.replace(file)
    return Comparison(case, measure(server, case, reference=False), reference)


def rover_table(comparisons: list[Comparison]) -> list[list[str]]:
    """One row for each rover, grid and slope, with its three manoeuvres side by side."""
    columns = {
        "Landing depth": ("landing", "sinkage"),
        "Sinkage": ("drive", "sinkage"),
        "Torque": ("drive", "torque"),
        "Distance": ("drive", "distance"),
        "Turn's yaw": ("turn", "yaw"),
        "Queries a step, drive": ("drive", "queries"),
        "Queries a step, turn": ("turn", "queries"),
    }
    rows: dict[tuple[str, str, str], dict[str, Comparison]] = {}
    for each in comparisons:
        if each.case.manoeuvre != "rig":
            key = each.case.rover, _grid(each.case), f"{each.case.slope_deg:g}°"
            rows.setdefault(key, {})[each.case.manoeuvre] = each
    return [["Rover", "Grid", "Slope", *columns]] + [
        [
            *key,
            *(row[name].cell(figure) if name in row else "" for name, figure in columns.values()),
        ]
        for key, row in rows.items()
    ]


def rig_table(comparisons: list[Comparison]) -> list[list[str]]:
    """One row for each grid and slip."""
    return [["Rig's grid", "Slip", "Pull at 60 Hz", "Pull at 1 kHz", "Error, of the load"]] + [
        [
            _grid(each.case),
            f"{each.case.slip:g}",
            *(f"{figures['pull']:.1f} N" for figures in (each.figures, each.reference)),
            each.cell("pull"),
        ]
        for each in comparisons
        if each.case.manoeuvre == "rig"
    ]


def markdown(table: list[list[str]]) -> str:
    """A table whose first row is its header."""
    header, *rows = (f"| {' | '.join(row)} |" for row in table)
    return "\n".join([header, "|---" * len(table[0]) + "|", *rows])


def _grid(case: Case) -> str:
    notes = {"mesh": case.wheel == "mesh", "stock ray cast": case.ray_cast == "stock"}
    return ", ".join([f"{100 * case.cell:g} cm", *(note for note in notes if notes[note])])


def main() -> int:
    """Prints the tables on stdout, and each case's own figures on stderr as it ends."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("patterns", nargs="*", help="cases, such as 'drive-*-4cm-*'; default: all")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keeps the reference runs")
    parser.add_argument("--list", action="store_true", help="prints the cases' names, and stops")
    flags = parser.parse_args()
    names = [case.name for case in CASES]
    chosen: set[str] = set()
    for pattern in flags.patterns or ["*"]:
        if not (matches := fnmatch.filter(names, pattern)):
            parser.error(f"no case matches {pattern!r}; --list prints their names")
        chosen.update(matches)
    cases = [case for case in CASES if case.name in chosen]
    if flags.list:
        print("\n".join(case.name for case in cases))
        return 0
    comparisons = []
    with rodasolo.launch() as server:
        for case in cases:
            comparisons.append(each := compare(server, case, flags.cache))
            pairs = (f"{k} {v:.4g} ({each.reference[k]:.4g})" for k, v in each.figures.items())
            print(f"{case.name}: {', '.join(pairs)}", file=sys.stderr, flush=True)
    tables = rover_table(comparisons), rig_table(comparisons)
    print("\n\n".join(markdown(table) for table in tables if len(table) > 1))
    return int(any(each.misses() for each in comparisons))


if __name__ == "__main__":
    sys.exit(main())
