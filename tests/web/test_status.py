"""The page's status is correct, and is for the simulation that was requested."""

import threading

from browser import Viewer
from support import WAIT_TIMEOUT, eventually, frozen, remote, spring

import rodasolo
from rodasolo import v1


def test_a_link_to_an_unknown_or_deleted_simulation_says_so_and_shows_no_other(browser, server):
    other, deleted = server.create(), server.create()
    deleted.delete()
    with Viewer(browser, server, f"#{deleted.id}", webgl=False) as viewer:
        for link in (deleted.id, "sim-unknown"):
            viewer.page.goto(f"{server.url}#{link}")
            viewer.expect_text("#absence", link)
            viewer.wait_for_list()
            assert viewer.page.locator("#absence").is_visible()
            assert viewer.page.url == f"{server.url}#{link}"
        assert "Watch" not in viewer.calls
        viewer.show(other)
        assert viewer.page.locator("#absence").is_hidden()


def test_no_other_simulation_takes_the_place_of_a_shown_one_that_is_deleted(browser, server):
    first = server.create(name="<s>first")
    server.create()
    with Viewer(browser, server, webgl=False) as viewer:
        viewer.expect_text("#title", "first")
        assert viewer.page.evaluate("location.hash") == f"#{first.id}"
        viewer.click("Take control")
        viewer.page.keyboard.down("w")
        first.delete()
        viewer.expect_text("#absence", "<s>first")
        viewer.wait_for_list()
        assert viewer.page.locator("#absence").is_visible()
        assert viewer.evaluate("!app.session && !app.toolbar.control")
        assert viewer.page.locator("[aria-current=true]").count() == 0


def test_the_page_names_the_soils_preset(server, viewer):
    simulation = viewer.control(server.create({"soil": {"bekker": {"preset": "lunar"}}}))
    for selector in ("#soil-name", "#simulations"):
        viewer.expect_text(selector, "lunar")
    viewer.click("Soil…")
    assert "lunar" in viewer.page.get_by_label("Soil's YAML").input_value()
    viewer.page.locator("#swap select").select_option(label="snow")
    viewer.click("Swap")
    viewer.expect_text("#soil-name", "snow")
    simulation.set_soil({"rigid": {}})
    eventually(lambda: viewer.text("#soil-name") == "rigid")


def test_long_names_that_differ_at_their_ends_are_shown_whole(server, viewer):
    names = ["wheel_front_left_drive_link", "wheel_front_left_drive_link2", "W" * 40]
    wheels = [{"name": name, "position": [i - 1, i % 2, -0.2]} for i, name in enumerate(names)]
    title = "A sweep of slopes and soils, with run number 117"
    viewer.show(server.create({"rovers": [{"wheels": wheels}]}, name=title))
    cells = viewer.page.locator("#wheels th, #simulations b")
    eventually(lambda: cells.all_text_contents() == [title, *names])
    assert cells.evaluate_all("""(cells) => cells.every((cell) =>
        cell.scrollWidth <= cell.clientWidth && cell.scrollHeight <= cell.clientHeight)""")


def test_a_hung_solver_is_shown_as_waiting(server, viewer):
    answers = threading.Event()
    answers.set()

    def soil(wheel):
        answers.wait(WAIT_TIMEOUT)
        return spring(wheel)

    with rodasolo.SoilSolver(soil) as solver:
        viewer.show(server.create({"soil": remote(solver)}, pacing=v1.Pacing()))
        viewer.expect_text("#clock", "real time")
        answers.clear()
        try:
            viewer.expect_text("#clock", "solver")
            assert "real time" not in viewer.text("#clock")
            viewer.expect_text("#simulations", "waiting")
        finally:
            answers.set()
        viewer.expect_text("#clock", "real time")
        viewer.expect_text("#simulations", "running")


def test_a_slow_clock_is_not_taken_for_a_hung_solver(server, viewer):
    viewer.show(server.create(pacing=v1.Pacing(speed=1e-4)))  # A step takes minutes.
    for _ in range(3):  # Longer than the page waits for a step that is due.
        viewer.wait_for_list()
    assert "real time" in viewer.text("#clock")


def test_a_frozen_server_is_shown_as_waiting(server, viewer):
    viewer.show(server.create(pacing=v1.Pacing()))
    viewer.expect_text("#clock", "real time")
    with frozen(server.process):
        viewer.expect_text("#clock", "server")
    viewer.expect_text("#clock", "real time")


def test_a_rover_that_falls_off_the_terrain_is_reported_until_a_reset(server, viewer):
    terrain = {"heightfield": {"heights": [0] * 4, "columns": 2, "cell": [2, 2]}}
    simulation = viewer.show(server.create({"terrain": terrain, "rovers": [{"name": "<s>lost"}]}))
    eventually(lambda: simulation.step(60, speed=1).rovers[0].out_of_bounds)
    viewer.expect_text("#events", "<s>lost: out of bounds")
    viewer.expect_text("#notices", "<s>lost")
    simulation.reset()
    eventually(lambda: viewer.text("#notices") == "")
