@tool
class_name RodasoloVehicle
extends RodasoloSession
## Applies the forces of the [RodasoloWheel] children of its parent, a [RigidBody3D], to that body.
##
## Godot owns the body. The server steps a mirror of it on the [member RodasoloSession.soil], and
## returns forces that are safe to apply for one tick. The terrain is soil, and every other collider
## is rigid. In a scene with no [RodasoloTerrain], every static body is soil.

enum Wheels {
	RAYS,  ## Each wheel is a ray. The server runs the struts, the steering and the motors.
	BODIES,  ## Each wheel is a body on joints. This node supplies springs, steering and motors.
}

const _Probe := preload("probe.gd")
const _VehicleModel := preload("body/vehicle_model.gd")
const _RaycastModel := preload("body/raycast_model.gd")
const _JointedModel := preload("body/jointed_model.gd")

## How the wheels are modelled. After a change at run time, call [method RodasoloSession.restart].
@export var wheels_are: RodasoloVehicle.Wheels = Wheels.RAYS:
	set(value):
		wheels_are = value
		update_configuration_warnings()
## The layers that the wheels drive on.
@export_flags_3d_physics var collision_mask: int = 1

var _body: RigidBody3D
var _vehicle_model: _VehicleModel
var _built_from: Array = []  # The settings that the model was built from.
var _children_changed: bool = false
var _unfrozen_tick: int = 0  # The first physics tick in which the body has its inertia back.
var _delta: float = 0.0
var _force: Vector3  # Accumulated by apply_force for the next tick.
var _torque: Vector3


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_body = get_parent() as RigidBody3D
		get_parent().child_order_changed.connect(_on_children_changed)
	elif what == NOTIFICATION_EXIT_TREE:
		get_parent().child_order_changed.disconnect(_on_children_changed)
		_free_model()


## Like [method RigidBody3D.apply_force], but also reports the force to the server. An unreported
## force makes a parked rover creep. Gravity, damping and the constant force are reported
## automatically.
func apply_force(force: Vector3, offset: Vector3 = Vector3.ZERO) -> void:
	if status == Status.RUNNING and _tick_call == null:
		_force += force
		_torque += (offset - _vehicle_model.state.center_of_mass).cross(force)


## Like [method RigidBody3D.apply_torque], but also reports the torque to the server.
func apply_torque(torque: Vector3) -> void:
	if status == Status.RUNNING and _tick_call == null:
		_torque += torque


## Puts the rover at rest at [param pose], together with any wheel bodies.
func teleport(pose: Transform3D) -> void:
	if _vehicle_model == null:
		(get_parent() as Node3D).global_transform = pose
		return
	_vehicle_model.teleport(pose)
	_tick_call = null


func get_wheels() -> Array[RodasoloWheel]:
	var wheels: Array[RodasoloWheel] = []
	for sibling: Node in get_parent().get_children():
		if sibling is RodasoloWheel:
			wheels.append(sibling)
	return wheels


func _find_problems() -> PackedStringArray:
	var problems: PackedStringArray = _find_body_problems()
	if soil != null and soil.kind == RodasoloSoil.Kind.PROTOTYPE and wheels_are == Wheels.BODIES:
		problems.append("The prototype soil needs raycast wheels; set Wheels Are to Rays.")
	if terrain != null and not Engine.is_editor_hint():
		problems.append_array(terrain._find_problems(true))
	return problems


func _find_body_problems() -> PackedStringArray:
	var body: RigidBody3D = get_parent() as RigidBody3D
	if body == null:
		return ["Make this a child of a RigidBody3D."]
	var problems: PackedStringArray = []
	var wheels: Array[RodasoloWheel] = get_wheels()
	if wheels.is_empty():
		problems.append("Add RodasoloWheel nodes to %s." % body.name)
	if body.get_shape_owners().is_empty() and body.inertia == Vector3.ZERO:
		problems.append("Give %s a collision shape or an inertia." % body.name)
	if body.is_inside_tree() and body.global_basis.get_scale().distance_to(Vector3.ONE) > 1e-3:
		problems.append("%s is scaled; size its shapes, meshes and wheels instead." % body.name)
	var locks: Array[bool] = [
		body.lock_rotation,
		body.axis_lock_angular_x,
		body.axis_lock_angular_y,
		body.axis_lock_angular_z
	]
	if true in locks:
		problems.append("%s cannot rotate freely; turn its rotation locks off." % body.name)
	for wheel: RodasoloWheel in wheels:
		if wheel.body != null and wheels_are == Wheels.RAYS:
			problems.append("%s has a body; set Wheels Are to Bodies." % wheel.name)
	return problems


