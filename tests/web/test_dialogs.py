"""A dialog loses no edit, and does nothing once it is cancelled."""

import threading

import pytest
from browser import Viewer
from support import SAND, WAIT_TIMEOUT, eventually, remote, spring

import rodasolo


@pytest.fixture
def viewer(browser, server):
    """A page for each test, since a dialog keeps its text."""
    with Viewer(browser, server, webgl=False) as viewer:
        yield viewer


@pytest.fixture
def slow_solver():
    """Its set-up sets `reached`, and then waits for `released`."""
    reached, released = threading.Event(), threading.Event()

    class Slow(rodasolo.Soil):
        def set_up(self, *_):
            reached.set()
            released.wait(WAIT_TIMEOUT)

        def contact(self, wheel):
            return spring(wheel)

    with rodasolo.SoilSolver(Slow) as solver:
        solver.reached, solver.released = reached, released
        yield solver
        released.set()


def open_dialog(server, viewer, name):
    if name == "swap":
        viewer.control(server.create({"soil": SAND}))
    viewer.click("Soil…" if name == "swap" else "New simulation…")
    dialog = viewer.page.locator(f"#{name}")
    return dialog.get_by_label("Soil", exact=True), dialog.locator("textarea")


def cancel(viewer, how):
    if how == "Escape":
        viewer.page.keyboard.press("Escape")
    else:
        viewer.click("Cancel")
    assert viewer.page.locator("dialog[open]").count() == 0


@pytest.mark.parametrize("name", ["create", "swap"])
def test_a_menu_keeps_edits_elsewhere_and_asks_before_it_replaces_one(server, viewer, name):
    menu, text = open_dialog(server, viewer, name)
    edited = f"# Mine\n{text.input_value()}\nrate: 120\n"
    text.fill(edited)
    asked = viewer.answer(yes=False)
    menu.select_option(label="snow")
    snow = edited.replace("dry_sand", "snow")
    assert text.input_value() == snow
    assert not asked

    for custom in (
        snow.replace("snow}", "snow}\n\n# Mine too\n  more: 1"),
        snow.replace("snow}", "snow, cohesion: 9}"),
        '{"soil": {"rigid": {}}}',
    ):
        text.fill(custom)
        menu.select_option(label="lunar")
        assert asked
        assert text.input_value() == custom
        assert "snow" in menu.input_value()
        asked = viewer.answer(yes=False)

    viewer.page.keyboard.press("Escape")
    viewer.click("Soil…" if name == "swap" else "New simulation…")
    assert text.input_value() == custom


def test_with_the_users_consent_a_menu_replaces_only_its_own_part(server, viewer):
    menu, text = open_dialog(server, viewer, "create")
    edited = text.input_value().replace("seed: 1", "seed: 2")
    text.fill(edited.replace("dry_sand}", "dry_sand, cohesion: 9}"))
    viewer.answer(yes=True)
    menu.select_option(label="snow")
    assert text.input_value() == edited.replace("dry_sand", "snow")


@pytest.mark.parametrize("how", ["Cancel", "Escape"])
def test_a_slow_creation_that_is_cancelled_leaves_nothing(server, viewer, slow_solver, how):
    _, text = open_dialog(server, viewer, "create")
    text.fill(f"soil: {remote(slow_solver)}")
    viewer.click("Create")
    assert slow_solver.reached.wait(WAIT_TIMEOUT)
    cancel(viewer, how)

    # Its end does not disturb the next creation.
    viewer.click("New simulation…")
    text.fill("rate: 120")
    viewer.wait_for_call_end("CreateSimulation")
    slow_solver.released.set()
    viewer.wait_for_list()
    assert not server.simulations()
    assert viewer.text("#create .problem") == ""
    viewer.click("Create")
    viewer.expect_text("#clock", "real time")
    assert [info.rate for info in server.simulations()] == [120]


def test_a_creation_that_succeeds_as_it_is_cancelled_leaves_nothing(server, viewer):
    _, text = open_dialog(server, viewer, "create")
    text.fill("rate: 120")
    viewer.page.evaluate("""() => {
        document.querySelector("#create .primary").click();
        document.querySelector("#create-cancel").click();
    }""")
    viewer.wait_for_call_end("CreateSimulation")
    eventually(lambda: not server.simulations())
    viewer.wait_for_list()
    assert not server.simulations()


def test_a_slow_swap_that_is_cancelled_keeps_the_soil(server, viewer, slow_solver):
    _, text = open_dialog(server, viewer, "swap")
    text.fill(f"soil: {remote(slow_solver)}")
    viewer.click("Swap")
    assert slow_solver.reached.wait(WAIT_TIMEOUT)
    cancel(viewer, "Cancel")
    viewer.wait_for_call_end("SetSoil")
    viewer.wait_for_list()
    slow_solver.released.set()
    simulation = server.attach(server.simulations()[0].simulation)
    assert simulation.step().epoch == 0
    assert simulation.info().soil == "bekker"
