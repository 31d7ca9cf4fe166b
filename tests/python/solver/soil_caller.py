"""A raw gRPC client of a Python solver."""

import contextlib

import grpc
import pytest
from support import WAIT_TIMEOUT

from rodasolo import SoilSolver, v1
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub


class Caller:
    """A body side with one wheel, whose sinkage is the only thing that a query says."""

    def __init__(self, stub, simulation):
        self.stub, self.simulation = stub, simulation

    def set_up(self, epoch=0):
        setup = {"simulation": self.simulation, "epoch": epoch, "wheels": [{"id": 3}]}
        return self.stub.SetUp(iter([v1.SetUpRequest(setup=setup)]), timeout=WAIT_TIMEOUT).traits

    def ask(self, step, sinkage=1, *, wheel=3, **name):
        wheels = [{"id": wheel, "radius": 1, "width": 1, "ground": {"gap": -sinkage}}]
        query = v1.QueryWheelContactRequest(
            simulation=self.simulation, step=step, dt=0.01, wheels=wheels, **name
        )
        return self.stub.QueryWheelContact(query, timeout=WAIT_TIMEOUT).contacts[0].force.z

    def save(self):
        request = v1.SaveSoilRequest(simulation=self.simulation)
        return [part.data for part in self.stub.SaveSoil(request)]

    def restore(self, parts, epoch):
        first = v1.RestoreSoilRequest(simulation=self.simulation, epoch=epoch)
        self.stub.RestoreSoil(iter([first, *(v1.RestoreSoilRequest(data=data) for data in parts)]))

    def surface(self, since=None):
        request = v1.GetDeformationRequest(simulation=self.simulation, since=since)
        return list(self.stub.GetDeformation(request))

    def tear_down(self):
        self.stub.TearDown(v1.TearDownRequest(simulation=self.simulation), timeout=WAIT_TIMEOUT)


@contextlib.contextmanager
def calling(soil, **options):
    with SoilSolver(soil, **options) as solver, grpc.insecure_channel(solver.address) as channel:
        caller = Caller(WheelContactServiceStub(channel), "a")
        caller.traits = caller.set_up()
        yield caller


@contextlib.contextmanager
def refused(code, expected_text=None):
    with pytest.raises(grpc.RpcError, match=expected_text) as caught:
        yield
    assert caught.value.code() == code
