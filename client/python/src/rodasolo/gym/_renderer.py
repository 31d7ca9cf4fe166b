"""Renders an episode from above, with north up."""

import cmath
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from rodasolo import v1
from rodasolo._client.simulation import Simulation
from rodasolo._geometry import Quaternion
from rodasolo._shapes import Geometry

_SIDE = 400  # Pixels.
_MARGIN = 2.0  # m around the start and the goal.
_GROUND, _VOID, _ROCK = (205, 170, 130), (25, 25, 30), (95, 85, 80)
_GOAL, _PATH, _ROVER, _NOSE = (30, 140, 70), (255, 255, 255), (30, 70, 160), (255, 210, 60)

Pixel = tuple[float, float]  # Column and row.


class Renderer:
    """The image of one episode. Points are complex numbers x + yj, in m.

    Attributes:
        path: The positions that the rover has passed, as (x, y).
    """

    def __init__(
        self, simulation: Simulation, start: NDArray[np.float64], goal_offset: complex
    ) -> None:
        self.path = [start]
        self._simulation = simulation
        self._goal = complex(*start) + goal_offset
        self._center = complex(*start) + goal_offset / 2
        self._scale = (abs(goal_offset) + 2 * _MARGIN) / _SIDE  # m per pixel.
        self._background: Image.Image | None = None  # Made lazily: most episodes are never drawn.
        self._loose: list[v1.BodyShape] = []

    def draw(self, heading: float, goal_radius: float) -> NDArray[np.uint8]:
        """Returns the terrain, the goal, the path and the rover, as `[row, column, RGB]`."""
        path = [complex(*position) for position in self.path]
        while abs(path[-1] - self._center) > self._scale * _SIDE / 2:  # Zoom out to show the rover.
            self._scale, self._background = 1.5 * self._scale, None
        if self._background is None:
            self._background = self._draw_background()

        image = self._background.copy()
        canvas = ImageDraw.Draw(image)
        if self._loose:
            for body, now in zip(self._loose, self._simulation.state().bodies, strict=True):
                self._draw_body(canvas, body, now.motion)
        canvas.ellipse(self._circle(self._goal, goal_radius), outline=_GOAL, width=3)
        canvas.line(self._pixels(path), _PATH)
        self._draw_rover(canvas, path[-1], heading)
        return np.array(image)

    def _draw_background(self) -> Image.Image:
        offsets = self._scale * (np.arange(_SIDE) - (_SIDE - 1) / 2)
        x, y = np.meshgrid(self._center.real + offsets, self._center.imag - offsets)
        southward, eastward = np.gradient(self._simulation.terrain().height(x, y), self._scale)
        # Hill shading, lit from the north-west.
        light = np.clip(0.9 + 0.7 * (southward + eastward), 0.3, 1.2)[..., None]
        image = Image.fromarray(np.where(np.isnan(light), _VOID, light * _GROUND).astype(np.uint8))

        canvas = ImageDraw.Draw(image)
        bodies = self._simulation.scene().bodies
        self._loose = [body for body in bodies if body.loose]
        for body in bodies:
            if not (body.sensor or body.loose):
                self._draw_body(canvas, body, body.motion)
        return image

    def _draw_body(self, canvas: ImageDraw.ImageDraw, body: v1.BodyShape, at: v1.Motion) -> None:
        center = complex(at.position.x, at.position.y)
        if body.sphere:
            canvas.ellipse(self._circle(center, body.sphere), _ROCK)
        elif body.HasField("box") or body.HasField("cylinder"):
            shape = {"box": body.box} if body.HasField("box") else {"cylinder": body.cylinder}
            mesh = Geometry(v1.Geometry(**shape)).mesh()
            x, y, z = map(Quaternion.of(at.orientation).rotate, np.eye(3))
            seen = center + mesh.vertices @ [complex(axis.x, axis.y) for axis in (x, y, z)]
            for corners in seen[mesh.triangles].tolist():
                canvas.polygon(self._pixels(corners), _ROCK)

    def _draw_rover(self, canvas: ImageDraw.ImageDraw, position: complex, heading: float) -> None:
        assert self._simulation.scenario is not None
        rover = self._simulation.scenario.rovers[0]
        center = rover.chassis.center_of_mass
        radius = max((wheel.radius for wheel in rover.wheels), default=rover.chassis.size.x / 2)
        hubs_x = [wheel.position.x - center.x for wheel in rover.wheels] or [0.0]
        half_width = max([radius, *(abs(wheel.position.y - center.y) for wheel in rover.wheels)])
        front_left = complex(max(hubs_x) + radius, half_width)
        for rear, color in [(min(hubs_x) - radius, _ROVER), (max(hubs_x), _NOSE)]:
            rear_right = complex(rear, -half_width)
            canvas.polygon(self._rectangle(position, heading, rear_right, front_left), color)

    def _pixels(self, points: Iterable[complex]) -> list[Pixel]:
        offsets = ((point - self._center) / self._scale for point in points)
        return [(_SIDE / 2 + offset.real, _SIDE / 2 - offset.imag) for offset in offsets]

    def _circle(self, center: complex, radius: float) -> list[Pixel]:
        """Returns the top left and bottom right corners of a circle's bounding box."""
        return self._pixels([center + radius * (-1 + 1j), center + radius * (1 - 1j)])

    def _rectangle(self, origin: complex, yaw: float, low: complex, high: complex) -> list[Pixel]:
        """Returns the corners of the rectangle from `low` to `high` in a body's own frame."""
        corners = low, complex(high.real, low.imag), high, complex(low.real, high.imag)
        return self._pixels(origin + cmath.rect(1, yaw) * corner for corner in corners)
