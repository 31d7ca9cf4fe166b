"""One simulation's soil. It enforces the ordering rules of queries on the soil's behalf."""

from __future__ import annotations

import struct
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from grpc import StatusCode

from rodasolo import v1
from rodasolo._errors import InvalidInputError, RodasoloError
from rodasolo._solver.collider import Collider, ColliderModel
from rodasolo._solver.contacts import append_body_contacts, append_contacts
from rodasolo._solver.deformation_tracker import DeformationTracker
from rodasolo._solver.factory import SoilFactory
from rodasolo._solver.soil import Soil
from rodasolo._solver.wheel import Wheel
from rodasolo._terrain import Heightfield, Plane, read_surface

Result = TypeVar("Result")
Query = v1.QueryWheelContactRequest
QueryId = tuple[int, int, int, int]  # Epoch, step, substep, attempt.

# A saved state is this header (magic bytes and two sizes), the pending query, and the soil's bytes.
_HEADER = struct.Struct("<8sQQ")
_MAGIC = b"RSPYsv01"


class SoilSession:
    """A call holds `lock` while it uses the session. Once it is closed, `ended` is the error."""

    def __init__(self, factory: SoilFactory) -> None:
        self.lock = threading.Lock()
        self.ended: RodasoloError | None = None
        self._factory = factory
        self._soil = Soil()
        self._tracker = DeformationTracker()
        self._memory = v1.SOIL_MEMORY_STATELESS
        self._epoch = 0  # Of the set-up or the restore.
        self._wheel_ids: set[int] = set()
        self._models: dict[int, ColliderModel] | None = None  # By id; None if it takes no bodies.
        self._state_lost = ""  # Why the soil's state is invalid, if it is.
        self._last: tuple[QueryId, Query] | None = None
        self._outcome: v1.QueryWheelContactResponse | str = ""  # The response, or the error.
        # The attempt that awaits `commit`.
        self._pending: tuple[QueryId, Query, list[Wheel], list[Collider]] | None = None

    def set_up(self, setup: v1.SoilSetup, chunks: Iterable[v1.HeightChunk]) -> v1.SoilTraits:
        """Creates and sets up the soil."""
        terrain = None
        has_bodies = self._factory.answers_bodies and len(setup.bodies) > 0
        if (has_bodies or "set_up" in self._factory.overrides) and setup.surface.WhichOneof("kind"):
            terrain = read_surface(setup.surface, chunks)
        for _ in chunks:
            pass
        models = _read_models(setup, terrain) if has_bodies else {}
        soil = self._call_soil("__init__", self._factory.make)
        self._call_soil("set_up", soil.set_up, setup, terrain)
        self._soil = soil
        traits = self._call_soil("its attributes", self._factory.traits, soil)
        self._memory, self._epoch = traits.memory, setup.epoch
        self._wheel_ids = {wheel.id for wheel in setup.wheels}
        self._models = models if traits.takes_bodies else None
        return traits

    def tear_down(self) -> None:
        """Tears down and releases the soil."""
        soil, self._soil = self._soil, Soil()
        self._call_soil("tear_down", soil.tear_down)

    def query(self, query: Query) -> v1.QueryWheelContactResponse:
        """Returns the soil's answer, or the cached one if the query repeats the last."""
        self._check_state()
        query_id = (query.epoch, query.step, query.substep, query.attempt)
        last = self._last
        # Compare the bytes, since a NaN does not equal itself.
        if (
            last
            and last[0] == query_id
            and last[1].SerializeToString() == query.SerializeToString()
        ):
            if not isinstance(self._outcome, str):
                return self._outcome
            if self._memory == v1.SOIL_MEMORY_FORWARD_ONLY:
                raise _data_loss(
                    f"it is forward-only, so it cannot undo this query, which failed "
                    f"({self._outcome})"
                )
        elif self._memory != v1.SOIL_MEMORY_STATELESS:
            self._check_order(query_id)
        wheels, bodies = self._read_wheels(query), self._read_bodies(query)
        self._commit_pending(query_id)
        self._last = query_id, query
        try:
            self._outcome = response = self._evaluate(query_id, query, wheels, bodies)
        except RodasoloError as error:
            self._outcome = str(error)
            raise
        return response

    def save(self) -> bytes:
        """Serializes the soil's state and any attempt that has not been committed."""
        self._check_state()
        if self._memory == v1.SOIL_MEMORY_FORWARD_ONLY and self._last and self._failure():
            raise _data_loss(f"it is forward-only, and its last query failed ({self._failure()})")
        saved = self._call_soil("save", lambda: memoryview(self._soil.save()).tobytes())
        pending = self._pending[1].SerializeToString() if self._pending else b""
        return b"".join([_HEADER.pack(_MAGIC, len(pending), len(saved)), pending, saved])

    def restore(self, data: bytes, epoch: int) -> None:
        """Restores what `save` returned. The next queries are in `epoch`."""
        magic, pending, size = _HEADER.unpack(data[: _HEADER.size].ljust(_HEADER.size))
        start = _HEADER.size + pending
        if magic != _MAGIC or len(data) != start + size:
            raise _invalid("the state is truncated, or was not saved by a Python solver")
        query = Query.FromString(data[_HEADER.size : start])
        self._state_lost = "a restore failed part-way"
        self._epoch, self._last, self._pending = epoch, None, None
        self._call_soil("restore", self._soil.restore, data[start:])
        if pending:
            # Repeat the query, so that the soil recomputes whatever its `commit` needs.
            query_id = (epoch, query.step, query.substep, query.attempt)
            self._evaluate(query_id, query, self._read_wheels(query), self._read_bodies(query))
        self._state_lost = ""

    def deformation(self, since: int) -> list[v1.GetDeformationResponse]:
        """The patches that have changed since a version."""
        self._call_soil("deformation", lambda: self._tracker.update(self._soil.deformation()))
        return self._tracker.read(since)

    def _failure(self) -> str:
        return self._outcome if isinstance(self._outcome, str) else ""

    def _check_state(self) -> None:
        if self._state_lost:
            raise _data_loss(self._state_lost)

    def _check_order(self, query_id: QueryId) -> None:
        before = self._last or self._pending
        if query_id[0] < self._epoch:
            reason = f"is older than the soil's epoch, {self._epoch}"
        elif before is None or query_id[:3] > before[0][:3]:
            return
        elif query_id[:3] < before[0][:3] or (self._last and query_id < before[0]):
            reason = (
                f"is older than the last ({_format_id(before[0])}); to go back, raise the epoch"
            )
        elif self._memory == v1.SOIL_MEMORY_FORWARD_ONLY:
            reason = "is a second attempt, and the soil is forward-only; go on to a later step"
        elif self._last and query_id == before[0]:
            reason = "differs from the last one with the same numbers; raise its attempt"
        else:
            return
        raise RodasoloError(
            f"the query ({_format_id(query_id)}) {reason}", StatusCode.FAILED_PRECONDITION
        )

    def _read_wheels(self, query: Query) -> list[Wheel]:
        wheels = [Wheel(state, query) for state in query.wheels]
        for index, wheel in enumerate(wheels):
            if wheel.id not in self._wheel_ids and self._wheel_ids:
                raise _invalid(f"wheels[{index}].id is {wheel.id}, which the set-up did not list")
        return wheels

    def _read_bodies(self, query: Query) -> list[Collider]:
        if not query.bodies:
            return []
        if self._models is None:
            raise _invalid("the query has bodies, but the soil does not declare takes_bodies")
        for index, body in enumerate(query.bodies):
            if body.id not in self._models:
                raise _invalid(
                    f"bodies[{index}].id is {body.id}, which no set-up has listed with its shape"
                )
        return [Collider(body, self._models[body.id], query) for body in query.bodies]

    def _commit_pending(self, query_id: QueryId) -> None:
        """Commits the pending attempt, or discards it if this query retries the same substep."""
        pending, self._pending = self._pending, None
        if pending and query_id[:3] > pending[0][:3]:
            try:
                self._call_soil("commit", self._soil.commit, pending[2])
                if self._models is not None:
                    self._call_soil("commit_bodies", self._soil.commit_bodies, pending[3])
            except RodasoloError as error:
                self._state_lost = f"its commit failed part-way ({error})"
                raise

    def _evaluate(
        self, query_id: QueryId, query: Query, wheels: list[Wheel], bodies: list[Collider]
    ) -> v1.QueryWheelContactResponse:
        answers = body_answers = None
        if "contacts_with_bodies" in self._factory.overrides:
            answers, body_answers = self._call_soil(
                "contacts_with_bodies", self._call_contacts_with_bodies, wheels, bodies
            )
        elif self._factory.solves_together:
            answers = self._call_soil("contacts", self._call_contacts, wheels)
        response, contact = v1.QueryWheelContactResponse(), self._soil.contact
        for index, wheel in enumerate(wheels):
            try:
                answer = contact(wheel) if answers is None else answers[index]
                append_contacts(answer, wheel.id, response)
            except Exception as error:
                raise self._factory.wrap_exception(f"on wheel {wheel.id}", error) from None
        for index, body in enumerate(bodies):
            try:
                answer = body_answers[index] if body_answers else self._soil.body_contact(body)
                append_body_contacts(answer, body.id, response)
            except Exception as error:
                where = f"on body {body.id} ({body.name})"
                raise self._factory.wrap_exception(where, error) from None
        if self._factory.commits:
            self._pending = query_id, query, wheels, bodies
        return response

    def _call_contacts(self, wheels: list[Wheel]) -> list[Any]:
        return _one_for_each(self._soil.contacts(wheels), len(wheels), "wheels")

    def _call_contacts_with_bodies(
        self, wheels: list[Wheel], bodies: list[Collider]
    ) -> tuple[list[Any], list[Any]]:
        match self._soil.contacts_with_bodies(wheels, bodies):
            case (Iterable() as for_wheels, Iterable() as for_bodies):
                answers = _one_for_each(for_wheels, len(wheels), "wheels")
                return answers, _one_for_each(for_bodies, len(bodies), "bodies")
        raise TypeError("it must return two lists: the wheels' answers, and the bodies' answers")

    def _call_soil(self, where: str, method: Callable[..., Result], *arguments: object) -> Result:
        try:
            return method(*arguments)
        except Exception as error:
            raise self._factory.wrap_exception(f"in {where}", error) from None


def _read_models(
    setup: v1.SoilSetup, terrain: Heightfield | Plane | None
) -> dict[int, ColliderModel]:
    models = {}
    for index, shape in enumerate(setup.bodies):
        try:
            models[shape.id] = ColliderModel(shape, terrain)
        except InvalidInputError as error:
            raise _invalid(f"setup.bodies[{index}].geometry: {error}") from None
    return models


def _one_for_each(answers: Iterable[Any], count: int, parts: str) -> list[Any]:
    listed = list(answers)
    if len(listed) != count:
        raise ValueError(
            f"it gave {len(listed)} answers for {count} {parts}; "
            "give one for each, with None for no contact"
        )
    return listed


def _format_id(query_id: QueryId) -> str:
    return "epoch {}, step {}, substep {}, attempt {}".format(*query_id)


def _invalid(message: str) -> InvalidInputError:
    return InvalidInputError(message, StatusCode.INVALID_ARGUMENT)


def _data_loss(how: str) -> RodasoloError:
    return RodasoloError(
        f"lost its state: {how}; restore it, or set it up again", StatusCode.DATA_LOSS
    )
