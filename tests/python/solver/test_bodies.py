"""Each style of soil takes bodies, and the usual mistakes are named."""

import json

import grpc
import numpy as np
import pytest
from body_caller import WHEEL, body, box, calling_with_bodies, octahedron
from grpc import StatusCode
from soil_caller import Caller, calling, refused
from support import WAIT_TIMEOUT

from rodasolo import Contact, InvalidInputError, Mesh, Soil, SoilSolver, v1
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

SHAPES = [box(1, 1, 1), {"sphere": 0.25}]
BODIES = body(1, (0, 0, 0.125)), body(0, (3, 0, 0.25))  # They are 0.125 and 0.25 m deep.


def on_wheel(wheel):
    return 0, 0, wheel.radial_stiffness or -1


def on_body(body):
    return 0, 0, body.sinkage


class OneByOne(Soil):
    def contact(self, wheel):
        return on_wheel(wheel)

    def body_contact(self, body):
        return Contact(on_body(body))


class WheelsTogether(Soil):
    def contacts(self, wheels):
        return map(on_wheel, wheels)

    def body_contact(self, body):
        return v1.ContactResult(body_id=body.id, force={"z": body.sinkage})


class AllTogether(Soil):
    def contacts_with_bodies(self, wheels, bodies):
        return map(on_wheel, wheels), ([Contact(on_body(each))] for each in bodies)


@pytest.mark.parametrize(
    ("soil", "options", "partial"),
    [
        (on_wheel, {"body_contact": on_body}, True),
        (OneByOne, {}, True),
        (WheelsTogether, {}, False),
        (AllTogether, {}, False),
    ],
)
def test_each_body_is_joined_to_its_shape_and_its_answer_gets_its_id(soil, options, partial):
    with calling_with_bodies(soil, SHAPES, flattens_tyres=True, **options) as caller:
        contacts = caller.ask(*BODIES, wheels=[{**WHEEL, "radial_stiffness": 7}])
        assert caller.ask(wheels=[WHEEL]) == [v1.ContactResult(wheel_id=0, force={"z": -1})]
    assert (caller.traits.takes_bodies, caller.traits.flattens_tyres) == (True, True)
    assert caller.traits.partial_queries == partial
    assert contacts == [
        v1.ContactResult(wheel_id=0, force={"z": 7}),
        v1.ContactResult(body_id=1, force={"z": 0.125}),
        v1.ContactResult(body_id=0, force={"z": 0.25}),
    ]


@pytest.mark.parametrize(("soil", "options"), [(on_wheel, {}), (OneByOne, {"takes_bodies": False})])
def test_a_soil_that_takes_no_bodies_says_so_and_refuses_them(soil, options):
    with calling_with_bodies(soil, SHAPES, **options) as caller:
        assert (caller.traits.takes_bodies, caller.traits.flattens_tyres) == (False, False)
        with refused(StatusCode.INVALID_ARGUMENT, "takes_bodies"):
            caller.ask(*BODIES)
        assert len(caller.ask(wheels=[WHEEL])) == 1


class Deepens(Soil):
    """A body's force is the sum of its committed sinkages and this one."""

    def __init__(self):
        self.total = 0

    def contact(self, wheel):
        return None

    def body_contact(self, body):
        return 0, 0, self.total + body.sinkage

    def commit_bodies(self, bodies):
        self.total += sum(body.sinkage for body in bodies)

    def save(self):
        return json.dumps(self.total).encode()

    def restore(self, saved):
        self.total = json.loads(saved)


def test_only_the_last_attempts_bodies_are_committed_even_across_a_snapshot():
    with calling_with_bodies(Deepens, SHAPES) as caller:
        assert caller.traits.memory == v1.SOIL_MEMORY_ROLLBACK
        assert caller.ask(BODIES[1], step=1)[0].force.z == 0.25
        assert caller.ask(BODIES[0], step=1, attempt=1)[0].force.z == 0.125
        assert caller.ask(BODIES[1], step=2)[0].force.z == 0.375
        saved = Caller(caller.stub, "a").save()
    with calling_with_bodies(Deepens, SHAPES) as caller:
        Caller(caller.stub, "a").restore(saved, epoch=1)
        assert caller.ask(BODIES[0], epoch=1, step=3)[0].force.z == 0.5


