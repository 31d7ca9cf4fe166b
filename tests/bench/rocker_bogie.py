"""The rover and the hills of mujoco_rocker_bogie.py, as a Rodasolo scenario."""

import mujoco_rocker_bogie as baseline
import numpy as np


def link(name, pivot, parts, **fields):
    """A link of several parts, each (mass, centre, principal inertias), in the chassis frame."""
    mass = sum(part[0] for part in parts)
    centre = sum(part[0] * np.array(part[1]) for part in parts) / mass
    tensor = np.zeros((3, 3))
    for part_mass, position, inertia in parts:
        arm = position - centre
        tensor += np.diag(inertia) + part_mass * (arm @ arm * np.eye(3) - np.outer(arm, arm))
    inertia = [*np.diag(tensor), tensor[0, 1], tensor[0, 2], tensor[1, 2]]
    shape = {"position": pivot, "mass": mass, "center_of_mass": centre, "inertia": inertia}
    return {"name": name, "damping": 1, **shape, **fields}


def rover(probe):
    """The baseline's model. Each 1 kg carrier only turns in place, so it joins its link."""
    links = []
    for side, y in baseline.SIDES.items():
        front, middle, back = ((1, (x, y, -0.3), [0.01] * 3) for x in baseline.AXLES.values())
        rocker = (3, (0.1, y, -0.1), [0.04, 0.25, 0.22])
        bogie = (2, (-0.3, y, -0.2), [0.02, 0.07, 0.06])
        stops = {"parent": f"rocker_{side}", "lower": -0.7, "upper": 0.7}
        links.append(link(f"rocker_{side}", (0, y, 0), [rocker, front]))
        links.append(link(f"bogie_{side}", (-0.3, y, -0.15), [bogie, middle, back], **stops))
    wheels = [
        {
            "name": name,
            "parent": f"{'rocker' if x > 0 else 'bogie'}_{name[0]}",
            "position": (x, y, -0.3),
            **({"steering": {"max_angle_deg": 90}} if x else {}),
        }
        for name, x, y in baseline.WHEELS
    ]
    every = {
        "radius": baseline.RADIUS,
        "width": baseline.WIDTH,
        "mass": 4,
        "max_torque": 40,
        "probe": probe,
    }
    return {
        "chassis": {"mass": 60, "size": (1.2, 0.8, 0.3), "collides": False},
        "links": links,
        "wheels": wheels,
        "every_wheel": {**every, "spin_inertia": 0.125, "rotor_inertia": 0.5},
        "couplings": [{"link": "rocker_l", "follows": "rocker_r", "ratio": -1}],
    }


def scenario(folder, crowding=1, probe="cylinder"):
    """The scenario. Its heightfield is written into the folder."""
    size = f"ncols {baseline.SAMPLES}\nnrows {baseline.SAMPLES}\ncellsize {baseline.CELL}"
    header = f"{size}\nxllcorner 0\nyllcorner 0"
    np.savetxt(
        folder / "hills.asc", baseline.hills(crowding)[::-1], "%.9f", header=header, comments=""
    )
    return {
        "terrain": {"heightfield": {"file": folder / "hills.asc"}},
        "soil": {"rigid": {"friction": 0.8}},
        "rovers": [rover(probe)],
    }
