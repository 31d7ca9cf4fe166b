"""A run goes on from a snapshot to the same bits, wherever and whenever it is restored."""

import functools

import numpy as np
import pytest
from grpc import StatusCode
from support import SAND, bits, kill, python_ruts, remote, spring

import rodasolo


def there_and_back(soil, turn):
    """It backs through its own ruts, so a soil that has lost them gives another run."""
    commands = [{"speed": 0.3}, {"time": turn, "speed": -0.3}]
    return {"soil": soil, "rovers": [{"commands": commands}]}


def ruts_of(simulation):
    x, y = np.meshgrid(np.arange(-1, 5, 0.01), np.arange(-0.4, 0.4, 0.01))
    return simulation.deformation().offset(x, y)


def test_a_checkpoint_on_soft_soil_resumes_in_a_new_process(server, tmp_path):
    simulation = server.create(there_and_back(SAND, turn=17))
    simulation.step(1000)
    simulation.save(tmp_path / "run.snapshot")
    assert server.snapshots() == []
    end = simulation.step(1000)
    with rodasolo.launch() as other:
        resumed = other.resume(tmp_path / "run.snapshot")
        assert (resumed.state().step, resumed.warnings, other.snapshots()) == (1000, [], [])
        assert bits(resumed.step(1000)) == bits(end)
        assert np.array_equal(ruts_of(resumed), ruts_of(simulation))
        assert ruts_of(resumed).min() < -0.005


@pytest.mark.parametrize("dials_in", [False, True])
def test_a_checkpoint_resumes_with_a_new_server_and_a_new_python_solver(tmp_path, dials_in):
    with rodasolo.launch() as server, python_ruts() as solver:
        simulation = server.create(there_and_back(remote(solver), turn=2))
        simulation.step(120)
        simulation.save(tmp_path / "run.snapshot")
        end, ruts = simulation.step(120), ruts_of(simulation)
        kill(solver)
        kill(server.process)
    with (
        rodasolo.launch() as server,
        python_ruts(*(("--connect", server.address) if dials_in else ())) as solver,
    ):
        location = {"name": "ruts", "connect_timeout": 20} if dials_in else solver.address
        resumed = server.resume(tmp_path / "run.snapshot", solver=location)
        assert bits(resumed.step(120)) == bits(end)
        assert np.array_equal(ruts_of(resumed), ruts)

        # The control: without its ruts, the same rover goes elsewhere.
        resumed.restore(tmp_path / "run.snapshot", solver=location)
        resumed.set_soil({"remote": location if dials_in else {"address": location}})
        without_ruts = resumed.step(120).rovers[0].chassis.position.x
        assert abs(without_ruts - end.rovers[0].chassis.position.x) > 1e-3


def test_a_snapshot_in_memory_starts_any_number_of_branches(server):
    simulation = server.create({"soil": SAND})
    simulation.step(60, speed=0.3)
    with simulation.snapshot("fork") as fork:
        assert [(each.id, each.name, each.step) for each in server.snapshots()] == [
            (fork.id, "fork", 60)
        ]
        left = simulation.step(60, speed=0.3, yaw_rate=0.3)
        simulation.restore(fork)
        assert bits(simulation.step(60, speed=0.3, yaw_rate=-0.3)) != bits(left)
        simulation.delete()
        with rodasolo.launch() as other:
            for client in (server, other):
                assert bits(client.resume(fork).step(60, speed=0.3, yaw_rate=0.3)) == bits(left)
    assert server.snapshots() == []
    with pytest.raises(rodasolo.NotFoundError, match=fork.id):
        server.resume(fork)


def test_a_solver_with_memory_that_cannot_save_is_refused_by_name(server, tmp_path):
    path = tmp_path / "run.snapshot"
    with rodasolo.SoilSolver(spring) as stateless:
        server.create({"soil": remote(stateless)}).save(path)
    earlier = path.read_bytes()
    with rodasolo.SoilSolver(spring, memory="forward_only") as solver:
        simulation = server.create({"soil": remote(solver)})
        simulation.step(10)
        with pytest.raises(rodasolo.RodasoloError, match=solver.address) as error:
            simulation.save(path)
        assert error.value.code == StatusCode.FAILED_PRECONDITION
        assert simulation.step().step == 11
    assert (path.read_bytes(), server.snapshots()) == (earlier, [])


def test_a_soils_state_larger_than_any_message_passes_through_a_file(server, tmp_path):
    restored = []

    class Heavy(rodasolo.Soil):
        def __init__(self, state):
            self.state = state

        def contact(self, wheel):
            return spring(wheel)

        def save(self):
            return self.state

        def restore(self, saved):
            restored.append(saved)

    state = np.random.default_rng(5).bytes(9 << 20)
    heavy = functools.partial(Heavy, state)
    with rodasolo.SoilSolver(heavy, connect=server.address, name="heavy"):
        simulation = server.create({"soil": {"remote": {"name": "heavy", "connect_timeout": 20}}})
        simulation.save(tmp_path / "run.snapshot")
        simulation.restore(tmp_path / "run.snapshot")
    assert restored == [state]


def test_a_save_that_fails_leaves_the_earlier_file_and_no_temporary_file(server, tmp_path):
    path, link = tmp_path / "run.snapshot", tmp_path / "latest"
    path.write_text("earlier")
    link.symlink_to(path)
    simulation = server.create()
    with simulation.snapshot() as gone:
        pass
    with pytest.raises(rodasolo.NotFoundError):
        gone.save(path)
    with pytest.raises(rodasolo.RodasoloError, match=r"absent/run\.snapshot"):
        simulation.save(tmp_path / "absent" / "run.snapshot")
    with pytest.raises(rodasolo.InvalidInputError, match=tmp_path.name):
        simulation.save(tmp_path)
    assert (path.read_text(), sorted(tmp_path.iterdir())) == ("earlier", [link, path])
    simulation.save(link)
    assert link.is_symlink()
    assert server.resume(path).state().step == 0


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: b"", lambda data: data[::-1]]
)
def test_a_damaged_file_is_named_and_changes_nothing(server, tmp_path, damage):
    path, simulation = tmp_path / "run.snapshot", server.create({"soil": SAND})
    simulation.save(path)
    path.write_bytes(damage(path.read_bytes()))
    before = simulation.step(10)
    with pytest.raises(rodasolo.InvalidInputError, match=r"run\.snapshot: "):
        simulation.restore(path)
    assert simulation.state() == before
