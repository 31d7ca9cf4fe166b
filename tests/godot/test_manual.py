"""The GDScript that the docs show. tests/python/docs checks the pages against these files."""

from deployment import TOKEN
from harness import RIGID, G, Server
from pytest import approx


def test_a_script_drives_by_throttle_and_then_by_a_command(godot):
    result = godot("manual.driving", soil=RIGID)
    assert result["velocity"][2] < -0.5
    assert result["speed"] == approx(1, rel=0.05)
    assert result["yaw_rate"] == approx(0.2, rel=0.25)


def test_up_and_left_give_full_throttle_and_a_left_turn(godot):
    assert godot("manual.keys", soil=RIGID) == [1, 1]


def test_a_refused_token_opens_the_dialog_whose_token_lets_the_rover_in(project):
    with Server("--token", TOKEN) as server:
        args = {"address": server.http, "soil": RIGID, "token": TOKEN}
        loads = project.run("manual.login", errors="RODASOLO_TOKEN", **args)
    assert sum(loads) == approx(12 * G, rel=0.05)


def test_the_cart_sinks_in_the_scripted_soil_by_its_load_over_the_stiffness(godot):
    assert godot("manual.soil") == approx([3 * G / 50000] * 4, rel=0.02)


def test_the_sessions_client_takes_a_snapshot(godot):
    assert godot("manual.snapshot")["info"]["rovers"] == ["cart"]
