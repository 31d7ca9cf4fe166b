"""A minimal solver, made from the .proto files alone, with a fault injected on request.

usage: python wire_solver.py [FAULT]
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import grpc

import rodasolo
from rodasolo.v1 import wheel_contact_service_pb2 as messages
from rodasolo.v1 import wheel_contact_service_pb2_grpc as services

FAULT = sys.argv[1] if len(sys.argv) > 1 else ""


class Spring(services.WheelContactServiceServicer):
    last_step = -1

    def QueryWheelContact(self, request, context):  # noqa: N802
        if request.step <= self.last_step or request.attempt:
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, "it only steps forward")
        self.last_step = request.step
        if FAULT == "hang" and request.step == 20:
            time.sleep(30)
        response = messages.QueryWheelContactResponse()
        for index, wheel in enumerate(request.wheels):
            load = 5000 * max(0, -wheel.ground.gap)
            load *= {"sign": -1, "noise": random.uniform(0.98, 1.02)}.get(FAULT, 1)
            normal = wheel.ground.normal
            force = {"x": load * normal.x, "y": load * normal.y, "z": load * normal.z}
            contact = response.contacts.add(
                wheel_id=index if FAULT == "index" else wheel.id,
                force={"z": load} if FAULT == "vertical" else force,
            )
            if FAULT == "nameless":
                contact.ClearField("wheel_id")
        return response


assert not hasattr(rodasolo, "launch"), "this must run without the package"
random.seed(1)
server = grpc.server(ThreadPoolExecutor(2))
services.add_WheelContactServiceServicer_to_server(Spring(), server)
port = server.add_insecure_port("127.0.0.1:0")
server.start()
print(f"listening on 127.0.0.1:{port}", flush=True)
server.wait_for_termination()
