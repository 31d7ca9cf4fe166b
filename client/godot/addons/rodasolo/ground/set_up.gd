extends RefCounted
## Joins the parts of a SetUp call, whose shapes follow in chunks if they are large.

const _Decoder := preload("../wire/decoder.gd")
const _Frames := preload("../wire/frames.gd")

## The SoilSetup message.
var message: Dictionary = {}

var _shapes: PackedByteArray = []


## Takes the next SetUpRequest, and returns whether it completes [member message]. The terrain's
## heights are not needed.
func add(part: Dictionary) -> bool:
	if part.has(&"setup"):
		message = part.setup
		_shapes = []
		return message.shape_bytes == 0
	if not part.has(&"shapes"):
		return false
	_shapes.append_array(part.shapes)
	if _shapes.size() < message.shape_bytes:
		return false
	var shapes: Dictionary = _Decoder.new().decode(&"SoilSetup", _shapes)
	message.merge({&"bodies": shapes.bodies, &"meshes": shapes.meshes}, true)
	_shapes = []
	return true


## Whether any body is neither a chassis's box nor a belt.
func has_extra_colliders() -> bool:
	return message.bodies.any(
		func(body: Dictionary) -> bool: return not (body.is_belt or body.name.ends_with("/chassis"))
	)


## Returns the mesh of each wheel that has one, by the wheel's id.
func wheel_meshes() -> Dictionary[int, ArrayMesh]:
	var meshes: Array = message.meshes.map(_to_mesh)
	var by_wheel: Dictionary[int, ArrayMesh] = {}
	for wheel: Dictionary in message.wheels:
		if wheel.has(&"mesh_index"):
			by_wheel[wheel.id] = meshes[wheel.mesh_index]
	return by_wheel


func _to_mesh(wire: Dictionary) -> ArrayMesh:
	var indices: PackedInt32Array = wire.triangles
	indices.reverse()  # Godot's front faces are clockwise.
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _Frames.vertices_from_wire(wire.vertices)
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh: ArrayMesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
