"""A subclass of Soil, as any gRPC client sees it: the library keeps the contract's rules for it."""

import functools
import json
import math
import threading

import grpc
import numpy as np
import pytest
from grpc import StatusCode
from soil_caller import Caller, calling, refused
from support import WAIT_TIMEOUT, bare_service, eventually

import rodasolo
from rodasolo import Patch, Soil, SoilSolver, v1
from rodasolo._patches import read_patch

MIB = 1 << 20


class Forward(Soil):
    """Its force is the sum of every sinkage so far. It fails on a sinkage of 13."""

    total = 0.0

    def contact(self, wheel):
        self.total += wheel.sinkage
        assert wheel.sinkage != 13
        return 0, 0, self.total

    def save(self):
        return json.dumps(self.total).encode()

    def restore(self, saved):
        self.total = json.loads(saved)


class Rollback(Forward):
    """The same, for the attempts that stand. It commits what it worked out when it was asked."""

    def contact(self, wheel):
        self.next = self.total + wheel.sinkage
        assert wheel.sinkage != 13
        return 0, 0, self.next

    def commit(self, wheels):
        assert wheels[0].sinkage != 66
        self.total = self.next


def test_traits_come_from_the_methods_the_set_up_and_the_options():
    class Ray(Forward):
        holds_suspension = True

        def __init__(self, parts):
            self.parts = parts

        def set_up(self, setup, terrain):
            self.max_dt = 1 / self.parts

    with calling(Rollback) as caller:
        assert caller.traits == v1.SoilTraits(
            name="Rollback", memory=v1.SOIL_MEMORY_ROLLBACK, partial_queries=True
        )
    with calling(functools.partial(Ray, 8), owns_geometry=True) as caller:
        assert caller.traits == v1.SoilTraits(
            name="Ray",
            memory=v1.SOIL_MEMORY_FORWARD_ONLY,
            max_dt=0.125,
            owns_geometry=True,
            holds_suspension=True,
            partial_queries=True,
        )


@pytest.mark.parametrize("soil", [Forward, Rollback])
def test_a_repeat_gets_the_stored_answer_and_only_a_new_epoch_goes_back(soil):
    with calling(soil) as caller:
        assert [caller.ask(0), caller.ask(1), caller.ask(1), caller.ask(2)] == [1, 2, 2, 3]
        with refused(StatusCode.FAILED_PRECONDITION):
            caller.ask(1)
        assert caller.ask(0, epoch=1) == 4
        assert math.isnan(caller.ask(1, math.nan, epoch=1))
        assert math.isnan(caller.ask(1, math.nan, epoch=1))
        caller.set_up(epoch=5)
        with refused(StatusCode.FAILED_PRECONDITION):
            caller.ask(9, epoch=4)
        with refused(StatusCode.INVALID_ARGUMENT, r"wheels\[0\]\.id"):
            caller.ask(0, epoch=5, wheel=4)
        assert caller.ask(0, epoch=5) == 1


def test_only_the_last_attempt_is_committed_and_a_failed_one_leaves_no_trace():
    with calling(Rollback) as caller:
        assert [caller.ask(0, 1), caller.ask(0, 2, attempt=1)] == [1, 2]
        with refused(StatusCode.FAILED_PRECONDITION):
            caller.ask(0, 3, attempt=1)
        with refused(StatusCode.FAILED_PRECONDITION):
            caller.ask(0, 1)
        assert caller.ask(0, 10, substep=1) == 12
        for _ in range(2):
            with refused(StatusCode.INTERNAL, "Rollback.*wheel 3.*AssertionError"):
                caller.ask(1, 13)
        assert caller.ask(1, 100, attempt=1) == 112


def test_a_forward_only_soil_gets_no_second_attempt_and_cannot_undo_a_failure():
    with calling(Forward) as caller:
        caller.ask(0)
        saved = caller.save()
        with refused(StatusCode.FAILED_PRECONDITION):
            caller.ask(0, attempt=1)
        with refused(StatusCode.INTERNAL, "AssertionError"):
            caller.ask(1, 13)
        for call in (lambda: caller.ask(1, 13), caller.save):
            with refused(StatusCode.DATA_LOSS):
                call()
        caller.restore(saved, epoch=1)
        assert caller.ask(1, epoch=1) == 2


