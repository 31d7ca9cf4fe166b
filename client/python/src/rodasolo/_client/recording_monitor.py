"""Reports a recording's failure to the calls on its simulation, so that the run stops too."""

import threading
from typing import Any

import grpc

from rodasolo import v1
from rodasolo._errors import RodasoloError

_MONITORED_REQUESTS = (v1.StepRequest, v1.GetStateRequest, v1.SendCommandsRequest, v1.WatchRequest)


class RecordingMonitor:
    """Tracks the failure of one recording. It is thread-safe."""

    def __init__(self, simulation: str) -> None:
        self.simulation = simulation
        self.failure: RodasoloError | None = None
        self._lock = threading.Lock()
        self._calls: set[grpc.Future[Any]] = set()

    def applies_to(self, request: object) -> bool:
        """Whether the request steps or watches the recorded simulation. Cleanup calls do not."""
        if isinstance(request, v1.StepBatchRequest):
            return self.simulation in request.simulations
        return isinstance(request, _MONITORED_REQUESTS) and request.simulation == self.simulation

    def fail(self, failure: RodasoloError) -> None:
        """Stores the failure and cancels the registered calls."""
        with self._lock:
            self.failure = failure
            calls = list(self._calls)
        for call in calls:
            call.cancel()

    def cancel_on_failure(self, call: "grpc.Future[Any]") -> None:
        """Registers a call to be cancelled if the recording fails before the call ends."""
        with self._lock:
            self._calls = {each for each in self._calls if not each.done()} | {call}
        if self.failure:
            call.cancel()


def is_multi_step(request: object) -> bool:
    """Whether a call is long enough to justify the overhead of making it cancellable."""
    if isinstance(request, v1.StepBatchRequest):
        return any(steps > 1 for steps in request.steps)
    return isinstance(request, v1.StepRequest) and request.steps > 1
