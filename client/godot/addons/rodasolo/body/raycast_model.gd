extends "vehicle_model.gd"
## One rigid body, with a ray for each wheel. The server returns one wrench.
##
## While every wheel is on static soil, the next tick's rays are cast during the wait for the
## server, from the body's predicted pose. A hit defines a plane, so it is equally valid from a pose
## close by. The rays are cast again if the prediction was off, or if one hit anything else.

const _Response := _Pb.QueryChassisForcesResponse
const _MAX_PREDICTION_ERROR: float = 0.001  # m

var _hit_templates: Array[PackedByteArray] = []  # The start of each wheel's RayHit message.
var _rays: PackedVector2Array = []  # m; each ray's start above its hub, and the wheel's radius.
var _reports: PackedInt32Array = []  # The offset of each WheelReport in the last response.
var _rigid_hits: Dictionary[int, _Probe.ProbeHit] = {}  # By wheel index.
var _on_static_soil: bool = false  # Whether all the last rays hit soil that is at rest.
var _predicted_hits: PackedByteArray  # The RayHit messages from the predicted pose.
var _predicted_pose: Transform3D
var _predicted_epoch: int = -1


func _init(body: RigidBody3D, wheel_nodes: Array[RodasoloWheel]) -> void:
	super(body, wheel_nodes)
	_method = &"QueryChassisForces"
	_fields = _Pb.QueryChassisForcesRequest
	_tick_field = _Pb.QueryChassisForcesRequest.BODY
	for wheel: RodasoloWheel in wheels:
		_writer.begin_message(_Pb.QueryChassisForcesRequest.HITS)
		_writer.put_varint(_Pb.RayHit.WHEEL_ID, _hit_templates.size())
		_hit_templates.append(_writer.take())
		_rays.append(Vector2(maxf(wheel.travel, wheel.radius), wheel._outer_radius()))
		wheel._reader = _reader


func to_message() -> Dictionary:
	var rover: Dictionary = super()
	for wheel: Dictionary in rover.wheels:
		wheel.probe = "ray"
	return rover


func _write_wheels(delta: float) -> void:
	var error: Transform3D = pose.inverse() * _predicted_pose
	var front: Vector3 = error * _hubs[0] - _hubs[0]
	var rear: Vector3 = error * _hubs[-1] - _hubs[-1]
	if (
		_on_static_soil
		and _epoch == _predicted_epoch
		and maxf(front.length(), rear.length()) < _MAX_PREDICTION_ERROR
	):
		_writer.append(_predicted_hits)
	else:
		_cast_from(pose, delta)


func _while_waiting(delta: float) -> void:
	if _on_static_soil:
		var half: Vector3 = _angular_velocity * delta / 2.0
		var rotation: Basis = Basis(Quaternion(half.x, half.y, half.z, 1.0).normalized())
		var origin: Vector3 = pose.origin + _velocity * delta + _center - rotation * _center
		_predicted_pose = Transform3D(rotation * pose.basis, origin)
		_predicted_epoch = _epoch
		_cast_from(_predicted_pose, delta)
		_predicted_hits = _writer.take()
		_rigid_hits.clear()

	# The chassis's node lags the physics by one tick, so the wheels' nodes must lag equally.
	var bytes: PackedByteArray = _reader.bytes
	for i: int in _reports.size():
		var report: PackedInt32Array = _reader.scan(_reports[i], _Pb.WheelReport.SPIN_ANGLE)
		var angle: float = bytes.decode_double(report[_Pb.WheelReport.SPIN_ANGLE])
		var steer: float = bytes.decode_double(report[_Pb.WheelReport.STEER_ANGLE])
		var compression: float = bytes.decode_double(report[_Pb.WheelReport.COMPRESSION])
		var axes: Basis = Basis.from_euler(Vector3(-fmod(angle, TAU), steer, 0.0))
		wheels[i].set_transform(Transform3D(axes, _hubs[i] + Vector3(0.0, compression, 0.0)))


func _apply_response(offset: int, _delta: float) -> void:
	var response: PackedInt32Array = _reader.scan(offset, _Response.COUPLING, _Response.WHEELS)
	coupling_warning = _reader.read_coupling_warning(response[_Response.COUPLING])
	var wrench: PackedInt32Array = _reader.scan(response[_Response.WRENCH], _Pb.Wrench.TORQUE)
	_force += _reader.read_vector(wrench[_Pb.Wrench.FORCE])
	_torque += _reader.read_vector(wrench[_Pb.Wrench.TORQUE])
	_reports = _reader.repeated_offsets
	for i: int in _reports.size():
		wheels[i]._report_offset = _reports[i]
	for i: int in _rigid_hits:
		_rigid_hits[i].apply_reaction(wheels[i].force)


func _cast_from(frame: Transform3D, delta: float) -> void:
	var up: Vector3 = frame.basis.y
	var speed: float = _velocity.length()
	probe.begin_queries()
	_rigid_hits.clear()
	_on_static_soil = true
	for i: int in _hubs.size():
		var hub: Vector3 = frame * _hubs[i]
		var ray: Vector2 = _rays[i]
		var length: float = ray.y + _Probe.speculative_margin(ray.y, speed, delta)
		var hit: _Probe.ProbeHit = probe.cast(hub + up * ray.x, hub - up * length, true)
		_on_static_soil = _on_static_soil and hit != null and hit.is_soil and not hit.velocity
		if hit != null:
			var offset: int = _writer.append(_hit_templates[i])
			hit.write(_writer, _Pb.RayHit.GROUND)
			_writer.end_message(offset)
			if not hit.is_soil:
				_rigid_hits[i] = hit
