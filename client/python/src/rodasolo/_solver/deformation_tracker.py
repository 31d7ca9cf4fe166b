"""Finds which tiles of a soil's deformed surface have changed, so that only those are sent."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from rodasolo import v1
from rodasolo._chunks import CHUNK_BYTES
from rodasolo._patches import Particles, Patch, write_particles, write_patch

_TILE_NODES = 64  # Nodes along the side of the largest patch that is sent.
# Shared by all simulations, so that a version from before a reset is never valid after it.
_versions = itertools.count(1)

Corner = tuple[float, float]


class DeformationTracker:
    """The tiles of one surface, each with the version at which it last changed."""

    def __init__(self) -> None:
        self._tiles: dict[Corner, tuple[int, Patch]] = {}
        self._clouds: list[v1.ParticleCloud] = []
        self._version = 0
        self._oldest = next(_versions)  # A reader with an older version needs the whole surface.

    def update(self, items: Iterable[Patch | Particles]) -> None:
        """Records the current surface and particles."""
        clouds: list[v1.ParticleCloud] = []

        def patches() -> Iterator[Patch]:  # One at a time, since a soil may reuse its array.
            for each in items:
                if isinstance(each, Particles):
                    clouds.extend(write_particles(each))
                else:
                    yield each

        version, tiles = next(_versions), {}
        for tile in itertools.chain.from_iterable(map(_split, patches())):
            known = self._tiles.get(tile.corner)
            if known and _same(known[1], tile):
                tiles[tile.corner] = known
            elif known or tile.offsets.any():
                # Copy it, since the soil keeps writing to its own array.
                tiles[tile.corner] = version, Patch(tile.offsets.copy(), tile.corner, tile.cell)
        if self._tiles.keys() - tiles.keys():  # The protocol cannot remove a single patch.
            self._oldest = self._version = version
        elif any(changed == version for changed, _ in tiles.values()):
            self._version = version
        self._tiles, self._clouds = tiles, clouds

    def read(self, since: int) -> list[v1.GetDeformationResponse]:
        """Returns the response messages for a reader that has version `since`."""
        whole = not self._oldest <= since <= self._version
        mark = v1.DeformationMark(version=self._version)
        parts = [v1.GetDeformationResponse(mark=mark, whole=whole)]
        bytes_left = CHUNK_BYTES - 64
        for changed, tile in self._tiles.values():
            if whole or changed > since:
                # An upper bound, including the grid's description.
                size = tile.offsets.nbytes + 128
                if size > bytes_left:
                    parts.append(v1.GetDeformationResponse())
                    bytes_left = CHUNK_BYTES
                parts[-1].patches.append(write_patch(tile))
                bytes_left -= size
        for cloud in self._clouds:
            size = cloud.ByteSize() + 8
            if size > bytes_left:
                parts.append(v1.GetDeformationResponse())
                bytes_left = CHUNK_BYTES
            parts[-1].particles.append(cloud)
            bytes_left -= size
        return parts


def _same(a: Patch, b: Patch) -> bool:
    return a.cell == b.cell and np.array_equal(a.offsets, b.offsets)


def _split(patch: Patch) -> Iterator[Patch]:
    (x, y), (dx, dy), (rows, columns) = patch.corner, patch.cell, patch.offsets.shape
    for top, bottom in _spans(rows):
        for left, right in _spans(columns):
            offsets = patch.offsets[top:bottom, left:right]
            yield Patch(offsets, (x + left * dx, y + top * dy), patch.cell)


def _spans(nodes: int) -> Iterable[tuple[int, int]]:
    # A grid needs two nodes along each axis, so a single last node joins the previous tile.
    return itertools.pairwise([*range(0, nodes - 1, _TILE_NODES), nodes])
