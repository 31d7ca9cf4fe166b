"""A soil with memory that returns only forces, in the manner of Chrono's SCM. Level planes only."""

import numpy as np

import rodasolo

CELL, NODES = 0.02, 1000  # The grid repeats every 20 m.
KPHI, N, ELASTIC, DAMPING = 1.5e6, 1.1, 4e7, 3e4
COHESION, FRICTION, SHEAR_MODULUS = 1040, 0.53, 0.025
PASSIVE = 1500 * 9.81 * 2.77  # Pa/m: the unit weight times Rankine's coefficient.


class Grid(rodasolo.Soil):
    """Elasto-plastic Bekker columns with Janosi's shear. A "blade" meets passive pressure."""

    def __init__(self, kphi=KPHI):
        self.kphi = kphi
        self.plastic, self.slid = np.zeros((2, NODES, NODES))

    def contact(self, wheel):
        """A spring with sliding friction."""
        sliding = (wheel.rim_speed - wheel.hub_speed) * wheel.heading
        sliding -= wheel.side_speed * wheel.side
        grip = 0.8 * sliding / np.hypot(sliding.norm(), 0.02)
        return 1e5 * max(wheel.sinkage, 0) * (wheel.normal + grip)

    def body_contact(self, body):
        if body.sinkage <= 0:
            return None
        return self.cut(body) if body.name.endswith("blade") else self.bear(body)

    def bear(self, body):
        low, high = (np.ceil(corner / CELL).astype(int) for corner in body.bounds())
        i, j = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1)
        points = np.stack([i * CELL, j * CELL, 0 * i], axis=1)
        points[:, 2] = body.raycast(points, (0, 0, 1))[0]
        pressed = -points[:, 2] > self.plastic[i, j]
        i, j, points = i[pressed], j[pressed], points[pressed]
        depth = -points[:, 2]
        stress = np.minimum(ELASTIC * (depth - self.plastic[i, j]), self.kphi * depth**N)
        self.plastic[i, j] = depth - stress / ELASTIC

        velocity = body.surface_velocity(points)
        speed = np.hypot(velocity[:, 0], velocity[:, 1]) + 1e-12
        self.slid[i, j] += speed * body.query.dt
        pressure = stress - DAMPING * velocity[:, 2]
        shear = (COHESION + FRICTION * pressure) * -np.expm1(-self.slid[i, j] / SHEAR_MODULUS)
        stresses = -velocity * (shear / speed)[:, None]
        stresses[:, 2] = pressure
        return body.resultant(points, stresses * CELL**2)

    def cut(self, body):
        points, normals, areas, depths = body.contact_surface()
        normals[:, 2] = 0
        advance = -(body.surface_velocity(points) * normals).sum(axis=1)
        loads = PASSIVE * depths * areas * np.tanh(advance.clip(0) / 0.002)
        return body.resultant(points, loads[:, None] * normals)
