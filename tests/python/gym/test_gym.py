"""The Gymnasium environment, against Gymnasium's own checker and vector form."""

import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pytest import approx
from support import EXAMPLES, remote, spring

import rodasolo
from rodasolo import InvalidInputError
from rodasolo.gym import ENV_ID, RandomWorld, Task

LAYOUT = Task().layout
AHEAD, STILL = np.float32([1, 0]), np.float32([0, 0])


@pytest.fixture
def make(server):
    made = []

    def make(num_envs=None, **keywords):
        keywords = {"server": server.address, **keywords}
        if num_envs is None:
            made.append(gymnasium.make(ENV_ID, **keywords))
        else:
            made.append(gymnasium.make_vec(ENV_ID, num_envs, **keywords))
        return made[-1]

    yield make
    for env in made:
        env.close()
    assert server.simulations() == []


def play(env, policy, seed=0):
    """The steps of one episode, the reset's first."""
    observation, info = env.reset(seed=seed)
    steps = [(observation, 0.0, False, False, info)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(policy(steps[-1][0])))
    return steps


def homing(observation):
    ahead, left = observation[LAYOUT["goal"]]
    return np.float32([ahead > 0, np.clip(2 * np.arctan2(left, ahead), -1, 1)])


def python(*arguments):
    command = [sys.executable, "-W", "error", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_it_passes_gymnasiums_checker_on_a_server_of_its_own():
    with gymnasium.make(ENV_ID, render_mode="rgb_array") as env:
        check_env(env.unwrapped)


def test_a_seed_repeats_an_episode_exactly_and_another_does_not(make):
    env = make(max_episode_steps=40)
    first, other = play(env, homing, seed=5), play(env, homing, seed=6)
    assert data_equivalence(play(env, homing, seed=5), first, exact=True)
    assert data_equivalence(play(make(server=None, max_episode_steps=40), homing, 5), first, True)
    assert not np.array_equal(
        first[9][0][LAYOUT["height_scan"]], other[9][0][LAYOUT["height_scan"]]
    )


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("world", [RandomWorld(), {"soil": {"bekker": {}}}], ids=["new", "reset"])
def test_the_vector_form_gives_the_bits_of_gymnasiums_own(make, mode, world):
    task = {"world": world, "episodes_per_world": 2, "goal_distance": (0.6, 1.2)}
    task["max_episode_steps"] = 12
    ours = make(3, autoreset_mode=mode, **task)
    theirs = make(3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **task)
    assert (ours.observation_space, ours.action_space, ours.metadata["autoreset_mode"]) == (
        theirs.observation_space,
        theirs.action_space,
        mode,
    )
    result = ours.reset(seed=1)
    assert data_equivalence(result, theirs.reset(seed=1), exact=True)
    ends = np.zeros(2)
    for _ in range(40):
        assert result[0] in ours.observation_space
        actions = np.stack([homing(each) for each in result[0]])
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True)
        ends += result[2].sum(), result[3].sum()
        if mode == AutoresetMode.DISABLED and (ended := result[2] | result[3]).any():
            with pytest.raises(ResetNeeded, match="reset_mask"):
                ours.step(actions)
            result = ours.reset(options={"reset_mask": ended})
            assert np.array_equal(result[0], theirs.reset(options={"reset_mask": ended})[0])
    assert ends.all(), "some episodes must be terminated, and some truncated"


def test_a_world_lasts_its_episodes_with_a_new_goal_in_each_or_until_a_seed(make):
    env = make(episodes_per_world=2)
    terrains, goals = [], set()
    for seed in 3, None, None, None, None, 3:
        goals.add(env.reset(seed=seed)[1]["goal_distance"])
        assert env.unwrapped.simulation.state().step == 0
        terrains.append(env.unwrapped.simulation.scenario.terrain.generated.seed)
        env.step(AHEAD)
    assert [terrains.index(each) for each in terrains] == [0, 0, 2, 2, 4, 0]
    assert len(goals) == 5


