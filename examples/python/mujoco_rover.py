"""Another engine takes the body side: a MuJoCo rover climbs slopes of the server's `bekker` soil.

Any engine with wheels on joints is coupled in the same way:

1. Turn off its own contact between the wheels and the ground.
2. Describe its rover to the server, once: masses, inertias, springs and the motors' rotors.
3. At each tick, send the chassis, the hubs and the torque that each motor is about to give.
4. Apply the wrenches that come back at the hubs, and take one step of semi-implicit Euler.

The server solves each tick on a mirror of the rover, so its wrenches are safe to apply as they are.
It needs MuJoCo: pip install mujoco
"""

import math
from typing import Any

import mujoco
import numpy as np

import rodasolo
from rodasolo import v1

HUBS = {"fl": (0.7, 0.45), "fr": (0.7, -0.45), "rl": (-0.7, 0.45), "rr": (-0.7, -0.45)}
WHEEL = """
<body name="{name}" pos="{x} {y} -0.2">
  <joint name="{name}_strut" type="slide" axis="0 0 1" range="0 0.12"
         stiffness="4000" damping="300"/>
  <joint name="{name}_spin" axis="0 1 0" armature="2"/>
  <geom name="{name}" type="cylinder" size="0.25 0.1" zaxis="0 1 0" mass="5"/>
</body>"""
MOTOR = '<velocity name="{name}" joint="{name}_spin" kv="60" forcerange="-100 100"/>'
MJCF = f"""
<mujoco>
  <option timestep="{1 / 60}" integrator="Euler"><flag contact="disable"/></option>
  <worldbody>
    <body name="chassis">
      <freejoint/>
      <geom type="box" size="0.7 0.3 0.1" mass="80"/>
      {"".join(WHEEL.format(name=name, x=x, y=y) for name, (x, y) in HUBS.items())}
    </body>
  </worldbody>
  <actuator>{"".join(MOTOR.format(name=name) for name in HUBS)}</actuator>
</mujoco>"""
SOIL = {"bekker": {"preset": "dry_sand"}}


def describe(model: Any) -> dict[str, Any]:
    """Describes MuJoCo's rover as a scenario's, from the model so that the two cannot differ."""
    wheels = []
    for name in HUBS:
        hub, strut = model.body(name), model.joint(f"{name}_strut")
        radius, half_width, _ = model.geom(name).size
        spring = {"stiffness": strut.stiffness[0], "damping": strut.damping[0]}
        wheel = {"name": name, "position": hub.pos, "radius": radius, "width": 2 * half_width}
        wheel["mass"], wheel["spin_inertia"] = hub.mass[0], inertia(hub)[1, 1]
        wheel["rotor_inertia"] = model.joint(f"{name}_spin").armature[0]
        wheels.append({**wheel, "suspension": {**spring, "travel": strut.range[1]}})
    chassis = model.body("chassis")
    body = {"mass": chassis.mass[0], "inertia": inertia(chassis).diagonal(), "collides": False}
    return {"chassis": body, "wheels": wheels}


def inertia(body: Any) -> Any:
    """A body's inertia tensor in its own axes. MuJoCo keeps it in principal ones."""
    axes = np.zeros((3, 3))
    mujoco.mju_quat2Mat(axes.ravel(), body.iquat)
    return axes @ np.diag(body.inertia) @ axes.T


def motion(model: Any, data: Any, name: str) -> v1.Motion:
    """A body's centre of mass, in the world frame. MuJoCo uses the same axes and units."""
    body, velocity = data.body(name), np.zeros(6)
    mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, body.id, velocity, 0)
    return rodasolo.motion(body.xipos, body.xquat, velocity[3:], velocity[:3])


def tick(model: Any, data: Any, body: rodasolo.Body) -> list[v1.WheelState]:
    """One step of MuJoCo on the server's soil. Returns the wheels as they were before it."""
    mujoco.mj_forward(model, data)  # Poses, velocities and motor torques, for the present state.
    wheels = []
    for name, shape in zip(HUBS, body.wheels, strict=True):
        hub = motion(model, data, name)
        wheels.append(
            v1.WheelState(
                id=shape.id,
                radius=shape.radius,
                width=shape.width,
                position=hub.position,
                orientation=hub.orientation,
                linear_velocity=hub.linear_velocity,
                angular_velocity=hub.angular_velocity,
                drive_torque=data.actuator(name).force[0],
            )
        )
    contacts = body.wheel_forces(model.opt.timestep, motion(model, data, "chassis"), wheels)
    for name, contact in zip(HUBS, contacts, strict=True):
        force, torque = contact.force, contact.torque  # In world axes, and about the hub.
        data.body(name).xfrc_applied = force.x, force.y, force.z, torque.x, torque.y, torque.z
    mujoco.mj_step(model, data)
    return wheels


def climb(server: rodasolo.Client, slope_deg: float, seconds: float = 12) -> float:
    """Drives straight up a slope, and returns the wheels' mean slip over the last third."""
    model = mujoco.MjModel.from_xml_string(MJCF)
    data = mujoco.MjData(model)
    pose = rodasolo.Quaternion.about((0, -math.radians(slope_deg), 0))
    data.qpos[:7] = *pose.rotate((0, 0, 0.45)), *pose  # The wheels just touch.
    scenario = {
        "rate": 1 / model.opt.timestep,
        "gravity": -model.opt.gravity[2],
        "terrain": {"plane": {"slope_deg": slope_deg}},
        "soil": SOIL,
        "rovers": [describe(model)],
    }
    slips = []
    # An engine that finds the ground by itself sends each wheel's `ground` instead.
    with server.open_body(scenario, probe_terrain=True) as body:
        while data.time < seconds:
            data.ctrl[:] = 2 * min(data.time, 1)  # rad/s.
            wheels = tick(model, data, body)
            if data.time > 2 / 3 * seconds:
                for wheel in wheels:
                    ground = wheel.ground.normal
                    ground.x, ground.y, ground.z = pose.rotate((0, 0, 1))
                    slips.append(rodasolo.Wheel(wheel).slip)
    return float(np.mean(slips))


if __name__ == "__main__":
    print("slope   slip")
    with rodasolo.launch() as server:
        for slope_deg in (0, 3, 6, 9):
            print(f"{slope_deg:4}°  {climb(server, slope_deg):.3f}")
