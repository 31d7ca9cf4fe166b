"""With --state-dir, a running server keeps saving, and its stop has one deadline."""

import json
import os
import random
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from deployment import ANY_PORT, run, stubs
from restarts import event, files_in, logged, restored, save_now, stop
from support import SAND, WAIT_TIMEOUT, bits, eventually, kill, remote, spring

import rodasolo
from rodasolo import SoilSolver, v1

OFTEN = ["--save-interval", "0.05"]


@pytest.fixture
def saved_step(server, tmp_path):
    """The step in a simulation's file, which any server opens as a snapshot; or -1."""

    def saved_step(simulation):
        file = tmp_path / "state" / f"{simulation.id}.snapshot"
        if not file.exists():
            return -1
        with server.upload_snapshot(file) as snapshot:
            return snapshot.step

    return saved_step


def test_a_kill_goes_back_to_the_last_periodic_save_and_the_log_says_how_far(launch, saved_step):
    began = time.time()
    first = launch(*OFTEN)
    simulation = first.create({"soil": SAND}, name="yard")
    before = simulation.step(60, speed=0.4)
    eventually(lambda: saved_step(simulation) == 60)
    kill(first.process)
    killed = time.time()

    second = launch()
    assert bits(second.attach(simulation.id).state()) == bits(before)
    assert logged(second, event("unclean_stop"))
    (line,) = logged(second, simulation.id, event("restored"), r"\b60\b", "yard")
    stamp = re.search(r"[\d-]+T[\d:]+Z", json.loads(line)["message"])[0]
    saved_at = datetime.strptime(stamp, "%Y-%m-%dT%H:%M:%S%z")
    assert began - 2 <= saved_at.timestamp() <= killed
    assert stop(second) == 0
    third = launch()
    assert logged(third, simulation.id, event("restored"), r"\b60\b")
    assert not logged(third, event("unclean_stop"))


def test_a_kill_before_any_save_is_reported(launch):
    first = launch()
    first.create()
    kill(first.process)
    assert logged(launch(), event("unclean_stop"))


def test_one_long_call_is_saved_as_it_goes_and_keeps_its_bits(launch, server, saved_step):
    first = launch(*OFTEN)
    simulation = first.create({"soil": SAND})
    with ThreadPoolExecutor() as pool:
        pool.submit(simulation.step, 10**7, speed=0.4, yaw_rate=0.5)
        earlier = eventually(lambda: max(saved_step(simulation), 0))
        eventually(lambda: saved_step(simulation) > earlier)
        kill(first.process)
    state = launch().attach(simulation.id).step(10)
    with server.create({"soil": SAND}) as unbroken:
        assert state.rovers == unbroken.step(state.step, speed=0.4, yaw_rate=0.5).rovers


@pytest.mark.parametrize("ignored", [False, True], ids=["plainly", "under nohup"])
def test_sighup_saves_and_the_server_goes_on(tmp_path, ignored):
    command = [rodasolo.find_binary(), "serve", "--listen", ANY_PORT, "--state-dir", tmp_path]
    command += ["--log-format", "json"]
    with rodasolo.Process(["nohup"] * ignored + command) as process:
        client = rodasolo.connect(process.address, timeout=WAIT_TIMEOUT)
        client.process = process
        simulation = client.create()
        simulation.step(7)
        save_now(client, simulation)
        assert simulation.step().step == 8
        kill(process)
    with rodasolo.launch("--state-dir", tmp_path) as server:
        assert server.attach(simulation.id).state().step == 7


def test_nohup_still_shields_a_server_with_no_state_folder():
    with rodasolo.Process(
        ["nohup", rodasolo.find_binary(), "serve", "--listen", ANY_PORT]
    ) as child:
        os.kill(child.pid, signal.SIGHUP)
        assert rodasolo.connect(child.address, timeout=WAIT_TIMEOUT).create().step().step == 1
        assert child.close() == 0


def test_only_what_has_changed_is_written_again(launch, tmp_path):
    server = launch()
    still, stepped, commanded, paced = (server.create() for _ in range(4))
    everything = [still, stepped, commanded, paced, still.snapshot()]
    save_now(server, *everything)
    before = files_in(tmp_path)
    stepped.step()
    commanded.send_commands(speed=0.3)
    stubs(server)[0].SetPacing(v1.SetPacingRequest(simulation=paced.id, pacing={"paused": True}))
    save_now(server, *everything)
    written = {name for name, stamp in files_in(tmp_path).items() if stamp != before[name]}
    assert written == {f"{stepped.id}.snapshot", f"{commanded.id}.snapshot", f"{paced.id}.yaml"}
    kill(server.process)

    server = launch()
    assert server.attach(paced.id).info().pacing.paused
    assert server.attach(commanded.id).step(120).rovers[0].chassis.position.x > 0.3
    before = files_in(tmp_path)
    save_now(server, *everything)
    written = {name for name, stamp in files_in(tmp_path).items() if stamp != before[name]}
    assert written == {f"{commanded.id}.snapshot"}


