"""Triangle meshes and convex shapes, each in its own frame, as NumPy arrays."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rodasolo import v1
from rodasolo._errors import InvalidInputError
from rodasolo._geometry import Vec3
from rodasolo._terrain import Array

# Segments around Z. The facets lie within 0.02% of a cylinder's radius, and 0.2% of a sphere's.
_CYLINDER_SEGMENTS, _SPHERE_SEGMENTS = 180, 72
_BOX_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
_BOX_FACES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles that share their corners. `vertices[triangles]` is `[triangle, corner, axis]`."""

    vertices: Array  # m, as `[vertex, axis]`.
    triangles: NDArray[np.intp]  # Three indices each, anticlockwise as seen from outside.

    @staticmethod
    def of(message: v1.Mesh) -> Mesh:
        """Converts a protobuf mesh, such as a wheel's. An absent one has no triangles."""
        vertices = np.array(message.vertices[:], float)
        triangles = np.array(message.triangles[:], np.intp)
        if vertices.size % 3 or triangles.size % 3:
            raise InvalidInputError("a mesh's vertices and triangles must each come in threes")
        if (last := triangles.max(initial=-1)) >= vertices.size // 3:
            raise InvalidInputError(
                f"a mesh's triangles name vertex {last}, but it has {vertices.size // 3} vertices"
            )
        return Mesh(vertices.reshape(-1, 3), triangles.reshape(-1, 3))


