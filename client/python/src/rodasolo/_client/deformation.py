"""How a soil has changed the terrain's surface. It is for display, and plays no part in a step."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rodasolo import v1
from rodasolo._client.rpc import Connection
from rodasolo._patches import Particles, Patch, read_particles, read_patch
from rodasolo._terrain import Array, Heightfield, Plane


class Deformation:
    """From `Simulation.deformation` or `Body.deformation`: ruts and berms, as of that call.

    Attributes:
        patches: By corner. Ground that none covers is undisturbed.
        changed: The corners of those that the last update brought.
        particles: All that the soil shows now; none, unless it is made of them.
    """

    def __init__(
        self, connection: Connection, simulation: str, terrain: Callable[[], Heightfield | Plane]
    ) -> None:
        self.patches: dict[tuple[float, float], Patch] = {}
        self.changed: list[tuple[float, float]] = []
        self.particles = Particles((), ())
        self._connection, self._simulation = connection, simulation
        self._mark: v1.DeformationMark | None = None
        self._read_terrain = terrain
        self._terrain: Heightfield | Plane | None = None

    def offset(self, x: ArrayLike, y: ArrayLike) -> Array:
        """How far the surface has risen under points, in m: negative in a rut, 0 if untouched."""
        xs, ys = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        # With the points sorted by x, each patch examines only its own strip of them.
        order = np.argsort(xs, axis=None)
        east, north, offsets = xs.ravel()[order], ys.ravel()[order], np.zeros(xs.size)
        for patch in self.patches.values():
            (rows, columns), (dx, dy) = patch.offsets.shape, patch.cell
            west, south = patch.corner[0] - dx / 2, patch.corner[1] - dy / 2
            # Rounding must not open a crack between two patches.
            first, end = np.searchsorted(east, [west - 1e-6 * dx, west + columns * dx])
            up = (north[first:end] - south) / dy
            inside = np.flatnonzero((up >= -1e-6) & (up < rows))
            across = np.minimum((east[first + inside] - west) / dx, columns - 1)
            nodes = up[inside].astype(np.intp), across.astype(np.intp)
            offsets[order[first + inside]] = patch.offsets[nodes]
        return offsets.reshape(xs.shape)

    def height(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The world z of the deformed surface under points, in m."""
        if self._terrain is None:
            self._terrain = self._read_terrain()
        return self._terrain.height(x, y) + self.offset(x, y)

    def _update(self) -> Deformation:
        """Fetches the changes. If the call fails, the object is unchanged."""
        request = v1.GetDeformationRequest(simulation=self._simulation, since=self._mark)
        parts = list(self._connection.stream(self._connection.contacts.GetDeformation, request))
        updated = [read_patch(patch) for part in parts for patch in part.patches]
        self.particles = read_particles([cloud for part in parts for cloud in part.particles])
        if parts[0].whole:
            self.patches.clear()
        self.patches.update((patch.corner, patch) for patch in updated)
        self.changed = [patch.corner for patch in updated]
        self._mark = v1.DeformationMark(epoch=parts[0].mark.epoch, version=parts[0].mark.version)
        return self
