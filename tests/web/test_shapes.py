"""Colliders, belts, tyres, loose bodies and contacts are drawn where the simulation has them."""

import itertools
import math

import numpy as np
from pytest import approx
from support import eventually, remote, spring
from test_scene import xyz

import rodasolo

RIGID = {"rigid": {}}
BOUNDS = """((part) => ((box) => [box.min.toArray(), box.max.toArray()])(
    new three.Box3().setFromObject(part, true)))"""
TOPS = """argument.map(([x, y]) =>
    new three.Raycaster(new three.Vector3(x, y, 9), new three.Vector3(0, 0, -1))
        .intersectObject(world.bodies.object)[0]?.point.z ?? 0)"""


def show_after(viewer, simulation, steps, **command):
    viewer.show(simulation)
    state = simulation.step(steps, **command)
    viewer.wait_for_step(simulation)
    return state


def test_colliders_of_each_kind_are_drawn_on_their_links(server, viewer):
    corners = [0.1, 0, -0.1, -0.1, 0.1, -0.1, -0.1, -0.1, -0.1, 0, 0, 0.1]
    arm = {"name": "arm", "position": [0.5, 0, 0], "axis": [0, -1, 0], "mass": 0.1, "servo": {}}
    arm["colliders"] = [
        {"box": [0.4, 0.1, 0.02], "position": [0.3, 0, 0]},
        {"cylinder": [0.05, 0.3], "position": [0.6, 0, 0], "rotation_deg": [90, 0, 0]},
        {"hull": {"vertices": corners}, "position": [0.8, 0, 0]},
    ]
    chassis = {
        "mass": 40,
        "size": [1, 1, 0.2],
        "colliders": [{"sphere": 0.1, "position": [0, 0, 1]}],
    }
    commands = [{"joints": [{"name": "arm", "position": math.pi / 2}]}]
    rover = {"preset": "none", "chassis": chassis, "links": [arm], "commands": commands}
    show_after(viewer, server.create({"soil": RIGID, "rovers": [rover]}), 180)
    expected = [
        [[-0.1, -0.1, 1], [0.1, 0.1, 1.2]],
        [[0.49, -0.05, 0.2], [0.51, 0.05, 0.6]],
        [[0.45, -0.15, 0.65], [0.55, 0.15, 0.75]],
        [[0.4, -0.1, 0.8], [0.6, 0.1, 1]],
    ]
    drawn = viewer.evaluate(f"world.rovers[0].colliders.map({BOUNDS})")
    assert np.array(drawn) == approx(np.array(expected), abs=0.005)


def test_a_box_that_only_bounds_the_colliders_does_not_hide_them(server, viewer):
    rover = {"preset": "none", "chassis": {"colliders": [{"sphere": 0.5}]}}
    show_after(viewer, server.create({"soil": RIGID, "rovers": [rover]}), 10)
    down = "new three.Raycaster(new three.Vector3(0.3, 0, 9), new three.Vector3(0, 0, -1))"
    top = viewer.evaluate(f"{down}.intersectObject(world.rovers[0].chassis)[0].point.z")
    assert top == approx(0.5 + 0.4, abs=0.015)


def test_a_landers_pads_have_arrows_and_rows_and_it_has_no_slip_or_driving(server, viewer):
    places = {"<i>fore</i>": [0.6, 0], "left": [-0.3, 0.5], "right": [-0.3, -0.5]}
    pads = [{"name": name, "sphere": 0.1, "position": [*xy, -0.4]} for name, xy in places.items()]
    rover = {"preset": "none", "chassis": {"mass": 30, "size": [0.6, 0.6, 0.4], "colliders": pads}}
    simulation = server.create({"gravity": 10, "soil": RIGID, "rovers": [rover]})
    contacts = show_after(viewer, simulation, 30).rovers[0].contacts
    arrows = viewer.evaluate("""world.rovers[0].forces.contacts.map(({object}) =>
        [object, object.children[1]].map((o) =>
            o.getWorldPosition(new three.Vector3()).toArray()))""")
    tails, tips = np.array(arrows).transpose(1, 0, 2)
    assert tails == approx(np.array([xyz(contact.point) for contact in contacts]))
    newtons_per_metre = float(viewer.text("#scale").split()[3])
    assert (tips - tails) * newtons_per_metre == approx(np.array([[0, 0, 100]] * 3), abs=0.1)
    rows = viewer.page.locator("#wheels tr")
    expected = sorted(f"{name}0.0100.0" for name in places)
    eventually(lambda: sorted(rows.all_text_contents()) == expected)
    assert not any(viewer.page.locator(part).is_visible() for part in ("#slip", "#drive"))

    viewer.show(server.create())
    assert all(viewer.page.locator(part).is_visible() for part in ("#slip", "#drive"))


