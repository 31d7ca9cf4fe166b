"""A simulation whose body the caller owns and integrates."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from rodasolo import v1
from rodasolo._client.deformation import Deformation
from rodasolo._client.messages import Command, build, to_command_message
from rodasolo._client.rpc import Connection
from rodasolo._errors import NotFoundError, RodasoloError, UnavailableError
from rodasolo._geometry import VectorLike, to_vec3_message

if TYPE_CHECKING:
    from typing_extensions import Self


def ray_hit(
    wheel_id: int,
    point: VectorLike,
    normal: VectorLike,
    *,
    friction: float | None = None,
    velocity: VectorLike | None = None,
) -> v1.RayHit:
    """Builds a wheel's ray hit. With a `friction`, the ground is rigid; without, it is soil."""
    ground = build(
        v1.Ground,
        point=to_vec3_message(point, "point"),
        normal=to_vec3_message(normal, "normal"),
        velocity=to_vec3_message(velocity, "velocity"),
        friction=friction,
    )
    return build(v1.RayHit, wheel_id=wheel_id, ground=ground)


class Body:
    """From `Client.open_body`. Each query is one tick, so a body uses one kind of query.

    Attributes:
        id: Its id on the server.
        wheels: The rover's wheels, with their ids.
        traits: What its soil declares.
        warnings: What the server ignored or assumed in the scenario.
        step: The step that the next query starts from.
        epoch: See `moved`.
        fallback: Why the fallback soil was in use at the last query, or None.
    """

    def __init__(self, connection: Connection, opened: v1.OpenBodyResponse) -> None:
        self.id = opened.simulation
        self.wheels = list(opened.wheels)
        self.traits = opened.traits
        self.warnings = list(opened.warnings)
        self.step = 0
        self.epoch = 0
        self.fallback: v1.Fallback | None = None
        self._connection = connection
        self._deformation = Deformation(connection, self.id, _no_terrain)

    def chassis_forces(
        self,
        dt: float,
        chassis: v1.Motion,
        hits: Sequence[v1.RayHit] = (),
        *,
        other_wrench: v1.Wrench | None = None,
        command: Command | v1.Command | None = None,
    ) -> v1.QueryChassisForcesResponse:
        """Returns the wrench to apply to a single rigid body, in addition to gravity.

        Args:
            dt: Seconds that the wrench will act for.
            chassis: The body now; see `motion`.
            hits: From `ray_hit`, unless the server probes the terrain.
            other_wrench: Every other load in this tick, except gravity and damping.
            command: Such as `{"speed": 0.5}`. None keeps the previous command.
        """
        tick = _body_tick(chassis, other_wrench, (), command)
        request = build(v1.QueryChassisForcesRequest, **self._step_fields(dt), body=tick, hits=hits)
        method = self._connection.contacts.QueryChassisForces
        reply = self._connection.call(method, request, retry=True)
        self._advance(reply)
        return reply

    def wheel_forces(
        self,
        dt: float,
        chassis: v1.Motion,
        wheels: Sequence[v1.WheelState],
        *,
        joints: Sequence[Mapping[str, Any] | v1.JointState] = (),
        other_wrench: v1.Wrench | None = None,
        command: Command | v1.Command | None = None,
    ) -> list[v1.ContactResult]:
        """Returns a wrench for each wheel body, which is safe to apply explicitly for `dt`.

        With no command, each wheel's motor gives its `drive_torque`.
        """
        return self._query(dt, wheels, _body_tick(chassis, other_wrench, joints, command))

    def raw_contacts(self, dt: float, wheels: Sequence[v1.WheelState]) -> list[v1.ContactResult]:
        """Returns the soil's unmodified answer. Applied explicitly, a stiff soil overshoots."""
        return self._query(dt, wheels, None)

    def deformation(self) -> Deformation:
        """Returns the ruts and berms. Each call updates the same object with only the changes."""
        return self._deformation._update()

    def moved(self) -> None:
        """Tells the soil that the body was teleported, or that `step` was set back."""
        self.epoch += 1

    def close(self) -> None:
        """Deletes the body's simulation on the server."""
        request = v1.TearDownRequest(simulation=self.id)
        self._connection.call(self._connection.contacts.TearDown, request)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(NotFoundError, UnavailableError):
            self.close()

    def _step_fields(self, dt: float) -> dict[str, Any]:
        return {"simulation": self.id, "epoch": self.epoch, "step": self.step, "dt": dt}

    def _query(
        self, dt: float, wheels: Sequence[v1.WheelState], tick: v1.BodyTick | None
    ) -> list[v1.ContactResult]:
        request = build(
            v1.QueryWheelContactRequest, **self._step_fields(dt), wheels=wheels, resolve=tick
        )
        method = self._connection.contacts.QueryWheelContact
        reply = self._connection.call(method, request, retry=True)
        self._advance(reply)
        return list(reply.contacts)

    def _advance(self, reply: v1.QueryChassisForcesResponse | v1.QueryWheelContactResponse) -> None:
        self.step += 1
        self.fallback = reply.fallback if reply.HasField("fallback") else None


def _no_terrain() -> NoReturn:
    raise RodasoloError(
        "the server has no terrain for a client-owned body; add offset(x, y) to your own heights"
    )


def _body_tick(
    chassis: v1.Motion,
    other_wrench: v1.Wrench | None,
    joints: Sequence[Mapping[str, Any] | v1.JointState],
    command: Command | v1.Command | None,
) -> v1.BodyTick:
    return build(
        v1.BodyTick,
        chassis=chassis,
        other_wrench=other_wrench,
        joints=joints,
        command=None if command is None else to_command_message(command),
    )
