"""A soil with memory: a bed of plastic columns that keeps its ruts, saves them and shows them.

    python ruts.py --listen HOST:PORT     for soil: {remote: {address: HOST:PORT}}
    python ruts.py --connect HOST:PORT    dials in to a server, for soil: {remote: {name: ruts}}

`contact` only reads the memory, and `commit` alone writes it. So the library can take an attempt
back, and a snapshot needs nothing but the ruts. The columns are upright: keep to gentle slopes.
"""

import argparse
import json
import math
import os
from collections.abc import Iterator, Sequence

import numpy as np

import rodasolo
from rodasolo import Contact, Patch, Wheel

CELL, TILE = 0.01, 32  # m between columns; columns along the side of a patch.
MODULUS = 1e6  # Pa/m, of fresh soil.
RELOADING = 10  # Compacted soil is this many times stiffer, and rebounds by 1 / RELOADING.
FRICTION = 0.6

Cell = tuple[int, int]


class Ruts(rodasolo.Soil):
    """One simulation's bed."""

    def __init__(self) -> None:
        self.floor: dict[Cell, float] = {}  # m below the undisturbed surface, where it is pressed.

    def contact(self, wheel: Wheel) -> Contact | None:
        """Each column under the rim pushes toward the hub, and friction acts on their sum."""
        load = resistance = 0.0
        for cell, depth, ahead, area in columns(wheel):
            # pressure = MODULUS · min(depth, RELOADING · (depth - floor)), and at least 0
            pressed = min(depth, RELOADING * (depth - self.floor.get(cell, 0)))
            force = MODULUS * max(pressed, 0) * area
            load += force
            resistance += force * ahead / math.sqrt(wheel.radius**2 - ahead**2)
        if not load:
            return None
        sliding = (
            wheel.rim_speed - wheel.hub_speed
        ) * wheel.heading - wheel.side_speed * wheel.side
        rolling = max(abs(wheel.rim_speed), abs(wheel.hub_speed), 0.002)
        shear = FRICTION * load * sliding / math.hypot(sliding.norm(), 0.2 * rolling)
        return Contact(
            force=load * wheel.normal - resistance * wheel.heading + shear,
            torque=(-wheel.radius * wheel.normal).cross(shear),
        )

    def commit(self, wheels: Sequence[Wheel]) -> None:
        """Keeps each column as deep as it was pressed, less its elastic rebound."""
        for wheel in wheels:
            for cell, depth, _, _ in columns(wheel):
                self.floor[cell] = max(self.floor.get(cell, 0), depth * (1 - 1 / RELOADING))

    def save(self) -> bytes:
        """Serializes the ruts. JSON round-trips a Python float exactly."""
        return json.dumps([[*cell, depth] for cell, depth in self.floor.items()]).encode()

    def restore(self, saved: bytes) -> None:
        """Reads what `save` wrote."""
        self.floor = {(i, j): depth for i, j, depth in json.loads(saved)}

    def deformation(self) -> Iterator[Patch]:
        """One patch for each tile that a wheel has touched."""
        tiles = {
            tile: np.zeros((TILE, TILE)) for tile in {(i // TILE, j // TILE) for i, j in self.floor}
        }
        for (i, j), depth in self.floor.items():
            tiles[i // TILE, j // TILE][j % TILE, i % TILE] = -depth
        for (i, j), offsets in tiles.items():
            yield Patch(offsets, corner=(i * TILE * CELL, j * TILE * CELL), cell=CELL)


def columns(wheel: Wheel) -> Iterator[tuple[Cell, float, float, float]]:
    """Yields each column under the rim: its cell, depth, m ahead of the hub, and m² covered."""
    sinkage, radius, edge = wheel.sinkage, wheel.radius, (wheel.width + CELL) / 2
    if sinkage <= 0:
        return
    half_length = math.sqrt(radius**2 - max(radius - sinkage, radius / 4) ** 2)
    x, y, _ = wheel.position - radius * wheel.normal
    half_extent = math.hypot(half_length, edge)
    for i in range(math.ceil((x - half_extent) / CELL), math.ceil((x + half_extent) / CELL)):
        for j in range(math.ceil((y - half_extent) / CELL), math.ceil((y + half_extent) / CELL)):
            offset = (i * CELL - x, j * CELL - y, 0)
            ahead, inside = wheel.heading.dot(offset), edge - abs(wheel.side.dot(offset))
            if abs(ahead) < half_length and inside > 0:
                depth = sinkage - radius + math.sqrt(radius**2 - ahead**2)
                yield (i, j), depth, ahead, CELL * min(inside, CELL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves a soil that keeps its ruts.")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--listen", metavar="HOST:PORT", help="by default, 127.0.0.1:50061")
    where.add_argument("--connect", metavar="HOST:PORT", help="a server to dial in to")
    parser.add_argument("--name", default=os.getenv("RODASOLO_NAME", "ruts"))
    rodasolo.serve_soil(Ruts, **vars(parser.parse_args()))
