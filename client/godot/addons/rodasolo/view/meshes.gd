extends RefCounted
## The meshes that the addon draws with.

const _Frames := preload("../wire/frames.gd")
const _SEGMENTS: int = 32
const _SPOKES: int = 6
const _PRIMITIVES: Array[StringName] = [&"box", &"sphere", &"cylinder"]


static func material(color: Color, metallic: float = 0.0) -> StandardMaterial3D:
	var result: StandardMaterial3D = StandardMaterial3D.new()
	result.albedo_color = color
	result.metallic = metallic
	result.roughness = 0.55 if metallic > 0.0 else 0.9
	return result


## A flat square of unit cells, with each node's column and row in its UV.
static func grid(cells: int) -> ArrayMesh:
	var vertices: PackedVector3Array = []
	var uvs: PackedVector2Array = []
	var indices: PackedInt32Array = []
	for z: int in cells + 1:
		for x: int in cells + 1:
			var i: int = vertices.size()
			vertices.append(Vector3(x, 0.0, z))
			uvs.append(Vector2(x, z))
			if x < cells and z < cells:
				var south: int = i + cells + 1
				indices.append_array([i, i + 1, south, i + 1, south + 1, south])
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_TEX_UV] = uvs
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh: ArrayMesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


## An open wheel about X, with spokes that show it turning.
static func wheel(radius: float, width: float, grousers: int, height: float) -> ArrayMesh:
	var tread: SurfaceTool = _begin()
	var thickness: float = 0.07 * radius
	var arc: float = 2.0 * radius * tan(PI / _SEGMENTS)
	_add_ring(tread, _SEGMENTS, Vector3(width, thickness, arc), radius - thickness / 2.0)
	var metal: SurfaceTool = _begin()
	_add_ring(
		metal,
		grousers,
		Vector3(width, height + thickness, 0.04 * radius),
		radius + (height - thickness) / 2
	)
	_add_ring(
		metal,
		_SPOKES,
		Vector3(0.6 * width, radius - thickness, 0.06 * radius),
		(radius - thickness) / 2
	)
	_add_ring(
		metal, 2 * _SPOKES, Vector3(0.85 * width, 0.26 * radius, 0.14 * radius), 0.13 * radius
	)
	var mesh: ArrayMesh = metal.commit(tread.commit())
	mesh.surface_set_material(0, material(Color(0.2, 0.2, 0.22), 0.3))
	mesh.surface_set_material(1, material(Color(0.72, 0.72, 0.74), 0.4))
	return mesh


## Returns which primitive a Geometry or BodyShape message is, or &"" for a mesh.
static func primitive_of(shape: Dictionary) -> StringName:
	var index: int = _PRIMITIVES.find_custom(func(kind: StringName) -> bool: return shape.has(kind))
	return _PRIMITIVES[index] if index >= 0 else &""


## A primitive of unit size, which [method scale_of] stretches to any other.
static func unit_primitive(kind: StringName) -> Mesh:
	if kind == &"sphere":
		var sphere: SphereMesh = SphereMesh.new()
		sphere.radial_segments = 20
		sphere.rings = 10
		return sphere
	if kind == &"cylinder":
		var cylinder: CylinderMesh = CylinderMesh.new()
		cylinder.radial_segments = _SEGMENTS
		cylinder.rings = 0
		cylinder.height = 1.0
		return cylinder
	return BoxMesh.new()


static func scale_of(shape: Dictionary) -> Vector3:
	if shape.has(&"box"):
		return _Frames.body_from_wire(shape.box).abs()
	if shape.has(&"cylinder"):
		var diameter: float = 2.0 * shape.cylinder.radius
		return Vector3(diameter, shape.cylinder.length, diameter)
	return Vector3.ONE * 2.0 * shape.get(&"sphere", 0.5)


## The mesh of a Geometry message, before it is stretched by [method scale_of].
static func convex(geometry: Dictionary) -> Mesh:
	if not geometry.has(&"hull"):
		return unit_primitive(primitive_of(geometry))
	var corners: PackedFloat32Array = []
	for vertex: int in geometry.hull.triangles:
		corners.append_array(Array(geometry.hull.vertices.slice(3 * vertex, 3 * vertex + 3)))
	return triangles(corners)


## A double-sided mesh from the corners of TriangleChunk messages, in a body's own axes.
static func triangles(corners: PackedFloat32Array) -> ArrayMesh:
	var tool: SurfaceTool = _begin()
	tool.set_smooth_group(-1)
	for first: int in range(0, corners.size(), 9):
		for i: int in [0, 3, 6, 0, 6, 3]:
			i += first
			tool.add_vertex(
				_Frames.body_from_wire(Vector3(corners[i], corners[i + 1], corners[i + 2]))
			)
	tool.generate_normals()
	return tool.commit()


static func _begin() -> SurfaceTool:
	var tool: SurfaceTool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	return tool


# Adds a ring of boxes around the X axis, with the first one straight down.
static func _add_ring(tool: SurfaceTool, count: int, size: Vector3, distance: float) -> void:
	var box: BoxMesh = BoxMesh.new()
	box.size = size
	for i: int in count:
		var rotation: Basis = Basis(Vector3.RIGHT, TAU * i / count)
		tool.append_from(box, 0, Transform3D(rotation, rotation * Vector3(0.0, -distance, 0.0)))
