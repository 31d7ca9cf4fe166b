"""A simulation whose bodies the server owns."""

from __future__ import annotations

import contextlib
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rodasolo import v1
from rodasolo._client.deformation import Deformation
from rodasolo._client.messages import Command, Document, build, rover_commands
from rodasolo._client.recording import Recording
from rodasolo._client.rpc import Connection
from rodasolo._client.scenario_files import prepare_scenario
from rodasolo._client.scene import Scene, read_scene
from rodasolo._client.snapshot import (
    Snapshot,
    SnapshotSource,
    Solver,
    remote_soil,
    snapshot_on_server,
)
from rodasolo._errors import NotFoundError, UnavailableError
from rodasolo._geometry import QuaternionLike, VectorLike, motion
from rodasolo._terrain import Heightfield, Plane, read_surface

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Simulation:
    """From `Client.create`, `resume` or `attach`. One thread at a time may step it.

    Attributes:
        id: Its id on the server.
        rate: Steps per second.
        scenario: With presets and defaults filled in; None if it was attached.
        warnings: What the server ignored or assumed in the scenario, or at the last restore.
        fallback: Why the fallback soil was in use in the last state received, or None.
    """

    def __init__(
        self,
        connection: Connection,
        info: v1.SimulationInfo,
        created: v1.CreateSimulationResponse | None = None,
    ) -> None:
        self.id = info.simulation
        self.rate = info.rate
        self.scenario = created.scenario if created else None
        self.warnings = list(created.warnings) if created else []
        self.fallback: v1.Fallback | None = None
        self._connection = connection
        self._call = connection.call
        self._service = connection.simulations
        # The epoch and step of the last state received, or None if they may have changed since.
        self._last_seen = None if info.HasField("pacing") else (info.epoch, info.step)
        self._deformation = Deformation(
            connection, self.id, partial(_read_terrain, connection, self.id)
        )
        if created and created.state.HasField("fallback"):
            self.fallback = created.state.fallback

    def step(
        self,
        steps: int = 1,
        *,
        rover: str = "",
        commands: Mapping[str, Command | v1.Command] | None = None,
        **command: Unpack[Command],
    ) -> v1.SimulationState:
        """Takes steps, and returns the state after them. A lost reply never steps it twice.

        Args:
            steps: How many.
            rover: The rover that the keywords command. Empty: every rover.
            commands: A command for each of several rovers, by name.
            **command: Such as `speed=0.5, yaw_rate=0.1`. It acts in the first step, replaces the
                whole previous command, and stays in effect. With none, the previous one continues.

        Raises:
            ConflictError: Another client has moved the simulation since this one last saw it.
            StepError: A step failed; the earlier steps are kept.
        """
        request = build(
            v1.StepRequest,
            simulation=self.id,
            steps=steps,
            commands=rover_commands(rover, command, commands),
            request_id=secrets.token_hex(8),
        )
        if self._last_seen is None:
            self.state()
        assert self._last_seen is not None
        request.epoch, request.from_step = self._last_seen
        self._last_seen = None
        return self._note_state(self._call(self._service.Step, request, retry=True).state)

    def run(self, seconds: float | None = None, *, every: int = 1) -> Iterator[v1.SimulationState]:
        """Steps under the current commands, and yields the first state and every nth after it.

        Args:
            seconds: Of simulated time. None: the scenario's duration.
            every: Steps between states. The last state comes in any case.
        """
        if seconds is None:
            if self.scenario is None:
                raise TypeError("an attached simulation has no duration; give the seconds")
            seconds = self.scenario.duration
        yield self.state()
        steps = round(seconds * self.rate)
        for done in range(0, steps, every):
            yield self.step(min(every, steps - done))

    def send_commands(
        self,
        *,
        rover: str = "",
        commands: Mapping[str, Command | v1.Command] | None = None,
        **command: Unpack[Command],
    ) -> int:
        """Gives commands as `step` does, without stepping. Returns the step from which they act."""
        request = v1.SendCommandsRequest(
            simulation=self.id, commands=rover_commands(rover, command, commands)
        )
        return self._call(self._service.SendCommands, request, retry=True).step

    def state(self) -> v1.SimulationState:
        """Returns the state after the last completed step."""
        return self._note_state(self._get_state().state)

    def info(self) -> v1.SimulationInfo:
        """Returns its soil, its pacing, and any failure that paused it."""
        return self._get_state().info

    def set_state(
        self,
        *,
        rover: str = "",
        position: VectorLike | None = None,
        orientation: QuaternionLike | None = None,
        linear_velocity: VectorLike | None = None,
        angular_velocity: VectorLike | None = None,
        wheels: Sequence[Mapping[str, Any] | v1.WheelChange] = (),
        joints: Sequence[Mapping[str, Any] | v1.JointState] = (),
    ) -> v1.SimulationState:
        """Teleports a rover, in the world frame. Whatever is not given is unchanged."""
        chassis = motion(position, orientation, linear_velocity, angular_velocity)
        change = build(v1.RoverChange, rover=rover, chassis=chassis, wheels=wheels, joints=joints)
        request = v1.SetStateRequest(simulation=self.id, rovers=[change])
        return self._note_state(self._call(self._service.SetState, request).state)

    def reset(self) -> v1.SimulationState:
        """Goes back to step 0, on fresh soil."""
        return self._note_state(
            self._call(self._service.Reset, v1.ResetRequest(simulation=self.id)).state
        )

    def set_soil(self, soil: Document | v1.Soil) -> v1.SimulationState:
        """Changes the soil: to a dict such as {"bekker": {}}, or a file or text with a soil key."""
        document: Document | v1.Scenario
        if isinstance(soil, v1.Soil):
            document = v1.Scenario(soil=soil)
        else:
            document = {"soil": soil} if isinstance(soil, Mapping) and "soil" not in soil else soil
        with prepare_scenario(self._connection, document) as (source, _):
            request = v1.SetSoilRequest(simulation=self.id, upload=source.upload)
            if source.HasField("scenario"):
                request.soil.CopyFrom(source.scenario.soil)
            else:
                request.text = source.text
            return self._note_state(self._call(self._service.SetSoil, request).state)

    def pace(
        self, speed: float = 1.0, *, paused: bool = False, command_timeout: float | None = None
    ) -> v1.SimulationInfo:
        """Runs the simulation in real time.

        Args:
            speed: Simulated seconds per second.
            paused: The clock waits, and `step` may be called.
            command_timeout: Seconds after which a command expires, unless it is sent again.
        """
        return self._set_pacing(
            build(v1.Pacing, speed=speed, paused=paused, command_timeout=command_timeout)
        )

    def lock_step(self) -> v1.SimulationInfo:
        """Returns to lock-step mode, in which time advances only when `step` is called."""
        return self._set_pacing(None)

    def watch(self, max_rate: float | None = None) -> Iterator[v1.SimulationState]:
        """Yields the current state, then up to `max_rate` new ones a second, until deletion."""
        request = build(v1.WatchRequest, simulation=self.id, max_rate=max_rate)
        for reply in self._connection.stream(self._service.Watch, request):
            yield reply.state

    def terrain(self) -> Heightfield | Plane:
        """The undisturbed terrain surface."""
        return _read_terrain(self._connection, self.id)

    def scene(self) -> Scene:
        """The shapes of its rovers, and of the terrain's bodies."""
        request = v1.GetSceneRequest(simulation=self.id)
        return read_scene(self._connection.stream(self._service.GetScene, request))

    def deformation(self) -> Deformation:
        """Returns the ruts and berms. Each call updates the same object with only the changes."""
        return self._deformation._update()

    def snapshot(self, name: str = "") -> Snapshot:
        """Copies it and its soil into the server's memory. Raises if the soil cannot save."""
        request = build(v1.TakeSnapshotRequest, simulation=self.id, name=name)
        return Snapshot(self._connection, self._call(self._service.TakeSnapshot, request).info)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a snapshot to a file on this machine, atomically, and keeps none in memory."""
        with self.snapshot() as snapshot:
            snapshot.save(path)

    def restore(
        self, snapshot: SnapshotSource, *, solver: Solver | None = None
    ) -> v1.SimulationState:
        """Restores a snapshot of the same scenario, including the soil.

        Args:
            snapshot: One in any server's memory, or a file's path.
            solver: Where its solver is now: host:port, or the keys of `soil.remote`, such as
                {"name": "sand"}. None: where it was.
        """
        remote = remote_soil(solver)
        with snapshot_on_server(self._connection, snapshot) as uploaded:
            request = v1.RestoreSnapshotRequest(
                simulation=self.id, snapshot=uploaded.id, solver=remote
            )
            self._last_seen = None
            reply = self._call(self._service.RestoreSnapshot, request)
        self.warnings = list(reply.warnings)
        return self._note_state(reply.state)

    def record(self, path: str | os.PathLike[str]) -> Recording:
        """Records from the present step into a file on this machine, for `rodasolo replay`."""
        return Recording(self._connection, self.id, path)

    def delete(self) -> None:
        """Deletes the simulation on the server."""
        self._call(self._service.DeleteSimulation, v1.DeleteSimulationRequest(simulation=self.id))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.scenario is not None:
            with contextlib.suppress(NotFoundError, UnavailableError):
                self.delete()

    def _get_state(self) -> v1.GetStateResponse:
        request = v1.GetStateRequest(simulation=self.id)
        return self._call(self._service.GetState, request, retry=True)

    def _note_state(self, state: v1.SimulationState) -> v1.SimulationState:
        self._last_seen = state.epoch, state.step
        self.fallback = state.fallback if state.HasField("fallback") else None
        return state

    def _set_pacing(self, pacing: v1.Pacing | None) -> v1.SimulationInfo:
        self._last_seen = None
        request = v1.SetPacingRequest(simulation=self.id, pacing=pacing)
        return self._call(self._service.SetPacing, request, retry=True).info


def _read_terrain(connection: Connection, simulation: str) -> Heightfield | Plane:
    request = v1.GetTerrainRequest(simulation=simulation)
    parts = connection.stream(connection.simulations.GetTerrain, request)
    return read_surface(next(parts).surface, (part.heights for part in parts))
