extends RefCounted
## A convex shape in its own frame, and its footprint on a plane.

const _Frames := preload("../wire/frames.gd")
const _CYLINDER_SIDES: int = 48  # Its ends then have 99.7% of a circle's area.

var shape: Shape3D
## m from its origin to its furthest point.
var radius: float = 0.0

# Every shape but the sphere is also held as a polyhedron.
var _vertices: PackedVector3Array = []
var _edges: PackedInt32Array = []  # Pairs of vertices.
var _planes: Array[Plane] = []


## Builds it from a Geometry message.
func _init(geometry: Dictionary) -> void:
	if geometry.has(&"sphere"):
		shape = SphereShape3D.new()
		shape.radius = geometry.sphere
		radius = geometry.sphere
	elif geometry.has(&"box"):
		shape = BoxShape3D.new()
		shape.size = _Frames.body_from_wire(geometry.box).abs()
		_build_prism(4, PI / 4.0, shape.size * Vector3(sqrt(0.5), 0.5, sqrt(0.5)))
	elif geometry.has(&"cylinder"):
		shape = CylinderShape3D.new()
		shape.radius = geometry.cylinder.radius
		shape.height = geometry.cylinder.length
		_build_prism(_CYLINDER_SIDES, 0.0, Vector3(shape.radius, shape.height / 2.0, shape.radius))
	else:
		_vertices = _Frames.vertices_from_wire(geometry.hull.vertices)
		shape = ConvexPolygonShape3D.new()
		shape.points = _vertices
		_add_faces(geometry.hull.triangles)
	for vertex: Vector3 in _vertices:
		radius = maxf(radius, vertex.length())


## Returns its furthest point along a direction.
func support(direction: Vector3) -> Vector3:
	if shape is SphereShape3D:
		return radius * direction.normalized()
	if shape is CylinderShape3D:
		var rim: Vector3 = shape.radius * Vector3(direction.x, 0.0, direction.z).normalized()
		return rim + Vector3.UP * signf(direction.y) * shape.height / 2.0
	var best: Vector3 = _vertices[0]
	var furthest: float = -INF
	for vertex: Vector3 in _vertices:
		if vertex.dot(direction) > furthest:
			furthest = vertex.dot(direction)
			best = vertex
	return best


## Returns the point at which the line through [param point] leaves it, along a unit direction.
## If the line misses it, returns [param point].
func exit(point: Vector3, direction: Vector3) -> Vector3:
	var from: Vector3 = point + direction * (point.length() + 2.0 * radius)
	var to: Vector3 = 2.0 * point - from
	var turn: Basis = _turn_toward(direction)
	var found: PackedVector3Array = (
		Geometry3D.segment_intersects_sphere(from * turn, to * turn, Vector3.ZERO, radius)
		if shape is SphereShape3D
		else Geometry3D.segment_intersects_convex(from * turn, to * turn, _planes)
	)
	return point if found.is_empty() else turn * found[0]


## Returns the outline of the part that is below a plane, as seen along the plane's normal.
## [param to_plane] maps its frame to one in which the plane is Z = 0, and below is negative.
func footprint(to_plane: Transform3D) -> Footprint:
	if shape is SphereShape3D:
		var squared: float = radius * radius - pow(maxf(0.0, to_plane.origin.z), 2.0)
		return Footprint.of_disc(Vector2(to_plane.origin.x, to_plane.origin.y), maxf(0.0, squared))
	var turn: Transform3D = Transform3D(_turn_toward(Vector3.FORWARD * to_plane.basis))
	var points: PackedVector3Array = (to_plane * turn) * _vertices
	var below: PackedVector2Array = []
	for point: Vector3 in points:
		if point.z < 0.0:
			below.append(Vector2(point.x, point.y))
	for i: int in range(0, _edges.size(), 2):
		var a: Vector3 = points[_edges[i]]
		var b: Vector3 = points[_edges[i + 1]]
		if (a.z < 0.0) != (b.z < 0.0):
			a = a.lerp(b, a.z / (a.z - b.z))
			below.append(Vector2(a.x, a.y))
	return Footprint.of_polygon(Geometry2D.convex_hull(below))


