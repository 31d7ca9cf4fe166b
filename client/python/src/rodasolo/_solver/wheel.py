"""The input and the output of a soil function."""

import math
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from operator import attrgetter

from rodasolo import v1
from rodasolo._geometry import Vec3, _new

_read: Callable[[v1.Vec3], tuple[float, float, float]] = attrgetter("x", "y", "z")
_UP = (0.0, 0.0, 1.0)
_REST_SPEED = 1e-5  # m/s; below it, slip is a ratio of rounding errors.


class Wheel:
    """One wheel at the start of a step. Vectors are in world axes, speeds relative to the ground.

    Attributes:
        id: The same in every query of a simulation.
        radius: m, of the rim.
        width: m, along the axle.
        sinkage: m of the rim below the undisturbed surface. It is negative across a gap, and
            minus infinity with no ground in reach.
        axle: The wheel's Y.
        normal: Unit vector out of the ground.
        heading: axle × normal; the way that a positive spin rolls.
        side: normal × heading; to the left.
        hub_speed: m/s of the hub, along the heading.
        rim_speed: m/s of the grousers' tips about the hub; positive when rolling forward.
        side_speed: m/s of the hub, along the side.
        sink_speed: m/s of the hub, into the ground.
        slip: (rim_speed - hub_speed) / max(|both|); 0 at rest.
        state: Its full message, which has fields such as `carried_mass` and `applied`.
        query: The query that it came in, with its `dt`, `step` and `simulation`.
    """

    __slots__ = (
        *("axle", "heading", "hub_speed", "id", "normal", "query", "radius", "rim_speed"),
        *("side", "side_speed", "sink_speed", "sinkage", "slip", "state", "width"),
    )

    def __init__(
        self, state: v1.WheelState, query: v1.QueryWheelContactRequest | None = None
    ) -> None:
        self.state = state
        self.query = v1.QueryWheelContactRequest() if query is None else query
        self.id = state.id
        self.radius = tip_radius = state.radius
        self.width = state.width

        # This runs for every wheel at every step, so it avoids the overhead of Vec3's operators.
        ground = state.ground
        nx, ny, nz = _read(ground.normal) if ground.HasField("normal") else _UP
        ax, ay, az = axle = _axle(state.orientation)
        hx, hy, hz = ay * nz - az * ny, az * nx - ax * nz, ax * ny - ay * nx
        cos_camber = length = math.hypot(hx, hy, hz)
        if cos_camber <= 1e-9:  # A wheel that lies flat has no heading, and any will do.
            hx, hy, hz = (0.0, nz, -ny) if abs(nx) < 0.9 else (-nz, 0.0, nx)
            length = math.hypot(hx, hy, hz)
        hx, hy, hz = hx / length, hy / length, hz / length
        sx, sy, sz = ny * hz - nz * hy, nz * hx - nx * hz, nx * hy - ny * hx
        self.axle = _new(Vec3, axle)
        self.normal = _new(Vec3, (nx, ny, nz))
        self.heading = _new(Vec3, (hx, hy, hz))
        self.side = _new(Vec3, (sx, sy, sz))

        self.sinkage = -math.inf
        if ground.HasField("gap"):
            self.sinkage = -ground.gap
        elif state.HasField("ground"):
            height = (self.position - _read(ground.point)).dot(self.normal)
            self.sinkage = self.radius * cos_camber - height

        vx, vy, vz = _read(state.linear_velocity)
        if ground.HasField("velocity"):
            vx, vy, vz = Vec3(vx, vy, vz) - _read(ground.velocity)
        if state.HasField("grousers") and state.grousers.count:
            tip_radius += state.grousers.height
        wx, wy, wz = _read(state.angular_velocity)
        self.hub_speed = hub = vx * hx + vy * hy + vz * hz
        self.rim_speed = rim = (wx * ax + wy * ay + wz * az) * tip_radius
        self.side_speed = vx * sx + vy * sy + vz * sz
        self.sink_speed = -(vx * nx + vy * ny + vz * nz)
        reference_speed = max(abs(rim), abs(hub))
        self.slip = (rim - hub) / reference_speed if reference_speed > _REST_SPEED else 0.0

    @property
    def position(self) -> Vec3:
        """The hub, in m."""
        return Vec3.of(self.state.position)

    @property
    def radial_stiffness(self) -> float | None:
        """A tyre's load over its deflection, in N/m. None if rigid, or without `flattens_tyres`."""
        return self.state.radial_stiffness if self.state.HasField("radial_stiffness") else None


def _axle(rotation: v1.Quaternion) -> tuple[float, float, float]:
    w, x, y, z = rotation.w, rotation.x, rotation.y, rotation.z
    scale = 2 / (w * w + x * x + y * y + z * z or 1)  # An absent rotation is all zeros.
    return scale * (x * y - w * z), 1 - scale * (x * x + z * z), scale * (y * z + w * x)


@dataclass(slots=True)
class Contact:
    """What the ground does to a wheel or a body: the mean over the coming step, in world axes.

    For a body, read its `position` for the hub, and its deepest point for the rim's.
    """

    force: Iterable[float]  # N, on the wheel.
    _: KW_ONLY
    torque: Iterable[float] | None = None  # N·m about the hub. None: (point - hub) × force.
    point: Iterable[float] | None = None  # m. None: the rim's point nearest the ground.
    normal: Iterable[float] | None = None  # None: the ground's.
    sinkage: float | None = None  # m. None: the wheel's.
    response: v1.ContactResponse | None = None  # Slopes and limits. None: the server derives them.
