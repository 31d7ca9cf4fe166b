"""Runs real Godot against a real server. The Godot side of each test is in cases/."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from support import ROOT, WAIT_TIMEOUT, eventually

import rodasolo

DEMO = ROOT / "client" / "godot"
CASES = Path(__file__).parent / "cases"
RELEASED = Path(__file__).parent / "released"
RELEASED_IN_PROJECT = "trials/released"  # The saved scene refers to its script by this path.
ACTION_PREFIX = "action requested: "
TIMEOUT = 100  # s; Godot does not exit after a script error.

G = 9.8  # m/s², Godot's default.
RIGID = {"kind": "RIGID"}
STRUT_SAG = 12 * G / 4 / 1000  # m; the cart's 12 kg on four struts of 1000 N/m.
RIDE_HEIGHT = 0.23 - STRUT_SAG  # m, of the cart's chassis over rigid ground.


def find_godot():
    found = shutil.which(os.environ.get("GODOT", "godot"))
    assert found, "there is no godot on PATH, and no $GODOT; ./dev test godot installs one"
    return found


def clean_environment():
    """The environment without a developer's own token and settings."""
    return {name: value for name, value in os.environ.items() if not name.startswith("RODASOLO_")}


class Server(rodasolo.Process):
    def __init__(self, *flags, http="127.0.0.1:0"):
        command = [rodasolo.find_binary(), "serve", "--listen", "127.0.0.1:0", "--http", http]
        super().__init__([*command, *flags], timeout=WAIT_TIMEOUT, environment=clean_environment())
        eventually(lambda: "viewer at" in self.log)
        self.http = re.search(r"viewer at https?://([^/]+)/", self.log)[1]


class Godot:
    """A Godot process. An error that it prints fails the test, unless it matches `errors`."""

    def __init__(self, folder, *arguments, window=None, environment=None):
        command = [find_godot(), "--path", folder]
        if window:
            command = ["xvfb-run", "-a", *command, "--rendering-driver", "opengl3"]
            command += ["--audio-driver", "Dummy", "--resolution", window]
        else:
            command.append("--headless")
        # Keep Godot's settings and caches out of the user's home folder.
        kinds = ("DATA", "CONFIG", "CACHE")
        home = {f"XDG_{kind}_HOME": str(Path(folder, ".home")) for kind in kinds}
        self.process = subprocess.Popen(
            [*command, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            bufsize=1,
            env=clean_environment() | home | (environment or {}),
            start_new_session=True,
        )

    def read(self, until=None, errors=None, actions=None):
        """Returns the output up to the line `until`, or to the end. Kills Godot on a failure.

        `actions` maps each name that the test case passes to `request_action` to a function.
        """
        lines = []

        def is_error(line):
            expected = errors and re.search(errors, line)
            return re.match(r"(\w+ )?ERROR|WARNING: .*leaked", line) and not expected

        watchdog = threading.Timer(TIMEOUT, self._terminate)
        watchdog.start()
        try:
            while (line := self.process.stdout.readline()) and line.strip() != until:
                lines.append(line)
                if line.startswith(ACTION_PREFIX):
                    actions[line.removeprefix(ACTION_PREFIX).strip()]()
                    print("done", file=self.process.stdin)
                # The line after an error says where it was.
                assert not any(map(is_error, lines[-2:-1])), "".join(lines)
            assert line or not until, "".join(lines)
            assert not any(map(is_error, lines)), "".join(lines)
        except BaseException:
            with self.process:
                self._terminate()
            raise
        finally:
            watchdog.cancel()
        return "".join(lines)

    def finish(self, errors=None):
        """Lets Godot exit, and returns the rest of its output."""
        with self.process:
            self.process.stdin.close()
            log = self.read(errors=errors)
        assert self.process.returncode == 0, log
        return log

    def _terminate(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGTERM)


class Project:
    """A Godot project with the addon and the test cases in it."""

    def __init__(self, folder):
        self.folder = folder
        self._runners = {}  # By physics engine.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.ExitStack() as stack:
            while self._runners:
                stack.callback(self._runners.popitem()[1].finish)

    @classmethod
    def from_demo(cls):
        """A copy under build/. Godot imports it again only if its global classes have changed."""
        folder = ROOT / "build" / "godot"
        stamp = folder / ".godot" / "classes"
        sources = {"addons": DEMO / "addons", "demo": DEMO / "demo", "cases": CASES}
        for target, source in (sources | {RELEASED_IN_PROJECT: RELEASED}).items():
            shutil.rmtree(folder / target, ignore_errors=True)
            shutil.copytree(source, folder / target)
        shutil.copy(DEMO / "project.godot", folder)
        classes = "".join(
            f"{path} {found}\n"
            for path in sorted(folder.glob("**/*.gd"))
            for found in re.findall(r"^class_name .*\nextends .*", path.read_text(), re.M)
        )
        if not stamp.exists() or stamp.read_text() != classes:
            Godot(folder, "--import").finish()
            stamp.write_text(classes)
        return cls(folder)

    def run(self, case, *, engine=None, alone=False, errors=None, actions=None, **args):
        """Calls `case`, which is "file.function", and returns its result.

        Cases share a process. One that changes the engine's global state, such as its rate or the
        keys that are down, must run `alone`, as does one with a `window` or an `environment`.
        """
        process_options = {key: args.pop(key) for key in ("window", "environment") if key in args}
        alone = alone or bool(process_options)
        godot = None if alone else self._runners.pop(engine, None)
        if godot is None:
            override = self.folder / "override.cfg"
            override.write_text(f'[physics]\n3d/physics_engine="{engine or "Jolt Physics"}"\n')
            runner = ["--fixed-fps", "60", "--script", "res://cases/runner.gd"]
            godot = Godot(self.folder, *runner, **process_options)
        script, function = case.split(".")
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "exchange.json")
            path.write_text(json.dumps({"script": script, "function": function, "args": args}))
            print(path, file=godot.process.stdin)
            self.log = godot.read("test case finished", errors, actions)
            if alone:
                godot.finish(errors)
            else:
                self._runners[engine] = godot
            return json.loads(path.read_text())["result"]
