"""A Python solver takes and gives messages as large as the server's limits allow."""

import grpc
import pytest
from pytest import approx
from support import CART_WEIGHT, LONG_TIMEOUTS, WAIT_TIMEOUT, eventually, retry_on_timeout, spring

import rodasolo
from rodasolo import Contact, Soil, SoilSolver, v1
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

MIB = 1 << 20
GRPC_DEFAULT = 4 * MIB


def reach(server, soil, dials):
    """A solver, and the `soil` of a scenario that uses it."""
    solver = SoilSolver(soil, connect=server.address if dials else None, name="large")
    where = {"name": "large"} if dials else {"address": solver.address}
    return solver, {"remote": where | LONG_TIMEOUTS}


@pytest.mark.parametrize("dials", [False, True], ids=["listening", "dialling"])
def test_a_fleet_whose_set_up_query_and_answer_each_pass_4_mib_is_stepped(server, dials):
    sizes = {}

    class Measuring(Soil):
        def set_up(self, setup, terrain):
            sizes["set-up"] = setup.ByteSize()

        def contacts(self, wheels):
            sizes["query"] = wheels[0].query.ByteSize()
            slopes = {"stiffness": 1, "damping": 1, "min_force": -1e3, "max_force": 1e3}
            axes = ("normal", "traction", "resistance", "side", "twist")
            answer = v1.ContactResult(force={"z": 1}, response=dict.fromkeys(axes, slopes))
            sizes["answer"] = len(wheels) * answer.ByteSize()
            return [answer] * len(wheels)

    rovers = [
        {"name": f"{index:0200}", "start": {"x": 3 * (index % 100), "y": 3 * (index // 100)}}
        for index in range(7000)
    ]
    solver, soil = reach(server, Measuring, dials)
    with solver, server.create({"soil": soil, "rovers": rovers}) as simulation:
        state = simulation.step()
    assert min(sizes.values()) > GRPC_DEFAULT, sizes
    assert {wheel.returned.force.z for rover in state.rovers for wheel in rover.wheels} == {1}


@pytest.mark.parametrize("streams", [False, True], ids=["unary", "stream"])
def test_a_listening_solver_takes_a_query_beyond_the_servers_default_limit(streams):
    query = v1.QueryWheelContactRequest(wheels=[{"radius": 1, "ground": {"gap": -0.01}}])
    # The padding is field 1000, of 65 MiB, which the solver does not know and skips.
    query.MergeFromString(b"\xc2\x3e\x80\x80\xc0\x20" + bytes(65 * MIB))
    with SoilSolver(spring) as solver, grpc.insecure_channel(solver.address) as channel:
        stub = WheelContactServiceStub(channel)
        if streams:
            requests = iter([v1.StreamWheelContactRequest(query=query)])
            [reply] = stub.StreamWheelContact(requests, timeout=WAIT_TIMEOUT)
            answer = reply.query
        else:
            answer = stub.QueryWheelContact(query, timeout=WAIT_TIMEOUT)
    assert answer.contacts[0].force.z == approx(50)


def test_a_dialling_solver_logs_the_flag_to_raise_when_its_answer_is_too_large(caplog):
    def crumbs(wheel):
        return [Contact((0, 0, CART_WEIGHT / 80_000), torque=(1e-9, 1e-9, 1e-9))] * 20_000

    with rodasolo.launch("--max-message-mb", "1") as server:
        solver, soil = reach(server, crumbs, dials=True)
        with solver:
            solver.wait(WAIT_TIMEOUT)
            soil["remote"] |= {"timeout": 3}
            simulation = retry_on_timeout(lambda: server.create({"soil": soil}))
            with pytest.raises(rodasolo.StepError):
                simulation.step()
            eventually(lambda: "--max-message-mb" in caplog.text)
