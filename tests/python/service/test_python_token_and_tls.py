"""The package's own side of the token and TLS: its client against its solver, with no server."""

import grpc
import pytest
from deployment import TOKEN, Code, health, refused
from pytest import approx
from support import WAIT_TIMEOUT, held_port, spring

import rodasolo
from rodasolo import AccessError, InvalidInputError, SoilSolver, v1

SUNK = v1.WheelState(
    radius=0.1,
    width=0.08,
    position={"z": 0.09},
    orientation={"w": 1},
    ground={"normal": {"z": 1}, "gap": -0.01},
)


def load(address, **access):
    with rodasolo.connect(address, wait=WAIT_TIMEOUT, **access) as client:
        return client.query_wheel_contact([SUNK])[0].force.z


def test_a_solver_answers_its_token_and_no_other():
    with SoilSolver(spring, token=TOKEN) as solver:
        with refused(Code.UNAUTHENTICATED, "RODASOLO_TOKEN"):
            load(solver.address)
        for wrong in (TOKEN[:-1], TOKEN + "x", TOKEN.lower()):
            with pytest.raises(AccessError, match=solver.address) as caught:
                load(solver.address, token=wrong)
            assert wrong not in str(caught.value)
        assert load(solver.address, token=TOKEN) == approx(50)
        with grpc.insecure_channel(solver.address) as channel:
            assert health(channel)


def test_each_tls_mismatch_has_its_own_error(tls):
    with SoilSolver(spring, tls_cert=tls.cert, tls_key=tls.key) as solver:
        with pytest.raises(AccessError, match="RODASOLO_TLS_CA"):
            load(solver.address)
        for unknown in (tls.stranger, "system"):
            with pytest.raises(AccessError, match=f"tls_ca.*{unknown}"):
                load(solver.address, tls_ca=unknown)
        assert load(solver.address, tls_ca=tls.ca) == approx(50)
    with SoilSolver(spring) as plain, pytest.raises(AccessError, match="--tls-cert"):
        load(plain.address, tls_ca=tls.ca)
    with (
        SoilSolver(spring, tls_cert=tls.other_cert, tls_key=tls.other_key) as elsewhere,
        pytest.raises(AccessError, match="host"),
    ):
        load(elsewhere.address, tls_ca=tls.ca)


def test_variables_stand_in_for_arguments_and_an_argument_wins(tls, monkeypatch, tmp_path):
    (tmp_path / "token").write_text(f" {TOKEN}\r\n")
    monkeypatch.setenv("RODASOLO_TOKEN_FILE", str(tmp_path / "token"))
    for name in ("ca", "cert", "key"):
        monkeypatch.setenv(f"RODASOLO_TLS_{name.upper()}", getattr(tls, name))
    with SoilSolver(spring) as solver:
        monkeypatch.setenv("RODASOLO_CONNECT", solver.address)
        assert load(None) == load(solver.address, token=TOKEN) == approx(50)
        with pytest.raises(AccessError, match="RODASOLO_TOKEN"):
            load(solver.address, token="")
        with pytest.raises(AccessError, match="RODASOLO_TLS_CA"):
            load(solver.address, tls_ca="")


def test_a_solver_beyond_loopback_needs_a_token_or_an_opt_out(monkeypatch):
    # The test holds the port, so a solver that passes the rule fails to bind, and is never exposed.
    with held_port(listening=True) as held:
        everywhere = held.replace("127.0.0.1", "0.0.0.0")
        with pytest.raises(InvalidInputError, match="RODASOLO_NO_TOKEN"):
            SoilSolver(spring, everywhere)
        for allowed in ({"token": TOKEN}, {"no_token": True}):
            with pytest.raises(rodasolo.LaunchError, match=everywhere):
                SoilSolver(spring, everywhere, **allowed)
        monkeypatch.setenv("RODASOLO_NO_TOKEN", "1")
        with pytest.raises(rodasolo.LaunchError, match=everywhere):
            SoilSolver(spring, everywhere)


def test_bad_settings_are_named_before_anything_starts(tls, tmp_path, monkeypatch):
    for settings, message in [
        ({"token": "two words"}, "token"),
        ({"tls_cert": tls.cert}, "tls_key"),
        ({"tls_cert": tls.cert, "tls_key": tls.other_key}, tls.other_key),
        ({"tls_cert": tmp_path / "absent", "tls_key": tls.key}, "absent"),
    ]:
        with pytest.raises(rodasolo.RodasoloError, match=message):
            SoilSolver(spring, **settings)
    with held_port(listening=False) as address:
        with pytest.raises(InvalidInputError, match=tls.key):
            rodasolo.connect(address, tls_ca=tls.key)
        (tmp_path / "token").write_text("\n")
        monkeypatch.setenv("RODASOLO_TOKEN_FILE", str(tmp_path / "token"))
        with pytest.raises(InvalidInputError, match=str(tmp_path / "token")):
            rodasolo.connect(address)


def test_a_launched_server_is_not_upset_by_another_servers_variables(tls, monkeypatch, tmp_path):
    with held_port(listening=True) as held:
        variables = {"LISTEN": held, "HTTP": held, "TOKEN": TOKEN, "TLS_CA": tls.ca}
        variables |= {"MAX_STEPS": 1, "SCENARIO": tmp_path / "absent", "STATE_DIR": tmp_path}
        for name, value in variables.items():
            monkeypatch.setenv(f"RODASOLO_{name}", str(value))
        with rodasolo.launch() as server, SoilSolver(spring, connect=server.address) as solver:
            solver.wait(WAIT_TIMEOUT)
            with rodasolo.connect(server.address) as second:
                assert second.create({"soil": {"remote": {"name": "spring"}}}).step(5).step == 5
    assert not list(tmp_path.iterdir())


def test_a_failed_launch_does_not_show_the_token():
    with pytest.raises(rodasolo.LaunchError) as caught:
        rodasolo.launch("--soil", "absent.yaml", "--token", TOKEN)
    assert TOKEN not in str(caught.value).splitlines()[0]
