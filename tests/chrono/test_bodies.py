"""Bodies on SCM: moved by the test, and moved by a server."""

import math

import grpc
import numpy as np
import pychrono.core as chrono
import pychrono.vehicle as vehicle
import pytest
from body_caller import BodyCaller, body, box, cylinder, octahedron
from pytest import approx
from scm_process import scm_process
from support import remote

from rodasolo import Vec3

KPHI, N, COHESION, FRICTION, SHEAR_MODULUS = 1528430, 1.1, 1040, math.tan(math.radians(28)), 0.025
OFF_NODES = Vec3(0.0025, 0.0025, 0)  # No edge then lies on a line of the grid's nodes.


@pytest.fixture(scope="module")
def fine():
    flags = "--kc", "0", "--cell", "0.005"
    with scm_process(*flags) as scm, grpc.insecure_channel(scm.address) as channel:
        yield channel


# Each shape, the height of its origin above its lowest point, and its section at a height h.
@pytest.mark.parametrize(
    ("geometry", "reach", "section"),
    [
        (box(0.3, 0.2, 0.1), 0.05, lambda h: 0.06),
        (cylinder(0.15, 0.1), 0.05, lambda h: math.pi * 0.15**2),
        ({"sphere": 0.2}, 0.2, lambda h: math.pi * h * (0.4 - h)),
        (octahedron(0.2), 0.2, lambda h: 2 * h**2),
    ],
    ids=["box", "cylinder", "sphere", "hull"],
)
def test_each_shape_bears_bekkers_pressure_over_its_footprint(fine, geometry, reach, section):
    sinkage = 0.08
    depths = (np.arange(1000) + 0.5) * sinkage / 1000
    # Each layer adds its share of the pressure over the section that is at least that deep.
    load = sinkage * np.mean([N * KPHI * z ** (N - 1) * section(sinkage - z) for z in depths])
    caller = BodyCaller(fine, [geometry], "shapes")
    [contact] = caller.ask(body(0, OFF_NODES + Vec3(0, 0, reach - sinkage)))
    assert contact.HasField("body_id")
    assert Vec3.of(contact.force) == approx((0, 0, load), rel=0.01, abs=1e-6)
    assert Vec3.of(contact.torque).norm() < 1e-3 * load


@pytest.mark.parametrize("slip", [0.1, 0.4])
def test_a_belts_pull_follows_janosi_and_hanamoto(fine, slip):
    length, width, sinkage, speed, dt = 0.4, 0.1, 0.01, 0.5, 0.01
    caller = BodyCaller(fine, [box(length, width, 0.1)], "belt")
    moving = {"linear_velocity": {"x": speed}, "belt_speed": speed / (1 - slip)}
    for step in range(100):
        at = OFF_NODES + Vec3(speed * dt * step, 0, 0.05 - sinkage)
        [contact] = caller.ask(body(0, at, **moving), dt=dt)
    # SCM sums the sliding at each node of the soil, which stays under the belt for length / speed.
    strain = slip / (1 - slip) * length / SHEAR_MODULUS
    strength = length * width * (COHESION + FRICTION * KPHI * sinkage**N)
    assert contact.force.x == approx(strength * (1 + math.expm1(-strain) / strain), rel=0.02)


@pytest.mark.parametrize("ray_cast", ["patch", "stock"])
def test_a_body_may_come_late_and_finds_its_print_again_after_an_absence(ray_cast):
    plates = [body(index, (index + 0.01, 0.01, 0.03)) for index in (0, 1)]
    with scm_process("--ray-cast", ray_cast) as scm, grpc.insecure_channel(scm.address) as channel:
        caller = BodyCaller(channel, [box(0.2, 0.2, 0.1)] * 2)
        assert caller.ask({"id": 0}) == []
        [first] = caller.ask(plates[0])
        [second] = caller.ask(plates[1])
        assert (second.body_id, second.force.z) == (1, approx(first.force.z, rel=1e-3))
        assert caller.ask(body(0, (0.01, 0.01, 0.035))) == []
        loads = [contact.force.z for contact in caller.ask(*plates)]
    assert loads == approx([first.force.z] * 2, rel=1e-3)


def sink_in_chrono(mass, drop):
    """The depth of a plate that Chrono itself moves, with none of the adapter's code."""
    system = chrono.ChSystemSMC()
    system.SetNumThreads(1, 1, 1)
    system.Set_G_acc(chrono.ChVectorD(0, 0, -9.81))
    terrain = vehicle.SCMDeformableTerrain(system, False)
    terrain.SetSoilParameters(KPHI, 990, N, COHESION, 28, SHEAR_MODULUS, 4e7, 3e4)
    material, soup = chrono.ChMaterialSurfaceSMC(), chrono.ChTriangleMeshSoup()
    a, b, c, d = (chrono.ChVectorD(x, y, -0.05) for x in (-0.3, 0.3) for y in (-0.2, 0.2))
    soup.addTriangle(a, b, d)  # Rays hit triangles exactly, and Chrono's own box early.
    soup.addTriangle(a, d, c)
    plate = chrono.ChBody()
    plate.SetMass(mass)
    plate.SetInertiaXX(chrono.ChVectorD(0.17, 0.37, 0.52) * (mass / 12))
    plate.SetPos(chrono.ChVectorD(0.01, 0.01, 0.05 + drop))
    plate.GetCollisionModel().ClearModel()
    plate.GetCollisionModel().AddTriangleMesh(material, soup, True, False)
    plate.GetCollisionModel().BuildModel()
    plate.SetCollide(True)
    system.Add(plate)
    terrain.AddMovingPatch(plate, chrono.VNULL, chrono.ChVectorD(0.7, 0.5, 0.2))
    terrain.Initialize(2, 2, 0.02)
    for _ in range(1200):
        system.DoStepDynamics(0.0005)
    return 0.05 - plate.GetPos().z


@pytest.mark.parametrize(("mass", "drop"), [(120, 0), (500, 0), (120, 0.1)])
def test_at_60_hz_a_loose_plate_and_a_belly_sink_as_in_chrono_alone(server, scm, mass, drop):
    size = [0.6, 0.4, 0.1]
    chassis = {"mass": mass, "size": size, "box_center": [0, 0, -0.3], "center_of_mass": [0, 0, 0]}
    scenario = {
        "soil": remote(scm),
        "terrain": {"bodies": [{"box": size, "position": [3.01, 0.01, 0.05 + drop], "mass": mass}]},
        "rovers": [
            {"preset": "cart", "chassis": chassis, "start": {"x": 0.01, "y": 0.01, "drop": drop}}
        ],
    }
    with server.create(scenario) as simulation:
        state = simulation.step(120, brake=1)
        print_depths = -simulation.deformation().offset([0, 3], [0, 0])
    belly, plate = state.rovers[0].chassis, state.bodies[0].motion
    depths, alone = [0.35 - belly.position.z, 0.05 - plate.position.z], sink_in_chrono(mass, drop)
    print(f"\nChrono alone {alone}; the belly and the plate {depths}")
    assert depths == approx([alone] * 2, rel=0.1 if drop else 0.03)  # As for a wheel's landing.
    assert print_depths == approx(depths, rel=0.03)
    for motion in (belly, plate):
        assert Vec3.of(motion.linear_velocity).norm() < 1e-3
        assert Vec3.of(motion.angular_velocity).norm() < 3e-3
