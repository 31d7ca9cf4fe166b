"""A real server with its gateway, and a client of that on an independent WebSocket library."""

import itertools
import re
import socket

import grpc
from google.protobuf import descriptor_pool, message_factory
from support import WAIT_TIMEOUT, eventually
from websockets.sync.client import connect

import rodasolo
from rodasolo import v1

SERVICES = [
    descriptor_pool.Default().FindServiceByName(f"rodasolo.v1.{name}Service")
    for name in ("Simulation", "WheelContact")
]
METHODS = {method.name: method for service in SERVICES for method in service.methods}


def path_of(name):
    return f"/{METHODS[name].containing_service.full_name}/{name}"


def serve(*flags, http="127.0.0.1:0"):
    """A server whose `http` is the gateway's HOST:PORT, and whose `url` is the viewer's."""
    server = rodasolo.launch(
        "--http", http, "--max-steps", str(2**32 - 1), *flags, timeout=WAIT_TIMEOUT
    )
    found = eventually(lambda: re.search(r"viewer at (https?://(.+)/)", server.process.log))
    server.url, server.http = found.groups()
    return server


def code_of(frame):
    assert frame.HasField("status")
    return next(code.name for code in grpc.StatusCode if code.value[0] == frame.status.code)


class Gateway:
    def __init__(self, server, *, host=None, origin=None):
        # The name is only for the Host header: the socket always goes to the test's own server.
        tcp = socket.create_connection(("127.0.0.1", int(server.http.rpartition(":")[2])))
        self.socket = connect(
            f"ws://{host or server.http}/ws",
            sock=tcp,
            origin=origin,
            max_size=None,
            max_queue=1,
            ping_interval=None,
            open_timeout=WAIT_TIMEOUT,
            close_timeout=0.1,
        ).__enter__()
        self.calls = itertools.count(1)

    def send(self, call, request=None, **fields):
        if request is not None:
            fields["message"] = request.SerializeToString()
        self.socket.send(v1.GatewayFrame(call=call, **fields).SerializeToString())

    def start(self, name, request=None, **fields):
        call = next(self.calls)
        self.send(call, request, method=path_of(name), **fields)
        return call

    def receive(self):
        return v1.GatewayFrame.FromString(self.socket.recv(WAIT_TIMEOUT))

    def end_of(self, call):
        """The call's last frame. Others are skipped."""
        while not ((frame := self.receive()).call == call and frame.HasField("status")):
            pass
        return frame

    def call(self, name, request):
        """The responses of a call that succeeds."""
        call = self.start(name, request)
        response = message_factory.GetMessageClass(METHODS[name].output_type)
        responses = []
        while True:
            frame = self.receive()
            if frame.call == call and frame.HasField("message"):
                responses.append(response.FromString(frame.message))
            if frame.call == call and frame.HasField("status"):
                assert code_of(frame) == "OK", frame.status.message
                return responses

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()
