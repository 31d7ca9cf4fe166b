@tool
class_name RodasoloWheel
extends Node3D
## A wheel with its strut, steering, motor and brake, and its latest contact state.
##
## Make it a child of the [RigidBody3D] that has a [RodasoloVehicle], and put it where the hub is
## when the strut is fully extended. Its axle is the body's X, and its strut the body's Y. While the
## game runs, it and its child meshes follow the hub. If it has no meshes, it draws a default wheel.

const _Meshes := preload("view/meshes.gd")
const _Reader := preload("wire/reader.gd")
const _Pb := preload("wire/messages.gd")

## The radius of the rim, without grousers.
@export_range(0.01, 2.0, 0.001, "or_greater", "suffix:m") var radius: float = 0.1:
	set(value):
		radius = value
		_redraw()
## The width along the axle.
@export_range(0.01, 1.0, 0.001, "or_greater", "suffix:m") var width: float = 0.1:
	set(value):
		width = value
		_redraw()
## The number of grousers (cleats) on the rim.
@export_range(0, 64) var grouser_count: int = 0:
	set(value):
		grouser_count = value
		_redraw()
## The height of the grousers above the rim.
@export_range(0.0, 0.1, 0.001, "suffix:m") var grouser_height: float = 0.01:
	set(value):
		grouser_height = value
		_redraw()

@export_group("Strut")
## How far the hub can rise. 0 means no strut. A wheel's ray starts this far above the hub.
@export_range(0.0, 1.0, 0.001, "or_greater", "suffix:m") var travel: float = 0.4
## The spring's stiffness. 0 chooses it for a natural frequency of 1.5 Hz.
@export_range(0.0, 1e5, 0.1, "or_greater", "suffix:N/m") var stiffness: float = 0.0
## The damping coefficient. 0 chooses half of critical damping.
@export_range(0.0, 1e4, 0.1, "or_greater", "suffix:N·s/m") var damping: float = 0.0

@export_group("Drive")
## The steering limit to either side. 0 means no steering. If no wheel steers, the rover turns by
## skid steering.
@export_range(0.0, 80.0, 0.1, "radians_as_degrees") var max_steer_angle: float = 0.0
## Whether it has a motor.
@export var driven: bool = true
## The motor's maximum torque. 0 chooses twice the wheel's load on Earth times its radius.
@export_range(0.0, 1000.0, 0.01, "or_greater", "suffix:N·m") var max_torque: float = 0.0
## The highest rim speed that the motor drives. A wheel that is a body is also limited by Jolt's Max
## Angular Velocity, in the project settings.
@export_range(0.01, 50.0, 0.01, "or_greater", "suffix:m/s") var top_speed: float = 2.0

@export_group("Jointed")
## The wheel's own body, on your joints, which must let it spin, slide and steer freely. Its origin
## is the hub, and its axes start parallel to the chassis's. If empty, the vehicle creates a body
## and a joint.
@export var body: RigidBody3D
## Bodies between the chassis and [member body], such as one that joins a slider to a hinge.
@export var carriers: Array[RigidBody3D] = []
## The mass of the body that the vehicle creates. 0 chooses a tenth of the wheel's share of the
## chassis's mass.
@export_range(0.0, 100.0, 0.01, "or_greater", "suffix:kg") var mass: float = 0.0

## Whether the ground pushes on it.
var in_contact: bool = false:
	get:
		_read_report()
		return in_contact
## The ground's force along its normal, in N.
var normal_force: float = 0.0:
	get:
		_read_report()
		return normal_force
## The ground's total force on the wheel, in N and global axes.
var force: Vector3 = Vector3.ZERO:
	get:
		_read_report()
		return force
## The depth of the rim below the undisturbed surface, in m.
var sinkage: float = 0.0:
	get:
		_read_report()
		return sinkage
## The slip ratio: 0 when rolling, 1 when spinning on the spot, and -1 when locked and sliding
## forward.
var slip: float = 0.0:
	get:
		_read_report()
		return slip
## The spin rate, in rad/s. Positive rolls forward.
var spin: float = 0.0:
	get:
		_read_report()
		return spin
## The torque from the motor and the brake, in N·m. Positive drives forward.
var torque: float = 0.0:
	get:
		_read_report()
		return torque
