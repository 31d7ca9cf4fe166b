"""Watching changes nothing, and a hand-back restores the owner's pacing and commands."""

import time

import pytest
from browser import Viewer
from pytest import approx
from support import SAND, bits, eventually, remote, spring

import rodasolo
from rodasolo import v1

KEYS = ["w", "a", "s", "d", "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "Space", "p", "."]
READING_CALLS = {"ListSimulations", "Watch", "GetTerrain", "GetScene", "GetDeformation"}
WHEEL_RADIUS = 0.1  # m, the cart's.


def speed_of(state, rover=0):
    """m/s at the rim of a wheel."""
    return state.rovers[rover].wheels[0].spin * WHEEL_RADIUS


def in_lock_step(simulation):
    return not simulation.info().HasField("pacing")


def run_and_reverse(viewer, simulation):
    """Runs the simulation in real time, and leaves the reverse key held."""
    viewer.click("Run")
    viewer.page.keyboard.down("s")
    eventually(lambda: speed_of(simulation.state()) == approx(-0.5, rel=0.05))


def test_no_key_or_click_of_a_watcher_changes_a_bit_of_a_programs_run(server, viewer):
    watched, alone = (server.create({"soil": SAND}) for _ in range(2))
    viewer.show(watched)
    viewer.calls.clear()
    page = viewer.page
    for simulation in (watched, alone):
        simulation.step(10, speed=0.3)

    def both_step():
        assert bits(watched.step(10)) == bits(alone.step(10))

    for key in KEYS:
        page.keyboard.press(key)
        both_step()
    controls = page.locator("header :is(button, select):visible:not(#control), #drive button")
    assert controls.count() == 11
    for control in controls.all():
        control.click(force=True)
        for key in ("Enter", "2"):
            page.keyboard.press(key)
        both_step()
    viewer.wait_for_list()
    both_step()
    assert set(viewer.calls) <= READING_CALLS
    assert watched.info().epoch == alone.info().epoch
    assert in_lock_step(watched)


def test_a_watcher_who_tries_to_drive_is_told_how_to_take_control(server, viewer):
    viewer.show(server.create())
    for attempt in (
        lambda: viewer.page.keyboard.press("w"),
        lambda: viewer.page.keyboard.press("p"),
        lambda: viewer.click("Brake"),
    ):
        assert viewer.text("#notices") == ""
        attempt()
        viewer.expect_text("#notices", viewer.text("#control"))
        viewer.click("Dismiss")
    viewer.page.keyboard.press("Space")
    viewer.click("Take control")
    assert viewer.text("#notices") == ""


def test_control_that_is_taken_and_never_used_changes_nothing(server, viewer):
    simulation = viewer.show(server.create())
    viewer.calls.clear()
    viewer.click("Take control")
    viewer.hand_back()
    viewer.wait_for_list()
    assert set(viewer.calls) <= READING_CALLS
    assert in_lock_step(simulation)


def test_after_a_hand_back_a_program_steps_on_under_its_own_command(server, viewer):
    simulation = server.create()
    simulation.step(30, speed=0.3)
    viewer.control(simulation)
    run_and_reverse(viewer, simulation)
    with pytest.raises(rodasolo.RodasoloError):
        simulation.step()
    viewer.hand_back()
    assert in_lock_step(simulation)
    viewer.calls.clear()
    viewer.page.keyboard.up("s")  # It would brake, if the page still drove.
    viewer.wait_for_list()
    assert set(viewer.calls) <= READING_CALLS
    assert speed_of(simulation.step(60)) == approx(0.3, rel=0.01)


def test_a_command_that_timed_out_while_the_viewer_ran_the_clock_is_restored(server, viewer):
    simulation = server.create()
    simulation.step(30, speed=0.3)
    viewer.control(simulation)
    viewer.click("Run")
    eventually(lambda: speed_of(simulation.state()) == approx(0, abs=1e-6))
    viewer.hand_back()
    simulation.state()
    assert speed_of(simulation.step(60)) == approx(0.3, rel=0.01)


def test_a_hand_back_restores_the_earlier_pacing_and_the_scenarios_command(server, viewer):
    pacing = v1.Pacing(speed=0.5, command_timeout=7)
    simulation = server.create({"rovers": [{"commands": [{"speed": 0.2}]}]}, pacing=pacing)
    viewer.control(simulation)
    viewer.page.get_by_label("Simulated seconds per second").select_option("2")
    viewer.page.keyboard.press("Space")
    eventually(lambda: speed_of(simulation.state()) == approx(0, abs=1e-6))
    viewer.click("Pause")
    viewer.hand_back()
    assert simulation.info().pacing == pacing
    eventually(lambda: speed_of(simulation.state()) == approx(0.2, rel=0.01))


def test_a_hand_back_keeps_a_pacing_that_the_owner_set_in_the_meantime(server, viewer):
    for and_then in (lambda: None, lambda: viewer.click("Run")):
        simulation = viewer.control(server.create())
        viewer.click("Run")
        viewer.expect_text("#clock", "real time")
        pacing = simulation.pace(0.25, paused=True).pacing
        viewer.expect_text("#clock", "paused")
        and_then()
        viewer.hand_back()
        assert simulation.info().pacing == pacing


def test_showing_another_simulation_hands_back_and_only_watches_that_one(server, viewer):
    simulation, other = server.create(), server.create()
    simulation.step(30, speed=0.3)
    viewer.control(simulation)
    run_and_reverse(viewer, simulation)
    viewer.show(other)
    viewer.page.keyboard.up("s")
    assert viewer.text("#control") == "Take control"
    eventually(lambda: in_lock_step(simulation))
    simulation.state()
    assert speed_of(simulation.step(60)) == approx(0.3, rel=0.01)


@pytest.mark.parametrize("leave", ["close", "reload", "navigate"])
@pytest.mark.parametrize("busy", [False, True])
def test_leaving_the_page_hands_back(browser, server, leave, busy):
    delay = 0

    def soil(wheel):
        time.sleep(delay)
        return spring(wheel)

    with rodasolo.SoilSolver(soil) as solver, Viewer(browser, server, webgl=False) as viewer:
        simulation = server.create({"soil": remote(solver)} if busy else {})
        simulation.step(30, speed=0.3)
        viewer.control(simulation)
        viewer.click("Run")
        viewer.page.keyboard.down("Space")
        eventually(lambda: speed_of(simulation.state()) == approx(0, abs=1e-3))
        delay = 0.1  # The socket now closes while its calls wait for a step to end.
        if leave == "close":
            viewer.page.close()
        elif leave == "reload":
            viewer.page.reload()
        else:
            viewer.page.goto("about:blank")
        eventually(lambda: in_lock_step(simulation))
        delay = 0
        simulation.state()
        assert speed_of(simulation.step(60)) == approx(0.3, rel=0.01)


def test_control_survives_a_lost_connection_and_can_still_be_handed_back(browser, server):
    simulation = server.create()
    with Viewer(browser, server, webgl=False) as viewer:
        viewer.page.evaluate("""() => {
            const { send } = WebSocket.prototype;
            WebSocket.prototype.send = function (data) { send.call(window.socket = this, data); };
        }""")
        viewer.control(simulation)
        viewer.click("Run")
        viewer.expect_text("#clock", "real time")
        viewer.evaluate("void (window.lost = app.session, socket.close())")
        viewer.wait_until("app.session !== lost && !!world")
        viewer.hand_back()
        assert in_lock_step(simulation)


def test_whoever_creates_a_simulation_drives_it_at_once_and_keeps_its_clock(server, viewer):
    other = server.create()
    viewer.click("New simulation…")
    viewer.page.get_by_label("Scenario").fill("rovers: [{preset: cart}]")
    viewer.click("Create")
    viewer.expect_text("#control", "Hand back")
    viewer.wait_until("!!world")
    created = server.attach(server.simulations()[1].simulation)
    viewer.page.keyboard.down("ArrowUp")
    eventually(lambda: speed_of(created.state()) == approx(0.5, rel=0.01))
    viewer.page.keyboard.up("ArrowUp")
    viewer.click("Pause")
    viewer.hand_back()
    assert created.info().pacing.paused
    assert in_lock_step(other)
