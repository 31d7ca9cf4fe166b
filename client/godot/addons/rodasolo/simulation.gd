@tool
class_name RodasoloSimulation
extends RodasoloSession
## A rover that the server owns. This node sends it commands, and draws it.
##
## The rover starts on the ground at this node, facing its -Z. From then on the node follows the
## chassis's centre of mass, so a child camera rides along, and child meshes replace the chassis's
## shapes. The rover drives on the [member RodasoloSession.terrain], or on a level plane if there is
## none. With a [member ground], it drives on the scene's own colliders.
##
## Without a ground, a physics tick does not wait for its own step: the next tick reads the result.

## Emitted for an event: rollover, chassis_contact, stuck, left_terrain or entered_sensor.
signal event_happened(kind: String, rover: String, other: String)

const _Frames := preload("wire/frames.gd")
const _Pb := preload("wire/messages.gd")
const _Reader := preload("wire/reader.gd")
const _Encoder := preload("wire/encoder.gd")
const _SceneView := preload("view/scene_view.gd")
const _State := _Pb.SimulationState

## One of the server's presets.
@export_custom(
	PROPERTY_HINT_ENUM_SUGGESTION, "curiosity,viper,leo,buggy,tracked,lander,cart,prototype"
)
var rover: String = "curiosity"
## Other fields of the Rover message, in the server's axes, such as [code]{"every_wheel":
## {"max_speed": 4}}[/code].
@export var rover_parameters: Dictionary = {}
## Makes Godot the ground: the server asks this node what the rover touches. Each simulation
## needs one of its own.
@export var ground: RodasoloGround
## A scenario's YAML or JSON file. It replaces the rover, its start, gravity and the terrain, and is
## in the server's axes: Godot's +X, -Z and +Y. Commands go to its first rover.
@export_file("*.yaml", "*.yml", "*.json") var scenario_file: String = "":
	set(value):
		scenario_file = value
		update_configuration_warnings()
## A scenario as text, in place of [member scenario_file].
@export_multiline var scenario_text: String = "":
	set(value):
		scenario_text = value
		update_configuration_warnings()

## The latest SimulationState message, in the server's axes.
var state: Dictionary = {}:
	get:
		if not _undecoded_state.is_empty():
			state = client._decoder.decode(&"StepResponse", _undecoded_state).state
			_undecoded_state = []
		return state
## The velocity of the first rover's centre of mass, in m/s.
var linear_velocity: Vector3 = Vector3.ZERO
## The angular velocity of the first rover's chassis, in rad/s.
var angular_velocity: Vector3 = Vector3.ZERO

var _view: _SceneView
var _viewed_simulation: String = ""  # The id of the simulation that _view draws.
var _draws_server_terrain: bool = false
var _default_plane: RodasoloTerrain  # A level plane, used while the scene has no ground.
var _start: Transform3D
var _last_drawn_transform: Transform3D  # The transform that this node last gave itself.
var _ground_id: int = 0
var _solver_stream: RodasoloClient.ServerCall  # It may outlive the ground node.
var _rate: float = 60.0
var _step_remainder: float = 0.0  # The fraction of a step that is carried over to the next tick.
var _reader: _Reader = _Reader.new()
var _undecoded_state: PackedByteArray = []  # The latest response with a state, until it is decoded.
var _last_step: RodasoloClient.ServerCall
var _epoch: int = 0
var _event_count: int = 0
var _event_step: int = 0  # The step up to which events have been emitted.
var _first_rover: String = ""
var _step_request: PackedByteArray = []  # The last StepRequest, encoded.
var _requested_steps: int = 0  # The number of steps in it.
var _encoder: _Encoder = _Encoder.new()
var _is_driven: bool = false
var _soil_is_stale: bool = false
var _reset_requested: bool = false
var _is_placed: bool = false


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_READY:
		physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF  # The view interpolates.
		process_priority = -1000  # Before the cameras that follow it.
	elif what == NOTIFICATION_PROCESS and _view != null:
		_view.interpolate()
		global_transform = _view.rovers[0].transform
		_last_drawn_transform = transform


