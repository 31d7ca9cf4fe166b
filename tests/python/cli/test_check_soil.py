"""`rodasolo check-soil` on real solver processes. tests/tools/check injects every kind of fault."""

import math
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, WAIT_TIMEOUT, cli, generate_bindings, held_port

import rodasolo


def check(*arguments, faults=()):
    """The report on one line, once its faults have been seen to be just these."""
    result = cli("check-soil", "--connect-timeout", str(WAIT_TIMEOUT), *arguments)
    assert re.findall(r"^FAULT  (.{14})", result.stdout, re.MULTILINE) == [
        fault.ljust(14) for fault in faults
    ], result.stdout
    assert (result.returncode, result.stderr) == (1 if faults else 0, "")
    assert faults or "Not checked" not in result.stdout
    return " ".join(result.stdout.split())


def offered_calls(report):
    listed = re.search(r"Offers ([^.]*)", report)
    return set(re.findall(r"\w+", listed[1])) if listed else set()


def soil_file(folder, soil):
    path = folder / "soil.yaml"
    path.write_text(f"soil: {soil}\n")
    return path


@pytest.fixture(scope="module")
def wire_solver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    generate_bindings(folder)
    command = [
        "env",
        f"PYTHONPATH={folder}",
        sys.executable,
        ROOT / "tests/python/wire/wire_solver.py",
    ]
    return lambda *fault: rodasolo.Process([*command, *fault])


@pytest.mark.parametrize("soil", ["{rigid: {}}", "{prototype: {}}", "{bekker: {preset: snow}}"])
def test_a_built_in_soil_passes_embedded_and_served(tmp_path, soil):
    path = soil_file(tmp_path, soil)
    check(path)
    command = [rodasolo.find_binary(), "soil", path, "--listen", "127.0.0.1:0"]
    with rodasolo.Process(command) as solver:
        assert offered_calls(check(solver.address)) >= {"SetUp", "StreamWheelContact", "TearDown"}


def test_the_python_example_passes_by_address_and_by_file(python_sand, tmp_path):
    check(python_sand.address)
    probes_only = ["--max-drive-time", "0"]
    check("--at", "2,-3,0.5", python_sand.address, *probes_only)
    check(soil_file(tmp_path, f"{{remote: {{address: '{python_sand.address}'}}}}"), *probes_only)


def test_the_example_with_a_grid_of_ruts_passes():
    command = [sys.executable, EXAMPLES / "ruts.py", "--listen", "127.0.0.1:0"]
    with rodasolo.Process(command) as solver:
        report = check(solver.address)
    assert offered_calls(report) >= {"GetDeformation", "RestoreSoil", "SaveSoil"}
    assert "ok drive" in report


def test_the_cpp_example_passes_at_its_own_sinkage():
    program = Path(rodasolo.find_binary()).with_name("example_soil")
    if not program.exists():
        pytest.skip("example_soil is not built")
    with rodasolo.Process([program, "127.0.0.1:0"]) as solver:
        assert "20 mm" in check(solver.address, "--load", "100")  # 5000 N/m.


def test_a_minimal_solver_passes_and_never_sees_a_step_go_back(wire_solver):
    with wire_solver() as solver:
        report = check(solver.address)
    assert offered_calls(report) == set()
    assert all(name in report for name in ("GetDeformation", "SaveSoil", "SetUp"))


@pytest.mark.parametrize(
    ("fault", "topic"),
    [
        ("sign", "normal force"),
        ("vertical", "frames"),
        ("index", "wheel ids"),
        ("nameless", "answers"),
    ],
)
def test_an_injected_fault_is_the_only_one_reported(wire_solver, fault, topic):
    with wire_solver(fault) as solver:
        check(solver.address, faults=[topic])


def test_noise_is_measured_and_is_no_fault(wire_solver):
    with wire_solver("noise") as solver:
        report = check(solver.address)
    # The line's label also says "noise", and is followed by the ripple.
    noise = float(re.search(r"ripple, noise.*?\bnoise\b[^%]*?([\d.]+)%", report)[1])
    assert noise == pytest.approx(2 / math.sqrt(3), rel=0.25)  # It is uniform, within 2%.


def test_a_drive_that_misses_passes_once_either_advice_is_followed():
    class StepDependent(rodasolo.Soil):
        """A damped spring that is 8% stiffer in a query of 1/60 s than in a very short one."""

        def contact(self, wheel):
            if wheel.sinkage <= 0:
                return None
            spring = 5000 * wheel.sinkage * (1 + wheel.query.dt / 0.2)
            load = max(0, spring - 100 * wheel.state.linear_velocity.z)
            slide = (wheel.rim_speed - wheel.hub_speed) * wheel.heading
            slide -= wheel.side_speed * wheel.side
            return load * (wheel.normal + 0.6 * slide / math.hypot(slide.norm(), 0.05))

    with rodasolo.SoilSolver(StepDependent) as solver:
        report = check(solver.address, faults=["drive"])
        substeps = re.search(r"--substeps (\d+)", report)[1]
        assert "ok drive" in check(solver.address, "--substeps", substeps)

    class Advised(StepDependent):
        max_dt = float(re.search(r"max_dt\D+(\d[\d.]*)", report)[1])

    with rodasolo.SoilSolver(Advised) as solver:
        assert "ok drive" in check(solver.address)


def test_a_hang_is_a_fault_that_no_fallback_hides(wire_solver, tmp_path):
    with wire_solver("hang") as solver:
        soil = f"{{remote: {{address: '{solver.address}', fallback: {{rigid: {{}}}}}}}}"
        check(soil_file(tmp_path, soil), "--timeout", "1", faults=["latency"])


def test_a_solver_that_dials_in_is_checked(tmp_path):
    binary = rodasolo.find_binary()
    command = [binary, "check-soil", "--listen", "127.0.0.1:0", "--name", "sand"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as checker:
        address = checker.stdout.readline().split()[-1]
        path = soil_file(tmp_path, "{bekker: {}}")
        command = [binary, "soil", path, "--connect", address, "--name", "sand"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as solver:
            report = checker.stdout.read()
            solver.terminate()
    assert checker.returncode == 0, report
    assert "RestoreSoil" in offered_calls(" ".join(report.split()))


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ([], "address"),
        (["absent.yaml"], "absent.yaml"),
        (["--name", "mud"], "--listen"),
        (["absent.yaml", "--radius", "0"], "--radius"),
        (["absent.yaml", "--tolerance", "nan"], "--tolerance"),
        (["absent.yaml", "--substeps", "0"], "--substeps"),
        (["absent.yaml", "--max-drive-time", "-1"], "--max-drive-time"),
        (["absent.yaml", "--at", "1,2"], "--at"),
    ],
)
def test_bad_input_is_named(arguments, expected_text):
    result = cli("check-soil", *arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert expected_text in result.stderr


def test_an_absent_solver_is_an_error_and_not_a_report():
    with held_port(listening=False) as address:
        result = cli("check-soil", address, "--connect-timeout", "0.1")
    assert (result.returncode, result.stdout) == (1, "")
    assert address in result.stderr
    assert "--connect-timeout" in result.stderr