def test_hung_solvers_hold_up_no_other_save(launch, gate, saved_step):
    server = launch(*OFTEN)
    hung = [server.create(gate.scenario, pacing=v1.Pacing()) for _ in range(20)]
    gate.open.clear()
    eventually(lambda: all(each.info().real_time_factor < 0.5 for each in hung))
    with SoilSolver(spring) as solver:
        for soil in (SAND, remote(solver)):
            simulation = server.create({"soil": soil})
            for step in (5, 10):
                simulation.step(5)
                eventually(lambda s=simulation, step=step: saved_step(s) == step)


def test_snapshots_outlast_a_restart_in_their_order_until_they_are_deleted(launch):
    first = launch()
    simulation = first.create({"soil": SAND})
    snapshots, states = [], []
    for number in range(5):
        states.append(simulation.step(10, speed=0.4))
        snapshots.append(simulation.snapshot(name=f"number\n{number}"))
    simulation.delete()
    save_now(first, *snapshots)
    snapshots.pop(1).delete()
    del states[1]
    kill(first.process)

    second = launch()
    snapshots.append(second.create().snapshot())  # Only the stop saves this one.
    assert stop(second) == 0
    third = launch()
    found = third.snapshots()
    assert [(each.id, each.name) for each in found] == [(each.id, each.name) for each in snapshots]
    for snapshot, state in zip(found, states, strict=False):
        assert bits(third.resume(snapshot).state()) == bits(state)


def test_a_new_simulation_repeats_no_epoch_after_a_kill(launch):
    server = launch()
    simulation = server.create()
    save_now(server, simulation)
    seen = max(simulation.reset().epoch for _ in range(3))
    kill(server.process)
    assert launch().simulations()[0].epoch > seen


def test_kills_amid_saves_and_deletions_leave_a_valid_folder(launch, tmp_path):
    """The terrain makes each save long enough for a kill or a deletion to fall within one."""
    scenario = {"soil": SAND, "terrain": {"generated": {"size": 40, "cell": 0.1}}}
    rng, deleted = random.Random(1), set()
    for _ in range(6):
        server = launch("--save-interval", "0.001")
        assert not logged(server, event("damaged"))
        # A simulation that was killed before its first save has no snapshot to restore.
        restored_ids = {info.simulation for info in server.simulations()}
        assert {file.stem for file in tmp_path.glob("state/*.snapshot")} == restored_ids
        assert not list(tmp_path.rglob("*.part"))
        assert not deleted & restored_ids
        for _ in range(4):
            simulation = server.create(scenario, pacing=v1.Pacing())
            time.sleep(rng.uniform(0.02, 0.1))
            if rng.random() < 0.7:
                simulation.delete()
                deleted.add(simulation.id)
        kill(server.process)
    assert launch().simulations()
    assert not deleted & {file.name.split(".")[0] for file in tmp_path.rglob("*")}


def test_leftovers_of_a_killed_save_are_removed_and_other_files_stay(launch, tmp_path):
    (tmp_path / "state" / "snapshots").mkdir(parents=True)
    stem = "sim-0123456789abcdef"
    left = [
        f"{stem}.snapshot.1f.part",
        f"{stem}.yaml.2e.part",
        "snapshots/snap-0123456789abcdef.snapshot.3d.part",
    ]
    others = ["yard.yaml", "download.part"]
    for name in [*left, f"{stem}.yaml", *others]:
        (tmp_path / "state" / name).write_text("name: never\n")
    server = launch()
    assert logged(server, stem, "never", event("not_restored"))
    assert stop(server) == 0
    assert set(files_in(tmp_path)) == set(others)


def test_a_failing_save_is_logged_once_and_keeps_the_earlier_one(launch, saved_step):
    server = launch(*OFTEN)
    with SoilSolver(spring, memory="forward_only") as solver:
        simulation, clock = server.create(), server.create(pacing=v1.Pacing())
        simulation.step(3)
        eventually(lambda: saved_step(simulation) == 3)
        simulation.set_soil(remote(solver))
        simulation.step(3)
        eventually(lambda: logged(server, simulation.id, event("not_saved")))
        later = clock.state().step + 30
        eventually(lambda: saved_step(clock) > later)
        assert len(logged(server, simulation.id, event("not_saved"), r" 3\b")) == 1
        assert saved_step(simulation) == 3


