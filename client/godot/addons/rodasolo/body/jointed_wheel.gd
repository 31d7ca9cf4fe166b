extends RefCounted
## One wheel that is a body, with the spring, steering servo, motor and brake that act on it.
## Vectors are in the chassis's axes.

const _Pb := preload("../wire/messages.gd")
const _Reader := preload("../wire/reader.gd")
const _Writer := preload("../wire/writer.gd")
const _Probe := preload("../probe.gd")
const _WheelBody := preload("wheel_body.gd")
const _EARTH_GRAVITY: float = 9.81  # m/s²; this and the next two match the defaults in rover.proto.
const _NATURAL_FREQUENCY: float = 1.5 * TAU  # rad/s
const _STEER_SPEED: float = 2.0  # rad/s

var wheel: RodasoloWheel
var body: RigidBody3D
var hub: Vector3  # The hub's position with the strut fully extended.
var mass: float  # kg, with its carriers.
var max_torque: float  # N·m
var is_driven: bool

# The targets, which the drive kinematics sets.
var is_speed_controlled: bool = false
var target: float = 0.0  # rad/s under speed control, or else N·m.
var brake: float = 0.0
var steer_target: float = 0.0

# This tick.
var spin: float  # rad/s, relative to the chassis.
# Maps the chassis's pitch, heave and roll rates to the mount's speed along Y.
var jacobian: Vector3
# The strut pushes the chassis with F = strut_force - strut_mass a, where a is the mount's
# acceleration along Y.
var strut_force: float
var strut_mass: float

var _state: PhysicsDirectBodyState3D
var _created_nodes: Array[Node] = []
var _state_template: PackedByteArray  # The start of its WheelState message.
var _motion_offset: int

# Copied from the wheel, so that they match the server's mirror even if the wheel is edited.
var _name: PackedByteArray
var _radius: float
var _outer_radius: float
var _width: float
var _travel: float
var _steers: bool
var _max_spin: float  # rad/s
var _stiffness: float
var _damping: float
var _spin_inertia: float
var _yaw_inertia: float
var _brake_torque: float

# This tick, in global axes.
var _pose: Transform3D
var _velocity: Vector3
var _angular_velocity: Vector3
var _hits: Array[_Probe.ProbeHit] = []
var _ground_force: Vector3
var _ground_torque: Vector3

# This tick, in the chassis's axes.
var _arm: Vector3  # From the chassis's centre of mass to the hub.
var _axle: Vector3  # Points to the left.
var _compression: float
var _steer_angle: float
var _steer_rate: float  # rad/s, relative to the chassis.
var _compression_rate: float  # m/s
var _force: Vector3  # From the ground.
var _torque: Vector3
var _axial_load: float  # N along the strut, from the ground and gravity.
var _is_at_stop: bool


func _init(chassis: RigidBody3D, wheel_node: RodasoloWheel, id: int, carried_mass: float) -> void:
	wheel = wheel_node
	hub = wheel.position
	if wheel.body == null:
		_created_nodes = _WheelBody.create(chassis, wheel, carried_mass)
	body = wheel.body if _created_nodes.is_empty() else _created_nodes[-1]
	var parts: Array[RigidBody3D] = wheel.carriers.duplicate()
	parts.append(body)
	for part: RigidBody3D in parts:
		# The server computes their contacts, and its mirror damps only the chassis.
		part.collision_layer = 0
		part.collision_mask = 0
		part.can_sleep = false
		part.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		part.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		part.linear_damp = 0.0
		part.angular_damp = 0.0
		part.gravity_scale = chassis.gravity_scale
	_state = PhysicsServer3D.body_get_direct_state(body.get_rid())
	var writer: _Writer = _Writer.new()
	writer.begin_message(_Pb.QueryWheelContactRequest.WHEELS)
	writer.put_varint(_Pb.WheelState.ID, id)
	_motion_offset = writer.put_motion(_Pb.WheelState.POSITION)
	writer.put_double(_Pb.WheelState.RADIUS, wheel.radius)
	writer.put_double(_Pb.WheelState.WIDTH, wheel.width)
	_state_template = writer.take()


