"""A batch gives the same results as individual calls."""

import functools
import pickle
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
from pytest import approx
from support import ROOT, SAND, bits, eventually, remote, replayed_steps, spring

import rodasolo
from rodasolo import Batch, BatchError, InvalidInputError, v1
from rodasolo.v1.batch_service_pb2_grpc import BatchServiceStub

HILLS = {"generated": {"size": 12, "cell": 0.25, "rocks": 10, "clear_radius": 2}}
SCENARIOS = [
    {"terrain": HILLS, "rovers": [{"preset": "cart", "height_scan": {"rows": 3, "spacing": 2}}]},
    {"terrain": HILLS, "soil": SAND, "rovers": [{"preset": "curiosity", "height_scan": {}}]},
    {"soil": SAND, "rovers": [{"preset": "leo"}, {"preset": "viper", "start": {"y": 5}}]},
]
OF_ROVERS = [
    *("distance", "energy", "motor_energy", "odometry", "height_scan"),
    *("imu.acceleration", "imu.angular_velocity", "joints.position", "joints.velocity"),
    *(f"chassis.{n}" for n in ("position", "orientation", "linear_velocity", "angular_velocity")),
    *(f"wheels.{n}" for n in ("load", "sinkage", "slip", "spin", "torque", "compression")),
    "wheels.steer_angle",
]
CONDITIONS = ["rollover", "left_terrain", "stuck", "chassis_contact"]
ENDLESS = 10_000_000


def numbers(rover, path):
    """A reading, from a state's message."""
    head, _, tail = path.partition(".")
    if head in ("wheels", "joints"):
        return [getattr(part, tail) for part in getattr(rover, head)]
    value = functools.reduce(getattr, path.split("."), rover)
    if hasattr(value, "DESCRIPTOR"):
        return [getattr(value, name) for name in value.DESCRIPTOR.fields_by_name]
    return [value] if isinstance(value, float) else list(value)


def carts(server, count, readings=("step",)):
    return Batch([server.create() for _ in range(count)], readings)


def stub(server):
    return BatchServiceStub(server._connection._channel)


@pytest.mark.parametrize("threads", [1, 5])
def test_every_reading_has_the_bits_of_single_calls_at_any_thread_count(server, threads):
    speeds, steps = np.array([0.5, 0.2, -0.1]), np.array([90, 40, 61])
    with rodasolo.launch("--threads", str(threads)) as other:
        batch = Batch(map(other.create, SCENARIOS), [*OF_ROVERS, "step", "time", "epoch"])
        batch.step(steps - 1, speed=speeds, yaw_rate=0.2)
        readings = batch.step()
        posted = [simulation.state() for simulation in batch]
    for i, scenario in enumerate(SCENARIOS):
        state = server.create(scenario).step(int(steps[i]), speed=speeds[i], yaw_rate=0.2)
        assert bits(posted[i]) == bits(state)
        assert [readings[n][i] for n in ("step", "time", "epoch")] == [state.step, state.time, 0]
        for name in OF_ROVERS:
            rows = readings[name][i].reshape(2, -1)
            expected = np.full_like(rows, np.nan)
            for row, rover in zip(expected, state.rovers, strict=False):
                row[: len(numbers(rover, name))] = numbers(rover, name)
            np.testing.assert_array_equal(rows, expected, name)


def test_the_proto_file_and_the_error_for_an_unknown_reading_list_every_reading(server):
    with pytest.raises(InvalidInputError, match=r"readings\[0\]") as caught:
        carts(server, 1, "slip").read()
    expected = {*OF_ROVERS, *CONDITIONS, "heading", "step", "time", "epoch"}
    proto = (ROOT / "proto/rodasolo/v1/batch_service.proto").read_text()
    for text in (str(caught.value), proto):
        assert expected <= set(re.findall(r"\w+(?:\.\w+)?", text))


def test_the_conditions_hold_for_the_rovers_that_are_in_them(server):
    edge = {"terrain": {"generated": {"size": 2, "craters": 0}}}
    wall = {"terrain": {"bodies": [{"box": [1, 4, 2], "position": [1, 0, 0], "friction": 0}]}}
    turned = {"rovers": [{"start": {"heading_deg": 120}}]}
    batch = Batch(map(server.create, [{}, edge, wall, turned]), [*CONDITIONS, "heading"])
    batch[0].set_state(position=(0, 0, 0.3), orientation=rodasolo.Quaternion(x=1, y=0, z=0, w=0))
    now = batch.step([60, 150, 660, 1], speed=[np.nan, 1, 1, 0])
    assert [now[name][0] for name in CONDITIONS] == [1, 0, 0, 1]
    assert now["left_terrain"].tolist() == [0, 1, 0, 0]
    assert now["stuck"].tolist() == [0, 0, 1, 0]
    assert np.degrees(now["heading"][3]) == approx(120)


