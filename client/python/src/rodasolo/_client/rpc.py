"""Calls to the server: its channel, retries, and errors as the package's exceptions."""

import contextlib
import queue
import time
from collections.abc import Generator, Iterator
from typing import Any, TypeVar

import grpc

from rodasolo import _errors as errors
from rodasolo import v1
from rodasolo._access import Access
from rodasolo._channel import open_channel
from rodasolo._client.alarms import RecordingAlarm, takes_many_steps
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
_REFUSALS = (_Code.INVALID_ARGUMENT, _Code.NOT_FOUND, _Code.ABORTED, _Code.RESOURCE_EXHAUSTED)
_LOST = (_Code.UNAVAILABLE, _Code.DEADLINE_EXCEEDED)
_RETRY_PAUSES = (0.05, 0.2, 0.8)  # s.


def _steps_done(error: grpc.RpcError) -> int | None:
    """How many steps stand, if the server itself ended a Step call."""
    trailers: Any = error.trailing_metadata() or ()
    done = dict(trailers).get("rodasolo-steps-done")
    return None if done is None else int(done)


class Connection:
    """A channel, and both services on it."""

    def __init__(self, address: str, timeout: float | None, access: Access) -> None:
        self.address, self.access = address, access
        self._timeout = timeout
        self._channel = open_channel(address, access)
        self.simulations = SimulationServiceStub(self._channel)
        self.contacts = WheelContactServiceStub(self._channel)
        self.closed = False
        self.shares_files = False  # The server can read any file that we can.
        self.keeps_alive: object = None
        self.alarms: set[RecordingAlarm] = set()  # Of the recordings that run, or failed unheard.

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
        """One call. With `retry`, which must be safe, it is sent again if its reply is lost."""
        self._check_open()
        pauses = iter(_RETRY_PAUSES if retry else ())
        while True:
            try:
                if self.alarms:
                    return self._call_while_recording(method, request)
                return method(request, timeout=self._timeout)
            except grpc.RpcError as error:
                lost = error.code() in _LOST and _steps_done(error) is None
                if not lost or (pause := next(pauses, None)) is None:
                    raise self._translate(error) from None
            time.sleep(pause)

    def upload(
        self, method: "grpc.StreamUnaryMultiCallable[Request, Reply]", parts: Iterator[Request]
    ) -> Reply:
        """One call whose request comes in parts. If making a part fails, it is cancelled."""
        self._check_open()
        calls: queue.SimpleQueue[grpc.Future[Reply]] = queue.SimpleQueue()
        failures: list[Exception] = []

        def guarded() -> Iterator[Request]:
            try:
                yield from parts
            except Exception as error:  # On a thread of gRPC's, which would only log it.
                failures.append(error)
                calls.get().cancel()

        call = method.future(guarded(), timeout=self._timeout)
        calls.put(call)
        try:
            return call.result()
        except grpc.FutureCancelledError:
            raise failures[0] from None
        except grpc.RpcError as error:
            raise self._translate(error) from None
        finally:
            call.cancel()

    def stream(
        self, method: "grpc.UnaryStreamMultiCallable[Request, Reply]", request: Request
    ) -> Generator[Reply, None, None]:
        """The replies of a call, which is cancelled when the iterator is dropped."""
        self._check_open()
        replies = method(request)

        try:
            for reply in replies:
                self._check_recordings(request)
                yield reply
        except grpc.RpcError as error:
            raise self._translate(error) from None
        finally:
            replies.cancel()

    def _call_while_recording(
        self, method: "grpc.UnaryUnaryMultiCallable[Request, Reply]", request: Request
    ) -> Reply:
        alarms = self._check_recordings(request)
        if not alarms or not takes_many_steps(request):
            return method(request, timeout=self._timeout)
        call = method.future(request, timeout=self._timeout)
        try:
            for alarm in alarms:
                alarm.guard(call)
            return call.result()
        except grpc.FutureCancelledError:
            failed = next(alarm for alarm in alarms if alarm.failure)
            # A call that takes its turn and changes nothing ends only after the cancelled one has.
            with contextlib.suppress(grpc.RpcError):
                wait = v1.SendCommandsRequest(simulation=failed.simulation)
                self.simulations.SendCommands(wait, timeout=self._timeout)
            self.alarms.discard(failed)
            assert failed.failure is not None
            raise failed.failure from None
        finally:
            call.cancel()

    def _check_recordings(self, request: object) -> list[RecordingAlarm]:
        """The alarms that concern a request. It raises the failure of any of them, once."""
        alarms = [alarm for alarm in self.alarms.copy() if alarm.concerns(request)]
        for alarm in alarms:
            if alarm.failure:
                self.alarms.discard(alarm)
                raise alarm.failure
        return alarms

    def _check_open(self) -> None:
        if self.closed:
            raise errors.UnavailableError(f"the connection to {self.address} has been closed")

    def _translate(self, error: grpc.RpcError) -> errors.RodasoloError:
        code, message, done = error.code(), error.details() or "", _steps_done(error)
        if done or (done == 0 and code not in _REFUSALS):
            return errors.StepError(message, code, done)
        if code in (*_LOST, _Code.UNIMPLEMENTED):
            message = f"server at {self.address}: {message or 'the call is not offered'}"
        if code == _Code.RESOURCE_EXHAUSTED and "larger than max" in message:  # gRPC's own words.
            message += "; upload files in place of inline data, or raise --max-message-mb"
        return _ERRORS.get(code, errors.RodasoloError)(message, code)
