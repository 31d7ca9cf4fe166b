"""Connects a solver out to a server, and answers the server's calls on that one stream."""

from __future__ import annotations

import queue
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc

from rodasolo import v1
from rodasolo._channel import access_error, open_channel
from rodasolo._credentials import Credentials
from rodasolo._errors import AccessError, RodasoloError, UnavailableError
from rodasolo._solver.factory import log
from rodasolo._solver.listener import MAX_CALLS
from rodasolo._solver.service import RpcMethod, SoilService, status_code
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

_RECONNECT_DELAY = 0.1  # s before it reconnects.

Outbox = queue.SimpleQueue[v1.AttachSolverRequest | None]  # None ends the stream.


class Dialer:
    """Reconnects until `close`, since a server may start late, restart, or have the name in use.

    It gives up only if the token or TLS is wrong, which waiting cannot fix. Simulations survive a
    broken stream, since the server may still have them.
    """

    def __init__(
        self, service: SoilService, address: str, name: str, credentials: Credentials
    ) -> None:
        self.address, self._name, self._credentials = address, name, credentials
        self._methods = {method.oneof_name: method for method in service.methods()}
        self._channel = open_channel(address, credentials)
        self._attach = WheelContactServiceStub(self._channel).AttachSolver
        self._workers = ThreadPoolExecutor(MAX_CALLS, "rodasolo-soil")
        # Set once it is attached, or refused permanently.
        self._attached_or_refused = threading.Event()
        self._closed = threading.Event()
        self._refused: AccessError | None = None
        self._last_failure = "no server answered"
        self._thread = threading.Thread(target=self._dial, name="rodasolo-dial", daemon=True)
        self._thread.start()

    def wait(self, timeout: float | None) -> None:
        """Waits until the server has accepted the solver."""
        if not self._attached_or_refused.wait(timeout):
            raise UnavailableError(f"{self._status_message()}, for {timeout:g} s")
        if self._refused:
            raise self._refused

    def close(self) -> None:
        """Disconnects."""
        self._closed.set()
        self._channel.close()
        self._thread.join()
        self._workers.shutdown(wait=False)

    def _status_message(self) -> str:
        return f'solver "{self._name}" is not attached to {self.address}: {self._last_failure}'

    def _dial(self) -> None:
        logged = None
        while not self._closed.is_set():
            outbox: Outbox = queue.SimpleQueue()
            outbox.put(v1.AttachSolverRequest(hello=v1.SolverHello(name=self._name)))
            try:
                self._read(self._attach(iter(outbox.get, None)), outbox)
                code, self._last_failure = grpc.StatusCode.OK, "the server closed the connection"
            except grpc.RpcError as error:
                code, self._last_failure = error.code(), _describe_failure(error)
                self._refused = access_error(self.address, self._credentials, error)
            except ValueError:  # From a channel that has been closed.
                if self._closed.is_set():
                    return
                raise
            finally:
                outbox.put(None)
            if self._refused:
                log.error('solver "%s" has stopped dialling: %s', self._name, self._refused)
                self._attached_or_refused.set()
                return
            if (code != logged or self._attached_or_refused.is_set()) and not self._closed.is_set():
                log.warning("%s; it keeps trying", self._status_message())
                logged = code
            self._attached_or_refused.clear()
            self._closed.wait(_RECONNECT_DELAY)

    def _read(self, messages: Iterable[v1.AttachSolverResponse], outbox: Outbox) -> None:
        unfinished: dict[int, deque[Any]] = {}
        newest = 0
        for message in messages:
            kind = message.WhichOneof("kind")
            if kind == "welcome":
                self._attached_or_refused.set()
                continue
            call, method = message.call, self._methods.get(kind or "")
            is_new, newest = call > newest, max(call, newest)
            if method is None:
                if is_new:
                    outbox.put(
                        _error_reply(
                            call, grpc.StatusCode.UNIMPLEMENTED, "the call is not implemented"
                        )
                    )
                continue
            part = getattr(message, method.oneof_name)
            if is_new:
                # A simulation has one call at a time, so the server has abandoned any earlier one.
                for old, parts in list(unfinished.items()):
                    if _simulation(parts[0]) == _simulation(part):
                        del unfinished[old]
                unfinished[call] = deque()
            if call in unfinished:
                unfinished[call].append(part)
                if not message.more:
                    # Use another thread, so that a slow simulation does not delay the others.
                    self._workers.submit(_handle_call, method, call, unfinished.pop(call), outbox)


def _handle_call(method: RpcMethod, call: int, parts: deque[Any], outbox: Outbox) -> None:
    try:
        reply = method.handler(_drain(parts) if method.client_streaming else parts[0])
    except RodasoloError as error:
        outbox.put(_error_reply(call, status_code(error), str(error)))
    except Exception as error:  # Without a reply, the server would wait until its timeout.
        log.exception("%s failed", method.name)
        outbox.put(_error_reply(call, grpc.StatusCode.UNKNOWN, repr(error)))
    else:
        replies = reply if method.server_streaming else [reply]
        for count, part in enumerate(replies, 1):
            more = count < len(replies)
            outbox.put(v1.AttachSolverRequest(call=call, more=more, **{method.oneof_name: part}))


def _simulation(first: Any) -> str:
    return str((first.setup if isinstance(first, v1.SetUpRequest) else first).simulation)


def _drain(parts: deque[Any]) -> Iterator[Any]:
    """Releases each part as it is read, so that a large terrain is not held twice."""
    while parts:
        yield parts.popleft()


def _error_reply(call: int, code: grpc.StatusCode, message: str) -> v1.AttachSolverRequest:
    return v1.AttachSolverRequest(
        call=call, error=v1.CallStatus(code=code.value[0], message=message)
    )


def _describe_failure(error: grpc.RpcError) -> str:
    if error.code() == grpc.StatusCode.UNAVAILABLE:
        return "no server answered"
    if error.code() == grpc.StatusCode.UNIMPLEMENTED:
        return "that port does not accept solvers (give the address of `rodasolo serve`)"
    details = error.details() or error.code().name
    if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED and "larger than max" in details:
        return f"the server refused an answer ({details}); start it with a higher --max-message-mb"
    return details
