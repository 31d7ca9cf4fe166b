@abstract
extends RefCounted
## A rover whose bodies Godot owns. It describes them to the server, sends their motion in each
## tick, and applies the forces that come back.

const _Frames := preload("../wire/frames.gd")
const _Pb := preload("../wire/messages.gd")
const _Reader := preload("../wire/reader.gd")
const _Writer := preload("../wire/writer.gd")
const _Encoder := preload("../wire/encoder.gd")
const _Probe := preload("../probe.gd")
# A wheel's node follows its hub, so a duplicate of a running rover reads the rest position from
# this metadata.
const _HUB_META: StringName = &"_rodasolo_hub"
# m; a body that moves this much more than its speed explains was teleported.
const _TELEPORT_DISTANCE: float = 0.2
const _TELEPORT_ANGLE: float = 0.3  # rad; the same for rotation.

var chassis: RigidBody3D
var state: PhysicsDirectBodyState3D
var wheels: Array[RodasoloWheel]
var probe: _Probe
## The chassis's pose at the start of the last tick.
var pose: Transform3D
## The mass (kg) and the gravity (m/s²) of the server's mirror of the chassis.
var mirrored_mass: float = 0.0
var mirrored_gravity: Vector3
## The coupling warning of the last response, or "".
var coupling_warning: String = ""

# The RPC for a tick, the field numbers of its request, and the number of its BodyTick field.
var _method: StringName
var _fields: Dictionary
var _tick_field: int

var _hubs: Array[Vector3] = []  # In the chassis's frame, fully extended.
var _writer: _Writer = _Writer.new()
var _reader: _Reader = _Reader.new()
var _encoder: _Encoder = _Encoder.new()
var _call: RodasoloClient.ServerCall
var _epoch: int = 0
var _step: int = 0

# The request up to its command, the offsets of its fields, and the request with the command.
var _request_prefix: PackedByteArray
var _epoch_offset: int
var _step_offset: int
var _dt_offset: int
var _tick_offset: int
var _motion_offset: int
var _force_offset: int
var _torque_offset: int
var _request_template: PackedByteArray

# The chassis in this tick, in global axes. Torques are about its centre of mass.
var _orientation: Quaternion
var _center: Vector3  # From its origin to its centre of mass.
var _velocity: Vector3
var _angular_velocity: Vector3
var _inertia: Basis
var _other_force: Vector3  # All external forces other than the mirror's gravity.
var _other_torque: Vector3
var _force: Vector3  # The force that this tick will apply.
var _torque: Vector3

var _bodies: Array[RigidBody3D] = []
var _held_velocities: Array[Array] = []  # Each body's two velocities before `hold`.


func _init(body: RigidBody3D, wheel_nodes: Array[RodasoloWheel]) -> void:
	chassis = body
	chassis.can_sleep = false
	state = PhysicsServer3D.body_get_direct_state(chassis.get_rid())
	wheels = wheel_nodes
	_bodies.append(chassis)
	for wheel: RodasoloWheel in wheels:
		var displacement: Vector3 = wheel.position - wheel.get_meta(_HUB_META, Vector3.INF)
		if displacement.is_finite():  # A duplicate: restore its rest position unless moved.
			var is_in_place: bool = (
				Vector2(displacement.x, displacement.z).length() < 0.1 * wheel.radius
			)
			wheel.transform = Transform3D(
				Basis.IDENTITY, wheel.get_meta(_HUB_META) if is_in_place else wheel.position
			)
		for warning: String in wheel._get_configuration_warnings():
			push_warning("%s: %s" % [wheel.name, warning])
		wheel.set_meta(_HUB_META, wheel.position)
		_hubs.append(wheel.position)


