extends Node3D
## Draws one of the server's rovers, interpolating between its last two states. The node's origin is
## the centre of mass.

const _Frames := preload("../wire/frames.gd")
const _Pb := preload("../wire/messages.gd")
const _Reader := preload("../wire/reader.gd")
const _Meshes := preload("meshes.gd")
const _BeltView := preload("belt_view.gd")
const _Convex := preload("../ground/convex.gd")
const _PRISMATIC: int = _Pb.ENUMS.JointKind.JOINT_KIND_PRISMATIC

var wheels: Array[RodasoloWheel] = []
## The ids of the wheels that run inside a belt.
var road_wheels: PackedInt32Array = []
## The chassis's box, and its other colliders.
var chassis: Node3D = Node3D.new()
var linear_velocity: Vector3
var angular_velocity: Vector3

var _shape: Dictionary  # Its RoverShape message.
var _box: AABB
var _colliders: Array[MeshInstance3D] = []
var _link_frames: Dictionary[int, Node3D] = {}  # Of the links that have colliders.
var _belts: Array[_BeltView] = []
var _tubes: Array[MeshInstance3D] = []
var _tube_mesh: CapsuleMesh = CapsuleMesh.new()
var _thickness: float
var _from: Array[Transform3D] = []  # The chassis in the world, then each wheel on the chassis.
var _to: Array[Transform3D] = []
var _joints_from: PackedFloat64Array = []  # Each link's joint, then each belt's travel.
var _joints_to: PackedFloat64Array = []


func _init(shape: Dictionary) -> void:
	_shape = shape
	name = shape.name
	top_level = true
	var hull: BoxMesh = BoxMesh.new()
	hull.size = _Frames.body_from_wire(shape.size).abs()
	hull.material = _Meshes.material(Color(0.9, 0.89, 0.85))
	var center: Vector3 = _Frames.body_from_wire(shape.get(&"box_center", Vector3.ZERO))
	_box = AABB(center - hull.size / 2.0, hull.size)
	add_child(chassis)
	if not shape.box_is_bounds:
		_add_mesh(chassis, hull).position = center
	for mounted: Dictionary in shape.wheels:
		var wheel: RodasoloWheel = RodasoloWheel.new()
		wheel.name = mounted.shape.name.get_file()
		wheel.radius = mounted.shape.radius
		wheel.width = mounted.shape.width
		wheel.grouser_count = mounted.shape.get(&"grousers", {}).get(&"count", 0)
		wheel.grouser_height = mounted.shape.get(&"grousers", {}).get(&"height", 0.0)
		wheel.position = _Frames.body_from_wire(mounted.get(&"position", Vector3.ZERO))
		wheels.append(wheel)
		add_child(wheel)
	_thickness = 0.14 * wheels[0].radius if wheels else 0.02 * hull.size.length()
	_tube_mesh.radius = _thickness
	_tube_mesh.height = 1.0 + 2.0 * _thickness
	_tube_mesh.radial_segments = 12
	_tube_mesh.rings = 2
	_tube_mesh.material = _Meshes.material(Color(0.3, 0.3, 0.33), 0.4)
	for i: int in shape.links.size() + 2 * wheels.size():
		_tubes.append(_add_mesh(self, _tube_mesh))
	var paint: Material = _Meshes.material(Color(0.85, 0.65, 0.15))
	for mounted: Dictionary in shape.colliders:
		_add_collider(mounted).material_override = paint
	for belt: Dictionary in shape.belts:
		_add_belt(belt)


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
	for belt: Dictionary in _shape.belts:
		var wheel: RodasoloWheel = wheels[belt.wheels[0]]
		var angle: int = reader.find(wheel._report_offset, _Pb.WheelReport.SPIN_ANGLE)
		joints.append(wheel.radius * reader.bytes.decode_double(angle))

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
	for i: int in _belts.size():
		var joint: int = pivots.size() + i
		_belts[i].update(lerpf(_joints_from[joint], _joints_to[joint], weight))


