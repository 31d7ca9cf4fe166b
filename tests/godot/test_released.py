"""Compatibility with the first release: its public names, and a scene saved with it."""

import addon_api
from pytest import approx


def test_every_listed_class_and_member_is_kept(godot):
    classes = godot("released.listing")
    assert addon_api.lost(classes) == []
    classes["RodasoloSoil"]["lines"].remove("enum Kind.RIGID = 1")
    assert addon_api.lost(classes) == ["RodasoloSoil enum Kind.RIGID = 1"]


def test_the_first_releases_scene_keeps_its_properties_and_drives(godot):
    result = godot("released.scene")
    assert result["lost"] == []
    assert result["soil"] == {"hybrid": {"preset": "lunar", "spacing": 0.05, "cohesion": 100}}
    for rover in ("Vehicle", "Simulation"):
        assert result[rover]["ahead"] > 0.2
    assert min(result["Vehicle"]["sinkage"]) > 0.002
    # Its own script is a spring of 5000 N/m under each of the cart's wheels.
    assert sum(result["Simulation"]["sinkage"]) == approx(12 * 9.8 / 5000, rel=0.05)
