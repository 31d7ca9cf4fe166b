extends Node3D
## Draws one of the server's rovers, interpolating between its last two states. The node's origin is
## the centre of mass.

const _Frames := preload("../wire/frames.gd")
const _Pb := preload("../wire/messages.gd")
const _Reader := preload("../wire/reader.gd")
const _Meshes := preload("meshes.gd")
const _PRISMATIC: int = _Pb.ENUMS.JointKind.JOINT_KIND_PRISMATIC

var wheels: Array[RodasoloWheel] = []
var box: MeshInstance3D = MeshInstance3D.new()
var linear_velocity: Vector3
var angular_velocity: Vector3

var _shape: Dictionary  # Its RoverShape message.
var _tubes: Array[MeshInstance3D] = []
var _thickness: float
var _from: Array[Transform3D] = []  # The chassis in the world, then each wheel on the chassis.
var _to: Array[Transform3D] = []
var _joints_from: PackedFloat64Array = []
var _joints_to: PackedFloat64Array = []


func _init(shape: Dictionary) -> void:
	_shape = shape
	name = shape.name
	top_level = true
	var hull: BoxMesh = BoxMesh.new()
	hull.size = _Frames.body_from_wire(shape.size).abs()
	hull.material = _Meshes.material(Color(0.9, 0.89, 0.85))
	box.mesh = hull
	box.position = _Frames.body_from_wire(shape.get(&"box_center", Vector3.ZERO))
	add_child(box)
	for mounted: Dictionary in shape.wheels:
		var wheel: RodasoloWheel = RodasoloWheel.new()
		wheel.name = mounted.shape.name.get_file()
		wheel.radius = mounted.shape.radius
		wheel.width = mounted.shape.width
		wheel.grouser_count = mounted.shape.get(&"grousers", {}).get(&"count", 0)
		wheel.grouser_height = mounted.shape.get(&"grousers", {}).get(&"height", 0.0)
		wheels.append(wheel)
		add_child(wheel)
	_thickness = 0.14 * wheels[0].radius
	var tube: CapsuleMesh = CapsuleMesh.new()
	tube.radius = _thickness
	tube.height = 1.0 + 2.0 * _thickness
	tube.radial_segments = 12
	tube.rings = 2
	tube.material = _Meshes.material(Color(0.3, 0.3, 0.33), 0.4)
	for i: int in shape.links.size() + 2 * wheels.size():
		var node: MeshInstance3D = MeshInstance3D.new()
		node.mesh = tube
		_tubes.append(node)
		add_child(node)


## Reads the RoverState message at [param offset]. The next interpolation starts at [param weight]
## of the previous one, or at this state if that is negative.
func push_state(reader: _Reader, offset: int, weight: float) -> void:
	var state: PackedInt32Array = reader.scan(offset, _Pb.RoverState.WHEELS, _Pb.RoverState.WHEELS)
	var motion: PackedInt32Array = reader.scan(
		state[_Pb.RoverState.CHASSIS], _Pb.Motion.ANGULAR_VELOCITY
	)
	linear_velocity = reader.read_vector(motion[_Pb.Motion.LINEAR_VELOCITY])
	angular_velocity = reader.read_vector(motion[_Pb.Motion.ANGULAR_VELOCITY])
	var poses: Array[Transform3D] = [
		reader.read_pose(motion[_Pb.Motion.POSITION], motion[_Pb.Motion.ORIENTATION])
	]
	var to_chassis: Transform3D = poses[0].inverse()
	for i: int in wheels.size():
		var report: int = reader.repeated_offsets[i]
		wheels[i]._reader = reader
		wheels[i]._report_offset = report
		var hub: int = reader.find(report, _Pb.WheelReport.HUB)
		motion = reader.scan(hub, _Pb.Motion.ORIENTATION)
		poses.append(
			(
				to_chassis
				* reader.read_pose(motion[_Pb.Motion.POSITION], motion[_Pb.Motion.ORIENTATION])
			)
		)
	var joints: PackedFloat64Array = []
	reader.scan(offset, _Pb.RoverState.JOINTS, _Pb.RoverState.JOINTS)
	for joint_offset: int in reader.repeated_offsets:
		var joint: PackedInt32Array = reader.scan(joint_offset, _Pb.JointState.POSITION)
		joints.append(reader.bytes.decode_double(joint[_Pb.JointState.POSITION]))

	if weight < 0.0 or weight >= 1.0:
		_from = poses.duplicate() if weight < 0.0 else _to
		_joints_from = joints.duplicate() if weight < 0.0 else _joints_to
	else:
		for i: int in poses.size():
			_from[i] = _from[i].interpolate_with(_to[i], weight)
		for i: int in joints.size():
			_joints_from[i] = lerpf(_joints_from[i], _joints_to[i], weight)
	_to = poses
	_joints_to = joints


