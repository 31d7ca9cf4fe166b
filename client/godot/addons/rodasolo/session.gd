@tool
@abstract class_name RodasoloSession
extends Node3D
## The base of [RodasoloVehicle] and [RodasoloSimulation]: a simulation on a server, and its inputs.
##
## It connects when the game runs, never in the editor, and reconnects if the server is lost.

## Emitted when the simulation has been created or resumed.
signal opened
## Emitted after each simulated tick. With a slow solver, some physics ticks do not emit it.
signal stepped
## Emitted when the server is lost or cannot be reached. The rover is held still until it is back.
signal connection_lost(reason: String)
## Emitted when the server rejects a request or its solver fails. The rover is held still, and the
## request is retried every second.
signal failed(message: String)
## Emitted when the token is missing or wrong. The rover is held still, and the session reconnects
## only after the token, the token file or the address is set.
signal token_refused(message: String)

enum Status {
	CONNECTING,  ## There is no connection yet.
	OPENING,  ## The server is setting the simulation up.
	RUNNING,  ## The simulation steps with the physics ticks.
	FAILED,  ## See [member problem].
}

const _Lockstep := preload("lockstep.gd")
const _Feed := preload("view/deformation_feed.gd")
const _RETRY_MSEC: int = 1000
const _CLOSE_TIMEOUT_MSEC: int = 250

## The HOST:PORT of [code]rodasolo serve --http[/code], or a ws:// or wss:// URL.
@export var address: String = "127.0.0.1:8080":
	set(value):
		address = value
		update_configuration_warnings()
		_reconnect_client()
## The terrain's soil. If empty, it is the scenario's soil, or else dry sand.
@export var soil: RodasoloSoil:
	set(value):
		if soil != null:
			soil.changed.disconnect(_on_soil_changed)
		soil = value
		if soil != null:
			soil.changed.connect(_on_soil_changed)
		_on_soil_changed()
## The ground that is soil and shows the ruts. If empty, it is the scene's first [RodasoloTerrain].
## Replacing it restarts the simulation.
@export var terrain: RodasoloTerrain
## How long a physics tick may wait for the server. After that, the frame is drawn and Godot's
## physics is paused until the response arrives.
@export_range(0.0, 0.1, 0.001, "or_greater", "suffix:s") var max_wait: float = 0.008

@export_group("Security")
## A file that holds the server's token. Keep it outside the project. If empty, the token comes from
## the environment variable RODASOLO_TOKEN, or the file that RODASOLO_TOKEN_FILE names.
@export_global_file var token_file: String = "":
	set(value):
		token_file = value
		_reconnect_client()
## Turns TLS on. It is the PEM file of the authority that signed the server's certificate, or
## [code]system[/code]. If empty, it comes from the environment variable RODASOLO_TLS_CA.
@export_global_file("*.pem", "*.crt") var tls_ca: String = "":
	set(value):
		tls_ca = value
		_reconnect_client()

@export_group("Driving")
## Drive with the arrow keys or a gamepad's stick, and brake with Space: the ui_* actions.
@export var player_input: bool = false
## The fraction of the motors' torque; positive drives forward, along -Z.
@export_range(-1.0, 1.0) var throttle: float = 0.0
## The fraction of the tightest turn; positive turns left, as a [VehicleBody3D] does.
@export_range(-1.0, 1.0) var steer: float = 0.0
## The fraction of full braking.
@export_range(0.0, 1.0) var brake: float = 0.0

## The server's token, in place of [member token_file]. It is never saved with a scene.
var token: String = "":
	set(value):
		token = value
		_reconnect_client()
## If not empty, it replaces [member throttle] and [member steer]. Its keys are the fields of
## command.proto, such as [code]{"speed": 0.5, "yaw_rate": 0.1}[/code].
var command: Dictionary = {}
## The state of the connection and the simulation.
var status: RodasoloSession.Status = Status.CONNECTING
## Why the simulation is not running, or "".
var problem: String = ""
## The simulation's id on the server, or "".
var simulation: String = ""
## The simulated time, in seconds.
var time: float = 0.0
## The connection, for calls of your own.
var client: RodasoloClient = RodasoloClient.new()

var _lockstep: _Lockstep
var _tick_call: RodasoloClient.ServerCall
var _close_call: RodasoloClient.ServerCall
var _open_attempt: int = 0  # Incremented to invalidate an _open that is in progress.
var _retry_msec: int = 0
var _terrain_id: int = 0  # The instance id of the terrain, which may have been freed.
var _feed: _Feed = _Feed.new()
# Whether it reads or pushes Godot's bodies, and so needs each response within the same tick.
var _uses_godot_physics: bool = true
var _sent_inputs: Vector3 = Vector3.INF  # Throttle, steer and brake, as last sent.
var _sent_command: Dictionary = {}
var _coupling_warning_printed: bool = false


