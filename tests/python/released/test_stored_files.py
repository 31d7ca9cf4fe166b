"""What a release wrote opens whole, and goes on sensibly. No test needs a step's exact bits."""

import csv
import json
import math
import shutil
import struct
import zlib

import pytest
import yaml
from released import changes, flatten, released_messages, wire_server
from stored_files import (
    SAVED,
    as_dict,
    create,
    rigs_of,
    rover_summaries,
    ruts,
    scenarios_of,
    snapshot_bytes,
    step,
    succeed,
    with_solver,
)
from support import cli

from rodasolo import v1

RELEASES = sorted(file.parent for file in SAVED.glob("*/run.rec"))
SCENARIOS = [file for folder in RELEASES for file in scenarios_of(folder)]
RIGS = [file for folder in RELEASES for file in rigs_of(folder)]
ON_DEFAULT_SOIL = ("bekker", "hybrid")  # Some of their wheels are on a bare preset.
each_release = pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)


def each_of(files):
    return pytest.mark.parametrize("file", files, ids=lambda file: str(file.relative_to(SAVED)))


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    solver = with_textbook_soil(RELEASES[-1] / "solver.yaml", tmp_path_factory.mktemp("solver"))
    with with_solver(solver.parent) as server:
        yield server


def stored_observations(file):
    return json.loads(file.with_suffix(".json").read_text())


def rows_of(file):
    return list(csv.DictReader(file.read_text().splitlines()))


def frames_of(file):
    at = 20
    while at < len(file):
        (length,) = struct.unpack_from("<I", file, at)
        yield file[at + 12 : at + 12 + length]
        at += 12 + length


def framed(message):
    body = message.SerializeToString()
    length = struct.pack("<I", len(body))
    return length + struct.pack("<II", zlib.crc32(length), zlib.crc32(body)) + body


def contents(snapshot):
    """Each value of a snapshot's bytes that a later release must keep, by its path."""
    parts = {}
    for part in map(v1.SnapshotPart.FromString, frames_of(snapshot)):
        for kind, value in as_dict(part).items():
            parts.setdefault(kind, []).append(value)
    # The soil's own bytes may take a newer form, so its ruts are compared in their place.
    changing = ("header", "soil_state", "soil[0].state_bytes", "state[0].epoch")
    kept = {path: value for path, value in flatten(parts).items() if not path.startswith(changing)}
    return {path: value for path, value in kept.items() if ".hints" not in path}


def assert_is_as_stored(server, info, state, file):
    seen = stored_observations(file)
    # Hubs, slips and energies are worked out anew from what is stored, so they may round otherwise.
    assert changes(flatten(seen["state"]), flatten(as_dict(state)), 1e-7) == {}
    assert ruts(server, info) == pytest.approx(seen["ruts"], rel=1e-6)


def with_textbook_soil(file, folder):
    """A copy of a stored file and its inputs, with CHANGELOG.md's step for the earlier results."""

    def visit(value, key=""):
        if key == "bekker":
            value["textbook"] = True
            if value.get("preset") == "lunar":
                value.setdefault("shear_modulus", 0.01)
        for inner_key, inner in value.items() if isinstance(value, dict) else ():
            visit(inner, inner_key)
        for inner in value if isinstance(value, list) else ():
            visit(inner)

    copy = shutil.copytree(file.parent, folder / "copy") / file.name
    settings = yaml.safe_load(file.read_text())
    if file in RIGS:
        settings.setdefault("soil", {"bekker": {}})
    visit(settings)
    copy.write_text(yaml.safe_dump(settings))
    return copy


def assert_continues_plausibly(state, file):
    """Its soil may now be another model, so it need only stay in the same place, on the ground."""
    for now, then in zip(
        rover_summaries(state), stored_observations(file)["a_second_later"], strict=True
    ):
        assert math.dist(now["position"], then["position"]) < 0.01 + 1.5 * then["distance"]
        assert now["position"][2] == pytest.approx(then["position"][2], abs=0.02)


def assert_matches_stored_run(state, file):
    for now, then in zip(
        rover_summaries(state), stored_observations(file)["a_second_later"], strict=True
    ):
        assert math.dist(now["position"], then["position"]) < 0.01 + 0.05 * then["distance"]
        # No setting brings back the release's particles, which sank less at its coarser step.
        within = 0.3 if file.stem == "hybrid" else 0.2
        assert now["sinkage"] == pytest.approx(then["sinkage"], rel=within, abs=0.001)


@each_of(SCENARIOS)
def test_a_scenario_runs_and_on_the_textbook_soil_as_it_did(wire, file, tmp_path):
    created = create(wire, file)
    assert_continues_plausibly(step(wire, created.info, created.scenario.duration + 1), file)
    created = create(wire, with_textbook_soil(file, tmp_path))
    assert_matches_stored_run(step(wire, created.info, created.scenario.duration + 1), file)


