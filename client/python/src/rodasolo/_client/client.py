"""The client's entry points: `connect` to a server, or `launch` one."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import grpc

from rodasolo import v1
from rodasolo._channel import access_error
from rodasolo._client import launch_options
from rodasolo._client.body import Body
from rodasolo._client.messages import Document, build
from rodasolo._client.process import GRACE_PERIOD, Process, find_binary
from rodasolo._client.rpc import Connection
from rodasolo._client.scenario_files import prepare_scenario
from rodasolo._client.simulation import Simulation
from rodasolo._client.snapshot import (
    Snapshot,
    SnapshotSource,
    Solver,
    remote_soil,
    snapshot_on_server,
    upload_snapshot,
)
from rodasolo._client.upload import Upload, Uploadable, collect_files
from rodasolo._credentials import Credentials, File, env_setting, launched_servers
from rodasolo._errors import UnavailableError

if TYPE_CHECKING:
    from typing_extensions import Self

_RETRY_INTERVAL = 0.05  # s between attempts to reach a server that is still starting.
_HANDSHAKE_TIMEOUT = 30.0  # s allowed for the TLS handshake with a launched server.


class Client:
    """From `connect`: a connection to a server. Threads may share it.

    Attributes:
        address: The server's, as host:port.
    """

    def __init__(self, connection: Connection) -> None:
        self.address = connection.address
        self._connection = connection

    def create(
        self,
        scenario: Document | v1.Scenario | None = None,
        *,
        name: str = "",
        pacing: v1.Pacing | None = None,
        upload: Upload | None = None,
    ) -> Simulation:
        """Starts a simulation, in lock-step unless `pacing` is given.

        Args:
            scenario: A file's path, YAML or JSON text, the same keys as a dict, or the message.
                The files that it names are uploaded if they are on this machine, and else read
                from the server's data folder. xacro is expanded here, and sent as plain URDF.
            name: A display name.
            pacing: Runs it in real time from the start.
            upload: Uploaded files for the scenario to refer to. `scenario` may name one of them.
        """
        request = build(v1.CreateSimulationRequest, name=name, pacing=pacing)
        with prepare_scenario(self._connection, scenario, upload) as (source, warnings):
            request.scenario.CopyFrom(source)
            simulation = self._create(request)
        simulation.warnings[:0] = warnings
        return simulation

    def upload(self, *files: Uploadable) -> Upload:
        """Puts files on the server once, for any number of `create(..., upload=)`.

        Args:
            *files: Each is a file, which keeps its base name and brings its sidecar files; a
                folder, whose non-hidden files keep their relative paths; a dict that maps names
                to paths, bytes or open files; or a list of any of those.
        """
        return Upload(self._connection, collect_files(files))

    def resume(
        self,
        snapshot: SnapshotSource,
        *,
        solver: Solver | None = None,
        name: str = "",
        pacing: v1.Pacing | None = None,
    ) -> Simulation:
        """Starts a new simulation from a snapshot.

        Args:
            snapshot: One in any server's memory, or a file's path.
            solver: Where its solver is now: host:port, or the keys of `soil.remote`, such as
                {"name": "sand"}. None: where it was.
            name: A display name.
            pacing: Runs it in real time from the start.
        """
        request = build(
            v1.CreateSimulationRequest, solver=remote_soil(solver), name=name, pacing=pacing
        )
        with snapshot_on_server(self._connection, snapshot) as uploaded:
            request.snapshot = uploaded.id
            return self._create(request)

    def attach(self, simulation: str) -> Simulation:
        """Returns an existing simulation by its id. A `with` block does not delete it."""
        request = build(v1.GetStateRequest, simulation=simulation)
        reply = self._connection.call(self._connection.simulations.GetState, request, retry=True)
        return Simulation(self._connection, reply.info)

    def simulations(self) -> list[v1.SimulationInfo]:
        """The simulations that exist, oldest first."""
        method = self._connection.simulations.ListSimulations
        reply = self._connection.call(method, v1.ListSimulationsRequest(), retry=True)
        return list(reply.simulations)

    def snapshots(self) -> list[Snapshot]:
        """The snapshots in the server's memory, oldest first."""
        method = self._connection.simulations.ListSnapshots
        reply = self._connection.call(method, v1.ListSnapshotsRequest(), retry=True)
        return [Snapshot(self._connection, info) for info in reply.snapshots]

    def upload_snapshot(self, snapshot: SnapshotSource) -> Snapshot:
        """Copies a file, or another server's snapshot, into this one's memory, to use it often."""
        return upload_snapshot(self._connection, snapshot)

    def open_body(
        self,
        scenario: Document | v1.Scenario | None = None,
        *,
        linear_damping: float = 0.0,
        angular_damping: float = 0.0,
        probe_terrain: bool = False,
        upload: Upload | None = None,
    ) -> Body:
        """Opens a simulation for a body that the caller integrates.

        Args:
            scenario: Gravity, terrain and soil, and one rover that describes the body.
            linear_damping: 1/s by which the caller's engine slows the chassis.
            angular_damping: 1/s; the same for its angular velocity.
            probe_terrain: The server finds the ground on the scenario's terrain.
            upload: As for `create`.
        """
        request = build(
            v1.OpenBodyRequest,
            linear_damping=linear_damping,
            angular_damping=angular_damping,
            probe_terrain=probe_terrain,
        )
        with prepare_scenario(self._connection, scenario, upload) as (source, warnings):
            request.scenario.CopyFrom(source)
            opened = self._connection.call(self._connection.contacts.OpenBody, request)
        body = Body(self._connection, opened)
        body.warnings[:0] = warnings
        return body

    def query_wheel_contact(self, wheels: Sequence[v1.WheelState]) -> list[v1.ContactResult]:
        """Returns the steady-state contacts on the server's default soil, undisturbed."""
        request = build(v1.QueryWheelContactRequest, wheels=wheels)
        method = self._connection.contacts.QueryWheelContact
        return list(self._connection.call(method, request, retry=True).contacts)

    def close(self) -> None:
        """Ends the connection. The server keeps its simulations."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _wait_until_ready(self, seconds: float) -> None:
        """Waits until the server accepts a call. Otherwise closes the connection and raises."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                self._connection.simulations.ListSimulations(
                    v1.ListSimulationsRequest(),
                    timeout=max(deadline - time.monotonic(), _RETRY_INTERVAL),
                )
                return
            except grpc.RpcError as error:
                code, refused = (
                    error.code(),
                    access_error(self.address, self._connection.credentials, error),
                )
            # A soil solver does not implement this call, and a server at its limit is still up.
            if code in (grpc.StatusCode.UNIMPLEMENTED, grpc.StatusCode.RESOURCE_EXHAUSTED):
                return
            if refused or time.monotonic() >= deadline:
                self.close()
                raise refused or UnavailableError(
                    f"no server answered at {self.address} in {seconds:g} s; "
                    f"start one with: rodasolo serve --listen {self.address}",
                    code,
                )
            time.sleep(_RETRY_INTERVAL)

    def _create(self, request: v1.CreateSimulationRequest) -> Simulation:
        reply = self._connection.call(self._connection.simulations.CreateSimulation, request)
        return Simulation(self._connection, reply.info, reply)


