"""Vectors and rotations. They are tuples, so they unpack and convert to NumPy arrays.

On three numbers, plain Python is several times faster than NumPy, which matters in a solver.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from rodasolo import v1
from rodasolo._errors import InvalidInputError

_new = tuple.__new__  # Bypasses NamedTuple's constructor, which costs more than the arithmetic.


class Vec3(NamedTuple):
    """A point or a vector, with +, -, and * and / by a number."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    @staticmethod
    def of(message: v1.Vec3) -> Vec3:
        """Converts a protobuf vector."""
        return _new(Vec3, (message.x, message.y, message.z))

    def __add__(self, other: Iterable[float]) -> Vec3:  # type: ignore[override]
        x, y, z = other
        return _new(Vec3, (self.x + x, self.y + y, self.z + z))

    def __radd__(self, other: Iterable[float]) -> Vec3:
        return self + other

    def __sub__(self, other: Iterable[float]) -> Vec3:
        x, y, z = other
        return _new(Vec3, (self.x - x, self.y - y, self.z - z))

    def __mul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return _new(Vec3, (self.x * factor, self.y * factor, self.z * factor))

    def __rmul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return _new(Vec3, (self.x * factor, self.y * factor, self.z * factor))

    def __truediv__(self, divisor: float) -> Vec3:
        return _new(Vec3, (self.x / divisor, self.y / divisor, self.z / divisor))

    def __neg__(self) -> Vec3:
        return self * -1.0

    def dot(self, other: Iterable[float]) -> float:
        """The scalar product."""
        (a, b, c), (x, y, z) = self, other
        return a * x + b * y + c * z

    def cross(self, other: Iterable[float]) -> Vec3:
        """The right-handed vector product."""
        (a, b, c), (x, y, z) = self, other
        return _new(Vec3, (b * z - c * y, c * x - a * z, a * y - b * x))

    def norm(self) -> float:
        """The length."""
        return math.hypot(self.x, self.y, self.z)


class Quaternion(NamedTuple):
    """A rotation from a body's axes to the world's. `a * b` rotates by b, then by a."""

    w: float = 1.0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    @staticmethod
    def of(message: v1.Quaternion) -> Quaternion:
        """Converts a protobuf quaternion."""
        return Quaternion(message.w, message.x, message.y, message.z)

    @staticmethod
    def about(rotation: Iterable[float]) -> Quaternion:
        """The rotation about a vector by its length in radians (the exponential map)."""
        vector = Vec3(*rotation)
        angle = vector.norm()
        scale = math.sin(angle / 2) / angle if angle else 0.0
        return Quaternion(math.cos(angle / 2), *(vector * scale))

    def __mul__(self, other: Quaternion) -> Quaternion:  # type: ignore[override]
        a, b = Vec3(*self[1:]), Vec3(*other[1:])
        return Quaternion(self.w * other.w - a.dot(b), *(self.w * b + other.w * a + a.cross(b)))

    def inverse(self) -> Quaternion:
        """The rotation from the world's axes to the body's."""
        return Quaternion(self.w, -self.x, -self.y, -self.z)

    def rotate(self, vector: Iterable[float]) -> Vec3:
        """Transforms a vector from the body's axes to the world's."""
        axis, start = Vec3(*self[1:]), Vec3(*vector)
        # v' = v + w t + u × t, with t = 2 u × v, where (w, u) is the quaternion.
        twice = 2 * axis.cross(start)
        return start + self.w * twice + axis.cross(twice)


VectorLike = Iterable[float] | v1.Vec3
QuaternionLike = Iterable[float] | v1.Quaternion


def _components(value: Iterable[float], names: str, field: str) -> dict[str, float]:
    try:
        return dict(zip(names, map(float, value), strict=True))
    except (TypeError, ValueError):
        raise InvalidInputError(
            f"{field} is {value!r}; it must be {len(names)} numbers: {', '.join(names)}"
        ) from None


def to_vec3_message(value: VectorLike | None, field: str) -> v1.Vec3 | None:
    """Converts three numbers to a message, and passes None through. Errors name `field`."""
    if value is None or isinstance(value, v1.Vec3):
        return value
    return v1.Vec3(**_components(value, "xyz", field))


def motion(
    position: VectorLike | None = None,
    orientation: QuaternionLike | None = None,
    linear_velocity: VectorLike | None = None,
    angular_velocity: VectorLike | None = None,
) -> v1.Motion:
    """Builds a body's state message, in the world frame: m, (w, x, y, z), m/s and rad/s."""
    if not (orientation is None or isinstance(orientation, v1.Quaternion)):
        orientation = v1.Quaternion(**_components(orientation, "wxyz", "orientation"))
    return v1.Motion(
        position=to_vec3_message(position, "position"),
        orientation=orientation,
        linear_velocity=to_vec3_message(linear_velocity, "linear_velocity"),
        angular_velocity=to_vec3_message(angular_velocity, "angular_velocity"),
    )