@pytest.mark.parametrize(
    ("members", "options", "remedy"),
    [
        ({"takes_bodies": True}, {}, "body_contact"),
        ({}, {"takes_bodies": True}, "body_contact"),
        ({"commit_bodies": lambda self, bodies: None}, {}, "body_contact"),
        ({"contacts": lambda self, wheels, bodies: []}, {}, "contacts_with_bodies"),
        ({"commit": lambda self, wheels, bodies: None}, {}, "commit_bodies"),
        ({}, {"body_contact": on_body}, "method"),
    ],
)
def test_a_soil_that_only_half_takes_bodies_is_refused_with_the_remedy(members, options, remedy):
    soil = type("Half", (Soil,), {"contact": lambda self, wheel: None, **members})
    with pytest.raises(InvalidInputError, match=remedy):
        SoilSolver(soil, **options)


def test_a_bodys_contact_in_a_wheels_answer_is_refused_with_the_remedy():
    soil = calling(lambda wheel: v1.ContactResult(body_id=0, force={"z": 1}))
    with soil as caller, refused(StatusCode.INTERNAL, "body_id.*body_contact"):
        caller.ask(0)


@pytest.mark.parametrize(
    ("answer", "words"),
    [([None] * 3, "two lists"), ([None, None], "two lists"), (([None], [None]), "2 bodies")],
)
def test_answers_that_do_not_match_the_bodies_are_refused(answer, words):
    soil = type("Wrong", (Soil,), {"contacts_with_bodies": lambda self, wheels, bodies: answer})
    with calling_with_bodies(soil, SHAPES) as caller, refused(StatusCode.INTERNAL, words):
        caller.ask(*BODIES, wheels=[WHEEL])


def test_a_failure_names_its_body_and_an_unknown_body_is_refused():
    with calling_with_bodies(on_wheel, SHAPES, body_contact=on_wheel) as caller:
        with refused(StatusCode.INTERNAL, "body1.*radial_stiffness"):
            caller.ask(*BODIES)
        for unknown in ({}, {"simulation": ""}):
            with refused(StatusCode.INVALID_ARGUMENT, r"bodies\[0\]\.id"):
                caller.ask(body(2, (0, 0, 0)), **unknown)


@pytest.mark.parametrize(
    "geometry",
    [{}, {"sphere": 0}, {"hull": {"vertices": [0] * 4}}, {"hull": {"triangles": [0, 1, 2]}}],
)
def test_a_malformed_shape_is_refused_by_its_index(geometry):
    with (
        refused(StatusCode.INVALID_ARGUMENT, r"bodies\[1\]\.geometry"),
        calling_with_bodies(OneByOne, [box(1, 1, 1), geometry]),
    ):
        pass


def test_shapes_too_large_for_one_message_are_asked_for_only_by_a_soil_that_reads_them():
    vertices = np.random.default_rng(1).random((100_000, 3))
    mesh = {"vertices": vertices.ravel().tolist(), "triangles": [0, 1, 99_999]}
    data = v1.SoilSetup(meshes=[mesh], bodies=[{"geometry": octahedron(1)}]).SerializeToString()
    pieces = [data[start : start + 2**20] for start in range(0, len(data), 2**20)]
    seen = []

    class ReadsMeshes(OneByOne):
        def set_up(self, setup, terrain):
            seen.append((Mesh.of(setup.meshes[setup.wheels[0].mesh_index]), terrain))

    def set_up(caller, pieces=(), **fields):
        grid = {"columns": 2, "rows": 2, "cell": {"x": 1, "y": 1}}
        setup = {"simulation": "a", "surface": {"grid": grid}, "wheels": [{"mesh_index": 0}]}
        parts = [{"setup": setup | fields}, *({"shapes": each} for each in pieces)]
        parts.append({"heights": {"heights": [4] * 4}})
        return caller.stub.SetUp((v1.SetUpRequest(**each) for each in parts), WAIT_TIMEOUT)

    with calling(on_wheel) as caller:
        assert set_up(caller, shapes_withheld=True).traits.name == "on_wheel"
    with SoilSolver(ReadsMeshes) as solver, grpc.insecure_channel(solver.address) as channel:
        caller = Caller(WheelContactServiceStub(channel), "a")
        assert set_up(caller, shapes_withheld=True) == v1.SetUpResponse(send_shapes=True)
        for wrong in (pieces[:-1], [b"\xff" * len(data)]):
            with refused(StatusCode.INVALID_ARGUMENT, "shapes"):
                set_up(caller, wrong, shape_bytes=len(data))
        assert not seen
        assert set_up(caller, pieces, shape_bytes=len(data)).traits.takes_bodies
        query = v1.QueryWheelContactRequest(simulation="a", bodies=[body(0, (0, 0, 0.5))])
        assert caller.stub.QueryWheelContact(query, WAIT_TIMEOUT).contacts[0].force.z == 0.5
    [(received, terrain)] = seen
    assert np.array_equal(received.vertices, vertices)
    assert received.triangles.tolist() == [[0, 1, 99_999]]
    assert terrain.height(0.5, 0.5) == 4
