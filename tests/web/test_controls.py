"""The viewer's controls act on the server, and it reports the server's errors and warnings."""

import re

import numpy as np
import pytest
from browser import Viewer
from gateway_client import serve
from pytest import approx
from support import eventually, remote, reserved_port, retry_on_timeout, spring

import rodasolo
from rodasolo import v1


def rover_of(simulation, index=0):
    return simulation.state().rovers[index]


def test_a_user_creates_a_simulation_from_the_menus_and_deletes_it(server, viewer):
    viewer.click("Create a simulation…")
    dialog = viewer.page.locator("#create")
    dialog.get_by_label("Scenario").fill("gravty: mars")
    viewer.click("Create")
    viewer.expect_text("#create .problem", "gravty")
    viewer.answer(yes=True)
    dialog.get_by_label("Terrain").select_option(label="level")
    dialog.get_by_label("Rover").select_option(label="leo")
    dialog.get_by_label("Name").press_sequentially("wasd p.")  # No shortcut takes these.
    viewer.click("Create")
    viewer.expect_text("#clock", "real time")
    [info] = server.simulations()
    assert "wasd p." in info.name
    assert info.rovers == ["leo"]
    viewer.answer(yes=True)
    viewer.click("Delete")
    viewer.page.locator("#empty").wait_for()
    assert not server.simulations()


@pytest.mark.parametrize(
    ("menu", "unknown"),
    [("SOILS", "soil: {bekker: {preset: x}}"), ("ROVERS", "rovers: [{preset: x}]")],
)
def test_the_menus_offer_each_of_the_servers_presets(server, viewer, menu, unknown):
    choices = viewer.evaluate(f"(await import('/ui/presets.js')).{menu}")
    for text in choices.values():
        server.create(text)
    with pytest.raises(rodasolo.InvalidInputError) as error:
        server.create(unknown)
    # The error names the presets, in its longest list.
    listed = max(re.findall(r"\w+(?:(?:,? and |,? or |, )\w+)+", str(error.value)), key=len)
    assert set(re.findall(r"\w+", listed)) - {"and", "or"} == set(choices) - {"rigid", "hybrid"}


def test_the_viewer_runs_pauses_steps_and_resets(server, viewer):
    simulation = viewer.control(server.create(pacing=v1.Pacing(paused=True, command_timeout=7)))
    viewer.page.get_by_label("Simulated seconds per second").select_option("0.1")
    eventually(lambda: simulation.info().pacing.speed == 0.1)
    viewer.click("Run")
    eventually(lambda: simulation.info().step > 0)
    viewer.click("Pause")
    viewer.expect_text("#clock", "paused")
    info = simulation.info()
    assert info.pacing == v1.Pacing(speed=0.1, paused=True, command_timeout=7)
    viewer.click("Step")
    viewer.page.keyboard.press(".")
    eventually(lambda: viewer.text("#steps") == str(info.step + 2))
    viewer.click("Reset")
    eventually(lambda: viewer.text("#steps") == "0")
    assert simulation.info().epoch == info.epoch + 1


def test_keys_and_buttons_drive_the_chosen_rover_alone_and_it_brakes_on_release(server, viewer):
    rovers = [{"name": "a", "start": {"y": -1000}}, {"name": "b"}]  # However far b goes.
    simulation = viewer.control(server.create({"rovers": rovers}))
    viewer.page.get_by_label("Rover to follow").select_option("b")

    def spins():
        return np.array([wheel.spin for wheel in simulation.step(30).rovers[1].wheels])

    viewer.page.keyboard.down("w")
    eventually(lambda: spins() == approx(0.5 / 0.1, rel=0.01))
    viewer.page.keyboard.down("ArrowLeft")
    eventually(lambda: simulation.step(30).rovers[1].chassis.angular_velocity.z > 0.2)
    viewer.page.keyboard.up("ArrowLeft")
    viewer.page.keyboard.up("w")
    eventually(lambda: spins() == approx(0, abs=1e-6))
    viewer.page.get_by_role("button", name="Back", exact=True).hover()
    viewer.page.mouse.down()
    eventually(lambda: spins() == approx(-0.5 / 0.1, rel=0.01))
    viewer.page.evaluate("dispatchEvent(new Event('blur'))")  # As when the user changes windows.
    eventually(lambda: spins() == approx(0, abs=1e-6))
    viewer.page.mouse.up()
    assert rover_of(simulation).distance < 1e-3


def test_simultaneous_changes_all_take_effect_in_order(server, viewer):
    simulation = viewer.control(server.create(pacing=v1.Pacing(paused=True)))
    viewer.evaluate("""await ((control) => Promise.all([
        control.pace({speed: 0.01}), control.pace({paused: true}),
        control.drive("cart", {speed: 1}), control.drive("cart", {speed: 0.2}),
    ]))(app.toolbar.control)""")
    assert simulation.info().pacing.speed == 0.01
    assert simulation.step(60).rovers[0].wheels[0].spin == approx(0.2 / 0.1, rel=0.01)


def test_keys_control_the_throttle_of_the_prototype_soil(server, viewer):
    scenario = {"soil": {"prototype": {}}, "rovers": [{"preset": "prototype"}]}
    simulation = viewer.control(server.create(scenario))
    viewer.page.keyboard.down("w")
    eventually(lambda: simulation.step(30).rovers[0].chassis.linear_velocity.x > 1)
    viewer.page.keyboard.up("w")