def test_the_observation_is_in_the_rovers_frame_and_si_units(make):
    rover = {"start": {"heading_deg": 90}, "every_wheel": {"suspension": None}}
    env = make(world={"terrain": {"plane": {"slope_deg": 10}}, "rovers": [rover]})
    start, _ = env.reset(seed=0)
    for _ in range(10):
        seen, *_ = env.step(AHEAD / 2)
    slope = np.radians(10)
    up = 9.81 * np.array([0, -np.sin(slope), np.cos(slope)])
    assert seen[LAYOUT["acceleration"]] == approx(up, abs=0.05)
    assert seen[LAYOUT["odometry"]] == approx([0.5, 0], abs=1e-3)
    at = env.unwrapped.simulation.state().rovers[0].chassis.position
    assert at.y == approx(0.5, abs=0.05)
    assert seen[LAYOUT["goal"]] - start[LAYOUT["goal"]] == approx([-at.y, at.x], abs=0.02)
    rises = np.diff(seen[LAYOUT["height_scan"]].reshape(7, 9), axis=0)
    assert rises == approx(np.full((6, 9), -0.25 * np.tan(slope)), abs=1e-3)
    for _ in range(10):
        seen, *_ = env.step(np.float32([0, 7]))  # It counts as 1.
    assert seen[LAYOUT["odometry"]] == approx([0, 1.5], abs=1e-3)


def test_the_return_is_progress_minus_energy_cost_plus_goal_reward(make):
    steps = play(make(world={}), homing)
    first, (_, _, terminated, truncated, last) = steps[0][4], steps[-1]
    assert (terminated, truncated, last["is_success"]) == (True, False, True)
    assert last["goal_distance"] <= 0.5 < steps[-2][4]["goal_distance"]
    work = 0.2 * last["motor_energy"] / (12 * 9.81)
    assert work > 0
    made = first["goal_distance"] - last["goal_distance"]
    assert sum(step[1] for step in steps) == approx(made - work + 10)


@pytest.mark.parametrize(
    ("cause", "world"),
    [
        ("left_terrain", {"terrain": {"generated": {"size": 2, "craters": 0}}}),
        ("stuck", {"soil": {"rigid": {"friction": 0}}}),
        ("rollover", {"rovers": [{"start": {"drop": 3, "angular_velocity": [4, 0, 0]}}]}),
    ],
)
def test_a_failure_ends_the_episode_at_a_cost(make, cause, world):
    env = make(world=world, energy_cost=0)
    observation, reward, terminated, _, info = play(env, lambda _: AHEAD)[-1]
    assert (terminated, info[cause], info["is_success"]) == (True, True, False)
    assert reward == approx(-10, abs=0.2)
    assert observation in env.observation_space


def test_a_rover_that_waits_is_truncated_after_30_seconds(make):
    env = make(world={})
    assert play(env, lambda _: STILL)[-1][2:4] == (False, True)
    assert env.unwrapped.simulation.state().time == 30


def test_a_simulation_that_fails_truncates_its_episode_alone_and_resumes_with_the_next(make):
    failures = [RuntimeError("the soil gave way")]

    def soil(wheel):
        if failures and wheel.query.step == 8:
            raise failures.pop()
        return spring(wheel)

    with rodasolo.SoilSolver(soil) as solver:
        worlds = iter([{}, {"soil": remote(solver, timeout=60)}])
        envs = make(2, world=lambda _: next(worlds, {}))
        envs.reset(seed=0)
        before, *_ = envs.step([AHEAD, AHEAD])
        with pytest.warns(RuntimeWarning, match="gave way"):
            seen, rewards, terminated, truncated, infos = envs.step([AHEAD, AHEAD])
        assert (terminated.tolist(), truncated.tolist()) == ([False, False], [False, True])
        assert "gave way" in infos["error"][1]
        assert (rewards[1], seen[1, -1]) == (0, before[1, -1])
        envs.step([AHEAD, AHEAD])
    assert [each.state().step for each in envs.simulations] == [18, 0]


