class_name RodasoloGround
extends Node
## Makes the scene's colliders, including moving ones, the ground of a [RodasoloSimulation].
##
## By default every collider is rigid, with the friction of its physics material. To write a soil,
## extend this script and override [method _wheel_contact].
##
## Only the wheels' treads touch Godot's colliders. The chassis collides with nothing but the
## server's other rovers.

const _Pb := preload("wire/messages.gd")
const _Reader := preload("wire/reader.gd")
const _Writer := preload("wire/writer.gd")
const _Probe := preload("probe.gd")
const _Call := _Pb.AttachSolverResponse
const _Query := _Pb.QueryWheelContactRequest
const _PLACEMENT_RAY_HEIGHT: float = 2.0  # m above the simulation's node.

## The layers that the wheels drive on.
@export_flags_3d_physics var collision_mask: int = 1
## For a custom soil: other bodies that are made of it, such as a moving platform.
@export var soil_bodies: Array[PhysicsBody3D] = []

var _session: RodasoloSession
var _stream: RodasoloClient.ServerCall
var _welcome: RodasoloClient.ServerCall
var _solver_name: String = ""
var _last_set_up_id: int = 0  # The id of the last SetUp call.
var _probe: _Probe
var _writer: _Writer = _Writer.new()
var _reader: _Reader = _Reader.new()
var _contact_template: PackedByteArray  # The start of a ContactResult; its field offsets follow.
var _id_offset: int
var _point_offset: int
var _normal_offset: int
var _sinkage_offset: int
var _nearest_hits: Array[_Probe.ProbeHit] = []  # By wheel id.
var _next_wheel: int = 0
# A query may contain the wheels of only some rovers, so time is tracked by wheel id. These are the
# start and the end of the wheel's last query, in seconds into this physics tick.
var _query_starts: Dictionary[int, float] = {}
var _query_ends: Dictionary[int, float] = {}
var _delta: float = 0.0  # s; the time step of the current query.


## Override this to write a soil: return the force on the wheel, in newtons and global axes. It
## acts at the rim, and is called for each wheel that is below the surface of the soil. That is the
## [RodasoloTerrain], or in a scene without one every static body, and the [member soil_bodies].
## The server keeps any law stable.
## [codeblock]
## func _wheel_contact(wheel: SoilContact) -> Vector3:
##     var support: float = 50000.0 * wheel.sinkage
##     return support * (wheel.normal - 0.6 * (wheel.sliding / 0.05).limit_length(1.0))
## [/codeblock]
func _wheel_contact(_wheel: SoilContact) -> Vector3:
	return Vector3.ZERO


# A script's method list has one entry for each class that defines the method.
func _has_custom_soil() -> bool:
	var overrides: Array[Dictionary] = (get_script() as Script).get_script_method_list().filter(
		func(method: Dictionary) -> bool: return method.name == "_wheel_contact"
	)
	return overrides.size() > 1


func _is_attached() -> bool:
	return _stream != null and not _stream.done and _welcome.done


func _soil_message() -> Dictionary:
	# The timeout is long because the game may pause, or stop at a breakpoint, during a query.
	return {"remote": {"name": _solver_name, "timeout": 1e6}}


func _is_used_by_another(session: RodasoloSession) -> bool:
	return (
		is_instance_valid(_session)
		and _session != session
		and _session.is_inside_tree()
		and _session.ground == self
	)


func _bind_session(session: RodasoloSession) -> void:
	_session = session
	var ignored: Array[RID] = []
	for body: CollisionObject3D in session.find_children("*", "CollisionObject3D", true, false):
		ignored.append(body.get_rid())
	_probe = _Probe.new(session.get_world_3d(), collision_mask, ignored, session.terrain)
	_probe.has_soil = _has_custom_soil()
	_writer.begin_message(_Pb.QueryWheelContactResponse.CONTACTS)
	_id_offset = _writer.put_varint(_Pb.ContactResult.WHEEL_ID)
	_point_offset = _writer.put_vector(_Pb.ContactResult.POINT)
	_normal_offset = _writer.put_vector(_Pb.ContactResult.NORMAL)
	_sinkage_offset = _writer.put_double(_Pb.ContactResult.SINKAGE)
	_contact_template = _writer.take()


# Attaches to the server as a solver. The returned call ends when the server's welcome arrives.
func _attach() -> RodasoloClient.ServerCall:
	_solver_name = "godot-" + Crypto.new().generate_random_bytes(4).hex_encode()
	_last_set_up_id = 0
	_stream = _session.client.start(&"AttachSolver", {"hello": {"name": _solver_name}}, false)
	if _stream.done:
		return _stream
	_welcome = RodasoloClient.ServerCall.new()
	_stream.received.connect(_on_call)
	_stream.finished.connect(_on_finished)
	return _welcome


