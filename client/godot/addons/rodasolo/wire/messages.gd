# Generated from proto/rodasolo/v1 by scripts/godot_messages.py. Do not edit.
extends RefCounted

enum { DOUBLE, VECTOR3, MESSAGE, QUATERNION, INT, BOOL, STRING, BYTES, ENUM, VECTOR2, FLOAT }
# A PLAIN field that is absent reads as zero. An OPTIONAL one is left out of the dictionary.
# A MAP is a dictionary, and on the wire a list of its key and value messages.
enum { PLAIN, OPTIONAL, REPEATED, MAP }

# Protobuf's wire type for each kind.
const WIRE_TYPES: Array[int] = [1, 2, 2, 2, 0, 0, 2, 2, 0, 2, 5]

# Name: [path, request, response].
const METHODS: Dictionary = {
	&"CreateSimulation": ["/rodasolo.v1.SimulationService/CreateSimulation", &"CreateSimulationRequest", &"CreateSimulationResponse"],
	&"ListSimulations": ["/rodasolo.v1.SimulationService/ListSimulations", &"ListSimulationsRequest", &"ListSimulationsResponse"],
	&"DeleteSimulation": ["/rodasolo.v1.SimulationService/DeleteSimulation", &"DeleteSimulationRequest", &"DeleteSimulationResponse"],
	&"Step": ["/rodasolo.v1.SimulationService/Step", &"StepRequest", &"StepResponse"],
	&"GetState": ["/rodasolo.v1.SimulationService/GetState", &"GetStateRequest", &"GetStateResponse"],
	&"SetState": ["/rodasolo.v1.SimulationService/SetState", &"SetStateRequest", &"SetStateResponse"],
	&"Reset": ["/rodasolo.v1.SimulationService/Reset", &"ResetRequest", &"ResetResponse"],
	&"SetSoil": ["/rodasolo.v1.SimulationService/SetSoil", &"SetSoilRequest", &"SetSoilResponse"],
	&"SendCommands": ["/rodasolo.v1.SimulationService/SendCommands", &"SendCommandsRequest", &"SendCommandsResponse"],
	&"SetPacing": ["/rodasolo.v1.SimulationService/SetPacing", &"SetPacingRequest", &"SetPacingResponse"],
	&"Watch": ["/rodasolo.v1.SimulationService/Watch", &"WatchRequest", &"WatchResponse"],
	&"GetTerrain": ["/rodasolo.v1.SimulationService/GetTerrain", &"GetTerrainRequest", &"GetTerrainResponse"],
	&"GetScene": ["/rodasolo.v1.SimulationService/GetScene", &"GetSceneRequest", &"GetSceneResponse"],
	&"TakeSnapshot": ["/rodasolo.v1.SimulationService/TakeSnapshot", &"TakeSnapshotRequest", &"TakeSnapshotResponse"],
	&"RestoreSnapshot": ["/rodasolo.v1.SimulationService/RestoreSnapshot", &"RestoreSnapshotRequest", &"RestoreSnapshotResponse"],
	&"ListSnapshots": ["/rodasolo.v1.SimulationService/ListSnapshots", &"ListSnapshotsRequest", &"ListSnapshotsResponse"],
	&"DeleteSnapshot": ["/rodasolo.v1.SimulationService/DeleteSnapshot", &"DeleteSnapshotRequest", &"DeleteSnapshotResponse"],
	&"DownloadSnapshot": ["/rodasolo.v1.SimulationService/DownloadSnapshot", &"DownloadSnapshotRequest", &"DownloadSnapshotResponse"],
	&"UploadSnapshot": ["/rodasolo.v1.SimulationService/UploadSnapshot", &"UploadSnapshotRequest", &"UploadSnapshotResponse"],
	&"Record": ["/rodasolo.v1.SimulationService/Record", &"RecordRequest", &"RecordResponse"],
	&"StopRecording": ["/rodasolo.v1.SimulationService/StopRecording", &"StopRecordingRequest", &"StopRecordingResponse"],
	&"UploadFiles": ["/rodasolo.v1.SimulationService/UploadFiles", &"UploadFilesRequest", &"UploadFilesResponse"],
	&"DeleteUpload": ["/rodasolo.v1.SimulationService/DeleteUpload", &"DeleteUploadRequest", &"DeleteUploadResponse"],
	&"QueryWheelContact": ["/rodasolo.v1.WheelContactService/QueryWheelContact", &"QueryWheelContactRequest", &"QueryWheelContactResponse"],
	&"StreamWheelContact": ["/rodasolo.v1.WheelContactService/StreamWheelContact", &"StreamWheelContactRequest", &"StreamWheelContactResponse"],
	&"SetUp": ["/rodasolo.v1.WheelContactService/SetUp", &"SetUpRequest", &"SetUpResponse"],
	&"TearDown": ["/rodasolo.v1.WheelContactService/TearDown", &"TearDownRequest", &"TearDownResponse"],
	&"SaveSoil": ["/rodasolo.v1.WheelContactService/SaveSoil", &"SaveSoilRequest", &"SaveSoilResponse"],
	&"RestoreSoil": ["/rodasolo.v1.WheelContactService/RestoreSoil", &"RestoreSoilRequest", &"RestoreSoilResponse"],
	&"GetDeformation": ["/rodasolo.v1.WheelContactService/GetDeformation", &"GetDeformationRequest", &"GetDeformationResponse"],
	&"AttachSolver": ["/rodasolo.v1.WheelContactService/AttachSolver", &"AttachSolverRequest", &"AttachSolverResponse"],
	&"OpenBody": ["/rodasolo.v1.WheelContactService/OpenBody", &"OpenBodyRequest", &"OpenBodyResponse"],
	&"QueryChassisForces": ["/rodasolo.v1.WheelContactService/QueryChassisForces", &"QueryChassisForcesRequest", &"QueryChassisForcesResponse"],
}