def test_a_reset_replaces_a_simulation_that_has_expired(make):
    env = make(world={})
    first = env.reset(seed=1)
    env.step(AHEAD)
    env.unwrapped.simulation.delete()
    assert data_equivalence(env.reset(seed=1), first, exact=True)
    assert env.step(AHEAD)[3] is False


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"steps_per_action": 0}, "steps_per_action"),
        ({"max_speed": float("nan")}, "max_speed"),
        ({"goal_distance": 5}, "goal_distance"),
        ({"scan_shape": (3, 0)}, "scan_shape"),
        ({"world": "moon.yaml"}, "world"),
        ({"world": lambda _: None}, "world"),
        ({"world": {"rovers": [{}, {}]}}, "world"),
        ({"world": RandomWorld(soils=["custard"])}, "custard"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"autoreset_mode": "SAME_STEP"}, "autoreset_mode"),
        ({"render_mode": "human"}, "rgb_array"),
    ],
)
def test_a_bad_keyword_is_named(make, keywords, message):
    with pytest.raises(InvalidInputError, match=message):
        make(2, **keywords).reset()


def test_a_presets_name_in_place_of_a_rovers_keys_is_refused_with_the_fix():
    with pytest.raises(InvalidInputError, match=r"rover.*preset"):
        RandomWorld(rover="viper")


def test_a_bad_action_is_named_and_steps_nothing(make):
    envs = make(2)
    with pytest.raises(ResetNeeded):
        envs.step([AHEAD, AHEAD])
    envs.reset(seed=0)
    for actions in (AHEAD, [AHEAD, [0, np.nan]]):
        with pytest.raises(InvalidInputError, match="action"):
            envs.step(actions)
    assert [each.state().step for each in envs.simulations] == [0, 0]


def test_the_picture_shows_the_rover_come_to_the_goal(make):
    env = make(world={}, render_mode="rgb_array")

    def gap():
        image = env.render()
        rover, goal = (
            np.argwhere((image == color).all(axis=2)).mean(axis=0)
            for color in [(30, 70, 160), (30, 140, 70)]
        )
        return goal - rover

    ahead, left = env.reset(seed=0)[0][LAYOUT["goal"]]  # It faces east, which is to the right.
    pixel = (np.hypot(ahead, left) + 4) / 400
    assert pixel * gap() == approx([-left, ahead], abs=0.1)
    play(env, homing)
    assert pixel * np.hypot(*gap()) < 0.7


def test_the_picture_shows_a_loose_body_where_it_has_rolled_to(make):
    drum = {"cylinder": [0.2, 0.6], "position": [0, 1, 0.2], "rotation_deg": [90, 0, 0], "mass": 5}
    drum |= {"velocity": [0.5, 0, 0], "angular_velocity": [0, 2.5, 0]}
    env = make(world={"terrain": {"bodies": [drum]}}, render_mode="rgb_array")
    pixel = float(np.hypot(*env.reset(seed=0)[0][LAYOUT["goal"]]) + 4) / 400

    def drawn():
        return pixel * np.argwhere((env.render() == (95, 85, 80)).all(axis=2))

    before = drawn()
    assert np.ptp(before, axis=0) == approx([0.6, 0.4], abs=2 * pixel)
    for _ in range(10):
        env.step([0, 0])
    assert drawn().mean(axis=0) - before.mean(axis=0) == approx([0, 0.5], abs=0.05)


def test_the_examples_policy_solves_the_task():
    result = python(EXAMPLES / "goal.py")
    assert result.stderr == ""
    assert int(re.match(r"(\d+) of 32 rovers arrived", result.stdout)[1]) >= 28


def test_without_gymnasium_the_batch_imports_and_the_environment_says_what_to_install():
    hidden = "import sys; sys.modules['gymnasium'] = None; from rodasolo import Batch; print('ok')"
    result = python("-c", f"{hidden}; import rodasolo.gym")
    assert result.stdout == "ok\n"
    assert re.search(r"gymnasium.*pip install .*\[gym\]", result.stderr)
