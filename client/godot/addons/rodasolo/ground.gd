class_name RodasoloGround
extends Node
## Makes the scene's colliders, including moving ones, the ground of a [RodasoloSimulation].
##
## By default every collider is rigid, with the friction of its physics material. To write a soil,
## extend this script and override [method _wheel_contact], [method _body_contact] or both.
##
## The wheels' treads always touch Godot's colliders. A rover's other colliders, its belts and loose
## bodies are called bodies. They touch them too if the scenario has a collider of its own or a
## loose body, or if the script overrides [method _body_contact].

const _Pb := preload("wire/messages.gd")
const _Reader := preload("wire/reader.gd")
const _Writer := preload("wire/writer.gd")
const _Probe := preload("probe.gd")
const _BodySolver := preload("ground/body_solver.gd")
const _SetUp := preload("ground/set_up.gd")
const _Call := _Pb.AttachSolverResponse
const _Query := _Pb.QueryWheelContactRequest
const _PLACEMENT_RAY_HEIGHT: float = 2.0  # m above the simulation's node.

## The layers that the rover drives on.
@export_flags_3d_physics var collision_mask: int = 1
## For a custom soil: other bodies that are made of it, such as a moving platform.
@export var soil_bodies: Array[PhysicsBody3D] = []

var _session: RodasoloSession
var _stream: RodasoloClient.ServerCall
var _welcome: RodasoloClient.ServerCall
var _solver_name: String = ""
var _set_up: _SetUp = _SetUp.new()
var _takes_bodies: bool = false
var _body_solver: _BodySolver = _BodySolver.new()
var _wheel_meshes: Dictionary[int, ArrayMesh] = {}  # By wheel id.
var _road_wheels: PackedInt32Array = []  # The ids of the wheels that run inside a belt.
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
# A query may contain the wheels of only some rovers, so time is tracked by wheel id, and by -1 less
# the id of a body. These are the start and the end of its last query, in seconds into this tick.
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


## Override this to make the soil bear bodies too, such as a belly, a footpad, a belt or a loose
## rock. Otherwise the soil is rigid to them. Return the force on one point of a body, in newtons
## and global axes. It is called for up to four points of each body that is below the surface.
## [codeblock]
## func _body_contact(contact: BodyContact) -> Vector3:
##     var support: float = 200000.0 * contact.sinkage * contact.area
##     return support * (contact.normal - 0.6 * (contact.sliding / 0.05).limit_length(1.0))
## [/codeblock]
func _body_contact(_contact: BodyContact) -> Vector3:
	return Vector3.ZERO


## Returns the simulation's bodies, each as it was at its last query.
func get_bodies() -> Array[SoilBody]:
	return _body_solver.bodies.values()


