"""With --state-dir, a signal saves the simulations and the next start restores them."""

import contextlib
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from deployment import ANY_PORT, Code, Gate, get, refused, run, start
from restarts import event, logged, restored, stop
from sample_files import ground, level_grid, write
from support import (
    ROOT,
    SAND,
    WAIT_TIMEOUT,
    bits,
    eventually,
    kill,
    remote,
    reserved_port,
    retry_on_timeout,
    spring,
)

import rodasolo
from rodasolo import SoilSolver, v1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_restart_gives_the_bits_of_an_unbroken_run(launch, server, served_sand, number):
    soils = {"rigid": {"rigid": {}}, "sand": SAND, "served": remote(served_sand)}
    first, before = launch(), {}
    for name, soil in soils.items():
        with first.upload({"level.asc": level_grid(0)}) as files:
            simulation = first.create(ground("level.asc") | {"soil": soil}, name=name, upload=files)
        before[simulation.id] = simulation.step(60, speed=0.4, yaw_rate=0.2)
    assert stop(first, number) == 0

    second = launch()
    restored(second, simulation)  # A start waits only so long for a solver.
    infos = second.simulations()
    assert [(info.simulation, info.name) for info in infos] == list(zip(before, soils, strict=True))
    for info, soil in zip(infos, soils.values(), strict=True):
        simulation = second.attach(info.simulation)
        assert bits(simulation.state()) == bits(before[simulation.id])
        assert info.epoch == before[simulation.id].epoch + 1
        with server.upload({"level.asc": level_grid(0)}) as files:
            unbroken = server.create(ground("level.asc") | {"soil": soil}, upload=files)
        unbroken.step(60, speed=0.4, yaw_rate=0.2)
        for command in ({}, {"speed": -0.4}):  # Back through its own ruts.
            assert simulation.step(40, **command).rovers == unbroken.step(40, **command).rovers


def test_pacing_is_kept_and_a_boot_scenario_is_not_made_twice(launch, tmp_path):
    boot = ["--scenario", write(tmp_path, {"yard.yaml": b"rate: 30"}) / "yard.yaml"]
    first = launch(*boot)
    first.attach(first.simulations()[0].simulation).step(7)
    first.create(name="paused", pacing=v1.Pacing(speed=3, paused=True))
    first.create(name="running", pacing=v1.Pacing(speed=0.5))
    before = first.simulations()
    assert stop(first) == 0
    second = launch(*boot)
    after = second.simulations()
    assert [(i.simulation, i.name, i.pacing) for i in after] == [
        (i.simulation, i.name, i.pacing) for i in before
    ]
    assert after[0].step == 7
    eventually(lambda: second.simulations()[2].step > after[2].step)


def test_a_signal_in_a_long_call_loses_no_step_that_was_seen(launch):
    first = launch()
    simulation = first.create({"soil": SAND})
    with ThreadPoolExecutor() as pool:
        call = pool.submit(simulation.step, 10**7)
        eventually(lambda: first.simulations()[0].step > 0)
        seen = first.simulations()[0].step
        assert stop(first) == 0
        failure = call.exception()
    assert isinstance(failure, rodasolo.StepError | rodasolo.UnavailableError)
    (info,) = launch().simulations()
    assert info.step >= seen
    assert info.step == getattr(failure, "steps_done", info.step)


def test_a_deleted_simulation_stays_deleted_and_a_kill_keeps_the_last_save(launch):
    first = launch()
    kept, deleted = first.create(), first.create()
    kept.step(5)
    stop(first)
    second = launch()
    second.attach(deleted.id).delete()
    second.attach(kept.id).step(5)
    kill(second.process)
    assert [(info.simulation, info.step) for info in launch().simulations()] == [(kept.id, 5)]


def test_no_run_after_a_kill_repeats_an_epoch_that_a_client_has_seen(launch):
    server = launch()
    names = [server.create().id for _ in range(3)]
    stop(server)
    seen = 0
    for _ in range(3):
        server = launch()
        assert [info.simulation for info in server.simulations()] == names
        assert server.simulations()[0].epoch > seen
        for _ in range(3):
            server.attach(names[0]).reset()
        seen = server.simulations()[0].epoch
        kill(server.process)