def test_a_commit_that_fails_loses_the_state():
    with calling(Rollback) as caller:
        caller.ask(0, 66)
        with refused(StatusCode.INTERNAL, "commit.*AssertionError"):
            caller.ask(1)
        with refused(StatusCode.DATA_LOSS):
            caller.ask(1)


def test_a_stateless_soil_is_asked_in_any_order():
    with calling(lambda wheel: (0, 0, wheel.sinkage)) as caller:
        assert [caller.ask(5, 1), caller.ask(5, 2), caller.ask(0, 3)] == [1, 2, 3]


@pytest.mark.parametrize(("step", "attempt", "expected"), [(2, 0, 111), (1, 1, 101)])
def test_a_save_holds_the_pending_attempt_to_commit_or_to_replace(step, attempt, expected):
    with calling(Rollback) as caller:
        caller.ask(0, 1)
        caller.ask(1, 10)
        saved = caller.save()
        assert caller.ask(step, 100, attempt=attempt) == expected
    with calling(Rollback) as caller:
        caller.restore(saved, epoch=1)
        assert caller.ask(step, 100, epoch=1) == expected


def test_a_large_state_travels_in_chunks_and_a_part_of_one_changes_nothing():
    state, restored = np.random.default_rng(1).bytes(5 * MIB + 7), []

    class Large(Forward):
        def save(self):
            return state

        def restore(self, saved):
            restored.append(saved)

    with calling(Large) as caller:
        parts = caller.save()
        assert max(map(len, parts)) == MIB
        for bad in (parts[:-1], [], [state[:100]]):
            with refused(StatusCode.INVALID_ARGUMENT):
                caller.restore(bad, epoch=1)
        assert caller.ask(0) == 1
        caller.restore(parts, epoch=1)
    assert restored == [state]


def test_each_simulation_has_its_own_soil_from_set_up_to_tear_down():
    ended = []

    class Noted(Forward):
        def set_up(self, setup, terrain):
            self.simulation = setup.simulation
            assert setup.simulation != "cursed"

        def tear_down(self):
            ended.append((self.simulation, self.total))

    with calling(Noted) as a:
        b, nameless, cursed = (Caller(a.stub, name) for name in ("b", "", "cursed"))
        with refused(StatusCode.INTERNAL, "Noted.*set_up.*AssertionError"):
            cursed.set_up()
        for call in (lambda: b.ask(0), b.save, b.tear_down, lambda: cursed.ask(0)):
            with refused(StatusCode.NOT_FOUND):
                call()
        b.set_up()
        assert [a.ask(0, 1), b.ask(0, 10), a.ask(1, 1), b.ask(1, 10)] == [1, 10, 2, 20]
        assert [nameless.ask(7, 5), nameless.ask(8, 5)] == [5, 5]
        a.set_up()
        b.tear_down()
        assert a.ask(0, 7) == 7
    assert ended == [("", 5), ("", 5), ("a", 2), ("b", 20), ("a", 7)]


def test_a_hung_soil_delays_no_other_and_is_torn_down_only_once_it_returns():
    hung, release, ended = threading.Event(), threading.Event(), []

    class Hanging(Forward):
        def contact(self, wheel):
            if wheel.sinkage == 99:
                hung.set()
                release.wait(60)
            return super().contact(wheel)

        def tear_down(self):
            ended.append(self.total)

    with calling(Hanging) as caller:
        thread = threading.Thread(target=caller.ask, args=(0, 99))
        thread.start()
        try:
            assert hung.wait(WAIT_TIMEOUT)
            caller.set_up()
            assert (caller.ask(0), ended) == (1, [])
        finally:
            release.set()
            thread.join()
        eventually(lambda: ended == [99])


def test_a_soil_may_answer_for_all_wheels_at_once():
    class Together(Soil):
        def contacts(self, wheels):
            return np.tile([0, 0, 1 / len(wheels)], (int(wheels[0].sinkage), 1))

    with calling(Together) as caller:
        assert caller.ask(0) == 1
        with refused(StatusCode.INTERNAL, "contacts"):
            caller.ask(1, 2)


