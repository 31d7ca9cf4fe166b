"""A soil that ignores grousers, and one that takes the wheels of only some rovers."""

import json

import pytest
from grpc import StatusCode
from pytest import approx
from soil_caller import calling, refused
from support import WAIT_TIMEOUT, remote, spring

from rodasolo import Soil, SoilSolver, v1


class PerWheel(Soil):
    def contact(self, wheel):
        return spring(wheel)


class AllAtOnce(Soil):
    def contacts(self, wheels):
        return map(spring, wheels)


class Both(PerWheel, AllAtOnce):
    pass


class Declines(PerWheel):
    partial_queries = False


class Accepts(AllAtOnce):
    def set_up(self, setup, terrain):
        self.partial_queries = True


@pytest.mark.parametrize(
    ("soil", "default"),
    [
        (spring, True),
        (PerWheel, True),
        (AllAtOnce, False),
        (Both, False),
        (Declines, False),
        (Accepts, True),
    ],
)
def test_a_soil_of_one_wheel_at_a_time_takes_partial_queries_unless_it_says_otherwise(
    soil, default
):
    with calling(soil) as caller:
        assert caller.traits.partial_queries == default
    with calling(soil, partial_queries=not default) as caller:
        assert caller.traits.partial_queries != default


class Smooth(PerWheel):
    ignores_grousers = True


@pytest.mark.parametrize(
    ("soil", "option", "radius"),
    [(spring, None, 0.12), (spring, True, 0.1), (Smooth, None, 0.1), (Smooth, False, 0.12)],
)
def test_slip_is_measured_at_the_rim_if_the_soil_ignores_grousers(server, soil, option, radius):
    # The spring has no grip, so the hub keeps its 0.3 m/s while the wheel turns at 5 rad/s.
    wheel = {"radius": 0.1, "grousers": {"count": 12, "height": 0.02}}
    rover = {"preset": "cart", "every_wheel": wheel, "start": {"velocity": [0.3, 0, 0]}}
    with SoilSolver(soil, ignores_grousers=option) as solver:
        simulation = server.create({"soil": remote(solver), "rovers": [rover]})
        report = simulation.step(180, wheel_speed=5).rovers[0].wheels[0]
    hub_speed = report.hub.linear_velocity.x
    assert hub_speed == approx(0.3, rel=0.2)
    assert report.slip == approx(1 - hub_speed / (5 * radius), abs=0.005)


class Clocks(Soil):
    """Each wheel's force is the time that its committed queries have covered, plus this one's."""

    def __init__(self):
        self.elapsed = {"0": 0, "1": 0}

    def contact(self, wheel):
        assert wheel.query.dt != 13
        return 0, 0, self.elapsed[str(wheel.id)] + wheel.query.dt

    def commit(self, wheels):
        for wheel in wheels:
            self.elapsed[str(wheel.id)] += wheel.query.dt

    def save(self):
        return json.dumps(self.elapsed).encode()

    def restore(self, saved):
        self.elapsed = json.loads(saved)


def set_up_two_wheels(caller):
    setup = {"simulation": caller.simulation, "wheels": [{"id": 0}, {"id": 1}]}
    caller.stub.SetUp(iter([v1.SetUpRequest(setup=setup)]), timeout=WAIT_TIMEOUT)

    def ask(ids, dt, **name):
        wheels = [{"id": each, "radius": 1, "width": 1} for each in ids]
        query = v1.QueryWheelContactRequest(
            simulation=caller.simulation, dt=dt, wheels=wheels, **name
        )
        answer = caller.stub.QueryWheelContact(query, timeout=WAIT_TIMEOUT)
        return {contact.wheel_id: contact.force.z for contact in answer.contacts}

    return ask


def test_each_partial_query_is_committed_once_with_its_own_wheels_and_dt():
    with calling(Clocks) as caller:
        ask = set_up_two_wheels(caller)
        assert ask([0], 8) == {0: 8}
        assert ask([1], 2, substep=1) == {1: 2}
        assert ask([1], 2, substep=1) == {1: 2}  # A repeat.
        assert ask([1], 3, substep=1, attempt=1) == {1: 3}
        with refused(StatusCode.FAILED_PRECONDITION):
            ask([0], 3, substep=1, attempt=1)
        with refused(StatusCode.INTERNAL, "wheel 1.*AssertionError"):
            ask([1], 13, substep=2)
        assert ask([1], 5, substep=2, attempt=1) == {1: 8}
        assert ask([0, 1], 8, step=1) == {0: 16, 1: 16}


def test_a_snapshot_holds_the_partial_query_that_awaits_its_commit():
    with calling(Clocks) as caller:
        ask = set_up_two_wheels(caller)
        ask([0], 8)
        ask([1], 4, substep=1)
        ask([1], 4, substep=2)
        saved = caller.save()
    with calling(Clocks) as caller:
        ask = set_up_two_wheels(caller)
        caller.restore(saved, epoch=1)
        assert ask([0], 8, epoch=1, step=1) == {0: 16}
        assert ask([1], 8, epoch=1, step=1, substep=1) == {1: 16}
