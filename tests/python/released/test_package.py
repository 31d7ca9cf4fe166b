"""What the first release promised of the Python package: its names, and what it wrote."""

import csv
import json
import shutil

import grpc
import gymnasium
import numpy as np
import pytest
import python_api
from pytest import approx
from support import ROOT

import rodasolo
import rodasolo.gym
from rodasolo import v1
from rodasolo.sweep import run_study
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

STUB = """
# == module
NAME = 'a'
class Error(ValueError):
    code: ...
    def step(self, steps=..., *, rover=...): ...
"""


def test_every_listed_name_and_flag_is_kept():
    assert python_api.breaks(python_api.PINNED.read_text(), python_api.listing()) == []


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ("rover=...", "rover=..., wait=0", False),
        ("code: ...", "code: ...\n    hint: ...", False),
        ("(ValueError)", "(LookupError, ValueError)", False),
        ("rover=...", "rover=..., wait", True),
        ("rover=...", "name=...", True),
        ("steps=...", "steps", True),
        ("steps=..., *", "*, steps=...", True),
        ("steps=...", "wait=0, steps=...", True),
        ("def step", "def _step", True),
        ("code:", "status:", True),
        ("ValueError", "LookupError", True),
        ("'a'", "'b'", True),
        ("== module", "== other", True),
    ],
)
def test_the_listing_lets_additions_through_and_nothing_else(old, new, is_break):
    assert bool(python_api.breaks(STUB, STUB.replace(old, new))) == is_break


def test_a_half_done_sweep_resumes_with_the_same_draws_and_columns(tmp_path):
    folder = shutil.copytree(ROOT / "tests/released/study", tmp_path / "study")
    journal = folder / "half-done" / "cases.jsonl"
    before = journal.read_text().splitlines()
    rows = run_study(folder / "study.yaml", journal.parent, workers=1, plots=False).rows()

    later = map(json.loads, journal.read_text().splitlines()[len(before) :])
    assert [record["case"] for record in later if "case" in record] == [4, 5, 6, 7]
    with (folder / "results.csv").open() as file:
        first = list(csv.DictReader(file))
    assert [name for name in rows[0] if name in first[0]] == list(first[0])
    for row, then in zip(rows, first, strict=True):
        # A later version's physics may differ, so the cases that it ran keep only what they drew.
        names = list(then) if row["case"] < 4 else list(then)[: list(then).index("time")]
        for name in names:
            if isinstance(row[name], float):
                assert row[name] == approx(float(then[name]), rel=1e-12)
            else:
                assert str("" if row[name] is None else row[name]) == then[name]
    assert [row["entered_sensor"] for row in rows] == [1, 0] * 4


def test_a_python_soil_takes_back_what_the_first_release_saved():
    class Counter(rodasolo.Soil):
        commits = 0

        def contact(self, wheel):
            return 0, 0, self.commits

        def commit(self, wheels):
            self.commits += wheels[0].id

        def save(self):
            return b"%d" % self.commits

        def restore(self, saved):
            self.commits = int(saved)

    # Its tag; the sizes of the next two; a query that awaits commit, of wheel 2; the soil's "40".
    saved = b"RSPYsv01" + bytes([6, *[0] * 7, 2, *[0] * 7]) + b"\x08\x05\x1a\x02\x08\x02" + b"40"
    with rodasolo.SoilSolver(Counter) as solver, grpc.insecure_channel(solver.address) as channel:
        stub = WheelContactServiceStub(channel)
        stub.SetUp(iter([v1.SetUpRequest(setup={"simulation": "s"})]))
        stub.RestoreSoil(iter([v1.RestoreSoilRequest(simulation="s", data=saved)]))
        query = v1.QueryWheelContactRequest(simulation="s", step=6, wheels=[{"id": 2}])
        assert stub.QueryWheelContact(query).contacts[0].force.z == 42


def test_the_first_releases_recording_ends_where_its_csv_does():
    path = ROOT / "tests/saved/format1/run.rec"
    recording = rodasolo.RecordingFile(path)
    *_, last = recording.moments()
    assert recording.flaw == ""
    rows = list(csv.DictReader(path.with_suffix(".csv").read_text().splitlines()))
    for rover, row in zip(last.state.rovers, rows[-len(last.state.rovers) :], strict=True):
        assert (rover.name, last.state.step) == (row["rover"], int(row["step"]))
        assert rodasolo.Vec3.of(rover.chassis.position) == tuple(float(row[a]) for a in "xyz")


def test_the_first_environment_keeps_its_id_spaces_and_info(server):
    limits = np.repeat([50, 20, 50, 1000, 5], [3, 3, 2, 2, 63])
    with gymnasium.make("Rodasolo/DriveToGoal-v0", server=server.address, world={}) as env:
        assert env.spec.max_episode_steps == 300
        assert env.action_space == gymnasium.spaces.Box(-1, 1, (2,), np.float32)
        assert env.observation_space == gymnasium.spaces.Box(*np.float32([-limits, limits]))
        assert env.unwrapped.task.layout == {
            "acceleration": slice(0, 3),
            "angular_velocity": slice(3, 6),
            "odometry": slice(6, 8),
            "goal": slice(8, 10),
            "height_scan": slice(10, 73),
        }
        assert env.reset(seed=0)[1].keys() >= {
            *("is_success", "goal_distance", "motor_energy", "rollover", "left_terrain", "stuck")
        }