## See [method RodasoloSession.restart]. If this node has just been moved, the rover starts there.
func restart() -> void:
	if _view != null and transform != _last_drawn_transform and is_inside_tree():
		_start = global_transform.orthonormalized()
	super()


## Resets the simulation to its start, with undisturbed soil.
func reset() -> void:
	_reset_requested = true
	_stop(Status.CONNECTING)


func get_wheels() -> Array[RodasoloWheel]:
	var wheels: Array[RodasoloWheel] = []
	return _view.rovers[0].wheels if _view != null else wheels


## Returns the node that draws one of a scenario's rovers, or null before the simulation is open.
func get_rover(index: int = 0) -> Node3D:
	return _view.rovers[index] if _view != null and index < _view.rovers.size() else null


func _find_problems() -> PackedStringArray:
	var problems: PackedStringArray = []
	if not scenario_file.is_empty() and not scenario_text.is_empty():
		problems.append("Set either scenario_file or scenario_text, not both.")
	if not scenario_file.is_empty() and not FileAccess.file_exists(scenario_file):
		problems.append("There is no file %s." % scenario_file)
	if ground != null and not Engine.is_editor_hint() and ground._is_used_by_another(self):
		problems.append("%s is another simulation's ground; each needs its own." % ground.name)
	if terrain != null and not Engine.is_editor_hint():
		problems.append_array(terrain._find_problems(false))
	return problems


func _track_scene_changes() -> void:
	if _default_plane != null and (ground != null or _find_terrain() != null):
		_default_plane.free()
	super()
	var id: int = ground.get_instance_id() if is_instance_valid(ground) else 0
	_uses_godot_physics = id != 0
	if id != _ground_id:
		_ground_id = id
		if _solver_stream != null:
			client.cancel(_solver_stream)  # Otherwise the server would wait on a query indefinitely.
		restart()


func _on_soil_changed() -> void:
	update_configuration_warnings()
	_soil_is_stale = true
	_stop(Status.CONNECTING)


func _max_message_size() -> int:
	return super() + 4 * scenario_text.length()


func _soil_message() -> Dictionary:
	return ground._soil_message() if ground != null else super()


func _open() -> void:
	if _view == null:
		_start = global_transform.orthonormalized()
	# The server handles concurrent calls in any order, so wait for the last step before a reset.
	# Otherwise its command could be applied after the reset.
	if _reset_requested and _last_step != null and not _last_step.done:
		status = Status.CONNECTING
	else:
		_create_or_resume()


func _create_or_resume() -> void:
	if ground != null and not await _attach_ground():
		return
	if simulation.is_empty() and not await _create():
		return
	if _viewed_simulation != simulation and not await _fetch_scene():
		return
	if ground != null:
		ground._road_wheels = _view.road_wheels()
	var id: Dictionary = {"simulation": simulation}
	if _soil_is_stale:
		if not await _await_success(client.start(&"SetSoil", id.merged({"soil": _soil_message()}))):
			return
		_soil_is_stale = false
	var latest: RodasoloClient.ServerCall = client.start(
		&"Reset" if _reset_requested else &"GetState", id
	)
	if not await _await_success(latest):
		return
	if _reset_requested:
		_clear_run_state()
	if ground != null and not _is_placed:
		latest = client.start(&"SetState", id.merged({"rovers": [_placement()]}))
		if not await _await_success(latest):
			return
	_is_placed = true
	_read_state(latest, true)
	_set_running()


func _close_method() -> StringName:
	return &"DeleteSimulation"


func _attach_ground() -> bool:
	ground._bind_session(self)
	if ground._is_attached():
		return true
	_soil_is_stale = true
	var welcome: RodasoloClient.ServerCall = ground._attach()
	_solver_stream = ground._stream
	return await _await_success(welcome)


func _clear_run_state() -> void:
	_reset_requested = false
	_is_placed = false
	_is_driven = false
	_event_count = 0
	_event_step = 0