def test_commands_reach_each_rover_wheel_and_joint_and_nan_leaves_one_alone(server):
    mast = {"name": "mast", "position": [0, 0, 0.2], "axis": [0, 0, 1], "mass": 1, "servo": {}}
    pair = {"rovers": [{"links": [mast]}, {"links": [mast], "start": {"y": 9}}]}
    batch = Batch([server.create(pair) for _ in range(2)], ["wheels.spin", "joints.position"])
    now = batch.step(60, wheel_speed=[[1, 2], [3, 4]], joints={"position": [[0.1], [0.2]]})
    assert now["wheels.spin"].mean(axis=2) == approx(np.array([[1, 2], [3, 4]]), abs=1e-3)
    assert now["joints.position"][..., 0] == approx(np.array([[0.1, 0.1], [0.2, 0.2]]), abs=1e-3)

    spins = np.full((2, 2, 4), np.nan)
    spins[1, 0] = 1, 2, 3, 4
    now = batch.step(30, wheels={"wheel_speed": spins})
    assert now["wheels.spin"][1, 0] == approx([1, 2, 3, 4], abs=1e-3)
    assert now["wheels.spin"][:, 1, 0] == approx([2, 4], abs=1e-3)
    now = batch.step(30, wheels={"wheel_speed": [4, 3, 2, 1]})
    assert now["wheels.spin"] == approx(np.tile([4, 3, 2, 1], (2, 2, 1)), abs=1e-3)


def test_a_reset_comes_before_the_steps_and_single_calls_go_on_after_them(server):
    batch = Batch([server.create({"soil": SAND}) for _ in range(2)], ["step", "chassis.position"])
    first = batch.step(30, speed=1)
    again = batch.step(30, reset=[True, False], speed=1)
    assert again["step"].tolist() == [30, 60]
    assert again["chassis.position"][0].tolist() == first["chassis.position"][0].tolist()
    assert batch[0].step().step == 31
    assert [(info.epoch, info.step) for info in server.simulations()] == [(1, 31), (0, 60)]


def test_a_watcher_and_a_recording_see_a_batchs_steps(server, tmp_path):
    batch = carts(server, 2)
    states = batch[1].watch()
    assert next(states).step == 0
    with batch[1].record(tmp_path / "run.rec"):
        batch.step(7, speed=1)
    assert any(state.step == 7 for state in states)
    assert replayed_steps(tmp_path / "run.rec") == 7


def test_a_failure_affects_only_its_own_simulation(server):
    def gives_way(wheel):
        if wheel.query.step == 3:
            raise RuntimeError("the soil gave way")
        return spring(wheel)

    with rodasolo.SoilSolver(gives_way) as solver:
        batch = carts(server, 6)
        batch[1] = server.create({"soil": remote(solver, timeout=60)})
        batch[2].delete()
        batch[3].pace(1e-6)
        with pytest.raises(BatchError, match="gave way") as failed:
            batch.step(5, brake=[1, 1, 1, 1, 2, 1])
    error = pickle.loads(pickle.dumps(failed.value))
    np.testing.assert_array_equal(error.readings["step"], [5, 3, np.nan, 0, 0, 5])
    assert [each.steps_done for each in error.failures.values()] == [3, 0, 0, 0]
    codes = [error.failures[index].code.name for index in (2, 3, 4)]
    assert codes == ["NOT_FOUND", "FAILED_PRECONDITION", "INVALID_ARGUMENT"]
    assert "brake" in str(error.failures[4])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"sped": 1}, "sped"),
        ({"time": 1}, "time"),
        ({"speed": [1, 2, 3]}, "speed"),
        ({"speed": "fast"}, "speed"),
        ({"speed": np.ones((2, 3))}, "speed"),
        ({"speed": np.ones((2, 0))}, "speed"),
        ({"speed": np.inf}, "speed"),
        ({"speed": 1, "torque": 1}, "speed|torque"),
        ({"wheels": {"torque": [1, 2]}}, "wheels.torque"),
        ({"wheels": {"torque": np.ones(6)}}, "wheels.torque"),
        ({"joints": {"position": 1}}, "joints.position"),
        ({"steps": -1}, "steps"),
        ({"steps": 1.5}, "steps"),
        ({"reset": [0, 1]}, "reset"),
    ],
)
def test_bad_input_is_named_and_steps_nothing(server, keywords, message):
    batch = carts(server, 2)
    with pytest.raises((InvalidInputError, BatchError), match=message):
        batch.step(**keywords)
    assert batch.read()["step"].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"steps": [1, 2, 3]}, "steps"),
        ({"resets": [2]}, "resets"),
        ({"simulations": ["a", "b", "a"]}, "simulations"),
        ({"readings": ["step", "step"]}, "readings"),
        ({"request_id": "x" * 257}, "request_id"),
        ({"commands": [{"name": "speed", "shape": [2]}]}, "speed"),
        ({"commands": [{"name": "speed", "shape": [2, 1], "doubles": bytes(15)}]}, "speed"),
        ({"commands": [{"name": "wheels.brake", "shape": [2, 2**31, 2**29]}]}, "wheels.brake"),
        ({"commands": [{"name": "wheels.brake", "shape": [2, 2**31, 0]}]}, "wheels.brake"),
        ({"commands": 2 * [{"name": "speed", "shape": [2, 1], "doubles": bytes(16)}]}, "speed"),
    ],
)
def test_a_malformed_request_is_refused_whole(server, fields, message):
    batch = carts(server, 2)
    with pytest.raises(grpc.RpcError) as caught:
        stub(server).StepBatch(
            v1.StepBatchRequest(**{"simulations": [each.id for each in batch], **fields})
        )
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert re.search(message, caught.value.details())
    assert batch.read()["step"].tolist() == [0, 0]


