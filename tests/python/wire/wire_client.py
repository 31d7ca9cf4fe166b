"""A client made from the .proto files alone. It prints the answer for each row of a wheel test.

usage: python wire_client.py ADDRESS TABLE.csv
"""

import csv
import json
import sys
from pathlib import Path

import grpc

import rodasolo
from rodasolo.v1 import wheel_contact_service_pb2 as messages
from rodasolo.v1 import wheel_contact_service_pb2_grpc as services

RADIUS, WIDTH, RIM_SPEED = 0.25, 0.2, 0.1

assert not hasattr(rodasolo, "launch"), "this must run without the package"
with grpc.insecure_channel(sys.argv[1]) as channel:
    for row in csv.DictReader(Path(sys.argv[2]).read_text().splitlines()):
        wheel = {
            "id": 5,
            "position": {"x": 0, "y": 0, "z": RADIUS - float(row["sinkage_m"])},
            "orientation": {"w": 1, "x": 0, "y": 0, "z": 0},
            "linear_velocity": {"x": RIM_SPEED * (1 - float(row["slip"]))},
            "angular_velocity": {"y": RIM_SPEED / RADIUS},
            "radius": RADIUS,
            "width": WIDTH,
            "ground": {"point": {"x": 0, "y": 0, "z": 0}, "normal": {"z": 1}},
        }
        query = messages.QueryWheelContactRequest(step=0, dt=1 / 60, wheels=[wheel])
        (contact,) = services.WheelContactServiceStub(channel).QueryWheelContact(query).contacts
        assert (contact.wheel_id, contact.in_contact, contact.normal.z) == (5, True, 1)
        force, torque = contact.force, contact.torque
        print(json.dumps([force.x, force.y, force.z, torque.y, contact.sinkage]))
