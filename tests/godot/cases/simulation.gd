extends "test_case.gd"
## The server owns the body.


func _report(rover: RodasoloSimulation) -> Dictionary:
	return {
		"position": rover.global_position,
		"forward": -rover.global_basis.z,
		"hubs": wheel_values(rover, &"global_position"),
		"wheel_ups":
		wheel_values(rover, &"global_basis").map(func(b: Basis) -> Vector3: return b.y),
		"sinkage": wheel_values(rover, &"sinkage"),
		"force": wheel_values(rover, &"force"),
		"time": rover.time,
	}


## Runs a scenario's text under a command, and then resets it. Reports what is drawn.
func scenario() -> Dictionary:
	var rover: RodasoloSimulation = add_simulation(
		{"scenario_text": args.text, "command": args.get("command", {})}
	)
	var events: Array[Array] = []
	rover.event_happened.connect(
		func(kind: String, who: String, other: String) -> void: events.append([kind, who, other])
	)
	await steps(rover, args.steps)
	rover.set_physics_process(false)
	await physics_frame
	await physics_frame
	fetch_ruts(rover)
	var result: Dictionary = _report(rover)
	result.events = events
	result.ruts = args.points.map(
		func(point: Array) -> float: return rover.terrain.rut_depth_at(point[0], point[1])
	)
	result.heights = args.points.map(
		func(point: Array) -> float: return rover.terrain.height_at(point[0], point[1])
	)
	result.nodes = rover.terrain._node_count()
	result.bodies = []
	for node: MeshInstance3D in rover._view.find_children("*", "MeshInstance3D", false, false):
		var box: AABB = node.global_transform * node.get_aabb()
		result.bodies.append([box.get_center(), box.size])
	rover.set_physics_process(true)
	rover.command = {"brake": 1}
	rover.reset()
	await steps(rover, 15)
	fetch_ruts(rover)
	result.after_reset = _report(rover)
	result.after_reset.ruts = args.points.map(
		func(point: Array) -> float: return rover.terrain.rut_depth_at(point[0], point[1])
	)
	return result


## The X of a rover that rolls at 1 m/s, in each frame of a sixtieth of a second.
func interpolation() -> Array:
	Engine.physics_ticks_per_second = args.ticks
	Engine.time_scale = args.time_scale
	var rover: RodasoloSimulation = add_simulation({"scenario_text": args.text})
	while rover.time < 2.0:
		await steps(rover, 1)
	var path: Array[float] = []
	for i: int in 24:
		await process_frame
		path.append(rover.global_position.x)
	return path


func _add_cart_on(ground: RodasoloGround, properties: Dictionary = {}) -> RodasoloSimulation:
	add(ground)
	return add_simulation(properties.merged({"rover": "cart", "ground": ground}))


## The cart, braked on a slab that exists only in Godot.
func slab() -> Dictionary:
	add_floor(args.slope_deg, 0.6).position += Vector3(0, 7, 0)
	var cart: RodasoloSimulation = _add_cart_on(
		RodasoloGround.new(), {"position": Vector3(0, 7.3, 0), "brake": 1.0}
	)
	await steps(cart, 60)
	var before: Array[Vector3] = [cart.global_position, cart.linear_velocity]
	await steps(cart, 120)
	return {
		"position": cart.global_position,
		"drift": cart.global_position.distance_to(before[0]),
		"acceleration": (cart.linear_velocity - before[1]).length() / 2.0,
	}


## The height of a front hub, as the cart creeps over a gap of 0.1 m between two boxes.
func gap() -> Array:
	add_box(StaticBody3D.new(), Vector3(2, 1, 2), {"position": Vector3(0, -0.5, 0.55)})
	add_box(StaticBody3D.new(), Vector3(2, 1, 2), {"position": Vector3(0, -0.5, -1.55)})
	var cart: RodasoloSimulation = _add_cart_on(RodasoloGround.new(), {"command": {"speed": 0.1}})
	var heights: Array[float] = []
	for i: int in 200:
		await steps(cart, 1)
		heights.append(cart.get_wheels()[0].global_position.y)
	return heights


