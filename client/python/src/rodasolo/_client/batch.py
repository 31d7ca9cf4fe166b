"""Many simulations stepped by one call, with NumPy arrays in and out."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Iterator, Mapping

import grpc
import numpy as np
from numpy.typing import ArrayLike, NDArray

from rodasolo import v1
from rodasolo._client.simulation import Simulation
from rodasolo._errors import InvalidInputError, RodasoloError, StepError
from rodasolo.v1.batch_service_pb2_grpc import BatchServiceStub

Readings = dict[str, NDArray[np.float64]]

_CODES = {code.value[0]: code for code in grpc.StatusCode}
_MAX_STEPS = 2**32 - 1  # The field is a uint32.


class BatchError(RodasoloError):
    """Some of a batch's simulations failed. The others have done all that they were asked.

    Attributes:
        failures: The error of each failed simulation, with its completed steps, by index.
        readings: What the call would have returned. A row is NaN if its simulation is gone.
    """

    def __init__(self, failures: dict[int, StepError], readings: Readings) -> None:
        index, first = next(iter(failures.items()))
        more = f" (and {len(failures) - 1} more failed)" if len(failures) > 1 else ""
        super().__init__(f"simulation {index} of the batch: {first}{more}", first.code)
        self.failures = failures
        self.readings = readings

    def __reduce__(self) -> tuple[type[BatchError], tuple[dict[int, StepError], Readings]]:
        return BatchError, (self.failures, self.readings)


class Batch:
    """Simulations of one client that step together. One thread at a time may use it.

    It is a list of them: `batch[3]` is a `Simulation`, and may be replaced by another. Every array
    has a row for each. Where some have several rovers, an axis of rovers comes next.

    Args:
        simulations: From `Client.create`, `resume` or `attach`.
        readings: What each call returns, such as "imu.acceleration" or "wheels.slip";
            batch_service.proto lists them.
    """

    def __init__(
        self,
        simulations: Iterable[Simulation],
        readings: Iterable[str] = ("time", "chassis.position", "heading"),
    ) -> None:
        self._simulations = list(simulations)
        if not self._simulations:
            raise InvalidInputError("a batch needs at least one simulation")
        self._connection = self._simulations[0]._connection
        self._method = BatchServiceStub(self._connection._channel).StepBatch
        self._request = v1.StepBatchRequest(
            simulations=map(self._id_of, self._simulations),
            readings=[readings] if isinstance(readings, str) else readings,
        )

    def __len__(self) -> int:
        return len(self._simulations)

    def __iter__(self) -> Iterator[Simulation]:
        return iter(self._simulations)

    def __getitem__(self, index: int) -> Simulation:
        return self._simulations[index]

    def __setitem__(self, index: int, simulation: Simulation) -> None:
        self._request.simulations[index] = self._id_of(simulation)
        self._simulations[index] = simulation

    def step(
        self,
        steps: ArrayLike = 1,
        *,
        reset: ArrayLike | None = None,
        wheels: Mapping[str, ArrayLike] | None = None,
        joints: Mapping[str, ArrayLike] | None = None,
        **command: ArrayLike,
    ) -> Readings:
        """Resets, commands, steps and reads. A lost reply never steps a simulation twice.

        Args:
            steps: How many, for all or for each. 0 takes none.
            reset: A mask of those that first go back to step 0.
            wheels: Such as `{"torque": array}`, with a last axis of wheels.
            joints: `{"position": array}`, with a last axis of links.
            **command: Such as `speed=array, yaw_rate=0.1`: a number for all, or one for each. NaN
                leaves a field out, and a rover that gets no field keeps its last command.

        Returns:
            Each reading, by name. The arrays are read-only.

        Raises:
            BatchError: Some simulations failed, and the rest have stepped.
        """
        request = self._request
        request.steps[:] = self._counts(steps)
        request.resets[:] = () if reset is None else self._indices(reset)
        del request.commands[:]
        for name, values in command.items():
            self._add_command(name, values, rank=2)
        for prefix, parts in ("wheels", wheels), ("joints", joints):
            for name, values in (parts or {}).items():
                self._add_command(f"{prefix}.{name}", values, rank=3)
        request.request_id = secrets.token_hex(8)
        for simulation in self._simulations:
            simulation._last_seen = None

        reply = self._connection.call(self._method, request, retry=True)
        readings = {array.name: _unpack(array) for array in reply.readings}
        if reply.failures:
            raise BatchError({each.index: _error(each) for each in reply.failures}, readings)
        return readings

    def read(self) -> Readings:
        """Returns the readings without stepping."""
        return self.step(0)

    def _id_of(self, simulation: Simulation) -> str:
        if simulation._connection is not self._connection:
            raise InvalidInputError(
                f"simulation {simulation.id} belongs to another client than the rest of the batch"
            )
        return simulation.id

    def _counts(self, steps: ArrayLike) -> list[int]:
        array = np.asarray(steps)
        if array.dtype.kind in "iu" and array.shape in ((), (len(self),)):
            counts: list[int] = array.ravel().tolist()
            if min(counts) >= 0 and max(counts) <= _MAX_STEPS:
                return counts
        raise InvalidInputError(
            f"steps is {steps!r}; it must be a whole number from 0 up, or {len(self)} of them"
        )

    def _indices(self, mask: ArrayLike) -> list[int]:
        array = np.asarray(mask)
        if array.dtype != bool or array.shape not in ((), (len(self),)):
            raise InvalidInputError(f"reset is {mask!r}; it must be a bool, or {len(self)} of them")
        indices: list[int] = (
            (array if array.ndim else array.repeat(len(self))).nonzero()[0].tolist()
        )
        return indices

    def _add_command(self, name: str, values: ArrayLike, rank: int) -> None:
        try:
            array = np.asarray(values, "<f8")
        except (TypeError, ValueError) as error:
            raise InvalidInputError(f"{name} must be numbers: {error}") from None
        if array.ndim < rank - 1:  # The same for every simulation.
            array = np.broadcast_to(array, (len(self), array.size)[: rank - 1])
        if len(array) != len(self) or array.ndim > rank:
            raise InvalidInputError(
                f"{name} has the shape {array.shape}; it needs a row for each of the "
                f"{len(self)} simulations, and at most {rank} axes"
            )
        shape = array.shape if array.ndim == rank else (len(self), 1, *array.shape[1:])
        self._request.commands.add(name=name, shape=shape, doubles=array.tobytes())


def _unpack(array: v1.NamedArray) -> NDArray[np.float64]:
    shape = array.shape[:]
    if shape[1:2] == [1]:  # One rover each.
        del shape[1]
    return np.ndarray(shape, "<f8", array.doubles)


def _error(failure: v1.BatchFailure) -> StepError:
    return StepError(failure.status.message, _CODES.get(failure.status.code), failure.steps_done)
