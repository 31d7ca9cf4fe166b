extends "../probe.gd"
## Collision detection between one convex body and the scene's colliders.
##
## Every contact comes from a ray through a point of the body's surface, because only rays are exact
## in both physics engines. A shape query finds the points and directions that are worth a ray.

const _Convex := preload("convex.gd")
const _MAX_RIGID_HITS: int = 16
const _MAX_PENETRATION: float = 0.05  # m; how far inside the body a ray starts, on rigid ground.
const _EDGE_OFFSET: float = 1e-3  # m; a ray may pass exactly by an edge, so it is moved by this.
const _SAME_DIRECTION: float = 0.98  # A cosine.
# The support points along a direction that is tilted by these are the corners of the nearest face.
const _TILTS: Array[Vector2] = [
	Vector2(0.0, 0.0),
	Vector2(0.1, 0.1),
	Vector2(-0.1, 0.1),
	Vector2(0.1, -0.1),
	Vector2(-0.1, -0.1),
	Vector2(0.1, 0.0),
	Vector2(-0.1, 0.0),
]

## The rigid contacts of the last [method probe]. Each hit's point is on the ground.
var rigid_hits: Array[ProbeHit] = []
## Its deepest hit on soil, or null if none is within the margin.
var deepest_soil: ProbeHit

var _shape_query: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
var _convex: _Convex
var _pose: Transform3D
var _margin: float  # m beyond the body.
var _depth: float  # m; the greatest depth in soil that the body may have reached.
var _elapsed: float  # s since the colliders last moved.


func _init(world: World3D, mask: int, ignored: Array[RID], soil: RodasoloTerrain) -> void:
	super(world, mask, ignored, soil)
	_shape_query.collision_mask = mask
	_shape_query.exclude = _sphere_query.exclude


## Finds what is within [param margin] of a body that is at most [param depth] deep in soil.
## Colliders are extrapolated by [param elapsed] seconds.
func probe(convex: _Convex, pose: Transform3D, margin: float, depth: float, elapsed: float) -> void:
	_convex = convex
	_pose = pose
	_margin = margin
	_depth = depth
	_elapsed = elapsed
	rigid_hits = []
	deepest_soil = null
	var reach: float = 2.0 * (convex.radius + margin)
	var below: ProbeHit = cast(
		pose.origin + depth * Vector3.UP, pose.origin + reach * Vector3.DOWN, true
	)
	var normals: Array[Vector3] = []
	if below != null and below.normal:
		normals.append(below.normal)
		_probe_face(below.normal)
	_probe_other_colliders(normals)


## Returns the body's footprint on the plane of [member deepest_soil], and adds a hit to
## [param hits] for each of its points that is in soil.
func sample_soil(hits: Array[ProbeHit]) -> _Convex.Footprint:
	var up: Vector3 = deepest_soil.normal
	var axes: Basis = _axes_about(up * _pose.basis)
	var height: float = (_pose.origin - deepest_soil.point).dot(up)
	var to_plane: Transform3D = Transform3D(axes.transposed(), Vector3(0.0, 0.0, height))
	var footprint: _Convex.Footprint = _convex.footprint(to_plane)
	for point: Vector2 in footprint.points:
		var column: Vector3 = axes * Vector3(point.x, point.y, -height)
		var hit: ProbeHit = _cast_through(_pose * _convex.exit(column, -axes.z), up, 0.0)
		if hit != null and hit.is_soil and hit.gap < 0.0:
			hits.append(hit)
	return footprint


# Casts rays through the middle and the corners of the side that faces ground with this normal.
func _probe_face(normal: Vector3) -> void:
	var axes: Basis = _axes_about(normal * _pose.basis)
	var points: Array[Vector3] = []
	for tilt: Vector2 in _TILTS if not _convex.shape is SphereShape3D else []:
		var corner: Vector3 = _convex.support(axes * Vector3(tilt.x, tilt.y, -1.0))
		if not points.has(corner):
			points.append(corner)
	points.append(_convex.exit(Vector3.ZERO, -axes.z))
	var inside: float = _penetration_limit(normal)
	for point: Vector3 in points:
		var hit: ProbeHit = _cast_through(_pose * point, normal, inside)
		if hit == null:
			continue
		if not hit.is_soil:
			_add_rigid(hit, inside)
		elif deepest_soil == null or hit.gap < deepest_soil.gap:
			deepest_soil = hit