@pytest.mark.parametrize(
    ("settings", "minimum", "maximum"),
    [({}, 130, 175), ({"timeout": 100, "save_timeout": 500}, 600, 700)],
    ids=["within the pod's 180 s by default", "longer for a slow solver"],
)
def test_the_deadline_follows_the_solvers_settings(launch, settings, minimum, maximum):
    with SoilSolver(spring) as solver:
        server = launch()
        server.create({"soil": {"remote": {"address": solver.address, **settings}}})
        assert stop(server) == 0
    assert (
        minimum < float(re.search(r"(\d+) s\b", logged(server, event("stopping"))[0])[1]) <= maximum
    )


@pytest.mark.parametrize("ending", ["deadline", "second signal"])
def test_what_a_stop_cuts_off_is_named_and_the_rest_is_saved(launch, gate, ending):
    server = launch("--stop-timeout", "2" if ending == "deadline" else "600")
    kept = server.create()
    kept.step(3)
    gate.open.clear()
    lost = server.create(gate.scenario, name="the hung one", pacing=v1.Pacing())
    assert gate.waiting.wait(WAIT_TIMEOUT)
    if ending == "second signal":
        os.kill(server.process.pid, signal.SIGTERM)
        # As a SIGKILL would find it.
        eventually(lambda: logged(server, lost.id, event("stopping")))
    assert stop(server) == (1 if ending == "deadline" else 128 + signal.SIGTERM)
    assert logged(server, "error", lost.id, event("not_saved"), "the hung one")
    assert not logged(server, kept.id, event("not_saved"))
    second = launch()
    assert [(info.simulation, info.step) for info in second.simulations()] == [(kept.id, 3)]
    assert logged(second, lost.id, event("not_restored"), "the hung one")


def test_a_stop_waits_for_a_solver_that_is_slow_to_answer(launch, gate):
    server = launch()
    gate.open.clear()
    simulation = server.create(gate.scenario, pacing=v1.Pacing())
    assert gate.waiting.wait(WAIT_TIMEOUT)
    threading.Timer(0.5, gate.open.set).start()
    assert stop(server) == 0
    assert restored(launch(), simulation).state().step >= 1


@pytest.mark.parametrize(
    "flags", [["--save-interval=-1"], ["--stop-timeout=0"], ["--record-timeout=0"]], ids=str
)
def test_a_bad_time_is_refused_by_name(tmp_path, flags):
    result = run("serve", "--listen", ANY_PORT, "--state-dir", tmp_path, *flags)
    assert result.returncode == 1
    assert flags[0].split("=")[0] in result.stderr


def test_an_interval_with_nowhere_to_save_is_refused():
    result = run("serve", "--listen", ANY_PORT, *OFTEN)
    assert result.returncode == 1
    assert "--state-dir" in result.stderr


def test_the_operators_own_files_in_the_folder_are_left_alone(launch, tmp_path):
    (folder := tmp_path / "state").mkdir()
    (folder / "cart.yaml").write_text("duration: 1\n")
    assert run("run", folder / "cart.yaml", "--save", folder / "cart.snapshot").returncode == 0
    before = files_in(folder)
    first = launch("--scenario", folder / "cart.yaml")
    (info,) = first.simulations()
    first.attach(info.simulation).delete()
    assert stop(first) == 0
    assert files_in(folder) == before


def test_saved_files_are_private_even_in_a_folder_that_is_not(launch, tmp_path):
    def modes():
        return {file.stat().st_mode & 0o777 for file in folder.rglob("s*-*")}

    (folder := tmp_path / "state").mkdir(0o755)
    first = launch()
    first.create().snapshot()
    assert stop(first) == 0
    assert modes() == {0o600}
    for file in folder.rglob("s*-*"):
        file.chmod(0o644)
    launch()
    assert modes() == {0o600}


def test_a_simulation_is_saved_while_its_stateless_solver_is_away(launch, saved_step):
    first = launch()
    with SoilSolver(spring) as solver:
        simulation = first.create({"soil": remote(solver, connect_timeout=1)})
        simulation.step(7)
    assert stop(first) == 0
    assert saved_step(simulation) == 7


def test_a_solver_that_saves_slowly_still_gets_time_to_step(launch):
    saves = []

    class Slow(rodasolo.Soil):
        memory = "forward_only"

        def contact(self, wheel):
            return spring(wheel)

        def save(self):
            saves.append(time.monotonic())
            time.sleep(0.3)
            return b"ruts"

        def restore(self, saved):
            pass

    with SoilSolver(Slow) as solver:
        launch(*OFTEN).create({"soil": remote(solver)}).pace(1)
        eventually(lambda: len(saves) >= 3)
    assert saves[2] - saves[0] >= 4 * 0.3


def test_a_launched_server_restores_onto_this_programs_own_solver_with_a_token(launch, monkeypatch):
    monkeypatch.setenv("RODASOLO_TOKEN", "0123456789abcdef")
    with SoilSolver(spring) as solver:
        first = launch()
        simulation = first.create({"soil": remote(solver)})
        simulation.step(5)
        assert stop(first) == 0
        assert restored(launch(), simulation).step().step == 6
