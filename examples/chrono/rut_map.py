"""The ruts of a soil that can only be asked for its height at one point at a time."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from rodasolo import Patch, Vec3

_TILE = 16  # Nodes along the side of a patch.

Tile = tuple[int, int]


class RutMap:
    """Tiles of the world's XY plane. A tile is read again only after something has touched it.

    Args:
        cell: m between nodes.
        offset: The height of the surface above the undisturbed one at a world x and y, in m.
    """

    def __init__(self, cell: float, offset: Callable[[float, float], float]) -> None:
        self._cell, self._offset = cell, offset
        self._patches: dict[Tile, Patch] = {}
        self._stale: set[Tile] = set()

    def mark_stale(self, center: Vec3, radius: float) -> None:
        """Marks the tiles within a radius of a point as changed."""
        columns, rows = (self._tiles(middle, radius + self._cell) for middle in center[:2])
        self._stale.update((i, j) for i in columns for j in rows)

    def patches(self) -> Iterator[Patch]:
        """Every tile that a wheel or a body has touched."""
        for i, j in self._stale:
            xs = [self._cell * (i * _TILE + column) for column in range(_TILE)]
            ys = [self._cell * (j * _TILE + row) for row in range(_TILE)]
            offsets = np.array([[self._offset(x, y) for x in xs] for y in ys])
            self._patches[i, j] = Patch(offsets, (xs[0], ys[0]), self._cell)
        self._stale.clear()
        return iter(self._patches.values())

    def _tiles(self, middle: float, half_extent: float) -> range:
        side = _TILE * self._cell
        return range(
            math.floor((middle - half_extent) / side), math.floor((middle + half_extent) / side) + 1
        )
