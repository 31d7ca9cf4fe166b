"""A soil's display data (surface patches and particles), and their protobuf messages."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from rodasolo import v1
from rodasolo._errors import InvalidInputError
from rodasolo._geometry import Vec3
from rodasolo._terrain import Array, unpack_last_field

_MAX_CLOUD_PARTICLES = 60_000  # At 16 bytes a particle, a cloud is under 1 MiB.


class Patch:
    """A rectangle of deformed surface. Each node stands for the cell around it.

    Attributes:
        offsets: m above the undisturbed surface, negative in a rut; `offsets[j, i]` is `i` cells
            along +x from the corner, and `j` along +y. It is at least 2 × 2.
        corner: m, world frame; the first node's x and y.
        cell: m between nodes, along x and y. One number gives both.
    """

    def __init__(
        self, offsets: ArrayLike, corner: Sequence[float], cell: float | Sequence[float]
    ) -> None:
        self.offsets = np.asarray(offsets, np.float32)
        self.corner = float(corner[0]), float(corner[1])
        dx, dy = np.broadcast_to(cell, 2)
        self.cell = float(dx), float(dy)
        if self.offsets.ndim != 2 or min(self.offsets.shape) < 2:
            shape = self.offsets.shape
            raise InvalidInputError(f"a patch's offsets have shape {shape}; give at least 2 × 2")
        if not (dx > 0 and dy > 0 and math.isfinite(dx + dy + sum(self.corner))):
            raise InvalidInputError(
                f"a patch has corner {corner} and cell {cell}; both must be finite, and the cell "
                "above 0 (metres)"
            )
        if not np.isfinite(self.offsets).all():
            raise InvalidInputError(f"the patch at {corner} has an offset that is not finite")


class Particles:
    """Grains of a soil. Those that are buried may be left out.

    Attributes:
        positions: m, world frame; a row of x, y and z for each.
        diameters: m, for each. One number gives them all.
        speeds: m/s, for each; or None.
    """

    def __init__(
        self, positions: ArrayLike, diameters: ArrayLike, *, speeds: ArrayLike | None = None
    ) -> None:
        self.positions: Array = np.asarray(positions, float)
        if not self.positions.size:
            self.positions = np.empty((0, 3))
        if self.positions.shape[1:] != (3,) or not np.isfinite(self.positions).all():
            raise InvalidInputError(
                f"particles' positions have shape {self.positions.shape}; give a row of three "
                "finite numbers for each"
            )
        self.diameters = self._per_particle("diameters", diameters)
        self.speeds = None if speeds is None else self._per_particle("speeds", speeds)
        if not (self.diameters > 0).all():
            raise InvalidInputError("particles' diameters must be above 0 (metres)")

    def __len__(self) -> int:
        return len(self.positions)

    def _per_particle(self, name: str, given: ArrayLike) -> Array:
        values = np.asarray(given, float)
        if values.shape not in ((), (len(self),)) or not np.isfinite(values).all():
            raise InvalidInputError(
                f"{len(self)} particles have {name} of shape {values.shape}; give one finite "
                "number, or one for each"
            )
        return np.full(len(self), values)


def read_patch(message: v1.SurfacePatch) -> Patch:
    """Converts a patch from its protobuf message."""
    grid = message.grid
    offsets = unpack_last_field(message, message.offsets, "<f4").reshape(grid.rows, grid.columns)
    return Patch(offsets, (grid.corner.x, grid.corner.y), (grid.cell.x, grid.cell.y))


def write_patch(patch: Patch) -> v1.SurfacePatch:
    """Converts a patch to its protobuf message."""
    (rows, columns), (x, y), (dx, dy) = patch.offsets.shape, patch.corner, patch.cell
    cell, corner = v1.Vec2(x=dx, y=dy), v1.Vec2(x=x, y=y)
    grid = v1.Grid(columns=columns, rows=rows, cell=cell, corner=corner)
    return v1.SurfacePatch(grid=grid, offsets=patch.offsets.ravel().tolist())


def read_particles(clouds: Sequence[v1.ParticleCloud]) -> Particles:
    """Merges particle clouds. The result has speeds only if every cloud does."""
    if not (clouds := [cloud for cloud in clouds if cloud.positions]):
        return Particles((), ())
    positions = [
        np.array(cloud.positions, float).reshape(-1, 3) + np.array(Vec3.of(cloud.origin))
        for cloud in clouds
    ]
    diameters = np.repeat([cloud.diameter for cloud in clouds], list(map(len, positions)))
    speeds = [np.array(cloud.speeds, float) for cloud in clouds]
    has_speeds = all(map(len, speeds))
    return Particles(
        np.concatenate(positions), diameters, speeds=np.concatenate(speeds) if has_speeds else None
    )


def write_particles(particles: Particles) -> Iterator[v1.ParticleCloud]:
    """Yields clouds of one diameter each, small enough for a message."""
    order = np.argsort(particles.diameters, kind="stable")
    for same_diameter in np.split(order, np.flatnonzero(np.diff(particles.diameters[order])) + 1):
        for start in range(0, len(same_diameter), _MAX_CLOUD_PARTICLES):
            indices = same_diameter[start : start + _MAX_CLOUD_PARTICLES]
            x, y, z = origin = particles.positions[indices[0]]
            yield v1.ParticleCloud(
                diameter=particles.diameters[indices[0]],
                origin=v1.Vec3(x=x, y=y, z=z),
                positions=(particles.positions[indices] - origin).ravel().tolist(),
                speeds=None if particles.speeds is None else particles.speeds[indices].tolist(),
            )
