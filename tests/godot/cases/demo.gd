extends "test_case.gd"
## The demo and the addon's example, driven by key presses.


func _press(key: Key, is_down: bool = true) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	await process_frame
	await process_frame


func _tap(key: Key) -> void:
	await _press(key)
	await _press(key, false)


func _drive(session: RodasoloSession) -> Dictionary:
	session.max_wait = 60.0
	await steps(session, 20)
	var start: Transform3D = session.global_transform
	await steps(session, 100)
	return {
		"ahead": -(start.inverse() * session.global_position).z,
		"turned_left": (start.basis.inverse() * session.global_basis).get_euler().y,
		"sinkage": wheel_values(session, &"sinkage").max(),
	}


func demo() -> Array:
	var scene: Node = add(load("res://demo/demo.tscn").instantiate(), {"address": args.address})
	await _press(KEY_W)
	var stick: InputEventJoypadMotion = InputEventJoypadMotion.new()
	stick.axis = JOY_AXIS_LEFT_X
	stick.axis_value = -0.7
	Input.parse_input_event(stick)
	var results: Array[Dictionary] = []
	for key: Key in [KEY_C, KEY_J, KEY_TAB, KEY_G, KEY_TAB]:
		await _tap(key)
		results.append(await _drive(scene.session))
		results[-1].mode = scene.mode
		results[-1].camera = scene.camera.global_position.distance_to(scene.session.global_position)
	return results


func example() -> Dictionary:
	var scene: Node = load("res://addons/rodasolo/example.tscn").instantiate()
	var vehicle: RodasoloVehicle = scene.get_node("Rover/Vehicle")
	vehicle.address = args.address
	add(scene)
	await _press(KEY_UP)
	await _press(KEY_LEFT)
	return await _drive(vehicle)
