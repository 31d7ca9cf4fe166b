"""One rocker-bogie circles the same hills in MuJoCo and in Rodasolo.

Our contacts and servos are rigid. MuJoCo's are soft, and with the benchmark's settings they cost it
a few percent of its distance. So the reference is MuJoCo near the rigid limit: 2 ms steps, an
elliptic friction cone, servos 100 times stiffer and contacts 25 times. At 60 Hz we must be nearer
to that than MuJoCo is at 60 Hz, within 1% of the distance driven, and within a quarter of the
joints' own swing, most of which is the same lag along the path.
"""

import mujoco
import mujoco_rocker_bogie as peer
import numpy as np
import pytest
from rocker_bogie import scenario

from rodasolo import Vec3

SAMPLES, PERIOD = 260, 0.1  # One circle.
NEARLY_RIGID = {"dt": 0.002, "cone": "elliptic", "servo_gain": 2000, "contact_time": 0.004}
JOINTS = ["rocker_l", "rocker_r", "bogie_l", "bogie_r"]


def speed(sample):
    return peer.SPEED * min(1, (sample + 1) / 10)


def in_mujoco(contact_time=0.02, **settings):
    model, data = peer.build(**settings)
    model.geom_solref[:, 0] = contact_time
    mujoco.mj_step(model, data, nstep=round(2 / model.opt.timestep))
    rows = []
    for sample in range(SAMPLES):
        peer.drive(data, speed(sample))
        mujoco.mj_step(model, data, nstep=round(PERIOD / model.opt.timestep))
        rows.append([*data.qpos[:3], *(data.joint(name).qpos[0] for name in JOINTS)])
    return np.array(rows)


def in_rodasolo(server, folder, crowding, probe):
    simulation = server.create(scenario(folder, crowding, probe))
    simulation.set_state(position=(0, 0, 0.6), orientation=(1, 0, 0, 0))
    simulation.step(120, speed=1e-4, yaw_rate=1e-4 / peer.TURN_RADIUS)
    rows = []
    for sample in range(SAMPLES):
        now = speed(sample)
        state = simulation.step(6, speed=now, yaw_rate=now / peer.TURN_RADIUS).rovers[0]
        angles = {joint.name: joint.position for joint in state.joints}
        rows.append([*Vec3.of(state.chassis.position), *(angles[name] for name in JOINTS)])
    return np.array(rows)


def gaps(run, reference):
    """The greatest distance between the chassis, in m, and the worst joint's RMS, in degrees."""
    error = run - reference
    path = np.linalg.norm(error[:, :3], axis=1).max()
    return np.array([path, np.degrees(np.sqrt((error[:, 3:] ** 2).mean(axis=0)).max())])


# On the baseline's hills the joints swing by half a degree; three times as crowded, by five.
@pytest.mark.parametrize("crowding", [1, 3])
@pytest.mark.parametrize("shape", ["cylinder", "sphere"])
def test_a_rocker_bogie_follows_mujocos_path_and_joint_angles(server, tmp_path, shape, crowding):
    reference = in_mujoco(shape=shape, crowding=crowding, **NEARLY_RIGID)
    own_path, own_angle = gaps(in_mujoco(shape=shape, crowding=crowding), reference)
    path, angle = gaps(in_rodasolo(server, tmp_path, crowding, shape), reference)
    swing = np.degrees(reference[:, 3:].std(axis=0).max())
    print(f"ours: {path:.3f} m, {angle:.3f}°; the baseline: {own_path:.3f} m, {own_angle:.3f}°")
    assert path < min(own_path, 0.01 * SAMPLES * PERIOD * peer.SPEED)
    assert angle < min(own_angle, swing / 4)
