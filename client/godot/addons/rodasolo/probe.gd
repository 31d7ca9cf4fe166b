extends RefCounted
## Collision detection between wheels and the scene's colliders. Use it only within a physics tick.

const _Writer := preload("wire/writer.gd")
const _Pb := preload("wire/messages.gd")
# A ray this closely aligned with the hit's normal has hit a face, not an edge.
const _FACE_COSINE: float = 0.999
const _RETRY_OFFSET: Vector3 = Vector3(7e-4, 0.0, 3e-4)  # m; skew to a grid's edges and diagonals.
const _BISECTION_STEPS: int = 12
const _MAX_HITS: int = 4
const _MARGIN_GRAVITY: float = 10.0  # m/s²

## The collider that is soil. If it is null, every static body is soil.
var terrain: RodasoloTerrain
## Other colliders that are soil.
var soil_bodies: Array[PhysicsBody3D] = []
## Whether any collider is soil.
var has_soil: bool = true

var _min_body_mass: float = 0.0  # kg
var _space: PhysicsDirectSpaceState3D
var _ray_query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.new()
var _sphere_query: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
var _spheres: Dictionary[float, SphereShape3D] = {}
var _sphere_radius: float = 0.0  # m
# Most hits are on the terrain at rest. Their objects are pooled, to save allocations in each tick.
var _static_terrain_id: int = 0  # The terrain's instance id while it is soil at rest, or else 0.
var _hit_pool: Array[ProbeHit] = []
var _pool_used: int = 0


func _init(world: World3D, mask: int, ignored: Array[RID], soil: RodasoloTerrain) -> void:
	_space = world.direct_space_state
	terrain = soil
	_ray_query.collision_mask = mask
	_sphere_query.collision_mask = mask
	_ray_query.exclude = ignored
	# The sphere query skips the terrain, whose many triangles would use up its limit on contacts.
	# Rays are enough to find a heightfield.
	if soil != null:
		ignored = ignored.duplicate()
		ignored.append(soil.get_rid())
	_sphere_query.exclude = ignored


## The speculative margin: how far beyond its rim a wheel looks for ground, in m.
##   margin = 0.1 r + h (1.5 v + 2 g h)
## where r is the radius, v the speed, h the time step and g the gravity. This equals the server's
## SpeculativeMargin at g = 10 m/s². Callers add the grouser height or the strut's extension.
static func speculative_margin(radius: float, speed: float, delta: float) -> float:
	return 0.1 * radius + delta * (1.5 * speed + 2.0 * _MARGIN_GRAVITY * delta)


## Sets the mass that a wheel carries, in kg. Dynamic bodies under a tenth of it are ignored,
## because the wheel's load would eject them.
func set_carried_mass(mass: float) -> void:
	_min_body_mass = 0.1 * mass


## Call this before each batch of queries. It invalidates the hits of the previous batch.
func begin_queries() -> void:
	_pool_used = 0
	_static_terrain_id = 0
	if has_soil and terrain != null:
		if not (terrain.get_constant_linear_velocity() or terrain.get_constant_angular_velocity()):
			_static_terrain_id = terrain.get_instance_id()


