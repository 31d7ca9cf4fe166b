"""Changed frames on the gateway's WebSocket, and changed HTTP requests on its port."""

import contextlib
import logging
import socket

from call_cases import create, maybe_mutate, valid_query, valid_requests, valid_scenario
from mutations import mutate, mutate_bytes, mutate_text
from target import path_of
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from rodasolo import v1

logging.getLogger("websockets").setLevel(logging.CRITICAL)  # It logs each abrupt close.

REQUESTS = [
    b"GET /index.html?a=1 HTTP/1.1\r\nHost: localhost:80\r\nContent-Length: 2\r\n\r\nab",
    b"GET /metrics HTTP/1.1\r\nHost: [::1]\r\nAuthorization: Bearer a\r\n\r\n",
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost\r\nUpgrade: websocket\r\n"
    b"Connection: upgrade\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n"
    b"Sec-WebSocket-Protocol: rodasolo, bearer.YQ\r\n\r\n\x82\x82\0\0\0\0\x08\x01",
]


def dial(target):
    return socket.create_connection(("127.0.0.1", int(target.http.rpartition(":")[2])), timeout=5)


def frames_of(rng, simulation):
    requests = valid_requests(rng, simulation, "")
    requests["StreamWheelContact"] = v1.StreamWheelContactRequest(query=valid_query("", 0))
    for call, name in enumerate(rng.choices([*requests, *["Step"] * 9], k=8), start=1):
        message = maybe_mutate(rng, requests[name]).SerializeToString()
        frames = [v1.GatewayFrame(call=call, method=path_of(name), message=message)]
        ending = rng.choice([{"last": True}, {"cancel": True}, {"message": message}])
        frames += [v1.GatewayFrame(call=rng.randint(1, call), **ending)] * rng.randrange(3)
        for frame in frames:
            data = (mutate(rng, frame) if rng.random() < 0.15 else frame).SerializeToString()
            yield mutate_bytes(rng, data) if rng.random() < 0.03 else data


def gateway_case(target, rng):
    simulation = create(target, scenario={"scenario": valid_scenario(rng, rovers=1)})
    frames = list(frames_of(rng, simulation))
    target.log_input("frame", frames)
    # The server may close the socket at a bad frame, and this side leaves with calls still open.
    with (
        contextlib.suppress(WebSocketException, OSError),
        connect(f"ws://{target.http}/ws", sock=dial(target), max_size=None, close_timeout=0) as ws,
    ):
        for frame in frames:
            ws.send(frame)
        for _ in range(rng.choice([0, 8, 30])):
            reply = v1.GatewayFrame.FromString(ws.recv(timeout=0.1))
            if reply.status.code:
                target.check_error("a frame", reply.status.code, reply.status.message)
            elif reply.HasField("status"):
                target.outcomes[target.kind, True] += 1


def http_case(target, rng):
    request = mutate_text(rng, rng.choice(REQUESTS))
    target.log_input("http", [request])
    with contextlib.suppress(OSError), dial(target) as peer:
        peer.sendall(request)
        peer.shutdown(socket.SHUT_WR)
        target.outcomes[target.kind, peer.recv(12)[9:10] in (b"1", b"2")] += 1


KINDS = {"gateway": (4, gateway_case), "http": (3, http_case)}
