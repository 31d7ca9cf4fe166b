"""Fits the default soil's constants to the measured wheels and rovers.

Usage: fit_soil.py DATA, where DATA holds the folders wheel-tests and rover-tests. It prints the
values that belong in server/soil/bekker/presets.cc.
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from measured_sets import ROVERS, WHEELS, RoverSet, Settings, Table, WheelSet
from steady_wheel import Array, Cases, Constants, steady

# Each constant's initial value, which is also the mean of a weak prior, and its upper bound.
CONSTANTS = {
    "shear_modulus_share": (0.2, 10),
    "rim_grip": (1.0, 3),
    "grouser_grip": (1.0, 10),
    "excavation": (1.0, 10),
    "grouser_excavation": (1.0, 10),
    "slope_flow": (0.3, 2),
    "gravity_exponent": (0.5, 2),
    "ploughing": (1.0, 10),
    "peak_stress_c3": (0.15, 0.4),
}
LOWER_BOUND = 0.01
# Only a skidding or ploughing wheel constrains these.
SKID_CONSTANTS = ("ploughing", "peak_stress_c3")

# The expected error of each reading, normalized by the load, the radius or both.
EXPECTED_ERRORS = {
    "driving": {"drawbar": 0.05, "sinkage": 0.07, "torque": 0.1},
    "skid": {"drawbar": 0.15, "sinkage": 0.2},
    "oblique": {"drawbar": 0.3, "sinkage": 0.2, "side_force": 0.3},
}
EXPECTED_SLIP_ERROR = 0.1
# The loss of pull at equal load, in parabolic flights: Niksirat, Daca and Skonieczny, IJRR 39.
GRAVITY_LOSSES = {1.62: 0.2, 3.71: 0.075}
SLIPS = np.linspace(0.05, 0.95, 10)

Residuals = Callable[[Constants], list[Array]]  # One array for each curve.


def wheel_cases(measured: WheelSet, soil: Settings, table: Table) -> Cases:
    """The rig's conditions at each row."""
    travel = measured.speed * np.minimum(1 - table["slip"], 1)
    angle = np.radians(table["slip_angle_deg"])
    rim = measured.speed * np.minimum(1 + table["slip"], 1)
    speeds = {"hub": travel * np.cos(angle), "rim": rim, "side": -travel * np.sin(angle)}
    return Cases.of(measured.wheel, soil, load=table["load"], **speeds)


def scale_of(reading: str, measured: WheelSet, table: Table) -> Array:
    """Returns the divisor that makes a reading dimensionless."""
    radius: Array = np.full_like(table["load"], measured.wheel["radius"])
    return {"sinkage": radius, "torque": radius * table["load"]}.get(reading, table["load"])


def wheel_residuals(sets: Iterable[WheelSet], data: Path, kinds: Iterable[str]) -> Residuals:
    """The errors of these sets' rows, for both the published and the bulk soil parameters."""
    curves = [
        (measured, variant, kind, table, wheel_cases(measured, soil, table))
        for measured in sets
        for variant, soil in measured.soils().items()
        for kind, table in measured.read(data).items()
        if kind in kinds
    ]
    cases = Cases.joined([curve[-1] for curve in curves])

    def residuals(constants: Constants) -> list[Array]:
        model, start, results = steady(cases, constants), 0, []
        for measured, variant, kind, table, _ in curves:
            rows = slice(start, start := start + len(table["slip"]))
            for reading, expected in EXPECTED_ERRORS[kind].items():
                if reading not in table:
                    continue
                guessed = variant == "bulk" or not measured.bearing_published
                scale = expected * scale_of(reading, measured, table)
                scale *= 2 if reading == "sinkage" and guessed else 1
                results.append((model[reading][rows] - table[reading]) / scale)
        return results

    return residuals


def rover_slips(measured: RoverSet, soil: Settings, table: Table, constants: Constants) -> Array:
    """The slip at which an uphill and a downhill wheel pull their load, smoothed for the fit."""
    slope = np.radians(table["slope_deg"])[:, None, None]
    heading = np.radians(table["heading_deg"])[:, None, None]
    ahead, aside = np.tan(slope) * np.sin(heading), np.tan(slope) * np.cos(heading)
    load = measured.wheel_mass * measured.gravity * np.cos(slope)
    shares = 1 + measured.load_transfer * np.tan(slope) * np.array([-1, 1])
    motion = {"hub": 0.1 * (1 - SLIPS[:, None]), "rim": 0.1, "gravity": measured.gravity}
    cases = Cases.of(
        measured.wheel, soil, load=load * shares, downhill_x=-ahead, downhill_y=aside, **motion
    )

    def mean_forces(drift: Array) -> tuple[Array, Array]:
        model = steady(replace(cases, side=np.repeat(drift, 2)), constants)
        pull, side = (model[name].reshape(len(slope), -1, 2) for name in ("drawbar", "side_force"))
        return pull.mean(axis=2) / load[..., 0], side.mean(axis=2) / load[..., 0] + aside[..., 0]

    # Across a slope, it drifts downhill at the speed at which the side force holds it.
    drift = np.zeros((len(slope), len(SLIPS)))
    pull, excess = mean_forces(drift)
    step = np.full_like(drift, 0.02)
    for _ in range(4 if np.max(aside) > 1e-6 else 0):
        drift, last_excess = np.clip(drift + step, -0.2, 0.2), excess
        pull, excess = mean_forces(drift)
        step = excess / np.maximum((last_excess - excess) * step / (step**2 + 1e-18), 0.5)
    surplus_pull = np.maximum.accumulate(pull, axis=1) - ahead[..., 0]
    slips: Array = np.mean(1 / (1 + np.exp(surplus_pull / 0.012)), axis=1)
    return slips


