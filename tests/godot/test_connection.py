"""Slow solvers, lost servers and rejected requests."""

import contextlib
import threading

import pytest
from harness import G, Server
from pytest import approx
from support import LONG_TIMEOUTS, WAIT_TIMEOUT, eventually, frozen, kill, reserved_port, spring

import rodasolo

MODES = ["vehicle", "simulation", "ground"]


@pytest.mark.parametrize(
    ("mode", "engine"), [("vehicle", None), ("vehicle", "GodotPhysics3D"), ("simulation", None)]
)
def test_a_slow_solver_stops_godots_physics_and_not_its_frames(godot, mode, engine):
    released = threading.Event()
    released.set()

    def slow_spring(wheel):
        released.wait(WAIT_TIMEOUT)
        return spring(wheel)

    actions = {"hold": released.clear, "release": released.set}
    with rodasolo.SoilSolver(slow_spring) as solver:
        soil = {"kind": "REMOTE", "solver": solver.address, "parameters": LONG_TIMEOUTS}
        result = godot(
            "connection.slow_solver",
            mode=mode,
            soil=soil,
            engine=engine,
            actions=actions,
        )
    assert result["moved_while_held"] == 0
    assert result["ball_speed"] == approx(G * result["seconds"], rel=1e-3)


def test_a_slow_server_does_the_same_where_godot_is_the_ground(project):
    with Server() as server, contextlib.ExitStack() as held:
        actions = {"hold": lambda: held.enter_context(frozen(server)), "release": held.close}
        result = project.run(
            "connection.slow_solver", mode="ground", address=server.http, actions=actions
        )
    assert result["moved_while_held"] == 0
    assert result["ball_speed"] == approx(G * result["seconds"], rel=1e-3)


@pytest.mark.parametrize("mode", MODES)
def test_a_server_that_is_absent_or_dies_emits_connection_lost_and_reconnects(project, mode):
    with reserved_port() as address, contextlib.ExitStack() as stack:
        servers = []
        actions = {
            "start": lambda: servers.append(stack.enter_context(Server(http=address))),
            "kill": lambda: kill(servers[-1]),
        }
        result = project.run(
            "connection.outage", mode=mode, address=address, soil={"kind": "RIGID"}, actions=actions
        )
        with rodasolo.connect(servers[-1].address) as client:
            eventually(lambda: not client.simulations())
    absent, lost = result["reasons"]
    assert f"--http {address}" in absent
    assert address in lost
    assert result["moved_while_lost"] < 1e-6
    assert result["problem"] == ""
    # Godot's own body goes on from where it was; the server's starts again.
    start = result["first"][2] if mode == "vehicle" else 0
    assert result["second"][2] - start == approx(-0.3, abs=0.03)


@pytest.mark.parametrize("mode", MODES)
def test_after_a_broken_socket_the_same_simulation_goes_on(godot, mode):
    before, after = godot("connection.broken_socket", mode=mode)
    assert after[0] == before[0]
    assert after[1] == approx(before[1] + 0.5, abs=0.02)


def test_a_server_that_stops_responding_counts_as_lost(project):
    with Server() as server, contextlib.ExitStack() as held:
        actions = {"stop": lambda: held.enter_context(frozen(server))}
        reason = project.run(
            "connection.silence", mode="vehicle", address=server.http, actions=actions
        )
    assert server.http in reason


@pytest.mark.parametrize("mode", ["vehicle", "simulation"])
def test_a_rejected_soil_emits_failed_and_can_be_corrected(godot, mode):
    result = godot(
        "connection.rejected_soil", mode=mode, soil={"preset": "cheese"}, errors="cheese"
    )
    assert "dry_sand" in result["message"]
    assert result["problem"] == ""
    assert min(result["sinkage"]) > 0.003


@pytest.mark.parametrize(
    ("mode", "wheels"), [("vehicle", "rays"), ("vehicle", "bodies"), ("simulation", "rays")]
)
def test_a_rover_that_does_not_follow_its_soil_is_warned_of_once(godot, project, mode, wheels):
    def overpowering(wheel):
        return 10 * 9.81 * wheel.state.carried_mass * wheel.normal

    for law, expected in ((spring, 0), (overpowering, 1)):
        with rodasolo.SoilSolver(law) as solver:
            soil = {"kind": "REMOTE", "solver": solver.address, "parameters": LONG_TIMEOUTS}
            godot("connection.parked", mode=mode, wheels=wheels, soil=soil)
        assert project.log.count("WARNING: Watched: ") == expected, project.log


@pytest.mark.parametrize("mode", ["vehicle", "ground"])
def test_a_rover_may_be_removed_by_its_own_signals_and_the_world_goes_on(godot, mode):
    assert godot("connection.removal", mode=mode) == approx(G / 2, rel=0.1)


def test_a_scene_that_cannot_work_names_what_to_fix(project):
    orphan, bare, wheel, terrain, simulation = project.run("connection.warnings")
    assert "RigidBody3D" in orphan
    for name in ("RodasoloWheel", "inertia", "Address"):
        assert name in bare
    assert "RigidBody3D" in wheel
    assert "RotatedTerrain" in terrain
    assert "res://none.yaml" in simulation
