"""What a viewer needs: shapes, ruts and berms."""

import numpy as np
import pytest
from pytest import approx
from support import SAND

import rodasolo
from rodasolo import Patch, Vec3


def test_the_scene_has_each_rover_and_body_and_a_mesh_of_many_chunks(server, tmp_path):
    triangles = np.random.default_rng(4).integers(0, 4096, (40_000, 3, 3)).astype("<f4") / 64
    facets = np.zeros(
        len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")]
    )
    facets["corners"] = triangles
    (tmp_path / "rubble.stl").write_bytes(
        bytes(80) + np.uint32(len(facets)).tobytes() + facets.tobytes()
    )
    bodies = [
        {"box": [1, 2, 3], "position": [9, 0, 0]},
        {"mesh": tmp_path / "rubble.stl", "position": [20, 0, 0]},
        {"sphere": 0.5, "position": [-9, 0, 0]},
    ]
    scene = server.create({"terrain": {"bodies": bodies}}).scene()
    (cart,) = scene.rovers
    assert (cart.mass, [wheel.shape.radius for wheel in cart.wheels]) == (12, [0.1] * 4)
    assert (Vec3.of(scene.bodies[0].box), scene.bodies[2].sphere) == ((1, 2, 3), 0.5)
    assert list(scene.meshes) == [1]
    assert sorted(map(sorted, scene.meshes[1].tolist())) == sorted(map(sorted, triangles.tolist()))


def test_ruts_follow_the_wheels_and_updates_add_up_to_the_whole(server):
    scenario = {"soil": SAND, "terrain": {"plane": {"slope_deg": 2}}}
    simulation = server.create(scenario)
    for _ in range(20):
        state = simulation.step(30, speed=0.5)
        ruts = simulation.deformation()
    assert 0 < len(ruts.changed) < len(ruts.patches) / 2
    assert simulation.deformation().changed == []

    x, y = np.meshgrid(np.arange(-1, 6, 0.01), np.arange(-0.5, 0.5, 0.01))
    assert np.array_equal(
        ruts.offset(x, y), server.attach(simulation.id).deformation().offset(x, y)
    )
    depth = max(wheel.sinkage for wheel in state.rovers[0].wheels)
    assert ruts.offset(1.5, [-0.25, 0, 0.25]) == approx([-depth, 0, -depth], rel=0.1)
    assert ruts.height(1.5, 0.25) == approx(1.5 * np.tan(np.radians(2)) - depth, abs=0.1 * depth)

    simulation.reset()
    assert not simulation.deformation().offset(x, y).any()


def test_each_node_stands_for_the_cell_around_it(server):
    class Stairs(rodasolo.Soil):
        def contact(self, wheel):
            return None

        def deformation(self):
            yield Patch(np.arange(300).reshape(3, 100), corner=(10, 20), cell=(0.1, 2))

    with rodasolo.SoilSolver(Stairs, connect=server.address):
        soil = {"remote": {"name": "Stairs", "connect_timeout": 20}}
        with server.open_body({"soil": soil}) as body:
            stairs = body.deformation()
    assert stairs.offset([9.94, 10.06, 16.34, 16.36, 19.94, 19.96], 21.1).tolist() == [
        0,
        101,
        163,
        164,
        199,
        0,
    ]
    assert stairs.offset(10.1, [18.9, 19.1, 24.9, 25.1, np.nan]).tolist() == [0, 1, 201, 0, 0]
    assert stairs.offset(16.35, 20) in (63, 64)


@pytest.mark.parametrize(
    ("offsets", "cell", "message"),
    [
        ([1, 2], 1, "offsets"),
        (np.ones((2, 2)), 0, "cell"),
        ([[0, np.nan]] * 2, 1, "offset"),
    ],
)
def test_a_patch_that_cannot_be_drawn_is_explained(offsets, cell, message):
    with pytest.raises(rodasolo.InvalidInputError, match=message):
        Patch(offsets, (0, 0), cell)
