"""Changes that a game makes to a running scene."""

import pytest
from harness import RIDE_HEIGHT, RIGID, STRUT_SAG
from pytest import approx


@pytest.mark.parametrize(("wheels", "engine"), [("rays", "GodotPhysics3D"), ("bodies", None)])
def test_a_vehicles_body_may_be_frozen_paused_moved_and_copied(godot, wheels, engine):
    result = godot("scene.handling", soil=RIGID, wheels=wheels, engine=engine)
    assert result["thawed"] == approx([0, RIDE_HEIGHT, 0], abs=1e-3)
    assert result["unpaused"] == approx([0, RIDE_HEIGHT, 0], abs=1e-3)
    assert result["moved"] == approx([3, RIDE_HEIGHT, 4], abs=1e-3)
    assert result["copied"] == approx([-3, RIDE_HEIGHT, 0], abs=1e-3)


@pytest.mark.parametrize("wheels", ["rays", "bodies"])
def test_wheels_may_be_added_removed_and_edited(godot, wheels):
    result = godot("scene.wheels", soil=RIGID, wheels=wheels)
    assert result["six"] == approx([STRUT_SAG * 4 / 6] * 6, rel=0.02)
    assert result["four"] == approx([STRUT_SAG] * 4, rel=0.02)
    assert result["softer"] == approx([4 * STRUT_SAG] * 4, rel=0.02)


@pytest.mark.parametrize("args", [{"wheels": "rays"}, {}], ids=["vehicle", "simulation"])
def test_a_terrain_may_be_added_late_and_replaced(godot, args):
    heights = godot("scene.terrains", soil=RIGID, **args)
    assert heights == approx([RIDE_HEIGHT - 0.05, RIDE_HEIGHT - 0.1], abs=1e-3)


@pytest.mark.parametrize("engine", ["Jolt Physics", "GodotPhysics3D"])
def test_no_wheel_falls_through_a_seam_of_the_terrain(godot, engine):
    assert godot("scene.seams", engine=engine) < 1e-4


def test_two_rovers_leave_each_others_ruts_alone(godot):
    result = godot("scene.ruts")
    assert result["sinkage"] > 0.01
    assert result["both"] == approx([result["sinkage"]] * 2, abs=0.003)
    assert result["restarted"] == approx([result["sinkage"], 0], abs=0.003)


def test_the_hybrid_soils_particles_are_drawn_until_the_soil_changes(godot):
    result = godot("scene.particles", soil={"kind": "HYBRID", "spacing": 0.03})
    assert result == approx({"diameter": 0.03, "left": 0})


def test_a_ground_serves_one_simulation_and_may_be_freed(godot):
    result = godot("scene.grounds", soil=RIGID, errors="SharedGround")
    assert result["on_floor"] == approx([0, 1 + RIDE_HEIGHT, 0], abs=1e-3)
    assert "SharedGround" in result["shared"]
    assert result["on_plane"] == approx([0, RIDE_HEIGHT, 0], abs=1e-3)
    assert result["moved"] == approx([5, RIDE_HEIGHT, 7], abs=1e-3)


def test_a_body_that_cannot_be_mirrored_says_why(godot):
    result = godot("scene.invalid_scenes", errors="RotatedTerrain")
    assert result["height"] == approx(0.23, abs=1e-6)
    assert "lock" in result["locked"]
    assert "scale" in result["scaled"]
    assert "rotation" in result["rotated"]
