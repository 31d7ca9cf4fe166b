"""Implements WheelContactService for many simulations, independently of the transport."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError
from grpc import StatusCode

from rodasolo import v1
from rodasolo._chunks import chunks
from rodasolo._errors import InvalidInputError, NotFoundError, RodasoloError
from rodasolo._solver.factory import SoilFactory
from rodasolo._solver.session import SoilSession

_EARTH_GRAVITY = 9.81  # m/s², for a query that names no simulation.


class RpcMethod(NamedTuple):
    """An RPC. Its handler takes a message or an iterator, and returns a message or a list."""

    name: str
    oneof_name: str  # Its field in the messages of the AttachSolver stream.
    handler: Callable[[Any], Any]
    client_streaming: bool = False
    server_streaming: bool = False


class SoilService:
    """The thread-safe service. A handler rejects a call by raising a `RodasoloError`."""

    def __init__(self, factory: SoilFactory) -> None:
        self._factory = factory
        self._sessions: dict[str, SoilSession] = {}
        self._lock = threading.Lock()
        self._closed = False

    def methods(self) -> list[RpcMethod]:
        """Returns the RPCs that the soil supports."""
        methods = [
            RpcMethod("QueryWheelContact", "query", self.query),
            RpcMethod("SetUp", "set_up", self._set_up, client_streaming=True),
            RpcMethod("TearDown", "tear_down", self._tear_down),
        ]
        if "save" in self._factory.overrides:
            methods.append(RpcMethod("SaveSoil", "save_soil", self._save, server_streaming=True))
            methods.append(
                RpcMethod("RestoreSoil", "restore_soil", self._restore, client_streaming=True)
            )
        if "deformation" in self._factory.overrides:
            methods.append(
                RpcMethod(
                    "GetDeformation",
                    "get_deformation",
                    self._get_deformation,
                    server_streaming=True,
                )
            )
        return methods

    def query(self, query: v1.QueryWheelContactRequest) -> v1.QueryWheelContactResponse:
        """Handles QueryWheelContact."""
        if not query.simulation:
            return self._query_fresh_soil(query)
        session = self._find(query.simulation)
        with session.lock:  # `_locked_session`, inlined because this runs at every step.
            if session.ended:
                raise session.ended
            return session.query(query)

    def close(self) -> None:
        """Tears down every simulation."""
        with self._lock:
            self._closed = True
            sessions, self._sessions = self._sessions, {}
        for session in sessions.values():
            _end_session(session, _shutdown_error())

    def _query_fresh_soil(self, query: v1.QueryWheelContactRequest) -> v1.QueryWheelContactResponse:
        setup = v1.SoilSetup(gravity=_EARTH_GRAVITY, dt=query.dt)
        for wheel in query.wheels:
            grousers = wheel.grousers if wheel.HasField("grousers") else None
            setup.wheels.add(id=wheel.id, radius=wheel.radius, width=wheel.width, grousers=grousers)
        session = SoilSession(self._factory)
        try:
            session.set_up(setup, ())
            return session.query(query)
        finally:
            _end_session(session, _shutdown_error())

    def _set_up(self, parts: Iterator[v1.SetUpRequest]) -> v1.SetUpResponse:
        setup = next(parts, v1.SetUpRequest()).setup
        if not setup.simulation:
            raise InvalidInputError("SetUp's first message must be `setup`, and name a simulation")
        if setup.shapes_withheld and self._factory.reads_setup:
            return v1.SetUpResponse(send_shapes=True)
        _merge_shapes(setup, parts)
        # Always create a new session, since the old one may be hung in a query.
        session = SoilSession(self._factory)
        try:
            with session.lock:
                with self._lock:
                    if self._closed:
                        raise _shutdown_error()
                    replaced = self._sessions.get(setup.simulation)
                    self._sessions[setup.simulation] = session
                if replaced:
                    reason = RodasoloError("the simulation was set up again", StatusCode.ABORTED)
                    _end_session(replaced, reason)
                try:
                    traits = session.set_up(setup, (part.heights for part in parts))
                except Exception:
                    # Before a queued call can run.
                    session.ended = _not_set_up_error(setup.simulation)
                    raise
        except Exception:
            self._remove(setup.simulation, session)
            raise
        return v1.SetUpResponse(traits=traits)

    def _tear_down(self, request: v1.TearDownRequest) -> v1.TearDownResponse:
        self._remove(request.simulation, self._find(request.simulation))
        return v1.TearDownResponse()

    def _save(self, request: v1.SaveSoilRequest) -> list[v1.SaveSoilResponse]:
        with self._locked_session(request.simulation) as session:
            saved = session.save()
        return [v1.SaveSoilResponse(data=data) for data in chunks(saved)]

    def _restore(self, parts: Iterator[v1.RestoreSoilRequest]) -> v1.RestoreSoilResponse:
        first = next(parts, v1.RestoreSoilRequest())
        saved = b"".join([first.data, *(part.data for part in parts)])
        with self._locked_session(first.simulation) as session:
            session.restore(saved, first.epoch)
        return v1.RestoreSoilResponse()

    def _get_deformation(
        self, request: v1.GetDeformationRequest
    ) -> list[v1.GetDeformationResponse]:
        with self._locked_session(request.simulation) as session:
            return session.deformation(request.since.version)

    def _find(self, simulation: str) -> SoilSession:
        if session := self._sessions.get(simulation):
            return session
        raise _shutdown_error() if self._closed else _not_set_up_error(simulation)

    @contextlib.contextmanager
    def _locked_session(self, simulation: str) -> Iterator[SoilSession]:
        session = self._find(simulation)
        with session.lock:
            if session.ended:
                raise session.ended
            yield session

    def _remove(self, simulation: str, session: SoilSession) -> None:
        with self._lock:
            if self._sessions.get(simulation) is session:
                del self._sessions[simulation]
        _end_session(session, _not_set_up_error(simulation))


def status_code(error: RodasoloError) -> StatusCode:
    """Returns the gRPC status code for an error."""
    return error.code or StatusCode.INVALID_ARGUMENT


def _merge_shapes(setup: v1.SoilSetup, parts: Iterator[v1.SetUpRequest]) -> None:
    """Adds the bodies and meshes that follow a set-up which was too large for one message."""
    data = bytearray()  # Grows with the data received, since the declared size is untrusted.
    while len(data) < setup.shape_bytes and (shapes := next(parts, v1.SetUpRequest()).shapes):
        data += shapes
    if len(data) != setup.shape_bytes:
        raise InvalidInputError(
            f"setup.shape_bytes is {setup.shape_bytes}, but {len(data)} bytes of shapes followed"
        )
    try:
        shapes_only = v1.SoilSetup.FromString(bytes(data))
    except DecodeError:
        raise InvalidInputError("the set-up's shapes are not a serialized SoilSetup") from None
    setup.bodies.extend(shapes_only.bodies)
    setup.meshes.extend(shapes_only.meshes)


def _end_session(session: SoilSession, reason: RodasoloError) -> None:
    """Tears a session down: now, or once the call that is using it has returned."""

    def finish() -> None:
        # Any failure has already been logged, and the simulation is over anyway.
        with session.lock, contextlib.suppress(RodasoloError):
            session.tear_down()

    session.ended = reason
    if session.lock.locked():
        threading.Thread(target=finish, name="rodasolo-tear-down", daemon=True).start()
    else:
        finish()


def _not_set_up_error(simulation: str) -> RodasoloError:
    if not simulation:
        return InvalidInputError("simulation is empty; name one that has been set up")
    return NotFoundError(
        f'no simulation "{simulation}" is set up here; call SetUp first, or name none for an '
        "answer on fresh soil",
        StatusCode.NOT_FOUND,
    )


def _shutdown_error() -> RodasoloError:
    return RodasoloError("the solver is shutting down", StatusCode.UNAVAILABLE)