# The field numbers of each message.
enum AdaptiveSoil { SLIP = 1, SINKAGE = 2, BEKKER = 3 }
enum AntiRollBar { WHEELS = 1, STIFFNESS = 2 }
enum AttachSolverRequest { CALL = 1, MORE = 2, HELLO = 3, ERROR = 4, QUERY = 5, SET_UP = 6, TEAR_DOWN = 7, SAVE_SOIL = 8, RESTORE_SOIL = 9, GET_DEFORMATION = 10 }
enum AttachSolverResponse { CALL = 1, MORE = 2, WELCOME = 3, QUERY = 5, SET_UP = 6, TEAR_DOWN = 7, SAVE_SOIL = 8, RESTORE_SOIL = 9, GET_DEFORMATION = 10 }
enum AxisResponse { STIFFNESS = 1, DAMPING = 2, MIN_FORCE = 3, MAX_FORCE = 4 }
enum BekkerSoil { PRESET = 1, TEXTBOOK = 25, N = 2, KC = 3, KPHI = 4, COHESION = 5, FRICTION_ANGLE_DEG = 6, SHEAR_MODULUS = 7, DENSITY = 8, SHEAR_MODULUS_SHARE = 26, RIM_GRIP = 27, GROUSER_GRIP = 28, EXCAVATION = 29, GROUSER_EXCAVATION = 30, PLOUGHING = 33, SLOPE_FLOW = 31, PEAK_STRESS_C1 = 9, PEAK_STRESS_C2 = 10, PEAK_STRESS_C3 = 32, SLIP_SINKAGE = 11, SKID_SINKAGE = 12, FORWARD_FLOW = 13, SLIP_HARDENING = 14, SIDE_MODULUS_RATIO = 15, BULLDOZING = 16, GRAVITY_EXPONENT = 17, UNLOADING_RATIO = 18, RUT_FIRMING = 24, DAMPING_RATIO = 19, DIGGING = 20, BERM = 21, CELL = 22, MAP = 23 }
enum Belt { GROUSER_HEIGHT = 1, GROUSER_PITCH = 2 }
enum BeltShape { WHEELS = 1, WIDTH = 2 }
enum Body { BOX = 1, SPHERE = 2, MESH = 3, CYLINDER = 13, POSITION = 4, ROTATION_DEG = 5, FRICTION = 6, VELOCITY = 7, ANGULAR_VELOCITY = 8, SENSOR = 9, NAME = 10, MESH_SCALE = 11, MESH_UP = 12, MASS = 14 }
enum BodyShape { NAME = 1, MOTION = 2, BOX = 3, SPHERE = 4, TRIANGLES = 5, CYLINDER = 7, SENSOR = 6, LOOSE = 8 }
enum BodyState { ID = 1, POSITION = 2, ORIENTATION = 3, LINEAR_VELOCITY = 4, ANGULAR_VELOCITY = 5, GROUND = 6, MORE_GROUND = 7, CARRIED_MASS = 8, APPLIED = 9, GUARDS = 10, BELT_SPEED = 11 }
enum BodyTick { CHASSIS = 1, OTHER_WRENCH = 2, COMMAND = 3, JOINTS = 4 }
enum CallStatus { CODE = 1, MESSAGE = 2 }
enum Chassis { MASS = 1, SIZE = 2, INERTIA = 3, CENTER_OF_MASS = 4, BOX_CENTER = 5, COLLIDES = 6, FRICTION = 7, COLLIDERS = 8 }
enum Collider { NAME = 1, BOX = 2, SPHERE = 3, CYLINDER = 4, MESH = 5, HULL = 6, POSITION = 7, ROTATION_DEG = 8, FRICTION = 9, MESH_SCALE = 10, MESH_UP = 11 }
enum ColliderShape { ID = 1, NAME = 2, GEOMETRY = 3, FRICTION = 4, LINK = 5, IS_BELT = 6, GROUSERS = 7, IS_LOOSE = 8 }
enum Command { TIME = 1, BRAKE = 2, WHEEL_SPEED = 3, TORQUE = 4, SPEED = 5, YAW_RATE = 6, SIDE_SPEED = 7, THROTTLE = 8, STEER = 9, WHEELS = 10, JOINTS = 11 }
enum ContactReport { COLLIDER = 1, OTHER = 2, POINT = 3, FORCE = 4, SINKAGE = 5, GUARDS = 6 }
enum ContactResponse { NORMAL = 1, TRACTION = 2, RESISTANCE = 3, SIDE = 4, TWIST = 5 }
enum ContactResult { WHEEL_ID = 1, IN_CONTACT = 2, POINT = 3, NORMAL = 4, FORCE = 5, RIGID = 8, TORQUE = 6, SINKAGE = 7, RESPONSE = 9, GROUND_VELOCITY = 10, BODY_ID = 11 }
enum CouplingReport { RESIDUAL = 1, INACCURATE_STEPS = 2, SUBSTEPS = 3, WARNING = 4 }
enum CreateSimulationRequest { SCENARIO = 1, NAME = 2, PACING = 3, SNAPSHOT = 4, SOLVER = 5 }
enum CreateSimulationResponse { INFO = 1, STATE = 2, SCENARIO = 3, WARNINGS = 4 }
enum CurvePoint { X = 1, Y = 2 }
enum Cylinder { RADIUS = 1, LENGTH = 2 }
enum DeformationMark { EPOCH = 1, VERSION = 2 }
enum DeleteSimulationRequest { SIMULATION = 1 }
enum DeleteSnapshotRequest { SNAPSHOT = 1 }
enum DeleteUploadRequest { UPLOAD = 1 }
enum Differential { WHEELS = 1, LOCK_TORQUE = 2 }
enum DownloadSnapshotRequest { SNAPSHOT = 1 }
enum DownloadSnapshotResponse { DATA = 1 }
enum Event { KIND = 1, STEP = 2, ROVER = 3, OTHER = 4 }
enum EventTally { FIRST = 1, COUNT = 2 }
enum Fallback { SINCE_STEP = 1, SOIL = 2, REASON = 3 }
enum GatewayFrame { CALL = 1, METHOD = 2, MESSAGE = 3, LAST = 4, CANCEL = 5, STATUS = 6, STEPS_DONE = 7 }
enum GeneratedTerrain { SEED = 1, SIZE = 2, CELL = 3, SLOPE_DEG = 4, RELIEF = 5, CRATERS = 6, ROCKS = 7, CRATER_DIAMETER = 8, ROCK_DIAMETER = 9, CLEAR_RADIUS = 10, LOOSE_ROCKS = 11 }
enum Geometry { BOX = 1, SPHERE = 2, CYLINDER = 3, HULL = 4 }
enum GetDeformationRequest { SIMULATION = 1, SINCE = 2 }
enum GetDeformationResponse { MARK = 1, WHOLE = 2, PATCHES = 3, PARTICLES = 4 }
enum GetSceneRequest { SIMULATION = 1 }
enum GetSceneResponse { ROVER = 1, BODY = 2, TRIANGLES = 3 }
enum GetStateRequest { SIMULATION = 1 }
enum GetStateResponse { STATE = 1, INFO = 2 }
enum GetTerrainRequest { SIMULATION = 1 }
enum GetTerrainResponse { SURFACE = 1, HEIGHTS = 2 }
enum Grid { COLUMNS = 1, ROWS = 2, CELL = 3, CORNER = 4 }
enum Ground { POINT = 1, NORMAL = 2, GAP = 3, VELOCITY = 4, SURFACE_ID = 5, FEATURE_ID = 6, FRICTION = 7 }
enum GroundPlane { POINT = 1, NORMAL = 2 }
enum Grousers { COUNT = 1, HEIGHT = 2 }
enum HeightChunk { HEIGHTS = 1 }
enum HeightScan { COLUMNS = 1, ROWS = 2, SPACING = 3 }
enum Heightfield { FILE = 1, HEIGHTS = 2, COLUMNS = 3, CELL = 4, SIZE = 5, SCALE = 6, OFFSET = 7, WINDOW = 8, CORNER = 9, NODATA = 10, FILL_HOLES = 11, BODY_RADIUS = 12, MESH_SCALE = 13, MESH_UP = 14 }
enum HybridSoil { PRESET = 1, SPACING = 2, DENSITY = 3, FRICTION_ANGLE_DEG = 4, COHESION = 5, STIFFNESS = 6, DEPTH = 7, MARGIN = 8, WHEEL_FRICTION = 9, ADAPTIVE = 10, THREADS = 11, DEVICE = 12 }
enum Imu { ACCELERATION = 1, ANGULAR_VELOCITY = 2 }
enum Inertia { XX = 1, YY = 2, ZZ = 3, XY = 4, XZ = 5, YZ = 6 }
enum JointCommand { NAME = 1, POSITION = 2 }
enum JointCoupling { LINK = 1, FOLLOWS = 2, RATIO = 3, OFFSET = 4 }
enum JointState { NAME = 1, POSITION = 2, VELOCITY = 3 }
enum Link { NAME = 1, PARENT = 2, JOINT = 3, POSITION = 4, AXIS = 5, MASS = 6, CENTER_OF_MASS = 7, INERTIA = 8, LOWER = 9, UPPER = 10, STIFFNESS = 11, DAMPING = 12, REST = 13, SERVO = 14, COLLIDERS = 15, FRICTION = 16 }
enum LinkShape { NAME = 1, PARENT = 2, JOINT = 3, POSITION = 4, AXIS = 5 }
enum ListSimulationsResponse { SIMULATIONS = 1 }
enum ListSnapshotsResponse { SNAPSHOTS = 1 }
enum LooseBodyState { NAME = 1, MOTION = 2, ASLEEP = 3, CONTACTS = 4, OUT_OF_BOUNDS = 5 }
enum MappedSoil { VALUE = 1, BEKKER = 2 }
enum Motion { POSITION = 1, ORIENTATION = 2, LINEAR_VELOCITY = 3, ANGULAR_VELOCITY = 4 }
enum MountedCollider { NAME = 1, GEOMETRY = 2, PARENT = 3, POSITION = 4, ORIENTATION = 5 }
enum MountedWheel { SHAPE = 1, PARENT = 2, POSITION = 3, AXLE = 4 }
enum Odometry { X = 1, Y = 2, HEADING = 3, DISTANCE = 4 }
enum OpenBodyRequest { SCENARIO = 1, LINEAR_DAMPING = 2, ANGULAR_DAMPING = 3, PROBE_TERRAIN = 4 }
enum OpenBodyResponse { SIMULATION = 1, WHEELS = 2, TRAITS = 3, WARNINGS = 4 }
enum Pacing { SPEED = 1, PAUSED = 2, COMMAND_TIMEOUT = 3 }
enum ParticleCloud { DIAMETER = 1, ORIGIN = 2, POSITIONS = 3, SPEEDS = 4 }
enum PixelWindow { COLUMN = 1, ROW = 2, COLUMNS = 3, ROWS = 4 }
enum PrototypeSoil { RAY_LENGTH = 1, STIFFNESS = 2, DAMPING = 3, FRICTION = 4, DRIVE_FORCE = 5, GRIP_MASS = 6 }
enum QueryChassisForcesRequest { SIMULATION = 1, EPOCH = 2, STEP = 3, DT = 4, BODY = 5, HITS = 6 }
enum QueryChassisForcesResponse { WRENCH = 1, WHEELS = 2, FALLBACK = 3, COUPLING = 4 }
enum QueryWheelContactRequest { STEP = 1, DT = 2, WHEELS = 3, SIMULATION = 4, EPOCH = 5, SUBSTEP = 6, ATTEMPT = 7, RESOLVE = 8, BODIES = 9 }
enum QueryWheelContactResponse { CONTACTS = 1, FALLBACK = 2, COUPLING = 3 }
enum RayHit { WHEEL_ID = 1, GROUND = 2 }
enum RecordRequest { SIMULATION = 1 }
enum RecordResponse { RECORDING = 1, DATA = 2 }
enum RemoteSoil { ADDRESS = 1, NAME = 6, TIMEOUT = 2, CONNECT_TIMEOUT = 3, SETUP_TIMEOUT = 4, SAVE_TIMEOUT = 5, FALLBACK = 7 }
enum ResetRequest { SIMULATION = 1 }
enum ResetResponse { STATE = 1 }
enum RestoreSnapshotRequest { SIMULATION = 1, SNAPSHOT = 2, SOLVER = 3 }
enum RestoreSnapshotResponse { STATE = 1, WARNINGS = 2 }
enum RestoreSoilRequest { SIMULATION = 1, EPOCH = 2, DATA = 3 }
enum RigidSoil { FRICTION = 1 }
enum Rollers { ANGLE_DEG = 1, RESISTANCE = 2 }
enum Rover { NAME = 1, PRESET = 2, URDF = 3, CHASSIS = 4, LINKS = 5, WHEELS = 6, EVERY_WHEEL = 7, COUPLINGS = 8, DIFFERENTIALS = 9, ANTI_ROLL_BARS = 10, DRIVE = 11, MAX_TILT_DEG = 12, START = 13, COMMANDS = 14, HEIGHT_SCAN = 15, BELT = 16, XACRO_ARGS = 17, PACKAGE_PATHS = 18, SKIP_PACKAGES = 19, URDF_UP = 20, URDF_FORWARD = 21 }
enum RoverChange { ROVER = 1, CHASSIS = 2, WHEELS = 3, JOINTS = 4 }
enum RoverCommand { ROVER = 1, COMMAND = 2 }
enum RoverShape { NAME = 1, SIZE = 2, BOX_CENTER = 3, MASS = 4, LINKS = 5, WHEELS = 6, COLLIDERS = 7, BELTS = 8, BOX_IS_BOUNDS = 9 }
enum RoverState { NAME = 1, CHASSIS = 2, WHEELS = 3, JOINTS = 4, DISTANCE = 5, ENERGY = 6, SOLVER_MISSES = 7, IMU = 8, ODOMETRY = 9, MOTOR_ENERGY = 10, HEIGHT_SCAN = 11, COUPLING = 12, EVENT_TALLIES = 13, OUT_OF_BOUNDS = 14, CONTACTS = 15 }
enum SaveSoilRequest { SIMULATION = 1 }
enum SaveSoilResponse { DATA = 1 }
enum ScatteredRocks { COUNT = 1, DIAMETER = 2, SEED = 3, SIZE = 4, CENTER = 5, CLEAR_RADIUS = 6, LOOSE = 7, DENSITY = 8 }
enum Scenario { RATE = 1, DURATION = 2, GRAVITY = 3, COUPLING = 4, TERRAIN = 5, SOIL = 6, ROVERS = 7, SOLVER = 8 }
enum ScenarioSource { SCENARIO = 1, TEXT = 2, PATH = 3, UPLOAD = 4 }
enum SendCommandsRequest { SIMULATION = 1, COMMANDS = 2, TEMPORARY = 3, HAND_BACK = 4 }
enum SendCommandsResponse { STEP = 1 }
enum Servo { MAX_EFFORT = 1, MAX_SPEED = 2, MAX_ACCELERATION = 3 }
enum SetPacingRequest { SIMULATION = 1, PACING = 2 }
enum SetPacingResponse { INFO = 1 }
enum SetSoilRequest { SIMULATION = 1, SOIL = 2, TEXT = 3, UPLOAD = 4 }
enum SetSoilResponse { STATE = 1 }
enum SetStateRequest { SIMULATION = 1, ROVERS = 2 }
enum SetStateResponse { STATE = 1 }
enum SetUpRequest { SETUP = 1, HEIGHTS = 2, SHAPES = 3 }
enum SetUpResponse { TRAITS = 1, SEND_SHAPES = 2 }
enum SimulationInfo { SIMULATION = 1, NAME = 2, RATE = 3, STEP = 4, EPOCH = 5, SOIL = 6, ROVERS = 7, PACING = 8, ERROR = 9, REAL_TIME_FACTOR = 10, SOIL_PRESET = 11 }
enum SimulationState { EPOCH = 1, STEP = 2, TIME = 3, ROVERS = 4, EVENTS = 5, EVENT_COUNT = 6, FALLBACK = 7, BODIES = 8 }
enum SnapshotInfo { SNAPSHOT = 1, NAME = 2, STEP = 3, SOIL = 4, ROVERS = 5 }
enum Soil { RIGID = 1, BEKKER = 2, REMOTE = 3, PROTOTYPE = 4, HYBRID = 5 }
enum SoilMap { FILE = 1, ROWS = 2, SIZE = 3, CENTER = 4, SOILS = 5 }
enum SoilSetup { SIMULATION = 1, EPOCH = 2, GRAVITY = 3, DT = 4, SURFACE = 5, WHEELS = 6, BODIES = 7, MESHES = 8, SHAPES_WITHHELD = 9, SHAPE_BYTES = 10 }
enum SoilTraits { NAME = 1, MEMORY = 2, MAX_DT = 3, OWNS_GEOMETRY = 4, HOLDS_SUSPENSION = 5, IGNORES_GROUSERS = 6, PARTIAL_QUERIES = 7, TAKES_BODIES = 8, FLATTENS_TYRES = 9 }
enum SolverHello { NAME = 1 }
enum SolverSettings { MAX_ITERATIONS = 1, TOLERANCE = 2, FLOOR_DEPTH = 3, ROVERS_COLLIDE = 4, SUBSTEPS = 5, ATTEMPTS = 6 }
enum Start { X = 1, Y = 2, HEADING_DEG = 3, DROP = 4, VELOCITY = 5, ANGULAR_VELOCITY = 6 }
enum Steering { MAX_ANGLE_DEG = 1, MAX_SPEED = 2, MAX_TORQUE = 3, PIVOT = 4, AXIS = 5 }
enum StepRequest { SIMULATION = 1, FROM_STEP = 2, EPOCH = 3, STEPS = 4, COMMANDS = 5, REQUEST_ID = 6 }
enum StepResponse { STATE = 1 }
enum StopRecordingRequest { SIMULATION = 1, RECORDING = 2 }
enum StreamWheelContactRequest { QUERY = 1 }
enum StreamWheelContactResponse { QUERY = 1 }
enum Surface { PLANE = 1, GRID = 2 }
enum SurfacePatch { GRID = 1, OFFSETS = 2 }
enum Suspension { STIFFNESS = 1, FREQUENCY = 2, DAMPING = 3, DAMPING_RATIO = 4, TRAVEL = 5, PRELOAD = 6 }
enum TakeSnapshotRequest { SIMULATION = 1, NAME = 2 }
enum TakeSnapshotResponse { INFO = 1 }
enum TearDownRequest { SIMULATION = 1 }
enum Terrain { PLANE = 1, HEIGHTFIELD = 2, GENERATED = 3, BODIES = 4, ROCKS = 5 }
enum TriangleChunk { CORNERS = 1 }
enum Tyre { ALONG = 1, ACROSS_DEG = 2 }
enum UploadFilesRequest { NAME = 1, DATA = 2 }
enum UploadFilesResponse { UPLOAD = 1 }
enum UploadSnapshotRequest { DATA = 1 }
enum UploadSnapshotResponse { INFO = 1 }
enum Vec2 { X = 1, Y = 2 }
enum Vec3 { X = 1, Y = 2, Z = 3 }
enum WatchRequest { SIMULATION = 1, MAX_RATE = 2 }
enum WatchResponse { STATE = 1, INFO = 2 }
enum Wheel { NAME = 1, PARENT = 2, POSITION = 3, RADIUS = 4, WIDTH = 5, GROUSERS = 6, MASS = 7, SPIN_INERTIA = 8, ROTOR_INERTIA = 9, MAX_TORQUE = 10, MAX_SPEED = 11, TORQUE_CURVE = 12, DRIVEN = 13, BRAKE_TORQUE = 14, SUSPENSION = 15, STEERING = 16, PROBE = 17, MAX_SLOPE_DEG = 18, PROBE_EVERY = 19, TYRE = 20, RADIAL_STIFFNESS = 21, TYRE_PRESSURE = 22, HYSTERESIS = 23, MESH = 24, AXLE = 25, ROLLERS = 26, AXLE_FRICTION = 27, AXLE_DAMPING = 28, ROLLING_RESISTANCE = 29 }
enum WheelChange { NAME = 1, SPIN = 2, COMPRESSION = 3, STEER_ANGLE = 4 }
enum WheelCommand { NAME = 1, WHEEL_SPEED = 2, TORQUE = 3, BRAKE = 4, STEER_ANGLE = 5 }
enum WheelMesh { FILE = 1, SURFACE = 2, SCALE = 3, ROTATION_DEG = 4 }
enum WheelReport { NAME = 1, HUB = 2, IN_CONTACT = 3, LOAD = 4, SINKAGE = 5, SLIP = 6, SPIN = 7, TORQUE = 8, COMPRESSION = 9, STEER_ANGLE = 10, SPIN_ANGLE = 11, APPLIED = 12, RETURNED = 13, GUARDS = 14, GUARDED_STEPS = 15, RETURNED_IMPULSE = 16, APPLIED_IMPULSE = 17, DEFLECTION = 18 }
enum WheelShape { ID = 1, NAME = 2, RADIUS = 3, WIDTH = 4, GROUSERS = 5, MESH_INDEX = 6 }
enum WheelState { ID = 1, POSITION = 2, ORIENTATION = 3, LINEAR_VELOCITY = 4, ANGULAR_VELOCITY = 5, RADIUS = 6, WIDTH = 7, GROUND = 8, MORE_GROUND = 9, GROUSERS = 10, CARRIED_MASS = 11, DRIVE_TORQUE = 12, APPLIED = 13, GUARDS = 14, THROTTLE = 15, RADIAL_STIFFNESS = 16 }
enum Wrench { FORCE = 1, TORQUE = 2 }