def test_a_retry_steps_nothing_twice(server):
    batch = carts(server, 2)
    ids = [each.id for each in batch]
    request = v1.StepBatchRequest(simulations=ids, steps=[4], readings=["step"], request_id="once")
    assert stub(server).StepBatch(request) == stub(server).StepBatch(request)
    server.attach(ids[1]).step()
    (failure,) = stub(server).StepBatch(request).failures
    assert (failure.index, failure.status.code) == (1, grpc.StatusCode.ABORTED.value[0])
    assert batch.read()["step"].tolist() == [4, 5]


def test_a_cancelled_call_stops_and_its_retry_finishes_it(server):
    batch = carts(server, 3)
    ids = [each.id for each in batch]
    request = v1.StepBatchRequest(simulations=ids, steps=[ENDLESS], request_id="long")
    call = stub(server).StepBatch.future(request)
    eventually(lambda: batch[0].state().step > 0)
    call.cancel()
    done = batch.read()["step"]  # It waits for its turn at each.
    assert 0 < done[0] < ENDLESS
    assert batch.read()["step"][0] == done[0]

    reached, go_on = threading.Event(), threading.Event()

    def waits(wheel):
        if wheel.query.step == 2:
            reached.set()
            go_on.wait(60)
        return spring(wheel)

    with rodasolo.SoilSolver(waits) as solver:
        slow = server.create({"soil": remote(solver, timeout=60)})
        request = v1.StepBatchRequest(simulations=[slow.id], steps=[50], request_id="slow")
        call = stub(server).StepBatch.future(request)
        assert reached.wait(60)
        call.cancel()
        go_on.set()
        assert not stub(server).StepBatch(request).failures
        assert slow.state().step == 50


def test_solvers_that_hang_in_one_batch_hold_up_no_other_call():
    arrivals, go_on = threading.Semaphore(0), threading.Event()

    def hangs(wheel):
        arrivals.release()
        go_on.wait(60)
        return spring(wheel)

    with (
        rodasolo.launch("--threads", "2", timeout=60) as server,
        rodasolo.SoilSolver(hangs) as first,
        rodasolo.SoilSolver(hangs) as second,
        ThreadPoolExecutor(1) as thread,
    ):
        held = [server.create({"soil": remote(each, timeout=60)}) for each in (first, second)]
        stuck, free = Batch([*held, server.create()], ["step"]), carts(server, 4)
        outcome = thread.submit(stuck.step, 2)
        try:
            assert all(arrivals.acquire(timeout=60) for _ in held)  # Both of its threads hang.
            assert free.step(10)["step"].tolist() == [10] * 4
            assert [each.state().step for each in stuck] == [0, 0, 0]
            assert stuck[2].step().step == 1
        finally:
            go_on.set()
        assert outcome.result()["step"].tolist() == [2, 2, 3]


def test_it_keeps_to_the_servers_token_and_limits():
    flags = "--token", "secret", "--max-steps", "10", "--max-message-mb", "1"
    with rodasolo.launch(*flags, "--max-simulations", "3") as server:
        scans = {"rovers": [{"height_scan": {"rows": 256, "columns": 256}}]}
        batch = Batch([server.create(scans) for _ in range(3)], ["step"])
        with pytest.raises(rodasolo.LimitError, match="--max-steps"):
            batch.step([1, 11, 1])
        with pytest.raises(rodasolo.LimitError, match="--max-message-mb"):
            Batch(batch, ["height_scan"]).step()
        with pytest.raises(grpc.RpcError, match="--max-simulations"):
            stub(server).StepBatch(v1.StepBatchRequest(simulations=list("abcd")))
        options = [("grpc.enable_http_proxy", 0)]
        with (
            grpc.insecure_channel(server.address, options) as bare,
            pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"),
        ):
            BatchServiceStub(bare).StepBatch(v1.StepBatchRequest(simulations=[batch[0].id]))
        assert batch.step(10)["step"].tolist() == [10] * 3


def test_a_batch_needs_simulations_of_one_client(server):
    with rodasolo.connect(server.address) as other:
        with pytest.raises(InvalidInputError):
            Batch([server.create(), other.create()])
        with pytest.raises(InvalidInputError):
            Batch([])
