"""SoilSolver, as any gRPC client sees it."""

import contextlib
import signal
import subprocess
import sys

import grpc
import numpy as np
import pytest
from support import EXAMPLES, WAIT_TIMEOUT, held_port

import rodasolo
from rodasolo import Contact, SoilSolver, v1
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

QUERY = v1.QueryWheelContactRequest(
    step=7, dt=0.01, wheels=[{"id": 3, "radius": 0.1, "width": 0.1, "ground": {"gap": -0.01}}]
)
UP = {"z": 5}


@contextlib.contextmanager
def serving(function, **options):
    with SoilSolver(function, **options) as solver, grpc.insecure_channel(solver.address) as link:
        yield WheelContactServiceStub(link)


@pytest.mark.parametrize(
    ("answer", "contacts"),
    [
        (None, []),
        ([], []),
        ((0, 0, 5), [{"force": UP}]),
        ([0, 0, 0], [{"force": {}}]),
        (np.array([0, 0, 5], np.float32), [{"force": UP}]),
        (
            Contact((0, 0, 5), torque=(0, 0, 0), sinkage=0),
            [{"force": UP, "torque": {}, "sinkage": 0}],
        ),
        (v1.ContactResult(rigid={"friction": 1}), [{"rigid": {"friction": 1}}]),
        (
            [Contact((0, 0, 5)), Contact((0, 0, 5), point=(1, 0, 0))],
            [{"force": UP}, {"force": UP, "point": {"x": 1}}],
        ),
    ],
)
def test_each_form_of_answer_sets_only_its_own_fields_unary_and_streamed(answer, contacts):
    expected = v1.QueryWheelContactResponse(contacts=[{"wheel_id": 3, **c} for c in contacts])
    with serving(lambda wheel: answer) as stub:
        assert stub.QueryWheelContact(QUERY) == expected
        replies = stub.StreamWheelContact(iter([v1.StreamWheelContactRequest(query=QUERY)] * 3))
        assert list(replies) == [v1.StreamWheelContactResponse(query=expected)] * 3


def test_a_solver_is_stateless_unless_it_says_otherwise():
    def mud(wheel):
        return None

    with serving(mud) as stub:
        traits = stub.SetUp(iter([v1.SetUpRequest(setup={"simulation": "a"})])).traits
        assert traits == v1.SoilTraits(
            name="mud", memory=v1.SOIL_MEMORY_STATELESS, partial_queries=True
        )
        with pytest.raises(grpc.RpcError) as caught:
            next(stub.SaveSoil(v1.SaveSoilRequest()))
        assert caught.value.code() == grpc.StatusCode.UNIMPLEMENTED
    with serving(mud, memory="forward_only", max_dt=0.001) as stub:
        traits = stub.SetUp(iter([v1.SetUpRequest(setup={"simulation": "a"})])).traits
        assert (traits.memory, traits.max_dt) == (v1.SOIL_MEMORY_FORWARD_ONLY, 0.001)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda wheel: 1 / 0, r"wheel 3.*ZeroDivisionError.*test_solver.py:\d+"),
        (lambda wheel: 5.0, "force"),
        (lambda wheel: (0, 0, (-1) ** 1.1), "force"),
    ],
)
def test_a_functions_exception_is_reported_and_the_solver_goes_on(function, message):
    with serving(lambda wheel: function(wheel) if wheel.query.step == 7 else (0, 0, 5)) as stub:
        with pytest.raises(grpc.RpcError, match=message):
            stub.QueryWheelContact(QUERY)
        later = v1.QueryWheelContactRequest(step=8, wheels=QUERY.wheels)
        assert stub.QueryWheelContact(later).contacts[0].force.z == 5


def test_a_used_port_is_refused_even_if_another_solver_holds_it():
    with SoilSolver(lambda wheel: None) as first, held_port(listening=True) as other:
        for address in (first.address, other):
            with pytest.raises(rodasolo.LaunchError, match=address):
                SoilSolver(lambda wheel: None, address)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_solver_cleanly(number):
    command = [sys.executable, EXAMPLES / "sand.py", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as solver:
        assert solver.stdout.readline().startswith(b"listening on 127.0.0.1:")
        solver.send_signal(number)
        assert solver.communicate(timeout=WAIT_TIMEOUT) == (b"", b"")
        assert solver.returncode == 0
