"""Serves a solver on a listening port."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NoReturn

import grpc
from grpc_health.v1 import health_pb2

from rodasolo import v1
from rodasolo._channel import KEEPALIVE_OPTIONS
from rodasolo._credentials import Credentials, local_solvers
from rodasolo._errors import LaunchError, RodasoloError
from rodasolo._solver.peer_user import peer_user
from rodasolo._solver.service import RpcMethod, SoilService, status_code

MAX_CALLS = 1024  # Concurrent calls. Each simulation's stream holds a thread, started on demand.

_SERVICE, _HEALTH = "rodasolo.v1.WheelContactService", "grpc.health.v1.Health"
_STREAM = "StreamWheelContact"
_OPTIONS = [
    ("grpc.so_reuseport", 0),  # By default, gRPC would silently share a port that is in use.
    # By default, it would disconnect a peer that sends keepalives.
    ("grpc.http2.max_ping_strikes", 0),
    # A small flow-control window limits what an unauthenticated call can make it buffer.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 64 << 10),
    # A set-up and a query hold every wheel, and the server's operator may raise its limits up to
    # this. gRPC's default is 4 MiB. What the solver sends has no limit on this side.
    ("grpc.max_receive_message_length", 2047 << 20),
    *KEEPALIVE_OPTIONS,
]
Handler = Callable[[Iterator[Any], grpc.ServicerContext], Any]


class Listener:
    """Serves a `SoilService` to authenticated callers."""

    def __init__(
        self, service: SoilService, listen: str, credentials: Credentials, *, no_token: bool
    ) -> None:
        tls = credentials.server_credentials()
        self._service, self._credentials = service, credentials
        # A Unix socket's own permissions keep other users out.
        self._admits_any_user = no_token or listen.startswith("unix:")
        self._threads = ThreadPoolExecutor(MAX_CALLS, "rodasolo-soil")
        self._server = grpc.server(self._threads, options=_OPTIONS)
        handlers = {
            method.name: self._authorized(
                method.name, _handler(method), server_streaming=method.server_streaming
            )
            for method in service.methods()
        }
        handlers[_STREAM] = self._authorized(_STREAM, self._stream, server_streaming=True)
        check: Any = grpc.stream_unary_rpc_method_handler(
            self._check_health,
            health_pb2.HealthCheckRequest.FromString,
            health_pb2.HealthCheckResponse.SerializeToString,
        )
        services = {_SERVICE: handlers, _HEALTH: {"Check": check}}
        self._server.add_generic_rpc_handlers(
            [
                *(grpc.method_handlers_generic_handler(*entry) for entry in services.items()),
                _AnyMethod(grpc.stream_stream_rpc_method_handler(self._refuse_unknown)),
            ]
        )
        try:
            if tls:
                port = self._server.add_secure_port(listen, tls)
            else:
                port = self._server.add_insecure_port(listen)
        except RuntimeError:
            raise LaunchError(
                f"cannot listen on {listen}; it must be HOST:PORT on this machine, and not in use"
            ) from None
        self.address = (
            listen if listen.startswith("unix:") else f"{listen.rsplit(':', 1)[0]}:{port}"
        )
        if listen.startswith("unix:") and not (no_token or credentials.token):
            Path(listen.removeprefix("unix:")).chmod(0o600)
        self._server.start()
        local_solvers.add(self.address)

    def wait(self, timeout: float | None) -> None:
        """Returns at once, since a listener is ready when it is constructed."""

    def close(self) -> None:
        """Stops listening, and ends every stream."""
        local_solvers.discard(self.address)
        self._server.stop(grace=None).wait()
        self._threads.shutdown(wait=False)

    def _stream(
        self, requests: Iterator[v1.StreamWheelContactRequest], context: grpc.ServicerContext
    ) -> Iterator[v1.StreamWheelContactResponse]:
        try:
            for request in requests:
                yield v1.StreamWheelContactResponse(query=self._service.query(request.query))
        except RodasoloError as error:
            context.abort(status_code(error), str(error))

    def _denial(self, context: grpc.ServicerContext) -> tuple[grpc.StatusCode, str] | None:
        """Returns why the caller is denied, or None. A token is required of every caller."""
        if self._credentials.token:
            header = dict(context.invocation_metadata()).get("authorization", "")
            if self._credentials.accepts(header):
                return None
            reason = "the token is wrong" if header else "a token is needed"
            return (
                grpc.StatusCode.UNAUTHENTICATED,
                f"{reason}; send this solver's own, as with --token or RODASOLO_TOKEN",
            )
        if self._admits_any_user:
            return None
        if (user := peer_user(context.peer(), self.address)) is None:
            reason = "this solver cannot tell which user is calling (only Linux can)"
        elif user in (0, os.geteuid()):
            return None
        else:
            reason = "only the user who started this solver may call it"
        return (
            grpc.StatusCode.PERMISSION_DENIED,
            f"{reason}; restart it with token= or RODASOLO_TOKEN, and share the token",
        )

    def _authorized(self, rpc: str, handler: Handler, *, server_streaming: bool) -> Any:
        """Adds authorization. The method must stream, or gRPC would read the request first."""

        def call(requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
            if denial := self._denial(context):
                context.abort(*denial)
            return handler(requests, context)

        parse = getattr(v1, f"{rpc}Request").FromString
        serialize = getattr(v1, f"{rpc}Response").SerializeToString
        if server_streaming:
            return grpc.stream_stream_rpc_method_handler(call, parse, serialize)
        return grpc.stream_unary_rpc_method_handler(call, parse, serialize)

    def _refuse_unknown(self, _: Iterator[bytes], context: grpc.ServicerContext) -> NoReturn:
        """Checks authorization first, so that any first call reports a lack of access."""
        context.abort(*(self._denial(context) or (grpc.StatusCode.UNIMPLEMENTED, "")))

    def _check_health(
        self, requests: Iterator[health_pb2.HealthCheckRequest], context: grpc.ServicerContext
    ) -> health_pb2.HealthCheckResponse:
        """Answers anyone, but reads the request only from a caller that has authenticated.

        gRPC's own `HealthServicer` would let any caller make the solver buffer a 2 GiB request.
        """
        request = None if self._denial(context) else next(requests, None)
        if request is not None and request.service not in ("", _SERVICE):
            context.abort(grpc.StatusCode.NOT_FOUND, f"the only service here is {_SERVICE}")
        return health_pb2.HealthCheckResponse(status=health_pb2.HealthCheckResponse.SERVING)


class _AnyMethod(grpc.GenericRpcHandler):
    """Handles every method that has no handler of its own."""

    def __init__(self, handler: Any) -> None:
        self._handler = handler

    def service(self, _: grpc.HandlerCallDetails) -> Any:
        return self._handler


def _handler(method: RpcMethod) -> Handler:
    def call(requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        if (request := requests if method.client_streaming else next(requests, None)) is None:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, f"{method.name} needs a request")
        try:
            reply = method.handler(request)
        except RodasoloError as error:
            context.abort(status_code(error), str(error))
        return iter(reply) if method.server_streaming else reply

    return call
