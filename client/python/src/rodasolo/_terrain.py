"""The undisturbed terrain surface, as NumPy arrays."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
from google.protobuf.message import Message
from numpy.typing import ArrayLike, NDArray

from rodasolo import v1
from rodasolo._errors import RodasoloError
from rodasolo._geometry import Vec3

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Plane:
    """An infinite plane, in the world frame."""

    point: Vec3  # m; a point on it.
    normal: Vec3  # Unit vector out of the ground.

    def height(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The world z under points, in m."""
        (px, py, pz), (nx, ny, nz) = self.point, self.normal
        rise: Array = nx * (px - np.asarray(x, float)) + ny * (py - np.asarray(y, float))
        return pz + rise / nz


@dataclass(frozen=True, eq=False)
class Heightfield:
    """A grid of heights, in the world frame: `heights[j, i]` is at `x[i]`, `y[j]`."""

    heights: Array  # m; NaN marks a hole.
    x: Array  # m, rising.
    y: Array  # m, rising.

    def height(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The world z under points, in m, on the server's own triangles. NaN off the grid."""
        (i, u), (j, v) = _locate(self.x, x), _locate(self.y, y)
        first, last = self.heights[j, i], self.heights[j + 1, i + 1]
        middle = np.where(u >= v, self.heights[j, i + 1], self.heights[j + 1, i])
        height: Array = first + np.maximum(u, v) * (middle - first)
        return height + np.minimum(u, v) * (last - middle)


def _locate(nodes: Array, at: ArrayLike) -> tuple[NDArray[np.intp], Array]:
    """Returns the cell that holds each coordinate, and the fraction of the way across it."""
    index = np.interp(np.asarray(at, float), nodes, np.arange(len(nodes)), np.nan, np.nan)
    cell = np.minimum(np.nan_to_num(index).astype(np.intp), len(nodes) - 2)
    return cell, index - cell


def unpack_last_field(message: Message, numbers: Sized, dtype: str) -> NDArray[Any]:
    """Returns a read-only array of a message's last field, which must be packed numbers.

    Viewing the serialized bytes is far faster than reading the repeated field item by item.
    """
    message.DiscardUnknownFields()
    data = message.SerializeToString()
    return np.frombuffer(data, dtype, offset=len(data) - len(numbers) * np.dtype(dtype).itemsize)


def read_surface(surface: v1.Surface, chunks: Iterable[v1.HeightChunk]) -> Heightfield | Plane:
    """Assembles a surface from its message and the height chunks that follow it."""
    if not surface.HasField("grid"):
        return Plane(Vec3.of(surface.plane.point), Vec3.of(surface.plane.normal))
    grid = surface.grid
    data = bytearray()  # Grows with the data received, since the grid's declared size is untrusted.
    for chunk in chunks:
        data += unpack_last_field(chunk, chunk.heights, "<f8").data
    heights = np.frombuffer(data, "<f8")
    if heights.size != grid.rows * grid.columns:
        raise RodasoloError(
            f"a grid of {grid.columns} × {grid.rows} nodes came with {heights.size} heights"
        )
    return Heightfield(
        heights.reshape(grid.rows, grid.columns),
        x=grid.corner.x + grid.cell.x * np.arange(grid.columns, dtype=float),
        y=grid.corner.y + grid.cell.y * np.arange(grid.rows, dtype=float),
    )
