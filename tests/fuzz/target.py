"""The program under test, and what counts as a finding in it."""

import collections
import contextlib
import os
import re
import shutil
import subprocess
import time
import urllib.request
from pathlib import Path

import grpc
from google.protobuf import message_factory
from google.protobuf.message import DecodeError

from rodasolo import v1

METHODS = {
    method.name: method
    for request in (v1.StepRequest, v1.OpenBodyRequest, v1.StepBatchRequest)
    for service in request.DESCRIPTOR.file.services_by_name.values()
    for method in service.methods
}
FLAGS = (
    "--listen 127.0.0.1:0 --http 127.0.0.1:0 --allow-solver none --max-message-mb 2 "
    "--max-wheels 200 --max-terrain-nodes 200000 --max-steps 1000 --max-simulations 16 "
    "--max-snapshots 16 --max-upload-mb 8 --max-memory-mb 1500 --threads 2"
)
CODES = {code.value[0]: code for code in grpc.StatusCode}
DEADLINE = 1.5  # s, after which a call is cancelled.
MAX_CPU_AFTER_CANCEL = 8  # s of CPU time that work may use after it is cancelled.
TIMEOUT = 90  # s of wall time; only a deadlock reaches it.
EXCEPTION = re.compile(r"an exception was thrown|^out of memory|std::|basic_string|vector::")


class FindingError(Exception):
    @property
    def headline(self):
        text = str(self)
        match = re.search(r".*(runtime error|Assertion|SUMMARY).*", text)
        return (match[0] if match else text.partition("\n")[0])[:300]


def path_of(name):
    return f"/{METHODS[name].containing_service.full_name}/{name}"


