"""A body of a query, joined to its shape from the set-up."""

from __future__ import annotations

import functools
import math

import numpy as np
from numpy.typing import ArrayLike

from rodasolo import v1
from rodasolo._geometry import Quaternion, Vec3
from rodasolo._shapes import Geometry
from rodasolo._solver.contact_surface import (
    ContactSurface,
    clip_facets,
    facets_of,
    no_surface,
    spherical_cap,
)
from rodasolo._solver.wheel import Contact
from rodasolo._terrain import Array, Heightfield, Plane

_UP = Vec3(0.0, 0.0, 1.0)


class ColliderModel:
    """What stays the same about a body throughout a simulation."""

    def __init__(self, shape: v1.ColliderShape, terrain: Heightfield | Plane | None) -> None:
        self.shape = shape
        self.geometry = Geometry(shape.geometry)
        self.heightfield = terrain if isinstance(terrain, Heightfield) else None

    @functools.cached_property
    def facets(self) -> Array:
        """Its triangles, made small enough to follow the terrain."""
        grid = self.heightfield
        cell = min(grid.x[1] - grid.x[0], grid.y[1] - grid.y[0]) if grid else math.inf
        return facets_of(self.geometry, cell)


class Collider:
    """A body other than a wheel at the start of a step: a belly, a blade, a belt or a loose rock.

    Vectors are in world axes. Points are arrays whose last axis is x, y and z.

    Attributes:
        id: The same in every query of a simulation. Bodies and wheels are numbered separately.
        name: "rover/collider", or a loose body's name.
        shape: Its message from the set-up, with `friction`, `link`, `is_belt`, `grousers` and
            `is_loose`.
        geometry: Its shape, in its own frame.
        position: m; the origin of that frame.
        orientation: The rotation from that frame to the world's.
        linear_velocity: m/s of that origin.
        angular_velocity: rad/s.
        belt_speed: m/s at which a track's belt runs around it; positive drives forward.
        sinkage: m of its deepest point below the undisturbed surface. It is negative across a gap,
            and minus infinity with no ground in reach.
        axle: Its Y.
        normal: Unit vector out of the ground, under its deepest point.
        heading: axle × normal.
        side: normal × heading.
        state: Its full message, which has fields such as `carried_mass` and `applied`.
        query: The query that it came in, with its `dt`, `step` and `simulation`.
    """

    def __init__(
        self, state: v1.BodyState, model: ColliderModel, query: v1.QueryWheelContactRequest
    ) -> None:
        self.state, self.query, self._model = state, query, model
        self.id, self.name = state.id, model.shape.name
        self.shape, self.geometry = model.shape, model.geometry
        self.position = Vec3.of(state.position)
        rotation = Quaternion.of(state.orientation)
        length = math.hypot(*rotation)  # An absent rotation is all zeros.
        self.orientation = Quaternion(*(x / length for x in rotation)) if length else Quaternion()
        self.linear_velocity = Vec3.of(state.linear_velocity)
        self.angular_velocity = Vec3.of(state.angular_velocity)
        self.belt_speed = state.belt_speed

        ground = state.ground
        self.axle = self.orientation.rotate((0, 1, 0))
        self.normal = normal = Vec3.of(ground.normal) if ground.HasField("normal") else _UP
        heading = self.axle.cross(normal)
        if heading.norm() <= 1e-9:  # Its Y is along the normal, so any heading will do.
            heading = normal.cross((1, 0, 0) if abs(normal.x) < 0.9 else (0, 1, 0))
        self.heading = heading / heading.norm()
        self.side = normal.cross(self.heading)

        self.sinkage = -math.inf
        if ground.HasField("gap"):
            self.sinkage = -ground.gap
        elif state.HasField("ground"):
            self.sinkage = self._reach() - (self.position - Vec3.of(ground.point)).dot(normal)

    def contact_surface(self) -> ContactSurface:
        """Its surface below the undisturbed terrain, as points over which to integrate a stress."""
        if not self.sinkage > 0:
            return no_surface()
        origin = np.array(self.position)
        if self.geometry.kind == "sphere":
            axes = np.array([self.heading, self.side, self.normal])
            return spherical_cap(origin, self.geometry.message.sphere, self.sinkage, axes)
        arms = self._model.facets @ self._axes
        facets = origin + arms
        if grid := self._model.heightfield:
            depths = (grid.height(facets[..., 0], facets[..., 1]) - facets[..., 2]) * self.normal.z
        else:
            depths = self.sinkage - self._reach() - arms @ np.array(self.normal)
        return clip_facets(facets, depths)

    def surface_velocity(self, points: ArrayLike, normals: ArrayLike | None = None) -> Array:
        """The velocity of its surface at some points, in m/s, including that of a belt.

        Args:
            points: In m.
            normals: Unit vectors out of the soil, which give a belt's direction. None: `normal`.
        """
        arms = np.asarray(points, float) - self.position
        velocity: Array = arms @ _cross_matrix(self.angular_velocity) + self.linear_velocity
        if self.belt_speed:
            inward = np.asarray(self.normal if normals is None else normals, float)
            velocity -= self.belt_speed * inward @ _cross_matrix(self.axle)
        return velocity

    def resultant(self, points: ArrayLike, forces: ArrayLike) -> Contact | None:
        """Sums forces in N, one at each point, to one contact. None if they are all zero."""
        at, loads = np.asarray(points, float), np.asarray(forces, float)
        if at.shape != loads.shape or at.shape[-1:] != (3,):
            raise ValueError(
                f"the points have the shape {at.shape} and the forces {loads.shape}; "
                "both must be (n, 3)"
            )
        if not loads.any():
            return None
        loads = loads.reshape(-1, 3)
        sums = (at.reshape(-1, 3) - self.position).T @ loads  # Σ arm[i] force[j].
        torque = sums[1, 2] - sums[2, 1], sums[2, 0] - sums[0, 2], sums[0, 1] - sums[1, 0]
        return Contact(Vec3(*loads.sum(axis=0).tolist()), torque=Vec3(*map(float, torque)))

    def bounds(self) -> tuple[Array, Array]:
        """The lowest and the highest corner of its axis-aligned bounding box, in m."""
        origin, axes = np.array(self.position), self._axes.T
        return origin - self.geometry.extent(-axes), origin + self.geometry.extent(axes)

    def distance(self, points: ArrayLike) -> tuple[Array, Array]:
        """As `Geometry.distance`, in the world frame."""
        distances, normals = self.geometry.distance(self._to_local(points))
        return distances, normals @ self._axes

    def raycast(self, origins: ArrayLike, direction: ArrayLike) -> tuple[Array, Array]:
        """As `Geometry.raycast`, in the world frame."""
        along = np.asarray(direction, float) @ self._axes.T
        distances, normals = self.geometry.raycast(self._to_local(origins), along)
        return distances, normals @ self._axes

    @functools.cached_property
    def _axes(self) -> Array:
        """Its X, Y and Z as rows, so that `local @ axes` is in world axes."""
        forward = self.orientation.rotate((1, 0, 0))
        return np.array([forward, self.axle, forward.cross(self.axle)])

    def _to_local(self, points: ArrayLike) -> Array:
        local: Array = (np.asarray(points, float) - self.position) @ self._axes.T
        return local

    def _reach(self) -> float:
        """The distance from its origin to its deepest point, along the ground's normal."""
        return float(self.geometry.extent(-self._axes @ np.array(self.normal)))


def _cross_matrix(vector: Vec3) -> Array:
    """The matrix for which `row @ matrix` is vector × row."""
    x, y, z = vector
    return np.array([(0, z, -y), (-z, 0, x), (y, -x, 0)], float)
