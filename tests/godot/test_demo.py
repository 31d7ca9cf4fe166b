"""The demo, and the addon's example in a new project."""

import shutil

from harness import CASES, DEMO, Godot, Project


def test_the_demo_drives_in_every_mode_by_keyboard_and_gamepad(godot):
    results = godot("demo.demo", alone=True)
    assert [result["mode"] for result in results] == [0, 0, 1, 1, 2]
    for result in results:
        assert result["ahead"] > 0.4
        assert result["turned_left"] > 0.05
        assert result["sinkage"] > 0.005
        assert result["camera"] < 2  # On the mast.


def test_an_empty_project_needs_only_the_addons_folder(tmp_path, server):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    shutil.copytree(DEMO / "addons/rodasolo", tmp_path / "addons/rodasolo")
    shutil.copytree(CASES, tmp_path / "cases")
    # A project's own class names must not break it.
    names = "Call Contact Hit Kind Leg Page Probe Reader Rover Soil Status Terrain Wheel Wheels"
    for name in names.split():
        (tmp_path / f"{name.lower()}.gd").write_text(f"class_name {name}\nextends Node\n")
    # The editor must open the example without waiting for a server.
    log = Godot(tmp_path, "--import", "res://addons/rodasolo/example.tscn").finish()
    assert "WARNING" not in log
    result = Project(tmp_path).run(
        "demo.example", address=server.http, engine="DEFAULT", alone=True
    )
    assert result["ahead"] > 0.4
    assert result["turned_left"] > 0.05
    assert result["sinkage"] > 0.005
