"""Runs a batch of episodes. Both the single and the vector environment are built on it."""

import warnings
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

import grpc
import numpy as np
from numpy.typing import ArrayLike, NDArray

from rodasolo._client.batch import Batch, BatchError, Readings
from rodasolo._errors import InvalidInputError
from rodasolo.gym._renderer import Renderer
from rodasolo.gym._simulation_pool import SimulationPool
from rodasolo.gym._task import Task

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

_FAILURES = ("rollover", "left_terrain", "stuck")
_READINGS = (
    *("chassis.position", "heading", "imu.acceleration", "imu.angular_velocity", "odometry"),
    *("height_scan", "motor_energy", *_FAILURES),
)
_EARTH_GRAVITY = 9.81  # m/s².


@dataclass
class Outcome:
    """The result of a step or a reset. Each array has a row for each episode."""

    observations: NDArray[np.float32]
    rewards: Floats
    terminated: Mask
    info: dict[str, NDArray[Any]]
    errors: dict[int, str]  # Of the simulations that failed, by index.

    def info_of(self, index: int) -> dict[str, Any]:
        """One episode's info."""
        info = {key: values[index].item() for key, values in self.info.items()}
        return info | ({"error": self.errors[index]} if index in self.errors else {})


class Episodes:
    """Keeps the goals and the last readings, and computes observations and rewards."""

    def __init__(self, count: int, task: Task, server: str | None, render_mode: str | None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InvalidInputError(f'render_mode is {render_mode!r}; use "rgb_array" or None')
        self.pool = SimulationPool(task, server)
        self._task, self._renders = task, render_mode is not None
        self._high = task._limits
        self._low = -self._high
        self._batch: Batch | None = None
        self._last: Readings = {}
        self._renderers: dict[int, Renderer] = {}
        self._goals = np.zeros((count, 2))  # m, in the world frame.
        self._distances = np.zeros(count)  # m to the goal.
        self._rates = np.zeros((count, 2))  # m/s and rad/s, by odometry.
        self._periods = np.ones(count)  # s per action.
        self._weights = np.ones(count)  # N on Earth.

    @property
    def begun(self) -> bool:
        """Whether every episode has been reset once."""
        return bool(self._last)

    def advance(
        self, actions: ArrayLike | None, starts: Mapping[int, np.random.Generator]
    ) -> Outcome:
        """Begins new episodes at the indices of `starts`, and lets the rest act, in one call."""
        count = len(self._goals)
        acting = np.full(count, actions is not None)
        commands = np.full((count, 2), np.nan) if actions is None else self._commands(actions)
        resets = np.zeros(count, bool)
        for index, rng in starts.items():
            resets[index] = self.pool.prepare(index, rng)
            acting[index], commands[index] = False, np.nan
        if self._batch is None:
            self._batch = Batch((self.pool[index] for index in range(count)), _READINGS)
        for index in starts:
            self._batch[index] = self.pool[index]

        errors: dict[int, str] = {}
        steps, (speed, yaw_rate) = self._task.steps_per_action * acting, commands.T
        try:
            now = self._batch.step(steps, reset=resets, speed=speed, yaw_rate=yaw_rate)
        except BatchError as error:
            now, errors = self._recover(error, starts, acting)
        for index, rng in starts.items():
            self._start_episode(
                index, now["chassis.position"][index, :2], self._task._sample_goal(rng)
            )
        for index in acting.nonzero()[0].tolist() if self._renders else ():
            self._renderers[index].path.append(now["chassis.position"][index, :2])
        outcome = self._evaluate(now, self._last or now, acting)
        outcome.errors, self._last = errors, now
        return outcome

    def render(self, index: int) -> NDArray[np.uint8]:
        """An episode seen from above."""
        return self._renderers[index].draw(self._last["heading"][index], self._task.goal_radius)

    def close(self) -> None:
        """Frees the simulations, and any server that it started."""
        self._batch, self._last = None, {}
        self.pool.close()

    def _commands(self, actions: ArrayLike) -> Floats:
        normalized = np.asarray(actions, float)
        if normalized.shape != self._goals.shape:
            raise InvalidInputError(
                f"the actions have the shape {normalized.shape}; they must have {self._goals.shape}"
            )
        if np.isnan(normalized).any():
            raise InvalidInputError("an action is NaN; each must be a number from -1 to 1")
        commands: Floats = normalized.clip(-1, 1) * (self._task.max_speed, self._task.max_yaw_rate)
        return commands

    def _start_episode(self, index: int, start: Floats, goal_offset: complex) -> None:
        simulation = self.pool[index]
        assert simulation.scenario is not None
        rover = simulation.scenario.rovers[0]
        parts = sum(wheel.mass for wheel in rover.wheels) + sum(link.mass for link in rover.links)
        self._weights[index] = _EARTH_GRAVITY * (rover.chassis.mass + parts)
        self._periods[index] = self._task.steps_per_action / simulation.rate
        self._goals[index] = start[0] + goal_offset.real, start[1] + goal_offset.imag
        self._rates[index] = 0
        if self._renders:
            self._renderers[index] = Renderer(simulation, start, goal_offset)

    def _recover(
        self, error: BatchError, starts: Container[int], acting: Mask
    ) -> tuple[Readings, dict[int, str]]:
        """Recreates failed simulations that were starting; the others keep their last readings."""
        assert self._batch is not None
        if not self._last:
            raise error
        # With every simulation gone, the server cannot know the scan's size.
        now = {n: (new if new.size else self._last[n]).copy() for n, new in error.readings.items()}
        errors = {}
        for index, failure in error.failures.items():
            if failure.code == grpc.StatusCode.INVALID_ARGUMENT:  # So every episode would fail.
                raise error
            if index in starts:
                self.pool.rebuild(index)
                self._batch[index] = self.pool[index]
                seen, row = Batch([self.pool[index]], _READINGS).read(), 0
            else:
                seen, row = self._last, index
            for name, values in seen.items():
                now[name][index] = values[row]
            if acting[index]:
                errors[index] = str(failure)
                warnings.warn(f"episode {index} is truncated: {failure}", RuntimeWarning, 5)
        return now, errors

    def _evaluate(self, now: Readings, last: Readings, acting: Mask) -> Outcome:
        task = self._task
        moved = now["odometry"] - last["odometry"]
        course = last["odometry"][:, 2] + moved[:, 2] / 2
        moved[:, 1] = moved[:, 0] * np.cos(course) + moved[:, 1] * np.sin(course)
        np.divide(moved[:, 1:3], self._periods[:, None], self._rates, where=acting[:, None])

        east, north = (self._goals - now["chassis.position"][:, :2]).T
        cosine, sine = np.cos(now["heading"]), np.sin(now["heading"])
        ahead, left = east * cosine + north * sine, north * cosine - east * sine
        sensed = now["imu.acceleration"], now["imu.angular_velocity"], self._rates
        parts = (*sensed, ahead[:, None], left[:, None], now["height_scan"])
        observations = np.concatenate(parts, axis=1, dtype=np.float32)
        np.fmax(observations, self._low, out=observations)  # This also replaces NaN.
        np.fmin(observations, self._high, out=observations)

        distances = np.hypot(east, north)
        failed = sum(now[name] for name in _FAILURES) > 0
        arrived = (distances <= task.goal_radius) & ~failed
        # reward = progress toward the goal - energy_cost * motor work / weight + terminal terms
        lift = (now["motor_energy"] - last["motor_energy"]) / self._weights
        rewards = self._distances - distances - task.energy_cost * lift
        rewards += task.goal_reward * arrived - task.failure_cost * failed
        self._distances = distances
        info = {
            "is_success": arrived,
            "goal_distance": distances.copy(),
            "motor_energy": now["motor_energy"].copy(),
            **{name: now[name] > 0 for name in _FAILURES},
        }
        rewards = np.where(acting, rewards, 0.0)
        return Outcome(observations, rewards, acting & (arrived | failed), info, {})
