"""Project Chrono's Soil Contact Model (SCM) as a soil solver. docs/chrono.md describes it.

    python scm.py --listen HOST:PORT     for soil: {remote: {address: HOST:PORT}}
    python scm.py --connect HOST:PORT    dials in to a server, for soil: {remote: {name: scm}}

Each wheel has a smooth cylinder in Chrono as its proxy, and each other body has a triangle mesh. A
query moves the proxies, steps Chrono once, and returns SCM's force and torque on each. It declares
no slopes and no longest step.
"""

import argparse
import functools
import math
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import chrono_api
import numpy as np
from height_map import make_height_map
from rut_map import RutMap
from scm_options import ScmOptions, add_flags, read_flags

import rodasolo
from rodasolo import (
    Collider,
    Contact,
    Geometry,
    Heightfield,
    Patch,
    Plane,
    Quaternion,
    Vec3,
    Wheel,
    v1,
)

_UP = Vec3(0, 0, 1)
# SCM casts its rays from 0.4 m below the surface, so they miss a proxy that is deeper than this.
_PARKING_DEPTH = 1.0  # m
# Chrono takes ceil(size / cell) as its number of cells. This keeps rounding from adding one.
_ROUNDING = 1 + 1e-9

Part = tuple[type[Wheel] | type[Collider], int]  # Wheels and bodies are numbered separately.


