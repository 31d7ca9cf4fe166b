"""A body side that sends a solver bodies, over raw gRPC. The Chrono tests use it too."""

import contextlib

import grpc
from support import WAIT_TIMEOUT

from rodasolo import Quaternion, SoilSolver, Vec3, v1
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

UP = Vec3(0, 0, 1)
WHEEL = {"id": 0, "radius": 0.1, "width": 0.1, "position": {"y": 2}}


def box(x, y, z):
    return {"box": {"x": x, "y": y, "z": z}}


def cylinder(radius, length):
    return {"cylinder": {"radius": radius, "length": length}}


def octahedron(reach):
    """The hull |x| + |y| + |z| <= reach."""
    vertices = [(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    faces = [(i, (i + 1) % 4, 4) for i in range(4)] + [((i + 1) % 4, i, 5) for i in range(4)]
    return {
        "hull": {
            "vertices": [reach * x for vertex in vertices for x in vertex],
            "triangles": [index for face in faces for index in face],
        }
    }


def body(body_id, position, rotation=(0, 0, 0), *, normal=UP, **more):
    """A state over a plane through the origin."""
    return {
        "id": body_id,
        "position": Vec3(*position)._asdict(),
        "orientation": Quaternion.about(rotation)._asdict(),
        "ground": {"normal": normal._asdict()},
        **more,
    }


class BodyCaller:
    """Sets up one wheel, and a body of each geometry, named "body0" and so on."""

    def __init__(self, channel, geometries, simulation="a", surface=None, heights=()):
        self.stub, self.simulation, self.step = WheelContactServiceStub(channel), simulation, 0
        setup = {
            "simulation": simulation,
            "surface": surface or {"plane": {"normal": UP._asdict()}},
            "wheels": [{key: WHEEL[key] for key in ("id", "radius", "width")}],
            "bodies": [
                {"id": index, "name": f"body{index}", "geometry": geometry}
                for index, geometry in enumerate(geometries)
            ],
        }
        parts = [v1.SetUpRequest(setup=setup), v1.SetUpRequest(heights={"heights": heights})]
        self.traits = self.stub.SetUp(iter(parts if surface else parts[:1]), WAIT_TIMEOUT).traits

    def ask(self, *bodies, wheels=(), dt=0.01, **fields):
        """The contacts of the next step, unless `step` says otherwise."""
        self.step += 1
        fields = {"simulation": self.simulation, "step": self.step, **fields}
        query = v1.QueryWheelContactRequest(dt=dt, wheels=wheels, bodies=bodies, **fields)
        return list(self.stub.QueryWheelContact(query, WAIT_TIMEOUT).contacts)


@contextlib.contextmanager
def calling_with_bodies(soil, geometries, *, surface=None, heights=(), **options):
    with SoilSolver(soil, **options) as solver, grpc.insecure_channel(solver.address) as channel:
        yield BodyCaller(channel, geometries, surface=surface, heights=heights)
