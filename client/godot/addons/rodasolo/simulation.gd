@tool
class_name RodasoloSimulation
extends RodasoloSession
## A rover that the server owns. This node sends it commands, and draws it.
##
## The rover starts on the ground at this node, facing its -Z. From then on the node follows the
## chassis's centre of mass, so a camera under it rides along, and meshes under it replace the
## chassis's box. The rover drives on the [member RodasoloSession.terrain], or on a level plane if
## there is none, or with a [member ground] on the scene's own colliders.
##
## Without a ground, no physics tick waits for its own step: the next one takes the answer.

## A rover has met one of: rollover, chassis_contact, stuck, left_terrain, entered_sensor.
signal event_happened(kind: String, rover: String, other: String)

const _Frames := preload("wire/frames.gd")
const _Pb := preload("wire/messages.gd")
const _Reader := preload("wire/reader.gd")
const _Encoder := preload("wire/encoder.gd")
const _SceneView := preload("view/scene_view.gd")
const _State := _Pb.SimulationState

## One of the server's presets.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "curiosity,viper,leo,buggy,tracked,cart,prototype")
var rover: String = "curiosity"
## Further fields of its Rover message, in the server's axes, such as
## [code]{"every_wheel": {"max_speed": 4}}[/code].
@export var rover_parameters: Dictionary = {}
## Makes Godot the ground: the server asks this node what each wheel touches. Each simulation
## needs one of its own.
@export var ground: RodasoloGround
## A scenario's YAML or JSON file. It replaces the rover, its start, gravity and the terrain, and is
## in the server's axes: Godot's +X, -Z and +Y. Commands go to its first rover.
@export_file("*.yaml", "*.yml", "*.json") var scenario_file: String = "":
	set(value):
		scenario_file = value
		update_configuration_warnings()
## The same, as text.
@export_multiline var scenario_text: String = "":
	set(value):
		scenario_text = value
		update_configuration_warnings()

## The latest SimulationState message, in the server's axes.
var state: Dictionary = {}:
	get:
		if not _unread.is_empty():
			state = client._decoder.decode(&"StepResponse", _unread).state
			_unread = []
		return state
## m/s, of the first rover's centre of mass.
var linear_velocity: Vector3 = Vector3.ZERO
## rad/s, of its chassis.
var angular_velocity: Vector3 = Vector3.ZERO

var _view: _SceneView
var _drawn: String = ""  # The simulation that the view is of.
var _shows_terrain: bool = false  # That of the server.
var _stand_in: RodasoloTerrain  # The level plane, while the scene has no ground of its own.
var _start: Transform3D
var _shown: Transform3D  # Where this node last put itself.
var _ground_id: int = 0
var _dialled: RodasoloClient.ServerCall  # The ground's stream, which may outlive it.
var _rate: float = 60.0
var _owed: float = 0.0  # Steps.
var _reader: _Reader = _Reader.new()
var _unread: PackedByteArray = []  # The latest response that has a state, until that is asked for.
var _last_step: RodasoloClient.ServerCall
var _epoch: int = 0
var _event_count: int = 0
var _event_step: int = 0  # The step up to which events have been emitted.
var _first_rover: String = ""
var _request: PackedByteArray = []  # Of the last step.
var _steps: int = 0  # In that request.
var _encoder: _Encoder = _Encoder.new()
var _is_driven: bool = false
var _soil_is_stale: bool = false
var _wants_reset: bool = false
var _is_placed: bool = false


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_READY:
		physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF  # It does its own.
		process_priority = -1000  # Before the cameras that follow it.
	elif what == NOTIFICATION_PROCESS and _view != null:
		_view.blend()
		global_transform = _view.rovers[0].transform
		_shown = transform


## As [method RodasoloSession.restart]. If this node has just been moved, the rover starts there.
func restart() -> void:
	if _view != null and transform != _shown and is_inside_tree():
		_start = global_transform.orthonormalized()
	super()


## Takes the simulation back to its start, on fresh soil.
func reset() -> void:
	_wants_reset = true
	_stop(Status.CONNECTING)


func get_wheels() -> Array[RodasoloWheel]:
	var wheels: Array[RodasoloWheel] = []
	return _view.rovers[0].wheels if _view != null else wheels


## The node that draws one of a scenario's rovers, or null before it is open.
func get_rover(index: int = 0) -> Node3D:
	return _view.rovers[index] if _view != null and index < _view.rovers.size() else null