func interpolate(weight: float) -> void:
	transform = _from[0].interpolate_with(_to[0], weight)
	var pivots: Array[Vector3] = _pivots(weight)
	for i: int in pivots.size():
		_tubes[i].transform = _tube(_anchor(_shape.links[i], pivots, pivots[i]), pivots[i])
	for i: int in wheels.size():
		var hub: Transform3D = _from[1 + i].interpolate_with(_to[1 + i], weight)
		wheels[i].transform = hub
		var clearance: float = wheels[i].width / 2.0 + 1.5 * _thickness
		var inboard: Vector3 = hub.origin - hub.basis.x * clearance * signf(hub.origin.x)
		var first: int = pivots.size() + 2 * i
		_tubes[first].transform = _tube(_anchor(_shape.wheels[i], pivots, inboard), inboard)
		_tubes[first + 1].transform = _tube(inboard, hub.origin)


## Returns each wheel's lowest point, with every joint at rest.
func wheel_bottoms() -> Array[Vector3]:
	var points: Array[Vector3] = []
	for i: int in wheels.size():
		var hub: Vector3 = _Frames.body_from_wire(_shape.wheels[i].position)
		points.append(hub + Vector3.DOWN * wheels[i]._outer_radius())
	return points


# Forward kinematics: returns the position of each link's joint in the chassis's frame.
func _pivots(weight: float) -> Array[Vector3]:
	var transforms: Array[Transform3D] = []
	var pivots: Array[Vector3] = []
	for link: Dictionary in _shape.links:
		var pivot: Vector3 = _Frames.body_from_wire(link.get(&"position", Vector3.ZERO))
		var axis: Vector3 = _Frames.body_from_wire(link.axis).normalized()
		var amount: float = lerpf(
			_joints_from[transforms.size()], _joints_to[transforms.size()], weight
		)
		var local: Transform3D = Transform3D(Basis.IDENTITY, axis * amount)
		if link.joint != _PRISMATIC:
			local = Transform3D(Basis(axis, amount), pivot - pivot.rotated(axis, amount))
		transforms.append(transforms[link.parent] * local if link.has(&"parent") else local)
		pivots.append(transforms[-1] * pivot)
	return pivots


# Returns where the tube to a part starts: at its parent link's joint, or on the chassis's box.
func _anchor(part: Dictionary, pivots: Array[Vector3], end: Vector3) -> Vector3:
	if part.has(&"parent"):
		return pivots[part.parent]
	var half: Vector3 = 0.45 * (box.mesh as BoxMesh).size
	return end.clamp(box.position - half, box.position + half)


func _tube(from: Vector3, to: Vector3) -> Transform3D:
	var length: float = maxf(from.distance_to(to), 1e-3)
	var direction: Vector3 = from.direction_to(to) if length > 1e-3 else Vector3.UP
	var orientation: Basis = Basis(
		Quaternion(Vector3.UP, direction if direction.y >= 0.0 else -direction)
	)
	return Transform3D(orientation * Basis.from_scale(Vector3(1.0, length, 1.0)), (from + to) / 2.0)
