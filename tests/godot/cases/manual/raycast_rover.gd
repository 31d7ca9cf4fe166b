extends RigidBody3D


func _physics_process(_delta: float) -> void:
	$RodasoloVehicle.throttle = Input.get_axis("ui_down", "ui_up")
	$RodasoloVehicle.steer = Input.get_axis("ui_right", "ui_left")  # Positive is left.