func _find_faults() -> PackedStringArray:
	var faults: PackedStringArray = []
	if not scenario_file.is_empty() and not scenario_text.is_empty():
		faults.append("Give a scenario's file or its text, and not both.")
	if not scenario_file.is_empty() and not FileAccess.file_exists(scenario_file):
		faults.append("There is no file %s." % scenario_file)
	if ground != null and not Engine.is_editor_hint() and ground._serves_another(self):
		faults.append("%s is another simulation's ground; give each its own." % ground.name)
	if terrain != null and not Engine.is_editor_hint():
		faults.append_array(terrain._find_faults(false))
	return faults


func _follow_scene() -> void:
	if _stand_in != null and (ground != null or _find_terrain() != null):
		_stand_in.free()
	super()
	var id: int = ground.get_instance_id() if is_instance_valid(ground) else 0
	_joins_physics = id != 0
	if id != _ground_id:
		_ground_id = id
		if _dialled != null:
			client.cancel(_dialled)  # Or the server would wait for ever on a query.
		restart()


func _on_soil_changed() -> void:
	update_configuration_warnings()
	_soil_is_stale = true
	_stop(Status.CONNECTING)


func _largest_message() -> int:
	return super() + 4 * scenario_text.length()


func _soil_message() -> Dictionary:
	return ground._soil_message() if ground != null else super()


func _open() -> void:
	if _view == null:
		_start = global_transform.orthonormalized()
	# The server takes open calls in any order, and no step's command may outlive a reset.
	if _wants_reset and _last_step != null and not _last_step.done:
		status = Status.CONNECTING
	else:
		_take_up()


func _take_up() -> void:
	if ground != null and not await _dial_in():
		return
	if simulation.is_empty() and not await _create():
		return
	if _drawn != simulation and not await _fetch_scene():
		return
	var id: Dictionary = {"simulation": simulation}
	if _soil_is_stale:
		if not await _succeeds(client.start(&"SetSoil", id.merged({"soil": _soil_message()}))):
			return
		_soil_is_stale = false
	var latest: RodasoloClient.ServerCall = client.start(
		&"Reset" if _wants_reset else &"GetState", id
	)
	if not await _succeeds(latest):
		return
	if _wants_reset:
		_begin_afresh()
	if ground != null and not _is_placed:
		latest = client.start(&"SetState", id.merged({"rovers": [_placement()]}))
		if not await _succeeds(latest):
			return
	_is_placed = true
	_take_state(latest, true)
	_run()


func _closer() -> StringName:
	return &"DeleteSimulation"


func _dial_in() -> bool:
	ground._serve(self)
	if ground._is_attached():
		return true
	_soil_is_stale = true
	var welcome: RodasoloClient.ServerCall = ground._attach()
	_dialled = ground._stream
	return await _succeeds(welcome)


func _begin_afresh() -> void:
	_wants_reset = false
	_is_placed = false
	_is_driven = false
	_event_count = 0
	_event_step = 0


func _create() -> bool:
	var source: Dictionary = _scenario_source()
	var created: RodasoloClient.ServerCall = client.start(
		&"CreateSimulation", {"scenario": source, "name": "Godot: %s" % name}
	)
	if not await _adopt(created):
		return false
	_rate = created.response.info.rate
	_first_rover = created.response.info.rovers[0]
	_soil_is_stale = source.has("text") and (soil != null or ground != null)
	_begin_afresh()
	_shows_terrain = ground == null and not source.get("scenario", {}).has("terrain")
	return true


func _fetch_scene() -> bool:
	var parts: Array[Dictionary] = await _read_stream(&"GetScene")
	if parts.is_empty() or (_shows_terrain and not await _fetch_terrain()):
		return false
	var first: RodasoloClient.ServerCall = client.start(&"GetState", {"simulation": simulation})
	if not await _succeeds(first):
		return false
	_drawn = simulation
	if _view != null:
		_view.free()
	_view = null
	var has_meshes: bool = not find_children("*", "MeshInstance3D", true, false).all(_is_terrain)
	_view = _SceneView.new(parts)
	_shown = transform
	_view.rovers[0].box.visible = not has_meshes
	add_child(_view, false, INTERNAL_MODE_BACK)
	_take_state(first, true)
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


