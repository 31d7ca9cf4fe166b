extends "test_case.gd"
## Godot owns the body.


## The prototype's rover on a plain floor, as the guide builds it. Returns its path.
func prototype() -> Dictionary:
	add_floor()
	var body: RigidBody3D = add_box(
		RigidBody3D.new(),
		Vector3(1.6, 0.6, 2.4),
		{
			"mass": 12.0,
			"position": Vector3(0, args.y, 0),
			"linear_velocity": Vector3(args.get("vx", 0.0), 0, 0),
			"collision_mask": args.get("hull", false),
			"collision_layer": args.get("hull", false),
		}
	)
	for z: float in [-1.0, 1.0]:
		for x: float in [-0.7, 0.7]:
			var steering: float = deg_to_rad(25.0) if z < 0.0 else 0.0
			var place: Dictionary = {"position": Vector3(x, -0.4, z), "max_steer_angle": steering}
			add(RodasoloWheel.new(), place, body)
	var inputs: Dictionary = {"throttle": args.get("throttle", 0), "steer": args.get("steer", 0)}
	var vehicle: RodasoloVehicle = add_session(RodasoloVehicle.new(), inputs, body)
	var path: Array[Vector3] = []
	for i: int in args.steps:
		await steps(vehicle, 1)
		path.append(pose_of(body).origin)
	return {
		"path": path,
		"up": pose_of(body).basis.y,
		"sinkage": wheel_values(vehicle, &"sinkage"),
		"compression": wheel_values(vehicle, &"compression"),
		"spin": wheel_values(vehicle, &"spin"),
	}


## The cart settles for a second on a terrain, and then drives.
func drive() -> Dictionary:
	var terrain: RodasoloTerrain = add_slope()
	var cart: RodasoloVehicle = add_cart()
	cart.brake = 1.0
	await steps(cart, 60)
	cart.brake = 0.0
	cart.command = args.command
	await steps(cart, args.steps)
	fetch_ruts(cart)
	var track: Vector3 = cart.get_wheels()[2].global_position + Vector3.BACK * 0.5
	return {
		"position": pose_of(cart).origin,
		"forward": -pose_of(cart).basis.z,
		"sinkage": wheel_values(cart, &"sinkage"),
		"slip": wheel_values(cart, &"slip"),
		"load": wheel_values(cart, &"normal_force"),
		"rut": terrain.rut_depth_at(track.x, track.z),
		"between_ruts": terrain.rut_depth_at(0.0, track.z),
	}


## The braked cart on a slope, pushed by a constant force and through apply_force.
func park() -> Dictionary:
	var place: Vector3 = vector(args.place)
	add_slope(20.0).position = place
	var ground: Basis = Basis(Vector3.RIGHT, deg_to_rad(20.0))
	ground *= Basis(Vector3.UP, deg_to_rad(args.heading_deg))
	var cart: RodasoloVehicle = add_cart(Transform3D(ground, place))
	(cart.get_parent() as RigidBody3D).constant_force = Vector3(2, 0, 0)
	physics_frame.connect(cart.apply_force.bind(Vector3(3, 0, 0), Vector3(0, 0.1, 0)))
	cart.brake = 1.0
	await steps(cart, 180)
	var settled: Vector3 = pose_of(cart).origin
	var speeds: Array[float] = []
	var forces: Array[Array] = []
	for i: int in 600:
		await steps(cart, 1)
		speeds.append(state_of(cart).linear_velocity.length())
		forces.append(wheel_values(cart, &"force"))
	return {"drift": pose_of(cart).origin.distance_to(settled), "speeds": speeds, "forces": forces}


## The cart stands on a raft that floats on a spring of 2000 N/m, above soft terrain.
func raft() -> Dictionary:
	add_slope()
	var raft_body: RigidBody3D = add_box(
		RigidBody3D.new(),
		Vector3(2, 0.2, 2),
		{"mass": 50.0, "position": Vector3(0, 0.9, 0), "gravity_scale": 0.0, "lock_rotation": true}
	)
	raft_body.linear_damp = 6.0
	raft_body.can_sleep = false
	var apply_spring: Callable = func() -> void:
		raft_body.apply_central_force(Vector3.UP * 2000.0 * (0.9 - raft_body.position.y))
	physics_frame.connect(apply_spring)
	var cart: RodasoloSession
	if args.wheels == "server":
		var properties: Dictionary = {"rover": "cart", "ground": add(RodasoloGround.new())}
		cart = add_simulation(properties)
	else:
		cart = add_cart(Transform3D(Basis.IDENTITY, Vector3.UP))
	cart.brake = 1.0
	await steps(cart, 300)
	physics_frame.disconnect(apply_spring)
	return {"sag": 0.9 - raft_body.position.y, "sinkage": wheel_values(cart, &"sinkage")}


