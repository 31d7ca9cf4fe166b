extends RefCounted
## Answers a [RodasoloGround]'s queries for bodies: the colliders that are not wheels.

const _Frames := preload("../wire/frames.gd")
const _Pb := preload("../wire/messages.gd")
const _Reader := preload("../wire/reader.gd")
const _Writer := preload("../wire/writer.gd")
const _BodyProbe := preload("body_probe.gd")
const _Convex := preload("convex.gd")
const _State := _Pb.BodyState
const _Contact := _Pb.ContactResult
const _MAX_MARGIN_RADIUS: float = 0.2  # m; a larger body needs no larger margin.

var probe: _BodyProbe
## By id.
var bodies: Dictionary[int, RodasoloGround.SoilBody] = {}

var _convexes: Dictionary[int, _Convex] = {}
var _depths: Dictionary[int, float] = {}  # m; how deep each body can be at its next query.
var _pushed: Dictionary[String, _BodyProbe.ProbeHit] = {}  # The dynamic collider of each, by name.


## Replaces the bodies with those of a set-up's ColliderShape messages.
func set_up(shapes: Array) -> void:
	for table: Dictionary in [bodies, _convexes, _depths, _pushed]:
		table.clear()
	for message: Dictionary in shapes:
		var body: RodasoloGround.SoilBody = RodasoloGround.SoilBody.new()
		for key: StringName in [&"id", &"name", &"friction", &"link", &"is_belt", &"is_loose"]:
			body.set(key, message[key])
		body.grouser_height = message.get(&"grousers", {}).get(&"height", 0.0)
		_convexes[body.id] = _Convex.new(message.geometry)
		body.shape = _convexes[body.id].shape
		bodies[body.id] = body


## Reads a scanned BodyState into its body, and returns that.
func read(reader: _Reader, state: PackedInt32Array) -> RodasoloGround.SoilBody:
	var body: RodasoloGround.SoilBody = bodies[reader.read_varint(state[_State.ID])]
	body.transform = reader.read_pose(state[_State.POSITION], state[_State.ORIENTATION])
	body.linear_velocity = reader.read_vector(state[_State.LINEAR_VELOCITY])
	body.angular_velocity = reader.read_vector(state[_State.ANGULAR_VELOCITY])
	body.carried_mass = reader.bytes.decode_double(state[_State.CARRIED_MASS])
	body.belt_speed = reader.bytes.decode_double(state[_State.BELT_SPEED])
	return body


## Writes a body's contacts, [param elapsed] seconds into the tick. [param law] gives the force of
## a [RodasoloGround.BodyContact].
func answer(
	writer: _Writer, body: RodasoloGround.SoilBody, law: Callable, elapsed: float, delta: float
) -> void:
	var convex: _Convex = _convexes[body.id]
	var speed: float = (
		body.linear_velocity.length() + body.angular_velocity.length() * convex.radius
	)
	var margin: float = _BodyProbe.speculative_margin(
		minf(convex.radius, _MAX_MARGIN_RADIUS), speed, delta
	)
	probe.set_carried_mass(body.carried_mass)
	probe.probe(convex, body.transform, margin, _depths.get(body.id, convex.radius), elapsed)
	var deepest: _BodyProbe.ProbeHit = probe.deepest_soil
	_depths[body.id] = margin + (maxf(0.0, -deepest.gap) if deepest != null else 0.0)
	_note_pushed(body.name)
	for hit: _BodyProbe.ProbeHit in probe.rigid_hits:
		var offset: int = _begin_contact(writer, body, hit)
		hit.write(writer, _Contact.RIGID)
		writer.end_message(offset)
	if deepest == null:
		return
	# The deepest point has no force. It gives the server the body's sinkage, or its gap.
	_write_soil(writer, body, deepest, Vector3.ZERO, 0.0, 0.0)
	if deepest.gap >= 0.0:
		return
	var hits: Array[_BodyProbe.ProbeHit] = []
	var footprint: _Convex.Footprint = probe.sample_soil(hits)
	for hit: _BodyProbe.ProbeHit in hits:
		var contact: RodasoloGround.BodyContact = RodasoloGround.BodyContact.new(body, hit, delta)
		contact.area = footprint.area / footprint.points.size()
		contact.width = footprint.width
		var force: Vector3 = law.call(contact)
		var stiffness: float = _stiffness(contact, force, body.carried_mass / hits.size())
		_write_soil(writer, body, hit, force, stiffness, contact.damping)


