"""What the viewer draws is where the simulation has it."""

import math

import numpy as np
from grains import BARE, BURIED, COUNT, FAST, SLOW, STILL, Grains
from pytest import approx
from support import eventually, remote

import rodasolo

POSE = "((o) => [o.position.toArray(), o.quaternion.toArray()])"


def xyz(vector):
    return [vector.x, vector.y, vector.z]


def pose(motion):
    return [xyz(motion.position), [*xyz(motion.orientation), motion.orientation.w]]


def heightfield(heights, cell, **more):
    field = {"heights": heights.ravel().tolist(), "columns": heights.shape[1], "cell": cell}
    return {"heightfield": field | more}


def test_ground_is_drawn_where_it_collides(server, viewer):
    v, u = np.mgrid[0:33, 0:65]
    terrain = heightfield(0.1 * u + 0.2 * v, [1, 1], corner=[100, -50, 3])
    viewer.show(server.create({"terrain": terrain, "rovers": [{"start": {"x": 103, "y": -48.5}}]}))
    (height, normal), outside = viewer.ground([(102, -49), (99.9, -49)])
    assert height == approx(3.4, abs=1e-5)
    assert normal == approx([-0.0976, -0.1952, 0.9759], abs=1e-4)
    assert outside is None
    viewer.page.locator("#scene").dblclick(position=viewer.pixel_of((103.6, -48.9, 3.58)))
    picked = viewer.text("#picked").replace("−", "-").split()
    assert [float(picked[i]) for i in (1, 3, 5)] == approx([103.6, -48.9, 3.58], abs=0.03)
    assert picked[-1] == f"{math.degrees(math.acos(0.9759)):.1f}°"


def test_a_plane_rises_along_x_indefinitely(server, viewer):
    viewer.show(server.create({"terrain": {"plane": {"slope_deg": 15}}}))
    slope = math.radians(15)
    for x, (height, normal) in zip((1.3, -900), viewer.ground([(1.3, 2), (-900, 70)]), strict=True):
        assert height == approx(x * math.tan(slope), abs=1e-4)
        assert normal == approx([-math.sin(slope), 0, math.cos(slope)], abs=1e-6)


def test_rough_ground_has_the_servers_own_triangles_and_holes(server, viewer):
    rng = np.random.default_rng(1)
    heights = rng.uniform(-2000.1, -2000, (37, 50))
    heights[25:30, 5:12] = 9
    terrain = heightfield(heights, [0.25, 0.4], nodata=9, fill_holes=0)
    simulation = viewer.show(server.create({"terrain": terrain}))
    points = rng.uniform([-6.5, -7.5], [6.5, 7.5], (150, 2))
    points[:50] = rng.uniform([-5.5, 2], [-3, 5], (50, 2))  # In and around the hole.
    expected = simulation.terrain().height(*points.T)
    assert 10 < np.isnan(expected[:50]).sum() < 45
    drawn = [hit[0] if hit else math.nan for hit in viewer.ground(points)]
    assert drawn == approx(expected, abs=1e-4, nan_ok=True)


def test_a_large_grid_is_exact_near_the_rover_and_decimated_far_away(server, viewer):
    terrain = {"generated": {"size": 102.3, "cell": 0.1, "craters": 20}}
    simulation = viewer.show(server.create({"terrain": terrain}))
    surface = simulation.terrain()
    for extent, error in [(6, 1e-5), (51, 0.05)]:
        points = np.random.default_rng(2).uniform(-extent, extent, (30, 2))
        drawn = [height for height, _ in viewer.ground(points)]
        assert drawn == approx(surface.height(*points.T), abs=error)
    corners = "world.ground.object.children.reduce((n, tile) => n + tile.geometry.index.count, 0)"
    assert viewer.evaluate(corners) / 3 < 2 * surface.heights.size / 3


def test_ruts_finer_than_the_terrain_are_drawn_until_a_reset(server, viewer):
    terrain = heightfield(np.tile(0.05 * np.arange(-4, 5.0), (9, 1)), [1, 1])
    simulation = viewer.control(server.create({"terrain": terrain, "soil": {"bekker": {}}}))
    across = np.arange(0.11, 0.4, 0.02)  # The left wheels run along y = 0.25.

    def shows_the_soils_ruts(x):
        drawn = [height - 0.05 * x for height, _ in viewer.ground([(x, y) for y in across])]
        # A wall may slope over a cell. The floor and the ground beside it must be exact.
        ruts = simulation.deformation()
        near = [ruts.offset(x + i, across + j) for i in (-0.02, 0, 0.02) for j in (-0.02, 0, 0.02)]
        return np.all(np.abs(drawn - np.clip(drawn, np.min(near, 0), np.max(near, 0))) < 1e-5)

    for x in (0.51, 1.01):  # The second comes as a change to the first.
        simulation.step(240, speed=0.3)
        assert simulation.deformation().offset(x, across).min() < -0.008
        eventually(lambda x=x: shows_the_soils_ruts(x))
    viewer.wait_for_step(simulation)
    behind = simulation.state().rovers[0].chassis.position.x - 0.5
    eventually(lambda: shows_the_soils_ruts(behind))  # Ruts come after the states.
    places = [viewer.pixel_of((behind, y, 0.05 * behind - z)) for y, z in [(-0.25, 0.017), (0, 0)]]
    image = viewer.pixels("#scene")
    in_rut, between = (image[round(at["y"]), round(at["x"])].mean() for at in places)
    assert in_rut < 0.9 * between

    viewer.click("Reset")
    eventually(lambda: viewer.ground([(0.51, 0.25)])[0][0] == approx(0.05 * 0.51, abs=1e-6))


