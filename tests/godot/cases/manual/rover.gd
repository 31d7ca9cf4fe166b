extends RigidBody3D
## The lines of docs/godot.md that belong in a rover's own script.


func drive_by_throttle() -> void:
	$RodasoloVehicle.throttle = 0.5


func drive_by_command() -> void:
	$RodasoloVehicle.command = {"speed": 1.0, "yaw_rate": 0.2}
	print($FrontLeft.slip, " ", $FrontLeft.sinkage, " ", $FrontLeft.force)


func ask_for_a_token() -> void:
	$RodasoloVehicle.token_refused.connect(func(_why: String) -> void: $LoginDialog.popup())


func log_in() -> void:
	$RodasoloVehicle.token = $LoginDialog/Token.text


func take_snapshot(session: RodasoloSession) -> Dictionary:
	var request: Dictionary = {"simulation": session.simulation}
	var reply := await session.client.start(&"TakeSnapshot", request).wait()
	return reply.response
