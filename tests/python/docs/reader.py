"""Runs a page's commands as a user would, in a folder that contains only the examples."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT, WAIT_TIMEOUT, reserved_port

import rodasolo

SERVER_PORT, SOLVER_PORT, HTTP_PORT = "50051", "50061", "8080"
# Other programs, such as docker or pip, might have effects outside the folder.
PROGRAMS = {"rodasolo", "python", "openssl", "echo", "cat", "cp", "cmp", "mkdir"}
# The default timeouts are a few seconds, but a loaded machine may stall for longer.
LONGER_TIMEOUTS = {
    r'remote"?: \{': rf'\g<0>"connect_timeout": {WAIT_TIMEOUT}, ',
    r'remote"?: \{(?!.*\btimeout)': rf'\g<0>"timeout": {WAIT_TIMEOUT}, ',
    r"rodasolo check-soil ": rf"\g<0>--connect-timeout {WAIT_TIMEOUT} --timeout {WAIT_TIMEOUT} ",
    r'rodasolo\.connect\("[^"]+"': rf"\g<0>, wait={WAIT_TIMEOUT}",
}
NUMBER = r"(-?\d+(?:\.\d+)?)"


class Reader(contextlib.ExitStack):
    """Replaces the manual's ports with free ones, and stops the servers when the page ends."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "bin").mkdir()
        (folder / "bin/rodasolo").symlink_to(rodasolo.find_binary())
        path = [folder / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        self.environment = os.environ | {"PATH": os.pathsep.join(map(str, path))}
        self.environment |= {"PYTHONWARNINGS": "error", "OPENBLAS_NUM_THREADS": "1"}
        self.addresses = {
            port: self.enter_context(reserved_port())
            for port in (SERVER_PORT, SOLVER_PORT, HTTP_PORT)
        }

    def localize(self, text):
        for pattern, longer in LONGER_TIMEOUTS.items():
            text = re.sub(pattern, longer, text)
        ports = rf"(?:127\.0\.0\.1|0\.0\.0\.0):({'|'.join(self.addresses)})\b"
        return re.sub(ports, lambda found: self.addresses[found[1]], text)

    def write(self, name, text):
        (self.folder / name).write_text(self.localize(text))

    def run(self, command, *, fails=False):
        """Runs a command, and returns what it printed. A server is left running."""
        programs = {part.split()[0] for part in re.split(r"; | && | \| ", command)}
        assert programs <= PROGRAMS, f"{command}: mark its block with <!-- not run: WHY -->"
        command = self.localize(command)
        if " --connect " in command:  # It waits for a port that a later command opens.
            child = subprocess.Popen(self.shell(command), env=self.environment)
            self.enter_context(child)
            self.callback(child.terminate)
            return ""
        if re.match(r"rodasolo (serve|soil) ", f"{command} ") or command.endswith("&"):
            return self.start(command.removesuffix("&"))
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert result.returncode == (1 if fails else 0), f"{command}\n{result.stdout}"
        return result.stdout

    def start(self, command):
        default = SERVER_PORT if command.startswith("rodasolo serve") else SOLVER_PORT
        environment = self.environment | {"RODASOLO_LISTEN": self.addresses[default]}
        server = rodasolo.Process(
            self.shell(command), timeout=WAIT_TIMEOUT, environment=environment
        )
        return self.enter_context(server).log

    def shell(self, command):
        return ["bash", "-c", f'cd "$0" && exec {command}', self.folder]


def commands(text):
    """A shell block's commands, without their comments."""
    lines = (re.sub(r"(^|\s+)# .*", "", line) for line in text.replace("\\\n", "").splitlines())
    return [line for line in lines if line]


def first_missing(shown, printed):
    """The first shown line that was not printed in order, or None."""
    rest = iter(printed.splitlines())
    for line in shown:
        if not any(line_matches(line, other) for other in rest):
            return line
    return None


def line_matches(shown, printed):
    """Ignores spacing. … matches any text, and a decimal may be off by 1% or in its last digit."""
    parts = re.split(NUMBER, " ".join(shown.split()))
    pattern = NUMBER.join(re.escape(words).replace("…", ".*?") for words in parts[::2])
    found = re.fullmatch(pattern, " ".join(printed.split()))
    return bool(found) and all(map(is_near, parts[1::2], found.groups()))


def is_near(shown, printed):
    if "." not in shown:
        return shown == printed
    last_digit = 10.0 ** -len(shown.partition(".")[2])
    return abs(float(shown) - float(printed)) <= max(1.01 * last_digit, 0.01 * abs(float(shown)))
