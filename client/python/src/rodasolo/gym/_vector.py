"""The vector environment, which steps many rovers in one call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rodasolo._client.simulation import Simulation
from rodasolo._errors import InvalidInputError
from rodasolo.gym._env import DriveToGoalEnv
from rodasolo.gym._episodes import Episodes, Floats, Mask, Outcome
from rodasolo.gym._task import EPISODE_STEPS, Task, is_count

Rows = NDArray[np.float32]


class DriveToGoalVectorEnv(VectorEnv[Rows, Rows, NDArray[Any]]):
    """Gives the same results, bit for bit, as `DriveToGoalEnv`s in a `SyncVectorEnv`.

    Args:
        num_envs: How many rovers, each in a world of its own.
        max_episode_steps: Actions after which an episode is truncated. None: no limit.
        autoreset_mode: When a finished episode is reset.
        server: host:port of a running server. None: it starts its own.
        render_mode: "rgb_array" draws each episode from above.
        **task: The fields of `Task`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        *,
        max_episode_steps: int | None = EPISODE_STEPS,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        server: str | None = None,
        render_mode: str | None = None,
        **task: Any,
    ) -> None:
        self.closed = True  # Gymnasium 1.1 calls close on collection, even if __init__ raised.
        if not is_count(num_envs):
            raise InvalidInputError(f"num_envs is {num_envs!r}; it must be at least 1")
        if not (max_episode_steps is None or is_count(max_episode_steps)):
            raise InvalidInputError(
                f"max_episode_steps is {max_episode_steps!r}; it must be at least 1, or None"
            )
        one = DriveToGoalEnv(**task)
        self.task: Task = one.task
        self.num_envs = num_envs
        self.max_episode_steps = max_episode_steps
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            raise InvalidInputError(
                f"autoreset_mode is {autoreset_mode!r}; it must be a "
                "gymnasium.vector.AutoresetMode, such as AutoresetMode.SAME_STEP"
            ) from None
        self.render_mode = render_mode
        self.metadata = one.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = one.observation_space
        self.single_action_space = one.action_space
        self.observation_space = batch_space(one.observation_space, num_envs)
        self.action_space = batch_space(one.action_space, num_envs)
        self._episodes = Episodes(num_envs, self.task, server, render_mode)
        self._rngs = [np.random.default_rng() for _ in range(num_envs)]
        self._episode_lengths = np.zeros(num_envs, int)  # Actions taken in each episode.
        self._ended = np.zeros(num_envs, bool)
        self.closed = False

    @property
    def simulations(self) -> list[Simulation]:
        """The current episodes' simulations, to read or to record."""
        return [self._require_reset().pool[index] for index in range(self.num_envs)]

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Rows, dict[str, Any]]:
        """Samples goals, and new worlds where they are due.

        Args:
            seed: One for each episode, or the first of consecutive ones.
            options: `{"reset_mask": mask}` begins only those episodes again.
        """
        mask = np.array((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise InvalidInputError(f"reset_mask must be an array of {self.num_envs} bools")
        if not mask.all():
            self._require_reset()
        seeds: Sequence[int | None] = [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_envs)
        elif seed is not None:
            seeds = seed
        if len(seeds) != self.num_envs:
            raise InvalidInputError(f"there are {len(seeds)} seeds for {self.num_envs} episodes")
        for index, each in enumerate(seeds):
            if mask[index] and each is not None:
                self._rngs[index] = np.random.default_rng(each)
        outcome = self._advance(None, mask)
        return outcome.observations, self._infos(outcome, mask)

    def step(self, actions: Rows) -> tuple[Rows, Floats, Mask, Mask, dict[str, Any]]:
        """Holds each rover's speed and yaw rate for one action's steps."""
        self._require_reset()
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeeded(
                f"episodes {np.flatnonzero(self._ended)} have ended; "
                'call reset(options={"reset_mask": terminated | truncated})'
            )
        acting = ~self._ended
        outcome = self._advance(actions, self._ended)
        self._episode_lengths += acting
        truncated = self._episode_lengths >= (self.max_episode_steps or np.inf)
        for index in outcome.errors:
            truncated[index] = True
        self._ended = outcome.terminated | truncated
        if self.autoreset_mode != AutoresetMode.SAME_STEP or not self._ended.any():
            infos = self._infos(outcome, np.ones(self.num_envs, bool))
            return outcome.observations, outcome.rewards, outcome.terminated, truncated, infos

        ended = self._ended.copy()
        fresh = self._advance(None, ended)
        infos = self._infos(fresh, np.ones(self.num_envs, bool))
        for index in np.flatnonzero(ended).tolist():
            final = {"final_obs": outcome.observations[index], "final_info": outcome.info_of(index)}
            infos = self._add_info(infos, final, index)
        return fresh.observations, outcome.rewards, outcome.terminated, truncated, infos

    def render(self) -> Any:
        """Each episode from above, as `[row, column, RGB]`; None with no render mode."""
        if not self.render_mode:
            return None
        return tuple(map(self._require_reset().render, range(self.num_envs)))

    def close_extras(self, **_: Any) -> None:
        """Frees its simulations, and any server that it started."""
        self._episodes.close()

    def _require_reset(self) -> Episodes:
        if not self._episodes.begun:
            raise ResetNeeded("there are no episodes yet; call reset() for them all")
        return self._episodes

    def _advance(self, actions: Rows | None, starting: Mask) -> Outcome:
        starts = {index: self._rngs[index] for index in starting.nonzero()[0].tolist()}
        outcome = self._episodes.advance(actions, starts)
        if starts:
            self._episode_lengths[starting] = 0
            self._ended = self._ended & ~starting
        return outcome

    def _infos(self, outcome: Outcome, mask: Mask) -> dict[str, Any]:
        infos: dict[str, Any] = outcome.info | {f"_{key}": mask.copy() for key in outcome.info}
        for index, error in outcome.errors.items():
            infos = self._add_info(infos, {"error": error}, index)
        return infos
