"""Client and soil-solver library for the Rodasolo rover co-simulation server.

One frame throughout: right-handed, Z up, X forward, Y left, in SI units. States and other replies
are protobuf messages from `rodasolo.v1`.
"""

from rodasolo import v1
from rodasolo._client.batch import Batch, BatchError
from rodasolo._client.body import Body, ray_hit
from rodasolo._client.client import Client, Server, connect, launch
from rodasolo._client.deformation import Deformation
from rodasolo._client.impulses import Impulses, impulses
from rodasolo._client.process import Process, find_binary
from rodasolo._client.recording import Recording
from rodasolo._client.recording_file import Moment, RecordingFile
from rodasolo._client.scene import Scene
from rodasolo._client.simulation import Simulation
from rodasolo._client.snapshot import Snapshot
from rodasolo._client.upload import Upload
from rodasolo._errors import (
    AccessError,
    ConflictError,
    InvalidInputError,
    LaunchError,
    LimitError,
    NotFoundError,
    RodasoloError,
    StepError,
    UnavailableError,
)
from rodasolo._geometry import Quaternion, Vec3, motion
from rodasolo._patches import Particles, Patch
from rodasolo._shapes import Geometry, Mesh
from rodasolo._solver.collider import Collider
from rodasolo._solver.contact_surface import ContactSurface
from rodasolo._solver.soil import Soil
from rodasolo._solver.solver import SoilSolver, serve_soil
from rodasolo._solver.wheel import Contact, Wheel
from rodasolo._terrain import Heightfield, Plane

__all__ = [
    "AccessError",
    "Batch",
    "BatchError",
    "Body",
    "Client",
    "Collider",
    "ConflictError",
    "Contact",
    "ContactSurface",
    "Deformation",
    "Geometry",
    "Heightfield",
    "Impulses",
    "InvalidInputError",
    "LaunchError",
    "LimitError",
    "Mesh",
    "Moment",
    "NotFoundError",
    "Particles",
    "Patch",
    "Plane",
    "Process",
    "Quaternion",
    "Recording",
    "RecordingFile",
    "RodasoloError",
    "Scene",
    "Server",
    "Simulation",
    "Snapshot",
    "Soil",
    "SoilSolver",
    "StepError",
    "UnavailableError",
    "Upload",
    "Vec3",
    "Wheel",
    "connect",
    "find_binary",
    "impulses",
    "launch",
    "motion",
    "ray_hit",
    "serve_soil",
    "v1",
]

# Tracebacks and pickles then use a class's public name, whichever private module defines it.
for _name in __all__:
    if isinstance(_member := globals()[_name], type):
        _member.__module__ = __name__