## Prepares the request for a simulation. [param is_new] is true if it has not been stepped yet.
func bind_simulation(simulation: String, is_new: bool) -> void:
	_step = 0 if is_new else _step
	_start_epoch(state.transform)
	_writer.put_bytes(_fields.SIMULATION, simulation.to_utf8_buffer())
	_epoch_offset = _writer.put_varint(_fields.EPOCH)
	_step_offset = _writer.put_varint(_fields.STEP)
	_dt_offset = _writer.put_double(_fields.DT)
	_tick_offset = _writer.begin_message(_tick_field)
	var part: int = _writer.begin_message(_Pb.BodyTick.CHASSIS)
	_motion_offset = _writer.put_motion(_Pb.Motion.POSITION)
	_writer.end_message(part)
	part = _writer.begin_message(_Pb.BodyTick.OTHER_WRENCH)
	_force_offset = _writer.put_vector(_Pb.Wrench.FORCE)
	_torque_offset = _writer.put_vector(_Pb.Wrench.TORQUE)
	_writer.end_message(part)
	_request_prefix = _writer.take()


## Sets the Command message for the following ticks. Returns an error message, or "".
func set_command(command: Dictionary) -> String:
	_set_encoded_command(_encoder.encode(&"Command", command))
	return "" if _encoder.error.is_empty() else "command." + _encoder.error


## Starts the call for one tick, in which [param force] and [param torque] also act on the chassis.
func send_query(
	client: RodasoloClient, delta: float, force: Vector3, torque: Vector3
) -> RodasoloClient.ServerCall:
	if not _held_velocities.is_empty():
		release()
	_read_chassis(delta)
	_force = force
	_torque = torque
	# Damping and gravity are sent in each tick, because an Area3D may change them:
	#   F = F_applied + F_constant + m (g - g_mirror - d_linear v)
	#   T = T_applied + T_constant - d_angular I ω
	var acceleration: Vector3 = state.get_total_gravity() - mirrored_gravity
	acceleration -= state.get_total_linear_damp() * _velocity
	var drag: Vector3 = state.get_total_angular_damp() * (_inertia * _angular_velocity)
	_other_force = force + state.get_constant_force() + mirrored_mass * acceleration
	_other_torque = torque + state.get_constant_torque() - drag

	_writer.bytes = _request_template.duplicate()
	_writer.set_varint(_epoch_offset, _epoch)
	_writer.set_varint(_step_offset, _step)
	_writer.set_double(_dt_offset, delta)
	_writer.set_motion(
		_motion_offset, pose.origin + _center, _orientation, _velocity, _angular_velocity
	)
	_writer.set_vector(_force_offset, _other_force)
	_writer.set_vector(_torque_offset, _other_torque)
	_write_wheels(delta)
	_call = client._start_reusing(_call, _method, _writer.take())
	_while_waiting(delta)
	return _call


## Applies the response to that call. Returns false, and applies nothing, if a wheel has been freed.
func apply_response(response: PackedByteArray, delta: float) -> bool:
	for wheel: Variant in wheels:
		if not is_instance_valid(wheel):
			return false
	_apply_response(_reader.open(response), delta)
	state.apply_central_force(_force)
	state.apply_torque(_torque)
	_step += 1
	return true


## Returns the Rover message.
func to_message() -> Dictionary:
	mirrored_mass = chassis.mass
	mirrored_gravity = Vector3(0.0, minf(0.0, state.total_gravity.y), 0.0)
	var axes: Basis = state.transform.basis
	var rover: Dictionary = {"name": chassis.name, "wheels": []}
	rover.chassis = {
		"mass": chassis.mass,
		"inertia": _Frames.inertia_to_wire(axes.transposed() * inertia() * axes),
		"center_of_mass": _Frames.body_to_wire(state.center_of_mass * axes),
		"collides": false,  # Godot handles the chassis's collisions.
	}
	for i: int in wheels.size():
		var mount: Dictionary = {"name": wheels[i].name, "position": _Frames.body_to_wire(_hubs[i])}
		rover.wheels.append(wheels[i]._to_message().merged(mount))
	return rover


## Returns the chassis's inertia tensor, in kg·m² and global axes.
func inertia() -> Basis:
	# Scale by the mass, or a heavy body's determinant would be too small for Basis.inverse.
	return (state.get_inverse_inertia_tensor() * mirrored_mass).inverse() * mirrored_mass


