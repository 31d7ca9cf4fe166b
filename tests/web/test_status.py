"""What the page says of a simulation is true, and is of the simulation that was asked for."""

import threading

from browser import Viewer
from support import PATIENCE, eventually, frozen, remote, spring

import rodasolo
from rodasolo import v1


def test_a_link_to_an_unknown_or_deleted_simulation_says_so_and_shows_no_other(browser, server):
    other, deleted = server.create(), server.create()
    deleted.delete()
    with Viewer(browser, server, f"#{deleted.id}", draws=False) as viewer:
        for link in (deleted.id, "sim-unknown"):
            viewer.page.goto(f"{server.url}#{link}")
            viewer.reads("#absence", link)
            viewer.await_list()
            assert viewer.page.locator("#absence").is_visible()
            assert viewer.page.url == f"{server.url}#{link}"
        assert "Watch" not in viewer.calls
        viewer.show(other)
        assert viewer.page.locator("#absence").is_hidden()


def test_no_other_simulation_takes_the_place_of_a_shown_one_that_is_deleted(browser, server):
    first = server.create(name="<s>first")
    server.create()
    with Viewer(browser, server, draws=False) as viewer:
        viewer.reads("#title", "first")
        assert viewer.page.evaluate("location.hash") == f"#{first.id}"
        viewer.click("Take control")
        viewer.page.keyboard.down("w")
        first.delete()
        viewer.reads("#absence", "<s>first")
        viewer.await_list()
        assert viewer.page.locator("#absence").is_visible()
        assert viewer.evaluate("!app.session && !app.toolbar.control")
        assert viewer.page.locator("[aria-current=true]").count() == 0


def test_it_names_the_soils_preset(server, viewer):
    simulation = viewer.control(server.create({"soil": {"bekker": {"preset": "lunar"}}}))
    for place in ("#soil-name", "#simulations"):
        viewer.reads(place, "lunar")
    viewer.click("Soil…")
    assert "lunar" in viewer.page.get_by_label("Soil's YAML").input_value()
    viewer.page.locator("#swap select").select_option(label="snow")
    viewer.click("Swap")
    viewer.reads("#soil-name", "snow")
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


def test_a_hung_solver_is_not_real_time(server, viewer):
    answers = threading.Event()
    answers.set()

    def soil(wheel):
        answers.wait(PATIENCE)
        return spring(wheel)

    with rodasolo.SoilSolver(soil) as solver:
        viewer.show(server.create({"soil": remote(solver)}, pacing=v1.Pacing()))
        viewer.reads("#clock", "real time")
        answers.clear()
        try:
            viewer.reads("#clock", "solver")
            assert "real time" not in viewer.text("#clock")
            viewer.reads("#simulations", "waiting")
        finally:
            answers.set()
        viewer.reads("#clock", "real time")
        viewer.reads("#simulations", "running")


def test_a_slow_clock_is_not_taken_for_a_hung_solver(server, viewer):
    viewer.show(server.create(pacing=v1.Pacing(speed=1e-4)))  # A step takes minutes.
    for _ in range(3):  # Longer than the page waits for a step that is due.
        viewer.await_list()
    assert "real time" in viewer.text("#clock")


def test_a_frozen_server_is_not_real_time_either(server, viewer):
    viewer.show(server.create(pacing=v1.Pacing()))
    viewer.reads("#clock", "real time")
    with frozen(server.process):
        viewer.reads("#clock", "server")
    viewer.reads("#clock", "real time")


def test_a_rover_that_falls_off_the_terrain_is_told_until_a_reset(server, viewer):
    terrain = {"heightfield": {"heights": [0] * 4, "columns": 2, "cell": [2, 2]}}
    simulation = viewer.show(server.create({"terrain": terrain, "rovers": [{"name": "<s>lost"}]}))
    eventually(lambda: simulation.step(60, speed=1).rovers[0].out_of_bounds)
    viewer.reads("#events", "<s>lost: out of bounds")
    viewer.reads("#notices", "<s>lost")
    simulation.reset()
    eventually(lambda: viewer.text("#notices") == "")
