"""The adapter's answers to wheels that the test moves, over gRPC."""

import math

import grpc
import numpy as np
import pytest
from pytest import approx
from scm_process import scm_process
from support import WAIT_TIMEOUT

from rodasolo import Vec3, v1
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

RADIUS, WIDTH, DT = 0.25, 0.2, 0.01
UP = Vec3(0, 0, 1)


class Caller:
    """A body side with two wheels, on a plane through the origin or on a grid of heights."""

    def __init__(self, channel, simulation, normal=UP, grid=None, heights=()):
        self.stub, self.simulation, self.count = WheelContactServiceStub(channel), simulation, 0
        setup = {
            "simulation": simulation,
            "surface": {"grid": grid} if grid else {"plane": {"normal": normal._asdict()}},
            "wheels": [{"id": each, "radius": RADIUS, "width": WIDTH} for each in (0, 1)],
        }
        parts = [v1.SetUpRequest(setup=setup), v1.SetUpRequest(heights={"heights": heights})]
        self.traits = self.stub.SetUp(iter(parts if grid else parts[:1]), WAIT_TIMEOUT).traits

    def ask(self, *wheels, dt=DT):
        self.count += 1
        query = v1.QueryWheelContactRequest(
            simulation=self.simulation, substep=self.count, dt=dt, wheels=wheels
        )
        contacts = self.stub.QueryWheelContact(query, WAIT_TIMEOUT).contacts
        return {contact.wheel_id: Vec3.of(contact.force) for contact in contacts}


def wheel(wheel_id, position, sinkage, **more):
    shape = {"id": wheel_id, "radius": RADIUS, "width": WIDTH}
    return {**shape, "position": Vec3(*position)._asdict(), "ground": {"gap": -sinkage}, **more}


def spinning(wheel_id):
    """Its shear builds with time, so its force shows how long SCM has stepped it for."""
    position = 0, 0.01 + wheel_id, RADIUS - 0.03
    return wheel(wheel_id, position, 0.03, angular_velocity={"y": 1})


@pytest.fixture
def channel(scm):
    with grpc.insecure_channel(scm.address) as channel:
        yield channel


def test_it_declares_forces_only_smooth_wheels_partial_queries_and_bodies(channel):
    assert Caller(channel, "traits").traits == v1.SoilTraits(
        name="scm",
        memory=v1.SOIL_MEMORY_FORWARD_ONLY,
        ignores_grousers=True,
        partial_queries=True,
        takes_bodies=True,
    )


@pytest.mark.parametrize("ray_cast", ["patch", "stock"])
def test_a_wheel_that_is_left_out_of_a_query_keeps_its_ground_as_it_was(ray_cast):
    with scm_process("--ray-cast", ray_cast) as scm, grpc.insecure_channel(scm.address) as channel:
        whole, partial = Caller(channel, "whole"), Caller(channel, "partial")
        for caller in (whole, partial):  # SCM's first step takes the speeds at the old surface.
            caller.ask(spinning(0), spinning(1), dt=1e-6)
        pulls = []
        for _ in range(5):
            expected = whole.ask(spinning(0), spinning(1))
            assert partial.ask(spinning(0)) == {0: approx(expected[0])}
            for _ in range(4):
                last = partial.ask(spinning(1), dt=DT / 4)
            assert last == {1: approx(expected[1], abs=0.1)}
            pulls.append(expected[0].x)
    assert pulls[-1] > 3 * pulls[0] > 0


@pytest.mark.parametrize(("kphi", "n"), [(2e5, 1), (3e6, 1.4)])
@pytest.mark.parametrize("slope_deg", [0, 35, 80])
def test_a_wheel_that_is_pressed_in_bears_bekkers_load_on_any_slope(kphi, n, slope_deg):
    sinkage, slope = 0.12, math.radians(slope_deg)
    normal = Vec3(-math.sin(slope), 0, math.cos(slope))
    ahead = np.linspace(-RADIUS, RADIUS, 10_001)
    depths = np.maximum(np.sqrt(RADIUS**2 - ahead**2) - (RADIUS - sinkage), 0)
    load = kphi * WIDTH * 2 * RADIUS * np.mean(depths**n)
    flags = "--kphi", str(kphi), "--kc", "0", "--n", str(n), "--cell", "0.005"
    with scm_process(*flags) as scm, grpc.insecure_channel(scm.address) as channel:
        hub = (RADIUS - sinkage) * normal + (0, 0.0025, 0)
        force = Caller(channel, "a", normal).ask(wheel(0, hub, sinkage))[0]
    assert force == approx(load * normal, abs=0.005 * load)


def test_a_heightfield_has_no_soil_in_a_hole_or_beyond_its_edge(channel):
    heights = np.full((7, 9), 100.0)
    heights[1, 6] = np.nan
    grid = {"columns": 9, "rows": 7, "cell": {"x": 1, "y": 1}, "corner": {"x": 50, "y": -20}}
    caller = Caller(channel, "holed", grid=grid, heights=heights.ravel())

    def load(x, y):
        return caller.ask(wheel(0, (50 + x, y - 19.99, 100 + RADIUS - 0.03), 0.03)).get(0, Vec3()).z

    level = Caller(channel, "level").ask(wheel(0, (0, 0.01, RADIUS - 0.03), 0.03))[0].z
    assert [load(2, 1), load(6, 5), load(0.3, 0.3), load(7.7, 5.7)] == approx([level] * 4, rel=0.02)
    assert [load(6, 1), load(-0.3, 3), load(8.3, 3), load(4, -0.3), load(4, 9)] == [0] * 5


def test_a_query_with_no_terrain_or_no_time_is_refused(channel):
    caller = Caller(channel, "refused")
    with pytest.raises(grpc.RpcError, match=r"\bdt\b"):
        caller.ask(spinning(0), dt=0)
    query = v1.QueryWheelContactRequest(dt=DT, wheels=[spinning(0)])
    with pytest.raises(grpc.RpcError, match="terrain"):
        caller.stub.QueryWheelContact(query, WAIT_TIMEOUT)