def processor_time(pid):
    """s, with that of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def await_end(pid, has_ended, what):
    """The limit is on CPU time, so that a loaded machine gives no false findings."""
    if has_ended():
        return
    used, start = processor_time(pid), time.monotonic()
    while not has_ended():
        if processor_time(pid) > used + MAX_CPU_AFTER_CANCEL or time.monotonic() > start + TIMEOUT:
            raise FindingError(f"{what} went on long after it was cancelled")
        time.sleep(0.01)


class Target:
    """A server on loopback, whose data folder holds the files of the current case."""

    def __init__(self, binary, scratch):
        self.binary, self.scratch, self.folder = binary, scratch, scratch / "files"
        self.folder.mkdir()
        self.calls, self.outcomes = collections.Counter(), collections.Counter()
        self.kind, self.sent, self.made = None, [], []
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("RODASOLO_")}
        options = f"log_path={scratch}/report:hard_rss_limit_mb=3000"
        self.environment = inherited | {
            "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:{options}",
            "TMPDIR": str(scratch),
            # With no driver, `device: gpu` is refused. Mesa's leaks a little once it is loaded.
            "VK_DRIVER_FILES": str(scratch / "no-driver.json"),
        }
        self.start()

    def spawn(self, log, *arguments, **options):
        with (self.scratch / log).open("w") as errors:
            command = [self.binary, *arguments]
            return subprocess.Popen(
                command, stderr=errors, env=self.environment, cwd=self.folder, **options
            )

    def start(self):
        self.server = self.spawn("server.log", "serve", *FLAGS.split(), stdout=subprocess.PIPE)
        self.address = self.server.stdout.readline().decode().rpartition(" ")[2].strip()
        self.http = self.server.stdout.readline().decode().partition("//")[2].strip("/\n")
        self.check_alive()
        self.channel = grpc.insecure_channel(
            self.address, [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
        )

    def kill(self):
        self.channel.close()
        self.server.kill()
        self.server.communicate()

    def restart(self):
        self.kill()
        self.take_reports()
        self.start()

    def stop(self):
        """A clean end, at which leaks are reported."""
        self.channel.close()
        self.server.terminate()
        code, reports = self.server.wait(TIMEOUT), self.take_reports()
        if code != 0 or reports:
            raise FindingError(f"the server stopped with {code}\n{reports}")

    def take_reports(self):
        text = ""
        for path in self.scratch.glob("report.*"):
            text += path.read_text(errors="replace")
            path.unlink()
        # An allocation that fails is a library's to handle.
        return text if re.search("ERROR|SUMMARY|exhausted", text) else ""

    def tail(self, log):
        return (self.scratch / log).read_text(errors="replace")[-40000:]

    def check_alive(self, timeout_s=0):
        with contextlib.suppress(subprocess.TimeoutExpired):
            code = self.server.wait(timeout_s)
            raise FindingError(
                f"the server ended with {code}\n{self.tail('server.log')}\n{self.take_reports()}"
            )

    def is_idle(self):
        self.check_alive()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(f"http://{self.http}/metrics", timeout=1) as page:
                return b"\nrodasolo_open_calls 0\n" in page.read()
        except OSError:
            return False

    def wait_until_idle(self):
        await_end(self.server.pid, self.is_idle, "a call")

    @contextlib.contextmanager
    def case(self, kind):
        self.kind, self.sent, self.made = kind, [], []
        for path in self.folder.iterdir():
            path.unlink()
        yield
        self.kind = None
        self.wait_until_idle()
        for listed in self.call("ListSimulations", b"", deadline=TIMEOUT):
            self.made += [("DeleteSimulation", each.simulation) for each in listed.simulations]
        for listed in self.call("ListSnapshots", b"", deadline=TIMEOUT):
            self.made += [("DeleteSnapshot", each.snapshot) for each in listed.snapshots]
        for method, name in self.made:
            request = message_factory.GetMessageClass(METHODS[method].input_type)()
            setattr(request, request.DESCRIPTOR.fields[0].name, name)
            self.call(method, request)
        self.wait_until_idle()

    def log_input(self, what, inputs):
        self.sent += [(what, each if isinstance(each, bytes) else each.SerializeToString(), each)
                      for each in inputs]  # fmt: skip

    def open(self, name, requests, deadline=DEADLINE):
        """A call's responses as they come, in bytes. `requests` may be endless."""
        self.calls[name] += 1

        def serialized():
            for request in requests:
                self.log_input(name, [request])
                yield request if isinstance(request, bytes) else request.SerializeToString()

        return self.channel.stream_stream(path_of(name))(serialized(), timeout=deadline)

    def call(self, name, *requests, deadline=DEADLINE, max_responses=None):
        """The responses, up to `max_responses`, or none if the call is rejected."""
        for request in requests:
            if isinstance(request, v1.SetUpRequest) and request.setup.simulation:
                self.made.append(("TearDown", request.setup.simulation))
        stream, responses = self.open(name, requests, deadline), []
        try:
            for data in stream:
                responses.append(self.parse(name, data))
                if len(responses) == max_responses:
                    stream.cancel()
                    break
        except grpc.RpcError as error:
            self.check_error(name, error.code().value[0], error.details() or "")
            return []
        self.outcomes[self.kind, True] += 1
        return responses

    def parse(self, name, data):
        try:
            response = message_factory.GetMessageClass(METHODS[name].output_type).FromString(data)
        except DecodeError as error:
            raise FindingError(f"no client can read {name}'s response: {error}") from None
        if name == "OpenBody":
            self.made.append(("TearDown", response.simulation))
        if name == "UploadFiles":
            self.made.append(("DeleteUpload", response.upload))
        return response

    def check_error(self, name, number, message):
        code = CODES[number]
        self.outcomes[self.kind, False] += 1
        self.last_error = f"{code}: {message}"
        self.sent.append((f"{name} gave {self.last_error}", b"", ""))
        if EXCEPTION.search(message) or code == grpc.StatusCode.UNKNOWN:
            raise FindingError(f"{name} gave {self.last_error}")
        if code == grpc.StatusCode.UNAVAILABLE and "soil" not in message:
            self.check_alive(timeout_s=10)

    def write(self, files):
        for name, data in files.items():
            (self.folder / name).write_bytes(data)

    def run(self, *arguments, deadline=DEADLINE):
        """Whether a subcommand succeeds. Past the deadline, it is asked to stop."""
        self.sent.append((f"rodasolo {' '.join(arguments)}", b"", ""))
        with self.spawn("command.log", *arguments, stdout=subprocess.DEVNULL) as program:
            try:
                program.wait(deadline)
            except subprocess.TimeoutExpired:
                program.terminate()
                await_end(program.pid, lambda: program.poll() is not None, arguments[0])
            finally:
                program.kill()
        self.last_error, reports = self.tail("command.log"), self.take_reports()
        if (
            reports
            or program.returncode not in (0, 1, 143, -15)
            or EXCEPTION.search(self.last_error)
        ):
            raise FindingError(f"it ended with {program.returncode}\n{self.last_error}\n{reports}")
        self.outcomes[self.kind, program.returncode == 0] += 1
        return program.returncode == 0

    def save_finding(self, folder, finding):
        """Writes the case's files, its messages as bytes and as text, and the report."""
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.folder, folder)
        (folder / "finding.txt").write_text(str(finding))
        with (folder / "calls.txt").open("w") as log:
            for number, (what, data, message) in enumerate(self.sent):
                log.write(f"# {number}: {what}\n{str(message)[:20000]}\n")
                if data:
                    (folder / f"{number}-{what}.bin").write_bytes(data)
