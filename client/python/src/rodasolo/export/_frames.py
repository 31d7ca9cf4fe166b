"""The tree of frames: the world, each rover's chassis, its links and wheels, and moving bodies."""

from __future__ import annotations

from foxglove_schemas_protobuf.FrameTransforms_pb2 import FrameTransforms
from foxglove_schemas_protobuf.Pose_pb2 import Pose
from foxglove_schemas_protobuf.Quaternion_pb2 import Quaternion as Rotation
from foxglove_schemas_protobuf.Vector3_pb2 import Vector3
from google.protobuf.timestamp_pb2 import Timestamp

from rodasolo import v1
from rodasolo._client.recording_file import Moment, RecordingFile
from rodasolo._geometry import Quaternion, Vec3

WORLD = "world"


def to_timestamp(time: float) -> Timestamp:
    """Converts seconds since the start of the run."""
    seconds, nanos = divmod(round(time * 1e9), 10**9)
    return Timestamp(seconds=seconds, nanos=nanos)


def pose(position: Vec3, rotation: Quaternion | None = None) -> Pose:
    """Converts a pose to Foxglove's message."""
    w, x, y, z = rotation or Quaternion()
    return Pose(position=vector(position), orientation=Rotation(w=w, x=x, y=y, z=z))


def vector(value: Vec3) -> Vector3:
    """Converts a vector to Foxglove's message."""
    return Vector3(x=value.x, y=value.y, z=value.z)


def link_frame(rover: v1.Rover, link: str = "") -> str:
    """Names a link's frame, at its joint, or the chassis's frame, at its center of mass."""
    return f"{rover.name}/links/{link}" if link else f"{rover.name}/chassis"


def link_origin(rover: v1.Rover, link: str = "") -> Vec3:
    """Returns the origin of that frame, in the coordinates of the rover's description."""
    joints = (each.position for each in rover.links if each.name == link)
    return Vec3.of(next(joints, rover.chassis.center_of_mass))


def wheel_frame(rover: v1.Rover, wheel: str) -> str:
    """Names a wheel's frame, which is at its hub and spins with it about Y."""
    return f"{rover.name}/wheels/{wheel}"


def body_frame(index: int, body: v1.SavedBody) -> str:
    """Names a moving body's own frame, or the world frame for a static body."""
    moves = any((*Vec3.of(body.motion.linear_velocity), *Vec3.of(body.motion.angular_velocity)))
    return f"bodies/{index}" if moves or body.HasField("mass") else WORLD


def transforms(source: RecordingFile, moment: Moment) -> FrameTransforms:
    """Returns every frame's pose relative to its parent."""
    message, time = FrameTransforms(), to_timestamp(moment.time)

    def add(parent: str, child: str, position: Vec3, rotation: Quaternion) -> None:
        transform = pose(position, rotation)
        message.transforms.add(
            timestamp=time,
            parent_frame_id=parent,
            child_frame_id=child,
            translation=transform.position,
            rotation=transform.orientation,
        )

    for rover, state in zip(source.scenario.rovers, moment.state.rovers, strict=True):
        at, rotation = Vec3.of(state.chassis.position), Quaternion.of(state.chassis.orientation)
        chassis, to_chassis = link_frame(rover), rotation.inverse()
        add(WORLD, chassis, at, rotation)
        for link, joint in zip(rover.links, state.joints, strict=True):
            slides = link.joint == v1.JOINT_KIND_PRISMATIC
            default_axis = Vec3(0, 0, 1) if slides else Vec3(0, 1, 0)
            axis = Vec3.of(link.axis) if link.HasField("axis") else default_axis
            move = axis * (joint.position / axis.norm())
            origin = Vec3.of(link.position) - link_origin(rover, link.parent)
            transform = (
                (origin + move, Quaternion()) if slides else (origin, Quaternion.about(move))
            )
            add(link_frame(rover, link.parent), link_frame(rover, link.name), *transform)
        for wheel in state.wheels:
            hub = to_chassis.rotate(Vec3.of(wheel.hub.position) - at)
            spin = to_chassis * Quaternion.of(wheel.hub.orientation)
            add(chassis, wheel_frame(rover, wheel.name), hub, spin)
    loose = (each.motion for each in moment.state.bodies)
    for index, body in enumerate(source.bodies):
        frame = body_frame(index, body)
        if body.HasField("mass"):
            now = next(loose, body.motion)
            add(WORLD, frame, Vec3.of(now.position), Quaternion.of(now.orientation))
        elif frame != WORLD:
            start, seconds = body.motion, moment.state.time
            at = Vec3.of(start.position) + seconds * Vec3.of(start.linear_velocity)
            rotation = Quaternion.about(seconds * Vec3.of(start.angular_velocity))
            add(WORLD, frame, at, rotation * Quaternion.of(start.orientation))
    return message
