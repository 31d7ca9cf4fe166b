"""An external soil: Bekker's rigid wheel in dry sand, with Janosi's shear.

Run `python sand.py [HOST:PORT]`, and give a scenario `soil: {remote: {address: HOST:PORT}}`.
Or set RODASOLO_LISTEN, or RODASOLO_CONNECT to dial in as `sand`; and RODASOLO_TOKEN.
It returns plain forces. The server makes them stable, however stiff they are.
"""

import math
import sys

from rodasolo import Contact, Wheel, serve_soil

N, KC, KPHI = 1.1, 990.0, 1.528e6  # Pressure = (KC / width + KPHI) × depth^N.
COHESION, FRICTION, SHEAR_MODULUS = 1040.0, math.tan(math.radians(28)), 0.025  # Pa, ratio, m.


def sand(wheel: Wheel) -> Contact | None:
    """What the sand does to one wheel."""
    if wheel.sinkage <= 0:
        return None
    length = math.sqrt(2 * wheel.radius * wheel.sinkage)
    line_load = (KC + KPHI * wheel.width) * wheel.sinkage**N  # N/m, at the deepest point.
    load = line_load * length * (3 - N) / 3
    compaction = line_load * wheel.sinkage / (N + 1) * math.tanh(wheel.hub_speed / 0.002)

    # Janosi: shear = strength · (1 - (1 - exp(-s)) / s), the mean over the contact patch, where
    # s is the distance that the rim slides while it crosses the patch, over SHEAR_MODULUS.
    spinning = wheel.rim_speed - wheel.hub_speed
    sliding = math.hypot(spinning, wheel.side_speed) or 1e-12
    rolling = max(abs(wheel.rim_speed), abs(wheel.hub_speed), 0.002)
    strain = sliding / rolling * length / SHEAR_MODULUS + 1e-9
    strength = COHESION * wheel.width * length + FRICTION * load
    shear = strength * (1 + math.expm1(-strain) / strain)
    thrust, grip = shear * spinning / sliding, -shear * wheel.side_speed / sliding
    return Contact(
        force=load * wheel.normal + (thrust - compaction) * wheel.heading + grip * wheel.side,
        torque=wheel.radius * grip * wheel.heading - wheel.radius * thrust * wheel.side,
    )


if __name__ == "__main__":
    serve_soil(sand, *sys.argv[1:])
