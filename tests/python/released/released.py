"""What the tests of the compatibility promise share. docs/compatibility.md states it.

They use the wire's own calls, so that they depend on nothing that the Python package decides.
"""

import contextlib
import math
from types import SimpleNamespace

import grpc
from google.protobuf import descriptor_pb2
from support import ROOT

import rodasolo
from rodasolo.v1 import batch_service_pb2_grpc, simulation_service_pb2_grpc
from rodasolo.v1 import wheel_contact_service_pb2_grpc as contact_grpc

PINS = ROOT / "tests/released"


@contextlib.contextmanager
def wire_server(*flags):
    """A server, with a stub of each service."""
    with (
        rodasolo.launch(*map(str, flags), timeout=100) as server,
        grpc.insecure_channel(server.address) as channel,
    ):
        yield SimpleNamespace(
            address=server.address,
            process=server.process,
            simulations=simulation_service_pb2_grpc.SimulationServiceStub(channel),
            contacts=contact_grpc.WheelContactServiceStub(channel),
            batches=batch_service_pb2_grpc.BatchServiceStub(channel),
        )


def released_messages():
    """The description of each message of the last release, by its name."""
    image = descriptor_pb2.FileDescriptorSet.FromString((PINS / "schema.binpb").read_bytes())
    ours = [file for file in image.file if file.package == "rodasolo.v1"]
    return {message.name: message for file in ours for message in file.message_type}


def flatten(value, path=""):
    """Each number, text or flag of nested dicts and lists, by its path."""
    if isinstance(value, dict):
        parts = [(f"{path}.{key}".lstrip("."), each) for key, each in value.items()]
    elif isinstance(value, list):
        parts = [(f"{path}[{index}]", each) for index, each in enumerate(value)]
    else:
        return {path: value}
    return {key: leaf for inner, each in parts for key, leaf in flatten(each, inner).items()}


def changes(then, now, tolerance=0):
    """Each of those leaves that is not as it was. A later release may add others."""
    assert then

    def is_kept(old, new):
        if not isinstance(old, float):
            return old == new
        # A message leaves out a number that is 0.
        return math.isclose(old, new or 0, rel_tol=tolerance, abs_tol=tolerance)

    pairs = {path: (old, now.get(path)) for path, old in then.items()}
    return {path: pair for path, pair in pairs.items() if not is_kept(*pair)}
