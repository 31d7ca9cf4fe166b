"""Particles, from a Python soil to a Python client."""

import numpy as np
import pytest
from support import spring

import rodasolo
from rodasolo import Particles, Patch, v1
from rodasolo._client.rpc import Connection
from rodasolo._credentials import Credentials

# So many that they take several messages, and so far out that floats alone would blur them.
COUNT = 70_000
POSITIONS = np.random.default_rng(1).uniform(-1, 1, (COUNT, 3)) + np.array([1e6, -2e6, 3e3])
SPEEDS = np.arange(COUNT) / 4
DIAMETERS = np.where(np.arange(COUNT) < 100, 0.01, 0.02)


class Grains(rodasolo.Soil):
    shown = 0

    def contact(self, wheel):
        return spring(wheel)

    def deformation(self):
        self.shown += 1
        yield Patch(-np.ones((2, 2)), (0, 0), 0.1)
        yield (
            Particles(POSITIONS, DIAMETERS, speeds=SPEEDS) if self.shown == 1 else Particles([], 1)
        )


def test_particles_arrive_whole_in_parts_of_a_mebibyte_and_replace_the_last():
    with rodasolo.SoilSolver(Grains) as solver:
        link = Connection(solver.address, None, Credentials())
        for name in "ab":
            link.upload(link.contacts.SetUp, iter([v1.SetUpRequest(setup={"simulation": name})]))
        parts = list(link.contacts.GetDeformation(v1.GetDeformationRequest(simulation="a")))
        assert len(parts) > 1
        assert max(part.ByteSize() for part in parts) <= 1 << 20

        shown = rodasolo.Deformation(link, "b", None)._update()
        assert abs(shown.particles.positions - POSITIONS).max() < 1e-6
        assert np.array_equal(shown.particles.diameters, DIAMETERS)
        assert np.array_equal(shown.particles.speeds, SPEEDS)
        assert shown._update().particles.positions.shape == (0, 3)
        assert shown.offset(0, 0) == -1
        link.close()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3], 0.1, None), "positions"),
        (([[0, 0, np.nan]], 0.1, None), "positions"),
        (([[0, 0, 0]], 0, None), "diameters"),
        (([[0, 0, 0]], 0.1, [1, 2]), "speeds"),
    ],
)
def test_malformed_particles_are_refused_by_name(arguments, message):
    with pytest.raises(rodasolo.InvalidInputError, match=message):
        Particles(*arguments[:2], speeds=arguments[2])
