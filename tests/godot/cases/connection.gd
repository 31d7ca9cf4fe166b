extends "test_case.gd"
## Slow solvers, lost servers and rejected requests, in every mode.


func _add_rover() -> RodasoloSession:
	add_slope()
	if args.mode == "vehicle":
		return add_cart()
	var properties: Dictionary = {"rover": "cart"}
	if args.mode == "ground":
		properties.ground = add(RodasoloGround.new())
	return add_simulation(properties)


func _position_of(rover: Node3D) -> Vector3:
	return pose_of(rover).origin if rover is RodasoloVehicle else rover.global_position


## The test delays a response, while a ball falls beside the rover.
func slow_solver() -> Dictionary:
	var rover: RodasoloSession = _add_rover()
	rover.command = {"wheel_speed": 3.0}
	await steps(rover, 30)
	var ball: RigidBody3D = add_box(
		RigidBody3D.new(), Vector3.ONE, {"position": Vector3(9, 99, 9), "linear_damp_mode": 1}
	)
	var start: float = rover.time
	rover.max_wait = 0.002
	while rover._poll():  # So that the next step is the one that is held.
		OS.delay_usec(200)
	request_action("hold")
	for i: int in 10:
		await process_frame
	var held_at: Vector3 = _position_of(rover)
	for i: int in 100:
		await process_frame
	var moved: float = _position_of(rover).distance_to(held_at)
	request_action("release")
	await steps(rover, 30)
	return {
		"moved_while_held": moved,
		"seconds": rover.time - start,
		"ball_speed": state_of(ball).linear_velocity.length(),
	}


## The rover stands for five seconds. The test reads the warnings in the log.
func parked() -> void:
	var rover: RodasoloSession = _add_rover()
	rover.name = "Watched"
	rover.brake = 1.0
	await steps(rover, 300)


## The test starts the server late, kills it and starts another, each on request.
func outage() -> Dictionary:
	var rover: RodasoloSession = _add_rover()
	rover.command = {"wheel_speed": 3.0}
	var reasons: Array[String] = []
	rover.connection_lost.connect(func(reason: String) -> void: reasons.append(reason))
	var start: Vector3 = _position_of(rover)
	await rover.connection_lost
	var fell: float = await _distance_moved(rover, start)
	request_action("start")
	await steps(rover, 60)
	request_action("kill")
	await rover.connection_lost
	await physics_frame
	await physics_frame
	var lost_at: Vector3 = _position_of(rover)
	var drifted: float = await _distance_moved(rover, lost_at)
	request_action("start")
	await steps(rover, 60)
	return {
		"reasons": reasons,
		"moved_while_lost": maxf(fell, drifted),
		"first": lost_at,
		"second": _position_of(rover),
		"problem": rover.problem,
	}


## The socket closes, and the server stays. Returns the simulation's id and time, before and after.
func broken_socket() -> Array:
	var rover: RodasoloSession = _add_rover()
	await steps(rover, 30)
	var before: Array = [rover.simulation, rover.time]
	rover.client._socket.close(-1)
	await rover.connection_lost
	await steps(rover, 30)
	return [before, [rover.simulation, rover.time]]


## The test stops the server's process, which leaves its socket open.
func silence() -> String:
	var rover: RodasoloSession = _add_rover()
	await steps(rover, 5)
	request_action("stop")
	rover.client.timeout = 0.3
	rover.max_wait = 0.01
	return await rover.connection_lost


## The server rejects a soil, which is then corrected.
func rejected_soil() -> Dictionary:
	var rover: RodasoloSession = _add_rover()
	var message: String = await rover.failed
	rover.soil.preset = "lunar"
	await steps(rover, 30)
	return {
		"message": message, "problem": rover.problem, "sinkage": wheel_values(rover, &"sinkage")
	}


## Each of three rovers is removed by one of its own signals. Returns how far a box then falls.
func removal() -> float:
	var rovers: Array[RodasoloSession] = [_add_rover(), _add_rover(), _add_rover()]
	var remove: Callable = func(rover: Node) -> void:
		var node: Node = rover.get_parent() if rover is RodasoloVehicle else rover
		root.remove_child(node)
		node.queue_free()
	rovers[0].opened.connect(remove.bind(rovers[0]))
	await steps(rovers[2], 5)
	rovers[1].stepped.connect(remove.bind(rovers[1]))
	await steps(rovers[2], 5)
	rovers[2].connection_lost.connect(remove.bind(rovers[2]).unbind(1))
	rovers[2].client._socket.close(-1)
	await rovers[2].tree_exited
	await process_frame
	var box: RigidBody3D = add_box(RigidBody3D.new(), Vector3.ONE, {"position": Vector3.UP * 50})
	return await _distance_moved(box, box.position)


## The rover connects with `settings`. If that fails, it is given the `corrected` ones.
func authentication() -> Dictionary:
	var rover: RodasoloSession = _add_rover()
	var result: Dictionary = {"refusals": [], "losses": []}
	rover.token_refused.connect(func(message: String) -> void: result.refusals.append(message))
	rover.connection_lost.connect(func(reason: String) -> void: result.losses.append(reason))
	for key: String in args.settings:
		rover.set(key, args.settings[key])
	if args.has("corrected"):
		while rover.problem.is_empty():
			await physics_frame
		rover.client._retry_msec = 0  # As if long enough had passed for another attempt.
		await physics_frame
		await physics_frame
		result.reconnects = rover.client._socket != null
		for key: String in args.corrected:
			rover.set(key, args.corrected[key])
	await steps(rover, 30)
	result.load = wheel_values(rover, &"normal_force")
	var scene: PackedScene = PackedScene.new()
	scene.pack(rover)
	result.saved = var_to_str(scene._bundled)
	return result


func warnings() -> Array:
	args.address = "nowhere"
	var body: RigidBody3D = RigidBody3D.new()
	var terrain: RodasoloTerrain = add_slope()
	terrain.name = "RotatedTerrain"
	terrain.rotate_y(1.0)
	var nodes: Array[Node] = [
		add(RodasoloVehicle.new(), {"process_mode": Node.PROCESS_MODE_DISABLED}),
		add_session(RodasoloVehicle.new(), {"process_mode": Node.PROCESS_MODE_DISABLED}, add(body)),
		add(RodasoloWheel.new()),
		terrain,
		add_session(
			RodasoloSimulation.new(),
			{"scenario_file": "res://none.yaml", "process_mode": Node.PROCESS_MODE_DISABLED},
			root
		),
	]
	return nodes.map(
		func(node: Node) -> String: return " ".join(node._get_configuration_warnings())
	)


func _distance_moved(rover: Node3D, from: Vector3) -> float:
	for i: int in 60:
		await physics_frame
	return _position_of(rover).distance_to(from)