## Whether any body touches a dynamic collider.
func pushes_colliders() -> bool:
	return not _pushed.is_empty()


## Applies the reactions of a SimulationState's contacts to the dynamic colliders that they touch.
func apply_reactions(state: Dictionary) -> void:
	for rover: Dictionary in state.rovers:
		for contact: Dictionary in rover.contacts:
			_apply_reaction("%s/%s" % [rover.name, contact.collider], contact)
	for body: Dictionary in state.bodies:
		for contact: Dictionary in body.contacts:
			_apply_reaction(body.name, contact)


func _apply_reaction(name: String, contact: Dictionary) -> void:
	if contact.other == "terrain" and _pushed.has(name):
		_pushed[name].point = _Frames.from_wire(contact.get(&"point", Vector3.ZERO))
		_pushed[name].apply_reaction(_Frames.from_wire(contact.get(&"force", Vector3.ZERO)))


# The server reports one force for all of the ground, so it goes to the nearest collider.
func _note_pushed(name: String) -> void:
	var nearest: _BodyProbe.ProbeHit = probe.deepest_soil
	for hit: _BodyProbe.ProbeHit in probe.rigid_hits:
		if nearest == null or hit.gap < nearest.gap:
			nearest = hit
	if nearest != null and nearest.is_dynamic():
		_pushed[name] = nearest
	else:
		_pushed.erase(name)


func _begin_contact(
	writer: _Writer, body: RodasoloGround.SoilBody, hit: _BodyProbe.ProbeHit
) -> int:
	var offset: int = writer.begin_message(_Pb.QueryWheelContactResponse.CONTACTS)
	writer.put_varint(_Contact.BODY_ID, body.id)
	writer.put_vector(_Contact.POINT, hit.point + hit.gap * hit.normal)
	writer.put_vector(_Contact.NORMAL, hit.normal)
	writer.put_double(_Contact.SINKAGE, -hit.gap)
	if hit.is_soil and hit.velocity:
		writer.put_vector(_Contact.GROUND_VELOCITY, hit.velocity)
	return offset


func _write_soil(
	writer: _Writer,
	body: RodasoloGround.SoilBody,
	hit: _BodyProbe.ProbeHit,
	force: Vector3,
	stiffness: float,
	damping: float
) -> void:
	var offset: int = _begin_contact(writer, body, hit)
	writer.put_vector(_Contact.FORCE, force)
	var response: int = writer.begin_message(_Contact.RESPONSE)
	var normal: int = writer.begin_message(_Pb.ContactResponse.NORMAL)
	writer.put_double(_Pb.AxisResponse.STIFFNESS, stiffness)
	writer.put_double(_Pb.AxisResponse.DAMPING, damping)
	for start: int in [normal, response, offset]:
		writer.end_message(start)


# Each point declares a stiffness, so that the server holds a plate level implicitly:
#   k = s (1 + 3 s h² / (m + s h²)),  s = f / max(z, h |u|)
# for the normal force f and speed u, the sinkage z, the step h and the point's mass m. The secant s
# stays finite for a law that has a force at the first touch. The factor is 1 on a soft soil. On a
# stiff one it spreads a rebound over several steps, since the server's guards would stop a jump.
func _stiffness(contact: RodasoloGround.BodyContact, force: Vector3, mass: float) -> float:
	var travel: float = contact.delta * absf(contact.velocity.dot(contact.normal))
	var secant: float = force.dot(contact.normal) / maxf(contact.sinkage, travel)
	var spring_mass: float = secant * contact.delta * contact.delta
	return secant * (1.0 + 3.0 * spring_mass / (mass + spring_mass)) if secant > 0.0 else 0.0
