"""The default soil, against an independent implementation and against measurements."""

import numpy as np
import pytest
from fit_soil import CONSTANTS, Fitter, scale_of, wheel_cases
from measured_sets import ROVERS, WHEELS
from steady_wheel import steady
from support import shared_file
from validation import predict_calibrated, predict_rover, predict_wheel, rms

SAND = {"soil": {"bekker": {}}}


@pytest.fixture(scope="module")
def data():
    return shared_file("wheel-tests").parent


def mean_error(data, predict, kind, reading):
    errors = []
    for measured in WHEELS:
        table = measured.read(data).get(kind, {})
        if reading in table and (reading != "sinkage" or measured.bearing_published):
            model = predict(measured, table)[reading]
            errors.append(rms((model - table[reading]) / scale_of(reading, measured, table)))
    return np.mean(errors)


@pytest.mark.parametrize("measured", WHEELS[::2], ids=lambda measured: measured.name)
def test_the_rig_settles_at_the_equations_steady_state(measured):
    constants = {name: start for name, (start, _) in CONSTANTS.items()}
    table = {
        "slip": np.array([-0.6, 0, 0.3, 0.8, 0.2]),
        "slip_angle_deg": np.array([0, 0, 0, 0, 25.0]),
        "load": np.full(5, 20000 * measured.wheel["width"] * measured.wheel["radius"] ** 2),
    }
    found = predict_wheel(measured, measured.soil | constants, table)
    expected = steady(wheel_cases(measured, measured.soil, table), constants)
    for reading in ("sinkage", "drawbar", "torque", "side_force"):
        error = (found[reading] - expected[reading]) / scale_of(reading, measured, table)
        assert np.max(abs(error)) < 1e-3, reading


def test_the_defaults_are_the_fit_to_the_measured_sets(data):
    constants = Fitter(data).without()
    for measured in (WHEELS[1], WHEELS[4]):
        table = {"slip": np.array([-0.6, 0.2, 0.8]), "slip_angle_deg": np.zeros(3)}
        table["load"] = np.full(3, 25.0)
        default = predict_wheel(measured, measured.soil, table)["drawbar"]
        fitted = predict_wheel(measured, measured.soil | constants, table)["drawbar"]
        assert default == pytest.approx(fitted, abs=0.003 * 25)


@pytest.mark.parametrize(
    ("kind", "reading", "max_error"),
    [("driving", "drawbar", 0.07), ("skid", "drawbar", 0.12), ("driving", "sinkage", 0.08)],
)
def test_it_predicts_the_measured_wheels(data, kind, reading, max_error):
    assert (
        mean_error(data, lambda m, rows: predict_wheel(m, m.soil, rows), kind, reading) < max_error
    )


@pytest.mark.parametrize(("reading", "max_error"), [("drawbar", 0.04), ("sinkage", 0.03)])
def test_a_calibration_predicts_the_slips_that_it_was_not_shown(data, reading, max_error):
    assert mean_error(data, predict_calibrated, "driving", reading) < max_error


def test_it_predicts_the_measured_rovers(data):
    errors = [rms(predict_rover(m, m.soil, m.read(data)) - m.read(data)["slip"]) for m in ROVERS]
    assert np.mean(errors) < 0.2


def test_a_pit_shows_under_its_wheel_and_stays_when_the_wheel_has_left(server):
    spins = {"fl": 5, "fr": 5, "rl": -5, "rr": -5}
    rover = {"every_wheel": {"grousers": {"count": 20, "height": 0.01}}, "preset": "cart"}
    with server.create(SAND | {"rovers": [rover]}) as simulation:
        wheels = [{"name": name, "wheel_speed": spin} for name, spin in spins.items()]
        simulation.step(120, wheels=wheels)
        rear = simulation.step(30, brake=1).rovers[0].wheels[2]
        x, y = rear.hub.position.x, rear.hub.position.y
        assert rear.sinkage > 0.03
        assert -simulation.deformation().offset(x, y) == pytest.approx(rear.sinkage, rel=0.1)

        assert simulation.step(600, speed=0.2).rovers[0].wheels[2].hub.position.x > x + 0.3
        rut = -simulation.deformation().offset(x + 0.2, y)
        assert -simulation.deformation().offset(x - 0.02, y) > 1.3 * rut > 0