class Scm(rodasolo.Soil):
    """One simulation's Chrono system. Chrono cannot undo a step or export its nodes' state."""

    memory = "forward_only"
    ignores_grousers = True
    # A node of SCM changes only while it is pressed, so a wheel or a body that is left out of a
    # query finds its ground as it left it.
    partial_queries = True

    def __init__(self, options: ScmOptions | None = None) -> None:
        self._options = options or ScmOptions()
        self._system = chrono_api.make_system()
        self._proxies: dict[Part, Any] = {}
        self._radii: dict[Part, float] = {}  # m; no proxy reaches further from its origin.
        self._placed: dict[Part, Wheel | Collider] = {}  # Those whose proxies are not parked.
        self._ruts = RutMap(self._options.cell, self._rut_offset)

    def set_up(self, setup: v1.SoilSetup, terrain: Heightfield | Plane | None) -> None:
        """Makes the grid, and parks a proxy for each wheel."""
        if terrain is None:
            raise rodasolo.InvalidInputError(
                "SCM needs the whole terrain, and this simulation gave none; give the scenario a "
                "plane or a heightfield"
            )
        self._surface = terrain
        cell = self._options.cell
        if isinstance(terrain, Plane):
            # The grid lies in the plane, and extends beyond its nominal size by itself.
            origin, self._axis = terrain.point, terrain.normal
            self._lowest = terrain.point.dot(terrain.normal)
            self._make_terrain(setup, origin)
            self._terrain.Initialize(2 * cell, 2 * cell, cell * _ROUNDING)
        else:
            image = make_height_map(terrain, cell)
            origin, self._axis, self._lowest = Vec3(*image.center, 0), _UP, image.black
            self._make_terrain(setup, origin)
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "heights.png")
                file.write_bytes(image.png)
                self._terrain.Initialize(
                    str(file), *image.size, image.black, image.white, cell * _ROUNDING
                )
        for shape in setup.wheels:
            self._park((Wheel, shape.id), origin)

    def contacts_with_bodies(
        self, wheels: Sequence[Wheel], bodies: Sequence[Collider]
    ) -> tuple[list[Contact | None], list[Contact | None]]:
        """Steps Chrono with these in place, and all other proxies out of reach of its rays."""
        parts: list[Wheel | Collider] = [*wheels, *bodies]
        placed = {(type(each), each.id): each for each in parts if math.isfinite(each.sinkage)}
        for part, each in self._placed.items():
            if part not in placed:
                self._park(part, each.position)
        self._placed = placed
        for part, each in placed.items():
            velocity = Vec3.of(each.state.linear_velocity)
            if isinstance(each, Collider):
                if part not in self._proxies:
                    self._add_body(each)
                # A proxy is placed anew at each query, so its velocity only sets SCM's shear. That
                # of a belt's span can therefore be the velocity of the belt under it.
                velocity += each.belt_speed * each.normal.cross(each.axle)
            chrono_api.set_motion(self._proxies[part], each.state, velocity)
        if placed:
            dt = parts[0].query.dt
            if not 0 < dt < math.inf:
                raise rodasolo.InvalidInputError(f"dt is {dt}; it must be above 0 (seconds)")
            self._system.DoStepDynamics(dt)
        return list(map(self._read_contact, wheels)), list(map(self._read_contact, bodies))

    def deformation(self) -> Iterator[Patch]:
        """The ruts, at the spacing of the grid."""
        return self._ruts.patches()

    def _make_terrain(self, setup: v1.SoilSetup, origin: Vec3) -> None:
        tilt = _UP.cross(self._axis)  # The shortest rotation from +Z to the axis is about this.
        angle = math.atan2(tilt.norm(), self._axis.z)
        rotation = Quaternion.about(tilt * (angle / tilt.norm())) if angle else Quaternion()
        self._terrain = chrono_api.make_terrain(self._system, origin, rotation)
        self._terrain.SetSoilParameters(*self._options.soil_parameters())
        for shape in setup.wheels:
            if self._options.wheel == "mesh":
                cylinder = v1.Cylinder(radius=shape.radius, length=shape.width)
                mesh = Geometry(v1.Geometry(cylinder=cylinder)).mesh()
                about_y = mesh.vertices[:, [1, 2, 0]]
                proxy = chrono_api.make_mesh(about_y[mesh.triangles].tolist())
            else:
                proxy = chrono_api.make_cylinder(shape.radius, shape.width)
            box = Vec3(2 * shape.radius, shape.width + self._options.cell, 2 * shape.radius)
            self._add_proxy((Wheel, shape.id), proxy, box)

    def _add_body(self, body: Collider) -> None:
        """Makes a proxy when a body first nears the soil, since each costs time at every step."""
        mesh = body.geometry.mesh()
        proxy = chrono_api.make_mesh(mesh.vertices[mesh.triangles].tolist())
        box = 2 * np.abs(mesh.vertices).max(axis=0) + self._options.cell
        self._add_proxy((Collider, body.id), proxy, Vec3(*box.tolist()))

    def _add_proxy(self, part: Part, proxy: Any, box: Vec3) -> None:
        """Adds a proxy, which lies within a box of that size about its origin."""
        chrono_api.add_proxy(self._system, proxy)
        self._proxies[part], self._radii[part] = proxy, box.norm() / 2
        if self._options.ray_cast == "patch":
            chrono_api.add_moving_patch(self._terrain, proxy, box)

    def _park(self, part: Part, position: Vec3) -> None:
        """Moves a proxy straight down the grid's axis, so that the stock box does not grow."""
        drop = position.dot(self._axis) - self._lowest + self._radii[part] + _PARKING_DEPTH
        self._proxies[part].SetPos(chrono_api.Vector(*(position - drop * self._axis)))

    def _read_contact(self, each: Wheel | Collider) -> Contact | None:
        if (part := (type(each), each.id)) not in self._placed:
            return None
        force, torque = chrono_api.contact_wrench(self._terrain, self._proxies[part])
        if not any(force):
            return None
        self._ruts.mark_stale(each.position, self._radii[part])
        return Contact(force, torque=torque)

    def _rut_offset(self, x: float, y: float) -> float:
        z = float(self._surface.height(x, y)) if isinstance(self._surface, Plane) else 0.0
        point = chrono_api.Vector(x, y, z)
        # A node that moves by d along a tilted axis falls by d cos(tilt), and the surface above a
        # fixed x and y falls by d / cos(tilt).
        fall: float = self._terrain.GetHeight(point) - self._terrain.GetInitHeight(point)
        return fall / self._axis.z**2


def main() -> None:
    """Serves the soil until SIGINT or SIGTERM."""
    parser = argparse.ArgumentParser(description="Serves Project Chrono's SCM as a soil.")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--listen", metavar="HOST:PORT", help="by default, 127.0.0.1:50061")
    where.add_argument("--connect", metavar="HOST:PORT", help="a server to dial in to")
    parser.add_argument("--name", default=os.getenv("RODASOLO_NAME", "scm"))
    add_flags(parser)
    flags = parser.parse_args()
    try:
        soil = functools.partial(Scm, read_flags(flags))
        rodasolo.serve_soil(soil, flags.listen, connect=flags.connect, name=flags.name)
    except rodasolo.RodasoloError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
