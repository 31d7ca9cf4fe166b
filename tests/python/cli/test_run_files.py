"""The command line loses none of a user's files: checkpoints, CSVs, recordings and inputs."""

import contextlib
import csv
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, WAIT_TIMEOUT, cli, eventually, frozen, kill, remote, replayed_steps

import rodasolo
from rodasolo.plot import plot_file

CIRCLING = """
duration: 100
soil: {bekker: {preset: dry_sand}}
rovers: [{commands: [{speed: 0.4, yaw_rate: 0.2}]}]
"""
FILES = ["--csv", "run.csv", "--record", "run.rec", "--save", "run.snap"]
RAMP = "ncols 3\nnrows 3\nxllcorner -3\nyllcorner -3\ncellsize 2\n0 0 0\n0 0 0\n0 0 0\n"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("long.yaml").write_text(CIRCLING)


def succeed(*arguments):
    done = cli(*arguments)
    assert done.returncode == 0, done.stderr
    return done


def mentions(text, step):
    return re.search(rf"\b{step}\b", text)


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def refuse(*arguments):
    """Its message. It must change no file."""
    before = contents()
    done = cli(*arguments)
    assert done.returncode == 1, done.stdout
    assert contents() == before
    return done.stderr


def saved_step():
    with rodasolo.launch() as server:
        return server.resume("run.snap").state().step


