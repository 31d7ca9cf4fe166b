"""The package's own arithmetic: vectors, a wheel's axes and speeds, and terrain heights."""

import math

import mujoco
import numpy as np
import pytest
from pytest import approx

from rodasolo import Heightfield, InvalidInputError, Plane, Quaternion, Vec3, Wheel, motion, v1


def wheel(position=(0, 0, 0.09), turn=None, velocity=(0, 0, 0), spin=(0, 0, 0), **fields):
    hub = motion(position, turn, velocity, spin)
    fields = {"ground": {}, **{field.name: value for field, value in hub.ListFields()}, **fields}
    return Wheel(v1.WheelState(radius=0.1, width=0.08, **fields))


def test_vectors_do_arithmetic_where_tuples_would_concatenate():
    a, b = Vec3(1, 2, 3), Vec3(-4, 0.5, 2)
    assert (2 * a + b * 3 - a / 2) == approx(1.5 * np.array(a) + 3 * np.array(b))
    assert (1, 1, 1) + -a == (0, -1, -2)
    assert a.cross(b) == approx(np.cross(a, b))
    assert (a.dot(b), a.norm()) == approx((3, math.sqrt(14)))


def test_rotations_agree_with_mujocos():
    for first, second, vector in np.random.default_rng(1).normal(size=(20, 3, 3)):
        a, b, product, turned = np.empty(4), np.empty(4), np.empty(4), np.empty(3)
        mujoco.mju_axisAngle2Quat(a, first / np.linalg.norm(first), np.linalg.norm(first))
        mujoco.mju_axisAngle2Quat(b, second / np.linalg.norm(second), np.linalg.norm(second))
        mujoco.mju_mulQuat(product, a, b)
        mujoco.mju_rotVecQuat(turned, vector, product)
        ours = Quaternion.about(first) * Quaternion.about(second)
        assert ours == approx(product)
        assert ours.rotate(vector) == approx(turned)
        assert ours.inverse().rotate(turned) == approx(vector)


def test_a_vector_of_the_wrong_length_is_named():
    with pytest.raises(InvalidInputError, match="position"):
        motion(position=(1, 2))


@pytest.mark.parametrize(
    ("rim", "hub", "slip"),
    [(0, 0, 0), (0.1, 0.08, 0.2), (0, 1, -1), (1, 0, 1), (-0.1, -0.08, -0.2)],
)
def test_slip_is_the_speed_difference_over_the_larger_speed(rim, hub, slip):
    assert wheel(velocity=(hub, 0, 0), spin=(0, rim / 0.1, 0)).slip == approx(slip)


def test_speeds_are_at_the_grousers_tips_and_relative_to_the_ground():
    moving = wheel(
        velocity=(3, 0.5, -0.25),
        spin=(0, 10, 0),
        grousers={"count": 12, "height": 0.025},
        ground={"velocity": {"x": 2, "y": 0.25}},
    )
    speeds = moving.hub_speed, moving.rim_speed, moving.side_speed, moving.sink_speed
    assert speeds == approx((1, 1.25, 0.25, 0.25))


def test_axes_follow_the_axle_and_the_ground_whatever_the_spin_angle():
    normal = Vec3(0, -0.6, 0.8)
    turn = Quaternion.about((0, 0, math.pi / 2)) * Quaternion.about((0, 2.0, 0))
    climbing = wheel(0.07 * normal, turn, ground={"normal": normal._asdict()})
    assert climbing.heading == approx((0, 0.8, 0.6))
    assert climbing.side == approx((-1, 0, 0))
    assert climbing.sinkage == approx(0.03)


def test_sinkage_is_the_gap_or_else_the_depth_of_the_rims_middle_circle():
    assert wheel(ground={"gap": 0.002}).sinkage == -0.002
    assert wheel(turn=Quaternion.about((0.3, 0, 0))).sinkage == approx(0.1 * math.cos(0.3) - 0.09)
    assert wheel(ground=None).sinkage == -math.inf


def test_a_wheel_that_lies_flat_still_has_unit_axes():
    flat = wheel(turn=Quaternion.about((math.pi / 2, 0, 0)))
    assert flat.heading.cross(flat.side) == approx((0, 0, 1))


def test_a_cell_is_split_from_its_low_corner_to_its_high_one():
    field = Heightfield(np.array([[0.0, 1], [2, 7]]), x=np.array([10.0, 12]), y=np.array([0.0, 1]))
    heights = field.height([11, 11.5, 10.5, 12, 12.1], [0.5, 0.25, 0.75, 1, 0])
    assert heights == approx([3.5, 0.75 + 0.25 * 6, 1.5 + 0.25 * 5, 7, math.nan], nan_ok=True)


def test_a_plane_rises_against_its_normal():
    assert Plane(Vec3(1, 0, 2), Vec3(-0.6, 0, 0.8)).height(5, 9) == approx(5)
