"""Runs a rover on a slow, forward-only solver with a large terrain."""

import time

import numpy as np
from PIL import Image
from pytest import approx
from support import spring

import rodasolo

NODES, SCALE = 4096, 1e-6


def check_slow_solver(server, tmp_path, set_up_seconds, query_seconds, **remote_keys):
    pixels = np.add.outer(3 * np.arange(NODES, dtype=np.uint16), np.arange(NODES, dtype=np.uint16))
    Image.fromarray(pixels[::-1]).save(tmp_path / "large.png", compress_level=1)
    terrains, queries = [], []

    class Particles(rodasolo.Soil):
        def set_up(self, setup, terrain):
            terrains.append(terrain)
            time.sleep(set_up_seconds)

        def contacts(self, wheels):
            query = wheels[0].query
            queries.append((query.step, query.substep, query.attempt))
            time.sleep(query_seconds)
            return map(spring, wheels)

    heightfield = {"file": tmp_path / "large.png", "cell": [0.1, 0.1], "scale": SCALE}
    # The heights are 128 MiB, and travel in parts.
    with rodasolo.SoilSolver(Particles) as solver, rodasolo.connect(server.address) as client:
        scenario = {
            "terrain": {"heightfield": heightfield},
            "soil": {"remote": {"address": solver.address, **remote_keys}},
            "solver": {"attempts": 3},
        }
        with client.create(scenario) as simulation:
            state = simulation.step(15)
    assert queries == [(step, 0, 0) for step in range(15)]
    assert state.rovers[0].wheels[0].sinkage == approx(29.43 / 5000, rel=0.3)
    (terrain,) = terrains
    assert np.array_equal(terrain.heights, pixels * SCALE)
