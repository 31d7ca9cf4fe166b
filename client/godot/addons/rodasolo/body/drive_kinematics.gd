extends RefCounted
## Converts a rover's command into a target for each jointed wheel.
##
## The motors and the steering of jointed wheels act in Godot, so the targets are computed here and
## then sent to the server's mirror. This follows the server's drive kinematics, and tests compare
## the two.

const _JointedWheel := preload("jointed_wheel.gd")
const _KEYS: Array[String] = [
	"throttle", "steer", "brake", "wheel_speed", "torque", "speed", "yaw_rate"
]

var _wheels: Array[_JointedWheel]
var _arms: Array[Vector2] = []  # m forward and left of the centre of the unsteered axles.
var _is_skid_steered: bool
var _skid_factor: float = 1.0
var _max_curvature: float = 0.0  # 1/m
var _turns_on_the_spot: bool = true
# Each one's speed as a fraction of the outer wheels' speed.
var _followers: Dictionary[_JointedWheel, float] = {}


func _init(wheels: Array[_JointedWheel]) -> void:
	_wheels = wheels
	var unsteered: Array[_JointedWheel] = wheels.filter(
		func(jointed: _JointedWheel) -> bool: return jointed.wheel.max_steer_angle == 0.0
	)
	_is_skid_steered = unsteered.size() == wheels.size()
	var center: Vector2 = Vector2(
		_mean_hub(wheels if unsteered.is_empty() else unsteered).z, _mean_hub(wheels).x
	)
	var curvature: float = INF
	for jointed: _JointedWheel in wheels:
		_arms.append(center - Vector2(jointed.hub.z, jointed.hub.x))
		var arm: Vector2 = _arms[-1].abs()
		var max_angle: float = jointed.wheel.max_steer_angle
		if max_angle > 0.0 and arm.x > 1e-4:
			_turns_on_the_spot = (
				_turns_on_the_spot and atan2(arm.x, arm.y) <= max_angle + deg_to_rad(2.0)
			)
			# Ackermann: at its limit δ, a wheel at (x, y) allows κ = tan δ / (|x| + |y| tan δ).
			curvature = minf(curvature, tan(max_angle) / (arm.x + arm.y * tan(max_angle)))
	_max_curvature = curvature if curvature < INF else 0.0
	if _is_skid_steered:
		_skid_factor = _find_skid_factor()


## Sets every wheel's targets. Returns an error message, or "".
func set_command(command: Dictionary) -> String:
	for key: Variant in command:
		if not (str(key) in _KEYS and (command[key] is float or command[key] is int)):
			return (
				"command.%s is not valid; jointed wheels take numbers for: %s"
				% [key, ", ".join(_KEYS)]
			)
	_followers.clear()
	for i: int in _wheels.size():
		_wheels[i].brake = command.get(&"brake", 0.0)
		if command.has(&"speed") or command.has(&"yaw_rate"):
			_set_from_velocity(
				_wheels[i], _arms[i], command.get(&"speed", 0.0), command.get(&"yaw_rate", 0.0)
			)
		else:
			_set_from_inputs(_wheels[i], _arms[i], command)
	return ""


## Call this in each tick. In a skid turn, the inner wheels follow a fraction of the outer wheels'
## mean speed. Returns whether any target has changed.
func update_followers() -> bool:
	if _followers.is_empty():
		return false
	var sum: float = 0.0
	var count: int = 0
	for jointed: _JointedWheel in _wheels:
		if jointed.is_driven and not jointed.is_speed_controlled:
			sum += jointed.spin
			count += 1
	for jointed: _JointedWheel in _followers:
		jointed.target = _followers[jointed] * sum / maxi(count, 1)
	return true


# For a command of speed and yaw rate. A rover that cannot turn on the spot has |r| ≤ κ_max |v|.
func _set_from_velocity(
	jointed: _JointedWheel, arm: Vector2, speed: float, yaw_rate: float
) -> void:
	if not _turns_on_the_spot:
		yaw_rate = clampf(yaw_rate, -_max_curvature * absf(speed), _max_curvature * absf(speed))
	jointed.is_speed_controlled = true
	jointed.target = (
		_steer_along_velocity(jointed, arm, speed, yaw_rate * _skid_factor) / jointed.wheel.radius
	)


# For a command of wheel speed, torque or throttle t, with a steering input s. In a skid turn, the
# inner wheels run at (1 - 2 |s|) times the outer speed, or (|t| - |s|) / (|t| + |s|) times under
# throttle.
func _set_from_inputs(jointed: _JointedWheel, arm: Vector2, command: Dictionary) -> void:
	var steer: float = command.get(&"steer", 0.0)
	var rolling: float = _steer_along_velocity(jointed, arm, 1.0, steer * _max_curvature)
	var turn: float = absf(steer) if _is_skid_steered else 0.0
	var is_inner: bool = _is_skid_steered and absf(arm.y) > 1e-4 and steer * arm.y > 0.0
	jointed.is_speed_controlled = is_inner or command.has(&"wheel_speed")
	if command.has(&"wheel_speed"):
		jointed.target = command.wheel_speed * (1.0 - 2.0 * turn if is_inner else rolling)
	elif command.has(&"torque"):
		jointed.target = command.torque
		if is_inner:
			_followers[jointed] = 1.0 - 2.0 * turn
	else:
		var throttle: float = command.get(&"throttle", 0.0)
		var direction: float = -1.0 if throttle < 0.0 else 1.0
		jointed.target = direction * minf(1.0, absf(throttle) + turn) * jointed.max_torque
		if is_inner:
			_followers[jointed] = (absf(throttle) - turn) / (absf(throttle) + turn)


# Steers a wheel along its hub's velocity, and returns its speed along that heading. For a hub at
# (x, y), with forward speed v and yaw rate r, that velocity is (v - r y, r x).
func _steer_along_velocity(
	jointed: _JointedWheel, arm: Vector2, speed: float, yaw_rate: float
) -> float:
	var velocity: Vector2 = Vector2(speed, 0.0) - yaw_rate * arm.orthogonal()
	var max_angle: float = jointed.wheel.max_steer_angle
	if max_angle > 0.0 and velocity:
		var angle: float = atan(velocity.y / velocity.x) if velocity.x else signf(velocity.y) * PI
		jointed.steer_target = clampf(angle, -max_angle, max_angle)
	return velocity.dot(Vector2.from_angle(jointed.steer_target))


func _mean_hub(wheels: Array[_JointedWheel]) -> Vector3:
	var mean: Vector3 = Vector3.ZERO
	for jointed: _JointedWheel in wheels:
		mean += jointed.hub / wheels.size()
	return mean


# The skid factor 1 + e is the effective track over the real one in a steady skid turn. A wheel at
# (x, y) slides along (e y, x), and the moments of Coulomb friction must cancel:
#   Σ (e y² - x²) / |(e y, x)| = 0
# This solves for e by bisection.
func _find_skid_factor() -> float:
	var low: float = 0.0
	var high: float = 100.0
	for i: int in 30:
		var extra: float = (low + high) / 2.0
		var moment: float = 0.0
		for arm: Vector2 in _arms:
			var sliding: float = Vector2(arm.x, extra * arm.y).length()
			moment += (extra * arm.y * arm.y - arm.x * arm.x) / sliding if sliding > 0.0 else 0.0
		if moment < 0.0:
			low = extra
		else:
			high = extra
	return 1.0 + low
