"""The server does without each optional call. The solver here is written on grpcio alone."""

import contextlib
import struct

import grpc
import pytest
from grpc import StatusCode
from pytest import approx
from support import bare_service, bits

import rodasolo
from rodasolo import v1

OPTIONAL = ["StreamWheelContact", "SetUp", "TearDown", "SaveSoil", "RestoreSoil", "GetDeformation"]


class Solver:
    """A spring that softens a little at each query, so its memory shows in every answer."""

    def __init__(self):
        self.queries, self.called = 0, set()

    def QueryWheelContact(self, query):  # noqa: N802
        self.queries += 1
        stiffness = 5000 + 1 / self.queries
        return v1.QueryWheelContactResponse(
            contacts=[
                {"wheel_id": wheel.id, "force": {"z": max(0, -stiffness * wheel.ground.gap)}}
                for wheel in query.wheels
            ]
        )

    def StreamWheelContact(self, requests):  # noqa: N802
        for request in requests:
            yield v1.StreamWheelContactResponse(query=self.QueryWheelContact(request.query))

    def SetUp(self, parts):  # noqa: N802
        list(parts)
        self.queries = 0
        return v1.SetUpResponse()

    def TearDown(self, request):  # noqa: N802
        return v1.TearDownResponse()

    def SaveSoil(self, request):  # noqa: N802
        yield v1.SaveSoilResponse(data=struct.pack("<Q", self.queries))

    def RestoreSoil(self, parts):  # noqa: N802
        (self.queries,) = struct.unpack("<Q", b"".join(part.data for part in parts))
        return v1.RestoreSoilResponse()

    def GetDeformation(self, request):  # noqa: N802
        grid = {"columns": 2, "rows": 2, "cell": {"x": 1, "y": 1}}
        yield v1.GetDeformationResponse(whole=True, patches=[{"grid": grid, "offsets": [-1] * 4}])

    def handler(self, name):
        def call(request, context):
            self.called.add(name)
            return getattr(self, name)(request)

        method = v1.wheel_contact_service_pb2.DESCRIPTOR.services_by_name[
            "WheelContactService"
        ].methods_by_name[name]
        sides = [
            "stream" if many else "unary"
            for many in (method.client_streaming, method.server_streaming)
        ]
        return getattr(grpc, "{}_{}_rpc_method_handler".format(*sides))(
            call,
            getattr(v1, f"{name}Request").FromString,
            getattr(v1, f"{name}Response").SerializeToString,
        )


@contextlib.contextmanager
def refused_if(lacking, address, expected_text):
    if not lacking:
        yield
        return
    with pytest.raises(rodasolo.RodasoloError, match=f"{address}.*{expected_text}") as error:
        yield
    assert error.value.code in (StatusCode.FAILED_PRECONDITION, StatusCode.UNIMPLEMENTED)


@pytest.mark.parametrize("lacks", [[], *([name] for name in OPTIONAL), OPTIONAL], ids="+".join)
def test_a_run_loses_only_what_its_solver_lacks(server, lacks):
    solver = Solver()
    offers = {"QueryWheelContact", *OPTIONAL} - set(lacks)
    handlers = {name: solver.handler(name) for name in offers}
    with bare_service("rodasolo.v1.WheelContactService", handlers) as address:
        simulation = server.create({"soil": {"remote": {"address": address}}})
        settled = simulation.step(240, brake=1)
        assert settled.rovers[0].wheels[0].sinkage == approx(29.43 / 5000, rel=1e-3)

        assert simulation.deformation().offset(1, 1) == (0 if "GetDeformation" in lacks else -1)

        snapshot = None
        with refused_if("SaveSoil" in lacks, address, "SaveSoil"):
            snapshot = simulation.snapshot()
        later = simulation.step(10)
        if snapshot:
            with (
                snapshot,
                refused_if("RestoreSoil" in lacks, address, "RestoreSoil"),
            ):
                simulation.restore(snapshot)
                assert bits(simulation.step(10)) == bits(later)
        assert simulation.step().step == 251
        simulation.delete()

    unused = {"QueryWheelContact"} if "StreamWheelContact" in offers else set()
    unused |= {"TearDown"} if "SetUp" in lacks else set()
    unused |= {"RestoreSoil"} if "SaveSoil" in lacks else set()
    assert solver.called == offers - unused
