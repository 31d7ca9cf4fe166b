extends "vehicle_model.gd"
## A chassis whose wheels are bodies on joints. The server returns the ground's wrench on each.
##
## The joints only constrain the motion. The spring, steering and motor forces are computed here,
## implicitly (at the end of the tick), as in the server's mirror. They depend on the chassis's
## acceleration, which depends on the springs in turn, so its pitch, heave and roll are solved
## first.

const _JointedWheel := preload("jointed_wheel.gd")
const _DriveKinematics := preload("drive_kinematics.gd")
const _CONTACTS: int = _Pb.QueryWheelContactResponse.CONTACTS
const _COUPLING: int = _Pb.QueryWheelContactResponse.COUPLING

var _jointed_wheels: Array[_JointedWheel] = []
var _drive: _DriveKinematics
var _mass: float  # kg, of the whole rover.
var _gravity: float  # m/s², along the chassis's Y.
# The chassis's mass matrix for pitch (about X), heave (along Y) and roll (about Z), without the
# struts' terms.
var _mass_matrix: Basis


func _init(body: RigidBody3D, wheel_nodes: Array[RodasoloWheel]) -> void:
	super(body, wheel_nodes)
	_method = &"QueryWheelContact"
	_fields = _Pb.QueryWheelContactRequest
	_tick_field = _Pb.QueryWheelContactRequest.RESOLVE
	for wheel: RodasoloWheel in wheels:
		var jointed: _JointedWheel = _JointedWheel.new(
			chassis, wheel, _jointed_wheels.size(), chassis.mass / wheels.size()
		)
		_jointed_wheels.append(jointed)
		_bodies.append(jointed.body)
		_bodies.append_array(wheel.carriers)


func to_message() -> Dictionary:
	var rover: Dictionary = super()
	_mass = chassis.mass
	for i: int in wheels.size():
		_jointed_wheels[i].complete_message(rover.wheels[i], chassis.mass / wheels.size())
		_mass += _jointed_wheels[i].mass
	_drive = _DriveKinematics.new(_jointed_wheels)
	return rover


func tear_down() -> void:
	super()
	for jointed: _JointedWheel in _jointed_wheels:
		jointed.tear_down()


func set_command(command: Dictionary) -> String:
	var problem: String = _drive.set_command(command)
	_write_targets()
	return problem


func send_query(
	client: RodasoloClient, delta: float, force: Vector3, torque: Vector3
) -> RodasoloClient.ServerCall:
	if _drive.update_followers():
		_write_targets()
	return super(client, delta, force, torque)


func _write_targets() -> void:
	for jointed: _JointedWheel in _jointed_wheels:
		jointed.write_command(_writer)
	_set_encoded_command(_writer.take())


func _move_wheels_to_chassis() -> void:
	for jointed: _JointedWheel in _jointed_wheels:
		jointed.move_to_chassis(state)


func _write_wheels(delta: float) -> void:
	probe.begin_queries()
	for jointed: _JointedWheel in _jointed_wheels:
		jointed.write_state(probe, delta, _writer)


func _while_waiting(_delta: float) -> void:
	var axes: Basis = pose.basis
	var tensor: Basis = axes.transposed() * _inertia * axes
	var wheel_inertia: float = 0.0  # kg·m²
	for jointed: _JointedWheel in _jointed_wheels:
		wheel_inertia += jointed.update_kinematics(pose, _center, _velocity, _angular_velocity)
	_gravity = state.get_total_gravity().dot(axes.y)
	_mass_matrix = Basis(
		Vector3(tensor.x.x + wheel_inertia, 0.0, tensor.x.z),
		Vector3(0.0, mirrored_mass, 0.0),
		Vector3(tensor.z.x, 0.0, tensor.z.z + wheel_inertia)
	)


func _apply_response(offset: int, delta: float) -> void:
	# In the chassis's axes. Perpendicular to the struts, the rover moves as one rigid body.
	var axes: Basis = pose.basis
	var force: Vector3 = _other_force * axes
	var heave: float = force.y + mirrored_mass * _gravity
	coupling_warning = _reader.read_coupling_warning(
		_reader.scan(offset, _COUPLING, _CONTACTS)[_COUPLING]
	)
	for contact_offset: int in _reader.repeated_offsets:
		var contact: PackedInt32Array = _reader.scan(contact_offset, _Pb.ContactResult.SINKAGE)
		var id: int = _reader.read_varint(contact[_Pb.ContactResult.WHEEL_ID])
		force += _jointed_wheels[id].read_contact(_reader, contact, axes, _gravity, delta)
	var moment: Vector3 = _other_torque * axes
	for jointed: _JointedWheel in _jointed_wheels:
		moment += jointed.joint_moment(force / _mass)

	var acceleration: Vector3
	var changed: bool = true
	while changed:  # Each strut reaches a stop at most once, so this terminates.
		acceleration = _solve(_mass_matrix, Vector3(moment.x, heave, moment.z))
		changed = false
		for jointed: _JointedWheel in _jointed_wheels:
			changed = jointed.limit_to_travel(acceleration, delta) or changed
	for jointed: _JointedWheel in _jointed_wheels:
		var lift: float = jointed.apply_strut_force(axes, acceleration)
		_force += axes.y * lift
		_torque += axes * (Vector3(jointed.jacobian.x, 0.0, jointed.jacobian.z) * lift)
		_torque -= jointed.apply_torques(axes, acceleration, delta)


# Solves for the chassis's acceleration a = (pitch, heave, roll):
#   (M + Σ μ J Jᵀ) a = Q + Σ F0 J
# where M is its mass matrix, Q the other generalized forces, and each strut pushes with F0 - μ J·a
# through its Jacobian J. Both sides are divided by the mass, so that the determinant stays in
# range.
func _solve(matrix: Basis, generalized_force: Vector3) -> Vector3:
	for jointed: _JointedWheel in _jointed_wheels:
		var jacobian: Vector3 = jointed.jacobian
		var row: Vector3 = jacobian * jointed.strut_mass
		generalized_force += jacobian * jointed.strut_force
		matrix = Basis(matrix.x + row * jacobian.x, matrix.y + row, matrix.z + row * jacobian.z)
	return (matrix * (1.0 / mirrored_mass)).inverse() * (generalized_force / mirrored_mass)
