extends RefCounted
## Creates the rigid body and the joint for a wheel that has none of its own.


## Adds both to the chassis, and returns [joint, body]. [param carried_mass] is the wheel's share of
## the chassis's mass, in kg.
static func create(chassis: RigidBody3D, wheel: RodasoloWheel, carried_mass: float) -> Array[Node]:
	var body: RigidBody3D = RigidBody3D.new()
	body.mass = wheel.mass if wheel.mass > 0.0 else 0.1 * carried_mass
	# A solid cylinder: I_axle = m r² / 2, and I_across = m r² / 4 + m w² / 12.
	var about_axle: float = body.mass * wheel.radius * wheel.radius / 2.0
	var across: float = about_axle / 2.0 + body.mass * wheel.width * wheel.width / 12.0
	body.inertia = Vector3(about_axle, across, across)
	body.top_level = true
	body.transform = chassis.global_transform.translated_local(wheel.position)
	chassis.add_child(body, false, Node.INTERNAL_MODE_BACK)
	body.angular_velocity = chassis.angular_velocity
	body.linear_velocity = (
		chassis.linear_velocity
		+ chassis.angular_velocity.cross(body.position - chassis.global_position)
	)

	# The joint's twist about X is the wheel's spin, and its swing about Y is the steering.
	var joint: Generic6DOFJoint3D = Generic6DOFJoint3D.new()
	joint.position = wheel.position
	joint.set_flag_x(Generic6DOFJoint3D.FLAG_ENABLE_ANGULAR_LIMIT, false)
	joint.set_param_y(Generic6DOFJoint3D.PARAM_LINEAR_UPPER_LIMIT, wheel.travel)
	if wheel.max_steer_angle > 0.0:
		joint.set_param_y(Generic6DOFJoint3D.PARAM_ANGULAR_UPPER_LIMIT, wheel.max_steer_angle + 0.1)
		joint.set_param_y(
			Generic6DOFJoint3D.PARAM_ANGULAR_LOWER_LIMIT, -wheel.max_steer_angle - 0.1
		)
	chassis.add_child(joint, false, Node.INTERNAL_MODE_BACK)
	joint.node_a = joint.get_path_to(chassis)
	joint.node_b = joint.get_path_to(body)
	# When it replaces an earlier body, start at that one's compression so as not to be in the
	# ground.
	body.position += chassis.global_basis.y * clampf(wheel.compression, 0.0, wheel.travel)
	body.force_update_transform()
	return [joint, body]
