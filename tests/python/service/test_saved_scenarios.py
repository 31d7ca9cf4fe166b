"""A --scenario and the simulation that --state-dir holds of it must agree."""

import shutil

import pytest
from deployment import ANY_PORT, run, stubs
from restarts import files_in, logged, stop
from sample_files import TRIANGLE, gltf, level_grid, urdf, write
from support import ROOT, SAND, kill

from rodasolo import v1

SCENARIO = b"""
terrain:
  heightfield: {file: maps/ground.asc}
  bodies: [{mesh: rock.gltf}]
soil: {bekker: {map: {file: maps/soils.asc, size: [20, 20], soils: [{value: 1, bekker: {}}]}}}
rovers: [{urdf: robot.urdf, start: {x: 1, y: 1}}]
"""
FILES = {
    "yard.yaml": SCENARIO,
    "maps/ground.asc": level_grid(0),
    "maps/soils.asc": level_grid(1),
    "rock.gltf": gltf("rock.bin"),
    "rock.bin": TRIANGLE,
    "robot.urdf": urdf(10),
}
EDITS = {
    "yard.yaml": SCENARIO + b"gravity: 3.71\n",
    "maps/ground.asc": level_grid(0.5),
    "maps/soils.asc": level_grid(1).replace(b"cellsize 10", b"cellsize 11"),
    "rock.bin": TRIANGLE[12:] + TRIANGLE[:12],
    "robot.urdf": urdf(11),
}


@pytest.fixture
def scenario(tmp_path):
    return write(tmp_path / "site", FILES) / "yard.yaml"


def only(server):
    (info,) = server.simulations()
    return server.attach(info.simulation)


@pytest.mark.parametrize("edited", EDITS)
def test_an_edit_is_refused_and_either_choice_works(launch, tmp_path, scenario, edited):
    first = launch("--scenario", scenario)
    saved = only(first)
    saved.step(5)
    assert stop(first) == 0
    write(scenario.parent, {edited: EDITS[edited]})

    state = tmp_path / "state"
    before = files_in(state)
    result = run("serve", "--listen", ANY_PORT, "--state-dir", state, "--scenario", scenario)
    assert result.returncode == 1
    assert edited.split("/")[-1] in result.stderr
    assert files_in(state) == before

    without = launch()
    assert (only(without).id, only(without).state().step) == (saved.id, 5)
    assert stop(without) == 0
    file = state / f"{saved.id}.snapshot"
    assert str(file) in result.stderr
    file.unlink()
    afresh = only(launch("--scenario", scenario))
    assert afresh.id != saved.id
    assert afresh.state().step == 0


def test_an_unchanged_scenario_is_never_refused(launch, tmp_path, scenario):
    first = launch("--scenario", scenario, "--speed", "2")
    simulation = only(first)
    stubs(first)[0].SetPacing(v1.SetPacingRequest(simulation=simulation.id))
    simulation.set_soil(SAND)
    simulation.set_state(position=(2, 2, 1))
    step = simulation.step(5).step
    assert stop(first) == 0
    moved = shutil.copytree(scenario.parent, tmp_path / "moved", copy_function=shutil.copy)
    shutil.rmtree(scenario.parent)
    for _ in range(2):
        server = launch("--scenario", moved / "yard.yaml", "--speed", "2")
        assert (only(server).id, only(server).state().step) == (simulation.id, step)
        kill(server.process)


def test_a_changed_speed_takes_effect_on_the_saved_simulation(launch, scenario):
    seen = []
    for flags in (["--speed", "0.5"], ["--speed", "2"], []):
        server = launch("--scenario", scenario, *flags)
        info = only(server).info()
        seen.append((info.simulation, info.pacing.speed))
        assert stop(server) == 0
    assert seen == [(info.simulation, speed) for speed in (0.5, 2, 0)]


def test_a_clients_simulation_of_the_same_name_does_not_stand_in(launch, scenario):
    first = launch()
    first.create(name="yard")
    assert stop(first) == 0
    assert [info.name for info in launch("--scenario", scenario).simulations()] == ["yard"] * 2


def test_a_folder_of_the_release_opens_and_later_edits_are_noticed(launch, tmp_path, scenario):
    state = shutil.copytree(ROOT / "tests/saved/format1/state", tmp_path / "state")
    (file,) = state.glob("*.snapshot")
    server = launch("--scenario", scenario)
    assert only(server).id == file.stem
    assert logged(server, "warning", file.stem, "yard.yaml")
    assert stop(server) == 0
    scenario.write_bytes(EDITS["yard.yaml"])
    result = run("serve", "--listen", ANY_PORT, "--state-dir", state, "--scenario", scenario)
    assert result.returncode == 1
    assert file.stem in result.stderr