# Every message of a stream about the simulation, or none if it fails.
func _read_stream(method: StringName) -> Array[Dictionary]:
	var attempt: int = _attempt
	var stream: RodasoloClient.ServerCall = client.start(method, {"simulation": simulation})
	var parts: Array[Dictionary] = await stream.all()
	if attempt != _attempt or not _went_well(stream):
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
			_stand_in = terrain
		add_child(terrain, false, INTERNAL_MODE_BACK)
	terrain._show_surface(parts[0].surface, heights)
	return true


# The server knows nothing of Godot's ground, so the rover is set down on it from here.
func _placement() -> Dictionary:
	var pose: Transform3D = ground._set_down(_start, _view.rovers[0].feet())
	return {
		"rover": _first_rover,
		"chassis":
		{
			"position": _Frames.to_wire(pose.origin),
			"orientation": _Frames.orientation_to_wire(pose.basis),
		},
	}


func _begin_tick(delta: float) -> RodasoloClient.ServerCall:
	if _joins_physics and ground == null:  # It has just been freed, and would never answer.
		return null
	_view.tick_time = delta
	_view.step_time = 1.0 / _rate
	_owed += delta * _rate
	var steps: int = int(_owed + 1e-6)
	if steps == 0:
		return null
	_owed -= steps
	if _has_new_command() or steps != _steps:
		var request: Dictionary = {&"simulation": simulation, &"steps": steps}
		# A scenario's own commands hold until this node is first told to drive.
		_is_driven = _is_driven or command or throttle or steer or brake
		if _is_driven:
			request[&"commands"] = [{&"rover": _first_rover, &"command": _command_message()}]
		_request = _encoder.encode(&"StepRequest", request)
		_steps = steps
		if not _encoder.error.is_empty():
			return RodasoloClient.ServerCall._ended(
				RodasoloClient.Code.INVALID_ARGUMENT, _encoder.error
			)
	if ground != null:
		ground._begin_tick()
	_last_step = client._repeat(_last_step, &"Step", _request)
	return _last_step


func _end_tick(answer: RodasoloClient.ServerCall) -> void:
	var count: int = _take_state(answer, false)
	var news: int = count - _event_count
	_event_count = count
	if ground != null:
		for view: _SceneView._RoverView in _view.rovers:
			ground._push_back(view.wheels)
	if news <= 0:
		return
	var events: Array = state.events.slice(-news)
	if events.size() < news:
		events = _unlisted_first_events(events) + events
	_event_step = state.step
	for event: Dictionary in events:
		var kind: String = str(_Pb.ENUMS.EventKind.find_key(event.kind))
		event_happened.emit(kind.trim_prefix("EVENT_KIND_").to_lower(), event.rover, event.other)


# Each rover's first event of a kind, where it is new and the state's list had no room for it.
func _unlisted_first_events(listed: Array) -> Array:
	var events: Array = []
	for rover: Dictionary in state.rovers:
		for tally: Dictionary in rover.event_tallies:
			var event: Dictionary = tally.first.merged({&"rover": rover.name}, true)
			if event.step > _event_step and not event in listed:
				events.append(event)
	return events


# Any response whose first field is a state. Returns how many events there have been.
func _take_state(answer: RodasoloClient.ServerCall, jumps: bool) -> int:
	_unread = answer.bytes
	var at: int = _reader.scan(_reader.open(_unread), _Pb.StepResponse.STATE)[
		_Pb.StepResponse.STATE
	]
	var fields: PackedInt32Array = _reader.scan(at, _State.EVENT_COUNT, _State.ROVERS)
	var epoch: int = _reader.whole(fields[_State.EPOCH])
	time = _reader.bytes.decode_double(fields[_State.TIME])
	_warn_of_coupling(_first_coupling_warning(_reader.items))
	_view.take(_reader, _reader.items, time, jumps or epoch != _epoch)
	_epoch = epoch
	linear_velocity = _view.rovers[0].linear_velocity
	angular_velocity = _view.rovers[0].angular_velocity
	return _reader.whole(fields[_State.EVENT_COUNT])


# From where each RoverState is: the first warning among them, with its rover's name, or "".
func _first_coupling_warning(rovers: PackedInt32Array) -> String:
	for at: int in rovers:
		var fields: PackedInt32Array = _reader.scan(at, _Pb.RoverState.COUPLING)
		var warning: String = _reader.coupling_warning(fields[_Pb.RoverState.COUPLING])
		if not warning.is_empty():
			return 'rover "%s": %s' % [_reader.text(fields[_Pb.RoverState.NAME]), warning]
	return ""
