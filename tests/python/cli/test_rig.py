import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, SAND, cli, remote

import rodasolo
from rodasolo.__main__ import main
from rodasolo.plot import plot_rig, read_table


def rig(folder, name, **keys):
    (folder / f"{name}.json").write_text(json.dumps({"speed": 1, "slips": [0.1, 0.5], **keys}))
    done = cli("rig", folder / f"{name}.json", "--csv", folder / f"{name}.csv")
    assert (done.returncode, done.stderr) == (0, "")
    return folder / f"{name}.csv"


def test_a_served_soil_gives_the_rig_the_same_bits(tmp_path, served_sand):
    served = rig(tmp_path, "served", soil=remote(served_sand)).read_text()
    assert served == rig(tmp_path, "embedded", soil=SAND).read_text()
    assert served.startswith("slip,sinkage,drawbar,torque,side_force\n")


def test_a_python_soil_runs_in_the_rig(tmp_path, python_sand):
    table = read_table(rig(tmp_path, "python", soil=remote(python_sand)))
    assert table["drawbar"][1] > table["drawbar"][0]
    assert (table["sinkage"] > 0).all()


def test_each_point_of_a_rig_is_a_new_epoch(tmp_path):
    epochs = []

    class Spring(rodasolo.Soil):
        def set_up(self, setup, terrain):
            epochs.append(setup.epoch)

        def contact(self, wheel):
            return 5000 * max(0, wheel.sinkage) * wheel.normal

    with rodasolo.SoilSolver(Spring) as solver:
        rig(tmp_path, "spring", soil=remote(solver), slips=[0, 0.2, 0.4])
    assert epochs == [0, 1, 2]


@pytest.mark.parametrize("command", ["rig", "run"])
def test_a_result_that_stdout_cannot_take_is_an_error(tmp_path, command):
    (tmp_path / "a.yaml").write_text("soil: {rigid: {}}")
    with Path("/dev/full").open("w") as full:
        line = [rodasolo.find_binary(), command, tmp_path / "a.yaml"]
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 1
    assert "stdout" in done.stderr


def test_ruts_are_the_same_bits_served_as_embedded(tmp_path, served_sand):
    runs = []
    for soil in (SAND, remote(served_sand)):
        # It backs through its own ruts, and those of its other wheels.
        commands = [{"wheel_speed": 10}, {"time": 3, "wheel_speed": -10}]
        scenario = {
            "duration": 6,
            "soil": soil,
            "rovers": [{"preset": "cart", "commands": commands}],
        }
        (tmp_path / "run.json").write_text(json.dumps(scenario))
        runs.append(cli("run", tmp_path / "run.json", "--csv", "-").stdout)
    assert runs[0].count("\n") == 362
    assert runs[0] == runs[1]


def test_a_labs_file_is_fitted_and_the_result_runs(tmp_path):
    truth = rig(tmp_path, "truth", soil={"bekker": {"preset": "grc1"}}, slips=[0, 0.1, 0.3, 0.6])
    table = read_table(truth)
    rows = zip(100 * table["slip"], table["drawbar"], 1000 * table["sinkage"], strict=True)
    lines = [";".join(f"{value:.4f}" for value in row).replace(".", ",") for row in rows]
    lab = tmp_path / "lab.csv"
    lab.write_text("Bin 2\n\nSlip (%);Drawbar (N);Sinkage (mm)\n" + "\n\n".join(lines))
    start, fitted = tmp_path / "start.yaml", tmp_path / "fitted.yaml"
    start.write_text("speed: 1\nslips: [0, 0.1, 0.3, 0.6]\n")

    done = cli("calibrate", start, lab, "--out", fitted, "--tidy", tmp_path / "tidy.csv")
    assert done.returncode == 0, done.stderr
    assert cli("rig", fitted, "--csv", tmp_path / "fitted.csv").returncode == 0
    again = read_table(tmp_path / "fitted.csv")
    assert again["drawbar"] == pytest.approx(table["drawbar"], abs=2)
    kept = lab.read_text(), fitted.read_text()
    for outputs, flag in [
        (["--out", lab], "--out"),
        (["--out", fitted, "--tidy", fitted], "--tidy"),
        (["--out", "-"], "--out"),
    ]:
        result = cli("calibrate", start, lab, *outputs)
        assert result.returncode == 1
        assert flag in result.stderr
    assert (lab.read_text(), fitted.read_text()) == kept

    figure = plot_rig({"a": truth, "b": again}, {"lab": tmp_path / "tidy.csv"})
    assert [len(axes.lines) for axes in figure.axes] == [3, 3]
    assert figure.axes[1].lines[2].get_ydata() == pytest.approx(1000 * table["sinkage"], abs=1e-3)


def test_a_steeper_slope_takes_more_slip_until_the_rover_fails(tmp_path):
    (tmp_path / "cart.yaml").write_text("soil: {bekker: {preset: lunar}}")
    out = tmp_path / "slope.csv"
    done = cli("slope", tmp_path / "cart.yaml", "--slopes", "0,5,10,40", "--csv", out)
    assert done.returncode == 0, done.stderr
    table = read_table(out)
    assert list(table["climbs"]) == [1, 1, 1, 0]
    assert (np.diff(table["slip"][:3]) > 0).all()
    assert main(["curves", str(out)]) == 0
    assert (tmp_path / "slope.png").read_bytes().startswith(b"\x89PNG")


def test_the_example_rig_runs():
    assert cli("rig", ROOT / "examples/rig/wheel.yaml", "--csv", "-").stdout.count("\n") == 11