func tear_down() -> void:
	for node: Node in _created_nodes:
		if is_instance_valid(node):
			node.queue_free()


## Moves the wheel's bodies to their last pose relative to the chassis, at the chassis's velocity.
func move_to_chassis(chassis: PhysicsDirectBodyState3D) -> void:
	var pose: Transform3D = chassis.transform * wheel.transform
	var motion: Transform3D = pose * _state.transform.inverse()
	for part: RigidBody3D in wheel.carriers + [body]:
		var current: Transform3D = PhysicsServer3D.body_get_direct_state(part.get_rid()).transform
		part.global_transform = (motion * current).orthonormalized()
		part.force_update_transform()
		part.reset_physics_interpolation()
		part.linear_velocity = chassis.get_velocity_at_local_position(
			pose.origin - chassis.transform.origin
		)
		part.angular_velocity = chassis.angular_velocity


## Resolves the wheel's defaults and adds them to its Wheel message, so that the mirror uses the
## same values. With M the chassis's mass for each wheel, m the wheel's mass and r its radius:
##   torque = 2 (M + m) g r,  k = M ω²,  c = √(k M), which is half of critical damping.
func complete_message(message: Dictionary, carried_mass: float) -> void:
	mass = body.mass
	for carrier: RigidBody3D in wheel.carriers:
		mass += carrier.mass
	var axes: Basis = _state.transform.basis
	_spin_inertia = 1.0 / axes.x.dot(_state.inverse_inertia_tensor * axes.x)
	_yaw_inertia = 1.0 / axes.y.dot(_state.inverse_inertia_tensor * axes.y)
	var default_torque: float = 2.0 * (carried_mass + mass) * _EARTH_GRAVITY * wheel.radius
	max_torque = wheel.max_torque if wheel.max_torque > 0.0 else default_torque
	_brake_torque = maxf(max_torque, default_torque)
	_stiffness = (
		wheel.stiffness
		if wheel.stiffness > 0.0
		else carried_mass * _NATURAL_FREQUENCY * _NATURAL_FREQUENCY
	)
	_damping = wheel.damping if wheel.damping > 0.0 else sqrt(_stiffness * carried_mass)
	_name = String(message.name).to_utf8_buffer()
	_radius = wheel.radius
	_outer_radius = wheel._outer_radius()
	_width = wheel.width
	_travel = wheel.travel
	is_driven = wheel.driven
	_steers = message.has("steering")
	_max_spin = message.max_speed
	message.mass = mass
	message.spin_inertia = _spin_inertia
	message.max_torque = max_torque
	message.brake_torque = _brake_torque
	if message.has("suspension"):
		message.suspension.merge({"stiffness": _stiffness, "damping": _damping})
	if _steers:
		message.steering.max_speed = _STEER_SPEED


## Writes the targets as a WheelCommand field of a Command.
func write_command(writer: _Writer) -> void:
	var start: int = writer.begin_message(_Pb.Command.WHEELS)
	writer.put_bytes(_Pb.WheelCommand.NAME, _name)
	writer.put_double(_Pb.WheelCommand.BRAKE, brake)
	if is_driven:
		writer.put_double(
			_Pb.WheelCommand.WHEEL_SPEED if is_speed_controlled else _Pb.WheelCommand.TORQUE, target
		)
	if _steers:
		writer.put_double(_Pb.WheelCommand.STEER_ANGLE, steer_target)
	writer.end_message(start)