class Geometry:
    """A box, a sphere, a cylinder about Z or a convex hull, in its own frame.

    Points are arrays whose last axis is x, y and z.

    Attributes:
        kind: "box", "sphere", "cylinder" or "hull".
        message: Its dimensions, such as `message.box` or `message.cylinder.radius`.
    """

    def __init__(self, message: v1.Geometry) -> None:
        self.message = message
        self.kind: str = message.WhichOneof("kind") or ""
        # Every kind is the intersection of half-spaces, normal · p <= offset, and of a round part,
        # |round · p| <= radius. It is also its vertices' hull, swept by that round part.
        self._radius, self._round = 0.0, np.zeros(3)
        self._mesh: Mesh | None = None
        if self.kind == "sphere":
            self._radius, self._round = message.sphere, np.ones(3)
            self._vertices = np.zeros((1, 3))
            self._normals, self._offsets = np.zeros((0, 3)), np.zeros(0)
        elif self.kind == "cylinder":
            self._radius, self._round = message.cylinder.radius, np.array([1.0, 1.0, 0.0])
            self._normals = np.array([(0.0, 0.0, -1.0), (0.0, 0.0, 1.0)])
            self._offsets = np.full(2, message.cylinder.length / 2)
            self._vertices = self._normals * self._offsets[:, None]
        elif self.kind:
            self._mesh = _box(message.box) if self.kind == "box" else Mesh.of(message.hull)
            self._vertices = self._mesh.vertices
            self._normals, self._offsets = _face_planes(self._mesh)
        if not (self.kind and (self._radius > 0 or len(self._offsets))):
            raise InvalidInputError(
                "a geometry must be a box, sphere, cylinder or hull with a size"
            )

    def mesh(self) -> Mesh:
        """Its closed surface. A sphere or a cylinder is faceted, within 0.2% of its radius."""
        if self._mesh is None:
            if self.kind == "sphere":
                latitudes = np.linspace(-math.pi / 2, math.pi / 2, _SPHERE_SEGMENTS // 2 + 1)
                radii, heights = self._radius * np.array([np.cos(latitudes), np.sin(latitudes)])
                self._mesh = _revolve(radii, heights, _SPHERE_SEGMENTS)
            else:
                radii, heights = self._radius * np.array([0, 1, 1, 0]), self._vertices[:, 2]
                self._mesh = _revolve(radii, heights.repeat(2), _CYLINDER_SEGMENTS)
        return self._mesh

    def extent(self, directions: ArrayLike) -> Array:
        """Its support function: the m that it reaches from its origin along unit directions."""
        along = np.asarray(directions, float)
        rounding: Array = self._radius * np.linalg.norm(along * self._round, axis=-1)
        furthest: Array = (along @ self._vertices.T).max(axis=-1)
        return furthest + rounding

    def distance(self, points: ArrayLike) -> tuple[Array, Array]:
        """Each point's signed distance in m, negative inside, and the outward unit normal there.

        Beyond an edge or a corner, the distance is a lower bound.
        """
        at = np.asarray(points, float)
        distances, normals = self._furthest_plane(at @ self._normals.T - self._offsets)
        if self._radius:
            radial = at * self._round
            length = np.linalg.norm(radial, axis=-1, keepdims=True)
            outward = np.where(length > _TINY, radial / np.maximum(length, _TINY), (1.0, 0.0, 0.0))
            return _further(distances, normals, length[..., 0] - self._radius, outward)
        return distances, normals

    def raycast(self, origins: ArrayLike, direction: ArrayLike) -> tuple[Array, Array]:
        """Where parallel lines, origin + t · direction, enter it: each t, and the outward normal.

        t is negative if the entry is behind the origin. A miss has an infinite t and a zero normal.
        """
        at, along = np.asarray(origins, float), np.asarray(direction, float)
        if along.shape != (3,) or not along.any():
            raise InvalidInputError(f"direction is {direction!r}; it must be one nonzero vector")
        rates, room = self._normals @ along, self._offsets - at @ self._normals.T
        entering, leaving = rates < -_TINY, rates > _TINY
        crossings = room / np.where(entering | leaving, rates, 1)
        entry, normals = self._furthest_plane(np.where(entering, crossings, -np.inf))
        end = crossings.min(axis=-1, where=leaving, initial=np.inf)
        hits = (room >= 0).all(axis=-1, where=~(entering | leaving))
        if self._radius:
            radial, across = at * self._round, along * self._round
            rate = float(across @ across)
            middle = -(radial @ across) / max(rate, _TINY**2)  # The t nearest the centre.
            nearest = radial + middle[..., None] * across
            inside = self._radius**2 - (nearest**2).sum(axis=-1)
            hits &= inside >= 0
            if rate > _TINY**2:
                half = np.sqrt(np.maximum(inside, 0) / rate)
                outward = (nearest - half[..., None] * across) / self._radius
                entry, normals = _further(entry, normals, middle - half, outward)
                end = np.minimum(end, middle + half)
        hits &= entry <= end
        return np.where(hits, entry, np.inf), normals * hits[..., None]

    def _furthest_plane(self, values: Array) -> tuple[Array, Array]:
        """The largest of the values along the last axis, one for each plane, and that normal."""
        if not len(self._offsets):
            return np.full(values.shape[:-1], -np.inf), np.zeros((*values.shape[:-1], 3))
        return values.max(axis=-1), self._normals[values.argmax(axis=-1)]


def area_vectors(corners: Array) -> Array:
    """Each triangle's normal times its area. `corners` is `[triangle, corner, axis]`."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def _further(a: Array, a_normals: Array, b: Array, b_normals: Array) -> tuple[Array, Array]:
    return np.maximum(a, b), np.where((a > b)[..., None], a_normals, b_normals)


def _box(size: v1.Vec3) -> Mesh:
    return Mesh(_BOX_CORNERS * Vec3.of(size), _BOX_FACES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def _face_planes(mesh: Mesh) -> tuple[Array, Array]:
    """The unit normal and the offset of each flat face, however many triangles it has."""
    corners = mesh.vertices[mesh.triangles]
    vectors = area_vectors(corners)
    areas = np.linalg.norm(vectors, axis=1)
    solid = areas > _TINY * areas.max(initial=0)
    normals = vectors[solid] / areas[solid, None]
    normals = normals[np.unique(normals.round(9) + 0.0, axis=0, return_index=True)[1]]
    return normals, (normals @ mesh.vertices.T).max(axis=1, initial=-np.inf)


def _revolve(radii: Array, heights: Array, segments: int) -> Mesh:
    """Revolves a profile about Z. It must rise from a point on the axis to another."""
    angles = np.arange(segments) * (math.tau / segments)
    radius, z = radii[1:-1, None], heights[1:-1, None]
    rings = np.stack(np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), z), -1)
    vertices = np.vstack([(0, 0, heights[0]), rings.reshape(-1, 3), (0, 0, heights[-1])])
    # Each pole stands for a whole ring, so the triangles that use it twice are dropped.
    node = np.arange(len(radii) * segments).reshape(-1, segments) - (segments - 1)
    node = node.clip(0, len(vertices) - 1)
    after = np.roll(node, -1, axis=1)
    lower = np.stack([node[1:-1], after[1:-1], after[2:]], axis=-1)
    upper = np.stack([node[:-2], after[1:-1], node[1:-1]], axis=-1)
    return Mesh(vertices, np.vstack([lower, upper]).reshape(-1, 3))
