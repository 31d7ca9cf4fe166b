"""The baseline for touching bodies: in MuJoCo, loose boxes and spheres on a plane, at 60 Hz.

The rocker-bogie of mujoco_rocker_bogie.py may drive straight through them, with a blade or not.
"""

import time

import mujoco
import mujoco_rocker_bogie as baseline
import numpy as np

BLADE = {"box": (0.04, 1.4, 0.3), "position": (1.0, 0, -0.38), "friction": 0.8}


def blade_xml():
    half_size = " ".join(str(side / 2) for side in BLADE["box"])
    position = " ".join(map(str, BLADE["position"]))
    return f'<geom type="box" size="{half_size}" pos="{position}" mass="0" contype="1"/>'


def rover_xml(has_blade):
    return f"""
    <body name="chassis" pos="0 0 0.55"><freejoint/>
      <geom type="box" size="0.6 0.4 0.15" mass="60"/>
      {blade_xml() if has_blade else ""}
      {baseline.side_xml("l", "cylinder")}{baseline.side_xml("r", "cylinder")}</body>"""


def model_xml(bodies, has_rover, has_blade, sleeps):
    loose = "".join(
        f'<body pos="{body["pos"]}" quat="{body["quat"]}"><freejoint/><geom type="{body["type"]}" '
        f'size="{body["size"]}" mass="{body["mass"]}" contype="1" conaffinity="1"/></body>'
        for body in bodies
    )
    return f"""
    <mujoco><compiler angle="radian"/><size memory="256M"/>
      <option timestep="{1 / 60}" integrator="implicitfast">
        <flag sleep="{"enable" if sleeps else "disable"}"/></option>
      <default><geom contype="0" conaffinity="0" friction="0.8"/></default>
      <worldbody><geom type="plane" size="0 0 1" conaffinity="1"/>
        {loose}{rover_xml(has_blade) if has_rover else ""}</worldbody>
      {baseline.drivetrain_xml() if has_rover else ""}</mujoco>"""


def run(bodies, steps, has_rover, has_blade, sleeps):
    """The counters of contact_bench.cc, for the bodies in its label."""
    model = mujoco.MjModel.from_xml_string(model_xml(bodies, has_rover, has_blade, sleeps))
    data = mujoco.MjData(model)
    for name, _, _ in baseline.WHEELS if has_rover else []:
        data.actuator("hub_" + name).ctrl = baseline.SPEED / baseline.RADIUS
    positions = data.qpos[: 7 * len(bodies)].reshape(-1, 7)[:, :3]
    starts = positions.copy()
    micros = []
    for _ in range(steps):
        start = time.thread_time()
        mujoco.mj_step(model, data)
        micros.append(1e6 * (time.thread_time() - start))
    if data.warning.number.any():
        raise RuntimeError("MuJoCo's run was unstable, or ran out of memory")
    return {
        "mean_us": np.mean(micros),
        "p99_us": np.percentile(micros, 99),
        "worst_us": max(micros),
        "moved": np.count_nonzero(np.linalg.norm(positions - starts, axis=1) > 0.05),
        "x": data.body("chassis").xpos[0] if has_rover else 0,
    }