func _on_finished() -> void:
	if not _welcome.done:
		_welcome._end(_stream.code, _stream.error)


# Handles a call from the server. It runs within the client's poll, so also while a Step is pending.
func _on_call() -> void:
	var fields: PackedInt32Array = _reader.scan(_reader.open(_stream.bytes), _Call.QUERY)
	if fields[_Call.QUERY] != 0:
		_writer.put_varint(_Pb.AttachSolverRequest.CALL, _reader.read_varint(fields[_Call.CALL]))
		var offset: int = _writer.begin_message(_Pb.AttachSolverRequest.QUERY)
		_answer_query(_reader.scan(fields[_Call.QUERY], _Query.ATTEMPT, _Query.WHEELS))
		_writer.end_message(offset)
		_session.client.send(_stream, _writer.take())
		return
	var message: Dictionary = _stream.response
	var reply: Dictionary = {&"call": message.call}
	if message.has(&"welcome"):
		_welcome._end(RodasoloClient.Code.OK, "")
		return
	if message.has(&"set_up"):
		if message.call == _last_set_up_id:
			return
		_last_set_up_id = message.call
		_nearest_hits.clear()
		var memory: String = "forward_only" if _probe.has_soil else "stateless"
		reply.set_up = {"traits": {"name": "Godot", "memory": memory, "owns_geometry": true}}
	elif message.has(&"tear_down"):
		reply.tear_down = {}
	else:
		reply.error = {"code": RodasoloClient.Code.UNIMPLEMENTED}
	_session.client.send(_stream, reply)


func _begin_tick() -> void:
	_query_starts.clear()
	_query_ends.clear()
	_next_wheel = 0


# Writes the contacts for the query that the reader has just scanned.
func _answer_query(query: PackedInt32Array) -> void:
	var is_first_attempt: bool = _reader.read_varint(query[_Query.ATTEMPT]) == 0
	_delta = _reader.bytes.decode_double(query[_Query.DT])
	_probe.soil_bodies = soil_bodies
	_probe.begin_queries()
	for wheel_offset: int in _reader.repeated_offsets:
		_write_wheel_contacts(
			_reader.scan(wheel_offset, _Pb.WheelState.CARRIED_MASS), is_first_attempt
		)


func _write_wheel_contacts(wheel: PackedInt32Array, is_first_attempt: bool) -> void:
	var bytes: PackedByteArray = _reader.bytes
	var id: int = _reader.read_varint(wheel[_Pb.WheelState.ID])
	var elapsed: float = (_query_ends if is_first_attempt else _query_starts).get(id, 0.0)
	_query_starts[id] = elapsed
	_query_ends[id] = elapsed + _delta
	var pose: Transform3D = _reader.read_pose(
		wheel[_Pb.WheelState.POSITION], wheel[_Pb.WheelState.ORIENTATION]
	)
	var radius: float = bytes.decode_double(wheel[_Pb.WheelState.RADIUS])
	var width: float = bytes.decode_double(wheel[_Pb.WheelState.WIDTH])
	var speed: float = _reader.read_vector(wheel[_Pb.WheelState.LINEAR_VELOCITY]).length()
	# A strut may extend within the step at a speed that the query does not give, so allow for it.
	var margin: float = 0.2 * radius + _Probe.speculative_margin(radius, speed, _delta)
	_probe.set_carried_mass(bytes.decode_double(wheel[_Pb.WheelState.CARRIED_MASS]))
	var hits: Array[_Probe.ProbeHit] = _probe.find_contacts(
		pose.origin, pose.basis.x, radius, width, margin
	)
	if id >= _nearest_hits.size():
		_nearest_hits.resize(id + 1)
	_nearest_hits[id] = null if hits.is_empty() else hits[0]
	for hit: _Probe.ProbeHit in hits:
		if hit.velocity:  # Colliders move only between ticks, so extrapolate them to this substep.
			var rise: float = elapsed * hit.velocity.dot(hit.normal)
			hit.gap -= rise
			hit.point += rise * hit.normal
		var offset: int = _writer.append(_contact_template)
		_writer.set_varint(offset + _id_offset, id)
		_writer.set_vector(offset + _point_offset, hit.point + hit.gap * hit.normal)
		_writer.set_vector(offset + _normal_offset, hit.normal)
		_writer.set_double(offset + _sinkage_offset, -hit.gap)
		if not hit.is_soil:
			hit.write(_writer, _Pb.ContactResult.RIGID)
		elif hit.gap < 0.0:
			var contact: SoilContact = SoilContact.new(_reader, wheel, pose, hit, _delta)
			_writer.put_vector(_Pb.ContactResult.FORCE, _wheel_contact(contact))
		if hit.is_soil and hit.velocity:
			_writer.put_vector(_Pb.ContactResult.GROUND_VELOCITY, hit.velocity)
		_writer.end_message(offset)


