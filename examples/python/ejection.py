"""Shows a naive side grip that ejects a rover under explicit coupling, and not by default.

Each wheel pushes back with grip = -side velocity · gain · N, a law that is common in game engines.
Here it is a force-only solver, and the parked rover is nudged sideways. With `coupling: explicit`,
a high gain overshoots: each step reverses the velocity and makes it larger. With the default
implicit coupling, the rover comes to rest.
"""

from functools import partial

import rodasolo
from rodasolo import Vec3, Wheel

GAINS = (0, 3, 12, 20, 30)  # s/m. The first two are controls: they are stable either way.
NUDGE, RESTING, EJECTED = 0.3, 0.001, 100  # m/s.
SECONDS = 5

# A 12 kg box on four rays of 0.5 m. Each ray is a rigid wheel, and its spring is the soil.
MASS, RAY, STIFFNESS, DAMPING = 12, 0.5, 160, 16  # kg, m, N/m, N·s/m.
ROVER = {
    "chassis": {"mass": MASS, "size": [2.4, 1.6, 0.6], "collides": False},
    "every_wheel": {"radius": RAY, "mass": 0, "probe": "ray"},
    "wheels": [{"position": [x, y, 0]} for x in (1, -1) for y in (0.7, -0.7)],
}
PARKED = (0, 0, RAY - MASS * 9.81 / (4 * STIFFNESS))


def prototype(wheel: Wheel, gain: float) -> Vec3 | None:
    """Returns the force of the spring and of the side grip."""
    if wheel.sinkage <= 0:
        return None
    load = max(0, STIFFNESS * wheel.sinkage + DAMPING * wheel.sink_speed)
    roll_rate = Vec3.of(wheel.state.angular_velocity).dot(wheel.heading)
    side_velocity = wheel.side_speed + wheel.radius * roll_rate  # At the contact point.
    return load * (wheel.normal - side_velocity * gain * wheel.side)


def nudge(server: rodasolo.Client, gain: float, coupling: str) -> list[float]:
    """The rover's speed at each step, in m/s, until the time is up or it has been ejected."""
    with rodasolo.SoilSolver(partial(prototype, gain=gain)) as solver:
        soil = {"remote": {"address": solver.address}}
        with server.create({"coupling": coupling, "soil": soil, "rovers": [ROVER]}) as simulation:
            simulation.set_state(position=PARKED, linear_velocity=(0, NUDGE, 0))
            speeds = []
            for state in simulation.run(SECONDS):
                speeds.append(Vec3.of(state.rovers[0].chassis.linear_velocity).norm())
                if speeds[-1] > EJECTED:
                    break
            return speeds


if __name__ == "__main__":
    print(f"nudged sideways at {NUDGE} m/s, then left for {SECONDS} s; speeds in m/s\n")
    print(f"{'gain':>4}  {'coupling':<8}  {'fastest':>9}  {'at the end':>11}")
    with rodasolo.launch() as server:
        for gain in GAINS:
            for coupling in ("explicit", "implicit"):
                speeds = nudge(server, gain, coupling)
                fastest, last = max(speeds), speeds[-1]
                verdict = "at rest" if last < RESTING else "slides on"
                if fastest > EJECTED:
                    verdict = "EJECTED"
                print(f"{gain:4}  {coupling:<8}  {fastest:9.2f}  {last:11.5f}  {verdict}")