const ENUMS: Dictionary = {
	&"ComputeDevice": {
		"COMPUTE_DEVICE_UNSPECIFIED": 0,
		"COMPUTE_DEVICE_CPU": 1,
		"COMPUTE_DEVICE_GPU": 2,
	},
	&"Coupling": {
		"COUPLING_UNSPECIFIED": 0,
		"COUPLING_IMPLICIT": 1,
		"COUPLING_EXPLICIT": 2,
	},
	&"Drive": {
		"DRIVE_UNSPECIFIED": 0,
		"DRIVE_SKID": 1,
		"DRIVE_ACKERMANN": 2,
		"DRIVE_CORNERS": 3,
		"DRIVE_TRACKS": 4,
		"DRIVE_OMNI": 5,
		"DRIVE_MECANUM": 6,
	},
	&"EventKind": {
		"EVENT_KIND_UNSPECIFIED": 0,
		"EVENT_KIND_ROLLOVER": 1,
		"EVENT_KIND_CHASSIS_CONTACT": 2,
		"EVENT_KIND_STUCK": 3,
		"EVENT_KIND_LEFT_TERRAIN": 4,
		"EVENT_KIND_ENTERED_SENSOR": 5,
		"EVENT_KIND_OUT_OF_BOUNDS": 6,
	},
	&"Guard": {
		"GUARD_UNSPECIFIED": 0,
		"GUARD_LIFT": 1,
		"GUARD_FLOOR": 2,
		"GUARD_PASSIVITY": 3,
		"GUARD_SHEAR": 4,
		"GUARD_CONTACT": 5,
	},
	&"JointKind": {
		"JOINT_KIND_UNSPECIFIED": 0,
		"JOINT_KIND_REVOLUTE": 1,
		"JOINT_KIND_PRISMATIC": 2,
	},
	&"Probe": {
		"PROBE_UNSPECIFIED": 0,
		"PROBE_CYLINDER": 1,
		"PROBE_SPHERE": 2,
		"PROBE_RAY": 3,
	},
	&"SoilMemory": {
		"SOIL_MEMORY_UNSPECIFIED": 0,
		"SOIL_MEMORY_STATELESS": 1,
		"SOIL_MEMORY_ROLLBACK": 2,
		"SOIL_MEMORY_FORWARD_ONLY": 3,
	},
	&"UpAxis": {
		"UP_AXIS_UNSPECIFIED": 0,
		"UP_AXIS_Y": 1,
		"UP_AXIS_Z": 2,
	},
}