func _on_children_changed() -> void:
	_children_changed = true
	if Engine.is_editor_hint():
		update_configuration_warnings.call_deferred()


func _track_scene_changes() -> void:
	super()
	if _children_changed:
		_children_changed = false
		if _vehicle_model != null and _vehicle_model.wheels != get_wheels():
			_free_model()
			restart()
	if _body != null and _body.is_freeze_enabled():
		_unfrozen_tick = Engine.get_physics_frames() + 2


# A frozen body has no inertia until one physics step after it is unfrozen.
func _is_frozen() -> bool:
	return Engine.get_physics_frames() < _unfrozen_tick


func _model_settings() -> Array:
	var settings: Array = [wheels_are]
	for wheel: RodasoloWheel in get_wheels():
		settings.append([wheel, wheel.body, wheel.mass, wheel._to_message()])
	return settings


func _open() -> void:
	if _is_frozen():
		status = Status.CONNECTING
		return
	var is_new: bool = simulation.is_empty()
	if is_new:
		# Godot computes a new body's inertia in the next physics step, so wait one tick.
		if _vehicle_model == null or _built_from != _model_settings():
			_build_model()
			status = Status.CONNECTING
			return
		var request: Dictionary = {"scenario": {"scenario": _scenario()}}
		if not await _await_creation(client.start(&"OpenBody", request)):
			return
	_vehicle_model.probe = _Probe.new(
		get_world_3d(), collision_mask, _vehicle_model.rids(), terrain
	)
	_vehicle_model.probe.set_carried_mass(
		_vehicle_model.mirrored_mass / _vehicle_model.wheels.size()
	)
	_vehicle_model.bind_simulation(simulation, is_new)
	_set_running()


func _close_method() -> StringName:
	return &"TearDown"


func _scenario() -> Dictionary:
	var rover: Dictionary = _vehicle_model.to_message()
	var scenario: Dictionary = {
		"rate": Engine.physics_ticks_per_second,
		"gravity": -_vehicle_model.mirrored_gravity.y,
		"soil": _soil_message(),
		"rovers": [rover],
	}
	if scenario.soil.has("prototype"):
		var wheel: RodasoloWheel = _vehicle_model.wheels[0]
		scenario.soil.prototype.merge({"ray_length": wheel.travel + wheel.radius})
	if terrain != null:
		scenario.terrain = terrain._to_message()
	return scenario


func _free_model() -> void:
	if _vehicle_model != null:
		_vehicle_model.release()
		_vehicle_model.tear_down()
	_vehicle_model = null


func _build_model() -> void:
	_free_model()
	_built_from = _model_settings()
	if wheels_are == Wheels.RAYS:
		_vehicle_model = _RaycastModel.new(get_parent(), get_wheels())
	else:
		_vehicle_model = _JointedModel.new(get_parent(), get_wheels())


func _hold_still() -> void:
	if _vehicle_model == null and _find_body_problems().is_empty():
		_build_model()
	if _vehicle_model != null:
		_vehicle_model.hold()


func _begin_tick(delta: float) -> RodasoloClient.ServerCall:
	if _body.get_mass() != _vehicle_model.mirrored_mass:
		restart()
		return null
	if _is_frozen():
		return null
	if _has_new_command():
		var error: String = _vehicle_model.set_command(_command_message())
		if not error.is_empty():
			return RodasoloClient.ServerCall._failed(RodasoloClient.Code.INVALID_ARGUMENT, error)
	var query: RodasoloClient.ServerCall = _vehicle_model.send_query(client, delta, _force, _torque)
	_delta = delta
	_force = Vector3.ZERO
	_torque = Vector3.ZERO
	return query


func _end_tick(reply: RodasoloClient.ServerCall) -> void:
	if _vehicle_model.apply_response(reply.bytes, _delta):
		time += _delta
		_report_coupling_warning(_vehicle_model.coupling_warning)
