"""Sweeps on this machine, with real workers and servers."""

import contextlib
import csv
import io
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet
import pytest
import sand
from matplotlib.image import imread
from plate import plate
from pytest import approx
from support import ROOT, cli, descendants, eventually, held_port, spring

import rodasolo
from rodasolo.__main__ import main
from rodasolo.sweep import Table, load_study, run_study
from rodasolo.sweep._pool import outcomes

SLIDE = """
scenario:
  duration: 1
  soil: {rigid: {friction: 0.3}}
  rovers: [{commands: [{brake: 1}]}]
random:
  terrain.plane.slope_deg: {uniform: [20, 30]}
samples: 6
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sweep(text, out="out", **options):
    Path("study.yaml").write_text(text)
    return run_study("study.yaml", out, **{"workers": 1, "plots": False} | options)


def records(out="out"):
    """The journal's whole records of cases."""
    path = Path(out, "cases.jsonl")
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines if line.startswith('{"case"') and line[-1] == "}"]


def remote_study(solver, more=""):
    """Case 1 is the one whose wheels are 0.2 m in radius."""
    return f"""
scenario:
  duration: 0.05
  soil: {{remote: {{address: "{solver.address}", timeout: 1000, connect_timeout: 60}}}}
grid:
  rovers[0].every_wheel.radius: [0.1, 0.2, 0.11]
{more}"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_landers_sinkage_is_that_of_its_footpads_and_their_size_can_be_swept():
    with rodasolo.SoilSolver(spring, body_contact=plate) as solver:
        table = sweep(
            f"""
scenario:
  duration: 1.5
  soil: {{remote: {{address: "{solver.address}", timeout: 60, connect_timeout: 60}}}}
  rovers: [{{preset: none, chassis: {{mass: 100, colliders: [{{cylinder: [1, 0.1]}}]}}}}]
grid:
  rovers[0].chassis.colliders[0].cylinder.radius: [0.15, 0.3]
measure: {{from: 1}}
""",
            plots=True,
        )
    for row, radius in zip(table.rows(), (0.15, 0.3), strict=True):
        depth = (100 * 9.81 / (math.pi * radius**2) / sand.KPHI) ** (1 / sand.N)
        assert (row["mean_sinkage"], row["mean_slip"]) == (approx(depth, rel=0.03), None)


def test_the_columns_are_those_of_closed_form_physics():
    table = sweep("""
scenario:
  duration: 6
  soil: {rigid: {friction: 0.3}}
  rovers:
    - {name: slider, commands: [{brake: 1}]}
    - {name: climber, start: {y: 3}, commands: [{speed: 0.2}]}
grid:
  terrain.plane.slope_deg: [10, 25]
measure: {from: 2}
""")
    parked, climber, slider, spinner = table.rows()
    assert (parked["rover"], parked["stuck"], parked["stuck_time"]) == ("slider", 0, None)
    assert parked["max_tilt_deg"] == approx(10, abs=1.5)
    level_speed = 0.2 * (1 - climber["mean_slip"]) * math.cos(math.radians(10))
    assert climber["mean_speed"] == approx(level_speed, rel=1e-4)
    assert climber["mean_slip"] < 0.01
    impulse = 12 * 9.81 * math.sin(math.radians(10)) * 6 + 12 * 0.2  # All given at the rims' speed.
    assert climber["motor_energy"] == approx(0.2 * impulse, rel=0.01)
    slope = math.radians(25)
    slid = 0.5 * 9.81 * (math.sin(slope) - 0.3 * math.cos(slope)) * 6**2
    assert slider["distance"] == approx(slid * math.cos(slope), rel=0.02)
    assert slider["climb"] == approx(-slid * math.sin(slope), rel=0.02)
    assert (slider["mean_slip"], slider["time"]) == approx((1, 6))
    assert (spinner["case"], spinner["status"]) == (1, "ok")


def test_a_case_ends_at_its_event_and_prints_as_a_scenario_that_runs_alike(capsys):
    shutil.copy(ROOT / "examples/studies/crater.asc", "é $x.asc")
    table = sweep("""
