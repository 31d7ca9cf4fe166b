"""Runs the images that scripts/deploy.sh built, as an engine would, in buildah's chroot."""

import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from support import ROOT, eventually

PACKAGES = ROOT / "build" / "packages"
USER = 10001
WAIT_TIMEOUT = 120  # s.


def output(*command, **options):
    """What a command printed. It must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout.strip()


def package(pattern):
    (path,) = PACKAGES.glob(pattern)
    return path


def volume(folder):
    """A new folder that the images' user owns."""
    folder.mkdir()
    os.chown(folder, USER, USER)
    return folder


class Container:
    """A copy of an image. What `start` starts ends with the `with` block."""

    def __init__(self, image, *, environment=None, volumes=(), hosts=None):
        names = [f"--add-host={name}:{address}" for name, address in (hosts or {}).items()]
        self.name = output("buildah", "from", "--pull-never", *names, f"localhost/{image}")
        self.config = json.loads(output("buildah", "inspect", self.name))["Docker"]["config"]
        self._options = [f"--env={name}={value}" for name, value in (environment or {}).items()]
        self._options += [f"--volume={mount}" for mount in volumes]
        self._files = tempfile.TemporaryDirectory()
        self._log = Path(self._files.name, "log")
        self._main = None

    def command(self, *command):
        return ["buildah", "run", *self._options, self.name, "--", *command]

    def run(self, *command):
        return output(*self.command(*command))

    def start(self, entrypoint=None, arguments=None):
        """As in Compose and Kubernetes, an entrypoint also replaces the image's arguments."""
        if not entrypoint:
            entrypoint = self.config["Entrypoint"] or []
            arguments = arguments or self.config["Cmd"]
        with self._log.open("w") as log:
            self._main = subprocess.Popen(
                self.command(*entrypoint, *(arguments or [])),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return self

    @property
    def log(self):
        return self._log.read_text()

    @property
    def pid(self):
        """The program's own, below buildah's helpers."""
        pid = self._main.pid
        while children := "".join(
            map(Path.read_text, Path(f"/proc/{pid}").glob("task/*/children"))
        ):
            pid = int(children.split()[0])
        return pid

    def wait_until(self, condition):
        eventually(lambda: self._main.poll() is not None or condition(), WAIT_TIMEOUT)
        assert self._main.poll() is None, self.log

    def passes(self, *probe):
        return subprocess.run(self.command(*probe), capture_output=True).returncode == 0

    def healthy(self):
        kind, *probe = self.config["Healthcheck"]["Test"]
        assert kind == "CMD"
        return self.passes(*probe)

    def wait(self):
        return self._main.wait(WAIT_TIMEOUT)

    def stop(self, number=signal.SIGTERM):
        if self._main.poll() is None:
            os.kill(self.pid, number)
        return self.wait()

    def written(self):
        """The files that its user has left outside its volumes, where a read-only root has none."""
        return output(
            "find", output("buildah", "mount", self.name), "-type", "f", "-uid", str(USER)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._main:
            print(f"--- {self.name}\n{self.log}")
            self.stop(signal.SIGKILL)
        output("buildah", "rm", self.name)
        self._files.cleanup()
