"""Passes a recording's failure to the calls on its simulation, so that no run goes on unaware."""

import threading
from typing import Any

import grpc

from rodasolo import v1
from rodasolo._errors import RodasoloError

_RUNNING = (v1.StepRequest, v1.GetStateRequest, v1.SendCommandsRequest, v1.WatchRequest)


class RecordingAlarm:
    """One recording's. Any thread may call it."""

    def __init__(self, simulation: str) -> None:
        self.simulation = simulation
        self.failure: RodasoloError | None = None
        self._lock = threading.Lock()
        self._calls: set[grpc.Future[Any]] = set()

    def concerns(self, request: object) -> bool:
        """Whether the request runs or follows its simulation. Calls that tidy up do not."""
        if isinstance(request, v1.StepBatchRequest):
            return self.simulation in request.simulations
        return isinstance(request, _RUNNING) and request.simulation == self.simulation

    def fail(self, failure: RodasoloError) -> None:
        """Notes the failure, and cancels the calls that it guards."""
        with self._lock:
            self.failure = failure
            calls = list(self._calls)
        for call in calls:
            call.cancel()

    def guard(self, call: "grpc.Future[Any]") -> None:
        """Has the call cancelled if the recording fails before it ends."""
        with self._lock:
            self._calls = {each for each in self._calls if not each.done()} | {call}
        if self.failure:
            call.cancel()


def takes_many_steps(request: object) -> bool:
    """Whether a call is worth the cost of making it one that can be cancelled."""
    if isinstance(request, v1.StepBatchRequest):
        return any(steps > 1 for steps in request.steps)
    return isinstance(request, v1.StepRequest) and request.steps > 1
