"""The calls to PyChrono whose names differ between its versions, each under one name.

Chrono 9 renamed most of its classes and methods, and the reference frame and the moving patch of
SCM were renamed after 9.0.1. Each name is looked up in the installed module, newest first.
"""

from collections.abc import Iterable
from typing import Any

from rodasolo import Quaternion, Vec3, v1

try:
    import pychrono.core as core
    import pychrono.vehicle as vehicle
except ImportError as error:
    raise ImportError(
        f"this needs PyChrono with its vehicle module ({error}); install it with: "
        "micromamba create -p build/chrono -c conda-forge pychrono=7.0.0 python=3.10 pip"
    ) from None

_DENSITY = 1000  # kg/m³; a fixed body makes no use of it.
_PROXY_FAMILY = 1  # A collision family. Rays are cast from family 0, so they still hit the proxies.


def find(owner: Any, *names: str) -> Any:
    """The first of these attributes that the installed version has."""
    for name in names:
        if hasattr(owner, name):
            return getattr(owner, name)
    raise AttributeError(f"this version of PyChrono has none of: {', '.join(names)}")


Vector = find(core, "ChVector3d", "ChVectorD")
Rotation = find(core, "ChQuaterniond", "ChQuaternionD")
_Frame = find(core, "ChCoordsysd", "ChCoordsysD")
_Material = find(core, "ChContactMaterialSMC", "ChMaterialSurfaceSMC")
_Terrain = find(vehicle, "SCMTerrain", "SCMDeformableTerrain")


def make_system() -> Any:
    """A system on one thread, so that its sums have one order and its results repeat."""
    system = core.ChSystemSMC()
    if hasattr(core.ChCollisionSystem, "Type_BULLET"):  # Since Chrono 9, there is none by default.
        system.SetCollisionSystemType(core.ChCollisionSystem.Type_BULLET)
    system.SetNumThreads(1, 1, 1)
    system.Add(core.ChBody())  # Chrono 7 crashes in a step if no body is free to move.
    return system


def make_terrain(system: Any, origin: Iterable[float], rotation: Quaternion) -> Any:
    """An SCM terrain with no visualisation mesh. Its grid lies in the XY plane of this frame."""
    terrain = _Terrain(system, False)
    find(terrain, "SetReferenceFrame", "SetPlane")(_Frame(Vector(*origin), Rotation(*rotation)))
    return terrain


def make_cylinder(radius: float, width: float) -> Any:
    """A body whose collision shape is a cylinder about its own Y axis."""
    axis = [core.ChAxis_Y] if hasattr(core, "ChAxis_Y") else []
    return core.ChBodyEasyCylinder(*axis, radius, width, _DENSITY, False, True, _Material())


def make_mesh(triangles: Iterable[Iterable[Iterable[float]]]) -> Any:
    """A body whose collision shape is a static triangle soup, which rays hit exactly."""
    body, soup = core.ChBody(), core.ChTriangleMeshSoup()
    for corners in triangles:
        find(soup, "AddTriangle", "addTriangle")(*(Vector(*corner) for corner in corners))
    mesh = _Material(), soup, True, False  # It is static, and not convex.
    if hasattr(core, "ChCollisionShapeTriangleMesh"):
        body.AddCollisionShape(core.ChCollisionShapeTriangleMesh(*mesh))
    else:
        body.GetCollisionModel().ClearModel()
        body.GetCollisionModel().AddTriangleMesh(*mesh)
        body.GetCollisionModel().BuildModel()
    find(body, "EnableCollision", "SetCollide")(True)
    return body


def add_proxy(system: Any, body: Any) -> None:
    """Adds a body that Chrono neither moves nor collides with other such bodies."""
    find(body, "SetFixed", "SetBodyFixed")(True)
    system.Add(body)
    model = body.GetCollisionModel()
    model.SetFamily(_PROXY_FAMILY)
    find(model, "DisallowCollisionsWith", "SetFamilyMaskNoCollisionWithFamily")(_PROXY_FAMILY)
    if system.GetChTime() > 0 and hasattr(system.GetCollisionSystem(), "BindItem"):
        system.GetCollisionSystem().BindItem(body)  # Since Chrono 9, only the first step does it.


def add_moving_patch(terrain: Any, body: Any, size: Iterable[float]) -> None:
    """Makes SCM cast rays only under a box of this size, which is centred on the body."""
    find(terrain, "AddActiveDomain", "AddMovingPatch")(body, Vector(0, 0, 0), Vector(*size))


def set_motion(body: Any, state: v1.WheelState | v1.BodyState, velocity: Vec3) -> None:
    """Gives a body a state's pose and angular velocity, and a velocity, in the world frame."""
    rotation = Quaternion.of(state.orientation)
    body.SetPos(Vector(*Vec3.of(state.position)))
    body.SetRot(Rotation(*(rotation if any(rotation) else Quaternion())))
    find(body, "SetPosDt", "SetPos_dt")(Vector(*velocity))
    find(body, "SetAngVelParent", "SetWvel_par")(Vector(*Vec3.of(state.angular_velocity)))


def contact_wrench(terrain: Any, body: Any) -> tuple[Vec3, Vec3]:
    """The soil's force on a body in the last step, and its torque about the body's centre."""
    if hasattr(terrain, "GetContactForceBody"):
        force, torque = Vector(0, 0, 0), Vector(0, 0, 0)
        terrain.GetContactForceBody(body, force, torque)
    else:
        wrench = terrain.GetContactForce(body)
        force, torque = wrench.force, wrench.moment
    return Vec3(force.x, force.y, force.z), Vec3(torque.x, torque.y, torque.z)