@contextlib.contextmanager
def running(*arguments, hang_up="default"):
    command = ["env", f"--{hang_up}-signal=HUP", rodasolo.find_binary(), "run", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        try:
            yield run
        finally:
            run.kill()


def has_rows(count):
    return Path("run.csv").exists() and Path("run.csv").read_bytes().count(b"\n") > count


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_ends_with_the_files_of_one_that_was_not(stop):
    succeed("run", "long.yaml", "--csv", "whole.csv", "--record", "whole.rec")
    # A signal that it can catch must save by itself, long before the interval is over.
    often = ["--save-every", "0.01"] if stop == signal.SIGKILL else []
    with running("long.yaml", *FILES, *often) as run:
        eventually(lambda: has_rows(1000))
        run.send_signal(stop)
        run.wait(WAIT_TIMEOUT)
    step = saved_step()

    assert mentions(succeed("run", "run.snap", *FILES).stderr, step)
    assert Path("run.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert Path("run.rec").read_bytes() == Path("whole.rec").read_bytes()


def test_under_nohup_a_hang_up_saves_and_the_run_goes_on():
    with running("long.yaml", "--duration", "1e6", "--save", "run.snap", hang_up="ignore") as run:
        eventually(Path("run.snap").exists)
        run.send_signal(signal.SIGHUP)
        first = eventually(saved_step, seconds=30)
        run.send_signal(signal.SIGHUP)
        eventually(lambda: saved_step() > first, seconds=30)
        assert run.poll() is None


def test_what_was_written_after_the_checkpoint_is_written_again():
    succeed("run", "long.yaml", "--duration", "1", "--save", "early.snap")
    succeed("run", "long.yaml", "--duration", "3", "--csv", "whole.csv")
    succeed("run", "long.yaml", "--duration", "2", *FILES)
    for name in ("run.csv", "run.rec"):  # As a kill leaves them.
        Path(name).write_bytes(Path(name).read_bytes()[:-20])

    assert mentions(succeed("run", "early.snap", "--duration", "3", *FILES[:4]).stderr, 120)
    assert Path("run.csv").read_bytes() == Path("whole.csv").read_bytes()
    succeed("replay", "run.rec", "--strict", "--csv", "replayed.csv")
    assert Path("replayed.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize("output", [FILES[:2], FILES[2:4]])
@pytest.mark.parametrize(
    "other_run",
    [["long.yaml", "--duration", "0.5"], ["long.yaml", "--duration", "9"], ["other.yaml"]],
    ids=["ends before the snapshot", "ends after this run", "of another scenario"],
)
def test_a_file_that_cannot_be_continued_is_replaced_only_by_force(output, other_run):
    Path("other.yaml").write_text("duration: 2")
    succeed("run", "long.yaml", "--duration", "1", "--save", "run.snap")
    succeed("run", *other_run, *output)
    resume = ["run", "run.snap", "--duration", "2", *output]
    assert output[1] in refuse(*resume)
    before = contents()
    succeed(*resume, "--force")
    assert contents() != before


def test_a_later_checkpoint_is_replaced_only_by_force():
    first = ["run", "long.yaml", "--duration", "1", *FILES]
    succeed(*first)
    Path("early.snap").write_bytes(Path("run.snap").read_bytes())
    succeed("run", "run.snap", "--duration", "3", *FILES)

    assert "--force" in refuse(*first)
    assert "--force" in refuse("run", "long.yaml", *FILES)
    assert "--force" in refuse("run", "early.snap", "--duration", "2", "--save", "run.snap")
    assert "--force" in refuse("run", "long.yaml", "--save", "run.rec")
    succeed(*first, "--force")
    assert saved_step() == 60


def test_a_finished_run_is_repeated_only_by_force():
    command = ["run", "long.yaml", "--duration", "1", *FILES]
    succeed(*command)
    assert "--force" in refuse(*command)


@pytest.mark.parametrize("output", [FILES[:2], FILES[2:4]])
def test_the_file_of_a_run_that_differs_only_in_its_second_rover_is_not_continued(output):
    for name, speed in [("a.yaml", 0.5), ("b.yaml", -0.3)]:
        rovers = [{}, {"start": {"y": 2}, "commands": [{"speed": speed}]}]
        Path(name).write_text(json.dumps({"duration": 2, "rovers": rovers}))
    succeed("run", "a.yaml", *output)
    succeed("run", "b.yaml", "--duration", "1", "--save", "b.snap")
    assert output[1] in refuse("run", "b.snap", "--duration", "2", *output)


def test_a_recording_of_a_scenario_that_differs_only_later_is_not_continued():
    for name, speed in [("a.yaml", 1), ("b.yaml", -1)]:
        commands = [{"speed": 0.5}, {"time": 1.5, "speed": speed}]
        Path(name).write_text(json.dumps({"duration": 2, "rovers": [{"commands": commands}]}))
    succeed("run", "a.yaml", "--record", "a.rec")
    succeed("run", "b.yaml", "--duration", "1", "--save", "b.snap")
    assert "a.rec" in refuse("run", "b.snap", "--duration", "2", "--record", "a.rec")


def test_one_output_that_cannot_be_written_costs_no_other():
    succeed("run", "long.yaml", "--duration", "1", "--record", "run.rec")
    assert "absent/run.csv" in refuse("run", "long.yaml", *FILES[2:4], "--csv", "absent/run.csv")


def test_a_run_has_a_checkpoint_from_its_start_and_keeps_other_runs_out_of_its_csv():
    with running("long.yaml", "--duration", "1e6", *FILES[:2], *FILES[4:]) as run:
        eventually(Path("run.snap").exists)
        with frozen(run):
            assert saved_step() == 0
            assert "run.csv" in refuse("run", "long.yaml", *FILES[:2])


def test_a_hang_up_leaves_only_whole_rows():
    with running("long.yaml", "--duration", "1e6", *FILES[:2]) as run:
        eventually(lambda: has_rows(100))
        run.send_signal(signal.SIGHUP)
        assert run.wait(WAIT_TIMEOUT) == 128 + signal.SIGHUP
    assert Path("run.csv").read_bytes().endswith(b"\n")


def test_a_signal_that_stops_a_stateless_solver_too_still_saves_the_run():
    with rodasolo.Process([sys.executable, EXAMPLES / "sand.py", "127.0.0.1:0"]) as solver:
        scenario = {"duration": 1e6, "soil": remote(solver, connect_timeout=1)}
        Path("far.yaml").write_text(json.dumps(scenario))
        with running("far.yaml", *FILES) as run:
            eventually(lambda: has_rows(100))
            with frozen(run):
                kill(solver)
                run.terminate()
            run.wait(WAIT_TIMEOUT)
    with rodasolo.Process([sys.executable, EXAMPLES / "sand.py", "127.0.0.1:0"]) as solver:
        rows = Path("run.csv").read_bytes().count(b"\n")
        end = str((rows + 10) / 60)
        resumed = succeed("run", "run.snap", "--solver", solver.address, "--duration", end, *FILES)
    assert mentions(resumed.stderr, rows - 2)
    assert replayed_steps("run.rec") == rows + 10


@pytest.mark.parametrize(
    "command",
    [
        ["run", "site.yaml", "--csv", "t.asc"],
        ["run", "site.yaml", "--record", "t.prj"],
        ["run", "site.yaml", "--save", "rock.obj"],
        ["run", "site.yaml", "--csv", "./link"],
        ["run", "site.yaml", "--token-file", "token", "--csv", "token"],
        ["slope", "site.yaml", "--slopes", "0", "--csv", "t.asc"],
        ["calibrate", "site.yaml", "slopes.csv", "--tidy", "t.asc"],
        ["calibrate", "site.yaml", "slopes.csv", "--out", "rock.obj"],
        ["terrain", "t.asc", "--png", "t.prj"],
    ],
    ids=" ".join,
)
def test_no_output_replaces_an_input(command):
    Path("t.asc").write_text(RAMP)
    Path("t.prj").write_text('LOCAL_CS["yard",UNIT["metre",1]]')
    Path("link").symlink_to("t.asc")
    Path("rock.obj").write_text("v 2 2 0\nv 3 2 0\nv 2 3 1\nf 1 2 3\n")
    Path("token").write_text("0123456789abcdef0123456789abcdef")
    Path("slopes.csv").write_text("slope_deg,slip\n0,0.05\n5,0.1\n10,0.2\n15,0.4\n")
    terrain = {"heightfield": {"file": "t.asc"}, "bodies": [{"mesh": "rock.obj"}]}
    scenario = {"duration": 0.1, "terrain": terrain, "soil": {"bekker": {}}}
    Path("site.yaml").write_text(json.dumps(scenario))
    assert command[-2] in refuse(*command)


@pytest.mark.parametrize("name", ["run.snap", "run.snapshot", "checkpoint"])
def test_a_snapshot_with_no_bytes_is_not_the_default_scenario(server, name):
    Path(name).touch()
    for command in (["run"], ["slope"], ["serve", "--listen", "127.0.0.1:0", "--scenario"]):
        assert name in refuse(*command, name)
    for opens in (server.create, server.resume):
        with pytest.raises(rodasolo.InvalidInputError, match=name):
            opens(Path(name))


def test_an_empty_scenario_is_the_default_one():
    Path("empty.YAML").touch()
    assert succeed("run", "empty.YAML").stdout.splitlines()[1] == "cart"


def test_names_stay_text_in_the_csv_as_they_do_in_a_sweep():
    risky = ["=1+1", "+A1", "-2", "@SUM(A1)", "1e5", "MAR1", "May 5, 2020", "True", "'q", "＝A1"]  # noqa: RUF001
    plain = ["marsé, wet", "mars1", "étoile", "_a"]
    wheels = [{"name": "=A2", "position": [0, 0, -0.1]}]
    rovers = [
        {"name": name, "wheels": wheels, "start": {"y": 2 * i}}
        for i, name in enumerate(risky + plain)
    ]
    scenario = {"duration": 0.1, "rovers": rovers}
    Path("names.json").write_text(json.dumps(scenario, ensure_ascii=False))
    succeed("run", "names.json", "--csv", "names.csv")
    with Path("names.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["step"] == "0"]
    assert [row["rover"] for row in rows] == [f"'{name}" for name in risky] + plain
    assert "'=A2.load" in rows[0]
    assert ": =1+1," in plot_file("names.csv", rover="=1+1").get_suptitle()