def test_only_the_changed_parts_of_a_surface_are_sent_and_in_chunks():
    offsets = np.random.default_rng(3).random((641, 700), np.float32)
    patches = [Patch(offsets, corner=(10, 20), cell=(0.5, 0.25))]

    class Shown(Forward):
        def deformation(self):
            return patches

    def paint(picture, parts):
        for patch in (read_patch(patch) for part in parts for patch in part.patches):
            i, j = round((patch.corner[0] - 10) / 0.5), round((patch.corner[1] - 20) / 0.25)
            rows, columns = patch.offsets.shape
            picture[j : j + rows, i : i + columns] = patch.offsets
        return picture

    with calling(Shown) as caller:
        parts = caller.surface()
        assert parts[0].whole
        assert len(parts) == 2
        assert max(part.ByteSize() for part in parts) <= MIB
        picture = paint(np.zeros_like(offsets), parts)
        assert np.array_equal(picture, offsets)
        assert caller.surface(parts[0].mark) == [v1.GetDeformationResponse(mark=parts[0].mark)]

        offsets[640, 100] = -1
        (change,) = caller.surface(parts[0].mark)
        assert (change.whole, len(change.patches)) == (False, 1)
        assert np.array_equal(paint(picture, [change]), offsets)

        patches.clear()
        (gone,) = caller.surface(change.mark)
        assert (gone.whole, len(gone.patches)) == (True, 0)
        caller.set_up()
        assert caller.surface(gone.mark)[0].whole


@pytest.mark.parametrize(
    ("soil", "options", "message"),
    [
        (Forward(), {}, "functools.partial"),
        (dict, {}, "rodasolo.Soil"),
        (Soil, {}, "contact"),
        (type("Half", (Forward,), {"restore": Soil.restore}), {}, "restore"),
        (Forward, {"memory": "none"}, "memory"),
        (Rollback, {"memory": "stateless"}, "memory.*commit"),
        (Forward, {"listen": "127.0.0.1:0", "connect": "127.0.0.1:0"}, "listen.*connect"),
    ],
)
def test_a_soil_that_cannot_be_served_is_explained(soil, options, message):
    with pytest.raises(rodasolo.InvalidInputError, match=message):
        SoilSolver(soil, **options)


def test_a_solver_that_dials_in_sorts_out_calls_that_overlap_or_are_given_up():
    grid = {"columns": 2, "rows": 2, "cell": {"x": 1, "y": 1}}
    calls = [
        {"welcome": {}},
        *(
            {
                "call": call,
                "more": True,
                "set_up": {"setup": {"simulation": name, "surface": {"grid": grid}}},
            }
            for call, name in [(1, "a"), (2, "b"), (3, "a")]
        ),
        {"call": 4, "more": True, "restore_soil": {"simulation": "c"}},
        *({"call": call, "set_up": {"heights": {"heights": [call] * 4}}} for call in (3, 1, 2)),
        {"call": 4, "restore_soil": {}},
        {"call": 5},
        {"call": 6, "query": {"simulation": "c"}},
    ]
    replies, terrains = [], {}

    class Surveyor(Soil):
        def set_up(self, setup, terrain):
            terrains[setup.simulation] = terrain.heights.max()

        def contact(self, wheel):
            return None

    def attach(messages, context):
        yield from (v1.AttachSolverResponse(**call) for call in calls)
        for message in messages:
            replies.append((message.call, message.WhichOneof("kind"), message.error.code))

    handler = grpc.stream_stream_rpc_method_handler(
        attach, v1.AttachSolverRequest.FromString, v1.AttachSolverResponse.SerializeToString
    )
    with (
        bare_service("rodasolo.v1.WheelContactService", {"AttachSolver": handler}) as address,
        SoilSolver(Surveyor, connect=address),
    ):
        eventually(lambda: len(replies) >= 6)
    unimplemented, not_found = 12, 5
    assert sorted(replies) == [
        (0, "hello", 0),
        (2, "set_up", 0),
        (3, "set_up", 0),
        (4, "error", unimplemented),
        (5, "error", unimplemented),
        (6, "error", not_found),
    ]
    assert terrains == {"a": 3, "b": 2}
