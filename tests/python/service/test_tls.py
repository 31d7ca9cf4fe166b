"""TLS, on every port and every link."""

import http.client
import os
import re
import ssl
import subprocess
import sys

import pytest
from deployment import (
    ANY_PORT,
    TOKEN,
    get,
    is_ready,
    make_certificates,
    open_socket,
    over,
    run,
    start,
)
from support import EXAMPLES, SAND, WAIT_TIMEOUT, eventually, remote, spring
from websockets.exceptions import InvalidMessage

import rodasolo
from rodasolo import AccessError, SoilSolver, v1


def test_grpc_is_for_those_who_trust_the_certificate_and_have_the_token(secure, server, tls):
    for address, settings, message in [
        (secure.address, {"tls_ca": ""}, "RODASOLO_TLS_CA"),
        (secure.address, {"tls_ca": tls.stranger}, tls.stranger),
        (secure.address, {"tls_ca": tls.ca, "token": ""}, "RODASOLO_TOKEN"),
        (server.address, {"tls_ca": tls.ca}, "--tls-cert"),
    ]:
        with pytest.raises(AccessError, match=message):
            rodasolo.connect(address, wait=WAIT_TIMEOUT, **settings)
    with rodasolo.connect(secure.address, token=TOKEN, tls_ca=tls.ca) as client:
        assert client.create().step().step == 1


def test_http_and_the_websocket_speak_tls_only(secure, tls):
    assert f"viewer at https://{secure.http}/" in secure.process.log
    assert get(secure.http, "/readyz", ca=tls.ca)[0] == 200
    with pytest.raises(ssl.SSLCertVerificationError):
        get(secure.http, "/readyz", ca=tls.stranger)
    with pytest.raises((OSError, http.client.HTTPException)):
        get(secure.http, "/readyz")
    header = {"Authorization": f"Bearer {TOKEN}"}
    with pytest.raises((OSError, InvalidMessage)), open_socket(secure, additional_headers=header):
        pass
    with open_socket(secure, ca=tls.ca, additional_headers=header) as websocket:
        assert over(websocket, 1, "CreateSimulation", v1.CreateSimulationRequest()).status.code == 0


def test_the_health_command_works_under_the_servers_own_variables(secure, tls):
    assert is_ready(LISTEN=secure.address, TLS_CERT=tls.cert, TLS_KEY=tls.key)
    # A real certificate is for the machine's public name, and not for loopback.
    own = {"TLS_CERT": tls.other_cert, "TLS_KEY": tls.other_key}
    with start("serve", LISTEN=ANY_PORT, **own) as named:
        assert is_ready(LISTEN=named.address, **own)


def test_the_server_dials_solvers_by_tls_with_the_same_bits(secure, tls, soil_file):
    with (
        start("soil", soil_file, "--listen", ANY_PORT, "--token", TOKEN, *tls.flags) as served,
        SoilSolver(spring, token=TOKEN, tls_cert=tls.cert, tls_key=tls.key) as python,
    ):
        built_in = secure.create({"soil": SAND}).step(20).rovers
        assert secure.create({"soil": remote(served)}).step(20).rovers == built_in
        assert secure.create({"soil": remote(python)}).step(20).step == 20


@pytest.mark.parametrize("fault", ["plain", "another host", "unknown authority"])
def test_the_server_tells_nothing_to_a_solver_that_it_cannot_trust(secure, tls, fault, tmp_path):
    made = []

    class Counted(rodasolo.Soil):
        contact = staticmethod(spring)

        def __init__(self):
            made.append(self)

    files = {"tls_cert": tls.other_cert, "tls_key": tls.other_key}
    if fault == "unknown authority":
        strange = make_certificates(tmp_path)
        files = {"tls_cert": strange.cert, "tls_key": strange.key}

    def refusal_is_explained():
        with pytest.raises(rodasolo.RodasoloError, match=solver.address) as caught:
            secure.create({"soil": remote(solver, connect_timeout=0.5)})
        return re.search("TLS|tls|certificate", str(caught.value))

    with SoilSolver(Counted, **({} if fault == "plain" else files)) as solver:
        eventually(refusal_is_explained)  # Under load, the wait may end before the handshake.
    assert not made


def test_solvers_dial_in_by_tls(secure, tls, soil_file):
    dial = ["--connect", secure.address, "--name", "served", "--tls-ca", tls.ca]
    with (
        start("soil", soil_file, *dial, TOKEN=TOKEN),
        SoilSolver(spring, connect=secure.address, token=TOKEN, tls_ca=tls.ca) as python,
    ):
        python.wait(WAIT_TIMEOUT)
        for name in ("served", "spring"):
            with secure.create({"soil": {"remote": {"name": name}}}) as simulation:
                assert simulation.step(5).step == 5


def test_a_python_solver_that_cannot_trust_the_server_stops_dialling(secure, tls):
    for tls_ca, message in [("", "RODASOLO_TLS_CA"), (tls.stranger, tls.stranger)]:
        solver = SoilSolver(spring, connect=secure.address, tls_ca=tls_ca)
        with solver, pytest.raises(AccessError, match=message):
            solver.wait(WAIT_TIMEOUT)


def test_bad_files_are_named_at_the_start(tls, tmp_path):
    for flags, named in [
        (["--tls-cert", tls.cert], "--tls-key"),
        (["--tls-cert", tls.cert, "--tls-key", tls.other_key], "key"),
        (["--tls-cert", tmp_path / "absent.pem", "--tls-key", tls.key], "absent.pem"),
        (["--tls-ca", tls.key], "key.pem"),
    ]:
        result = run("serve", "--listen", ANY_PORT, *flags)
        assert result.returncode > 0
        assert named in result.stderr


def test_the_example_solver_and_client_take_all_from_variables(secure, tls, soil_file):
    variables = {"CONNECT": secure.address, "TOKEN": TOKEN, "TLS_CA": tls.ca, "SOLVER": "quick"}
    environment = os.environ | {f"RODASOLO_{name}": value for name, value in variables.items()}
    with rodasolo.Process([sys.executable, EXAMPLES / "sand.py"], environment=environment):
        assert secure.create({"soil": {"remote": {"name": "sand"}}}).step().step == 1
    with start("soil", soil_file, NAME="quick", **variables):
        output = subprocess.check_output([sys.executable, EXAMPLES / "drive.py"], env=environment)
    assert b"at the goal" in output
    eventually(lambda: re.search("sim-.*quick", secure.process.log))
