"""`rodasolo replay` gives a recorded run's bits with its solver gone."""

import csv
import subprocess
import sys

import pytest
from support import SAND, cli, eventually, kill, python_ruts, remote

import rodasolo


def poses(states):
    chassis = [(state.step, state.rovers[0].chassis) for state in states]
    return [
        (n, c.position.x, c.position.z, c.orientation.z, c.linear_velocity.y) for n, c in chassis
    ]


def replay(path):
    done = cli("replay", path, "--csv", "-")
    assert done.returncode == 0, done.stderr
    rows = csv.DictReader(done.stdout.splitlines())
    return [
        (int(row["step"]), *(float(row[key]) for key in ("x", "z", "qz", "vy"))) for row in rows
    ]


def test_a_recording_from_mid_run_replays_with_its_solver_gone(server, tmp_path):
    with python_ruts() as solver:
        simulation = server.create({"soil": remote(solver)})
        states = [simulation.step(30, speed=0.3)]
        with simulation.record(tmp_path / "run.recording"):
            states += [simulation.step(speed=0.3, yaw_rate=0.01 * n) for n in range(60)]
        simulation.step(5)
        kill(solver)
    assert replay(tmp_path / "run.recording") == poses(states)


def test_a_recording_ends_with_its_simulation(server, tmp_path):
    simulation = server.create({"soil": SAND})
    with simulation.record(tmp_path / "run.recording"), simulation:
        states = list(simulation.run(0.5))
    assert replay(tmp_path / "run.recording") == poses(states)


def test_a_killed_server_leaves_a_recording_that_opens_and_says_it_was_cut(tmp_path):
    path = tmp_path / "run.recording"
    with rodasolo.launch() as server:
        simulation = server.create({"soil": SAND})
        recording = simulation.record(path)
        states = list(simulation.run(1))
        eventually(lambda: len(cli("replay", path, "--csv", "-").stdout.splitlines()) > 30)
        kill(server.process)
        with pytest.raises(rodasolo.UnavailableError, match=r"run\.recording"):
            recording.close()
    replayed = replay(path)
    assert replayed == poses(states)[: max(len(replayed), 30)]


def test_a_killed_client_leaves_a_recording_that_opens(server, tmp_path):
    path, simulation = tmp_path / "run.recording", server.create({"soil": SAND})
    script = (
        f"import rodasolo; client = rodasolo.connect('{server.address}')\n"
        f"client.attach('{simulation.id}').record('{path}'); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as client:
        try:
            client.stdout.readline()
            states = list(simulation.run(1))
            eventually(lambda: len(cli("replay", path, "--csv", "-").stdout.splitlines()) == 62)
        finally:
            client.kill()
    assert replay(path) == poses(states)


def test_a_recording_that_cannot_start_or_be_written_is_explained(server, tmp_path):
    path, simulation = tmp_path / "run.recording", server.create()
    with pytest.raises(rodasolo.RodasoloError, match=r"absent/run\.recording"):
        simulation.record(tmp_path / "absent" / "run.recording")
    with (
        pytest.raises(rodasolo.RodasoloError, match="/dev/full"),
        simulation.record("/dev/full"),
    ):
        simulation.step(10)
    path.write_text("earlier")
    simulation.delete()
    with pytest.raises(rodasolo.NotFoundError):
        simulation.record(path)
    assert path.read_text() == "earlier"
