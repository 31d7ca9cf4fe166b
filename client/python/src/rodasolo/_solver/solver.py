"""Serves a function of one wheel, or a subclass of `Soil`, as a soil solver."""

from __future__ import annotations

import contextlib
import queue
import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rodasolo._client.process import ATTACHED_PREFIX, LISTENING_PREFIX
from rodasolo._credentials import Credentials, File, env_setting, is_loopback
from rodasolo._errors import InvalidInputError, UnavailableError
from rodasolo._solver.dialer import Dialer
from rodasolo._solver.factory import SoilFactory
from rodasolo._solver.listener import Listener
from rodasolo._solver.service import SoilService
from rodasolo._solver.soil import BodyFunction, Memory, Soil, SoilFunction

if TYPE_CHECKING:
    from typing_extensions import Self

    Servable = SoilFunction | Callable[[], Soil]


class SoilSolver:
    """A soil solver, on threads of this process, until `close`.

    If the soil raises, the step fails with the exception's name and place, and the solver goes on.

    Args:
        soil: A function, which is called for every wheel of every query, one call at a time. Or a
            subclass of `Soil`, or a `functools.partial` of one that gives its arguments.
        listen: host:port; port 0 takes a free one. None: a free port on loopback.
        connect: In place of `listen`: the host:port of a server to dial in to. The server may start
            later, and may restart.
        name: For messages, and for scenarios if it dials in. None: the function's or the class's.
        body_contact: With a function as the soil: a function of one body, such as a belly or a
            loose rock. None: bodies meet rigid ground.
        memory: As `Soil`'s, which it overrides, as do the next seven. A function is "stateless"
            unless this says otherwise.
        max_dt: The longest step that it takes, in seconds; longer ones are split.
        owns_geometry: It finds the ground by itself, and the server's probes are off.
        holds_suspension: It is a raycast vehicle's whole law, and is applied with no guard.
        ignores_grousers: It treats every wheel as a smooth cylinder, so the reported slip is
            measured at the rim.
        partial_queries: It accepts a query that has the wheels of only some rovers. Unless this or
            the class says otherwise, a soil does if it answers for one wheel at a time.
        takes_bodies: False keeps bodies from a soil that could answer for them.
        flattens_tyres: It lets a wheel with a `radial_stiffness` flatten.
        token: It demands this of its callers, or sends it when it dials in. None: $RODASOLO_TOKEN,
            or the file $RODASOLO_TOKEN_FILE. "": none.
        no_token: Lets anyone call it with no token: other users, and other machines if it listens
            beyond loopback. None: $RODASOLO_NO_TOKEN.
        tls_cert: A PEM file; it then listens by TLS only. None: $RODASOLO_TLS_CERT.
        tls_key: That certificate's key. None: $RODASOLO_TLS_KEY.
        tls_ca: It dials in by TLS, and trusts the authorities of this PEM file, or "system".
            None: $RODASOLO_TLS_CA.

    Attributes:
        name: See above.
        address: Where it listens, or where it dials, as host:port.
    """

    def __init__(
        self,
        soil: Servable,
        listen: str | None = None,
        *,
        connect: str | None = None,
        name: str | None = None,
        body_contact: BodyFunction | None = None,
        memory: Memory | None = None,
        max_dt: float | None = None,
        owns_geometry: bool | None = None,
        holds_suspension: bool | None = None,
        ignores_grousers: bool | None = None,
        partial_queries: bool | None = None,
        takes_bodies: bool | None = None,
        flattens_tyres: bool | None = None,
        token: str | None = None,
        no_token: bool | None = None,
        tls_cert: File | None = None,
        tls_key: File | None = None,
        tls_ca: File | None = None,
    ) -> None:
        if listen and connect:
            raise InvalidInputError(
                "a solver listens or dials in; give listen or connect, not both"
            )
        credentials = Credentials.of(token, tls_ca, tls_cert, tls_key, target=connect or "")
        if no_token is None:
            no_token = env_setting("NO_TOKEN").lower() in ("1", "true", "yes", "on")
        if listen and not (is_loopback(listen) or credentials.token or no_token):
            raise InvalidInputError(
                f"{listen} is beyond loopback, so it needs a token; give token= or RODASOLO_TOKEN, "
                "or let anyone in with no_token=True or RODASOLO_NO_TOKEN=1"
            )
        declared = {
            "memory": memory,
            "max_dt": max_dt,
            "owns_geometry": owns_geometry,
            "holds_suspension": holds_suspension,
            "ignores_grousers": ignores_grousers,
            "partial_queries": partial_queries,
            "takes_bodies": takes_bodies,
            "flattens_tyres": flattens_tyres,
        }
        factory = SoilFactory(soil, name, declared, body_contact)
        self.name = factory.name
        self._service = SoilService(factory)
        self._transport = (
            Dialer(self._service, connect, self.name, credentials)
            if connect
            else Listener(self._service, listen or "127.0.0.1:0", credentials, no_token=no_token)
        )
        self.address = self._transport.address

    def wait(self, timeout: float | None = None) -> None:
        """Waits until it has dialled in.

        Raises:
            AccessError: The token or TLS is not what the server wants, and it has stopped dialling.
            UnavailableError: It is not attached after `timeout` seconds; the message says why.
        """
        self._transport.wait(timeout)

    def close(self) -> None:
        """Ends every call, and tears down every simulation."""
        self._transport.close()
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def serve_soil(
    soil: Servable, listen: str | None = None, *, connect: str | None = None, **options: Any
) -> None:
    """Runs a `SoilSolver` from the main thread until SIGINT or SIGTERM.

    With neither `listen` nor `connect`, it dials $RODASOLO_CONNECT, or listens on $RODASOLO_LISTEN,
    or else on 127.0.0.1:50061. With no `name`, it takes any $RODASOLO_NAME.

    Raises:
        AccessError: The server that it dials refuses its token or its TLS.
    """
    if not (listen or connect):
        connect = env_setting("CONNECT") or None
        listen = None if connect else env_setting("LISTEN") or "127.0.0.1:50061"
    options["name"] = options.get("name") or env_setting("NAME")
    signals: queue.SimpleQueue[int] = queue.SimpleQueue()  # Unlike an Event, safe in a handler.
    handlers = {
        number: signal.signal(number, lambda number, _: signals.put(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        with SoilSolver(soil, listen, connect=connect, **options) as solver:
            line = (
                f"{ATTACHED_PREFIX}{connect} as {solver.name}"
                if connect
                else LISTENING_PREFIX + solver.address
            )
            # Poll, since a signal delivered to another thread does not interrupt these waits.
            while signals.empty():
                with contextlib.suppress(UnavailableError, queue.Empty):
                    solver.wait(0.2)
                    if line:
                        print(line, flush=True)
                        line = ""
                    signals.get(timeout=0.2)
                    return
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
