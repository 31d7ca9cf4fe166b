"""Turns a heightfield into the greyscale image that SCM reads its undisturbed surface from."""

import io
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rodasolo import Heightfield, InvalidInputError

MAX_NODES = 64_000_000  # SCM keeps 8 bytes for each node of a heightfield, so this is 512 MB.
_WHITE = 65535
_PIT_DEPTH = 1.0  # m below the lowest ground. SCM has no holes, so a pit stands for each.


@dataclass(frozen=True)
class HeightMap:
    """An image with one pixel for each node of SCM's grid."""

    png: bytes
    center: tuple[float, float]  # m, world frame; the middle pixel.
    size: tuple[float, float]  # m from the first pixel to the last.
    black: float  # m; the world z of a pixel of value 0.
    white: float  # m; the world z of a pixel of value 65535.


def make_height_map(terrain: Heightfield, cell: float) -> HeightMap:
    """Samples the server's own triangles at the multiples of `cell`.

    SCM repeats the edge of its image for ever, so the image has a border that lies in the pit.
    """
    (center_x, half_x), (center_y, half_y) = _span(terrain.x, cell), _span(terrain.y, cell)
    columns, rows = 2 * half_x + 1, 2 * half_y + 1
    if columns * rows > MAX_NODES:
        raise InvalidInputError(
            f"the heightfield needs {columns} × {rows} nodes of SCM at a cell of {cell:g} m, and "
            f"the limit is {MAX_NODES:,}; raise --cell, or give the heightfield a smaller window"
        )
    black = float(np.nanmin(terrain.heights)) - _PIT_DEPTH
    white = float(np.nanmax(terrain.heights))
    x = cell * np.arange(center_x - half_x, center_x + half_x + 1)
    pixels = np.empty((rows, columns), np.uint16)
    for row in range(rows):  # An image starts in the north.
        heights = np.nan_to_num(terrain.height(x, (center_y + half_y - row) * cell), nan=black)
        pixels[row] = np.rint((heights - black) / (white - black) * _WHITE)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG", compress_level=1)
    return HeightMap(
        png.getvalue(),
        center=(center_x * cell, center_y * cell),
        size=(2 * half_x * cell, 2 * half_y * cell),
        black=black,
        white=white,
    )


def _span(nodes: NDArray[np.float64], cell: float) -> tuple[int, int]:
    """The index of the middle node along one axis, and the number of nodes on each side of it."""
    first, last = math.floor(nodes[0] / cell) - 1, math.ceil(nodes[-1] / cell) + 1
    center = (first + last) // 2
    half = last - center
    # Chrono finds its last pixel as ceil(n * (1 / n) / (1 / n)), which for some n rounds to one
    # beyond the image.
    while 2 * half * (0.5 / half) / (0.5 / half) > 2 * half:
        half += 1
    return center, half
