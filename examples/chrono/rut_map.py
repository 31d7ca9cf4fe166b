"""The ruts of a soil that can only be asked for its height at one point at a time."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from rodasolo import Patch, Wheel

_TILE = 16  # Nodes along the side of a patch.

Tile = tuple[int, int]


class RutMap:
    """Tiles of the world's XY plane. A tile is read again only after a wheel has touched it.

    Args:
        cell: m between nodes.
        offset: The height of the surface above the undisturbed one at a world x and y, in m.
    """

    def __init__(self, cell: float, offset: Callable[[float, float], float]) -> None:
        self._cell, self._offset = cell, offset
        self._patches: dict[Tile, Patch] = {}
        self._stale: set[Tile] = set()

    def mark_stale(self, wheel: Wheel) -> None:
        """Marks the tiles under a wheel as changed."""
        half_extent = math.hypot(wheel.radius, wheel.width / 2) + self._cell
        x, y, _ = wheel.position - wheel.radius * wheel.normal
        self._stale.update(
            (i, j) for i in self._tiles(x, half_extent) for j in self._tiles(y, half_extent)
        )

    def patches(self) -> Iterator[Patch]:
        """Every tile that a wheel has touched."""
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
