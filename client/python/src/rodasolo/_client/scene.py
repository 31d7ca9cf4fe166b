"""The fixed shapes of a simulation, for rendering."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rodasolo import v1
from rodasolo._terrain import unpack_last_field


@dataclass(eq=False)
class Scene:
    """From `Simulation.scene`. Every default has been worked out.

    Attributes:
        rovers: In the scenario's order. `Geometry(collider.geometry)` gives a collider as arrays.
        bodies: Rocks, boxes and platforms; the first has the surface id 1. Those that are `loose`
            have their motion in the state's `bodies`, in the same order.
        meshes: For each body that is a mesh, by its index: m, in the body's frame, as
            `[triangle, corner, axis]`.
    """

    rovers: list[v1.RoverShape] = field(default_factory=list)
    bodies: list[v1.BodyShape] = field(default_factory=list)
    meshes: dict[int, NDArray[np.float32]] = field(default_factory=dict)


def read_scene(parts: Iterable[v1.GetSceneResponse]) -> Scene:
    """Assembles a scene from the streamed messages."""
    scene = Scene()
    corners: dict[int, list[NDArray[np.float32]]] = {}
    for part in parts:
        if part.HasField("rover"):
            scene.rovers.append(part.rover)
        elif part.HasField("body"):
            scene.bodies.append(part.body)
        elif part.HasField("triangles"):
            chunk = unpack_last_field(part.triangles, part.triangles.corners, "<f4")
            corners.setdefault(len(scene.bodies) - 1, []).append(chunk)
    scene.meshes = {body: np.concatenate(each).reshape(-1, 3, 3) for body, each in corners.items()}
    return scene
