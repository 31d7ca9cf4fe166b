"""The measured wheels and rovers of docs/validation.md, and how each is given to the model."""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from steady_wheel import Array

Table = dict[str, Array]  # By column.
Settings = dict[str, Any]

# The data's column names, the rig's, and the factor between them.
COLUMNS = {
    "slip": ("slip", 1.0),
    "load_N": ("load", 1.0),
    "drawbar_N": ("drawbar", 1.0),
    "drawbar_over_load": ("drawbar_over_load", 1.0),
    "side_force_N": ("side_force", 1.0),
    "sinkage_m": ("sinkage", 1.0),
    "torque_Nm": ("torque", 1.0),
    "slip_angle_deg": ("slip_angle_deg", 1.0),
    "slip_angle_rad": ("slip_angle_deg", 180 / np.pi),
    "slope_deg": ("slope_deg", 1.0),
    "heading_deg": ("heading_deg", 1.0),
}


def rows_of(table: Table, chosen: Any) -> Table:
    """The rows that an index or a mask picks."""
    return {name: values[chosen] for name, values in table.items()}


def read_measured(path: Path) -> Table:
    """A data file's filled columns, under the rig's names."""
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    rows = list(csv.DictReader(lines))
    table = {
        name: factor * np.array([float(row[column]) for row in rows])
        for column, (name, factor) in COLUMNS.items()
        if rows[0].get(column)
    }
    if "drawbar_over_load" in table:
        table["drawbar"] = table.pop("drawbar_over_load") * table["load"]
    return table


def wheel(radius: float, width: float, count: int = 0, height: float = 0) -> Settings:
    """As a rig file gives it."""
    grousers = {"grousers": {"count": count, "height": height}} if count else {}
    return {"radius": radius, "width": width} | grousers


@dataclass(frozen=True)
class MeasuredSet:
    """What a wheel test and a rover test have in common."""

    name: str
    laboratory: str
    file: str
    wheel: Settings
    soil: Settings  # The nearest preset, with what was published and was not fitted to this set.
    bulk: Settings  # The published density and friction angle alone, to add to dry_sand.

    def soils(self) -> dict[str, Settings]:
        """Returns its two parameter sets: everything published, and the bulk properties alone."""
        return {"published": self.soil, "bulk": {"preset": "dry_sand"} | self.bulk}


@dataclass(frozen=True)
class WheelSet(MeasuredSet):
    """One wheel in a bin."""

    speed: float = 0.1  # m/s; the rig's default where none was published.
    bearing_published: bool = False

    def rig(self, soil: Settings) -> Settings:
        """Its rig file."""
        rig = {"wheel": self.wheel, "speed": self.speed, "slip_along": "travel"}
        return rig | {"soil": {"bekker": soil}}

    def read(self, data: Path) -> dict[str, Table]:
        """Its rows, by the kind of motion; a kind that it lacks is absent."""
        table = read_measured(data / "wheel-tests" / self.file)
        table.setdefault("slip_angle_deg", np.zeros_like(table["slip"]))
        straight, driving = table["slip_angle_deg"] < 10, table["slip"] > -0.1
        kinds = {
            "driving": straight & driving,
            "skid": straight & ~driving,
            "oblique": ~straight & (table["slip_angle_deg"] < 61),
        }
        return {kind: rows_of(table, chosen) for kind, chosen in kinds.items() if chosen.any()}


@dataclass(frozen=True)
class RoverSet(MeasuredSet):
    """A rover's slip on slopes."""

    wheel_mass: float = 0  # kg that each wheel carries.
    # The uphill wheels shed load_transfer × tan(slope) of their load.
    load_transfer: float = 0
    gravity: float = 9.81
    rover: Settings = field(default_factory=dict)
    sinkage_file: str = ""

    def read(self, data: Path) -> Table:
        """Its rows; a heading of 90 is straight uphill."""
        table = read_measured(data / "rover-tests" / self.file)
        table.setdefault("heading_deg", np.full_like(table["slip"], 90))
        return table

    def read_sinkage(self, data: Path) -> Table:
        """Its mean sinkage against slip, short of digging in; empty if that was not measured."""
        if not self.sinkage_file:
            return {}
        table = read_measured(data / "rover-tests" / self.sinkage_file)
        return rows_of(table, table["slip"] <= 0.95)