func _create() -> bool:
	var source: Dictionary = _scenario_source()
	var created: RodasoloClient.ServerCall = client.start(
		&"CreateSimulation", {"scenario": source, "name": "Godot: %s" % name}
	)
	if not await _await_creation(created):
		return false
	_rate = created.response.info.rate
	_first_rover = created.response.info.rovers[0]
	_soil_is_stale = source.has("text") and (soil != null or ground != null)
	_clear_run_state()
	_draws_server_terrain = ground == null and not source.get("scenario", {}).has("terrain")
	return true


func _fetch_scene() -> bool:
	var parts: Array[Dictionary] = await _read_stream(&"GetScene")
	if parts.is_empty() or (_draws_server_terrain and not await _fetch_terrain()):
		return false
	var first: RodasoloClient.ServerCall = client.start(&"GetState", {"simulation": simulation})
	if not await _await_success(first):
		return false
	_viewed_simulation = simulation
	if _view != null:
		_view.free()
	_view = null
	var has_meshes: bool = not find_children("*", "MeshInstance3D", true, false).all(_is_terrain)
	_view = _SceneView.new(parts)
	_last_drawn_transform = transform
	_view.rovers[0].chassis.visible = not has_meshes
	add_child(_view, false, INTERNAL_MODE_BACK)
	_read_state(first, true)
	return true


func _is_terrain(node: Node) -> bool:
	return terrain != null and terrain.is_ancestor_of(node)


func _scenario_source() -> Dictionary:
	if not scenario_file.is_empty():
		var path: String = ProjectSettings.globalize_path(ResourceUID.ensure_path(scenario_file))
		return {"text": FileAccess.get_file_as_string(scenario_file), "path": path}
	if not scenario_text.is_empty():
		return {"text": scenario_text}
	var forward: Vector3 = _Frames.to_wire(-_start.basis.z)
	var start: Dictionary = {
		"x": _start.origin.x,
		"y": -_start.origin.z,
		"heading_deg": rad_to_deg(atan2(forward.y, forward.x)),
	}
	var space: RID = get_world_3d().space
	var scenario: Dictionary = {
		"rate": Engine.physics_ticks_per_second,
		"gravity": PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY),
		"soil": _soil_message(),
		"rovers": [rover_parameters.merged({"start": start})],
	}
	if not rover.is_empty() and not rover_parameters.has("urdf"):
		scenario.rovers[0].preset = rover
	var surface: Dictionary = terrain._to_message() if terrain != null and ground == null else {}
	if not surface.is_empty():
		scenario.terrain = surface
	return {"scenario": scenario}


# Returns all the responses of a streaming call, or none if it fails.
func _read_stream(method: StringName) -> Array[Dictionary]:
	var attempt: int = _open_attempt
	var stream: RodasoloClient.ServerCall = client.start(method, {"simulation": simulation})
	var parts: Array[Dictionary] = await stream.all()
	if attempt != _open_attempt or not _check_call(stream):
		parts.clear()
	return parts


func _fetch_terrain() -> bool:
	var parts: Array[Dictionary] = await _read_stream(&"GetTerrain")
	if parts.is_empty():
		return false
	var heights: PackedFloat64Array = []
	for part: Dictionary in parts.slice(1):
		heights.append_array(part.heights.heights)
	if terrain == null:
		terrain = RodasoloTerrain.new()
		terrain.top_level = true
		_terrain_id = terrain.get_instance_id()
		if scenario_file.is_empty() and scenario_text.is_empty():
			_default_plane = terrain
		add_child(terrain, false, INTERNAL_MODE_BACK)
	terrain._show_surface(parts[0].surface, heights)
	return true


# The server cannot see Godot's colliders, so the rover's starting pose is computed here.
func _placement() -> Dictionary:
	var pose: Transform3D = ground._place_on_ground(_start, _view.rovers[0].low_points())
	return {
		"rover": _first_rover,
		"chassis":
		{
			"position": _Frames.to_wire(pose.origin),
			"orientation": _Frames.orientation_to_wire(pose.basis),
		},
	}


