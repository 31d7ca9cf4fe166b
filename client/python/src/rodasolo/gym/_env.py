"""The single-rover environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from rodasolo._client.simulation import Simulation
from rodasolo._errors import InvalidInputError
from rodasolo.gym._episodes import Episodes
from rodasolo.gym._task import Task

Vector = NDArray[np.float32]


class DriveToGoalEnv(gymnasium.Env[Vector, Vector]):
    """Drive a rover to a goal. `gymnasium.make` adds the limit on an episode's length.

    Args:
        server: host:port of a running server. None: it starts its own.
        render_mode: "rgb_array" draws the episode from above.
        **task: The fields of `Task`.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self, *, server: str | None = None, render_mode: str | None = None, **task: Any
    ) -> None:
        self.task = Task(**task)
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": 60 / self.task.steps_per_action}
        self.observation_space = self.task._observation_space()
        self.action_space = self.task._action_space()
        self._episodes = Episodes(1, self.task, server, render_mode)

    @property
    def simulation(self) -> Simulation:
        """The current episode's simulation, to read or to record."""
        return self._require_reset().pool[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """Samples a goal, and a new world if one is due. It has no options."""
        super().reset(seed=seed)
        outcome = self._episodes.advance(None, {0: self.np_random})
        return outcome.observations[0], outcome.info_of(0)

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        """Holds a speed and a yaw rate for one action's steps."""
        if np.shape(action) != (2,):
            raise InvalidInputError(f"the action is {action!r}; it must be [speed, yaw rate]")
        outcome = self._require_reset().advance([action], {})
        reward, terminated = float(outcome.rewards[0]), bool(outcome.terminated[0])
        return outcome.observations[0], reward, terminated, bool(outcome.errors), outcome.info_of(0)

    def render(self) -> Any:
        """The episode from above, as `[row, column, RGB]`; None with no render mode."""
        return self._require_reset().render(0) if self.render_mode else None

    def close(self) -> None:
        """Frees its simulation, and any server that it started."""
        self._episodes.close()

    def _require_reset(self) -> Episodes:
        if not self._episodes.begun:
            raise ResetNeeded("there is no episode yet; call reset()")
        return self._episodes