def test_a_damaged_file_is_named_and_kept_and_the_rest_are_restored(launch, tmp_path):
    first = launch()
    cut, flipped, sound = (first.create({"soil": SAND}) for _ in range(3))
    stop(first)
    damaged = {}
    for simulation in (cut, flipped):
        file = tmp_path / "state" / f"{simulation.id}.snapshot"
        data = bytearray(file.read_bytes())
        data[len(data) // 2] ^= 1
        damaged[file] = file.read_bytes()[:-9] if simulation is cut else data
        file.write_bytes(damaged[file])
    second = launch()
    assert [info.simulation for info in second.simulations()] == [sound.id]
    assert cut.id in second.process.log
    assert flipped.id in second.process.log
    stop(second)
    assert {file: file.read_bytes() for file in damaged} == damaged


AWKWARD_NAMES = [
    "two\nlines\n",
    'a\r\n\t\0\x1a\x1b[2J\x7f "quoted" \\n \\',
    "\u00a0\u2007\u2009\u200b\u202f\ufeff \U0001f680é",
    *["null", "~", " ", "“smart”", "# x: [", "a\ncreated: 1", "\x01" * 1000],
    *[f"x{end}2030-01-01 00:00:00.000 error: forged" for end in "\n\r\x0b\x1c\x85\u2028\u2029"],
]


def test_awkward_names_are_kept_and_forge_no_line_of_the_log(launch):
    first = launch(log_format="text")
    for name in AWKWARD_NAMES:
        first.create(name=name, pacing=v1.Pacing(paused=True)).snapshot(name=name)
    assert stop(first) == 0
    second = launch(log_format="text")
    assert [(info.name, info.pacing.paused) for info in second.simulations()] == [
        (name, True) for name in AWKWARD_NAMES
    ]
    assert [snapshot.name for snapshot in second.snapshots()] == AWKWARD_NAMES
    for server in (first, second):
        assert logged(server, "forged")
        assert not logged(server, "^2030")


def test_an_awkward_name_in_a_note_of_the_release_is_read(launch, tmp_path):
    (note,) = shutil.copytree(ROOT / "tests/saved/format1/state", tmp_path / "state").glob("*.yaml")
    note.write_bytes(b'name: "two\\nlines\t\r\x01"\npacing: {paused: true}\n')
    (info,) = launch().simulations()
    assert (info.name, info.pacing.paused) == ("two\nlines\t\r\x01", True)


@pytest.mark.parametrize(
    "damage", [b"", b"name: [\n", b'name: "cut', b"\0\0\0\0\n", None], ids=repr
)
def test_a_damaged_note_is_reported_and_costs_only_the_pacing(launch, tmp_path, damage):
    server = launch()
    simulation = server.create(name="yard")
    simulation.step(5)
    stop(server)
    server = launch()
    seen = server.attach(simulation.id).reset().epoch
    kill(server.process)
    note = tmp_path / "state" / f"{simulation.id}.yaml"
    note.unlink()
    if damage is not None:
        note.write_bytes(damage)
    server = launch()
    assert logged(server, event("damaged"), note.name)
    (info,) = server.simulations()
    assert (info.name, info.step) == ("yard", 5)
    assert info.epoch > seen
    assert damage is None or note.with_suffix(".yaml.damaged").read_bytes() == damage


def test_a_simulation_awaits_its_absent_solver_and_is_not_lost(launch):
    with reserved_port() as address:
        with SoilSolver(spring, address) as solver:
            first = launch()
            waiting = retry_on_timeout(
                lambda: first.create({"soil": remote(solver, connect_timeout=0.3)})
            )
            other = first.create()
            before = waiting.step(20, speed=0.3)
            assert stop(first) == 0
        second = launch()
        assert second.attach(other.id).step().step == 1
        with refused(Code.UNAVAILABLE, waiting.id):
            second.attach(waiting.id)
        assert stop(second) == 0
        third = launch()
        with SoilSolver(spring, address):
            assert bits(restored(third, waiting).state()) == bits(before)
            assert third.attach(waiting.id).step().step == 21


def test_a_solver_that_dials_in_is_saved_and_restored_with_its_ruts(launch, server, soil_file):
    with reserved_port() as address:
        first = launch(listen=address)
        with start("soil", soil_file, "--connect", address, "--name", "sand"):
            simulation = first.create({"soil": {"remote": {"name": "sand"}}})
            simulation.step(60, speed=0.4)
            assert stop(first) == 0
            simulation = restored(launch(listen=address), simulation)
            unbroken = server.create({"soil": SAND})
            unbroken.step(60, speed=0.4)
            assert simulation.step(60, speed=-0.4).rovers == unbroken.step(60, speed=-0.4).rovers


def test_a_soil_that_cannot_save_is_named_and_fails_the_exit_and_the_rest_are_saved(launch):
    with SoilSolver(spring, memory="forward_only") as solver:
        first = launch()
        lost, kept = first.create({"soil": remote(solver)}), first.create()
        assert stop(first) == 1
    assert logged(first, event("not_saved"), lost.id)
    assert [info.simulation for info in launch().simulations()] == [kept.id]


def test_a_hung_solver_does_not_keep_the_others_from_being_saved(launch):
    with SoilSolver(gate := Gate()) as solver:
        first = launch()
        gate.open.clear()
        kept = first.create()
        kept.step(3)
        # The query must arrive within its timeout, and the exit waits for that to pass.
        first.create({"soil": remote(solver, timeout=5)}, pacing=v1.Pacing())
        assert gate.waiting.wait(WAIT_TIMEOUT)
        stop(first)
        gate.open.set()
        assert launch().attach(kept.id).state().step == 3


def test_a_server_is_alive_but_not_ready_while_it_boots(tmp_path):
    with reserved_port() as http, reserved_port() as soil, ThreadPoolExecutor() as pool:
        scenario = {"soil": {"remote": {"address": soil, "connect_timeout": WAIT_TIMEOUT}}}
        write(tmp_path, {"yard.yaml": str(scenario).encode()})
        booting = pool.submit(rodasolo.launch, "--http", http, "--scenario", tmp_path / "yard.yaml")

        def alive():
            with contextlib.suppress(ConnectionError):
                return get(http, "/healthz")[0] == 200

        eventually(alive)
        assert get(http, "/readyz")[0] == 503
        assert not booting.done()
        with SoilSolver(spring, soil), booting.result():
            assert get(http, "/readyz")[0] == 200


def test_two_servers_cannot_share_a_folder(launch, tmp_path):
    launch()
    result = run("serve", "--listen", ANY_PORT, "--state-dir", tmp_path / "state")
    assert result.returncode == 1
    assert str(tmp_path / "state") in result.stderr