def test_a_held_key_outlasts_the_commands_timeout(server, viewer):
    simulation = viewer.control(server.create())
    viewer.page.keyboard.down("w")
    simulation.pace(command_timeout=0.2)  # One command alone would take it 0.1 m.
    eventually(lambda: rover_of(simulation).distance > 0.4)
    viewer.page.keyboard.up("w")


def test_the_plots_and_the_table_give_a_spring_soils_load_and_sinkage(server, viewer):
    simulation = viewer.control(server.create())
    with rodasolo.SoilSolver(spring) as solver:
        viewer.page.locator("#soil").click()
        yaml = viewer.page.get_by_label("Soil's YAML")
        yaml.fill("soil: {rigid: {friction: -1}}")
        viewer.click("Swap")
        viewer.expect_text("#swap .problem", "friction")
        yaml.fill(f"soil: {remote(solver)}")
        viewer.click("Swap")
        viewer.page.locator("#swap").wait_for(state="hidden")
        viewer.wait_for_step(simulation)
        for steps in (1000, 300):  # The start is then out of the plots' 15 s.
            simulation.step(steps, brake=1)
            viewer.wait_for_step(simulation)
        load = 12 * 9.81 / 4
        viewer.expect_text("#wheels", f"fl0.0{1000 * load / 5000:.1f}{load:.1f}")
        assert viewer.text("#notices") == ""
        viewer.expect_text("#simulations", solver.address)

    def plots_the_load():
        colour = np.array([255, 107, 129]) / 255
        line = np.linalg.norm(viewer.pixels("#load") - colour, axis=2) < 0.3
        rows, columns = np.nonzero(line)
        height, width = line.shape
        # The axis ends at 30 N, so the last wheel's line lies just under its top.
        return (
            rows == approx(6 + (height - 23) * (1 - load / 30), abs=3)
            and columns.min(initial=width) < 38 + (width - 44) * 10 / 15 + 3
            and columns.max() == approx(width - 6, abs=3)
        )

    eventually(plots_the_load)  # The plots are drawn a moment after the state is shown.


def test_a_failed_soil_and_a_fallback_soil_are_reported(server, viewer):
    def create(**more):
        return retry_on_timeout(
            lambda: server.create({"soil": remote(solver, connect_timeout=0.3, **more)})
        )

    with reserved_port() as address:
        with rodasolo.SoilSolver(spring, address) as solver:
            stops, falls_back = create(), create(fallback={"rigid": {}})
        viewer.control(stops)
        viewer.click("Run")
        viewer.page.locator("#notices .error", has_text=address).first.wait_for()
        viewer.show(falls_back)
        assert viewer.page.locator("#notices .error").count() == 0
        falls_back.step()
        viewer.expect_text("#notices", "rigid")


def test_a_rover_that_does_not_follow_its_soil_shows_its_coupling_warning(server, viewer):
    def overpowering(wheel):
        """Under the second rover, it returns ten times the wheel's load at any depth."""
        return (
            10 * 9.81 * wheel.state.carried_mass * wheel.normal if wheel.id > 3 else spring(wheel)
        )

    rovers = [{"name": "sound"}, {"name": "<s>held", "start": {"y": 9}}]
    with rodasolo.SoilSolver(overpowering) as solver:
        simulation = viewer.show(server.create({"soil": remote(solver), "rovers": rovers}))
        assert viewer.text("#notices") == ""
        sound, held = simulation.step(300, brake=1).rovers
        assert held.coupling.warning
        assert not sound.coupling.warning
        viewer.expect_text("#notices", held.coupling.warning)
        assert "<s>held" in viewer.text("#notices")
        simulation.reset()
        eventually(lambda: viewer.text("#notices") == "")


def test_names_are_never_parsed_as_html(server, viewer):
    def name(what):
        return f"<img src=x onerror=alert({what})><s>{what}"

    wheels = [{"name": name(f"w{i}"), "position": [i - 0.5, 0, -0.2]} for i in range(2)]
    scenario = {
        "terrain": {"bodies": [{"name": name("body"), "sphere": 2, "sensor": True}]},
        "rovers": [{"name": name("rover"), "wheels": wheels}, {"start": {"y": 9}}],
    }
    simulation = viewer.show(server.create(scenario, name=name("title")))
    simulation.step(2)
    viewer.expect_text("#events", f"{name('rover')}: entered sensor ({name('body')})")
    assert viewer.text("#title") == name("title")
    assert name("title") + name("rover") in viewer.text("#simulations")
    assert name("rover") in viewer.text("#rover")
    assert name("w1") in viewer.text("#wheels")
    assert viewer.page.locator("s, img[src=x]").count() == 0


def test_the_viewer_reconnects_to_a_server_that_comes_back(browser):
    with reserved_port() as http:
        with serve(http=http) as first:
            viewer = Viewer(browser, first, webgl=False)
            # The browser logs each failed attempt, with a message that depends on how it failed.
            viewer.expected += ["Failed to load resource: net::", "WebSocket connection to"]
        with viewer:
            viewer.page.locator("[data-link=down]").wait_for(state="attached")
            disconnected = viewer.page.locator("#notices .error", has_text="connection")
            disconnected.wait_for()
            with serve(http=http) as second:
                second.create(name="again").step(7)
                eventually(lambda: viewer.text("#steps") == "7")
                assert viewer.text("#title") == "again"
                assert disconnected.count() == 0
