"""The settings of the SCM soil, with their limits and their command-line flags."""

import argparse
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from rodasolo import InvalidInputError


def _number(default: float, description: str, minimum: float, maximum: float = math.inf) -> Any:
    return field(default=default, metadata={"help": description, "range": (minimum, maximum)})


def _choice(description: str, *choices: str) -> Any:
    return field(default=choices[0], metadata={"help": description, "choices": choices})


@dataclass(frozen=True)
class ScmOptions:
    """The grid and the soil. The default soil is a dry sand."""

    cell: float = _number(0.02, "the grid's spacing, in m", 0.001, 1)
    kphi: float = _number(1528430, "Bekker's frictional modulus, in Pa/m^n", 1)
    kc: float = _number(990, "Bekker's cohesive modulus, in Pa/m^(n-1)", 0)
    n: float = _number(1.1, "Bekker's sinkage exponent", 0.1, 3)
    cohesion: float = _number(1040, "the cohesion, in Pa", 0)
    friction_angle_deg: float = _number(28, "the angle of internal friction, in degrees", 0, 89)
    shear_modulus: float = _number(0.025, "Janosi's shear modulus, in m", 1e-6)
    elastic_stiffness: float = _number(4e7, "the stiffness before the soil yields, in Pa/m", 1)
    damping: float = _number(3e4, "the damping along the normal, in Pa s/m", 0)
    ray_cast: str = _choice(
        "where SCM casts rays: in a moving patch under each wheel and body, or in one box around "
        "them all, which is Chrono's stock behaviour",
        "patch",
        "stock",
    )
    wheel: str = _choice(
        "each wheel's collision shape: a triangle mesh, which rays hit exactly, or Chrono's "
        "cylinder, which they hit up to 1 cm early",
        "mesh",
        "cylinder",
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            _check(option.name, getattr(self, option.name), option.metadata)
        if self.elastic_stiffness <= self.kphi:
            raise InvalidInputError(
                f"elastic_stiffness is {self.elastic_stiffness:g}; SCM needs it to be above kphi, "
                f"which is {self.kphi:g}"
            )

    def soil_parameters(self) -> tuple[float, ...]:
        """The arguments of Chrono's SetSoilParameters, in its order."""
        bekker = self.kphi, self.kc, self.n
        shear = self.cohesion, self.friction_angle_deg, self.shear_modulus
        return *bekker, *shear, self.elastic_stiffness, self.damping


def _check(name: str, value: Any, rule: Mapping[str, Any]) -> None:
    if "choices" in rule:
        if value not in rule["choices"]:
            choices = " or ".join(map(repr, rule["choices"]))
            raise InvalidInputError(f"{name} is {value!r}; it must be {choices}")
        return
    minimum, maximum = rule["range"]
    if not (math.isfinite(value) and minimum <= value <= maximum):
        limits = (
            f"from {minimum:g} to {maximum:g}" if maximum < math.inf else f"at least {minimum:g}"
        )
        raise InvalidInputError(
            f"{name} is {value:g}; it must be a finite number, {limits} ({rule['help']})"
        )


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds one flag for each option."""
    for option in fields(ScmOptions):
        is_number = "range" in option.metadata
        parser.add_argument(
            "--" + option.name.replace("_", "-"),
            type=float if is_number else str,
            default=option.default,
            metavar="NUMBER" if is_number else "|".join(option.metadata["choices"]),
            help=f"{option.metadata['help']} (default: %(default){'.7g' if is_number else 's'})",
        )


def read_flags(flags: argparse.Namespace) -> ScmOptions:
    """The options that the flags of `add_flags` give."""
    return ScmOptions(**{option.name: getattr(flags, option.name) for option in fields(ScmOptions)})