## The strut's compression from full extension, in m.
var compression: float = 0.0:
	get:
		_read_report()
		return compression
## The steering angle, in rad. Positive is to the left.
var steer_angle: float = 0.0:
	get:
		_read_report()
		return steer_angle
## How far a compliant wheel is flattened, in m. It is still drawn round, and the ground hides the
## flattened part.
var deflection: float = 0.0:
	get:
		_read_report()
		return deflection

var _default_mesh: MeshInstance3D
var _reader: _Reader
var _report_offset: int = 0  # The offset in _reader of a WheelReport that is not yet decoded, or 0.


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY or what == NOTIFICATION_CHILD_ORDER_CHANGED:
		_redraw.call_deferred()
	elif what == NOTIFICATION_ENTER_TREE:
		set_notify_local_transform(Engine.is_editor_hint())
	elif what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	if not get_parent() is RigidBody3D:
		return ["Make this a child of the RigidBody3D that has the RodasoloVehicle."]
	if not basis.is_equal_approx(Basis.IDENTITY):
		return ["A wheel's own rotation and scale are ignored; rotate and scale its child meshes."]
	return []


# s = (ωr - v) / max(|ωr|, |v|), where ωr is the rim's speed and v the hub's over the ground.
static func _slip_ratio(rim_speed: float, hub_speed: float) -> float:
	var faster: float = maxf(absf(rim_speed), absf(hub_speed))
	return 0.0 if faster < 1e-4 else (rim_speed - hub_speed) / faster


# The radius at the grousers' tips.
func _outer_radius() -> float:
	return radius + (grouser_height if grouser_count > 0 else 0.0)


# Returns the Wheel message, without its name and position.
func _to_message() -> Dictionary:
	var message: Dictionary = {
		"radius": radius, "width": width, "driven": driven, "max_speed": top_speed / radius
	}
	if grouser_count > 0:
		message.grousers = {"count": grouser_count, "height": grouser_height}
	if max_torque > 0.0:
		message.max_torque = max_torque
	if max_steer_angle > 0.0:
		message.steering = {"max_angle_deg": rad_to_deg(max_steer_angle)}
	if travel > 0.0:
		message.suspension = {"travel": travel}
		if stiffness > 0.0:
			message.suspension.stiffness = stiffness
		if damping > 0.0:
			message.suspension.damping = damping
	return message


func _read_report() -> void:
	if _report_offset == 0:
		return
	var report: PackedInt32Array = _reader.scan(_report_offset, _Pb.WheelReport.DEFLECTION)
	var applied: PackedInt32Array = _reader.scan(report[_Pb.WheelReport.APPLIED], _Pb.Wrench.FORCE)
	var bytes: PackedByteArray = _reader.bytes
	_report_offset = 0
	in_contact = bytes[report[_Pb.WheelReport.IN_CONTACT]] != 0
	normal_force = bytes.decode_double(report[_Pb.WheelReport.LOAD])
	force = _reader.read_vector(applied[_Pb.Wrench.FORCE])
	sinkage = bytes.decode_double(report[_Pb.WheelReport.SINKAGE])
	slip = bytes.decode_double(report[_Pb.WheelReport.SLIP])
	spin = bytes.decode_double(report[_Pb.WheelReport.SPIN])
	torque = bytes.decode_double(report[_Pb.WheelReport.TORQUE])
	compression = bytes.decode_double(report[_Pb.WheelReport.COMPRESSION])
	steer_angle = bytes.decode_double(report[_Pb.WheelReport.STEER_ANGLE])
	deflection = bytes.decode_double(report[_Pb.WheelReport.DEFLECTION])


func _redraw() -> void:
	if not is_node_ready():
		return
	if _default_mesh == null:
		_default_mesh = MeshInstance3D.new()
		add_child(_default_mesh, false, INTERNAL_MODE_FRONT)
	var meshes: Array[Node] = find_children("*", "GeometryInstance3D", true, false)
	if body != null:
		meshes += body.find_children("*", "GeometryInstance3D", true, false)
	meshes.erase(_default_mesh)
	_default_mesh.mesh = null
	if meshes.is_empty():
		_default_mesh.mesh = _Meshes.wheel(radius, width, grouser_count, grouser_height)
