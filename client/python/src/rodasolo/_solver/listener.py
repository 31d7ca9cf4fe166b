"""A solver that listens, and is called."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NoReturn

import grpc
from grpc_health.v1 import health_pb2

from rodasolo import v1
from rodasolo._access import Access, own_solvers
from rodasolo._channel import KEEP_ALIVE
from rodasolo._errors import LaunchError, RodasoloError
from rodasolo._solver.host import Route, SoilHost, status_of
from rodasolo._solver.peer_user import peer_user

MAX_CALLS = 1024  # At once. Each simulation's stream holds a thread; they start as needed.

_SERVICE, _HEALTH = "rodasolo.v1.WheelContactService", "grpc.health.v1.Health"
_STREAM = "StreamWheelContact"
_OPTIONS = [
    ("grpc.so_reuseport", 0),  # By default, gRPC would share a used port in silence.
    ("grpc.http2.max_ping_strikes", 0),  # And hang up on a peer that pings.
    # And take in megabytes of a call that has not authenticated.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 64 << 10),
    # A set-up and a query hold every wheel, and the server's operator may raise its limits up to
    # this. gRPC's default is 4 MiB. What the solver sends has no limit on this side.
    ("grpc.max_receive_message_length", 2047 << 20),
    *KEEP_ALIVE,
]
Handler = Callable[[Iterator[Any], grpc.ServicerContext], Any]


class Listener:
    """Serves the calls that a host offers, to callers that have authenticated."""

    def __init__(self, host: SoilHost, listen: str, access: Access, *, no_token: bool) -> None:
        credentials = access.server_credentials()
        self._host, self._access = host, access
        # A Unix socket's own permissions keep other users out.
        self._admits_any_user = no_token or listen.startswith("unix:")
        self._threads = ThreadPoolExecutor(MAX_CALLS, "rodasolo-soil")
        self._server = grpc.server(self._threads, options=_OPTIONS)
        handlers = {
            route.rpc: self._guarded(route.rpc, _handler(route), gives_many=route.gives_many)
            for route in host.routes()
        }
        handlers[_STREAM] = self._guarded(_STREAM, self._stream, gives_many=True)
        check: Any = grpc.stream_unary_rpc_method_handler(
            self._check_health,
            health_pb2.HealthCheckRequest.FromString,
            health_pb2.HealthCheckResponse.SerializeToString,
        )
        services = {_SERVICE: handlers, _HEALTH: {"Check": check}}
        self._server.add_generic_rpc_handlers(
            [
                *(grpc.method_handlers_generic_handler(*service) for service in services.items()),
                _AnyMethod(grpc.stream_stream_rpc_method_handler(self._refuse_unknown)),
            ]
        )
        try:
            if credentials:
                port = self._server.add_secure_port(listen, credentials)
            else:
                port = self._server.add_insecure_port(listen)
        except RuntimeError:
            raise LaunchError(
                f"cannot listen on {listen}; it must be HOST:PORT on this machine, and not in use"
            ) from None
        self.address = (
            listen if listen.startswith("unix:") else f"{listen.rsplit(':', 1)[0]}:{port}"
        )
        if listen.startswith("unix:") and not (no_token or access.token):
            Path(listen.removeprefix("unix:")).chmod(0o600)
        self._server.start()
        own_solvers.add(self.address)

    def wait(self, timeout: float | None) -> None:
        """It is ready from the start."""

    def close(self) -> None:
        """Stops listening, and ends every stream."""
        own_solvers.discard(self.address)
        self._server.stop(grace=None).wait()
        self._threads.shutdown(wait=False)

    def _stream(
        self, requests: Iterator[v1.StreamWheelContactRequest], context: grpc.ServicerContext
    ) -> Iterator[v1.StreamWheelContactResponse]:
        try:
            for request in requests:
                yield v1.StreamWheelContactResponse(query=self._host.query(request.query))
        except RodasoloError as error:
            context.abort(status_of(error), str(error))

    def _refusal(self, context: grpc.ServicerContext) -> tuple[grpc.StatusCode, str] | None:
        """Why the caller may not call. A token is demanded of everyone, as the server does."""
        if self._access.token:
            header = dict(context.invocation_metadata()).get("authorization", "")
            if self._access.accepts(header):
                return None
            why = "the token is wrong" if header else "a token is needed"
            return (
                grpc.StatusCode.UNAUTHENTICATED,
                f"{why}; send this solver's own, as with --token or RODASOLO_TOKEN",
            )
        if self._admits_any_user:
            return None
        if (user := peer_user(context.peer(), self.address)) is None:
            why = "this solver cannot tell which user is calling (only Linux can)"
        elif user in (0, os.geteuid()):
            return None
        else:
            why = "only the user who started this solver may call it"
        return (
            grpc.StatusCode.PERMISSION_DENIED,
            f"{why}; restart it with token= or RODASOLO_TOKEN, and share the token",
        )

    def _guarded(self, rpc: str, handler: Handler, *, gives_many: bool) -> Any:
        """Every method takes a stream, since gRPC reads a single request before its handler."""

        def call(requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
            if refusal := self._refusal(context):
                context.abort(*refusal)
            return handler(requests, context)

        parse = getattr(v1, f"{rpc}Request").FromString
        serialize = getattr(v1, f"{rpc}Response").SerializeToString
        if gives_many:
            return grpc.stream_stream_rpc_method_handler(call, parse, serialize)
        return grpc.stream_unary_rpc_method_handler(call, parse, serialize)

    def _refuse_unknown(self, _: Iterator[bytes], context: grpc.ServicerContext) -> NoReturn:
        """A client learns that it has no access from its first call, whichever that is."""
        context.abort(*(self._refusal(context) or (grpc.StatusCode.UNIMPLEMENTED, "")))

    def _check_health(
        self, requests: Iterator[health_pb2.HealthCheckRequest], context: grpc.ServicerContext
    ) -> health_pb2.HealthCheckResponse:
        """Answers anyone, but reads the request only from a caller that has authenticated.

        gRPC's own `HealthServicer` would let any caller make the solver buffer a 2 GiB request.
        """
        request = None if self._refusal(context) else next(requests, None)
        if request is not None and request.service not in ("", _SERVICE):
            context.abort(grpc.StatusCode.NOT_FOUND, f"the only service here is {_SERVICE}")
        return health_pb2.HealthCheckResponse(status=health_pb2.HealthCheckResponse.SERVING)


class _AnyMethod(grpc.GenericRpcHandler):
    def __init__(self, handler: Any) -> None:
        self._handler = handler

    def service(self, _: grpc.HandlerCallDetails) -> Any:
        return self._handler


def _handler(route: Route) -> Handler:
    def call(requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        if (request := requests if route.takes_many else next(requests, None)) is None:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, f"{route.rpc} needs a request")
        try:
            reply = route.method(request)
        except RodasoloError as error:
            context.abort(status_of(error), str(error))
        return iter(reply) if route.gives_many else reply

    return call
