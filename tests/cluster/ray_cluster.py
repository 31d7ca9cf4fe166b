"""Real Ray nodes that stay on loopback, and reach for nothing beyond it."""

import contextlib
import itertools
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support import descendants, eventually

OFFLINE_ENVIRONMENT = {
    # Or Ray swaps 127.0.0.1 for the address that it finds by opening a socket to 8.8.8.8.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # A head still sends one report, to say that reports are off. This is no URL, so it cannot.
    "RAY_USAGE_STATS_REPORT_URL": "nowhere",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    # A loaded machine is not a dying one.
    "RAY_memory_monitor_refresh_ms": "0",
    "RAY_raylet_start_wait_time_s": "300",
    "RAY_gcs_server_request_timeout_seconds": "300",
    "RAY_agent_register_timeout_ms": "300000",
    "RAY_worker_register_timeout_seconds": "300",
    # A killed node refuses its checks at once, so a slow one can be given long.
    "RAY_health_check_period_ms": "500",
    "RAY_health_check_timeout_ms": "120000",
}
# With that first setting, `ray start` takes this for a lone laptop, and joins no cluster. So it
# alone is put back to Linux's default, and told its address. It also forgets to tell the raylet one
# of the ports in AGENTS.
START = """
import sys
from ray._private import ray_constants, services
from ray.scripts.scripts import main
ray_constants.ENABLE_RAY_CLUSTER = True
services.node_ip_address_from_perspective = lambda *_: "127.0.0.1"
start = services.start_ray_process
def start_with_port(command, kind, *more, **options):
    if kind == ray_constants.PROCESS_TYPE_RAYLET:
        port = sys.argv[-1].partition("=")[2]
        command = [*command, f"--dashboard_agent_listen_port={port}"]
    return start(command, kind, *more, **options)
services.start_ray_process = start_with_port
main()
"""
FLAGS = [
    *("--block", "--node-ip-address=127.0.0.1", "--disable-usage-stats", "--num-cpus=1"),
    # Where Ray finds a TPU, it asks a cloud's metadata service about it.
    *("--num-gpus=0", '--resources={"TPU": 0}', "--object-store-memory=100000000"),
    *("--min-worker-port=0", "--max-worker-port=0"),
]
# Left to choose its own, an agent has only 15 s to say which, and a loaded machine takes longer.
AGENTS = ("dashboard-agent-grpc", "metrics-export", "runtime-env-agent", "dashboard-agent-listen")
# Below those that the system hands out, so that none is taken while a node starts.
_ports = itertools.count(20_000 + os.getpid() % 500 * 20)


class Node:
    """`ray start`, with a home and a temporary folder of its own."""

    def __init__(self, folder, *flags):
        self.folder = folder
        folder.mkdir()
        # Without this file, a head asks three clouds' metadata services which one it is in, even
        # with usage statistics off.
        (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
        self.environment = (
            os.environ | OFFLINE_ENVIRONMENT | {"HOME": str(folder), "TMPDIR": str(folder)}
        )
        flags += tuple(f"--{agent}-port={_free_port()}" for agent in AGENTS)
        with (folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-c", START, "start", *FLAGS, *flags],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_until_up(self):
        def up():
            time.sleep(0.2)
            log = (self.folder / "log").read_text()
            assert self._process.poll() is None, log
            return "Ray runtime started" in log

        eventually(up, 300)

    def kill(self):
        """All its processes at once, as a power cut would."""
        if self._process.poll() is None:
            for pid in (self._process.pid, *descendants(self._process.pid)):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self._process.wait()


@contextlib.contextmanager
def two_nodes():
    """The head's address, the head, and a worker."""
    # The paths of Ray's sockets must be short.
    with (
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as top,
        contextlib.ExitStack() as nodes,
    ):
        shared = f"--temp-dir={top}/ray"
        unused = f"--ray-client-server-port={_free_port()}"  # It cannot be off.
        quiet = "--include-dashboard=false", "--no-monitor", unused
        head = Node(Path(top, "head"), "--head", "--port=0", shared, *quiet)
        nodes.callback(head.kill)
        head.wait_until_up()
        eventually((address_file := Path(top, "ray/ray_current_cluster")).exists)
        eventually(address_file.read_text)
        address = address_file.read_text().strip()
        assert address.startswith("127.0.0.1:")
        worker = Node(Path(top, "worker"), f"--address={address}")
        nodes.callback(worker.kill)
        worker.wait_until_up()
        yield address, head, worker


def _free_port():
    while True:
        port = next(_ports)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
