"""Certificates, servers with their HTTP port, and the files that the service's tests make."""

import base64
import contextlib
import http.client
import json
import os
import re
import ssl
import struct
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
from support import PATIENCE, eventually, spring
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
    with rodasolo.launch(*flags, timeout=PATIENCE) as server:
        if "--http" in flags:
            server.http = http_address(server.process)
        yield server
        clear(server)
        assert server.create().step().step == 1
        assert server.process.close() == 0, server.process.log


def start(*arguments, **variables):
    """The program with these flags and variables alone, unlike `launch`."""
    return rodasolo.Process([rodasolo.find_binary(), *arguments], environment=_with(variables))


def run(*arguments, **variables):
    """The same, to its end."""
    command = [rodasolo.find_binary(), *arguments]
    options = {"capture_output": True, "text": True, "timeout": PATIENCE}
    return subprocess.run(command, env=_with(variables), check=False, **options)


def is_ready(*address, **variables):
    return run("health", *address, "--timeout", str(PATIENCE), **variables).returncode == 0


def fails_to_bind(result, address):
    """Whether a command passed the token rule, and failed only because its port is in use."""
    return result.returncode > 0 and address in result.stderr and "--no-token" not in result.stderr


def _with(variables):
    return os.environ | {f"RODASOLO_{name}": str(value) for name, value in variables.items()}


def http_address(process):
    eventually(lambda: "viewer at" in process.log)
    return re.search(r"viewer at https?://(.+)/", process.log)[1]


def clear(server):
    for info in server.simulations():
        with contextlib.suppress(rodasolo.NotFoundError):
            server.attach(info.simulation).delete()
    for snapshot in server.snapshots():
        with contextlib.suppress(rodasolo.NotFoundError):
            snapshot.delete()


@contextlib.contextmanager
def refused(code, match=None):
    with pytest.raises(rodasolo.RodasoloError, match=match) as caught:
        yield caught
    assert caught.value.code == code, caught.value


def get(address, path, *, token=None, ca=None):
    """The status and the text of an HTTP request."""
    if ca:
        context = ssl.create_default_context(cafile=ca)
        connection = http.client.HTTPSConnection(address, timeout=PATIENCE, context=context)
    else:
        connection = http.client.HTTPConnection(address, timeout=PATIENCE)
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
        reply = call(*arguments, timeout=PATIENCE)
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
    return connect(url, proxy=None, open_timeout=PATIENCE, max_size=None, **options)


def over(websocket, call, name, request):
    """The last frame of a call on a WebSocket."""
    frame = rodasolo.v1.GatewayFrame(
        call=call, method=path_of(name), message=request.SerializeToString(), last=True
    )
    websocket.send(frame.SerializeToString())
    while True:
        frame = rodasolo.v1.GatewayFrame.FromString(websocket.recv(PATIENCE))
        if frame.call == call and frame.HasField("status"):
            return frame


def health(channel):
    """Whether the standard health service reports SERVING."""
    reply = HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=PATIENCE)
    return reply.status == health_pb2.HealthCheckResponse.SERVING


class Gate:
    """A soil whose queries wait while it is shut."""

    def __init__(self):
        self.open, self.waiting = threading.Event(), threading.Event()
        self.open.set()

    def __call__(self, wheel):
        if not self.open.is_set():
            self.waiting.set()
            self.open.wait(PATIENCE)
        return spring(wheel)


def level_grid(height):
    """An ESRI ASCII grid, 20 m square."""
    return f"ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n{f'{height} ' * 9}\n".encode()


def level_pixels(height):
    return struct.pack("<9f", *[height] * 9)


def pds_label(image):
    """A detached PDS 3 label for `level_pixels`."""
    return f"""PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 12
FILE_RECORDS = 3
^IMAGE = ("{image}", 1)
OBJECT = IMAGE
  LINES = 3
  LINE_SAMPLES = 3
  SAMPLE_TYPE = PC_REAL
  SAMPLE_BITS = 32
END_OBJECT = IMAGE
END
""".encode()


def isis_label(core):
    """A detached ISIS 3 label for `level_pixels`."""
    return f"""Object = IsisCube
  Object = Core
    StartByte = 1
    ^Core = "{core}"
    Format = BandSequential
    Group = Dimensions
      Samples = 3
      Lines = 3
      Bands = 1
    End_Group
    Group = Pixels
      Type = Real
      ByteOrder = Lsb
      Base = 0.0
      Multiplier = 1.0
    End_Group
  End_Object
End_Object
End
""".encode()


def pds4_label(image):
    """A PDS 4 label for `level_pixels`."""
    axes = "".join(
        f"<Axis_Array><axis_name>{name}</axis_name><elements>3</elements>"
        f"<sequence_number>{number}</sequence_number></Axis_Array>"
        for number, name in enumerate(["Line", "Sample"], 1)
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<Product_Observational xmlns="http://pds.nasa.gov/pds4/pds/v1"><File_Area_Observational>
<File><file_name>{image}</file_name></File>
<Array_2D_Image><offset unit="byte">0</offset><axes>2</axes>
<axis_index_order>Last Index Fastest</axis_index_order>
<Element_Array><data_type>IEEE754LSBSingle</data_type></Element_Array>{axes}</Array_2D_Image>
</File_Area_Observational></Product_Observational>
""".encode()


TRIANGLE = struct.pack("<9f", 5, 0, 0, 6, 0, 0, 5, 1, 0)
OBJ = b"v 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\n"


def gltf(uri=None):
    """A mesh whose one triangle is the file `uri`, or is embedded."""
    uri = uri or f"data:application/octet-stream;base64,{base64.b64encode(TRIANGLE).decode()}"
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor | {"min": [5, 0, 0], "max": [6, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(TRIANGLE)}],
        "buffers": [{"uri": str(uri), "byteLength": len(TRIANGLE)}],
    }
    return json.dumps(document).encode()


def urdf(mass):
    """A four-wheeled robot whose chassis has this mass, and whose wheels have 0.25 kg each."""

    def inertial(kg):
        inertia = '<inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/>'
        return f'<inertial><mass value="{kg}"/>{inertia}</inertial>'

    wheels = "".join(
        f"""<link name="wheel{i}">{inertial(0.25)}<collision><origin rpy="1.5707963267948966 0 0"/>
<geometry><cylinder radius="0.1" length="0.08"/></geometry></collision></link>
<joint name="axle{i}" type="continuous"><parent link="base"/><child link="wheel{i}"/>
<origin xyz="{x} {y} -0.1"/><axis xyz="0 1 0"/></joint>"""
        for i, (x, y) in enumerate([(0.3, 0.25), (0.3, -0.25), (-0.3, 0.25), (-0.3, -0.25)])
    )
    return f'<robot name="r"><link name="base">{inertial(mass)}</link>{wheels}</robot>'.encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def ground(file, **more):
    return {"terrain": {"heightfield": {"file": str(file), "cell": [10, 10], **more}}}


def height(simulation):
    return float(simulation.terrain().height(0, 0))
