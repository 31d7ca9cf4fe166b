"""Tokens and TLS."""

import pytest
from deployment import TOKEN, make_certificates
from harness import RIGID, G, Server
from pytest import approx


@pytest.fixture(scope="module")
def token_server():
    with Server("--token", TOKEN) as server:
        yield server.http


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    files = make_certificates(tmp_path_factory.mktemp("tls"))
    with Server("--token", TOKEN, *files.flags) as server:
        files.http = server.http
        yield files


@pytest.fixture
def token_file(tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\n")
    return str(tmp_path / "token")


def connect(project, address, mode="vehicle", **args):
    """Checks that the rover connects in the end, and that its saved scene holds no token."""
    result = project.run(
        "connection.authentication", address=address, mode=mode, soil=RIGID, **args
    )
    assert sum(result["load"]) == approx(12 * G, rel=0.05)
    assert address in result["saved"]
    assert TOKEN not in result["saved"] + project.log
    return result


@pytest.mark.parametrize(
    ("mode", "settings"), [("vehicle", {}), ("simulation", {"token": "wrong"}), ("ground", {})]
)
def test_a_refused_token_emits_one_signal_and_stops_reconnecting(
    project, token_server, mode, settings
):
    result = connect(
        project,
        token_server,
        mode,
        settings=settings,
        corrected={"token": TOKEN},
        errors="RODASOLO_TOKEN",
    )
    [message] = result["refusals"]
    assert "RODASOLO_TOKEN" in message
    assert not result["reconnects"]
    assert not result["losses"]


def test_the_token_may_come_from_a_file_and_a_missing_one_is_named(
    project, token_server, token_file
):
    settings = {"token_file": f"{token_file}.none"}
    result = connect(project, token_server, settings=settings, corrected={"token_file": token_file})
    assert f"{token_file}.none" in result["losses"][0]


def test_a_server_without_a_token_accepts_a_client_that_has_one(project, server):
    connect(project, server.http, settings={"token": TOKEN})


@pytest.mark.parametrize("variable", ["RODASOLO_TOKEN", "RODASOLO_TOKEN_FILE"])
def test_the_servers_own_variables_set_token_and_tls(project, tls, token_file, variable):
    environment = {"RODASOLO_TLS_CA": tls.ca, variable: token_file if "FILE" in variable else TOKEN}
    result = connect(project, tls.http, settings={}, environment=environment)
    assert not result["refusals"] + result["losses"]


@pytest.mark.parametrize(
    ("scheme", "authority"), [("wss://", "stranger"), ("https://", None), ("", None), ("", "key")]
)
def test_tls_trusts_only_the_given_authority(project, tls, scheme, authority):
    result = connect(
        project,
        scheme + tls.http,
        "ground",
        settings={"token": TOKEN, "tls_ca": getattr(tls, authority) if authority else ""},
        corrected={"tls_ca": tls.ca},
        errors="mbedtls|TLS",
    )
    assert "tls_ca" in result["losses"][0]
