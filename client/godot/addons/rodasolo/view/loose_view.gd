extends RefCounted
## Moves the node of one loose body, interpolating between its last two states.

const _Pb := preload("../wire/messages.gd")
const _Reader := preload("../wire/reader.gd")
const _State := _Pb.LooseBodyState

## Whether it has to be drawn again.
var is_moving: bool = false

var _node: Node3D
var _scale: Vector3
var _from: Transform3D
var _to: Transform3D
var _is_asleep: bool = false


func _init(node: Node3D, scale: Vector3) -> void:
	_node = node
	_scale = scale


## Reads the LooseBodyState message at [param offset]. The next interpolation starts at
## [param weight] of the previous one, or at this state if that is negative.
func push_state(reader: _Reader, offset: int, weight: float) -> void:
	var state: PackedInt32Array = reader.scan(offset, _State.OUT_OF_BOUNDS)
	var was_asleep: bool = _is_asleep
	_is_asleep = state[_State.ASLEEP] != 0
	if _is_asleep and was_asleep and weight >= 0.0:
		if is_moving:
			interpolate(1.0)
			_from = _to
			is_moving = false
		return
	var motion: PackedInt32Array = reader.scan(state[_State.MOTION], _Pb.Motion.ORIENTATION)
	var pose: Transform3D = reader.read_pose(
		motion[_Pb.Motion.POSITION], motion[_Pb.Motion.ORIENTATION]
	)
	_from = pose if weight < 0.0 else _from.interpolate_with(_to, weight)
	_to = pose
	_node.visible = state[_State.OUT_OF_BOUNDS] == 0
	is_moving = true


func interpolate(weight: float) -> void:
	_node.transform = _from.interpolate_with(_to, weight).scaled_local(_scale)
