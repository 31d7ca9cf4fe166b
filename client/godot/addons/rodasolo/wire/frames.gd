extends RefCounted
## Converts between Godot's axes and the server's.
##
## In the world, Godot's +X is east, -Z north and +Y up. That is how the server reads a glTF file,
## and it makes both split a heightfield's cells along the same diagonal. On a body, -Z is forward.

const WORLD := Quaternion(0.7071067811865476, 0.0, 0.0, 0.7071067811865476)
const BODY := Quaternion(0.5, -0.5, -0.5, 0.5)
const WORLD_INVERSE := Quaternion(-WORLD.x, 0.0, 0.0, WORLD.w)
const BODY_INVERSE := Quaternion(-BODY.x, -BODY.y, -BODY.z, BODY.w)


static func to_wire(vector: Vector3) -> Vector3:
	return Vector3(vector.x, -vector.z, vector.y)


static func from_wire(vector: Vector3) -> Vector3:
	return Vector3(vector.x, vector.z, -vector.y)


static func body_to_wire(vector: Vector3) -> Vector3:
	return Vector3(-vector.z, -vector.x, vector.y)


static func body_from_wire(vector: Vector3) -> Vector3:
	return Vector3(-vector.y, vector.z, -vector.x)


## The vertices of a Mesh message, in a body's own axes.
static func vertices_from_wire(coordinates: PackedFloat64Array) -> PackedVector3Array:
	var vertices: PackedVector3Array = []
	for i: int in range(0, coordinates.size(), 3):
		vertices.append(Vector3(-coordinates[i + 1], coordinates[i + 2], -coordinates[i]))
	return vertices


static func orientation_to_wire(basis: Basis) -> Quaternion:
	return WORLD * basis.get_rotation_quaternion() * BODY_INVERSE


static func orientation_from_wire(orientation: Quaternion) -> Basis:
	return Basis(WORLD_INVERSE * orientation * BODY)


## The pose in a Motion message.
static func pose_from_wire(motion: Dictionary) -> Transform3D:
	return Transform3D(
		orientation_from_wire(motion.get(&"orientation", Quaternion.IDENTITY)),
		from_wire(motion.get(&"position", Vector3.ZERO))
	)


## The pose on its rover of a MountedCollider message.
static func mount_from_wire(mounted: Dictionary) -> Transform3D:
	return Transform3D(
		Basis(BODY_INVERSE * mounted.get(&"orientation", Quaternion.IDENTITY) * BODY),
		body_from_wire(mounted.get(&"position", Vector3.ZERO))
	)


## An Inertia message, from a tensor in a body's own axes.
static func inertia_to_wire(tensor: Basis) -> Dictionary:
	var turned: Basis = Basis(BODY) * tensor * Basis(BODY_INVERSE)
	return {
		"xx": turned.x.x,
		"yy": turned.y.y,
		"zz": turned.z.z,
		"xy": turned.x.y,
		"xz": turned.x.z,
		"yz": turned.y.z,
	}