func rids() -> Array[RID]:
	var all: Array[RID] = []
	for body: RigidBody3D in _bodies:
		all.append(body.get_rid())
	return all


## Holds every body still for this tick. Freezing them would make their inertia unavailable.
func hold() -> void:
	for i: int in _bodies.size():
		var body: RigidBody3D = _bodies[i]
		if _held_velocities.size() == i:
			var body_state: PhysicsDirectBodyState3D = PhysicsServer3D.body_get_direct_state(
				body.get_rid()
			)
			_held_velocities.append([body_state.linear_velocity, body_state.angular_velocity])
			PhysicsServer3D.body_set_omit_force_integration(body.get_rid(), true)
		body.linear_velocity = Vector3.ZERO
		body.angular_velocity = Vector3.ZERO


## Restores the velocities that the bodies had before they were held.
func release() -> void:
	for i: int in _held_velocities.size():
		if is_instance_valid(_bodies[i]):
			_bodies[i].linear_velocity = _held_velocities[i][0]
			_bodies[i].angular_velocity = _held_velocities[i][1]
			PhysicsServer3D.body_set_omit_force_integration(
				_bodies[i].get_rid(), _bodies[i].custom_integrator
			)
	_held_velocities.clear()


## Moves the rover and stops it. The caller must discard the response to any pending tick.
func teleport(to: Transform3D) -> void:
	release()
	var motion: Transform3D = to * state.transform.affine_inverse()
	var poses: Array[Transform3D] = []
	for body: RigidBody3D in _bodies:
		poses.append(motion * PhysicsServer3D.body_get_direct_state(body.get_rid()).transform)
	for i: int in _bodies.size():
		_bodies[i].global_transform = poses[i].orthonormalized()
		_bodies[i].force_update_transform()
		_bodies[i].linear_velocity = Vector3.ZERO
		_bodies[i].angular_velocity = Vector3.ZERO
		_bodies[i].reset_physics_interpolation()
	_start_epoch(to)
	_step += 1


## Puts the wheels' nodes back where the scene had them.
func tear_down() -> void:
	for i: int in wheels.size():
		if is_instance_valid(wheels[i]):
			wheels[i]._read_report()  # A late decode would overwrite the next model's values.
			wheels[i].remove_meta(_HUB_META)
			if wheels[i].get_parent() == chassis:
				wheels[i].transform = Transform3D(Basis.IDENTITY, _hubs[i])


# Detects the ground, and writes the wheels' part of the request.
@abstract func _write_wheels(delta: float) -> void

# Does the work that can overlap the wait for the server.
@abstract func _while_waiting(delta: float) -> void

# Reads the response at `offset`, and adds the chassis's wrench to _force and _torque.
@abstract func _apply_response(offset: int, delta: float) -> void


# Moves the wheel bodies to a chassis that was teleported without them.
func _move_wheels_to_chassis() -> void:
	pass


func _set_encoded_command(command: PackedByteArray) -> void:
	_writer.bytes = _request_prefix.duplicate()
	_writer.put_bytes(_Pb.BodyTick.COMMAND, command)
	_writer.end_message(_tick_offset)
	_request_template = _writer.take()


func _start_epoch(new_pose: Transform3D) -> void:
	pose = new_pose
	_orientation = pose.basis.get_rotation_quaternion()
	_epoch += 1


func _read_chassis(delta: float) -> void:
	chassis.force_update_transform()  # Otherwise the engine sees a move only after this tick.
	var last_origin: Vector3 = pose.origin
	var last_orientation: Quaternion = _orientation
	pose = state.get_transform()
	_orientation = pose.basis.get_rotation_quaternion()
	_center = state.get_center_of_mass()
	_velocity = state.get_linear_velocity()
	_angular_velocity = state.get_angular_velocity()
	_inertia = inertia()
	if (
		(pose.origin - last_origin).length() > _TELEPORT_DISTANCE + 2.0 * delta * _velocity.length()
		or (
			_orientation.angle_to(last_orientation)
			> _TELEPORT_ANGLE + 2.0 * delta * _angular_velocity.length()
		)
	):
		_epoch += 1
		_move_wheels_to_chassis()
