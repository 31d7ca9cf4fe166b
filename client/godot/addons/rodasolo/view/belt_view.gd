extends MultiMeshInstance3D
## Draws a track's belt, as a chain of pads around its wheels. It is a child of the chassis.

## In radii of the smallest wheel. The belt's outer face is at the wheels' radius.
const THICKNESS: float = 0.1
const _Meshes := preload("meshes.gd")
const _ARC_STEP: float = 0.25  # rad between the points of an outline.
const _PAD_LENGTH: float = 0.4  # In radii of the smallest wheel.
const _MAX_PADS: int = 400

var _wheels: Array[RodasoloWheel] = []  # From front to rear, and back again.
var _rear: int  # The index of the rear wheel.
var _thickness: float  # m
var _pitch: float  # m between pads, at rest.


## The wheels are at rest, and in order from front to rear.
func _init(wheels: Array[RodasoloWheel], width: float) -> void:
	_rear = wheels.size() - 1
	var radius: float = INF
	for i: int in 2 * _rear:
		_wheels.append(wheels[_rear - absi(_rear - i)])
		radius = minf(radius, _wheels[-1].radius)
	_thickness = THICKNESS * radius
	var pad: BoxMesh = BoxMesh.new()
	pad.size = Vector3(width, _thickness, 0.88)
	pad.material = _Meshes.material(Color(0.2, 0.2, 0.22))
	var length: float = _distances_along(_outline())[-1]
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = pad
	multimesh.instance_count = mini(_MAX_PADS, ceili(length / (_PAD_LENGTH * radius)))
	_pitch = length / multimesh.instance_count


## Follows the wheels. The belt has run for [param travel] metres; positive drives forward.
func update(travel: float) -> void:
	var poses: Array[Transform3D] = pad_poses(travel)
	for i: int in poses.size():
		multimesh.set_instance_transform(i, poses[i])


## Returns each pad's transform. Its Y points out of the belt.
func pad_poses(travel: float) -> Array[Transform3D]:
	var points: PackedVector3Array = _outline()
	var distances: PackedFloat64Array = _distances_along(points)
	var count: int = multimesh.instance_count
	var phase: float = fposmod(travel / _pitch, 1.0)
	var joints: PackedVector3Array = []
	for i: int in count:
		var distance: float = (i + phase) / count * distances[-1]
		var end: int = mini(distances.bsearch(distance, false), points.size() - 1)
		var weight: float = inverse_lerp(distances[end - 1], distances[end], distance)
		joints.append(points[end - 1].lerp(points[end], weight))
	var poses: Array[Transform3D] = []
	for i: int in count:
		var along: Vector3 = joints[i - 1] - joints[i]
		var outward: Vector3 = along.cross(Vector3.RIGHT).normalized()
		var center: Vector3 = joints[i] + (along - _thickness * outward) / 2.0
		poses.append(Transform3D(Vector3.RIGHT, outward, along, center))
	return poses


# The closed path around the wheels, in the direction in which the belt drives forward: down the
# front, back along the bottom, and forward along the top. Each span is tangent to its two wheels.
func _outline() -> PackedVector3Array:
	# Angles run from forward to down. A span of length d and direction b has the outward normal
	# b - acos((r1 - r2) / d).
	var normals: PackedFloat64Array = []
	for i: int in _wheels.size():
		var next: RodasoloWheel = _wheels[(i + 1) % _wheels.size()]
		var offset: Vector3 = next.position - _wheels[i].position
		var span: Vector2 = Vector2(-offset.z, -offset.y)
		var cosine: float = (_wheels[i].radius - next.radius) / maxf(span.length(), 1e-6)
		normals.append(span.angle() - acos(cosine))
	var points: PackedVector3Array = []
	for i: int in _wheels.size():
		# The belt wraps the end wheels, and may bend either way at the others.
		var least: float = 0.0 if i == 0 or i == _rear else -PI
		var turn: float = wrapf(normals[i] - normals[i - 1], least, least + TAU)
		var steps: int = maxi(0, floori(turn / _ARC_STEP))
		for step: int in steps + 1:
			var angle: float = normals[i - 1] + turn * (float(step) / steps if steps > 0 else 0.5)
			var normal: Vector3 = Vector3(0.0, -sin(angle), -cos(angle))
			points.append(_wheels[i].position + _wheels[i].radius * normal)
	points.append(points[0])
	return points


func _distances_along(points: PackedVector3Array) -> PackedFloat64Array:
	var distances: PackedFloat64Array = [0.0]
	for i: int in range(1, points.size()):
		distances.append(distances[-1] + points[i].distance_to(points[i - 1]))
	return distances
