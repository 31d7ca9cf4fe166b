"""The server's image, run as it comes."""

from pathlib import Path
from urllib.request import urlopen

import end_to_end
import pytest
from containers import USER, Container, volume
from support import ROOT

import rodasolo

TOKEN = "of-this-test"


def test_it_steps_a_rover_as_its_own_user_on_a_solver_outside_it(address, tmp_path):
    data = volume(tmp_path / "data")
    environment = {
        "RODASOLO_TOKEN": TOKEN,
        "RODASOLO_DATA_DIR": "/data",
        "RODASOLO_ALLOW_SOLVER": f"{address}:50061",
    }
    with (
        Container("rodasolo", environment=environment, volumes=[f"{data}:/data:ro"]) as image,
        rodasolo.SoilSolver(end_to_end.springy, f"{address}:50061", token=TOKEN),
    ):
        assert not image.healthy()
        image.start().wait_until(image.healthy)
        assert f"Uid:\t{USER}\t{USER}" in Path(f"/proc/{image.pid}/status").read_text()
        with rodasolo.connect(f"{address}:50051", token=TOKEN) as server:
            end_to_end.climb(server, end_to_end.write_slope(data).name, f"{address}:50061")
        with urlopen(f"http://{address}:8080/") as page:
            assert page.read() == (ROOT / "client/web/public/index.html").read_bytes()
        assert image.stop() == 0
        assert not image.written()


def test_it_will_not_serve_without_a_token():
    with Container("rodasolo") as image:
        assert image.start().wait() != 0
        assert "--token" in image.log


def test_it_runs_a_scenario_with_no_token():
    with Container("rodasolo") as image:
        image.start(arguments=["run", "/usr/share/rodasolo/examples/scenarios/urdf.yaml"])
        assert image.wait() == 0
        assert "distance" in image.log


@pytest.mark.parametrize("name", ["rodasolo", "rodasolo-python"])
def test_no_compiler_is_left_in_it(name):
    with Container(name) as image:
        assert image.run("id", "-u") == str(USER)
        tools = "for tool in sh cc c++ gcc g++ clang as cmake; do command -v $tool || true; done"
        assert image.run("sh", "-c", tools) == "/usr/bin/sh"
