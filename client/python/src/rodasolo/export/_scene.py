"""The shapes that Foxglove's 3D panel draws. Each is fixed in a frame, and moves with it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from foxglove_schemas_protobuf.Color_pb2 import Color
from foxglove_schemas_protobuf.LinePrimitive_pb2 import LinePrimitive
from foxglove_schemas_protobuf.Point3_pb2 import Point3
from foxglove_schemas_protobuf.SceneEntity_pb2 import SceneEntity
from foxglove_schemas_protobuf.SceneUpdate_pb2 import SceneUpdate

from rodasolo import v1
from rodasolo._client.recording_file import RecordingFile
from rodasolo._geometry import Quaternion, Vec3
from rodasolo._terrain import Array, Heightfield, Plane
from rodasolo.export._frames import (
    WORLD,
    body_frame,
    link_frame,
    link_origin,
    pose,
    vector,
    wheel_frame,
)
from rodasolo.export._hull import hull_triangles

_MAX_NODES = 512  # Along a side of the terrain.
_MARGIN = 10.0  # m of ground around the paths, where not all of it is drawn.
_GROUND = Color(r=0.71, g=0.53, b=0.37, a=1)
_ROCK = Color(r=0.45, g=0.42, b=0.4, a=1)
_SENSOR = Color(r=0.2, g=0.8, b=0.4, a=0.3)
_CHASSIS = Color(r=0.88, g=0.89, b=0.92, a=1)
_COLLIDER = Color(r=0.62, g=0.66, b=0.72, a=1)
_TYRE = Color(r=0.2, g=0.21, b=0.24, a=1)
_STRUT = Color(r=0.95, g=0.6, b=0.1, a=1)
_PATH = Color(r=0.1, g=0.45, b=0.95, a=1)
_ORIGIN = Vec3()


def terrain_scene(source: RecordingFile, paths: Array) -> SceneUpdate:
    """The surface and its bodies. `paths` is `[moment, rover, axis]`."""
    scene = SceneUpdate()
    low, high = paths.min(axis=(0, 1))[:2] - _MARGIN, paths.max(axis=(0, 1))[:2] + _MARGIN
    _add_surface(_entity(scene, "surface", WORLD), _grid(source.terrain, low, high))
    for index, body in enumerate(source.bodies):
        entity = _entity(scene, f"bodies/{index}", frame := body_frame(index, body))
        start = Vec3.of(body.motion.position), Quaternion.of(body.motion.orientation)
        style: dict[str, Any] = {
            "pose": pose(*start) if frame == WORLD else pose(_ORIGIN),
            "color": _SENSOR if body.sensor else _ROCK,
        }
        if body.HasField("half_box"):
            entity.cubes.add(size=vector(2 * Vec3.of(body.half_box)), **style)
        elif body.HasField("sphere"):
            entity.spheres.add(size=vector(2 * body.sphere * Vec3(1, 1, 1)), **style)
        elif body.HasField("cylinder"):
            _add_cylinder(entity, body.cylinder.radius, body.cylinder.length, **style)
        else:
            corners = source.meshes[body.mesh].reshape(-1, 3)
            entity.triangles.add(points=_points(corners.tolist()), **style)
    return scene


def rovers_scene(scenario: v1.Scenario) -> SceneUpdate:
    """Each chassis's box, a strut from each joint to what it carries, colliders and wheels."""
    scene = SceneUpdate()
    for rover in scenario.rovers:
        parts: list[v1.Link | v1.Wheel] = [*rover.links, *rover.wheels]
        colliders = {"": rover.chassis.colliders} | {
            each.name: each.colliders for each in rover.links
        }
        for link, shapes in colliders.items():
            entity = _entity(scene, frame := link_frame(rover, link), frame)
            origin = link_origin(rover, link)
            if not link and not _is_only_bounds(rover):
                center = Vec3.of(rover.chassis.box_center) - origin
                size = vector(Vec3.of(rover.chassis.size))
                entity.cubes.add(pose=pose(center), size=size, color=_CHASSIS)
            for collider in shapes:
                _add_collider(entity, collider, _ORIGIN if link else -origin)
            ends = [Vec3.of(part.position) - origin for part in parts if part.parent == link]
            _add_lines(entity, [(_ORIGIN, end) for end in ends], _STRUT)
        for wheel in rover.wheels:
            entity = _entity(scene, frame := wheel_frame(rover, wheel.name), frame)
            along_y = pose(_ORIGIN, Quaternion.about((math.pi / 2, 0, 0)))
            _add_cylinder(entity, wheel.radius, wheel.width, pose=along_y, color=_TYRE)
            side = 0.51 * wheel.width
            spokes = [((0, y, 0), (wheel.radius, y, 0)) for y in (-side, side)]  # They show spin.
            _add_lines(entity, spokes, _CHASSIS)
    return scene