## Returns the first hit between two points, or null. Both physics engines let some rays pass
## through the seam between two triangles, so with [param retry_on_miss] a miss is cast again
## slightly to one side.
func cast(from: Vector3, to: Vector3, retry_on_miss: bool = false) -> ProbeHit:
	_ray_query.set_from(from)
	_ray_query.set_to(to)
	var found: Dictionary = _space.intersect_ray(_ray_query)
	if found.is_empty():
		return cast(from + _RETRY_OFFSET, to + _RETRY_OFFSET) if retry_on_miss else null
	var is_static_terrain: bool = (
		_static_terrain_id != 0 and found.collider_id == _static_terrain_id
	)
	var hit: ProbeHit = _pooled_hit() if is_static_terrain else ProbeHit.new()
	hit.point = found.position
	hit.normal = found.normal
	if is_static_terrain:
		return hit
	hit.collider = found.collider
	var is_terrain: bool = terrain != null and hit.collider == terrain
	var rid: RID = found.rid
	if (
		hit.collider is RigidBody3D
		and not hit.collider.freeze
		and hit.collider.mass < _min_body_mass
	):
		var ignored: Array[RID] = _ray_query.exclude
		ignored.append(rid)
		_ray_query.exclude = ignored
		return cast(from, to, retry_on_miss)
	var is_static: bool = PhysicsServer3D.body_get_mode(rid) == PhysicsServer3D.BODY_MODE_STATIC
	var state: PhysicsDirectBodyState3D = PhysicsServer3D.body_get_direct_state(rid)
	var is_listed: bool = hit.collider is PhysicsBody3D and hit.collider in soil_bodies
	hit.is_soil = has_soil and (is_terrain or is_listed or (terrain == null and is_static))
	hit.velocity = state.get_velocity_at_local_position(hit.point - state.transform.origin)
	hit.friction = absf(PhysicsServer3D.body_get_param(rid, PhysicsServer3D.BODY_PARAM_FRICTION))
	hit.surface_id = 1 + rid.get_id() % 0x7fffffff
	return hit


## Returns the faces and edges within [param margin] of a wheel's tread, nearest first, each with
## its gap.
func find_contacts(
	hub: Vector3, axle: Vector3, radius: float, width: float, margin: float
) -> Array[ProbeHit]:
	var hits: Array[ProbeHit] = []
	var length: float = radius + margin
	var below: ProbeHit = _face_below(hub, axle, radius, 2.0 * length)
	if below != null and below.gap < margin:
		hits.append(below)
	if length > _sphere_radius or 1.25 * length < _sphere_radius:
		_resize_sphere(length)
	_sphere_query.set_transform(Transform3D(Basis.IDENTITY, hub))
	var pairs: Array[Vector3] = _space.collide_shape(_sphere_query, 64)
	if pairs.is_empty():
		return hits

	# The sphere query gives each collider's nearest point approximately, and a ray refines it.
	for point: Vector3 in _nearest_points(hub, pairs):
		if hits.size() >= _MAX_HITS:
			break
		if _is_occluded(point, hits, 0.005 * radius):
			continue
		var from: Vector3 = hub + axle * clampf((point - hub).dot(axle), -width / 2, width / 2)
		var direction: Vector3 = (point - hub).slide(axle).normalized()
		var hit: ProbeHit = cast(from, from + direction * length) if direction else null
		if hit == null or _is_occluded(hit.point, hits, 0.005 * radius):
			continue
		if hit.normal.slide(axle).normalized().dot(-direction) < _FACE_COSINE:
			hit = _nearest_on_face(from, axle, length, hit)
		hit.compute_gap(hub, axle, radius)
		hits.append(hit)
	if hits.size() > 1:
		hits.sort_custom(func(a: ProbeHit, b: ProbeHit) -> bool: return a.gap < b.gap)
	return hits


func _pooled_hit() -> ProbeHit:
	if _pool_used == _hit_pool.size():
		_hit_pool.append(ProbeHit.new())
		_hit_pool[-1].is_soil = true
		_hit_pool[-1].collider = terrain
	_pool_used += 1
	return _hit_pool[_pool_used - 1]


func _face_below(hub: Vector3, axle: Vector3, radius: float, length: float) -> ProbeHit:
	var down: Vector3 = Vector3.DOWN.slide(axle).normalized()
	var first: ProbeHit = cast(hub, hub + down * length, true) if down else null
	if first == null:
		return null
	first.compute_gap(hub, axle, radius)
	var inward: Vector3 = -first.normal.slide(axle).normalized()
	if inward.dot(down) > _FACE_COSINE or not inward:
		return first
	# On a slope the rim touches beside the point below the hub, where the face may have ended.
	var second: ProbeHit = cast(hub, hub + inward * length, true)
	if second == null:
		return null
	second.compute_gap(hub, axle, radius)
	return second if second.gap > first.gap else first


