"""The driving keys drive wherever the focus is, and the page can be used by keyboard alone."""

from grains import Grains
from pytest import approx
from support import eventually, remote

import rodasolo
from rodasolo import v1

DRIVING_KEYS = ["w", "a", "s", "d", "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "Space"]
# A menu jumps to the choice that starts with a typed letter.
ROVERS = [{"name": name, "start": {"y": 9 * i}} for i, name in enumerate(["first", "w", "p"])]
SETTINGS = """[location.hash, scrollY, ...[...document.querySelectorAll("input, select")]
    .map(({value, checked}) => [value, checked])]"""


def tab_to(viewer, selector):
    target = viewer.page.locator(f"{selector}:focus")
    for _ in range(40):
        viewer.page.keyboard.press("Tab")
        if target.count():
            return
    raise AssertionError(f"Tab never reaches {selector}")


def test_space_brakes_after_a_click_on_reset(server, viewer):
    simulation = viewer.control(server.create({"rovers": [{"commands": [{"speed": 0.5}]}]}))
    viewer.click("Reset")
    eventually(lambda: simulation.state().epoch == 1)
    assert simulation.step(30).rovers[0].wheels[0].spin == approx(5, rel=0.01)
    viewer.page.keyboard.press("Space")
    eventually(lambda: simulation.step(30).rovers[0].wheels[0].spin == approx(0, abs=1e-6))
    assert simulation.info().epoch == 1


def test_no_control_takes_a_driving_key_or_is_activated_by_one(server, viewer):
    page = viewer.page
    with rodasolo.SoilSolver(Grains) as solver:
        viewer.control(server.create({"soil": remote(solver), "rovers": ROVERS}))
        page.get_by_label("Particles").wait_for()
        settings = page.evaluate(SETTINGS)
        # These handlers run after the page's own, before the key is released.
        page.evaluate("""() => {
            window.seen = [];
            const held = () => document.querySelectorAll("#pad .held").length;
            onkeydown = () => seen.push(held());
            onclick = ({ target }) => seen.push(target.outerHTML);
        }""")
        controls = page.locator(":is(a, button, input, select):visible").all()
        assert len(controls) == 19
        viewer.calls.clear()
        for control in controls:
            control.focus()
            for key in DRIVING_KEYS:
                page.keyboard.press(key)
        assert page.evaluate("onkeydown = onclick = null, seen") == [1] * 19 * len(DRIVING_KEYS)
        assert page.evaluate(SETTINGS) == settings
        assert set(viewer.calls) - {"ListSimulations", "GetDeformation"} == {"SendCommands"}
        viewer.hand_back()


def test_tab_and_enter_operate_every_kind_of_control(server, viewer):
    keyboard = viewer.page.keyboard
    server.create()
    simulation = server.create({"rovers": ROVERS}, pacing=v1.Pacing(paused=True))
    link = f"a[href='#{simulation.id}']"
    viewer.page.locator(link).wait_for()

    def use(selector, *keys):
        tab_to(viewer, selector)
        for key in keys:
            keyboard.press(key)

    use(link, "Enter")
    viewer.wait_until(f"app.session?.simulation === '{simulation.id}' && !!world")
    use("#control", "Enter")
    use("#step", "Enter")
    eventually(lambda: simulation.info().step == 1)
    use("#pace", "Enter")
    viewer.page.locator("#pace:open").wait_for()
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    eventually(lambda: simulation.info().pacing.speed == 2)
    assert viewer.page.locator("#pace:open").count() == 0
    slow = viewer.text("#speed-value")
    use("#speed", "PageUp")
    assert float(viewer.text("#speed-value").split()[0]) > float(slow.split()[0])
    keyboard.press("PageDown")
    use("#forces", "Enter")
    assert not viewer.evaluate("app.view.shows.forces")
    keyboard.press("Enter")
    use("#rover", "p")  # This is the shortcut for Run, and must not select rover "p".
    eventually(lambda: not simulation.info().pacing.paused)
    assert viewer.page.locator("#rover").input_value() == "first"


def test_keys_in_a_dialog_type_and_do_not_drive(server, viewer):
    viewer.control(server.create())
    viewer.click("Soil…")
    viewer.calls.clear()
    text = viewer.page.get_by_label("Soil's YAML")
    text.fill("")
    text.press_sequentially("wasd p.")
    for key in ("ArrowLeft", "Enter", "Space"):
        viewer.page.keyboard.press(key)
    assert text.input_value() == "wasd p\n ."
    tab_to(viewer, "#swap-cancel")
    viewer.page.keyboard.press("Space")
    viewer.page.locator("#swap").wait_for(state="hidden")
    viewer.wait_for_list()
    assert set(viewer.calls) <= {"ListSimulations", "GetDeformation"}


def test_a_rover_brakes_when_a_menu_takes_the_keys_or_another_rover_is_chosen(server, viewer):
    simulation = viewer.control(server.create({"rovers": ROVERS}))
    page = viewer.page

    def spins(spin):
        eventually(lambda: simulation.step(30).rovers[0].wheels[0].spin == approx(spin, abs=0.05))

    for interrupt in (page.locator("#pace").click, lambda: page.select_option("#rover", "w")):
        page.keyboard.down("w")
        spins(5)
        interrupt()
        spins(0)
        page.keyboard.press("Escape")
        page.keyboard.up("w")
