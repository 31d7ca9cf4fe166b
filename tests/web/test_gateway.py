"""The WebSocket carries the same calls as gRPC, and survives whatever a client does to it."""

import contextlib
import random
import time

import grpc
import numpy as np
import pytest
from gateway_client import METHODS, Gateway, code_of, path_of, serve
from support import eventually
from websockets.exceptions import ConnectionClosed

from rodasolo import v1

MIB = 1 << 20
ENDLESS = 4_000_000_000  # Steps; `serve` allows them.
SAND = {"soil": {"bekker": {}}}
LIST = v1.ListSimulationsRequest()


@pytest.fixture
def gateway(server):
    with Gateway(server) as gateway:
        yield gateway


def sunk_wheel(depth):
    ground = v1.Ground(point=v1.Vec3())
    return v1.WheelState(
        id=7, position=v1.Vec3(z=0.1 - depth), radius=0.1, width=0.08, ground=ground
    )


def close_frame_of(gateway):
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        while True:
            gateway.receive()
    return closed.value.rcvd


def test_every_method_ends_as_it_does_over_grpc(server, gateway):
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        for name in METHODS:
            direct = channel.stream_stream(path_of(name))(iter([b""]))
            with contextlib.suppress(grpc.RpcError):
                list(direct)
            frame = gateway.end_of(gateway.start(name, message=b"", last=True))
            assert code_of(frame) == direct.code().name, name
            assert frame.status.message == direct.details() or not direct.details(), name


def test_a_step_is_one_frame_each_way_and_gives_the_same_bits(server, gateway):
    expected = server.create(SAND).step(50, speed=0.3)
    command = v1.RoverCommand(command=v1.Command(speed=0.3))
    request = v1.StepRequest(simulation=server.create(SAND).id, steps=50, commands=[command])
    call = gateway.start("Step", request)
    frame = gateway.receive()
    assert (frame.call, code_of(frame), frame.steps_done) == (call, "OK", 50)
    assert v1.StepResponse.FromString(frame.message).state == expected


def test_a_failed_step_says_how_many_were_done(server, gateway):
    frame = gateway.end_of(
        gateway.start("Step", v1.StepRequest(simulation=server.create().id, from_step=3))
    )
    assert code_of(frame) == "ABORTED"
    assert frame.HasField("steps_done")
    assert not frame.HasField("message")


def test_both_sides_stream_in_turn_and_in_order(server, gateway):
    call = gateway.start("StreamWheelContact")
    for burst in ([0.01], [0.002, 0.02, 0.005]):
        for depth in burst:
            query = v1.QueryWheelContactRequest(dt=0.01, wheels=[sunk_wheel(depth)])
            gateway.send(call, v1.StreamWheelContactRequest(query=query))
        for depth in burst:
            answer = v1.StreamWheelContactResponse.FromString(gateway.receive().message).query
            assert (
                answer.contacts[0].force == server.query_wheel_contact([sunk_wheel(depth)])[0].force
            )
    gateway.send(call, last=True)
    assert code_of(gateway.receive()) == "OK"