## Reads the body's motion, detects the ground, and writes the WheelState message.
func write_state(probe: _Probe, delta: float, writer: _Writer) -> void:
	_pose = _state.get_transform()
	_velocity = _state.get_linear_velocity()
	_angular_velocity = _state.get_angular_velocity()
	var start: int = writer.append(_state_template)
	var orientation: Quaternion = _pose.basis.get_rotation_quaternion()
	writer.set_motion(
		start + _motion_offset, _pose.origin, orientation, _velocity, _angular_velocity
	)
	var margin: float = (
		_Probe.speculative_margin(_radius, _velocity.length(), delta) + _outer_radius - _radius
	)
	_hits = probe.find_contacts(_pose.origin, _pose.basis.x, _radius, _width, margin)
	var field: int = _Pb.WheelState.GROUND
	for hit: _Probe.ProbeHit in _hits:
		hit.write(writer, field)
		field = _Pb.WheelState.MORE_GROUND
	writer.end_message(start)


## Computes the wheel's pose and motion relative to the chassis, whose centre of mass is
## [param center] from its origin. Returns the inertia that it adds in pitch and roll, in kg·m².
func update_kinematics(
	chassis: Transform3D, center: Vector3, velocity: Vector3, angular_velocity: Vector3
) -> float:
	var axes: Basis = chassis.basis
	var local: Transform3D = chassis.inverse() * _pose
	var offset: Vector3 = _pose.origin - chassis.origin - center
	var relative: Vector3 = (_angular_velocity - angular_velocity) * axes
	_arm = offset * axes
	jacobian = Vector3(-_arm.z, 1.0, _arm.x)
	_axle = -local.basis.x
	_compression = local.origin.y - hub.y
	_steer_angle = atan2(_axle.z, -_axle.x)
	spin = relative.dot(_axle)
	_steer_rate = relative.y
	_compression_rate = (_velocity - velocity - angular_velocity.cross(offset)).dot(axes.y)

	var slip: float = 0.0
	if not _hits.is_empty():
		var hit: _Probe.ProbeHit = _hits[0]
		var heading: Vector3 = hit.normal.cross(_pose.basis.x).normalized()
		var rim: float = spin * (_outer_radius if hit.is_soil else _radius)
		slip = RodasoloWheel._slip_ratio(rim, (_velocity - hit.velocity).dot(heading))
	wheel.set_transform(local)
	wheel.compression = _compression
	wheel.steer_angle = _steer_angle
	wheel.spin = spin
	wheel.slip = slip
	return mass * _arm.y * _arm.y + _yaw_inertia


## Reads the ground's wrench and computes the strut's coefficients. Returns the ground's force.
## The strut is an implicit spring-damper between the chassis and the wheel's mass m:
##   F = k (x + h u') + c u',  u' = u + h ((L - F) / m - a)
## where x is the compression, u and u' are its rates before and after the step h, L is the ground's
## force plus the weight along the strut, and a is the mount's acceleration. So
##   F = F0 + β (L - F0) - β m a,  with s = c + h k,  F0 = k x + s u,  β = s h / (m + s h).
## With no travel, F = L - m a.
func read_contact(
	reader: _Reader, contact: PackedInt32Array, axes: Basis, gravity: float, delta: float
) -> Vector3:
	_ground_force = reader.read_vector(contact[_Pb.ContactResult.FORCE])
	_ground_torque = reader.read_vector(contact[_Pb.ContactResult.TORQUE])
	var support: float = _ground_force.dot(reader.read_vector(contact[_Pb.ContactResult.NORMAL]))
	wheel.force = _ground_force
	wheel.normal_force = support
	wheel.in_contact = support > 0.0
	wheel.sinkage = maxf(0.0, reader.bytes.decode_double(contact[_Pb.ContactResult.SINKAGE]))
	if not _hits.is_empty() and not _hits[0].is_soil:
		_hits[0].apply_reaction(_ground_force)
	_force = _ground_force * axes
	_torque = _ground_torque * axes

	_axial_load = _force.y + mass * gravity
	_is_at_stop = _travel == 0.0
	strut_force = _axial_load
	strut_mass = mass
	if not _is_at_stop:
		var slope: float = _damping + delta * _stiffness
		var beta: float = slope * delta / (mass + slope * delta)
		var spring: float = _stiffness * _compression + slope * _compression_rate
		strut_force = spring + beta * (_axial_load - spring)
		strut_mass = beta * mass
	return _force


