"""The HTTP port: its flags, who may use it, and what it serves."""

import contextlib
import http.client
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from gateway_client import METHODS, Gateway, serve
from google.protobuf import descriptor_pb2, descriptor_pool
from websockets.exceptions import InvalidStatus

import rodasolo

PUBLIC = Path(__file__).resolve().parents[2] / "client" / "web" / "public"


def fetch(address, path, method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection(address, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def refusal(server, **headers):
    """Why the WebSocket was refused, or None."""
    try:
        with Gateway(server, **headers):
            return None
    except InvalidStatus as error:
        return f"{error.response.status_code} {error.response.body.decode()}"


def test_a_copy_of_the_program_announces_and_serves_every_file_of_the_viewer(tmp_path):
    command = [shutil.copy(rodasolo.find_binary(), tmp_path), "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(
        [*command, "--http", "localhost:0"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout.readline().startswith("listening on 127.0.0.1:")
            line = process.stdout.readline()
            address = f"localhost:{int(line.removeprefix('viewer at http://localhost:')[:-2])}"
            assert line == f"viewer at http://{address}/\n"
            assert fetch(address, "/?a=b").body == (PUBLIC / "index.html").read_bytes()
            for file in PUBLIC.rglob("*.js"):
                response = fetch(address, f"/{file.relative_to(PUBLIC)}")
                assert response.body == file.read_bytes()
                assert response.headers["Content-Type"].startswith("text/javascript")
                assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("HEAD", "/", 200), ("GET", "/../package.json", 404), ("POST", "/", 405), ("GET", "/ws", 426)],
)
def test_other_requests_get_their_status(server, method, path, status):
    assert fetch(server.http, path, method).status == status


def test_other_programs_cookies_do_not_shut_a_browser_out(server):
    assert fetch(server.http, "/", Cookie="notebook=" + "x" * 50_000).status == 200


def test_the_schema_describes_every_method(server):
    pool = descriptor_pool.DescriptorPool()
    schema = descriptor_pb2.FileDescriptorSet.FromString(fetch(server.http, "/schema.binpb").body)
    for file in schema.file:
        pool.Add(file)
    assert pool.FindMessageTypeByName("rodasolo.v1.GatewayFrame")
    for method in METHODS.values():
        served = pool.FindMethodByName(method.full_name)
        assert served.input_type.full_name == method.input_type.full_name


def test_only_programs_and_the_viewers_own_page_may_connect(server):
    assert refusal(server) is None
    assert refusal(server, host="container.test") is None
    for host in [server.http, "localhost:9000", "[::1]:9000", "LocalHost"]:
        assert refusal(server, host=host, origin=f"http://{host}") is None
    for origin in ["http://other.test", "http://127.0.0.1:1", f"http://{server.http}.test", "null"]:
        assert refusal(server, origin=origin).startswith("403 ")


@pytest.mark.parametrize("host", ["rebound.test:80", "127.0.0.1.test:81", "localhost.test"])
def test_a_foreign_name_for_loopback_is_refused(server, host):
    name = host.removesuffix(":80")
    assert "--allow-origin" in refusal(server, host=host, origin=f"http://{name}")
    assert fetch(server.http, "/", Host=name).status == 403


def test_allow_origin_adds_just_those_origins():
    flags = ["--allow-origin", "http://localhost:8060", "--allow-origin", "https://Game.test:443/"]
    with serve(*flags) as server:
        assert refusal(server, origin="http://localhost:8060") is None
        assert refusal(server, origin="https://game.test") is None
        assert refusal(server, origin="http://game.test")
        assert fetch(server.http, "/", Host="game.test").status == 200


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--http", "{used}"], "{used}"),
        (["--http", "8080"], "8080"),
        (["--http", "127.0.0.1:0", "--allow-origin", "*"], "*"),
        (["--http", "127.0.0.1:0", "--allow-origin", "http://a.test/game"], "a.test/game"),
        (["--allow-origin", "http://a.test"], "--http"),
    ],
)
def test_the_error_for_a_bad_flag_names_it_or_its_value(server, flags, named):
    with pytest.raises(rodasolo.LaunchError, match=re.escape(named.format(used=server.http))):
        rodasolo.launch(*(flag.format(used=server.http) for flag in flags))
