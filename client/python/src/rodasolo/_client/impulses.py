"""Compares the impulse that the soil returned with the impulse that the solver applied."""

from dataclasses import dataclass

from rodasolo import v1
from rodasolo._errors import InvalidInputError
from rodasolo._geometry import Vec3


@dataclass(frozen=True)
class Impulses:
    """One wheel's impulses over an interval of a run, in N·s and world axes."""

    returned: Vec3  # By the soil.
    applied: Vec3  # After coupling and guards.

    @property
    def mismatch(self) -> float:
        """|applied − returned| / max(|applied|, |returned|). It is 0 if the coupling is exact."""
        larger = max(self.returned.norm(), self.applied.norm())
        return (self.applied - self.returned).norm() / larger if larger else 0.0


def impulses(
    state: v1.SimulationState, *, since: v1.SimulationState | None = None
) -> dict[str, Impulses]:
    """Returns each wheel's impulses by "rover/wheel", since the start or an earlier state."""
    sums = {
        f"{rover.name}/{wheel.name}": Impulses(
            Vec3.of(wheel.returned_impulse), Vec3.of(wheel.applied_impulse)
        )
        for rover in state.rovers
        for wheel in rover.wheels
    }
    if since is None:
        return sums
    before = impulses(since)
    if before.keys() != sums.keys() or since.step > state.step:
        raise InvalidInputError("since must be an earlier state of the same run")
    return {
        name: Impulses(now.returned - before[name].returned, now.applied - before[name].applied)
        for name, now in sums.items()
    }
