"""Validates a user's soil, creates its instances, and reports its traits and exceptions."""

import functools
import inspect
import logging
import threading
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import grpc

from rodasolo import v1
from rodasolo._errors import InvalidInputError, RodasoloError
from rodasolo._solver.collider import Collider
from rodasolo._solver.soil import Answer, BodyFunction, Soil, SoilFunction
from rodasolo._solver.wheel import Wheel

log = logging.getLogger("rodasolo")

_MEMORY = {
    "stateless": v1.SOIL_MEMORY_STATELESS,
    "rollback": v1.SOIL_MEMORY_ROLLBACK,
    "forward_only": v1.SOIL_MEMORY_FORWARD_ONLY,
}
_OVERRIDABLE = (
    *("set_up", "contact", "contacts", "body_contact", "contacts_with_bodies"),
    *("commit", "commit_bodies", "save", "restore", "deformation"),
)
_TRAITS = (
    *("max_dt", "owns_geometry", "holds_suspension", "ignores_grousers", "partial_queries"),
    *("takes_bodies", "flattens_tyres"),
)
# The methods that get only wheels, and those that get the bodies in their place.
_FOR_BODIES = {
    "contact": "body_contact(body)",
    "contacts": "contacts_with_bodies(wheels, bodies)",
    "commit": "commit_bodies(bodies)",
}


class _FunctionSoil(Soil):
    memory = "stateless"

    def __init__(self, function: SoilFunction, lock: threading.Lock) -> None:
        self._function, self._lock = function, lock

    def contact(self, wheel: Wheel) -> Answer:
        with self._lock:  # Every simulation shares the function, and whatever it closes over.
            return self._function(wheel)


class _FunctionSoilWithBodies(_FunctionSoil):
    def __init__(self, function: SoilFunction, lock: threading.Lock, of_body: BodyFunction) -> None:
        super().__init__(function, lock)
        self._of_body = of_body

    def body_contact(self, body: Collider) -> Answer:
        with self._lock:
            return self._of_body(body)


