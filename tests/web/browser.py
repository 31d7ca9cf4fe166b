"""Drives the viewer in real Chromium, and reads back what it draws."""

import base64
import io
import os
import shutil

from matplotlib.image import imread
from support import WAIT_TIMEOUT, eventually

from rodasolo import v1

FLAGS = ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
NO_WEBGL = """{
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
    };
}"""


def launch_chromium(playwright):
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, f"there is no {' or '.join(names)}; set CHROMIUM to the browser's path"
    return playwright.chromium.launch(executable_path=program, args=FLAGS)


class Viewer:
    def __init__(self, browser, server, fragment="", *, connects=True, webgl=True):
        # The viewport is small because WebGL runs on the CPU. The tests' TLS certificates are not
        # from a trusted authority.
        context = browser.new_context(
            viewport={"width": 880, "height": 420}, ignore_https_errors=True
        )
        if not webgl:  # WebGL is most of the cost of a new page.
            context.add_init_script(NO_WEBGL)
        self.page = context.new_page()
        self.expected = [] if webgl else ["WebGL"]  # Substrings of expected console errors.
        self.page.set_default_timeout(1000 * WAIT_TIMEOUT)
        self.errors = []
        self.calls = []  # The method of each call that the page has made.
        self.calls_ended = []  # The same, of those that the server has ended.
        self.page.on("websocket", self._listen)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("console", self._log)
        self.page.on("request", lambda request: self._request(request.url, server))
        self.page.goto(server.url + fragment)
        if connects:
            self.wait_for_connection()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.context.close()
        assert not self.errors

    def wait_for_connection(self):
        self.page.locator("[data-link=up]").wait_for(state="attached")

    def _log(self, message):
        if message.type == "error" and not any(text in message.text for text in self.expected):
            self.errors.append(message.text)

    def _listen(self, socket):
        methods = {}

        def sent(data):
            frame = v1.GatewayFrame.FromString(data)
            if frame.method:
                methods[frame.call] = frame.method.rpartition("/")[2]
                self.calls.append(methods[frame.call])

        def received(data):
            frame = v1.GatewayFrame.FromString(data)
            if frame.HasField("status"):
                self.calls_ended.append(methods.pop(frame.call))

        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def _request(self, url, server):
        if not url.startswith(server.url):
            self.errors.append(f"an outside request, for {url}")

    def show(self, simulation):
        self.page.locator(f"a[href='#{simulation.id}']").click()
        self.wait_until(f"app.session?.simulation === '{simulation.id}' && !!world")
        return simulation

    def control(self, simulation):
        self.show(simulation)
        self.click("Take control")
        return simulation

    def hand_back(self):
        self.click("Hand back")
        self.expect_text("#control", "Take control")

    def answer(self, *, yes):
        """Answers the next confirm() dialog. Its message is appended to the returned list."""
        asked = []

        def reply(question):
            asked.append(question.message)
            question.accept() if yes else question.dismiss()

        self.page.once("dialog", reply)
        return asked

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def expect_text(self, selector, text):
        eventually(lambda: text in self.text(selector))

    def evaluate(self, expression, argument=None):
        """Evaluates JavaScript that may use `app`, `world`, `three` and `argument`."""
        script = f"""async (argument) => {{
            const {{ app }} = await import("/main.js");
            const three = await import("/vendor/three.js");
            const world = app.session?.world;
            return {expression};
        }}"""
        return self.page.evaluate(script, argument)

    def wait_until(self, expression):
        eventually(lambda: self.evaluate(expression))

    def wait_for_step(self, simulation):
        step = str(simulation.state().step)
        eventually(lambda: self.text("#steps") == step)
        self.wait_for_frame()

    def wait_for_call_end(self, method):
        # Playwright reports WebSocket frames only during a call to it.
        eventually(lambda: self.wait_for_frame() or method in self.calls_ended)

    def wait_for_list(self):
        """Waits until the page has requested a new list of simulations, and shown it."""
        self.wait_for_frame()
        asked = self.calls.count("ListSimulations")
        eventually(lambda: self.wait_for_frame() or self.calls.count("ListSimulations") > asked + 1)

    def wait_for_frame(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def ground(self, points, just_after="0"):
        """The height and the normal of the triangles that are drawn at each (x, y), or None.

        No frame is drawn between the JavaScript `just_after` and the ray casts.
        """
        self.wait_for_frame()
        return self.evaluate(
            f"""{just_after}, argument.map(([x, y]) => {{
                const from = new three.Vector3(x, y, 1e4);
                const down = new three.Raycaster(from, new three.Vector3(0, 0, -1));
                const hit = world.ground.pick(down);
                return hit ? [hit.point.z, hit.normal.toArray()] : null;
            }})""",
            [list(map(float, point)) for point in points],
        )

    def pixel_of(self, point):
        """Where a point of the world is on the scene's canvas."""
        self.wait_for_frame()
        x, y, _ = self.evaluate(
            "new three.Vector3(...argument).project(app.view.camera).toArray()", list(point)
        )
        box = self.page.locator("#scene").bounding_box()
        return {"x": (1 + x) / 2 * box["width"], "y": (1 - y) / 2 * box["height"]}

    def pixels(self, canvas):
        """A canvas's pixels by row, as RGB from 0 to 1, without its overlays."""
        url = self.evaluate(
            """(app.view.redraw(), await new Promise(requestAnimationFrame),
                document.querySelector(argument).toDataURL())""",
            canvas,
        )
        image = imread(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        return image[..., :3] * image[..., 3:]
