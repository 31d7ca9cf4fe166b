"""A Gymnasium environment: drive a rover to a goal, over random terrain and soil.

Importing this module registers `ENV_ID`, for `gymnasium.make` and `gymnasium.make_vec`.
"""

from rodasolo._extras import require

_gymnasium = require("gymnasium", "gym")
require("PIL", "gym")

from rodasolo.gym._env import DriveToGoalEnv  # noqa: E402
from rodasolo.gym._task import EPISODE_STEPS, Task  # noqa: E402
from rodasolo.gym._vector import DriveToGoalVectorEnv  # noqa: E402
from rodasolo.gym._world import RandomWorld  # noqa: E402

ENV_ID = "Rodasolo/DriveToGoal-v0"

_gymnasium.register(
    ENV_ID,
    entry_point="rodasolo.gym:DriveToGoalEnv",
    vector_entry_point="rodasolo.gym:DriveToGoalVectorEnv",
    max_episode_steps=EPISODE_STEPS,
)

__all__ = ["ENV_ID", "DriveToGoalEnv", "DriveToGoalVectorEnv", "RandomWorld", "Task"]
