extends "test_case.gd"
## Changes that a game makes to a running scene.


func _add_braked_cart(place: Vector3 = Vector3.ZERO) -> RodasoloVehicle:
	var cart: RodasoloVehicle = add_cart(Transform3D(Basis.IDENTITY, place))
	cart.brake = 1.0
	return cart


func _add_server_cart(properties: Dictionary = {}) -> RodasoloSimulation:
	return add_simulation(properties.merged({"rover": "cart"}))


func _ticks(count: int) -> void:
	for i: int in count:
		await physics_frame


## Returns where the braked cart rests after its body is frozen, paused, moved and duplicated.
func handling() -> Dictionary:
	add_slope()
	var cart: RodasoloVehicle = _add_braked_cart()
	var body: RigidBody3D = cart.get_parent()
	var result: Dictionary = {}
	body.freeze = true
	while not cart.client.is_open():
		await physics_frame
	await _ticks(30)
	body.freeze = false
	await steps(cart, 90)
	result.thawed = pose_of(cart).origin

	body.process_mode = Node.PROCESS_MODE_ALWAYS
	root.get_tree().paused = true
	await _ticks(30)
	await process_frame
	root.get_tree().paused = false
	await steps(cart, 10)
	result.unpaused = pose_of(cart).origin

	await physics_frame
	body.global_transform = Transform3D(Basis(Vector3.UP, 2.0), body.position + Vector3(3, 0, 4))
	await steps(cart, 60)
	result.moved = pose_of(cart).origin

	var copy: RigidBody3D = add(body.duplicate(), {"position": Vector3(-3, 0.23, 0)})
	var copied_cart: RodasoloVehicle = copy.get_child(cart.get_index())
	await steps(copied_cart, 90)
	result.copied = pose_of(copied_cart).origin
	return result


## Returns the struts' compressions after wheels are added, removed and edited.
func wheels() -> Dictionary:
	add_slope()
	var cart: RodasoloVehicle = _add_braked_cart()
	await steps(cart, 30)
	var middle: Array[Node] = []
	for x: float in [-0.25, 0.25]:
		var wheel: Node = cart.get_wheels()[0].duplicate()
		middle.append(add(wheel, {"position": Vector3(x, -0.13, 0)}, cart.get_parent()))
	await steps(cart, 90)
	var result: Dictionary = {"six": wheel_values(cart, &"compression")}
	middle[0].queue_free()
	middle[1].reparent(root)
	await steps(cart, 90)
	result.four = wheel_values(cart, &"compression")
	for wheel: RodasoloWheel in cart.get_wheels():
		wheel.travel = 0.2
		wheel.stiffness = 250.0
	cart.restart()
	await steps(cart, 150)
	result.softer = wheel_values(cart, &"compression")
	return result


## The cart's height on a terrain that comes late, and then on one that replaces it.
func terrains() -> Array:
	add_floor().position.y -= 1.0
	var cart: RodasoloSession = _add_braked_cart() if args.has("wheels") else _add_server_cart()
	await steps(cart, 1)
	var heights: Array[float] = []
	for height: float in [-0.05, -0.1]:
		var terrain: RodasoloTerrain = add_slope()
		terrain.position.y = height
		await steps(cart, 90)
		heights.append(cart.global_position.y)
		terrain.free()
	return heights


## The wheels stand exactly on the seams of the terrain's triangles. Returns the largest roll.
func seams() -> float:
	add_slope()
	var cart: RodasoloVehicle = add_cart(Transform3D(Basis.IDENTITY, Vector3(0.25, 0, 0)))
	cart.command = {"speed": 0.5}
	var roll: float = 0.0
	for i: int in 90:
		await steps(cart, 1)
		roll = maxf(roll, absf(pose_of(cart).basis.x.y))
	return roll


## A second cart starts beside the first one's track, and is then restarted. Returns the ruts.
func ruts() -> Dictionary:
	var terrain: RodasoloTerrain = add_slope()
	var first: RodasoloVehicle = add_cart()
	first.command = {"speed": 0.5}
	await steps(first, 150)
	var result: Dictionary = {"sinkage": first.get_wheels()[3].sinkage}
	var second: RodasoloVehicle = add_cart(Transform3D(Basis.IDENTITY, Vector3(0.65, 0, 0)))
	second.command = first.command
	await steps(second, 150)
	fetch_ruts(first)
	fetch_ruts(second)
	result.both = [terrain.rut_depth_at(0.25, 0.0), terrain.rut_depth_at(0.4, 0.0)]
	second.teleport(Transform3D(Basis.IDENTITY, Vector3(5, 0.23, 0)))
	second.restart()
	await steps(second, 10)
	result.restarted = [terrain.rut_depth_at(0.25, 0.0), terrain.rut_depth_at(0.9, 0.0)]
	return result


## The size of the particles under the cart, and how many are left once its soil has none.
func particles() -> Dictionary:
	var terrain: RodasoloTerrain = add_slope()
	var cart: RodasoloVehicle = _add_braked_cart()
	while terrain.particle_count() == 0:
		await steps(cart, 1)
	var material: ShaderMaterial = terrain._particles.get_child(0).material_override
	var result: Dictionary = {"diameter": material.get_shader_parameter(&"diameter")}
	cart.soil.kind = RodasoloSoil.Kind.BEKKER
	await steps(cart, 10)
	result.left = terrain.particle_count()
	return result


## A ground that is shared, and then freed; and a rover that restarts where its node is put.
func grounds() -> Dictionary:
	add_floor().position.y += 1.0
	var ground: RodasoloGround = add(RodasoloGround.new(), {"name": "SharedGround"})
	var cart: RodasoloSimulation = _add_server_cart({"ground": ground, "brake": 1.0})
	await steps(cart, 60)
	var result: Dictionary = {"on_floor": cart.global_position}
	var other: RodasoloSimulation = _add_server_cart({"ground": ground})
	result.shared = await other.failed
	other.queue_free()
	ground.free()
	await steps(cart, 60)
	result.on_plane = cart.global_position
	cart.position = Vector3(5, 0, 7)
	cart.restart()
	await steps(cart, 60)
	result.moved = cart.global_position
	return result


## Returns the errors for bodies that cannot be mirrored, and a cart's height over an invalid
## terrain.
func invalid_scenes() -> Dictionary:
	var terrain: RodasoloTerrain = add_slope()
	terrain.name = "RotatedTerrain"
	terrain.rotate_y(1.0)
	var held: RodasoloVehicle = add_cart()
	var locked: RodasoloVehicle = add_cart(Transform3D(Basis.IDENTITY, Vector3(3, 0, 0)))
	(locked.get_parent() as RigidBody3D).axis_lock_angular_z = true
	var scaled: RodasoloVehicle = add_cart(Transform3D(Basis.IDENTITY, Vector3(6, 0, 0)))
	(scaled.get_parent() as RigidBody3D).scale *= 2.0
	scaled.get_wheels()[0].rotate_y(PI)
	while [held, locked, scaled].any(func(cart: Node) -> bool: return cart.problem.is_empty()):
		await physics_frame
	await _ticks(30)
	return {
		"height": pose_of(held).origin.y,
		"locked": locked.problem,
		"scaled": scaled.problem,
		"rotated": scaled.get_wheels()[0]._get_configuration_warnings()[0],
	}
