extends Object
## The base of the test cases. Each case is a function that runner.gd calls for a pytest test.

# These forward the scene tree's signals, so that connections end with the test case.
signal physics_frame
signal process_frame

var root: Window
var args: Dictionary


static func vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func add(node: Node, properties: Dictionary = {}, parent: Node = root) -> Node:
	for key: String in properties:
		assert(key in node, key)
		node.set(key, properties[key])
	parent.add_child(node)
	return node


## Adds a body with a box collider.
func add_box(body: PhysicsBody3D, size: Vector3, properties: Dictionary = {}) -> PhysicsBody3D:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = size
	add(CollisionShape3D.new(), {"shape": shape}, body)
	return add(body, properties)


## Adds a slab whose top passes through the origin and rises toward -Z.
func add_floor(slope_deg: float = 0.0, friction: float = 1.0) -> StaticBody3D:
	var pose: Transform3D = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(slope_deg)))
	var material: PhysicsMaterial = PhysicsMaterial.new()
	material.friction = friction
	return add_box(
		StaticBody3D.new(),
		Vector3(100, 1, 100),
		{
			"transform": pose.translated_local(Vector3.DOWN / 2),
			"physics_material_override": material
		}
	)


## Adds a heightfield centred on the origin. [param height] takes a global X and Z.
func add_terrain(nodes: int, cell: float, height: Callable) -> RodasoloTerrain:
	var shape: HeightMapShape3D = HeightMapShape3D.new()
	shape.map_width = nodes
	shape.map_depth = nodes
	var data: PackedFloat32Array = []
	var middle: float = (nodes - 1) / 2.0
	for row: int in nodes:
		for column: int in nodes:
			data.append(height.call((column - middle) * cell, (row - middle) * cell) / cell)
	shape.map_data = data
	var terrain: RodasoloTerrain = RodasoloTerrain.new()
	add(CollisionShape3D.new(), {"shape": shape, "scale": Vector3.ONE * cell}, terrain)
	return add(terrain)


## Adds a terrain that rises toward -Z.
func add_slope(slope_deg: float = 0.0) -> RodasoloTerrain:
	var rise: float = tan(deg_to_rad(slope_deg))
	return add_terrain(33, 1.0, func(_x: float, z: float) -> float: return -rise * z)


func make_soil(properties: Dictionary) -> RodasoloSoil:
	var soil: RodasoloSoil = RodasoloSoil.new()
	for key: String in properties:
		soil.set(key, RodasoloSoil.Kind[properties.kind] if key == "kind" else properties[key])
	return soil


## Adds a session that waits for every response, unless the test sets `max_wait`.
func add_session(session: RodasoloSession, properties: Dictionary, parent: Node) -> RodasoloSession:
	session.address = args.address
	session.max_wait = args.get("max_wait", 60.0)
	session.client.timeout = 60.0
	if args.has("soil"):
		session.soil = make_soil(args.soil)
	return add(session, properties, parent)


func add_simulation(properties: Dictionary) -> RodasoloSimulation:
	return add_session(RodasoloSimulation.new(), properties, root)


## Adds the docs' cart, standing on the XZ plane of `ground`. Wheels that are bodies weigh 0.5 kg.
func add_cart(ground: Transform3D = Transform3D.IDENTITY) -> RodasoloVehicle:
	var body: RigidBody3D = add_box(
		RigidBody3D.new(),
		Vector3(0.4, 0.1, 0.6),
		{
			"mass": 12.0,
			"transform": ground.translated_local(Vector3(0, 0.23, 0)),
			"linear_damp_mode": args.get("damp_mode", RigidBody3D.DAMP_MODE_COMBINE),
			"angular_damp_mode": args.get("damp_mode", RigidBody3D.DAMP_MODE_COMBINE),
		}
	)
	for z: float in args.get("axles", [-0.3, 0.3]):
		for x: float in [-0.25, 0.25]:
			var wheel: RodasoloWheel = add(RodasoloWheel.new(), {"width": 0.08, "mass": 0.5}, body)
			wheel.position = Vector3(x, -0.13, z)
			wheel.travel = args.get("travel", 0.08)
			wheel.stiffness = 1000.0
			wheel.damping = 60.0
			wheel.max_steer_angle = deg_to_rad(args.get("steer_deg", 0.0)) if z < 0.0 else 0.0
			if args.get("wheels") == "sliders":
				_add_slider_and_hinge(body, wheel)
	var wheels_are: int = 0 if args.get("wheels", "rays") == "rays" else 1
	return add_session(RodasoloVehicle.new(), {"wheels_are": wheels_are}, body)


## Waits for this many steps of a session, and for Godot's physics to apply the last one.
func steps(session: RodasoloSession, count: int) -> void:
	for i: int in count:
		await session.stepped
	await process_frame


## Blocks until a session's drawn ruts are at most 0.1 simulated seconds old. Ruts have their own
## call, which any number of steps may overtake.
func fetch_ruts(session: RodasoloSession) -> void:
	for i: int in 2:  # The pending call may be an old one.
		while session._feed._fetch != null and not session._feed._fetch.done:
			OS.delay_usec(200)
			session.client.poll()
		session.notification(Node.NOTIFICATION_PROCESS)


## Asks the Python test to run one of its `actions`, and blocks until it has.
func request_action(action: String) -> void:
	print("action requested: " + action)
	OS.read_string_from_stdin()


## Returns a body's pose from the physics server, because its node lags by one step.
func pose_of(body: Node) -> Transform3D:
	return state_of(body).transform


func state_of(body: Node) -> PhysicsDirectBodyState3D:
	var owner: PhysicsBody3D = body.get_parent() if body is RodasoloVehicle else body
	return PhysicsServer3D.body_get_direct_state(owner.get_rid())


func wheel_values(session: RodasoloSession, property: StringName) -> Array:
	return Array(session.get_wheels()).map(func(wheel: Node) -> Variant: return wheel.get(property))


# As a user would build it: a carrier on a slider, and the wheel on a hinge.
func _add_slider_and_hinge(chassis: RigidBody3D, wheel: RodasoloWheel) -> void:
	var hub: Transform3D = wheel.global_transform
	var carrier: RigidBody3D = add(
		RigidBody3D.new(), {"transform": hub, "mass": 0.2, "inertia": Vector3.ONE * 0.002}
	)
	wheel.carriers = [carrier]
	wheel.body = add(
		RigidBody3D.new(), {"transform": hub, "mass": 0.3, "inertia": Vector3(25, 15, 15) * 1e-4}
	)
	var slider: SliderJoint3D = SliderJoint3D.new()
	slider.set_param(SliderJoint3D.PARAM_LINEAR_LIMIT_LOWER, 0.0)
	slider.set_param(SliderJoint3D.PARAM_LINEAR_LIMIT_UPPER, wheel.travel)
	add(
		slider,
		{
			"transform": hub.rotated_local(Vector3.BACK, PI / 2),
			"node_a": chassis.get_path(),
			"node_b": carrier.get_path(),
		}
	)
	add(
		HingeJoint3D.new(),
		{
			"transform": hub.rotated_local(Vector3.UP, PI / 2),
			"node_a": carrier.get_path(),
			"node_b": wheel.body.get_path(),
		}
	)
