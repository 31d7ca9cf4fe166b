extends AnimatableBody3D
## A platform that rotates or oscillates.

## The angular velocity about Y, in rad/s.
@export var spin: float = 0.0
## The amplitude of the oscillation, in m.
@export var stroke: Vector3 = Vector3.ZERO

@onready var _start: Vector3 = position
@onready var _session: RodasoloSession = $"../Session"


# It uses the simulation's time, so that it waits for a slow solver as the rover does.
func _physics_process(_delta: float) -> void:
	var time: float = _session.time
	transform = Transform3D(Basis(Vector3.UP, spin * time), _start + stroke * sin(0.3 * time))