# A cylinder's prism is turned so that one edge faces the ground. It then rolls smoothly.
func _turn_toward(direction: Vector3) -> Basis:
	if shape is CylinderShape3D:
		return Basis(Vector3.UP, atan2(-direction.z, direction.x))
	return Basis.IDENTITY


# A regular prism about Y, stretched by `scale`, whose first edge is at `angle` from X.
func _build_prism(sides: int, angle: float, scale: Vector3) -> void:
	for i: int in sides:
		var corner: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, angle + TAU * i / sides)
		_vertices.append_array([scale * (corner + Vector3.DOWN), scale * (corner + Vector3.UP)])
	for i: int in range(0, 2 * sides, 2):
		var next: int = (i + 2) % (2 * sides)
		_edges.append_array([i, i + 1, i, next, i + 1, next + 1])
		_planes.append(Plane(_vertices[i], _vertices[i + 1], _vertices[next]))
	_planes.append_array([Plane(Vector3.UP, scale.y), Plane(Vector3.DOWN, scale.y)])


func _add_faces(triangles: Array) -> void:
	for first: int in range(0, triangles.size(), 3):
		var corners: Array = triangles.slice(first, first + 3)
		_planes.append(Plane(_vertices[corners[0]], _vertices[corners[2]], _vertices[corners[1]]))
		for i: int in 3:
			if corners[i] < corners[i - 1]:  # A closed mesh has each edge once in each direction.
				_edges.append_array([corners[i], corners[i - 1]])


## A convex area, as four points that each stand for a quarter of it.
##
## The points are c + L (±1, ±1), where c is the centroid and L Lᵀ is the covariance. They share the
## area's first and second moments, so a pressure that is linear in position has its exact force and
## moment. On a rectangle this is the 2 × 2 Gauss rule.
class Footprint:
	extends RefCounted

	var area: float = 0.0  # m².
	var width: float = 0.0  # m; the shorter side of the rectangle that has the same covariance.
	var points: PackedVector2Array = []

	static func of_disc(center: Vector2, radius_squared: float) -> Footprint:
		var covariance: Vector3 = Vector3(1.0, 1.0, 0.0) * radius_squared / 4.0
		return Footprint.new(PI * radius_squared, center, covariance)

	## The outline is anticlockwise. The integrals are summed over a fan of triangles.
	static func of_polygon(outline: PackedVector2Array) -> Footprint:
		var total: float = 0.0
		var first: Vector2 = Vector2.ZERO
		var second: Vector3 = Vector3.ZERO
		for i: int in range(2, outline.size()):
			var a: Vector2 = outline[i - 1] - outline[0]
			var b: Vector2 = outline[i] - outline[0]
			var part: float = a.cross(b) / 2.0
			total += part
			first += part * (a + b) / 3.0
			second += part * (_products(a) + _products(b) + _products(a + b)) / 12.0
		if total <= 0.0:
			return Footprint.new(0.0, Vector2.ZERO, Vector3.ZERO)
		first /= total
		return Footprint.new(total, outline[0] + first, second / total - _products(first))

	static func _products(v: Vector2) -> Vector3:
		return Vector3(v.x * v.x, v.y * v.y, v.x * v.y)

	# The covariance is (xx, yy, xy).
	func _init(total: float, center: Vector2, covariance: Vector3) -> void:
		if total <= 0.0 or covariance.x <= 0.0:
			return
		area = total
		var along: Vector2 = Vector2(covariance.x, covariance.z) / sqrt(covariance.x)
		var across: Vector2 = Vector2(0.0, sqrt(maxf(0.0, covariance.y - along.y * along.y)))
		for side: Vector2 in [center - along, center + along]:
			points.append_array([side - across, side + across])
		var spread: float = Vector2((covariance.x - covariance.y) / 2.0, covariance.z).length()
		width = sqrt(12.0 * maxf(0.0, (covariance.x + covariance.y) / 2.0 - spread))