## The cart's position, soil and mass change while it runs. Returns its state after each change.
func changes() -> Dictionary:
	add_slope()
	var cart: RodasoloVehicle = add_cart()
	cart.brake = 1.0
	await steps(cart, 60)
	var result: Dictionary = {"sand": wheel_values(cart, &"sinkage")}
	cart.teleport(Transform3D(Basis(Vector3.UP, 1.0), Vector3(5, 0.25, 5)))
	await steps(cart, 60)
	result.moved_to = pose_of(cart).origin
	cart.soil.kind = RodasoloSoil.Kind.RIGID
	await steps(cart, 90)
	result.rigid = wheel_values(cart, &"sinkage")
	(cart.get_parent() as RigidBody3D).mass = 20.0
	await steps(cart, 120)
	result.compression = wheel_values(cart, &"compression")
	return result


## The cart parks on the far corner of 1024 × 1024 hills, which the server probes too.
func large_terrain() -> Dictionary:
	var hills: Callable = func(x: float, z: float) -> float:
		return NAN if Vector2(x, z).length() < 1.0 else 0.02 * x + 0.1 * cos(0.4 * z)
	var terrain: RodasoloTerrain = add_terrain(1024, 0.25, hills)
	var place: Vector3 = Vector3(120, hills.call(120, -110) + 0.02, -110)
	var cart: RodasoloVehicle = add_cart(Transform3D(Basis.IDENTITY, place))
	var owned: RodasoloSimulation = add_session(
		RodasoloSimulation.new(), {"rover": "cart", "position": place, "brake": 1.0}, root
	)
	cart.brake = 1.0
	await steps(owned, 90)
	await steps(cart, 90)
	return {
		"nodes": terrain._node_count(),
		"ground": terrain.height_at(place.x, place.z),
		"hole": terrain.height_at(0.0, 0.0),
		"godot_owned": pose_of(cart).origin,
		"server_owned": owned.global_position,
	}


## The cart falls so far that its struts hit their stops. Returns its height in each step.
func drop() -> Dictionary:
	add_slope()
	var tilt: Basis = Basis(Vector3.FORWARD, args.roll)
	var cart: RodasoloVehicle = add_cart(Transform3D(tilt, Vector3.UP))
	var heights: Array[float] = []
	var compressions: Array = []
	for i: int in 180:
		await steps(cart, 1)
		heights.append(pose_of(cart).origin.y)
		compressions += wheel_values(cart, &"compression")
	return {"heights": heights, "min": compressions.min(), "max": compressions.max()}


## The cart, with wheels that are bodies, creeps up a rigid kerb of half their radius.
func kerb() -> Dictionary:
	add_slope()
	add_box(StaticBody3D.new(), Vector3(2, 0.1, 4), {"position": Vector3(0, 0, -2.5)})
	var cart: RodasoloVehicle = add_cart()
	cart.command = {"speed": 0.4}
	var max_rise: float = 0.0
	var last: float = 0.1
	for i: int in 240:
		await steps(cart, 1)
		var height: float = cart.get_wheels()[0].global_position.y
		max_rise = maxf(max_rise, absf(height - last))
		last = height
	return {"position": pose_of(cart).origin, "max_rise": max_rise}


## The cart drives over rough terrain. Returns its path.
func rough() -> Array:
	add_terrain(65, 0.1, func(x: float, z: float) -> float: return 0.02 * sin(5 * x + 7 * z))
	var cart: RodasoloVehicle = add_cart(Transform3D(Basis.IDENTITY, Vector3.UP * 0.02))
	cart.command = {"speed": 0.8, "yaw_rate": 0.1}
	var path: Array[Vector3] = []
	for i: int in 180:
		await steps(cart, 1)
		path.append(pose_of(cart).origin)
		if not args.casts_ahead:
			cart._vehicle_model._on_static_soil = false
	return path
