"""The Compose example's client: steers a rover in a circle on a remote soil, in real time.

The simulation keeps running without it. Stop it to drive from the viewer, and restart it to resume.
"""

import argparse
import contextlib
import math
import os
from pathlib import Path

import rodasolo
from rodasolo import Quaternion, Vec3, v1

NAME = "Curiosity on a Python soil"
RADIUS, SPEED = 8.0, 0.4  # m, about the origin; m/s.
LEAD = 0.4  # rad along the circle, from the rover to its look-ahead point.


def find_or_create(server: rodasolo.Client, solver: str) -> rodasolo.Simulation:
    """Returns the simulation of an earlier run, or else creates one."""
    for info in server.simulations():
        if info.name == NAME:
            return server.attach(info.simulation)
    scenario = {
        "gravity": "mars",
        "terrain": {"generated": {"seed": 1, "size": 40, "craters": 8}},
        "soil": {"remote": {"address": solver, "connect_timeout": 60}},
        "rovers": [{"preset": "curiosity", "start": {"y": -RADIUS}}],
    }
    return server.create(scenario, name=NAME, pacing=v1.Pacing(speed=1))


def yaw_rate(state: v1.SimulationState) -> float:
    """Pure pursuit: r = 2 v y / (x² + y²), for a look-ahead point x ahead and y to the left."""
    chassis = state.rovers[0].chassis
    position = Vec3.of(chassis.position)
    angle = math.atan2(position.y, position.x) + LEAD
    goal = Vec3(RADIUS * math.cos(angle), RADIUS * math.sin(angle), position.z)
    ahead, left, _ = Quaternion.of(chassis.orientation).inverse().rotate(goal - position)
    return 2 * SPEED * left / (ahead**2 + left**2)


def main() -> None:
    """Drives until the simulation is deleted."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", required=True, metavar="HOST:PORT")
    parser.add_argument(
        "--solver", required=True, metavar="HOST:PORT", help="as the server sees it"
    )
    parser.add_argument("--viewer", required=True, metavar="URL", help="as a browser sees it")
    options = parser.parse_args()
    token = Path(os.environ["RODASOLO_TOKEN_FILE"]).read_text().strip()
    with rodasolo.connect(options.server, wait=60) as server:
        simulation = find_or_create(server, options.solver)
        print(f"The rover is driving. Watch it at {options.viewer}#{simulation.id}&token={token}")
        print(f"The token, for Godot and Python too, is {token}")
        with contextlib.suppress(rodasolo.NotFoundError):
            for state in simulation.watch(max_rate=5):
                simulation.send_commands(speed=SPEED, yaw_rate=yaw_rate(state))
        print("The simulation was deleted, so there is nothing to drive.")


if __name__ == "__main__":
    try:
        main()
    except rodasolo.RodasoloError as error:
        raise SystemExit(f"error: {error}") from None
