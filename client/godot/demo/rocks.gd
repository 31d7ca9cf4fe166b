extends StaticBody3D
## Half-buried rocks. They are not part of the terrain, so they are rigid.

const COUNT: int = 260

@export var terrain: RodasoloTerrain


func _ready() -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 2
	var mesh: ArrayMesh = _rock()
	var hull: ConvexPolygonShape3D = mesh.create_convex_shape()
	for i: int in COUNT:
		var point: Vector2 = (
			Vector2.from_angle(random.randf() * TAU) * random.randf_range(3.5, 40.0)
		)
		var size: float = 0.07 + 0.03 * point.length() * random.randf() ** 3 + 0.1 * random.randf()
		var orientation: Basis = Basis.from_euler(
			Vector3(random.randf() - 0.5, random.randf() * TAU, 0.0)
		)
		var collider: CollisionShape3D = CollisionShape3D.new()
		collider.shape = hull
		collider.transform = Transform3D(orientation * size, Vector3(point.x, 0.0, point.y))
		collider.position.y = terrain.height_at(point.x, point.y)
		var instance: MeshInstance3D = MeshInstance3D.new()
		instance.mesh = mesh
		collider.add_child(instance)
		add_child(collider)


func _rock() -> ArrayMesh:
	var sphere: SphereMesh = SphereMesh.new()
	sphere.radius = 1.0
	sphere.height = 1.4
	sphere.radial_segments = 7
	sphere.rings = 4
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.frequency = 0.9
	var tool: SurfaceTool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	tool.set_smooth_group(-1)
	for vertex: Vector3 in sphere.get_faces():
		tool.add_vertex(vertex * (1.0 + 0.5 * noise.get_noise_3dv(vertex)))
	tool.generate_normals()
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = Color(0.43, 0.34, 0.29)
	tool.set_material(material)
	return tool.commit()
