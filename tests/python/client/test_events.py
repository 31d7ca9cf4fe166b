"""No rover's events are lost among those of a fleet, and one that falls off the map stops."""

import json
import re
from pathlib import Path

import pytest
from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory
from support import SAND, bits, cli, remote

import rodasolo
from rodasolo import v1
from rodasolo.export import export_mcap
from rodasolo.sweep import run_study

FLEET = 100
TUMBLING = {"drop": 1, "angular_velocity": [8, 0, 0]}
OVERTURNING = {
    "duration": 2,
    "rovers": [{"name": f"r{i}", "start": {"y": 5 * i, **TUMBLING}} for i in range(FLEET)],
}


def over_the_edge(soil=None):
    """One drives off a map that is 6 m wide, and the other circles on it."""
    leaving = {"name": "leaving", "start": {"x": 1}, "commands": [{"speed": 1.5}]}
    staying = {"name": "staying", "start": {"x": -1.5}, "commands": [{"speed": 0.2, "yaw_rate": 1}]}
    flat = {"heightfield": {"columns": 7, "cell": [1, 1], "heights": [0] * 49}}
    return {"duration": 20, "terrain": flat, "soil": soil or {}, "rovers": [leaving, staying]}


def tallies(rover):
    return {tally.first.kind: tally for tally in rover.event_tallies}


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_fleet_has_each_rovers_events_as_it_has_them_alone(server):
    alone = server.create({"rovers": [{"start": TUMBLING}]}).step(120)
    fleet = server.create(OVERTURNING)
    state = fleet.step(120)
    assert state.event_count == FLEET * alone.event_count > len(state.events)
    for rover in state.rovers:
        assert v1.EVENT_KIND_ROLLOVER in tallies(rover)
        for kind, tally in tallies(rover).items():
            steps = [event.step for event in alone.events if event.kind == kind]
            assert (tally.first.step, tally.count) == (steps[0], len(steps))
    with fleet.snapshot() as snapshot:
        assert bits(server.resume(snapshot).state()) == bits(state)


def test_a_run_its_export_and_a_sweep_name_every_rover_that_overturned():
    Path("fleet.json").write_text(json.dumps(OVERTURNING))
    assert cli("run", "fleet.json", "--record", "fleet.rec").stdout.count("rollover") == FLEET

    export_mcap("fleet.rec", "fleet.mcap")
    with Path("fleet.mcap").open("rb") as file:
        reader = make_reader(file, decoder_factories=[DecoderFactory()])
        logs = [log for *_, log in reader.iter_decoded_messages(topics=["/events"])]
    assert len({log.name for log in logs if log.message.startswith("rollover")}) == FLEET

    Path("study.yaml").write_text("scenario: fleet.json\ngrid: {gravity: [9.81]}")
    assert run_study("study.yaml", workers=1, plots=False).columns["rollover"] == [1] * FLEET


@pytest.mark.parametrize("soil", ["rigid", "bekker", "prototype", "remote"])
def test_a_rover_that_falls_off_the_map_stops_and_the_others_go_on(server, python_sand, soil):
    scenario = over_the_edge(remote(python_sand) if soil == "remote" else {soil: {}})
    if soil == "prototype":
        for rover, throttle in zip(scenario["rovers"], [0.5, 0], strict=True):
            rover.update(preset="prototype", commands=[{"throttle": throttle}])
    simulation = server.create(scenario)
    fallen, staying = simulation.step(480).rovers
    assert (fallen.out_of_bounds, staying.out_of_bounds) == (True, False)
    assert -5 < fallen.chassis.position.z < -1
    left, stopped = (
        tallies(fallen)[kind].first.step
        for kind in (v1.EVENT_KIND_LEFT_TERRAIN, v1.EVENT_KIND_OUT_OF_BOUNDS)
    )
    assert left < stopped

    with simulation.snapshot() as snapshot:
        later = simulation.step(400)
        assert bits(server.resume(snapshot).step(400)) == bits(later)
    assert later.rovers[0] == fallen
    assert later.rovers[1].coupling.substeps > staying.coupling.substeps or soil == "prototype"


def test_a_rover_that_is_put_back_on_the_map_drives_again(server):
    simulation = server.create(over_the_edge(SAND))
    start = simulation.state().rovers[0].chassis
    simulation.step(480)
    simulation.set_state(rover="leaving", position=start.position, orientation=start.orientation)
    rover = simulation.step(30).rovers[0]
    assert not rover.out_of_bounds
    assert rover.chassis.position.x > start.position.x + 0.1
    assert tallies(simulation.step(480).rovers[0])[v1.EVENT_KIND_OUT_OF_BOUNDS].count == 2


def test_a_rover_that_falls_onto_a_body_below_the_map_goes_on(server):
    scenario = over_the_edge()
    scenario["terrain"]["bodies"] = [{"box": [200, 200, 1], "position": [0, 0, -6]}]
    rover = server.create(scenario).step(480).rovers[0]
    assert not rover.out_of_bounds
    assert rover.chassis.position.z == pytest.approx(-5.5, abs=0.5)


def test_the_summary_and_a_sweep_say_that_a_rover_was_stopped():
    Path("edge.json").write_text(json.dumps(over_the_edge()))
    leaving, staying = cli("run", "edge.json").stdout.split("staying")
    for event in ("left.terrain", "out.of.bounds"):
        assert re.search(event, leaving)
        assert not re.search(event, staying)
    Path("study.yaml").write_text("scenario: edge.json\ngrid: {gravity: [9.81]}")
    assert run_study("study.yaml", workers=1, plots=False).columns["out_of_bounds"] == [1, 0]


def test_a_rover_that_falls_off_a_solvers_own_ground_has_left_the_terrain(server):
    class Void(rodasolo.Soil):
        owns_geometry = True

        def contact(self, wheel):
            return None

    with rodasolo.SoilSolver(Void) as solver:
        simulation = server.create({"soil": remote(solver)})
        rover = simulation.step(480).rovers[0]
        assert rover.out_of_bounds
        assert rover.chassis.position.z == pytest.approx(-200, abs=2)
        assert rodasolo.Batch([simulation], ["left_terrain"]).read()["left_terrain"].tolist() == [1]
