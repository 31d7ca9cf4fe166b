extends Node3D
## Draws a simulation's rovers and bodies, from GetScene's messages and its states.

const _RoverView := preload("rover_view.gd")
const _LooseView := preload("loose_view.gd")
const _Frames := preload("../wire/frames.gd")
const _Pb := preload("../wire/messages.gd")
const _Reader := preload("../wire/reader.gd")
const _Meshes := preload("meshes.gd")
const _MAX_INTERPOLATION_TICKS: int = 60  # Physics ticks.

var rovers: Array[_RoverView] = []
## Simulated seconds in a physics tick, while the server keeps up.
var tick_time: float = 1.0
## Simulated seconds in one of the server's steps.
var step_time: float = 1.0

var _moving: Dictionary[MeshInstance3D, Dictionary] = {}  # The BodyShape of each.
var _loose: Array[_LooseView] = []
var _primitives: Dictionary[StringName, Mesh] = {}  # Bodies of one kind share a mesh.
var _rock_material: Material = _Meshes.material(Color(0.42, 0.37, 0.33))
var _loose_material: Material = _Meshes.material(Color(0.55, 0.55, 0.53))
var _from_time: float = 0.0  # Simulated seconds at the two ends of the interpolation.
var _to_time: float = 0.0
var _arrival_tick: int = 0  # The physics tick of the last state.
var _ticks: float = 1.0  # The length of the interpolation, in physics ticks.


func _init(parts: Array[Dictionary]) -> void:
	top_level = true
	var node: MeshInstance3D
	var corners: PackedFloat32Array = []
	var expected_size: int = 0
	for part: Dictionary in parts:
		if part.has(&"rover"):
			rovers.append(_RoverView.new(part.rover))
			add_child(rovers[-1])
		elif part.has(&"body"):
			node = _add_body(part.body)
			corners = []
			expected_size = 9 * part.body.get(&"triangles", 0)
		elif part.has(&"triangles"):
			corners.append_array(part.triangles.corners)
			if corners.size() == expected_size:
				node.mesh = _Meshes.triangles(corners)


## Reads the SimulationState message at [param offset], whose rovers are at [param states]. With
## [param snap], it is drawn at once, without interpolation.
func push_state(
	reader: _Reader, offset: int, states: PackedInt32Array, time: float, snap: bool
) -> void:
	var elapsed: int = Engine.get_physics_frames() - _arrival_tick
	var weight: float = -1.0 if snap else minf(1.0, float(elapsed) / _ticks)
	for i: int in rovers.size():
		rovers[i].push_state(reader, states[i], weight)
	if not _loose.is_empty():
		reader.scan(offset, _Pb.SimulationState.BODIES, _Pb.SimulationState.BODIES)
		for i: int in _loose.size():
			_loose[i].push_state(reader, reader.repeated_offsets[i], weight)
	_from_time = time if snap else lerpf(_from_time, _to_time, weight)
	_to_time = time
	_arrival_tick = Engine.get_physics_frames()
	_ticks = 1.0 if snap else _interpolation_ticks(elapsed)


## Moves everything to its pose in this frame.
func interpolate() -> void:
	var elapsed: int = Engine.get_physics_frames() - _arrival_tick
	var weight: float = minf(1.0, (elapsed + Engine.get_physics_interpolation_fraction()) / _ticks)
	for rover: _RoverView in rovers:
		rover.interpolate(weight)
	for body: _LooseView in _loose:
		if body.is_moving:
			body.interpolate(weight)
	var time: float = lerpf(_from_time, _to_time, weight)
	for node: MeshInstance3D in _moving:
		var motion: Dictionary = _moving[node].motion
		var pose: Transform3D = _Frames.pose_from_wire(motion)
		var spin: Vector3 = _Frames.from_wire(motion.get(&"angular_velocity", Vector3.ZERO))
		if spin:
			pose.basis = pose.basis.rotated(spin.normalized(), spin.length() * time)
		pose.origin += time * _Frames.from_wire(motion.get(&"linear_velocity", Vector3.ZERO))
		node.transform = pose.scaled_local(_Meshes.scale_of(_moving[node]))


## Returns the ids of the wheels that run inside a belt.
func road_wheels() -> PackedInt32Array:
	var ids: PackedInt32Array = []
	for rover: _RoverView in rovers:
		ids.append_array(rover.road_wheels)
	return ids


# Returns the length of the interpolation in ticks, for a state that took `elapsed` ticks to arrive.
func _interpolation_ticks(elapsed: int) -> float:
	var ticks_per_step: float = step_time / tick_time
	var steps_per_tick: float = tick_time / step_time
	if elapsed > ceili(ticks_per_step) or is_equal_approx(steps_per_tick, roundf(steps_per_tick)):
		return clampi(elapsed, 1, _MAX_INTERPOLATION_TICKS)
	# The number of steps varies between ticks. For even motion, the view lags by up to one more
	# step.
	return clampf((_to_time - _from_time) / tick_time, 1e-3, 1.0 + ticks_per_step)


func _add_body(body: Dictionary) -> MeshInstance3D:
	var node: MeshInstance3D = MeshInstance3D.new()
	var kind: StringName = _Meshes.primitive_of(body)
	if not kind.is_empty():
		if not _primitives.has(kind):
			_primitives[kind] = _Meshes.unit_primitive(kind)
		node.mesh = _primitives[kind]
	node.material_override = _loose_material if body.loose else _rock_material
	node.visible = not body.sensor
	node.transform = _Frames.pose_from_wire(body.motion).scaled_local(_Meshes.scale_of(body))
	if body.loose:
		_loose.append(_LooseView.new(node, _Meshes.scale_of(body)))
	elif (
		body.motion.get(&"linear_velocity", Vector3.ZERO)
		or body.motion.get(&"angular_velocity", Vector3.ZERO)
	):
		_moving[node] = body
	add_child(node)
	return node
