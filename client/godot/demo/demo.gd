extends Node3D
## Switches between the three modes, and drives. For another server, run with
## [code]-- --server=HOST:PORT[/code]. A token comes from RODASOLO_TOKEN.

const Camera := preload("camera.gd")
const Arrows := preload("arrows.gd")
const Display := preload("display.gd")

const MODES: Array[PackedScene] = [
	preload("godot_body.tscn"), preload("server_body.tscn"), preload("godot_ground.tscn")
]
const TITLES: Array[String] = [
	"Godot owns the body", "The server owns the body", "Godot is the ground"
]
const SOILS: Array[String] = ["dry_sand", "lunar", "sandy_loam", "snow", "rigid", "hybrid"]
# Each action's keys, followed by its gamepad button, or by its gamepad axis and direction.
const ACTIONS: Dictionary[StringName, Array] = {
	&"forward": [[KEY_W, KEY_UP], JOY_AXIS_TRIGGER_RIGHT, 1],
	&"back": [[KEY_S, KEY_DOWN], JOY_AXIS_TRIGGER_LEFT, 1],
	&"left": [[KEY_A, KEY_LEFT], JOY_AXIS_LEFT_X, -1],
	&"right": [[KEY_D, KEY_RIGHT], JOY_AXIS_LEFT_X, 1],
	&"look_left": [[KEY_Q], JOY_AXIS_RIGHT_X, -1],
	&"look_right": [[KEY_E], JOY_AXIS_RIGHT_X, 1],
	&"brake": [[KEY_SPACE], JOY_BUTTON_A],
	&"camera": [[KEY_C], JOY_BUTTON_Y],
	&"soil": [[KEY_G], JOY_BUTTON_X],
	&"particles": [[KEY_P], JOY_BUTTON_RIGHT_SHOULDER],
	&"wheels": [[KEY_J], JOY_BUTTON_B],
	&"mode": [[KEY_TAB], JOY_BUTTON_START],
	&"reset": [[KEY_R], JOY_BUTTON_BACK],
}

var address: String = "127.0.0.1:8080"
var mode: int = 0
var session: RodasoloSession

var _scene: Node
var _soil: int = 0
var _wheels_are: RodasoloVehicle.Wheels = RodasoloVehicle.Wheels.RAYS

@onready var camera: Camera = $Camera
@onready var _arrows: Arrows = $Arrows
@onready var _display: Display = $Display


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--server="):
			address = argument.get_slice("=", 1)
	for action: StringName in ACTIONS:
		_bind(action, ACTIONS[action])
	show_mode(mode)


func _physics_process(_delta: float) -> void:
	session.throttle = Input.get_axis(&"back", &"forward")
	session.steer = Input.get_axis(&"right", &"left")
	var idle: float = 0.3 if session.throttle == 0.0 else 0.0
	session.brake = maxf(idle, Input.get_action_strength(&"brake"))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"camera"):
		camera.first_person = not camera.first_person
	elif event.is_action_pressed(&"mode"):
		show_mode((mode + 1) % MODES.size())
	elif event.is_action_pressed(&"reset"):
		show_mode(mode)
	elif event.is_action_pressed(&"soil"):
		_soil = (_soil + 1) % SOILS.size()
		_choose_soil()
	elif event.is_action_pressed(&"particles") and session.terrain != null:
		session.terrain.show_particles = not session.terrain.show_particles
	elif event.is_action_pressed(&"wheels") and session is RodasoloVehicle:
		_wheels_are = (1 - _wheels_are) as RodasoloVehicle.Wheels
		show_mode(mode)


func show_mode(index: int) -> void:
	mode = index
	if _scene != null:
		_scene.free()
	_scene = MODES[mode].instantiate()
	session = _scene.find_child("Session")
	session.address = address
	if session is RodasoloVehicle:
		(session as RodasoloVehicle).wheels_are = _wheels_are
	_choose_soil()
	add_child(_scene)
	camera.follow(session)
	_arrows.session = session
	_display.session = session
	_display.title = TITLES[mode]


func _choose_soil() -> void:
	if session is RodasoloSimulation and (session as RodasoloSimulation).ground != null:
		_display.subtitle = "a GDScript soil, and the scene's colliders"
		return
	var soil: RodasoloSoil = RodasoloSoil.new()
	if SOILS[_soil].to_upper() in RodasoloSoil.Kind:
		soil.kind = RodasoloSoil.Kind[SOILS[_soil].to_upper()]
	else:
		soil.preset = SOILS[_soil]
	session.soil = soil
	_display.subtitle = SOILS[_soil].replace("_", " ")
	if session is RodasoloVehicle:
		_display.subtitle += [", ray wheels", ", jointed wheels"][_wheels_are]


func _bind(action: StringName, binding: Array) -> void:
	if InputMap.has_action(action):
		return
	InputMap.add_action(action, 0.15)
	for key: Key in binding[0]:
		var press: InputEventKey = InputEventKey.new()
		press.physical_keycode = key
		InputMap.action_add_event(action, press)
	var pad: InputEvent
	if binding.size() == 3:
		pad = InputEventJoypadMotion.new()
		pad.axis = binding[1]
		pad.axis_value = binding[2]
	else:
		pad = InputEventJoypadButton.new()
		pad.button_index = binding[1]
	pad.device = -1  # Any gamepad.
	InputMap.action_add_event(action, pad)