scenario:
  duration: 20
  terrain: {heightfield: {file: é $x.asc, scale: 0.01}}
  rovers: [{start: {x: 10}, commands: [{speed: 1}]}]
grid:
  rovers[0].start.heading_deg: [0, 180]
stop_on: left_terrain
""")
    off, across = table.rows()
    assert (off["left_terrain"], off["left_terrain_time"]) == (1, approx(2, abs=0.2))
    assert 0 <= off["time"] - off["left_terrain_time"] < 0.1
    assert (across["left_terrain"], across["time"]) == (0, 20)
    assert main(["sweep", "study.yaml", "--case", "1"]) == 0
    Path("out/one.yaml").write_text(capsys.readouterr().out)
    last = list(csv.DictReader(cli("run", "out/one.yaml", "--csv", "-").stdout.splitlines()))[-1]
    assert float(last["x"]) == across["x"]


def test_the_table_is_the_same_with_any_workers_and_after_a_kill_that_tore_a_record():
    study = SLIDE.replace("samples: 6", "samples: 12")
    whole = sweep(study, "whole", workers=2).csv()

    # A journal is cut where a kill could have cut it, in its header too.
    journal = Path("whole/cases.jsonl").read_bytes()
    fifth = len(b"".join(journal.splitlines(keepends=True)[:6]))
    for cut, kept in [(20, 0), (fifth - 1, 5), (fifth + 40, 5)]:
        Path(f"{cut}").mkdir()
        Path(f"{cut}/cases.jsonl").write_bytes(journal[:cut])
        assert sweep(study, f"{cut}").csv() == whole
        assert Path(f"{cut}/cases.jsonl").read_bytes().startswith(journal[:cut])
        assert records(f"{cut}")[:kept] == records("whole")[:kept]
        assert len(records(f"{cut}")) == 12
        sweep(study, f"{cut}", progress=(told := io.StringIO()))
        assert len(told.getvalue().splitlines()) == 1  # Only the summary, and no second warning.


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_sweep_leaves_no_process_and_resumes_where_it_was(number):
    reached, release = threading.Event(), threading.Event()

    def soil(wheel):
        if wheel.radius == 0.2:
            reached.set()
            release.wait()
        return spring(wheel)

    with rodasolo.SoilSolver(soil) as solver:
        Path("study.yaml").write_text(remote_study(solver))
        # A shell's background job ignores SIGINT, and so would this.
        code = "import signal as s, runpy; s.signal(2, s.default_int_handler); "
        code += "runpy.run_module('rodasolo', run_name='__main__')"
        command = [sys.executable, "-c", code, "sweep", "study.yaml", "--out=out", "--workers=1"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
            try:
                eventually(lambda: reached.is_set() and records(), 90)
                with pytest.raises(rodasolo.ConflictError, match=r"\bout\b"):
                    run_study("study.yaml", "out")
                family = descendants(first.pid)
                first.send_signal(number)
                first.wait()
            finally:
                first.kill()
                release.set()
            assert number == signal.SIGKILL or first.returncode == 128 + signal.SIGINT
        assert len(family) >= 2
        eventually(lambda: not any(map(is_running, family)))
        before = records()
        assert sweep(remote_study(solver)).columns["status"] == ["ok"] * 3
    assert (len(before), records()[0], len(records())) == (1, before[0], 3)


def test_a_case_that_fails_or_crashes_is_recorded_and_the_next_runs():
    fault = "raise"

    def soil(wheel):
        if wheel.radius == 0.2 and fault == "raise":
            raise ZeroDivisionError
        if wheel.radius == 0.2 and fault == "crash" and wheel.id == 0:
            for pid in set(descendants(os.getpid())) - set(others):
                with contextlib.suppress(OSError):
                    if Path(f"/proc/{pid}/exe").samefile(rodasolo.find_binary()):
                        os.kill(pid, signal.SIGKILL)
        return spring(wheel)

    others = descendants(os.getpid())
    with rodasolo.SoilSolver(soil) as solver:
        table = sweep(remote_study(solver))
        assert table.columns["status"] == ["ok", "failed", "ok"]
        assert "ZeroDivisionError" in table.columns["error"][1]
        assert main(["sweep", "study.yaml", "--out=out", "--no-plots"]) == 3

        fault = "crash"
        table = sweep(remote_study(solver), retry_failed=True)
        assert table.columns["status"] == ["ok", "crashed", "ok"]
        assert ["SIGKILL" in (error or "") for error in table.columns["error"]] == [0, 1, 0]

        fault = None
        assert sweep(remote_study(solver), retry_failed=True).columns["status"] == ["ok"] * 3
    assert [record["case"] for record in records()] == [0, 1, 2, 1, 1]


@pytest.mark.parametrize("is_terminal", [True, False], ids=["terminal", "log"])
def test_progress_counts_the_cases_and_a_log_gets_whole_lines(monkeypatch, is_terminal):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setattr("rodasolo.sweep._progress._LOG_INTERVAL", 0)
    sweep(SLIDE, progress=(stream := Stream()))
    assert ("0/6" if is_terminal else "6/6") in stream.getvalue()
    assert ("\r" in stream.getvalue()) == is_terminal


def test_cases_that_finish_together_are_yielded_in_submission_order():
    def ended(job):
        (future := Future()).set_result(job)
        return future

    pool = SimpleNamespace(capacity=lambda: 50, submit=ended, outcome=lambda _, end: end.result())
    assert list(outcomes(pool, range(120))) == list(range(120))


def test_a_case_that_never_ends_is_cut_off_and_the_next_runs():
    study = "grid: {duration: [1e9, 0.1]}\nmeasure: {every: 1000}\ntimeout: 0.5"
    hung, _ = sweep(study).rows()
    assert hung["status"] == "timed_out"
    assert "timeout" in hung["error"]
    # On a loaded machine the short case may be cut off too, but not by its server's death.
    assert records()[1]["status"] in ("ok", "timed_out")


def test_a_value_that_the_server_refuses_stops_the_sweep_before_any_case():
    study = "grid:\n  rate: [30, 60]\n  soil.bekker.preset:\n    - lunar\n    - dry_snad\n"
    with pytest.raises(rodasolo.InvalidInputError, match=r"^study.yaml:5: .*dry_sand"):
        sweep(study)
    with pytest.raises(rodasolo.InvalidInputError, match=r"^study.yaml:2: .*duration"):
        sweep("scenario:\n  duration: -1\ngrid: {rate: [30]}")
    assert not Path("out").exists()
    Path("mine").mkdir()
    with pytest.raises(rodasolo.InvalidInputError):
        sweep(study, "mine")
    assert list(Path("mine").iterdir()) == []


def test_results_are_never_mixed_or_lost():
    shutil.copy(ROOT / "examples/scenarios/rocker.urdf", ".")
    study = SLIDE.replace("[{commands", "[{urdf: rocker.urdf, commands")
    first = sweep(study).rows()
    kept = {path: path.read_bytes() for path in Path("out").iterdir()}
    for changed, part in [
        (study.replace("0.3", "0.4"), "scenario"),
        (study.replace("30]", "31]"), "random"),
        (study + "seed: 2", "seed"),
        (study + "grid: {rate: [60]}", "grid"),
        (study + "measure: {from: 0.5}", "measure"),
    ]:
        with pytest.raises(rodasolo.ConflictError, match=rf"\b{part}\b"):
            sweep(changed)
    urdf = Path("rocker.urdf").read_text()
    Path("rocker.urdf").write_text(urdf + "\n")
    with pytest.raises(rodasolo.ConflictError, match="files"):
        sweep(study)
    Path("rocker.urdf").write_text(urdf)
    with pytest.raises(rodasolo.ConflictError, match="--out"):
        sweep(study, ".")
    assert kept == {path: path.read_bytes() for path in Path("out").iterdir()}

    Path("out/results.csv").write_text("my notes")
    more = sweep("# More.\ntitle: Slides" + study.replace("samples: 6", "samples: 8")).rows()
    assert (more[:6], len(more), len(records())) == (first, 8, 8)
    assert Path("out/results-edited-1.csv").read_text() == "my notes"


def test_a_file_that_changes_under_a_sweep_stops_it():
    shutil.copy(ROOT / "examples/scenarios/rocker.urdf", ".")
    Path("study.yaml").write_text(SLIDE.replace("[{commands", "[{urdf: rocker.urdf, commands"))
    study = load_study("study.yaml")
    Path("rocker.urdf").write_text(Path("rocker.urdf").read_text() + "\n")
    with pytest.raises(rodasolo.ConflictError, match=r"rocker\.urdf"):
        run_study(study, "out", workers=1)
    assert not records()


NAMES = ["=1+1", "+A1", "-2", "@SUM(A1)", "1e5", "1-2", "007", "MAR1", "True", " 5", "'q", "$x^$"]


def test_names_stay_text_in_a_spreadsheet_and_as_they_are_in_parquet():
    variants = {name: {"rovers[0].name": name} for name in [*NAMES, "marsé, wet"]}
    study = {
        "scenario": {"duration": 0.1, "terrain": {"generated": {"size": 3}}},
        "grid": {"=type": {"variants": variants}, "terrain.generated.seed": [2**64 - 1]},
    }
    table = sweep(json.dumps(study, ensure_ascii=False), table="parquet")
    stored = pyarrow.parquet.read_table("out/results.parquet")
    assert stored.to_pydict() == table.columns
    assert table.columns["=type"] == table.columns["rover"] == [*NAMES, "marsé, wet"]
    assert [str(stored[name].type) for name in ("stuck_time", "error")] == ["double", "string"]

    rows = list(csv.DictReader(table.csv().decode("utf-8-sig").splitlines()))
    for column in ("'=type", "rover"):
        assert [row[column] for row in rows] == [*(f"'{name}" for name in NAMES), "marsé, wet"]
    assert (
        Table({"x": [-1.5, None, 0.1 + 0.2]}).csv() == b'x\r\n-1.5\r\n""\r\n0.30000000000000004\r\n'
    )


def test_a_wrong_address_for_ray_is_refused_at_once():
    with held_port(listening=False) as address:
        for wrong, message in [(address, address), ("local", "HOST:PORT")]:
            with pytest.raises(rodasolo.RodasoloError, match=message):
                sweep(SLIDE, ray=wrong, workers=None)


@pytest.mark.parametrize(
    ("absent", "extra", "arguments"),
    [
        ("ray", "ray", ["sweep", "study.yaml", "--ray"]),
        ("pyarrow", "parquet", ["sweep", "study.yaml", "--table=parquet"]),
        ("mcap", "mcap", ["export", "run.rec"]),
        ("matplotlib", "plot", ["plot", "run.rec"]),
    ],
)
def test_a_missing_extra_is_named_with_the_command_that_installs_it(absent, extra, arguments):
    Path("study.yaml").write_text(SLIDE)
    code = f"import sys; sys.modules['{absent}'] = None; import rodasolo.__main__ as m; m.main()"
    output = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, check=True
    )
    assert absent in output.stderr.decode().partition("pip install")[0]
    assert f"client/python[{extra}]" in output.stderr.decode().partition("pip install")[2]


def test_the_slip_example_slips_more_on_each_steeper_slope():
    text = (ROOT / "examples/studies/slip.yaml").read_text().replace("step: 2}", "step: 15}")
    table = sweep(text, plots=True)
    slips = table.columns["mean_slip"]
    for level, middle, steep in zip(slips[::3], slips[1::3], slips[2::3], strict=True):
        assert level < middle < 0.85 < steep
    assert [path.name for path in table.files] == ["results.csv", "grid.png"]
    assert imread("out/grid.png").std() > 0.05


def test_in_the_crater_example_each_rover_gets_out_or_gets_stuck():
    shutil.copy(ROOT / "examples/studies/crater.asc", ".")
    text = (ROOT / "examples/studies/crater.yaml").read_text().replace("samples: 200", "samples: 4")
    rows = sweep(text).rows()
    assert all(row["stuck"] + row["entered_sensor"] == 1 for row in rows)
    rows.sort(key=lambda row: row["terrain.heightfield.scale"])
    assert (rows[0]["stuck"], rows[-1]["stuck"]) == (0, 1)
