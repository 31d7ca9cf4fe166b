"""The end-to-end check of every package and image: a rover climbs a terrain file on a solver.

It needs only the installed package. `python end_to_end.py` launches the `rodasolo` on PATH.
"""

import math
from pathlib import Path

import rodasolo
from rodasolo import Vec3

# The soil of examples/cpp/soil.cc.
STIFFNESS, FRICTION, FULL_SLIP = 5000, 0.6, 0.05
SLOPE = math.radians(10)
WEIGHT, RADIUS, SPIN = 12 * 9.81, 0.1, 3


def springy(wheel):
    load = STIFFNESS * max(0, wheel.sinkage)
    sliding = (wheel.rim_speed - wheel.hub_speed) * wheel.heading - wheel.side_speed * wheel.side
    return load * (wheel.normal + FRICTION * sliding / math.hypot(sliding.norm(), FULL_SLIP))


def write_slope(folder):
    """An elevation file, which the server needs GDAL to read."""
    row = " ".join(str(x * math.tan(SLOPE)) for x in range(-5, 6))
    path = Path(folder, "slope.asc")
    path.write_text("ncols 11\nnrows 11\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + f"{row}\n" * 11)
    return path


def climb(server, terrain, solver):
    """Checks the steady climb against its closed form."""
    scenario = {
        "terrain": {"heightfield": {"file": str(terrain)}},
        "soil": {"remote": {"address": solver, "connect_timeout": 60}},
    }
    with server.create(scenario) as simulation:
        rover = simulation.step(420, wheel_speed=SPIN).rovers[0]
    grip = math.tan(SLOPE) / FRICTION
    speed = Vec3.of(rover.chassis.linear_velocity).norm()
    depth = sum(wheel.sinkage for wheel in rover.wheels)
    for actual, expected in [
        (speed, RADIUS * SPIN - FULL_SLIP * grip / math.sqrt(1 - grip**2)),
        (depth, WEIGHT * math.cos(SLOPE) / STIFFNESS),
    ]:
        assert math.isclose(actual, expected, rel_tol=1e-3), (actual, expected)


if __name__ == "__main__":
    with rodasolo.SoilSolver(springy) as solver, rodasolo.launch() as server:
        climb(server, write_slope(Path.cwd()), solver.address)
    print(rodasolo.__file__, rodasolo.find_binary(), sep="\n")