def paths_scene(scenario: v1.Scenario, paths: Array, jumps: Sequence[bool]) -> SceneUpdate:
    """The whole path of each rover's centre of mass, broken at each jump."""
    scene = SceneUpdate()
    for index, rover in enumerate(scenario.rovers):
        entity = _entity(scene, rover.name, WORLD)
        for segment in np.split(paths[:, index], np.flatnonzero(jumps)):
            if len(segment) > 1:
                _add_lines(entity, [segment.tolist()], _PATH, LinePrimitive.LINE_STRIP)
    return scene


def _is_only_bounds(rover: v1.Rover) -> bool:
    """Whether the chassis's box touches nothing, and would only hide the chassis's colliders."""
    chassis = rover.chassis
    return chassis.HasField("collides") and not chassis.collides and len(chassis.colliders) > 0


def _entity(scene: SceneUpdate, name: str, frame: str) -> SceneEntity:
    return scene.entities.add(id=name, frame_id=frame, frame_locked=True)


def _points(points: Iterable[Sequence[float]]) -> list[Point3]:
    return [Point3(x=x, y=y, z=z) for x, y, z in points]


def _add_cylinder(entity: SceneEntity, radius: float, length: float, **style: Any) -> None:
    """Adds a cylinder about the Z of its pose."""
    size = vector(Vec3(2 * radius, 2 * radius, length))
    entity.cylinders.add(size=size, bottom_scale=1, top_scale=1, **style)


def _add_collider(entity: SceneEntity, collider: v1.Collider, origin: Vec3) -> None:
    """Adds a collider whose position is measured from `origin`, in the entity's frame."""
    x, y, z = map(Quaternion.about, np.diag(np.radians(Vec3.of(collider.rotation_deg))))
    place = pose(origin + Vec3.of(collider.position), z * y * x)
    style: dict[str, Any] = {"pose": place, "color": _COLLIDER}
    if collider.HasField("box"):
        entity.cubes.add(size=vector(Vec3.of(collider.box)), **style)
    elif collider.HasField("sphere"):
        entity.spheres.add(size=vector(2 * collider.sphere * Vec3(1, 1, 1)), **style)
    elif collider.HasField("cylinder"):
        _add_cylinder(entity, collider.cylinder.radius, collider.cylinder.length, **style)
    else:
        vertices = np.reshape(collider.hull.vertices[:], (-1, 3))
        if indices := hull_triangles(vertices).ravel().tolist():
            entity.triangles.add(points=_points(vertices.tolist()), indices=indices, **style)


def _add_lines(
    entity: SceneEntity,
    lines: Iterable[Iterable[Sequence[float]]],
    color: Color,
    kind: Any = LinePrimitive.LINE_LIST,
) -> None:
    if points := _points(point for line in lines for point in line):
        pixels: dict[str, Any] = {"thickness": 3, "scale_invariant": True}
        entity.lines.add(type=kind, pose=pose(_ORIGIN), points=points, color=color, **pixels)


def _grid(terrain: Heightfield | Plane, low: Array, high: Array) -> Heightfield:
    """All of a small grid; of a plane or a large grid, the part between two corners."""
    if isinstance(terrain, Plane):
        x, y = np.transpose([low, high])
        return Heightfield(terrain.height(*np.meshgrid(x, y)), x, y)
    spans = []
    for nodes, ends in zip((terrain.x, terrain.y), np.transpose([low, high]), strict=True):
        first, last = np.searchsorted(nodes, ends) if len(nodes) > _MAX_NODES else (0, len(nodes))
        first, last = max(first - 1, 0), min(last + 1, len(nodes))
        spans.append(slice(first, last, math.ceil((last - first) / _MAX_NODES)))
    return Heightfield(
        terrain.heights[spans[1], spans[0]], terrain.x[spans[0]], terrain.y[spans[1]]
    )


def _add_surface(entity: SceneEntity, grid: Heightfield) -> None:
    """Adds the same triangles as the server uses, facing up, except those at a hole."""
    node = np.arange(grid.heights.size).reshape(grid.heights.shape)
    sw, se, nw, ne = node[:-1, :-1], node[:-1, 1:], node[1:, :-1], node[1:, 1:]
    triangles = np.stack([sw, se, ne, sw, ne, nw], axis=-1).reshape(-1, 3)
    triangles = triangles[np.isfinite(grid.heights.ravel()[triangles]).all(axis=1)]
    points = np.stack([*np.meshgrid(grid.x, grid.y), np.nan_to_num(grid.heights)], axis=-1)
    if len(triangles):
        entity.triangles.add(
            pose=pose(_ORIGIN),
            points=_points(points.reshape(-1, 3).tolist()),
            indices=triangles.ravel().tolist(),
            color=_GROUND,
        )
