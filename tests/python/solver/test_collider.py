"""What a `Collider` tells a soil about its shape, against closed forms."""

import math
from collections import Counter

import numpy as np
import pytest
from body_caller import body, box, calling_with_bodies, cylinder, octahedron
from plate import COHESION, FRICTION, KPHI, N, plate
from pytest import approx

from rodasolo import Quaternion, Vec3

# Each geometry, its volume, and a function that is at most 1 inside it.
SOLIDS = {
    "box": (box(0.6, 0.4, 0.2), 0.048, lambda p: (abs(p) / (0.3, 0.2, 0.1)).max(axis=-1)),
    "sphere": ({"sphere": 0.3}, math.pi * 0.036, lambda p: np.linalg.norm(p, axis=-1) / 0.3),
    "cylinder": (
        cylinder(0.2, 0.6),
        math.pi * 0.024,
        lambda p: np.maximum(np.hypot(p[..., 0], p[..., 1]) / 0.2, abs(p[..., 2]) / 0.3),
    ),
    "hull": (octahedron(0.3), 0.036, lambda p: abs(p).sum(axis=-1) / 0.3),
}
TURN = 0.4, -0.9, 0.7
SLOPE = Vec3(-0.6, 0, 0.8)


def collider(geometry, state, **terrain):
    """The object that a soil gets."""
    seen = []
    with calling_with_bodies(print, [geometry], body_contact=seen.append, **terrain) as caller:
        caller.ask(state)
    return seen[0]


def buoyancy(body):
    """The force and the torque of a pressure that equals the depth."""
    points, normals, areas, depths = body.contact_surface()
    return body.resultant(points, normals * (areas * depths)[:, None])


@pytest.mark.parametrize("kind", SOLIDS)
def test_a_mesh_is_closed_faces_outward_and_holds_the_solids_volume(kind):
    geometry, volume, _ = SOLIDS[kind]
    mesh = collider(geometry, body(0, (0, 0, 0))).geometry.mesh()
    edges = Counter((face[i - 1], face[i]) for face in mesh.triangles.tolist() for i in range(3))
    assert all(count == edges[b, a] == 1 and a != b for (a, b), count in edges.items())
    assert np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6 == approx(volume, rel=0.004)


@pytest.mark.parametrize("kind", SOLIDS)
def test_rays_distances_and_bounds_agree_with_the_solids_equation(kind):
    geometry, _, gauge = SOLIDS[kind]
    origin = np.array([1, 2, 3])
    solid = collider(geometry, body(0, origin, TURN))
    axes = np.array([Quaternion.about(TURN).rotate(axis) for axis in np.eye(3)])

    def level(points):
        return gauge((points - origin) @ axes.T)

    points = origin + np.random.default_rng(0).uniform(-0.4, 0.4, (500, 3))
    assert np.array_equal(solid.distance(points)[0] < 0, level(points) < 1)
    for direction in (np.array([0, 0, 1]), axes[0], -axes[2]):
        entry, normals = solid.raycast(points, direction)
        hit = np.isfinite(entry)
        assert 30 < hit.sum() < 470
        along = points[:, None] + np.linspace(-1, 1, 400)[:, None] * direction
        assert (level(along[~hit]) > 1).all()
        on = points[hit] + entry[hit, None] * direction
        assert level(on) == approx(1)
        assert (level(on - 1e-6 * direction) > 1).all()
        gradient = np.stack([level(on + 1e-8 * axis) - level(on) for axis in np.eye(3)], axis=1)
        gradient /= np.linalg.norm(gradient, axis=1, keepdims=True)
        assert normals[hit] == approx(gradient, abs=1e-5)
        distances, outward = solid.distance(on + 0.01 * normals[hit])
        assert (distances, outward) == (approx(0.01), approx(normals[hit]))
    corners = origin + solid.geometry.mesh().vertices @ axes
    assert np.array(solid.bounds()) == approx(np.array([corners.min(0), corners.max(0)]), abs=1e-3)


