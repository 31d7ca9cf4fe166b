"""The viewer in real Chromium, and what it has drawn."""

import base64
import io
import os
import shutil

from matplotlib.image import imread
from support import PATIENCE, eventually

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
    def __init__(self, browser, server, fragment="", *, gets_in=True, draws=True):
        # Small, since its WebGL runs on the CPU. No authority that it knows signs a test's TLS.
        context = browser.new_context(
            viewport={"width": 880, "height": 420}, ignore_https_errors=True
        )
        if not draws:  # WebGL is most of the cost of a new page.
            context.add_init_script(NO_WEBGL)
        self.page = context.new_page()
        self.expected = [] if draws else ["WebGL"]  # Words of errors that it may log.
        self.page.set_default_timeout(1000 * PATIENCE)
        self.faults = []
        self.calls = []  # The method of each call that the page has made.
        self.calls_ended = []  # The same, of those that the server has ended.
        self.page.on("websocket", self._listen)
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("console", self._log)
        self.page.on("request", lambda request: self._request(request.url, server))
        self.page.goto(server.url + fragment)
        if gets_in:
            self.await_link()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.context.close()
        assert not self.faults

    def await_link(self):
        self.page.locator("[data-link=up]").wait_for(state="attached")

    def _log(self, message):
        if message.type == "error" and not any(words in message.text for words in self.expected):
            self.faults.append(message.text)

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
            self.faults.append(f"an outside request, for {url}")

    def show(self, simulation):
        self.page.locator(f"a[href='#{simulation.id}']").click()
        self.until(f"app.session?.simulation === '{simulation.id}' && !!world")
        return simulation

    def control(self, simulation):
        self.show(simulation)
        self.click("Take control")
        return simulation

    def hand_back(self):
        self.click("Hand back")
        self.reads("#control", "Take control")

    def answer(self, *, yes):
        """Answers the browser's next question. The list gets its text."""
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

    def reads(self, selector, words):
        eventually(lambda: words in self.text(selector))

    def evaluate(self, expression, argument=None):
        """JavaScript that may use `app`, `world`, `three` and `argument`."""
        script = f"""async (argument) => {{
            const {{ app }} = await import("/main.js");
            const three = await import("/vendor/three.js");
            const world = app.session?.world;
            return {expression};
        }}"""
        return self.page.evaluate(script, argument)

    def until(self, expression):
        eventually(lambda: self.evaluate(expression))

    def catch_up(self, simulation):
        step = str(simulation.state().step)
        eventually(lambda: self.text("#steps") == step)
        self.await_frame()

    def await_end(self, method):
        # Playwright tells of frames only while it is called.
        eventually(lambda: self.await_frame() or method in self.calls_ended)

    def await_list(self):
        """Returns once the page has shown a list of simulations that it asked for after now."""
        self.await_frame()
        asked = self.calls.count("ListSimulations")
        eventually(lambda: self.await_frame() or self.calls.count("ListSimulations") > asked + 1)

    def await_frame(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def ground(self, points, just_after="0"):
        """The height and the normal of the triangles that are drawn at each (x, y), or None.

        No frame is drawn between the JavaScript `just_after` and the look.
        """
        self.await_frame()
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
        self.await_frame()
        x, y, _ = self.evaluate(
            "new three.Vector3(...argument).project(app.view.camera).toArray()", list(point)
        )
        box = self.page.locator("#scene").bounding_box()
        return {"x": (1 + x) / 2 * box["width"], "y": (1 - y) / 2 * box["height"]}

    def picture(self, canvas):
        """A canvas's pixels by row, as RGB from 0 to 1, with nothing that lies over it."""
        url = self.evaluate(
            """(app.view.redraw(), await new Promise(requestAnimationFrame),
                document.querySelector(argument).toDataURL())""",
            canvas,
        )
        pixels = imread(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        return pixels[..., :3] * pixels[..., 3:]