# A notification reaches every script of a node, so a user's own callbacks need no super().
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_PHYSICS_PROCESS:
			_lockstep.tick(get_physics_process_delta_time())
		NOTIFICATION_PROCESS:
			if status == Status.RUNNING and is_instance_valid(terrain):
				_feed.update(client, simulation, time, terrain)
		NOTIFICATION_ENTER_TREE:
			_lockstep = _Lockstep.join(self)
			client.disconnected.connect(_on_disconnected)
			client.token_refused.connect(_on_token_refused)
		NOTIFICATION_READY:
			process_physics_priority = 1000  # After the scripts that drive it.
			set_physics_process(true)
			set_process(true)
		NOTIFICATION_DISABLED:
			if _lockstep != null:
				_lockstep.resume_physics()
		NOTIFICATION_EXIT_TREE:
			client.disconnected.disconnect(_on_disconnected)
			client.token_refused.disconnect(_on_token_refused)
			_close_client()
			_lockstep.leave(self)
			_lockstep = null


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = _find_problems()
	if not ":" in address:
		warnings.append("Address must be HOST:PORT, such as 127.0.0.1:8080.")
	if soil != null and soil.kind == RodasoloSoil.Kind.REMOTE and soil.solver.is_empty():
		warnings.append("A remote soil needs its solver's HOST:PORT, or its name.")
	return warnings


## Ends the simulation and opens a new one from the current scene, with undisturbed soil. Call it
## after changing a wheel's properties, the terrain's heights or position, or the scenario.
func restart() -> void:
	if not simulation.is_empty():
		_close_call = client.start(_close_method(), {"simulation": simulation})
	simulation = ""
	_stop(Status.CONNECTING)
	if is_instance_valid(terrain):
		_feed.clear_particles(terrain)


## The rover's wheels, each with its load, slip, sinkage and force.
@abstract func get_wheels() -> Array[RodasoloWheel]

# Returns a message for each problem in the scene that prevents it from running.
@abstract func _find_problems() -> PackedStringArray

# Creates the simulation, or resumes it if it exists. It may be a coroutine.
@abstract func _open() -> void

# Returns the name of the RPC that ends the simulation.
@abstract func _close_method() -> StringName

# Starts the call for one tick and returns it, or null to skip the tick.
@abstract func _begin_tick(delta: float) -> RodasoloClient.ServerCall

@abstract func _end_tick(reply: RodasoloClient.ServerCall) -> void


# Called in each physics tick in which the simulation does not step.
func _hold_still() -> void:
	pass


func _on_soil_changed() -> void:
	update_configuration_warnings()
	if _lockstep != null:
		restart()


# The lockstep calls this function and the next three in each tick, in this order.
func _update_connection() -> void:
	_track_scene_changes()
	if status == Status.RUNNING:
		return
	if not client.is_open():
		for setting: StringName in [&"address", &"token", &"token_file", &"tls_ca"]:
			client.set(setting, get(setting))
		client.buffer_size = maxi(client.buffer_size, _max_message_size())
		return
	if (
		status == Status.OPENING
		or (status == Status.FAILED and Time.get_ticks_msec() < _retry_msec)
	):
		return
	var problems: PackedStringArray = _get_configuration_warnings()
	if not problems.is_empty():
		_fail(" ".join(problems))
	elif client.buffer_size < _max_message_size():
		client.close()
	else:
		status = Status.OPENING
		_open()


func _send_tick(delta: float) -> void:
	if status != Status.RUNNING or _tick_call != null or delta <= 0.0:
		return
	if player_input:
		throttle = Input.get_axis(&"ui_down", &"ui_up")
		steer = Input.get_axis(&"ui_right", &"ui_left")
		brake = Input.get_action_strength(&"ui_select")
	_tick_call = _begin_tick(delta)


# Returns whether the tick's response is still pending.
func _poll() -> bool:
	client.poll()
	return _tick_call != null and not _tick_call.done


func _receive_tick() -> void:
	var reply: RodasoloClient.ServerCall = _tick_call
	_tick_call = null
	if reply != null and _check_call(reply):
		problem = ""
		_end_tick(reply)
		stepped.emit()
	else:
		_hold_still()


