"""The task's parameters: its goal, observations and rewards."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from rodasolo._errors import InvalidInputError
from rodasolo.gym._world import RandomWorld

EPISODE_STEPS = 300  # Actions; 30 s by default.

# The length and the clipping limit of each part of an observation, except the height scan.
_OBSERVATION_PARTS = {
    "acceleration": (3, 50.0),  # m/s².
    "angular_velocity": (3, 20.0),  # rad/s.
    "odometry": (2, 50.0),  # m/s and rad/s.
    "goal": (2, 1000.0),  # m.
}
_SCAN_RANGE = 5.0  # m. No ground reads as a drop this deep.


@dataclass(frozen=True, kw_only=True)
class Task:
    """The environment's keywords.

    Attributes:
        world: A scenario's keys, with one rover, or a function that draws them from a NumPy
            generator.
        episodes_per_world: Episodes, each with a new goal and fresh soil, before the next world is
            drawn. A reset with a seed always draws one.
        steps_per_action: Steps of the simulation, which takes 60 a second unless `world` differs.
        max_speed: m/s that an action of 1 asks for.
        max_yaw_rate: rad/s, likewise.
        goal_distance: m; the minimum and maximum from the start. The bearing is uniform.
        goal_radius: m within which the goal is reached.
        goal_reward: The reward on arrival. Each metre of progress toward the goal also earns 1.
        failure_cost: The penalty for overturning, leaving the terrain, or being stuck.
        energy_cost: The penalty for the motors' work, per metre that this work would lift the
            rover on Earth.
        scan_shape: The height scan's rows and columns.
        scan_spacing: m between its points.
    """

    world: Mapping[str, Any] | Callable[[np.random.Generator], Mapping[str, Any]] = field(
        default_factory=RandomWorld
    )
    episodes_per_world: int = 4
    steps_per_action: int = 6
    max_speed: float = 1.0
    max_yaw_rate: float = 1.5
    goal_distance: tuple[float, float] = (3.0, 7.0)
    goal_radius: float = 0.5
    goal_reward: float = 10.0
    failure_cost: float = 10.0
    energy_cost: float = 0.2
    scan_shape: tuple[int, int] = (7, 9)
    scan_spacing: float = 0.25

    def __post_init__(self) -> None:
        def check(name: str, holds: bool, what: str) -> None:
            if not holds:
                raise InvalidInputError(f"{name} is {getattr(self, name)!r}; it must be {what}")

        is_world = callable(self.world) or isinstance(self.world, Mapping)
        check("world", is_world, "a scenario's keys as a dict, or a function that draws them")
        for name in "episodes_per_world", "steps_per_action":
            check(name, is_count(getattr(self, name)), "a whole number from 1 up")
        for name in "max_speed", "max_yaw_rate", "goal_radius", "scan_spacing":
            value = getattr(self, name)
            check(name, _is_number(value) and value > 0, "a number above 0")
        for name in "goal_reward", "failure_cost", "energy_cost":
            check(name, _is_number(getattr(self, name)), "a finite number")
        check("scan_shape", _is_pair(self.scan_shape, is_count), "(rows, columns), from 1 up")
        check(
            "goal_distance",
            _is_pair(self.goal_distance, _is_number)
            and self.goal_radius < self.goal_distance[0] <= self.goal_distance[1],
            f"(min, max), beyond the goal_radius of {self.goal_radius} m",
        )

    @property
    def layout(self) -> dict[str, slice]:
        """Where each part lies in an observation."""
        layout, start = {}, 0
        for name, (length, _) in self._observation_parts().items():
            layout[name] = slice(start, start := start + length)
        return layout

    @property
    def _limits(self) -> NDArray[np.float32]:
        """The magnitude at which each element of an observation is clipped."""
        lengths, limits = zip(*self._observation_parts().values(), strict=True)
        return np.repeat(limits, lengths).astype(np.float32)

    def _observation_space(self) -> Space[Any]:
        """Returns the observation space of one rover."""
        return Box(-self._limits, self._limits)

    def _action_space(self) -> Space[Any]:
        """Returns one rover's action space: speed and yaw rate, as fractions of their maxima."""
        return Box(-1.0, 1.0, (2,))

    def _sample_scenario(self, rng: np.random.Generator) -> dict[str, Any]:
        """Samples a world, and adds the height scan to its rover."""
        world = self.world(rng) if callable(self.world) else self.world
        if not isinstance(world, Mapping):
            raise InvalidInputError(
                f"world gave a {type(world).__name__}; it must return a scenario's keys, as a dict"
            )
        rovers = world.get("rovers") or [{}]
        if len(rovers) != 1:
            raise InvalidInputError(f"world has {len(rovers)} rovers; it must have one")
        rows, columns = self.scan_shape
        scan = {"rows": rows, "columns": columns, "spacing": self.scan_spacing}
        return {**world, "rovers": [{**rovers[0], "height_scan": scan}]}

    def _sample_goal(self, rng: np.random.Generator) -> complex:
        """Samples the goal's offset from the start, as x + yj in m, in world axes."""
        distance, bearing = rng.uniform(*self.goal_distance), rng.uniform(-math.pi, math.pi)
        return distance * complex(math.cos(bearing), math.sin(bearing))

    def _observation_parts(self) -> dict[str, tuple[int, float]]:
        return {**_OBSERVATION_PARTS, "height_scan": (math.prod(self.scan_shape), _SCAN_RANGE)}


def is_count(value: object) -> bool:
    """Whether it is a whole number from 1 up."""
    return isinstance(value, Integral) and int(value) >= 1


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _is_pair(value: object, is_item: Callable[[object], bool]) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2 and all(map(is_item, value))