def bulk(density: float, friction_angle_deg: float) -> Settings:
    """A soil's two bulk properties."""
    return {"density": density, "friction_angle_deg": friction_angle_deg}


CMU = {"preset": "cmu_sand"}, bulk(1330, 29), 0.02, True
DING_BEARING = {"n": 1.1, "kc": 15.6e3, "kphi": 2407.4e3, "cohesion": 250}
DING = DING_BEARING | bulk(1605, 31.9), bulk(1605, 31.9), 0.1, True
GRC3 = {"preset": "grc3"} | bulk(1627, 37.8), bulk(1627, 37.8), 0.2
FJS1 = {"preset": "lunar_simulant"} | bulk(1740, 38), bulk(1740, 38), 0.024, True
TOYOURA = bulk(1425, 34.3), bulk(1425, 34.3), 0.024
ISHIGAMI = {"preset": "lunar_simulant"}, bulk(1600, 37.2)
YOSHIDA = {"friction_angle_deg": 27.5}, {"friction_angle_deg": 27.5}
RASHID = wheel(0.1, 0.08, 14, 0.02)

# fmt: off
WHEELS = [
    WheelSet("CMU, smooth", "CMU", "cmu_pavlov_smooth.csv", wheel(0.058, 0.05), *CMU),
    WheelSet("CMU, grousers", "CMU", "cmu_grousered.csv", wheel(0.058, 0.05, 24, 0.005), *CMU),
    WheelSet("Ding, smooth", "Harbin", "ding2011_smooth.csv", wheel(0.15735, 0.165), *DING),
    WheelSet("Ding, lugs", "Harbin", "ding2011_lugs.csv", wheel(0.15735, 0.165, 30, 0.01), *DING),
    WheelSet("NASA TREC", "Glenn", "nasa_trec_grc3.csv", wheel(0.225, 0.2, 24, 0.025), *GRC3),
    WheelSet("Rashid, FJS-1", "Rashid", "rashid_fjs1.csv", RASHID, *FJS1),
    WheelSet("Rashid, Toyoura", "Rashid", "rashid_toyoura.csv", RASHID, *TOYOURA),
    WheelSet("Ishigami", "Tohoku", "tohoku_ishigami2007_fjs1.csv", wheel(0.09, 0.11, 16, 0.01),
             *ISHIGAMI),
    WheelSet("Yoshida", "Tohoku", "yoshida2003_three_loads.csv", wheel(0.09, 0.1, 24, 0.01),
             *YOSHIDA),
]

MSL_WHEEL, SCARAB_WHEEL = wheel(0.25, 0.4, 24, 0.0075), wheel(0.355, 0.18)
SCARAB = {
    "chassis": {"mass": 336, "size": [1.3, 0.98, 0.1775], "box_center": [0, 0, 0.781],
                "center_of_mass": [0, 0, 0.6]},
    "every_wheel": SCARAB_WHEEL | {"mass": 16, "max_torque": 1393},
    "wheels": [{"position": [x, y, 0.355]} for x in (0.65, -0.65) for y in (0.7, -0.7)],
}
ROVERS = [
    RoverSet("Scarecrow", "JPL", "scarecrow_slope.csv", MSL_WHEEL, {}, {}, 340 / 6, 1.0, 9.81,
             {"preset": "curiosity", "chassis": {"mass": 150}}, "scarecrow_sinkage.csv"),
    RoverSet("Scarab", "Glenn", "scarab_slope_heading.csv", SCARAB_WHEEL, {"preset": "grc1"},
             bulk(1630, 31.5), 100, 0.9, 9.81, SCARAB),
    RoverSet("Curiosity", "JPL", "curiosity_mars_sand.csv", MSL_WHEEL, {}, {}, 899 / 6, 1.0, 3.71,
             {"preset": "curiosity"}),
]
# fmt: on

LABORATORIES = sorted({measured.laboratory for measured in [*WHEELS, *ROVERS]})