def rover_residuals(sets: Iterable[RoverSet], data: Path) -> Residuals:
    """The errors in slip and sinkage, for both the published and the bulk soil parameters."""
    curves = [(measured, measured.read(data), measured.read_sinkage(data)) for measured in sets]

    def residuals(constants: Constants) -> list[Array]:
        results = []
        for measured, table, sinkage_table in curves:
            soils = list(measured.soils().values()) if measured.bulk else [measured.soil]
            slips = [rover_slips(measured, soil, table, constants) for soil in soils]
            results += [
                (slips[variant] - table["slip"]) / EXPECTED_SLIP_ERROR for variant in (0, -1)
            ]
            if sinkage_table:
                load = measured.wheel_mass * measured.gravity
                motion = {"hub": 0.1 * (1 - sinkage_table["slip"]), "rim": 0.1, "load": load}
                model = steady(Cases.of(measured.wheel, measured.soil, **motion), constants)
                scale = 2 * EXPECTED_ERRORS["driving"]["sinkage"] * measured.wheel["radius"]
                results += 2 * [(model["sinkage"] - sinkage_table["sinkage"]) / scale]
        return results

    return residuals


def gravity_residuals(constants: Constants) -> list[Array]:
    """The error in the loss of pull in low gravity, over the measured wheels' shapes and soils.

    It uses none of their readings. The load is twice density × g b r², about their median.
    """
    gravity = np.array([9.81, *GRAVITY_LOSSES])[:, None]
    motion = {"hub": 0.1 * (1 - np.array([0.2, 0.4, 0.6])), "rim": 0.1, "gravity": gravity}
    wheels = [
        Cases.of(m.wheel, m.soil, load=31400 * m.wheel["width"] * m.wheel["radius"] ** 2, **motion)
        for m in WHEELS
    ]
    cases = Cases.joined(wheels)
    pull = steady(cases, constants)["drawbar"] / cases.load
    total = pull.reshape(len(WHEELS), len(gravity), -1).sum(axis=(0, 2))
    return [(1 - total[1:] / total[0] - np.array(list(GRAVITY_LOSSES.values()))) / 0.02]


def minimize(parts: list[Residuals], names: Iterable[str], fixed: Constants) -> dict[str, float]:
    """Levenberg-Marquardt. Curves have equal weight, and outlying ones are down-weighted."""
    names = list(names)
    start, upper = np.transpose([CONSTANTS[name] for name in names])

    def residuals(values: Array) -> Array:
        constants = {**fixed, **dict(zip(names, values, strict=True))}
        curves = [curve / np.sqrt(len(curve)) for part in parts for curve in part(constants)]
        prior = 0.4 * (values - start) / np.maximum(start, 0.3)
        return np.hstack([*(curve / (1 + curve @ curve) ** 0.25 for curve in curves), prior])

    values, damping = start, 1.0
    current = residuals(values)
    for _ in range(60):
        jacobian = np.array(
            [(residuals(values + h) - current) / 1e-4 for h in 1e-4 * np.eye(len(names))]
        )
        # Hold a constant that is at an active bound for this iteration.
        jacobian[np.where(jacobian @ current > 0, values <= LOWER_BOUND, values >= upper)] = 0
        before = current @ current
        while damping < 1e6 and current @ current == before:
            step = np.linalg.solve(
                jacobian @ jacobian.T + damping * np.eye(len(names)), jacobian @ current
            )
            trial = np.clip(values - step, LOWER_BOUND, upper)
            if (trial_residuals := residuals(trial)) @ trial_residuals < before:
                values, current = trial, trial_residuals
            damping *= 4
        damping /= 12
        if before - current @ current < 1e-6 * before:
            break
    return {**fixed, **{name: round(float(x), 3) for name, x in zip(names, values, strict=True)}}


@dataclass(frozen=True)
class Fitter:
    """Fits to the data in a folder."""

    data: Path

    def without(self, laboratory: str = "") -> dict[str, float]:
        """The constants, fitted to every set but those of one laboratory.

        Those that need a skidding wheel are 0 if none is left.
        """
        wheels = [measured for measured in WHEELS if measured.laboratory != laboratory]
        rovers = [measured for measured in ROVERS if measured.laboratory != laboratory]
        skids = any("skid" in measured.read(self.data) for measured in wheels)
        fixed = {} if skids else dict.fromkeys(SKID_CONSTANTS, 0.0)
        parts = [
            wheel_residuals(wheels, self.data, EXPECTED_ERRORS),
            rover_residuals(rovers, self.data),
            gravity_residuals,
        ]
        return minimize(parts, [name for name in CONSTANTS if name not in fixed], fixed)

    def with_skid_of(self, measured: WheelSet, constants: Constants) -> dict[str, float]:
        """The same constants, but with those of skid fitted to one wheel."""
        parts = [wheel_residuals([measured], self.data, ["skid", "oblique"])]
        return minimize(parts, SKID_CONSTANTS, constants)


def main() -> None:
    """The command line."""
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    for name, value in Fitter(Path(sys.argv[1])).without().items():
        print(f"soil.{name} = {value};")


if __name__ == "__main__":
    main()