# Applies the reaction of each wheel's force to the dynamic body under it. Call it for each rover,
# in order.
func _apply_reactions(wheels: Array[RodasoloWheel]) -> void:
	for wheel: RodasoloWheel in wheels:
		var hit: _Probe.ProbeHit = (
			_nearest_hits[_next_wheel] if _next_wheel < _nearest_hits.size() else null
		)
		if hit != null and hit.is_dynamic():
			hit.apply_reaction(wheel.force)
		_next_wheel += 1


# Returns the pose at which a rover is parallel to the ground below `start`, with one of
# `wheel_bottoms` on the ground and none below it.
func _place_on_ground(start: Transform3D, wheel_bottoms: Array[Vector3]) -> Transform3D:
	var below: _Probe.ProbeHit = _cast_down(start.origin)
	if below == null:
		return start
	var forward: Vector3 = (-start.basis.z).slide(below.normal)
	var pose: Transform3D = Transform3D(Basis.looking_at(forward, below.normal), below.point)
	var lift: float = -INF
	for bottom: Vector3 in wheel_bottoms:
		var hit: _Probe.ProbeHit = _cast_down(pose * Vector3(bottom.x, 0.0, bottom.z))
		var height: float = (hit.point - pose.origin).dot(below.normal) if hit != null else 0.0
		lift = maxf(lift, height - bottom.y)
	return pose.translated(below.normal * lift)


func _cast_down(point: Vector3) -> _Probe.ProbeHit:
	return _probe.cast(
		point + Vector3.UP * _PLACEMENT_RAY_HEIGHT, point + Vector3.DOWN * 100.0, true
	)


## One wheel's contact with the soil, in global axes.
class SoilContact:
	extends RefCounted

	## The wheel's index in the simulation.
	var id: int
	## The wheel's radius, in m.
	var radius: float
	## The wheel's width, in m.
	var width: float
	## The wheel's share of the rover's mass, in kg.
	var carried_mass: float
	## The position of the hub.
	var position: Vector3
	## The velocity of the hub relative to the ground, in m/s.
	var velocity: Vector3
	## The spin rate, in rad/s. Positive rolls forward.
	var spin: float
	## The point of the undisturbed surface above the rim's lowest point.
	var point: Vector3
	## The unit normal, pointing out of the ground.
	var normal: Vector3
	## The unit vector along the ground in which the wheel rolls.
	var heading: Vector3
	## The depth of the rim below the surface, in m. It is always positive.
	var sinkage: float
	## The velocity at which the rim slides over the ground, in m/s. Friction opposes it.
	var sliding: Vector3
	## See [member RodasoloWheel.slip].
	var slip: float
	## The body that the wheel touches.
	var collider: Object
	## The time for which the force will act, in s.
	var delta: float

	func _init(
		reader: _Reader,
		wheel: PackedInt32Array,
		pose: Transform3D,
		hit: _Probe.ProbeHit,
		step: float
	) -> void:
		var angular_velocity: Vector3 = reader.read_vector(wheel[_Pb.WheelState.ANGULAR_VELOCITY])
		id = reader.read_varint(wheel[_Pb.WheelState.ID])
		radius = reader.bytes.decode_double(wheel[_Pb.WheelState.RADIUS])
		width = reader.bytes.decode_double(wheel[_Pb.WheelState.WIDTH])
		carried_mass = reader.bytes.decode_double(wheel[_Pb.WheelState.CARRIED_MASS])
		position = pose.origin
		velocity = reader.read_vector(wheel[_Pb.WheelState.LINEAR_VELOCITY]) - hit.velocity
		spin = -angular_velocity.dot(pose.basis.x)
		point = hit.point
		normal = hit.normal
		heading = normal.cross(pose.basis.x).normalized()
		sinkage = -hit.gap
		sliding = (velocity + angular_velocity.cross(point - sinkage * normal - position)).slide(
			normal
		)
		slip = RodasoloWheel._slip_ratio(spin * radius, velocity.dot(heading))
		collider = hit.collider
		delta = step