@each_of(SCENARIOS)
def test_a_snapshot_reads_back_exactly_and_goes_on_as_it_did(wire, file):
    stored = file.with_suffix(".snap").read_bytes()
    uploaded = wire.simulations.UploadSnapshot(iter([v1.UploadSnapshotRequest(data=stored)]))
    request = v1.CreateSimulationRequest(snapshot=uploaded.info.snapshot)
    created = wire.simulations.CreateSimulation(request)
    assert changes(contents(stored), contents(snapshot_bytes(wire, created.info))) == {}
    assert_is_as_stored(wire, created.info, created.state, file)
    later = step(wire, created.info, 1)
    assert not later.HasField("fallback")
    (assert_continues_plausibly if file.stem in ON_DEFAULT_SOIL else assert_matches_stored_run)(
        later, file
    )


@each_release
def test_a_state_folder_brings_back_its_simulation_with_its_id_name_and_pacing(folder, tmp_path):
    (snapshot,) = shutil.copytree(folder / "state", tmp_path / "state").glob("*.snapshot")
    with wire_server("--state-dir", tmp_path / "state") as server:
        found = server.simulations.GetState(v1.GetStateRequest(simulation=snapshot.stem))
        assert found.info.name == "yard"
        assert found.info.pacing == v1.Pacing(speed=2, paused=True, command_timeout=3)
        assert_is_as_stored(server, found.info, found.state, folder / "bekker.yaml")
        assert_continues_plausibly(step(server, found.info, 1), folder / "bekker.yaml")


@each_release
def test_a_recording_gives_its_whole_run_to_the_last_digit(folder, tmp_path):
    replayed = succeed("replay", folder / "run.rec", "--csv", tmp_path / "run.csv")
    assert replayed.stderr == ""
    for now, then in zip(rows_of(tmp_path / "run.csv"), rows_of(folder / "run.csv"), strict=True):
        assert changes(then, now) == {}


def test_a_replay_says_that_another_builds_bits_differ_and_fails_only_if_strict(tmp_path):
    stored = (RELEASES[0] / "run.rec").read_bytes()
    frames, foreign = frames_of(stored), stored[:20]
    for part in map(v1.SnapshotPart.FromString, frames):
        if part.HasField("header"):
            part.header.build.version = "0.0.1"
        foreign += framed(part)
        if part.HasField("state"):
            break
    for entry in map(v1.RecordingEntry.FromString, frames):
        entry.state_hash ^= entry.HasField("step")
        foreign += framed(entry)
    (tmp_path / "run.rec").write_bytes(foreign)

    output = succeed("replay", tmp_path / "run.rec", "--csv", tmp_path / "run.csv").stdout
    assert "0.0.1" in output
    assert "step 31" in output
    assert rows_of(tmp_path / "run.csv")[-1]["x"] == rows_of(RELEASES[0] / "run.csv")[-1]["x"]
    strict = cli("replay", tmp_path / "run.rec", "--strict")
    assert strict.returncode == 1
    assert "step 31" in strict.stderr


@each_of(RIGS)
def test_a_rig_file_runs_and_on_the_textbook_soil_measures_what_it_did(file, tmp_path):
    succeed("rig", file, "--csv", tmp_path / "default.csv")
    succeed("rig", with_textbook_soil(file, tmp_path), "--csv", tmp_path / "rig.csv")
    stored = rows_of(file.with_suffix(".csv"))
    for now, then in zip(rows_of(tmp_path / "rig.csv"), stored, strict=True):
        for column, value in then.items():
            slack = 1 if column in ("drawbar", "side_force") else 0  # N; they pass through 0.
            assert float(now[column]) == pytest.approx(float(value), rel=0.05, abs=slack), column


def test_the_stored_files_use_every_released_key():
    messages, used = released_messages(), set()

    def note(name, value):
        fields = {field.name: field for field in messages[name].field}
        for key, inner in value.items() if isinstance(value, dict) else ():
            used.add((name, key))
            if (kind := fields[key].type_name.rpartition(".")[2]) in messages:
                for each in inner if fields[key].label == fields[key].LABEL_REPEATED else [inner]:
                    note(kind, each)

    def keys_under(name, found):
        for field in messages[name].field:
            kind = field.type_name.rpartition(".")[2]
            if (name, field.name) not in found:
                found.add((name, field.name))
                if kind in messages:
                    keys_under(kind, found)
        return found

    for name, files in [("Scenario", SCENARIOS), ("Rig", RIGS)]:
        for file in files:
            note(name, yaml.safe_load(file.read_text()))
    # A solver's port is never the same twice.
    assert keys_under("Rig", keys_under("Scenario", set())) - used == {("RemoteSoil", "address")}