# A script's method list has one entry for each class that defines the method.
func _overrides(method_name: String) -> bool:
	var overrides: Array[Dictionary] = (get_script() as Script).get_script_method_list().filter(
		func(method: Dictionary) -> bool: return method.name == method_name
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
	_probe.has_soil = _overrides("_wheel_contact")
	_body_solver.probe = _BodySolver._BodyProbe.new(
		session.get_world_3d(), collision_mask, ignored, session.terrain
	)
	_body_solver.probe.has_soil = _overrides("_body_contact")
	_writer.begin_message(_Pb.QueryWheelContactResponse.CONTACTS)
	_id_offset = _writer.put_varint(_Pb.ContactResult.WHEEL_ID)
	_point_offset = _writer.put_vector(_Pb.ContactResult.POINT)
	_normal_offset = _writer.put_vector(_Pb.ContactResult.NORMAL)
	_sinkage_offset = _writer.put_double(_Pb.ContactResult.SINKAGE)
	_contact_template = _writer.take()


# Attaches to the server as a solver. The returned call ends when the server's welcome arrives.
func _attach() -> RodasoloClient.ServerCall:
	_solver_name = "godot-" + Crypto.new().generate_random_bytes(4).hex_encode()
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
		_answer_query(fields[_Call.QUERY])
		_writer.end_message(offset)
		_session.client.send(_stream, _writer.take())
		return
	var message: Dictionary = _stream.response
	var reply: Dictionary = {&"call": message.call}
	if message.has(&"welcome"):
		_welcome._end(RodasoloClient.Code.OK, "")
		return
	if message.has(&"set_up"):
		if not _set_up.add(message.set_up):
			return
		reply.set_up = _answer_set_up()
	elif message.has(&"tear_down"):
		reply.tear_down = {}
	else:
		reply.error = {"code": RodasoloClient.Code.UNIMPLEMENTED}
	_session.client.send(_stream, reply)


func _answer_set_up() -> Dictionary:
	if _set_up.message.shapes_withheld:
		return {"send_shapes": true}
	_nearest_hits.clear()
	_body_solver.set_up(_set_up.message.bodies)
	_wheel_meshes = _set_up.wheel_meshes()
	_takes_bodies = _body_solver.probe.has_soil or _set_up.has_extra_colliders()
	var has_soil: bool = _probe.has_soil or _body_solver.probe.has_soil
	var traits: Dictionary = {
		"name": "Godot",
		"memory": "forward_only" if has_soil else "stateless",
		"owns_geometry": true,
		"takes_bodies": _takes_bodies,
	}
	return {"traits": traits}


func _begin_tick() -> void:
	_query_starts.clear()
	_query_ends.clear()
	_next_wheel = 0


# Writes the contacts for the query at this offset of the reader.
func _answer_query(offset: int) -> void:
	var query: PackedInt32Array = _reader.scan(offset, _Query.ATTEMPT, _Query.WHEELS)
	var is_first_attempt: bool = _reader.read_varint(query[_Query.ATTEMPT]) == 0
	_delta = _reader.bytes.decode_double(query[_Query.DT])
	_probe.soil_bodies = soil_bodies
	_probe.begin_queries()
	for wheel_offset: int in _reader.repeated_offsets:
		_write_wheel_contacts(
			_reader.scan(wheel_offset, _Pb.WheelState.CARRIED_MASS), is_first_attempt
		)
	if not _takes_bodies:
		return
	_body_solver.probe.soil_bodies = soil_bodies
	_body_solver.probe.begin_queries()
	_reader.scan(offset, _Query.BODIES, _Query.BODIES)
	for body_offset: int in _reader.repeated_offsets:
		var state: PackedInt32Array = _reader.scan(body_offset, _Pb.BodyState.BELT_SPEED)
		var body: SoilBody = _body_solver.read(_reader, state)
		var elapsed: float = _advance_time(-1 - body.id, is_first_attempt)
		_body_solver.answer(_writer, body, _body_contact, elapsed, _delta)


# Returns the start of the current query of a wheel or a body, in seconds into this tick.
func _advance_time(key: int, is_first_attempt: bool) -> float:
	var elapsed: float = (_query_ends if is_first_attempt else _query_starts).get(key, 0.0)
	_query_starts[key] = elapsed
	_query_ends[key] = elapsed + _delta
	return elapsed


func _write_wheel_contacts(wheel: PackedInt32Array, is_first_attempt: bool) -> void:
	var bytes: PackedByteArray = _reader.bytes
	var id: int = _reader.read_varint(wheel[_Pb.WheelState.ID])
	var elapsed: float = _advance_time(id, is_first_attempt)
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
	if _takes_bodies and id in _road_wheels:  # Its belt bears for it.
		return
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
			contact.mesh = _wheel_meshes.get(id)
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
# `low_points` on the ground and none below it.
func _place_on_ground(start: Transform3D, low_points: Array[Vector3]) -> Transform3D:
	var below: _Probe.ProbeHit = _cast_down(start.origin)
	if below == null:
		return start
	var forward: Vector3 = (-start.basis.z).slide(below.normal)
	var pose: Transform3D = Transform3D(Basis.looking_at(forward, below.normal), below.point)
	var lift: float = -INF
	for bottom: Vector3 in low_points:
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
	## The wheel's real surface, about the hub and with X along the axle, or null if it has none.
	var mesh: ArrayMesh
	## The position of the hub.
	var position: Vector3
	## The wheel's axes, including its spin.
	var basis: Basis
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
		basis = pose.basis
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


## A collider that is not a wheel, in global axes.
class SoilBody:
	extends RefCounted

	## Its index in the simulation. Bodies and wheels are numbered separately.
	var id: int
	## "rover/collider", or a loose body's name.
	var name: String
	## A box, a sphere, a cylinder or a convex polygon.
	var shape: Shape3D
	## The Coulomb coefficient of its surface.
	var friction: float
	## Bodies with the same number are fixed to each other, or are spans of one belt.
	var link: int
	## Whether it is the span of a track's belt between two wheels.
	var is_belt: bool
	## Whether it is a loose body of the terrain, and not part of a rover.
	var is_loose: bool
	## The height of a belt's cleats, in m.
	var grouser_height: float
	## The pose of its shape.
	var transform: Transform3D
	## The velocity of its shape's origin, in m/s.
	var linear_velocity: Vector3
	## Its angular velocity, in rad/s.
	var angular_velocity: Vector3
	## The speed at which a belt runs around the shape, in m/s. Positive drives forward.
	var belt_speed: float
	## About how much mass moves with it, in kg.
	var carried_mass: float


## One point of a body that is in the soil, in global axes.
class BodyContact:
	extends RefCounted

	## The body.
	var body: SoilBody
	## The point of the undisturbed surface above it.
	var point: Vector3
	## The unit normal, pointing out of the ground.
	var normal: Vector3
	## Its depth below the surface, in m. It is always positive.
	var sinkage: float
	## Its share of the body's footprint, in m². The force is a pressure times this.
	var area: float
	## The width of the whole footprint, in m: a rectangle's shorter side, or 0.87 of a diameter.
	var width: float
	## The velocity of the body's surface relative to the ground, in m/s. It includes a belt's.
	var velocity: Vector3
	## The part of that velocity that is along the ground. Friction opposes it.
	var sliding: Vector3
	## The body of the scene that it touches.
	var collider: Object
	## The time for which the force will act, in s.
	var delta: float
	## If the law has a damper along the normal, set this to its coefficient, in N·s/m.
	var damping: float = 0.0

	func _init(touching: SoilBody, hit: _Probe.ProbeHit, step: float) -> void:
		body = touching
		point = hit.point
		normal = hit.normal
		sinkage = -hit.gap
		var arm: Vector3 = point - sinkage * normal - body.transform.origin
		var belt: Vector3 = body.belt_speed * body.transform.basis.x.cross(normal)
		velocity = body.linear_velocity + body.angular_velocity.cross(arm) + belt - hit.velocity
		sliding = velocity.slide(normal)
		collider = hit.collider
		delta = step
