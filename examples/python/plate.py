"""The sand of sand.py, which also bears bellies, footpads, belts and loose rocks.

Run `python plate.py [HOST:PORT]`, and give a scenario `soil: {remote: {address: HOST:PORT}}`.
It returns one plain force and torque for each body. It keeps no ruts, and does not resist a blade.
"""

import sys

import numpy as np
from sand import COHESION, FRICTION, KPHI, N, sand

from rodasolo import Collider, Contact, serve_soil

CREEP_SPEED = 0.002  # m/s; the shear fades out below about this sliding speed.


def plate(body: Collider) -> Contact | None:
    """Bekker's pressure and Mohr-Coulomb shear, summed over the body's underside."""
    points, normals, areas, depths = body.contact_surface()
    up = np.array(body.normal)
    bearing_areas = areas * (normals @ up).clip(0)  # As seen along the ground's normal.
    pressure = KPHI * depths**N
    # Cohesion counts only up to the pressure, so that the shear starts from 0 at first touch.
    strength = np.minimum(COHESION, pressure) + FRICTION * pressure

    sliding = body.surface_velocity(points)
    sliding -= np.outer(sliding @ up, up)
    speed = np.hypot(np.linalg.norm(sliding, axis=1), CREEP_SPEED)
    stress = np.outer(pressure, up) - (strength / speed)[:, None] * sliding
    return body.resultant(points, bearing_areas[:, None] * stress)


if __name__ == "__main__":
    serve_soil(sand, *sys.argv[1:], body_contact=plate)