## The cart, braked on a platform that moves.
func platform() -> Dictionary:
	var lift: AnimatableBody3D = add_box(
		AnimatableBody3D.new(), Vector3(4, 0.2, 4), {"position": Vector3(0, -0.1, 0)}
	)
	var cart: RodasoloSimulation = _add_cart_on(RodasoloGround.new(), {"brake": 1.0})
	var move: Callable = func() -> void:
		lift.position = Vector3(0, -0.1, 0) + vector(args.velocity) * cart.time
	physics_frame.connect(move)
	await steps(cart, 180)
	physics_frame.disconnect(move)
	return {"velocity": cart.linear_velocity, "offset": cart.global_position - lift.position}


## Two carts on a lift that rises. The second lands on it while the first stands.
func shared_lift() -> Array:
	var lift: AnimatableBody3D = add_box(
		AnimatableBody3D.new(), Vector3(6, 0.2, 6), {"position": Vector3(0, -0.1, 0)}
	)
	var carts: RodasoloSimulation = _add_cart_on(
		RodasoloGround.new(), {"scenario_text": "rovers: [{}, {start: {y: 1.5, drop: 0.3}}]"}
	)
	carts.stepped.connect(func() -> void: lift.position.y = -0.1 + args.speed * carts.time)
	await steps(carts, 180)
	return carts.state.rovers.map(
		func(rover: Dictionary) -> float: return rover.chassis.position.z - args.speed * carts.time
	)


## The cart, braked on a moving GDScript soil: a lift, a conveyor belt, or a terrain with a
## velocity.
func moving_soil() -> Dictionary:
	var ground: Spring = Spring.new()
	var velocity: Vector3 = vector(args.velocity)
	var cart: RodasoloSimulation = _add_cart_on(ground, {"brake": 1.0})
	if args.on == "lift":
		var lift: Node3D = add_box(
			AnimatableBody3D.new(), Vector3(4, 0.2, 4), {"position": Vector3(0, -0.1, 0)}
		)
		ground.soil_bodies = [lift]
		cart.stepped.connect(
			func() -> void: lift.position = Vector3(0, -0.1, 0) + velocity * cart.time
		)
	else:
		var belt: StaticBody3D = add_slope() if args.on == "terrain" else add_floor()
		belt.constant_linear_velocity = velocity
	await steps(cart, 180)
	return _report(cart).merged(
		{"velocity": cart.linear_velocity, "slip": wheel_values(cart, &"slip")}
	)


## A wheel's spin before a command and in the next step, and whether a step outlasts its tick.
func overlap() -> Array:
	var cart: RodasoloSimulation = add_simulation({"rover": "cart"})
	await steps(cart, 5)
	await cart.stepped
	cart.command = {"speed": 1.0}
	var speeds: Array[float] = [cart.get_wheels()[0].spin]
	await cart.stepped
	speeds.append(cart.get_wheels()[0].spin)
	await process_frame
	return [cart._tick_call != null and not cart._tick_call.done, speeds]


## The cart on a soil in GDScript. A slab under its left wheels stays rigid.
func custom_soil() -> Dictionary:
	add_slope()
	add_box(StaticBody3D.new(), Vector3(0.4, 0.2, 30), {"position": Vector3(-0.3, -0.099, 0)})
	var ground: Spring = Spring.new()
	var cart: RodasoloSimulation = _add_cart_on(
		ground, {"position": Vector3.ZERO, "command": {"wheel_speed": 3.0}}
	)
	await steps(cart, 240)
	return _report(cart).merged({"velocity": cart.linear_velocity, "calls": ground.calls})


## The cart of a scenario's text falls on that soil.
func landing() -> Dictionary:
	var terrain: RodasoloTerrain = add_slope()
	var ground: Spring = Spring.new()
	var cart: RodasoloSimulation = _add_cart_on(ground, {"scenario_text": args.text, "brake": 1.0})
	await steps(cart, 1)
	terrain.position.y = -0.3
	await steps(cart, 150)
	return _report(cart).merged({"shortest": ground.shortest})


class Spring:
	extends RodasoloGround

	var calls: int = 0
	var shortest: float = INF

	func _wheel_contact(wheel: SoilContact) -> Vector3:
		calls += 1
		shortest = minf(shortest, wheel.delta)
		var support: float = 5000.0 * wheel.sinkage
		return support * (wheel.normal - 0.6 * (wheel.sliding / 0.05).limit_length(1.0))
