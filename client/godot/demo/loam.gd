extends RodasoloGround
## A soil in one function: a Hunt-Crossley spring, with Coulomb friction and rolling resistance.
##   N = max(0, k z (1 - 2 u)),  F = N (n - μ sat(v_slide / 0.1) - 0.08 sat(v_roll / 0.1) e)
## where z is the sinkage, u the hub's speed along the normal n, e the heading, and sat limits a
## length to 1. Speeds are in m/s.

## The stiffness k, in N/m.
@export var stiffness: float = 60000.0
## The friction coefficient μ.
@export var friction: float = 0.7


func _wheel_contact(wheel: SoilContact) -> Vector3:
	var normal_speed: float = wheel.velocity.dot(wheel.normal)
	var support: float = maxf(0.0, stiffness * wheel.sinkage * (1.0 - 2.0 * normal_speed))
	var grip: Vector3 = -friction * (wheel.sliding / 0.1).limit_length(1.0)
	var drag: float = 0.08 * clampf(wheel.velocity.dot(wheel.heading) / 0.1, -1.0, 1.0)
	return support * (wheel.normal + grip - drag * wheel.heading)
