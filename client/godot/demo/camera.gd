extends Camera3D
## A chase camera, or the view from the rover's mast. Drag the mouse to orbit, and scroll to zoom.

const MAST: Vector3 = Vector3(0.38, 1.05, -0.9)

var first_person: bool = false
var yaw: float = 0.6  # rad, from the rover's heading.
var pitch: float = -0.35  # rad
var distance: float = 6.5  # m

var _target: Node3D
var _heading: float = NAN  # rad; it lags the rover's.


func _process(delta: float) -> void:
	if _target == null:
		return
	yaw += 2.0 * delta * Input.get_axis(&"look_right", &"look_left")
	var rover: Transform3D = _target.get_global_transform_interpolated()
	if first_person:
		global_transform = rover * Transform3D(Basis(Vector3.RIGHT, -0.3), MAST)
		return
	var heading: float = atan2(rover.basis.z.x, rover.basis.z.z)
	_heading = heading if is_nan(_heading) else lerp_angle(_heading, heading, 1 - exp(-2 * delta))
	basis = Basis.from_euler(Vector3(pitch, _heading + yaw, 0.0))
	position = rover.origin + basis.z * distance


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask != 0:
		yaw -= 0.006 * event.relative.x
		pitch = clampf(pitch - 0.006 * event.relative.y, -1.5, -0.02)
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_WHEEL_UP:
		distance = maxf(2.5, distance / 1.05)
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		distance = minf(40.0, distance * 1.05)


func follow(target: Node3D) -> void:
	_target = target
	_heading = NAN