def test_a_belt_follows_its_wheels_over_a_step_and_runs_with_them(server, viewer):
    def pads():
        return np.array(
            viewer.evaluate("""((belt) => Array.from({length: belt.count}, (_, i) => {
                const pose = new three.Matrix4();
                belt.getMatrixAt(i, pose);
                pose.premultiply(belt.matrixWorld);
                return new three.Vector3().applyMatrix4(pose).toArray();
            }))(world.rovers[0].belts[0].object)""")
        )

    slab = {"box": [1, 4, 0.04], "position": [1.6, 0, 0.02]}
    scenario = {"soil": RIGID, "terrain": {"bodies": [slab]}, "rovers": [{"preset": "tracked"}]}
    simulation = server.create(scenario)
    show_after(viewer, simulation, 60, speed=0.3)
    before = pads()
    show_after(viewer, simulation, 3)
    after = pads()
    # The rover has moved 15 mm, and the pads on the ground have not.
    for pad in before[(before[:, 2] < 0.005) & (abs(before[:, 0] - before[:, 0].mean()) < 0.3)]:
        assert np.linalg.norm(after - pad, axis=1).min() < 0.001

    wheels = show_after(viewer, simulation, 130).rovers[0].wheels
    after = pads()
    hubs = np.array([xyz(wheel.hub.position) for wheel in wheels])
    hubs = hubs[np.sign(hubs[:, 1]) == np.sign(after[0, 1])]
    assert np.ptp(hubs[:, 2]) > 0.02
    line = np.concatenate([np.linspace(a, b, 200) for a, b in itertools.pairwise(hubs)])
    distances = np.linalg.norm(after[:, None] - line, axis=2).min(axis=1)
    assert distances == approx(0.099, abs=0.003)


def test_loose_bodies_are_drawn_where_they_are_in_one_call_for_each_shape(server, viewer):
    balls = [{"sphere": 0.1, "position": [3 + i % 15, i // 15, 0.3], "mass": 1} for i in range(150)]
    bodies = [
        {"cylinder": [0.2, 1], "position": [-3, 0, 0.2], "rotation_deg": [90, 0, 0]},
        {"box": [0.2, 0.2, 0.4], "position": [0, 3, 0.5], "mass": 1},
        {"sphere": 0.2, "position": [0, -3, 0.2], "velocity": [1, 0, 0], "mass": 1},
        *balls,
    ]
    simulation = server.create({"soil": RIGID, "terrain": {"bodies": bodies}})
    x, y, _ = xyz(show_after(viewer, simulation, 90).bodies[1].motion.position)
    assert x > 0.8
    points = [[-3, 0.49], [-3, 0.51], [0, 3], [x, y], [0, -3], [17, 9]]
    assert viewer.evaluate(TOPS, points) == approx([0.4, 0, 0.4, 0.4, 0, 0.2], abs=0.005)
    assert viewer.evaluate("world.bodies.object.children.length") == 3


def test_a_deflected_tyre_is_flat_against_the_ground_whatever_it_pulls(server, viewer):
    viewer.show(server.create())
    # A wall at +x pushes with 30 N, and the wheel climbs it with 15 N. The wheel has spun by 1 rad.
    report = {
        "hub": {"orientation": {"w": math.cos(0.5), "x": 0, "y": math.sin(0.5), "z": 0}},
        "applied": {"force": {"x": -30, "y": 0, "z": 15}, "torque": {"x": 0, "y": -1.5, "z": 0}},
        "load": 30,
    }
    bounds = f"""await import("/scene/wheel.js").then(({{Wheel}}) => {{
        const wheel = new Wheel({{radius: 0.1, width: 0.08}});
        return [0.02, 0].map((deflection) =>
            (wheel.update({{...argument, deflection}}), {BOUNDS}(wheel.object)));
    }})"""
    flat, round_again = np.array(viewer.evaluate(bounds, report))
    assert flat == approx(np.array([[-0.1, -0.04, -0.1], [0.08, 0.04, 0.1]]), abs=0.0015)
    assert round_again[1] == approx([0.1, 0.04, 0.1], abs=0.0005)


class Earthworks(rodasolo.Soil):
    """A trench half a metre deep along y = -1, and a heap as high at (2, 1)."""

    def contact(self, wheel):
        return spring(wheel)

    def deformation(self):
        y, x = np.mgrid[-1.5:2:0.02, 0:12:0.02]
        heap = np.maximum(0, 0.5 - 0.7 * np.hypot(x - 2, y - 1))
        yield rodasolo.Patch(heap - 0.5 * (abs(y + 1) < 0.29), (0, -1.5), 0.02)


def test_a_deep_trench_and_a_heap_are_drawn_to_scale_and_without_cracks(server, viewer):
    with rodasolo.SoilSolver(Earthworks) as solver:
        viewer.show(server.create({"soil": remote(solver)}))
        eventually(lambda: viewer.ground([(1, -1)])[0][0] == approx(-0.5, abs=1e-5))
    assert viewer.ground([(2, 1)])[0][0] == approx(0.5, abs=0.015)
    # The wall is drawn coarser far away. A ray along it must meet the step where that changes.
    (near, _), (far, _) = viewer.ground([(1, -0.7), (11, -0.7)])
    assert near > far + 0.05
    ray = "new three.Raycaster(new three.Vector3(...argument), new three.Vector3(-1, 0, 0), 0, 10)"
    assert viewer.evaluate(f"!!world.ground.pick({ray})", [11, -0.7, far + 0.01])