class SoilFactory:
    """Wraps a function, a subclass of `Soil`, or a `functools.partial` of one.

    Attributes:
        name: For messages.
        make: Makes a soil.
        overrides: The methods that the soil overrides.
        answers_bodies: It has a method that answers for bodies.
        reads_setup: It may need the set-up's shapes.
        solves_together: It answers for all wheels in one call.
        commits: It changes its state only when a query is committed.
    """

    def __init__(
        self,
        soil: Any,
        name: str | None,
        declared: Mapping[str, Any],
        body_contact: BodyFunction | None = None,
    ) -> None:
        inner = soil.func if isinstance(soil, functools.partial) else soil
        self.name = name or str(getattr(inner, "__name__", type(inner).__name__))
        self._declared = {key: value for key, value in declared.items() if value is not None}
        if isinstance(inner, type) and issubclass(inner, Soil):
            self.make, soil_class = soil, inner
        elif isinstance(soil, Soil):
            raise InvalidInputError(
                f"each simulation needs its own {type(soil).__name__}, so give the class; "
                f"for arguments, give functools.partial({type(soil).__name__}, ...)"
            )
        elif callable(soil) and not isinstance(inner, type):
            self.make = functools.partial(_FunctionSoil, soil, threading.Lock())
            soil_class = _FunctionSoil
            if callable(body_contact):
                soil_class = _FunctionSoilWithBodies
                self.make = functools.partial(soil_class, soil, threading.Lock(), body_contact)
        else:
            raise InvalidInputError(
                f"the soil is {soil!r}; give a function of a wheel, or a subclass of rodasolo.Soil"
            )
        if body_contact is not None and soil_class is not _FunctionSoilWithBodies:
            raise InvalidInputError(
                "body_contact must be a function of one body, beside a soil that is a function of "
                "one wheel; a subclass of rodasolo.Soil has it as a method"
            )
        self.overrides = {
            method
            for method in _OVERRIDABLE
            if getattr(soil_class, method) is not getattr(Soil, method)
        }
        self.answers_bodies = bool(self.overrides & {"body_contact", "contacts_with_bodies"})
        self.reads_setup = self.answers_bodies or "set_up" in self.overrides
        self.solves_together = bool(self.overrides & {"contacts", "contacts_with_bodies"})
        self.commits = bool(self.overrides & {"commit", "commit_bodies"})
        self._check_methods(soil_class)
        self._memory(soil_class)
        self._takes_bodies(soil_class)

    def traits(self, soil: Soil) -> v1.SoilTraits:
        """Returns a soil's traits. The solver's options override the soil's attributes."""
        traits = {key: self._declared.get(key, getattr(soil, key)) for key in _TRAITS}
        if traits["partial_queries"] is None:
            # A soil that solves all wheels at once may keep a single clock for all of its ground.
            traits["partial_queries"] = not self.solves_together
        traits["takes_bodies"] = self._takes_bodies(soil)
        return v1.SoilTraits(name=self.name, memory=_MEMORY[self._memory(soil)], **traits)

    def wrap_exception(self, where: str, error: Exception) -> RodasoloError:
        """Logs an exception from the user's soil, and converts it to an error for the caller."""
        package = Path(__file__).parents[1]
        frames = traceback.extract_tb(error.__traceback__)
        user_frames = [frame for frame in frames if package not in Path(frame.filename).parents]
        location = (
            f" at {Path(user_frames[-1].filename).name}:{user_frames[-1].lineno}"
            if user_frames
            else ""
        )
        # gRPC drops a status that is longer than a few kilobytes.
        message = f"{self.name}, {where}, raised {type(error).__name__}{location}: {error}"[:1000]
        log.error("%s", message, exc_info=error)
        return RodasoloError(message, grpc.StatusCode.INTERNAL)

    def _check_methods(self, soil_class: type[Soil]) -> None:
        if not (self.solves_together or "contact" in self.overrides):
            raise InvalidInputError(
                f"{self.name} needs a method contact(wheel) or contacts(wheels)"
            )
        if len(self.overrides & {"save", "restore"}) == 1:
            raise InvalidInputError(f"{self.name} needs both save and restore, or neither")
        for method, remedy in _FOR_BODIES.items():
            if _count_required_arguments(getattr(soil_class, method)) > 2:  # With `self`.
                raise InvalidInputError(
                    f"{self.name}.{method} takes one argument, and gets only wheels; "
                    f"for bodies, write {remedy}"
                )

    def _takes_bodies(self, soil: Soil | type[Soil]) -> bool:
        declared = self._declared.get("takes_bodies", soil.takes_bodies)
        if not self.answers_bodies and (declared is True or "commit_bodies" in self.overrides):
            raise InvalidInputError(
                f"{self.name} has {'takes_bodies' if declared else 'commit_bodies'}, but does not "
                "answer for bodies; add a method body_contact(body) or "
                "contacts_with_bodies(wheels, bodies), or give SoilSolver a body_contact function"
            )
        return self.answers_bodies and (declared is None or bool(declared))

    def _memory(self, soil: Soil | type[Soil]) -> str:
        memory: str | None = self._declared.get("memory", soil.memory)
        if memory is None:
            return "rollback" if self.commits else "forward_only"
        if memory not in _MEMORY:
            raise InvalidInputError(f"memory is {memory!r}; it must be one of {', '.join(_MEMORY)}")
        if self.commits and memory != "rollback":
            raise InvalidInputError(f"memory is {memory!r}, but a soil with commit is 'rollback'")
        return memory


def _count_required_arguments(method: Any) -> int:
    if not inspect.isfunction(method):
        return 0
    # A decorator may supply some arguments, so it is the outermost signature that counts.
    parameters = inspect.signature(method, follow_wrapped=False).parameters.values()
    return sum(
        each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
        for each in parameters
    )