## Returns the torque that the joint transmits to the chassis, given the rover's acceleration
## perpendicular to Y.
func joint_moment(acceleration: Vector3) -> Vector3:
	var carried: Vector3 = _force - mass * acceleration
	return _torque + _arm.cross(Vector3(carried.x, 0.0, carried.z))


## If the strut would pass a stop in this tick, sets its force so that it ends at the stop:
##   u' = clamp(u', -x / h, (travel - x) / h),  F = L - m (u' - u) / h - m a
## Jolt's own limits act only after they are exceeded. Returns whether the force has changed.
func limit_to_travel(acceleration: Vector3, delta: float) -> bool:
	if _is_at_stop:
		return false
	var mount_acceleration: float = jacobian.dot(acceleration)
	var net_force: float = _axial_load - strut_force + strut_mass * mount_acceleration
	var next_rate: float = _compression_rate + delta * (net_force / mass - mount_acceleration)
	var allowed: float = clampf(next_rate, -_compression / delta, (_travel - _compression) / delta)
	_is_at_stop = allowed != next_rate
	if _is_at_stop:
		strut_force = _axial_load - mass * (allowed - _compression_rate) / delta
		strut_mass = mass
	return _is_at_stop


## Applies the ground's and the strut's forces to the wheel. Returns the strut's on the chassis.
func apply_strut_force(axes: Basis, acceleration: Vector3) -> float:
	var strut: float = (
		strut_force - strut_mass * jacobian.dot(acceleration) if _travel > 0.0 else 0.0
	)
	_state.apply_central_force(_ground_force - axes.y * strut)
	return strut


## Applies the torques of the ground, motor, brake and steering to the wheel. Returns the sum of the
## last three, in global axes. The torque that would stop the wheel on its axle in one step h is
##   T_stop = I (α - ω / h) - T_ground
## where I is its spin inertia, ω its spin and α the chassis's angular acceleration about the axle.
## The brake supplies T_stop - T_motor, up to its limit. The steering servo supplies
##   T_steer = I_y (r' - r) / h - T_ground,y
## where r is the steering rate, and r' the rate that reaches the target, up to its limit.
func apply_torques(axes: Basis, acceleration: Vector3, delta: float) -> Vector3:
	var chassis_acceleration: float = acceleration.x * _axle.x + acceleration.z * _axle.z
	var stopping_torque: float = (
		_spin_inertia * (chassis_acceleration - spin / delta) - _torque.dot(_axle)
	)
	var braking: float = brake * _brake_torque
	var drive: float = _motor_torque(stopping_torque, braking, delta) if is_driven else 0.0
	drive += clampf(stopping_torque - drive, -braking, braking)
	wheel.torque = drive
	var effort: Vector3 = _axle * drive
	if _steers:
		var rate: float = clampf((steer_target - _steer_angle) / delta, -_STEER_SPEED, _STEER_SPEED)
		effort.y += _yaw_inertia * (rate - _steer_rate) / delta - _torque.y
	effort = axes * effort
	_state.apply_torque(_ground_torque + effort)
	return effort


# The motor supplies the torque that reaches its speed limit ω* in one step, against the brake's B:
#   T = T_stop + I ω* / h + B sign(ω*)
# clamped to its torque limit. Only under speed control may it oppose the commanded direction.
func _motor_torque(stopping_torque: float, braking: float, delta: float) -> float:
	var direction: float = -1.0 if target < 0.0 else 1.0
	var speed: float = _max_spin
	var limit: float = (1.0 - brake) * max_torque
	if is_speed_controlled:
		speed = minf(speed, absf(target))
	else:
		limit = minf(limit, (1.0 - brake) * absf(target))
	var needed: float = (
		direction * stopping_torque + _spin_inertia * speed / delta + braking * signf(speed)
	)
	return direction * clampf(needed, -limit if is_speed_controlled else 0.0, limit)