class Server(Client):
    """From `launch`: a client, and the server that it owns.

    Attributes:
        process: The server's, with its `pid` and `log`.
    """

    def __init__(self, process: Process, connection: Connection) -> None:
        super().__init__(connection)
        launched_servers[self.address] = self._connection.credentials
        self.process = process
        # A simulation can outlive this object, and holds only the connection.
        self._connection.owned_process = process

    def close(self) -> None:
        """Ends the connection and the server."""
        super().close()
        launched_servers.pop(self.address, None)
        self.process.close()


def connect(
    address: str | None = None,
    *,
    token: str | None = None,
    tls_ca: File | None = None,
    wait: float = 5.0,
    timeout: float | None = None,
) -> Client:
    """Connects to a running server.

    Args:
        address: host:port. None: $RODASOLO_CONNECT, or else 127.0.0.1:50051.
        token: The server's. None: $RODASOLO_TOKEN, or the file $RODASOLO_TOKEN_FILE. "": none.
        tls_ca: Speaks TLS, and trusts the authorities of this PEM file, or "system".
            None: $RODASOLO_TLS_CA. "": no TLS.
        wait: Seconds allowed for it to start listening.
        timeout: Seconds allowed for each call. None: no limit.

    Raises:
        AccessError: The token or TLS is not what the server wants.
        UnavailableError: Nothing answered.
    """
    address = address or env_setting("CONNECT") or "127.0.0.1:50051"
    client = Client(_open_connection(address, timeout, token, tls_ca))
    client._wait_until_ready(wait)
    return client


def launch(
    *flags: str | os.PathLike[str],
    binary: File | None = None,
    listen: str = "127.0.0.1:0",
    tls_ca: File | None = None,
    timeout: float | None = None,
) -> Server:
    """Starts `rodasolo serve`, and connects to it.

    On loopback it serves this user alone, or whoever has its token; its data folder is then /, so
    that it reads files in place. Of the RODASOLO_* variables, it takes only the token and
    RODASOLO_SEND_TOKEN_TO.

    Args:
        *flags: More flags for it.
        binary: The program. By default, see `find_binary`.
        listen: host:port; port 0 takes a free one.
        tls_ca: With --tls-cert: who signed it. None: --tls-ca, or else the certificate itself.
        timeout: Seconds allowed for each call. None: no limit.
    """
    arguments = [str(flag) for flag in flags]
    listen = launch_options.flag(arguments, "listen") or listen
    if launch_options.flag(arguments, "listen") is None:
        arguments += ["--listen", listen]
    credentials = launch_options.credentials(arguments, tls_ca)
    command: list[File] = [find_binary(binary), "serve", *launch_options.without_token(arguments)]
    # With --state-dir, the server enforces its own shutdown deadline, which may be long.
    grace = GRACE_PERIOD if launch_options.flag(arguments, "state-dir") is None else None
    process = Process(
        command, environment=launch_options.environment(arguments, listen), grace=grace
    )
    server = Server(
        process, _open_connection(process.address, timeout, credentials.token, credentials.tls_ca)
    )
    server._connection.shares_files = launch_options.shares_files(arguments, listen)
    if credentials.tls_ca:
        server._wait_until_ready(_HANDSHAKE_TIMEOUT)
    return server


def _open_connection(
    address: str, timeout: float | None, token: str | None, ca: File | None
) -> Connection:
    credentials = Credentials.of(token, ca, "" if ca == "" else None, target=address)
    return Connection(address, timeout, credentials)
