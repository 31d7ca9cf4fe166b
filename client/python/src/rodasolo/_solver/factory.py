"""Validates a user's soil, creates its instances, and reports its traits and exceptions."""

import functools
import logging
import threading
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import grpc

from rodasolo import v1
from rodasolo._errors import InvalidInputError, RodasoloError
from rodasolo._solver.soil import Answer, Soil, SoilFunction
from rodasolo._solver.wheel import Wheel

log = logging.getLogger("rodasolo")

_MEMORY = {
    "stateless": v1.SOIL_MEMORY_STATELESS,
    "rollback": v1.SOIL_MEMORY_ROLLBACK,
    "forward_only": v1.SOIL_MEMORY_FORWARD_ONLY,
}
_OVERRIDABLE = ("set_up", "contact", "contacts", "commit", "save", "restore", "deformation")
_TRAITS = ("max_dt", "owns_geometry", "holds_suspension", "ignores_grousers", "partial_queries")


class _FunctionSoil(Soil):
    memory = "stateless"

    def __init__(self, function: SoilFunction, lock: threading.Lock) -> None:
        self._function, self._lock = function, lock

    def contact(self, wheel: Wheel) -> Answer:
        with self._lock:  # Every simulation shares the function, and whatever it closes over.
            return self._function(wheel)


class SoilFactory:
    """Wraps a function, a subclass of `Soil`, or a `functools.partial` of one.

    Attributes:
        name: For messages.
        make: Makes a soil.
        offers: The methods that the soil overrides.
    """

    def __init__(self, soil: Any, name: str | None, declared: Mapping[str, Any]) -> None:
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
        else:
            raise InvalidInputError(
                f"the soil is {soil!r}; give a function of a wheel, or a subclass of rodasolo.Soil"
            )
        self.overrides = {
            method
            for method in _OVERRIDABLE
            if getattr(soil_class, method) is not getattr(Soil, method)
        }
        if not self.overrides & {"contact", "contacts"}:
            raise InvalidInputError(
                f"{self.name} needs a method contact(wheel) or contacts(wheels)"
            )
        if len(self.overrides & {"save", "restore"}) == 1:
            raise InvalidInputError(f"{self.name} needs both save and restore, or neither")
        self._memory(soil_class)

    def traits(self, soil: Soil) -> v1.SoilTraits:
        """Returns a soil's traits. The solver's options override the soil's attributes."""
        traits = {key: self._declared.get(key, getattr(soil, key)) for key in _TRAITS}
        if traits["partial_queries"] is None:
            # A soil that solves all wheels at once may keep a single clock for all of its ground.
            traits["partial_queries"] = "contacts" not in self.overrides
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

    def _memory(self, soil: Soil | type[Soil]) -> str:
        commits = "commit" in self.overrides
        memory: str | None = self._declared.get("memory", soil.memory)
        if memory is None:
            return "rollback" if commits else "forward_only"
        if memory not in _MEMORY:
            raise InvalidInputError(f"memory is {memory!r}; it must be one of {', '.join(_MEMORY)}")
        if commits and memory != "rollback":
            raise InvalidInputError(f"memory is {memory!r}, but a soil with commit is 'rollback'")
        return memory