## Returns the lowest point of each wheel and collider, with every joint at rest. A rover with no
## wheels may also stand on its box.
func low_points() -> Array[Vector3]:
	var points: Array[Vector3] = []
	for i: int in wheels.size():
		var hub: Vector3 = _Frames.body_from_wire(_shape.wheels[i].position)
		points.append(hub + Vector3.DOWN * wheels[i]._outer_radius())
	for mounted: Dictionary in _shape.colliders:
		var pose: Transform3D = _Frames.mount_from_wire(mounted)
		points.append(pose * _Convex.new(mounted.geometry).support(Vector3.DOWN * pose.basis))
	if wheels.is_empty() and not _shape.box_is_bounds:
		points.append(_box.get_center() + Vector3.DOWN * _box.size.y / 2.0)
	return points


func _add_mesh(parent: Node3D, mesh: Mesh) -> MeshInstance3D:
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = mesh
	parent.add_child(node)
	return node


# Puts a MountedCollider on its link. A tube holds one that touches nothing else on that link.
func _add_collider(mounted: Dictionary) -> MeshInstance3D:
	var frame: Node3D = chassis
	var pose: Transform3D = _Frames.mount_from_wire(mounted)
	var from: Vector3 = pose.origin.clamp(_box.position, _box.end)
	if mounted.has(&"parent"):
		if not _link_frames.has(mounted.parent):
			_link_frames[mounted.parent] = Node3D.new()
			add_child(_link_frames[mounted.parent])
		frame = _link_frames[mounted.parent]
		from = _Frames.body_from_wire(_shape.links[mounted.parent].get(&"position", Vector3.ZERO))
	var size: Vector3 = _Meshes.scale_of(mounted.geometry)
	var node: MeshInstance3D = _add_mesh(frame, _Meshes.convex(mounted.geometry))
	# It is slightly larger, so that it shows where its faces coincide with the box's.
	node.transform = pose.scaled_local(1.002 * size)
	var bounds: AABB = (node.transform * node.get_aabb()).grow(_thickness)
	var holds_it: Callable = func(other: MeshInstance3D) -> bool:
		return other.get_parent() == frame and bounds.intersects(other.transform * other.get_aabb())
	if not _colliders.any(holds_it):
		# A tube ends at a box's nearest point, so that it stays out of a bucket.
		var half: Vector3 = size / 2.0 if mounted.geometry.has(&"box") else Vector3.ZERO
		var to: Vector3 = pose * (from * pose).clamp(-half, half)
		_add_mesh(frame, _tube_mesh).transform = _tube(from, to)
	_colliders.append(node)
	return node


func _add_belt(belt: Dictionary) -> void:
	var inside: Array[RodasoloWheel] = []
	for i: int in belt.wheels:
		inside.append(wheels[i])
		road_wheels.append(_shape.wheels[i].shape.id)
		# A road wheel is drawn smaller, to fit inside its belt.
		var radius: float = (1.0 - _BeltView.THICKNESS) * wheels[i].radius
		_add_mesh(wheels[i], _Meshes.wheel(radius, 0.9 * wheels[i].width, 0, 0.0))
	_belts.append(_BeltView.new(inside, belt.width))
	add_child(_belts[-1])


# Forward kinematics: moves the links' colliders, and returns each joint's position on the chassis.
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
	for link: int in _link_frames:
		_link_frames[link].transform = transforms[link]
	return pivots


# Returns where the tube to a part starts: at its parent link's joint, or on the chassis's box.
func _anchor(part: Dictionary, pivots: Array[Vector3], end: Vector3) -> Vector3:
	if part.has(&"parent"):
		return pivots[part.parent]
	return end.clamp(_box.position + 0.05 * _box.size, _box.end - 0.05 * _box.size)


func _tube(from: Vector3, to: Vector3) -> Transform3D:
	var length: float = maxf(from.distance_to(to), 1e-3)
	var direction: Vector3 = from.direction_to(to) if length > 1e-3 else Vector3.UP
	var orientation: Basis = Basis(
		Quaternion(Vector3.UP, direction if direction.y >= 0.0 else -direction)
	)
	return Transform3D(orientation * Basis.from_scale(Vector3(1.0, length, 1.0)), (from + to) / 2.0)
