"""Prints what a physics tick with six wheels costs Godot, flat out and at 60 Hz, on loopback.

The median and the 99th percentile are wall time in the addon, the round trip included. CPU is the
mean of Godot's main thread for a whole headless frame, its physics, polling and ruts included.
"""

import math

import numpy as np
from harness import Project, Server

CASES = {
    "Godot owns the body, rays, bekker": {"wheels": "rays"},
    "Godot owns the body, joints, bekker": {"wheels": "bodies"},
    "the server owns the body, bekker": {"wheels": "server"},
    "Godot is the ground, rigid": {"wheels": "server", "ground": True},
}


def main():
    with Project.from_demo() as project, Server() as server:
        print(f"\n{'':<38}{'flat out':>24}{'at 60 Hz':>24}")
        print(f"{'Godot, µs a tick':<38}" + f"{'median':>8}{'99%':>8}{'CPU':>8}" * 2)
        for name, args in CASES.items():
            result = project.run("bench.tick", address=server.http, **args)
            figures = []
            for run in (result["flat_out"], result["paced"]):
                figures += [*np.percentile(run["usec"], [50, 99]), run["cpu_usec"] or math.nan]
            print(f"{name:<38}" + "".join(f"{figure:8.0f}" for figure in figures))
        seconds = project.run("bench.terrain", address=server.http)
        print(f"a terrain of 1024 × 1024 reaches the server in {seconds:.2f} s")


if __name__ == "__main__":
    main()