def test_a_client_streams_more_than_the_gateway_will_hold(gateway):
    columns, rows = 1024, 128 * 24  # 24 MiB.
    grid = v1.Grid(columns=columns, rows=rows, cell=v1.Vec2(x=1, y=1), corner=v1.Vec2())
    setup = v1.SoilSetup(simulation="big", gravity=9.81, dt=0.01, surface=v1.Surface(grid=grid))
    call = gateway.start("SetUp", v1.SetUpRequest(setup=setup))
    chunk = v1.SetUpRequest(heights=v1.HeightChunk(heights=[0.0] * (columns * 64)))
    for _ in range(rows // 64):
        gateway.send(call, chunk)
    gateway.send(call, last=True)
    frame = gateway.receive()
    assert code_of(frame) == "OK", frame.status.message
    assert v1.SetUpResponse.FromString(frame.message).traits.name
    gateway.call("TearDown", v1.TearDownRequest(simulation="big"))


def test_a_terrain_of_1024_by_1024_goes_up_and_comes_back_whole(gateway):
    heights = np.random.default_rng(1).uniform(0, 0.001, 1024 * 1024)
    request = v1.CreateSimulationRequest()
    request.scenario.scenario.terrain.heightfield.CopyFrom(
        v1.Heightfield(heights=heights.tolist(), columns=1024, cell=v1.Vec2(x=0.1, y=0.1))
    )
    [created] = gateway.call("CreateSimulation", request)
    parts = gateway.call("GetTerrain", v1.GetTerrainRequest(simulation=created.info.simulation))
    assert np.array_equal(np.concatenate([part.heights.heights for part in parts[1:]]), heights)


def test_a_message_may_have_64_mib_and_no_more(gateway):
    def padded(size):  # An unknown field 15, of bytes, with a length of four bytes.
        n = size - 5
        length = [n & 127 | 128, n >> 7 & 127 | 128, n >> 14 & 127 | 128, n >> 21]
        return bytes([0x7A, *length]) + bytes(n)

    for size, code in [(64 * MIB, "OK"), (64 * MIB + 1, "RESOURCE_EXHAUSTED")]:
        call = gateway.start("ListSimulations", message=padded(size))
        assert code_of(gateway.end_of(call)) == code
    # Only the header of a frame of 1 GiB.
    gateway.socket.socket.sendall(b"\x82\xff" + (1 << 30).to_bytes(8, "big") + bytes(4))
    assert close_frame_of(gateway).code == 1009


def test_a_running_call_blocks_no_other_and_can_be_cancelled(server, gateway):
    simulation = server.create()
    call = gateway.start("Step", v1.StepRequest(simulation=simulation.id, steps=ENDLESS))
    assert len(gateway.call("ListSimulations", LIST)[0].simulations) == 1
    gateway.send(call, cancel=True)
    assert code_of(gateway.end_of(call)) == "CANCELLED"
    gateway.send(call, cancel=True)  # It may cross the status.
    assert gateway.start("ListSimulations", LIST) == gateway.receive().call
    assert simulation.reset().step == 0


def test_closing_the_socket_cancels_its_calls(server):
    simulation = server.create()
    with Gateway(server) as gateway:
        gateway.start("Step", v1.StepRequest(simulation=simulation.id, steps=ENDLESS))
        eventually(lambda: simulation.info().step > 0)
    assert simulation.reset().step == 0


def test_a_watcher_that_stops_reading_skips_states_and_delays_no_one(server, gateway):
    rovers = [{"preset": "curiosity", "start": {"y": 5 * i}, "name": f"r{i}"} for i in range(20)]
    simulation = server.create({"rovers": rovers})
    gateway.start("Watch", v1.WatchRequest(simulation=simulation.id, max_rate=1e6))
    gateway.receive()
    steps = 400
    for _ in range(steps):
        size = simulation.step().ByteSize()
        time.sleep(0.001)
    seen = 1
    while v1.WatchResponse.FromString(gateway.receive().message).state.step < steps:
        seen += 1
    assert steps * size > 12 * MIB
    assert seen * size < 7 * MIB  # Linux lets the client's own socket hold 6 MiB.


def test_a_socket_has_at_most_64_calls_open(server, gateway):
    watch = v1.WatchRequest(simulation=server.create().id)
    calls = [gateway.start("Watch", watch) for _ in range(65)]
    assert code_of(gateway.end_of(calls[-1])) == "RESOURCE_EXHAUSTED"
    gateway.send(calls[0], cancel=True)
    gateway.end_of(calls[0])
    assert gateway.call("ListSimulations", LIST)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"method": "/rodasolo.v1.SimulationService/Fly"}, "UNIMPLEMENTED"),
        ({"method": "é" * 9000}, "UNIMPLEMENTED"),
        ({"message": b""}, "INVALID_ARGUMENT"),
        ({"method": path_of("Step"), "last": True}, "INVALID_ARGUMENT"),
        ({"method": path_of("Step"), "message": b"\xff"}, "INVALID_ARGUMENT"),
        ({"method": path_of("Watch"), "message": b"\xff"}, "INVALID_ARGUMENT"),
        ({"method": path_of("Watch"), "cancel": True}, "CANCELLED"),
    ],
)
def test_a_bad_call_fails_alone(gateway, fields, code):
    gateway.send(next(gateway.calls), **fields)
    frame = gateway.receive()
    assert code_of(frame) == code
    assert frame.status.message
    assert gateway.call("ListSimulations", LIST)


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ('{"call": 2}', 1003),
        (b"\xff\xff", 1007),
        (v1.GatewayFrame(call=1, method=path_of("Step")).SerializeToString(), 1007),
    ],
    ids=["text", "garbage", "reused number"],
)
def test_a_broken_protocol_closes_the_socket_with_a_reason(gateway, message, code):
    gateway.call("ListSimulations", LIST)
    gateway.socket.send(message)
    closing = close_frame_of(gateway)
    assert closing.code == code
    assert closing.reason


