extends "test_case.gd"
## Colliders, belts and loose bodies: on Godot's ground, and as they are drawn.

const Convex := preload("res://addons/rodasolo/ground/convex.gd")
const Encoder := preload("res://addons/rodasolo/wire/encoder.gd")
const Decoder := preload("res://addons/rodasolo/wire/decoder.gd")


## The footprint of a Geometry message, turned by Euler angles and raised over a level plane.
func footprint() -> Dictionary:
	var geometry: Dictionary = Decoder.new().decode(
		&"Geometry", Encoder.new().encode(&"Geometry", args.geometry)
	)
	var pose: Transform3D = Transform3D(
		Basis.from_euler(vector(args.turn)), args.height * Vector3.UP
	)
	var to_plane: Transform3D = Transform3D(Basis(Vector3.RIGHT, PI / 2)) * pose
	var found: Convex.Footprint = Convex.new(geometry).footprint(to_plane)
	var points: Array = Array(found.points).map(func(p: Vector2) -> Array: return [p.x, p.y])
	return {"area": found.area, "width": found.width, "points": points}


## Runs a scenario on Godot's ground. Positions are in the server's axes.
func on_ground() -> Dictionary:
	if args.get("floor", "terrain") == "terrain":
		add_slope(args.get("slope_deg", 0.0))
	else:
		add_floor(args.get("slope_deg", 0.0), 0.6)
	for box: Array in args.get("boxes", []):
		add_box(StaticBody3D.new(), vector(box[0]), {"position": vector(box[1])})
	var grounds: Dictionary = {
		"rigid": RodasoloGround,
		"wheels": preload("manual/soil.gd"),
		"manual": preload("manual/body_soil.gd"),
		"winkler": Winkler,
	}
	var ground: RodasoloGround = add(grounds[args.ground].new(), args.get("law", {}))
	var rover: RodasoloSimulation = add_simulation({"scenario_text": args.text, "ground": ground})
	await steps(rover, args.steps)
	var result: Dictionary = {"state": rover.state, "up": rover.global_basis.y, "bodies": {}}
	for body: RodasoloGround.SoilBody in ground.get_bodies():
		result.bodies[body.name] = [body.shape.get_class(), body.transform.origin]
	if ground is Winkler:
		result.merge({"wheel_calls": ground.wheel_calls, "mesh": ground.mesh_summary})
	return result


## How far a dynamic box on a spring of 2000 N/m sags under a scenario's rover.
func raft() -> float:
	var float_body: RigidBody3D = add_box(
		RigidBody3D.new(),
		Vector3(3, 0.2, 3),
		{
			"position": Vector3(0, -0.1, 0),
			"mass": 50.0,
			"gravity_scale": 0.0,
			"lock_rotation": true,
			"can_sleep": false,
		}
	)
	var ground: RodasoloGround = add(RodasoloGround.new())
	var rover: RodasoloSimulation = add_simulation({"scenario_text": args.text, "ground": ground})
	var hold: Callable = func() -> void:
		var offset: Vector3 = float_body.position + 0.1 * Vector3.UP
		float_body.apply_central_force(-2000.0 * offset - 600.0 * float_body.linear_velocity)
	rover.stepped.connect(hold)
	await steps(rover, 150)
	return -0.1 - float_body.position.y


## What a wheel reads from an encoded WheelReport.
func wheel_report() -> Array:
	var wheel: RodasoloWheel = add(RodasoloWheel.new())
	wheel._reader = RodasoloWheel._Reader.new()
	wheel._report_offset = wheel._reader.open(String(args.report).hex_decode())
	return [wheel.normal_force, wheel.deflection]


## The global bounding boxes of what is drawn for a scenario, before and after a reset.
func drawn() -> Dictionary:
	var rover: RodasoloSimulation = add_simulation({"scenario_text": args.text})
	await _run_and_hold(rover, args.steps)
	var view: Node3D = rover.get_rover()
	var result: Dictionary = {
		"state": rover.state,
		"colliders": Array(view._colliders).map(_bounds),
		"bodies": _body_bounds(rover),
		"pads": [],
	}
	for travel: float in [0.0, 0.001] if view._belts else []:
		var poses: Array = Array(view._belts[0].pad_poses(travel))
		result.pads.append(
			poses.map(
				func(pose: Transform3D) -> Vector3: return view.global_transform * pose.origin
			)
		)
	rover.reset()
	await _run_and_hold(rover, 1)
	result.after_reset = _body_bounds(rover)
	return result


func _run_and_hold(rover: RodasoloSimulation, count: int) -> void:
	rover.set_physics_process(true)
	await steps(rover, count)
	rover.set_physics_process(false)
	for i: int in 3:
		await physics_frame


func _body_bounds(rover: RodasoloSimulation) -> Array:
	return Array(rover._view.find_children("*", "MeshInstance3D", false, false)).map(_bounds)


# The centre and the size of the box around a node's triangles.
func _bounds(node: MeshInstance3D) -> Array:
	var corners: PackedVector3Array = node.global_transform * node.mesh.get_faces()
	var box: AABB = AABB(corners[0], Vector3.ZERO)
	for corner: Vector3 in corners:
		box = box.expand(corner)
	return [box.get_center(), box.size]


## A bed of springs and dampers.
class Winkler:
	extends RodasoloGround

	var modulus: float = 2e5  # Pa/m
	var viscosity: float = 0.0  # Pa·s/m
	var wheel_calls: int = 0
	var mesh_summary: Array = []  # A wheel mesh's size, its triangles, and its signed volume.

	func _wheel_contact(wheel: SoilContact) -> Vector3:
		wheel_calls += 1
		if wheel.mesh != null and mesh_summary.is_empty():
			var arrays: Array = wheel.mesh.surface_get_arrays(0)
			var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
			var index: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
			var volume: float = 0.0
			for i: int in range(0, index.size(), 3):
				volume += points[index[i]].dot(points[index[i + 2]].cross(points[index[i + 1]])) / 6
			mesh_summary = [wheel.mesh.get_aabb().size, index.size() / 3.0, volume]
		return 5000.0 * wheel.sinkage * wheel.normal

	func _body_contact(contact: BodyContact) -> Vector3:
		contact.damping = viscosity * contact.area
		var pressure: float = (
			modulus * contact.sinkage - viscosity * contact.velocity.dot(contact.normal)
		)
		var support: float = maxf(0.0, pressure) * contact.area
		return support * (contact.normal - 0.6 * (contact.sliding / 0.05).limit_length(1.0))