func _begin_tick(delta: float) -> RodasoloClient.ServerCall:
	if _uses_godot_physics and ground == null:  # The ground was just freed, so it cannot answer.
		return null
	_view.tick_time = delta
	_view.step_time = 1.0 / _rate
	_step_remainder += delta * _rate
	var steps: int = int(_step_remainder + 1e-6)
	if steps == 0:
		return null
	_step_remainder -= steps
	if _has_new_command() or steps != _requested_steps:
		var request: Dictionary = {&"simulation": simulation, &"steps": steps}
		# A scenario's own commands apply until this node first gets an input.
		_is_driven = _is_driven or command or throttle or steer or brake
		if _is_driven:
			request[&"commands"] = [{&"rover": _first_rover, &"command": _command_message()}]
		_step_request = _encoder.encode(&"StepRequest", request)
		_requested_steps = steps
		if not _encoder.error.is_empty():
			return RodasoloClient.ServerCall._failed(
				RodasoloClient.Code.INVALID_ARGUMENT, _encoder.error
			)
	if ground != null:
		ground._begin_tick()
	_last_step = client._start_reusing(_last_step, &"Step", _step_request)
	return _last_step


func _end_tick(reply: RodasoloClient.ServerCall) -> void:
	var count: int = _read_state(reply, false)
	var new_events: int = count - _event_count
	_event_count = count
	if ground != null:
		for view: _SceneView._RoverView in _view.rovers:
			ground._apply_reactions(view.wheels)
		if ground._body_solver.pushes_colliders():
			ground._body_solver.apply_reactions(state)
	if new_events <= 0:
		return
	var events: Array = state.events.slice(-new_events)
	if events.size() < new_events:
		events = _unlisted_first_events(events) + events
	_event_step = state.step
	for event: Dictionary in events:
		var kind: String = str(_Pb.ENUMS.EventKind.find_key(event.kind))
		event_happened.emit(kind.trim_prefix("EVENT_KIND_").to_lower(), event.rover, event.other)


# Returns each rover's first event of a kind, if it is new and did not fit in the state's list.
func _unlisted_first_events(listed: Array) -> Array:
	var events: Array = []
	for rover_state: Dictionary in state.rovers:
		for tally: Dictionary in rover_state.event_tallies:
			var event: Dictionary = tally.first.merged({&"rover": rover_state.name}, true)
			if event.step > _event_step and not event in listed:
				events.append(event)
	return events


# Reads any response whose first field is a state, and returns the total number of events. With
# `snap`, the state is drawn at once, without interpolation.
func _read_state(reply: RodasoloClient.ServerCall, snap: bool) -> int:
	_undecoded_state = reply.bytes
	var offset: int = _reader.find(_reader.open(_undecoded_state), _Pb.StepResponse.STATE)
	var fields: PackedInt32Array = _reader.scan(offset, _State.EVENT_COUNT, _State.ROVERS)
	var epoch: int = _reader.read_varint(fields[_State.EPOCH])
	time = _reader.bytes.decode_double(fields[_State.TIME])
	_report_coupling_warning(_first_coupling_warning(_reader.repeated_offsets))
	_view.push_state(_reader, offset, _reader.repeated_offsets, time, snap or epoch != _epoch)
	_epoch = epoch
	linear_velocity = _view.rovers[0].linear_velocity
	angular_velocity = _view.rovers[0].angular_velocity
	return _reader.read_varint(fields[_State.EVENT_COUNT])


# Given the offsets of the RoverStates, returns the first warning with its rover's name, or "".
func _first_coupling_warning(rovers: PackedInt32Array) -> String:
	for offset: int in rovers:
		var fields: PackedInt32Array = _reader.scan(offset, _Pb.RoverState.COUPLING)
		var warning: String = _reader.read_coupling_warning(fields[_Pb.RoverState.COUPLING])
		if not warning.is_empty():
			return 'rover "%s": %s' % [_reader.read_string(fields[_Pb.RoverState.NAME]), warning]
	return ""