# The sphere query is inexact at an edge, because Jolt rounds edges for all queries but rays. This
# finds the edge by bisecting the ray's direction between the hit and the face's normal.
func _nearest_on_face(from: Vector3, axle: Vector3, length: float, hit: ProbeHit) -> ProbeHit:
	var face: Plane = Plane(hit.normal, hit.point)
	var on_face: Vector3 = from.direction_to(hit.point)
	var off_face: Vector3 = -hit.normal.slide(axle).normalized()
	for i: int in _BISECTION_STEPS:
		var midpoint: Vector3 = (on_face + off_face).normalized() if i > 0 else off_face
		var next: ProbeHit = cast(from, from + midpoint * length) if midpoint else null
		if next == null or not face.has_point(next.point, 0.001 * length):
			off_face = midpoint
		elif i == 0:
			return next
		elif next.normal.dot(face.normal) > _FACE_COSINE:
			on_face = midpoint
			hit = next
		else:
			off_face = midpoint
	hit.normal = -on_face
	return hit


func _resize_sphere(radius: float) -> void:
	# Round up, so that only a few shapes are needed.
	_sphere_radius = pow(1.1, ceilf(log(radius) / log(1.1)))
	if not _spheres.has(_sphere_radius):
		_spheres[_sphere_radius] = SphereShape3D.new()
		_spheres[_sphere_radius].radius = _sphere_radius
	_sphere_query.shape = _spheres[_sphere_radius]


func _nearest_points(hub: Vector3, pairs: Array[Vector3]) -> Array[Vector3]:
	var points: Array[Vector3] = []
	for i: int in range(1, pairs.size(), 2):
		points.append(pairs[i])
	if points.size() > 1:
		points.sort_custom(
			func(a: Vector3, b: Vector3) -> bool: return hub.distance_to(a) < hub.distance_to(b)
		)
	return points


# Whether a point lies on or behind a surface that was already found, where no rim can touch it.
func _is_occluded(point: Vector3, hits: Array[ProbeHit], tolerance: float) -> bool:
	for hit: ProbeHit in hits:
		if (point - hit.point).dot(hit.normal) < tolerance:
			return true
	return false


## A contact point on the ground, in Godot's axes.
class ProbeHit:
	extends RefCounted

	var point: Vector3
	var normal: Vector3
	var velocity: Vector3 = Vector3.ZERO
	var gap: float = 0.0  # m from the ground to the rim. Only `compute_gap` sets it.
	var friction: float = 0.0
	var is_soil: bool = false
	var surface_id: int = 0
	var collider: Object

	## Sets the gap to the rim's nearest point at the middle of the tread, and moves the contact
	## point under that.
	func compute_gap(hub: Vector3, axle: Vector3, radius: float) -> void:
		var rim: Vector3 = hub - normal.slide(axle).normalized() * radius
		gap = (rim - point).dot(normal)
		point = rim - normal * gap
		# Braked wheels would strain against each other to close gaps that are only float32 rounding
		# error. So small gaps are faded out, as the server does for the gaps of rays:
		#   gap' = gap min(1, (gap / b)²)
		# where the band b is about 50 times the rounding error of the hub's position.
		var band: float = clampf(4e-6 * hub.length(), 1e-4, 1e-3)
		gap *= minf(1.0, gap * gap / (band * band))

	## Writes the hit as a Ground message.
	func write(writer: _Writer, field: int) -> void:
		var offset: int = writer.put_ground(field, point, normal, gap)
		if is_soil and not velocity:
			return
		if velocity:
			writer.put_vector(_Pb.Ground.VELOCITY, velocity)
		if not is_soil:
			writer.put_double(_Pb.Ground.FRICTION, friction)
			writer.put_varint(_Pb.Ground.SURFACE_ID, surface_id)
		writer.end_message(offset)

	func is_dynamic() -> bool:
		return is_instance_valid(collider) and collider is RigidBody3D

	## If the collider is a dynamic body, applies the reaction to its force on the wheel.
	func apply_reaction(force: Vector3) -> void:
		if is_dynamic():
			var body: RigidBody3D = collider
			body.apply_force(-force, point - body.global_position)