@pytest.mark.parametrize("seed", range(3))
def test_every_call_gets_exactly_one_status_whatever_the_frames(server, gateway, seed):
    rng = random.Random(seed)
    # Field 1 is the simulation's id in all three of the first.
    request = v1.WatchRequest(simulation=server.create().id).SerializeToString()
    names = ["Watch", "Step", "GetTerrain", "StreamWheelContact", "SetUp"]

    def fields():
        message = rng.choice([None, b"", request, request])
        return {"message": message, "last": rng.random() < 0.3, "cancel": rng.random() < 0.1}

    for _ in range(20):
        calls = []
        for _ in range(10):
            calls.append(gateway.start(rng.choice(names), **fields()))
            gateway.send(rng.choice(calls), **fields())
        for call in calls:
            gateway.send(call, cancel=True)
        while calls:
            frame = gateway.receive()
            assert frame.call in calls
            if frame.HasField("status"):
                calls.remove(frame.call)


def test_a_server_that_stops_closes_its_sockets_and_exits_cleanly():
    with serve() as server, Gateway(server) as busy, Gateway(server) as not_reading:
        simulation = server.create({"terrain": {"generated": {"size": 100}}})
        not_reading.start("GetTerrain", v1.GetTerrainRequest(simulation=simulation.id))
        busy.start("StreamWheelContact")
        busy.start("Step", v1.StepRequest(simulation=simulation.id, steps=ENDLESS))
        eventually(lambda: simulation.info().step > 0)
        assert server.process.close() == 0
        assert "still running" not in server.process.log
        assert close_frame_of(busy).code == 1001


def test_a_solver_answers_on_the_socket_that_awaits_its_step(server, gateway):
    solver = gateway.start("AttachSolver", v1.AttachSolverRequest(hello=v1.SolverHello(name="s")))
    assert v1.AttachSolverResponse.FromString(gateway.receive().message).HasField("welcome")

    def answer_during(name, request):
        call = gateway.start(name, request)
        while (frame := gateway.receive()).call == solver:
            asked = v1.AttachSolverResponse.FromString(frame.message)
            reply = v1.AttachSolverRequest(call=asked.call, error=v1.CallStatus(code=12))
            for wheel in asked.query.wheels:
                push = v1.Vec3(z=5000 * max(0, -wheel.ground.gap))
                reply.query.contacts.add(wheel_id=wheel.id, force=push)
            if not asked.more:
                gateway.send(solver, reply)
        assert (frame.call, code_of(frame)) == (call, "OK"), frame.status.message
        return frame.message

    scenario = v1.ScenarioSource(text="soil: {remote: {name: s}}")
    answer_during("CreateSimulation", v1.CreateSimulationRequest(scenario=scenario))
    step = v1.StepRequest(simulation=server.simulations()[0].simulation, steps=300)
    state = v1.StepResponse.FromString(answer_during("Step", step)).state
    assert state.rovers[0].wheels[0].sinkage == pytest.approx(12 * 9.81 / 4 / 5000, rel=1e-3)
