"""The default soil's steady wheel in NumPy, from the equations in docs/soil.md.

It is independent of the server's implementation, so each checks the other. It is vectorized, and so
fast enough for fitting. It omits two laws that no measured case reaches: the minimum drag of a
locked wheel, and its wedge on a slope.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Constants = Mapping[str, float]  # By their keys in a scenario.

_nodes, _weights = np.polynomial.legendre.leggauss(5)
NODES, WEIGHTS = (_nodes[:, None] + 1) / 2, _weights[:, None] / 2

# n, kc, kphi, cohesion, friction angle and density of the presets that the measured sets use.
PRESETS = {
    "dry_sand": (1.1, 990, 1528430, 1040, 28, 1600),
    "lunar_simulant": (1, 1370, 814000, 800, 37.2, 1600),
    "grc1": (1.23, 0, 4331687, 500, 33.7, 1630),
    "grc3": (1, 23200, 606700, 130, 36.7, 1630),
    "cmu_sand": (1.46, 0, 8e6, 1000, 29, 1330),
}
SOIL_KEYS = ("n", "kc", "kphi", "cohesion", "friction_angle_deg", "density")


@dataclass(frozen=True)
class Cases:
    """Wheels on soils, in SI units; each field has one value for each case."""

    radius: Array
    width: Array
    grouser_count: Array
    grouser_height: Array
    n: Array
    kc: Array
    kphi: Array
    cohesion: Array
    friction_angle_deg: Array
    density: Array
    curved_envelope: Array  # 1 where the cohesion is the preset's.
    gravity: Array
    load: Array
    hub: Array  # The speeds along the heading, of the rim, and to the side.
    rim: Array
    side: Array
    downhill_x: Array  # Along the heading and the side; its length is the slope's tangent.
    downhill_y: Array

    @staticmethod
    def of(wheel: Mapping[str, Any], soil: Mapping[str, Any], **rest: Any) -> "Cases":
        """From a rig file's wheel and soil, and arrays or numbers for the other fields."""
        preset = dict(zip(SOIL_KEYS, PRESETS[soil.get("preset", "dry_sand")], strict=True))
        preset["kphi"] *= soil.get("density", preset["density"]) / preset["density"]
        grousers = wheel.get("grousers", {"count": 0, "height": 0})
        values = {key: soil.get(key, preset[key]) for key in SOIL_KEYS}
        values |= {"radius": wheel["radius"], "width": wheel["width"], "gravity": 9.81}
        values |= {"grouser_count": grousers["count"], "grouser_height": grousers["height"]}
        values["curved_envelope"] = "cohesion" not in soil
        values |= {"side": 0, "downhill_x": 0, "downhill_y": 0} | rest
        arrays = np.broadcast_arrays(*(np.asarray(value, float) for value in values.values()))
        return Cases(**{key: array.ravel() for key, array in zip(values, arrays, strict=True)})

    @staticmethod
    def joined(parts: "list[Cases]") -> "Cases":
        """All of the cases, in order."""
        return Cases(*(np.hstack([getattr(part, f.name) for part in parts]) for f in fields(Cases)))


