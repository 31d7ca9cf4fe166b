"""Lock-step waits for a slow recorder, gives up a stalled one, and its client soon knows."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from deployment import ANY_PORT, Code, metrics, open_socket, over, serving, stubs
from gateway_client import path_of
from restarts import logged, save_now, stop
from support import WAIT_TIMEOUT, eventually, replayed_steps

import rodasolo
from rodasolo import v1

# About 40 kB a step, so that 2,500 steps are more than any buffer holds.
SCANNING = {"rovers": [{"height_scan": {"columns": 100, "rows": 100}}]}
STEPS = 2500


class Reader:
    """A Record call with small windows, which reads only when it is told to."""

    def __init__(self, server, simulation):
        options = [("grpc.http2.bdp_probe", 0), ("grpc.use_local_subchannel_pool", 1)]
        self.channel = grpc.insecure_channel(server.address, options)
        record = self.channel.unary_stream(
            path_of("Record"), v1.RecordRequest.SerializeToString, v1.RecordResponse.FromString
        )
        self.parts = record(v1.RecordRequest(simulation=simulation.id))
        self.first = next(self.parts)

    def read(self, path, bytes_per_second=float("inf")):
        with path.open("wb") as file:
            file.write(self.first.data)
            for part in self.parts:
                file.write(part.data)
                time.sleep(len(part.data) / bytes_per_second)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.channel.close()


def stalled_step(simulation):
    """The step at which it has come to a halt."""

    def halted():
        step = simulation.state().step
        time.sleep(0.3)
        return step == simulation.state().step and step

    return eventually(halted)


@pytest.fixture(scope="module")
def recording_server():
    with serving("--http", ANY_PORT, "--threads", "1", "--record-timeout", "600") as server:
        yield server


@pytest.mark.parametrize("batched", [False, True], ids=["Step", "StepBatch"])
def test_a_slow_reader_gets_every_step(recording_server, tmp_path, batched):
    with (
        ThreadPoolExecutor() as pool,
        Reader(recording_server, simulation := recording_server.create(SCANNING)) as reader,
    ):
        stepper = (
            rodasolo.Batch([simulation]) if batched else recording_server.attach(simulation.id)
        )
        stepping = pool.submit(stepper.step, STEPS)
        assert stalled_step(simulation) < STEPS
        reading = pool.submit(reader.read, tmp_path / "run.rec", 100e6)
        stepping.result()
        simulation.delete()
        reading.result()
    assert (tmp_path / "run.rec").stat().st_size > 80 << 20
    assert replayed_steps(tmp_path / "run.rec") == STEPS


def test_stalled_readers_hold_up_no_one_else_and_take_little_memory(recording_server, tmp_path):
    memory = metrics(recording_server)["rodasolo_memory_bytes"]
    stalled = [recording_server.create(SCANNING) for _ in range(4)]
    readers = [Reader(recording_server, simulation) for simulation in stalled]
    with ThreadPoolExecutor() as pool, open_socket(recording_server) as socket:
        try:
            calls = [pool.submit(recording_server.attach(each.id).step, STEPS) for each in stalled]
            assert all(stalled_step(each) < STEPS for each in stalled)
            if "ASAN_OPTIONS" not in os.environ:  # It holds on to what is freed.
                assert metrics(recording_server)["rodasolo_memory_bytes"] < memory + (64 << 20)
            tick = v1.StepRequest(simulation=stalled[0].id).SerializeToString()
            frame = v1.GatewayFrame(call=1, method=path_of("Step"), message=tick, last=True)
            socket.send(frame.SerializeToString())
            with recording_server.create() as other, other.record(tmp_path / "other.rec"):
                other.step(100)
                assert over(socket, 2, "Step", v1.StepRequest(simulation=other.id)).status.code == 0
            assert replayed_steps(tmp_path / "other.rec") == 101
            stalled[1].delete()
            assert isinstance(calls.pop(1).exception(), rodasolo.StepError)
            assert not any(call.done() for call in calls)
        finally:
            for reader in readers:  # One that leaves frees its simulation at once.
                reader.channel.close()
        assert [call.result().step for call in calls] == [STEPS] * 3


@pytest.mark.parametrize("paced", [False, True], ids=["lock-step", "paced"])
def test_a_stalled_reader_is_given_up_and_the_other_gets_every_step(tmp_path, paced):
    with serving("--record-timeout", "2") as server:
        simulation = server.create(SCANNING)
        with Reader(server, simulation) as stalled, simulation.record(tmp_path / "sound.rec"):
            if paced:
                pacing = v1.SetPacingRequest(simulation=simulation.id, pacing={"speed": 2})
                stubs(server)[0].SetPacing(pacing)
                eventually(lambda: logged(server, stalled.first.recording))
                stubs(server)[0].SetPacing(v1.SetPacingRequest(simulation=simulation.id))
            steps = server.attach(simulation.id).step(200).step
            assert logged(server, stalled.first.recording, simulation.id)
            with pytest.raises(grpc.RpcError) as failure:
                stalled.read(tmp_path / "cut.rec")
        assert failure.value.code() == Code.RESOURCE_EXHAUSTED
        assert replayed_steps(tmp_path / "sound.rec") == steps


def test_a_stalled_reader_delays_neither_a_save_nor_the_stop(launch):
    server = launch("--record-timeout", "600")
    simulation = server.create(SCANNING)
    with ThreadPoolExecutor() as pool, Reader(server, simulation):
        pool.submit(server.attach(simulation.id).step, STEPS)
        step = stalled_step(simulation)
        save_now(server, simulation)
        assert stop(server) == 0
    assert step <= launch().simulations()[0].step < STEPS


@pytest.mark.parametrize("way", ["one long call", "single steps", "a batch", "a watcher"])
def test_the_client_learns_of_a_failure_at_once(recording_server, tmp_path, caplog, way):
    """The file is a pipe, whose reader leaves early."""
    os.mkfifo(pipe := tmp_path / "run.rec")

    def read_a_little():
        with pipe.open("rb") as file:
            file.read(200_000)

    threading.Thread(target=read_a_little, daemon=True).start()
    simulation = recording_server.create(pacing=v1.Pacing(speed=5) if way == "a watcher" else None)
    recording = simulation.record(pipe)
    run = {
        "one long call": lambda: simulation.step(10**7),
        "single steps": lambda: all(simulation.run(10 * WAIT_TIMEOUT)),
        "a batch": lambda: rodasolo.Batch([simulation]).step(10**7),
        "a watcher": lambda: all(simulation.watch()),
    }[way]
    with pytest.raises(rodasolo.RodasoloError, match=r"run\.rec"):
        run()
    eventually(lambda: "run.rec" in caplog.text)
    step = simulation.state().step
    if way != "a watcher":
        assert simulation.step().step == step + 1 < 10**7
    with pytest.raises(rodasolo.RodasoloError, match=r"run\.rec"):
        recording.close()
    simulation.delete()
