"""An omitted key means the preset or the choice that the docs name.

The numbers in a preset are not pinned, so that a wrong one can be corrected.
"""

import pytest

# It lands, spins its wheels, skids round, and brakes in its own ruts.
ROUGH_DRIVE = {
    "start": {"drop": 0.02},
    "commands": [
        {"wheel_speed": 9},
        {"time": 0.4, "speed": 0.8, "yaw_rate": 2},
        {"time": 0.9, "brake": 1},
    ],
}


def rover_after(server, scenario, steps=70):
    with server.create(scenario) as simulation:
        return simulation.step(steps).rovers[0]


@pytest.mark.parametrize(("model", "steps"), [("bekker", 70), ("hybrid", 10)])
def test_a_soft_soil_is_dry_sand_by_default(server, model, steps):
    default, explicit = (
        rover_after(server, {"soil": {model: keys}, "rovers": [ROUGH_DRIVE]}, steps)
        for keys in ({}, {"preset": "dry_sand"})
    )
    assert default == explicit


def test_an_empty_scenario_is_a_cart_on_a_level_rigid_plane(server):
    explicit = {
        "terrain": {"plane": {"slope_deg": 0}},
        "soil": {"rigid": {}},
        "coupling": "implicit",
        "rovers": [{"preset": "cart"}],
    }
    assert rover_after(server, {}) == rover_after(server, explicit)