def loads_at(case: Cases, constants: Constants, sinkage: Array) -> dict[str, Array]:
    """The normal force, drawbar pull, torque and side force at these sinkages."""
    r, k = case.radius, constants
    travel = np.hypot(case.hub, case.side)
    speed = np.maximum(travel, case.rim)
    slip, skid = np.maximum(case.rim - travel, 0) / speed, np.maximum(travel - case.rim, 0) / speed
    drift = abs(case.side) / np.maximum(travel, 0.05 * speed)
    # Entry angle: cos θ₁ = 1 - z / r, for a sinkage z.
    entry = np.arccos(1 - sinkage / r)
    loose = entry**2 / (entry**2 + 0.2**2)
    grousers = 1 - np.exp(-case.grouser_count * case.grouser_height / (1.5 * r))
    tan_friction = np.tan(np.radians(case.friction_angle_deg))

    froude = case.rim**2 / (case.gravity * r)
    digging = (k["excavation"] + k["grouser_excavation"] * loose * grousers) * slip**2
    digging = digging * (1 + froude / (1 + froude)) + k["ploughing"] * np.hypot(skid**2, drift**2)
    digging *= loose
    # The sinkage is the compacted depth z₀ plus excavation: z = z₀ + digging · √(r z₀).
    pressed = r * (np.sqrt(digging**2 + 4 * sinkage / r) - digging) ** 2 / 4
    peak = entry * (0.15 * slip + k["peak_stress_c3"] * skid)
    ahead = entry - NODES * (entry - peak)
    # Bekker: p(θ) = (kc / b + kphi) · (z₀ / z · r (cos θ - cos θ₁))ⁿ, mirrored behind the peak.
    modulus = case.kc / case.width + case.kphi * (case.gravity / 9.81) ** k["gravity_exponent"]
    pressure = modulus * (pressed / sinkage * r * (np.cos(ahead) - np.cos(entry))) ** case.n

    slope = np.hypot(case.downhill_x, case.downhill_y)
    mean_pressure = np.sum(WEIGHTS * pressure, axis=0)
    cohesion = case.cohesion / (1 + 4 * case.curved_envelope * case.cohesion / mean_pressure)
    strength = tan_friction + cohesion / mean_pressure
    flow = k["slope_flow"] * loose * np.minimum(case.rim, travel) / np.maximum(slope, strength)
    grip = 1 - (1 - k["rim_grip"]) * (1 - grousers / 2) * (1 - skid)
    grip = 1 + loose * (grip * (1 + k["grouser_grip"] * grousers * slip**4) - 1)

    angle, pressure = np.vstack([ahead, NODES * peak]), np.vstack([pressure, pressure])
    area = r * case.width * np.vstack([WEIGHTS * (entry - peak), WEIGHTS * peak])
    tips = r + case.grouser_height
    scale = tips / (k["shear_modulus_share"] * np.maximum(loose, 0.01) * r * entry * speed)
    sin, cos, swept = np.sin(angle), np.cos(angle), entry - angle
    along = scale * (case.rim * swept - (case.hub - flow * case.downhill_x) * (np.sin(entry) - sin))
    across = scale * (flow * case.downhill_y - case.side) * swept
    slid = np.maximum(np.hypot(along, across), 1e-9)
    # Janosi: τ = grip · (c + p tan phi) · (1 - exp(-j / K)).
    # Here `slid` is j / K, and `shear` is τ / slid.
    shear = -grip * (cohesion + pressure * tan_friction) * np.expm1(-slid) / slid

    buried = sinkage * np.tan(np.radians(45 + case.friction_angle_deg / 2))
    thrust = case.density * case.gravity * buried**2 * 4 / 15 + case.cohesion * buried * 4 / 3
    thrust *= 2 * r * np.sin(entry) * np.sqrt(drift * abs(case.side) / speed)
    lift = np.sum(area * pressure * cos, axis=0)
    rubbing = np.minimum(tan_friction, 0.5) * thrust * case.hub / speed
    return {
        "normal": np.maximum(lift + np.sum(area * shear * along * sin, axis=0), 0.2 * lift),
        "drawbar": np.sum(area * (shear * along * cos - pressure * sin), axis=0) - rubbing,
        "torque": tips * np.sum(area * shear * along, axis=0),
        "side_force": np.sum(area * shear * across, axis=0) - np.sign(case.side) * thrust,
    }


def steady(case: Cases, constants: Constants) -> dict[str, Array]:
    """Solves for the sinkage that bears each load, by the secant method on logarithms."""
    depth, exponent = np.log(0.1 * case.radius), case.n + 0.5
    error = step = np.zeros_like(depth)
    for _ in range(30):
        sinkage = np.minimum(np.exp(depth), case.radius)
        loads = loads_at(case, constants, sinkage)
        last_error, error = error, np.log(case.load / loads["normal"])
        moved = abs(step) > 1e-12
        secant = (last_error - error) / np.where(moved, step, 1)
        exponent = np.where(moved, np.clip(secant, 0.2, 5), exponent)
        step = np.minimum(np.clip(error / exponent, -2, 0.7), np.log(case.radius) - depth)
        if np.max(abs(step)) < 1e-8:
            break
        depth = depth + step
    return loads | {"sinkage": sinkage}
