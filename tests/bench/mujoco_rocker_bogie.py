"""The baseline: in MuJoCo, a 100 kg six-wheel rocker-bogie with a differential circles on hills.

U, the unit of the step benchmarks, is its step with cylinder wheels at 60 Hz, on MuJoCo 3.12.
"""

import math
import time

import mujoco
import numpy as np

RADIUS, WIDTH, TRACK, BASE = 0.25, 0.2, 0.6, 0.6  # m; the last two from the centre to a wheel.
SPEED, TURN_RADIUS = 1.0, 4.0  # m/s, m.
SAMPLES, CELL = 256, 0.25
HALF = (SAMPLES - 1) * CELL / 2
SIDES = {"l": TRACK, "r": -TRACK}
AXLES = {"f": BASE, "m": 0, "b": -BASE}
WHEELS = [(side + axle, x, y) for side, y in SIDES.items() for axle, x in AXLES.items()]


def hills(crowding=1):
    """Heights in m, row by row along +y, on a grid that is centred on the origin."""
    axis = crowding * np.linspace(-HALF, HALF, SAMPLES)
    return 0.1 * np.sin(0.5 * axis[None, :]) * np.cos(0.4 * axis[:, None])


def wheel_xml(name, position, shape):
    size = f"{RADIUS} {WIDTH / 2}" if shape == "cylinder" else f"{RADIUS}"
    steer = "" if name[1] == "m" else f'<joint name="steer_{name}" axis="0 0 1" armature="0.5"/>'
    return f"""
    <body pos="{position}">{steer}<inertial pos="0 0 0" mass="1" diaginertia=".01 .01 .01"/>
      <body name="{name}"><joint name="hub_{name}" axis="0 1 0" armature="0.5"/>
        <inertial pos="0 0 0" mass="4" diaginertia=".076 .125 .076"/>
        <geom type="{shape}" size="{size}" zaxis="0 1 0" contype="1"/></body></body>"""


def side_xml(side, shape):
    return f"""
    <body pos="0 {SIDES[side]} 0"><joint name="rocker_{side}" axis="0 1 0" damping="1"/>
      <inertial pos="0.1 0 -0.1" mass="3" diaginertia=".04 .25 .22"/>
      {wheel_xml(side + "f", f"{BASE} 0 -0.3", shape)}
      <body pos="{-BASE / 2} 0 -0.15">
        <joint name="bogie_{side}" axis="0 1 0" damping="1" range="-0.7 0.7"/>
        <inertial pos="0 0 -0.05" mass="2" diaginertia=".02 .07 .06"/>
        {wheel_xml(side + "m", f"{BASE / 2} 0 -0.15", shape)}
        {wheel_xml(side + "b", f"{-BASE / 2} 0 -0.15", shape)}</body></body>"""


def drivetrain_xml(servo_gain=20):
    motors = "".join(
        f'<velocity name="hub_{name}" joint="hub_{name}" kv="{servo_gain}" forcerange="-40 40"/>'
        for name, _, _ in WHEELS
    )
    motors += "".join(
        f'<position name="steer_{name}" joint="steer_{name}" kp="1000" kv="50"/>'
        for name, x, _ in WHEELS
        if x
    )
    return f"""
    <equality><joint joint1="rocker_l" joint2="rocker_r" polycoef="0 -1 0 0 0"/></equality>
    <actuator>{motors}</actuator>"""


def model_xml(shape, dt, cone, servo_gain):
    return f"""
    <mujoco><compiler angle="radian"/>
      <option timestep="{dt}" integrator="implicitfast" cone="{cone}"/>
      <default><geom contype="0" conaffinity="0" friction="0.8"/></default>
      <asset><hfield name="hills" nrow="{SAMPLES}" ncol="{SAMPLES}" size="{HALF} {HALF} 0.2 0.5"/>
      </asset>
      <worldbody><geom type="hfield" hfield="hills" pos="0 0 -0.1" conaffinity="1"/>
        <body name="chassis" pos="0 0 0.6"><freejoint/>
          <geom type="box" size="0.6 0.4 0.15" mass="60"/>
          {side_xml("l", shape)}{side_xml("r", shape)}</body></worldbody>
      {drivetrain_xml(servo_gain)}</mujoco>"""


def build(shape="cylinder", dt=1 / 60, cone="pyramidal", servo_gain=20, crowding=1):
    """The model and its data, steered about a centre level with the middle axle, and braked."""
    model = mujoco.MjModel.from_xml_string(model_xml(shape, dt, cone, servo_gain))
    model.hfield_data[:] = ((hills(crowding) + 0.1) / 0.2).ravel()
    data = mujoco.MjData(model)
    for name, x, y in WHEELS:
        if x:
            data.actuator("steer_" + name).ctrl = math.atan2(x, TURN_RADIUS - y)
    return model, data


def drive(data, speed=SPEED):
    for name, x, y in WHEELS:
        distance = math.hypot(x, TURN_RADIUS - y)
        data.actuator("hub_" + name).ctrl = speed * distance / TURN_RADIUS / RADIUS


def step_cost(seconds=20):
    """U, in seconds of this thread's CPU time. Only mj_step is timed, in batches called from C."""
    model, data = build()
    drive(data)
    mujoco.mj_step(model, data, nstep=120)
    steps = round(60 * seconds)
    start = time.thread_time()
    mujoco.mj_step(model, data, nstep=steps)
    return (time.thread_time() - start) / steps
