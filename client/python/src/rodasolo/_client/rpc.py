"""Makes calls to the server, retries them, and converts gRPC errors to the package's exceptions."""

import contextlib
import queue
import time
from collections.abc import Generator, Iterator
from typing import Any, TypeVar

import grpc

from rodasolo import _errors as errors
from rodasolo import v1
from rodasolo._channel import open_channel
from rodasolo._client.recording_monitor import RecordingMonitor, is_multi_step
from rodasolo._credentials import Credentials
from rodasolo.v1.simulation_service_pb2_grpc import SimulationServiceStub
from rodasolo.v1.wheel_contact_service_pb2_grpc import WheelContactServiceStub

Request = TypeVar("Request")
Reply = TypeVar("Reply")

_Code = grpc.StatusCode
_ERRORS: dict[grpc.StatusCode, type[errors.RodasoloError]] = {
    _Code.INVALID_ARGUMENT: errors.InvalidInputError,
    _Code.NOT_FOUND: errors.NotFoundError,
    _Code.ABORTED: errors.ConflictError,
    _Code.UNAVAILABLE: errors.UnavailableError,
    _Code.DEADLINE_EXCEEDED: errors.UnavailableError,
    _Code.UNAUTHENTICATED: errors.AccessError,
    _Code.PERMISSION_DENIED: errors.AccessError,
    _Code.RESOURCE_EXHAUSTED: errors.LimitError,
}
_REJECTED = (_Code.INVALID_ARGUMENT, _Code.NOT_FOUND, _Code.ABORTED, _Code.RESOURCE_EXHAUSTED)
_TRANSIENT = (_Code.UNAVAILABLE, _Code.DEADLINE_EXCEEDED)
_RETRY_DELAYS = (0.05, 0.2, 0.8)  # s.


def _steps_done(error: grpc.RpcError) -> int | None:
    """Returns the number of completed steps, if the server itself ended a Step call."""
    trailers: Any = error.trailing_metadata() or ()
    done = dict(trailers).get("rodasolo-steps-done")
    return None if done is None else int(done)


class Connection:
    """A channel with stubs for both services."""

    def __init__(self, address: str, timeout: float | None, credentials: Credentials) -> None:
        self.address, self.credentials = address, credentials
        self._timeout = timeout
        self._channel = open_channel(address, credentials)
        self.simulations = SimulationServiceStub(self._channel)
        self.contacts = WheelContactServiceStub(self._channel)
        self.closed = False
        self.shares_files = False  # The server can read any file that this process can.
        self.owned_process: object = None
        # For the recordings that are running, or whose failure has not been raised yet.
        self.recording_monitors: set[RecordingMonitor] = set()

    def close(self) -> None:
        """Cancels every call."""
        self.closed = True
        self._channel.close()

    def call(
        self,
        method: "grpc.UnaryUnaryMultiCallable[Request, Reply]",
        request: Request,
        *,
        retry: bool = False,
    ) -> Reply:
        """Makes a unary call. With `retry`, it must be idempotent, and is resent if lost."""
        self._check_open()
        delays = iter(_RETRY_DELAYS if retry else ())
        while True:
            try:
                if self.recording_monitors:
                    return self._call_while_recording(method, request)
                return method(request, timeout=self._timeout)
            except grpc.RpcError as error:
                transient = error.code() in _TRANSIENT and _steps_done(error) is None
                if not transient or (delay := next(delays, None)) is None:
                    raise self._to_exception(error) from None
            time.sleep(delay)

    def upload(
        self, method: "grpc.StreamUnaryMultiCallable[Request, Reply]", parts: Iterator[Request]
    ) -> Reply:
        """Makes a client-streaming call, which is cancelled if the iterator raises."""
        self._check_open()
        calls: queue.SimpleQueue[grpc.Future[Reply]] = queue.SimpleQueue()
        failures: list[Exception] = []

        def requests() -> Iterator[Request]:
            try:
                yield from parts
            except Exception as error:  # This runs on a gRPC thread, which would only log it.
                failures.append(error)
                calls.get().cancel()

        call = method.future(requests(), timeout=self._timeout)
        calls.put(call)
        try:
            return call.result()
        except grpc.FutureCancelledError:
            raise failures[0] from None
        except grpc.RpcError as error:
            raise self._to_exception(error) from None
        finally:
            call.cancel()

    def stream(
        self, method: "grpc.UnaryStreamMultiCallable[Request, Reply]", request: Request
    ) -> Generator[Reply, None, None]:
        """Yields the replies of a streaming call, which is cancelled when the iterator closes."""
        self._check_open()
        replies = method(request)

        try:
            for reply in replies:
                self._check_recordings(request)
                yield reply
        except grpc.RpcError as error:
            raise self._to_exception(error) from None
        finally:
            replies.cancel()

    def _call_while_recording(
        self, method: "grpc.UnaryUnaryMultiCallable[Request, Reply]", request: Request
    ) -> Reply:
        monitors = self._check_recordings(request)
        if not monitors or not is_multi_step(request):
            return method(request, timeout=self._timeout)
        call = method.future(request, timeout=self._timeout)
        try:
            for monitor in monitors:
                monitor.cancel_on_failure(call)
            return call.result()
        except grpc.FutureCancelledError:
            failed = next(monitor for monitor in monitors if monitor.failure)
            # This no-op queues behind the cancelled call, so it returns once that call has ended.
            with contextlib.suppress(grpc.RpcError):
                wait = v1.SendCommandsRequest(simulation=failed.simulation)
                self.simulations.SendCommands(wait, timeout=self._timeout)
            self.recording_monitors.discard(failed)
            assert failed.failure is not None
            raise failed.failure from None
        finally:
            call.cancel()

    def _check_recordings(self, request: object) -> list[RecordingMonitor]:
        """Returns the monitors that apply to a request. Raises any failure among them, once."""
        monitors = [
            monitor for monitor in self.recording_monitors.copy() if monitor.applies_to(request)
        ]
        for monitor in monitors:
            if monitor.failure:
                self.recording_monitors.discard(monitor)
                raise monitor.failure
        return monitors

    def _check_open(self) -> None:
        if self.closed:
            raise errors.UnavailableError(f"the connection to {self.address} has been closed")

    def _to_exception(self, error: grpc.RpcError) -> errors.RodasoloError:
        code, message, done = error.code(), error.details() or "", _steps_done(error)
        if done or (done == 0 and code not in _REJECTED):
            return errors.StepError(message, code, done)
        if code in (*_TRANSIENT, _Code.UNIMPLEMENTED):
            message = f"server at {self.address}: {message or 'the call is not offered'}"
        if code == _Code.RESOURCE_EXHAUSTED and "larger than max" in message:  # gRPC's own message.
            message += "; upload files in place of inline data, or raise --max-message-mb"
        return _ERRORS.get(code, errors.RodasoloError)(message, code)