# Finds walls, and the corners and edges of colliders that meet the body's faces.
func _probe_other_colliders(normals: Array[Vector3]) -> void:
	_shape_query.shape = _convex.shape
	_shape_query.transform = _pose
	_shape_query.margin = _margin
	var pairs: Array[Vector3] = _space.collide_shape(_shape_query, 2 * _MAX_RIGID_HITS)
	for i: int in range(0, pairs.size(), 2):
		# The first of a pair is on the body, grown by the margin. The second is on the collider.
		var normal: Vector3 = pairs[i].direction_to(pairs[i + 1])
		var point: Vector3 = pairs[i] + _margin * normal
		if not normal or _has_rigid_hit(point, normal):
			continue
		var inside: float = _penetration_limit(normal)
		var hit: ProbeHit = _cast_near(point, normal, inside)
		if hit == null or hit.is_soil:
			continue
		var is_new: Callable = func(n: Vector3) -> bool: return n.dot(hit.normal) < _SAME_DIRECTION
		if normals.all(is_new):
			normals.append(hit.normal)
			_probe_face(hit.normal)
		_add_rigid(hit, inside)


# Returns the deepest hit of the rays around a point. If it is on a face that is skew to them, the
# body touches that face's edge, and its own normal applies.
func _cast_near(point: Vector3, normal: Vector3, inside: float) -> ProbeHit:
	var axes: Basis = _axes_about(normal)
	var best: ProbeHit = null
	for side: Vector3 in [axes.x + axes.y, axes.x - axes.y, axes.y - axes.x, -axes.x - axes.y]:
		var hit: ProbeHit = _cast_through(point + _EDGE_OFFSET * side, normal, inside)
		if hit == null:
			continue
		var cosine: float = hit.normal.dot(normal)
		if cosine > _FACE_COSINE:
			return hit
		if cosine > 0.0 and (best == null or hit.gap / cosine < best.gap):
			best = hit
			best.gap /= cosine
			best.normal = normal
			best.point = point - best.gap * normal
	return best


# Casts a ray against `normal`, from `inside` metres within the body, through a point on it.
func _cast_through(point: Vector3, normal: Vector3, inside: float) -> ProbeHit:
	var hit: ProbeHit = cast(point + (inside + _depth) * normal, point - _margin * normal, true)
	if hit == null or not hit.normal:  # A ray that starts on a surface may give no normal.
		return null
	hit.gap = (point - hit.point - _elapsed * hit.velocity).dot(hit.normal)
	hit.point = point - hit.gap * hit.normal
	return hit


# A rigid hit that is deeper than this lies beyond the body, as the top of a shelf over it does.
func _penetration_limit(normal: Vector3) -> float:
	var local: Vector3 = normal * _pose.basis
	return minf(_MAX_PENETRATION, (_convex.support(local) - _convex.support(-local)).dot(local))


func _add_rigid(hit: ProbeHit, inside: float) -> void:
	if hit.gap < -inside or rigid_hits.size() >= _MAX_RIGID_HITS:
		return
	if not _has_rigid_hit(hit.point + hit.gap * hit.normal, hit.normal):
		rigid_hits.append(hit)


# Whether there is a contact already at about this point of the body.
func _has_rigid_hit(point: Vector3, normal: Vector3) -> bool:
	for hit: ProbeHit in rigid_hits:
		var distance: float = point.distance_to(hit.point + hit.gap * hit.normal)
		if distance < 0.02 * _convex.radius and hit.normal.dot(normal) > _SAME_DIRECTION:
			return true
	return false


# Returns axes whose Z is `normal`, and whose X is near one of the axes of that normal's frame.
func _axes_about(normal: Vector3) -> Basis:
	var along: Vector3 = Vector3.UP if absf(normal.y) < 0.9 else Vector3.RIGHT
	along = along.slide(normal.normalized()).normalized()
	return Basis(along, normal.cross(along), normal)
