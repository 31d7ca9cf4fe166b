"""What is over a limit is refused at once, and what is within one gets through every link."""

import json
import os
import queue
import re
from pathlib import Path

import grpc
import pytest
from deployment import Code, run, serving, start, stubs
from sample_files import urdf
from support import WAIT_TIMEOUT, bare_service

import rodasolo
from rodasolo import v1

MAX_WHEELS = 100_000
CARTS = MAX_WHEELS // 4 + 1
MIB = 1 << 20


def cpu_seconds(process):
    """Unlike the wall clock's time, it does not depend on what else the machine does."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def placed(count=CARTS, **keys):
    return [{"start": {"x": i % 200 * 3, "y": i // 200 * 3}, **keys} for i in range(count)]


def four_wheels():
    return [{"position": [x, y, 0], "radius": 0.1} for x in (-0.3, 0.3) for y in (-0.2, 0.2)]


def block_style(count=CARTS):
    wheels = "".join(
        f"  - position: {each['position']}\n    radius: 0.1\n" for each in four_wheels()
    )
    return "rovers:\n" + "".join(
        f"- start: {{y: {2 * i}}}\n  wheels:\n{wheels}" for i in range(count)
    )


def aliases(count=CARTS):
    return f"rovers:\n- &first {json.dumps({'wheels': four_wheels()})}\n" + "- *first\n" * (
        count - 1
    )


def merges(count=CARTS):
    rest = "".join(f"  - <<: *first\n    start: {{y: {2 * i}}}\n" for i in range(1, count))
    return "rovers:\n  - &first\n    preset: cart\n" + rest


def creating(scenario):
    source = {"text" if isinstance(scenario, str) else "scenario": scenario}
    return "CreateSimulation", v1.CreateSimulationRequest(scenario=source)


SPARE = {"preset": "cart", "wheels": [{"name": "spare", "position": [0, 0, 0]}, {"name": "fl"}]}
TOO_MANY_WHEELS = {
    "presets in JSON": lambda: creating(json.dumps({"rovers": placed()})),
    "wheels in JSON": lambda: creating(
        json.dumps({"rovers": placed(wheels=four_wheels())}, indent=1)
    ),
    "wheels in YAML": lambda: creating(block_style()),
    "aliases": lambda: creating(aliases()),
    "merge keys": lambda: creating(merges()),
    "added wheels": lambda: creating(json.dumps({"rovers": placed(MAX_WHEELS // 5 + 1, **SPARE)})),
    "message": lambda: creating(v1.Scenario(rovers=placed())),
    "body": lambda: ("OpenBody", v1.OpenBodyRequest(scenario={"text": block_style()})),
    "soil": lambda: ("SetSoil", v1.SetSoilRequest(text=block_style())),
    "query": lambda: (
        "QueryWheelContact",
        v1.QueryWheelContactRequest(wheels=[{"radius": 1, "width": 1}] * (MAX_WHEELS + 1)),
    ),
    "set-up": lambda: (
        "SetUp",
        iter([v1.SetUpRequest(setup={"wheels": [{"radius": 1, "width": 1}] * (MAX_WHEELS + 1)})]),
    ),
}


def assert_refused_at_once(server, method, request, expected_text):
    simulations, contacts = stubs(server)
    call = getattr(simulations, method, None) or getattr(contacts, method)
    before = cpu_seconds(server.process)
    with pytest.raises(grpc.RpcError) as caught:
        call(request, timeout=WAIT_TIMEOUT)
    spent = cpu_seconds(server.process) - before
    print(f"refused after {spent:.2f} s")
    assert caught.value.code() == Code.RESOURCE_EXHAUSTED
    assert re.search(expected_text, caught.value.details())
    assert spent < 1 or "libasan" in Path(f"/proc/{server.process.pid}/maps").read_text()


@pytest.mark.parametrize("route", TOO_MANY_WHEELS)
def test_too_many_wheels_are_refused_in_under_a_second(server, route):
    method, request = TOO_MANY_WHEELS[route]()
    if method == "SetSoil":
        request.simulation = server.create().id
    assert_refused_at_once(server, method, request, "--max-wheels")


def test_too_many_urdf_rovers_are_refused_at_once(server, tmp_path):
    (tmp_path / "robot.urdf").write_bytes(urdf(10))
    scenario = v1.Scenario(rovers=placed(urdf=str(tmp_path / "robot.urdf")))
    assert_refused_at_once(server, *creating(scenario), "--max-wheels")


def test_requests_over_the_fixed_limits_are_refused_at_once(server):
    scan = {"columns": 20, "rows": 20}
    for scenario, expected_text in [
        (json.dumps({"rovers": [{"wheels": four_wheels() * 20_000}]}), "512"),
        (v1.Scenario(rovers=placed(CARTS - 1), solver={"substeps": 11}), "substeps"),
        (v1.Scenario(rovers=placed(CARTS - 1, height_scan=scan)), "height.scan"),
    ]:
        assert_refused_at_once(server, *creating(scenario), expected_text)


def test_a_long_text_that_is_just_within_the_limit_is_taken():
    padding = "# rovers: [{}, {}]\n" * 1000
    tricky = {"name": "a, {b}: - c", "wheels": [{"name": "fl"}], "preset": "cart"}
    tricky["commands"] = [{"wheels": [{"name": "fl"}, {"name": "fr"}]}]
    with serving("--max-wheels", "480") as server:
        for text in (
            block_style(120),
            merges(120),
            aliases(120) + "solver: {rovers_collide: false}",
            json.dumps({"rovers": placed(96, **SPARE)}, indent=2),
            json.dumps({"rovers": [*placed(119), tricky | {"start": {"y": -3}}]}),
        ):
            with server.create(padding + text) as simulation:
                assert sum(len(rover.wheels) for rover in simulation.state().rovers) == 480


def padded(message, size):
    """With an unknown field, number 127, which any reader skips."""
    length = bytes(size >> shift & 127 | 128 * (shift < 21) for shift in (0, 7, 14, 21))
    return message.SerializeToString() + b"\xfa\x07" + length + bytes(size)


def test_a_listening_solvers_answer_may_be_as_large_as_the_servers_limit(tmp_path):
    answer = padded(v1.QueryWheelContactResponse(), 65 * MIB)
    handlers = {"QueryWheelContact": grpc.unary_unary_rpc_method_handler(lambda *_: answer)}
    with bare_service("rodasolo.v1.WheelContactService", handlers) as address:
        scenario = {
            "duration": 0.02,
            "soil": {"remote": {"address": address, "timeout": WAIT_TIMEOUT}},
        }
        with serving() as server, pytest.raises(rodasolo.RodasoloError, match="--max-message-mb"):
            server.create(scenario).step()
        with serving("--max-message-mb", "66") as server:
            assert server.create(scenario).step().step == 1
        (tmp_path / "run.yaml").write_text(str(scenario))
        assert run("run", tmp_path / "run.yaml").returncode == 0


def test_a_cpp_solver_takes_whatever_a_server_may_send(served_sand, soil_file):
    query = v1.QueryWheelContactRequest(wheels=[{"radius": 1, "width": 1, "orientation": {"w": 1}}])
    with grpc.insecure_channel(served_sand.address) as channel:
        call = channel.unary_unary("/rodasolo.v1.WheelContactService/QueryWheelContact")
        assert call(padded(query, 65 * MIB), timeout=WAIT_TIMEOUT) == call(
            query.SerializeToString()
        )

    replies = queue.SimpleQueue()

    def attach(requests, _):
        next(requests)
        yield v1.AttachSolverResponse(welcome={}).SerializeToString()
        yield padded(v1.AttachSolverResponse(call=1, query=query), 65 * MIB)
        replies.put(v1.AttachSolverRequest.FromString(next(requests, b"")))

    handlers = {"AttachSolver": grpc.stream_stream_rpc_method_handler(attach)}
    with (
        bare_service("rodasolo.v1.WheelContactService", handlers) as address,
        start("soil", soil_file, "--connect", address, "--name", "sand"),
    ):
        assert replies.get(timeout=WAIT_TIMEOUT).WhichOneof("kind") == "query"
