"""Creates the simulations that episodes run in, and replaces them when a new world is due."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from rodasolo._client.client import Client, connect, launch
from rodasolo._client.messages import scenario_source
from rodasolo._client.simulation import Simulation
from rodasolo._errors import InvalidInputError, NotFoundError, UnavailableError
from rodasolo.gym._task import Task


@dataclass
class _World:
    simulation: Simulation
    scenario: dict[str, Any]
    text: str  # The scenario when it was sampled, since the caller may change the dict.
    rng: np.random.Generator  # The generator that sampled it. A new seed gives a new generator.
    episodes: int = 1


class SimulationPool:
    """One simulation for each index. The server is launched or connected to on first use."""

    def __init__(self, task: Task, server: str | None) -> None:
        if not isinstance(server, str | None):
            raise InvalidInputError(f'server is {server!r}; it must be an address, "host:port"')
        self._task, self._address = task, server
        self._client: Client | None = None
        self._worlds: dict[int, _World] = {}

    def __getitem__(self, index: int) -> Simulation:
        return self._worlds[index].simulation

    def prepare(self, index: int, rng: np.random.Generator) -> bool:
        """Prepares the next episode's simulation. Returns True if it needs a reset."""
        last = self._worlds.get(index)
        if last and last.rng is rng and last.episodes < self._task.episodes_per_world:
            last.episodes += 1
            return True
        scenario = self._task._sample_scenario(rng)
        text = scenario_source(scenario).text
        if last and last.text == text:
            last.rng, last.episodes = rng, 1
            return True
        self._worlds[index] = _World(self._replace(index, scenario), scenario, text, rng)
        return False

    def rebuild(self, index: int) -> None:
        """Recreates a simulation that has expired or cannot be reset."""
        world = self._worlds[index]
        world.simulation = self._replace(index, world.scenario)

    def close(self) -> None:
        """Frees the simulations, and any server that it started."""
        client, worlds = self._client, self._worlds
        self._client, self._worlds = None, {}
        if client is not None:
            with client, contextlib.suppress(UnavailableError):
                for world in worlds.values() if self._address else ():
                    _delete(world.simulation)

    def _replace(self, index: int, scenario: dict[str, Any]) -> Simulation:
        if self._client is None:
            self._client = connect(self._address) if self._address else launch()
        if index in self._worlds:
            _delete(self[index])  # First, so that a full server has room.
        return self._client.create(scenario, name=f"environment {index}")


def _delete(simulation: Simulation) -> None:
    with contextlib.suppress(NotFoundError):
        simulation.delete()
