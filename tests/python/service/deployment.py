"""Certificates, servers and raw clients for the tests of the service."""

import contextlib
import http.client
import os
import re
import ssl
import subprocess
import threading
from collections.abc import Iterator
from types import SimpleNamespace

import grpc
import pytest
import trustme
from gateway_client import path_of
from grpc_health.v1 import health_pb2
from grpc_health.v1.health_pb2_grpc import HealthStub
from prometheus_client.parser import text_string_to_metric_families
from support import WAIT_TIMEOUT, delete_everything, eventually, spring
from websockets.sync.client import connect

import rodasolo

TOKEN = "s3cret-Of+the/lab="
ANY_PORT = "127.0.0.1:0"
Code = grpc.StatusCode
MODULES = [module for name, module in vars(rodasolo.v1).items() if name.endswith("_pb2")]
METHODS = {
    method.name: f"/{service.full_name}/{method.name}"
    for module in MODULES
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
METHODS["ServerReflectionInfo"] = REFLECTION


def make_certificates(folder):
    """`ca` signed `cert`, for loopback, and `other_cert`, for another host. `stranger` did not."""
    authority, files = trustme.CA(), {}
    ours, other = authority.issue_cert("127.0.0.1", "localhost"), authority.issue_cert("x.invalid")
    for name, blob in {
        "ca": authority.cert_pem,
        "stranger": trustme.CA().cert_pem,
        "cert": ours.cert_chain_pems[0],
        "key": ours.private_key_pem,
        "other_cert": other.cert_chain_pems[0],
        "other_key": other.private_key_pem,
    }.items():
        files[name] = str(folder / f"{name}.pem")
        blob.write_to_path(files[name])
    flags = ["--tls-cert", files["cert"], "--tls-key", files["key"], "--tls-ca", files["ca"]]
    return SimpleNamespace(flags=flags, **files)


@contextlib.contextmanager
def serving(*flags):
    """A server that must still step at the end, and then leave cleanly."""
    with rodasolo.launch(*flags, timeout=WAIT_TIMEOUT) as server:
        if "--http" in flags:
            server.http = http_address(server.process)
        yield server
        delete_everything(server)
        assert server.create().step().step == 1
        assert server.process.close() == 0, server.process.log


def start(*arguments, **variables):
    """The program with these flags and variables alone, unlike `launch`."""
    return rodasolo.Process([rodasolo.find_binary(), *arguments], environment=_with(variables))


def run(*arguments, **variables):
    """The same, to its end."""
    command = [rodasolo.find_binary(), *arguments]
    options = {"capture_output": True, "text": True, "timeout": WAIT_TIMEOUT}
    return subprocess.run(command, env=_with(variables), check=False, **options)


def is_ready(*address, **variables):
    return run("health", *address, "--timeout", str(WAIT_TIMEOUT), **variables).returncode == 0


def fails_to_bind(result, address):
    """Whether a command passed the token rule, and failed only because its port is in use."""
    return result.returncode > 0 and address in result.stderr and "--no-token" not in result.stderr


def _with(variables):
    return os.environ | {f"RODASOLO_{name}": str(value) for name, value in variables.items()}


def http_address(process):
    eventually(lambda: "viewer at" in process.log)
    return re.search(r"viewer at https?://(.+)/", process.log)[1]


@contextlib.contextmanager
def refused(code, match=None):
    with pytest.raises(rodasolo.RodasoloError, match=match) as caught:
        yield caught
    assert caught.value.code == code, caught.value


def get(address, path, *, token=None, ca=None):
    """The status and the text of an HTTP request."""
    if ca:
        context = ssl.create_default_context(cafile=ca)
        connection = http.client.HTTPSConnection(address, timeout=WAIT_TIMEOUT, context=context)
    else:
        connection = http.client.HTTPConnection(address, timeout=WAIT_TIMEOUT)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with contextlib.closing(connection):
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def metrics(server, **access):
    """Each sample by its name, then its labels' values in the order of their names."""
    status, text = get(server.http, "/metrics", **access)
    assert status == 200
    return {
        " ".join(
            [sample.name, *(value for _, value in sorted(sample.labels.items()))]
        ): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def stubs(server):
    """Both services, for calls that the package would not make."""
    return server._connection.simulations, server._connection.contacts


def code_of(call, *arguments):
    """The status with which a raw call ends."""
    try:
        reply = call(*arguments, timeout=WAIT_TIMEOUT)
        if isinstance(reply, Iterator):
            list(reply)
    except grpc.RpcError as error:
        return error.code()
    return Code.OK


def codes(address, header):
    """How each call of each service ends, given one empty message."""
    metadata = [("authorization", header)] if header else []
    with grpc.insecure_channel(address) as channel:

        def call(name, timeout):
            return channel.stream_stream(METHODS[name])(iter([b""]), timeout, metadata)

        return {name: code_of(call, name) for name in METHODS}


def open_socket(server, *, ca=None, **options):
    """The gateway's WebSocket."""
    if ca:
        options["ssl"] = ssl.create_default_context(cafile=ca)
    url = f"{'wss' if ca else 'ws'}://{server.http}/ws"
    return connect(url, proxy=None, open_timeout=WAIT_TIMEOUT, max_size=None, **options)


def over(websocket, call, name, request):
    """The last frame of a call on a WebSocket."""
    frame = rodasolo.v1.GatewayFrame(
        call=call, method=path_of(name), message=request.SerializeToString(), last=True
    )
    websocket.send(frame.SerializeToString())
    while True:
        frame = rodasolo.v1.GatewayFrame.FromString(websocket.recv(WAIT_TIMEOUT))
        if frame.call == call and frame.HasField("status"):
            return frame


def health(channel):
    """Whether the standard health service reports SERVING."""
    reply = HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=WAIT_TIMEOUT)
    return reply.status == health_pb2.HealthCheckResponse.SERVING


class Gate:
    """A soil whose queries wait while it is shut."""

    def __init__(self):
        self.open, self.waiting = threading.Event(), threading.Event()
        self.open.set()

    def __call__(self, wheel):
        if not self.open.is_set():
            self.waiting.set()
            self.open.wait(WAIT_TIMEOUT)
        return spring(wheel)