# Restarts if a node that the simulation depends on has been added or removed.
func _track_scene_changes() -> void:
	if not is_instance_valid(terrain) or not terrain.is_inside_tree():
		terrain = _find_terrain()
	var id: int = terrain.get_instance_id() if terrain != null else 0
	if id != _terrain_id:
		_terrain_id = id
		restart()


func _find_terrain() -> RodasoloTerrain:
	for found: RodasoloTerrain in get_tree().get_nodes_in_group(RodasoloTerrain._GROUP):
		if found.get_world_3d() == get_world_3d() and not found._from_server:
			return found
	return null


# In bytes. A terrain is sent in one message, and the server echoes the scenario.
func _max_message_size() -> int:
	return (4 << 20) + (8 * terrain._node_count() if terrain != null else 0)


# Whether the inputs have changed since the last call, or since the simulation was opened.
func _has_new_command() -> bool:
	var inputs: Vector3 = Vector3(throttle, steer, brake)
	if inputs == _sent_inputs and command == _sent_command:
		return false
	_sent_inputs = inputs
	_sent_command = command.duplicate(true)
	return true


func _command_message() -> Dictionary:
	if not command.is_empty():
		return command.merged({&"brake": clampf(brake, 0.0, 1.0)})
	return {
		&"throttle": clampf(throttle, -1.0, 1.0),
		&"steer": clampf(steer, -1.0, 1.0),
		&"brake": clampf(brake, 0.0, 1.0),
	}


func _soil_message() -> Dictionary:
	return (soil if soil != null else RodasoloSoil.new())._to_message()


# For _open: awaits a call, and returns whether it succeeded and this attempt is still current.
func _await_success(server_call: RodasoloClient.ServerCall) -> bool:
	var attempt: int = _open_attempt
	await server_call.wait()
	return attempt == _open_attempt and _check_call(server_call)


func _check_call(server_call: RodasoloClient.ServerCall) -> bool:
	if server_call.code == RodasoloClient.Code.OK:
		return true
	if server_call.code == RodasoloClient.Code.NOT_FOUND and not simulation.is_empty():
		simulation = ""
		_stop(Status.CONNECTING)
	elif client.is_open():
		_fail(server_call.error)
	return false


# For _open: awaits a call that creates a simulation, and stores its id. If this attempt is no
# longer current, the new simulation is ended.
func _await_creation(server_call: RodasoloClient.ServerCall) -> bool:
	var is_current: bool = await _await_success(server_call)
	var id: String = server_call.response.get(&"info", server_call.response).get(&"simulation", "")
	if is_current:
		simulation = id
		time = 0.0
		_coupling_warning_printed = false
		_feed.clear_drawing(terrain)
		for warning: String in server_call.response.warnings:
			push_warning("%s: %s" % [name, warning])
	elif not id.is_empty():
		client.start(_close_method(), {"simulation": id})
	return is_current


# The server repeats its warning in every response until a reset, so print it only once.
func _report_coupling_warning(warning: String) -> void:
	if not warning.is_empty() and not _coupling_warning_printed:
		push_warning("%s: %s" % [name, warning])
	_coupling_warning_printed = not warning.is_empty()


func _set_running() -> void:
	status = Status.RUNNING
	_sent_inputs = Vector3.INF
	opened.emit()


func _stop(new_status: RodasoloSession.Status) -> void:
	status = new_status
	_open_attempt += 1
	_tick_call = null
	_feed.interrupt()


func _fail(message: String) -> void:
	_stop(Status.FAILED)
	_retry_msec = Time.get_ticks_msec() + _RETRY_MSEC
	if message != problem:
		problem = message
		push_error("%s: %s" % [name, message])
		failed.emit(message)


func _reconnect_client() -> void:
	if _lockstep != null:
		_close_client()


func _close_client() -> void:
	restart()
	# Wait for the call that ends the simulation, which closing the socket would cancel.
	var deadline: int = Time.get_ticks_msec() + maxi(_CLOSE_TIMEOUT_MSEC, int(1000.0 * max_wait))
	while _close_call != null and not _close_call.done and Time.get_ticks_msec() < deadline:
		OS.delay_usec(200)
		client.poll()
	client.close()


func _on_disconnected(reason: String) -> void:
	var is_first_report: bool = status != Status.CONNECTING or problem.is_empty()
	_stop(Status.CONNECTING)
	problem = reason
	if is_first_report:
		push_warning("%s: %s" % [name, reason])
		connection_lost.emit(reason)


func _on_token_refused(reason: String) -> void:
	_stop(Status.FAILED)
	problem = reason
	push_error("%s: %s" % [name, reason])
	token_refused.emit(reason)
