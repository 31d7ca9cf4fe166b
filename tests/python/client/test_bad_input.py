"""Each bad input gets an error that names it. The `server` fixture checks the server stays up."""

import math
import threading

import pytest
from support import (
    SAND,
    WAIT_TIMEOUT,
    bits,
    cli,
    eventually,
    held_port,
    remote,
    retry_on_timeout,
    spring,
)

import rodasolo
from rodasolo import InvalidInputError, NotFoundError, v1

BAD_FILES = [
    ("rate: 60\ngravty: moon\n", r"bad.yaml:2: .*gravty.*gravity"),
    ("rovers:\n  - wheels:\n      - {radius: -0.1}\n", r"bad.yaml:3: .*wheels\[0\].radius"),
    ("rate: .nan\n", r"bad.yaml:1: .*rate"),
    ("rovers: [\n", r"bad.yaml:\d"),
    ("soil: {bekker: {preset: dry_snd}}\n", r"dry_snd.*dry_sand"),
    ("terrain: {heightfield: {file: absent.tif}}\n", r"absent.tif"),
]


@pytest.mark.parametrize(("text", "message"), BAD_FILES)
def test_a_bad_scenario_file_is_explained_by_the_server_and_by_run(server, tmp_path, text, message):
    path = tmp_path / "bad.yaml"
    path.write_text(text)
    with pytest.raises((InvalidInputError, NotFoundError), match=message) as error:
        server.create(path)
    result = cli("run", path)
    assert result.returncode > 0
    assert str(error.value) in result.stderr


def test_a_file_that_cannot_be_read_is_named(server, tmp_path):
    with pytest.raises(NotFoundError, match=r"absent\.yaml"):
        server.create(tmp_path / "absent.yaml")
    with pytest.raises(InvalidInputError, match="gravity"):
        server.create({"gravity": math.nan})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.step(speed=math.nan), "speed"),
        (lambda s: s.step(torque=math.inf), "torque"),
        (lambda s: s.step(sped=1), r"sped\b.*speed"),
        (lambda s: s.step(speed="fast"), "speed"),
        (lambda s: s.step(0), "steps"),
        (lambda s: s.step(-1), "steps"),
        (lambda s: s.step(rover="nobody", speed=1), "nobody"),
        (lambda s: s.step(wheels=[{"name": "spare", "torque": 1}]), "spare"),
        (lambda s: s.set_state(position=(0, math.nan, 0)), "position"),
        (lambda s: s.set_state(position=(1, 2, 3), orientation=(2, 0, 0, 0)), "orientation"),
        (lambda s: s.set_state(rover="nobody", position=(0, 0, 1)), "nobody"),
        (lambda s: s.set_soil({"bekker": {"n": -1}}), r"bekker\.n\b"),
        (lambda s: s.pace(-1), "speed"),
    ],
)
def test_a_bad_call_is_explained_and_changes_nothing(server, call, message):
    simulation = server.create()
    before = simulation.step(10, speed=1)
    with pytest.raises((InvalidInputError, NotFoundError), match=message):
        call(simulation)
    assert simulation.state() == before
    assert simulation.step().step == 11


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"position": {"z": math.nan}}, r"wheels\[0\].position"),
        ({"orientation": {"w": 0.5}}, r"wheels\[0\].orientation"),
        ({"radius": 0}, r"wheels\[0\].radius"),
    ],
)
def test_a_bad_wheel_is_explained(server, fields, message):
    with pytest.raises(InvalidInputError, match=message):
        server.query_wheel_contact([v1.WheelState(**{"radius": 0.1, "width": 0.1, **fields})])


def test_an_unknown_id_is_named(server):
    with pytest.raises(NotFoundError, match="nowhere"):
        server.attach("nowhere")
    with server.create() as simulation, server.open_body() as body:
        chassis = rodasolo.motion((0, 0, 1), (1, 0, 0, 0))
        with pytest.raises(InvalidInputError, match="17"):
            body.chassis_forces(0.01, chassis, [rodasolo.ray_hit(17, (0, 0, 0), (0, 0, 1))])
    with pytest.raises(NotFoundError, match=simulation.id):
        simulation.step()
    with pytest.raises(NotFoundError, match=body.id):
        body.chassis_forces(0.01, chassis)


def test_an_absent_solver_is_named_and_the_old_soil_stays(server, tmp_path):
    simulation = server.create({"soil": SAND})
    with held_port(listening=False) as address:
        soil = {"remote": {"address": address, "connect_timeout": 0.2}}
        with pytest.raises(rodasolo.UnavailableError, match=address):
            server.create({"soil": soil})
        with pytest.raises(rodasolo.UnavailableError, match=address):
            simulation.set_soil(soil)
        (tmp_path / "run.yaml").write_text(f"soil: {soil}")
        result = cli("run", tmp_path / "run.yaml")
    assert result.returncode > 0
    assert address in result.stderr
    assert simulation.step(60).rovers[0].wheels[0].sinkage > 0.001


@pytest.mark.parametrize(
    ("fault", "timeout", "code", "message"),
    [
        (lambda release: 1 / 0, WAIT_TIMEOUT, "INTERNAL", r"ZeroDivisionError.*test_bad_input\.py"),
        (lambda release: (0, 0, math.nan), WAIT_TIMEOUT, None, "force"),
        (lambda release: release.wait(WAIT_TIMEOUT) and None, 0.5, "DEADLINE_EXCEEDED", None),
    ],
)
def test_a_solver_failure_stops_the_run_at_the_last_whole_step(
    server, fault, timeout, code, message
):
    reached, release = threading.Event(), threading.Event()

    def faulty(wheel):
        if wheel.query.step == 100 and not release.is_set():
            reached.set()
            return fault(release) or spring(wheel)
        return spring(wheel)

    def run_to_the_fault():
        """On a busy machine, a healthy query before it may be late too."""
        simulation.reset()
        with pytest.raises(rodasolo.StepError, match=message) as error:
            simulation.step(200)
        return reached.is_set() and error.value

    with rodasolo.SoilSolver(faulty) as solver:
        simulation = server.create({"soil": remote(solver, timeout=timeout)})
        try:
            error = eventually(run_to_the_fault)
        finally:
            release.set()
        assert solver.address in str(error)
        assert code in (None, error.code.name)
        assert error.steps_done == simulation.state().step == 100
        end = retry_on_timeout(lambda: simulation.step(200 - simulation.state().step))
        assert bits(end) == bits(server.create({"soil": remote(solver)}).step(200))


def test_an_error_in_a_dict_gives_the_fields_path_and_no_line(server):
    for scenario, start in [
        ({"rate": -1}, "rate "),
        ({"rovers": [{"chasis": {}}]}, "unknown key"),
        ({"rovers": [{"preset": "absent"}]}, r"rovers\[0\].preset "),
        ({"rovers": [{"commands": [{"wheels": [{"name": "absent"}]}]}]}, r"rovers\[0\].commands"),
    ]:
        with pytest.raises(rodasolo.InvalidInputError, match=f"^{start}"):
            server.create(scenario)
    with pytest.raises(rodasolo.InvalidInputError, match=r"^soil\.bekker"):
        server.create().set_soil({"bekker": {"cohesion": -1}})
    with pytest.raises(rodasolo.InvalidInputError, match=r"^line 2: rate"):
        server.create("duration: 1\nrate: -1")