def test_a_level_ruts_floor_is_shaded_as_level_across_the_edges_of_tiles(server, viewer):
    terrain = heightfield(np.zeros((9, 9)), [3, 3])  # Its tiles are out of step with the patches.
    rover = {"preset": "tracked", "drive": "skid"}  # Its bare wheels leave a wide, level rut.
    scenario = {"terrain": terrain, "soil": {"bekker": {}}, "rovers": [rover]}
    simulation = server.create(scenario)
    y = simulation.step(420, speed=0.6).rovers[0].wheels[0].hub.position.y
    viewer.show(simulation)
    along = np.arange(1, 2.7, 0.01)
    assert np.ptp(simulation.deformation().offset(along, y)) < 1e-4
    eventually(lambda: viewer.ground([(2, y)])[0][0] < -0.008)
    tilts = [normal[0] for _, normal in viewer.ground([(x, y) for x in along])]
    assert np.abs(tilts).max() < 0.01


def test_the_ground_on_the_screen_can_be_picked_until_the_frame_that_replaces_it(server, viewer):
    simulation = server.create({"soil": {"bekker": {}}})
    simulation.step(120, speed=0.3)
    viewer.show(simulation)
    rut = [(0.41, 0.25)]  # Where a front wheel has been.
    eventually(lambda: viewer.ground(rut)[0][0] < -0.008)
    drawn = viewer.ground(rut)
    assert viewer.ground(rut, just_after="world.ground.clearRuts(), app.view.redraw()") == drawn
    assert viewer.ground(rut)[0][0] == 0


def test_particles_show_by_speed_in_and_above_the_surface_until_hidden_or_the_soil_changes(
    server, viewer
):
    def colours():
        places = [viewer.pixel_of(point) for point in (STILL, SLOW, FAST, BURIED, BARE)]
        image = viewer.pixels("#scene")
        return np.array([image[round(at["y"]), round(at["x"])] for at in places])

    with rodasolo.SoilSolver(Grains) as solver:
        simulation = viewer.show(server.create({"soil": remote(solver)}))
        viewer.wait_until(f"world.particles.count === {COUNT}")
        viewer.evaluate("app.view.camera.position.set(0, -0.5, 3) && 0")
        viewer.page.get_by_label("Particles").uncheck()
        ground = colours()
        viewer.page.get_by_label("Particles").check()
        still, slow, fast, buried, bare = colours()
        assert bare == approx(ground[4], abs=0.01)
        assert still[1] / still[0] == approx(bare[1] / bare[0], abs=0.1)
        for red in (slow, buried):
            assert red[0] > 2 * max(red[1:])
        assert fast[1] > 0.85 * fast[0] > fast[2]  # Yellow.
        simulation.set_soil({"rigid": {}})
        viewer.page.get_by_label("Particles").wait_for(state="hidden")
    assert colours() == approx(ground, abs=0.01)


def test_wheels_turn_and_arrows_show_the_forces_on_them(server, viewer):
    scenario = {"terrain": {"plane": {"slope_deg": 10}}, "rovers": [{"preset": "curiosity"}]}
    simulation = viewer.show(server.create(scenario))
    rover = simulation.step(90, speed=0.4, yaw_rate=0.1).rovers[0]
    viewer.wait_for_step(simulation)
    assert viewer.evaluate(f"{POSE}(world.rovers[0].chassis)") == pose(rover.chassis)
    drums = viewer.evaluate(f"world.rovers[0].wheels.map((wheel) => {POSE}(wheel.drum))")
    assert drums == [pose(wheel.hub) for wheel in rover.wheels]

    newtons_per_metre = float(viewer.text("#scale").split()[3])
    arrows = viewer.evaluate("""world.rovers[0].wheels.map(({arrow}) =>
        arrow.children[1].getWorldPosition(new three.Vector3()).sub(arrow.position).toArray())""")
    forces = [xyz(wheel.applied.force) for wheel in rover.wheels]
    assert np.array(arrows) * newtons_per_metre == approx(np.array(forces), abs=1e-3)


def test_bodies_move_with_the_simulations_time(server, viewer, tmp_path):
    (tmp_path / "ramp.obj").write_text("v 0 0 0\nv 2 0 1\nv 0 2 0\nf 1 2 3\n")
    turning = {"velocity": [0.5, 0, 0], "angular_velocity": [0, 0, math.pi / 4]}
    bodies = [
        {"box": [2, 0.2, 0.4], "position": [0, 3, 0.2], **turning},
        {"sphere": 0.5, "position": [4, 0, 0]},
        {"mesh": str(tmp_path / "ramp.obj"), "position": [-5, 0, 0]},
    ]
    simulation = viewer.show(server.create({"terrain": {"bodies": bodies}}))
    simulation.step(120)  # The box is now at x = 1, and lies along y.
    viewer.wait_for_step(simulation)
    tops = viewer.evaluate(
        """argument.map(([x, y]) =>
            new three.Raycaster(new three.Vector3(x, y, 9), new three.Vector3(0, 0, -1))
                .intersectObject(world.bodies.object)[0]?.point.z ?? 0)""",
        [[1, 3.9], [0.5, 3], [4.01, 0.01], [-4, 0.5]],
    )
    assert tops == approx([0.4, 0, 0.5, 0.5], abs=0.01)