@pytest.mark.parametrize("kind", SOLIDS)
@pytest.mark.parametrize(("height", "share"), [(0, 0.5), (-1, 1)])
def test_a_pressure_equal_to_the_depth_gives_the_displaced_volume(kind, height, share):
    geometry, volume, _ = SOLIDS[kind]  # Any plane through its centre halves it.
    contact = buoyancy(collider(geometry, body(0, height * SLOPE, TURN, normal=SLOPE)))
    assert contact.force == approx(share * volume * SLOPE, abs=3e-4 * volume)


def test_a_shallow_cap_and_a_dipped_corner_have_their_volumes_and_centroids():
    depth = 0.001
    ball = collider({"sphere": 0.3}, body(0, (0, 0, 0.3 - depth)))
    assert buoyancy(ball).force == approx((0, 0, math.pi * depth**2 * (0.3 - depth / 3)), abs=1e-12)

    # A cube's corner cuts a tetrahedron, whose edge along axis i is depth / normal[i].
    normal = Vec3(2, 3, 6) / 7
    cube = collider(box(1, 1, 1), body(0, Vec3(0.5, 0.5, 0.5) - depth * normal, normal=normal))
    edges = depth / np.array(normal)
    force = edges.prod() / 6 * np.array(normal)
    assert cube.sinkage == approx(depth)
    assert buoyancy(cube).force == approx(force, rel=1e-6, abs=0)
    assert buoyancy(cube).torque == approx(np.cross(edges / 4 - 0.5, force), rel=1e-6, abs=0)


def test_a_plate_across_a_ridge_meets_the_ridge_and_not_its_tangent_plane():
    x = 0.1 * np.arange(-10, 11)
    grid = {"columns": 21, "rows": 21, "cell": {"x": 0.1, "y": 0.1}, "corner": {"x": -1, "y": -1}}
    terrain = {"surface": {"grid": grid}, "heights": np.tile(-0.2 * abs(x), 21)}
    across = collider(box(1, 0.5, 0.2), body(0, (0.03, 0, 0.05), (0, 0, 0)), **terrain)
    _, normals, areas, depths = across.contact_surface()
    wedge = 0.5 * 0.05**2 / 0.2
    assert (normals[:, 2] * areas) @ depths == approx(wedge, rel=0.03)


@pytest.mark.parametrize("state", [body(0, (0, 0, 0.6)), {"id": 0}])
def test_a_body_that_is_clear_of_the_ground_has_no_contact(state):
    clear = collider(box(1, 1, 1), state)
    assert clear.sinkage == approx(-0.1 if "ground" in state else -math.inf)
    assert plate(clear) is None


def test_a_belts_underside_runs_backward_and_its_front_runs_down():
    moving = {"linear_velocity": {"y": 1}, "angular_velocity": {"z": 2}, "belt_speed": 0.25}
    span = collider(box(1, 1, 1), body(0, (0, 0, 0), (0, 0, math.pi / 2), **moving))  # It faces +y.
    assert span.heading == approx((0, 1, 0))
    assert span.surface_velocity([(0.5, 0, -0.5)])[0] == approx((0, 1 + 1 - 0.25, 0))
    assert span.surface_velocity((0, 0.5, 0), (0, -1, 0)) == approx((-1, 1, -0.25))


def test_the_example_gives_a_sliding_plate_bekkers_load_and_coulombs_shear():
    state = body(0, (5, 5, 0.03), (0, 0, 1), linear_velocity={"x": 1})
    contact = plate(collider(box(0.6, 0.4, 0.1), state))
    load = 0.24 * KPHI * 0.02**N
    shear = 0.24 * COHESION + FRICTION * load
    assert contact.force == approx((-shear, 0, load), rel=1e-5, abs=1e-9)
    assert contact.torque == approx((0, 0.05 * shear, 0), rel=1e-5, abs=1e-9)