# Name: its fields, each [number, name, kind, label, type].
const MESSAGES: Dictionary = {
	&"AdaptiveSoil": [
		[1, &"slip", DOUBLE, OPTIONAL, &""],
		[2, &"sinkage", DOUBLE, OPTIONAL, &""],
		[3, &"bekker", MESSAGE, OPTIONAL, &"BekkerSoil"],
	],
	&"AntiRollBar": [
		[1, &"wheels", STRING, REPEATED, &""],
		[2, &"stiffness", DOUBLE, PLAIN, &""],
	],
	&"AttachSolverRequest": [
		[1, &"call", INT, PLAIN, &""],
		[2, &"more", BOOL, PLAIN, &""],
		[3, &"hello", MESSAGE, OPTIONAL, &"SolverHello"],
		[4, &"error", MESSAGE, OPTIONAL, &"CallStatus"],
		[5, &"query", MESSAGE, OPTIONAL, &"QueryWheelContactResponse"],
		[6, &"set_up", MESSAGE, OPTIONAL, &"SetUpResponse"],
		[7, &"tear_down", MESSAGE, OPTIONAL, &"TearDownResponse"],
		[8, &"save_soil", MESSAGE, OPTIONAL, &"SaveSoilResponse"],
		[9, &"restore_soil", MESSAGE, OPTIONAL, &"RestoreSoilResponse"],
		[10, &"get_deformation", MESSAGE, OPTIONAL, &"GetDeformationResponse"],
	],
	&"AttachSolverResponse": [
		[1, &"call", INT, PLAIN, &""],
		[2, &"more", BOOL, PLAIN, &""],
		[3, &"welcome", MESSAGE, OPTIONAL, &"SolverWelcome"],
		[5, &"query", MESSAGE, OPTIONAL, &"QueryWheelContactRequest"],
		[6, &"set_up", MESSAGE, OPTIONAL, &"SetUpRequest"],
		[7, &"tear_down", MESSAGE, OPTIONAL, &"TearDownRequest"],
		[8, &"save_soil", MESSAGE, OPTIONAL, &"SaveSoilRequest"],
		[9, &"restore_soil", MESSAGE, OPTIONAL, &"RestoreSoilRequest"],
		[10, &"get_deformation", MESSAGE, OPTIONAL, &"GetDeformationRequest"],
	],
	&"AxisResponse": [
		[1, &"stiffness", DOUBLE, OPTIONAL, &""],
		[2, &"damping", DOUBLE, OPTIONAL, &""],
		[3, &"min_force", DOUBLE, OPTIONAL, &""],
		[4, &"max_force", DOUBLE, OPTIONAL, &""],
	],
	&"BekkerSoil": [
		[1, &"preset", STRING, OPTIONAL, &""],
		[25, &"textbook", BOOL, OPTIONAL, &""],
		[2, &"n", DOUBLE, OPTIONAL, &""],
		[3, &"kc", DOUBLE, OPTIONAL, &""],
		[4, &"kphi", DOUBLE, OPTIONAL, &""],
		[5, &"cohesion", DOUBLE, OPTIONAL, &""],
		[6, &"friction_angle_deg", DOUBLE, OPTIONAL, &""],
		[7, &"shear_modulus", DOUBLE, OPTIONAL, &""],
		[8, &"density", DOUBLE, OPTIONAL, &""],
		[26, &"shear_modulus_share", DOUBLE, OPTIONAL, &""],
		[27, &"rim_grip", DOUBLE, OPTIONAL, &""],
		[28, &"grouser_grip", DOUBLE, OPTIONAL, &""],
		[29, &"excavation", DOUBLE, OPTIONAL, &""],
		[30, &"grouser_excavation", DOUBLE, OPTIONAL, &""],
		[33, &"ploughing", DOUBLE, OPTIONAL, &""],
		[31, &"slope_flow", DOUBLE, OPTIONAL, &""],
		[9, &"peak_stress_c1", DOUBLE, OPTIONAL, &""],
		[10, &"peak_stress_c2", DOUBLE, OPTIONAL, &""],
		[32, &"peak_stress_c3", DOUBLE, OPTIONAL, &""],
		[11, &"slip_sinkage", DOUBLE, OPTIONAL, &""],
		[12, &"skid_sinkage", DOUBLE, OPTIONAL, &""],
		[13, &"forward_flow", DOUBLE, OPTIONAL, &""],
		[14, &"slip_hardening", DOUBLE, OPTIONAL, &""],
		[15, &"side_modulus_ratio", DOUBLE, OPTIONAL, &""],
		[16, &"bulldozing", DOUBLE, OPTIONAL, &""],
		[17, &"gravity_exponent", DOUBLE, OPTIONAL, &""],
		[18, &"unloading_ratio", DOUBLE, OPTIONAL, &""],
		[24, &"rut_firming", DOUBLE, OPTIONAL, &""],
		[19, &"damping_ratio", DOUBLE, OPTIONAL, &""],
		[20, &"digging", DOUBLE, OPTIONAL, &""],
		[21, &"berm", DOUBLE, OPTIONAL, &""],
		[22, &"cell", DOUBLE, OPTIONAL, &""],
		[23, &"map", MESSAGE, OPTIONAL, &"SoilMap"],
	],
	&"Belt": [
		[1, &"grouser_height", DOUBLE, OPTIONAL, &""],
		[2, &"grouser_pitch", DOUBLE, OPTIONAL, &""],
	],
	&"BeltShape": [
		[1, &"wheels", INT, REPEATED, &""],
		[2, &"width", DOUBLE, PLAIN, &""],
	],
	&"Body": [
		[1, &"box", VECTOR3, OPTIONAL, &"Vec3"],
		[2, &"sphere", DOUBLE, OPTIONAL, &""],
		[3, &"mesh", STRING, OPTIONAL, &""],
		[13, &"cylinder", MESSAGE, OPTIONAL, &"Cylinder"],
		[4, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"rotation_deg", VECTOR3, OPTIONAL, &"Vec3"],
		[6, &"friction", DOUBLE, OPTIONAL, &""],
		[7, &"velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[8, &"angular_velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[9, &"sensor", BOOL, PLAIN, &""],
		[10, &"name", STRING, PLAIN, &""],
		[11, &"mesh_scale", DOUBLE, OPTIONAL, &""],
		[12, &"mesh_up", ENUM, PLAIN, &"UpAxis"],
		[14, &"mass", DOUBLE, OPTIONAL, &""],
	],
	&"BodyShape": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"motion", MESSAGE, OPTIONAL, &"Motion"],
		[3, &"box", VECTOR3, OPTIONAL, &"Vec3"],
		[4, &"sphere", DOUBLE, OPTIONAL, &""],
		[5, &"triangles", INT, OPTIONAL, &""],
		[7, &"cylinder", MESSAGE, OPTIONAL, &"Cylinder"],
		[6, &"sensor", BOOL, PLAIN, &""],
		[8, &"loose", BOOL, PLAIN, &""],
	],
	&"BodyState": [
		[1, &"id", INT, PLAIN, &""],
		[2, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[3, &"orientation", QUATERNION, OPTIONAL, &"Quaternion"],
		[4, &"linear_velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"angular_velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[6, &"ground", MESSAGE, OPTIONAL, &"Ground"],
		[7, &"more_ground", MESSAGE, REPEATED, &"Ground"],
		[8, &"carried_mass", DOUBLE, PLAIN, &""],
		[9, &"applied", MESSAGE, OPTIONAL, &"Wrench"],
		[10, &"guards", ENUM, REPEATED, &"Guard"],
		[11, &"belt_speed", DOUBLE, PLAIN, &""],
	],
	&"BodyTick": [
		[1, &"chassis", MESSAGE, OPTIONAL, &"Motion"],
		[2, &"other_wrench", MESSAGE, OPTIONAL, &"Wrench"],
		[3, &"command", MESSAGE, OPTIONAL, &"Command"],
		[4, &"joints", MESSAGE, REPEATED, &"JointState"],
	],
	&"CallStatus": [
		[1, &"code", INT, PLAIN, &""],
		[2, &"message", STRING, PLAIN, &""],
	],
	&"Chassis": [
		[1, &"mass", DOUBLE, OPTIONAL, &""],
		[2, &"size", VECTOR3, OPTIONAL, &"Vec3"],
		[3, &"inertia", MESSAGE, OPTIONAL, &"Inertia"],
		[4, &"center_of_mass", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"box_center", VECTOR3, OPTIONAL, &"Vec3"],
		[6, &"collides", BOOL, OPTIONAL, &""],
		[7, &"friction", DOUBLE, OPTIONAL, &""],
		[8, &"colliders", MESSAGE, REPEATED, &"Collider"],
	],
	&"Collider": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"box", VECTOR3, OPTIONAL, &"Vec3"],
		[3, &"sphere", DOUBLE, OPTIONAL, &""],
		[4, &"cylinder", MESSAGE, OPTIONAL, &"Cylinder"],
		[5, &"mesh", STRING, OPTIONAL, &""],
		[6, &"hull", MESSAGE, OPTIONAL, &"Mesh"],
		[7, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[8, &"rotation_deg", VECTOR3, OPTIONAL, &"Vec3"],
		[9, &"friction", DOUBLE, OPTIONAL, &""],
		[10, &"mesh_scale", DOUBLE, OPTIONAL, &""],
		[11, &"mesh_up", ENUM, PLAIN, &"UpAxis"],
	],
	&"ColliderShape": [
		[1, &"id", INT, PLAIN, &""],
		[2, &"name", STRING, PLAIN, &""],
		[3, &"geometry", MESSAGE, OPTIONAL, &"Geometry"],
		[4, &"friction", DOUBLE, PLAIN, &""],
		[5, &"link", INT, PLAIN, &""],
		[6, &"is_belt", BOOL, PLAIN, &""],
		[7, &"grousers", MESSAGE, OPTIONAL, &"Grousers"],
		[8, &"is_loose", BOOL, PLAIN, &""],
	],
	&"Command": [
		[1, &"time", DOUBLE, OPTIONAL, &""],
		[2, &"brake", DOUBLE, OPTIONAL, &""],
		[3, &"wheel_speed", DOUBLE, OPTIONAL, &""],
		[4, &"torque", DOUBLE, OPTIONAL, &""],
		[5, &"speed", DOUBLE, OPTIONAL, &""],
		[6, &"yaw_rate", DOUBLE, OPTIONAL, &""],
		[7, &"side_speed", DOUBLE, OPTIONAL, &""],
		[8, &"throttle", DOUBLE, OPTIONAL, &""],
		[9, &"steer", DOUBLE, OPTIONAL, &""],
		[10, &"wheels", MESSAGE, REPEATED, &"WheelCommand"],
		[11, &"joints", MESSAGE, REPEATED, &"JointCommand"],
	],
	&"ContactReport": [
		[1, &"collider", STRING, PLAIN, &""],
		[2, &"other", STRING, PLAIN, &""],
		[3, &"point", VECTOR3, OPTIONAL, &"Vec3"],
		[4, &"force", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"sinkage", DOUBLE, PLAIN, &""],
		[6, &"guards", ENUM, REPEATED, &"Guard"],
	],
	&"ContactResponse": [
		[1, &"normal", MESSAGE, OPTIONAL, &"AxisResponse"],
		[2, &"traction", MESSAGE, OPTIONAL, &"AxisResponse"],
		[3, &"resistance", MESSAGE, OPTIONAL, &"AxisResponse"],
		[4, &"side", MESSAGE, OPTIONAL, &"AxisResponse"],
		[5, &"twist", MESSAGE, OPTIONAL, &"AxisResponse"],
	],
	&"ContactResult": [
		[1, &"wheel_id", INT, OPTIONAL, &""],
		[2, &"in_contact", BOOL, OPTIONAL, &""],
		[3, &"point", VECTOR3, OPTIONAL, &"Vec3"],
		[4, &"normal", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"force", VECTOR3, OPTIONAL, &"Vec3"],
		[8, &"rigid", MESSAGE, OPTIONAL, &"Ground"],
		[6, &"torque", VECTOR3, OPTIONAL, &"Vec3"],
		[7, &"sinkage", DOUBLE, OPTIONAL, &""],
		[9, &"response", MESSAGE, OPTIONAL, &"ContactResponse"],
		[10, &"ground_velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[11, &"body_id", INT, OPTIONAL, &""],
	],
	&"CouplingReport": [
		[1, &"residual", DOUBLE, PLAIN, &""],
		[2, &"inaccurate_steps", INT, PLAIN, &""],
		[3, &"substeps", INT, PLAIN, &""],
		[4, &"warning", STRING, PLAIN, &""],
	],
	&"CreateSimulationRequest": [
		[1, &"scenario", MESSAGE, OPTIONAL, &"ScenarioSource"],
		[2, &"name", STRING, PLAIN, &""],
		[3, &"pacing", MESSAGE, OPTIONAL, &"Pacing"],
		[4, &"snapshot", STRING, PLAIN, &""],
		[5, &"solver", MESSAGE, OPTIONAL, &"RemoteSoil"],
	],
	&"CreateSimulationResponse": [
		[1, &"info", MESSAGE, OPTIONAL, &"SimulationInfo"],
		[2, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
		[3, &"scenario", MESSAGE, OPTIONAL, &"Scenario"],
		[4, &"warnings", STRING, REPEATED, &""],
	],
	&"CurvePoint": [
		[1, &"x", DOUBLE, PLAIN, &""],
		[2, &"y", DOUBLE, PLAIN, &""],
	],
	&"Cylinder": [
		[1, &"radius", DOUBLE, PLAIN, &""],
		[2, &"length", DOUBLE, PLAIN, &""],
	],
	&"DeformationMark": [
		[1, &"epoch", INT, PLAIN, &""],
		[2, &"version", INT, PLAIN, &""],
	],
	&"DeleteSimulationRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"DeleteSimulationResponse": [
	],
	&"DeleteSnapshotRequest": [
		[1, &"snapshot", STRING, PLAIN, &""],
	],
	&"DeleteSnapshotResponse": [
	],
	&"DeleteUploadRequest": [
		[1, &"upload", STRING, PLAIN, &""],
	],
	&"DeleteUploadResponse": [
	],
	&"Differential": [
		[1, &"wheels", STRING, REPEATED, &""],
		[2, &"lock_torque", DOUBLE, PLAIN, &""],
	],
	&"DownloadSnapshotRequest": [
		[1, &"snapshot", STRING, PLAIN, &""],
	],
	&"DownloadSnapshotResponse": [
		[1, &"data", BYTES, PLAIN, &""],
	],
	&"Event": [
		[1, &"kind", ENUM, PLAIN, &"EventKind"],
		[2, &"step", INT, PLAIN, &""],
		[3, &"rover", STRING, PLAIN, &""],
		[4, &"other", STRING, PLAIN, &""],
	],
	&"EventTally": [
		[1, &"first", MESSAGE, OPTIONAL, &"Event"],
		[2, &"count", INT, PLAIN, &""],
	],
	&"Fallback": [
		[1, &"since_step", INT, PLAIN, &""],
		[2, &"soil", STRING, PLAIN, &""],
		[3, &"reason", STRING, PLAIN, &""],
	],
	&"GatewayFrame": [
		[1, &"call", INT, PLAIN, &""],
		[2, &"method", STRING, PLAIN, &""],
		[3, &"message", BYTES, OPTIONAL, &""],
		[4, &"last", BOOL, PLAIN, &""],
		[5, &"cancel", BOOL, PLAIN, &""],
		[6, &"status", MESSAGE, OPTIONAL, &"CallStatus"],
		[7, &"steps_done", INT, OPTIONAL, &""],
	],
	&"GeneratedTerrain": [
		[1, &"seed", INT, PLAIN, &""],
		[2, &"size", DOUBLE, OPTIONAL, &""],
		[3, &"cell", DOUBLE, OPTIONAL, &""],
		[4, &"slope_deg", DOUBLE, PLAIN, &""],
		[5, &"relief", DOUBLE, OPTIONAL, &""],
		[6, &"craters", INT, OPTIONAL, &""],
		[7, &"rocks", INT, PLAIN, &""],
		[8, &"crater_diameter", DOUBLE, OPTIONAL, &""],
		[9, &"rock_diameter", DOUBLE, OPTIONAL, &""],
		[10, &"clear_radius", DOUBLE, OPTIONAL, &""],
		[11, &"loose_rocks", BOOL, PLAIN, &""],
	],
	&"Geometry": [
		[1, &"box", VECTOR3, OPTIONAL, &"Vec3"],
		[2, &"sphere", DOUBLE, OPTIONAL, &""],
		[3, &"cylinder", MESSAGE, OPTIONAL, &"Cylinder"],
		[4, &"hull", MESSAGE, OPTIONAL, &"Mesh"],
	],
	&"GetDeformationRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"since", MESSAGE, OPTIONAL, &"DeformationMark"],
	],
	&"GetDeformationResponse": [
		[1, &"mark", MESSAGE, OPTIONAL, &"DeformationMark"],
		[2, &"whole", BOOL, PLAIN, &""],
		[3, &"patches", MESSAGE, REPEATED, &"SurfacePatch"],
		[4, &"particles", MESSAGE, REPEATED, &"ParticleCloud"],
	],
	&"GetSceneRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"GetSceneResponse": [
		[1, &"rover", MESSAGE, OPTIONAL, &"RoverShape"],
		[2, &"body", MESSAGE, OPTIONAL, &"BodyShape"],
		[3, &"triangles", MESSAGE, OPTIONAL, &"TriangleChunk"],
	],
	&"GetStateRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"GetStateResponse": [
		[1, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
		[2, &"info", MESSAGE, OPTIONAL, &"SimulationInfo"],
	],
	&"GetTerrainRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"GetTerrainResponse": [
		[1, &"surface", MESSAGE, OPTIONAL, &"Surface"],
		[2, &"heights", MESSAGE, OPTIONAL, &"HeightChunk"],
	],
	&"Grid": [
		[1, &"columns", INT, PLAIN, &""],
		[2, &"rows", INT, PLAIN, &""],
		[3, &"cell", VECTOR2, OPTIONAL, &"Vec2"],
		[4, &"corner", VECTOR2, OPTIONAL, &"Vec2"],
	],
	&"Ground": [
		[1, &"point", VECTOR3, OPTIONAL, &"Vec3"],
		[2, &"normal", VECTOR3, OPTIONAL, &"Vec3"],
		[3, &"gap", DOUBLE, OPTIONAL, &""],
		[4, &"velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"surface_id", INT, PLAIN, &""],
		[6, &"feature_id", INT, PLAIN, &""],
		[7, &"friction", DOUBLE, OPTIONAL, &""],
	],
	&"GroundPlane": [
		[1, &"point", VECTOR3, OPTIONAL, &"Vec3"],
		[2, &"normal", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"Grousers": [
		[1, &"count", INT, PLAIN, &""],
		[2, &"height", DOUBLE, PLAIN, &""],
	],
	&"HeightChunk": [
		[1, &"heights", DOUBLE, REPEATED, &""],
	],
	&"HeightScan": [
		[1, &"columns", INT, OPTIONAL, &""],
		[2, &"rows", INT, OPTIONAL, &""],
		[3, &"spacing", DOUBLE, OPTIONAL, &""],
	],
	&"Heightfield": [
		[1, &"file", STRING, PLAIN, &""],
		[2, &"heights", DOUBLE, REPEATED, &""],
		[3, &"columns", INT, PLAIN, &""],
		[4, &"cell", VECTOR2, OPTIONAL, &"Vec2"],
		[5, &"size", VECTOR2, OPTIONAL, &"Vec2"],
		[6, &"scale", DOUBLE, OPTIONAL, &""],
		[7, &"offset", DOUBLE, PLAIN, &""],
		[8, &"window", MESSAGE, OPTIONAL, &"PixelWindow"],
		[9, &"corner", VECTOR3, OPTIONAL, &"Vec3"],
		[10, &"nodata", DOUBLE, OPTIONAL, &""],
		[11, &"fill_holes", INT, OPTIONAL, &""],
		[12, &"body_radius", DOUBLE, OPTIONAL, &""],
		[13, &"mesh_scale", DOUBLE, OPTIONAL, &""],
		[14, &"mesh_up", ENUM, PLAIN, &"UpAxis"],
	],
	&"HybridSoil": [
		[1, &"preset", STRING, OPTIONAL, &""],
		[2, &"spacing", DOUBLE, OPTIONAL, &""],
		[3, &"density", DOUBLE, OPTIONAL, &""],
		[4, &"friction_angle_deg", DOUBLE, OPTIONAL, &""],
		[5, &"cohesion", DOUBLE, OPTIONAL, &""],
		[6, &"stiffness", DOUBLE, OPTIONAL, &""],
		[7, &"depth", DOUBLE, OPTIONAL, &""],
		[8, &"margin", DOUBLE, OPTIONAL, &""],
		[9, &"wheel_friction", DOUBLE, OPTIONAL, &""],
		[10, &"adaptive", MESSAGE, OPTIONAL, &"AdaptiveSoil"],
		[11, &"threads", INT, OPTIONAL, &""],
		[12, &"device", ENUM, OPTIONAL, &"ComputeDevice"],
	],
	&"Imu": [
		[1, &"acceleration", VECTOR3, OPTIONAL, &"Vec3"],
		[2, &"angular_velocity", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"Inertia": [
		[1, &"xx", DOUBLE, PLAIN, &""],
		[2, &"yy", DOUBLE, PLAIN, &""],
		[3, &"zz", DOUBLE, PLAIN, &""],
		[4, &"xy", DOUBLE, PLAIN, &""],
		[5, &"xz", DOUBLE, PLAIN, &""],
		[6, &"yz", DOUBLE, PLAIN, &""],
	],
	&"JointCommand": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"position", DOUBLE, PLAIN, &""],
	],
	&"JointCoupling": [
		[1, &"link", STRING, PLAIN, &""],
		[2, &"follows", STRING, PLAIN, &""],
		[3, &"ratio", DOUBLE, OPTIONAL, &""],
		[4, &"offset", DOUBLE, OPTIONAL, &""],
	],
	&"JointState": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"position", DOUBLE, OPTIONAL, &""],
		[3, &"velocity", DOUBLE, OPTIONAL, &""],
	],
	&"Link": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"parent", STRING, OPTIONAL, &""],
		[3, &"joint", ENUM, OPTIONAL, &"JointKind"],
		[4, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"axis", VECTOR3, OPTIONAL, &"Vec3"],
		[6, &"mass", DOUBLE, OPTIONAL, &""],
		[7, &"center_of_mass", VECTOR3, OPTIONAL, &"Vec3"],
		[8, &"inertia", MESSAGE, OPTIONAL, &"Inertia"],
		[9, &"lower", DOUBLE, OPTIONAL, &""],
		[10, &"upper", DOUBLE, OPTIONAL, &""],
		[11, &"stiffness", DOUBLE, OPTIONAL, &""],
		[12, &"damping", DOUBLE, OPTIONAL, &""],
		[13, &"rest", DOUBLE, OPTIONAL, &""],
		[14, &"servo", MESSAGE, OPTIONAL, &"Servo"],
		[15, &"colliders", MESSAGE, REPEATED, &"Collider"],
		[16, &"friction", DOUBLE, OPTIONAL, &""],
	],
	&"LinkShape": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"parent", INT, OPTIONAL, &""],
		[3, &"joint", ENUM, PLAIN, &"JointKind"],
		[4, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"axis", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"ListSimulationsRequest": [
	],
	&"ListSimulationsResponse": [
		[1, &"simulations", MESSAGE, REPEATED, &"SimulationInfo"],
	],
	&"ListSnapshotsRequest": [
	],
	&"ListSnapshotsResponse": [
		[1, &"snapshots", MESSAGE, REPEATED, &"SnapshotInfo"],
	],
	&"LooseBodyState": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"motion", MESSAGE, OPTIONAL, &"Motion"],
		[3, &"asleep", BOOL, PLAIN, &""],
		[4, &"contacts", MESSAGE, REPEATED, &"ContactReport"],
		[5, &"out_of_bounds", BOOL, PLAIN, &""],
	],
	&"MappedSoil": [
		[1, &"value", INT, PLAIN, &""],
		[2, &"bekker", MESSAGE, OPTIONAL, &"BekkerSoil"],
	],
	&"Mesh": [
		[1, &"vertices", DOUBLE, REPEATED, &""],
		[2, &"triangles", INT, REPEATED, &""],
	],
	&"Motion": [
		[1, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[2, &"orientation", QUATERNION, OPTIONAL, &"Quaternion"],
		[3, &"linear_velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[4, &"angular_velocity", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"MountedCollider": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"geometry", MESSAGE, OPTIONAL, &"Geometry"],
		[3, &"parent", INT, OPTIONAL, &""],
		[4, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"orientation", QUATERNION, OPTIONAL, &"Quaternion"],
	],
	&"MountedWheel": [
		[1, &"shape", MESSAGE, OPTIONAL, &"WheelShape"],
		[2, &"parent", INT, OPTIONAL, &""],
		[3, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[4, &"axle", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"Odometry": [
		[1, &"x", DOUBLE, PLAIN, &""],
		[2, &"y", DOUBLE, PLAIN, &""],
		[3, &"heading", DOUBLE, PLAIN, &""],
		[4, &"distance", DOUBLE, PLAIN, &""],
	],
	&"OpenBodyRequest": [
		[1, &"scenario", MESSAGE, OPTIONAL, &"ScenarioSource"],
		[2, &"linear_damping", DOUBLE, PLAIN, &""],
		[3, &"angular_damping", DOUBLE, PLAIN, &""],
		[4, &"probe_terrain", BOOL, PLAIN, &""],
	],
	&"OpenBodyResponse": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"wheels", MESSAGE, REPEATED, &"WheelShape"],
		[3, &"traits", MESSAGE, OPTIONAL, &"SoilTraits"],
		[4, &"warnings", STRING, REPEATED, &""],
	],
	&"Pacing": [
		[1, &"speed", DOUBLE, OPTIONAL, &""],
		[2, &"paused", BOOL, PLAIN, &""],
		[3, &"command_timeout", DOUBLE, OPTIONAL, &""],
	],
	&"ParticleCloud": [
		[1, &"diameter", DOUBLE, PLAIN, &""],
		[2, &"origin", VECTOR3, OPTIONAL, &"Vec3"],
		[3, &"positions", FLOAT, REPEATED, &""],
		[4, &"speeds", FLOAT, REPEATED, &""],
	],
	&"PixelWindow": [
		[1, &"column", INT, PLAIN, &""],
		[2, &"row", INT, PLAIN, &""],
		[3, &"columns", INT, PLAIN, &""],
		[4, &"rows", INT, PLAIN, &""],
	],
	&"Plane": [
		[1, &"slope_deg", DOUBLE, PLAIN, &""],
	],
	&"PrototypeSoil": [
		[1, &"ray_length", DOUBLE, OPTIONAL, &""],
		[2, &"stiffness", DOUBLE, OPTIONAL, &""],
		[3, &"damping", DOUBLE, OPTIONAL, &""],
		[4, &"friction", DOUBLE, OPTIONAL, &""],
		[5, &"drive_force", DOUBLE, OPTIONAL, &""],
		[6, &"grip_mass", DOUBLE, OPTIONAL, &""],
	],
	&"Quaternion": [
		[1, &"w", DOUBLE, PLAIN, &""],
		[2, &"x", DOUBLE, PLAIN, &""],
		[3, &"y", DOUBLE, PLAIN, &""],
		[4, &"z", DOUBLE, PLAIN, &""],
	],
	&"QueryChassisForcesRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"epoch", INT, PLAIN, &""],
		[3, &"step", INT, PLAIN, &""],
		[4, &"dt", DOUBLE, PLAIN, &""],
		[5, &"body", MESSAGE, OPTIONAL, &"BodyTick"],
		[6, &"hits", MESSAGE, REPEATED, &"RayHit"],
	],
	&"QueryChassisForcesResponse": [
		[1, &"wrench", MESSAGE, OPTIONAL, &"Wrench"],
		[2, &"wheels", MESSAGE, REPEATED, &"WheelReport"],
		[3, &"fallback", MESSAGE, OPTIONAL, &"Fallback"],
		[4, &"coupling", MESSAGE, OPTIONAL, &"CouplingReport"],
	],
	&"QueryWheelContactRequest": [
		[1, &"step", INT, PLAIN, &""],
		[2, &"dt", DOUBLE, PLAIN, &""],
		[3, &"wheels", MESSAGE, REPEATED, &"WheelState"],
		[4, &"simulation", STRING, PLAIN, &""],
		[5, &"epoch", INT, PLAIN, &""],
		[6, &"substep", INT, PLAIN, &""],
		[7, &"attempt", INT, PLAIN, &""],
		[8, &"resolve", MESSAGE, OPTIONAL, &"BodyTick"],
		[9, &"bodies", MESSAGE, REPEATED, &"BodyState"],
	],
	&"QueryWheelContactResponse": [
		[1, &"contacts", MESSAGE, REPEATED, &"ContactResult"],
		[2, &"fallback", MESSAGE, OPTIONAL, &"Fallback"],
		[3, &"coupling", MESSAGE, OPTIONAL, &"CouplingReport"],
	],
	&"RayHit": [
		[1, &"wheel_id", INT, PLAIN, &""],
		[2, &"ground", MESSAGE, OPTIONAL, &"Ground"],
	],
	&"RecordRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"RecordResponse": [
		[1, &"recording", STRING, PLAIN, &""],
		[2, &"data", BYTES, PLAIN, &""],
	],
	&"RemoteSoil": [
		[1, &"address", STRING, OPTIONAL, &""],
		[6, &"name", STRING, OPTIONAL, &""],
		[2, &"timeout", DOUBLE, OPTIONAL, &""],
		[3, &"connect_timeout", DOUBLE, OPTIONAL, &""],
		[4, &"setup_timeout", DOUBLE, OPTIONAL, &""],
		[5, &"save_timeout", DOUBLE, OPTIONAL, &""],
		[7, &"fallback", MESSAGE, OPTIONAL, &"Soil"],
	],
	&"ResetRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"ResetResponse": [
		[1, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
	],
	&"RestoreSnapshotRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"snapshot", STRING, PLAIN, &""],
		[3, &"solver", MESSAGE, OPTIONAL, &"RemoteSoil"],
	],
	&"RestoreSnapshotResponse": [
		[1, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
		[2, &"warnings", STRING, REPEATED, &""],
	],
	&"RestoreSoilRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"epoch", INT, PLAIN, &""],
		[3, &"data", BYTES, PLAIN, &""],
	],
	&"RestoreSoilResponse": [
	],
	&"RigidSoil": [
		[1, &"friction", DOUBLE, OPTIONAL, &""],
	],
	&"Rollers": [
		[1, &"angle_deg", DOUBLE, OPTIONAL, &""],
		[2, &"resistance", DOUBLE, OPTIONAL, &""],
	],
	&"Rover": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"preset", STRING, OPTIONAL, &""],
		[3, &"urdf", STRING, OPTIONAL, &""],
		[4, &"chassis", MESSAGE, OPTIONAL, &"Chassis"],
		[5, &"links", MESSAGE, REPEATED, &"Link"],
		[6, &"wheels", MESSAGE, REPEATED, &"Wheel"],
		[7, &"every_wheel", MESSAGE, OPTIONAL, &"Wheel"],
		[8, &"couplings", MESSAGE, REPEATED, &"JointCoupling"],
		[9, &"differentials", MESSAGE, REPEATED, &"Differential"],
		[10, &"anti_roll_bars", MESSAGE, REPEATED, &"AntiRollBar"],
		[11, &"drive", ENUM, OPTIONAL, &"Drive"],
		[12, &"max_tilt_deg", DOUBLE, OPTIONAL, &""],
		[13, &"start", MESSAGE, OPTIONAL, &"Start"],
		[14, &"commands", MESSAGE, REPEATED, &"Command"],
		[15, &"height_scan", MESSAGE, OPTIONAL, &"HeightScan"],
		[16, &"belt", MESSAGE, OPTIONAL, &"Belt"],
		[17, &"xacro_args", MESSAGE, MAP, &"Rover.XacroArgsEntry"],
		[18, &"package_paths", STRING, REPEATED, &""],
		[19, &"skip_packages", STRING, REPEATED, &""],
		[20, &"urdf_up", VECTOR3, OPTIONAL, &"Vec3"],
		[21, &"urdf_forward", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"Rover.XacroArgsEntry": [
		[1, &"key", STRING, PLAIN, &""],
		[2, &"value", STRING, PLAIN, &""],
	],
	&"RoverChange": [
		[1, &"rover", STRING, PLAIN, &""],
		[2, &"chassis", MESSAGE, OPTIONAL, &"Motion"],
		[3, &"wheels", MESSAGE, REPEATED, &"WheelChange"],
		[4, &"joints", MESSAGE, REPEATED, &"JointState"],
	],
	&"RoverCommand": [
		[1, &"rover", STRING, PLAIN, &""],
		[2, &"command", MESSAGE, OPTIONAL, &"Command"],
	],
	&"RoverShape": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"size", VECTOR3, OPTIONAL, &"Vec3"],
		[3, &"box_center", VECTOR3, OPTIONAL, &"Vec3"],
		[4, &"mass", DOUBLE, PLAIN, &""],
		[5, &"links", MESSAGE, REPEATED, &"LinkShape"],
		[6, &"wheels", MESSAGE, REPEATED, &"MountedWheel"],
		[7, &"colliders", MESSAGE, REPEATED, &"MountedCollider"],
		[8, &"belts", MESSAGE, REPEATED, &"BeltShape"],
		[9, &"box_is_bounds", BOOL, PLAIN, &""],
	],
	&"RoverState": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"chassis", MESSAGE, OPTIONAL, &"Motion"],
		[3, &"wheels", MESSAGE, REPEATED, &"WheelReport"],
		[4, &"joints", MESSAGE, REPEATED, &"JointState"],
		[5, &"distance", DOUBLE, PLAIN, &""],
		[6, &"energy", DOUBLE, PLAIN, &""],
		[7, &"solver_misses", INT, PLAIN, &""],
		[8, &"imu", MESSAGE, OPTIONAL, &"Imu"],
		[9, &"odometry", MESSAGE, OPTIONAL, &"Odometry"],
		[10, &"motor_energy", DOUBLE, PLAIN, &""],
		[11, &"height_scan", FLOAT, REPEATED, &""],
		[12, &"coupling", MESSAGE, OPTIONAL, &"CouplingReport"],
		[13, &"event_tallies", MESSAGE, REPEATED, &"EventTally"],
		[14, &"out_of_bounds", BOOL, PLAIN, &""],
		[15, &"contacts", MESSAGE, REPEATED, &"ContactReport"],
	],
	&"SaveSoilRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"SaveSoilResponse": [
		[1, &"data", BYTES, PLAIN, &""],
	],
	&"ScatteredRocks": [
		[1, &"count", INT, OPTIONAL, &""],
		[2, &"diameter", DOUBLE, OPTIONAL, &""],
		[3, &"seed", INT, PLAIN, &""],
		[4, &"size", VECTOR2, OPTIONAL, &"Vec2"],
		[5, &"center", VECTOR2, OPTIONAL, &"Vec2"],
		[6, &"clear_radius", DOUBLE, OPTIONAL, &""],
		[7, &"loose", BOOL, PLAIN, &""],
		[8, &"density", DOUBLE, OPTIONAL, &""],
	],
	&"Scenario": [
		[1, &"rate", DOUBLE, OPTIONAL, &""],
		[2, &"duration", DOUBLE, OPTIONAL, &""],
		[3, &"gravity", DOUBLE, OPTIONAL, &""],
		[4, &"coupling", ENUM, PLAIN, &"Coupling"],
		[5, &"terrain", MESSAGE, OPTIONAL, &"Terrain"],
		[6, &"soil", MESSAGE, OPTIONAL, &"Soil"],
		[7, &"rovers", MESSAGE, REPEATED, &"Rover"],
		[8, &"solver", MESSAGE, OPTIONAL, &"SolverSettings"],
	],
	&"ScenarioSource": [
		[1, &"scenario", MESSAGE, OPTIONAL, &"Scenario"],
		[2, &"text", STRING, OPTIONAL, &""],
		[3, &"path", STRING, PLAIN, &""],
		[4, &"upload", STRING, PLAIN, &""],
	],
	&"SendCommandsRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"commands", MESSAGE, REPEATED, &"RoverCommand"],
		[3, &"temporary", BOOL, PLAIN, &""],
		[4, &"hand_back", BOOL, PLAIN, &""],
	],
	&"SendCommandsResponse": [
		[1, &"step", INT, PLAIN, &""],
	],
	&"Servo": [
		[1, &"max_effort", DOUBLE, OPTIONAL, &""],
		[2, &"max_speed", DOUBLE, OPTIONAL, &""],
		[3, &"max_acceleration", DOUBLE, OPTIONAL, &""],
	],
	&"SetPacingRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"pacing", MESSAGE, OPTIONAL, &"Pacing"],
	],
	&"SetPacingResponse": [
		[1, &"info", MESSAGE, OPTIONAL, &"SimulationInfo"],
	],
	&"SetSoilRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"soil", MESSAGE, OPTIONAL, &"Soil"],
		[3, &"text", STRING, OPTIONAL, &""],
		[4, &"upload", STRING, PLAIN, &""],
	],
	&"SetSoilResponse": [
		[1, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
	],
	&"SetStateRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"rovers", MESSAGE, REPEATED, &"RoverChange"],
	],
	&"SetStateResponse": [
		[1, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
	],
	&"SetUpRequest": [
		[1, &"setup", MESSAGE, OPTIONAL, &"SoilSetup"],
		[2, &"heights", MESSAGE, OPTIONAL, &"HeightChunk"],
		[3, &"shapes", BYTES, OPTIONAL, &""],
	],
	&"SetUpResponse": [
		[1, &"traits", MESSAGE, OPTIONAL, &"SoilTraits"],
		[2, &"send_shapes", BOOL, PLAIN, &""],
	],
	&"SimulationInfo": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"name", STRING, PLAIN, &""],
		[3, &"rate", DOUBLE, PLAIN, &""],
		[4, &"step", INT, PLAIN, &""],
		[5, &"epoch", INT, PLAIN, &""],
		[6, &"soil", STRING, PLAIN, &""],
		[7, &"rovers", STRING, REPEATED, &""],
		[8, &"pacing", MESSAGE, OPTIONAL, &"Pacing"],
		[9, &"error", STRING, PLAIN, &""],
		[10, &"real_time_factor", DOUBLE, PLAIN, &""],
		[11, &"soil_preset", STRING, PLAIN, &""],
	],
	&"SimulationState": [
		[1, &"epoch", INT, PLAIN, &""],
		[2, &"step", INT, PLAIN, &""],
		[3, &"time", DOUBLE, PLAIN, &""],
		[4, &"rovers", MESSAGE, REPEATED, &"RoverState"],
		[5, &"events", MESSAGE, REPEATED, &"Event"],
		[6, &"event_count", INT, PLAIN, &""],
		[7, &"fallback", MESSAGE, OPTIONAL, &"Fallback"],
		[8, &"bodies", MESSAGE, REPEATED, &"LooseBodyState"],
	],
	&"SnapshotInfo": [
		[1, &"snapshot", STRING, PLAIN, &""],
		[2, &"name", STRING, PLAIN, &""],
		[3, &"step", INT, PLAIN, &""],
		[4, &"soil", STRING, PLAIN, &""],
		[5, &"rovers", STRING, REPEATED, &""],
	],
	&"Soil": [
		[1, &"rigid", MESSAGE, OPTIONAL, &"RigidSoil"],
		[2, &"bekker", MESSAGE, OPTIONAL, &"BekkerSoil"],
		[3, &"remote", MESSAGE, OPTIONAL, &"RemoteSoil"],
		[4, &"prototype", MESSAGE, OPTIONAL, &"PrototypeSoil"],
		[5, &"hybrid", MESSAGE, OPTIONAL, &"HybridSoil"],
	],
	&"SoilMap": [
		[1, &"file", STRING, PLAIN, &""],
		[2, &"rows", STRING, REPEATED, &""],
		[3, &"size", VECTOR2, OPTIONAL, &"Vec2"],
		[4, &"center", VECTOR2, OPTIONAL, &"Vec2"],
		[5, &"soils", MESSAGE, REPEATED, &"MappedSoil"],
	],
	&"SoilSetup": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"epoch", INT, PLAIN, &""],
		[3, &"gravity", DOUBLE, PLAIN, &""],
		[4, &"dt", DOUBLE, PLAIN, &""],
		[5, &"surface", MESSAGE, OPTIONAL, &"Surface"],
		[6, &"wheels", MESSAGE, REPEATED, &"WheelShape"],
		[7, &"bodies", MESSAGE, REPEATED, &"ColliderShape"],
		[8, &"meshes", MESSAGE, REPEATED, &"Mesh"],
		[9, &"shapes_withheld", BOOL, PLAIN, &""],
		[10, &"shape_bytes", INT, PLAIN, &""],
	],
	&"SoilTraits": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"memory", ENUM, PLAIN, &"SoilMemory"],
		[3, &"max_dt", DOUBLE, OPTIONAL, &""],
		[4, &"owns_geometry", BOOL, PLAIN, &""],
		[5, &"holds_suspension", BOOL, PLAIN, &""],
		[6, &"ignores_grousers", BOOL, PLAIN, &""],
		[7, &"partial_queries", BOOL, PLAIN, &""],
		[8, &"takes_bodies", BOOL, PLAIN, &""],
		[9, &"flattens_tyres", BOOL, PLAIN, &""],
	],
	&"SolverHello": [
		[1, &"name", STRING, PLAIN, &""],
	],
	&"SolverSettings": [
		[1, &"max_iterations", INT, OPTIONAL, &""],
		[2, &"tolerance", DOUBLE, OPTIONAL, &""],
		[3, &"floor_depth", DOUBLE, OPTIONAL, &""],
		[4, &"rovers_collide", BOOL, OPTIONAL, &""],
		[5, &"substeps", INT, OPTIONAL, &""],
		[6, &"attempts", INT, OPTIONAL, &""],
	],
	&"SolverWelcome": [
	],
	&"Start": [
		[1, &"x", DOUBLE, PLAIN, &""],
		[2, &"y", DOUBLE, PLAIN, &""],
		[3, &"heading_deg", DOUBLE, PLAIN, &""],
		[4, &"drop", DOUBLE, PLAIN, &""],
		[5, &"velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[6, &"angular_velocity", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"Steering": [
		[1, &"max_angle_deg", DOUBLE, OPTIONAL, &""],
		[2, &"max_speed", DOUBLE, OPTIONAL, &""],
		[3, &"max_torque", DOUBLE, OPTIONAL, &""],
		[4, &"pivot", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"axis", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"StepRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"from_step", INT, OPTIONAL, &""],
		[3, &"epoch", INT, OPTIONAL, &""],
		[4, &"steps", INT, OPTIONAL, &""],
		[5, &"commands", MESSAGE, REPEATED, &"RoverCommand"],
		[6, &"request_id", STRING, PLAIN, &""],
	],
	&"StepResponse": [
		[1, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
	],
	&"StopRecordingRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"recording", STRING, PLAIN, &""],
	],
	&"StopRecordingResponse": [
	],
	&"StreamWheelContactRequest": [
		[1, &"query", MESSAGE, OPTIONAL, &"QueryWheelContactRequest"],
	],
	&"StreamWheelContactResponse": [
		[1, &"query", MESSAGE, OPTIONAL, &"QueryWheelContactResponse"],
	],
	&"Surface": [
		[1, &"plane", MESSAGE, OPTIONAL, &"GroundPlane"],
		[2, &"grid", MESSAGE, OPTIONAL, &"Grid"],
	],
	&"SurfacePatch": [
		[1, &"grid", MESSAGE, OPTIONAL, &"Grid"],
		[2, &"offsets", FLOAT, REPEATED, &""],
	],
	&"Suspension": [
		[1, &"stiffness", DOUBLE, OPTIONAL, &""],
		[2, &"frequency", DOUBLE, OPTIONAL, &""],
		[3, &"damping", DOUBLE, OPTIONAL, &""],
		[4, &"damping_ratio", DOUBLE, OPTIONAL, &""],
		[5, &"travel", DOUBLE, OPTIONAL, &""],
		[6, &"preload", DOUBLE, OPTIONAL, &""],
	],
	&"TakeSnapshotRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"name", STRING, PLAIN, &""],
	],
	&"TakeSnapshotResponse": [
		[1, &"info", MESSAGE, OPTIONAL, &"SnapshotInfo"],
	],
	&"TearDownRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
	],
	&"TearDownResponse": [
	],
	&"Terrain": [
		[1, &"plane", MESSAGE, OPTIONAL, &"Plane"],
		[2, &"heightfield", MESSAGE, OPTIONAL, &"Heightfield"],
		[3, &"generated", MESSAGE, OPTIONAL, &"GeneratedTerrain"],
		[4, &"bodies", MESSAGE, REPEATED, &"Body"],
		[5, &"rocks", MESSAGE, OPTIONAL, &"ScatteredRocks"],
	],
	&"TriangleChunk": [
		[1, &"corners", FLOAT, REPEATED, &""],
	],
	&"Tyre": [
		[1, &"along", MESSAGE, REPEATED, &"CurvePoint"],
		[2, &"across_deg", MESSAGE, REPEATED, &"CurvePoint"],
	],
	&"UploadFilesRequest": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"data", BYTES, PLAIN, &""],
	],
	&"UploadFilesResponse": [
		[1, &"upload", STRING, PLAIN, &""],
	],
	&"UploadSnapshotRequest": [
		[1, &"data", BYTES, PLAIN, &""],
	],
	&"UploadSnapshotResponse": [
		[1, &"info", MESSAGE, OPTIONAL, &"SnapshotInfo"],
	],
	&"Vec2": [
		[1, &"x", DOUBLE, PLAIN, &""],
		[2, &"y", DOUBLE, PLAIN, &""],
	],
	&"Vec3": [
		[1, &"x", DOUBLE, PLAIN, &""],
		[2, &"y", DOUBLE, PLAIN, &""],
		[3, &"z", DOUBLE, PLAIN, &""],
	],
	&"WatchRequest": [
		[1, &"simulation", STRING, PLAIN, &""],
		[2, &"max_rate", DOUBLE, OPTIONAL, &""],
	],
	&"WatchResponse": [
		[1, &"state", MESSAGE, OPTIONAL, &"SimulationState"],
		[2, &"info", MESSAGE, OPTIONAL, &"SimulationInfo"],
	],
	&"Wheel": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"parent", STRING, OPTIONAL, &""],
		[3, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[4, &"radius", DOUBLE, OPTIONAL, &""],
		[5, &"width", DOUBLE, OPTIONAL, &""],
		[6, &"grousers", MESSAGE, OPTIONAL, &"Grousers"],
		[7, &"mass", DOUBLE, OPTIONAL, &""],
		[8, &"spin_inertia", DOUBLE, OPTIONAL, &""],
		[9, &"rotor_inertia", DOUBLE, OPTIONAL, &""],
		[10, &"max_torque", DOUBLE, OPTIONAL, &""],
		[11, &"max_speed", DOUBLE, OPTIONAL, &""],
		[12, &"torque_curve", MESSAGE, REPEATED, &"CurvePoint"],
		[13, &"driven", BOOL, OPTIONAL, &""],
		[14, &"brake_torque", DOUBLE, OPTIONAL, &""],
		[15, &"suspension", MESSAGE, OPTIONAL, &"Suspension"],
		[16, &"steering", MESSAGE, OPTIONAL, &"Steering"],
		[17, &"probe", ENUM, OPTIONAL, &"Probe"],
		[18, &"max_slope_deg", DOUBLE, OPTIONAL, &""],
		[19, &"probe_every", INT, OPTIONAL, &""],
		[20, &"tyre", MESSAGE, OPTIONAL, &"Tyre"],
		[21, &"radial_stiffness", DOUBLE, OPTIONAL, &""],
		[22, &"tyre_pressure", DOUBLE, OPTIONAL, &""],
		[23, &"hysteresis", DOUBLE, OPTIONAL, &""],
		[24, &"mesh", MESSAGE, OPTIONAL, &"WheelMesh"],
		[25, &"axle", VECTOR3, OPTIONAL, &"Vec3"],
		[26, &"rollers", MESSAGE, OPTIONAL, &"Rollers"],
		[27, &"axle_friction", DOUBLE, OPTIONAL, &""],
		[28, &"axle_damping", DOUBLE, OPTIONAL, &""],
		[29, &"rolling_resistance", DOUBLE, OPTIONAL, &""],
	],
	&"WheelChange": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"spin", DOUBLE, OPTIONAL, &""],
		[3, &"compression", DOUBLE, OPTIONAL, &""],
		[4, &"steer_angle", DOUBLE, OPTIONAL, &""],
	],
	&"WheelCommand": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"wheel_speed", DOUBLE, OPTIONAL, &""],
		[3, &"torque", DOUBLE, OPTIONAL, &""],
		[4, &"brake", DOUBLE, OPTIONAL, &""],
		[5, &"steer_angle", DOUBLE, OPTIONAL, &""],
	],
	&"WheelMesh": [
		[1, &"file", STRING, OPTIONAL, &""],
		[2, &"surface", MESSAGE, OPTIONAL, &"Mesh"],
		[3, &"scale", DOUBLE, OPTIONAL, &""],
		[4, &"rotation_deg", VECTOR3, OPTIONAL, &"Vec3"],
	],
	&"WheelReport": [
		[1, &"name", STRING, PLAIN, &""],
		[2, &"hub", MESSAGE, OPTIONAL, &"Motion"],
		[3, &"in_contact", BOOL, PLAIN, &""],
		[4, &"load", DOUBLE, PLAIN, &""],
		[5, &"sinkage", DOUBLE, PLAIN, &""],
		[6, &"slip", DOUBLE, PLAIN, &""],
		[7, &"spin", DOUBLE, PLAIN, &""],
		[8, &"torque", DOUBLE, PLAIN, &""],
		[9, &"compression", DOUBLE, PLAIN, &""],
		[10, &"steer_angle", DOUBLE, PLAIN, &""],
		[11, &"spin_angle", DOUBLE, PLAIN, &""],
		[12, &"applied", MESSAGE, OPTIONAL, &"Wrench"],
		[13, &"returned", MESSAGE, OPTIONAL, &"Wrench"],
		[14, &"guards", ENUM, REPEATED, &"Guard"],
		[15, &"guarded_steps", INT, PLAIN, &""],
		[16, &"returned_impulse", VECTOR3, OPTIONAL, &"Vec3"],
		[17, &"applied_impulse", VECTOR3, OPTIONAL, &"Vec3"],
		[18, &"deflection", DOUBLE, PLAIN, &""],
	],
	&"WheelShape": [
		[1, &"id", INT, PLAIN, &""],
		[2, &"name", STRING, PLAIN, &""],
		[3, &"radius", DOUBLE, PLAIN, &""],
		[4, &"width", DOUBLE, PLAIN, &""],
		[5, &"grousers", MESSAGE, OPTIONAL, &"Grousers"],
		[6, &"mesh_index", INT, OPTIONAL, &""],
	],
	&"WheelState": [
		[1, &"id", INT, PLAIN, &""],
		[2, &"position", VECTOR3, OPTIONAL, &"Vec3"],
		[3, &"orientation", QUATERNION, OPTIONAL, &"Quaternion"],
		[4, &"linear_velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[5, &"angular_velocity", VECTOR3, OPTIONAL, &"Vec3"],
		[6, &"radius", DOUBLE, PLAIN, &""],
		[7, &"width", DOUBLE, PLAIN, &""],
		[8, &"ground", MESSAGE, OPTIONAL, &"Ground"],
		[9, &"more_ground", MESSAGE, REPEATED, &"Ground"],
		[10, &"grousers", MESSAGE, OPTIONAL, &"Grousers"],
		[11, &"carried_mass", DOUBLE, PLAIN, &""],
		[12, &"drive_torque", DOUBLE, PLAIN, &""],
		[13, &"applied", MESSAGE, OPTIONAL, &"Wrench"],
		[14, &"guards", ENUM, REPEATED, &"Guard"],
		[15, &"throttle", DOUBLE, PLAIN, &""],
		[16, &"radial_stiffness", DOUBLE, OPTIONAL, &""],
	],
	&"Wrench": [
		[1, &"force", VECTOR3, OPTIONAL, &"Vec3"],
		[2, &"torque", VECTOR3, OPTIONAL, &"Vec3"],
	],
}
